"""What the system's utilities read and write, by their DD names and control statements."""

import re
from collections.abc import Callable, Iterator

from lineage_pipeline.formats.mainframe.jcl.datasets import Dataset, Datasets
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.model import Connection, GapCode
from lineage_pipeline.sdk.plans import Name, Redirect
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.sql.dialects import CICS
from lineage_pipeline.sdk.text import Text

_REBUILDS = re.compile(r"\b(?:INREC|OUTREC|BUILD|OVERLAY|REFORMAT|JOINKEYS|FINDREP|IFTHEN)\b", re.IGNORECASE)
_REBUILT = "the sort builds new records, so their fields are not followed"
_COMMENT = re.compile(r"/\*.*?\*/|^\*[^\n]*", re.DOTALL | re.MULTILINE)
_COMMAND = re.compile(r"(?:[^\n]*[-+][ \t]*\n)*[^\n]+")
_ALTER = re.compile(r"\bALTER\s[\s+-]*(\S+)", re.IGNORECASE)
_TOOL_COPIES = ("COPY", "SORT", "MERGE", "SELECT", "SUBSET", "DATASORT")
_CICS_FILE = re.compile(
    r"\bDEFINE\s+FILE\s*\(\s*([\w#$@]+)\s*\)(?:(?!\bDEFINE\s).)*?\bDSNAME\s*\(\s*([^\s)]+)", re.I | re.S
)


def without_comments(text: Text) -> Text:
    return text.sub(_COMMENT, lambda found: re.sub(r"[^\n]", " ", found[0]))


def commands(cards: Text) -> list[Text]:
    """Each is a line, with those that a hyphen or a plus continues it on."""
    text = without_comments(cards)
    return [text.part(*found.span()) for found in _COMMAND.finditer(text) if found[0].strip()]


def define_cics_files(datasets: Datasets, text: Text) -> None:
    for found in _CICS_FILE.finditer(text := without_comments(text)):
        place, target = text.place_at(found.start()), datasets.named(text.part(*found.span(2)))
        if isinstance(target, End) and target.name:
            step = Redirect(
                place.line, Name((found[1].upper(),), place.line, span=text.span(*found.span(1))), target.name
            )
            datasets.recorder.add(place, [step], target.basis, Connection(CICS))


def _values(keywords: str, text: Text) -> Iterator[Text]:
    """Those of `KEY(a,b)`, `KEY=(a,b)` and `KEY=a`."""
    pattern = rf"\b(?:{keywords})\s*(?:=?\(((?:[^()]|\([^()]*\))*)\)|=([\w#$@]+))"
    for found in re.finditer(pattern, text, re.IGNORECASE):
        group = 1 if found[1] is not None else 2
        for value in re.finditer(r"[\w#$@&'][^\s,]*", found[group]):
            yield text.part(found.start(group) + value.start(), found.start(group) + value.end())


def _sort(datasets: Datasets) -> None:
    cards = without_comments(datasets.cards("SYSIN"))
    sources = [*datasets.matching(r"SORTIN\d{0,2}|SORTJNF\d"), *datasets.of(*_values("F1|F2", cards))]
    targets = [*datasets.matching(r"SORTOUT|SORTOF\w{1,2}|SORTXSUM"), *datasets.of(*_values("FNAMES", cards))]
    datasets.copy(sources, targets, _REBUILT if _REBUILDS.search(cards) else "")


def _sort_tool(datasets: Datasets) -> None:
    for command in commands(datasets.cards("TOOLIN")):
        cards = without_comments(datasets.cards(f"{next(_values('USING', command), '')}CNTL"))
        keeps = command.split()[0].upper() in _TOOL_COPIES and not _REBUILDS.search(cards)
        sources = datasets.of(*_values("FROM", command), *_values("F1|F2", cards))
        targets = datasets.of(*_values("TO|DISCARD|LIST|OUTPUT", command), *_values("FNAMES", cards))
        datasets.copy(sources, targets, "" if keeps else _REBUILT)


def _generate(datasets: Datasets) -> None:
    edits = re.search(r"\bFIELD=", datasets.cards("SYSIN"), re.IGNORECASE)
    datasets.copy(datasets.of("SYSUT1"), datasets.of("SYSUT2"), "the copy edits its records" if edits else "")


def _copy_library(datasets: Datasets) -> None:
    cards = without_comments(datasets.cards("SYSIN"))
    starts = [found.start() for found in re.finditer(r"\bCOPY(?:MOD|GRP)?\s", cards, re.IGNORECASE)]
    for start, end in zip(starts, [*starts[1:], len(cards)], strict=False):
        command = cards.part(start, end)
        sources = (re.sub(r"\W", "", name) for name in _values("INDD|I", command))
        datasets.copy(datasets.of(*sources), datasets.of(*_values("OUTDD|O", command)))
    if not starts:
        _generate(datasets)


def _access_methods(datasets: Datasets) -> None:
    for command in commands(datasets.cards("SYSIN")):

        def ends(by_dd: str, by_name: str, command: Text = command) -> list[tuple[Span, Dataset]]:
            named = [(name.place, datasets.named(name)) for name in _values(by_name, command)]
            return [*datasets.of(*_values(by_dd, command)), *named] if by_dd else named

        if verb := re.search(r"\b(REPRO|PRINT|BLDINDEX|BIX|EXPORT|IMPORT)\s", command, re.IGNORECASE):
            sources, targets = ends("INFILE|IFILE", "INDATASET|IDS"), ends("OUTFILE|OFILE", "OUTDATASET|ODS")
            datasets.copy(
                sources, targets, "" if verb[1].upper() == "REPRO" else f"{verb[1].upper()} changes the layout"
            )
            if verb[1].upper() == "EXPORT":
                datasets.recorder.report(command.place, GapCode.OPERATION_UNSUPPORTED, "what is exported is not read")
        elif entries := ends("", "PATHENTRY|PENT"):
            datasets.copy(entries, ends("", "NAME"), "fields are not followed through a path")
        elif (altered := _ALTER.search(command)) and (renamed := ends("", "NEWNAME|NEWNM")):
            name = command.part(*altered.span(1))
            if not name.upper().endswith((".DATA", ".INDEX")):  # A cluster's parts are no datasets of their own.
                datasets.copy([(name.place, datasets.named(name))], renamed)


UTILITIES: dict[str, Callable[[Datasets], None]] = {
    **dict.fromkeys(("SORT", "DFSORT", "ICEMAN", "SYNCSORT", "IERRCO00"), _sort),
    **dict.fromkeys(("ICETOOL", "SYNCTOOL"), _sort_tool),
    **dict.fromkeys(("IEBGENER", "ICEGENER", "SYNCGENR", "IEBPTPCH"), _generate),
    "IEBCOPY": _copy_library,
    "IDCAMS": _access_methods,
    "DFHCSDUP": lambda datasets: define_cics_files(datasets, datasets.cards("SYSIN")),
}
