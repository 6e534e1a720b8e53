"""The values that a project gives its scripts' placeholders, in a `.sqlproj` or Flyway's or Liquibase's settings."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from lineage_pipeline.sdk.documents import Element, load_xml, load_yaml, section
from lineage_pipeline.sdk.model import Unparsable
from lineage_pipeline.sdk.redaction import is_personal_value
from lineage_pipeline.sdk.text import Text
from lineage_pipeline.sdk.tree import Tree

Values = dict[str, Text]

_FLYWAY_SCRIPT = re.compile(r"(?:[VB]\d[\d._]*|R|(?:before|after)[A-Z]\w*?)(?:__.*)?\.sql")
_LIQUIBASE_SCRIPT = re.compile(r"\s*--\s*liquibase formatted sql", re.IGNORECASE)
_SPRING_FILES = ("application.properties", "application.yml", "application.yaml")
_FLYWAY_FILES = ("flyway.conf", "flyway.toml", "flyway.properties", *_SPRING_FILES)
_LIQUIBASE_FILES = ("liquibase.properties", *_SPRING_FILES)
_MAIN_CHANGELOGS = ("db.changelog-master.xml", "changelog-master.xml", "master.xml", "changelog.xml")
_FLYWAY_KEY = re.compile(r"(?:spring\.)?flyway\.(?:placeholders\.(\w+)|(default-?[sS]chema))")
_LIQUIBASE_KEY = re.compile(r"(?:parameter|spring\.liquibase\.parameters)\.([\w.]+)")
_SETTING = re.compile(
    r"""^[ \t]*(?:\[(?P<table>[\w.]+)\]|(?P<key>[\w.-]+)[ \t]*[=:][ \t]*["']?(?P<value>[^\s"']+))""", re.M
)
_PROPERTY = re.compile(r"""^--\s*property\s+name:"?([\w.]+)"?\s+value:"?([^\s"]+)""", re.MULTILINE)
_SET_BY_SCRIPT = re.compile(r"^\s*:setvar\s+(\w+)", re.IGNORECASE | re.MULTILINE)
# A plain name, or Spring's `${VARIABLE:name}`.
_NAME = re.compile(r"([\w\[][\w.\\\]\[ -]*)|\$\{[\w.]+:([\w.-]+)\}")


def project_placeholders(sql: str, tree: Tree) -> Values:
    if "$(" in sql and (values := _of_database_project(tree)):
        own = {name.lower() for name in _SET_BY_SCRIPT.findall(sql)}
        return {name: value for name, value in values.items() if name.lower() not in own}
    if _LIQUIBASE_SCRIPT.match(sql):
        text = Text.written(sql)
        own_values = _names((found[1], text.group(found, 2)) for found in _PROPERTY.finditer(sql))
        return own_values | _nearest(tree, _MAIN_CHANGELOGS, _changelog_properties) | liquibase_parameters(tree)
    if _FLYWAY_SCRIPT.fullmatch(posixpath.basename(tree.path)):
        return _nearest(tree, _FLYWAY_FILES, _flyway_placeholders)
    return {}


def liquibase_parameters(tree: Tree) -> Values:
    return _nearest(tree, _LIQUIBASE_FILES, _liquibase_parameters)


def _nearest(tree: Tree, file_names: Iterable[str], read: Callable[[str, str], Values]) -> Values:
    """From the nearest files that give any. A value on which they disagree is not known."""
    by_nearness: dict[int, list[Values]] = {}
    for path in (path for name in file_names for path in tree.find(name)):
        if _could_configure(path, tree.path) and (values := read(tree.text(path) or "", path)):
            by_nearness.setdefault(len(posixpath.commonpath([f"/{path}", f"/{tree.path}"])), []).append(values)
    files = by_nearness[max(by_nearness)] if by_nearness else []
    merged = {name: value for values in files for name, value in values.items()}
    return {name: value for name, value in merged.items() if all(values.get(name, value) == value for values in files)}


def _could_configure(settings: str, script: str) -> bool:
    """It lies in a folder above the script, or in a `conf` folder there. Another project's settings do not count."""
    home = re.sub(r"(?:^|/)(?:conf|config|configs)$", "", posixpath.dirname(settings))
    return not home or script.startswith(f"{home}/")


def _of_database_project(tree: Tree) -> Values:
    above = [path for path in tree.below("", ".sqlproj") if tree.path.startswith(path[: path.rfind("/") + 1])]
    path = max(above, key=lambda path: path.count("/"), default=None)
    return _sqlcmd_variables(tree.text(path) or "", path) if path else {}


@lru_cache(maxsize=8)  # Each script of a project asks, and the file lists them all.
def _sqlcmd_variables(xml: str, path: str) -> Values:
    """A reference to another project names that project's database, whatever the variable's default is."""
    try:
        project = load_xml(xml, path)
    except Unparsable:
        return {}
    defaults = (
        (variable.get("Include"), default.text)
        for variable in project.descendants("SqlCmdVariable")
        for default in variable.children("DefaultValue")
    )
    return (
        _names(_referenced(project, "ArtifactReference"))
        | _names(defaults)
        | _names(_referenced(project, "ProjectReference"))
    )


def _referenced(project: Element, kind: str) -> Iterator[tuple[str, Text]]:
    for reference in project.descendants(kind):
        if file := re.search(r"([^\\/]+)\.\w+$", reference.get("Include")):
            name = reference.attribute("Include").group(file, 1)
            yield from ((variable.text.strip(), name) for variable in reference.children("DatabaseSqlCmdVariable"))


@lru_cache(maxsize=8)
def _changelog_properties(xml: str, path: str) -> Values:
    with suppress(Unparsable):
        properties = load_xml(xml, path).children("property")[::-1]
        return _names((item.get("name"), item.attribute("value")) for item in properties if not item.get("dbms"))
    return {}


@lru_cache(maxsize=8)
def _flyway_placeholders(text: str, path: str) -> Values:
    keys = ((_FLYWAY_KEY.fullmatch(key), value) for key, value in _settings(text, path) if "flyway" in text)
    return _names((key[1] or "defaultSchema", value) for key, value in keys if key)


@lru_cache(maxsize=8)
def _liquibase_parameters(text: str, path: str) -> Values:
    keys = ((_LIQUIBASE_KEY.fullmatch(key), value) for key, value in _settings(text, path))
    return _names((key[1], value) for key, value in keys if key)


def _settings(text: str, path: str) -> Iterator[tuple[str, Text]]:
    """Of a properties, TOML or YAML file, each under its whole dotted key."""
    if path.endswith((".yml", ".yaml")):
        with suppress(Unparsable):
            yield from _flattened("", load_yaml(text, path))
        return
    placed, table = Text.written(text, file=path), ""
    for found in _SETTING.finditer(text):
        if found["table"]:
            table = f"{found['table']}."
        else:
            yield table + found["key"], placed.group(found, "value")


def _flattened(prefix: str, settings: object) -> Iterator[tuple[str, Text]]:
    for key, value in section(settings).items():
        if isinstance(value, Text):
            yield f"{prefix}{key}", value
        elif prefix.count(".") < 3:  # No key that matters lies deeper.
            yield from _flattened(f"{prefix}{key}.", value)


def _names(settings: Iterable[tuple[str, Text]]) -> Values:
    values = ((str(name), value.stripped()) for name, value in settings)
    matches = ((name, value, _NAME.fullmatch(value)) for name, value in values if not is_personal_value(value))
    return {name: value.group(found, found.lastindex or 0) for name, value, found in matches if found}
