"""Reads dbt's `manifest.json` and `catalog.json`. A source file that has changed since wins over them."""

import hashlib
import posixpath
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from lineage_pipeline.formats.dbt.declarations import Built, DbtNode, Key, Macro, Settings, declare
from lineage_pipeline.formats.dbt.documents import listed, mapping
from lineage_pipeline.formats.dbt.layout import ProjectLocation, project_name, projects_by_name
from lineage_pipeline.formats.dbt.manifest import PROJECT_FILE
from lineage_pipeline.formats.dbt.relations import Naming, dialect_of_adapter
from lineage_pipeline.formats.dbt.withholding import python_without_data
from lineage_pipeline.sdk.model import Basis, Column, Confidence, DatasetKind, GapCode, ReadOptions, Unread
from lineage_pipeline.sdk.plans import (
    Change,
    Declaration,
    Define,
    FileFacts,
    Join,
    Joined,
    Name,
    Read,
    Run,
    Select,
    Step,
    Write,
    WriteMode,
)
from lineage_pipeline.sdk.recording.builder import FactsBuilder, UnitHeader
from lineage_pipeline.sdk.redaction import mask
from lineage_pipeline.sdk.source_text import SourceText, Span
from lineage_pipeline.sdk.sql.dialects import dialect_named
from lineage_pipeline.sdk.sql.literals import readable, template_without_data
from lineage_pipeline.sdk.tree import Tree

COMPILED = Basis(Confidence.INFERRED, "as dbt compiled it for its manifest")
_BUILT_KINDS = ("model", "seed", "snapshot")
_KEYS_READ = (
    "unique_id", "resource_type", "package_name", "name", "version", "database", "schema", "alias", "identifier",
    "description", "language", "original_file_path", "checksum", "depends_on",
)  # fmt: skip


def read(text: str, options: ReadOptions, tree: Tree, place: ProjectLocation) -> FileFacts:
    try:
        document = mapping(msgspec.json.decode(text))
    except (msgspec.DecodeError, RecursionError):
        return FileFacts(unread=Unread("it is not valid JSON", GapCode.SYNTAX_ERROR))
    metadata = mapping(document.get("metadata"))
    version = str(metadata.get("dbt_schema_version"))
    if "/manifest/" in version and place.project is None and _is_project_here(metadata.get("project_name"), tree):
        return FileFacts(unread=Unread("a published copy of a dbt project that is read from its source"))
    if "/manifest/" in version and place.kind != "package":
        return _Manifest(document, options, tree, place).facts()
    if "/catalog/" in version and place.kind != "package":
        return _catalog(document, options, tree)
    return FileFacts(unread=Unread("settings or data"))


def _is_project_here(name: object, tree: Tree) -> bool:
    folders = map(posixpath.dirname, tree.find(PROJECT_FILE))
    return name is not None and any(project_name(tree, folder) == name for folder in folders)


def needed_parts(artifact: Settings) -> Settings:
    """An artifact as a service's is stored until it is read. The rest is large, and holds tests' rows and settings."""
    metadata = mapping(artifact.get("metadata"))
    dialect = dialect_of_adapter(metadata.get("adapter_type"))

    def needed(node: Settings) -> Settings:
        return {key: node[key] for key in _KEYS_READ if key in node} | {
            "config": {"materialized": mapping(node.get("config")).get("materialized")},
            "compiled_code": _code(node, "compiled_code", dialect),
        }

    nodes, sources = mapping(artifact.get("nodes")), mapping(artifact.get("sources"))
    is_catalog = "/catalog/" in str(metadata.get("dbt_schema_version"))
    return {
        "metadata": {key: metadata.get(key) for key in ("dbt_schema_version", "adapter_type", "project_name")},
        "nodes": {name: needed(node) for name, node in nodes.items() if node.get("resource_type") in _BUILT_KINDS},
        "sources": sources if is_catalog else {name: needed(source) for name, source in sources.items()},
    }


def _code(node: Settings, key: str, dialect: str | None) -> str | None:
    if (code := _text(node, key)) and node.get("language") == "python":
        return str(python_without_data(SourceText.written(code)))
    return code and template_without_data(code, dialect_named(dialect))


def _dialect(metadata: Settings, options: ReadOptions) -> str | None:
    stated = None if options.dialect_detected else options.dialect
    return stated or dialect_of_adapter(metadata.get("adapter_type")) or options.dialect


def _catalog(document: Settings, options: ReadOptions, tree: Tree) -> FileFacts:
    """Only sources are taken from it: the columns of a model are those of its SQL as it is now."""
    try:
        manifest = msgspec.json.decode(tree.text(posixpath.join(posixpath.dirname(tree.path), "manifest.json")) or "{}")
    except (msgspec.DecodeError, RecursionError):
        manifest = {}
    dialect = _dialect(mapping(mapping(manifest).get("metadata")), options)
    builder, naming, steps = FactsBuilder("", options), Naming(dialect), list[Step]()
    for source in map(mapping, mapping(document.get("sources")).values()):
        table, listing = mapping(source.get("metadata")), map(mapping, mapping(source.get("columns")).values())
        columns = tuple(
            Column(
                naming.column(mask(str(column.get("name")))),
                mask(str(column.get("type")).lower()),
                _text(column, "comment"),
            )
            for column in sorted(listing, key=lambda column: column.get("index") or 0)
        )
        name = Name(naming.parts(*(_text(table, key) for key in ("database", "schema", "name"))), 1)
        steps.append(Define(1, name, columns=columns, documented=True, description=_text(table, "comment")))
    builder.unit(UnitHeader("declaration"), builder.body(steps, dialect))
    return builder.facts()


class _Manifest:
    def __init__(self, document: Settings, options: ReadOptions, tree: Tree, place: ProjectLocation) -> None:
        self._document, self._tree, self._folder = document, tree, place.project
        self._metadata = mapping(document.get("metadata"))
        self._dialect = _dialect(self._metadata, options)
        self._naming = Naming(self._dialect)
        self._builder = FactsBuilder("", options)
        self._projects = {} if self._folder is None else projects_by_name(tree, self._folder)
        self._everything = {**mapping(document.get("nodes")), **mapping(document.get("sources"))}

    def facts(self) -> FileFacts:
        declarations, changed = list(self._macros()), list[str]()
        for node in map(mapping, mapping(self._document.get("nodes")).values()):
            if node.get("resource_type") not in _BUILT_KINDS:
                continue
            text = self._source_of(node)
            if text is None and not self._is_own(node):
                declarations += self._stand_in(node)
            elif text is not None and _is_unchanged(node, text):
                built = Built(*self._names(node), _code(node, "compiled_code", self._dialect))
                key = Key.built(node.get("package_name"), node.get("name"), node.get("version"))
                declarations.append(declare(key, built))
            else:
                changed.append(str(node.get("original_file_path")))
        if changed:
            reason = f"it is older than the source: {len(changed):,} of its files have changed, such as {min(changed)}"
            self._builder.note(GapCode.ARTIFACT_STALE, 0, f"{reason}. A catalog.json beside it may be as old")
        return replace(self._builder.facts(), declarations=tuple(declarations))

    def _is_own(self, node: Settings) -> bool:
        package = str(node.get("package_name"))
        is_here = self._projects.get(package) == self._folder
        return self._folder is not None and (is_here or self._metadata.get("project_name") in (None, package))

    def _source_of(self, node: Settings) -> str | None:
        if self._folder is None:
            return None
        package = str(node.get("package_name"))
        installed = posixpath.join(self._folder, "dbt_packages", package)
        folder = self._projects.get(package, self._folder if self._is_own(node) else installed)
        return self._tree.text(posixpath.join(folder, str(node.get("original_file_path")).replace("\\", "/")))

    def _macros(self) -> Iterator[Declaration]:
        """Those of packages, which need not be installed then."""
        for macro in map(mapping, mapping(self._document.get("macros")).values()):
            package, text = str(macro.get("package_name")), _text(macro, "macro_sql") or ""
            is_dbts_own = package in ("dbt", f"dbt_{self._metadata.get('adapter_type')}")
            if self._folder is not None and not (is_dbts_own or self._is_own(macro)) and "macro" in text[:12]:
                yield declare(
                    Key.macro(macro.get("name")), Macro(_code(macro, "macro_sql", self._dialect) or "", package)
                )

    def _names(self, node: Settings) -> tuple[str | None, str | None, str]:
        identifier = _text(node, "alias") or _text(node, "identifier") or _text(node, "name") or ""
        return _text(node, "database"), _text(node, "schema"), identifier

    def _stand_in(self, node: Settings) -> Iterator[Declaration]:
        """A node whose file is not here has the lineage of its compiled SQL, or else of its parents."""
        materialized, symbol = mapping(node.get("config")).get("materialized"), str(node.get("unique_id"))
        if materialized == "ephemeral":
            return
        name, code = Name(self._naming.parts(*self._names(node)), 1), _code(node, "compiled_code", self._dialect)
        sql = SourceText.generated(code, Span(1)) if code and node.get("language") != "python" else None
        rows = self._builder.sql(self._dialect).query(sql) if sql else None
        kind = DatasetKind.VIEW if materialized == "view" else DatasetKind.TABLE
        steps: list[Step] = [Define(1, name, kind, complete=False, rows=rows, description=_text(node, "description"))]
        if rows is None and (
            parents := [Read(Name(fromkey, 1)) for fromkey in dict.fromkeys(self._parents(node, set()))]
        ):
            joined = Select(Join(parents[0], tuple(Joined(parent, 1) for parent in parents[1:])), ())
            steps.append(Run(1, Change((Write(name, WriteMode.INSERT, joined),))))
            self._builder.note(GapCode.TEMPLATE_HOLE, 0, f"{symbol} has no compiled SQL, so only its parents are known")
        body = replace(self._builder.body(steps, self._dialect, COMPILED), snippets={1: symbol})
        self._builder.unit(UnitHeader("model", symbol, sql=code and readable(code)), body)
        found = DbtNode(str(node.get("package_name")), f"{self._tree.path}#{symbol}", *self._names(node))
        yield declare(Key.node(node.get("name")), found)

    def _parents(self, node: Settings, seen: set[str]) -> Iterator[tuple[str, ...]]:
        for name in map(str, listed(mapping(node.get("depends_on")).get("nodes"))):
            parent = mapping(self._everything.get(name))
            if parent and mapping(parent.get("config")).get("materialized") != "ephemeral":
                yield self._naming.parts(*self._names(parent))
            elif name not in seen:
                seen.add(name)
                yield from self._parents(parent, seen)


def _is_unchanged(node: Settings, text: str) -> bool:
    """dbt hashes a file without the blanks around it. That of a large seed, or of YAML, says nothing of the text."""
    checksum = mapping(node.get("checksum"))
    if checksum.get("name") != "sha256" or str(node.get("original_file_path")).endswith((".yml", ".yaml")):
        return True
    spellings = (variant for lines in (text, text.replace("\n", "\r\n")) for variant in (lines, lines.strip()))
    return checksum.get("checksum") in {hashlib.sha256(spelling.encode()).hexdigest() for spelling in spellings}


def _text(values: Settings, key: str) -> str | None:
    return mask(value) or None if isinstance(value := values.get(key), str) else None
