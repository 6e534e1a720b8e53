"""Formats the answers of `unused`, `rebuild` and `gaps` as text for the terminal."""

import json
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

from lineage_pipeline.cli.terminal import say
from lineage_pipeline.cli.text.layout import counted, listing, say_wrapped
from lineage_pipeline.cli.text.phrases import Answer, name_of

_NAMES_SHOWN = 5


def unused(answer: Answer) -> None:
    found = f"{counted(answer['tables'], 'table')} and {counted(answer['columns'], 'column')}"
    say(f"Unused by the scanned code: {found}. Without doubts: {answer['without_doubts']:,}.")
    for doubt in answer["doubts_everywhere"]:
        say_wrapped(f"In doubt for all of them: {doubt['reason']}{_cited(doubt['evidence'])}", colour="yellow")
    if any(doubt["evidence"] for doubt in answer["doubts_everywhere"]):
        say("`lineage gaps` has the fixes. --ignore-gaps takes the files that you have checked.")
    for heading, rows in groupby(answer["results"], key=lambda row: _heading(row, answer)):
        say()
        say(heading, colour="cyan")
        for _, alike in groupby(rows, key=_unused_alike):
            _unused_of_a_table(list(alike))


def _heading(row: Answer, answer: Answer) -> str:
    if "no_consumer" in row["doubts"]:
        return "No consumer is scanned, so these may well be in use"
    if row["doubt_details"]:
        return "In doubt"
    return "No doubts of their own" if answer["doubts_everywhere"] else "No doubts"


def _unused_alike(row: Answer) -> tuple[object, ...]:
    return row["namespace"], row["dataset"], bool(row["column"]), row["doubts"]


def _unused_of_a_table(rows: list[Answer]) -> None:
    first = rows[0]
    what = ", ".join(row["column"] for row in rows) if first["column"] else f"the whole {first['kind']}"
    say_wrapped(f"{first['dataset']}: {what}", indent=2)
    if fed := list(dict.fromkeys(name for row in rows for name in row["feeds"])):
        say_wrapped(f"feeds only the unused {listing(fed, 1)}", indent=6)
    for doubt in first["doubt_details"]:
        if doubt["doubt"] != "no_consumer":
            of = f"for {doubt['of']}, " if doubt["of"] else ""
            say_wrapped(f"{doubt['doubt']}: {of}{doubt['reason']}{_cited(doubt['evidence'])}", indent=6)
    if history := first["history"]:
        last = f", last written {history['last_written']}" if history["last_written"] else ""
        counts = f"{counted(history['reads'], 'read')}, {counted(history['writes'], 'write')}"
        say(f"      history of the table: {counts}{last}")


def rebuild(answer: Answer) -> None:
    name = name_of(answer)
    say_wrapped(f"After bad data in {name}: {counted(answer['count'], 'step')} in {counted(answer['waves'], 'wave')}.")
    if dashboards := answer["dashboards"]:
        say_wrapped(f"Dashboards and visuals that show it: {listing(dashboards, _NAMES_SHOWN)}")
    for wave, rows in groupby(answer["results"], key=itemgetter("wave")):
        say()
        say(f"Wave {wave}", colour="cyan")
        for job, steps in groupby(sorted(rows, key=itemgetter("job")), key=itemgetter("job")):
            _steps_of_a_job(job, list(steps))
    if any(row["keeps_rows"] for row in answer["results"]):
        say()
        say_wrapped(
            "A step that keeps rows builds on what its table holds, so running it again may leave the bad ones. "
            "Delete those first, or give an incremental dbt model --full-refresh.",
            colour="yellow",
        )
    for line in answer["dbt"]:
        say()
        waves = f", for waves {line['first_wave']} to {line['last_wave']}" if len(answer["dbt"]) > 1 else ""
        say(f"In {line['source'] if line['project'] == '.' else line['project']}{waves}:", colour="cyan")
        say(f"  {line['command']}")  # On one line, to be pasted.


def _steps_of_a_job(job: str, steps: list[Answer]) -> None:
    def described(step: Answer) -> str:
        notes = {"view": step["kind"] == "view", "keeps rows": step["keeps_rows"], "in a cycle": step["in_cycle"]}
        held = ", ".join(note for note, holds in notes.items() if holds)
        return f"{step['dataset']} ({held})" if held else str(step["dataset"])

    say_wrapped(f"{', '.join(map(described, steps))}  by {job}", indent=2)


def gaps(answer: Answer) -> None:
    accepted = f", besides {answer['accepted']:,} accepted" if answer["accepted"] else ""
    say(f"{counted(answer['count'], 'gap')} with {counted(answer['causes'], 'cause')}{accepted}.")
    for row in answer["results"]:
        say()
        say_wrapped(row["cause"], colour="cyan")
        size = f"{counted(row['count'], 'gap')} in {counted(row['files'], 'file')}"
        say(f"  {size}, in the lineage of about {counted(row['restores'], 'dataset')}")
        say_wrapped(f"Such as {_place(row['examples'][0])}", indent=2)
        say_wrapped(f"Fix: {row['fix']}", indent=2)
    for file, settings in _merged(row["settings"] for row in answer["results"]).items():
        say()
        say(f"For {file}, once each <blank> is filled in or its line is deleted:", colour="cyan")
        for key, entries in settings.items():
            say(f"{key}:")
            for entry in entries:
                say(f"  {entry}")


def _merged(of_causes: Iterable[Answer]) -> dict[str, dict[str, list[str]]]:
    """The lines of YAML under each key of each file. Values are in JSON's form, which YAML takes too."""
    files: dict[str, dict[str, list[str]]] = {}
    for file, settings in (item for by_file in of_causes for item in by_file.items()):
        for key, value in settings.items():
            lines = files.setdefault(file, {}).setdefault(key, [])
            if isinstance(value, dict):
                lines += (f"{name}: {json.dumps(blank)}" for name, blank in value.items())
            else:
                lines += (line for item in value for line in _list_item(item))
    return files


def _list_item(item: Answer) -> list[str]:
    lines = []
    for key, value in item.items():
        if isinstance(value, list):
            lines += [f"{key}:", *(f"  - {json.dumps(part)}" for part in value)]
        else:
            lines.append(f"{key}: {json.dumps(value)}")
    return [f"{'  ' if at else '- '}{line}" for at, line in enumerate(lines)]


def _cited(evidence: Answer | None) -> str:
    return f" ({_place(evidence)})" if evidence else ""


def _place(at: Answer) -> str:
    return f"{at['file']}:{at['line']}" if at["line"] else str(at["file"] or at["source"])
