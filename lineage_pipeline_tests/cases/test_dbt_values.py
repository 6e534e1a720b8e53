"""dbt projects in which one value is empty or of the wrong kind. `FUZZ_EXAMPLES=20000` tries more."""

import os
import random
import re

import pytest

from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline_tests.cases.test_mutations import CASES, scanned

PROJECTS = [case for case in CASES if any(path.endswith("dbt_project.yml") for path in case.files)]
IN_JINJA = (
    *("''", "' '", "none", "0", "true", "[]", "[none]", "{}", "'a.b'", "'\"'", "missing"),
    *("var('unset')", "var('unset', '')", "env_var('UNSET')", "this", "target", "graph", "ref('')", "run_query('x')"),
)
IN_YAML = ("", "''", "null", "0", "true", "[]", "[a]", "[null]", "{}", "{1: 2}", "2024-01-01", "'{{ none }}'")
CONFIGS = (
    "alias",
    "schema",
    "database",
    "materialized",
    "enabled",
    "unique_key",
    "post_hook",
    "tags",
    "meta",
    "quoting",
)
JINJA_VALUE = re.compile(r"'[^'\n]*'|\[[^\[\]]*\]")
YAML_VALUE = re.compile(r"(?<=: )(?:[^\s{\[][^,}\n]*|\[[^\[\]]*\]|\{[^{}]*\})")


def with_odd_value(path, text, dice):
    is_yaml = path.endswith((".yml", ".yaml"))
    places = list((YAML_VALUE if is_yaml else JINJA_VALUE).finditer(text))
    if not places or (not is_yaml and dice.random() < 0.3):
        return f"{{{{ config({dice.choice(CONFIGS)}={dice.choice(IN_JINJA)}) }}}}{text}"
    place = dice.choice(places)
    return text[: place.start()] + dice.choice(IN_YAML if is_yaml else IN_JINJA) + text[place.end() :]


@pytest.mark.slow
def test_no_value_crashes_a_model():
    for seed in range(int(os.environ.get("FUZZ_EXAMPLES", 300))):
        dice = random.Random(seed)
        case = dice.choice(PROJECTS)
        path = dice.choice([path for path in sorted(case.files) if not path.startswith(".lineage/")])
        text = with_odd_value(path, case.files[path], dice)
        crashes = [gap for gap in scanned(case, case.files | {path: text}).gaps if gap.code is GapCode.WORKER_FAILED]
        assert not crashes, f"seed {seed}, {case.id}, {path}:\n{text}"
