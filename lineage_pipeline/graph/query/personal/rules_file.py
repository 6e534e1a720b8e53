"""Reads the user's file of rules that say which columns hold personal data."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from lineage_pipeline.core.config.validation import Document, validate
from lineage_pipeline.core.config.yaml_tree import YamlTree
from lineage_pipeline.core.redaction.personal import PERSONAL_NAMES
from lineage_pipeline.graph.query.personal.signs import MASKING, Rules


def _compiles(pattern: str) -> str:
    try:
        re.compile(f"(?:{pattern})")
    except re.error as error:
        raise ValueError(f"is not a regular expression: {error.msg}") from None
    return pattern


class _RulesFile(Document):
    names: dict[str, Annotated[str, AfterValidator(_compiles)] | None] = Field(default_factory=dict)
    masking: list[str] = Field(default_factory=list)
    declared: dict[str, str] = Field(default_factory=dict)
    masked: list[str] = Field(default_factory=list)


def read_rules(path: Path) -> Rules:
    file = validate(YamlTree(path), _RulesFile)
    names = {category: pattern for category, pattern in {**PERSONAL_NAMES, **file.names}.items() if pattern}
    return Rules(names, MASKING | {name.lower() for name in file.masking}, file.declared, tuple(file.masked))
