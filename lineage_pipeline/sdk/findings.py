"""Plain statements about a file, from a plug-in or from a model, recorded as one job."""

from collections.abc import Iterable
from typing import NamedTuple

from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model.confidence import Basis
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.sdk.program.queries import Queries
from lineage_pipeline.sdk.program.recorder import Recorder
from lineage_pipeline.sdk.program.text import Text, running_from
from lineage_pipeline.sdk.program.transfers import Transfers


class Reads(NamedTuple):
    """A table; or, with `is_file`, a path or a URL."""

    name: str
    line: int
    is_file: bool = False


class Writes(NamedTuple):
    """As `Reads`. It is taken to come from all that the file has read before."""

    name: str
    line: int
    is_file: bool = False


class Sql(NamedTuple):
    """Statements that the file runs, which start on `line`."""

    text: str
    line: int
    dialect: str | None = None


class NotRead(NamedTuple):
    """A gap."""

    reason: str
    line: int


Finding = Reads | Writes | Sql | NotRead


def record(findings: Iterable[Finding], recorder: Recorder, basis: Basis) -> None:
    frames = []
    for finding in findings:
        place = recorder.here(finding.line)
        if isinstance(finding, Sql):
            Queries(recorder, place, Connection(finding.dialect)).run(running_from(finding.text, place, basis))
        elif isinstance(finding, NotRead):
            recorder.report(place, GapCode.OPERATION_UNSUPPORTED, finding.reason)
        else:
            transfers, name = Transfers(recorder, place), Text(finding.name, place, basis)
            end = transfers.file(name) if finding.is_file else transfers.table(name)
            if isinstance(finding, Reads):
                frames.append(transfers.read(end))
            else:
                transfers.pour(end, frames)
