import runpy
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parent.parent / "benchmarks" / "places.py"


@pytest.fixture
def listed(tmp_path, monkeypatch, capsys):
    """Runs the script on `tmp_path`, and gives the file, line and kind of each place."""

    def run(*options):
        monkeypatch.setattr("sys.argv", [SCRIPT.name, str(tmp_path), *options])
        runpy.run_path(str(SCRIPT), run_name="__main__")
        return [tuple(row.split("\t")[:3]) for row in capsys.readouterr().out.splitlines()]

    return run


def test_lists_places_in_any_text_file_whether_or_not_a_reader_knows_it(tmp_path, listed):
    files = {
        "load.sql": "-- copied from orders\nINSERT mart.sales\nSELECT 1\nFROM\n  raw.orders",
        "model.sql": "{{ ref('orders') }}",
        "dag.py": "from os import path\nframe.to_csv(target)\ntotal = 1\nS3ToRedshiftOperator(",
        "notebook.py": "# copied from orders\n# MAGIC SELECT 1 FROM orders",
        "report.R": "orders <- read_csv(path)",
        "nightly": "gsutil -m cp a b",
        "step.ktr": "<step>\n<type>TableOutput</type>",
        "README.md": "SELECT 1 FROM prose",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "wide.prc").write_text("SELECT 1\r\nFROM orders", encoding="utf-16")
    (tmp_path / "image.bin").write_bytes(bytes(range(9)) * 50 + b" FROM orders")

    assert set(listed()) == {
        ("load.sql", "2", "sql"),
        ("load.sql", "4", "sql"),
        ("model.sql", "1", "template"),
        ("dag.py", "2", "call"),
        ("dag.py", "4", "operator"),
        ("notebook.py", "2", "sql"),
        ("report.R", "1", "call"),
        ("nightly", "1", "command"),
        ("step.ktr", "2", "component"),
        ("wide.prc", "2", "sql"),
    }


def test_the_seed_alone_decides_the_order(tmp_path, listed):
    (tmp_path / "many.sql").write_text("SELECT 1 FROM orders;\n" * 30)
    first = listed("--seed", "1")

    assert listed("--seed", "1", "--limit", "5") == first[:5]
    assert listed("--seed", "2") != first
    assert sorted(listed("--seed", "2")) == sorted(first)

    (tmp_path / "added.sql").write_text("SELECT 1 FROM orders;\n" * 30)
    assert [place for place in listed("--seed", "1") if place[0] == "many.sql"] == first
