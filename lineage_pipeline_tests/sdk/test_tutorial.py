"""The examples of docs/extending.md work as they are written."""

import csv
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from lineage_pipeline import open_project
from lineage_pipeline.sdk.testing import Case, check, load_cases
from lineage_pipeline_tests.trees import write_tree

PAGE = (Path(__file__).parents[2] / "docs/extending.md").read_text(encoding="utf-8")
# Each example starts with a comment that names its file.
FILES = dict(re.findall(r"(?s)```\w+\n(?:#|<!--) ([\w/]+\.\w+)(?: -->)?\n(.*?)```", PAGE))
MIRRORS = {
    "people.sql": "CREATE TABLE raw.people (id int, email text, city text)",
    "copies/mirrors.yml": "private: [email]",
    "copies/a.mirror": "safe.contacts -> public.members\n",
    "copies/b.mirror": "\nraw.people -> safe.contacts\nraw.unknown -> safe.unknown\nnonsense\n",
}


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    ("precision", "flags", "is_read"),
    [("0.95", [], True), ("0.8", [], False), ("0.8", ["--include-low-precision"], True)],
)
def test_the_smallest_plugin_is_used_if_it_is_precise_enough(install, lineage, tmp_path, precision, flags, is_read):
    install(pig=FILES["pig_lineage.py"].replace("0.95", precision))
    write_tree(tmp_path / "etl", {"day.PIG": "rows = LOAD '/in/day';\nSTORE rows INTO '/out/day';\n"})
    assert lineage("analyze", "etl", "--no-vendor", *flags).code == 0
    edges = rows(tmp_path / "lineage-out/lineage_edges.csv")
    found = {(row["edge_kind"], row["src_dataset_name"], row["evidence_line"], row["extractor_id"]) for row in edges}
    assert found == ({("reads", "/in/day", "1", "pig"), ("writes", "/out/day", "2", "pig")} if is_read else set())
    assert ("low_precision" in (tmp_path / "lineage-out/errors.jsonl").read_text()) != is_read


def test_the_tutorials_case(install, tmp_path):
    install(feed_lineage=FILES["feed_lineage.py"])
    (case,) = load_cases(write_tree(tmp_path, FILES) / "cases.yaml")
    check(case)


@pytest.mark.server
def test_the_tutorials_commands_with_a_package_that_pip_installs(tmp_path):
    """It goes into a folder of its own, not into the environment of the tests. Building it downloads setuptools."""
    folder = write_tree(tmp_path / "tutorial", {path: text for path, text in FILES.items() if "shop" not in path})
    pip = ["-m", "pip", "install", "--target", tmp_path / "site", "."]
    programs = {"lineage": ["-m", "lineage_pipeline"], "python": []}
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), *sys.path])}
    printed = []
    for line in "".join(re.findall(r"(?s)```sh\n(.*?)```", PAGE)).splitlines():
        program, *words = shlex.split(line)
        arguments = pip if program == "pip" else [*programs[program], *words, *["--no-vendor"][: "analyze" in words]]
        done = subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, (line, done.stdout, done.stderr)
        printed.append(done.stdout)
    assert "mart.orders.gross" in printed[2]
    assert printed[3] == "1 of 1 cases pass\n"
    edges = rows(folder / "lineage-out/lineage_edges.csv")
    assert {(row["edge_kind"], row["src_dataset_name"], row["extractor_id"]) for row in edges} == {
        ("reads", "raw.orders", "feed"),
        ("writes", "mart.orders", "feed"),
        ("writes", "raw.staged", "feed"),
    }


@pytest.mark.parametrize("reader", ["semantic.CodeReader", "MeasureReader"])
def test_the_semantic_model(install, reader):
    install(cube_lineage=FILES["measures.py"] + FILES["cube_lineage.py"].replace("semantic.CodeReader", reader))
    summed = "SUM(Measures.Net)" if reader == "MeasureReader" else "SUM(Net)"
    check(
        Case(
            id="cube",
            files={"shop.xml": FILES["project/shop.xml"].replace("SUM(Net)", summed)},
            reads=["dbo.orders"],
            writes=["Shop.Sales", "Shop.Revenue"],
            columns=[
                "dbo.orders.amount -> Shop.Sales.Net",
                "Shop.Sales.Net -> Shop.Sales.Total",
                "Shop.Sales.Total -> Shop.Revenue.Total",
            ],
            subtypes={"Shop.Sales.Net -> Shop.Sales.Total": "AGGREGATION"},
            editable={"Shop.Sales.Net": f"shop.xml:3:18, shop.xml:4:{27 + summed.index('Net')}"},
        )
    )


def test_the_late_units(install):
    install(mirror_lineage=FILES["mirror_lineage.py"])
    check(
        Case(
            id="mirrors",
            dialect="postgres",
            files=MIRRORS,
            reads=["raw.people", "safe.contacts", "raw.unknown"],
            writes=["safe.contacts", "public.members", "safe.unknown"],
            columns=[
                "raw.people.id -> safe.contacts.id",
                "raw.people.city -> safe.contacts.city",
                "safe.contacts.id -> public.members.id",
                "safe.contacts.city -> public.members.city",
            ],
            gaps=["star_unresolved copies/b.mirror:3", "syntax_error copies/b.mirror:4"],
            lines={"raw.people.id -> safe.contacts.id": "copies/b.mirror:2"},
            editable={"safe.contacts": "copies/a.mirror:1:6, copies/b.mirror:2:20"},
        )
    )


def test_late_units_follow_what_they_asked_for_in_worker_processes(install, tmp_path):
    def copied():
        return {edge.dst_column for edge in project.graph.column_edges if edge.dst.name == "public.members"}

    install(mirror_lineage=FILES["mirror_lineage.py"])
    with open_project(root := write_tree(tmp_path / "etl", MIRRORS), "postgres") as project:
        assert copied() == {"id", "city"}
        write_tree(root, {"copies/mirrors.yml": "private: [city]"})
        project.refresh(["copies/mirrors.yml"])
        assert copied() == {"id", "email"}
        write_tree(root, {"people.sql": "CREATE TABLE raw.people (id int, age int)"})
        project.refresh(["people.sql"])
        assert copied() == {"id", "age"}
