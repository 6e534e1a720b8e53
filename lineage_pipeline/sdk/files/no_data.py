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
    r"(?:^|/)(?:id_(?:rsa|ecdsa|ed25519)|jwks\.json|xcom/return\.json)$|"
    r"token\.pickle$|requirements[\w-]*\.txt$",
    re.IGNORECASE,
)
_MOMENT = r"(?:date|time|timestamp|run|sync|load|update|updated|modified|processed|success|id|offset|version)"
_OF_A_RUN = r"(?:run|job|task|pipeline|etl|sync|load|loader|ingest|ingestion|crawl|crawler|scraper|tap|last)"
_NOTE = (
    rf"state|(?:[^/]*[_.-])?{_OF_A_RUN}[_.-](?:id|state|metadata|manifest|status|progress|version)|"
    r"(?:[^/]*(?<!by)(?<!per)[_.-])?(?:checkpoint|watermark|cursor)|"
    rf"(?:[^/]*[_.-])?(?:last|latest)[_-](?:[^/]*[_-])?{_MOMENT}|airflow_variables[\w-]*"
)
_BOOKKEEPING = re.compile(
    rf"(?:^|/)(?:{_NOTE})\.(?:json|txt|pickle|pkl)$|(?:^|/)[^/.]*\.(?:done|flag|ok|ready|trg|marker)$|"
    r"(?:^|/)_(?:success|done|started|committed)$|"
    r"(?:(?:^|/)(?:conf|schemas)|(?:^|[/-])configs?)/(?:[^/]+/)*[^/]+\.(?:json|txt|xml)$",
    re.IGNORECASE,
)
# Data has these names too: `books/metadata.json`, `order_state.json`, or `orders.csv.ready` once it is uploaded.
_NOTE_OR_DATA = re.compile(
    r"(?:(?:^|/)(?:metadata|manifest|status|progress|version)|"
    r"(?<!by)(?<!per)(?:^|[/_.-])(?:state|bookmark|marker|heartbeat|variables))\.(?:json|txt|pickle|pkl)$|"
    r"\.(?:done|flag|ok|ready|trg|marker)$",
    re.IGNORECASE,
)


def is_code_or_settings(path: str) -> bool:
    return _CODE_OR_SETTINGS.search(path) is not None


def is_bookkeeping(path: str) -> bool:
    """Such as `state.json`, `last_run.txt` or `_SUCCESS`. It is still data if a table is loaded from it."""
    return _BOOKKEEPING.search(path) is not None


def may_be_bookkeeping(path: str) -> bool:
    """Also such as `metadata.json`, which is data as well if it is copied or gets a dataset's rows."""
    return is_bookkeeping(path) or _NOTE_OR_DATA.search(path) is not None


def holds_no_data(path: str) -> bool:
    return is_code_or_settings(path) or is_bookkeeping(path)
