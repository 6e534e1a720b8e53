"""Reads the scripts that deploy a tabular model. They are JSON (TMSL), although most are saved as .xmla files."""

import posixpath
import re
from collections.abc import Iterator

from lineage_pipeline.formats.bi.build_output import is_build_output
from lineage_pipeline.formats.bi.namesakes import server_among
from lineage_pipeline.formats.bi.powerbi.model import PowerBiModel
from lineage_pipeline.formats.bi.powerbi.model_file import model_file_of
from lineage_pipeline.formats.bi.powerbi.outlines import declare_model
from lineage_pipeline.formats.bi.powerbi.project_items import ProjectItem
from lineage_pipeline.formats.bi.powerbi.tmdl import UNREAD_KEYS, TmdlNode, model_from_json
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.documents import PlacedMapping, entries, load_json, section, text_at
from lineage_pipeline.sdk.model import Connection
from lineage_pipeline.sdk.semantic import lower
from lineage_pipeline.sdk.tree import Tree

SUFFIXES = (".xmla", ".tmsl", ".asdatabase")

_DEFINING_COMMANDS = ("create", "createOrReplace", "alter")
_TARGET_KEYS = ("object", "parentObject")
_SCRIPTS = r"\.(?:xmla|tmsl)$"
_DATABASE_NAME = re.compile(r'"database"\s*:\s*\{\s*"name"\s*:\s*"([^"]*)"')


def read_script(text: str, context: Context) -> None:
    if is_build_output(context.path, context.tree):
        context.skip("a build's copy of the project")
        return
    context.recorder.is_editable = False
    root = section(load_json(text, context.path, skipped=UNREAD_KEYS))
    if "model" in root:  # A build writes the database without a command around it.
        _read_database(root, context)
        return
    commands = list(_commands(root))
    if not commands:
        context.skip("a TMSL command that defines nothing")
    for command in commands:
        if "model" in section(command, "database"):
            _read_database(section(command, "database"), context)
        else:
            _read_part(command, context)


def _read_part(command: PlacedMapping, context: Context) -> None:
    """The rest of its model is not known."""
    for kind in (key for key in command if key not in _TARGET_KEYS):
        context.gap(f"a script of one `{kind}` is read only for its SQL", text_at(command, kind, "name"))
    root = model_from_json(command)
    for owner in (root, *root.all("table")):
        for query in filter(None, (partition.get("query") for partition in owner.all("partition"))):
            context.run_sql(query, Connection("tsql"))


def _commands(script: PlacedMapping) -> Iterator[PlacedMapping]:
    yield from (section(script, name) for name in _DEFINING_COMMANDS if name in script)
    for operation in entries(script, "sequence", "operations"):
        yield from _commands(operation)


def _read_database(database: PlacedMapping, context: Context) -> None:
    read_scripted_model(text_at(database, "name"), model_from_json(section(database, "model")), context)


def read_scripted_model(database: str, root: TmdlNode, context: Context) -> None:
    name = str(database) or posixpath.splitext(posixpath.basename(context.path))[0]
    file = model_file_of(root)
    model = PowerBiModel(ProjectItem("", name, _server_of(name, context.tree)), [file])
    lower(context.recorder, model.semantic, model, mentions=file.mentions)
    declare_model(model, context)


def _server_of(database: str, tree: Tree) -> str | None:
    """None unless another script makes a database of the same name."""
    paths = [path for path in tree.matching(_SCRIPTS) if path != tree.path]
    names = (_DATABASE_NAME.search(text or "") for text in tree.texts(paths))
    namesakes = [path for path, name in zip(paths, names, strict=True) if name and name[1].lower() == database.lower()]
    return server_among(namesakes, tree.path)
