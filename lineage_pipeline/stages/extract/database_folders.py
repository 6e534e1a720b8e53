"""Finds the folders that each hold the scripts of one database, as `sales/dbo/views/orders.sql` does.

Such scripts have no `USE`. What shows `sales` to be a database is that other SQL names a table `sales.dbo.orders`.
"""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from lineage_pipeline.stages.extract.extracted import ExtractedFile

# In these, one statement may name tables of several databases.
_DIALECTS = ("tsql", "fabric", "snowflake", "bigquery", "databricks", "trino")
_KIND_OF_OBJECT = re.compile(r"(?:table|view|function|(?:stored.?)?procedure)s?")


def with_databases_of_folders(files: Sequence[ExtractedFile]) -> list[ExtractedFile]:
    """A database that the settings or a project file give stays."""
    scripts = [file for file in files if file.format == "sql" and file.dialect in _DIALECTS]
    folders = _database_folders(scripts)
    if not folders:
        return list(files)
    changed = {}
    for file in scripts:
        inside = [folder for folder, _ in _folders_down_to(file.path) if folder in folders]
        if inside and file.options.database is None:
            changed[file.path] = replace(file, options=replace(file.options, database=inside[-1].rpartition("/")[2]))
    return [changed.get(file.path, file) for file in files]


def _database_folders(scripts: Sequence[ExtractedFile]) -> set[str]:
    """Each has the folder of one of its schemas, or of a kind of object."""
    names = (parts for file in scripts for unit in file.facts.units for parts in unit.needs)
    schemas = {(parts[0].lower(), parts[1].lower()) for parts in names if len(parts) == 3}
    databases = {database for database, _ in schemas}
    steps = {step for file in scripts for step in _folders_down_to(file.path)} if schemas else set()
    return {
        folder
        for folder, below in steps
        if (_name(folder), below) in schemas or (_name(folder) in databases and _KIND_OF_OBJECT.fullmatch(below))
    }


def _folders_down_to(path: str) -> Iterator[tuple[str, str]]:
    """Each with the lower-case name of what follows it."""
    parts = path.split("/")
    return (("/".join(parts[:depth]), parts[depth].lower()) for depth in range(1, len(parts)))


def _name(folder: str) -> str:
    return folder.rpartition("/")[2].lower()
