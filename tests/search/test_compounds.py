import pytest


@pytest.mark.parametrize(
    ("asked", "written"),
    [
        ("log in", "login"),
        ("e-mail", "email"),
        ("time outs", "timeout"),
        ("file system", "filesystem"),
    ],
)
def test_two_words_find_the_one_that_they_make(wiki, asked, written):
    wiki.write("note", f"First this. The {written} is slow.")
    wiki.write("other", "Nothing in particular.")
    found = wiki.find(asked)
    assert [hit.entry.path for hit in found.hits] == ["wiki/note.md"]
    assert written in found.hits[0].snippet and not found.notices


@pytest.mark.parametrize(
    ("asked", "written", "apart"),
    [
        ("frontend", "front-end", "front end"),
        ("websockets", "WebSocketClient", "web sockets"),
        ("oauth", "OAuth2", "o auth"),
        ("login", "log in", "log in"),
    ],
)
def test_one_word_finds_the_two_that_it_is_made_of(wiki, asked, written, apart):
    wiki.write("note", f"We {written} here.")
    wiki.write("half", "The end of the web, in auth.")
    assert wiki.names(asked) == ["note"]
    assert f'searched for "{apart}"' in wiki.find(asked).notices[0]


def test_words_that_only_happen_to_make_another_do_not_find_it(wiki):
    wiki.write("theme", "A dark theme for an island.")
    wiki.write("scattered", "The car has a pet.")
    assert wiki.names("is land") == wiki.names("carpet") == []


def test_an_identifier_does_not_count_twice(wiki):
    wiki.write("prose", "access key, access key")
    wiki.write("identifier", "accessKey and more")
    wiki.write("joined", "accesskey and some more")
    assert wiki.names("access key") == ["prose", "identifier", "joined"]


def test_short_unknown_words_do_not_keep_a_misspelt_one_from_being_corrected(wiki):
    wiki.write("note", "The token has a signature.")
    assert '"signature"' in wiki.find("token quux wibb zorp flim signatrue").notices[0]
