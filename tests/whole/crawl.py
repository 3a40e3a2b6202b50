"""Someone who starts at their home page and only follows links."""

from collections import Counter
from urllib.parse import parse_qs, urlsplit

from django.urls import Resolver404, resolve

from casino.records.models import Record
from tests.browsing import sign_in_as

# Where a page leads: by links that can be seen or unfolded, and by buttons that take a ticked row to a form.
READ = """() => {
    const shown = (each) => each.checkVisibility() || each.closest("details:not([hidden])");
    const links = [...document.querySelectorAll("a[href]")].filter(shown).map((link) => link.href);
    const sends = [];
    for (const form of [...document.forms].filter(shown)) {
        const action = new URL(form.getAttribute("action") ?? "", location).href;
        const tick = form.querySelector("[type=checkbox][name]");
        if (form.getAttribute("method") === "post") sends.push(action);
        else if (tick) for (const button of form.querySelectorAll("button"))
            links.push(`${button.getAttribute("formaction") ?? action}?${tick.name}=${tick.value}`);
    }
    const here = (all) => all.map((each) => new URL(each, location))
        .filter((url) => url.origin === location.origin).map((url) => url.pathname + url.search);
    return {links: here(links), sends: here(sends)};
}"""
# A form's page leads nowhere but to its own subjects, so it is read without being drawn.
PEEK = """async (address) => {
    const response = await fetch(address);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const subjects = [...page.querySelectorAll(".subjects a")].map((link) => link.getAttribute("href"));
    return {status: response.status, is_form: Boolean(page.querySelector("form.submission")), subjects};
}"""
FILES = (".csv", ".xlsx", ".pdf", ".json", ".zip", "/pdf/", "/file/")
LEADS_NOWHERE = ("blank-form", "record-action", "table-sign", "break-sheet", "attachment-preview")
# What these offer depends on how their row stands.
EACH_ONE = ("table", "colours", "player", "player-identity", "dispute", "day", "setup-person", "round-log")
# The parts of an address that change what a page offers.
TELLING = ("register", "colour", "do", "by", "barred")
# The break list sends these from forms of its own, by the page that has each and what marks it there.
ON_THE_BREAK_LIST = {
    "break-cell": "form[action='/breaks/cell/'] button[name=post]",
    "break-lock": "form[action='/breaks/cell/'] button[name=locked]",
    "break-plan": "form[action='/breaks/changes/']:not(#undo-form)",
    "break-undo": "#undo-form",
    "break-table": "form[action='/breaks/table/']",
}


def form_at(address):
    """An entry's code, and whether the address opens it for paper."""
    parts = urlsplit(address)
    code = parts.path.split("/")[2] if parts.path.startswith("/do/") else None
    return code and (code, "paper" in parse_qs(parts.query))


def kind_of(address):
    """Pages of one kind offer the same forms. None for what is not a page."""
    parts = urlsplit(address)
    try:
        match = resolve(parts.path)
    except Resolver404:
        return None
    name, query = match.url_name, parse_qs(parts.query, keep_blank_values=True)
    if parts.path.endswith(FILES) or parts.path.startswith("/api/") or name in LEADS_NOWHERE:
        return None
    if name == "record":
        record = Record.objects.select_related("standing").get(pk=match.kwargs["pk"])
        return name, record.form, record.status
    return name or match.route, parts.path * (name in EACH_ONE), *(str(query.get(part)) for part in TELLING)


class Crawl:
    def __init__(self, page, site, account):
        self.page = page
        sign_in_as(page, site, account)
        self.missing = set()
        # Links that were offered, and then would not let this person in.
        self.broken = []
        self._tried, self._kinds, self._visits, self._pages = set(), set(), Counter(), {}

    def find(self, wanted):
        """Go on until each of these forms has been shown. Returns those that no link leads to."""
        self.missing = set(wanted)
        self._pages[("home",)] = "/"
        while self.missing and self._pages:
            # Every sort of page comes before a second table or a second record.
            kind = min(self._pages, key=lambda each: self._visits[each[0]])
            self._visits[kind[0]] += 1
            self._open(self._pages.pop(kind), kind[0])
        return self.missing

    def _open(self, address, name):
        self._check(address, self.page.goto(address).status)
        found = self.page.evaluate(READ)
        self.missing -= set(map(form_at, found["sends"]))
        if name.startswith("break-"):
            self._look_at_the_break_list(name)
        for link in found["links"]:
            if form_at(link):
                self._try_form(link)
            elif link not in self._tried:
                self._tried.add(link)
                if (kind := kind_of(link)) and kind not in self._kinds:
                    self._kinds.add(kind)
                    self._pages[kind] = link

    def _try_form(self, address):
        if form_at(address) not in self.missing or address in self._tried:
            return
        self._tried.add(address)
        answer = self.page.evaluate(PEEK, address)
        self._check(address, answer["status"])
        if answer["is_form"] and answer["status"] == 200:
            self.missing.remove(form_at(address))
        for subject in answer["subjects"]:
            self._try_form(urlsplit(address).path + subject)

    def _look_at_the_break_list(self, name):
        cells = self.page.locator("[data-cell] td[data-slot]:not(.past):has(.post)")
        if name == "break-list" and ("break-lock", False) in self.missing and cells.count():
            cells.first.click()
            self.page.locator("dialog[open] form").first.wait_for()
        shown = (code for code, mark in ON_THE_BREAK_LIST.items() if self.page.locator(mark).count())
        self.missing -= {(code, False) for code in shown}

    def _check(self, address, status):
        if status in (403, 404):
            self.broken.append(f"{address}: {status}")
