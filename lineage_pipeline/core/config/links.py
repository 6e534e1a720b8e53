"""The section `links` of both settings files, which says what a job runs where no code does."""

import posixpath
from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from lineage_pipeline.core.config.validation import Section, wrong_key
from lineage_pipeline.core.config.yaml_tree import YamlTree
from lineage_pipeline.core.model.settings import StatedRun

_Selectors = Annotated[list[str], BeforeValidator(lambda given: given.split() if isinstance(given, str) else given)]


class _Runs(Section):
    source: str | None = None
    script: str | None = None
    dbt: str | None = None
    select: _Selectors = Field(default_factory=list)

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if (self.script is None) == (self.dbt is None):
            raise ValueError("needs either `script` or `dbt`, which is the folder of a dbt project")
        if self.select and self.dbt is None:
            raise wrong_key("select", "is for `dbt`")
        return self


class LinkSection(Section):
    job: str | None = None
    dbt_cloud_job: str | None = None
    runs: _Runs

    @model_validator(mode="after")
    def _names_one_caller(self) -> Self:
        if (self.job is None) == (self.dbt_cloud_job is None):
            raise ValueError("each needs either `job` or `dbt_cloud_job`")
        return self


def stated_runs(
    links: Sequence[LinkSection], tree: YamlTree, within: Sequence[str], file: str
) -> tuple[StatedRun, ...]:
    """`within` are the keys that lead to `links`, and `file` is what gaps call the settings file."""
    return tuple(
        StatedRun(
            file,
            tree.line((*within, "links", index)),
            link.job,
            link.dbt_cloud_job,
            link.runs.source,
            link.runs.script and posixpath.normpath(link.runs.script),
            link.runs.dbt and posixpath.normpath(link.runs.dbt),
            tuple(link.runs.select),
        )
        for index, link in enumerate(links)
    )
