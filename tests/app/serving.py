"""The real Streamlit server and a real browser, for the tests and the page benchmark."""

import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import sync_playwright
from tenacity import retry, stop_after_delay, wait_fixed

import app
from generation.engines.sglang_server import free_port

OFF_THE_NETWORK = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
DRAWN = """heading =>
    document.querySelector('h2')?.innerText == heading
    && document.querySelector('[data-testid=stApp]').dataset.testScriptState == 'notRunning'
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]')
    && [...document.querySelectorAll('[data-testid=stVegaLiteChart]')].every(e => e.querySelector('.marks'))
    && [...document.querySelectorAll('[data-testid=stDataFrame]')].every(e => e.querySelector('canvas'))
"""
PAGES = (
    *("Findings", "Effects", "Comparisons", "Hidden damage", "Judges", "Transcripts"),
    *("Debate", "Turns", "Pairwise", "Pairs", "Review", "Validate", "Run"),
)


@contextmanager
def chromium(executable):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=OFF_THE_NETWORK)
        yield browser
        browser.close()


@contextmanager
def served(study):
    """The app's address."""
    port = free_port()
    options = app.STREAMLIT_OPTIONS | {
        "server.address": "127.0.0.1",
        "server.port": port,
        "server.headless": "true",
        "server.fileWatcherType": "none",
        "browser.gatherUsageStats": "false",
    }
    flags = [f"--{name}={value}" for name, value in options.items()]
    script = Path(app.__file__).with_name("main.py")
    server = subprocess.Popen([sys.executable, "-m", "streamlit", "run", script, *flags, "--", study])
    try:
        url = f"http://127.0.0.1:{port}"
        patiently = retry(stop=stop_after_delay(90), wait=wait_fixed(0.2), reraise=True)
        patiently(urllib.request.urlopen)(f"{url}/_stcore/health").close()
        yield url
    finally:
        server.terminate()
        server.wait()


def drawn(page, heading):
    """Wait until the page with this heading has run to its end and painted its charts and tables."""
    page.wait_for_function(DRAWN, arg=heading)


def visit(page, path, heading):
    page.goto(path)
    drawn(page, heading)


def in_url(page):
    return {name: values[-1] for name, values in parse_qs(urlsplit(page.url).query).items()}


def failures(page):
    return page.locator("[data-testid=stException], [data-testid=stAlertContentError]").all_inner_texts()


def nav_link(page, heading):
    return page.get_by_test_id("stTopNavLink").filter(visible=True).get_by_text(heading, exact=True).first


def go_to(page, heading):
    nav_link(page, heading).click()
    drawn(page, heading)


def give_name(page, heading, name):
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Start").click()  # with no Enter
    page.get_by_text(f"Labelling as {name}").wait_for()
    drawn(page, heading)
