"""Handles SQL that nothing in its file is seen to run. Other code may well run it."""

import re
from collections.abc import Iterable, Iterator

from lineage_pipeline.formats.code.python.functions import Class, Function, Instance
from lineage_pipeline.formats.code.python.jvm_objects import JvmObject
from lineage_pipeline.formats.code.python.values import Call, Value, options_of
from lineage_pipeline.sdk.datasets.queries import SqlRunner, is_statement, was_run
from lineage_pipeline.sdk.model import Basis, Confidence, GapCode
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text

_NOT_RUN = Basis(Confidence.SPECULATIVE, "named in SQL that nothing is seen to run")
_DEEPEST = 4
_NAMED_AS_SQL = re.compile(r"(?:get_)?(?:sql|query|statement)")
_PLAIN_BASES = re.compile(r"object|ABC|str|\w*Enum|NamedTuple")
_FILLS_A_TABLE = re.compile(r"\b(?:insert|merge|update|copy)\s|\bcreate\s.*\bselect\b", re.IGNORECASE | re.DOTALL)


def mention_unrun_sql(variables: Iterable[Value], recorder: Recorder) -> None:
    for text in _strings(variables, set()):
        if _is_unrun(text, recorder):
            SqlRunner(recorder, text.place).mention(text.weakened(_NOT_RUN))


def report_unless_run(statements: Iterable[Text], class_name: str, call: Call) -> None:
    """An unknown class may run what it is given, as `Job(sql=...)` would, or only carry it, as `Template(...)` does."""
    recorder, job = call.recorder, call.recorder.job
    own = [text for text in statements if text.place.file == recorder.tree.path and _FILLS_A_TABLE.search(text)]

    def report() -> None:
        if not all(was_run(text, recorder) for text in own):
            with recorder.recording(job):
                recorder.report(call.place, GapCode.DYNAMIC_SQL, f"SQL is handed to {class_name}, which may run it")

    if own and not recorder.muted:
        call.machine.closing.append(report)


def report_class_sql(variables: Iterable[Value], at: Call) -> None:
    """A base class or a framework may run `sql = "..."` of a class. Any other class only keeps SQL for its users."""
    recorder = at.recorder
    for owner in (value for value in variables if isinstance(value, Class)):
        has_base = any(not _PLAIN_BASES.fullmatch(getattr(base, "name", "")) for base in owner.bases)
        for name, member in list(owner.members.items()):
            is_named_so = _NAMED_AS_SQL.fullmatch(name) is not None
            if name == "__class__" or not (has_base or is_named_so):
                continue
            if isinstance(member, Function) and has_base and is_named_so and member.source.path == recorder.tree.path:
                with recorder.recording(None):
                    member = at.invoke(member, Instance(owner))
            for text in _strings(options_of(member), {id(owner)}):
                if _is_unrun(text, recorder):
                    reason = f"{owner.name}.{name} is SQL that a base class or a framework may run"
                    recorder.report(text.place, GapCode.DYNAMIC_SQL, reason)


def _is_unrun(text: Text, recorder: Recorder) -> bool:
    is_own = text.place.file == recorder.tree.path
    return is_own and " " in text and is_statement(text) and not was_run(text, recorder)


def _strings(values: Iterable[Value], seen: set[int], depth: int = 0) -> Iterator[Text]:
    """Also those in lists, mappings and classes."""
    for value in values:
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, Text):
            yield value
        elif depth < _DEEPEST:
            yield from _strings(_members(value), seen, depth + 1)


def _members(value: Value) -> Iterable[Value]:
    match value:
        case Class():
            return value.members.values()
        case JvmObject():
            return value.scope.variables.values()
        case dict():
            return value.values()
    return value if isinstance(value, list) else ()
