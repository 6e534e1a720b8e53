"""Reads a YAML or JSON file that lists the columns of a table. The settings say which table."""

from msgspec.structs import replace

from lineage_pipeline.formats.metadata.schema_file.columns import SchemaReader
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.documents.yaml import compose
from lineage_pipeline.sdk.model import GapCode, Unparsable
from lineage_pipeline.sdk.plans import Body, Define, FileFacts, Name, Note, Unit
from lineage_pipeline.sdk.sql.dialects import dialect_named
from lineage_pipeline.sdk.text import Text


def read(text: str, context: Context) -> FileFacts:
    if not context.options.target:
        return _unread(0, "no `target` in the settings says which table it describes")
    dialect = dialect_named(context.options.dialect)
    reader = SchemaReader(Text.written(text), dialect.engine)  # Its facts must not depend on its path.
    try:
        columns, description = reader.table(compose(text))
    except Unparsable as error:
        return _unread(error.line, str(error))
    name = Name(tuple(map(dialect.engine.fold_table, context.options.target.split("."))), 1)
    step = Define(1, name, columns=columns, complete=not reader.notes, documented=True, description=description)
    step = replace(step, column_spans=tuple(reader.spans))
    unit = Unit("declaration", Body(dialect.name, (step,)).encode(), provides=(name.parts,))
    return FileFacts((unit,), tuple(reader.notes))


def _unread(line: int, reason: str) -> FileFacts:
    return FileFacts(notes=(Note(line, GapCode.SCHEMA_FILE_UNREADABLE, reason),))
