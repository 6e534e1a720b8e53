"""The settings that apply to one file, after flags, source settings and glob rules have been combined."""

from msgspec import Struct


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
