"""Graphs built by hand, for the writers' tests."""

from datetime import UTC, datetime

from lineage_pipeline.core.model.confidence import LITERAL, Basis, Confidence
from lineage_pipeline.core.model.edges import ColumnEdge, Edge, EdgeKind, Role
from lineage_pipeline.core.model.gaps import Gap, GapCode
from lineage_pipeline.core.model.graph import FileRecord, FileStatus, Graph, Source
from lineage_pipeline.core.model.nodes import Annotations, Column, Dataset, DatasetKind, Evidence, Job, NodeId, Schema
from lineage_pipeline.core.model.run import Rework, Run
from lineage_pipeline.core.redaction import RedactedGraph
from lineage_pipeline.graph.generations import generation_of
from lineage_pipeline.outputs.options import OutputOptions
from lineage_pipeline.outputs.publication import Publication
from lineage_pipeline.stages.emit.writing import emit_events
from lineage_pipeline.stages.report.writing import write_report

NOON = datetime(2026, 1, 2, 12, tzinfo=UTC)
RUN = Run("run-1", NOON, NOON, Rework(5, 5), Rework(4, 2), Rework(4, 1), {"extract": 0.25})
INFERRED = Basis(Confidence.INFERRED, "the only table with that column")
GUESSED = Basis(Confidence.SPECULATIVE, "a shared base name")
SHA = "ab" * 32


def table(name):
    return NodeId("postgres://default", name)


def script(path):
    return NodeId("shop", path)


ORDERS, CUSTOMERS, REFUNDS = table("raw.orders"), table("raw.customers"), table("raw.refunds")
REVENUE, CONTACTS, TOP = table("mart.revenue"), table("mart.contacts"), table("mart.top_days")
EXPORT = NodeId("file://shop", "data/orders.csv")
LOAD, REFUND, VIEW, CHECK = map(script, ("etl/load marts.sql", "etl/refunds.sql", "views/top.sql", "check.sql"))


def graph_of(**parts):
    return Graph(**dict.fromkeys(Graph.__struct_fields__, ()) | {name: tuple(part) for name, part in parts.items()})


def job(node, **fields):
    return Job(node, "script", node.namespace, node.name, 1, "sql", SHA, **fields)


def cited(node, line, snippet=""):
    return Evidence(node.namespace, node.name, line, snippet)


def reads(node, dataset, *feeds, line=1):
    return Edge(node, EdgeKind.READS, dataset, LITERAL, cited(node, line, f"FROM {dataset.name}"), feeds)


def writes(node, dataset, line=1):
    return Edge(node, EdgeKind.WRITES, dataset, LITERAL, cited(node, line, f"INSERT INTO {dataset.name}"))


def column_edge(node, src, src_column, dst, dst_column, role, expression, line=1, basis=LITERAL):
    evidence = cited(node, line, expression)
    return ColumnEdge(node, src, src_column, dst, dst_column, role, expression, True, basis, evidence)


def shop():
    """Two writers of one table, a script of two unrelated statements, a view, and a bare SELECT."""
    address = Column("address", "struct", fields=(Column("city", "text"),))
    return graph_of(
        sources=[Source("shop", "git@github.com:acme/shop.git", "c0ffee" * 6 + "abcd", "warehouse")],
        files=[
            FileRecord("shop", "check.sql", FileStatus.READ, format="sql", dialect="postgres", dialect_detected=True),
            FileRecord("shop", "etl/refunds.sql", FileStatus.READ, format="sql", dialect="postgres", secrets_masked=2),
            FileRecord("shop", "logo.png", FileStatus.SKIPPED, "binary"),
            FileRecord("shop", "old.cbl", FileStatus.GAP, "language_unsupported"),
        ],
        datasets=[
            Dataset(EXPORT, DatasetKind.FILE, possible_aliases=(ORDERS,)),
            Dataset(CONTACTS, DatasetKind.TABLE, Schema((Column("email"),), complete=False)),
            Dataset(
                REVENUE,
                DatasetKind.TABLE,
                Schema((Column("day", "date"), Column("total", "numeric", "Net of refunds"), Column("origin")), True),
                description="Revenue by day",
                declared_at=cited(LOAD, 1),
            ),
            Dataset(TOP, DatasetKind.VIEW, Schema((Column("total"),), complete=True)),
            Dataset(CUSTOMERS, DatasetKind.TABLE, Schema((Column("email", "text"), address), complete=True)),
            Dataset(ORDERS, DatasetKind.TABLE, symlinks=(NodeId("s3://lake", "orders"),), possible_aliases=(EXPORT,)),
            Dataset(REFUNDS, DatasetKind.TABLE),
        ],
        jobs=[
            job(CHECK),
            job(LOAD, dialect="postgres", sql="INSERT INTO mart.revenue ...", description="Loads the marts"),
            job(REFUND),
            job(VIEW),
        ],
        edges=[
            Edge(EXPORT, EdgeKind.ASSOCIATION, ORDERS, GUESSED, cited(EXPORT, 1)),
            reads(CHECK, REVENUE),
            Edge(LOAD, EdgeKind.EXECUTES, REFUND, LITERAL, cited(LOAD, 12, r"\i refunds.sql")),
            reads(LOAD, CUSTOMERS, CONTACTS, line=10),
            reads(LOAD, ORDERS, REVENUE, line=5),
            writes(LOAD, CONTACTS, line=9),
            writes(LOAD, REVENUE, line=2),
            reads(REFUND, REFUNDS, REVENUE, line=3),
            writes(REFUND, REVENUE),
            reads(VIEW, REVENUE, TOP),
            writes(VIEW, TOP),
        ],
        column_edges=[
            column_edge(CHECK, REVENUE, "total", None, "total", Role.IDENTITY, "total"),
            column_edge(LOAD, CUSTOMERS, "email", CONTACTS, "email", Role.IDENTITY, "email", 10),
            column_edge(LOAD, ORDERS, "amount", REVENUE, "total", Role.AGGREGATION, "SUM(amount)", 3, INFERRED),
            column_edge(LOAD, ORDERS, "paid", REVENUE, "total", Role.CONDITIONAL, "FILTER (WHERE paid)", 3),
            column_edge(LOAD, ORDERS, "day", REVENUE, "day", Role.IDENTITY, "day", 3),
            column_edge(LOAD, ORDERS, "day", REVENUE, "", Role.GROUP_BY, "day", 7),
            column_edge(LOAD, ORDERS, "note", REVENUE, "", Role.REFERENCE, "note", 4),
            column_edge(LOAD, None, "", REVENUE, "origin", Role.TRANSFORMATION, "'web'", 4),
            column_edge(REFUND, REFUNDS, "amount", REVENUE, "total", Role.TRANSFORMATION, "-amount", 2),
            column_edge(VIEW, REVENUE, "total", TOP, "total", Role.IDENTITY, "total"),
        ],
        gaps=[
            Gap(
                GapCode.STAR_UNRESOLVED,
                "shop",
                REFUND.name,
                3,
                "The columns of raw.refunds are unknown.",
                REFUND,
                REFUNDS,
            ),
            Gap(GapCode.LANGUAGE_UNSUPPORTED, "shop", "old.cbl", 0, "COBOL is not read."),
        ],
    )


def annotated():
    """A scheduled consumer of a topic, with owners and tags at every level, and nodes that hold no data."""
    topic, cluster = NodeId("kafka://broker:9092", "clicks"), NodeId("databricks://default", "etl")
    page, dag = NodeId("confluence://wiki", "Runbook"), script("dags/night.py#night")
    city = Column("city", annotations=Annotations(owners=("geo",), tags=("coarse",)))
    columns = (Column("total", annotations=Annotations(meta=(("tier", "1"),))), Column("place", fields=(city,)))
    notes = Annotations(("finance", "jo@example.com"), ("gold",), (("sla", "06:00"),))
    return graph_of(
        datasets=[
            Dataset(page, DatasetKind.PAGE),
            Dataset(cluster, DatasetKind.COMPUTE),
            Dataset(topic, DatasetKind.TOPIC),
            Dataset(REVENUE, DatasetKind.TABLE, Schema(columns, complete=True), annotations=notes),
        ],
        jobs=[job(dag, annotations=Annotations(("platform",), meta=(("schedule", "@daily"),))), job(LOAD)],
        edges=[
            Edge(page, EdgeKind.ASSOCIATION, REVENUE, LITERAL, cited(page, 1)),
            Edge(dag, EdgeKind.SCHEDULES, LOAD, LITERAL, cited(dag, 2)),
            reads(LOAD, topic, REVENUE),
            Edge(LOAD, EdgeKind.RUNS_ON, cluster, LITERAL, cited(LOAD, 1)),
            writes(LOAD, REVENUE),
        ],
    )


def named_after(text):
    """A graph in which every name, snippet and description holds `text`."""
    source, target, node = table(f"src{text}"), table(f"dst{text}"), NodeId(f"source{text}", f"job{text}")
    schema = Schema((Column(text, text, text),), complete=True)
    return graph_of(
        sources=[Source(node.namespace)],
        files=[FileRecord(node.namespace, node.name, FileStatus.READ, dialect=text)],
        datasets=[Dataset(table, DatasetKind.TABLE, schema, text, cited(node, 1, text)) for table in (target, source)],
        jobs=[job(node, sql=text, description=text)],
        edges=[reads(node, source, target), writes(node, target)],
        column_edges=[column_edge(node, source, text, target, text, Role.TRANSFORMATION, text)],
        gaps=[Gap(GapCode.DYNAMIC_SQL, node.namespace, node.name, 1, text, node, target)],
    )


def fan_out(readers):
    """One table, and that many jobs that each copy it to a table of their own."""
    pairs = [(script(f"copy_{n:03}.sql"), table(f"copy_{n:03}")) for n in range(readers)]
    return graph_of(
        datasets=[Dataset(node, DatasetKind.TABLE) for node in (*(copy for _, copy in pairs), ORDERS)],
        jobs=[job(node) for node, _ in pairs],
        edges=[edge for node, copy in pairs for edge in (reads(node, ORDERS, copy), writes(node, copy))],
    )


def generation(graph, redaction_count=0):
    return generation_of(RedactedGraph(graph, redaction_count))


def publish(graph, folder, run=RUN, **options):
    rows = generation(graph, redaction_count=2)
    with Publication(folder) as publication:
        emitted = emit_events(rows, run, OutputOptions(**options), publication)
        return emitted, write_report(rows, OutputOptions(**options), publication)
