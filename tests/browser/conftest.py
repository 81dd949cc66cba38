"""A real `cnercoref serve` on a loopback port, and the Chromium that is on PATH."""

import shutil
import socket
import subprocess
import sys
import time
from dataclasses import dataclass

import pytest

PATIENCE_S = 90


@dataclass
class Server:
    url: str
    process: subprocess.Popen

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(30)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()


@pytest.fixture
def serve():
    """Start the dashboard on a workspace, with any more options. It is stopped when the test ends."""
    servers = []

    def start(workspace, *options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = ["serve", "--workspace", workspace, "--port", str(port), "--no-browser", *options]
        process = subprocess.Popen([sys.executable, "-m", "cnercoref_core", *command])
        servers.append(Server(f"http://127.0.0.1:{port}", process))
        deadline = time.monotonic() + PATIENCE_S
        while process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return servers[-1]
            time.sleep(0.2)
        pytest.fail("the dashboard did not start")

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    executable = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not executable:
        pytest.fail("the browser tests need chromium on PATH (Debian: apt-get install chromium)")
    expect.set_options(timeout=1000 * PATIENCE_S)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(1000 * PATIENCE_S)
    yield context.new_page()
    context.close()
