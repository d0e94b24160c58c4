import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpusmap_pipeline.readers.secrets import in_fields, mask


def filler(length: int) -> str:
    return ("Ab3" * length)[:length]


# Keys are put together here, so that no scanner finds one in this file.
KEYS = [
    "AKIA" + "Q7" * 8,
    "ghp_" + filler(36),
    "github_pat_" + filler(82),
    "glpat-" + filler(20),
    f"eyJ{filler(30)}.eyJ{filler(40)}.{filler(43)}",
    "a1" * 16 + "-us12",
    f"sk-{filler(20)}T3BlbkFJ{filler(20)}",
    "sk-ant-" + filler(90),
    "pypi-" + "AgEIcHlwaS5vcmc" + filler(80),
    f"SG.{filler(22)}.{filler(43)}",
    "xoxb-" + "1234567890-1234567890-" + filler(24),
    "https://hooks.slack.com/" + f"services/T0123/B0123/{filler(24)}",
    "sq0csp-" + filler(43),
    "sk_live_" + filler(99),
    "123456789:AA" + filler(33),
    "AKCp" + filler(69),
    "AIza" + filler(35),
    "hf_" + "Ab" * 17,
    "npm_" + filler(36),
    *(prefix + filler(90) for prefix in ("sk-svcacct-", "sk-admin-", "xoxe-1-", "xoxc-", "hvs.")),
    "glpat-" + filler(40) + ".01.1a" + filler(7),
    "ATATT3" + filler(170) + "=" + "A1" * 4,
    "GOCSPX-" + filler(28),
    "whsec_" + filler(20) + "+/" + filler(10),
    "dapi" + "a1" * 16,
    filler(3) + "8Q~" + filler(34),
    "xapp-" + "1-A0123-1234567890-" + filler(64),
]


@pytest.mark.parametrize("key", KEYS, ids=lambda key: key[:6])
def test_a_key_is_masked_whole(key: str) -> None:
    for opening in "", " ", "(", "`", "|", "\\n", "：":
        for ending in "", *".,|;)`\"'<!?:\n。", ". Next":
            assert mask(opening + key + ending) == opening + "*" * len(key) + ending
    assert mask(f"Zoë 😀 set TOKEN={key}. Done") == f"Zoë 😀 set TOKEN={'*' * len(key)}. Done"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("postgres://app:{}@db.example.com/x", "hunter2"),
        ("aws_secret_access_key = {}", filler(40)),
        ("//example.com/:_authToken={}", filler(36)),
        *(("Use mysql://app:{}@db/x now", odd) for odd in ("p#ss?1", "a/b9", "p@ss@1", "$3cr3t!")),
        ("smtp://mo@acme.example:{}@mail.example:587", "hunter2"),
        ("AccountName=a;AccountKey={};Suffix=b", filler(86) + "=="),
        ("client-key-data: {}\n", filler(900)),
        ("redis://:{}@cache", "hunter2"),
        ("https://{}@git.example/a.git", filler(40)),
        ("jdbc:sqlserver://db;user=sa;password={};encrypt=true", "sunflower"),
        ("https://x.example/?access_token={}&page=2", filler(20)),
        ("db:\n  password: {}\n  port: 5", "sunflower"),
        ("export DB_PASS={}\n", "sun&flower=2"),
        ("PGPASSWORD={} psql", "sunflower"),
        ("[db]\r\npassword = {}\r\n", "Tr1cky-9"),
        ('{{"clientSecret": "{}", "a": 1}}', "Summer-2026"),
        ('"{{\\"password\\": \\"{}\\"}}"', "sunflower"),
        ("passphrase = '{}'", "correct horse battery staple"),
        ("<password>{}</password>", "sunflower"),
        ('<add key="Password" value="{}"/>', "sunflower"),
        ("- name: DB_PASSWORD\n  value: {}\n", "sunflower"),
        ("**Password:** {}", "Tr1cky!9"),
        ("Das WLAN-Passwort: {}", "Sonne2026"),
        ("Hi, the password is {}. Bye", "Tr1cky!9"),
        ("mysql --password {} shop", "Tr1cky9"),
        ("curl -u mira:{} https://x.example", "sunflower"),
        ("Authorization: Bearer {}", filler(30)),
        ("User | Password | Team\nmira | {} | ops\n\nA | note", "sunflower"),
        ("| API key | Owner |\n|---|---|\n| {} | Mira Osei |", filler(20)),
        ("| Host | db |\n| Password | {} |\n| Owner | Mira |", "Tr1cky9"),
        ("user,password\nmira,{}\n", "sun,flower"),
    ],
)
def test_a_named_secret_is_masked_and_its_name_stays(template: str, secret: str) -> None:
    assert mask(template.format(secret)) == template.format("*" * len(secret))


@pytest.mark.parametrize(
    "newline",
    ["\n", "\r\n", "\n> ", "\\n", "\n-", "\n+  ", '\\n" +\n  "', "\\\\n", "<br>", "\n// "],
)
@pytest.mark.parametrize("body", [[filler(64), filler(64), "Ab3="], ["Ab3"]])
def test_a_private_key_block_is_masked_whole(newline: str, body: list[str]) -> None:
    begin, end = (f"-----{each} RSA PRIVATE KEY-----" for each in ("BEGIN", "END"))
    masked = mask(f"Use {newline.join([begin, *body, end])} now")
    assert masked.replace("*", "").split() == ["Use", "now"]


@pytest.mark.parametrize(
    "text",
    [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8 in ASIA-PACIFIC-EXPANSION-PROGRAMME",
        "id 6ff4173b-42a5-4784-9b19-f49caff4d93d in region eu-us1, ticket SUP-2841",
        "https://example.com:8080/a@b and https://ci:${TOKEN}@example.com",
        "The file starts with -----BEGIN " + "PRIVATE KEY----- as usual.",
        "Forgot password: Mira\nPassword: must be changed by Tomas Novak every month",
        "The password is stored in 1Password: Engineering. Password: required",
        "password = get_password(user)\npassword: ${DB_PASSWORD}\nself.password = password",
        "secret: tls-certificate-v2\ntoken: ServiceAccountToken",
        "key: SUP-2841\nfirst_pass: complete",
        "| Field | Type |\n| password | string |\n| username | string |",
        "Keep it secret, Mira\nthanks, Tomas.",
        "The bearer responsibilities are Basic Infrastructure.",
        "https://news.example/sk-hynix-announces-record-profits-in-2026 oci://a:v1@sha256:ab12",
        "Token | Holder\n0x" + "a1" * 20 + " | Mira Osei\nUSDC | Tomas Novak",
        "hf_hub_download and npm_config_registry_override_for_tests",
    ],
)
def test_ordinary_ids_and_hashes_are_left_as_the_same_object(text: str) -> None:
    assert mask(text) is text


def test_the_end_of_a_private_key_is_masked_without_its_beginning() -> None:
    hunk = f"@@ -9,3 +9,0 @@\n-{filler(64)}\n-{filler(64)}\n-Ab3=\n------END " + "PRIVATE KEY-----"
    assert "Ab3" not in mask(hunk)
    assert mask(hunk).startswith("@@ -9,3 +9,0 @@\n")


def test_a_field_is_secret_by_its_name_and_its_value() -> None:
    secret = {
        "SecretAccessKey": filler(40),
        "db.password": "sunflower",
        "API key (prod)": "Q7-x9-Tz4",
    }
    plain = {
        "Key": "SUP-2841",
        "Password changed": "Monday",
        "Token": "Larkspur",
        "password": "n/a",
    }
    assert in_fields(secret | plain) == secret


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(parts=st.lists(st.sampled_from(KEYS) | st.text(max_size=8), max_size=6))
def test_masking_keeps_length_and_lines_and_leaves_no_key(parts: list[str]) -> None:
    text = " ".join(parts)
    masked = mask(text)
    assert list(map(len, masked.splitlines(True))) == list(map(len, text.splitlines(True)))
    assert not any(key[-12:] in masked for key in KEYS)
