"""Finds the Dockerfile of an image, and reads from it what the image runs and which of the source's files it holds."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field

from lineage_pipeline.core.model.errors import Unparsable
from lineage_pipeline.sdk.documents import load_json, texts
from lineage_pipeline.sdk.files.paths import nearest
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

_INSTRUCTION = re.compile(
    r"^[ \t]*([A-Za-z]+)[ \t]+((?:[^\n]*\\[ \t\r]*\n(?:[ \t]*(?:#[^\n]*)?\n)*+)*+[^\n]*)", re.MULTILINE
)
_CONTINUATION = re.compile(r"\\[ \t\r]*\n(?:[ \t]*(?:#[^\n]*)?\n)*+")
_PAIR = re.compile(r"""([\w.-]+)(?:=("[^"]*"|'[^']*'|\S*))?""")
_VARIABLE = re.compile(r"\$\$|\$(\w+)|\$\{(\w+)(?:(:?[-?])((?:[^{}]|\{[^{}]*\})*))?\}")
_HERE_DOCUMENT = re.compile(r"""<<-?["']?(\w+)""")
_WORD = re.compile(r"\S+")
_BAKE_TARGET = re.compile(r'^target\s+"', re.MULTILINE)
_BAKE_PATH = re.compile(r'\b(context|dockerfile)\s*=\s*"([^"]*)"')
_HOLDS_BUILD_FILES = re.compile(r"\.?docker|build|dockerfile.*")
_BUILD_FILES = ("Makefile", "build.sh", "cloudbuild.yaml", "pyproject.toml")
_SHORTEST_TELLING_NAME = 6


@dataclass
class Image:
    """What a build has set. `entrypoint` and `command` are words, of which a shell's line is `sh`, `-c` and the line.

    `contents` pairs each path in the image with the paths in the source from which it may have been copied.
    `build_steps` are the lines of RUN.
    """

    dockerfile: str = ""
    workdir: str = "/"
    entrypoint: tuple[Text, ...] = ()
    command: tuple[Text, ...] = ()
    environment: Mapping[str, Text] = field(default_factory=dict)
    contents: tuple[tuple[str, tuple[str, ...]], ...] = ()
    build_steps: tuple[Text, ...] = ()

    def sources_of(self, path: str) -> Iterator[str]:
        """Where in the source a path of the container may be. What was copied last comes first."""
        inside = posixpath.normpath(posixpath.join(self.workdir, path))
        for target, sources in reversed(self.contents):
            if f"{inside}/".startswith(f"{target.rstrip('/')}/"):
                yield from (posixpath.normpath(f"{source}/{inside[len(target) :]}").lstrip("/") for source in sources)


def with_variables(text: Text, variables: Mapping[str, Text], recorder: Recorder) -> Text:
    """Fills `$NAME` and `${NAME:-default}`, as Dockerfiles and Compose do. An unset variable is a hole."""

    def value(found: re.Match[str]) -> str:
        if (name := found[1] or found[2]) is None:
            return "$"
        if variables.get(name) or (name in variables and found[3] != ":-"):
            return variables[name]
        if found[3] in ("-", ":-"):
            return with_variables(text.group(found, 4), variables, recorder)
        return recorder.hole(name, text.place)

    return text.substituted([(*found.span(), value(found)) for found in _VARIABLE.finditer(text)], CONSTANT_ELSEWHERE)


def read_image(
    recorder: Recorder, path: str, *, context: str | None = None, stage: str = "", arguments: Mapping[str, Text] = {}
) -> Image:
    """The last stage, or the one named. With no `context`, the build may start in any folder above the file."""
    text = recorder.text if path == recorder.tree.path else Text.written(recorder.tree.text(path) or "", file=path)
    folders = path.split("/")[:-1]
    contexts = ["/".join(folders[:depth]) for depth in range(len(folders), -1, -1)] if context is None else [context]
    image, stages, known = Image(path), dict[str, Image](), dict[str, Text]()
    for keyword, rest in _instructions(text):
        variables = {**known, **image.environment}
        if keyword == "FROM":
            base, *names = [word.lower() for word in rest.split() if not word.startswith("--")] or [""]
            image = stages[names[-1] if names else ""] = copy(stages.get(base) or Image(path))
        elif keyword == "ARG":
            known |= _pairs(rest, variables, recorder) | {name: arguments[name] for name in arguments if name in rest}
        elif keyword == "ENV":
            image.environment = {**image.environment, **_pairs(rest, variables, recorder)}
        elif keyword == "WORKDIR":
            image.workdir = posixpath.join(image.workdir, with_variables(rest, variables, recorder).strip("\"'"))
        elif keyword in ("COPY", "ADD"):
            words = _exec_form(rest) or [
                with_variables(rest.group(at), variables, recorder) for at in _WORD.finditer(rest)
            ]
            image.contents += tuple(_copied(words, image.workdir, contexts))
        elif keyword == "ENTRYPOINT":
            image.entrypoint = _command(rest)
        elif keyword == "CMD":
            image.command = _command(rest)
        elif keyword == "RUN":
            image.build_steps += (rest,)
    return stages.get(stage.lower(), image) if stage else image


def find_dockerfile(recorder: Recorder, image: str, near: str) -> str | None:
    """The one whose folder or suffix is the image's name, or beside which a build file gives that name."""
    name = _folded(re.split("[:@]", image.rpartition("/")[2])[0])
    if not name or recorder.holes.is_whole(name):
        return None
    tree = recorder.tree
    paths = {
        path: _image_name(path, tree.source) for path in (*tree.find("Dockerfile.*"), *tree.below("", ".dockerfile"))
    }
    paths = {path: own for path, own in paths.items() if not path.endswith(("ignore", ".md"))}
    fitting = (
        [path for path in _baked_as(name, recorder) if path in paths]
        or [path for path, own in paths.items() if own == name]
        or [path for path, own in paths.items() if len(own) >= _SHORTEST_TELLING_NAME and name.endswith(f"-{own}")]
        or [path for path in paths if _is_built_as(name, posixpath.dirname(path), recorder)]
    )
    return nearest(fitting, near)


def _folded(name: str) -> str:
    return name.lower().replace("_", "-")


def _baked_as(name: str, recorder: Recorder) -> Iterator[str]:
    """The Dockerfiles of the targets in `docker-bake.hcl` that have this name among their tags."""
    tag = re.compile(rf"""\btags\s*=[^\]]*["/]{re.escape(name)}[:"]""")
    for path in recorder.tree.find("docker-bake.hcl"):
        for target in _BAKE_TARGET.split(recorder.tree.text(path) or "")[1:]:
            if tag.search(_folded(target)):
                stated = dict(_BAKE_PATH.findall(target))
                parts = stated.get("context", "."), stated.get("dockerfile", "Dockerfile")
                yield posixpath.normpath(posixpath.join(posixpath.dirname(path), *parts))


def _image_name(path: str, source: str) -> str:
    *folders, file = _folded(path).split("/")
    own = file.removeprefix("dockerfile").removesuffix("dockerfile").strip(".")
    named = (folder.strip("-") for folder in reversed(folders) if not _HOLDS_BUILD_FILES.fullmatch(folder))
    return own or next(named, _folded(source))


def _is_built_as(name: str, folder: str, recorder: Recorder) -> bool:
    pattern = rf"""(?:(?:-t|--tag)[ =]["']?(?:\S*/)?|^name = "){re.escape(name)}(?![\w-])"""
    paths = filter(recorder.has_file, (posixpath.join(folder, file) for file in _BUILD_FILES))
    return any(re.search(pattern, _folded(recorder.tree.text(path) or ""), re.MULTILINE) for path in paths)


def _instructions(text: Text) -> Iterator[tuple[str, Text]]:
    position = 0
    while found := _INSTRUCTION.search(text, position):
        position = found.end()
        yield found[1].upper(), text.group(found, 2).sub(_CONTINUATION, lambda _: " ").stripped()
        if document := _HERE_DOCUMENT.search(found[2]):
            position = max(position, text.find(f"\n{document[1]}", position))


def _pairs(rest: Text, variables: Mapping[str, Text], recorder: Recorder) -> dict[str, Text]:
    """`A=1 B="x y"`, or the older `A 1`."""
    if old := re.fullmatch(r"([\w.-]+)[ \t]+(.*)", rest):
        stated = {old[1]: rest.group(old, 2)}
    else:
        stated = {pair[1]: rest.group(pair, 2) for pair in _PAIR.finditer(rest) if pair[2] is not None}
    return {name: with_variables(value.stripped("\"'"), variables, recorder) for name, value in stated.items()}


def _exec_form(rest: Text) -> list[Text] | None:
    with suppress(Unparsable):
        return texts(load_json(rest, rest.place.file)) if rest.startswith("[") else None
    return None


def _command(rest: Text) -> tuple[Text, ...]:
    words = _exec_form(rest)
    return (Text("sh", rest.place), Text("-c", rest.place), rest) if words is None else tuple(words)


def _copied(words: list[Text], workdir: str, contexts: list[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """A source may be a folder, whose contents go to the target, or a file, which may go into it."""
    *sources, written = [str(word) for word in words if not word.startswith("--")] or [""]
    target = posixpath.normpath(posixpath.join(workdir, written))
    for source in sources:
        folder = posixpath.dirname(source) if "*" in source else source
        paths = tuple(posixpath.normpath(posixpath.join(context, folder.lstrip("/"))) for context in contexts)
        yield posixpath.join(target, posixpath.basename(source)), paths
        yield target, paths
