"""Reads one file of a project: models in SQL or Python, audits, metrics, external models or the config."""

import posixpath
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from lineage_pipeline.formats.sqlmesh.audits import mention_metric, needs_model
from lineage_pipeline.formats.sqlmesh.blocks import Block, Statement, blocks_in
from lineage_pipeline.formats.sqlmesh.manifest import STARTS_WITH_BLOCK
from lineage_pipeline.formats.sqlmesh.models import Model
from lineage_pipeline.formats.sqlmesh.project import CONFIG_FILES, Project, mapping
from lineage_pipeline.formats.sqlmesh.properties import blueprints_in, model_properties
from lineage_pipeline.formats.sqlmesh.rows import Rows
from lineage_pipeline.formats.sqlmesh.session import Session, text_of
from lineage_pipeline.formats.sqlmesh.syntax import arguments_without, unquoted, without_comments
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.documents import entries, listed, load_yaml
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.plans import Select, Star
from lineage_pipeline.sdk.recording.definitions import DefinedModel
from lineage_pipeline.sdk.recording.quoted import Quoted
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.text import Text

_DIALECT = re.compile(r"[(,]\s*dialect\s+['\"]?(\w+)", re.IGNORECASE)

# A model, and the function that records it.
_Planned = tuple[Model, Callable[[Model], None]]


def read(text: str, context: Context) -> None:
    project = Project(context)
    context.stated_dialect = project.dialect.name if project.dialect else None
    if posixpath.basename(context.path) in CONFIG_FILES:
        _read_config(project)
    elif context.suffix in (".yaml", ".yml"):
        _read_external_models(project)
    elif context.suffix == ".py":
        _read_python(project)
    else:
        _read_sql(project)


def _read_sql(project: Project) -> None:
    text = project.context.text
    stated = _DIALECT.search(without_comments(text, Session(project).dialect).partition(";")[0])
    session = Session(project, stated and stated[1])
    if stated:
        project.context.stated_dialect = session.dialect.name
    code = without_comments(text, session.dialect)
    blocks = blocks_in(code)
    audits = [block for block in blocks if block.kind == "audit"]
    if models := [block for block in blocks if block.kind == "model"]:
        _record_all(project, [planned for block in models for planned in _sql_models(session, block, audits)])
    else:
        project.recorder.job.kind = "declaration"
    for block in blocks:
        if block.kind == "metric":
            mention_metric(session, block)
        elif block.kind == "audit" and block.query and not needs_model(block):
            session.mention(block.query)
    # Only the expanded SQL shows that a macro's argument is data.
    if (shown := arguments_without(code, session.sql.state.data)) != code:
        project.recorder.builder.quote("", Quoted(shown, session.dialect))


def _sql_models(session: Session, block: Block, audits: Sequence[Block]) -> list[_Planned]:
    written, planned = block.properties, list[_Planned]()
    for variables in blueprints_in(written["blueprints"], session.macros) if "blueprints" in written else [{}]:
        own = _session_for(session.project, session.dialect.name, written.get("gateway"), variables)
        with own.macros.without_gaps():
            properties = model_properties(written, own.macros)
        model = Model(own, properties, block.header.place_at(0).generated(), "VIEW")
        planned.append((model, partial(_record_sql, block, audits)))
    session.report_problems()
    return planned


def _record_sql(block: Block, audits: Sequence[Block], model: Model) -> None:
    query = block.query if model.has_query else None
    at = next((at for at, statement in enumerate(block.statements) if statement is query), None)
    if at is None:
        at = next((at for at, (text, *_) in enumerate(block.statements) if "@INSERT_SEED" in text.upper()), None)
    model.run_before(block.statements[:at])
    if model.has_query and not query:
        model.session.recorder.report(model.place, GapCode.SYNTAX_ERROR, "this model has no query")
    model.build(model.query_rows([query]) if query else None, audits)
    model.run_after(block.statements[at + 1 :] if at is not None else ())


def _read_python(project: Project) -> None:
    """A module may make any number of models, by calling its decorator in a loop or by blueprints."""
    module, planned = project.module(project.context.text), list[_Planned]()
    for defined in module.models:
        properties = defined.properties
        for variables in _python_blueprints(project, defined):
            session = _session_for(project, properties.get("dialect"), text_of(properties.get("gateway")), variables)
            model = Model(session, properties, defined.place, "VIEW" if properties.get("is_sql") is True else "FULL")
            planned.append((model, partial(_record_python, defined)))
    if module.models:
        _record_all(project, planned)
    elif module.macros:
        project.context.skip("macros of SQLMesh, which are read where models call them")
    else:
        project.context.decline()


def _python_blueprints(project: Project, defined: DefinedModel[Frame]) -> list[dict[str, Any]]:
    if (stated := defined.properties.get("blueprints")) is None:
        return [{}]
    if text := text_of(stated):
        return blueprints_in(text, Session(project).macros) or [{}]
    return [{str(key).lower(): value for key, value in mapping(one).items()} for one in listed(stated)] or [{}]


def _record_python(defined: DefinedModel[Frame], model: Model) -> None:
    session, recorder = model.session, model.session.recorder
    model.run_before()
    result = defined.run(session.macros.invocation())
    if isinstance(result, Frame):
        plan = Select(recorder.needs(result).read(model.place.line), (Star(model.place.line, span=model.place),))
        model.build(Rows(plan, model.place, result.basis))
        recorder.add(recorder.here(0), result.gaps_if_stored)
    else:
        if not result or any(recorder.holes.is_whole(text.strip()) for text in result):
            recorder.report(model.place, GapCode.DYNAMIC_SQL, "the query of this model could not be worked out")
        queries = [session.macros.from_python(text, model.place).stripped("; \n\t") for text in result]
        model.build(model.query_rows(Statement(text, is_query=True) for text in queries))
    model.run_after()


def _session_for(project: Project, dialect: object, gateway: Text | None, variables: dict[str, Any]) -> Session:
    """A blueprint may choose the gateway, which has variables of its own."""
    session = Session(project, dialect, variables=variables)
    return Session(project, dialect, unquoted(session.macros.expand(gateway)), variables) if gateway else session


def _record_all(project: Project, planned: Sequence[_Planned]) -> None:
    """A file's only model is the file's job. Each of several is a job of its own name."""
    recorder = project.recorder
    if not project.loads(project.context.path):
        project.context.skip("a model that SQLMesh does not load: it is outside `models`, or ignored")
        return
    enabled = [(model, record) for model, record in planned if model.is_enabled]
    if planned and not enabled:
        project.context.skip("disabled in SQLMesh")
    for model, record in enabled:
        symbol = ".".join(model.name.parts) if model.name and len(planned) > 1 else ""
        with recorder.recording(recorder.named_job(symbol, "model", model.place.line)):
            recorder.job.kind = "model"
            record(model)
            project.report_damaged_config()
            model.session.report_problems()


def _read_external_models(project: Project) -> None:
    """An entry for the gateway at hand goes before one for all gateways. Those for other gateways do not count."""
    context, gateway = project.context, project.gateway()[0]
    tables = [table for table in entries(load_yaml(context.text, context.path)) if text_of(table.get("name"))]
    if not tables or (context.path.endswith("schema.yaml") and not project.config_text):
        context.decline()
        return
    context.recorder.job.kind = "declaration"
    for_all = {table["name"]: table for table in tables if not table.get("gateway")}
    for_gateway = {table["name"]: table for table in tables if str(table.get("gateway")).lower() == gateway}
    for table in (for_all | for_gateway).values():
        properties = table | {"kind": {"name": "EXTERNAL"}}
        Model(Session(project, table.get("dialect")), properties, table.place, "EXTERNAL").build(None)


def _read_config(project: Project) -> None:
    """Its job is the statements that run before and after all the models."""
    context = project.context
    if not project.config_text or project.config_text.place.file != context.path:
        context.decline()
        return
    if not project.config or "**" in project.config:
        context.gap("this config could not be followed, so its dialect and variables may be missed", 1)
    session = Session(project)
    session.macros.variables["this_env"] = "prod"
    for key in "before_all", "after_all":
        for statement in session.statements(project.with_holes(project.config.get(key))):
            session.run(statement)
    session.report_problems()
    _report_unread_models(project)
    if not context.recorder.job.steps:
        context.recorder.job.kind = "declaration"


def _report_unread_models(project: Project) -> None:
    """Nothing in their own text says that they are models, so the reader of SQL takes them."""
    context = project.context
    for file in project.files("models", ".sql") if project.infers_names else ():
        if file.strip() and project.loads(file.place.file) and not STARTS_WITH_BLOCK.match(file):
            reason = f"{file.place.file} has no MODEL block, so it is read as a query that fills no table"
            context.gap(reason, 1, GapCode.NAME_UNKNOWN)
