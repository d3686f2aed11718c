import signal
import socket
import subprocess
import sys

import psutil

from tests.processes import eventually

# On Windows, `os.execv` starts another process and ends this one.
AS_ON_WINDOWS = """
import os, signal
from hpner.cli.main import run

signal.signal(signal.SIGINT, signal.default_int_handler)
os.execv = lambda *_: os._exit(0)
run()
"""


def test_the_command_is_the_server_and_ends_at_an_interrupt(tmp_path, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_HEADLESS", "true")
    monkeypatch.setenv("STREAMLIT_SERVER_ADDRESS", "127.0.0.2")  # as if meant for another app
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()
    command = [sys.executable, "-c", AS_ON_WINDOWS, "app", "--port", str(address[1])]
    with subprocess.Popen(command, cwd=tmp_path) as process:

        def is_serving():
            assert process.poll() is None
            with socket.socket() as client:
                return client.connect_ex(address) == 0

        try:
            eventually(is_serving)
            connections = psutil.Process(process.pid).net_connections()
            assert [each.laddr for each in connections if each.status == "LISTEN"] == [address]
            process.send_signal(signal.SIGINT)
            process.wait(120)
        finally:
            process.kill()
