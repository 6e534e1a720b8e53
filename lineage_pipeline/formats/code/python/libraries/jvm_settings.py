"""Gives Java and Scala code its settings: Spring's `application.yaml` and profiles, Typesafe config, and properties."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lineage_pipeline.formats.code.python.jvm_objects import JvmObject
from lineage_pipeline.formats.code.python.libraries import jvm_io
from lineage_pipeline.formats.code.python.libraries.files import content_of
from lineage_pipeline.formats.code.python.libraries.injected import DECLARED, declared
from lineage_pipeline.formats.code.python.libraries.settings import yaml_documents
from lineage_pipeline.formats.code.python.optionals import method_of_present
from lineage_pipeline.formats.code.python.values import MISSING, Call, Thing, Unknown, Value, merged_cases
from lineage_pipeline.sdk.datasets.queries import code_text, file_text
from lineage_pipeline.sdk.documents import load_properties, load_yaml
from lineage_pipeline.sdk.environments import Environment, environment_of
from lineage_pipeline.sdk.model import Unparsable
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, FROM_ENVIRONMENT, Text

# The calls that Java's translation makes of Spring's annotations.
PLACEHOLDERS = "@Value"
PROPERTIES_UNDER = "@ConfigurationProperties"
INJECTED = "@Autowired"
# The member that marks a class of settings.
PREFIX_MEMBER = "@prefix"

# Each value by its relaxed key, in which `app.in-topic` and `app.inTopic` are the same.
Settings = dict[str, Text | list[Text]]

_SPRING_FILE = re.compile(r"(?:application|bootstrap)(?:-(?P<profile>[\w-]+))?\.(?:properties|ya?ml)")
_OTHER_FILE = re.compile(r"(?!application|bootstrap|messages|log4j|.*(?:test|local|example|sample)).*\.properties")
_PLACEHOLDER = re.compile(r"\$\{(?P<optional>\?)?(?P<key>[^{}:]+)(?::(?P<default>(?:[^{}]|\{[^{}]*\})*))?\}")
_SPLIT_EXPRESSION = re.compile(r"#\{'(?P<text>[^']*)'(?:\.split\('[^']*'\))?\}")
_HOCON_TOKEN = re.compile(
    r'(?:#|//).*|(?P<close>\})|(?P<key>"?[\w.-]+"?)[ \t]*(?:[=:]?[ \t]*(?P<open>\{)|[=:][ \t]*'
    r'(?P<value>"""(?s:.*?)"""|\[[^\]]*\]|(?:"[^"\n]*"|\$\{[^{}]*\}|[^\n,}#])*))'
)
_LIST_MEMBER = re.compile(r'[^\s,"\[\]]+')
_QUOTE = re.compile('"')
_LIVE_PROFILES = ("prod", "production", "prd", "live")
_TEST_PROFILES = re.compile(r"test|local")
_PURECONFIG = re.compile(r"ConfigSource\..*\bload(?:OrThrow)?$|\bloadConfig(?:OrThrow)?$")
_INCLUDE = re.compile(r'^[ \t]*include[ \t]+(?:\w+\()*"([^"]+)"', re.MULTILINE)
_TYPESAFE_GETTERS = ("getString", "getStringList", "getConfig")
_GETTERS = (*_TYPESAFE_GETTERS, "as", "getProperty", "getRequiredProperty", "get", "getOrDefault")
_USUAL_FILES = ("reference", "application")
_DEEPEST = 5
_MOST_FILES = 30


@dataclass
class _SpringSettings:
    """By profile. The settings that every profile starts from are under the empty string."""

    profiles: dict[str, Settings] = field(default_factory=dict)


def rule(callee: Unknown, call: Call) -> Value:
    if not call.source.is_jvm:
        return MISSING
    name = callee.name
    if name == DECLARED:
        return declared(call)
    if name == PLACEHOLDERS:
        return _with_placeholders(call.get(0), call)
    if name == PROPERTIES_UNDER:
        section = SettingsSection(_spring(call), call.as_text(call.get(0)))
        return section.value(call.args[1], call.get(2), call) if call.args[1:] else section
    if callee.path == "Properties.load" and isinstance(call.get(0), dict):
        return _load_properties(call)
    if name == INJECTED:
        is_bound = isinstance(kind := call.get(0), JvmObject) and PREFIX_MEMBER in kind.scope.variables
        return kind if is_bound else call.get(1)
    if name in ("getProperty", "getRequiredProperty") and re.search(r"env\w*\.\w+$", callee.path, re.IGNORECASE):
        return SettingsSection(_spring(call)).method(name, call)
    if callee.parent and callee.parent.name == "ConfigFactory" and name in ("load", "parseResources", "parseFile"):
        return SettingsSection({"": _typesafe(call.get(0), call)})
    if _PURECONFIG.search(callee.path):
        return _pureconfig(callee, call)
    if _asks_for_setting(callee, call):
        return SettingsSection({"": _application_settings(call)}).method(name, call)
    return jvm_io.rule(callee, call)


def _asks_for_setting(callee: Unknown, call: Call) -> bool:
    """A `Config` that the code is handed, or a library's wrapper of it, is taken for the application's."""
    owner, key = callee.parent, call.get(0)
    if callee.name not in _TYPESAFE_GETTERS or owner is None or owner.called or not isinstance(key, Text):
        return False
    return "conf" in f"{owner.name} {owner.label}".lower() and ("." in key or "typesafe.config" in call.source.text)


@dataclass
class _ApplicationSettings:
    values: Settings | None = None


def _application_settings(call: Call) -> Settings:
    state = call.machine.state(_ApplicationSettings)
    if state.values is None:
        state.values = _typesafe(None, call)
    return state.values


def _pureconfig(callee: Unknown, call: Call) -> Value:
    """The case classes that it fills have the names of the settings."""
    source = callee.call_of("fromConfig", "file", "resources") or call
    section = source.get(0)
    if not isinstance(section, SettingsSection):
        section = SettingsSection({"": _typesafe(None if source is call else section, call)})
    namespace = (callee.call_of("at") or call).args[-1:]
    return section.value(namespace[0], None, call) if namespace and isinstance(namespace[0], Text) else section


def _load_properties(call: Call) -> Value:
    """The arguments are the mapping on which `load` is called, and the stream."""
    text = content_of(call.get(1), call)
    for key, value in load_properties(text) if text else ():
        call.machine.store(call.get(0), key, _noted(value))
    return None


@dataclass(eq=False)
class SettingsSection(Thing):
    """The settings below a `prefix`, for each profile that may be active."""

    profiles: dict[str, Settings]
    prefix: str = ""

    def value(self, key: str, default: Value, call: Call) -> Value:
        whole = f"{self.prefix}.{key}".strip(".")
        cases = []
        for profile, settings in self.profiles.items():
            if (found := _setting(settings, whole, call)) is not None:
                cases.append((found, call.machine.assumptions.equals(PLACEHOLDERS, profile)))
        if cases:
            return merged_cases(cases, call)
        start = f"{_relaxed(whole)}."
        if any(name.startswith(start) for settings in self.profiles.values() for name in settings):
            return SettingsSection(self.profiles, whole)
        return default.weakened(FROM_ENVIRONMENT) if isinstance(default, Text) else Unknown(whole, label=whole)

    def attribute(self, name: str, at: Call) -> Value:
        return self if name in ("get", "right", "toOption", "resolve") else self.value(name, None, at)

    def method(self, name: str, call: Call) -> Value:
        if name == "withFallback" and isinstance(other := call.get(0), SettingsSection) and not other.prefix:
            fallback = other.profiles.get("", {})
            return SettingsSection({key: fallback | own for key, own in self.profiles.items()}, self.prefix)
        if name in ("resolve", "withFallback"):
            return self
        if call.args and name not in _GETTERS and (held := method_of_present(self, name, call)) is not MISSING:
            return held
        if name in _GETTERS and call.args:
            return self.value(call.as_text(call.get(0)), call.args[-1] if call.args[1:] else None, call)
        return Unknown(name) if call.args else self.value(re.sub(r"^get(?=[A-Z])", "", name), None, call)


def _relaxed(key: str) -> str:
    return re.sub(r'[-_"]', "", key).lower()


def _noted(value: Text) -> Text:
    text = value.weakened(CONSTANT_ELSEWHERE)
    text.settings = frozenset({value.place.file})
    return text


def _setting(settings: Settings, key: str, call: Call, depth: int = 0) -> Value:
    """None if it is not set, or is a secret."""
    found = settings.get(_relaxed(key)) if depth < _DEEPEST and classify(key) is not Naming.SECRET else None
    if isinstance(found, list):
        return [_filled(_noted(member), settings, call, depth + 1) for member in found]
    return None if found is None else _filled(_noted(found), settings, call, depth + 1)


def _filled(text: Text, settings: Settings, call: Call, depth: int) -> Text:
    """`${key:default}` is another setting or a variable of the environment."""

    def value(found: re.Match[str]) -> Text:
        key = found["key"]
        if isinstance(known := _setting(settings, key, call, depth), Text):
            return known
        is_open = key not in call.recorder.options.variables and classify(key) is not Naming.SECRET
        if found["default"] is not None and is_open and depth < _DEEPEST:
            return _filled(text.group(found, "default"), settings, call, depth + 1).weakened(FROM_ENVIRONMENT)
        return call.recorder.hole(key, text.place)

    if whole := _PLACEHOLDER.fullmatch(text):
        return value(whole)
    return text.substituted((*found.span(), value(found)) for found in _PLACEHOLDER.finditer(text))


def _with_placeholders(given: Value, call: Call) -> Value:
    if isinstance(given, list):
        return [_with_placeholders(member, call) for member in given]
    if not isinstance(given, Text):
        return given
    expression = _SPLIT_EXPRESSION.fullmatch(given)
    text = given.group(expression, "text") if expression else given
    if "#{" in text:
        return Unknown("expression")
    cases = []
    for profile, settings in _spring(call).items():
        value = jvm_io.resource_path(_filled(text, settings, call, 0), call)
        is_list = expression and ".split" in given
        members = [value.group(found) for found in _LIST_MEMBER.finditer(value)] if is_list else None
        cases.append((members or value, call.machine.assumptions.equals(PLACEHOLDERS, profile)))
    return merged_cases(cases, call)


def _resources(call: Call) -> tuple[str, ...]:
    """The files on the class path of the module that is being read."""
    module, is_found, _ = f"/{call.recorder.tree.path}".rpartition("/src/main/")
    folder = f"{module}/src/main/resources".lstrip("/") if is_found else posixpath.dirname(call.recorder.tree.path)
    paths = call.recorder.tree.below(folder)
    return tuple(path for path in paths if posixpath.dirname(path) in (folder, posixpath.join(folder, "config")))


def _spring(call: Call) -> dict[str, Settings]:
    """The profile that is stated as active, else the live one. With neither, any but those for tests may be."""
    state = call.machine.state(_SpringSettings)
    if state.profiles:
        return state.profiles
    stated: dict[str, Settings] = {"": {}}
    for path in sorted(_resources(call), key=lambda path: path.endswith(".properties")):
        if (name := _SPRING_FILE.fullmatch(posixpath.basename(path))) and (text := file_text(call.recorder, path)):
            for settings in _documents(text):
                own = settings.get("spring.config.activate.onprofile") or settings.get("spring.profiles")
                stated.setdefault(name["profile"] or (own if isinstance(own, Text) else ""), {}).update(settings)
    base = _other_properties(call) | stated.pop("")
    active = _setting(base, "spring.profiles.active", call)
    chosen = [name for name in re.findall(r"[\w-]+", str(active or "")) if name in stated]
    chosen = chosen or [name for name in _LIVE_PROFILES if name in stated][:1]
    if chosen:
        state.profiles = {"": base | {key: value for name in chosen for key, value in stated[name].items()}}
    else:
        others = {name: base | settings for name, settings in stated.items() if not _TEST_PROFILES.search(name)}
        state.profiles = others or {"": base}
    return state.profiles


def _other_properties(call: Call) -> Settings:
    """Any class may add a file by `@PropertySource`. A key on which two files differ is left out."""
    settings: Settings = {}
    disputed = set()
    for path in _resources(call):
        if _OTHER_FILE.fullmatch(posixpath.basename(path)) and (text := file_text(call.recorder, path)):
            for key, value in load_properties(text):
                if settings.setdefault(_relaxed(key), value) != value:
                    disputed.add(_relaxed(key))
    return {key: value for key, value in settings.items() if key not in disputed}


def _documents(text: Text) -> Iterator[Settings]:
    if text.place.file.endswith(".properties"):
        yield {_relaxed(key): value for key, value in load_properties(text)}
        return
    for document in yaml_documents(text):
        try:
            yield dict(_flattened(load_yaml(document, text.place.file), ""))
        except Unparsable:
            continue


def _flattened(value: Value, key: str) -> Iterator[tuple[str, Text | list[Text]]]:
    if isinstance(value, dict):
        for name, member in value.items():
            yield from _flattened(member, f"{key}.{_relaxed(name)}".lstrip("."))
    elif isinstance(value, list):
        yield key, [member for member in value if isinstance(member, Text)]
    elif isinstance(value, Text):
        yield key, value


def _typesafe(given: Value, call: Call) -> Settings:
    """The file that is named. Else `application.conf` over `reference.conf`, under production's or the only other."""
    if isinstance(given, Text) and not call.recorder.holes.is_whole(given):
        texts = [_named_conf(given, call)]
    else:
        paths = {posixpath.basename(path).removesuffix(".conf"): path for path in _resources(call)}
        others = [name for name, path in paths.items() if path.endswith(".conf") and name not in _USUAL_FILES]
        live = [name for name in others if set(re.findall("[a-z]+", name)).intersection(_LIVE_PROFILES)]
        names = [*_USUAL_FILES, *(live[:1] or (others if len(others) == 1 else ()))]
        texts = [file_text(call.recorder, paths[name]) for name in names if name in paths]
    settings = {} if any(texts) else _deployed_settings(call)
    for text in filter(None, texts):
        included = (_named_conf(found[1], call) for found in _INCLUDE.finditer(text))
        settings |= {key: value for part in (*filter(None, included), text) for key, value in _hocon(part)}
    return settings


def _deployed_settings(call: Call) -> Settings:
    """Those of the files that are handed in at run time. Where they differ, only production's value counts."""
    paths = [path for path in call.recorder.tree.below("", ".conf") if not _TEST_PROFILES.search(path)]
    values: dict[str, list[Text]] = {}
    for text in filter(None, (file_text(call.recorder, path) for path in paths[:_MOST_FILES])):
        for key, value in _hocon(text):
            if isinstance(value, Text) and "." in key and value not in values.setdefault(key, []):
                values[key].append(value)
    settings: Settings = {}
    for key, stated in values.items():
        live = [value for value in stated if environment_of(f"{value} {value.place.file}") is Environment.PRODUCTION]
        if len(chosen := live or stated) == 1:
            settings[key] = chosen[0].weakened(FROM_ENVIRONMENT)
    return settings


def _named_conf(name: str, call: Call) -> Text | None:
    texts = (code_text(call.recorder, spelling, call.place) for spelling in (f"{name}.conf", name))
    return next(filter(None, texts), None)


def _hocon(text: Text) -> Iterator[tuple[str, Text | list[Text]]]:
    """Nested keys with strings and lists of them. `${?NAME}` only overrides a value if that variable is set."""
    outer: list[str] = []
    for found in _HOCON_TOKEN.finditer(text):
        if found["close"]:
            del outer[-1:]
        elif found["open"]:
            outer.append(found["key"])
        elif found["value"] and not found["value"].startswith("${?"):
            key, value = _relaxed(".".join([*outer, found["key"]])), text.group(found, "value").stripped()
            if value.startswith("["):
                yield key, [value.group(member) for member in _LIST_MEMBER.finditer(value)]
            else:
                yield key, value.part(3, -3) if value.startswith('"""') else value.sub(_QUOTE, lambda _: "")
