"""Unwraps commands that run the rest of their line, such as `sudo`, `ssh` and `docker run`."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lineage_pipeline.formats.code.shell.invocation import Invocation, Options
from lineage_pipeline.sdk.text import Text

_CONTAINER = (
    "-e --env --env-file -v --volume -w --workdir -u --user -p --name --network --mount --entrypoint --platform "
    "-m --memory --cpus --gpus --shm-size --add-host -l --label --link --net --publish --restart --pull -h --hostname"
)
_SETTING = re.compile(r"\w+=")
_CLUSTER = "-n --namespace -c --container --context"
# The options of each that take a value, and how many other words are its own.
_WRAPPERS: dict[str, tuple[str, int]] = {
    **dict.fromkeys(("time", "nohup", "exec", "command", "poetry run", "pipenv run", "pdm run", "hatch run"), ("", 0)),
    "sudo": ("-u -g", 0),
    "env": ("-u -C", 0),
    "nice": ("-n", 0),
    "xargs": ("-I -n -P -L -d -a", 0),
    "uv run": ("--with --project --directory --python --extra --group --env-file --package -p", 0),
    "conda run": ("-n --name -p --prefix", 0),
    "timeout": ("-s -k", 1),
    "flock": ("-w", 1),
    "ssh": ("-i -p -o -l -F -J -L -R -c", 1),
    "kubectl exec": (_CLUSTER, 1),
    **{
        f"{tool} {verb}": (_CONTAINER, 1)
        for tool in ("docker", "podman", "docker compose", "docker-compose")
        for verb in ("exec", "run")
    },
}


class Unwrapped(NamedTuple):
    """The command that is run in the end, and the variables that are set for it on the way.

    One that `is_elsewhere` gets no others. In a new container of an `image`, the words follow its `entry_point`.
    """

    words: Sequence[Text]
    assigned: Mapping[str, Text] = {}
    is_elsewhere: bool = False
    image: Text | None = None
    entry_point: Text | None = None


def unwrapped(command: Invocation) -> Unwrapped:
    """With no command, `ssh` starts a shell."""
    result = Unwrapped(command.words, command.assigned)
    while result.image is None and (found := _wrapper(result.words)):
        (valued, own), rest = _WRAPPERS[found], list(result.words[len(found.split()) :])
        options, settings, target = list[Text](), list[Text](), None
        while rest and (rest[0].startswith("-") or _SETTING.match(rest[0]) or own):
            if (word := rest.pop(0)) == "-m" and found == "uv run":
                rest[:0] = [Text("python", word.place), word]
                break
            if word.startswith("-"):
                options += [word, *([rest.pop(0)] if word in valued.split() and rest else [])]
            elif "=" in word:
                settings.append(word)
            else:
                own, target = own - 1, word
        is_container = valued == _CONTAINER
        is_elsewhere = is_container or found in ("ssh", "kubectl exec")
        given, assigned = Options(options, valued), {} if is_elsewhere else dict(result.assigned)
        for word in (*settings, *(given.all("-e --env") if is_container else ())):
            name, equals, _ = word.partition("=")
            if value := word.part(len(name) + 1) if equals else command.environment().get(name):
                assigned[name] = value
        is_new = found in ("docker run", "podman run") and not given.has("-d --detach")
        words = rest or ([Text("sh", result.words[0].place)] if found == "ssh" else [])
        image, entry_point = (target, given.get("--entrypoint")) if is_new else (None, None)
        result = Unwrapped(words, assigned, result.is_elsewhere or is_elsewhere, image, entry_point)
    return result


def _wrapper(words: Sequence[Text]) -> str | None:
    names = [words[0].rpartition("/")[2], *words[1:3]] if words and " " not in words[0] else []
    starts = (" ".join(names[:length]) for length in range(1, len(names) + 1))
    return next((start for start in starts if start in _WRAPPERS), None)
