"""The plan nodes for ALTER TABLE: changes to a table's columns and properties."""

from lineage_pipeline.core.model.nodes import NO_ANNOTATIONS, Annotations, Column
from lineage_pipeline.core.plan.query import Item, Location, Node


class AddColumn(Node, frozen=True):
    """Adds a column.

    `after` is the column that it follows: None for the last place, and empty for the first.

    An INSERT without a list passes a `generated` column by.
    """

    column: Column
    after: str | None = None
    generated: bool = False


class DropColumn(Node, frozen=True):
    name: str


class EditColumn(Node, frozen=True):
    """Changes a column. A property that is None stays as it was."""

    name: str
    new_name: str | None = None
    type: str | None = None
    description: str | None = None
    annotations: Annotations = NO_ANNOTATIONS


class MapColumn(Node, frozen=True):
    """Gives a foreign table's column another name on the remote server."""

    name: str
    remote_name: str


class Describe(Node, frozen=True):
    """Changes the description or the annotations of the table itself."""

    description: str | None
    annotations: Annotations = NO_ANNOTATIONS


class Generate(Node, frozen=True):
    """Makes a column a generated one, which is `stored` or computed on reading. With no `item`, undoes that."""

    column: str
    item: Item | None
    stored: bool = False


class Locate(Node, frozen=True):
    """Moves an external table to a location, or `adds` that of a partition."""

    location: Location
    adds: bool = False


Alteration = AddColumn | DropColumn | EditColumn | MapColumn | Describe
