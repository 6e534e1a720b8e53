"""Tells by its path that a file holds no data: it is code, settings, or what a pipeline notes about its own runs."""

import re

_CODE_OR_SETTINGS = re.compile(
    r"\.(?:graphql|gql|xslt?|xsd|avsc|proto|sh|py|jar|whl|config|tmpl|tpl|j2|jinja2?|jsonc|ya?ml|ini|cfg|conf|toml|env|"
    r"properties|crt|p8|p12|pub|pem|key|lock|pid)$|"
    r"^/(?:dev|proc|sys)/|(?:^|/)(?:\.(?:git|ssh|aws|config)/|package\.json$|index\.html$)|"
    r"(?:^|/)target/(?:manifest|run_results|catalog)\.json$|"
    r"(?:^|/)(?:dockerfile[\w.]*|makefile|license|readme|version|\.[\w-]+|logs?\.(?:json|txt))$|"
    r"(?:credential|secret)[\w.-]*/[\w.-]+\.(?:json|txt)$|(?:service[-_]?account|keyfile)[\w.-]*\.json$|"
    r"(?:config|credentials?|secrets?|schema)\.(?:json|xml)$|(?:^|/)(?:settings|params|token)\.json$|"
    r"token\.pickle$|requirements[\w-]*\.txt$",
    re.IGNORECASE,
)
_MOMENT = r"(?:date|time|timestamp|run|sync|load|update|updated|modified|processed|success|id|offset|version)"
_NOTE = (
    r"(?:run_|job_|pipeline_)?(?:metadata|manifest|status|progress|version)|"
    r"(?:[^/]*(?<!by)(?<!per)[_.-])?(?:state|checkpoint|watermark|bookmark|cursor|marker|heartbeat|variables)|"
    rf"(?:[^/]*[_.-])?(?:last|latest)[_-](?:[^/]*[_-])?{_MOMENT}|airflow_variables[\w-]*"
)
_BOOKKEEPING = re.compile(
    rf"(?:^|/)(?:{_NOTE})\.(?:json|txt|pickle|pkl)$|\.(?:done|flag|ok|ready|trg|marker)$|"
    r"(?:^|/)_(?:success|done|started|committed)$|"
    r"(?:^|[/-])(?:configs?|conf|schemas)/(?:[^/]+/)*[^/]+\.(?:json|txt|xml)$",
    re.IGNORECASE,
)


def is_code_or_settings(path: str) -> bool:
    return _CODE_OR_SETTINGS.search(path) is not None


def is_bookkeeping(path: str) -> bool:
    """Such as `state.json`, `last_run.txt` or `_SUCCESS`. It is still data if a table is loaded from it."""
    return _BOOKKEEPING.search(path) is not None


def holds_no_data(path: str) -> bool:
    return is_code_or_settings(path) or is_bookkeeping(path)
