"""Someone who starts at their home page and only follows links.

Drawing a page costs far more than reading its markup. So every page is read, and it is drawn only to see that
each link on the way to a form can be seen, or to run its scripts.
"""

from collections import Counter
from html.parser import HTMLParser
from urllib.parse import parse_qs, urljoin, urlsplit

from django.urls import Resolver404, resolve

from casino.records.models import Record
from tests.api.caller import signed_in
from tests.browsing import sign_in_as

# The page's markup, less the links and forms that can be neither seen nor unfolded.
AS_SEEN = """() => {
    const shown = (each) => each.checkVisibility() || each.closest("details:not([hidden])");
    const unseen = [...document.querySelectorAll("a[href], form")].filter((each) => !shown(each));
    for (const each of unseen) each.replaceWith(...each.childNodes);
    return document.documentElement.outerHTML;
}"""
FILES = (".csv", ".xlsx", ".pdf", ".json", ".zip", "/pdf/", "/file/")
LEADS_NOWHERE = ("blank-form", "record-action", "table-sign", "break-sheet", "attachment-preview")
# What these offer depends on how their row stands.
EACH_ONE = ("table", "colours", "player", "player-identity", "dispute", "day", "setup-person", "round-log")
EACH_ONE += ("player-photos",)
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


class Markup(HTMLParser):
    """Where a page leads: by links, and by buttons that take a ticked row to a form. And where it posts."""

    def __init__(self, html, address):
        super().__init__()
        self.address = address
        self.links, self.posts, self.subjects, self.scripts = [], [], [], ()
        self.is_form = False
        # The open form's tick and buttons, and the tag of the open list of subjects.
        self._action = self._tick = self._subjects_tag = None
        self._buttons = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        classes = (given.get("class") or "").split()
        if "subjects" in classes:
            self._subjects_tag = tag
        if tag == "a" and "href" in given:
            self._add(given["href"], self.links)
            if self._subjects_tag:
                self._add(given["href"], self.subjects)
        elif tag == "script" and "src" in given:
            self.scripts += (given["src"],)
        elif tag == "form":
            self.is_form |= "submission" in classes
            self._action, self._tick, self._buttons = given.get("action") or "", None, []
            if given.get("method") == "post":
                self._add(self._action, self.posts)
                self._action = None
        elif tag == "input" and given.get("type") == "checkbox" and "name" in given:
            self._tick = self._tick or f"{given['name']}={given.get('value', 'on')}"
        elif tag == "button":
            self._buttons.append(given.get("formaction", self._action))

    def handle_endtag(self, tag):
        if tag == self._subjects_tag:
            self._subjects_tag = None
        elif tag == "form" and self._action is not None and self._tick:
            for action in self._buttons:
                self._add(f"{action}?{self._tick}", self.links)

    def _add(self, url, found):
        parts = urlsplit(urljoin(self.address, url))
        if not (parts.scheme or parts.netloc):
            found.append(parts._replace(fragment="").geturl())


class Crawl:
    def __init__(self, page, site, account):
        self.page, self.site, self.client = page, site, signed_in(account.username)
        sign_in_as(page, site, account)
        self.missing = set()
        # Links that were offered, and then would not let this person in.
        self.broken = []
        self._tried, self._kinds, self._visits, self._pages = set(), set(), Counter(), {}
        # By page: the one that links to it, and what could be seen on it if it has been drawn.
        self._came_from, self._seen = {}, {}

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
        _, markup = self._read(address)
        if name.startswith("break-") and self._is_reached(address):
            self._look_at_the_break_list(address, name)
        if all(seen.scripts != markup.scripts for seen in self._seen.values()):
            self._see(address)
        for action in markup.posts:
            wanted = form_at(action) in self.missing
            if wanted and action in self._see(address).posts and self._is_reached(address):
                self.missing.remove(form_at(action))
        for link in markup.links:
            if form_at(link):
                if form_at(link) in self.missing and self._leads_on(address, link):
                    self._try_form(link)
            elif link not in self._tried:
                self._tried.add(link)
                if (kind := kind_of(link)) and kind not in self._kinds:
                    self._kinds.add(kind)
                    self._pages[kind], self._came_from[link] = link, address

    def _try_form(self, address):
        """A form's page leads nowhere but to its own subjects."""
        if form_at(address) not in self.missing or address in self._tried:
            return
        self._tried.add(address)
        status, markup = self._read(address)
        if markup.is_form and status == 200:
            self.missing.remove(form_at(address))
        for subject in markup.subjects:
            self._try_form(subject)

    def _read(self, address):
        response = self.client.get(address, follow=True)
        if response.status_code in (403, 404):
            self.broken.append(f"{address}: {response.status_code}")
        for location, _ in response.redirect_chain:
            address = urljoin(address, location)
        return response.status_code, Markup(response.text, address)

    def _see(self, address):
        if address not in self._seen:
            self.page.goto(address)
            html = self.page.evaluate(AS_SEEN)
            self._seen[address] = Markup(html, self.page.url.removeprefix(self.site.url))
        return self._seen[address]

    def _leads_on(self, address, link):
        """Whether the link can be seen on that page, as can each link from home to there."""
        return link in self._see(address).links and self._is_reached(address)

    def _is_reached(self, address):
        return address == "/" or self._leads_on(self._came_from[address], address)

    def _look_at_the_break_list(self, address, name):
        if not any((code, False) in self.missing for code in ON_THE_BREAK_LIST):
            return
        self.page.goto(address)
        cells = self.page.locator("[data-cell] td[data-slot]:not(.past):has(.post)")
        if name == "break-list" and ("break-lock", False) in self.missing and cells.count():
            cells.first.click()
            self.page.locator("dialog[open] form").first.wait_for()
        shown = (code for code, mark in ON_THE_BREAK_LIST.items() if self.page.locator(mark).count())
        self.missing -= {(code, False) for code in shown}
