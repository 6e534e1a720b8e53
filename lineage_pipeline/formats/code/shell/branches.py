"""Variables that the arms of an `if` or a `case` leave with different values."""

from collections.abc import Iterable, Sequence

from lineage_pipeline.formats.code.shell.words import Variables
from lineage_pipeline.sdk.text import Text


class Undecided(list[Text]):
    """A variable whose value depends on the branch that was taken.

    `ways` hold what each arm left in this variable and in those that were set with it.

    As a plain value it is the one that an arm changed it to, and unknown if there are several.
    """

    def __init__(self, words: Iterable[Text], ways: Sequence[Variables]) -> None:
        super().__init__(words)
        self.ways = ways


def united(before: Variables, outcomes: Sequence[Variables]) -> Variables:
    """An arm that leaves a variable unknown takes the others' value, as after `[ -z "$X" ] && X=default`."""
    result, ways = dict(before), [Variables() for _ in outcomes]
    touched = {name for outcome in outcomes for name, words in outcome.items() if words is not before.get(name)}
    touched.update(*(before.keys() - outcome.keys() for outcome in outcomes))
    for name in sorted(touched):
        left = [outcome.get(name, []) for outcome in outcomes]
        known = {
            id(words) if isinstance(words, Undecided) else tuple(words): words for words in left if _is_known(words)
        }
        changed = {tuple(words): words for words in left if words != before.get(name, [])}
        if len(known) > 1:
            result[name] = Undecided(next(iter(changed.values())) if len(changed) == 1 else [], ways)
            for way, words in zip(ways, left, strict=True):
                way[name] = words
        else:
            # An arm that makes it unknown, as by reading an option, overrides a default.
            result[name] = [] if () in changed else next(iter(known.values()), [])
    return result


def ways_of(value: Undecided, variables: Variables) -> list[Variables]:
    """All variables as each arm has them. What was set since stays, and an arm that left it unknown is no way."""
    names = [name for name, other in variables.items() if isinstance(other, Undecided) and other.ways is value.ways]
    ways = ({name: way[name] for name in names} for way in value.ways)
    return [variables | way for way in ways if any(map(_is_known, way.values()))]


def _is_known(words: list[Text]) -> bool:
    return bool(words) or isinstance(words, Undecided)
