"""Rules for calls to libraries. Each rule is offered a call, and returns MISSING if it does not apply."""

from collections.abc import Callable

from lineage_pipeline.formats.code.python.values import Call, Unknown, Value

Rule = Callable[[Unknown, Call], Value]
