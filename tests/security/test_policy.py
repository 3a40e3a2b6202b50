import re
from pathlib import Path

from django.conf import settings
from playwright.sync_api import expect

from casino.web import pdf
from tests.accounts.tokens import browser_of
from tests.pages.driver import Tablet

HEADER = "Content-Security-Policy"


def directives(response):
    return dict(part.strip().split(" ", 1) for part in response[HEADER].split(";"))


def test_every_kind_of_answer_allows_only_this_site_s_own_files(house, client):
    manager = browser_of(house.staff["601"])
    for response in (client.get("/sign-in/"), client.get("/nowhere/"), manager.get("/api/v1/docs/")):
        policy = directives(response)
        assert policy["script-src"] == policy["style-src"] == policy["form-action"] == "'self'"
        assert policy["default-src"] == policy["frame-ancestors"] == policy["base-uri"] == "'none'"


def test_no_screen_s_template_has_inline_script_or_style():
    """Not every state of every page is seen in a browser."""
    inline = re.compile(r"""<style|\sstyle=|<script(?![^>]*\ssrc=)|\son[a-z]+=["']|hx-on|javascript:""")
    screens = {
        path: text
        for path in Path(settings.TEMPLATES[0]["DIRS"][0]).rglob("*.html")
        if path.parent.name != "paper" and "paper/base.html" not in (text := path.read_text())
    }
    assert len(screens) > 100
    assert [path for path, text in screens.items() if inline.search(text)] == []


def test_markup_that_got_into_a_page_does_nothing_and_would_fail_a_test(house, page, faults):
    page.goto("/sign-in/")
    markup = """<p id="in" style="color: red">x</p><img src="/static/mark.svg" onload="window.ran = true">"""
    with page.expect_console_message(lambda message: "script-src" in message.text):
        page.evaluate("markup => document.body.insertAdjacentHTML('beforeend', markup)", markup)
    assert page.evaluate("window.ran") is None
    expect(page.locator("#in")).not_to_have_css("color", "rgb(255, 0, 0)")
    assert {"style-src" in fault for fault in faults} == {True, False}
    faults.clear()


def test_the_api_s_docs_and_a_printout_work_under_the_policy(pit, page, site, monkeypatch):
    pit.open("AR1")
    Tablet(page, site).sign_in("601")
    page.goto("/api/v1/docs/")
    page.locator(".opblock-tag[data-tag=house]").click(timeout=90_000)
    route = page.locator(".opblock-get", has=page.locator('[data-path="/api/v1/me/"]'))
    route.locator(".opblock-summary-control").click()
    route.get_by_role("button", name="Try it out").click()
    route.get_by_role("button", name="Execute").click()
    expect(route.locator(".live-responses-table")).to_contain_text('"601"', timeout=20_000)

    monkeypatch.setattr(pdf, "_has_pango", [False])
    policy = page.goto("/breaks/sheet.pdf").headers[HEADER.lower()]
    assert "default-src 'none'" in policy
    assert "script-src" not in policy
    expect(page.locator("table.list")).to_have_css("table-layout", "fixed")
