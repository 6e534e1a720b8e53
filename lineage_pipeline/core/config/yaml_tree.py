"""Parses a YAML settings file into plain values, and keeps each value's line for error messages."""

from collections.abc import Sequence
from pathlib import Path

import yaml

from lineage_pipeline.core.config.environment import MEGABYTE
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.text.decoding import decode
from lineage_pipeline.core.text.json_tree import compose_json

_MAX_BYTES = MEGABYTE
_MAX_VALUES = 100_000
_MAX_DEPTH = 20
_NULL, _MERGE = "tag:yaml.org,2002:null", "tag:yaml.org,2002:merge"

Location = tuple[str | int, ...]


class YamlTree:
    """A parsed settings file.

    Scalars stay strings as written, so `schema: no` is not false and `version: 1.10` is not 1.1. YAML tags never build
    objects.
    """

    def __init__(self, path: Path, data: bytes | None = None) -> None:
        """With `data`, the path only names it."""
        self._path = path
        self._data = data
        self._lines: dict[Location, int] = {}
        self._values_seen = 0
        root = self._compose()
        self.value = (self._convert(root, ()) if root else None) or {}

    def place(self, location: Sequence[str | int]) -> str:
        """`file:line` of a value or, where that is missing, of the nearest one around it."""
        return f"{self._path}:{self.line(location)}"

    def line(self, location: Sequence[str | int]) -> int:
        around = (tuple(location[:length]) for length in range(len(location), 0, -1))
        return next(filter(None, map(self._lines.get, around)), 1)

    def _compose(self) -> yaml.Node | None:
        try:
            if self._data is None and not self._path.is_file():
                raise SettingsError(f"{self._path}: {'not a regular file' if self._path.exists() else 'no such file'}")
            if (self._path.stat().st_size if self._data is None else len(self._data)) > _MAX_BYTES:
                raise SettingsError(f"{self._path}: a settings file may be 1 MB at most")
            data = self._path.read_bytes() if self._data is None else self._data
            text = decode(data)
            root: yaml.Node | None = compose_json(text) or yaml.compose(text, yaml.SafeLoader)
        except OSError as error:
            raise SettingsError(f"{self._path}: {error.strerror}") from None
        except yaml.MarkedYAMLError as error:
            # Its own message quotes the line, which may hold a secret.
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            hint = "; put quotes around a value that starts with * or {" if "alias" in str(error.context) else ""
            raise SettingsError(f"{self._path}:{line}: not valid YAML: {error.problem}{hint}") from None
        except yaml.YAMLError:
            raise SettingsError(f"{self._path}: not a text file") from None
        except RecursionError:
            raise SettingsError(f"{self._path}: nested too deeply") from None
        return root

    def _convert(self, node: yaml.Node, location: Location) -> object:
        self._values_seen += 1
        if self._values_seen > _MAX_VALUES or len(location) > _MAX_DEPTH:
            raise self._error(node, "too large or too deep once its YAML aliases are expanded")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, location)
        if isinstance(node, yaml.SequenceNode):
            self._lines |= {(*location, index): item.start_mark.line + 1 for index, item in enumerate(node.value)}
            return [self._convert(item, (*location, index)) for index, item in enumerate(node.value)]
        return None if node.tag == _NULL else node.value

    def _mapping(self, node: yaml.MappingNode, location: Location) -> dict[str, object]:
        merged: dict[str, object] = {}
        own: dict[str, object] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(key, "a key must be plain text")
            if key.value in own:
                raise self._error(key, f"`{key.value}` is given twice")
            self._lines[(*location, key.value)] = key.start_mark.line + 1
            converted = self._convert(value, (*location, key.value))
            if key.tag != _MERGE:
                own[key.value] = converted
                continue
            for defaults in converted if isinstance(converted, list) else [converted]:
                if not isinstance(defaults, dict):
                    raise self._error(key, "`<<` merges mappings only")
                merged = defaults | merged
        return merged | own

    def _error(self, node: yaml.Node, cause: str) -> SettingsError:
        return SettingsError(f"{self._path}:{node.start_mark.line + 1}: {cause}")
