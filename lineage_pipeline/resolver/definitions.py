"""What is known of a table, and how statements change that."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from lineage_pipeline.identity.tables import TableKey
from lineage_pipeline.model.nodes import NO_ANNOTATIONS, UNKNOWN_SCHEMA, Annotations, Column, DatasetKind, Schema
from lineage_pipeline.plan.columns import AddColumn, Alteration, Describe, DropColumn, EditColumn


class Definition(Struct, frozen=True, omit_defaults=True):
    """It holds no position in a file, so moving a definition does not relink its readers.

    An INSERT without a list passes `generated` columns by, and puts `partitions` last.
    A synonym or a stage `stands_for` another dataset.
    """

    kind: DatasetKind = DatasetKind.TABLE
    schema: Schema = UNKNOWN_SCHEMA
    description: str | None = None
    generated: tuple[str, ...] = ()
    partitions: tuple[str, ...] = ()
    symlinks: tuple[TableKey, ...] = ()
    stands_for: TableKey | None = None
    annotations: Annotations = NO_ANNOTATIONS
    session_rows: bool = False

    def altered(self, alterations: Iterable[Alteration]) -> "Definition":
        columns, description, annotations = list(self.schema.columns), self.description, self.annotations
        for alteration in alterations:
            match alteration:
                case AddColumn():
                    _add(columns, alteration)
                case DropColumn(name):
                    columns = [column for column in columns if column.name != name]
                case EditColumn():
                    _edit(columns, alteration, self.schema.complete)
                case Describe():
                    description = description if alteration.description is None else alteration.description
                    annotations |= alteration.annotations
        schema = Schema(tuple(columns), self.schema.complete)
        return replace(self, schema=schema, description=description, annotations=annotations)


def _add(columns: list[Column], addition: AddColumn) -> None:
    names = [column.name for column in columns]
    if addition.column.name in names:
        return
    if addition.after == "":
        columns.insert(0, addition.column)
    elif addition.after in names:
        columns.insert(names.index(addition.after) + 1, addition.column)
    else:
        columns.append(addition.column)


def _edit(columns: list[Column], edit: EditColumn, complete: bool) -> None:
    names = [column.name for column in columns]
    if edit.new_name != edit.name and edit.new_name in names:
        return
    if edit.name in names:
        old = columns[names.index(edit.name)]
        stated = (edit.new_name or old.name, edit.type or old.type, edit.description or old.description)
        columns[names.index(edit.name)] = Column(*stated, old.fields, old.annotations | edit.annotations)
    elif not complete:
        columns.append(Column(edit.new_name or edit.name, edit.type, edit.description, (), edit.annotations))
