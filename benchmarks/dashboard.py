"""How long a change of page or filter takes in Chromium, from the click to the last change on the screen.

    cnercoref demo --public --workspace DIR
    python -m benchmarks.dashboard DIR

The journey is made twice on one new server: the first time it loads and computes, and the second it finds its caches.
"""

import argparse
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, Page, sync_playwright

from cnercoref_core.views.text_table import table

TARGET_S = 1.0

# A step is a page's name, a button's text, or a drop-down list's label with the place of an option in it.
JOURNEY: tuple[tuple[str, str | tuple[str, int]], ...] = (
    *(("Overview", step) for step in ("micro", ("System", 1), ("Dataset", 1))),
    *(("Classes", step) for step in ("", "F1", "shared mentions", ("Form", 1), ("Form", 0), ("Dataset", 2))),
    *(("Domains", step) for step in ("", "Link F1", "The gap", "Class distribution")),
    ("Coverage", ""),
    *(("Errors", step) for step in ("", ("Class", 1), ("Kind", 2), ("System", 2), "Whole document", "One by one")),
    ("Causes", ""),
    *(("Compare", step) for step in ("", "Out of domain", "Fixed and broken", "Same passage", "Curves")),
    *((page, "") for page in ("Improve", "Labels", "Data", "Overview")),
)

_WATCH = """() => {
  window.changed = window.clicked = 0;
  addEventListener("pointerup", () => (window.clicked = performance.now()), true);
  new MutationObserver(() => (window.changed = performance.now())).observe(
    document.querySelector('[data-testid="stApp"]'),
    { subtree: true, childList: true, characterData: true, attributeFilter: ["data-test-script-state"] },
  );
}"""
_AT_REST = """() => document.querySelector('[data-test-script-state="notRunning"]')
  && !document.querySelector('[data-testid="stSkeleton"]')
  && [...document.querySelectorAll('[data-testid="stPlotlyChart"]')].every((chart) => chart.querySelector(".main-svg"))
  && performance.now() - Math.max(window.changed, window.clicked) > 700"""


@contextmanager
def server(workspace: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["serve", "--workspace", str(workspace), "--port", str(port), "--no-browser"]
    with subprocess.Popen(
        [sys.executable, "-m", "cnercoref_core", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            if not any("The dashboard is at" in line for line in process.stderr or ()):
                sys.exit("the dashboard did not start")
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def target_of(page: Page, name: str, step: str | tuple[str, int]) -> Locator:
    if isinstance(step, tuple):
        page.get_by_role("combobox", name=step[0]).first.click()
        return page.get_by_role("option").nth(step[1])
    if step:
        return page.get_by_test_id("stButtonGroup").get_by_text(step, exact=True)
    return page.get_by_test_id("stHeader").get_by_role("link", name=name)


def travel(page: Page, url: str) -> list[float]:
    page.goto(url)
    page.locator(".grid").wait_for()
    page.evaluate(_WATCH)
    page.wait_for_function(_AT_REST, polling=100)
    seconds = []
    for name, step in JOURNEY:
        target_of(page, name, step).click()
        page.wait_for_function(_AT_REST, polling=100)
        if page.get_by_test_id("stException").count():
            sys.exit(f"{name} failed at {step}")
        seconds.append(page.evaluate("window.changed - window.clicked") / 1000)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workspace", type=Path, help="filled by `cnercoref demo --public`")
    with server(parser.parse_args().workspace) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(120_000)
        rounds = travel(page, url), travel(page, url)
    rows = [
        (name, f"choose {step[0]}" if isinstance(step, tuple) else step or "open", *(f"{one:.2f}" for one in seconds))
        for (name, step), *seconds in zip(JOURNEY, *rounds, strict=True)
    ]
    summary = [
        ("All", "median", *(f"{median(seconds):.2f}" for seconds in rounds)),
        ("All", "slowest", *(f"{max(seconds):.2f}" for seconds in rounds)),
        ("All", f"over {TARGET_S:g} s", *(str(sum(one > TARGET_S for one in seconds)) for seconds in rounds)),
    ]
    print(table([("Page", "Step", "First time (s)", "Again (s)"), *rows, *summary], text_columns=2))


if __name__ == "__main__":
    main()
