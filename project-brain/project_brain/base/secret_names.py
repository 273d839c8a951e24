"""The names of credentials, and the values that text gives them: `password: x`, `API_KEY=x`."""

from __future__ import annotations

import re
from functools import lru_cache

from project_brain.base.secret_extents import compiled, end_of, value_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from project_brain.base.secret_extents import Judged
    from project_brain.base.secret_values import Link

_FOREIGN = (
    "密码|密碼|口令|密钥|秘钥|パスワード|비밀번호|пароль|kennwort|contraseña|senha|wachtwoord|hasło"
)
# The name of a credential holds one of these.
HINTS = f"pass|pw|psk|secret|token|key|cred|auth|cookie|sess|login|sig=|令牌|{_FOREIGN}".split("|")
_PASSWORD_WORD = rf".*(?:passw(?:or)?[dt]|passphrase|passcode|{_FOREIGN})s?|pwd?|psk"
_SECRET_WORD = (
    r".*(?:secret|token|(?:api|access|secret|private|master|auth|app)key)s?|credentials?|creds"
    r"|auth|authorization|cookie|sessionid|sig|login|令牌"
)
_KINDS_OF_KEY = (
    r"api|access|secret|priv(?:ate)?|signing|enc(?:ryption)?|account|auth|master|licen[cs]e|app"
    r"|application|client|consumer|admin|service|role|subscription|deploy|hmac|shared|session|jwt"
    r"|aes|webhook|server|write|functions|storage|ssh|unseal|recovery"
)
# A name that starts or ends like this is about a credential, or about another kind of token.
_NO_SECRET_BEFORE = (
    r"next|page|continuation|pagination|sync|idempotency|public|publishable|pub|cache|sort"
    r"|partition|primary|foreign|object|idempotent|hashed|gpg|site|task|change|lock"
    r"|block|starting|amz"
)
_NO_SECRET_AFTER = (
    r"ids?|names?|arn|ref|url|uri|endpoint|path|file|dir|type|kind|version|hash|digest|sha\d*"
    r"|fingerprint|commit|fix|len|length|count|regexp?|re|pattern|chars|alphabet|algorithm|address"
)

_CREDENTIAL_LAST = (
    r"(?i)(?:passw(?:or)?d|passphrase|_pass|_pwd|secret|token|credentials?"
    r"|(?:api|access|secret|private|signing|encryption|account|auth)[ _-]?key)$"
)
_IDEMPOTENCY_TOKENS = ("ClientToken", "--client-token")  # As AWS spells them.

_WRAP = r"""(?:\\?["'`]|\*\*?|__|[\])]|</\w{1,8}>){0,3}"""
_TYPE = (
    r"(?::[ ]?[&A-Za-z](?:[\w.<>\[\]?&]|[ ]\|[ ]|'static[ ]){0,30}"
    r"|[ ]&?(?:str|string|String|text|TEXT)|\[\d{0,4}\])"
)
_REMARK = r"(?:[ ]\([^()\n]{1,40}\)|[ ](?:for|of|to|on|in)[ ][^\n:=]{1,40}?)"
_IS = r"(?:[ ](?:is[ ]now|is|was|to|ist|es|est)[ :]|[ ]?[是为はが][:：]?|[ ][-–—][ ])"
_OPEN = r"""(?:\*\*|__)?[ \t]{0,60}(?:\*\*|<(?:code|b)>)?(?:[brf@](?=["']))?"""
_VALUE_KEY = "(?:(?:Parameter)?[Vv]alue|default)"
_OTHER_KEYS = r"(?:[ ]{1,20}(?i:type|description|sensitive|nullable|noecho)\b.{0,300}\n){0,5}"
_DEFAULT_BELOW = rf"(?:\"[ ]\{{|:)\r?\n{_OTHER_KEYS}[ ]{{1,20}}[Dd]efault[ ]{{0,20}}[:=][ ]"
VALUE_OPTION = r"(?:--(?:body|value|secret-string)[ =]|-b[ ]?)"
# What joins a name to its value, with how firmly. The first to lead to a credential is taken.
_LINKS: tuple[tuple[Link, str], ...] = (
    ("label", rf"{_WRAP}{_TYPE}[ ]{{0,40}}=[ ]{{0,4}}b?(?=[\"'`])"),
    ("label", rf"{_WRAP}[ \t]{{0,60}}(?::-|:=|\?=|\|\|=|\?\?=|<-|=>|={{1,3}}|:(?!:)|：|＝|->|→){_OPEN}"),
    # A C# property, and a field's default.
    ("label", r"[ ]\{[ ]get;[a-z; ]{0,20}\}[ ]=[ ](?=\")"),
    ("label", rf"{_TYPE}?[ ]=[ ](?:[\w.]{{1,30}}\(default=|(?:Field|SecretStr)\()(?=[\"'])"),
    # On the next line, as YAML may have it, or in a fence.
    ("label", rf"{_WRAP}[:：]\**[ ]?(?:[|>]-?)?\r?\n(?:[ ]{{1,40}}|\n?```\w{{0,9}}\n)(?=\S{{8,200}}(?!.))"),
    # Or as a formatter wraps a long assignment.
    ("label", rf"{_WRAP}{_TYPE}?[ ]?=[ ]?[(\\]?\r?\n[ \t]{{1,60}}(?=[\"'])"),
    # `name: DB_PASSWORD` and then `value:`, in YAML, JSON, XML or Terraform.
    ("literal", rf"{_WRAP}[ {{,]{{0,3}}[\s+-]{{0,40}}[\"']?{_VALUE_KEY}[\"']?[ ]{{0,20}}[:=][ ]?"),
    # The same after a variable's other keys, in Terraform or CloudFormation; and in a property list.
    ("literal", _DEFAULT_BELOW),
    ("literal", r"</key>\s{0,40}<string>"),
    # `secret set DEPLOY_TOKEN --body`, or `--name DB_PASSWORD --type SecureString --value`.
    ("literal", rf"{_WRAP}(?:[ ][^\s|;&]{{1,80}}){{0,6}}?[ ]{VALUE_OPTION}"),
    ("label", r"\"?>(?=[^<>\s]{6,200}</)"),
    ("label", rf"{_WRAP}[ ]{{0,40}}\|{_OPEN}(?=\S{{6,200}}[ ]{{0,60}}\|)"),
    # A setter's argument, a lookup's default.
    ("argument", r"""(?:\(|["'][\])]?(?:,|[ ]\{|[ ]or|[ ]\|\||[ ]\?\?)|[ ]\|\||[ ]\?\?)[ ]?(?=["'])"""),
    ("label", rf"{_WRAP}{_REMARK}{_WRAP}[:：=]{_OPEN}"),
    ("prose", rf"{_WRAP}{_REMARK}?{_IS}{_OPEN}"),
    ("prose", rf"{_WRAP}[ \t]{_OPEN}"),
)  # fmt: skip
_NAME_END = r"[A-Za-z0-9_-]{0,40}"
_NAME_START = r"[A-Za-z0-9_-]{0,50}(?:[ ][A-Za-z]{1,14})?"  # On reversed text.


def find(text: str, lowered: str, hints: set[str]) -> Iterator[Judged]:
    """The values after the names that hold one of these `HINTS`."""
    position, harmless = 0, set()
    for start, end in sorted(m.span() for h in hints for m in compiled(h).finditer(lowered)):
        if start < position:
            continue
        position = end - 1 if lowered[end - 1] == "=" else end_of(_NAME_END, text, end)
        # Logs repeat themselves, and so does hostile text.
        lead = min(start, 66)
        passage = lead, hash(text[start - lead : position + 600])
        named = None if passage in harmless else _after_name(text, start, position)
        if named is None:
            harmless.add(passage)
        else:
            yield named
            position = named[1] if named[3] == "secret" else position


@lru_cache(maxsize=1024)
def what_it_names(name: str) -> str:
    """`password`, `secret`, `key` for a key that may be of any sort, or nothing."""
    found = re.findall(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+(?![a-z])", name)
    words = [word.lower() for word in found]
    for at in reversed(range(len(words))):
        word, before = words[at], words[at - 1] if at else ""
        if re.fullmatch(_NO_SECRET_AFTER, word):
            return ""
        is_pass = word in ("pass", "passe") or re.fullmatch(
            r"(?:db|require|store|ssh|key)pass", word
        )
        if is_pass or re.fullmatch(_PASSWORD_WORD, word):
            return "" if before == "hashed" else "password"
        if word in ("key", "keys") or re.fullmatch(_SECRET_WORD, word):
            if re.fullmatch(_NO_SECRET_BEFORE, before):
                return ""
            is_variable = bool(before) and name.isupper() and " " not in name
            is_plain_key = word in ("key", "keys") and not re.fullmatch(_KINDS_OF_KEY, before)
            return "key" if is_plain_key and not is_variable else "secret"
    return ""


def ends_in_credential(name: str) -> bool:
    """As `db_password` does, and `password_policy` does not."""
    return re.search(_CREDENTIAL_LAST, name) is not None


def _after_name(text: str, hint: int, end: int) -> Judged | None:
    start = hint - end_of(_NAME_START, text[max(0, hint - 66) : hint][::-1])
    spaced = text[start:end]
    name = spaced.rpartition(" ")[2]
    sort = what_it_names(name)
    if sort in ("key", "secret") and name != spaced and name.isalpha():
        sort = what_it_names(spaced)  # `API key`, `page token`
    if not sort or name in _IDEMPOTENCY_TOKENS:
        return None
    if sort == "key" and name == "key" and text[hint - 1 : hint] in ("?", "&"):
        sort = "secret"
    doubtful = None
    for link, pattern in _LINKS[: 2 if sort == "key" else None]:
        match = compiled(pattern).match(text, end)
        if not match:
            continue
        at, joint = match.end(), match[0]
        if pattern == _DEFAULT_BELOW and not ends_in_credential(name):
            continue
        if link == "prose" and name == "pass" and joint == " ":
            continue  # The verb.
        is_option = name.startswith("--") and joint in (" ", "=")
        is_setting = name.isupper() and (joint == "=" or (joint == " " and "_" in name))
        is_setting = is_setting or name == "requirepass"
        is_setting = is_setting or (sort == "password" and _is_whole_line(text, start, at, joint))
        if is_option or is_setting or (joint == "=" and text[hint - 1 : hint] == ";"):
            link = (
                "prose" if joint == " " and _is_sentence(text, hint, at, is_option) else "literal"
            )
        found = value_at(text, at, link, sort == "password")
        if not found:
            continue
        first, last, verdict = found
        is_digest = re.fullmatch(r"[0-9a-f-]{7,64}", text[first : min(last, first + 65)])
        if sort == "key" or (
            link in ("argument", "prose") and is_digest and _may_be_commit(joint, last - first)
        ):
            # Too many ids and digests stand here. Only a long, mixed one is worth a word.
            if verdict != "secret" or is_digest or last - first < 20:
                continue
            verdict = "doubtful"
        if verdict == "secret":
            return first, last, "secret", verdict
        doubtful = doubtful or (first, last, "secret", verdict)
    return doubtful


def _is_sentence(text: str, name: int, value: int, is_option: bool) -> bool:
    """Whether a plain word after a name and a space only goes on, as in `DB_PASSWORD expires`."""
    if not compiled(r"[a-z]{1,40}(?![^\s.,;:)`])").match(text, value):
        return False
    if is_option:
        return not compiled(r"[a-z]{1,40}(?:`|[ ][-\\]|$)", re.M).match(text, value)
    return not re.search(
        r"\b(?:ENV|ARG|setx|setenv)[ ]\w*$|require$", text[max(0, name - 60) : name]
    )


def _is_whole_line(text: str, name: int, value: int, joint: str) -> bool:
    """Whether a name and one word make up their line, as in a file of settings."""
    opening = text[max(0, name - 60) : name].rpartition("\n")[2]
    return (
        joint.strip("*") in (": ", ":** ", "=")
        and re.fullmatch(r"[\s*+-]*(?:\w+\.)*", opening) is not None
        and compiled(r"[a-z]{6,40}[ \r]{0,9}(?!.)").match(text, value) is not None
    )


def _may_be_commit(joint: str, length: int) -> bool:
    return length <= 12 or (length == 40 and not re.search(r"is|[\"']", joint))
