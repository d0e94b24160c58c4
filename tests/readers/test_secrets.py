import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpusmap_pipeline.readers.secrets import mask


def filler(length: int) -> str:
    return ("Ab3" * length)[:length]


# Keys are put together here, so that no scanner finds one in this file.
KEYS = [
    "AKIA" + "Q7" * 8,
    "AccountKey=" + filler(86) + "==",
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
    "xapp-" + "1-A0123-1234567890-" + filler(64),
]


@pytest.mark.parametrize("key", KEYS, ids=lambda key: key[:6])
def test_a_key_is_masked_whole(key: str) -> None:
    assert mask(f"Zoë 😀 set TOKEN={key}. Done") == f"Zoë 😀 set TOKEN={'*' * len(key)}. Done"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("postgres://app:{}@db.example.com/x", "hunter2"),
        ("aws_secret_access_key = {}", filler(40)),
        ("//example.com/:_authToken={}", filler(36)),
    ],
)
def test_a_named_secret_is_masked_and_its_name_stays(template: str, secret: str) -> None:
    assert mask(template.format(secret)) == template.format("*" * len(secret))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\n> ", "\\n"])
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
        "hf_hub_download and npm_config_registry_override_for_tests",
    ],
)
def test_ordinary_ids_and_hashes_are_left_as_the_same_object(text: str) -> None:
    assert mask(text) is text


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(parts=st.lists(st.sampled_from(KEYS) | st.text(max_size=8), max_size=6))
def test_masking_keeps_length_and_lines_and_leaves_no_key(parts: list[str]) -> None:
    text = " ".join(parts)
    masked = mask(text)
    assert list(map(len, masked.splitlines(True))) == list(map(len, text.splitlines(True)))
    assert not any(key[-12:] in masked for key in KEYS)
