import pytest

from lineage_pipeline.core.config.globs import Glob, fill

PATHS = {"a.sql", "B.SQL", "etl/a.sql", "etl/daily/b.sql", "old/etl/a.sql", "etl/[x].csv"}


@pytest.mark.parametrize(
    ("glob", "matched"),
    [
        ("*.sql", PATHS - {"etl/[x].csv"}),
        ("/*.sql", {"a.sql", "B.SQL"}),
        ("./a.sql", {"a.sql"}),
        ("etl/*.sql", {"etl/a.sql"}),
        ("etl\\?.sql", {"etl/a.sql"}),
        ("etl/**/*.sql", {"etl/a.sql", "etl/daily/b.sql"}),
        ("etl/**", {"etl/a.sql", "etl/daily/b.sql", "etl/[x].csv"}),
        ("etl/", PATHS - {"a.sql", "B.SQL"}),
        ("etl/[x].csv", {"etl/[x].csv"}),
        ("**", PATHS),
    ],
)
def test_matching(glob, matched):
    assert set(filter(Glob(glob).captures, PATHS)) == matched


def test_captures_take_part_of_one_segment():
    glob = Glob("sql/{schema}/create_{table}.sql")
    captures = {"schema": "Sales", "table": "big_orders", "stem": "create_big_orders", "folder": "Sales"}
    assert glob.captures("sql/Sales/create_big_orders.sql") == captures
    assert glob.captures("sql/eu/sales/create_orders.sql") is None


def test_a_repeated_capture_must_agree():
    assert list(filter(Glob("{table}/{table}.sql").captures, ["a/a.sql", "a/b.sql"])) == ["a/a.sql"]


def test_filling_leaves_other_template_languages_alone():
    assert fill("{x}.{{x}}.${x}.{ x }", {"x": "1"}) == "1.{{x}}.${x}.{ x }"
