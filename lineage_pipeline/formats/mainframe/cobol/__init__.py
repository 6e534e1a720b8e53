"""Reads COBOL programs. SQL and CICS edges belong to the program, and file edges to the JCL step that runs it."""

from msgspec.structs import replace

from lineage_pipeline.formats.mainframe.cobol.db2_sql import database, declared_table
from lineage_pipeline.formats.mainframe.cobol.flow import Medium, Port
from lineage_pipeline.formats.mainframe.cobol.machine import follow
from lineage_pipeline.formats.mainframe.cobol.programs import Library
from lineage_pipeline.formats.mainframe.cobol.recording import Allocation, Recording
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.datasets.transfers import Transfers
from lineage_pipeline.sdk.model import EdgeKind
from lineage_pipeline.sdk.plans import Define, FileFacts
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.redaction import languages
from lineage_pipeline.sdk.text import Text, joined

# The job that stands in for a step, where no JCL runs the program.
FILES = "files"


def read(text: str, context: Context) -> FileFacts:
    recorder = context.recorder
    recorder.builder.language = languages.legacy
    library = Library(context.tree, recorder.ambiguity_at(recorder.here(1)))
    programs = library.programs(context.path, text)
    for number, program in enumerate(programs):
        job = recorder.named_job(program.name if number else "", "program", program.place.line)
        job.kind, job.line, job.labels = "program", program.place.line, [f"program:{program.name}"]
        flow = follow(program, library)
        with recorder.recording(job):
            for problem in (*program.problems, *flow.problems.get(program.name, ())):
                recorder.report(*problem)
            for called in flow.calls.get(program.name, {}).values():
                missing = f"the program {called} is not among the files"
                recorder.relate(called.place, EdgeKind.EXECUTES, f"program:{called}", missing, called.basis)
            for ddl in filter(None, (declared_table(token.body) for token in program.declarations if token.body)):
                _describe(recorder, ddl)
            Recording(recorder, flow).of_program(program.name)
        if not number and any(port.medium is Medium.FILE for port in flow.ports):
            with recorder.recording(recorder.named_job(FILES, "step", program.place.line)):
                recorder.relate(program.place, EdgeKind.EXECUTES, context.path)
                Recording(recorder, flow, lambda port: _unallocated(recorder, port)).of_step()
    return recorder.facts() if programs else FileFacts()


def _describe(recorder: Recorder, ddl: Text) -> None:
    file, connection = ddl.place.file, database(recorder)
    steps = recorder.builder.sql(connection.dialect, "" if file == recorder.tree.path else file).script(ddl)
    described = [replace(step, documented=True, if_missing=True) for step in steps if isinstance(step, Define)]
    recorder.add(ddl.place, described, connection=connection)


def _unallocated(recorder: Recorder, port: Port) -> Allocation:
    transfers = Transfers(recorder, port.place)
    if port.is_path:
        return [(port.place, transfers.file(port.name))]
    hole = recorder.hole(f"{port.program}.{port.name}", port.place)
    return [(port.place, transfers.file(joined([Text("mvs://default/", port.place), hole])))]
