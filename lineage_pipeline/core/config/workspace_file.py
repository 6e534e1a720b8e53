"""The schema of `lineage.yaml`: one pydantic model for each section, with its validation."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from lineage_pipeline.core.config.git_names import checked_branch, checked_url
from lineage_pipeline.core.config.links import LinkSection
from lineage_pipeline.core.config.scope import checked_pattern
from lineage_pipeline.core.config.services import DRIVER_TYPES, WEB_TYPES
from lineage_pipeline.core.config.validation import Dialect, Document, Section, wrong_key
from lineage_pipeline.core.config.views import DEFAULT_VIEWS, parse_views
from lineage_pipeline.core.model.sweeps import ScopeMode

# By type: the key that it needs, and then the others that only it takes.
_OWN_KEYS = {
    "folder": ("path",),
    "git": ("url", "branch"),
    "talend": ("path", "url", "branch"),
    "sqlite": ("path",),
    "custom": ("type", "path", "scanner"),
}
_SETTINGS_OF = {
    "select": WEB_TYPES,
    "warehouse": ("snowflake", "databricks"),
    "role": ("snowflake",),
    "account_id": ("dbt_cloud",),
    "history_days": ("snowflake", "databricks", "matillion"),
    "schemas": ("powerbi",),
}
_SINK_KEY_NEEDS = {
    "token_scope": "token_url",
    "token_audience": "token_url",
    "token_url": "username",
    "password_env": "username",
    "username": "password_env",
}
_TYPES = (*_OWN_KEYS, "postgres", "mysql", "mariadb", *DRIVER_TYPES, *WEB_TYPES)
_CRON_VALUE = r"(?:\*|[\dA-Za-z#]+(?:-\w+)?)(?:/\d+)?"
_CRON = rf"(?:{_CRON_VALUE}(?:,{_CRON_VALUE})*(?: +|$)){{5}}"


def _matching(pattern: str, cause: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(cause)
        return text

    return AfterValidator(check)


def _time_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError):
        raise ValueError("must be a time zone such as UTC or Europe/Lisbon") from None
    return name


_Name = Annotated[str, _matching(r"\w(?:[\w/-]|\.(?!\.))*", "a source's name takes letters, digits and _ - . /")]
_Variable = Annotated[str, _matching(r"[A-Za-z_]\w*", "must be the name of an environment variable, not its value")]
_ServiceUrl = Annotated[
    str,
    _matching(
        r"https?://(?:[\w.-]+|\[[\d:a-f]+\])(?::\d{1,5})?(?:/[\w./~%-]*)?",
        "must be an http or https URL with no user, password or query",
    ),
]
_AsList = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)


class ScheduleSection(Section):
    cron: Annotated[str, _matching(_CRON, 'must be five cron fields, such as "0 2 * * *"')] = "0 2 * * *"
    timezone: Annotated[str, AfterValidator(_time_zone)] = "UTC"


class ConnectionSection(Section):
    url_env: _Variable | None = None
    ssl_mode: Literal["disable", "prefer", "require", "verify-ca", "verify-full"] | None = None
    ssl_ca_file: Path | None = None
    token_env: _Variable | None = None
    username: str | None = None
    ssh_key_file: Path | None = None
    ssh_known_hosts_file: Path | None = None
    url: _ServiceUrl | None = None
    server: Annotated[str, _matching(r"[\w.:-]+", "must be a host or an account")] | None = None
    password_env: _Variable | None = None
    token_url: _ServiceUrl | None = None
    token_scope: str | None = None
    token_audience: str | None = None
    key_file: Path | None = None
    default_credentials: bool = False
    deployed_in: str | None = None
    owner: str | None = None

    @model_validator(mode="after")
    def _leads_somewhere(self) -> Self:
        for_git = self.token_env or self.ssh_key_file or self.ssh_known_hosts_file or self.ssl_ca_file
        if not (self.url_env or self.url or for_git):
            raise ValueError(
                "needs `url_env` for a database, `url` for a service, or `token_env` or `ssh_key_file` for Git"
            )
        if self.default_credentials and (self.key_file or self.token_env):
            raise wrong_key("default_credentials", "cannot be used with `key_file` or `token_env`")
        for key in "token_scope", "token_audience":
            if getattr(self, key) and not self.token_url:
                raise wrong_key("token_url", f"is missing, and `{key}` needs it")
        return self


class ModelSection(Section):
    url: _ServiceUrl
    name: Annotated[str, Field(min_length=1)]
    token_env: _Variable | None = None
    ssl_ca_file: Path | None = None
    context_tokens: Annotated[int, Field(ge=1024)] = 8192


class BudgetSection(Section):
    objects: NonNegativeInt | None = None
    seconds: NonNegativeFloat | None = None
    tokens: NonNegativeInt | None = None


class TokenBudgetSection(Section):
    tokens: NonNegativeInt | None = None
    window_hours: PositiveFloat = 720


class ScopeSection(Section):
    mode: ScopeMode
    patterns: Annotated[list[Annotated[str, AfterValidator(checked_pattern)]], _AsList] = Field(default_factory=list)


class SourceSection(Section):
    type: Annotated[str, _matching("|".join(_TYPES), f"must be one of {', '.join(_TYPES)}")]
    path: Path | None = None
    url: Annotated[str, AfterValidator(checked_url)] | None = None
    branch: Annotated[str, AfterValidator(checked_branch)] | None = None
    dialect: Dialect | None = None
    connection: Annotated[list[str], _AsList] = Field(default_factory=list)
    config: Path | None = None
    aliases: Path | None = None
    links: list[LinkSection] = Field(default_factory=list)
    scanner: str | None = None
    select: Annotated[list[str], _AsList] = Field(default_factory=list)
    warehouse: str | None = None
    role: str | None = None
    account_id: PositiveInt | None = None
    history_days: NonNegativeInt = 0
    schemas: bool = True
    owner: str | None = None
    budget: BudgetSection = BudgetSection()
    scope: ScopeSection = ScopeSection(mode=ScopeMode.EXCLUDE)

    @model_validator(mode="after")
    def _keys_fit_the_type(self) -> Self:
        needed = _OWN_KEYS.get(self.type, ("connection",))[0]
        if not getattr(self, needed):
            raise wrong_key(needed, f"is missing, and a source of type {self.type} needs it")
        for owner, keys in _OWN_KEYS.items():
            foreign = (
                key for key in keys if key != "type" and getattr(self, key) and key not in _OWN_KEYS.get(self.type, ())
            )
            if key := next(foreign, None):
                raise wrong_key(key, f"is for sources of type {owner}")
        for key, types in _SETTINGS_OF.items():
            if key in self.model_fields_set and self.type not in types:
                raise wrong_key(key, f"is for sources of type {', '.join(types)}")
        if self.type == "databricks" and self.history_days and not self.warehouse:
            raise wrong_key("warehouse", "is missing, and `history_days` needs it")
        return self


class SinkSection(Section):
    type: Literal["http", "kafka", "file"]
    profile: Literal["static", "marquez", "datahub", "openmetadata", "rentgen"] = "static"
    url: _ServiceUrl | None = None
    endpoint: Annotated[str, _matching(r"\w[\w./-]*", "must be a path below `url`")] | None = None
    token_env: _Variable | None = None
    username: str | None = None
    password_env: _Variable | None = None
    token_url: _ServiceUrl | None = None
    token_scope: str | None = None
    token_audience: str | None = None
    ssl_ca_file: Path | None = None
    path: Path | None = None
    topic: str | None = None
    settings: dict[str, str] = Field(default_factory=dict)
    settings_env: dict[str, _Variable] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _leads_somewhere(self) -> Self:
        if not getattr(self, needed := {"http": "url", "kafka": "topic", "file": "path"}[self.type]):
            raise wrong_key(needed, f"is missing, and a sink of type {self.type} needs it")
        if any(re.search("password|secret", key) for key in self.settings):
            raise wrong_key("settings", "holds a secret; name its variable under `settings_env`")
        for key, needed in _SINK_KEY_NEEDS.items():
            if getattr(self, key) and not getattr(self, needed):
                raise wrong_key(needed, f"is missing, and `{key}` needs it")
        if self.username and self.token_env:
            raise wrong_key("token_env", "cannot be given together with `username`")
        return self


class WebhookSection(Section):
    url: _ServiceUrl | None = None
    url_env: _Variable | None = None
    token_env: _Variable | None = None
    ssl_ca_file: Path | None = None

    @model_validator(mode="after")
    def _leads_to_one_place(self) -> Self:
        if bool(self.url) == bool(self.url_env):
            raise ValueError("needs either `url`, or `url_env` for an address that holds a secret")
        return self


class WorkspaceFile(Document):
    output_dir: Path = Path("lineage-out")
    output_format: Literal["openlineage", "ol-relational"] = "openlineage"
    with_static_run: bool = False
    vendor: bool = True
    views: Annotated[tuple[str, ...], BeforeValidator(parse_views)] = DEFAULT_VIEWS
    external_assets: bool = False
    report_url: _ServiceUrl | None = None
    merge_by_basename: bool = False
    include_low_precision: bool = False
    model: ModelSection | None = None
    parallel: PositiveInt | None = None
    schedule: ScheduleSection = ScheduleSection()
    time_slice_minutes: PositiveFloat = 30
    budget: TokenBudgetSection = TokenBudgetSection()
    deliver: dict[str, SinkSection] = Field(default_factory=dict)
    webhook: WebhookSection | None = None
    connections: dict[str, ConnectionSection] = Field(default_factory=dict)
    sources: dict[_Name, SourceSection] = Field(default_factory=dict)
