"""Checks a settings file against its model, with errors that give the file and the line."""

from collections.abc import Callable, Collection
from difflib import get_close_matches
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, ValidationInfo, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from lineage_pipeline.core.config.yaml_tree import YamlTree
from lineage_pipeline.core.model.errors import SettingsError

_MAX_ERRORS_SHOWN = 10
_NEEDS_KEYS = "must be a mapping of `key: value` lines"
_CAUSES = {
    "missing": "is missing",
    "model_type": _NEEDS_KEYS,
    "dict_type": _NEEDS_KEYS,
    "list_type": "must be a list",
    "int_parsing": "must be a whole number",
    "float_parsing": "must be a number",
    "string_type": "must be text; put quotes around a value that starts with { or [",
}


class Vocabulary(NamedTuple):
    """The dialect and format names that settings may use. Higher layers know them, and pass them in."""

    canonical_dialect: Callable[[str], str]
    formats: Collection[str]


class Section(BaseModel):
    """A mapping in a settings file. A key with no value counts as left out."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given:
            if key not in known:
                close = get_close_matches(key.lower(), known, n=1)
                hint = f"did you mean `{close[0]}`?" if close else f"the keys here are {', '.join(known)}"
                raise wrong_key(key, f"unknown key; {hint}")
        return {key: value for key, value in given.items() if value is not None}


class Document(Section):
    version: Literal["1"] = "1"


def wrong_key(key: str, cause: str) -> PydanticCustomError:
    """An error that a whole section's check pins on one of its keys."""
    return PydanticCustomError("wrong_key", "{cause}", {"key": key, "cause": cause})


def vocabulary_of(info: ValidationInfo) -> Vocabulary:
    assert isinstance(info.context, Vocabulary)
    return info.context


def _dialect(name: str, info: ValidationInfo) -> str:
    try:
        return vocabulary_of(info).canonical_dialect(name)
    except SettingsError as error:
        raise ValueError(str(error)) from None


Dialect = Annotated[str, AfterValidator(_dialect)]
Model = TypeVar("Model", bound=Document)


def validate(tree: YamlTree, model: type[Model], vocabulary: Vocabulary | None = None) -> Model:
    try:
        return model.model_validate(tree.value, context=vocabulary)
    except ValidationError as error:
        raise SettingsError(
            "\n".join(_explain(tree, problem) for problem in error.errors()[:_MAX_ERRORS_SHOWN])
        ) from None


def _explain(tree: YamlTree, error: ErrorDetails) -> str:
    location = tuple(part for part in error["loc"] if part != "[key]")
    if error["type"] == "wrong_key":
        location += (error["ctx"]["key"],)
    key = next((part for part in reversed(location) if isinstance(part, str)), None)
    cause = _CAUSES.get(error["type"]) or error["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return f"{tree.place(location)}: {f'`{key}`' if key else 'the file'}: {cause}"
