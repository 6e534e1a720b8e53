from collections import Counter
from pathlib import Path

import pytest
from msgspec.structs import replace

from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.sdk.testing import Case, check, judge, load_cases
from lineage_pipeline_tests.cases import DATA

PUBLIC_SUITES = Path(__file__).resolve().parents[3] / "shared/cases/public/suites.jsonl"
# The public suites list no gaps, so theirs are stated here. This many have a gap because they come without DDL:
NO_DDL = {GapCode.STAR_UNRESOLVED: 66, GapCode.TARGET_COLUMNS_UNKNOWN: 95, GapCode.COLUMN_OWNER_UNKNOWN: 10}
# These queries are wrong in themselves: most name a column that their subquery does not select.
PUBLIC_GAPS = {
    "datahub-default-schema-normalization-1 conflicting_definitions",
    "openlineage-failing-statement-with-insert-1 statement_unreadable",
    "openlineage-insert-overwrite-multiple-unions-1 column_not_found",
    "openlineage-insert-overwrite-partition-dates-1 column_not_found",
    "openlineage-parse-pivot-table-1 column_not_found",
    "openlineage-parse-simple-cte-1 column_not_found",
    "sqllineage-col-select-column-from-subqueries-1 column_not_found",
    "sqllineage-col-select-column-from-subqueries-2 column_not_found",
    "sqllineage-col-select-column-from-table-subquery-1 column_not_found",
    "sqllineage-col-select-column-from-table-subquery-2 column_not_found",
    "sqllineage-tab-cte-and-union-1 column_not_found",
}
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
    editable={"raw.t.a": "a.sql:1:33"},
    formats={"a.sql": "sql"},
)


@pytest.mark.parametrize("case", [case for _, case in CASES], ids=[f"{topic}/{case.id}" for topic, case in CASES])
def test_case(case):
    check(case)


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
        ({"files": COPY.files | {"b.sql": "INSERT INTO mart.x SELECT * FROM raw.t;"}, "columns": None}, "extra gaps"),
        ({"lines": {"raw.t.a -> mart.x.c": "a.sql:2"}}, "lines of"),
        ({"confidence": {"reads raw.t": "inferred"}}, "confidence of"),
        ({"editable": {"raw.t.a": "a.sql:1:1"}}, "editable references of"),
        ({"formats": {"a.sql": "dbt"}}, "format of"),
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
    verdicts = [judge(case, tmp_path / str(number)) for number, case in enumerate(cases)]
    judged = list(zip(cases, verdicts, strict=True))
    gaps = {(case.id, gap.code) for case, verdict in judged for gap in verdict.gaps}
    assert Counter(code for _, code in gaps if code in NO_DDL) == NO_DDL
    assert {f"{name} {code}" for name, code in gaps if code not in NO_DDL} == PUBLIC_GAPS
    failed = [case.id for case, verdict in judged if any("extra gaps" not in problem for problem in verdict.problems)]
    assert 1 - len(failed) / len(cases) >= 0.97, failed
    for keys in (("reads", "writes"), ("columns",)):
        differences = [verdict.differences[key] for verdict in verdicts for key in keys if key in verdict.differences]
        right = sum(difference.right for difference in differences)
        extra = sum(len(difference.extra) for difference in differences)
        assert right / (right + extra) >= 0.99, keys
