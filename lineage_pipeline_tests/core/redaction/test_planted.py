"""Values that are planted where data stands, in every format, are in no output, store or sink."""

import json
import random
import re
from pathlib import Path

import msgspec
import pytest
import yaml

from lineage_pipeline import analyze
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.formats.registry import FORMATS
from lineage_pipeline_tests.trees import write_tree

TREES = yaml.safe_load(Path(__file__).with_name("planted.yaml").read_text(encoding="utf-8"))
# Most have no telling shape, so that only their place gives them away.
SHAPES = ("{}", "{}", "{}", "X{}", "{}-Harbour-91", "{}@example.org", "é{}", "{}_1")


class Planter:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.places = {}

    def plant(self, name, files):
        return {
            path: re.sub("[§¤]", lambda mark, at=f"{name}/{path}": self._value(mark, at), text)
            for path, text in files.items()
        }

    def found_in(self, data):
        """The places of the values in the bytes, in any letter case."""
        return sorted(
            {
                self.places[core.decode()]
                for core in re.findall(rb"zq[a-z]{6}|77\d{6}77", data.lower())
                if core.decode() in self.places
            }
        )

    def _value(self, mark, path):
        is_number = mark[0] == "¤"
        core = (
            f"77{self.dice.randrange(10**6):06}77"
            if is_number
            else "zq" + "".join(self.dice.choices("bdfgklmnprstv", k=6))
        )
        self.places[core] = f"{path}: {mark.string[max(mark.start() - 30, 0) : mark.end()]}"
        return core if is_number else self.dice.choice(SHAPES).format(core)


def bytes_below(folder):
    return b"\n".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("name", TREES)
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_no_value_is_in_the_outputs_or_the_cache(name, seed, lineage, tmp_path, tmp_path_factory):
    planter = Planter(seed)
    estate = write_tree(tmp_path_factory.mktemp("estate"), planter.plant(name, TREES[name]["files"]))
    result = lineage("analyze", estate, "--cache-dir", "cache", "--parallel", 1, "--no-vendor")
    assert result.code == 0
    assert planter.found_in(bytes_below(tmp_path) + (result.out + result.err).encode()) == []


@pytest.mark.slow
def test_no_value_is_in_a_workspace_or_reaches_a_sink(lineage, tmp_path, tmp_path_factory):
    planter, estate = Planter("sweep"), tmp_path_factory.mktemp("estate")
    sources = {
        name: {"type": "folder", "path": str(write_tree(estate / name, planter.plant(name, tree["files"])))}
        for name, tree in TREES.items()
    }
    settings = {"sources": sources, "vendor": False, "deliver": {"copy": {"type": "file", "path": "sent.ndjson"}}}
    write_tree(tmp_path, {"lineage.yaml": json.dumps(settings)})
    result = lineage("sweep")
    assert result.code == 0
    assert "status = 'paid'" in (tmp_path / "sent.ndjson").read_text()
    assert planter.found_in(bytes_below(tmp_path) + (result.out + result.err).encode()) == []
    assert len(planter.found_in(bytes_below(estate))) > 250


@pytest.fixture(scope="module")
def graphs(tmp_path_factory):
    folder, planter = tmp_path_factory.mktemp("trees"), Planter(0)
    return {
        name: analyze(write_tree(folder / name, planter.plant(name, tree["files"]))).graph
        for name, tree in TREES.items()
    }


@pytest.mark.parametrize("name", [name for name, tree in TREES.items() if "shown" in tree])
def test_names_and_logic_stay_readable(name, graphs):
    text = msgspec.json.encode(graphs[name]).decode().lower()
    assert [shown for shown in TREES[name]["shown"] if shown.lower() not in text] == []


def test_every_format_that_can_hold_a_value_is_read_here(graphs):
    assert [gap for graph in graphs.values() for gap in graph.gaps if gap.code is GapCode.WORKER_FAILED] == []
    jobs = {job.id: job.extractor_id for graph in graphs.values() for job in graph.jobs}
    with_edges = {jobs[edge.job] for graph in graphs.values() for edge in graph.edges}
    # These only declare, or are read as another format. Stated records are planted in the sources' tests.
    assert set(FORMATS) - with_edges == {
        "csv",
        "csv_with_header",
        "schema",
        "cics",
        "run_events",
        "sql_template",
        "records",
    }
