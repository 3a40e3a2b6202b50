"""Chromium against a live server."""

import shutil
from pathlib import Path

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.conf import settings
from django.db import connections
from django.test import Client
from playwright.sync_api import sync_playwright

TABLET = {"width": 1024, "height": 768}
# The first is the same engine without the rest of the browser, and costs a third less.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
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


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker("browser")


def launch(browser_type, *arguments, **options):
    path = next(filter(None, map(shutil.which, NAMES)), browser_type.executable_path)
    if not Path(path).exists():
        pytest.skip("Chromium is not installed. Run scripts/test, which installs it.")
    switches = [*OFFLINE, f"--disable-features={','.join(DISABLED_FEATURES)}", *arguments]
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


@pytest.fixture
def site(live_server, transactional_db):
    """The live server: `site.url`, or `site + "/board/"`."""
    return live_server


@pytest.fixture
def faults():
    """JavaScript errors, 500s, and whatever the content security policy has blocked."""
    return []


@pytest.fixture
def new_page(chromium, site, faults):
    """Makes tablets, each with its own cookies. Any of `faults` on any of them fails the test."""
    contexts = []

    def note_a_violation(message):
        if "Content Security Policy" in message.text:
            faults.append(f"Policy: {message.text} At {message.location['url']}")

    def note_a_server_error(response):
        if response.status == 500:
            faults.append(f"500 from {response.url}")

    def make(**options):
        context = chromium.new_context(**{"base_url": site.url, "viewport": TABLET} | options)
        context.set_default_timeout(20_000)
        context.on("weberror", lambda event: faults.append(f"JavaScript: {event.error}"))
        context.on("response", note_a_server_error)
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
    options = {"resultTypes": ["violations"]} | ({"runOnly": [only]} if only else {})
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    violations = page.evaluate("async (options) => (await axe.run(options)).violations", options)
    return [
        f"{violation['id']} at {node['target']}: {node['failureSummary']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def assert_accessible(page):
    findings = serious_findings(page)
    assert not findings, "\n".join([page.url, *findings])
