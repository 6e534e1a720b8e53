"""Gives values to the settings that code reads: from its settings files and templates."""

import ast
import posixpath
import re
import tomllib
from collections import ChainMap
from dataclasses import dataclass
from functools import lru_cache

from lineage_pipeline.formats.code.python.frames.pandas_frame import Pandas
from lineage_pipeline.formats.code.python.frames.storage import read_from
from lineage_pipeline.formats.code.python.libraries.definitions import (
    Definitions,
    describes_pipelines,
    located,
    note_definitions,
)
from lineage_pipeline.formats.code.python.libraries.files import content_of, for_production
from lineage_pipeline.formats.code.python.values import (
    COMPLETE,
    MISSING,
    Call,
    CompleteDict,
    CompleteList,
    Unknown,
    Value,
    merged,
)
from lineage_pipeline.sdk.datasets.queries import file_text, names_sql_file
from lineage_pipeline.sdk.documents import dig, key_path, load_json, load_yaml
from lineage_pipeline.sdk.files.paths import code_file
from lineage_pipeline.sdk.model import Unparsable
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.templating import expand
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

_MOST_VALUES = 50_000
_CHARACTERS_FOR_A_STEP = 5
# A file with more entries than this is a list of definitions, if its keys describe pipelines.
_MANY_ENTRIES = 50
_DOCUMENT_START = re.compile(r"^---[ \t]*$", re.MULTILINE)
_JVM_SEPARATORS = (("File", "separator"), ("File", "separatorChar"), ("Path", "SEPARATOR"))
_LOADERS = {"load", "safe_load", "full_load", "loads", "unsafe_load"}
_DJANGO_SETTINGS = r"(?:^|/)settings(?:/(?:base|common|prod|production|__init__))?\.py$"
_REFERENCE = r"\$\{([\w.]+)\}"


@dataclass
class _Latest:
    """The document that one file's code has loaded last, and the settings in it."""

    document: Value = None
    settings: Value = None


def rule(callee: Unknown, call: Call) -> Value:
    name, path = callee.name, callee.path
    if name in _LOADERS and path.startswith(("yaml.", "json.", "ruamel.", "omegaconf.", "simplejson.")):
        given = call.get(0, "stream", "fp")
        if name == "loads" and isinstance(given, CompleteDict | CompleteList):  # As a file has an Airflow Variable.
            return given
        text = file_at(given, call) if path.startswith("omegaconf.") else content_of(given, call)
        return settings_in(text, call, is_json="json." in path) if text is not None else MISSING
    if name in _LOADERS and path.startswith(("toml.", "tomllib.", "tomli.", "tomlkit.")):
        given = call.get(0)
        text = file_at(given, call) if name == "load" and isinstance(given, Text) else content_of(given, call)
        return MISSING if text is None else _toml_document(text, call)
    if name in ("load_all", "safe_load_all") and (text := content_of(call.get(0), call)) is not None:
        documents = (settings_in(part, call) for part in yaml_documents(text))
        return [document for document in documents if document is not MISSING]
    if name == "read" and (entry := _catalog_entry(callee.parent, call)) is not None:
        return Pandas(read_from(entry, call))
    if name == "render" and (template := _template(callee, call)) is not None:
        return _rendered(template, call.get(0), call)
    if name == "render_template" and isinstance(template := call.get(0, "content"), Text) and callee.parent:
        # As an Airflow task does it, which has its params and macros at hand.
        template = file_at(template, call) if names_sql_file(template) else template
        return _rendered(template, call.get(1, "context"), call, call.recorder.job.variables) if template else MISSING
    return MISSING


def attribute(value: Unknown, at: Call) -> Value:
    if value.name == "urlpath" and (entry := _catalog_entry(value.parent, at)) is not None:
        return entry
    if value.parent and value.parent.name in ("os", "path") and value.name in ("pardir", "sep", "curdir"):
        return Text({"pardir": "..", "sep": "/", "curdir": "."}[value.name], at.place)
    if value.parent and (value.parent.name, value.name) in _JVM_SEPARATORS:
        return Text("/", at.place)
    return value


def of_django(value: Unknown, at: Call) -> Value:
    """A string in the project's settings, where production's and the common ones agree. Else None."""
    if value.parent is None or value.parent.path != "django.conf.settings" or classify(value.name) is Naming.SECRET:
        return None
    tree = at.recorder.tree
    paths = [path for path in tree.matching(_DJANGO_SETTINGS) if f"\n{value.name} =" in f"\n{tree.text(path)}"]
    name = ast.Name(value.name, lineno=1, col_offset=0, end_lineno=1, end_col_offset=0)
    found = [at.machine.evaluate_in(path, [name], at) for path in paths]
    is_agreed = found and all(isinstance(text, Text) and text == found[0] for text in found)
    return found[0].weakened(CONSTANT_ELSEWHERE) if is_agreed else None


def _catalog_entry(entry: Unknown | None, call: Call) -> Value:
    """The path that an Intake catalog gives for a source."""
    opened = entry.call_of("open_catalog") if entry else None
    text = file_at(opened.get(0), opened) if opened and opened.args else None
    if entry is None or text is None:
        return None
    name = entry.called.get(0) if entry.name == "__getitem__" and entry.called else entry.name
    return dig(settings_in(text, call), "sources", str(name), "args", "urlpath")


def file_at(path: Value, call: Call) -> Text | None:
    written = for_production(located(call.as_text(path), call), call)
    found = code_file(call.recorder, written, call.place)
    return file_text(call.recorder, found) if found and not _is_of_other_code(written, found, call) else None


def _is_of_other_code(written: str, found: str, call: Call) -> bool:
    """Whether only its name fits, and it lies beside another program. Many have a `config.ini` that Git ignores."""
    folder, name = posixpath.split(found)
    is_named = f"{posixpath.basename(folder)}/{name}".lower() in written.replace("\\", "/").lower()
    is_above = any(file.startswith(f"{folder}/") for file in (call.place.file, call.recorder.tree.path))
    if not folder or is_named or is_above or "zqhole" in written:
        return False
    return any(posixpath.dirname(script) == folder for script in call.recorder.tree.below(folder, ".py"))


def settings_in(text: Text, call: Call, *, is_json: bool = False) -> Value:
    """What a YAML or JSON document holds. MISSING if it does not parse."""
    try:
        root = _parsed_file(text, text.runs, text.basis, is_json) if text.whole_file else _parsed(text, is_json)
    except Unparsable:
        return MISSING
    return _as_settings(root, text, call)


def _parsed(text: Text, is_json: bool) -> Value:
    return (load_json if is_json else load_yaml)(text, text.place.file)


@lru_cache(maxsize=4)
def _parsed_file(text: Text, _runs: object, _basis: object, is_json: bool) -> Value:
    """Many projects load their settings anew in each function. Equal texts may differ in their places."""
    return _parsed(text, is_json)


def yaml_documents(text: Text) -> list[Text]:
    """The documents of a file, which lines of `---` separate."""
    ends = [found.span() for found in _DOCUMENT_START.finditer(text)]
    starts = [0, *(end for _, end in ends)]
    parts = map(text.part, starts, [*(start for start, _ in ends), len(text)])
    return [part for part in parts if part.strip()]


def _toml_document(text: Text, call: Call) -> Value:
    """The parser tells no places, so each string is cited where it is next found in quotes."""
    position = 0

    def placed(value: Value) -> Value:
        nonlocal position
        if isinstance(value, dict):
            return {Text(key, text.place_at(position)): placed(member) for key, member in value.items()}
        if isinstance(value, list):
            return [placed(member) for member in value]
        if not isinstance(value, str):
            return value if isinstance(value, int | float) else Unknown("date")
        quoted = (text.find(f"{quote}{value}{quote}", start) for start in (position, 0) for quote in "\"'")
        start = next((at + 1 for at in quoted if at >= 0), text.find(value, position))
        position = max(start, position)
        return text.part(start, start + len(value)) if start >= 0 else Text(value, text.place_at(position))

    try:
        return _as_settings(placed(tomllib.loads(text)), text, call)
    except tomllib.TOMLDecodeError:
        return MISSING


def _longest_collection(value: Value, depth: int = 3) -> int:
    """How many entries there are in the list, or in all the lists, that a loop would go through."""
    members = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    inner = sum(_longest_collection(member, depth - 1) for member in members) if depth else 0
    return max(len(members), inner)


def _as_settings(root: Value, text: Text, call: Call) -> Value:
    file, most = text.whole_file, _MOST_VALUES
    if file in call.machine.state(Definitions).counted:  # Parsing it again is work that earns no more budget.
        call.machine.spend(len(text) // _CHARACTERS_FOR_A_STEP)
    if file in call.machine.state(Definitions).files:
        note_definitions(file or "", _longest_collection(root), call)
    elif file and (count := _longest_collection(root)) > _MANY_ENTRIES and describes_pipelines(text):
        note_definitions(file, count, call)
        most += len(text)
    latest = call.machine.state(_Latest)
    if latest.document is not root:
        with call.machine.outside_branches():
            latest.document, latest.settings = root, _converted(root, text, call, most)
    return _copied(latest.settings)


def _copied(settings: Value) -> Value:
    """Code may change what it has loaded."""
    if isinstance(settings, dict):
        return CompleteDict(
            {key: _copied(value) if isinstance(value, COMPLETE) else value for key, value in settings.items()}
        )
    return CompleteList(map(_copied, settings)) if isinstance(settings, list) else settings


def _converted(root: Value, text: Text, call: Call, most: int) -> Value:
    room = iter(range(most))

    def as_setting(value: Value, parent: Value = None, keys: tuple[object, ...] = ()) -> Value:
        if next(room, None) is None:
            return Unknown("setting")
        if isinstance(value, dict):
            settings = CompleteDict()
            for key, setting in value.items():
                call.machine.store(settings, as_setting(key), as_setting(setting, value, (*keys, key)))
            return settings
        if isinstance(value, Text):
            value = _with_references(value, root, parent, call).weakened(CONSTANT_ELSEWHERE)
            value.settings = origin(text.whole_file, keys) if text.whole_file else frozenset()
        if isinstance(value, list):
            return CompleteList(as_setting(item, None, (*keys, index)) for index, item in enumerate(value))
        return value

    return as_setting(root)


def origin(file: str, keys: tuple[object, ...]) -> frozenset[str]:
    """The file, and the job that a value is if it is SQL. A statement may be written as a list of its lines."""
    names = (keys, keys[:-1]) if keys[-1:] == (0,) else (keys,)
    return frozenset({file, *(f"{file}#{key_path(name)}" for name in names if name)})


def _with_references(value: Text, root: Value, parent: Value, call: Call, depth: int = 3) -> Text:
    """`${a.b}` is another setting of the file, and `${.b}` one beside it, as OmegaConf has it; else a hole."""

    def referred(name: str) -> Text:
        *outer, last = name.lstrip(".").split(".")
        holder = dig(parent if name.startswith(".") else root, *outer)
        if isinstance(found := dig(holder, last), Text) and depth and classify(last) is not Naming.SECRET:
            return _with_references(found, root, holder, call, depth - 1)
        return call.recorder.hole(name, value.place)

    if "${" not in value:
        return value
    return value.substituted((*found.span(), referred(found[1])) for found in re.finditer(_REFERENCE, value))


def _template(callee: Unknown, call: Call) -> Text | None:
    if made := callee.call_of("Template", "from_string"):
        return content_of(made.get(0), call)
    named = callee.call_of("get_template")
    return file_at(named.get(0), call) if named else None


def _rendered(template: Text, context: Value, call: Call, outer: dict[str, Value] | None = None) -> Value:
    """A test that is not known gives a text for each of its sides."""
    given = template_variables(context, call) | template_variables(dict(call.kwargs), call)
    variables = ChainMap(given, {} if outer is None else outer)
    if template.whole_file and names_sql_file(template.whole_file) and not call.recorder.muted:
        call.recorder.builder.note_rendering(template.whole_file, template, variables)
    renderings = expand(template, variables, call.recorder.holes, "").renderings
    return merged([Text(rendering, rendering.runs, CONSTANT_ELSEWHERE) for rendering in renderings], call)


def template_variables(values: Value, call: Call, prefix: str = "") -> dict[str, Value]:
    """What is known of them, by dotted name."""
    found: dict[str, Value] = {}
    for key, value in values.items() if isinstance(values, dict) else ():
        if isinstance(value, Unknown) and value.name == "Param" and value.called:
            value = value.called.get(0, "default")
        if isinstance(value, dict):
            found |= template_variables(value, call, f"{prefix}{key}.") if prefix.count(".") < 4 else {}
        elif isinstance(value, list) and all(isinstance(item, str | int) for item in value):
            found[f"{prefix}{key}"] = [_as_variable(item) for item in value]
        elif isinstance(value, str | int | float):
            found[f"{prefix}{key}"] = value if isinstance(value, bool) else _as_variable(value)
    return found


def _as_variable(value: object) -> str:
    """A name keeps its place, where it can be edited. A template is trusted alike whatever fills it."""
    return Text(value, value.runs) if isinstance(value, Text) else str(value)
