"""From a file that may be a template to the texts that a parser can read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lineage_pipeline.compiler.templating import go_templates
from lineage_pipeline.compiler.templating.holes import Holes
from lineage_pipeline.compiler.templating.placeholders import fill_placeholders, put_in
from lineage_pipeline.compiler.templating.rendering import Load, TemplateFailure, load_nothing
from lineage_pipeline.compiler.templating.sqlrender import CONDITION, render_sqlrender
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.plan.facts import Note
from lineage_pipeline.core.text.source_text import SourceText

# Not `{{1,2},{3,4}}`, which is an array, nor `{%a%}`, which is one of LIKE patterns.
_JINJA = re.compile(r"\{\{-?\s*[A-Za-z_(](?![^\s{}()]*,)|\{\{-?\s+['\"[]|\{%[-+]?\s*[a-z]+\s|\{#.*?#\}", re.DOTALL)
_TAG = re.compile(r"\{#.*?#\}|\{%.*?%\}|\{\{-?(?P<printed>.*?)-?\}\}", re.DOTALL)


@dataclass(frozen=True)
class Expansion:
    """One rendering for each way in which unknown tests can go. The lines of `notes` count in the template's text."""

    renderings: list[SourceText]
    is_template: bool
    notes: list[Note]


def expand(
    text: SourceText, variables: Mapping[str, str], holes: Holes, family: str, load: Load = load_nothing
) -> Expansion:
    renderings, notes = [text], list[Note]()
    if "{{" in text and "{%" not in text and go_templates.MARK.search(text):
        renderings, notes = _render(go_templates.as_jinja(text), variables, holes, load)
    elif "{" in text and _JINJA.search(text):
        renderings, notes = _render(text, variables, holes, load)
    elif "@" in text and CONDITION.search(text):
        renderings = render_sqlrender(text, variables)
    filled = [fill_placeholders(rendering, variables, holes, family) for rendering in renderings]
    return Expansion(filled, filled != [text], notes)


def _render(
    text: SourceText, variables: Mapping[str, str], holes: Holes, load: Load
) -> tuple[list[SourceText], list[Note]]:
    from lineage_pipeline.compiler.templating.jinja import render_jinja  # Most estates never need Jinja loaded.

    try:
        renderings, all_branches = render_jinja(text, variables, holes, load)
    except TemplateFailure as failure:
        note = Note(failure.line, GapCode.TEMPLATE_UNREADABLE, f"{failure}, so it is read with its tags left out")
        return [_without_tags(text, variables, holes)], [note]
    note = Note(
        1, GapCode.TEMPLATE_UNREADABLE, "the template has too many unknown tests for all its branches to be read"
    )
    return renderings, [] if all_branches else [note]


def _without_tags(text: SourceText, variables: Mapping[str, str], holes: Holes) -> SourceText:
    def replace(tag: re.Match[str]) -> str:
        if not (label := (tag["printed"] or "").strip()):
            return "\n" * tag[0].count("\n")
        return put_in(str(variables[label]), text.span(*tag.span())) if label in variables else holes.add(label)

    return text.sub(_TAG, replace)
