"""Answers `glob`, `os.listdir`, `os.walk` and their kin from the tree, where they list definitions or SQL.

A listing of data files stays a pattern, since more of them may arrive at run time.
"""

import posixpath
import re
from dataclasses import dataclass, field

from lineage_pipeline.formats.code.python.libraries.definitions import (
    Definitions,
    is_json_definition,
    is_only_inspected,
)
from lineage_pipeline.formats.code.python.values import MISSING, Call, CompleteList, Unknown, Value
from lineage_pipeline.sdk.files.paths import DATA_FILE, ROOT, below, data_path, nearest
from lineage_pipeline.sdk.text import Text

_SUFFIXES = (".sql", ".hql", ".yaml", ".yml", ".json", ".toml")
_GLOBS = {"glob.glob", "glob.iglob", "pathlib.glob", "pathlib.rglob"}
_LISTINGS = {"os.listdir", "os.scandir", "pathlib.iterdir", "os.walk", "pathlib.walk"}
# What a file and a folder answer to each test.
_TESTS = {
    **dict.fromkeys(("os.path.isfile", "pathlib.is_file"), (True, False)),
    **dict.fromkeys(("os.path.isdir", "pathlib.is_dir"), (False, True)),
    **dict.fromkeys(("os.path.exists", "pathlib.exists"), (True, True)),
}
_WILDCARD = re.compile(r"\*\*/|\*+|\?|\[\w[\w-]*\]|zqhole\d+x", re.IGNORECASE)
_FIRST_WILD_PART = re.compile(r"[^/]*[*?\[]")
_LAST_HOLE = re.compile(r".*zqhole\d+x[^/]*", re.IGNORECASE)
_MOST_WILDCARDS = 6


@dataclass
class _TreeFolders:
    """The folders that hold a definition at any depth, by their last name."""

    by_name: dict[str, set[str]] = field(default_factory=dict)
    is_filled: bool = False


def rule(callee: Unknown, call: Call) -> Value:
    path = callee.path
    if path in _GLOBS and call.values:
        base = call.get(None, "root_dir")
        given = [base, *call.args] if base else [*call.args, call.get(None, "pathname", "pattern")]
        parts = [call.as_text(part) for part in given if isinstance(part, Text | Unknown)]
        if callee.name == "rglob":
            parts.insert(-1, Text("**", call.place))
        found = _matches(below(*parts), call) if parts else None
        if found is None:
            return [below(*(part for part in parts if part != "**"))] if parts else MISSING
        return CompleteList(path.part(len(parts[0].rstrip("/")) + 1) for path in found) if base else found
    if path in _LISTINGS and (given := call.get(0, "path", "top")) is not None:
        found = _listing(callee.name, call.as_text(given), call)
        return _any_entry(callee.name, call.as_text(given), call) if found is MISSING else found
    if path in _TESTS and isinstance(given := call.get(0), Text):
        return _test(given, *_TESTS[path], call)
    return MISSING


def files_in(folder: Text, call: Call) -> tuple[str, list[str]] | None:
    """The tree's folder that the code means, and the paths within it of its files at any depth."""
    known, tree = call.machine.state(Definitions), call.recorder.tree
    for start in _candidates(folder, call):
        if not is_only_inspected(start, call) and (paths := tree.below(start)):
            known.places[posixpath.normpath(folder)] = start
            return start, [path[len(start) + 1 :] if start else path for path in paths]
    return None


def holds_definitions(pattern: Text, call: Call) -> bool:
    """Whether a path such as `specs/{name}.json` means some of the tree's definition files."""
    folder, slash, _ = pattern.rpartition("/")
    found = files_in(pattern.part(0, len(folder)), call) if slash else None
    return bool(found and _definitions(found[0], [path for path in found[1] if path.endswith(".json")][:1], call))


def _candidates(folder: str, call: Call) -> list[str]:
    """A folder on a server, or below an unknown one, is the tree's folder with the longest end of its path."""
    if (listed := call.machine.state(Definitions).path_of(folder)) is not None:
        return [listed]
    if "://" in folder:
        return []
    if ROOT in folder:
        return [re.sub(r"^\.$", "", data_path(call.recorder, folder))]
    if not folder.startswith(("/", "~")) and not call.recorder.holes.occurs_in(folder):
        above = call.recorder.tree.path.split("/")[:-1]
        paths = (posixpath.normpath("/".join([*above[:depth], folder])) for depth in (0, *range(len(above), 0, -1)))
        return ["" if path == "." else path for path in paths if not path.startswith("..")]
    parts = [part for part in _LAST_HOLE.sub("", folder).split("/") if part not in ("", ".", "..", "~")]
    named = _tree_folders(call).get(parts[-1], ()) if parts else ()
    for start in range(len(parts)):
        if fitting := [path for path in named if f"/{path}".endswith("/" + "/".join(parts[start:]))]:
            return [found] if (found := nearest(fitting, call.recorder.tree.path)) else []
    return []


def _tree_folders(call: Call) -> dict[str, set[str]]:
    folders = call.machine.state(_TreeFolders)
    if not folders.is_filled:
        folders.is_filled = True
        for folder in _folders_of([path for suffix in _SUFFIXES for path in call.recorder.tree.below("", suffix)]):
            folders.by_name.setdefault(posixpath.basename(folder), set()).add(folder)
    return folders.by_name


def _folders_of(files: list[str]) -> list[str]:
    found: set[str] = set()
    for path in files:
        while (path := posixpath.dirname(path)) and path not in found:
            found.add(path)
    return sorted(found)


def _definitions(start: str, files: list[str], call: Call) -> list[str]:
    """Those of a folder's files that are no data. Its first JSON file speaks for all of them."""
    known = call.machine.state(Definitions)
    found = [path for path in files if path.lower().endswith(_SUFFIXES)]
    sample = next((posixpath.join(start, path) for path in found if path.lower().endswith(".json")), None)
    if sample and sample not in known.files and not is_json_definition(sample, start, call):
        return [path for path in found if not path.lower().endswith(".json")]
    return found


def _note(start: str, files: list[str], call: Call) -> None:
    known = call.machine.state(Definitions)
    paths = {posixpath.join(start, path) for path in files}
    call.machine.definitions += len(paths - known.files)
    known.files |= paths
    known.folders |= {start, *(posixpath.join(start, folder) for folder in _folders_of(files))}


def _path(folder: str, inner: str, call: Call) -> Text:
    """As the code would get it: with the folder spelled as it was asked for."""
    return Text(f"{folder.rstrip('/')}/{inner}" if folder and inner else folder or inner, call.place)


def _matches(pattern: Text, call: Call) -> list[Text] | None:
    wild = _FIRST_WILD_PART.search(pattern)
    if wild is None or len(_WILDCARD.findall(pattern, wild.start())) > _MOST_WILDCARDS:
        return None
    folder, rest = pattern.part(0, wild.start()), pattern[wild.start() :]
    suffix = posixpath.splitext(rest)[1].lower()
    if re.fullmatch(r"\.\w+", suffix) and suffix not in _SUFFIXES:
        return None
    if (found := files_in(folder or Text(".", call.place), call)) is None:
        return None
    start, files = found
    fits = _glob_expression(rest.rstrip("/")).fullmatch
    fitting = [path for path in files if fits(path)] if not rest.endswith("/") else []
    kept = _definitions(start, fitting, call)
    if _has_data(fitting, kept):
        return None
    inside = [] if suffix else _definitions(start, files, call)
    folders = [path for path in _folders_of(inside) if fits(path)]
    _note(start, [*kept, *inside], call)
    paths = [*kept, *(f"{path}/" if rest.endswith("/") else path for path in folders)]
    return CompleteList(_path(folder, path, call) for path in paths) if paths or _is_listed(start, call) else None


def _is_listed(folder: str, call: Call) -> bool:
    """Whether it was found among folders of definitions, so that it is no surprise if a pattern finds none in it."""
    known = call.machine.state(Definitions)
    return bool(folder) and posixpath.dirname(folder) in known.folders


def _glob_expression(pattern: str) -> re.Pattern[str]:
    literals, wildcards = _WILDCARD.split(pattern), _WILDCARD.findall(pattern)
    meanings = {"**/": "(?:.*/)?", "**": ".*", "?": "[^/]"}
    pieces = [meanings.get(wildcard, "[^/]" if wildcard[0] == "[" else "[^/]*") for wildcard in wildcards]
    pieces = [
        wildcard if re.fullmatch(r"\[(?:\w|0-9|a-z|A-Z)+\]", wildcard) else piece
        for wildcard, piece in zip(wildcards, pieces, strict=True)
    ]
    return re.compile("".join(re.escape(text) + piece for text, piece in zip(literals, [*pieces, ""], strict=True)))


def _has_data(files: list[str], definitions: list[str]) -> bool:
    return any(DATA_FILE.search(path) for path in set(files).difference(definitions))


def _listing(how: str, folder: Text, call: Call) -> Value:
    if (found := files_in(folder, call)) is None:
        return MISSING
    start, files = found
    kept = _definitions(start, files, call)
    own = files if how == "walk" else [path for path in files if "/" not in path]
    data = [path for path in set(files).difference(kept) if DATA_FILE.search(path)]
    if not kept or len(data) > len(kept) or _has_data(own, kept):
        return MISSING
    _note(start, kept, call)
    entries = {path: (CompleteList(), CompleteList()) for path in ("", *_folders_of(kept))}
    for paths, kind in (list(entries)[1:], 0), (kept, 1):
        for path in paths:
            parent, name = posixpath.split(path)
            entries[parent][kind].append(Text(name, call.place))
    if how == "walk":
        return CompleteList([_path(folder, path, call), *inner] for path, inner in entries.items())
    names = sorted([*entries[""][0], *entries[""][1]])
    return CompleteList(names if how == "listdir" else (_path(folder, name, call) for name in names))


def _any_entry(how: str, folder: Text, call: Call) -> list[Value]:
    name = call.recorder.hole("file", call.place)
    if how == "walk":
        return [[folder, [], [name]]]
    return [name if how == "listdir" else below(folder, name)]


def _test(written: Text, of_a_file: bool, of_a_folder: bool, call: Call) -> Value:
    """Only what lies among listed definitions is known. Anything else may come to be at run time."""
    known = call.machine.state(Definitions)
    if (path := known.path_of(written)) is None or call.recorder.holes.occurs_in(path):
        return MISSING
    if path in known.files or path in known.folders:
        return of_a_file if path in known.files else of_a_folder
    if posixpath.dirname(path) in known.folders and path.lower().endswith(_SUFFIXES):
        return of_a_file and call.recorder.has_file(path)
    return MISSING
