"""Lowers a dbt task when it links."""

import posixpath
import re
from collections.abc import Callable
from urllib.parse import quote

from lineage_pipeline.formats.dbt import descriptions
from lineage_pipeline.formats.dbt.declarations import Key, Settings, Task
from lineage_pipeline.formats.dbt.documents import listed, mapping, named
from lineage_pipeline.formats.dbt.graph import GraphVariable
from lineage_pipeline.formats.dbt.mentions import lower_entries, lower_query
from lineage_pipeline.formats.dbt.nodes import lower_node
from lineage_pipeline.formats.dbt.projects import merged
from lineage_pipeline.formats.dbt.storing import decode
from lineage_pipeline.formats.dbt.workshop import Workshop
from lineage_pipeline.sdk.late_units import Lowered, Surroundings
from lineage_pipeline.sdk.model import LITERAL, DatasetKind, GapCode, ReferenceRole, Role
from lineage_pipeline.sdk.plans import Define, Item, Location, Mention, Plan, Read, Ref, Select, Step, query
from lineage_pipeline.sdk.source_text import SourceText, Span
from lineage_pipeline.sdk.templating import TemplateFailure, as_text, concatenated, printed

# A path, alone or as the first argument of a function that reads it. A stage is none.
_EXTERNAL_PATH = re.compile(r"(?:\w+\(\s*)?'([^'@]+)'.*|([^'@(]+)", re.DOTALL)


def lower(body: bytes, surroundings: Surroundings) -> Lowered:
    shop = Workshop(decode(body, Task), surroundings)
    shop.context.names["graph"] = GraphVariable(shop)
    return _LOWERINGS.get(shop.task.kind, lower_node)(shop)


def _hook(shop: Workshop) -> Lowered:
    return shop.finish(shop.hooks(shop.task.settings["hooks"], shop.task.line))


def _source(shop: Workshop) -> Lowered:
    """YAML lists the columns that someone has described, which need not be all."""
    task = shop.task
    source, table = task.settings["source"], task.settings["table"]
    inherited = shop.projects.configs(
        "sources", (shop.projects.own.name, *task.folders, str(source["name"]), str(table["name"]))
    )
    config = merged(inherited[0], descriptions.config_of(source), descriptions.config_of(table), inherited[1])
    if str(shop.context.value(config.get("enabled"))).lower() == "false":
        return shop.finish([])
    relation = shop.source_relation(task.settings)
    written = [table[key] for key in ("identifier", "name") if table.get(key) is not None]
    name, *other_names = (shop.literally(relation, _span_of(text, shop), text) for text in written)
    columns = [column for column in named(table.get("columns")) if "." not in str(column["name"])]
    definition = Define(
        task.line,
        name,
        columns=tuple(descriptions.columns(table, shop)),
        column_spans=tuple(shop.placed(as_text(column["name"]), task.line).stripped('"`').span() for column in columns),
        complete=False,
        documented=True,
        description=descriptions.description(table, shop),
        locations=_files_of(table, config, shop),
        annotations=descriptions.annotations(config, shop),
    )
    spelled = (name for name in other_names if name.span and name.span.copied_from)
    mentions = (Mention(task.line, name, role=ReferenceRole.DEFINITION) for name in spelled)
    return shop.finish([definition, *mentions], snippets={task.line: f"- name: {table['name']}"})


def _span_of(value: object, shop: Workshop) -> Span:
    return value.span() if isinstance(value, SourceText) else Span(shop.task.line)


def _files_of(table: Settings, config: Settings, shop: Workshop) -> tuple[Location, ...]:
    """Where an external source lies, as dbt-external-tables or dbt-duckdb has it."""
    duckdb = (mapping(config.get("meta")) | config).get("external_location")
    text = str(shop.context.value(mapping(table.get("external")).get("location") or duckdb) or "")
    name = str(table["name"])
    text = text.replace("{name}", name).replace("{identifier}", str(table.get("identifier", name)))
    if not (found := _EXTERNAL_PATH.fullmatch(text)):
        return ()
    path = found[1] or found[2]
    path = path if "://" in path else posixpath.normpath(posixpath.join(shop.projects.root.folder, path))
    return (Location(path, shop.task.line),)


def _exposure(shop: Workshop) -> Lowered:
    for call in listed(shop.task.settings.get("depends_on")):
        _evaluate(shop, call)
    place = _place(shop, "exposures", shop.task.name)
    return _consumer(shop, place, DatasetKind.DASHBOARD, None, shop.feeding(place, shop.parents))


def _semantic_model(shop: Workshop) -> Lowered:
    settings, line = shop.task.settings, shop.task.line
    parts = [part for key in ("entities", "dimensions", "measures") for part in named(settings.get(key))]
    values = [text for part in parts for text in (",\n", _semantic_item(part, shop))][1:]
    code = concatenated(["select ", *(values or ["*"]), "\nfrom ", _evaluate(shop, settings.get("model"))])
    rows = shop.sql.query(printed(code, Span(line)))
    items = rows.items if isinstance(rows, Select) else ()
    snippets = {item.line: item.text or item.name for item in items if isinstance(item, Item)}
    return _consumer(
        shop, _place(shop, "semantic_models", shop.task.name), DatasetKind.SEMANTIC_TABLE, rows, snippets=snippets
    )


def _semantic_item(part: Settings, shop: Workshop) -> SourceText:
    """An entity, a dimension or a measure as an item of a SELECT, which is cited at its expression."""
    name, expression = (shop.placed(as_text(part.get(key, part["name"])), shop.task.line) for key in ("name", "expr"))
    at = expression.stripped().span()
    opening, closing = (SourceText.generated(text, at) for text in ("sum(" if "agg" in part else "(", ") as "))
    return SourceText.joined([opening, expression, closing, name.cited_at(at)])


def _metric(shop: Workshop) -> Lowered:
    """A metric is a table of one column, made from measures and from other metrics."""
    line, parameters = shop.task.line, mapping(shop.task.settings.get("type_params"))
    parameters |= mapping(parameters.get("conversion_type_params"))
    values = []
    for key in "measure", "base_measure", "conversion_measure", "numerator", "denominator", "metrics":
        for written in (as_text(mapping(item).get("name", item)) for item in listed(parameters.get(key))):
            name, span = str(written), _span_of(written, shop).cited_at(Span(line))
            model = shop.projects.first(Key.measure(name), str) if key.endswith("measure") else None
            if key.endswith("measure") and model is None:
                shop.builder.note(GapCode.REFERENCE_NOT_FOUND, line, f"no semantic model has a measure {name}")
                continue
            read = Read(_place(shop, "semantic_models", model) if model else _place(shop, "metrics", name))
            column = Item("", Ref((shop.naming.column(name),), line, (span,)), "", line)
            values.append((Role.AGGREGATION, query.Subquery(Select(read, (column,)))))
    text = shop.builder.shown(str(parameters.get("expr") or shop.task.settings.get("type", "")))
    rows = Select(None, (Item(shop.naming.column(shop.task.name), query.Compute(tuple(values)), text, line),))
    return _consumer(shop, _place(shop, "metrics", shop.task.name), DatasetKind.SEMANTIC_TABLE, rows)


def _evaluate(shop: Workshop, call: object) -> str:
    """These are calls of `ref` or `source`, written without braces."""
    if str(call).startswith("metric"):
        return ""
    code = shop.placed(as_text(call), shop.task.line)
    try:
        text = shop.context.render(code.substituted([(0, 0, "{{ "), (len(code), len(code), " }}")]))
    except TemplateFailure:
        return ""
    return "" if shop.builder.holes.occurs_in(text) or text == "None" else text


def _place(shop: Workshop, folder: str, name: str) -> Location:
    path = f"dbt://{quote(shop.projects.own.name)}/{folder}/{name}"
    shop.bases[path,] = LITERAL
    return Location(path, shop.task.line)


def _consumer(
    shop: Workshop,
    place: Location,
    kind: DatasetKind,
    rows: Plan | None,
    more: list[Step] | None = None,
    snippets: dict[int, str] | None = None,
) -> Lowered:
    task = shop.task
    description = descriptions.description(task.settings, shop)
    annotations = descriptions.annotations(descriptions.config_of(task.settings), shop)
    step = Define(task.line, place, kind, complete=False, rows=rows, description=description, annotations=annotations)
    snippets = {call.text.span().line: str(call.text) for call in shop.calls} | (snippets or {})
    snippets[task.line] = f"- name: {task.name}"
    return shop.finish([step, *(more or ())], description=description, annotations=annotations, snippets=snippets)


_LOWERINGS: dict[str, Callable[[Workshop], Lowered]] = {
    "hook": _hook,
    "properties": lower_entries,
    "test": lower_query,
    "analysis": lower_query,
    "source": _source,
    "exposure": _exposure,
    "semantic_model": _semantic_model,
    "metric": _metric,
}
