"""A person at a tablet. It finds everything by role and label, as a screen reader would."""

import re
from contextlib import contextmanager
from urllib.parse import urlencode

from playwright.sync_api import expect

from casino.house.models import Account
from tests.browsing import sign_in_as
from tests.house import PIN

IS_IN_PLACE = "(button) => Boolean(button.closest('[data-in-place]'))"
# The mark goes when the page is redrawn in place, or when another takes its place.
MARK = """() => {
    const { dataset } = document.documentElement;
    dataset.old = "";
    document.addEventListener("pitbook:redrawn", () => delete dataset.old, { once: true });
}"""


def marked(face):
    """A value as the worked day's house writes it: 25000 is `25,000`."""
    return f"{face:,}" if isinstance(face, int) else face


class Tablet:
    def __init__(self, page, site):
        self.page, self.site = page, site

    def sign_in(self, number):
        sign_in_as(self.page, self.site, Account.objects.get(username=number))
        return self

    def open(self, code, **address):
        self.page.goto(f"/do/{code}/?{urlencode(address)}")
        return self

    def show(self, record):
        self.page.goto(record.get_absolute_url())
        return self

    def tap(self, name, role="button"):
        """Tap what loads another page, and wait for that page."""
        exact = isinstance(name, str) or None
        folded = self.page.locator("#more:not([open])")
        if role == "link" and folded.get_by_role(role, name=name, exact=exact, include_hidden=True).count():
            folded.locator("summary").click()
        target = self.page.get_by_role(role, name=name, exact=exact)
        with self.next_page(in_place=role == "button" and target.evaluate(IS_IN_PLACE)):
            target.click()
        return self

    @contextmanager
    def next_page(self, *, in_place=False):
        if not in_place:
            with self.page.expect_navigation():
                yield
            return
        self.page.evaluate(MARK)
        yield
        self.page.locator("html:not([data-old])").wait_for()
        self.page.wait_for_load_state()

    def follow(self, name):
        return self.tap(name, role="link")

    def propose(self, label):
        return self.tap(re.compile(rf"^\s*{re.escape(label)}(\s|$)"))

    def field(self, label):
        return self.page.get_by_label(re.compile(rf"^\s*{re.escape(label)}(\s|$)")).and_(
            self.page.locator("input, select, textarea")
        )

    def type(self, label, text):
        self.field(label).fill(str(text))
        return self

    def type_each(self, label, texts):
        """Into a row of boxes, such as seal numbers."""
        for position, text in enumerate(texts, 1):
            self.page.get_by_label(f"{label} {position}", exact=True).fill(text)
        return self

    def choose(self, label):
        """Tick a box or a segmented button."""
        self.field(label).check()
        return self

    def select(self, label, value):
        self.field(label).select_option(value)
        return self

    def pieces(self, counts, group=None):
        """`{face: pieces}`. Name the group where a page has more than one."""
        within = self.page.get_by_role("group", name=group, exact=True) if group else self.page
        for face, count in counts.items():
            for stacks in within.get_by_label(f"Stacks of {marked(face)}", exact=True).all():
                if stacks.input_value():
                    stacks.fill("")
            within.get_by_label(f"Pieces of {marked(face)}", exact=True).fill(str(count))
        return self

    def give_pin(self, number, pin=PIN, group=None):
        """Tap a name and key a PIN in, without sending anything."""
        within = self.page.get_by_role("group", name=group, exact=True) if group else self.page
        name = within.get_by_role("radio", name=re.compile(rf"\b{number}\b"), include_hidden=True)
        if not name.is_visible():
            within.get_by_text("Someone else").click()
        name.check()
        within.get_by_label("PIN", exact=True).fill(pin)
        return self

    def give_own_pin(self, pin=PIN):
        """If the page asks for the PIN of whoever is signed in."""
        for box in self.page.locator("[name='own:pin']").all():
            box.fill(box.input_value() or pin)
        return self

    def confirm(self):
        """On the page that follows a form with no keypad of its own."""
        expect(self.page.get_by_role("heading", name="Is it you?")).to_be_visible()
        if self.page.locator("[data-signer][data-sent-at]").count():
            with self.next_page():
                return self.give_own_pin()
        return self.give_own_pin().tap("OK")

    def submit(self):
        self.give_own_pin()
        with self.page.expect_navigation():
            self.page.locator("form.submission .button.primary").click()
        return self

    def sign(self, place, number, pin=PIN):
        """`place` is as the form labels it: "Dealer", "Pit boss"."""
        if self.page.locator("#pad h2").inner_text() != place:
            with self.page.expect_navigation():
                self.page.get_by_role("link", name=f"Sign as {place.lower()}", exact=True).first.click()
        if self.page.locator(f"#pad [value='{number}'][data-sent-at='{len(pin)}']").count():
            with self.next_page(in_place=True):
                return self.give_pin(number, pin)
        return self.give_pin(number, pin).tap("OK")

    def sees(self, text):
        expect(self.page.get_by_role("main")).to_contain_text(text)
        return self
