"""Stages that derive their output links from their input links."""

import re
from collections.abc import Iterator

from lineage_pipeline.formats.etl.datastage.design import Design, column_names, stream_of
from lineage_pipeline.formats.etl.datastage.export import Record
from lineage_pipeline.formats.etl.datastage.language import AGGREGATOR, BASIC
from lineage_pipeline.sdk.dataflow import Aggregate, DataFlow, Derive, Filter, Join, Sort, Union, input_column
from lineage_pipeline.sdk.expressions import CONDITION, VALUE, Call, FormulaReader, Identifier
from lineage_pipeline.sdk.frames.formulas import Formula, computed
from lineage_pipeline.sdk.text import Text

PROCESSING_STAGE = re.compile(
    r"Transformer|Aggregator|Lookup$|Join|Merge|Sort|RemDup|Copy|Funnel|Filter|Peek|Head|Tail|Sample|"
    r"SurrogateKey|ColumnGenerator|ChangeCapture",
    re.IGNORECASE,
)
# Written as columns are, `lookup.NOTFOUND`, but they only tell how a link fared.
_LINK_VARIABLES = ("NOTFOUND", "REJECTED", "REJECTEDCODE", "DBMSCODE", "LASTERR", "SQLSTATE")


class ProcessingStage:
    def __init__(self, stage: Record, design: Design, flow: DataFlow) -> None:
        self._stage = stage
        self._flow = flow
        self._place = stage.place
        self._kind = stage.get("StageType", "OLEType").lower()
        self._outputs = design.outputs(stage)
        self._inputs = {str(link.get("Name")): link for link in design.inputs(stage).values() if link}
        self._listed = {link: set(column_names(link)) for link in self._inputs.values()}
        self._variables: dict[str, Formula] = {}
        language = AGGREGATOR if self._is("aggregator") else BASIC
        self._formulas = FormulaReader(design.recorder, language, self._resolve, self._resolve_call)

    def add(self) -> None:
        variables = [*self._stage.all("StageVars"), *self._stage.all("LoopVars")]
        for variable in (*variables, *variables):  # Twice, since one may use what a later one had for the last row.
            self._variables[variable.get("Name")] = self._formulas.read(variable.get("Expression"))
        rows = self._add_rows()
        if self._variables:  # One that feeds no link still breaks when a column that it names is changed.
            self._flow.add(
                Derive(self._place, rows, [computed("", (VALUE, self._variables.values()), name="variables")])
            )
        for link in self._outputs:
            kept = self._flow.add(Filter(link.place, rows, [self._formulas.read(link.get("Constraint"))]))
            columns = link.all("Columns")
            # A link that lists no columns, or no derivations, takes its input's by name.
            passes = not self._inputs or not any(column.get("Derivation") for column in columns)
            derived = [] if passes else list(map(self._derived, columns))
            self._flow.add(Derive(link.place, kept, derived, keeps_input=passes, name=stream_of(link)))

    def _is(self, *kinds: str) -> bool:
        return any(kind in self._kind for kind in kinds)

    def _add_rows(self) -> str:
        """The stream from which all its links are derived."""
        add, place = self._flow.add, self._place
        streams = [stream_of(link) for link in self._inputs.values()]
        keys = [input_column(key, stream) for stream in streams for key in self._stage.listed("key")]
        if self._is("funnel"):
            return add(Union(place, streams))
        matches = [*self._lookup_keys(), *(keys if self._is("join", "merge", "changecapture") else ())]
        rows = add(Join(place, streams[:1], matches, lookups=streams[1:]))
        if self._is("aggregator", "remdup"):
            return add(Aggregate(place, rows, keys))
        if self._is("sort"):
            return add(Sort(place, rows, keys))
        # A Filter stage's tests are in a language of its own, which is close to SQL.
        return add(Filter(place, rows, [self._formulas.mentions(test) for test in self._stage.listed("where")]))

    def _lookup_keys(self) -> Iterator[Formula]:
        for link in self._inputs.values():
            for column in link.all("Columns"):
                if key := column.get("KeyExpression"):
                    own = input_column(column.get("Name").at(key.place), stream_of(link))
                    yield computed(Text(f"{own.name} = {key}", key.place), (VALUE, [own, self._formulas.read(key)]))

    def _derived(self, column: Record) -> Formula:
        code = column.get("Derivation", "Name") if self._is("funnel") else column.get("Derivation")
        return self._formulas.read(code, column.get("Name"))

    def _resolve(self, identifier: Identifier) -> Formula | None:
        first, name = identifier.parts[0], identifier.parts[-1]
        if self._is("funnel"):  # Its derivations name a column of every input.
            return input_column(name)
        if len(identifier.parts) == 2 and (link := self._inputs.get(first)):
            is_link_variable = name.upper() in _LINK_VARIABLES and name not in self._listed[link]
            return None if is_link_variable else input_column(name, stream_of(link))
        if len(identifier.parts) > 1:
            return None
        if self._is("transformer", "surrogatekey"):  # In `GenerateKey(ID)`, the name is that of the new column.
            return self._variables.get(name)
        owner = next((link for link, names in self._listed.items() if name in names), None)
        return input_column(name, stream_of(owner)) if owner else None

    def _resolve_call(self, call: Call) -> Formula | None:
        """A change capture's code depends on its keys and values, or on all columns where it lists no values."""
        if call.function.lower() != "changecode":
            return None
        values = self._stage.listed("value")
        compared = (
            input_column(name, stream_of(link))
            for link in self._inputs.values()
            for name in ([*self._stage.listed("key"), *values] if values else column_names(link))
        )
        return computed("", (CONDITION, compared))
