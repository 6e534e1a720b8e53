"""Jira and Confluence."""

from lineage_pipeline_tests.sources.services.vendors.vendor import ADDRESS, Vendor, by_offset, by_token

HTML = f"<p>Fix <code>mart.</code><b>orders</b>, not orders or old.mart.orders.</p><script>mart.other</script>{ADDRESS}"
JIRA = Vendor(
    {
        "/rest/api/3/myself": {"accountId": "1"},
        "/rest/api/3/project/search": by_offset([{"key": "DW", "name": "Warehouse"}], "values", "startAt"),
        "/rest/api/3/search/jql": by_token(
            [
                {"key": f"DW-{n}", "fields": {"summary": "Late"}, "renderedFields": {"description": html}}
                for n, html in ((1, HTML), (2, None))
            ],
            "issues",
            "nextPageToken",
            "nextPageToken",
        ),
    },
    {"page DW-1", "page DW-2"},
)


def _linked(items):
    def page(request):
        at = int(request.query.get("cursor", 0))
        return {
            "results": items[at : at + 1],
            "_links": {"next": f"{request.path}?cursor={at + 1}"} if at + 1 < len(items) else {},
        }

    return page


CONFLUENCE = Vendor(
    {
        "/wiki/api/v2/spaces": _linked(
            [
                {"id": "1", "key": "~me", "name": "Me", "type": "personal"},
                {"id": "2", "key": "DW", "name": "Warehouse", "type": "global"},
            ]
        ),
        "/wiki/api/v2/spaces/2/pages": _linked(
            [
                {"id": n, "title": "Notes", "body": {"storage": {"value": HTML}}, "_links": {"webui": f"/x/{n}"}}
                for n in "78"
            ]
        ),
    },
    {"page DW/7", "page DW/8"},
)
