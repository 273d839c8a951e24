"""Where text puts a credential: after its name, in a URL, in a header, on a command line."""

from __future__ import annotations

import re

from project_brain.base import secret_names
from project_brain.base.secret_extents import judge, value_at
from project_brain.base.secret_names import VALUE_OPTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from project_brain.base.secret_extents import Judged

_USER_AND = r"""["']?[\w.@$-]{0,60}:"""
_QUOTED_USER = r"""["'][\w.@-]{1,60}["'],[ ]?(?=["'])"""
_ECHO = r"""(?:echo(?:[ ]-n)?|printf(?:[ ]['"]?%s['"]?)?)[ ]"""
_CONNECTION_FIELD = (
    r"\b(?:host|port|user|dbname)=[\w.-]{1,60}[ ]|\busername=[\w.-]{1,60},|:\d{2,5},"
)
_STORES = r"(?:secrets?[ :](?:set|put|create|add)|(?:create|put|update)-secret)"
_STORING = (
    *(
        f"{noun}{joint}{verb}"
        for noun in ("secret", "secrets")
        for joint in " :"
        for verb in ("set", "put", "create", "add")
    ),
    "-secret",
)
_ORACLE_USER = r"""["']?[\w$#]{1,60}/"?([^\s/@"'`]{3,200})"""
# (kind, lower-case text that must occur, whether it is a password, what comes before the value)
_COMMANDS: tuple[tuple[str, tuple[str, ...], bool, str], ...] = (
    ("token", ("bearer ",), False, r"(?i)\bbearer[ ]{1,4}"),
    ("password", ("curl", "wget", "http "), True, rf"\s(?:-u[ ]?|--user[ =]|-a[ ]){_USER_AND}"),
    ("password", (" -p",), True, r"(?:mysql|mariadb)[^\n|;]{0,120}?[ ]-p(?![ ])"),
    (
        "password",
        (" -p",),
        True,
        r"(?:sshpass|[ ]login|mongo|sqlcmd|\bbcp[ ]|cqlsh|mosquitto)[^\n|;]{0,120}?[ ]-[pP][ ]?",
    ),
    ("password", ("-stdin",), True, rf"{_ECHO}(?=\S{{6,200}}[ ]\|[^\n]{{0,120}}-stdin)"),
    # A command that stores a secret, whatever the secret is called.
    ("secret", _STORING, True, rf"{_STORES}[^\n|;]{{0,160}}?[ ](?:{VALUE_OPTION}|<<<[ ]?)"),
    ("secret", _STORING, True, rf"{_ECHO}(?=\S{{6,200}}[ ]?\|[^\n]{{0,60}}{_STORES})"),
    ("secret", (*_STORING, "kv put"), False, rf"(?:{_STORES}|kv[ ]put[ ]\S{{1,80}})[ ]\w{{1,60}}="),
    ("secret", ("--from-literal",), False, r"secret[ ]generic[^\n|;]{0,160}?--from-literal[ =][\w.-]{1,60}="),
    ("secret", ("-secret",), True, r"(?:user-secrets[ ]set|config[ ]set[ ]--secret)[ ]\S{1,80}[ ]"),
    ("password", ("htpasswd",), True, r"htpasswd[ ]-\w{0,4}b\w{0,4}[ ](?:\S{0,80}[/.]\S{1,80}[ ])?\S{1,60} "),
    ("password", ("smbclient",), True, r"smbclient[^\n|;]{0,160}?-U[ ]?[\w.\\/-]{1,60}%"),
    ("password", ("password=",), True, rf"(?:{_CONNECTION_FIELD}|[?&])password="),
    ("password", ("password=", "pwd="), True, r"=[\w.-]{1,60};[ ](?:Password|Pwd)="),
    ("password", ("password=", "pwd="), True, r"\b(?:Password|Pwd)=(?=[^\s;]{6,200};[ ]?[A-Z][\w ]{1,30}=)"),
    ("password", ("password is ",), True, r"""(?i)\bpassword[ ]is[ ](?=["'`])"""),
    ("password", ("-asplaintext",), True, r"""(?i)ConvertTo-SecureString[ ](?:-String[ ])?(?=["'])"""),
    ("password", ("add_user ",), True, r"rabbitmqctl[ ]add_user[ ]\S{1,60}[ ]"),
    ("password", ("ldap",), True, r"ldap[a-z]{3,6}[ ][^\n|;]{0,160}?-w[ ]"),
    ("password", ("chpasswd",), True, rf"echo[ ]{_USER_AND}(?=\S{{6,200}}[ ]?\|[^\n]{{0,20}}chpasswd)"),
    ("password", (" / ",), True, r"(?i)(?:login|credentials|creds)\W{1,6}[\w.@-]{2,60}`?[ ]/[ ]"),
    ("password", ("redis-cli",), True, r"redis-cli[^\n|;]{0,120}?[ ]-a[ ]"),
    ("password", ("identified ",), True, r"(?i)identified[ ](?:with[ ]\w{1,40}[ ])?by[ ](?=['\"])"),
    ("password", ("identified ",), True, r"\bUSER[ ]\S{1,60}[ ]IDENTIFIED[ ]BY[ ]"),
    ("password", ("password '",), True, r"(?i)\b(?:create|alter) [^\n;]{1,100}? password (?=')"),
    ("password", ("machine ",), True, r"machine \S{1,80}\s{1,20}login \S{1,80}\s{1,20}password "),
    ("password", ("password>",), True, r"(?i)<\w{0,20}password>(?=[^<\s]{6,200}</)"),
    ("password", ("define(",), True, r"""define\([ ]?["']\w{0,40}PASSWORD["'],[ ]?(?=["'])"""),
    ("password", ("storepass", "keypass", "pass:"), True, r" -(?:(?:store|key)pass |pass\w{0,4} pass:)"),
    (
        "password",
        ("connection(", "connect(", "pdo(", "mysqli(", "sequelize(", "login(", "credential("),
        True,
        r"(?:(?:getConnection|PDO|mysqli(?:_connect)?|DBI->connect|Sequelize)\([^\n,]{1,200},[ ]?"
        rf"|(?:\.login|Credential)\(){_QUOTED_USER}",
    ),
    ("password", ("auth(", "auth=", "auth = "), True, rf"[Aa]uth(?:=[ ]?|[ ]=[ ])?\({_QUOTED_USER}"),
)  # fmt: skip
# Connection strings with no `://`, and other forms that are known by what follows the password:
# (lower-case text that must occur, a pattern whose group is the password)
_ENCLOSED: tuple[tuple[tuple[str, ...], str], ...] = (
    (
        ("@tcp", "@unix(", "@(", "@/"),
        r"(?<![\w.-])[\w.-]{1,60}:([^\s\"'`]{3,200})@(?:(?:tcp[46]?|unix)?\(|/\w)",
    ),
    (
        ("@",),
        r"(?<![\w./:-])(?!mailto|sips?:)[\w.-]{1,60}:([^\s/:\"'`<>]{6,200})"
        r"@(?!sha\d)[\w.-]{1,100}(?::\d{2,5}\b|/\w)",
    ),
    (  # With a slash that nobody escaped. Digits before that would be a port.
        ("@",),
        r"://[\w.@%-]{0,60}:(?!\d{1,5}/|[$<{%])([^\s/@\"'`<>]{1,60}/[^\s@\"'`<>]{1,100})@(?!sha\d)\w",
    ),
    ((":1521",), r"(?<![\w./:-])\w{1,60}/([^\s/@\"'`]{6,200})@(?://)?[\w.-]{1,100}:1521"),
    (
        ("sqlplus", "sqlldr", "expdp", "impdp"),
        r"(?i)(?:sqlplus|sqlldr|expdp|impdp)(?:[ ]-\w{1,9}){0,3}[ ](?:userid=)?" + _ORACLE_USER,
    ),
    (("oracle",), r"[Oo](?i:racle)(?::\w{3,4}:|\w{0,20}=)" + _ORACLE_USER),
    (
        ("@",),
        r"(?i)(?:dsn[ ]?[=:][ ]?|\bconn(?:ect)?[ (]|rman[ ]target[ ])[\"']?\w{1,60}[:/]"
        r"([^\s/:@\"'`<>]{6,200})@",
    ),
    (  # .pgpass
        (":543", ":6432:", ":*:"),
        r"(?<![\w.*:-])[\w.*-]{1,100}:(?:543\d|6432|\*)(?::[\w.*-]{1,60}){2}:([^\s\"'`]{3,200})",
    ),
    (("pwd={", "password={"), r"(?i);[ ]?(?:pwd|password)=\{([^\s{}]{6,200})\}"),  # ODBC
    (
        ("value:", 'value":'),
        r"""(?:-[ ]|\{\s{0,40}")value"?:[ ]?["']?([^\s"']{6,200})["']?,?[\s+-]{1,40}"""
        r""""?name"?:[ ]?"?[A-Z_]{0,40}(?:PASSWORD|SECRET|TOKEN|API_KEY)\b""",
    ),
)
_BEFORE_AT = r":[^\s@:]{0,400}@|/[^\s@:/]{6,200}@"  # Not in a plain e-mail address, as most are.
_IN_URL = r"://(?:([^\s:/@\"'<>]{0,100}):)?([^\s/\"'<>]{3,200})@(?=[\w\[$<{])"
# With no scheme or port, this may be an address or a package, so only a generated value counts.
_BEFORE_HOST = r"(?<![\w./:-])(?!mailto|cid)\w{1,60}[:/]([^\s/:@\"'`<>]{12,200})@(?!sha\d)[A-Za-z/]"
_TABLE = r"(?m)^\|(.*)\|[ \r]*\n\|[ :|-]+\r?\n((?:\|.*\n?)+)"
_SECRET_DATA = r"(?m)^(?:data|stringData):\r?\n(?:[ #].*\n?)+"


_HINTS = {
    *secret_names.HINTS,
    *(hint for hints, _ in _ENCLOSED for hint in hints),
    *(hint for _, hints, _, _ in _COMMANDS for hint in hints),
}
# Most text lacks these, which spares a search for each hint that holds one.
_STEMS = ("pass", "pw", "secret", "cred", "auth", "login", "sql", "pdp", "value", "@", "(", "*")


def _by_stem() -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for hint in _HINTS:
        own = hint if hint.isascii() else max(hint)  # A single letter is the quickest to find.
        groups.setdefault(next((stem for stem in _STEMS if stem in hint), own), []).append(hint)
    return groups


_HINTS_BY_STEM = _by_stem()


def find(text: str, lowered: str) -> Iterator[Judged]:
    """The values that are, or may be, credentials. `lowered` has the same offsets as `text`."""
    stems = filter(lowered.__contains__, _HINTS_BY_STEM)
    present = {hint for stem in stems for hint in _HINTS_BY_STEM[stem] if hint in lowered}
    if "@" in present and re.search(_BEFORE_AT, text):
        yield from _in_urls(text)
    else:
        present.discard("@")
    if "secret" in present:
        yield from _in_kubernetes_secrets(text)
    if "|" in text and not present.isdisjoint(secret_names.HINTS):
        yield from _in_columns(text)
    for hints, pattern in _ENCLOSED:
        if not present.isdisjoint(hints):
            for match in re.finditer(pattern, text):
                if (verdict := judge(match[1], "literal", True)) != "ordinary":
                    yield (*match.span(1), "password", verdict)
    for kind, hints, is_password, before in _COMMANDS:
        if not present.isdisjoint(hints):
            for match in re.finditer(before, text):
                found = value_at(text, match.end(), "literal", is_password)
                if found:
                    yield found[0], found[1], kind, found[2]
    yield from secret_names.find(text, lowered, present.intersection(secret_names.HINTS))


def _in_urls(text: str) -> Iterator[Judged]:
    for match in re.finditer(_IN_URL, text):
        value, has_user = match[2], match[1] is not None
        if has_user and re.match(r"[\w.-]+@sha\d+:", text[match.start(2) : match.end() + 9]):
            continue  # An image with its tag and digest.
        if not has_user and not text.endswith(
            ("https", "redis", "rediss", "nats"), 0, match.start()
        ):
            continue
        verdict = judge(value, "literal" if has_user else "prose", has_user)
        if verdict == "secret" or (has_user and verdict == "doubtful"):
            yield (*match.span(2), "password" if has_user else "token", verdict)
    for match in re.finditer(_BEFORE_HOST, text):
        if not match[1].islower() and judge(match[1], "prose", False) == "secret":
            yield (*match.span(1), "password", "secret")


def _in_kubernetes_secrets(text: str) -> Iterator[Judged]:
    """The values in a manifest of `kind: Secret`, whatever they are called."""
    start = 0
    for document in text.split("\n---") if "kind: Secret" in text else ():
        data = re.search(_SECRET_DATA, document)
        if data and re.search(r"(?m)^kind: Secret\b", document):
            for key in re.finditer(r"(?m)^ +[\w.-]+: +", data[0]):
                if found := value_at(text, start + data.start() + key.end(), "literal", True):
                    yield found[0], found[1], "secret", found[2]
        start += len(document) + len("\n---")


def _in_columns(text: str) -> Iterator[Judged]:
    """The cells of a Markdown table that stand alone under a heading such as `Password`."""
    for table in re.finditer(_TABLE, text):
        names = [name.strip(" *`")[:60] for name in table[1].split("|")]
        sorts = [secret_names.what_it_names(n) * secret_names.ends_in_credential(n) for n in names]
        for row in re.finditer(r".+", table[2]) if {"password", "secret"} & {*sorts} else ():
            for sort, cell in zip(sorts, re.finditer(r"\|[ ]*([^|]*)", row[0])):
                if sort in ("password", "secret") and len(cell[1].split()) == 1:
                    at = table.start(2) + row.start() + cell.start(1)
                    if found := value_at(text, at, "label", sort == "password"):
                        yield found[0], found[1], "secret", found[2]
