"""The ways in which code writes a dataset's name, and the rules that lead from each to the full name."""

from enum import StrEnum


class NameRule(StrEnum):
    DEFAULT_SCHEMA = "default_schema"
    CONTEXT = "context"
    PLACEHOLDER = "placeholder"
    ALIAS = "alias"
    ONE_FULLER_NAME = "one_fuller_name"
    OWN_PROJECT = "own_project"
    OWNER = "owner"
    FILLED_IN = "filled_in"
    DECLARED_ELSEWHERE = "declared_elsewhere"
    NOT_ITS_OWN = "not_its_own"
    WHERE_IT_IS_READ = "where_it_is_read"
    DEPLOYED_AS = "deployed_as"
    OTHER_CONNECTION = "other_connection"
    PARTITION = "partition"
    SAME_PATTERN = "same_pattern"

    @property
    def reason(self) -> str:
        return _REASONS[self]


_REASONS = {
    NameRule.DEFAULT_SCHEMA: "the schema is the engine's default",
    NameRule.CONTEXT: "a connection, a USE, a project file or the settings say where it is",
    NameRule.PLACEHOLDER: "a placeholder is filled by the script",
    NameRule.ALIAS: "the name is rewritten by an alias",
    NameRule.ONE_FULLER_NAME: "it joins the one fuller name with this schema and table",
    NameRule.OWN_PROJECT: "it joins the one fuller name with this schema and table in its own project",
    NameRule.OWNER: "it has no schema, and only one owner is known to have this table",
    NameRule.FILLED_IN: "its place has a hole, and this is the one that fits, or production's",
    NameRule.DECLARED_ELSEWHERE: "the routine's schema has no such table, and only one other declares it",
    NameRule.NOT_ITS_OWN: "the routine's schema declares no such table, and code outside it uses the same bare name",
    NameRule.WHERE_IT_IS_READ: "the model's schema is not known, and other code reads it in one that nothing fills",
    NameRule.DEPLOYED_AS: "its database is only a project file's name, and other code uses the table in one other",
    NameRule.OTHER_CONNECTION: "a job fills the namesake on another connection with rows from this one",
    NameRule.PARTITION: "it is a part of this folder",
    NameRule.SAME_PATTERN: "it is the same pattern, with other labels for its unknown parts, or a shard of it",
}
