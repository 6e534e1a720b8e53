"""Built-in functions, and the helpers that build strings, paths and collections."""

import copy
import posixpath
import textwrap
from collections.abc import Callable

from lineage_pipeline.formats.code.python.connections import as_identifier
from lineage_pipeline.formats.code.python.containers import DefaultDict, as_dict, key_of
from lineage_pipeline.formats.code.python.frames.column_names import EachName
from lineage_pipeline.formats.code.python.functions import Class, Function, Instance, Lazy, Partial
from lineage_pipeline.formats.code.python.libraries import iterables
from lineage_pipeline.formats.code.python.optionals import Absent
from lineage_pipeline.formats.code.python.string_methods import attribute, folder_of, with_percent
from lineage_pipeline.formats.code.python.values import (
    MISSING,
    Call,
    Count,
    CountedList,
    Either,
    Thing,
    Unknown,
    Value,
    dotted,
    flattened,
    frames_in,
    listed,
    merged,
    options_of,
)
from lineage_pipeline.sdk.files.paths import ROOT, below
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, FROM_ENVIRONMENT, Text, joined, separated

# The call that Java's translation makes of a parameter such as `String... parts`.
VARARGS = "@varargs"
_DEEPEST_COPY = 4
_OF_POOLS = ("starmap", "imap", "imap_unordered", "apply_async", "run_in_executor", "do")
_TYPES = {"str": Text, "dict": dict, "Mapping": dict, "list": list, "tuple": list, "set": list}
Helper = Callable[[Call], Value]
_BY_PATH: dict[str, Helper] = {name: helper for names, helper in iterables.HELPERS for name in names.split()}


def rule(callee: Unknown, call: Call) -> Value:
    """A helper is known by the last two parts of its name."""
    if callee.called or (callee.parent and callee.parent.called and callee.name not in ("submit", "map", *_OF_POOLS)):
        return MISSING
    names = [link.name for link in callee.chain()]
    helper = _BY_PATH.get(".".join(names[1::-1])) or _BY_PATH.get(f"*.{callee.name}")
    if helper is None and callee.parent is None and not callee.label:
        helper = _BY_PATH.get(callee.name)
    return helper(call) if helper else MISSING


def _named(words: str) -> Callable[[Helper], Helper]:
    def register(helper: Helper) -> Helper:
        _BY_PATH.update(dict.fromkeys(words.split(), helper))
        return helper

    return register


def _on_text(words: str, change: Callable[[Text, Call], Value]) -> None:
    def helper(call: Call) -> Value:
        return call.machine.each_way(call, lambda way: change(way.as_text(way.get(0)), way)) if call.args else MISSING

    _named(words)(helper)


@_named(
    "parse.unquote parse.unquote_plus box.Box munch.Munch *.munchify *.EasyDict *.DotMap *.AttrDict addict.Dict "
    "*.tqdm contextlib.closing dask.delayed delayed.delayed dask.compute os.fspath "
    "joblib.delayed sqlalchemy.text sql.text expression.text db.text sql.SQL string.Template extensions.AsIs "
    "path.abspath path.realpath path.normpath path.expanduser path.expandvars "
    "types.MappingProxyType resources.as_file Some Option "
    "Collections.unmodifiableList String.valueOf Optional.of Objects.requireNonNull URI net.URI URI.create Try util.Try"
)
def _first_argument(call: Call) -> Value:
    return call.args[0] if len(call.args) == 1 else MISSING


@_named("copy.copy copy.deepcopy")
def _copy(call: Call) -> Value:
    """A loop often copies one set of options and changes the table in each copy."""

    def copied(value: Value, depth: int) -> Value:
        if depth and isinstance(value, dict):
            call.machine.spend(len(value))
            made = copy.copy(value)
            made.update({key: copied(member, depth - 1) for key, member in value.items()})
            return made
        if depth and isinstance(value, list):
            call.machine.spend(len(value))
            return type(value)(copied(member, depth - 1) for member in value)
        return Instance(value.of, copied(value.attributes, depth)) if depth and isinstance(value, Instance) else value

    return copied(call.get(0), 1 if call.name == "copy" else _DEEPEST_COPY)


@_named("Option.empty Optional.empty Optional.ofNullable")
def _optional(call: Call) -> Value:
    return Absent("value") if call.get(0) is None else call.get(0)


@_named(VARARGS)
def _varargs(call: Call) -> Value:
    """A lone argument may be the whole array. With none, the caller may be unknown."""
    given = call.get(0)
    if len(given) == 1 and not isinstance(given[0], Text | Either):
        return given[0]
    return given or Unknown("values")


def _without_suffix(path: Text) -> Value:
    at = len(posixpath.splitext(path)[0])
    return [path.part(0, at), path.part(at)] if at < len(path) else Unknown("parts")


@_named("str")
def _str(call: Call) -> Value:
    if type(value := call.get(0, "object")) is int or isinstance(value, Instance):
        return call.as_text(value)
    return value if isinstance(value, Text | Unknown | Either | EachName) else MISSING


@_named("typing.cast")
def _cast(call: Call) -> Value:
    return call.get(1)


@_named("prefect.Parameter")
def _flow_parameter(call: Call) -> Value:
    name, default = call.as_text(call.get(0, "name")), call.get(1, "default")
    if isinstance(default, Text) and default and classify(name) is not Naming.SECRET:
        return default.weakened(FROM_ENVIRONMENT)
    return default if isinstance(default, list | dict) and default else Unknown(str(name), label=str(name))


@_named("secrets.get credentials.getSecret")
def _secret(call: Call) -> Value:
    """A storage account is often kept as a secret. Its key names it alike in each notebook, unlike a variable."""
    key = call.get(1, "key")
    is_spelled = isinstance(key, Text) and not call.recorder.holes.occurs_in(key)
    return Unknown("secret", label=str(key)) if is_spelled else MISSING


@_named("importlib.import_module")
def _import_module(call: Call) -> Value:
    name = call.get(0)
    is_known = isinstance(name, Text) and not name.startswith(".") and not call.recorder.holes.occurs_in(name)
    return call.machine.import_member(str(name), "", call) if is_known else MISSING


@_named("resources.files importlib_resources.files")
def _package_folder(call: Call) -> Value:
    package = call.get(0)
    package = call.machine.import_member(str(package), "", call) if isinstance(package, Text) else package
    return Text(f"{ROOT}/{package.folder}", call.place) if hasattr(package, "folder") else MISSING


@_named("locals globals")
def _variables(call: Call) -> Value:
    """For `sql.format(**locals())` and `globals()[name]`."""
    scope = call.scope and (call.scope if call.name == "locals" else call.scope.module)
    return _Namespace(scope.variables if scope else {})


class _Namespace(dict[str, Value]):
    """An imported name is loaded only if it is asked for."""

    def __init__(self, variables: dict[str, Value]) -> None:
        super().__init__({name: value for name, value in variables.items() if not isinstance(value, Lazy)})
        self._imported = {name: value for name, value in variables.items() if isinstance(value, Lazy)}

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self._imported

    def __missing__(self, name: str) -> Value:
        return self._imported[name].get()


_on_text("path.dirname", folder_of)
_on_text("path.basename", lambda text, call: attribute(text, "name", call))
_on_text("path.split", lambda text, call: [folder_of(text, call), attribute(text, "name", call)])
_on_text("path.relpath", lambda text, call: call.machine.method(text, "relative_to", call.given(call.get(1, "start"))))
_on_text("path.splitext", lambda text, call: _without_suffix(text))
_on_text("textwrap.dedent inspect.cleandoc", lambda text, call: text.changed(textwrap.dedent(text)))
_on_text("String.format", lambda text, call: with_percent(text, list(call.args[1:]), call))
_on_text("String.join", lambda text, call: call.machine.method(text, "join", call.given(flattened(call.args[1:]))))
_on_text(
    "path.join posixpath.join pathlib.Path pathlib.PurePath pathlib.PosixPath pathlib.PurePosixPath "
    "*.UPath *.AnyPath *.CloudPath *.S3Path *.GSPath *.AzureBlobPath *.ObjectStoragePath *.PureWindowsPath "
    "Paths.get Path.of io.File File",
    lambda _, call: below(*map(call.as_text, call.args)),
)
_on_text("sql.Identifier", lambda _, call: separated(".", [as_identifier(call.as_text(arg)) for arg in call.args]))
_named("sql.Composed")(lambda call: call.machine.method(Text("", call.place), "join", call))
_named("sqlparse.split")(lambda call: [call.get(0)])
_named("dict.fromkeys")(
    lambda call: dict.fromkeys(map(key_of, call.machine.some_elements(call.get(0), call)), call.get(1))
)
_named("dotenv.dotenv_values")(lambda call: dotted("os.environ"))
_named("pkg_resources.resource_filename")(lambda call: call.get(1))
_named("Path.home")(lambda call: Text("~", call.place))
_named("os.getcwd Path.cwd")(lambda call: Text(".", call.place))
_named("tempfile.gettempdir")(lambda call: Text("/tmp", call.place, FROM_ENVIRONMENT))
_named("sql.Literal sql.Placeholder")(lambda call: Text(":value", call.place))
_named("Seq List Array Vector Set Arrays.asList List.of Set.of Stream.of")(lambda call: list(call.args))
_named("Map")(lambda call: as_dict(list(call.args)))
_named("Map.of")(lambda call: as_dict([list(pair) for pair in zip(call.args[::2], call.args[1::2], strict=False)]))


@_named("collections.defaultdict")
def _defaultdict(call: Call) -> Value:
    mapping = DefaultDict()
    mapping.factory = call.get(0)
    return mapping


@_named("dict collections.OrderedDict HashMap util.HashMap Properties util.Properties")
def _dict(call: Call) -> Value:
    if isinstance(model := call.get(0), Instance) and getattr(model.of.foreign_base, "name", "") == "BaseModel":
        call = call.given(model.as_dict(call), **call.kwargs)  # Pydantic's objects list their fields.
    if call.args and not isinstance(call.args[0], list | dict):
        return MISSING
    return as_dict(call.get(0)) | {call.written(key): value for key, value in call.kwargs.items()}


@_named("asyncio.to_thread *.run_in_executor *.apply_async *.do")
def _call_later(call: Call) -> Value:
    """As asyncio, a pool of processes and `schedule.every().day.do` take a function and its arguments."""
    function, *arguments = call.args[call.name == "run_in_executor" :] or [None]
    if not isinstance(function, Function | Partial):
        return MISSING
    if call.name == "apply_async":
        named = {str(key): value for key, value in as_dict(call.get(2, "kwds")).items()}
        return call.machine.invoke(function, call.given(*listed(call.get(1, "args")), **named))
    return call.machine.invoke(function, call.given(*arguments, **call.kwargs)) if arguments or call.kwargs else MISSING


@_named("threading.Thread multiprocessing.Process")
def _thread(call: Call) -> Value:
    named = {call.as_text(key): value for key, value in as_dict(call.get(None, "kwargs")).items()}
    call.machine.invoke(call.get(None, "target"), call.given(*listed(call.get(None, "args")), **named))
    return Unknown("thread")


@_named("functools.partial")
def _partial(call: Call) -> Value:
    return Partial(call.get(0), call.given(*call.args[1:], **call.kwargs))


@_named("providers.Factory providers.Singleton providers.Resource providers.Callable providers.ThreadSafeSingleton")
def _provider(call: Call) -> Value:
    named = {name: value for name, value in call.kwargs.items() if name != "provides"}
    return _Provider(call.get(0, "provides"), call.given(*call.args[1:], **named))


class _Provider(Partial):
    """Of `dependency_injector`. The providers among its arguments are called first."""

    def call(self, call: Call) -> Value:
        def provided(value: Value) -> Value:
            return call.invoke(value) if isinstance(value, _Provider) else value

        named = {name: provided(value) for name, value in self.first.kwargs.items()}
        return Partial(self.callee, call.given(*map(provided, self.first.args), **named)).call(call)


@_named("getattr")
def _getattr(call: Call) -> Value:
    name = call.get(1)
    if not isinstance(name, Text) or call.recorder.holes.occurs_in(name):
        return MISSING
    found = call.machine.attribute(call.get(0), name, call)
    return merged([found, *call.args[2:]], call) if isinstance(found, Unknown) else found


@_named("vars dir")
def _members(call: Call) -> Value:
    """Code often goes through a class of constants. `dir` gives only the names, as a loop over the mapping does."""
    if isinstance(owner := call.get(0), Instance):
        return owner.as_dict(call)
    if not isinstance(owner, Class):
        return MISSING
    names = (name for name in owner.members if not name.startswith("__"))
    return {call.written(name): owner.attribute(name, call) for name in names}


@_named("collections.ChainMap")
def _chain_map(call: Call) -> Value:
    is_known = all(isinstance(mapping, dict) for mapping in call.args)
    return {key: value for mapping in call.args[::-1] for key, value in mapping.items()} if is_known else MISSING


@_named("setattr")
def _setattr(call: Call) -> Value:
    if isinstance(owner := call.get(0), Thing) and isinstance(name := call.get(1), Text):
        owner.set_attribute(name, call.get(2), call)
    return None


@_named("isinstance")
def _isinstance(call: Call) -> Value:
    """Helpers often take either of a pandas and a Dask frame."""
    given, kinds = call.get(0), flattened([call.get(1)])
    if isinstance(given, Text | list | dict) and all(getattr(kind, "path", "") in _TYPES for kind in kinds):
        return any(isinstance(given, _TYPES[kind.path]) for kind in kinds)
    if isinstance(given, Instance) and all(isinstance(kind, Class) for kind in kinds) and "**" not in given.attributes:
        return any(kind in given.of.lineage() for kind in kinds)
    is_dask = [isinstance(value, Unknown) and value.path.startswith("dask") for value in flattened([call.get(1)])]
    if all(is_dask) and not any(frame.is_dask for frame in frames_in([call.get(0)])) and frames_in([call.get(0)]):
        return False
    return Unknown("test")


@_named("len")
def _len(call: Call) -> Value:
    """For `name[: -len(".json")]` and `if len(parts) == 2`."""
    if isinstance(counted := call.get(0), CountedList) and counted.length is not None:
        return counted.length
    is_literal = isinstance(text := call.get(0), Text) and text.basis.confidence != "speculative"
    return Count(len(text)) if is_literal else Unknown("value")


@_named("type")
def _type(call: Call) -> Value:
    return given.of if isinstance(given := call.get(0), Instance) else Unknown("value")


@_named("print println hasattr repr display")
def _nothing(call: Call) -> Value:
    return MISSING if "file" in call.kwargs else Unknown("value")


@_named("StringBuilder StringBuffer lang.StringBuilder")
def _builder(call: Call) -> Value:
    return StringBuilder(call.get(0) if isinstance(call.get(0), Text) else Text("", call.place))


class StringBuilder(Thing):
    """It keeps what an `if` alone appends. An `if` with an `else` gives it two texts."""

    def __init__(self, text: Text) -> None:
        self._state: dict[str, Value] = {"text": text}  # The machine unites what branches leave here.

    def method(self, name: str, call: Call) -> Value:
        if name == "append":
            endings = [call.as_text(option) for option in options_of(call.get(0))]
            texts = (joined([text, ending], CONSTANT_ELSEWHERE) for text in self._texts() for ending in endings)
            call.machine.store(self._state, "text", merged(texts, call))
        elif name == "setLength":
            call.machine.store(self._state, "text", Text("", call.place))
        return merged(self._texts(), call) if name in ("toString", "result") else self

    def attribute(self, name: str, at: Call) -> Value:
        return self.method(name, at.given())

    def as_text(self, at: Call, label: str) -> Text:
        return self._texts()[0]

    def _texts(self) -> list[Text]:
        """Without those that another only continues."""
        texts = options_of(self._state["text"])
        return [text for text in texts if not any(other != text and other.startswith(text) for other in texts)]
