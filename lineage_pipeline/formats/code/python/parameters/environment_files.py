"""Reads the environment that the repository's `.env` files, Compose files and Dockerfiles set."""

import posixpath
import re

from lineage_pipeline.formats.code.python.parameters.inputs import is_placeholder
from lineage_pipeline.formats.code.python.values import Call
from lineage_pipeline.sdk.datasets.queries import file_text
from lineage_pipeline.sdk.environments import Environment, environment_of, words_in
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.text import FROM_ENVIRONMENT, Text

ENVIRONMENT_FILE = r"(?:^|/)(?:[\w.-]*\.env(?:\.\w+)?|(?:docker-)?compose[\w.-]*\.ya?ml|dockerfile[\w.-]*)$"
NOT_REAL = frozenset({"test", "tests", "ci", "example", "examples", "sample", "template", "dist", "mock"})
_ASSIGNMENT = re.compile(
    r"""^[ \t]*(?:-[ \t]*|export[ \t]+|ENV[ \t]+)?['"]?(?P<name>[A-Z]\w+)(?:[ \t]*[=:][ \t]*|[ \t]+)"""
    r"""(?:'(?P<single>[^'\n]*)'|"(?P<double>[^"\n]*)"|(?P<json>[\[{].*[\]}])|(?P<bare>[^\s'"]+))""",
    re.MULTILINE,
)
# Only these are taken. A server, a database or a login in such a file is mostly that of a laptop.
_NAMES_DATA = re.compile(
    r"(?:^|_)(?:BUCKET|CONTAINER|DIR|DIRECTORY|FOLDER|PATH|PREFIX|FILE|FILENAME|TABLE|SCHEMA|DATASET|TOPIC|QUEUE|INDEX|"
    r"COLLECTION|CONFIG)S?(?:_|$)"
)


def assignments_in(text: Text) -> dict[str, Text]:
    return {found["name"]: text.group(found, found.lastgroup or 0) for found in _ASSIGNMENT.finditer(text)}


class _Assignments(dict[str, dict[str, Text]]):
    """Of each file that has been read."""


def stated_variable(name: str, call: Call) -> Text | None:
    """The value on which production's files agree, or else those that name no environment."""
    if not _NAMES_DATA.search(name) or classify(name) is Naming.SECRET:
        return None
    paths = [path for path in call.recorder.tree.matching(ENVIRONMENT_FILE) if _applies(path, call)]
    for environment in Environment.PRODUCTION, Environment.UNSTATED:
        files = (_assignments(path, call) for path in paths if environment_of(path) is environment)
        if values := [assigned[name] for assigned in files if name in assigned]:
            return values[0].weakened(FROM_ENVIRONMENT) if len(set(values)) == 1 and _is_real(values[0]) else None
    return None


def _applies(path: str, call: Call) -> bool:
    """It lies above the code, or in a folder such as `docker/` that does."""
    folder = re.sub(r"(?:^|/)\.?(?:docker|deploy\w*|envs?|config)$", "", posixpath.dirname(path))
    is_above = not folder or call.recorder.tree.path.startswith(f"{folder}/")
    return is_above and not NOT_REAL.intersection(words_in(posixpath.basename(path)))


def _assignments(path: str, call: Call) -> dict[str, Text]:
    known = call.machine.state(_Assignments)
    if path not in known:
        known[path] = assignments_in(text) if (text := file_text(call.recorder, path)) else {}
    return known[path]


def _is_real(value: Text) -> bool:
    is_for_trials = environment_of(value) > Environment.UNSTATED or "test" in words_in(value)
    return bool(value) and "{" not in value and not is_placeholder(value) and not is_for_trials
