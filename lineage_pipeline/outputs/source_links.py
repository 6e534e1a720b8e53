"""Builds links to scanned files. They reveal no path of the machine that scanned them."""

import re
from urllib.parse import quote

from lineage_pipeline.core.model.graph import Source

_REMOTE = re.compile(
    r"""
    (?: (?P<web>https?):// (?:[^/]*@)? (?P<web_host>[a-z0-9.-]+(?::\d+)?) /
      | (?:ssh|git|git\+ssh):// (?:[^/]*@)? (?P<ssh_host>[a-z0-9.-]+) (?::\d+)? /
      | (?:[\w.-]+@)? (?P<scp_host>[a-z0-9-]+(?:\.[a-z0-9-]+)+) : (?!//) /?
    ) (?P<path>[^?#]+?) (?:\.git)? /?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PERCENT_WITHOUT_CODE = re.compile(r"%(?![0-9A-Fa-f]{2})")


def repository_url(source: Source) -> str | None:
    """The repository's web page. A remote that is a local folder has none."""
    remote = _REMOTE.fullmatch(source.repo_url or "")
    if remote is None:
        return None
    host = (remote["web_host"] or remote["ssh_host"] or remote["scp_host"]).lower()
    path = _PERCENT_WITHOUT_CODE.sub("%25", quote(remote["path"], safe="/%"))
    if host == "ssh.dev.azure.com":
        project, _, repository = path.removeprefix("v3/").rpartition("/")
        host, path = "dev.azure.com", f"{project}/_git/{repository}"
    return f"{(remote['web'] or 'https').lower()}://{host}/{path}"


def repository_path(source: Source, file: str) -> str:
    prefix = source.prefix.strip("/")
    return f"{prefix}/{file}" if prefix else file


def hosted_root(source: Source) -> str | None:
    """What a file's escaped path is appended to, to show it at the scanned commit."""
    repository = repository_url(source)
    if repository is None or source.commit is None:
        return None
    host, commit, folder = repository.split("/")[2], quote(source.commit), quote(repository_path(source, ""))
    if "/_git/" in repository:
        return f"{repository}?version=GC{commit}&path=/{folder}"
    view = "-/blob" if "gitlab" in host else "src" if host == "bitbucket.org" else "blob"
    return f"{repository}/{view}/{commit}/{folder}"


def file_url(source: Source, file: str) -> str:
    return (hosted_root(source) or f"file://{quote(source.name, safe='')}/") + quote(file)
