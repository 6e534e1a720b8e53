"""Loads `lineage.yaml` into a `Workspace`, with each source's connections looked up by name."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from lineage_pipeline.core.config.git_names import is_remote, same_repository
from lineage_pipeline.core.config.links import stated_runs
from lineage_pipeline.core.config.model import ModelEndpoint
from lineage_pipeline.core.config.scope import Admission, split_pattern
from lineage_pipeline.core.config.services import DRIVER_TYPES, WEB_TYPES, Login, Service
from lineage_pipeline.core.config.sinks import Sink, Webhook
from lineage_pipeline.core.config.sources import Folder, GitLogin, GitRemote, LiveDatabase
from lineage_pipeline.core.config.validation import Section, Vocabulary, validate
from lineage_pipeline.core.config.workspace_file import ConnectionSection, SourceSection, WorkspaceFile
from lineage_pipeline.core.config.yaml_tree import YamlTree
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.model.sweeps import Budget, Scope, ScopeMode, TokenBudget

WORKSPACE_FILE = "lineage.yaml"
STATE_DIR = Path(".lineage", "state")


class Registered(Struct, frozen=True):
    """A source in `lineage.yaml`, with its budget, scope and connections."""

    type: str
    settings: Folder | GitRemote | LiveDatabase | Service
    budget: Budget
    scope: Scope
    connections: tuple[str, ...]
    deployed_in: str | None = None
    owner: str | None = None

    @property
    def admission(self) -> Admission:
        return Admission(self.scope, self.connections)


class Workspace(Struct, frozen=True, kw_only=True):
    """All that `lineage.yaml` says. `notices` are warnings about settings that are valid but have no effect."""

    file: Path
    sources: dict[str, Registered]
    output_dir: Path
    relational: bool
    static_run: bool
    vendor: bool
    views: tuple[str, ...]
    external_assets: bool
    merge_by_basename: bool
    parallel: int | None
    cron: str
    timezone: str
    slice_seconds: float
    budget: TokenBudget
    notices: tuple[str, ...]
    model: ModelEndpoint | None = None
    sinks: dict[str, Sink] = {}
    report_url: str | None = None
    webhook: Webhook | None = None

    @property
    def state_dir(self) -> Path:
        return self.file.parent / STATE_DIR

    def source(self, name: str) -> Registered:
        if name not in self.sources:
            raise SettingsError(f"{self.file} has no source {name!r}; it has {', '.join(self.sources) or 'none'}")
        return self.sources[name]


def read_workspace(path: Path, vocabulary: Vocabulary, data: bytes | None = None) -> Workspace:
    """With `data`, that is read in the file's place."""
    tree = YamlTree(path, data)
    file = validate(tree, WorkspaceFile, vocabulary)
    reader = _SourceReader(tree, file, path.parent.absolute())
    return Workspace(
        file=path.absolute(),
        sources={name: reader.source(name, source) for name, source in file.sources.items()},
        output_dir=path.parent.absolute() / file.output_dir.expanduser(),
        relational=file.output_format == "ol-relational",
        static_run=file.with_static_run,
        vendor=file.vendor,
        views=file.views,
        external_assets=file.external_assets,
        report_url=file.report_url,
        merge_by_basename=file.merge_by_basename,
        parallel=file.parallel,
        cron=file.schedule.cron,
        timezone=file.schedule.timezone,
        slice_seconds=file.time_slice_minutes * 60,
        budget=TokenBudget(**file.budget.model_dump()),
        notices=tuple(reader.notices),
        sinks={name: Sink(**reader.values(sink)) for name, sink in file.deliver.items()},
        webhook=Webhook(**reader.values(file.webhook)) if file.webhook else None,
        model=ModelEndpoint(**reader.values(file.model)) if file.model else None,
    )


def read_output_dir(path: Path) -> Path:
    """Without checking the rest, which would load the scanner."""
    settings = YamlTree(path).value
    given = settings.get("output_dir") if isinstance(settings, dict) else None
    return path.parent / Path(str(given or WorkspaceFile.model_fields["output_dir"].default)).expanduser()


class _SourceReader:
    def __init__(self, tree: YamlTree, file: WorkspaceFile, home: Path) -> None:
        self.notices: list[str] = []
        self._tree = tree
        self._file = file
        self._home = home
        self._repositories: dict[str, str] = {}

    def source(self, name: str, source: SourceSection) -> Registered:
        connections = list(self._connections(name, source))
        database = next((connection for connection in connections if connection.url_env), None)
        common: dict[str, Any] = {"name": name, "dialect": source.dialect, "url_env": database and database.url_env}
        common |= {"config": self._located(source.config), "aliases": self._located(source.aliases)}
        common["include_low_precision"] = self._file.include_low_precision
        common["links"] = stated_runs(source.links, self._tree, ("sources", name), WORKSPACE_FILE)
        settings: Folder | GitRemote | LiveDatabase | Service
        if source.type in (*WEB_TYPES, "sqlite", "custom") or (source.type in DRIVER_TYPES and database):
            own = source.model_dump(
                include={"type", "scanner", "warehouse", "role", "account_id", "history_days", "schemas"}
            )
            own["ssl_mode"] = database and database.ssl_mode
            login = Login(ssl_ca_file=self._located(database.ssl_ca_file if database else None))
            if source.type in WEB_TYPES:
                login = self._service_login(name, connections)
            settings = Service(
                login=login, select=tuple(source.select), path=self._located(source.path), **own, **common
            )
        elif source.path:
            settings = Folder(self._home / source.path.expanduser(), source.url, source.branch or "HEAD", **common)
        elif source.url:
            settings = GitRemote(self._url(name, source.url), source.branch, self._login(connections), **common)
        elif database:
            engine = source.type.replace("mariadb", "mysql")
            settings = LiveDatabase(engine, database.ssl_mode, self._located(database.ssl_ca_file), **common)
        else:
            raise self._error(name, "connection", "needs one that has `url_env`")
        budget = Budget(**source.budget.model_dump())
        return Registered(
            source.type,
            settings,
            budget,
            self._scope(name, source),
            tuple(source.connection),
            next((connection.deployed_in for connection in connections if connection.deployed_in), None),
            source.owner,
        )

    def values(self, section: Section) -> dict[str, Any]:
        """With its paths made absolute."""
        return {key: self._located(value) if isinstance(value, Path) else value for key, value in section}

    def _service_login(self, name: str, connections: list[ConnectionSection]) -> Login:
        if (service := next((connection for connection in connections if connection.url), None)) is None:
            raise self._error(name, "connection", "needs one that has `url`")
        return Login(**{key: value for key, value in self.values(service).items() if key in Login.__struct_fields__})

    def _connections(self, name: str, source: SourceSection) -> Iterator[ConnectionSection]:
        for wanted in source.connection:
            if (connection := self._file.connections.get(wanted)) is None:
                raise self._error(name, "connection", f"there is no `{wanted}` under `connections`")
            if (owner := connection.owner) not in (None, source.owner):
                raise self._error(name, "connection", f"`{wanted}` is only for sources with `owner: {owner}`")
            yield connection

    def _login(self, connections: list[ConnectionSection]) -> GitLogin:
        """A database's `ssl_ca_file` is not Git's."""
        logins = (
            GitLogin(
                connection.token_env,
                connection.username,
                None if connection.url_env else self._located(connection.ssl_ca_file),
                self._located(connection.ssh_key_file),
                self._located(connection.ssh_known_hosts_file),
            )
            for connection in connections
            if not connection.url
        )
        return next((login for login in logins if login != GitLogin(username=login.username)), GitLogin())

    def _url(self, name: str, url: str) -> str:
        url = url if is_remote(url) else str((self._home / Path(url).expanduser()).resolve())
        if (first := self._repositories.setdefault(same_repository(url), name)) != name:
            raise self._error(name, "url", f"the source `{first}` reads this repository already")
        return url

    def _scope(self, name: str, source: SourceSection) -> Scope:
        for connection, _ in map(split_pattern, source.scope.patterns):
            if connection is not None and connection not in self._file.connections:
                error = self._error(name, "scope", f"there is no `{connection}` under `connections`")
                if source.scope.mode is ScopeMode.INCLUDE:
                    raise error
                self.notices.append(f"{error}, so its pattern excludes nothing")
        return Scope(source.scope.mode, tuple(source.scope.patterns))

    def _located(self, given: Path | None) -> Path | None:
        return given and self._home / given.expanduser()

    def _error(self, name: str, key: str, cause: str) -> SettingsError:
        return SettingsError(f"{self._tree.place(('sources', name, key))}: `{key}`: {cause}")
