"""Finds the files of the scanned source that the paths in code mean."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from lineage_pipeline.compiler.templating.holes import ROOT as ROOT
from lineage_pipeline.core.model.confidence import BY_END_OF_PATH, LITERAL, Basis
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text, joined
from lineage_pipeline.sdk.tree import Tree

DATA_FILE = re.compile(
    r"\.(?:csv|tsv|psv|dat|json|jsonl|ndjson|parquet|avro|orc|xlsx?|xml|txt|geojson)(?:\.(?:gz|bz2|zip))?$", re.I
)
# What is released on GitHub is software.
DATA_ARCHIVE = re.compile(
    r"^(?!.*/(?:releases/download|archive/refs)/).*[^/]/[^/]+\.(?:zip|gz|7z|gpkg|kml|ods)$", re.IGNORECASE
)
_ABSOLUTE = re.compile(rf"[/\\~{ROOT}]|[A-Za-z][\w+.-]*:")
_OF_A_STORE = re.compile(r"\w{2,}:|/(?:mnt|dbfs|tmp|Volumes|FileStore|lakehouse)/|//")
_CODE_FOLDER = re.compile(r"\{[^{}]*(?:dag|home|repo|project|script|app|src|cwd)[^{}]*\}/[^{}]*$", re.IGNORECASE)
_SAMPLE = re.compile(r"(?:^|[/_])(?:tests?|testdata|fixtures|samples?|examples?)[/_]")
_PATH_SIGNS = re.compile(r"[/\\*]|\.\w{1,8}$|zqhole", re.IGNORECASE)
_UP_TO_LAST_HOLE = re.compile(rf".*(?:zqhole\d+x|{ROOT})/?", re.IGNORECASE)


def may_be_path(text: str) -> bool:
    """`in/day` and `day.csv` may be, whereas `sales` could name anything."""
    return _PATH_SIGNS.search(text) is not None


def own_path(place: Span) -> Text:
    return Text(f"{ROOT}/{place.file}", place)


def parent_of(path: Text) -> Text:
    head, slash, last = path.rstrip("/").rpartition("/")
    if last in (ROOT, "..", "."):
        return joined([path, Text("/..", path.place)])
    return path.part(0, len(head)) if slash else path.changed(".")


def below(*parts: Text) -> Text:
    """As `os.path.join`."""
    pieces: list[Text] = []
    for part in filter(None, parts):
        if _ABSOLUTE.match(part):
            pieces = []
        pieces += [Text("/", part.place), part] if pieces and not pieces[-1].endswith("/") else [part]
    return joined(pieces) if pieces else parts[0]


def file_name(path: Text) -> Text:
    """Its last part, after either kind of slash."""
    return path.part(max(path.rfind("/"), path.rfind("\\")) + 1)


def data_path(recorder: Recorder, written: str, *, runs_beside: bool = False) -> str:
    """A relative path starts at the root, unless the file is found nearer, or the code must run in its own folder."""
    written = written.strip().replace("\\", "/")
    if ROOT in written:
        return posixpath.normpath(written.rpartition(ROOT)[2].lstrip("/") or ".")
    if _ABSOLUTE.match(written) or written.lower().startswith("zqhole"):
        return _deployed_file(recorder, written) or written
    candidates = list(_from_each_folder(recorder.tree.path, written))
    found = next((path for path in candidates if recorder.has_file(path)), None)
    return found or candidates[0 if runs_beside or written.startswith("../") else -1]


def _deployed_file(recorder: Recorder, written: str) -> str | None:
    """The data file of the source that `/opt/app/maps/roads.csv` or `{DAG_DIR}/maps/roads.csv` is, once installed."""
    if not DATA_FILE.search(written) or _OF_A_STORE.match(written):
        return None
    known = _UP_TO_LAST_HOLE.sub("", written)
    if "/" not in known.strip("/") or (known != written and not _CODE_FOLDER.search(recorder.holes.restore(written))):
        return None
    alike = recorder.tree.find("/".join(known.split("/")[-2:]))
    fitting = [path for path in alike if f"/{known}".endswith(f"/{path}") or path.endswith(f"/{known}")]
    return fitting[0] if len(fitting) == 1 and not _SAMPLE.search(fitting[0]) else None


def paths_meant(recorder: Recorder, written: str) -> Iterable[str]:
    """The paths in the source that a relative path may mean, the nearest first. After a hole it needs a folder."""
    if ROOT in written:
        return [data_path(recorder, written)]
    known = _UP_TO_LAST_HOLE.sub("", written)
    is_placed = "/" in known if known != written else not _ABSOLUTE.match(written)
    return _from_each_folder(recorder.tree.path, known) if is_placed else ()


def code_file(recorder: Recorder, written: str, near: Span, folders: Iterable[str] = ()) -> str | None:
    """Beside the code or above it; else the one file whose path ends in the longest known end of this one."""
    written = written.strip().replace("\\", "/")
    if found := exact_file(recorder, written, near, folders):
        return found
    parts = [part for part in _UP_TO_LAST_HOLE.sub("", written).split("/") if part not in ("", ".", "..")]
    for start in range(len(parts)):
        if fitting := recorder.tree.find("/".join(parts[start:])):
            if len(parts) - start == 1:  # Projects often have files of one name.
                fitting = _in_same_project(recorder.tree, fitting, near.file)
            return nearest(_in_own_folders(recorder, fitting), near.file)
    return None


def _in_own_folders(recorder: Recorder, paths: tuple[str, ...]) -> tuple[str, ...]:
    """Of several `main.py`, a task means the one in a folder that it names."""
    folders = [f"/{folder.rpartition(ROOT)[2].strip('./')}/" for folder in recorder.job.folders]
    return tuple(path for path in paths if any(folder in f"/{path}" for folder in folders)) or paths


def exact_file(recorder: Recorder, written: str, near: Span, folders: Iterable[str] = ()) -> str | None:
    """The file at this whole path, from one of the `folders`, or from beside the code or above it."""
    written = written.strip().replace("\\", "/")
    tries = [data_path(recorder, f"{folder}/{written}") for folder in folders]
    if ROOT in written:
        tries.append(data_path(recorder, written))
    else:
        tries += (*_from_each_folder(near.file, written), *_from_each_folder(recorder.tree.path, written))
    return next((path for path in tries if recorder.has_file(path)), None)


def match_basis(written: str, found: str, near: Span) -> Basis:
    """How surely a path in the code means the file that was found for it."""
    written, stem = posixpath.normpath(written.strip().replace("\\", "/").replace(ROOT, "")).lower(), found.lower()
    ways = (f"/{written}", *(f"/{path}".lower() for path in _from_each_folder(near.file, written)))
    names = (f"/{stem}", f"/{posixpath.splitext(stem)[0]}")
    is_whole = ways[0].endswith(names) or any(way in names for way in ways)
    return LITERAL if is_whole else BY_END_OF_PATH


def _in_same_project(tree: Tree, paths: tuple[str, ...], near: str) -> tuple[str, ...]:
    """An SSIS package runs those of its own project, and a Databricks bundle its own notebooks."""
    if near.lower().endswith(".dtsx"):
        marks = tree.below("", ".dtproj")
    elif not (marks := tree.find("databricks.yml")):
        return paths
    own = project_of(near, marks)
    return tuple(path for path in paths if own is None or project_of(path, marks) in (own, None))


def project_of(path: str, marks: Iterable[str]) -> str | None:
    """The nearest folder above the path that holds one of the marks, which are project files."""
    folders = (posixpath.dirname(mark) for mark in marks)
    return max((folder for folder in folders if not folder or path.startswith(f"{folder}/")), key=len, default=None)


def nearest(paths: Iterable[str], to: str) -> str | None:
    """None if several are equally near."""
    closeness = {path: len(posixpath.commonpath([f"/{path}", f"/{to}"])) for path in paths}
    best = [path for path, score in closeness.items() if score == max(closeness.values())]
    return best[0] if len(best) == 1 else None


def _from_each_folder(file: str, written: str) -> Iterable[str]:
    folders = file.split("/")[:-1]
    return (posixpath.normpath("/".join([*folders[:depth], written])) for depth in range(len(folders), -1, -1))


def members(
    tree: Tree, name: str, suffixes: Sequence[str], near: str, on_tie: Callable[[str], object]
) -> Iterator[str]:
    """The files that a library's member of this name may have become: the nearest first, then by their suffixes.

    It ends at files that rank alike and differ, and gives `on_tie` the reason for a gap.
    """

    def suffix(path: str) -> str:
        return "" if posixpath.basename(path).lower() == name.lower() else posixpath.splitext(path)[1].lower()

    def rank(path: str) -> tuple[int, int]:
        return -len(posixpath.commonpath([f"/{path}", f"/{near}"])), suffixes.index(suffix(path))

    found = [path for path in tree.find(f"{name}.*") if suffix(path) in suffixes] if name else []
    for _, group in groupby(sorted(found, key=rank), key=rank):
        first, *others = group
        if rival := next((path for path in others if tree.text(path) != tree.text(first)), None):
            on_tie(f"{name} could be {first} or {rival}, which differ, so neither is used")
            return
        yield first
