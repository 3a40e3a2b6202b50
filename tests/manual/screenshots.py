"""Remakes docs/images from a seeded practice casino with a stopped clock. Run scripts/screenshots."""

import os
from contextlib import contextmanager
from datetime import UTC, datetime
from io import BytesIO

import pytest
from django.test.testcases import LiveServerThread
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from benchmarks.harness import empty_casino
from tests.browsing import launch
from tests.clock import set_clock
from tests.manual.pages import IMAGES

NOW = datetime(2026, 3, 15, 0, 30, tzinfo=UTC)
TABLET = {"width": 1180, "height": 820}
PALETTE_SIZE = 128


def follow(page, *links):
    for name in links:
        with page.expect_navigation():
            page.get_by_role("link", name=name, exact=True).first.click()


def board(page):
    page.goto("/board/")


def fill(page):
    follow(page, "AR1", "Fill")


def signatures(page):
    page.get_by_role("main").get_by_role("link", name="Fill").first.click()
    expect(page.locator("#pad")).to_be_visible()


def colours(page):
    follow(page, "AR1", "Colours")


def payout_check(page):
    follow(page, "AR1", "Payout check")
    expect(page.locator("#answer .empty")).to_be_visible()
    for bet in ("Straight 17", "Split 14/17", "Corner 16/17/19/20"):
        page.get_by_role("button", name=bet, exact=True).tap()
    page.get_by_role("radio", name="Result", exact=True).tap()
    page.get_by_role("button", name="Straight 17", exact=True).tap()
    expect(page.locator("#answer:not([aria-busy]) .headline b")).to_be_visible()


def break_list(page):
    page.goto("/breaks/")


def waiting(page):
    page.goto("/waiting/")


def overview(page):
    page.goto("/overview/")


def cash_desk(page):
    expect(page.locator("#window")).to_be_visible()


def proof(page):
    follow(page, "Cash desk", "Proof")
    with page.expect_navigation():
        page.locator("[rel=prev]").click()


# For each picture, the role that signs in and the way from that role's home to the screen.
PICTURES = {
    "board.png": ("Pit boss", board),
    "fill.png": ("Pit boss", fill),
    "signatures.png": ("Cashier", signatures),
    "colours.png": ("Inspector", colours),
    "payout-check.png": ("Inspector", payout_check),
    "break-list.png": ("Pit boss", break_list),
    "waiting.png": ("Surveillance", waiting),
    "overview.png": ("Casino manager", overview),
    "cash-desk.png": ("Cashier", cash_desk),
    "proof.png": ("Casino manager", proof),
}


@contextmanager
def served():
    server = LiveServerThread("127.0.0.1", static_handler=lambda site: site)
    server.start()
    try:
        server.is_ready.wait()
        if server.error:
            raise server.error
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.terminate()


def take(pictures):
    with served() as url, sync_playwright() as playwright:
        browser = launch(playwright.chromium)
        for name, (role, go_to_screen) in pictures.items():
            with browser.new_context(base_url=url, viewport=TABLET, has_touch=True) as tablet:
                page = tablet.new_page()
                page.goto("/sign-in/")
                with page.expect_navigation():
                    page.get_by_role("button", name=role).click()
                go_to_screen(page)
                shot = Image.open(BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
            shot.quantize(PALETTE_SIZE, Image.Quantize.FASTOCTREE).save(IMAGES / name, optimize=True)
            print(IMAGES / name)
        browser.close()


def main():
    # No worker runs. With the clock stopped before migrating, and a long silence allowed, nothing looks late.
    os.environ.update(PITBOOK_SERVING_DEMO="1", PITBOOK_SILENCE_SECONDS="99999")
    set_clock(pytest.MonkeyPatch(), lambda: NOW)
    with empty_casino():
        from office.demo.run import play
        from surveillance.audit.tasks import sweep_logs

        play(days=3, tables=11, seed=1, progress=print)
        sweep_logs()
        take(PICTURES)


if __name__ == "__main__":
    main()
