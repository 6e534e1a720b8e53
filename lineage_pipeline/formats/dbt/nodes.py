"""Lowers what dbt builds: models, snapshots and seeds."""

import ast
import re
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from lineage_pipeline.formats.dbt import descriptions
from lineage_pipeline.formats.dbt.artifacts import COMPILED
from lineage_pipeline.formats.dbt.configs import Config, Disabled
from lineage_pipeline.formats.dbt.declarations import DbtNode, Inlined, Key, declare
from lineage_pipeline.formats.dbt.documents import listed, mapping
from lineage_pipeline.formats.dbt.graph import listing
from lineage_pipeline.formats.dbt.jinja_context import ByName
from lineage_pipeline.formats.dbt.mentions import configured_columns, picked_columns, unwritten
from lineage_pipeline.formats.dbt.python_models import PythonModel
from lineage_pipeline.formats.dbt.relations import Relation
from lineage_pipeline.formats.dbt.session import TaskSession
from lineage_pipeline.sdk.late_units import Lowered
from lineage_pipeline.sdk.model import Column, DatasetKind, EdgeKind, GapCode, Role
from lineage_pipeline.sdk.plans import (
    Alter,
    Change,
    Define,
    EditColumn,
    Item,
    Location,
    Name,
    Plan,
    Read,
    Ref,
    Relate,
    Run,
    Select,
    Star,
    Step,
    WithConfidence,
    Write,
    WriteMode,
    query,
    survey,
)
from lineage_pipeline.sdk.source_text import SourceText, Span
from lineage_pipeline.sdk.templating import TemplateFailure, as_text, retraced

_CALLS_CONFIG = re.compile(r"\bconfig\s*\(")
_SENDS_ROWS = "materialization_target_table"
_MODEL_FUNCTION = re.compile(r"^(?P<code>def model\b.*)", re.MULTILINE)
_IN_TAG = r"""(?>'[^']*'|"[^"]*"|.)*?"""
_BEFORE_CODE = rf"\s|\{{#.*?#\}}|\{{%.*?%\}}|\{{\{{-?\s*config\b{_IN_TAG}\}}\}}|\{{\{{-?[ \t]*\n"
_FIRST_CODE = re.compile(rf"\A(?:{_BEFORE_CODE})*+(?P<code>[^\n]+)", re.DOTALL)
# The text of these models is no query, but what stands between these parts of a statement.
_AROUND_BODY = {
    "semantic_view": ("CREATE SEMANTIC VIEW model ", ""),
    "metric_view": ("CREATE VIEW model WITH METRICS LANGUAGE YAML AS $$", "\n$$"),
}
_VIEWS = ("view", "materialized_view", "materializedview", *_AROUND_BODY)
_INCREMENTAL = ("incremental", "distributed_incremental")
# Those of dbt and its adapters that put the model's rows in a relation of its name, and do no more.
_MATERIALIZATIONS = frozenset({
    *_VIEWS, *_INCREMENTAL, "table", "ephemeral", "snapshot", "dynamic_table", "streaming_table", "distributed_table",
    "dictionary",
})  # fmt: skip


def lower_node(session: TaskSession) -> Lowered:
    """Raises `Disabled`."""
    return _Node(session).lowered()


class _This(ByName):
    """`this`, which is worked out only when it is used, since the file's own config may rename it."""

    def __init__(self, config: Config) -> None:
        self._config = config

    def __str__(self) -> str:
        return str(self._config.relation())

    def __getitem__(self, name: str) -> object:
        value = getattr(self._config.relation(), name, None) if not name.startswith("_") else None
        return "" if value is None else value


class _Node:
    def __init__(self, session: TaskSession) -> None:
        self._session, self._task, self._line = session, session.task, session.task.line
        self._config = Config(session)
        self._cited = _first_code(session)
        self._is_incremental = self._asks_incremental = False
        self._target: Relation | None = None
        self._python_model = PythonModel.of(self._task) if self._task.kind == "python" else None
        session.context.names[_SENDS_ROWS] = self._send_to
        names = {"config": self._config, "this": _This(self._config), "is_incremental": self._incremental}
        session.context.names.update(names, set_sql_header=self._header, model=self._config.node())
        session.context.names["builtins"]["config"] = self._config

    def lowered(self) -> Lowered:
        session, config = self._session, self._config
        if not config.enabled and "enabled" not in self._task.text:
            raise Disabled
        lower = {"seed": self._seed, "python": self._python}.get(self._task.kind, self._query)
        is_outline = session.projects.surroundings.outline and self._task.kind != "seed"
        steps = self._outline() if is_outline else lower()
        if not config.enabled:
            raise Disabled
        steps += picked_columns(session)
        relation, path = self._relation(), session.projects.surroundings.path
        job = f"{path}#{self._task.symbol}" if self._task.symbol else path
        names = (relation.database, relation.schema, relation.identifier or "")
        node = DbtNode(session.projects.own.name, job, *names, config.version, config.properties.get("is_latest", True))
        node = replace(node, builder=self._task.builder)
        listed_as = listing(self._task, config, relation)
        if relation.is_cte:
            session.settle_bases(steps)
            session.shown_code()
            snippets = session.builder.snippets(survey(steps).lines[""])
            name, bases = f"{node.package}.{self._task.name}", tuple(session.bases.items())
            session.inlined[path] = Inlined(path, name, tuple(steps), self._name(), snippets, bases)
            node = replace(node, inlined=tuple(session.inlined.values()))
            return session.finish([], [declare(Key.node(config.name), node), listed_as], references_only=True)
        edits = (
            EditColumn(column.name, None, column.type, column.description, column.annotations)
            for column in descriptions.columns(config.properties, session)
        )
        if not is_outline:
            steps = [
                *session.sent(self._line),
                *session.hooks(config.all.get("pre_hook"), session.line_of("pre_hook")),
                *session.hooks(config.all.get("sql_header"), session.line_of("sql_header")),
                *steps,
                Alter(self._line, unwritten(self._name()), tuple(edits)),
                *configured_columns(session, self._name(), config.all),
                *session.hooks(config.all.get("post_hook"), session.line_of("post_hook")),
            ]
        described = self._definition(None)
        return session.finish(
            steps,
            [declare(Key.node(config.name), node), listed_as],
            sql=session.shown_code().strip() or None,
            snippets=self._snippets(),
            scoping=self._python_model.body.scoping if self._python_model else None,
            description=described.description,
            annotations=described.annotations,
        )

    def _snippets(self) -> dict[int, str]:
        if self._python_model:  # Its stored text has no strings, and so no names of columns.
            return {line: code for line, code in self._python_model.body.snippets.items() if isinstance(code, str)}
        return {self._line: ",".join(self._task.settings["columns"])} if self._task.kind == "seed" else {}

    def _send_to(self, table: object) -> str:
        """A materialized view of ClickHouse may fill another model's table, and has no rows of its own then."""
        self._target = table if isinstance(table, Relation) else None
        return ""

    def _relation(self) -> Relation:
        return self._target or self._config.relation()

    def _incremental(self) -> bool:
        self._asks_incremental = True
        return self._is_incremental

    def _header(self, *_: object, caller: Callable[[], str] = str) -> str:
        return self._config(sql_header=str(caller()))

    def _name(self) -> Name:
        """A model is named by its file, so only an alias or a snapshot's name can be edited."""
        alias = self._config.all.get("alias")
        written = self._task.settings.get("name") if alias in (None, self._config.name) else alias
        return self._session.literally(self._relation(), self._cited, written)

    def _definition(self, rows: Plan | None) -> Define:
        session, config = self._session, self._config
        return Define(
            self._cited.line,
            self._name(),
            DatasetKind.VIEW if config.materialized in _VIEWS else DatasetKind.TABLE,
            complete=False,
            rows=rows,
            temporary=config.materialized == "ephemeral",
            description=descriptions.description(config.properties, session),
            annotations=descriptions.annotations(config.all, session),
            is_model=True,
        )

    def _query(self) -> list[Step]:
        session, config = self._session, self._config
        rows = self._rows()
        later = None
        is_custom = config.materialized not in _MATERIALIZATIONS
        if self._asks_incremental and (is_custom or config.materialized in _INCREMENTAL):
            self._is_incremental = True
            later = self._rows()
        is_whole = rows is not None and not (session.sql.notes or session.context.problems)
        code = None if is_whole else config.built and config.built.compiled
        compiled = self._compiled(code) if code else []
        if is_custom:
            reason = f"what the materialization {config.materialized} does is not read, so it is taken to build a table"
            session.builder.note(GapCode.OPERATION_UNSUPPORTED, session.line_of("materialized"), reason)
        if compiled:
            return compiled
        steps: list[Step] = [self._definition(self._snapshot(rows) if rows and self._task.kind == "snapshot" else rows)]
        if self._target:
            steps = [self._insert(rows)]
        elif later:
            steps.append(self._insert(later))
        if rows is None:
            self._call_literals()
        session.ref_handed()
        needs = survey(steps).needs
        unread = [parts for parts in session.parents if parts not in needs]
        if not is_whole:  # What a hole hides may well read them.
            return [*steps, *session.feeding(self._name(), unread)]
        waited_for = (session.parents[parts] for parts in unread)
        return [*steps, *(Relate(span.line, EdgeKind.DEPENDS_ON, job) for span, job in waited_for if job)]

    def _insert(self, rows: Plan | None) -> Step:
        return Run(self._cited.line, Change((Write(self._name(), WriteMode.INSERT, rows, by_name=True),)))

    def _outline(self) -> list[Step]:
        """The template is run only as far as its config, which names the target, and no SQL is parsed."""
        session = self._session
        if self._task.kind == "python":
            return self._python()
        names_target = _SENDS_ROWS in self._task.text
        if names_target or _CALLS_CONFIG.search(self._task.text):
            self._config.ends_rendering = not names_target
            with suppress(TemplateFailure):
                session.context.render(self._task.text)
        self._call_literals()
        if self._target:
            return session.feeding(self._name(), [parts for parts in session.parents if parts != self._target.parts])
        return [self._definition(None), *session.feeding(self._name(), session.parents)]

    def _rows(self) -> Plan | None:
        """The renderings are united by name. The first one's last SELECT is what the write cites."""
        session = self._session
        queries = list(filter(None, map(self._parsed, session.renderings(self._config.forget_file))))
        if queries and not self._is_incremental:
            self._cited = queries[0][1]
        branches = tuple(query.Branch(plan, by_name=at > 0) for at, (plan, _) in enumerate(queries))
        return query.Union(branches) if len(branches) > 1 else branches[0].input if branches else None

    def _parsed(self, rendering: SourceText) -> tuple[Plan, Span] | None:
        if self._config.materialized not in _AROUND_BODY:
            return self._session.sql.query_and_select(rendering)
        before, after = _AROUND_BODY[self._config.materialized]
        statement = rendering.substituted([(0, 0, before), (len(rendering), len(rendering), after)])
        views = (step for step in self._session.sql.script(statement) if isinstance(step, Define))
        return next(((view.rows, self._cited) for view in views if view.rows), None)

    def _compiled(self, code: str) -> list[Step]:
        """dbt had the warehouse to ask, so its SQL has none of our holes."""
        sql = self._session.sql
        earlier = set(sql.notes)
        sql.notes.clear()
        if (rows := sql.query(SourceText.generated(code, Span(self._line)))) is None:
            sql.notes.update(earlier)
            return []
        self._session.context.problems.clear()
        self._session.builder.forget_notes()
        rows = self._snapshot(rows) if self._task.kind == "snapshot" else rows
        return [WithConfidence(self._line, COMPILED, (self._definition(rows),))]

    def _snapshot(self, rows: Plan) -> Plan:
        """dbt adds four columns, made from the key and from the time of a change."""
        config, line, column = self._config, self._cited.line, self._session.naming.column

        def made_from(*keys: str) -> query.Expr:
            text = ", ".join(str(item) for key in keys for item in listed(config.get(key)))
            code = as_text(retraced(text, map(config.all.get, keys)))
            items = (
                self._session.sql.items(self._session.placed(code, self._session.line_of(keys[0]))) if text else None
            )
            return query.Compute(
                tuple((Role.TRANSFORMATION, item.value) for item in items or () if isinstance(item, Item))
            )

        values = {"dbt_scd_id": made_from("unique_key", "updated_at")}
        values |= dict.fromkeys(("dbt_updated_at", "dbt_valid_from", "dbt_valid_to"), made_from("updated_at"))
        values |= {"dbt_is_deleted": query.CONSTANT} if config.get("hard_deletes") == "new_record" else {}
        renamed = mapping(config.get("snapshot_meta_column_names"))
        added = (Item(column(str(renamed.get(name, name))), value, "snapshot", line) for name, value in values.items())
        return Select(rows, (Star(line), *added))

    def _seed(self) -> list[Step]:
        session, line, header = self._session, self._line, self._task.settings["columns"]
        path, quoted = (
            session.projects.surroundings.path,
            self._config.get("quote_columns", session.naming.quotes_by_default),
        )
        names, spans = [str(name) for name in header], tuple(name.span() for name in header)
        items = tuple(
            Item(session.naming.column(name, quoted=bool(quoted)), Ref((name,), line, (span,)), "", line, span, span)
            for name, span in zip(names, spans, strict=True)
        )
        file = Define(line, None, DatasetKind.FILE, tuple(map(Column, names)), bool(names), column_spans=spans)
        session.bases[path,] = session.bases[self._name().parts]
        rows = Select(Read(Location(path, line, span=self._cited)), items or (Star(line),))
        return [file, self._definition(rows)]

    def _python(self) -> list[Step]:
        with suppress(SyntaxError, ValueError, RecursionError):
            calls = (inner for inner in ast.walk(ast.parse(str(self._task.text))) if isinstance(inner, ast.Call))
            for call in (call for call in calls if ast.unparse(call.func) == "dbt.config"):
                self._config(
                    **{keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords if keyword.arg}
                )
        self._call_literals()
        assert self._python_model
        steps = self._python_model.steps(self._session, unwritten(self._name()))
        return [*steps, self._definition(self._python_model.rows(self._cited))]

    def _call_literals(self) -> None:
        for call in self._session.calls:
            if call.function == "ref":
                self._session.ref(*call.names, version=call.version)
            elif len(call.names) == 2:
                self._session.source(*call.names)


def _first_code(session: TaskSession) -> Span:
    """What a write cites where no SELECT is known: a seed's header, `def model`, or the first code after the config."""
    task = session.task
    if header := task.settings.get("columns"):
        span: Span = header[0].span().through(header[-1].span())
        return span
    found = (_MODEL_FUNCTION if task.kind == "python" else _FIRST_CODE).search(task.text)
    return task.text.span(*found.span("code")).generated() if found else Span(task.line)
