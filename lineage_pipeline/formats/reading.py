"""Runs a format's reader on one file, and hands the file on if the reader finds that it is not its own."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from lineage_pipeline.core.model.encoding import UTF_8, Encoding
from lineage_pipeline.core.model.errors import PluginFailed, Unparsable
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.plan.facts import FileFacts, Note
from lineage_pipeline.core.text.decoding import decoded
from lineage_pipeline.formats import built_in_claims
from lineage_pipeline.formats.built_in import BUILT_IN, INTERNAL
from lineage_pipeline.formats.claims import HEAD_BYTES, contenders, packing_of
from lineage_pipeline.formats.file_names import name_and_suffix
from lineage_pipeline.formats.plugin_claims import Claim, Rank
from lineage_pipeline.formats.ranking import ranked_claims, rivals_of, usual_fate
from lineage_pipeline.formats.registry import FORMATS
from lineage_pipeline.sdk.archives import Archive, ArchiveRefused
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.late_units import Lowered, Surroundings
from lineage_pipeline.sdk.manifest import function_of
from lineage_pipeline.sdk.mistakes import keep_error
from lineage_pipeline.sdk.tree import Tree, TreeFrom

if TYPE_CHECKING:
    from lineage_pipeline.sdk.recording.recorder import EmbeddedCode, Recorder


def text_for(format_name: str, path: str, data: bytes, encoding: str | None) -> tuple[str, Encoding] | Unread:
    """What the format's reader gets of a file: its decoded text, or what the format unpacks from an archive."""
    if (packing := packing_of(format_name, path)) is None:
        return decoded(data, encoding)
    with _blaming_plugin(format_name):
        try:
            return function_of(packing.unpack)(Archive(data)), UTF_8
        except ArchiveRefused as refusal:
            return Unread(str(refusal), refusal.code)


def read_as(format_name: str, text: str, options: ReadOptions, tree: Tree) -> FileFacts:
    """The facts name another format in `read_as` if a stronger claim won, or if this one declined the file."""
    reading = _Reading(format_name, text, options, tree)
    facts = reading.read_first()
    if others := reading.formats_used - {format_name}:
        return replace(facts, also_read_by=tuple(sorted(others)))
    return facts


def lower_as(format_name: str, body: bytes, surroundings: Surroundings) -> Lowered:
    """Reads a unit that has waited until it links."""
    format = FORMATS[format_name]
    with _blaming_plugin(format_name):
        if format.lower:
            lowered: Lowered = function_of(format.lower)(body, surroundings)
            return lowered
        from lineage_pipeline.sdk.late_context import LateContext  # It loads the SQL parser.

        return LateContext(body, surroundings, _embedded_reader).lower(format)


def _embedded_reader(language: str) -> Callable[[Recorder, EmbeddedCode], None]:
    format = FORMATS.get(language)
    if format is None or format.read_embedded is None:
        return lambda recorder, code: recorder.report(
            code.text.place, GapCode.LANGUAGE_UNSUPPORTED, f"no reader for the {language} code here"
        )
    return function_of(format.read_embedded)


class _Reading:
    """One file on its way through the formats that claim it. It is the `OtherFormats` of their contexts."""

    def __init__(self, listed_as: str, text: str, options: ReadOptions, tree: Tree) -> None:
        self.formats_used: set[str] = set()
        self._listed_as = listed_as
        self._text = text
        self._options = options
        self._tree = tree
        self._plugins = () if options.format_stated or listed_as in INTERNAL else contenders(tree.path)
        self._tried: list[str] = []
        self._ranked: list[Claim] | None = None
        self._claims_of_scripts: dict[str, list[Claim]] = {}  # One file may run another hundreds of times.

    def read_first(self) -> FileFacts:
        # Most files have one claim, which needs no ranking.
        return self.read_by_next() if self._plugins else self._read(Claim(Rank.BUILT_IN, self._listed_as), ())

    def read_by_next(self) -> FileFacts:
        if self._ranked is None:
            self._ranked = ranked_claims(self._listed_as, self._text, self._tree, self._plugins)
        waiting = [claim for claim in self._ranked if claim.format not in self._tried]
        if not waiting:
            fate = usual_fate(self._tree.path, self._text)
            return FileFacts(unread=fate if isinstance(fate, Unread) else Unread(f"not a {self._tried[-1]} file"))
        return self._read(waiting[0], rivals_of(waiting[0], waiting[1:]))

    def read_instead(self, format_name: str) -> FileFacts | None:
        if format_name in self._tried or self._options.format_stated:
            return None
        return self._read(Claim(Rank.BUILT_IN, format_name), ())

    def embedded(self, language: str) -> Callable[[Recorder, EmbeddedCode], None]:
        self.formats_used.add(language)
        return _embedded_reader(language)

    def script_reader(self, path: str, text: str) -> Callable[[Recorder], None] | None:
        if path not in self._claims_of_scripts:
            self._claims_of_scripts[path] = ranked_claims("", text, TreeFrom(self._tree, path), contenders(path))
        claims = self._claims_of_scripts[path]
        if not claims or (hook := FORMATS[claims[0].format].read_called) is None:
            return None
        self.formats_used.add(claims[0].format)
        return function_of(hook)

    def why_unclaimed(self) -> Unread | None:
        claim = built_in_claims.by_content(self._tree.path, self._text[:HEAD_BYTES])
        return claim if isinstance(claim, Unread) else None

    def suffix(self) -> str:
        return name_and_suffix(self._tree.path)[1]

    def _read(self, claim: Claim, rivals: Sequence[Claim]) -> FileFacts:
        self._tried.append(claim.format)
        self.formats_used.add(claim.format)
        context = Context(self._text, self._options, self._tree, self)
        with _blaming_plugin(claim.format):
            if claim.error:
                raise claim.error
            try:
                facts = context.run(FORMATS[claim.format])
            except Unparsable as error:
                facts = FileFacts(notes=(Note(error.line, GapCode.SYNTAX_ERROR, str(error)),))
        may_be_anothers = rivals or (claim.rank is Rank.SUFFIX and built_in_claims.is_shared_suffix(self.suffix()))
        if context.has_declined or (may_be_anothers and context.found_nothing(facts)):
            return self.read_by_next()
        if claim.format != self._listed_as:
            facts = replace(facts, read_as=facts.read_as or claim.format)
        return replace(facts, notes=(*facts.notes, _contest(claim, rivals))) if rivals else facts


def _contest(winner: Claim, rivals: Sequence[Claim]) -> Note:
    names = " and ".join(
        f"{rival.format}, whose content test failed," if rival.error else rival.format for rival in rivals
    )
    return Note(0, GapCode.FORMAT_AMBIGUOUS, f"it is read as {winner.format}, though {names} may also be its format")


@contextmanager
def _blaming_plugin(format_name: str) -> Iterator[None]:
    """Says which plug-in raised an error, and where. The error's message is left out, as it may quote scanned text."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if format_name in BUILT_IN or format_name in INTERNAL:
            raise
        if isinstance(error, PluginFailed) and error.plugin:
            raise
        keep_error(error)
        packages = FORMATS[format_name].packages
        places = [
            f" at {Path(frame.f_code.co_filename).name}:{line}"
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_globals.get("__name__", "").startswith(packages)
        ]
        reason = error.reason if isinstance(error, PluginFailed) else type(error).__name__
        raise PluginFailed(reason + "".join(places[-1:]), format_name) from None
