"""A made-up BI tool, whose YAML maps one to one to the semantic model. The tests install it as a plug-in."""

from lineage_pipeline.sdk import Connection, Format, Role, semantic
from lineage_pipeline.sdk.documents import entries, load_yaml, section, text_at, texts
from lineage_pipeline.sdk.expressions import Language

LANGUAGE = Language(infix=[["=", ">"], ["+", "-"], ["*", "/"]], name_quotes=[("[", "]")])


def read(text, context):
    """All files of a folder are one model."""
    paths = context.tree.below("", ".board")
    documents = {path: load_yaml(context.tree.text(path), path) for path in paths}
    own = documents[context.path]
    model = semantic.SemanticModel(
        "board",
        "Shop",
        [table(entry) for document in documents.values() for entry in entries(document, "tables")],
        [semantic.Relationship(ends[0].place, *map(field_ref, ends)) for ends in own.get("relationships", ())],
        [
            semantic.Usage(rule.place, "secure", "role", Role.FILTER, [semantic.Calculation(rule)])
            for rule in texts(own, "rules")
        ],
    )
    visuals, mentions = map(visual, entries(own, "visuals")), map(field_ref, texts(own, "translated"))
    semantic.lower(context.recorder, model, semantic.CodeReader(LANGUAGE), visuals=visuals, mentions=mentions)


def table(entry):
    fields = [
        kind(name, value(section(entry, key, name)))
        for key, kind in (("fields", semantic.ModelField), ("measures", semantic.Measure))
        for name in section(entry, key)
    ]
    return semantic.ModelTable(entry["name"], fields, [source(given) for given in entries(entry, "from")])


def source(given):
    connection = Connection(given.get("dialect"))
    if "table" in given:
        return semantic.Table(given["table"], connection)
    if "query" in given:
        return semantic.Query(given["query"], connection)
    if "file" in given:
        return semantic.File(given["file"])
    if "view" in given:
        return semantic.ModelRows(given["view"])
    if "join" in given:
        sources = {alias: source(inner) for alias, inner in given["join"].items()}
        return semantic.JoinedSources(given.place, sources, [value(key) for key in entries(given, "keys")])
    return semantic.ToolSource(given.place, "a web connector")


def value(given):
    if "column" in given:
        return semantic.SourceColumn(given["column"], given.get("of", ""), given.get("sum", False))
    if "sql" in given:
        binds = {name: field_ref(field) for name, field in section(given, "binds").items()}
        return semantic.SourceSql(given["sql"], given.get("dialect"), binds)
    if "field" in given:
        return field_ref(given["field"])
    return semantic.Calculation(given["formula"]) if "formula" in given else None


def field_ref(path):
    dot = path.index(".")
    return semantic.FieldRef(path.part(0, dot), path.part(dot + 1))


def visual(entry):
    own = [semantic.VisualField(name, semantic.Calculation(code)) for name, code in section(entry, "own").items()]
    fields = [*map(field_ref, texts(entry, "show")), *own]
    filters = [semantic.Calculation(code) for code in texts(entry, "where")]
    return semantic.Visual("Sales report", text_at(entry, "page"), entry["name"], fields, filters)


FORMATS = [Format(name="board", read=read, precision=1.0, suffixes=[".board"])]
