"""The tables and files that sources, targets and lookups stand for."""

import re

from lineage_pipeline.formats.etl.informatica.mapping import Instance
from lineage_pipeline.formats.etl.informatica.step import Step
from lineage_pipeline.sdk.dataflow import File
from lineage_pipeline.sdk.datasets.transfers import Transfers
from lineage_pipeline.sdk.files.paths import below
from lineage_pipeline.sdk.model import Basis, Confidence, GapCode
from lineage_pipeline.sdk.text import Text, joined, separated

AS_DESIGNED = Basis(Confidence.SPECULATIVE, "as designed, since a parameter that replaces it has no value here")

_FILE_TYPE = re.compile(r"file|vsam|xml|pwx_seq", re.IGNORECASE)
_PLAIN_NAME = re.compile(r"[\w$#@]*")
_FILE_NAMES = ("Source filename", "Output filename", "Lookup source filename", "File Name Override")
_FOLDERS = ("Source file directory", "Output file directory", "Lookup source file directory")


def is_file(step: Step, instance: Instance) -> bool:
    """A session may read or write a file in place of the table that was designed."""
    designed = instance.definition.get("DATABASETYPE") if instance.definition else ""
    kind = step.session.driver(instance) or designed or step.session.setting(instance, "Source Type")
    return _FILE_TYPE.search(kind or "") is not None


def designed_name(instance: Instance) -> Text:
    if (definition := instance.definition) is None:
        return instance.element.attribute("TRANSFORMATION_NAME")
    return definition.attribute("REFOBJECTNAME") or definition.attribute("NAME")


def file_of(step: Step, otherwise: Text) -> File:
    """Where the real files are only known at run time, one name stands for them, and that is a gap."""
    name, stand_in = step.setting(*_FILE_NAMES), ""
    if step.setting("Input Type", "Output Type") == "Command":
        name, stand_in = otherwise, "a command's data"
    elif step.setting("Source filetype", "Lookup source filetype") == "Indirect":
        stand_in = "the files that it lists"
    elif any(port.get("ISFILENAMEFIELD") == "YES" for port in step.instance.ports.values()):
        stand_in = "the files that a port names"
    if stand_in:
        step.gap(GapCode.NAME_UNKNOWN, f"{name or otherwise} stands for {stand_in}")
    if not name:
        return File(otherwise)
    path = below(*map(step.parameters.in_name, (step.setting(*_FOLDERS), name)))
    is_only_holes = Transfers(step.recorder, step.place).file(path).name is None
    return File(_in_place_of(step, name, otherwise) if is_only_holes else path)


def table_name(step: Step, instance: Instance) -> Text:
    """A definition's owner is only where it was imported from. With no session, it tells a table from its copy."""
    session, is_target = step.session, instance.kind == "Target Definition"
    name = session.setting(instance, "Target Table Name" if is_target else "Source Table Name")
    if not name:
        name = identifier(designed_name(instance))
    elif step.parameters.is_unknown(name):
        name = _in_place_of(step, name, identifier(designed_name(instance)))
    owner = session.setting(instance, "Table Name Prefix" if is_target else "Owner Name")
    targets = () if session.layers else step.mapping.of_kind("Target Definition")
    if instance.definition and any(designed_name(target).lower() == name.lower() for target in targets):
        owner = owner or instance.definition.attribute("OWNERNAME")
    name = step.parameters.in_name(name)
    if owner and without_owner(name) == name:
        return separated(".", [step.parameters.in_name(owner).stripped("."), name])
    return name


def identifier(name: Text) -> Text:
    """A definition or a field has the catalog's own name, which may need quotes, as that of a HANA view does."""
    return name if _PLAIN_NAME.fullmatch(name) else name.substituted([(0, 0, '"'), (len(name), len(name), '"')])


def without_owner(table: str) -> str:
    return table[table.rfind('"', 0, -1) :] if table.endswith('"') else table.rpartition(".")[2]


def _in_place_of(step: Step, unknown: Text, designed: Text) -> Text:
    step.gap(GapCode.NAME_UNKNOWN, f"{designed} stands for {unknown}, which has no value here", unknown)
    return designed.weakened(AS_DESIGNED)


def report_unknown_query(step: Step, override: Text) -> None:
    reason = f"the query {override} has no value here, so the tables that it was designed for stand for it"
    step.gap(GapCode.DYNAMIC_SQL, reason, override)


def generated_sql(step: Step, *pieces: str) -> Text:
    """SQL that PowerCenter puts together. A plain string counts as written by the instance."""
    return joined([piece if isinstance(piece, Text) else Text(piece, step.place) for piece in pieces])
