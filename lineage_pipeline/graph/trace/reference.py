"""Checks a trace against an earlier one that was saved, and reports contradictions."""

import re

from lineage_pipeline.graph.trace.chain import HOPS, EarlierTrace, Trace

# As our Markdown and our JSON state a hop, and as a table's row does.
_STATED = re.compile(rf"\b({'|'.join(HOPS)})\b\W{{1,20}}(?:state\W+)?(proven|unresolved|gap)\b")
_PATH = re.compile(r"[\w.-]+(?:/[\w.-]+)+\.(?:sql|ya?ml|tmdl|md)\b")


def checked_against(trace: Trace, path: str, text: str | None) -> EarlierTrace:
    if text is None:
        return EarlierTrace(path, "gap", ["the reference trace is missing"])
    name = re.split(r"[./]", re.sub(r"\.ya?ml$", "", trace.start))[-1]
    if not re.search(rf"\b{re.escape(name)}\b", text, re.IGNORECASE):
        return EarlierTrace(path, "not_applicable", [f"it does not name {name}"])
    stated, cited = dict(_STATED.findall(text)), set(_PATH.findall(text))
    notes = [
        f"it has {hop.hop} as {stated[hop.hop]}, and the tree gives {hop.state}"
        for hop in trace.hops
        if stated.get(hop.hop, hop.state) != hop.state
    ]
    for hop in trace.hops:
        unproven = {match.path for match in hop.matches} - {
            match.path for match in hop.matches if match.state == "proven"
        }
        notes += (
            f"it cites {file}, which is not proven for {hop.hop}"
            for file in sorted(unproven & cited)
            if hop.hop not in stated
        )
    return EarlierTrace(path, "contradicted" if notes else "consistent", notes)
