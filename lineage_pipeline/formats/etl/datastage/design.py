"""One job's stages, the links between them, and its parameters."""

import re
from collections.abc import Iterator
from itertools import chain

from lineage_pipeline.core.redaction.names import Naming, classify
from lineage_pipeline.formats.etl.datastage.export import Record, parse
from lineage_pipeline.sdk.program.recorder import Frame, Recorder
from lineage_pipeline.sdk.program.text import CONSTANT_ELSEWHERE, Text

_PARAMETER = re.compile(r"#(\$?[\w.$]+)#")
_ENCRYPTED, _SET = "1", "13"


class Design:
    """A link has a pin at each end. `rows` are by the pin that they leave."""

    def __init__(self, job: Record, export: Record, recorder: Recorder) -> None:
        self.recorder = recorder
        self.rows: dict[Record, Frame] = {}
        self._records = {record.get("Identifier"): record for record in job.all("DSRECORD")}
        self.root = self._records.get(Text("ROOT", job.place), job)
        self.stages = [record for record in job.all("DSRECORD") if record.get("InputPins", "OutputPins", "Jobname")]
        self._defaults = dict(_defaults(self.root))
        for name in (
            parameter.get("Name") for parameter in self.root.all("Parameters") if parameter.get("ParamType") == _SET
        ):
            self._defaults |= {f"{name}.{key}": value for key, value in self._parameter_set(name, export)}

    def _parameter_set(self, name: Text, export: Record) -> Iterator[tuple[str, Text]]:
        """It is exported with the job, or in a file of its own name."""
        tree = self.recorder.tree
        others = (parse(tree.text(path) or "", path) for path in tree.find(f"{name}.dsx"))
        sets = (
            record
            for one in chain([export], others)
            for part in one.all("DSPARAMETERSETS")
            for record in part.all("DSRECORD")
        )
        return _defaults(next((record for record in sets if record.get("Identifier") == name), Record(name.place)))

    def pins(self, stage: Record, side: str) -> list[Record]:
        return self._named(stage.get(f"{side}Pins"))

    def partner(self, pin: Record) -> Record:
        """The pin at the link's other end."""
        return next(iter(self._named(pin.get("Partner"))[1:]), pin)

    def parents(self, stage: Record) -> list[Record]:
        feeding = (other for other in self.stages for pin in self.pins(other, "Output"))
        targets = (self._named(pin.get("Partner"))[:1] for other in self.stages for pin in self.pins(other, "Output"))
        return [other for other, target in zip(feeding, targets, strict=True) if target == [stage]]

    def filled(self, text: Text) -> Text:
        def value(name: str) -> Text:
            default = self._defaults.get(name)
            is_known = default and not default.startswith("$") and name not in self.recorder.options.variables
            return (
                default.doubted(CONSTANT_ELSEWHERE)
                if default and is_known
                else self.recorder.hole(name.lstrip("$"), text.place)
            )

        return text.substituted((*found.span(), value(found[1])) for found in _PARAMETER.finditer(text))

    def _named(self, identifiers: Text) -> list[Record]:
        found = (self._records.get(identifiers.changed(identifier)) for identifier in identifiers.split("|"))
        return [record for record in found if record]


def _defaults(owner: Record) -> Iterator[tuple[str, Text]]:
    for parameter in owner.all("Parameters"):
        if parameter.get("ParamType") != _ENCRYPTED and classify(parameter.get("Name")) is not Naming.SECRET:
            yield str(parameter.get("Name")), parameter.get("Default")
