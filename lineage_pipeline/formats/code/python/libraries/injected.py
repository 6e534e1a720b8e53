"""Follows calls on a Java field that is known only by its type, as those that Spring, Guice or Micronaut fill."""

import re

from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.jvm_objects import JvmObject, method_key
from lineage_pipeline.formats.code.python.libraries.jpa import class_named, use_repository
from lineage_pipeline.formats.code.python.values import Call, Either, Unknown, Value, flattened, frames_in, options_of
from lineage_pipeline.sdk.datasets.queries import is_sql
from lineage_pipeline.sdk.text import Text

# The call that Java's translation makes of such a field.
DECLARED = "@Declared"
SETTINGS_CLASS = re.compile(
    r"(?:[A-Z]\w*)?(?:Properties|Props|Conf(?:ig(?:uration)?)?|Settings|Options|Opts|Arg(?:ument)?s|Param(?:eter)?s)"
)


class Injected(Unknown):
    """Its `name` is that of its type, and it is declared in the file of `declaration`.

    A call is followed only if it passes what may be a name, or asks a class of settings for one. Following all would
    give each controller of an application the tables of every class below it.
    """

    declaration: Call

    def method(self, name: str, call: Call) -> Value:
        if self.name.endswith(("Repository", "Repo", "Dao", "DAO")):
            self._use_repository(name, call)
        is_getter = not call.args and SETTINGS_CLASS.fullmatch(self.name)
        if not (is_getter or _passes_a_name(call)) or (owner := self._class_with(name, call)) is None:
            return super().method(name, call)
        with call.recorder.recording(None):
            owner.construct(call.given())
        with call.machine.keeping_own_jobs():  # Other callers are not followed, so the method's own gaps must stay.
            result = owner.method(name, call)
        is_known = isinstance(result, Text | Either | JvmObject | list) or frames_in([result])
        return result if is_known else Unknown(name, self, call)

    def _use_repository(self, method: str, call: Call) -> None:
        """A method that has SQL of its own is a job by itself."""
        repository = class_named(self.name, self.declaration, call)
        if isinstance(repository, JvmObject) and not _has_body(repository, method):
            use_repository(repository, method, call)

    def _class_with(self, method: str, call: Call) -> JvmObject | None:
        """The type itself, or for an interface its `Impl`."""
        for name in (self.name, f"{self.name}Impl"):
            owner = class_named(name, self.declaration, call)
            if not isinstance(owner, JvmObject):
                return None
            is_generated = not call.args and method_key(method) not in owner.scope.variables  # As Lombok's getters.
            if is_generated or _has_body(owner, method):
                return owner
        return None


def declared(call: Call) -> Value:
    """Its argument is the unknown value that is named after the type."""
    kind = call.get(0)
    if type(kind) is not Unknown:
        return kind
    field = Injected(kind.name, kind.parent)
    field.declaration = call
    return field


def _has_body(owner: JvmObject, method: str) -> bool:
    found = owner.scope.variables.get(method_key(method))
    return isinstance(found, Function) and bool(found.node.body)


def _passes_a_name(call: Call) -> bool:
    holes = call.recorder.holes
    texts = (text for value in flattened(call.args) for text in options_of(value) if isinstance(text, Text))
    return any(text and not holes.is_whole(text) and (" " not in text or is_sql(text)) for text in texts)
