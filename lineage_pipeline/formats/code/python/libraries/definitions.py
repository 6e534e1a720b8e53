"""Tells definition files from data. A factory loops over definitions, such as one JSON file for each table."""

import posixpath
import re
from dataclasses import dataclass, field

from lineage_pipeline.formats.code.python.values import Call
from lineage_pipeline.sdk.files.paths import ROOT
from lineage_pipeline.sdk.text import Text

# Keys and column headers that describe a pipeline.
PIPELINE_WORD = (
    r"(?:\w+_|source|target|destination)?table(?:s|_?name|_?id)?|dataset_?(?:name|id)|dag_?(?:name|id)|task_?id|"
    r"sql|schedule\w*"
)
_PIPELINE_KEY = re.compile(rf"""(?:^|["'\s])(?:{PIPELINE_WORD})["']?\s*[:=]""", re.IGNORECASE)
_PIPELINE_FOLDER = re.compile(
    r"(?<![a-z])(?:conf(?:ig(?:uration)?)?|spec|def(?:inition)?|table|schema|job|dag|pipeline|metadata|mapping|"
    r"setting|manifest|task)s?(?![a-z])",
    re.IGNORECASE,
)
# Seats in a restaurant have a `table_id` too, so a CSV file's name has to suggest a list of tables.
_LIST_NAME = re.compile(
    r"(?:table|conf|mapping|job|dag|source|pipeline|meta|control|ingest)[^/]*(?:/[^/]*)?\.csv$", re.IGNORECASE
)
_ORCHESTRATORS = ("airflow", "dagster", "prefect", "luigi")
_DBT_FOLDERS = ("models", "macros", "snapshots")
_SEARCHED = 20_000


@dataclass
class Definitions:
    """What listings have found, by paths from the source's root.

    `places` has the tree's folder for each folder as the code writes it, such as `/opt/airflow/dags/specs`.
    """

    files: set[str] = field(default_factory=set)
    folders: set[str] = field(default_factory=set)
    places: dict[str, str] = field(default_factory=dict)
    counted: set[str] = field(default_factory=set)

    def path_of(self, written: str) -> str | None:
        """The path in the tree, if it lies in a folder that has been listed."""
        folder, below = posixpath.normpath(written), list[str]()
        while self.places and folder not in self.places:
            folder, name = posixpath.split(folder)
            if name in ("", "."):
                return None
            below.insert(0, name)
            folder = folder or "."
        return posixpath.join(self.places[folder], *below) if self.places else None


def located(path: Text, call: Call) -> Text:
    """A listed file by its path from the root, so that no search is needed. Any other path stays as it is."""
    known = call.machine.state(Definitions)
    found = known.path_of(path)
    return Text(f"{ROOT}/{found}", call.place) if found in known.files else path


def describes_pipelines(text: str) -> bool:
    return _PIPELINE_KEY.search(text, 0, _SEARCHED) is not None


def may_list_tables(path: str) -> bool:
    return "://" not in path and _LIST_NAME.search(path) is not None


def is_json_definition(path: str, folder: str, call: Call) -> bool:
    """By its keys, by the listed `folder`, or because a DAG file reads it while it defines its tasks."""
    is_defining = call.recorder.job.kind == "script" and _orchestrates(call)
    if is_defining or _PIPELINE_FOLDER.search(posixpath.basename(folder)):
        return True
    return describes_pipelines(call.recorder.tree.text(path) or "")


def is_only_inspected(folder: str, call: Call) -> bool:
    """A dbt project's models are run by dbt. Code that lists them is a linter or the like, unless it makes tasks."""
    parts = folder.split("/")
    projects = ("/".join(parts[:at]) for at, part in enumerate(parts) if part in _DBT_FOLDERS)
    is_of_dbt = any(call.recorder.has_file(posixpath.join(project, "dbt_project.yml")) for project in projects)
    return is_of_dbt and not _orchestrates(call)


def _orchestrates(call: Call) -> bool:
    return any(module.startswith(_ORCHESTRATORS) for module in call.machine.imported)


def note_definitions(path: str, count: int, call: Call) -> None:
    """The file holds this many. Each adds to the work that is allowed, and names that it spells are cited there."""
    known = call.machine.state(Definitions)
    known.files.add(path)
    call.recorder.settings_used.add(path)
    call.recorder.builder.cite_names_in(path)
    if path not in known.counted:
        known.counted.add(path)
        call.machine.definitions += count
