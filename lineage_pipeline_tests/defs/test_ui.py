import socket


def test_a_port_in_use_is_named(lineage, workspace):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        result = lineage("ui", "--port", listener.getsockname()[1])
    assert (result.code, "give another --port" in result.err) == (64, True)
