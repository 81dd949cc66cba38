"""`cnercoref serve`: the dashboard."""

import ipaddress
import os
import socket
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from threading import Thread
from typing import Annotated, Any

import typer

from cnercoref_core.cli import console, options
from cnercoref_core.errors import InputError
from cnercoref_core.resources import ASSETS, ROOT

ACCESS_VARIABLE = "CNERCOREF_ACCESS"

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8501,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the dashboard in a browser.")] = False,
    read_only: Annotated[
        bool | None,
        typer.Option(
            "--read-only/--writable",
            help="Whether visitors may upload, correct and delete. By default they may on a loopback address only.",
        ),
    ] = None,
    workspace: options.Workspace = None,
) -> None:
    """Open the dashboard. An empty workspace gets the bundled sample first.

    Example: cnercoref serve --port 8600
    """
    _check_free(host, port)
    access = access_level(host, read_only)
    os.environ["CNERCOREF_WORKSPACE"] = str(_filled_workspace(workspace).resolve())
    os.environ[ACCESS_VARIABLE] = access
    if access == "writable":
        console.warn([f"There is no login: anyone who can reach {host}:{port} can change or delete what is stored."])
    elif read_only is None and access == "read-only":
        console.note([f"{host} is not a loopback address, so the dashboard is read-only. --writable allows changes."])

    from streamlit.web import bootstrap

    settings = streamlit_settings(host, port)
    sys.path.insert(0, str(ROOT))
    bootstrap.load_config_options(settings)
    Thread(target=_announce, args=(host, port, not no_browser), daemon=True).start()
    bootstrap.run(str(ROOT / "app" / "main.py"), False, [], settings)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def access_level(host: str, read_only: bool | None) -> str:
    """`local` visitors may also name server paths and models; `writable` ones may only upload and change."""
    if is_loopback(host):
        return "read-only" if read_only else "local"
    return "writable" if read_only is False else "read-only"


def streamlit_settings(host: str, port: int) -> dict[str, Any]:
    import tomllib

    from streamlit import config

    theme = tomllib.loads((ASSETS / "theme" / "streamlit.toml").read_text(encoding="utf-8"))
    settings = {
        **dict(_flattened(theme)),
        "global.developmentMode": False,  # Streamlit assumes it wherever it lies outside site-packages.
        "server.address": host,
        "server.port": port,
        "server.headless": True,
        "server.fileWatcherType": "none",
        "browser.gatherUsageStats": False,
        "client.toolbarMode": "viewer",
        "client.showErrorLinks": False,
        "runner.magicEnabled": False,
        "runner.postScriptGC": False,  # A full collection after each draw takes longer than the draw.
        "logger.level": "warning",
        "logger.hideWelcomeMessage": True,  # It would ask a web service for this machine's public address.
    }
    if not is_loopback(host):
        settings["client.showErrorDetails"] = "type"
    elif "server.allowedHosts" in config._config_options_template:  # Streamlit 1.60 lacks it.
        # Else a web page could reach the dashboard by pointing its own host name at this machine.
        settings["server.allowedHosts"] = ["localhost", "127.0.0.1", "[::1]", _in_url(host)]
    return settings


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        yield from _flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]


def _check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "Unknown address"
        raise InputError(f"cannot listen on {host}, port {port}: {cause}. Try another --port or --host.") from error


def _filled_workspace(directory: Path | None) -> Path:
    from cnercoref_core.workspace import Workspace

    workspace = Workspace(directory)
    if not workspace.datasets():
        from cnercoref_core.workspace.demo import load_demo

        console.note([f"The workspace {workspace.directory} is empty: loading the bundled sample."])
        with console.progress_bar() as progress:
            load_demo(workspace, progress=progress)
    return workspace.directory


def _announce(host: str, port: int, open_browser: bool) -> None:
    reachable = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(host, host)
    while True:
        try:
            socket.create_connection((reachable, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.1)
    url = f"http://{_in_url(reachable)}:{port}"
    console.note([f"The dashboard is at {url} (Ctrl+C stops it)."])
    if open_browser:
        import webbrowser

        webbrowser.open(url)


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
