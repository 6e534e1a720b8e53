"""What is known of libraries. Each rule is offered a call, and gives MISSING unless the call is its own."""

from collections.abc import Callable

from lineage_pipeline.formats.code.python.values import Call, Unknown, Value

Rule = Callable[[Unknown, Call], Value]
