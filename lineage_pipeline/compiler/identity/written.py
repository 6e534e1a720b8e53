"""What units tell the identity service about the names in their code, and what it answers."""

from enum import IntEnum

from msgspec import Struct

from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.core.model.spellings import NameRule

# A gap lists no more candidates than these.
MOST_RIVALS = 6


class Standing(IntEnum):
    """How much a unit knows of a table that it names."""

    MENTIONED = 0  # By what moves no data, such as a grant.
    USED = 1
    FEEDS_A_MODEL = 2  # One that is unplaced.
    WRITTEN = 3
    DESCRIBED = 4  # By a document, such as a dbt source.
    DECLARED = 5
    UNPLACED_MODEL = 6  # Declared for a tool whose settings, which choose its schema, are not known.
    SYNONYM = 7


class WrittenName(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A table's name in one unit. `key` is the `text` as the unit's own context and the aliases place it, by `rules`.

    It is `apart_from` the namesakes that the unit copies into it. `columns` are the first that its declaration lists.
    One that `is_remote` is reached through a link to another server. Its `database_is_assumed` if it is only the name
    of a project file, and its `schema_is_assumed` if that is only the one in which a routine starts to look.
    `connection` is the label of the one that it is used on, and `fed_from` those of the other connections that the unit
    reads while it fills this table.
    """

    key: TableKey
    text: str = ""
    rules: tuple[NameRule, ...] = ()
    standing: Standing = Standing.USED
    columns: tuple[str, ...] = ()
    apart_from: tuple[TableKey, ...] = ()
    is_remote: bool = False
    database_is_assumed: bool = False
    schema_is_assumed: bool = False
    connection: str = ""
    fed_from: tuple[str, ...] = ()


class Project(Struct, frozen=True, order=True, array_like=True, gc=False):
    """The nearest folder with a project file, which `is_marked`; else a source's top folder; or a live database."""

    source: str
    folder: str = ""
    is_marked: bool = False
    is_live: bool = False


class Identity(Struct, frozen=True, array_like=True):
    """The table that a name means, and the `rule` that joined them. With `rivals`, it could be any of those."""

    key: TableKey
    rule: NameRule | None = None
    rivals: tuple[TableKey, ...] = ()
