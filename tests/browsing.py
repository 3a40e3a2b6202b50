"""Chromium against a live server."""

import logging
import shutil
import threading
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from axe_playwright_python.base import AXE_FILE_PATH, AXE_SCRIPT
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.test import Client, override_settings
from playwright.sync_api import sync_playwright
from waitress import create_server, wasyncore

from casino.tls.channel import PlainChannel

TABLET = {"width": 1024, "height": 768}
# The first is the same engine without the rest of the browser, and costs a third less.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
FRUGAL = [
    # Fewer processes, and no emulated graphics card.
    *("--disable-gpu", "--disable-software-rasterizer", "--in-process-gpu"),
    "--enable-features=NetworkServiceInProcess2",
    # No page lives long enough to repay an optimising compiler.
    "--js-flags=--no-maglev --no-turbofan --single-threaded --no-flush-bytecode --min-semi-space-size=16",
]
DISABLED_FEATURES = [
    # They double the cost of each tablet and each page: an address bar, and new frames and processes.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "RenderDocument", "SpareRendererForSitePerProcess"),
    # Playwright's own list, which this one replaces.
    *("AimEnabled", "AvoidCorsURLLoaderRestartOnRedirect", "AvoidUnnecessaryBeforeUnloadCheckSync"),
    *("DestroyProfileOnBrowserClose", "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "LensOverlay"),
    *("MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding", "PreconnectToSearch"),
    *("SuppressFullscreenFromUnfocusedView", "ThirdPartyStoragePartitioning"),
]
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
# As a file it is compiled once for all pages. False if the page is offline, or on another server.
LOAD_AXE = """Boolean(window.axe) || new Promise((done) => document.head.append(Object.assign(
    document.createElement("script"),
    {src: "/axe.min.js", onload: () => done(true), onerror: () => done(false)})))"""
# Rules that can find nothing serious are not run: each has one impact, and some only ever ask for a review.
RUN_AXE = """async (only) => {
    const lesser = axe._audit.rules.filter((r) => r.reviewOnFail || ["minor", "moderate"].includes(r.impact));
    const rules = Object.fromEntries(lesser.map((rule) => [rule.id, {enabled: false}]));
    const options = {resultTypes: ["violations"], selectors: false, ...(only ? {runOnly: only} : {rules})};
    return (await axe.run(options)).violations;
}"""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker("browser")


def launch(browser_type, *arguments, **options):
    path = next(filter(None, map(shutil.which, NAMES)), browser_type.executable_path)
    if not Path(path).exists():
        pytest.skip("Chromium is not installed. Run scripts/test, which installs it.")
    switches = [*OFFLINE, *FRUGAL, f"--disable-features={','.join(DISABLED_FEATURES)}", *arguments]
    return browser_type.launch(executable_path=path, args=switches, **options)


@pytest.fixture(scope="session")
def chromium(django_db_setup):
    # Playwright keeps an event loop on this thread. Django takes that for async code: it refuses queries
    # unless told otherwise, and keeps other connections while the loop lasts, so each set is closed in turn.
    connections.close_all()
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        browser = launch(playwright.chromium)
        yield browser
        browser.close()
        connections.close_all()


class Door:
    """Keeps each request within its test. A tablet that is being closed may still send one."""

    def __init__(self, application):
        self.application, self.errors = application, []
        self.is_open, self.inside, self.changed = False, 0, threading.Condition()

    def __call__(self, environ, start_response):
        def start(status, headers):
            if status.startswith("500"):
                self.errors.append(f"500 from {environ['REQUEST_URI']}")
            return start_response(status, headers)

        with self.changed:
            is_let_in = self.is_open
            self.inside += 1
        try:
            if not is_let_in:
                start_response("503 Service Unavailable", [])
                return
            with closing(self.application(environ, start)) as response:
                yield from response
        finally:
            with self.changed:
                self.inside -= 1
                self.changed.notify_all()

    @contextmanager
    def opened(self):
        self.errors.clear()
        self.is_open = True
        yield
        with self.changed:
            self.is_open = False
            assert self.changed.wait_for(lambda: not self.inside, timeout=60), "A request never ended."


@pytest.fixture(scope="session")
def web_server(django_db_setup):
    """Waitress, as in `pitbook serve`: unlike Django's live server, it keeps its database connections."""
    # A browser fetches and compiles each static file once. Axe is among them.
    with override_settings(
        WHITENOISE_AUTOREFRESH=False, WHITENOISE_MAX_AGE=3600, WHITENOISE_ROOT=AXE_FILE_PATH.parent
    ):
        door, sockets = Door(WSGIHandler()), {}
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    waitress = create_server(door, sockets, host="127.0.0.1", port=0, threads=4, asyncore_use_poll=True)
    waitress.channel_class = PlainChannel
    thread = threading.Thread(target=waitress.run, daemon=True)
    thread.start()
    yield SimpleNamespace(url=f"http://localhost:{waitress.effective_port}", door=door)
    waitress.task_dispatcher.shutdown()
    waitress.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))
    thread.join()


@pytest.fixture
def site(web_server, transactional_db):
    """The live server, at `site.url`. A 500 fails the test."""
    with web_server.door.opened():
        yield web_server
    assert not web_server.door.errors


@pytest.fixture
def faults():
    """JavaScript errors, and whatever the content security policy has blocked."""
    return []


@pytest.fixture
def new_page(chromium, site, faults):
    """Makes tablets, each with its own cookies. Any of `faults` fails the test."""
    contexts = []

    def note_a_violation(message):
        if "Content Security Policy" in message.text:
            faults.append(f"Policy: {message.text} At {message.location['url']}")

    def make(**options):
        context = chromium.new_context(**{"base_url": site.url, "viewport": TABLET} | options)
        context.set_default_timeout(20_000)
        context.on("weberror", lambda event: faults.append(f"JavaScript: {event.error}"))
        context.on("console", note_a_violation)
        contexts.append(context)
        return context.new_page()

    yield make
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    """One tablet. Paths are relative to the live server: `page.goto("/board/")`."""
    return new_page()


def sign_in_as(page, site, account):
    """Hand the browser a session for this account, without going through the sign-in page."""
    client, name = Client(), settings.SESSION_COOKIE_NAME
    client.force_login(account, backend="casino.web.access.StaffBackend")
    page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": site.url}])


def serious_findings(page, only=None):
    """What axe rates serious or critical on the page as it stands, one line for each element."""
    if not page.evaluate(LOAD_AXE):
        page.evaluate(AXE_SCRIPT)
    violations = page.evaluate(RUN_AXE, only)
    return [
        f"{violation['id']} at {node['html']}: {node['failureSummary']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def findings_in_both_themes(page):
    """The themes differ only in their colours."""
    page.emulate_media(color_scheme="light")
    found = serious_findings(page)
    page.emulate_media(color_scheme="dark")
    return found + [f"dark: {finding}" for finding in serious_findings(page, only=COLOUR_RULES)]


def assert_accessible(page):
    findings = serious_findings(page)
    assert not findings, "\n".join([page.url, *findings])
