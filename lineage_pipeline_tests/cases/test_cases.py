from collections import Counter
from pathlib import Path

import pytest
from msgspec.structs import replace

from lineage_pipeline_tests.cases.case import DATA, Case, load_cases
from lineage_pipeline_tests.cases.verdict import judge

PUBLIC_SUITES = Path(__file__).resolve().parents[3] / "shared/cases/public/suites.jsonl"
CASES = [(path.stem, case) for path in sorted(DATA.glob("*.yaml")) for case in load_cases(path)]

COPY = Case(
    id="copy",
    kind="sql",
    why="A right case, to be spoilt one key at a time.",
    dialect="postgres",
    files={"a.sql": "INSERT INTO mart.x (c) SELECT t.a FROM raw.t t WHERE t.b > 0;"},
    reads=["raw.t"],
    writes=["mart.x"],
    columns=["raw.t.a -> mart.x.c"],
)


@pytest.mark.parametrize(("topic", "case"), CASES, ids=[f"{topic}/{case.id}" for topic, case in CASES])
def test_case(topic, case, tmp_path):
    # kinds.yaml is shared with a scorer that knows no gaps.
    verdict = judge(case, tmp_path, check_gaps=topic != "kinds")
    assert not verdict.problems, f"{case.why}\n{verdict}"


def test_ids_are_unique():
    assert [name for name, count in Counter(case.id for _, case in CASES).items() if count > 1] == []


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"reads": []}, "extra reads"),
        ({"reads": ["aw.t"]}, "missing reads"),
        ({"columns": []}, "extra columns"),
        ({"indirect": ["raw.t.b -> mart.x JOIN"]}, "missing indirect"),
        ({"jobs": ["a.sql writes raw.t", "a.sql reads mart.x"]}, "missing jobs"),
        ({"gaps": ["dynamic_sql a.sql:1"]}, "missing gaps"),
        ({"files": COPY.files | {"b.sql": "SELECT FROM WHERE (;"}}, "extra gaps"),
        ({"lines": {"raw.t.a -> mart.x.c": "a.sql:2"}}, "lines of"),
        ({"confidence": {"reads raw.t": "inferred"}}, "confidence of"),
        ({"schemas": {"mart.x": ["d"]}}, "schema of"),
        ({"names": ["postgres://default raw.t"]}, "names"),
        ({"absent": ["raw.t"]}, "must be absent"),
    ],
)
def test_a_wrong_expectation_fails(change, problem, tmp_path):
    assert judge(COPY, tmp_path / "right").problems == []
    assert judge(replace(COPY, **change), tmp_path / "wrong").problems[0].startswith(problem)


@pytest.mark.skipif(not PUBLIC_SUITES.exists(), reason="../shared/cases/public is absent, and may not be copied here")
def test_public_suites(tmp_path):
    cases = load_cases(PUBLIC_SUITES)
    verdicts = [judge(case, tmp_path / str(number), check_gaps=False) for number, case in enumerate(cases)]
    failed = [case.id for case, verdict in zip(cases, verdicts, strict=True) if verdict.problems]
    assert 1 - len(failed) / len(cases) >= 0.97, failed
    for keys in (("reads", "writes"), ("columns",)):
        found = [verdict.differences[key] for verdict in verdicts for key in keys if key in verdict.differences]
        right, extra = sum(each.right for each in found), sum(len(each.extra) for each in found)
        assert right / (right + extra) >= 0.99, keys
