"""Java and Scala. Both become Python's syntax tree, so that one evaluator knows JDBC and Spark for all three."""

import re

from lineage_pipeline.formats.code.jvm.sources import jvm_source
from lineage_pipeline.formats.code.python.program import Program
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.model import A_TEST
from lineage_pipeline.sdk.plans import FileFacts
from lineage_pipeline.sdk.recording.recorder import Recorder

# Maven's and sbt's layout. `src/it/acme` is no part of it: that is the package `it.acme`.
_TEST_SOURCES = re.compile(r"(?:^|/)src/(?:test|it|integration-?[tT]est)/(?:java|scala)[\d.-]*/")
_FRAMEWORK = re.compile(r"^\s*import (?:static )?(?:org\.(?:junit|testng|scalatest|specs2)|junit|munit)\.", re.M)
_HAS_TESTS = re.compile(r"@(?:Parameterized)?Test\b|\bextends\s+[\w.]*(?:TestCase|Suite|Spec\w*)\b")
_TALEND_JOB = re.compile(r"public class (\w+) implements TalendJob\b")
_TALEND_LIBRARY = re.compile(r"package (?:routines\.system|org\.talend\.designer\.components)\b")


def read(text: str, context: Context) -> FileFacts:
    if _TEST_SOURCES.search(context.path) or (_FRAMEWORK.search(text) and _HAS_TESTS.search(text)):
        return FileFacts(unread=A_TEST)
    if _is_made_by_talend(text, context):
        return context.skip("Java that Talend generated")
    follow(context.recorder)
    return context.recorder.facts()


def _is_made_by_talend(text: str, context: Context) -> bool:
    """Its library, or a job whose design is among the files and is read in its place."""
    if _TALEND_LIBRARY.search(text):
        return True
    job = _TALEND_JOB.search(text)
    return bool(job and any(f"/{job[1]}_" in f"/{path}" for path in context.tree.below("", ".item")))


def follow(recorder: Recorder) -> None:
    program = Program(recorder, jvm_source)
    program.run(jvm_source(recorder.text))
    program.finish()
