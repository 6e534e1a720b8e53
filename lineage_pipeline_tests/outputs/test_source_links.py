import pytest

from lineage_pipeline.core.model.graph import Source
from lineage_pipeline.outputs.source_links import file_url

FILE = "a%20b/c%231.sql"


@pytest.mark.parametrize(
    ("remote", "url"),
    [
        ("https://github.com/acme/shop.git", f"https://github.com/acme/shop/blob/abc/{FILE}"),
        ("https://etl@git.example.com:8443/acme/shop/", f"https://git.example.com:8443/acme/shop/blob/abc/{FILE}"),
        ("git@gitlab.com:acme/data/shop.git", f"https://gitlab.com/acme/data/shop/-/blob/abc/{FILE}"),
        ("ssh://git@bitbucket.org:22/acme/shop.git", f"https://bitbucket.org/acme/shop/src/abc/{FILE}"),
        (
            "git@ssh.dev.azure.com:v3/acme/my%20data/shop",
            f"https://dev.azure.com/acme/my%20data/_git/shop?version=GCabc&path=/{FILE}",
        ),
        ("/home/someone/shop", f"file://my%20shop/{FILE}"),
        ("file:///home/someone/shop", f"file://my%20shop/{FILE}"),
        ("C:/repositories/shop", f"file://my%20shop/{FILE}"),
        ("javascript:alert(1)", f"file://my%20shop/{FILE}"),
        (None, f"file://my%20shop/{FILE}"),
    ],
)
def test_a_file_links_to_its_host_or_else_to_its_source(remote, url):
    assert file_url(Source("my shop", remote, "abc"), "a b/c#1.sql") == url


def test_without_a_commit_nothing_is_known_to_be_on_the_host():
    assert file_url(Source("shop", "https://github.com/acme/shop", prefix="sql"), "a.sql") == "file://shop/a.sql"
