"""Git sources over authenticated HTTPS and over SSH, through the real clients."""

import base64
import os
import shutil

import asyncssh
import pytest

from lineage_pipeline_tests.operating import views
from lineage_pipeline_tests.sources.databases.mocks.certificate import server_context, write_certificates
from lineage_pipeline_tests.sources.git.hosts import serving_https, serving_ssh
from lineage_pipeline_tests.sources.git.test_source import TOKEN, Remote

FACTS = {"a.sql reads public.orders", "a.sql writes public.a", "public.orders.id -> public.a.id"}


@pytest.fixture
def remote(tmp_path_factory, monkeypatch):
    """The clients see none of the user's settings, keys or agent."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    alone = "-F none -o IdentityAgent=none -o IdentityFile=none -o GlobalKnownHostsFile=none"
    monkeypatch.setenv("GIT_SSH_COMMAND", f"ssh {alone}")
    remote = Remote(tmp_path_factory.mktemp("remote"))
    remote.push(views("a"))
    return remote


def settings(url, connection):
    source = f"{{type: git, url: '{url}/models.git', dialect: postgres, connection: host}}"
    return f"connections: {{host: {{{connection}}}}}\nsources: {{models: {source}}}"


def test_https_needs_a_trusted_certificate_and_the_token(remote, estate, tmp_path, monkeypatch):
    encoded = base64.b64encode(f"bot:{TOKEN}".encode()).decode()
    monkeypatch.setenv("GIT_TOKEN", TOKEN)
    monkeypatch.setenv("OLD_TOKEN", "expired")
    write_certificates(tmp_path / "other.pem")
    with serving_https(remote.bare.parent, server_context(tmp_path / "ca.pem"), f"Basic {encoded}") as url:
        for connection, said in {
            "token_env: GIT_TOKEN, username: bot": "`ssl_ca_file`",
            "token_env: GIT_TOKEN, username: bot, ssl_ca_file: other.pem": "`ssl_ca_file`",
            "token_env: GIT_TOKEN, username: bot, ssl_ca_file: none.pem": "none.pem: No such file",
            "token_env: OLD_TOKEN, username: bot, ssl_ca_file: ca.pem": "`token_env`",
            "ssl_ca_file: ca.pem": "`token_env`",
        }.items():
            assert said in estate.sweep(settings(url, connection)).detail
        estate.sweep(settings(url, "token_env: GIT_TOKEN, username: bot, ssl_ca_file: ca.pem"))
        assert (estate.facts, estate.gaps) == (FACTS, set())
        commit = remote.push(views("b"))
        assert estate.sweep().commit == commit
    assert estate.holds(TOKEN) + estate.holds(encoded) == []


@pytest.mark.skipif(not shutil.which("ssh"), reason="needs OpenSSH's client")
def test_ssh_needs_a_known_host_and_the_key(remote, estate, tmp_path):
    host, own, other = (asyncssh.generate_private_key("ssh-ed25519") for _ in range(3))
    for name, key in {"own key": own, "other key": other}.items():
        key.write_private_key(tmp_path / name)
        (tmp_path / name).chmod(0o600)
    with serving_ssh(remote.bare.parent, host, own) as port:
        for name, key in {"known hosts": host, "outdated hosts": other}.items():
            (tmp_path / name).write_text(f"[127.0.0.1]:{port} {key.export_public_key().decode()}")
        (tmp_path / "no hosts").touch()
        url = f"ssh://git@127.0.0.1:{port}"
        for (key_file, hosts_file), said in {
            ("own key", "no hosts"): "Host key verification failed. Name a file",
            ("own key", "outdated hosts"): "Host key verification failed. Name a file",
            ("other key", "known hosts"): "Permission denied (publickey",
            ("no key", "known hosts"): "no key: No such file",
        }.items():
            connection = f"ssh_key_file: {key_file}, ssh_known_hosts_file: {hosts_file}"
            assert said in estate.sweep(settings(url, connection)).detail
        estate.sweep(settings(url, "ssh_key_file: own key, ssh_known_hosts_file: known hosts"))
        assert (estate.facts, estate.gaps) == (FACTS, set())
        commit = remote.push(views("b"))
        assert estate.sweep().commit == commit
