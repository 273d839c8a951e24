"""Where text puts a credential: after its name, in a URL, in a header, on a command line."""

from __future__ import annotations

import re
from functools import lru_cache

from project_brain.base import secret_values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from project_brain.base.secret_values import Link, Verdict

    # The start and end of a value, its kind, and what it seems to be.
    Judged = tuple[int, int, str, Verdict]

# Every repeat in this file is bounded, or is never tried twice over the same text: a hostile note
# must not make the time grow faster than its length.
_FOREIGN = (
    "密码|密碼|口令|密钥|秘钥|パスワード|비밀번호|пароль|kennwort|contraseña|senha|wachtwoord|hasło"
)
# The name of a credential holds one of these.
_NAME_HINTS = (
    f"pass|pw|psk|secret|token|key|cred|auth|cookie|sess|login|sig=|令牌|{_FOREIGN}".split("|")
)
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

_IDEMPOTENCY_TOKENS = ("ClientToken", "--client-token")  # As AWS spells them.

_WRAP = r"""(?:\\?["'`]|\*\*?|__|[\])]|</\w{1,8}>){0,3}"""
_TYPE = (
    r"(?::[ ]?[&A-Za-z](?:[\w.<>\[\]?&]|[ ]\|[ ]|'static[ ]){0,30}"
    r"|[ ]&?(?:str|string|String|text|TEXT)|\[\d{0,4}\])"
)
_REMARK = r"(?:[ ]\([^()\n]{1,40}\)|[ ](?:for|of|to|on|in)[ ][^\n:=]{1,40}?)"
_IS = r"(?:[ ](?:is[ ]now|is|was|to|ist|es|est)[ :]|[ ]?[是为はが][:：]?|[ ][-–—][ ])"
_OPEN = r"""(?:\*\*|__)?[ \t]{0,60}(?:\*\*|<(?:code|b)>)?(?:[brf@](?=["']))?"""
_VALUE_OPTION = r"(?:--(?:body|value|secret-string)[ =]|-b[ ]?)"
# What joins a name to its value, with how firmly. The first to lead to a credential is taken.
_LINKS: tuple[tuple[Link, str], ...] = (
    ("label", rf"{_WRAP}{_TYPE}[ ]{{0,40}}=[ ]{{0,4}}b?(?=[\"'`])"),
    ("label", rf"{_WRAP}[ \t]{{0,60}}(?::-|:=|\?=|=>|={{1,3}}|:(?!:)|：|＝|->|→){_OPEN}"),
    # On the next line, as YAML may have it, or in a fence.
    ("label", rf"{_WRAP}[:：]\**[ ]?(?:[|>]-?)?\r?\n(?:[ ]{{1,40}}|\n?```\w{{0,9}}\n)(?=\S{{8,200}}(?!.))"),
    # Or as a formatter wraps a long assignment.
    ("label", rf"{_WRAP}{_TYPE}?[ ]?=[ ]?[(\\]?\r?\n[ \t]{{1,60}}(?=[\"'])"),
    # `name: DB_PASSWORD` and then `value:`, in YAML, JSON, XML or Terraform.
    ("literal", rf"{_WRAP}[ {{,]{{0,3}}[\s+-]{{0,40}}[\"']?(?:[Vv]alue|default)[\"']?[ ]{{0,20}}[:=][ ]?"),
    # `secret set DEPLOY_TOKEN --body`, or `--name DB_PASSWORD --type SecureString --value`.
    ("literal", rf"{_WRAP}(?:[ ][^\s|;&]{{1,80}}){{0,6}}?[ ]{_VALUE_OPTION}"),
    ("label", r"\"?>(?=[^<>\s]{6,200}</)"),
    ("label", rf"{_WRAP}[ ]{{0,40}}\|{_OPEN}(?=\S{{6,200}}[ ]{{0,60}}\|)"),
    # A setter's argument, a lookup's default.
    ("argument", r"""(?:\(|["'][\])]?(?:,|[ ]or|[ ]\|\||[ ]\?\?)|[ ]\|\||[ ]\?\?)[ ]?(?=["'])"""),
    ("label", rf"{_WRAP}{_REMARK}{_WRAP}[:：=]{_OPEN}"),
    ("prose", rf"{_WRAP}{_REMARK}?{_IS}{_OPEN}"),
    ("prose", rf"{_WRAP}[ \t]{_OPEN}"),
)  # fmt: skip
_NAME_END = r"[A-Za-z0-9_-]{0,40}"
_NAME_START = r"[A-Za-z0-9_-]{0,50}(?:[ ][A-Za-z]{1,14})?"  # On reversed text.
_SCHEME = r"""(?i)(\\?["'`]?)(?:bearer|basic|token|bot|apikey|api-key|ssws|key)[ =]"""
_QUOTED = r"""(\\?["'`]|[“‘「])([^\s"'`”’」]{1,4096}?)(?:\\?["'`]|[”’」])"""
_SEVERAL_WORDS = r"""(["'])([!#-&(-~]{1,30}(?:[ ][!#-&(-~]{1,30}){1,7})\1"""
_BARE = r"[!#-&(-\[\]-_a-~À-ɏ]{6,200}"
_PLAIN = r"[A-Za-z0-9_+/.~%-]*(?::[A-Za-z0-9_+/.~-]{8,})?={0,2}"
_NEXT_FIELD = r"[;&,][A-Za-z_][A-Za-z_]+[=:]|</"
_SPACED = r"[A-Za-zÀ-ɏ0-9!@#$%^&*_+=?~./-]+"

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
    ("secret", _STORING, True, rf"{_STORES}[^\n|;]{{0,160}}?[ ](?:{_VALUE_OPTION}|<<<[ ]?)"),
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
_SECRET_DATA = r"(?m)^(?:data|stringData):\r?\n(?:[ #].*\n?)+"


_HINTS = {
    *_NAME_HINTS,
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
    for hints, pattern in _ENCLOSED:
        if not present.isdisjoint(hints):
            for match in re.finditer(pattern, text):
                if (verdict := _judge(match[1], "literal", True)) != "ordinary":
                    yield (*match.span(1), "password", verdict)
    for kind, hints, is_password, before in _COMMANDS:
        if not present.isdisjoint(hints):
            for match in re.finditer(before, text):
                found = _value_at(text, match.end(), "literal", is_password)
                if found:
                    yield found[0], found[1], kind, found[2]
    yield from _after_names(text, lowered, present.intersection(_NAME_HINTS))


def _after_names(text: str, lowered: str, hints: set[str]) -> Iterator[Judged]:
    position, harmless = 0, set()
    for start, end in sorted(m.span() for h in hints for m in _compiled(h).finditer(lowered)):
        if start < position:
            continue
        position = end - 1 if lowered[end - 1] == "=" else _end_of(_NAME_END, text, end)
        # Logs repeat themselves, and so does hostile text.
        lead = min(start, 66)
        passage = lead, hash(text[start - lead : position + 600])
        named = None if passage in harmless else _after_name(text, start, position)
        if named is None:
            harmless.add(passage)
        else:
            yield named
            position = named[1] if named[3] == "secret" else position


def _end_of(pattern: str, text: str, start: int = 0) -> int:
    match = _compiled(pattern).match(text, start)
    return match.end() if match else start


def _in_urls(text: str) -> Iterator[Judged]:
    for match in re.finditer(_IN_URL, text):
        value, has_user = match[2], match[1] is not None
        if has_user and re.match(r"[\w.-]+@sha\d+:", text[match.start(2) : match.end() + 9]):
            continue  # An image with its tag and digest.
        if not has_user and not text.endswith(
            ("https", "redis", "rediss", "nats"), 0, match.start()
        ):
            continue
        verdict = _judge(value, "literal" if has_user else "prose", has_user)
        if verdict == "secret" or (has_user and verdict == "doubtful"):
            yield (*match.span(2), "password" if has_user else "token", verdict)
    for match in re.finditer(_BEFORE_HOST, text):
        if not match[1].islower() and _judge(match[1], "prose", False) == "secret":
            yield (*match.span(1), "password", "secret")


def _in_kubernetes_secrets(text: str) -> Iterator[Judged]:
    """The values in a manifest of `kind: Secret`, whatever they are called."""
    start = 0
    for document in text.split("\n---") if "kind: Secret" in text else ():
        data = re.search(_SECRET_DATA, document)
        if data and re.search(r"(?m)^kind: Secret\b", document):
            for key in re.finditer(r"(?m)^ +[\w.-]+: +", data[0]):
                if found := _value_at(text, start + data.start() + key.end(), "literal", True):
                    yield found[0], found[1], "secret", found[2]
        start += len(document) + len("\n---")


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


def _after_name(text: str, hint: int, end: int) -> Judged | None:
    start = hint - _end_of(_NAME_START, text[max(0, hint - 66) : hint][::-1])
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
        match = _compiled(pattern).match(text, end)
        if not match:
            continue
        at, joint = match.end(), match[0]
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
        found = _value_at(text, at, link, sort == "password")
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
    if not _compiled(r"[a-z]{1,40}(?![^\s.,;:)`])").match(text, value):
        return False
    if is_option:
        return not _compiled(r"[a-z]{1,40}(?:`|[ ][-\\]|$)", re.M).match(text, value)
    return not re.search(
        r"\b(?:ENV|ARG|setx|setenv)[ ]\w*$|require$", text[max(0, name - 60) : name]
    )


def _is_whole_line(text: str, name: int, value: int, joint: str) -> bool:
    """Whether a name and one word make up their line, as in a file of settings."""
    opening = text[max(0, name - 60) : name].rpartition("\n")[2]
    return (
        joint.strip("*") in (": ", ":** ", "=")
        and re.fullmatch(r"[\s*+-]*(?:\w+\.)*", opening) is not None
        and _compiled(r"[a-z]{6,40}[ \r]{0,9}(?!.)").match(text, value) is not None
    )


def _may_be_commit(joint: str, length: int) -> bool:
    return length <= 12 or (length == 40 and not re.search(r"is|[\"']", joint))


# On first use: a hook should not compile what its text does not call for.
_compiled = lru_cache(maxsize=None)(re.compile)
_judge = lru_cache(maxsize=1024)(secret_values.judge)


def _value_at(text: str, at: int, link: Link, is_password: bool) -> tuple[int, int, Verdict] | None:
    """The span of the value that starts here, unless it is ordinary."""
    scheme = _compiled(_SCHEME).match(text, at)
    if scheme:
        at, link, is_password = scheme.end(), "label" if link != "prose" else link, False
    quoted = _compiled(_QUOTED).match(text, at)
    if not quoted and is_password and link in ("literal", "label") and text[at : at + 1] in "\"'":
        words = _compiled(_SEVERAL_WORDS).match(text, at)
        if words and secret_values.may_be_passphrase(words[2]):
            return (*words.span(2), "doubtful")
    if quoted:
        start, end = quoted.span(2)
        # Backticks mark code as often as they mark a value.
        link = "literal" if link == "label" and quoted[1] != "`" else link
        link = "argument" if link == "prose" else link
    else:
        start = at + (text[at : at + 1] in ("`", '"', "'"))
        end = _bare_end(text, start, link, is_password)
    # `user:password`, or a cookie's `name=value`.
    owner = re.match(
        r"(?:[a-z][a-z._-]{2,30}:|[A-Za-z][\w.-]{2,30}=)(?=[\w%.+/-]{12})", text[start:end]
    )
    if owner and not secret_values.is_code_or_place(text[start:end]):
        start += owner.end()
    value = text[start : min(end, start + 240)]
    basic = secret_values.judge_basic(value) if scheme and "basic" in scheme[0].lower() else None
    verdict = basic or _judge(value, link, is_password)
    return None if verdict == "ordinary" else (start, end, verdict)


def _bare_end(text: str, start: int, link: Link, is_password: bool) -> int:
    """Where an unquoted value ends: a password may hold the marks that end other values."""
    run = _compiled(_BARE).match(text, start)
    if not run:
        return start
    field = re.search(_NEXT_FIELD, run[0])
    value = run[0][: field.start() if field else None].rstrip(".,;:)]}>|").removesuffix("**")
    if len(run[0]) == 200 and not field:
        plain = _end_of(_PLAIN, run[0])
        is_long = plain == 200 and _judge(run[0], link, is_password) == "secret"
        return _end_of(_PLAIN, text, start) if is_long else start + plain
    if re.fullmatch(_SPACED, value) or secret_values.is_placeholder(value):
        return start + len(value)
    # Brackets and commas: a generator's choice if it stands alone, and otherwise code.
    stands_alone = not field and not text[run.end() : run.end() + 1].strip("\"'`").strip()
    is_mixed = all(re.search(kind, value) for kind in ("[a-z]", "[A-Z]"))
    is_mixed = is_mixed and not re.search("[a-z]{7}", value)
    if stands_alone and is_mixed and len(value) <= 64 and _judge(value, "prose", True) == "secret":
        return start + len(value)
    plain = _end_of(_PLAIN, value)
    return start if value[plain : plain + 1] in ("(", "[", "<") else start + plain
