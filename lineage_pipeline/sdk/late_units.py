"""Units that cannot be lowered until other files are known, such as a dbt model."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Raw, Struct

from lineage_pipeline.core.model.nodes import Schema
from lineage_pipeline.core.model.settings import LinkOptions
from lineage_pipeline.core.plan.facts import Declaration, FileFacts

# The key under which the linker declares a file that gave nothing, by its stem and by its suffix, with its gap's code.
unread_key = "unread file {}".format


class Found(Struct, frozen=True, array_like=True):
    """A declaration's value, and the file that made it."""

    source: str
    path: str
    value: Raw


class Surroundings(Protocol):
    """What a late unit can ask about the estate.

    Each question is recorded with its answer, so the unit is lowered again only when one of them changes.
    """

    @property
    def source(self) -> str: ...

    @property
    def path(self) -> str: ...

    @property
    def options(self) -> LinkOptions: ...

    @property
    def outline(self) -> bool:
        """The unit has failed once, so only its target and its plain parents are wanted."""

    def declared(self, key: str) -> Sequence[Found]:
        """From all sources, in a fixed order."""

    def schema(self, dialect: str, parts: tuple[str, ...]) -> Schema: ...

    def tables_like(self, dialect: str, schema: str, name: str) -> Sequence[tuple[str, str, str]]:
        """The database, schema and name of each declared table that fits two regular expressions, in any case."""


class Lowered(Struct, frozen=True):
    """`facts` holds one unit at most. `declarations` are what only became known now.

    `data` are values in the stored text of this unit or of a declaration that have now turned out to be data.
    One may have been put together from several, so `data_words` has the words of those that are to go too.
    `variables_used` are the names of the settings' variables that it asked for.
    """

    facts: FileFacts
    dialect: str | None = None
    declarations: tuple[Declaration, ...] = ()
    data: tuple[str, ...] = ()
    data_words: tuple[str, ...] = ()
    variables_used: tuple[str, ...] = ()
