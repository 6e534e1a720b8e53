"""The values that settings files near a script give to its placeholders, whichever program fills them in.

`{{ raw_schema }}.orders` is taken for `landing.orders` if a `config.yml` above it has `raw_schema: landing`.
"""

import posixpath
import re
from collections import defaultdict
from functools import lru_cache

from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.text import Text
from lineage_pipeline.sdk.tree import Tree

_PLACEHOLDER = r"""(?:\{\{-?\s*\.?|\$?\{|\$\(|@|&&?|(?<![:\w]):"?)(?P<name>[A-Za-z_]\w*+)\s*-?[})]*+"?"""
_QUALIFIER = re.compile(rf"{_PLACEHOLDER}\.")
_END_OF_A_NAME = re.compile(rf"(?<=[\w.]){_PLACEHOLDER}")
_NAMES_A_PLACE = re.compile(r"schema|database|dataset|catalog|project|owner|(?:^|_)db(?:_|name|$)", re.IGNORECASE)
_FOLDER = r"(?:conf|configs?|settings|playbooks|vars|env|environments)"
_SETTINGS_FILE = (
    r"(?:\.(?:cfg|ini|conf|properties|env)|(?:conf|setting|var|param)[^/]*\.(?:ya?ml|json|toml)|"
    rf"(?:^|/){_FOLDER}/.*\.(?:ya?ml|json|toml|\w*conf))(?:\.tmpl)?$"
)
_FROM_ITS_FOLDER = re.compile(rf"(?:^|/){_FOLDER}/.*|/?[^/]*$")
_NOT_PRODUCTION = re.compile(r"(?<![a-z])(?:dev|development|tests?|local|qa|uat|staging|ci|example|sample)(?![a-z])")
_SETTING = re.compile(
    r"""^[ \t]*(?:export )?["']?[:@]?(?P<key>\w+)["']?[ \t]*[:=][ \t]*(?P<value>[^\s#]*?),?[ \t]*(?:#.*)?\r?$""",
    re.MULTILINE,
)
_NAME = re.compile(r"(?!your|my_|true$|false$|null$)(?:[A-Za-z_][\w-]{0,62})?", re.IGNORECASE)
_MOST_FILES = 60


def nearby_values(sql: str, tree: Tree) -> dict[str, Text]:
    """From the nearest files that name one of its schemas or databases. A value on which they disagree is not known."""
    places = {found["name"].lower() for found in _QUALIFIER.finditer(sql) if _NAMES_A_PLACE.search(found["name"])}
    if not places:
        return {}
    wanted = places | {found["name"].lower() for found in _END_OF_A_NAME.finditer(sql)}
    for paths in _settings_above(tree):
        files = [_settings(tree.text(path) or "", path) for path in paths[:_MOST_FILES]]
        if files := [settings for settings in files if not places.isdisjoint(settings)]:
            given = {name: [value for settings in files for value in settings.get(name, ())] for name in sorted(wanted)}
            agreed = ((name, values[0]) for name, values in given.items() if len(set(values)) == 1)
            return {name: value for name, value in agreed if _NAME.fullmatch(value) and (value or name not in places)}
    return {}


def _settings_above(tree: Tree) -> list[list[str]]:
    """By the folder that they are for, the nearest first. Those for development do not count."""
    by_home: defaultdict[str, list[str]] = defaultdict(list)
    for path in tree.matching(_SETTINGS_FILE):
        home = _FROM_ITS_FOLDER.sub("", path, count=1)
        if tree.path.startswith(posixpath.join(home, "")) and not _NOT_PRODUCTION.search(path[len(home) :].lower()):
            by_home[home].append(path)
    return [by_home[home] for home in sorted(by_home, key=len, reverse=True)]


@lru_cache(maxsize=2 * _MOST_FILES)
def _settings(text: str, path: str) -> dict[str, list[Text]]:
    """The values of each key, in whichever section it stands."""
    placed, values = Text.written(text, file=path), dict[str, list[Text]]()
    for found in _SETTING.finditer(text):
        if found["value"] and classify(found["key"]) is not Naming.SECRET:
            values.setdefault(found["key"].lower(), []).append(placed.group(found, "value").stripped("\"'"))
    return values
