"""The settings that apply to one file, after flags, source settings and glob rules have been combined."""

from typing import Any

from msgspec import Struct

# The key under which a file declares the names of the variables that its reader looked up.
VARIABLES_USED = "variables used"


class Variables(dict[str, str]):
    """The settings' variables while one file is read. `used` are the names whose values were looked up."""

    def __init__(self, values: dict[str, str]) -> None:
        super().__init__(values)
        self.used: set[str] = set()

    def __getitem__(self, name: str) -> str:
        value = super().__getitem__(name)
        self.used.add(name)
        return value

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401 - this is that method


class ReadOptions(Struct, frozen=True, omit_defaults=True):
    """The settings that a reader gets. They are part of the cache key, so they hold no path.

    `target` is the table that a bare SELECT fills, or that a schema file describes. `outline` is set on a second try at
    a file that could not be read, and asks only for its tables. With `format_stated`, a setting chose the reader.
    """

    dialect: str | None = None
    dialect_detected: bool = False
    target: str | None = None
    variables: dict[str, str] = {}
    outline: bool = False
    format_stated: bool = False


class StatedRun(Struct, frozen=True, omit_defaults=True):
    """An entry of `links`, written at a `line` of a settings `file`.

    A `job` of this source, or whatever starts a `dbt_cloud_job`, runs a `script` or the `dbt` project in a folder.
    """

    file: str
    line: int
    job: str | None = None
    dbt_cloud_job: str | None = None
    source: str | None = None
    script: str | None = None
    dbt: str | None = None
    select: tuple[str, ...] = ()


def dbt_cloud_label(job: str) -> str:
    """The label of the jobs that start this job of dbt Cloud. Their gaps begin with it."""
    return f"the dbt Cloud job {job} is started"


class Alias(Struct, frozen=True, omit_defaults=True):
    """Rewrites a dataset's namespace, its name, or both. A `*` in `from_` carries over to the `*` in `to_`."""

    from_namespace: str | None = None
    from_name: str | None = None
    to_namespace: str | None = None
    to_name: str | None = None


class LinkOptions(Struct, frozen=True, omit_defaults=True):
    """The default server, database and schema of a file's statements. `server` is `host:port` or an account."""

    server: str | None = None
    database: str | None = None
    schema: str | None = None
    aliases: tuple[Alias, ...] = ()
    database_is_assumed: bool = False
