"""Reads `.lineage/aliases.yaml`, which says that two dataset names mean the same dataset."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from lineage_pipeline.core.config.validation import Document, Section, validate, wrong_key
from lineage_pipeline.core.config.yaml_tree import YamlTree
from lineage_pipeline.core.model.settings import Alias


def _one_star_at_most(pattern: str) -> str:
    if pattern.count("*") > 1:
        raise ValueError("may hold one * at most")
    return pattern


_Pattern = Annotated[str, Field(min_length=1), AfterValidator(_one_star_at_most)]


class _Name(Section):
    namespace: _Pattern | None = None
    name: _Pattern | None = None

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if self.namespace is None and self.name is None:
            raise ValueError("needs a `namespace`, a `name` or both")
        return self


class _Alias(Section):
    from_: _Name = Field(alias="from")
    to: _Name

    @model_validator(mode="after")
    def _stars_have_an_origin(self) -> Self:
        for key in "namespace", "name":
            if "*" in (getattr(self.to, key) or "") and "*" not in (getattr(self.from_, key) or ""):
                raise wrong_key("to", f"the * in its {key} needs a * in the {key} under `from`")
        return self


class _AliasFile(Document):
    aliases: list[_Alias] = Field(default_factory=list)


def read_alias_file(path: Path, data: bytes | None = None) -> tuple[Alias, ...]:
    aliases = validate(YamlTree(path, data), _AliasFile).aliases
    return tuple(Alias(alias.from_.namespace, alias.from_.name, alias.to.namespace, alias.to.name) for alias in aliases)
