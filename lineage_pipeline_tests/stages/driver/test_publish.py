"""Whatever an output folder held before, a publication leaves the bytes that it would leave in an empty one."""

import dataclasses
import json
import os
import random
from datetime import timedelta
from itertools import product
from pathlib import Path

import pytest
from msgspec.structs import replace

from lineage_pipeline.core.model.nodes import (
    Annotations,
    Column,
    Dataset,
    DatasetKind,
    Evidence,
    Kinship,
    Parent,
    Schema,
)
from lineage_pipeline.core.model.packed import Packed
from lineage_pipeline.core.runtime.progress import SilentProgress
from lineage_pipeline.graph.store.generation import JobRows
from lineage_pipeline.outputs import reuse_index as index
from lineage_pipeline.outputs.options import OutputOptions
from lineage_pipeline.outputs.report import parts
from lineage_pipeline.outputs.report.page import assemble
from lineage_pipeline.stages.driver import publish as publishing
from lineage_pipeline_tests.oracles.seeds import seeds
from lineage_pipeline_tests.outputs import graphs
from lineage_pipeline_tests.outputs.graphs import NOON, RUN, fan_out, generation, graph_of, shop
from lineage_pipeline_tests.outputs.random_graphs import RandomGraph

EDITS_PER_SEED = 20
OPTIONS = [
    OutputOptions(static_run, relational, vendor=False, views=("l1",) if relational else ("l1", "l2"))
    for static_run, relational in product((False, True), repeat=2)
]
EVERYTHING = OPTIONS[-1]


@pytest.fixture(autouse=True)
def small_parts_and_no_waits(monkeypatch):
    monkeypatch.setattr(parts, "_BOUNDARY", 80)
    monkeypatch.setattr(assemble, "COMPRESS_FROM_BYTES", 0)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)


def publish(rows, folder, options=EVERYTHING, run=RUN, **flags):
    publishing.publish(rows, run, folder, options, SilentProgress(), **flags)
    return contents(folder)


def contents(folder):
    """The hidden files too."""
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def differing(first, second):
    return {name for name in first | second if first.get(name) != second.get(name)}


def later(seconds):
    """A whole second is written shorter than a fraction."""
    return replace(RUN, event_time=NOON + timedelta(seconds=seconds))


@pytest.mark.parametrize("options", [*OPTIONS, None], ids=["plain", "relational", "runs", "both", "changing"])
@pytest.mark.parametrize("seed", seeds(20, EDITS_PER_SEED))
@pytest.mark.slow
def test_outputs_after_random_edits_equal_a_cold_write(tmp_path, seed, options):
    graph, dice, last = RandomGraph(f"{seed} {options}", size=8), random.Random(seed), None
    for step in range(EDITS_PER_SEED):
        while graph.graph() == last:
            graph.edit()
        rows, chosen, run = generation(last := graph.graph()), options or dice.choice(OPTIONS), later(step / 2)
        cold = publish(rows, tmp_path / str(step), chosen, run)
        assert differing(publish(rows, tmp_path / "reused", chosen, run), cold) == set()


def foreign(*renames):
    return (Parent(graphs.CUSTOMERS, Kinship.FOREIGN, renames),)


def with_amount(*tags):
    return Schema((Column("amount", annotations=Annotations(tags=tags)),), complete=False)


@pytest.mark.parametrize(
    ("before", "after", "shown_in"),
    [
        ({"schema": with_amount()}, {"schema": with_amount("pii")}, "datasets.csv"),
        ({"parents": foreign()}, {"parents": foreign(("amount", "sum"))}, "openlineage.json"),
        ({"parents": foreign()}, {"parents": foreign(), "kind": DatasetKind.VIEW}, "lineage_edges.csv"),
    ],
    ids=["a tag spreads downstream", "a foreign table renames a column", "a foreign table becomes a view"],
)
def test_a_change_of_one_dataset_reaches_the_rows_of_others(tmp_path, before, after, shown_in):
    def with_refunds(changes):
        graph = shop()
        return generation(replace(graph, datasets=(*graph.datasets[:-1], replace(graph.datasets[-1], **changes))))

    first, cold = publish(with_refunds(before), tmp_path / "out"), publish(with_refunds(after), tmp_path / "cold")
    assert shown_in in differing(first, cold)
    assert differing(publish(with_refunds(after), tmp_path / "out"), cold) == set()


def test_spare_cores_write_the_same_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(publishing, "_EDGES_WORTH_A_CORE", 0)
    graph = RandomGraph(0)
    for step in range(3):
        rows = generation(graph.graph())
        assert (
            differing(publish(rows, tmp_path / "aside", spare_core=True), publish(rows, tmp_path / str(step))) == set()
        )
        graph.edit()


def test_the_size_of_parts_does_not_show_in_the_tables(tmp_path, monkeypatch):
    def tables(boundary):
        monkeypatch.setattr(parts, "_BOUNDARY", boundary)
        views = json.loads(publish(generation(RandomGraph(2).graph()), tmp_path / str(boundary))["views.json"])

        def spelled(target, cell):
            if isinstance(cell, list):
                return [spelled(target, inner) for inner in cell]
            if cell is None or target == "value":
                return cell
            return views["strings"][cell] if target == "strings" else row(target, cell)

        def row(name, number):
            fields, cells = views["tables"][name]["fields"], views["tables"][name]["rows"][number]
            pairs = zip(fields.items(), cells, strict=True)
            return [cell if field == "possible_aliases" else spelled(target, cell) for (field, target), cell in pairs]

        sizes = {name: len(table["rows"]) for name, table in views["tables"].items() if name != "evidence"}
        return {name: [row(name, number) for number in range(size)] for name, size in sizes.items()}

    in_one_part = tables(0)
    assert in_one_part["waypoints"]
    assert tables(256) == in_one_part


def with_only(rows, needed):
    """To decode the rows of any other node is an error."""

    def closed(kind, owners):
        return {
            node: packed if node in needed else Packed(kind, encoded=b"cannot be decoded", digest=packed.digest)
            for node, packed in owners.items()
        }

    return dataclasses.replace(rows, datasets=closed(Dataset, rows.datasets), jobs=closed(JobRows, rows.jobs))


def test_only_changed_rows_and_their_neighbours_are_decoded(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "_BOUNDARY", 256)
    graph = fan_out(20)
    publish(
        generation(replace(graph, jobs=graph.jobs[1:], edges=graph.edges[2:], datasets=graph.datasets[1:])),
        tmp_path / "out",
    )
    rows, needed = generation(graph), {graph.jobs[0].id, graph.datasets[0].id, graphs.ORDERS}
    reused = publish(with_only(rows, needed), tmp_path / "out", run=later(1))
    assert differing(reused, publish(rows, tmp_path / "cold", run=later(1))) == set()


def test_a_table_that_moves_in_its_file_leaves_its_readers_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "_BOUNDARY", 256)
    graph = fan_out(3)
    publish(generation(graph), tmp_path / "out")
    moved = replace(graph.datasets[-1], declared_at=Evidence("shop", "schema.sql", 9), description="Moved")
    rows = generation(replace(graph, datasets=(*graph.datasets[:-1], moved)))
    reused = publish(with_only(rows, {graphs.ORDERS}), tmp_path / "out")
    assert differing(reused, publish(rows, tmp_path / "cold")) == set()


def test_unchanged_outputs_keep_their_time_unless_it_is_pinned(tmp_path, monkeypatch):
    def renewed(run, **flags):
        before = {path.name: path.stat().st_ino for path in tmp_path.glob("[!.]*")}
        event_time = json.loads(publish(generation(shop()), tmp_path, run=run, **flags)["manifest.json"])["event_time"]
        assert event_time.encode() in (tmp_path / "openlineage.ndjson").read_bytes()
        return event_time[17:19], {name for name, inode in before.items() if (tmp_path / name).stat().st_ino != inode}

    everything = {name for name in publish(generation(shop()), tmp_path) if not name.startswith(".")}
    assert renewed(later(1)) == ("00", {"manifest.json"})
    assert renewed(later(2), refresh=True) == ("02", everything)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(int(NOON.timestamp()) + 3))
    assert renewed(later(3)) == ("03", everything)
    assert renewed(later(3)) == ("03", {"manifest.json"})


def flip_a_letter(path):
    """Size, inode and time stay as they were."""
    before, content = path.stat(), path.read_bytes()
    with path.open("rb+") as file:
        file.write(content.replace(b"revenue", b"reVenue") if b"revenue" in content else content[:-1] + b"?")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def link_elsewhere(path):
    path.symlink_to(path.rename(path.parent.with_name(f"moved {path.name}")))


@pytest.mark.slow
@pytest.mark.parametrize("edited", [False, True], ids=["same graph", "edited graph"])
@pytest.mark.parametrize("damage", [flip_a_letter, link_elsewhere, Path.unlink, lambda path: path.write_bytes(b"")])
def test_a_file_that_was_touched_is_not_reused(tmp_path, damage, edited):
    before, after = generation(shop()), generation(replace(shop(), gaps=()) if edited else shop())
    cold, folder = publish(after, tmp_path / "cold"), tmp_path / "out"
    for name in sorted(cold.keys() - {".lineage-lock", ".lineage-output"}):
        publish(before, folder)
        damage(folder / name)
        assert differing(publish(after, folder), cold) == set(), name
        assert not (folder / name).is_symlink() or name == index.INDEX


@pytest.mark.slow
def test_a_publication_that_stopped_at_any_move_is_made_good(tmp_path, monkeypatch):
    graph, move = RandomGraph(3), Path.replace
    before = generation(graph.graph())
    for _ in range(4):
        graph.edit()
    after = generation(graph.graph())
    cold = {rows: publish(rows, tmp_path / rows.digest.hex()) for rows in (before, after)}
    for moves, rows in product(range(len(cold[after]) + 1), (before, after)):
        publish(before, tmp_path / "out")
        left = iter(range(moves))
        with monkeypatch.context() as patch, pytest.raises(StopIteration):
            patch.setattr(Path, "replace", lambda *paths, left=left: (next(left), move(*paths)))
            publish(after, tmp_path / "out")
        assert differing(publish(rows, tmp_path / "out"), cold[rows]) == set()


def test_what_other_code_wrote_is_not_reused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(index, "cache_key", lambda *parts: "0" * 64)
        patch.setattr("lineage_pipeline.outputs.openlineage.spec.PRODUCER", "urn:an-earlier-release")
        assert b"an-earlier-release" in publish(generation(shop()), tmp_path / "out")["openlineage.json"]
    rows = generation(replace(shop(), gaps=()))
    assert differing(publish(rows, tmp_path / "out"), publish(rows, tmp_path / "cold")) == set()


def test_another_estate_and_the_separate_assets_can_share_a_folder(tmp_path):
    for step, graph in enumerate([shop(), graph_of(), RandomGraph(4).graph(), shop()]):
        cold = publish(generation(graph, redaction_count=2), tmp_path / str(step), OPTIONS[0])
        graphs.publish(graph, tmp_path / "out", vendor=False)
        assert differing(contents(tmp_path / "out"), cold) == {index.INDEX}
        assert (
            differing(publish(generation(shop()), tmp_path / "out"), publish(generation(shop()), tmp_path / "shop"))
            == set()
        )
