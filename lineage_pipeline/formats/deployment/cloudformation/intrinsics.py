"""Evaluates a template's intrinsic functions, such as `!Sub` and `!Ref`. What only a stack knows is a hole."""

import re
from collections.abc import Callable
from typing import Any

from lineage_pipeline.formats.deployment.environments import is_production
from lineage_pipeline.sdk.documents import PlacedMapping, dig, listed, section, text_at
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, FROM_ENVIRONMENT, Text, separated

_VARIABLE = re.compile(r"\$\{([\w.:]+)\}|\{\{resolve:[^}]*\}\}")
# Where a resource states the name that `Ref` gives, or that ends its ARN.
_NAME_PATHS = (
    ("BucketName",), ("TableName",), ("QueueName",), ("TopicName",), ("FunctionName",), ("Name",),
    ("DatabaseInput", "Name"), ("TableInput", "Name"),
)  # fmt: skip
_MOST_STEPS = 200_000
_DEEPEST = 30


class Template:
    def __init__(self, document: PlacedMapping, recorder: Recorder) -> None:
        self._document = document
        self._recorder = recorder
        self._steps = self._depth = 0
        self._functions: dict[str, Callable[[Any, Span], Any]] = {
            "Ref": lambda name, place: self._reference(self.text(name, place), place),
            "GetAtt": self._attribute,
            "Sub": self._substituted,
            "Join": self._joined,
            "FindInMap": self._looked_up,
            "If": self._chosen,
        }

    def value(self, node: Any, place: Span) -> Any:
        """The node with each function replaced by its result."""
        self._steps += 1
        if self._steps > _MOST_STEPS or self._depth > _DEEPEST:
            return self._hole("value", place)
        self._depth += 1
        try:
            return self._evaluated(node, place)
        finally:
            self._depth -= 1

    def text(self, node: Any, place: Span) -> Text:
        return value if isinstance(value := self.value(node, place), Text) else self._hole("value", place)

    def _evaluated(self, node: Any, place: Span) -> Any:
        if isinstance(node, list):
            return [self.value(member, place) for member in node]
        if not isinstance(node, PlacedMapping):
            return node
        key = next(iter(node), "")
        if len(node) == 1 and (key == "Ref" or key.startswith(("Fn::", "!"))):
            name = key.removeprefix("Fn::").removeprefix("!")
            function = self._functions.get(name)
            return function(node[key], node.place) if function else self._hole(name, node.place)
        result = PlacedMapping({name: self.value(member, node.place) for name, member in node.items()})
        result.place = node.place
        return result

    def _reference(self, name: str, place: Span) -> Text:
        """A parameter's default, or a resource's stated name."""
        parameter = section(self._document, "Parameters", name)
        default = text_at(parameter, "Default")
        is_hidden = parameter.get("NoEcho") or classify(name) is Naming.SECRET or "SSM" in text_at(parameter, "Type")
        if default and not is_hidden:
            return default.weakened(FROM_ENVIRONMENT)
        properties = section(self._document, "Resources", name, "Properties")
        stated = next(filter(None, (dig(properties, *path) for path in _NAME_PATHS)), None)
        return self.text(stated, place).weakened(CONSTANT_ELSEWHERE) if stated else self._hole(name, place)

    def _attribute(self, given: Any, place: Span) -> Text:
        name, _, attribute = ".".join(map(str, listed(given))).partition(".")
        is_named_by = attribute.endswith(("Arn", "Name", "Url")) and not attribute.endswith("DomainName")
        return self._reference(name, place) if is_named_by else self._hole(f"{name}.{attribute}", place)

    def _substituted(self, given: Any, place: Span) -> Text:
        pattern, own, *_ = [*listed(given), None, None]

        def filled(name: str | None) -> Text:
            if name is None:
                return self._hole("value", place)
            if isinstance(own, dict) and name in own:
                return self.text(own[name], place)
            return self._attribute(name, place) if "." in name else self._reference(name, place)

        text = self.text(pattern, place)
        return text.substituted((*found.span(), filled(found[1])) for found in _VARIABLE.finditer(text))

    def _joined(self, given: Any, place: Span) -> Text:
        separator, members, *_ = [*listed(given), None, None]
        parts = [self.text(member, place) for member in listed(self.value(members, place))]
        return separated(self.text(separator, place), parts) if parts else self._hole("Join", place)

    def _looked_up(self, given: Any, place: Span) -> Any:
        """An unknown key, such as the environment, takes production's entry."""
        found: Any = section(self._document, "Mappings")
        for key in (self.text(part, place) for part in listed(given)[:3]):
            entries = found if isinstance(found, dict) else {}
            found = entries.get(key if key in entries else next(filter(is_production, entries), None))
        return self._hole("FindInMap", place) if found is None else found

    def _chosen(self, given: Any, place: Span) -> Any:
        """Conditions are not evaluated. Only one that is named for production is taken to hold."""
        condition, then, otherwise, *_ = [*listed(given), None, None, None]
        words = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", self.text(condition, place)).lower()
        is_live = is_production(words) and "not" not in words
        is_optional = "AWS::NoValue" in (dig(otherwise, "Ref"), dig(otherwise, "!Ref"))
        return self.value(then, place) if is_live or is_optional else self._hole(words, place)

    def _hole(self, label: str, place: Span) -> Text:
        return self._recorder.hole(label.removeprefix("AWS::"), place)
