"""Repairs for the labels, partitions, hints and file functions of Doris and StarRocks."""

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Tokens, split, words

FILE_FUNCTIONS = ("FILES", "S3", "HDFS", "LOCAL")
_PATH_PROPERTIES = ("path", "uri", "s3.uri", "file_path")


def label(cursor: Cursor) -> Tokens | None:
    """`INSERT INTO t WITH LABEL nightly (a, b)`. A CTE may be called `label`."""
    if not cursor.accept("WITH", "LABEL") or cursor.key in ("AS", "("):
        return None
    cursor.take()
    return []


def partitions(cursor: Cursor) -> Tokens | None:
    """`t TEMPORARY PARTITION (p1, p2)` and `t TABLET (10)` are parts of the table."""
    is_after_a_name = cursor.peek(-1).is_name or cursor.peek(-1).key == ")"
    cursor.accept("TEMPORARY")
    if not (is_after_a_name and cursor.accept_any("PARTITION", "PARTITIONS", "TABLET")) or cursor.key != "(":
        return None
    return None if any(token.key == "=" for token in cursor.group()) else []


def join_hint(cursor: Cursor) -> Tokens | None:
    """`JOIN [broadcast] t`."""
    join = cursor.take()
    return [join] if cursor.key == "[" and cursor.group() else None


def file_function(cursor: Cursor) -> Tokens | None:
    """`FROM FILES ("path" = "s3://b/k", ...)` reads that file."""
    if cursor.peek(-1).key not in ("FROM", "JOIN"):
        return None
    name, properties = cursor.take(), split(cursor.group())
    paths = (pair[-1] for pair in properties if pair[0].text.strip("\"'").lower() in _PATH_PROPERTIES)
    if (path := next(paths, None)) is None or path.kind is not Kind.STRING:
        return None
    return [replace(name, text="read_files"), *words("(", name.line), path, *words(")", path.line)]


def table_hint(cursor: Cursor) -> Tokens | None:
    """`t [_META_]` and `v [_SYNC_MV_]`."""
    hint = cursor.peek().key
    return cursor.group()[:0] if hint[:1] == "_" == hint[-1:] and cursor.peek(2).key == "]" else None
