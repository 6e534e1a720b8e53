"""A private authority, and the certificates that it has signed."""

import ssl

import trustme

# Beside 127.0.0.1. Nothing connects to it: SQL Server's driver matches only names, and can be told which to expect.
SERVER_NAME = "db.test"


def write_certificates(ca_file):
    """Writes the authority's certificate. Gives the files of a server's and a client's, each of which has its key."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(ca_file)
    server, client = ca_file.with_suffix(".server"), ca_file.with_suffix(".client")
    for file, names in (server, ("127.0.0.1", SERVER_NAME)), (client, ("client.test",)):
        authority.issue_cert(*names, common_name=names[0]).private_key_and_cert_chain_pem.write_to_path(file)
        file.chmod(0o600)
    return server, client


def server_context(ca_file):
    """Writes the authority's certificate, for clients to trust."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    # TDS 7.4 has no way to carry what TLS 1.3 sends after its handshake.
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    context.load_cert_chain(write_certificates(ca_file)[0])
    return context
