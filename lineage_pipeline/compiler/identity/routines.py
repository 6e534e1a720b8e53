"""Decides which routine a call means. A routine is no dataset, so it keeps its name and is merely found."""

from collections.abc import Sequence

from lineage_pipeline.compiler.identity.fuller import combined
from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.identity.written import Project

Definition = tuple[Project, TableKey]


def routine_meant(candidates: Sequence[TableKey], caller: Project, defined: Sequence[Definition]) -> set[Definition]:
    """Those of the very name, else of the one name that it does not contradict. The caller's project comes first."""
    for wanted in candidates if defined else ():
        fitting = [place for place in defined if place[1] == wanted]
        fitting = fitting or [place for place in defined if combined(wanted, place[1])]
        if not fitting and wanted.namespace.startswith("informix:"):  # There a name is unique, whoever owns it.
            fitting = [place for place in defined if combined(wanted, place[1], any_owner=True)]
        fitting = [place for place in fitting if place[0] == caller and caller.is_marked] or fitting
        if len({key for _, key in fitting}) > 1:
            fitting = [place for place in fitting if place[0].is_live]
        if len({key for _, key in fitting}) == 1:
            return set(fitting)
    return set()
