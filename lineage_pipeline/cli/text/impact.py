"""The text of `lineage impact`: what goes wrong silently, what fails, and what changes, job by job."""

from collections.abc import Iterator
from operator import itemgetter

from lineage_pipeline.cli.terminal import say
from lineage_pipeline.cli.text.caveats import as_far_as_read
from lineage_pipeline.cli.text.layout import counted, listing, say_wrapped
from lineage_pipeline.cli.text.phrases import (
    Answer,
    columns_of,
    extent,
    grouped,
    lines_of,
    name_of,
    say_who_is_affected,
)

_SUBJECTS = {"rename": "Renaming", "drop": "Dropping", "values": "Changing the values of"}
# For each effect: its heading, its colour and the number of jobs that are shown.
_SECTIONS = {
    "fails": ("Fails", "red", 40),
    "passes": ("Passes it on", "yellow", 15),
    "changes": ("Changes", "cyan", 10),
}
_MOST_TARGETS, _MOST_COLUMNS, _MOST_FILES = 6, 3, 20
_FEW_JOBS = 5


def impact(answer: Answer, *, in_full: bool = False) -> None:
    _summary(answer, in_full)
    if silent := answer["silent"]:
        say()
        say_wrapped("No error here, but another meaning, which is worse:", colour="red")
        for (meaning, _), places in grouped(silent, itemgetter("would_mean", "file")).items():
            what = f"the name would come to mean {meaning}" if meaning else "a NATURAL JOIN would stop comparing it"
            say_wrapped(f"{lines_of(places)}: {what}", 2)
    results = answer["results"] if in_full else _without_repeats(answer["results"])
    for (effect, is_silent), rows in grouped(results, itemgetter("effect", "silent")).items():
        heading, colour, most = _SECTIONS[effect]
        jobs = list(grouped(rows, itemgetter("job")).values())
        say()
        say(f"{heading if not is_silent else 'Silently wrong'}: {counted(len(jobs), 'job')}", colour=colour)
        for own in jobs if in_full else jobs[:most]:
            _job(own, in_full)
        _say_the_rest(len(jobs) - most, "job", in_full)
    _mentions(answer, in_full)


def _without_repeats(rows: list[Answer]) -> list[Answer]:
    """That values change is no news where the job fails, or where its other outputs are listed."""
    failing = {(row["job"], row["dataset"]) for row in rows if row["effect"] == "fails"}
    with_outputs = {row["job"] for row in rows if row["dataset"]}
    repeats = failing | {(job, None) for job in with_outputs}
    return [
        row
        for row in rows
        if row["effect"] != "changes" or row["silent"] or (row["job"], row["dataset"]) not in repeats
    ]


def _summary(answer: Answer, in_full: bool) -> None:
    summary, subject = answer["summary"], f"{_SUBJECTS[answer['change']]} {name_of(answer)}"
    if summary["jobs"]:
        effects = ", ".join(f"{effect} {count:,}" for effect, count in summary["effects"].items() if count)
        reach = f" and {extent(summary | {'columns': 0})}" if summary["datasets"] else ""
        say_wrapped(f"{subject} affects {counted(summary['jobs'], 'job')} ({effects}){reach}{as_far_as_read(answer)}.")
    else:
        say_wrapped(f"{subject} affects no job{as_far_as_read(answer)}.")
    say_who_is_affected(summary, in_full=in_full)
    if summary["jobs"] > _FEW_JOBS and summary["ends"]:
        say_wrapped(f"Ends at: {listing(summary['ends'], None if in_full else _MOST_TARGETS)}")


def _job(rows: list[Answer], in_full: bool) -> None:
    """A job that is to be edited says why. One whose values merely follow has only its outputs."""
    job, is_direct = rows[0]["job"], rows[0]["effect"] != "changes" or rows[0]["silent"]
    places = [at for row in rows for at in (row["evidence"], *(at for at in row["references"] if at["editable"]))]
    unit = f" {job.partition('#')[2]}" if "#" in job else ""
    owners = listing(owner for row in rows for owner in row["owners"])
    say_wrapped(f"{lines_of(places)}{unit}{f' ({owners})' if owners else ''}", 2)
    lines = list(_targets(rows, None if in_full else _MOST_COLUMNS, with_reasons=is_direct or in_full))
    for line in lines if in_full else lines[:_MOST_TARGETS]:
        say_wrapped(line, 4)
    _say_the_rest(len(lines) - _MOST_TARGETS, "dataset", in_full, 4)


def _targets(rows: list[Answer], most_columns: int | None, *, with_reasons: bool) -> Iterator[str]:
    for dataset, own in grouped(rows, itemgetter("dataset")).items():
        notes = []
        if with_reasons or not dataset:
            notes.append(_reasons(own))
        if with_reasons and (via := listing((row["path"][-2] for row in own if len(row["path"]) > 2 and dataset), 1)):
            notes.append(f"via {via}")
        if with_reasons and (through := lines_of(point["evidence"] for row in own for point in row["through"])):
            notes.append(f"through {through}")
        if "speculative" in (row["confidence"] for row in own):
            notes.append("speculative")
        yield ": ".join(filter(None, (dataset and columns_of(own, most_columns), ", ".join(notes))))


def _reasons(rows: list[Answer]) -> str:
    """The role, as in `names it (filter)`, is left out where there are several."""
    reasons = [row["reason"].rpartition("but also ")[2] for row in rows]
    return (
        listing((reason.partition(" (")[0] for reason in reasons), 2, "; ")
        if len(set(reasons)) > 1
        else str(reasons[0])
    )


def _mentions(answer: Answer, in_full: bool) -> None:
    headings = {
        False: "Also named by code that moves none of its data, such as a test, an index or a grant:",
        True: "Defined or described in:",
    }
    by_role = grouped(answer["mentions"], lambda place: place["role"] == "definition")
    for is_definition in filter(by_role.__contains__, headings):
        files = list(grouped(by_role[is_definition], itemgetter("file")).values())
        say()
        say_wrapped(headings[is_definition], colour="yellow")
        for places in files if in_full else files[:_MOST_FILES]:
            is_guess = all(place["confidence"] == "speculative" for place in places)
            say_wrapped(lines_of(places) + (" (speculative)" if is_guess else ""), 2)
        _say_the_rest(len(files) - _MOST_FILES, "file", in_full)
    if more := answer["mentions_count"] - len(answer["mentions"]):
        say(f"  And {counted(more, 'more place')}, which `lineage references` lists.")


def _say_the_rest(count: int, noun: str, in_full: bool, indent: int = 2) -> None:
    if count > 0 and not in_full:
        say_wrapped(f"And {counted(count, f'more {noun}')}, which --all lists.", indent)
