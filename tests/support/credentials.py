"""Made-up credentials in the places where people put them. None is written out here."""

import base64
import random
import re
import string
import uuid

LETTERS = string.ascii_letters + string.digits
WORDS = ["summer", "dragon", "monkey", "winter", "orange", "falcon", "silver", "banana", "rocket"]

PASSWORD_PLACES = [
    "**Password:** @@", "- **Password**: `@@`", "password: @@", "Password = @@", "DB_PASS=@@",
    "export PGPASSWORD='@@'", "DB_PASSWORD_PROD=@@", "MYSQL_PWD=@@ mysql -h db", "smtp.password=@@",
    "Server=db;Uid=sa;Pwd=@@;", "Host=db;Password=@@;Pooling=true", 'password      = "@@"',
    'os.environ["DB_PASSWORD"] = "@@"', 'os.getenv("DB_PASSWORD", "@@")', '{"password":"@@"}',
    '{\\"password\\": \\"@@\\"}', ":password => '@@'", 'password := "@@"', 'conn.setPassword("@@");',
    "connect(user='app', passwd='@@')", "<password>@@</password>", "| Password | @@ |",
    '<add key="DbPassword" value="@@" />', "- name: DB_PASSWORD\n  value: @@", "ENV DB_PASSWORD @@",
    "psql --password @@", "tool --db-password=@@ --verbose", "mysql -u root -p@@ shop",
    "curl -u admin:@@ https://x.example", "sshpass -p '@@' ssh host", "redis-cli -h cache -a @@",
    "docker login -u ci -p @@", "postgres://app:@@@db:5432/shop", "redis://:@@@cache",
    "CREATE USER app WITH PASSWORD '@@';", "CREATE USER app IDENTIFIED BY '@@';", "requirepass @@",
    "machine host login ci password @@", "The staging password is @@.", "Password for admin: @@",
    "Passphrase (prod): @@", "数据库密码：@@，请勿外传", "Пароль: @@", 'auth=("ci", "@@")',
    "Login: admin / @@", "echo @@ | docker login -u ci --password-stdin",
    "DSN=app:@@@tcp(db:3306)/shop", 'sql.Open("mysql", "root:@@@/shop")', "app:@@@db:5432/shop",
    "jdbc:oracle:thin:scott/@@@db:1521/shop", "sqlplus -s scott/@@@orcl", "db:5432:shop:app:@@",
    "host=db user=app password=@@ dbname=shop", "htpasswd -nb ci @@",
    "ldapsearch -x -D cn=admin -w @@", "echo root:@@ | chpasswd", "smbclient //h/s -U ci%@@",
    "+- name: DB_PASSWORD\n+  value: @@", "- value: @@\n  name: DB_PASSWORD",
]  # fmt: skip
KEY_PLACES = [
    "API key: @@", "**API Key:** `@@`", "api_key=@@", "SECRET_KEY_BASE=@@", "STRIPE_KEY=@@",
    "AWS_SECRET_ACCESS_KEY=@@", "aws_secret_access_key = @@", 'const apiKey: string = "@@"',
    'var token string = "@@"', 'let secret: &str = "@@";', '#define API_KEY "@@"', "client_secret: @@",
    '"accessToken": "@@",', "process.env.API_TOKEN || '@@'", "${API_TOKEN:-@@}", "token: >-\n  @@",
    "Authorization: Token @@", "Authorization: Bearer @@", "Authorization: Basic @@",
    'curl -H "X-Api-Key: @@" https://x.example', '{"Authorization": "Bearer @@"}', "PRIVATE-TOKEN: @@",
    "Cookie: session=@@; theme=dark", "https://x.example/v1?access_token=@@&page=2", "cli --token @@",
    "https://x.example/maps?key=@@", "//registry.example/:_authToken=@@", "AccountKey=@@;Suffix=core",
    "The deploy token is `@@`.", "credentials: deploy:@@", "令牌token:@@，请保存",
    "gh secret set DEPLOY --repo a/b --body @@", "echo @@ | gh secret set DEPLOY", "fly secrets set MAIL=@@",
    "aws ssm put-parameter --name /app/api_token --type SecureString --value @@",
    "aws secretsmanager create-secret --name mail --secret-string @@", 'dotnet user-secrets set Mail "@@"',
    "kubectl create secret generic mail --from-literal=smtp=@@",
]  # fmt: skip
HOSTILE = [
    "token=", "password: ", "key", "pass_", "a", " ", "://a:", "://", "token:'", 'secret="a', "sk-",
    "password is ", "mysql ", "eyJ", "eyJaaaaaaaa.", "bearer ", "-----BEGIN " + "PRIVATE KEY-----\n",
    "token: a1B2(", "pw for ", "hvs.", "github_pat_", "curl -u ", "pwd=aB3$k9Zq not-a-secre ", "1:AA",
    "a:b@tcp", "a:b@", "secret set ", "echo secret ", "sqlplus a/", "a/b:1521", "- value: a", "a:*:",
    "-----BEGIN " + "PRIVATE KEY-----" + "+" * 300, "password --name ",
]  # fmt: skip


def draw(chance, alphabet, shortest, longest=0):
    return "".join(chance.choices(alphabet, k=chance.randint(shortest, longest or shortest)))


def chosen_password(chance):
    word = chance.choice(WORDS).title() + chance.choice(["", chance.choice(WORDS).title()])
    word = word.replace("o", "0").replace("e", "3") if chance.random() < 0.3 else word
    return word + str(chance.randint(10, 2030)) + chance.choice(["", "!", "#", "$"])


PASSWORDS = {
    "letters and digits": lambda c: draw(c, LETTERS, 12, 32),
    "with symbols": lambda c: draw(c, LETTERS + "!#$%^&*_+-", 12, 24),
    "lower case and digits": lambda c: draw(c, string.ascii_lowercase + string.digits, 12, 32),
    "short": lambda c: draw(c, LETTERS, 8, 11),
    "chosen by a person": chosen_password,
}
KEYS = {
    "letters and digits": lambda c: draw(c, LETTERS, 20, 64),
    "hex": lambda c: draw(c, "0123456789abcdef", c.choice([32, 40, 64])),
    "base64": lambda c: base64.b64encode(c.randbytes(c.choice([16, 24, 30, 32, 64]))).decode(),
    "URL-safe base64": lambda c: draw(c, LETTERS + "-_", 22, 43),
    "UUID": lambda c: str(uuid.UUID(int=c.getrandbits(128), version=4)),
    "with a prefix": lambda c: "acme_live_" + draw(c, LETTERS, 24, 32),
}
FORMATS = [
    ("ghp_", 36), ("github_pat_11", 80), ("glpat-", 20), ("sk-proj-", 48), ("sk-ant-api03-", 90),
    ("sk_live_", 24), ("whsec_", 32), ("xoxb-1", 40), ("AIza", 35), ("npm_", 36), ("hf_", 34),
    ("gsk_", 52), ("hvs.", 24), ("dckr_pat_", 27), ("GOCSPX-", 28), ("123456789:AA", 33),
]  # fmt: skip


def generated(seed, rounds):
    """The sort of value, a text that holds one, and the value: each sort in each of its places."""
    chance = random.Random(seed)
    for _ in range(rounds):
        for places, sorts in ((PASSWORD_PLACES, PASSWORDS), (KEY_PLACES, KEYS)):
            for place in places:
                for sort, make in sorts.items():
                    value = make(chance)
                    yield sort, place.replace("@@", value, 1), value
        for prefix, length in FORMATS:
            value = prefix + draw(chance, LETTERS, length)
            yield "a vendor's format", f"Use {value} for now.", value


def is_gone(value, redacted, original):
    redacted = re.sub(r"\[REDACTED:[a-z-]+\]", "\0", redacted)
    around = original.replace(value, "\0")
    pieces = (value[at : at + 6] for at in range(len(value) - 5))
    return not any(piece in redacted and piece not in around for piece in pieces)
