"""Keeps track of the tests that a value depends on, so that values from different branches never meet.

After `src, dst = ("a", "b") if live else ("c", "d")`, both `a` and `b` have the condition "`live` is true". No run has
both that and "`live` is false", so `a` is never copied to `d`.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass

from lineage_pipeline.sdk.plans import Define, Name, Step
from lineage_pipeline.sdk.recording.recorder import Frame, Recorder

# For each thing that is tested, a bit for each outcome that it may have. `~1` is any outcome but the first.
Condition = Mapping[Hashable, int]
ALWAYS: Condition = {}
# To forget a test is safe: the value then only counts in more places.
_MOST_TESTS = 24
_MOST_MERGED_FRAMES = 16


def are_compatible(first: Condition, second: Condition) -> bool:
    if len(second) < len(first):
        first, second = second, first
    for test, outcomes in first.items():  # noqa: SIM110 - `all` takes twice as long, and this runs at most steps
        if not outcomes & second.get(test, -1):
            return False
    return True


def both(first: Condition, second: Condition) -> Condition:
    """Where they contradict each other, the second counts."""
    if not first or not second:
        return first or second
    result = dict(first)
    for test, outcomes in second.items():
        result[test] = outcomes & first.get(test, -1) or outcomes
    return result if len(result) <= _MOST_TESTS else dict(list(result.items())[-_MOST_TESTS:])


def any_of(conditions: Sequence[Condition]) -> Condition:
    """What holds if one of them does."""
    result = conditions[0] if conditions else ALWAYS
    for other in conditions[1:]:
        shared = ((test, outcomes | other.get(test, -1)) for test, outcomes in result.items())
        result = {test: outcomes for test, outcomes in shared if outcomes != -1}
    return result


def negated(condition: Condition) -> Condition:
    return {test: ~outcomes for test, outcomes in condition.items()} if len(condition) == 1 else ALWAYS


def exclusive(conditions: Sequence[Condition]) -> Sequence[Condition]:
    """With a new test that tells them apart, unless they exclude each other already."""
    if not any(are_compatible(one, other) for index, one in enumerate(conditions) for other in conditions[:index]):
        return conditions
    test = object()
    return [both(condition, {test: 1 << index}) for index, condition in enumerate(conditions)]


@dataclass(eq=False)
class _MergedFrame:
    frame: Frame
    parts: Sequence[tuple[Frame, Condition]]
    tests: set[Hashable]


class Assumptions:
    """What holds at the place that the evaluator has reached.

    `has_open_names` says whether any string has had several values so far.
    """

    def __init__(self, recorder: Recorder) -> None:
        self.current = ALWAYS
        self.has_open_names = False
        self.recorder = recorder
        self._outcomes: dict[Hashable, dict[Hashable, int]] = {}
        self._merged_frames: list[_MergedFrame] = []

    def equals(self, subject: Hashable, constant: Hashable) -> Condition:
        """The condition that something unknown has this value."""
        known = self._outcomes.setdefault(subject, {})
        return {subject: 1 << known.setdefault(constant, len(known))}

    def note_merged_frame(self, frame: Frame, parts: Sequence[tuple[Frame, Condition]]) -> None:
        """`frame` is the union of frames of which a run has only one."""
        tests = {test for _, condition in parts for test in condition}
        self._merged_frames = [*self._merged_frames[-_MOST_MERGED_FRAMES:], _MergedFrame(frame, parts, tests)]

    def assuming(self, condition: Condition) -> AbstractContextManager[None]:
        return self._narrowed_frames(condition) if condition and self._merged_frames else _Assuming(self, condition)

    @contextmanager
    def _narrowed_frames(self, condition: Condition) -> Iterator[None]:
        """Meanwhile a union stands for the one part that fits."""
        chosen = {}
        for union in self._merged_frames:
            if union.tests.isdisjoint(condition):
                continue
            fitting = [part for part, its_condition in union.parts if are_compatible(condition, its_condition)]
            if len(fitting) == 1:
                chosen[union.frame] = fitting[0]
        standing = self._standing_for(chosen) if chosen else nullcontext()
        with _Assuming(self, condition), standing:
            yield

    @contextmanager
    def _standing_for(self, chosen: dict[Frame, Frame]) -> Iterator[None]:
        """What was made from these unions is defined again when needed."""
        recorder, job = self.recorder, self.recorder.job
        whole = {frame: (frame.step, frame.inputs) for frame in chosen}
        defined = _made_from(chosen, recorder)
        for frame, part in chosen.items():
            frame.step, frame.inputs = _as_copy(frame, part), (part,)
        job.frames.difference_update(defined)
        try:
            yield
        finally:
            redefined = _made_from(chosen, recorder)
            for frame, (step, inputs) in whole.items():
                frame.step, frame.inputs = step, inputs
            job.frames.update(defined)
            job.frames.difference_update(redefined)
            for frame in redefined:
                recorder.needs(frame)


class _Assuming:
    """A class and not a generator, which is slower: this runs for each option of each value."""

    def __init__(self, assumptions: Assumptions, condition: Condition) -> None:
        self._assumptions, self._condition = assumptions, condition

    def __enter__(self) -> None:
        self._before = self._assumptions.current
        self._assumptions.current = both(self._before, self._condition)

    def __exit__(self, *_: object) -> None:
        self._assumptions.current = self._before


def _as_copy(frame: Frame, original: Frame) -> Step:
    return Define(0, Name((frame.name,), 0), rows=original.read(0), temporary=True)


def _made_from(origins: Iterable[Frame], recorder: Recorder) -> list[Frame]:
    """The job's frames that are origins or derive from one, in the order in which they were made."""
    found, pending = set[Frame](), list(origins)
    while pending:
        if (frame := pending.pop()) in recorder.job.frames and frame not in found:
            found.add(frame)
            pending += recorder.derived_frames.get(frame, ())
    return sorted(found, key=lambda frame: (len(frame.name), frame.name))
