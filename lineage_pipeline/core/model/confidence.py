"""How far an edge can be trusted, and why."""

from enum import StrEnum

from msgspec import Struct


class Confidence(StrEnum):
    GROUNDED = "grounded"
    INFERRED = "inferred"
    SPECULATIVE = "speculative"

    def is_at_least(self, other: "Confidence") -> bool:
        return _DOUBT[self] <= _DOUBT[other]


_DOUBT = {Confidence.GROUNDED: 0, Confidence.INFERRED: 1, Confidence.SPECULATIVE: 2}


class Basis(Struct, frozen=True, order=True, array_like=True, gc=False):
    """A confidence tier and the reason for it. `interpolated` means that the code went through a template."""

    confidence: Confidence
    reason: str
    interpolated: bool = False

    def weakest(self, other: "Basis") -> "Basis":
        """A chain of facts is as strong as its weakest one."""
        if other is self or other is LITERAL:
            return self
        weaker = other if _DOUBT[other.confidence] > _DOUBT[self.confidence] else self
        if not weaker.interpolated and (self.interpolated or other.interpolated):
            return Basis(weaker.confidence, weaker.reason, interpolated=True)
        return weaker


LITERAL = Basis(Confidence.GROUNDED, "a literal name in code")
BY_END_OF_PATH = Basis(Confidence.INFERRED, "the file is the nearest whose path ends like the one in the code")
