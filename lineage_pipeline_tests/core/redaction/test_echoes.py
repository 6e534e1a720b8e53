import json

import msgspec
import pytest

from lineage_pipeline.core.redaction.echoes import without_echoes
from lineage_pipeline.stages.extract.neighbours import AskingTree

SHORT, LONG = "x7Kq2mPz", "QuietHarbourLanternsGlow42"
TEXT = f"password = '{SHORT}'\napi_token = '{LONG}'\n" + "# filler\n" * 50
# The start of a long secret is enough, although it has no digit.
ECHOES = [SHORT, SHORT.lower(), LONG.upper(), LONG[:20]]


@pytest.mark.parametrize("echo", ECHOES)
def test_an_echo_is_masked_in_facts_that_are_shorter_than_their_file(echo):
    found = json.dumps([f"exports/{echo}.csv", "orders_2024"]).encode()
    assert json.loads(without_echoes(found, [TEXT])) == ["exports/***.csv", "orders_2024"]


@pytest.mark.parametrize("echo", ECHOES)
def test_a_reader_asks_for_no_path_with_an_echo(echo):
    asked = []

    def ask(question):
        asked.append(msgspec.json.decode(question)[1])
        return b"[]"

    tree = AskingTree("source", "job.py", TEXT, ask)
    for tail in ("settings.py", f"{echo}.py", "report2024.sql"):
        tree.find(tail)
    assert asked == ["settings.py", "report2024.sql"]
