"""What the components of all ETL tools do alike: they take named columns from a dataset, or give them to one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from lineage_pipeline.compiler.identity.engines import engine_named
from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.sdk.program.formulas import Formula, column
from lineage_pipeline.sdk.program.queries import Queries
from lineage_pipeline.sdk.program.recorder import Frame, Recorder
from lineage_pipeline.sdk.program.relational import Relational
from lineage_pipeline.sdk.program.text import Place, Text
from lineage_pipeline.sdk.program.transfers import End, Transfers

T = TypeVar("T")

_STAR = re.compile(r"(?:\bselect|\bdistinct|[,.]|\btop\s*\(?\s*\d+\s*\)?)\s*\*", re.IGNORECASE)


def in_order(parents: Mapping[T, Iterable[T]]) -> list[T]:
    """Each after its parents, as far as cycles allow."""
    done: dict[T, None] = {}
    seen: set[T] = set()
    for start in parents:
        pending = [start]
        while pending:
            seen.add(pending[-1])
            if fresh := [parent for parent in parents[pending[-1]] if parent in parents and parent not in seen]:
                pending.append(fresh[0])
            else:
                done[pending.pop()] = None
    return list(done)


class Component:
    def __init__(self, recorder: Recorder, place: Place, connection: Connection | None = None) -> None:
        self.recorder = recorder
        self.place = place
        self.connection = connection or Connection()
        self.relational = Relational(recorder, place)
        self.transfers = Transfers(recorder, place)
        self.queries = Queries(recorder, place, self.connection)

    def spelled(self, name: Text) -> Text:
        """A table's column, as SQL on this connection would have it. The tools quote names for PostgreSQL."""
        engine = engine_named(self.recorder.builder.sql(self.connection.dialect).dialect.name)
        return name.changed(engine.fold_column(name, quoted=engine.scheme == "postgres"))

    def read(self, source: End, names: Sequence[Text]) -> Frame:
        return self._picked(self.transfers.read(source), names, is_table=source.connection is not None)

    def query(self, sql: Text, names: Sequence[Text], *, by_position: bool = True) -> Frame:
        """Under a star, names say more than places do."""
        ran = self.queries.run(sql, keeps_rows=True)
        if ran.rows is None:
            return self.relational.opaque([], "")
        if ran.is_call or (by_position and not _STAR.search(sql)):
            return self.relational.renamed_in_order(ran.rows, names)
        return self._picked(ran.rows, names, is_table=True)

    def write(self, target: End, frame: Frame, columns: Sequence[tuple[Formula, Text]]) -> None:
        """Each formula goes to the column beside it."""
        spelled = (formula.named(self.spelled(name) if target.connection else name) for formula, name in columns)
        outputs = list(spelled)
        self.transfers.write(target, self.relational.select(frame, outputs) if outputs else frame)

    def unknown(self, kind: str, inputs: Sequence[Frame]) -> Frame:
        """The rows still come from its inputs."""
        self.recorder.report(self.place, GapCode.OPERATION_UNSUPPORTED, f"the component {kind} is not followed")
        return self.relational.opaque(inputs, "")

    def _picked(self, frame: Frame, names: Sequence[Text], *, is_table: bool) -> Frame:
        picks = [column(self.spelled(name) if is_table else name, name.place).named(name) for name in names]
        return self.relational.select(frame, picks) if picks else frame
