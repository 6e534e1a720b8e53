"""Asks an OpenAI-compatible endpoint, chunk by chunk, within the token budgets."""

import json
from importlib.resources import files
from typing import Any

from lineage_pipeline.core.config.model import ModelEndpoint
from lineage_pipeline.core.model.errors import Refused, SourceError, Throttled, Unreachable
from lineage_pipeline.core.model.sightings import Sightings
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.state.cache import Cache
from lineage_pipeline.core.state.keys import digest
from lineage_pipeline.core.state.ledger import Ledger, LedgerEntry
from lineage_pipeline.core.web.auth import bearer_from
from lineage_pipeline.core.web.client import Client
from lineage_pipeline.workspace.model_fallback.answers import checked
from lineage_pipeline.workspace.model_fallback.chunks import chunks, tokens_in

_PROMPT = files(__package__).joinpath("prompt.txt").read_text(encoding="utf-8")
_SCHEMA = json.loads(files(__package__).joinpath("findings.schema.json").read_text(encoding="utf-8"))
_MOST_ANSWER_TOKENS = 4096
# A reasoning model's thoughts count as its answer, so it gets more room.
_MOST_REASONING_TOKENS = 25_000
_FRAMING_TOKENS = 50


class OutOfTokens(Exception):
    pass


class Fallback:
    """A client for the language model. `cap` is the most tokens that the sweep named in `call` may spend."""

    def __init__(
        self, endpoint: ModelEndpoint, cache: Cache, ledger: Ledger, call: LedgerEntry, cap: int | None
    ) -> None:
        self._client = Client(
            endpoint.url, bearer_from(endpoint.token_env), timeout_s=600, ca_file=endpoint.ssl_ca_file
        )
        self._endpoint = endpoint
        self._cache = cache
        self._ledger = ledger
        self._call = call
        self._cap = cap
        self._answer_tokens = min(endpoint.context_tokens // 4, _MOST_ANSWER_TOKENS)
        self._refused: set[str] = set()

    def read(self, text: str) -> Sightings:
        """Raises `OutOfTokens`, `Throttled` or `SourceError`. What was answered until then is cached."""
        lines, reading = mask(text).split("\n"), Sightings()
        room = self._endpoint.context_tokens - self._answer_tokens - tokens_in(_PROMPT) - _FRAMING_TOKENS
        for chunk in chunks(lines, room):
            key = digest("model answer", self._endpoint.name, _PROMPT, chunk.text)
            if not (answer := self._cache.get_many([key]).get(key)):
                answer = mask(self._ask(chunk.text)).encode(errors="replace")
                self._cache.put_many({key: answer})
            reading += checked(answer.decode(), chunk, lines)
        return reading

    def _ask(self, text: str) -> str:
        """An empty reply is an error, so that it is not cached and the next sweep asks again."""
        match self._adapted_reply(text):
            case {"choices": [{"message": {"content": str(content)}}, *_]} if content.strip():
                return content
            case {"choices": [{"finish_reason": "length"}, *_]}:
                raise SourceError("it ran out of tokens before it answered; raise `context_tokens`")
        raise SourceError("its reply was empty")

    def _adapted_reply(self, text: str) -> Any:
        """Reasoning models refuse two parameters that local servers need, and only their errors tell them apart."""
        while True:
            try:
                return self._reply(text)
            except Refused as error:
                named = {name for name in ("max_tokens", "temperature") if name in str(error)} - self._refused
                if error.status not in (400, 422) or not named:
                    raise
                self._refused |= named

    def _reply(self, text: str) -> Any:
        asked = tokens_in(_PROMPT + text) + _FRAMING_TOKENS
        limit_name, limit = "max_tokens", self._answer_tokens
        if "max_tokens" in self._refused:
            room = min(self._endpoint.context_tokens - asked, _MOST_REASONING_TOKENS)
            limit_name, limit = "max_completion_tokens", max(room, limit)
        if (reservation := self._ledger.reserve(self._call, asked + limit, self._cap)) is None:
            raise OutOfTokens
        request: dict[str, object] = {
            "model": self._endpoint.name,
            "messages": [{"role": "system", "content": _PROMPT}, {"role": "user", "content": text}],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "findings", "strict": True, "schema": _SCHEMA},
            },
            limit_name: limit,
        }
        if "temperature" not in self._refused:
            request["temperature"] = 0
        try:
            reply = self._client.post("chat/completions", request)
        except SourceError as error:
            # A call that timed out may still have been paid for.
            if isinstance(error, Refused | Throttled) or (isinstance(error, Unreachable) and not error.was_sent):
                self._ledger.settle(reservation, 0)
            raise
        match reply:
            case {"usage": {"total_tokens": int(used)}} if used >= 0:
                self._ledger.settle(reservation, used)
        return reply
