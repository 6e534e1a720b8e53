"""Reads a dataflow. Each query that it stores or sends somewhere is a job, and each entity a dataset."""

from lineage_pipeline.formats.bi.powerbi.dataflow_files import Dataflow, dataflow_at, dataset_of, qualifier_of
from lineage_pipeline.formats.bi.powerbi.m_sections import Member
from lineage_pipeline.formats.bi.powerbi.m_sources import Connectors
from lineage_pipeline.formats.bi.powerbi.m_values import Closure, Database, Value
from lineage_pipeline.formats.bi.powerbi.power_query import PowerQuery
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.datasets.transfers import End, Transfers
from lineage_pipeline.sdk.documents import dig, listed
from lineage_pipeline.sdk.frames.formulas import column
from lineage_pipeline.sdk.frames.relational import Relational
from lineage_pipeline.sdk.model import LITERAL
from lineage_pipeline.sdk.plans import WriteMode
from lineage_pipeline.sdk.recording.recorder import Frame, Recorder
from lineage_pipeline.sdk.semantic import ModelScope, SemanticModel
from lineage_pipeline.sdk.sql.dialects import POWER_BI
from lineage_pipeline.sdk.text import Text

_DEFAULT_DESTINATION = "DefaultDestination"


def read(text: str, context: Context) -> None:
    recorder, dataflow = context.recorder, dataflow_at(context.path, text, context.tree)
    recorder.is_editable = False
    if not dataflow.members:
        context.decline()
    for member in dataflow.members:
        is_destination = member.name == _DEFAULT_DESTINATION or member.name.endswith("_DataDestination")
        is_stored = member.name in dataflow.entities or "Destination" in member.attributes
        if member.name and is_stored and not is_destination:
            with recorder.recording(recorder.named_job(str(member.name), "function", member.name.place.line)):
                _Query(member, dataflow, recorder).record()


class _Query:
    def __init__(self, member: Member, dataflow: Dataflow, recorder: Recorder) -> None:
        self._member, self._dataflow, self._recorder = member, dataflow, recorder
        self._place = member.name.place
        queries = {str(other.name): other.code for other in dataflow.members}
        self._queries = PowerQuery(queries, {}, ModelScope(recorder, SemanticModel(POWER_BI, dataflow.name)))

    def record(self) -> None:
        """A parameter or a function stores nothing, and is no job."""
        name, transfers = self._member.name, Transfers(self._recorder, self._place)
        result = self._queries.query(self._member.code)
        if isinstance(result, Closure | Text) or "IsParameterQuery" in self._member.code:
            return
        self._recorder.job.kind = "load"
        self._recorder.job.labels.append(f"dataflow:{self._recorder.tree.path}")
        rows = Connectors(self._recorder, self._member.code.place).rows(result)
        if name in self._dataflow.entities:
            stored = self._picked(rows, [(attribute, attribute) for attribute in self._dataflow.entities[name]])
            qualifier = qualifier_of(self._dataflow.name, self._recorder.tree)
            transfers.write(dataset_of(qualifier, name), stored, WriteMode.OVERWRITE)
        attributes = self._queries.query(self._member.attributes) if self._member.attributes else {}
        for destination in listed(dig(attributes, "DataDestinations")):
            mappings = listed(dig(destination, "Settings", "ColumnSettings", "Mappings"))
            pairs = [(dig(pair, "SourceColumnName"), dig(pair, "DestinationColumnName")) for pair in mappings]
            target = self._queries.shared(str(dig(destination, "Definition", "QueryName")))
            transfers.write(self._table(target), self._picked(rows, pairs))
        if dig(attributes, "BindToDefaultDestination") == "true":
            target = self._queries.shared(_DEFAULT_DESTINATION)
            key = {"Item": name}
            transfers.write(self._table(Connectors(self._recorder, self._place).navigate(target, key)), rows)

    def _picked(self, rows: Frame, pairs: list[tuple[Value, Value]]) -> Frame:
        """Each pair is a column and its new name. With none, all columns are kept."""
        named = [(old, new) for old, new in pairs if isinstance(old, Text) and isinstance(new, Text)]
        outputs = [column(old, old.place).named(new) for old, new in named]
        return Relational(self._recorder, self._place).select(rows, outputs) if outputs else rows

    def _table(self, target: Value) -> End:
        """Any other target has no name, which is a gap."""
        if isinstance(target, Database) and target.path:
            return Transfers(self._recorder, self._place).table_in_parts(target.path[-3:], target.connection)
        return End(None, LITERAL)
