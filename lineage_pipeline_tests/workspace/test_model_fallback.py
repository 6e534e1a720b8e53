import json
import re
from itertools import pairwise

import pytest

from lineage_pipeline.workspace.model_fallback.chunks import chunks, tokens_in
from lineage_pipeline_tests.mock_server import Reply, serving
from lineage_pipeline_tests.sources.databases.mocks.certificate import server_context
from lineage_pipeline_tests.trees import write_tree
from lineage_pipeline_tests.workspace.test_sweeps import due

PASSWORD = "Zq7wXk2pLm"
SAS = f'libname w odbc password="{PASSWORD}";\ndata mart.vip;\n  set raw.people;\nrun;\n'


def finding(name, direction, line):
    return {"name": name, "kind": "table", "direction": direction, "first_line": line, "last_line": line}


def completion(content):
    content = content if isinstance(content, str) else json.dumps({"findings": content})
    return {"choices": [{"message": {"content": content}}], "usage": {"total_tokens": 1500}}


def honest(request):
    found = re.findall(r"(\d+)\|\s*(data|set) ([\w.]+);", request.body["messages"][1]["content"])
    return completion([finding(name, "reads" if verb == "set" else "writes", int(line)) for line, verb, name in found])


def configure(operator, server, files, tokens=100_000, more=""):
    write_tree(operator.folder / "etl", files)
    model = f"model: {{url: '{server.url}/v1', name: small, context_tokens: 2048{more}}}"
    operator.configure(f"{model}\nbudget: {{tokens: {tokens}}}\nsources:\n  etl: {{type: folder, path: etl}}\n")


def test_findings_are_speculative_and_the_model_sees_only_masked_unclaimed_text(operator):
    with serving(honest) as server:
        configure(operator, server, {"vip.sas": SAS, "a.sql": "SELECT 1", "notes.md": SAS})
        operator.sweep("etl")
        operator.sweep("etl")
    (request,) = server.requests
    assert request.path == "/v1/chat/completions"
    assert PASSWORD not in json.dumps(request.body)
    assert operator.edges() == {("vip.sas", "reads", "raw.people"), ("vip.sas", "writes", "mart.vip")}
    (row,) = operator.ask("upstream", "mart.vip")["results"]
    assert (row["confidence"], row["evidence"]["line"], row["evidence"]["snippet"]) == (
        "speculative",
        3,
        "set raw.people;",
    )
    assert sorted(operator.files_holding(PASSWORD)) == ["notes.md", "vip.sas"]


def test_a_halt_spares_the_parsed_files_and_a_resume_pays_nothing_twice(operator):
    files = {"long.sas": "".join(f"data mart.t{n}; set raw.t{n};\n" for n in range(200)), "z.sql": "DELETE FROM t"}
    with serving(honest) as server:
        configure(operator, server, files, tokens=4000)
        outcome = operator.sweep("etl")
        assert (outcome["status"], outcome["budget_exhausted_units"], outcome["queue_remaining"]) == (
            "halted",
            ["tokens"],
            1,
        )
        assert (len(server.requests), outcome["spend"]["tokens"]) == (2, 3000)
        assert operator.edges() == {("z.sql", "writes", "t")}
        assert due(operator) is None  # Some tokens are left, but too few for a call.
        configure(operator, server, {}, tokens=100_000)
        assert due(operator) == "budget_raised"
        assert operator.sweep("etl")["status"] == "complete"
    asked = [request.body["messages"][1]["content"] for request in server.requests]
    assert len(asked) == len(set(asked))
    assert operator.edges() == {("z.sql", "writes", "t"), *(("long.sas", "writes", f"mart.t{n}") for n in range(200))}


@pytest.mark.parametrize(("wait", "status"), [("0.01", "complete"), ("3600", "paused")])
def test_retry_after_is_honoured(operator, wait, status):
    refusals = [Reply({}, 429, {"Retry-After": wait})]
    with serving(lambda request: refusals.pop() if refusals else honest(request)) as server:
        configure(operator, server, {"vip.sas": SAS})
        outcome = operator.sweep("etl")
    assert (outcome["status"], len(server.requests)) == (status, 2 if status == "complete" else 1)
    assert outcome["spend"]["tokens"] == (1500 if status == "complete" else 0)


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (completion("Sure! {"), "model_failed"),
        (completion('{"findings": [{"name": 1}]}'), "model_failed"),
        (Reply("oops", 500), "model_failed"),
        (completion([finding("hr.salaries", "writes", 2), finding("raw.people", "reads", 1)]), "language_unsupported"),
        (completion([finding("people", "reads", 3), finding("raw.people", "reads", 99)]), "language_unsupported"),
    ],
)
def test_a_bad_answer_gives_a_gap_and_no_edge(operator, answer, code):
    with serving(lambda _: answer) as server:
        configure(operator, server, {"vip.sas": SAS})
        operator.sweep("etl")
    assert operator.edges() == set()
    assert (code, "vip.sas") in operator.gaps()


def reasoning(request):
    """As OpenAI's reasoning models answer. Their thoughts count against the limit."""
    if "max_tokens" in request.body:
        message = "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens'."
    elif request.body.get("temperature", 1) != 1:
        message = "Unsupported value: 'temperature' does not support 0 with this model."
    else:
        return honest(request) if request.body["max_completion_tokens"] > 1000 else completion("")
    return Reply({"error": {"message": message, "type": "invalid_request_error"}}, 400)


def test_a_reasoning_model_is_asked_in_the_terms_that_it_takes(operator):
    with serving(reasoning) as server:
        configure(operator, server, {"a.sas": "data mart.a;", "b.sas": "data mart.b;"})
        outcome = operator.sweep("etl")
    assert operator.edges() == {("a.sas", "writes", "mart.a"), ("b.sas", "writes", "mart.b")}
    assert (len(server.requests), outcome["spend"]["tokens"]) == (4, 3000)
    assert len({request.client_port for request in server.requests}) == 1


@pytest.mark.parametrize("content", ["", None])
def test_an_empty_reply_is_asked_for_again_by_the_next_sweep(operator, content):
    empty = [{"choices": [{"message": {"content": content}, "finish_reason": "length"}]}]
    with serving(lambda request: empty.pop() if empty else honest(request)) as server:
        configure(operator, server, {"a.sas": "data mart.a;"})
        operator.sweep("etl")
        assert ("model_failed", "a.sas") in operator.gaps()
        operator.sweep("etl")
    assert operator.edges() == {("a.sas", "writes", "mart.a")}


def test_a_model_behind_a_private_authority_is_reached(operator):
    with serving(honest, server_context(operator.folder / "ca.pem")) as server:
        configure(operator, server, {"a.sas": "data mart.a;"}, more=", ssl_ca_file: ca.pem")
        operator.sweep("etl")
    assert operator.edges() == {("a.sas", "writes", "mart.a")}


def test_chunks_cover_all_lines_and_overlap():
    assert [chunk[:2] for chunk in chunks(["x"] * 20_000, 10**6)] == [(1, 20_000)]
    pieces = list(chunks(["x"] * 20_001, 10**6))
    assert (pieces[0][:2], pieces[-1].last_line) == ((1, 2000), 20_001)
    assert {before.last_line - after.first_line + 1 for before, after in pairwise(pieces)} == {50}
    assert max(tokens_in(chunk.text) for chunk in chunks(["y" * 9000, *["some words"] * 900], 500)) <= 500
