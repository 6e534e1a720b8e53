"""The tables of graph.sqlite.

A `record` is the whole model object as JSON, and the columns beside it are there to be searched.
Column edges are too many for that, so they are stored field by field.
"""

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"LNGE")

TABLES = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
CREATE TABLE sources (id INTEGER PRIMARY KEY, name TEXT NOT NULL, record TEXT NOT NULL);
CREATE TABLE files (id INTEGER PRIMARY KEY, source TEXT NOT NULL, path TEXT NOT NULL, record TEXT NOT NULL);

-- reversed_name is the case-folded name backwards, so that an index finds a name by its tail.
CREATE TABLE nodes (id INTEGER PRIMARY KEY, namespace TEXT NOT NULL, name TEXT NOT NULL, reversed_name TEXT NOT NULL);
CREATE TABLE datasets (id INTEGER PRIMARY KEY, node INTEGER NOT NULL, kind TEXT NOT NULL, record TEXT NOT NULL);
CREATE TABLE jobs (id INTEGER PRIMARY KEY, node INTEGER NOT NULL, kind TEXT NOT NULL, record TEXT NOT NULL);
CREATE TABLE columns (dataset INTEGER NOT NULL, position INTEGER NOT NULL, name TEXT NOT NULL, type TEXT,
    PRIMARY KEY (dataset, position)) WITHOUT ROWID;

CREATE TABLE edges (id INTEGER PRIMARY KEY, job INTEGER NOT NULL, kind TEXT NOT NULL, node INTEGER NOT NULL,
    confidence TEXT NOT NULL, record TEXT NOT NULL);
CREATE TABLE feeds (edge INTEGER NOT NULL, src INTEGER NOT NULL, dst INTEGER NOT NULL);

CREATE TABLE column_edges (id INTEGER PRIMARY KEY, job INTEGER NOT NULL, src INTEGER, src_column TEXT NOT NULL,
    dst INTEGER, dst_column TEXT NOT NULL, role TEXT NOT NULL, expression INTEGER NOT NULL, named INTEGER NOT NULL,
    basis INTEGER NOT NULL, evidence INTEGER NOT NULL, position TEXT NOT NULL);
CREATE TABLE expressions (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE bases (id INTEGER PRIMARY KEY, confidence TEXT NOT NULL, reason TEXT NOT NULL,
    interpolated INTEGER NOT NULL);
CREATE TABLE evidence (id INTEGER PRIMARY KEY, source TEXT NOT NULL, file TEXT NOT NULL, line INTEGER NOT NULL,
    snippet TEXT NOT NULL, position INTEGER NOT NULL, end_line INTEGER NOT NULL, end_position INTEGER NOT NULL);
CREATE TABLE name_references (id INTEGER PRIMARY KEY, dataset INTEGER NOT NULL, record TEXT NOT NULL);

CREATE TABLE gaps (id INTEGER PRIMARY KEY, code TEXT NOT NULL, job INTEGER, dataset INTEGER, record TEXT NOT NULL);
"""

INDEXES = """
CREATE UNIQUE INDEX nodes_by_name ON nodes (name, namespace);
CREATE INDEX nodes_by_tail ON nodes (reversed_name);
CREATE INDEX datasets_by_node ON datasets (node);
CREATE INDEX jobs_by_node ON jobs (node);
CREATE INDEX columns_by_name ON columns (name COLLATE NOCASE);
CREATE INDEX edges_by_job ON edges (job, kind);
CREATE INDEX edges_by_node ON edges (node, kind);
CREATE INDEX feeds_downstream ON feeds (src);
CREATE INDEX feeds_upstream ON feeds (dst);
CREATE INDEX column_edges_downstream ON column_edges (src, src_column);
CREATE INDEX column_edges_upstream ON column_edges (dst, dst_column);
CREATE INDEX column_edges_by_job ON column_edges (job);
CREATE INDEX gaps_by_job ON gaps (job);
CREATE INDEX gaps_by_dataset ON gaps (dataset);
"""
