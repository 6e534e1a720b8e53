import re
from base64 import urlsafe_b64encode
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lineage_pipeline.core.redaction import find_secrets, mask, scan

MARKED = re.compile("⟦(.*?)⟧", re.DOTALL)


def read_cases():
    _, *sections = Path(__file__).with_name("cases.txt").read_text(encoding="utf-8").split("\n== ")
    for section in sections:
        kind, *lines = section.split("\n")
        yield from ((kind, line.replace("⏎", "\n")) for line in lines if line)


CASES = list(read_cases())


def plain(case):
    return MARKED.sub(r"\1", case)


def found(text):
    return [(text[secret.start : secret.end], secret.kind) for secret in find_secrets(text)]


@pytest.mark.parametrize(("kind", "case"), CASES)
def test_exactly_the_marked_text_is_masked(kind, case):
    text = plain(case)
    assert found(text) == [(secret, kind) for secret in MARKED.findall(case)]
    assert mask(text) == MARKED.sub(lambda secret: "***" + "\n" * secret[1].count("\n"), case)
    assert mask(text, find_secrets(text)) == mask(text)


@pytest.mark.parametrize("case", [case for kind, case in CASES if kind != "none"])
def test_a_secret_is_found_between_other_statements_too(case):
    text = f"-- Don't edit.\r\nSELECT 'a', \"b\" FROM t;\r\n{plain(case)}\r\nSELECT 1;\r\n"
    assert [secret for secret, _ in found(text)] == MARKED.findall(case)


def web_token():
    parts = (b'{"alg":"none"}', b'{"sub":"nobody"}', b"not a signature")
    return ".".join(urlsafe_b64encode(part).decode().rstrip("=") for part in parts)


# Assembled here, so that no scanner takes this file for a leak.
TOKENS = {
    "aws": "AK" + "IA" + "FAKE" * 4,
    "google": "AI" + "za" + "fake0" * 7,
    "github": "gh" + "p_" + "fake" * 9,
    "github fine-grained": "github" + "_pat_" + "fake_" * 16,
    "gitlab": "gl" + "pat-" + "fake" * 5,
    "slack": "xo" + "xb-" + "0000-" * 2 + "fake",
    "stripe": "sk" + "_live_" + "fake" * 6,
    "model provider": "sk" + "-proj-" + "fake" * 8,
    "databricks": "da" + "pi" + "0f" * 16,
    "sendgrid": "S" + "G." + "f" * 22 + "." + "f" * 43,
    "discord webhook": "disc" + "ord.com/api/webhooks/" + "0" * 18 + "/" + "fake" * 17,
    "teams webhook": "webhook.off" + "ice.com/webhookb2/" + "0000-fake@0000-fake/IncomingWebhook/" + "0f" * 16,
    "telegram bot": "api.tele" + "gram.org/bot" + "0" * 9 + ":" + "fake0" * 7,
    "web token": web_token(),
}


@pytest.mark.parametrize("issuer", TOKENS)
def test_a_token_is_known_by_its_shape(issuer):
    assert found(f"INSERT INTO t VALUES ('{TOKENS[issuer]}', 1)") == [(TOKENS[issuer], "token")]


BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
BODY = "FAKE" * 16


@pytest.mark.parametrize(
    "key",
    [
        f"{BEGIN}\n{BODY}\nFAKE==\n{END}",
        f"{BEGIN}\r\n{BODY}\r\n{END}",
        rf"{BEGIN}\n{BODY}\nFAKE==\n{END}",
        f"{BEGIN}\n-- {BODY}\n-- {END}",
        f"{BEGIN}\nProc-Type: 4,ENCRYPTED\n\n{BODY}\n{BODY}",
        rf"{BEGIN}\n{BODY}\nFAKE",
    ],
)
def test_a_private_key_goes_whole_and_its_lines_stay(key):
    text = f"SELECT '{key}' AS pem\nFROM t"
    assert found(text) == [(key, "private_key")]
    assert mask(text) == "SELECT '***" + "".join(re.findall("[\r\n]", key)) + "' AS pem\nFROM t"


@pytest.mark.parametrize("opening", ["password=", "password = '", "host=db;Pwd=", '<p name="password" value="'])
def test_a_huge_value_goes_whole_in_a_few_passes(opening, monkeypatch):
    passes = []
    monkeypatch.setattr(scan, "find_secrets", lambda text: passes.append(text) or find_secrets(text))
    assert mask(f"{opening}{'a' * 200_000}\nSELECT 1") == f"{opening}***\nSELECT 1"
    assert len(passes) <= 5


FRAGMENTS = sorted({part for _, case in CASES for part in re.split(r"(\W)", plain(case))})


@settings(max_examples=500, deadline=None)
@given(st.lists(st.sampled_from([plain(case) for _, case in CASES]) | st.sampled_from(FRAGMENTS) | st.text(max_size=3)))
def test_masking_any_text_leaves_no_secret_and_every_line(parts):
    text = "".join(parts)
    secrets = find_secrets(text)
    assert all(0 <= secret.start < secret.end <= len(text) for secret in secrets)
    assert all(first.end < second.start for first, second in pairwise(secrets))
    masked = mask(text)
    assert find_secrets(masked) == []
    assert re.findall("[\r\n]", masked) == re.findall("[\r\n]", text)
