import traceback

import msgspec
import pytest
from msgspec.structs import replace

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.errors import UnsafeGraphError
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, NodeId
from lineage_pipeline.core.redaction import RedactedGraph
from lineage_pipeline.stages.redact import scrubbing as redact
from lineage_pipeline.stages.redact.redaction import redact_graph
from lineage_pipeline_tests.outputs.graphs import LOAD, REVENUE, graph_of, job, named_after, reads, shop

LEAK = " PASSWORD 'made-up'"


def test_a_clean_graph_is_passed_on_as_it_is_with_its_files_count():
    graph = shop()
    redacted = redact_graph(graph).whole
    assert redacted.graph == graph
    assert redacted.redaction_count == 2


def test_every_string_is_masked():
    assert redact_graph(named_after(LEAK)).whole.graph == named_after(" PASSWORD '***'")


def test_only_what_holds_a_secret_is_rebuilt():
    graph = shop()
    first, *others = graph.column_edges
    redacted = redact_graph(replace(graph, column_edges=(replace(first, expression=LEAK + LEAK), *others))).whole
    assert redacted.redaction_count == 2 + 2
    assert redacted.graph == replace(graph, column_edges=(replace(first, expression=" PASSWORD '***'" * 2), *others))
    kept = zip((*redacted.graph.column_edges[1:], *redacted.graph.edges), (*others, *graph.edges), strict=True)
    assert all(after is before for after, before in kept)


def test_names_that_differed_only_in_a_secret_become_one_node():
    one, two, masked = (NodeId(f"postgres://etl:{password}@db", "t") for password in ("fake1", "fake2", "***"))
    graph = graph_of(
        datasets=[
            Dataset(one, DatasetKind.TABLE, symlinks=(REVENUE,)),
            Dataset(two, DatasetKind.TABLE, symlinks=(one,)),
        ],
        jobs=[job(LOAD)],
        edges=[reads(LOAD, one, one, two), reads(LOAD, two, one)],
    )
    assert redact_graph(graph).whole.graph == graph_of(
        datasets=[Dataset(masked, DatasetKind.TABLE, symlinks=(REVENUE,))],
        jobs=[job(LOAD)],
        edges=[reads(LOAD, masked, masked)],
    )


def test_a_name_that_is_not_unicode_is_made_writable():
    assert redact_graph(named_after("caf\udce9")).whole.graph == named_after("caf\\udce9")


@pytest.mark.parametrize("part", ["edges", "column_edges"])
def test_only_a_grounded_edge_may_not_rest_on_interpolation(part):
    def with_edge(confidence):
        edge = getattr(shop(), part)[3]
        return replace(shop(), **{part: (replace(edge, basis=Basis(confidence, "a template", interpolated=True)),)})

    assert redact_graph(with_edge(Confidence.INFERRED)).whole.graph == with_edge(Confidence.INFERRED)
    with pytest.raises(UnsafeGraphError, match=r"^etl/load marts\.sql:(10|3): an edge is marked grounded"):
        redact_graph(with_edge(Confidence.GROUNDED))


def crash(text, secrets):
    raise RuntimeError(text)


@pytest.mark.parametrize("broken_mask", [crash, lambda text, secrets: text], ids=["raises", "masks nothing"])
def test_a_failure_publishes_nothing_and_quotes_nothing(monkeypatch, broken_mask):
    monkeypatch.setattr(redact, "mask", broken_mask)
    with pytest.raises(UnsafeGraphError, match="nothing was published") as raised:
        redact_graph(named_after(LEAK))
    assert raised.value.__context__ is None
    assert "made-up" not in "".join(traceback.format_exception(raised.value))


def test_a_value_that_cannot_be_searched_is_refused():
    with pytest.raises(UnsafeGraphError, match="TypeError"):
        redact_graph(graph_of(jobs=[job(LOAD, sql=LEAK.encode())]))


@pytest.mark.parametrize("codec", [msgspec.json, msgspec.msgpack])
def test_the_result_can_pass_through_the_store(codec):
    redacted = redact_graph(shop()).whole
    assert codec.decode(codec.encode(redacted), type=RedactedGraph) == redacted
