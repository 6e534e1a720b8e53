"""Records what one step does, by the program that it runs."""

import re
from collections.abc import Callable

from lineage_pipeline.formats.mainframe.cobol import FILES
from lineage_pipeline.formats.mainframe.cobol.flow import Port, ProgramFlow
from lineage_pipeline.formats.mainframe.cobol.machine import follow
from lineage_pipeline.formats.mainframe.cobol.programs import Library, Program
from lineage_pipeline.formats.mainframe.cobol.recording import Allocation, Recording, Scratch
from lineage_pipeline.formats.mainframe.jcl import db2
from lineage_pipeline.formats.mainframe.jcl.datasets import Datasets
from lineage_pipeline.formats.mainframe.jcl.expansion import SOURCE, JclStep
from lineage_pipeline.formats.mainframe.jcl.utilities import UTILITIES, commands
from lineage_pipeline.sdk.datasets.transfers import Transfers
from lineage_pipeline.sdk.model import EdgeKind, GapCode
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text

_PROGRAMS: dict[str, Callable[[Datasets], None]] = {
    **UTILITIES,
    **dict.fromkeys(("DSNTEP2", "DSNTEP4", "DSNTIAD"), db2.run_sql),
    "DSNTIAUL": db2.unload_queries,
    **dict.fromkeys(("DSNUTILB", "DSNUPROC"), db2.run_utility),
}
# Compilers, binders and allocators, which move no data of the business.
_WITHOUT_DATA = re.compile(r"IEFBR14|IGY\w+|IEW\w+|HEWL\w*|ASMA90|IBMZPLI|DSNHPC|DFHE[ACDP]P1\$|DFHMAPS|DFHLS2\w+")
# IBM's procedures that go on to run what they compile.
_COMPILES_AND_RUNS = re.compile(r"IGYW\w*G|COB\w*CL?G")
_TSO = ("IKJEFT01", "IKJEFT1A", "IKJEFT1B")
_TSO_RUNS = re.compile(r"\bRUN\s[\s-]*PROG(?:RAM)?\s*\(\s*([\w#$@]+)|\bCALL\s+'?[^\s(]*\(([\w#$@]+)\)", re.IGNORECASE)
_TSO_IDLE = re.compile(
    r"\s*(?:-|(?:DSN|END|(?:RE)?BIND|DCLGEN|FREE|ALLOC(?:ATE)?|DEL(?:ETE)?|PROF(?:ILE)?)\b)", re.IGNORECASE
)
_SYSTEM_DD = re.compile(r"STEPLIB|JOBLIB|SYS(?:PRINT|OUT|UDUMP|ABEND|TSPRT|EXEC|PROC)|CEE\w+|SORTWK\w+")


class Steps:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._library = Library(recorder.tree, recorder.ambiguity_at(recorder.here(1)))
        self._flows: dict[Program, ProgramFlow] = {}
        self._scratch: dict[str, Scratch] = {}

    def start_job(self) -> None:
        self._scratch = {}

    def record(self, step: JclStep) -> None:
        datasets = Datasets(self._recorder, step, self._scratch)
        if step.program in _TSO:
            names = self._programs_under_tso(datasets)
        elif step.program == "DFSRRC00" and len(parts := step.parm.strip("()'").split(",")) > 1:
            names = [step.program.changed(parts[1])]
        elif step.is_missing_procedure and _COMPILES_AND_RUNS.fullmatch(step.program):
            sources = (dd.name for dd in step.dds.get(SOURCE, ()) if dd.name)
            names = [name.part(name.rfind("(") + 1, -1) for name in sources if name.endswith(")")] or [step.program]
        else:
            names = [step.program]
        for name in names:
            self._run(name.changed(name.upper()), datasets)

    def _programs_under_tso(self, datasets: Datasets) -> list[Text]:
        """The programs that its commands run. With no commands, its PARM is one."""
        names, given = [], commands(datasets.cards("SYSTSIN"))
        for command in given or [datasets.step.program.changed(datasets.step.parm)]:
            if found := _TSO_RUNS.search(command):
                names.append(command.part(*found.span(found.lastindex or 0)))
            elif not _TSO_IDLE.match(command):
                self._recorder.report(command.place, GapCode.OPERATION_UNSUPPORTED, "this TSO command is not read")
        return names

    def _run(self, name: Text, datasets: Datasets) -> None:
        recorder, step = self._recorder, datasets.step
        is_procedure = step.is_missing_procedure and name == step.program
        if name in _PROGRAMS:
            _PROGRAMS[name](datasets)
        elif not is_procedure and (program := self._library.find(name, recorder.tree.path)):
            self._run_program(program, name, datasets)
        elif _COMPILES_AND_RUNS.fullmatch(name) or not _WITHOUT_DATA.fullmatch(name):
            used = (dd.name for key, dds in step.dds.items() if not _SYSTEM_DD.fullmatch(key) for dd in dds)
            listed = ", ".join(dict.fromkeys(filter(None, used)))
            reason = f"the {'procedure' if is_procedure else 'program'} {name} is not among the files"
            reason += f", so it is unknown which of these it reads or writes: {listed}" if listed else ""
            recorder.report(name.place, GapCode.JOB_NOT_FOUND, reason)

    def _run_program(self, program: Program, name: Text, datasets: Datasets) -> None:
        recorder = self._recorder

        def allocate(port: Port) -> Allocation:
            if port.is_path:
                return [(port.place, Transfers(recorder, port.place).file(port.name))]
            if port.name not in datasets.step.dds:
                reason = f"{port.program} uses the DD {port.name}, which the step does not have"
                recorder.report(name.place, GapCode.REFERENCE_NOT_FOUND, reason)
            return datasets.of(port.name)

        if program not in self._flows:
            self._flows[program] = follow(program, self._library)
        flow = self._flows[program]
        recorder.relate(name.place, EdgeKind.EXECUTES, program.place.file, basis=name.basis)
        for file in {program.place.file, *(port.place.file for port in flow.ports)}:
            recorder.builder.absorb(f"{file}#{FILES}")
        Recording(recorder, flow, allocate).of_step()
