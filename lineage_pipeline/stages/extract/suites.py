"""Finds a source's test suites, whose fixtures and helpers name tables that are not real.

A folder's name is not enough, since `test` may be an environment and `lab_tests` a subject. It has to hold a test,
or be laid out as only tests are.
"""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from lineage_pipeline.core.model.unread import A_TEST, Unread
from lineage_pipeline.stages.extract.extracted import ExtractedFile

IN_A_SUITE = Unread("a fixture or a helper of a test suite")

_SUITE_NAME = re.compile(
    r"(?:(?:unit|integration|functional|system|acceptance|regression|smoke|e2e|py)[_-]?)?tests?|__tests__|specs?"
)
_ENVIRONMENTS = ("prod", "production", "prd", "uat", "preprod")
# The layout of Maven, Gradle and sbt says by itself what is a test.
_JVM_SUITE = re.compile(
    r"(?:^|/)src/(?:test|it|integration-?test|testfixtures)/(?=(?:java|scala|kotlin|groovy|resources)/)"
)
_FIXTURES_BY_NAME = ("__fixtures__", "__snapshots__", "testdata", "test_fixtures", "test_resources")
_FIXTURES_IN_A_SUITE = ("fixtures", "resources", "expected", "snapshots", "golden", "mocks")
# Tests that no reader opens. pg_regress keeps the output of each script in `expected`.
_TEST_BY_NAME = re.compile(
    r"(?:\.(?:test|spec)\.[cm]?[jt]sx?|_test\.go|_(?:spec|test)\.rb|\.bats|/testthat\.r|/conftest\.py|"
    r"tests?\.(?:cs|kt|groovy|php)|/expected/[^/]+\.out)$"
)


def suite_files(
    files: Sequence[ExtractedFile], unread: Mapping[str, Unread], opened: Callable[[str], Iterable[str]]
) -> set[str]:
    """The files of a suite that would else be read, or be gaps. `opened` gives the files that a file's reader used.

    A file that production code runs or includes is production code too, wherever it lies.
    """
    paths = [*(file.path for file in files), *unread]
    tests = [path for path in paths if unread.get(path) == A_TEST or _TEST_BY_NAME.search(f"/{path.lower()}")]
    folders = {folder for own in {path[: path.rfind("/") + 1] for path in paths} for folder in _folders_above(own)}
    layouts = (folder[: found.end()] for folder in folders if (found := _JVM_SUITE.search(folder.lower())))
    fixtures = (folder for folder in folders if _holds_fixtures(folder, folders))
    suites = {*layouts, *fixtures, *(suite for test in tests for suite in _suites_of(test, folders))}
    if not suites:
        return set()
    known = set(paths)
    inside = {path: suite for path in paths for suite in _folders_above(path) if suite in suites}
    kept = {file.path for file in files if file.path in inside and _is_built_by_dbt(file, inside[file.path], known)}
    kept |= _used_by_production(files, inside, opened)
    return {path for path in inside.keys() - kept if path not in unread or unread[path].code}


def _suites_of(test: str, folders: Collection[str]) -> Iterator[str]:
    """The nearest folder around a test that is named as a suite is, and the folder of fixtures beside the test."""
    if "/src/main/" in f"/{test}":
        return
    above = _folders_above(test)
    if (fixtures := f"{above[-1] if above else ''}fixtures/") in folders:
        yield fixtures
    is_inside = False
    for folder in reversed(above):
        if _is_named_as_suite(folder, folders):
            is_inside = True
            yield folder
        elif is_inside:
            break


def _holds_fixtures(folder: str, folders: Collection[str]) -> bool:
    """`testdata/` and `tests/fixtures/` do, although their tests may be in a language that no reader knows."""
    *above, _ = _folders_above(folder)
    name = posixpath.basename(folder.removesuffix("/")).lower()
    if "/src/main/" in f"/{folder}":
        return False
    is_in_a_suite = name in _FIXTURES_IN_A_SUITE and bool(above) and _is_named_as_suite(above[-1], folders)
    return name in _FIXTURES_BY_NAME or is_in_a_suite


def _is_named_as_suite(folder: str, folders: Collection[str]) -> bool:
    parent, name = posixpath.split(folder.removesuffix("/"))

    def has_sibling(sibling: str) -> bool:
        return f"{posixpath.join(parent, sibling)}/" in folders

    if name.lower() == "test":
        return not any(has_sibling(other) or has_sibling(other.upper()) for other in _ENVIRONMENTS)
    is_of_package = name.endswith("_tests") and has_sibling(name.removesuffix("_tests"))
    return is_of_package or _SUITE_NAME.fullmatch(name.lower()) is not None


def _is_built_by_dbt(file: ExtractedFile, suite: str, paths: Collection[str]) -> bool:
    """A dbt project says itself which of its files are tests, unless the whole project is a fixture."""
    if file.format != "dbt" or file.path.lower().endswith(".json"):
        return False
    return any(f"{folder}dbt_project.yml" in paths for folder in ("", *_folders_above(suite)))


def _used_by_production(
    files: Sequence[ExtractedFile], inside: Collection[str], opened: Callable[[str], Iterable[str]]
) -> set[str]:
    """CI and a script such as `run_tests.sh` use fixtures as fixtures."""
    by_path = {file.path: file for file in files}
    users = [file for file in files if file.path not in inside and not _runs_tests(file)]
    used: set[str] = set()
    while users:
        user = users.pop()
        for path in (*opened(user.path), *_included_by(user)):
            if path in inside and path not in used:
                used.add(path)
                users += [by_path[path]] if path in by_path else []
    return used


def _runs_tests(file: ExtractedFile) -> bool:
    return file.format == "github_actions" or (
        file.format == "shell" and "test" in posixpath.basename(file.path).lower()
    )


def _included_by(file: ExtractedFile) -> Iterable[str]:
    folders = ("", *_folders_above(file.path))
    written = (path for unit in file.facts.units for path in unit.includes)
    return (posixpath.normpath(folder + path) for path in written for folder in folders)


def _folders_above(path: str) -> list[str]:
    """From the top down, each with a closing slash."""
    return [path[: slash.end()] for slash in re.finditer("/", path)]
