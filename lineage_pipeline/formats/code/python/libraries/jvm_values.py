"""The collections, optionals and paths of Java's and Scala's libraries, and Scala's `for`."""

from collections.abc import Callable
from dataclasses import dataclass

from lineage_pipeline.formats.code.python.containers import Fold, as_dict, pairs_of
from lineage_pipeline.formats.code.python.jvm_objects import JvmObject
from lineage_pipeline.formats.code.python.values import MISSING, Call, Either, Thing, Unknown, Value, dotted, merged
from lineage_pipeline.sdk.text import Text

# The calls that Scala's translation makes of what a `for` goes through, and of each step of one that yields.
MEMBERS = "@members"
YIELD = "@yield"
YIELD_ALL = "@yieldAll"
# The call that the translations make of a parameter and its type, if that is one of the `CLIENT_TYPES`.
OF_TYPE = "@typed"
CLIENT_TYPES = frozenset({
    "SparkSession", "SQLContext", "HiveContext", "SparkContext", "JavaSparkContext", "KafkaProducer", "Producer",
    "KafkaConsumer", "KafkaTemplate", "StreamsBuilder", "KStream", "JdbcTemplate", "NamedParameterJdbcTemplate",
})  # fmt: skip

# What each of these does, by the end of its path, one that the evaluator knows does too.
_SYNONYMS = {
    **dict.fromkeys(
        (
            "Collections.singletonList", "Collections.singleton", "ImmutableList.of", "ImmutableSet.of",
            "Lists.newArrayList", "Sets.newHashSet", "mutable.ListBuffer", "mutable.ArrayBuffer", "ListBuffer",
            "ArrayBuffer", "mutable.Set", "IndexedSeq",
        ),
        "Seq",
    ),
    **dict.fromkeys(("ImmutableMap.of", "Collections.singletonMap"), "Map.of"),
    **dict.fromkeys(("mutable.Map", "immutable.Map", "immutable.ListMap", "ListMap"), "Map"),
    **dict.fromkeys(("fs.Path", "Path"), "Paths.get"),
    **dict.fromkeys(("Arrays.stream", "Right", "Success", "concurrent.Future", "Future"), "Some"),
}  # fmt: skip


def rule(callee: Unknown, call: Call) -> Value:
    if callee.called or not call.source.is_jvm:
        return MISSING
    if call.args and (handler := _HANDLERS.get(callee.name)):
        return handler(callee, call)
    synonym = _SYNONYMS.get(".".join(link.name for link in callee.chain()[1::-1]))
    return dotted(synonym).call(call) if synonym else MISSING


def _members(callee: Unknown, call: Call) -> Value:
    """A map gives its pairs, and an optional the value that it holds."""
    given = call.get(0)
    if isinstance(given, dict):
        return pairs_of(given)
    is_collection = isinstance(given, list | Unknown) or call.machine.elements(given, call) is not None
    return given if is_collection else [given]


def _yield(callee: Unknown, call: Call) -> Value:
    given, step = call.args
    if isinstance(given, list | dict):
        results = call.machine.method(given, "flatMap" if callee.name == YIELD_ALL else "map", call.given(step))
        return (as_dict(results) or results) if isinstance(given, dict) else results
    if not isinstance(given, Unknown) and (members := call.machine.elements(given, call)) is not None:
        return _yield(callee, call.given(members, step))
    return call.invoke(step, given.any_element(call) if isinstance(given, Unknown) else given)


def _of_type(callee: Unknown, call: Call) -> Value:
    given, kind = call.args
    is_bare = type(given) is Unknown and not (given.parent or given.called)
    return Unknown(given.name, Unknown(str(kind)), frames=given.frames, label=given.label) if is_bare else given


def _fold_left(callee: Unknown, call: Call) -> Value:
    """One member stands for all those of an unknown collection."""
    return Fold([callee.parent.any_element(call)], call.get(0)) if callee.parent else MISSING


@dataclass(eq=False)
class _OptionalFold(Thing):
    """`optional.fold(otherwise)`, which is given its function next."""

    optional: Unknown
    otherwise: Value

    def call(self, call: Call) -> Value:
        return merged([call.invoke(call.get(0), self.optional), self.otherwise], call)


def _fold(callee: Unknown, call: Call) -> Value:
    return _OptionalFold(callee.parent, call.get(0)) if callee.parent and len(call.args) == 1 else MISSING


def _fallback(callee: Unknown, call: Call) -> Value:
    """Where settings may come from elsewhere, those that the code falls back on are all that is known."""
    fallback = call.get(0)
    is_object = isinstance(fallback, Thing) and not isinstance(fallback, Unknown | Either) and not fallback.frames
    return fallback if is_object and len(call.args) == 1 else MISSING


def _enumerated(callee: Unknown, call: Call) -> Value:
    """A `Value("orders")` of Scala's `Enumeration` is its name."""
    is_in_object = call.scope is not None and isinstance(call.scope.variables.get("self"), JvmObject)
    return call.args[-1] if is_in_object and callee.parent is None and isinstance(call.args[-1], Text) else MISSING


_HANDLERS: dict[str, Callable[[Unknown, Call], Value]] = {
    MEMBERS: _members,
    YIELD: _yield,
    YIELD_ALL: _yield,
    OF_TYPE: _of_type,
    "foldLeft": _fold_left,
    "fold": _fold,
    "getOrElse": _fallback,
    "Value": _enumerated,
}
