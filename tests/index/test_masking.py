import base64
import random

import pytest

from caretd_index.indexing.loading.jobs import parse_file
from caretd_index.vfs.secrets.masking import mask_plain_text
from caretd_parsers import all_languages
from tests.support.samples import sample_of

# Made up here, so that no scanner takes this file for a leak.
RANDOM = base64.b64encode(random.Random(1).randbytes(300)).decode()
PLAIN = "".join(filter(str.isalnum, RANDOM))
TOKENS = [
    "AKIA" + PLAIN.upper()[:16],
    "ghp_" + PLAIN[:36],
    "github_pat_" + PLAIN[:82],
    "glpat-" + PLAIN[:20],
    "xoxb-" + "123456789012-1234567890123-" + PLAIN[:24],
    "sk_live_" + PLAIN[:24],
    "sk-ant-" + "api03-" + PLAIN[:90],
    "AIza" + PLAIN[:35],
    "hf_" + PLAIN[:34],
    "SG." + PLAIN[:22] + "." + PLAIN[:43],
    "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxMjM0In0." + PLAIN[:43],
]


@pytest.mark.parametrize("token", TOKENS)
@pytest.mark.parametrize(
    "line", ['token = "{}"', "TOKEN={}", "# é😀 see {0}, or {0}", "x" * 3000 + " {}"], ids=range(4)
)
def test_a_token_is_masked_in_place(token, line):
    text = f"before = 1\n{line.format(token)}\nafter = 2"
    clean = mask_plain_text(text)
    assert token[-12:] not in clean
    assert list(map(len, clean.split("\n"))) == list(map(len, text.split("\n")))
    assert clean.startswith("before = 1\n" + line[:5])
    assert clean.endswith("\nafter = 2")


@pytest.mark.parametrize("between", ["\n", "\\n", "\n    ", '\\n" +\n  "'])
def test_a_private_key_is_masked_to_its_last_line(between):
    lines = [RANDOM[:64], RANDOM[64:128], RANDOM[128:148]]
    text = between.join(["-----BEGIN RSA " + "PRIVATE KEY-----", *lines, "-----END RSA PRIVATE KEY-----"])
    assert not any(line[-10:] in mask_plain_text(text) for line in lines)
    assert len(mask_plain_text(text)) == len(text)


def test_a_password_in_a_url_is_masked_and_a_placeholder_is_not():
    assert mask_plain_text("postgres://app:hunter2hunter2@db/x") == "postgres://app:REDACTED______@db/x"
    assert mask_plain_text("postgres://app:{password}@db/x") == "postgres://app:{password}@db/x"


def test_ordinary_code_is_left_alone():
    hashes = f'commit = "{"0123456789abcdef" * 4}"\nMAXIMUM_NUMBER_OF_OPEN_CONNECTIONS = 1\n'
    for text in (hashes, *map(sample_of, all_languages())):
        assert mask_plain_text(text) == text


SECRET = "Tr0ub4dor-77x"
ASSIGNED = {
    "a.py": [
        'DB_PASSWORD = "«»"',
        'connect(user="app", password="«»")',
        "SETTINGS = {'PASSWORD': '«»'}",
        'config["api_key"] = b"«»"',
        'password: str = (\n    os.environ.get("DB_PASSWORD", "«»"))',
        "# the old password: «»",
        'DSN = "host=db password=«» user=app"',
        'def login(user, auth_token="«»"): ...',
    ],
    "a.ts": [
        "const clientSecret: string = `«»`;",
        'const password = process.env.DB_PASSWORD || "«»";',
        'fetch(url, { headers: { Authorization: "Bearer «»" } });',
    ],
    "a.go": ['package a\nvar password string = "«»"', 'package a\nfunc f() { apiKey := "«»" }'],
    "A.java": ['class A { static final String PASSWORD =\n  "«»"; }', 'class A { void f() { db.setPassword("«»"); } }'],
    "a.rs": ['const API_KEY: &str = "«»";'],
    "a.c": ['#define WIFI_PASSWORD "«»"', 'char password[] = "«»";'],
    "a.php": ["<?php define('DB_PASSWORD', '«»');", "<?php return ['password' => '«»'];", "<?php $dbPass = '«»';"],
    "a.vue": ['<script>const password = "«»"</script>'],
    "a.sh": ["export PGPASSWORD=«»", "mysql --password=«» shop"],
    "a.yaml": [
        "db:\n  password: «» # staging",
        "environment:\n  - POSTGRES_PASSWORD=«»",
        "env:\n  - name: DB_PASSWORD\n    value: «»",
        "secret: |\n  «»\n",
        "password: ${DB_PASSWORD:-«»}",
    ],
    "a.properties": ["spring.datasource.password=«»", "db.password = ${DB_PASSWORD:«»}"],
    "a.json": ['{"Db": "Server=db;Password=«»;Encrypt=true"}', '{"refresh_token": "«»"}'],
    "a.xml": ["<password>«»</password>", '<add key="SmtpPassword" value="«»"/>'],
    "a.sql": ["CREATE USER app WITH PASSWORD '«»';"],
    "README.md": ["Log in with password: «»"],
    "Dockerfile": ["ENV DB_PASSWORD «»"],
}


@pytest.mark.parametrize(("path", "source"), [(path, each) for path, sources in ASSIGNED.items() for each in sources])
def test_a_literal_is_masked_if_its_name_says_secret(path, source):
    text, facts = parse_file(path, source.replace("«»", SECRET))
    assert text == source.replace("«»", "REDACTED_____")
    assert SECRET not in repr(facts)


@pytest.mark.parametrize("secret", ["letmein", "correct horse battery", "$ecret123", "x$(9%(k2!v=b8+mq", "pässwörd1"])
@pytest.mark.parametrize(("path", "source"), [("a.py", 'password = "«»"'), ("a.yml", "password: «»")])
def test_a_password_need_not_look_random(path, source, secret):
    assert set(parse_file(path, source.replace("«»", secret))[0][source.index("«") :]) <= set('REDACTED_"')


LONG_NAME = "NotificationServiceClient.Config.DEFAULT_CONNECTION_TIMEOUT_MILLIS"
KEPT = {
    "a.py": [
        'PASSWORD_FIELD = "password"',
        'NEW_PASSWORD = "password"',
        'password = "DB_PASSWORD"',
        'password = "<your password>"',
        'password = "changeme"',
        'password = f"{prefix}x9k2{suffix}"',
        "password = hunter2",
        "password = 12345678",
        'print("password: " + stored1 + "!")',
        'if password == "": ...',
        'def f(password):\n    """password: the one to check"""',
        'token = "identifier"',
        'errors = {"password": "Your password is too short."}',
        'FIELDS = ["password", "email"]',
        f"wait({LONG_NAME})  # see {LONG_NAME}",
        f"hf_{PLAIN[:34]} = 1",
    ],
    "a.rb": ['get "/reset_password" => "login#reset"'],
    "a.ts": ["interface User { password: string; secret: Uint8Array }"],
    "a.sh": ["PASSWORD=$DB_PASSWORD", "PASSWORD=$(cat key)", "adduser --disabled-password --quiet app"],
    "a.yaml": ["password: ${DB_PASSWORD}", 'password: "{{ vault_password }}"', "password: !vault x", "secret: true"],
    "a.properties": ["db.password=", "password.file=/run/secrets/db1"],
    "config/locales/de.yml": ["password: Passwort"],
}


@pytest.mark.parametrize(("path", "source"), [(path, each) for path, sources in KEPT.items() for each in sources])
def test_code_names_references_and_placeholders_are_kept(path, source):
    assert parse_file(path, source)[0] == source


def test_a_file_of_nothing_but_tokens_is_masked():
    assert "ghp_" not in mask_plain_text("".join(f"ghp_{number:036}\n" for number in range(45_000)))


def test_a_function_that_a_comment_declares_does_not_end_the_comment():
    text = "<?php\nfunction a() {}\n/**\n * @method int total()\n * DB_PASSWORD=Tr0ub4dor-77x\n */\nclass Bill {}\n"
    assert "Tr0ub4dor" not in parse_file("bill.php", text)[0]
