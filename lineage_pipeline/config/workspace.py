"""`lineage.yaml`: the operator's file."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Struct
from pydantic import AfterValidator, Field, PositiveInt, model_validator

from lineage_pipeline.config.folder import Folder
from lineage_pipeline.config.validation import Dialect, Document, Section, Vocabulary, validate, wrong_key
from lineage_pipeline.config.yaml_tree import YamlTree
from lineage_pipeline.model.errors import SettingsError

WORKSPACE_FILE = "lineage.yaml"
STATE_DIR = Path(".lineage", "state")


def _matching(pattern: str, cause: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(cause)
        return text

    return AfterValidator(check)


_SourceName = Annotated[str, _matching(r"\w(?:[\w/-]|\.(?!\.))*", "a source's name takes letters, digits and _ - . /")]
_VariableName = Annotated[str, _matching(r"[A-Za-z_]\w*", "must be the name of an environment variable, not its value")]


class _Schedule(Section):
    cron: str
    timezone: str = "UTC"


class _Connection(Section):
    url_env: _VariableName


class _Source(Section):
    type: Literal["folder"]
    path: Path
    dialect: Dialect | None = None
    connection: str | None = None
    config: Path | None = None
    aliases: Path | None = None
    budget: dict[str, str | None] | None = None

    @model_validator(mode="before")
    @classmethod
    def _supported_type(cls, given: Any) -> Any:
        # Ahead of the other checks, which would only complain of that type's keys.
        if isinstance(given, dict) and given.get("type") not in ("folder", None):
            raise wrong_key("type", f"this release reads only sources of type folder, not {given['type']}")
        return given


class _WorkspaceFile(Document):
    output_dir: Path = Path("lineage-out")
    output_format: Literal["openlineage", "ol-relational"] = "openlineage"
    with_static_run: bool = False
    vendor: bool = True
    merge_by_basename: bool = False
    parallel: PositiveInt | None = None
    schedule: _Schedule | None = None
    budget: dict[str, str | None] | None = None
    connections: dict[str, _Connection] = Field(default_factory=dict)
    sources: dict[_SourceName, _Source]


class Workspace(Struct, frozen=True):
    """`notices` tell of keys that are accepted but do nothing."""

    file: Path
    sources: dict[str, Folder]
    output_dir: Path
    relational: bool
    static_run: bool
    vendor: bool
    merge_by_basename: bool
    parallel: int | None
    notices: tuple[str, ...]

    @property
    def state_dir(self) -> Path:
        return self.file.parent / STATE_DIR

    def source(self, name: str) -> Folder:
        if name not in self.sources:
            raise SettingsError(f"{self.file} has no source {name!r}; it has {', '.join(self.sources)}")
        return self.sources[name]


def read_workspace(path: Path, vocabulary: Vocabulary) -> Workspace:
    tree = YamlTree(path)
    file = validate(tree, _WorkspaceFile, vocabulary)
    if not file.sources:
        raise SettingsError(f"{tree.place(['sources'])}: `sources`: must name at least one source")
    home = path.parent.absolute()

    def locate(given: Path) -> Path:
        return home / given.expanduser()

    sources = {}
    for name, source in file.sources.items():
        if source.connection and source.connection not in file.connections:
            place = tree.place(("sources", name, "connection"))
            raise SettingsError(f"{place}: `connection`: there is no `{source.connection}` under `connections`")
        sources[name] = Folder(
            path=locate(source.path),
            name=name,
            dialect=source.dialect,
            config=source.config and locate(source.config),
            aliases=source.aliases and locate(source.aliases),
            url_env=source.connection and file.connections[source.connection].url_env,
        )
    idle_keys: list[tuple[str, ...]] = [(key,) for key in ("schedule", "budget") if getattr(file, key)]
    idle_keys += [("sources", name, "budget") for name, source in file.sources.items() if source.budget]
    return Workspace(
        file=home / path.name,
        sources=sources,
        output_dir=locate(file.output_dir),
        relational=file.output_format == "ol-relational",
        static_run=file.with_static_run,
        vendor=file.vendor,
        merge_by_basename=file.merge_by_basename,
        parallel=file.parallel,
        notices=tuple(f"{tree.place(key)}: `{key[-1]}` has no effect in this release" for key in idle_keys),
    )
