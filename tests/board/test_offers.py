"""Whatever the board or a table's page offers is accepted, from anyone to whom it is offered."""

import re
from copy import copy
from html import unescape
from urllib.parse import parse_qs, urlsplit

import pytest
from django.db import transaction
from django.urls import resolve

from casino.house.roles import Role
from casino.records import journal
from office.board.queries.tiles import BOARD_READERS
from surveillance.seals import queries as seals
from tables.floor.models import Table
from tests.api.caller import signed_in
from tests.board.reading import links, text_of, words
from tests.board.states import SIGNED_OFF, STATES
from tests.clock import set_clock
from tests.house import PIN
from tests.pages.posting import OWN_PIN, Screen, by, visit
from tests.pit import ZONE
from tests.whole.tour import PEOPLE

SENIORITY = [Role.INSPECTOR, Role.PIT_BOSS, Role.DUTY_MANAGER, Role.CASINO_MANAGER]
JUNIORS_FIRST = [PEOPLE[role] for role in [*sorted(BOARD_READERS.difference(SENIORITY)), *SENIORITY]]
# Between them these offer every kind of step, and each role takes each. In other states a step is taken once,
# by the most junior role to which it is offered.
BY_EVERY_ROLE = (
    "day begun, with no pouch out: AR1 BJ1",
    "held: AR1",
    "pouches out: BJ1",
    "ready to open: AR1 BJ1",
    "open: AR1",
    "closing sheets disagree: AR1",
    "closed: AR1 BJ1",
    "signed off: AR1 BJ1 AR2",
)
NEW_SEALS = {"numbers": ["91", "92"], "again": ["91", "92"]}
PLAYER = {"player": "new", "player:name": "Mr Wong"}
# What a person types into each page, besides a PIN and a count. The rest is sent as it is proposed.
TYPED = {
    "seals-setup": NEW_SEALS,
    "seal-clearance": {"reason": "Checked against the tape"},
    "pouch-issue": {"pouches": ["P-77"]},
    "box-change": {"reason": "Full"},
    "click": {"amount": "100"},
    "posting": {"dealer": "302"},
    "sit-down": PLAYER,
    "rating": PLAYER | {"chips_out": "0", "minutes": "10"},
    "dispute": {"kind": "other"},
    "incident": {"kind": "irregularity", "account": "A chip rolled away."},
    "no-spin": {"cause": "other", "remarks": "The ball left the wheel."},
    "dealer-error": {"error": "other", "remarks": "Hands not shown.", "dealer": "301"},
}


@pytest.fixture
def pit(pit, monkeypatch):
    pit.house.add_person(PEOPLE[Role.COMPLIANCE], Role.COMPLIANCE)
    set_clock(monkeypatch, lambda: pit.now)
    return pit


def offers(response):
    """The links to forms, and the steps that lead to a form to sign."""
    own = response.text.partition("<main")[2]
    found = re.findall(r'<a id="(?:step|link)[^>]*href="(/records/[^"]*)"|href="(/do/[^"]*)"', own)
    return dict.fromkeys(unescape(record or entry) for record, entry in found)


def counted(pit, screen, table):
    """The float at par, in every row that the page has for it."""
    row = pit.table(table)
    par = (row.float or row.home_float).par()
    rows = (name for name in screen.inputs if re.fullmatch(r"chips:\d+:odd", name))
    return {name: str(par.get(int(name.split(":")[1]), 0)) for name in rows}


def played_at(pit, table):
    """A minute of its last period, as a paper would give it."""
    return f"{pit.table(table).period.started_at.astimezone(ZONE):%Y-%m-%dT%H:%M}"


def filled_in(pit, screen, code, table):
    typed = TYPED.get(code, {}) | {OWN_PIN: PIN}
    if "paper=1" in screen.url:
        typed |= {"paper_number": "A-17", "happened_at": played_at(pit, table)}
        # The periods of a test all run within one minute, so the time cannot choose between them.
        typed["period"] = str(pit.table(table).period_id)
    if code in ("fill", "credit"):
        typed["chips:2500:odd"] = "20"
    elif any(name.startswith("chips:") for name in screen.inputs):
        typed |= counted(pit, screen, table)
    if code == "seal-placing":
        typed |= {key: [f"9{pit.table(table).pk}{n}" for n in (1, 2)] for key in ["numbers", "again"]}
    if code == "seal-removal":
        typed["numbers"] = seals.numbers_on(seals.wheel_of(pit.table(table)))
    if code == "card-check" and screen["occasion"] in ("close", "change"):
        typed["seal"] = f"8812{pit.table(table).pk}"
    if code == "card-check" and screen["occasion"] == "damage":
        typed["damaged"] = "QH"
    if code == "pouch-return":
        typed["pouches"] = screen.options.get("pouches", [])
    if code == "float-issue" and not screen["float"]:
        typed["float"] = screen.options.get("float", [""])[0]
    if code == "closing" and "replaces" in screen.url:
        return typed | by("201")
    if code == "closing":
        return typed | by("101" if screen["sheet"] == "closing_sheet" else "201")
    return typed | (by(screen["signer"] or screen.options["signer"][0]) if "signer" in screen.options else {})


def round_filled_in(pit, screen, code):
    """Each table's part is filled in as its own page would be."""
    typed = {}
    for prefix in (name.removesuffix("_shown") for name in screen.inputs if name.endswith("-_shown")):
        part = copy(screen)
        part.inputs = {name.removeprefix(prefix): texts for name, texts in screen.inputs.items()}
        for name, text in filled_in(pit, part, code, Table.objects.get(pk=prefix[:-1]).name).items():
            typed[name if name in (OWN_PIN, "signer", "signer:pin") else prefix + name] = text
    return typed


def complaint(screen):
    said = re.search(r'class="notice bad[^>]*>(.*?)</(?:div|p)>', screen.html, re.DOTALL)
    return " ".join(re.sub("<[^>]*>", "", said[1]).split()) if said else text_of(screen.response)[:200]


def refusal(pit, client, address):
    """Take the step. Returns why it failed, or None."""
    screen, head = Screen(client, client.get(address)), journal.head().entry
    if screen.status != 200:
        return complaint(screen)
    parts = urlsplit(address)
    code, table = resolve(parts.path).kwargs.get("code"), parse_qs(parts.query).get("table", [""])[0]
    if code is None and "signer" not in screen.options:
        recounts = [link for link in screen.links if link.startswith("/do/closing/")]
        return refusal(pit, client, recounts[-1]) if recounts else "There is nothing to sign or recount."
    is_round = parts.path.endswith("/round/")
    typed = round_filled_in(pit, screen, code) if is_round else filled_in(pit, screen, code, table)
    response = client.post(screen.action, screen.inputs | typed)
    if response.status_code != 302:
        return complaint(Screen(client, response))
    return None if journal.head().entry > head else "Nothing was recorded."


@pytest.mark.parametrize("state", STATES)
@pytest.mark.slow
def test_every_step_that_is_offered_is_accepted(pit, state):
    for done in STATES[state]:
        done(pit)
    pages = [f"/board/tables/{pit.table(name).pk}/" for name in state.partition(":")[2].split()]
    refused, taken = {}, set()
    for number in JUNIORS_FIRST:
        client = signed_in(number)
        screens = [client.get(page) for page in ("/board/", *pages)]
        # A step that both a tile and its table's page offer differs only in where it comes back to.
        steps = {address.partition("next=")[0]: address for each in screens for address in offers(each)}
        for step in steps if state in BY_EVERY_ROLE else steps.keys() - taken:
            with transaction.atomic():
                if why := refusal(pit, client, steps[step]):
                    refused.setdefault(f"{step} {why}", []).append(number)
                transaction.set_rollback(True)
        taken |= steps.keys()
    assert not refused, "\n".join(f"{what} {who}" for what, who in refused.items())
    assert taken


def test_after_sign_off_and_before_the_cut_over_the_board_offers_the_next_day(pit):
    for done in SIGNED_OFF:
        done(pit)
    offered = links("101", "/board/")
    assert {"Unseal wheel", "Draw pouch", "Hand over", "Pouches out"}.isdisjoint(offered)
    assert "14 March 2026 is signed off. Start 15 March 2026" in words("101", "/board/")
    page = visit("101", offered["Start the day"])
    assert page["date"] == "2026-03-15"
    assert "Early shift, 15 Mar" in page.send().text
    assert "Unseal wheel" in links("101", "/board/")


def test_a_tables_page_says_why_a_form_has_to_wait(pit):
    pit.open("AR1")
    pit.fill("AR1", {25: 20}, sign=False)
    page = f"/board/tables/{pit.table('AR1').pk}/"
    assert {"Close", "Shift count"}.isdisjoint(links("101", page))
    assert "AR1 cannot close: fill 1 is still on its way. Sign for it or void it." in words("101", page)
