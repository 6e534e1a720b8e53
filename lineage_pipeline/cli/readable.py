"""Formats the answers of queries as text for the terminal."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from lineage_pipeline.cli.answers import show, table
from lineage_pipeline.cli.terminal import say
from lineage_pipeline.cli.text.caveats import as_far_as_read, may_lack_more
from lineage_pipeline.cli.text.layout import say_wrapped
from lineage_pipeline.cli.text.phrases import Answer, cited_at, name_of
from lineage_pipeline.graph.query.answers import shown_path

_GAPS_SHOWN = 10


def references(answer: Answer) -> None:
    say_wrapped(f"{name_of(answer)}. References: {answer['count']:,}{as_far_as_read(answer)}")
    several_sources = len({row["source"] for row in answer["results"]}) > 1
    rows = [
        {
            "source": row["source"] if several_sources else None,
            "where": ":".join(str(part) for part in (row["file"], row["line"], row["position"]) if part),
            "role": row["role"],
            "editable": "yes" if row["editable"] else "no",
            "confidence": row["confidence"],
            "through": row["dataset"] if row["dataset"] != answer["dataset"] else None,
        }
        for row in answer["results"]
    ]
    if rows:
        table(rows, [key for key in rows[0] if any(row[key] for row in rows)], "  ")


def node(answer: Answer) -> None:
    def brief(value: Any) -> Any:
        if not (isinstance(value, list) and value and isinstance(value[0], dict)):
            return value
        rows = [row | {"evidence": cited_at(row)} if "evidence" in row else row for row in value]
        return [
            {key: cell for key, cell in row.items() if key != "fix" and any(row[key] for row in rows)} for row in rows
        ]

    shown = answer | {"declared_at": answer.get("declared_at") and cited_at({"evidence": answer["declared_at"]})}
    show(
        {
            key: brief(value)
            for key, value in shown.items()
            if key not in ("code", "partial") and value not in (None, [], {})
        },
        as_json=False,
    )
    for job, code in answer.get("code", {}).items():
        say()
        say(job, colour="cyan")
        for line in code.expandtabs(4).splitlines():
            say(f"  {line}")


def producers(answer: Answer) -> None:
    for job in answer["producers"]:
        say(job["name"], colour="cyan")
        for write in job["writes"]:
            say_wrapped(
                f"writes {write}" if isinstance(write, str) else f"writes {write['dataset']}  ({cited_at(write)})", 2
            )
        for key in "reads", "writes_elsewhere":
            if job.get(key):
                say_wrapped(f"{key.replace('_', ' ')} {', '.join(job[key])}", 2)
    for job in answer["orchestrators"]:
        say_wrapped(f"{job['name']}{' (topmost)' if job['topmost'] else ''} runs {', '.join(job['runs'])}")
    if answer["unwritten"]:
        nothing = "No code that was read" if may_lack_more(answer) else "Nothing"
        say_wrapped(
            f"{nothing} writes {answer['unwritten_count']:,} of {answer['tables']:,}: {', '.join(answer['unwritten'])}"
        )


def pii(answer: Answer) -> None:
    rows = [
        row | {"column": name_of(row), "from": " <- ".join(shown_path(row)[-2::-1]) or None, "where": cited_at(row)}
        for row in answer["results"]
    ]
    if rows:
        table(rows, ("column", "kind", "category", "basis", "masked", "where", "from"))
    else:
        say(f"(none){as_far_as_read(answer)}")


def check(answer: Answer) -> None:
    unproven = answer["unproven"]
    broken = [failure for failure in answer["failures"] if failure["check"] not in unproven]
    for failure in broken:
        place = f"  ({cited_at(failure)})" if failure["evidence"] else ""
        say(f"{failure['check']}: {failure['message']}{place}")
    for rule, count in unproven.items():
        say(f"{rule}: cannot tell, since these could hide a breach:", colour="yellow")
        doubts = [failure for failure in answer["failures"] if failure["check"] == rule][:_GAPS_SHOWN]
        for fix, alike in groupby(sorted(doubts, key=itemgetter("fix")), key=itemgetter("fix")):
            for doubt in alike:
                say(f"  {_place(doubt)}{doubt['message']} ({doubt['code']})")
            say(f"    Fix: {fix}")
        if count > len(doubts):
            say(f"  And {count - len(doubts):,} more, which --json lists.")
    if broken:
        say(f"Failures: {len(broken):,}", colour="red")
    if unproven:
        say(f"Not proven: {', '.join(unproven)}. Once you have checked a file, --ignore-gaps takes it.", colour="red")
    for notice in answer["notices"]:
        say(notice, colour="yellow", err=True)
    if answer["passed"]:
        say("Passed.", colour="green")


def search(answer: Answer) -> None:
    table(
        [row | {"description": (row["description"] or "")[:80] or None} for row in answer["results"]],
        ("kind", "name", "column", "description"),
    )
    index = answer["index"]
    if index["status"] != "ok":
        say(f"Semantic index: {index['status']} ({index['reason']}).", err=True)


def _place(doubt: Answer) -> str:
    at = doubt["evidence"]
    if not at:
        return ""
    file = at["source"] if at["file"] in ("", "./") else at["file"]
    return f"{file}:{at['line']}: " if at["line"] else f"{file}: "
