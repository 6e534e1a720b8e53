"""From a file that may be a template to the texts that a parser can read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lineage_pipeline.compiler.templating import go_templates
from lineage_pipeline.compiler.templating.holes import Holes
from lineage_pipeline.compiler.templating.placeholders import fill_placeholders
from lineage_pipeline.compiler.templating.rendering import Load, Rendering, TemplateFailure, load_nothing
from lineage_pipeline.compiler.templating.sqlrender import CONDITION, render_sqlrender
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.plan.facts import Note

# Not `{{1,2},{3,4}}`, which is an array, nor `{%a%}`, which is one of LIKE patterns.
_JINJA = re.compile(r"\{\{-?\s*[A-Za-z_(](?![^\s{}()]*,)|\{\{-?\s+['\"]|\{%[-+]?\s*[a-z]+\s|\{#.*?#\}", re.DOTALL)
_TAG = re.compile(r"\{#.*?#\}|\{%.*?%\}|\{\{-?(?P<printed>.*?)-?\}\}", re.DOTALL)


@dataclass(frozen=True)
class Expansion:
    renderings: list[Rendering]
    is_template: bool
    notes: list[Note]


def expand(text: str, variables: Mapping[str, str], holes: Holes, family: str, load: Load = load_nothing) -> Expansion:
    renderings = [Rendering(text, range(1, text.count("\n") + 2))]
    notes: list[Note] = []
    if "{{" in text and "{%" not in text and go_templates.MARK.search(text):
        renderings, notes = _render(Rendering(go_templates.as_jinja(text), renderings[0].lines), variables, holes, load)
    elif "{" in text and _JINJA.search(text):
        renderings, notes = _render(renderings[0], variables, holes, load)
    elif "@" in text and CONDITION.search(text):
        renderings = [Rendering(variant, renderings[0].lines) for variant in render_sqlrender(text, variables)]
    filled = [
        Rendering(fill_placeholders(rendering.text, variables, holes, family), rendering.lines)
        for rendering in renderings
    ]
    return Expansion(filled, [rendering.text for rendering in filled] != [text], notes)


def _render(
    source: Rendering, variables: Mapping[str, str], holes: Holes, load: Load
) -> tuple[list[Rendering], list[Note]]:
    from lineage_pipeline.compiler.templating.jinja import render_jinja  # Most estates never need Jinja loaded.

    try:
        renderings, all_branches = render_jinja(source.text, variables, holes, load)
    except TemplateFailure as failure:
        note = Note(failure.line, GapCode.TEMPLATE_UNREADABLE, f"{failure}, so it is read with its tags left out")
        return [Rendering(_without_tags(source.text, variables, holes), source.lines)], [note]
    note = Note(
        1, GapCode.TEMPLATE_UNREADABLE, "the template has too many unknown tests for all its branches to be read"
    )
    return renderings, [] if all_branches else [note]


def _without_tags(text: str, variables: Mapping[str, str], holes: Holes) -> str:
    def replace(tag: re.Match[str]) -> str:
        label = (tag["printed"] or "").strip()
        printed = (
            ""
            if not label
            else " ".join(str(variables[label]).splitlines())
            if label in variables
            else holes.add(label)
        )
        return printed + "\n" * tag[0].count("\n")

    return _TAG.sub(replace, text)
