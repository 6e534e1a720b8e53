"""Settings as they apply to one file, after flags, sources and globs have been weighed."""

from msgspec import Struct


class ReadOptions(Struct, frozen=True, omit_defaults=True):
    """All that a reader may know beside the text. Part of the cache key, so it holds no path.

    `target` is the table that a bare SELECT fills, or that a schema file describes.
    An `outline` is a second try at a file that could not be read, and asks only for its tables.
    """

    dialect: str | None = None
    dialect_detected: bool = False
    target: str | None = None
    variables: dict[str, str] = {}
    outline: bool = False


class Alias(Struct, frozen=True, omit_defaults=True):
    """Rewrites a dataset's namespace, its name, or both. A `*` in `from_` carries over to the `*` in `to_`."""

    from_namespace: str | None = None
    from_name: str | None = None
    to_namespace: str | None = None
    to_name: str | None = None


class LinkOptions(Struct, frozen=True, omit_defaults=True):
    """Where a file's statements run until the script says otherwise. `server` is `host:port` or an account."""

    server: str | None = None
    database: str | None = None
    schema: str | None = None
    aliases: tuple[Alias, ...] = ()
