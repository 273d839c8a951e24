import base64
import random

import pytest

from project_brain.base import secrets
from support import credentials
from support.agent import Agent
from support.mcp_client import McpClient

# Built from parts, so that secret scanners do not take this file for a leak.
CREDENTIALS = [
    "ghp_" + "a1B2" * 9,
    "sk-ant-api03-" + "Zx9y" * 10,
    "AKIA" + "Q7" * 8,
    "xoxb-" + "1234567890-abcdefghij",
    "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxMjM0In0.c2lnbmF0dXJlMTIz",
    "-----BEGIN RSA "
    + "PRIVATE KEY-----\n"
    + "MIIEow" * 10
    + "\nAb==\n-----END RSA PRIVATE KEY-----",
]


@pytest.mark.parametrize("credential", CREDENTIALS)
def test_a_credential_is_redacted_once(credential):
    text, kinds = secrets.redact(f"Use {credential} here.")
    assert text == f"Use [REDACTED:{kinds[0]}] here."
    assert secrets.redact(text) == (text, [])


@pytest.mark.parametrize(
    "template",
    [
        "postgres://app:{}@db/x",
        "DB_PASSWORD={}",
        '"api_key": "{}"',
        "Authorization: Bearer {}",
        "?token={}",
    ],
)
def test_a_secret_is_known_by_its_place(template):
    text, kinds = secrets.redact(template.format("hunter2Hunter2hunter2"))
    assert text == template.format(f"[REDACTED:{kinds[0]}]")


@pytest.mark.parametrize(
    "prose",
    [
        "Passwords are hashed with bcrypt. The password: required.",
        "token = get_token(user2)",
        "password: ${DB_PASSWORD}, secret: <your-secret-1>",
        "secret_key = settings.SECRET_KEY_V2",
        "postgres://user:password@localhost/db",
        "the task-runner-for-background-jobs-2 and sk-learn-compatible-estimator-wrappers",
        "commit 1a2b3c4d5e6f1a2b3c4d5e6f1a2b3c4d5e6f1a2b, max_tokens=100000000",
        "Secret: rotated-in-2024",
    ],
)
def test_prose_about_secrets_survives(prose):
    assert secrets.redact(prose) == (prose, [])


VALUE = credentials.draw(random.Random(1), credentials.LETTERS, 24)
UNSURE = "DB_PASSWORD=" + "swordfish"
ORDINARY = r"""
The lexer drops Token::Utf8String
tests/test_auth.py::test_token::test_expires_after_30s
FAILED tests/test_keys.py::TestToken::test_rs256[kid0-v2]
privateKey: Ed25519PrivateKey
token: Uint8Array
secret: Base64UrlString | null
password: Option<SecretBox32>
token: process.env.S3_TOKEN
existingSecret: postgres-v2-auth
secretName: tls-cert-7f9c8d6b5
secret: k8s-tls-v2
Password: argon2id, not bcrypt
password: PBKDF2WithHmacSHA256
password: bcrypt(cost=12)
password: VARCHAR(255) NOT NULL
encryption_key: AES-256-GCM
signing_key: ECDSA-P384
signingKey: secp256k1
token: HS256/RS256
auth: OAuth2PKCE
auth: mTLS+OIDC
token = self._oauth2_client.fetch()
apiKey: config.auth0ApiKey
token: i18nToken
token: o200k_base
max_tokens: 128000
tokenizer: cl100k_base
Token: ERC721Enumerable
token: JWT_v2
uses: docker://alpine:3.19@sha256:abcd
令牌token:有效期为30分钟，过期后必须重新登录，否则会返回401错误。
密码：至少8位，包含1个大写字母
password: минимум12символов
token: 30分で失効します
secret: arn:aws:secretsmanager:us-east-1:111122223333:secret:db-AbC1dE
password: /run/secrets/db_password_v2
credentials: ~/.config/gcloud/sa-4f9a1c.json
secret: op://prod/db2/password
password: ${{ secrets.DB_PASSWORD_2 }}
DB_PASSWORD=$(cat /run/secrets/db1)
curl -u "$CI_USER:$CI_PASS" https://x.example
docker login -u ci --password-stdin
mysql -h db -P3306 -p shop2024
We fixed the token in 4f9a1c2e7b3d and the password in 9e107d9d372bb6826bd81d3542a419d6c0ffee42
token_id: 3f2b8c1e-7a4d-4e9b-b6f0-1c5d8e2a9f47
cache_key: 9e107d9d372bb6826bd81d3542a419d6
Password: see JIRA-4821
password: min8chars
Secret: CVE-2024-3094
token: 2026-12-25T10:04:11Z
"jsonwebtoken": "^9.0.2"
pass: 1200/1204
PASS tests/unit/sha256.test.js
Export DB_PASSWORD before you start, or set DB_PASSWORD locally
Never pass it with --password because ps shows it
password: boolean
password: hashed
    password=given,
connect(host=host, password=entered)
git@github.com:org/repo.git
ghcr.io/org/app:v1.2.3-rc1@sha256:9e107d9d372bb682
mailto:someone@example.org/x
gh secret set DEPLOY_TOKEN --body "$TOKEN"
gh secret set DEPLOY_TOKEN < token.txt
sqlplus / as sysdba
GITHUB_TOKEN=ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
PWD=/home/dev/app2
password: WPA2-PSK
psql --password --dbname=mypgdb
Use ALPN and pass `x-amzn-http-ca` as the name
Unexpected token "${n[i].toSource()}" here
_token_end = r'(?=\s|#|[)\]]|$)'
""".strip().split("\n")


@pytest.mark.parametrize("line", ORDINARY)
def test_ordinary_text_is_kept(line):
    assert secrets.redact(line) == (line, [])


def test_ordinary_text_seldom_draws_a_warning():
    assert [line for line in ORDINARY if secrets.examine(line)[1]] == []


@pytest.mark.parametrize("place", credentials.PASSWORD_PLACES + credentials.KEY_PLACES)
def test_the_value_alone_goes_from_each_usual_place(place):
    text, kinds = secrets.redact(place.replace("@@", VALUE, 1))
    assert len(kinds) == 1 and text == place.replace("@@", secrets.marker(kinds[0]), 1)
    assert secrets.examine(text) == ([], [])


@pytest.mark.parametrize(
    "place",
    [
        "Uid=sa;Pwd={@@};", "ENV DB_PASSWORD @@", "requirepass @@", "psql --password @@ -h db",
        "ALTER ROLE app ENCRYPTED PASSWORD '@@'", "machine db.test login app password @@",
        "<password>@@</password>", "define('DB_PASSWORD', '@@');", "keytool -storepass @@",
        "openssl rsa -passin pass:@@", 'getConnection(url, "sa", "@@")', 'smtp.login("a@b.test", "@@")',
        "Server=db; Uid=sa; Pwd=@@;", "Password=@@;Server=db", "DSN=app:@@@db.internal",
        "connect scott/@@@orcl", 'new PDO("mysql:host=db", "app", "@@")', "db:5433:shop:app:@@",
        "cqlsh db -u app -p @@", 'ConvertTo-SecureString "@@" -AsPlainText', "The password is `@@`.",
        "CREATE USER app IDENTIFIED BY @@;", "rabbitmqctl add_user app @@",
        "mount -o username=app,password=@@", 'const password =\n  "@@";',
        "kind: ConfigMap\n---\nkind: Secret\nstringData:\n  db: @@\n",
    ],
)  # fmt: skip
def test_a_plain_word_goes_where_only_a_password_can_stand(place):
    assert "swordfish" not in secrets.redact(place.replace("@@", "swordfish", 1))[0]


@pytest.mark.parametrize("place", ["amqp://app:{}@mq", "Server=db;Password={};", "DB_PASS={}"])
@pytest.mark.parametrize("password", ["Blue.Horse.42", "Grünkohl9x", "k9#Lm2/xQ7$wP"])
def test_a_password_with_marks_or_accents_goes_whole(place, password):
    line = place.format(password)
    assert [line[start:end] for start, end, _ in secrets.find(line)] == [password]


@pytest.mark.parametrize(
    "place", ["app:{}@db.internal", "scott/{}@orcl", "nats://{}@mq", '<p name="db.password">{}</p>']
)
def test_a_generated_value_goes_where_a_plain_word_could_be_a_name(place):
    assert VALUE not in secrets.redact(place.format(VALUE))[0]
    assert secrets.find(place.format("deployment-bot")) == []


@pytest.mark.parametrize("place", ['DB_PASSWORD="@@"', "password: '@@'", 'mysql -u ci -p"@@"'])
@pytest.mark.parametrize("words", ["my dog has fleas", "Open Sesame 99", "Tr0ub4dor &3 x"])
def test_a_quoted_password_of_several_words_goes_whole(place, words):
    assert secrets.redact(place.replace("@@", words))[0].count("[REDACTED") == 1
    line = place.replace("@@", words)
    assert [line[start:end] for start, end, _ in secrets.find(line)] == [words]


@pytest.mark.parametrize(
    "words", ["Mot de passe", "is too short", "Shown once.", "<the real one>", "$(cat a b)"]
)
def test_a_message_about_a_password_is_kept(words):
    assert secrets.find(f'password: "{words}"') == []


def test_generated_credentials_are_caught():
    caught = [
        credentials.is_gone(value, secrets.redact(line)[0], line)
        for _, line, value in credentials.generated(seed=7, rounds=3)
    ]
    assert sum(caught) / len(caught) >= 0.95


def test_one_search_of_many_titles_misses_nothing_that_is_redacted_alone():
    unclosed = ['"an open quote', "```an open fence", "an open ${brace", "not-a-secret at last"]
    others = [("title", text) for text in (*unclosed, 'zz closing "```}', "The password is")]
    assert not secrets.any_in(others)
    for _, line, _ in credentials.generated(seed=7, rounds=1):
        assert secrets.any_in([*others, ("title", line)]) or secrets.redacted(line) == line, line


def test_a_long_value_goes_whole_and_the_text_beside_it_stays():
    long = credentials.draw(random.Random(2), credentials.LETTERS, 900)
    assert secrets.redact(f"İ token={long}。下一步")[0] == "İ token=[REDACTED:secret]。下一步"
    assert secrets.redact(f"用{CREDENTIALS[1]}登录")[0] == "用[REDACTED:api-key]登录"


@pytest.mark.parametrize("mark", ["<!-- not-a-secret -->", "# not-a-secret", "// gitleaks:allow"])
def test_insisting_keeps_its_own_line_alone(mark):
    text = f"token: {VALUE}\ntoken: {VALUE} {mark}\n{UNSURE} {mark}\ntoken: {VALUE}"
    redactor = secrets.Redactor(refuses_doubts=True)
    assert redactor.clean(text).count(VALUE) == 1
    assert len(redactor.kinds) == 2


@pytest.mark.parametrize(
    ("name", "value", "is_secret"),
    [
        ("DB_PASSWORD", "opensesame", True),
        ("API_TOKEN", "opensesame", True),
        ("DB_PASSWORD", "my-password", True),
        ("SECRET_KEY_BASE", VALUE, True),
        ("MAX_TOKEN", "4096", False),
        ("FIRST_PASS", "false", False),
        ("SORT_KEY", "created", False),
        ("PRIVATE_KEY", "/etc/ssl/server.pem", False),
        ("API_TOKEN", "${CI_TOKEN}", False),
        ("TOKEN_ALGORITHM", "HS256", False),
    ],
)
def test_a_settings_default(name, value, is_secret):
    assert secrets.is_secret_setting(name, value) is is_secret


def test_a_write_says_what_it_removed_or_doubted_and_lint_agrees(project):
    def flagged():
        issues = project.json("lint")["issues"]
        return [issue["file"] for issue in issues if issue["category"] == "credential"]

    removed = project.add(
        "gotcha", "One", "--body", f"DB_PASS={VALUE}", "--set", f"password={VALUE}"
    )
    assert VALUE not in project.read(removed["path"]) and len(removed["redacted"]) == 2
    assert secrets.INSIST in removed["warnings"][-1]
    project.write(".brain/wiki/typed.md", UNSURE)
    insisted = project.add("gotcha", "Three", "--body", f"token: {VALUE} <!-- not-a-secret -->")
    assert VALUE in project.read(insisted["path"]) and not insisted["warnings"]
    assert flagged() == [".brain/wiki/typed.md"]


@pytest.mark.parametrize(
    ("words", "line"),
    [
        (("add", "gotcha", "Login", "--body", f"To connect:\n\n{UNSURE} psql"), 3),
        (("add", "gotcha", "Login", "--body", "user: ci\npassword: swordfish"), 2),
        (("add", "gotcha", "Login", "--set", "password=swordfish"), 1),
        (("add", "page", f"Use {UNSURE}"), 1),
        (("handoff", "Done", "--next", f"Try {UNSURE}"), 1),
        (("update", "architecture", "--status", "draft", "--body", UNSURE), 1),
    ],
)
def test_a_doubtful_password_is_refused_with_its_line_and_both_ways_on(project, words, line):
    error = project.error(*words, exit_code=1)
    assert error["code"] == "credential" and "swordfish" not in error["message"]
    for said in (f"line {line} (", "without the value", secrets.INSIST):
        assert said in error["message"]
    assert project.git("status", "--porcelain") == ""


def test_a_doubtful_password_in_text_that_is_only_copied_is_redacted(project):
    project.write("docs/adr/0001-db.md", f"# Use the database\n\nStatus: accepted\n\n{UNSURE}\n")
    project.json("import", "docs/adr", "--confirm")
    project.add("source", "Spec", "--raw", project.write("spec.txt", f"Run {UNSURE} psql\n"))
    stored = [data for path, data in project.snapshot().items() if path.startswith(".brain/")]
    assert sum(b"DB_PASSWORD=[REDACTED:" in data for data in stored) >= 2
    assert not any(b"swordfish" in data for data in stored)
    project.write(".brain/wiki/old.md", f"---\ntitle: Use {UNSURE}\n---\n")
    update = project.json("update", "wiki/old.md", "--status", "draft")
    assert "swordfish" not in update["path"] + project.read(update["path"])


def key_lines(seed):
    chance = random.Random(seed)
    return [credentials.draw(chance, credentials.LETTERS + "+/", 64) for _ in range(6)]


def key(lines, each="{}"):
    edges = [f"-----{edge} " + "PRIVATE KEY-----" for edge in ("BEGIN", "END")]
    return "".join(each.format(line) + "\n" for line in (edges[0], *lines, edges[1]))


@pytest.mark.parametrize(
    "each",
    [
        "+{}",
        "-    {}",
        "# {}",
        "// {}",
        '    "{}\\n" +',
        "  '{}',",
        "echo '{}' >> k",
        'b.add("{}");',
    ],
)
def test_a_key_is_known_whatever_marks_its_lines_carry(each):
    text = secrets.redact(key([*key_lines(1), "c2hvcnQ="], each))[0]
    assert [line for line in (*key_lines(1), "c2hvcnQ") if line[:7] in text] == []


def test_a_key_is_known_in_base64():
    encoded = base64.b64encode(key(key_lines(1)).encode()).decode()
    assert secrets.redact(f"data: {encoded}\n")[0] == "data: [REDACTED:private-key]\n"


def test_no_output_shows_a_credential_from_part_of_a_file(project, tmp_path):
    def write(lines, password):
        pod = f"env:\n  - name: DB_PASSWORD\n    value: {password}\n"
        project.write("values.yml", f"tls:\n  key: |\n{key(lines, '    {}')}{pod}")
        project.write(".brain/wiki/keys.md", f"# Use {UNSURE}\n\n{key(lines)}")

    old = key_lines(1)
    new = [*old[:3], key_lines(2)[0], *old[4:]]
    write(old, VALUE)
    for place in ("#tls", "#env", ":13-13"):
        project.add("gotcha", f"The value at {place}", "--cite", "values.yml" + place)
    quoting = ("add", "gotcha", "Quoted", "--cite", "values.yml", "--quote")
    assert project.error(*quoting, f"value: {VALUE}", exit_code=1)["code"] == "secret-quote"
    shown = [project.error(*quoting, "value: other", exit_code=1)["message"]]
    project.commit()
    project.git("switch", "-qc", "work")
    write(new, "marmalade")
    project.commit(f"Set {UNSURE}")
    project.json("view", "--out", tmp_path / "page.html")
    commands = [
        ("review", "--format", "markdown"), ("review", "--json"), ("check",), ("check", "--json"),
        ("check", "--format", "github"), ("recall", "values.yml"),
    ]  # fmt: skip
    diffs = [project.run(*words).stdout for words in commands]
    diffs.append(
        project.context("PostToolUse", tool_name="Read", tool_input={"file_path": "values.yml"})
    )
    diffs.append((tmp_path / "page.html").read_text())
    assert all("REDACTED" in text for text in diffs)
    hidden = [VALUE, "marmalade", "swordfish", *(line[:12] for line in old + new)]
    assert [value for value in hidden if any(value in text for text in shown + diffs)] == []


def test_the_viewers_page_holds_no_credential_that_was_typed_by_hand(project, tmp_path):
    header = f"---\ntitle: Use {CREDENTIALS[0]}\npassword: {VALUE}\n---\n"
    project.write(".brain/wiki/keys.md", f"{header}DB_PASS={VALUE}\n\ntoken: Uint8Array\n")
    config = "---\ntype: config\ntitle: DB_PASSWORD\ndefault: opensesame\n---\n"
    project.write(".brain/wiki/db.md", config)
    project.commit(f"Set token={VALUE}")
    project.json("view", "--out", tmp_path / "page.html", "--no-open")
    page = (tmp_path / "page.html").read_text()
    assert [word for word in (VALUE, CREDENTIALS[0], "opensesame") if word in page] == []
    assert "token: Uint8Array" in page
    assert project.json("read", "db")["frontmatter"]["default"] == secrets.marker("secret")


def test_neither_a_handoff_nor_a_shared_page_names_an_untracked_file(project, tmp_path):
    project.write("resignation.txt", "Dear all\n")
    project.add("rule", "Keep it polite", "--cite", "**", "--forbid", "boss")
    project.write("feature.py", "x = 1\n")
    project.write("staged-by-mistake.csv", "a,b\n")
    project.git("add", "staged-by-mistake.csv")
    stored = project.read(project.json("handoff", "Begun")["path"])
    assert project.json("brief")["changed"] == []
    project.write("resignation.txt", "Dear boss\n")
    project.json("view", "--out", tmp_path / "page.html")
    for text in (stored, (tmp_path / "page.html").read_text()):
        assert "resignation" not in text and "by-mistake" not in text
    project.git("add", "feature.py")
    project.git("commit", "-qm", "The work that the handoff saw")
    assert project.json("brief")["changed"] == ["resignation.txt"]


@pytest.mark.parametrize("ending", ["", "    return 'confidential'\n"], ids=["moved", "edited"])
def test_a_shared_page_follows_no_code_into_an_untracked_file(project, tmp_path, ending):
    code = "def price(basket):\n    total = add_up(basket.items)\n    round_to_pennies(total)\n"
    project.write("a.py", code)
    project.add("gotcha", "Rounding comes last", "--cite", "a.py#price")
    project.commit()
    project.write("a.py", "x = 1\n")
    project.write("takeover.py", code + ending)
    assert "takeover.py" in project.run("check").stdout
    project.json("view", "--out", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "takeover" not in page and "confidential" not in page


@pytest.mark.parametrize(
    "place",
    [
        "postgres://app:p/@@@db/main",
        '{"kty": "EC", "d": "@@@@"}',
        "Private-Lines: 2\n@@@@\n@@@@\nPrivate-MAC: 1",
    ],
)
def test_a_slash_in_a_urls_password_and_keys_in_other_formats(place):
    assert VALUE not in secrets.redact(place.replace("@@", VALUE))[0]


@pytest.mark.parametrize(
    "place",
    [
        'variable "db_password" {\n  type    = string\n  default = "@@"\n}',
        "DBPassword:\n  Type: String\n  NoEcho: true\n  Default: @@\n",
        'public string Password { get; set; } = "@@";',
        'db_password: str = Field(default="@@")',
        'ENV.fetch("DB_PASSWORD") { "@@" }',
        'ENV["DB_PASSWORD"] ||= "@@"',
        '{"ParameterKey": "DBPassword", "ParameterValue": "@@"}',
        "<key>APIKey</key>\n<string>@@</string>",
        'password <- "@@"',
        "| user | password |\n|---|---|\n| guest | none |\n| admin | `@@` |",
    ],
)
def test_a_declared_default_and_a_tables_column(place):
    assert secrets.redact(place.replace("@@", VALUE))[0] == place.replace("@@", "[REDACTED:secret]")


def test_a_tables_other_columns_and_its_words_stay():
    table = f"| Commit | Token | Password |\n|---|---|---|\n| {VALUE} | `IDENT` | set by hand |\n"
    assert secrets.redact(table) == (table, [])


def test_a_credential_typed_into_a_note_reaches_no_agent(project):
    project.write("db.py", "x = 1\n")
    header = (
        f"---\ntype: gotcha\ntitle: Staging {CREDENTIALS[0]}\ncites: [db.py]\npassword: {VALUE}\n"
    )
    text = f"{header}pinned: true\n---\nConnect with DB_PASS={VALUE} there.\n\nOkapi pw={VALUE}\n"
    note = project.write(".brain/wiki/staging.md", text)
    project.write(".brain/wiki/hub.md", "# Hub\n\nSee [[staging]].\n")
    steps = f"---\ntype: handoff\nbranch: main\n---\nDone.\n\n## Next\n- Set DB_PASS={VALUE}\n"
    project.write(".brain/records/handoff/2026-01-01-done.md", steps)
    project.commit()
    read = Agent(project, "two").tool("Read", file_path=str(project.root / "db.py"))
    with McpClient(project.root) as client:
        shown = [
            project.context(),
            read,
            client.call("brief"),
            client.call("read", note="staging"),
            client.call("read", note="hub", linked=True),
            client.call("search", query="okapi"),
            client.call("search", paths=["db.py"]),
        ]
    for each in shown:
        assert "[REDACTED:" in each and VALUE not in each and CREDENTIALS[0] not in each
    assert "Do not write the marker back" in shown[3] and note.read_text() == text


@pytest.mark.parametrize(
    "sentence",
    ["Fix login page password validation", "The user sees a password 'strength' meter"],
)
def test_a_sentence_with_the_words_of_netrc_or_sql_is_kept(sentence):
    assert secrets.find(sentence) == []


@pytest.mark.parametrize(
    "text",
    [
        "| Password expiry | Password rounds | First pass |\n|-|-|-|\n| 90days | 600000 | 3h20m15s |",
        'variable "password_policy" {\n  type = string\n  default = "medium"\n}',
        "password_hasher:\n  type: string\n  default: argon2id\n",
    ],
)
def test_a_column_or_a_default_that_is_only_about_passwords(text):
    assert secrets.find(text) == []
