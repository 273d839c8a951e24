import re
from pydoc_data.topics import topics

import pytest
import snowballstemmer

from project_brain.search import spelling
from project_brain.search.stemmer import stem


def test_stems_are_those_of_the_reference_stemmer():
    words = sorted(set(re.findall("[a-z]+", " ".join(topics.values()).lower())))
    assert len(words) > 2000
    assert list(map(stem, words)) == snowballstemmer.stemmer("english").stemWords(words)


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("a rate-limit of ten", "rate-limit"),
        ("see src/app.py first", "src/app.py"),
        ("we can't do that", "can't"),
        ("we can’t do that", "can't"),
        ("shipped in v2.1", "v2.1"),
        ("shipped in v2.1", "2.1"),
        ("written in C++", "C++"),
        ("written in C#.", "c#"),
        ("retry twice", "retry OR"),
        ("retry twice", 'NEAR(retry "'),
        ("retry twice", "title:retry* -\0 \ud800"),
        ("saved as UTF-8", "utf8"),
        ("the signer's key", "signer"),
        (r"set MAX\_RETRY\_COUNT", "maxRetryCount"),
        ("at the café", "CAFE"),
        ("at the cafe", "cafe\u0301"),
        ("Straße in Łódź", "strasse"),
        ("Straße in Łódź", "lodz"),
        ("ключ подписи", "КЛЮЧ"),
        ("हिन्दी भाषा", "हिन्दी"),
        ("ＲＥＤＩＳ", "redis"),
        ("we wrote it", "writing"),
        ("the db is slow", "databases"),
        ("we normalise it", "normalization"),
        ("ship it 🚀", "🚀"),
        ("我们决定用Redis做缓存层", "缓存"),
        ("我们决定用Redis做缓存层", "redis"),
        ("我们决定用Redis做缓存层", "层"),
        ("我们决定用Redis做缓存层", '"做缓存层"'),
        ("我们决定用Redis做缓存层", "为什么要用缓存"),
        ("データベースの接続が切れる", "接続"),
        ("データベースの接続が切れる", "ﾃﾞｰﾀﾍﾞｰｽ"),
        ("캐시를 비운다", "캐시"),
    ],
)
def test_text_that_exists_is_found(wiki, written, asked):
    wiki.write("wanted", written)
    wiki.write("decoy", "Plan C, with 8 more of 存在.")
    found = wiki.find(asked)
    assert [hit.entry.path for hit in found.hits][:1] == ["wiki/wanted.md"]
    assert not found.notices


@pytest.mark.parametrize("query", ["", " ", "*", '"', '""', "--", "___", "'", "\ud800", "+#"])
def test_a_query_with_no_words_finds_nothing(wiki, query):
    wiki.write("page", "Anything * at all.")
    assert wiki.names(query) == []


@pytest.mark.parametrize("query", ["verifySignature", "verify_signature", "verify signature"])
def test_the_spellings_of_an_identifier_find_each_other(wiki, query):
    wiki.write("camel", "Call verifySignature first.")
    wiki.write("snake", "Call verify_signature first.")
    wiki.write("prose", "Do verify signature first.")
    wiki.write("apart", "Verify the address, and then much later ask for a signature.")
    names = wiki.names(query)
    assert (set(names[:3]), names[3:]) == ({"camel", "snake", "prose"}, ["apart"])


def test_a_piece_of_a_word_is_not_the_word(wiki):
    wiki.write("page", "sha512 in C, and 存在")
    assert wiki.names("sha256") == wiki.names("C++") == wiki.names("缓存") == []


@pytest.mark.parametrize(
    ("typed", "slips"),
    [
        ("signature", 0),
        ("signatrue", 1),
        ("signture", 1),
        ("xsignature", 1),
        ("sgnatur", 2),
        ("sig", 3),
    ],
)
def test_slips_are_counted_up_to_a_limit(typed, slips):
    assert spelling.distance(typed, "signature", 2) == slips
