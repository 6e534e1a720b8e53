"""The steps of a unit, in the order in which they run."""

from __future__ import annotations

import msgspec
from msgspec import Raw, Struct

from lineage_pipeline.core.model.confidence import LITERAL, Basis
from lineage_pipeline.core.model.edges import EdgeKind, RowEvent
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import NO_ANNOTATIONS, Annotations, Column, DatasetKind, Kinship, NodeId
from lineage_pipeline.core.model.record_layouts import RecordLayout
from lineage_pipeline.core.model.references import ReferenceRole
from lineage_pipeline.core.plan.columns import Alteration, Generate, Locate
from lineage_pipeline.core.plan.query import Call, Item, Location, Name, Node, Plan, Ref
from lineage_pipeline.core.plan.snippets import Snippets
from lineage_pipeline.core.text.span import Span


class Statement(Node, frozen=True):
    line: int


class Use(Statement, frozen=True):
    """Sets where names without a database or a schema are looked for. What is None stays as it was."""

    database: str | None = None
    search_path: tuple[str, ...] | None = None


class Fill(Statement, frozen=True):
    """Gives a client's placeholder its value, as psql's `\\set` does. `span` is where the value's last part is written.

    A value that `is_example` is from the script's header or nearby settings, and counts only where no caller runs it.
    """

    placeholder: str
    value: str
    span: Span | None = None
    is_example: bool = False


class Mount(Statement, frozen=True):
    """Makes the paths below a folder of DBFS stand for those below a location."""

    folder: str
    location: Location


class Include(Statement, frozen=True):
    """Runs another file in this session. `basis` says how surely the code means that file."""

    path: str
    basis: Basis = LITERAL


class Define(Statement, frozen=True):
    """Creates a table or a view, from `like` and `columns`, or from `rows`.

    With `rows`, `columns` rename the first outputs. A `documented` schema comes from a file that
    describes the table rather than creates it. Without a `name`, the scanned file itself is meant.
    A table with `session_rows` lasts, while each session sees only the rows that it put there.
    With `copies_formulas`, the generated columns of `like` are generated here too.
    `column_spans` are those of the names of `columns`, where the code lists them.
    One that `is_model` is built by a tool such as dbt, whose settings choose the schema of a name that has none.
    """

    name: Name | Location | None
    kind: DatasetKind = DatasetKind.TABLE
    columns: tuple[Column, ...] = ()
    complete: bool = True
    like: tuple[Name, ...] = ()
    rows: Plan | None = None
    without_data: bool = False
    temporary: bool = False
    if_missing: bool = False
    documented: bool = False
    generated: tuple[str, ...] = ()
    partitions: tuple[str, ...] = ()
    description: str | None = None
    locations: tuple[Location, ...] = ()
    annotations: Annotations = NO_ANNOTATIONS
    session_rows: bool = False
    copies_formulas: bool = False
    column_spans: tuple[Span, ...] = ()
    is_model: bool = False


class LayOut(Statement, frozen=True):
    """Says which bytes of a dataset's records this job means by each name of a field."""

    name: Name | Location
    layout: RecordLayout


class Redirect(Statement, frozen=True):
    """Makes a name stand for a table (a synonym) or for a location (a stage). The table may be on a `server`."""

    name: Name
    target: Name | Location
    server: ForeignServer | None = None


class Alter(Statement, frozen=True):
    name: Name
    alterations: tuple[Alteration | Generate | Locate, ...]


class Adopt(Statement, frozen=True):
    """Makes a table a partition or a child of another. With no `kinship`, detaches it."""

    child: Name
    parent: Name
    kinship: Kinship | None


class ForeignServer(Node, frozen=True):
    """Where a foreign table's rows are. The `engine` is empty for a system that has no tables that we can name."""

    engine: str
    host: str = ""
    port: int = 0
    database: str = ""


class DefineServer(Statement, frozen=True):
    name: str
    server: ForeignServer


class StandIn(Statement, frozen=True):
    """Says that a table stands for one on a `server`, which is given by its name, by its address, or not at all.

    The remote `schema` and `table` default to the local ones, and `renames` pairs local columns with remote ones.
    An `imported` table is created by this step. One named `*` is every table of the schema.
    """

    name: Name
    server: str | ForeignServer | None = None
    schema: str = ""
    table: str = ""
    renames: tuple[tuple[str, str], ...] = ()
    imported: bool = False


class Rename(Statement, frozen=True):
    """With `swap`, the two tables trade places. A name that may be no table's counts only `if_declared`."""

    name: Name
    new_name: Name
    swap: bool = False
    if_declared: bool = False


class Drop(Statement, frozen=True):
    name: Name


class Mention(Statement, frozen=True):
    """Names a table and some of its columns without moving data, as an index or a grant does. It makes no edge.

    Without `names_table`, only the columns are named here. Words that are merely `perhaps_columns` count only if the
    table is declared with them, and cannot be edited. A name that need not be a table's at all counts `if_declared`.
    For a test, a column that the table lacks is a gap.
    """

    table: Name | Location
    columns: tuple[Ref, ...] = ()
    role: ReferenceRole = ReferenceRole.READ
    names_table: bool = True
    perhaps_columns: bool = False
    if_declared: bool = False
    is_test: bool = False


class MentionQuery(Statement, frozen=True):
    """A query that counts for its references alone, such as a test or a CHECK constraint. It makes no edge.

    `role` is that of the columns that it names. The only gap is a column that a test names and its inputs lack.
    """

    plan: Plan
    role: ReferenceRole = ReferenceRole.READ
    is_test: bool = False


class Run(Statement, frozen=True):
    """Runs a plan for its writes and reads. With `returns`, its rows are the unit's result."""

    plan: Plan
    returns: bool = False


class Assign(Statement, frozen=True):
    """Fills variables from the columns of `rows` by position; or one variable with the whole row.

    A target with several parts is a field of a record. With `adds`, the old sources stay.
    """

    targets: tuple[tuple[str, ...], ...]
    rows: Plan
    as_record: bool = False
    adds: bool = False


class Declare(Statement, frozen=True):
    """Makes a name a variable. A `row_of` a table or a cursor has its columns as fields."""

    name: str
    initial: Item | None = None
    row_of: Name | None = None
    fields: tuple[str, ...] = ()


class DeclareTable(Statement, frozen=True):
    """Makes a variable hold a table with these `columns`, or with those of its `type` if that is a table type.

    A parameter that `is_certain` to be a table is one though its columns are unknown.
    """

    name: str
    type: Name | None = None
    columns: tuple[str, ...] = ()
    generated: tuple[str, ...] = ()
    is_parameter: bool = False
    is_certain: bool = False


def table_type_name(name: Name) -> Name:
    """A table type's columns are told to other code as the parameters of a routine of this name."""
    return Name((*name.parts[:-1], f"{name.parts[-1]} (type)"), name.line)


class Cursor(Statement, frozen=True):
    """Names a query, which runs whenever a `Read` names it. If `checked`, its names must exist even if none does."""

    name: str
    plan: Plan
    checked: bool = True


class Invoke(Statement, frozen=True):
    """Calls a procedure, which may fill the variables among its arguments."""

    call: Call


class PassedName(Node, frozen=True):
    """The value of the argument at a position. `span` is where its last part is written."""

    position: int
    value: str
    span: Span | None = None


class PassNames(Statement, frozen=True):
    """Comes before a call whose constants may name tables in the routine's dynamic SQL."""

    call: Call
    names: tuple[PassedName, ...]


class Attach(Statement, frozen=True):
    """Makes a trigger function fire on a table's rows, which it sees as `rows` too."""

    routine: Name
    table: Name
    rows: tuple[str, ...] = ()
    events: tuple[RowEvent, ...] = ()


class Choose(Statement, frozen=True):
    """Branches, as of an IF.

    Runs one of the arms. Afterwards a variable has the sources that any arm gives it.

    Later steps run in each database or schema that an arm has moved to. With `in_turn`, that is all that the arms
    do apart: each sees the variables and temporary tables of the one before.
    """

    arms: tuple[tuple[Step, ...], ...]
    in_turn: bool = False


class Repeat(Statement, frozen=True):
    """Runs its steps any number of times."""

    steps: tuple[Step, ...]


class WithConfidence(Statement, frozen=True):
    """Steps whose text was built at run time or only partly read, so that their edges are no better than `basis`.

    With `own_context`, a `Use` among them ends with them.
    """

    basis: Basis
    steps: tuple[Step, ...]
    own_context: bool = False


class Within(Statement, frozen=True):
    """Steps of this job whose lines are those of another file."""

    path: str
    steps: tuple[Step, ...]


class Inline(Within, frozen=True):
    """The steps of an ephemeral model, which define the temporary `table`. Its values get waypoints in that model.

    References to it go by its `name`. With `references_only`, the steps make no edge or gap.
    """

    table: Name
    name: str
    references_only: bool = False


class InView(Statement, frozen=True):
    """Steps that look for names as the query of this view does."""

    view: Name
    steps: tuple[Step, ...]


class OnConnection(Statement, frozen=True):
    """Steps that run over a connection. What is empty is taken from the settings, if those are for this engine.

    `label` is what the code calls a connection whose address it does not spell out.
    """

    steps: tuple[Step, ...]
    engine: str
    scoping: Scoping
    server: str = ""
    database: str = ""
    schema: str = ""
    label: str = ""


class Relate(Statement, frozen=True):
    """This job executes, schedules or depends on others: the job `path` or `path#symbol`, or all with that label.

    Where none is found, the `fallbacks` are tried in order, and then `if_missing` is the reason of a gap.
    A label names one job, the nearest, unless it `is_group`.
    """

    kind: EdgeKind
    target: str
    if_missing: str = ""
    fallbacks: tuple[str, ...] = ()
    is_group: bool = False
    span: Span | None = None


class Order(Statement, frozen=True):
    """This job, or the one named `of`, executes or depends on another. Both are looked for as routines are."""

    kind: EdgeKind
    other: Name
    of: Name | None = None


class PlaceJob(Statement, frozen=True):
    """This job runs on, runs as or is deployed in something, or is associated with it."""

    kind: EdgeKind
    place: NodeId
    place_kind: DatasetKind
    display_name: str | None = None


PLACE_KINDS = {
    EdgeKind.RUNS_ON: DatasetKind.COMPUTE,
    EdgeKind.RUNS_AS: DatasetKind.PRINCIPAL,
    EdgeKind.DEPLOYED_IN: DatasetKind.ENVIRONMENT,
    EdgeKind.ASSOCIATION: DatasetKind.PAGE,
    EdgeKind.NAVIGATION: DatasetKind.PAGE,
}


class Report(Statement, frozen=True):
    """A gap that the reader found in this job. With `if_used`, it counts only if some code uses that file."""

    code: GapCode
    reason: str
    if_used: Location | None = None


Step = (
    Use
    | Fill
    | Mount
    | Include
    | Define
    | LayOut
    | Redirect
    | Alter
    | Adopt
    | DefineServer
    | StandIn
    | Rename
    | Drop
    | Mention
    | MentionQuery
    | Run
    | Assign
    | Declare
    | DeclareTable
    | Cursor
    | Invoke
    | PassNames
    | Attach
    | Choose
    | Repeat
    | WithConfidence
    | Within
    | Inline
    | InView
    | OnConnection
    | Relate
    | Order
    | PlaceJob
    | Report
)


class Scoping(Struct, frozen=True, omit_defaults=True):
    """What a name can mean in a language, beside a column of an input.

    Where one query is spread over `many_steps`, a column that any of them uses is no mere reference.
    """

    earlier_outputs: bool = False
    outputs_first: bool = False
    struct_paths: bool = False
    whole_rows: bool = False
    rows_first: bool = False
    variables_first: bool = False
    keys_first: bool = True
    many_steps: bool = False
    groups_by_outputs: bool = True


class Signature(Struct, frozen=True, omit_defaults=True):
    """How a routine is called. `results` name the columns that it returns, where its header does.

    A trigger names its `table` and its `events`; a trigger function learns those from `Attach` steps elsewhere.
    `new_rows` and `old_rows` are what either calls the rows that changed. An `opaque` body was not read.
    A `temporary` routine is known to its own file alone. One in a `package` calls its siblings by their bare names.
    Where the engine has overloads, `types` are those of the parameters, by name.
    A function that `names_its_value` calls a lone result column after itself. A struct has the `result_fields`.
    One that is declared within another routine has the symbol of the outermost as its `outer`, and is known only there.
    """

    name: Name
    parameters: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    results: tuple[str, ...] = ()
    results_like: Name | None = None
    table: Name | None = None
    new_rows: tuple[str, ...] = ()
    old_rows: tuple[str, ...] = ()
    opaque: bool = False
    temporary: bool = False
    package: tuple[str, ...] = ()
    names_its_value: bool = False
    outer: str = ""
    types: tuple[tuple[str, str], ...] = ()
    events: tuple[RowEvent, ...] = ()
    result_fields: tuple[Column, ...] = ()


# A package's variables are told to its body as the parameters of a routine of this name.
SPECIFICATION = "(specification)"


class Body(Struct, frozen=True, omit_defaults=True):
    """All that linking needs. `prelude` restores the script's context for a routine; `snippets` are masked lines.

    `bases` are those of single names and paths, where they differ from `basis`.
    Unless it `is_editable`, none of its references is, even where the file spells the name.
    """

    engine: str
    steps: tuple[Step, ...]
    snippets: Snippets = {}
    scoping: Scoping = Scoping()
    basis: Basis = LITERAL
    signature: Signature | None = None
    prelude: tuple[Step, ...] = ()
    other_snippets: dict[str, Snippets] = {}
    bases: tuple[tuple[tuple[str, ...], Basis], ...] = ()
    is_editable: bool = True

    def encode(self) -> Raw:
        return Raw(msgspec.json.encode(self, enc_hook=str))  # A reader's strings may be of a subclass.

    @staticmethod
    def decode(body: Raw) -> Body:
        return _DECODER.decode(body)


_DECODER = msgspec.json.Decoder(Body)
