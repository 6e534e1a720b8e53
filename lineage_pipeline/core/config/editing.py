"""Edits `lineage.yaml` and keeps its comments. An edit that would leave the file invalid is refused."""

import io
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError

from lineage_pipeline.core.config.validation import Vocabulary
from lineage_pipeline.core.config.workspace import Workspace, read_workspace
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.text.decoding import decode

Document = dict[str, Any]

TEMPLATE = """\
# Which sources to scan, and on what terms. Secrets are named by environment variable, never written here.
output_dir: lineage-out
schedule: {cron: "0 2 * * *", timezone: UTC}

# For example: warehouse: {url_env: WAREHOUSE_URL}
connections: {}

# Add one with `lineage source add PATH_OR_URL`.
sources: {}
"""


def edit_workspace(
    path: Path, vocabulary: Vocabulary, change: Callable[[Document], object], *, save: bool = True
) -> Workspace:
    """The workspace as it is after the change."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    try:
        with FileLock(path.with_name(".lineage-edit.lock")):
            read_workspace(path, vocabulary)
            document = yaml.load(decode(path.read_bytes())) or CommentedMap()
            change(document)
            yaml.dump(document, text := io.BytesIO())
            workspace = read_workspace(path, vocabulary, text.getvalue())
            if save:
                _replace(path.resolve(), text.getvalue())
            return workspace
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}") from None


def section(parent: Document, key: str) -> Document:
    """The mapping under a key, made if it is missing or empty."""
    if not parent.get(key):
        parent[key] = CommentedMap()
    mapping: Document = parent[key]
    return mapping


def set_keys(mapping: Document, values: Document) -> None:
    """None removes a key. One such as `budget.seconds` is in a section, which goes with its last key."""
    for key, value in values.items():
        outer, _, inner = key.partition(".")
        if inner:
            if not isinstance(mapping.get(outer) or {}, dict):
                raise SettingsError(f"`{outer}` has no keys of its own")
            set_keys(section(mapping, outer), {inner: value})
            if not mapping[outer]:
                del mapping[outer]
        elif value is None:
            mapping.pop(key, None)
        else:
            mapping[key] = value


def parse_assignment(text: str) -> tuple[str, Any]:
    """`select=[a, b]` gives the key and a list. An empty value is the empty string."""
    key, equals, value = text.partition("=")
    if not key or not equals:
        raise SettingsError("--set takes KEY=VALUE")
    try:
        parsed = YAML().load(value)
    except YAMLError:
        raise SettingsError(f"the value of `{key}` is not YAML; quote it") from None
    return key.strip(), "" if parsed is None else parsed


def remove_key(mapping: Any, key: str) -> None:
    """The comment lines that follow an entry belong to the next one, but are stored with this one's last value."""
    following, order = _trailing_comment(mapping, key), list(mapping)
    del mapping[key]
    if following.strip() and (later := order[order.index(key) + 1 :]):
        lines = "\n".join(line.strip().removeprefix("#").strip() for line in following.strip().splitlines())
        mapping.yaml_set_comment_before_after_key(later[0], before=lines, indent=2)


def _trailing_comment(mapping: Any, key: str) -> str:
    value = mapping[key]
    if isinstance(value, CommentedMap) and value and not value.fa.flow_style():
        return _trailing_comment(value, list(value)[-1])
    comment = (mapping.ca.items.get(key) or [None] * 4)[2]
    return str(comment.value).partition("\n")[2] if comment else ""


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(".lineage-edit.new")
    draft.write_bytes(data)
    shutil.copymode(path, draft)
    draft.replace(path)
