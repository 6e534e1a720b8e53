"""Reads `.lineage/accepted.yaml`, which lists the breaking changes that are meant."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from lineage_pipeline.core.config.validation import Document, Section, validate
from lineage_pipeline.core.config.yaml_tree import YamlTree

ACCEPTED_FILE = Path(".lineage/accepted.yaml")

_Text = Annotated[str, Field(min_length=1)]


class Acceptance(Section):
    """A `name` alone accepts a removal. With a `file`, it accepts that this file still uses the name."""

    name: _Text | None = None
    file: _Text | None = None
    reason: str | None = None

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if self.name is None and self.file is None:
            raise ValueError("needs a `name`, a `file` or both")
        return self


class _AcceptedFile(Document):
    accept: list[Acceptance] = Field(default_factory=list)


def read_accepted_file(path: Path | None) -> list[Acceptance]:
    return validate(YamlTree(path), _AcceptedFile).accept if path else []


def accepted_file_of(folder: Path) -> Path | None:
    return folder / ACCEPTED_FILE if (folder / ACCEPTED_FILE).exists() else None
