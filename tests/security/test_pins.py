"""A signed-in screen is not a person. docs/reference/pins.md says what each operation asks of one."""

import inspect
import re
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

import pytest
from django.test import RequestFactory
from django.urls import resolve
from django.utils import timezone

from casino.house.models import Account, Staff
from casino.records import journal, notices
from casino.records.models import Record
from casino.records.operations import OPERATIONS, OperationContext, Pin, screen
from casino.refusals import PinNeeded
from casino.web.screen import BrowserScreen
from casino.web.submissions import SUBMISSIONS
from tests.accounts.test_sign_in import sign_in
from tests.api.caller import Caller, signed_in
from tests.clock import RunningClock
from tests.house import PASSWORD, PIN
from tests.pages.posting import OWN_PIN, Screen
from tests.pit import DAY
from tests.players.desk import Desk
from tests.whole.tour import PEOPLE, tour_of
from tests.whole.who_may import WHO_MAY

ASKS = {
    "The PIN, each time": Pin.EACH_TIME,
    "The PIN, for five minutes": Pin.RECENT,
    "The password": Pin.NONE,
    "Signatures": Pin.NONE,
    "Nothing": Pin.NONE,
}
# They ask only for some of what they are given, and have tests of their own below.
DEPENDS = {"acknowledge_routine", "acknowledge", "redeem_colour", "cash_out", "desk_buy_in"}
ROWS = [
    (name, asks)
    for asks, names in re.findall(
        r"^\| (.+?) \| (`.+) \|$", (Path(__file__).parents[2] / "docs/reference/pins.md").read_text(), re.M
    )
    for name in re.findall("`(.+?)`", names)
]
TABLE = dict(ROWS)


def needs_pin(operation):
    return ASKS[TABLE[operation.name]] is not Pin.NONE


def operations():
    return [each for each in OPERATIONS.values() if not each.work.__module__.startswith("tests.")]


def call(client, route, **body):
    return client.post(
        f"/api/v1/{route}/", body, "application/json", headers={"Idempotency-Key": uuid4().hex}
    )


def is_asked_by(client, route):
    """It sends nothing that could be valid, as JSON or else as an upload."""
    headers = {"Idempotency-Key": "k"}
    answer = client.post(route, {"unknown": 1}, "application/json", headers=headers)
    if answer.status_code == 415:
        answer = client.post(route, {"unknown": 1}, headers=headers)
    return {"pin_needed": True, "invalid": False}[answer.json()["code"]]


def page(client, address):
    return Screen(client, client.get(address, follow=True))


def add_pit(client, name, answer):
    return page(client, "/do/add-pit/").send({OWN_PIN: answer}, name=name)


def test_the_table_has_every_operation_once_with_what_it_declares():
    assert sorted((each.name, each.pin) for each in operations()) == sorted(
        (n, ASKS[asks]) for n, asks in ROWS
    )
    assert {each.name for each in operations() if each.only_if} == DEPENDS
    for each in operations():
        takes = str(inspect.signature(each.work))
        assert (".Owner" in takes) == (TABLE[each.name] == "The password"), each.name
        assert ".Signer" not in takes or TABLE[each.name] == "Signatures", each.name


def test_no_view_can_run_one_without_the_answer(house):
    everything = Staff(number="1", name="Anyone", role_codes=" ".join(PEOPLE))
    request = RequestFactory().post("/")
    request.user, request.session = house.staff["701"].account, {}
    before = screen.set(BrowserScreen(request))
    try:
        for each in filter(needs_pin, operations()):
            if each.name not in DEPENDS:
                with pytest.raises(PinNeeded):
                    each(OperationContext(everything))
    finally:
        screen.reset(before)


@pytest.mark.slow
def test_pages_and_routes_ask_as_the_table_says(pit):
    addresses, caller = tour_of(pit).addresses(), Caller()
    browsers, anchor = {number: signed_in(number) for number in PEOPLE.values()}, journal.anchor()
    asked, wanted = {}, {}
    for route, roles in WHO_MAY.items():
        if route.startswith("/do/"):
            entry = SUBMISSIONS[addresses[route].split("/")[2]]
        else:
            entry = getattr(
                getattr(resolve(addresses[route].partition("?")[0]).func, "cls", None), "submission", None
            )
        if entry is None or entry.operation.name in DEPENDS:
            continue
        number = next(number for role, number in PEOPLE.items() if role in roles)
        # A preview saves nothing.
        wanted[route] = needs_pin(entry.operation) and not route.endswith("-previews/")
        if route.startswith("/do/"):
            asked[route] = OWN_PIN in page(browsers[number], addresses[route]).inputs
        else:
            asked[route] = is_asked_by(browsers[number], route)
            assert not (wanted[route] and is_asked_by(caller.client(number), route)), route
    assert asked == wanted
    assert sum(wanted.values()) > 100
    assert journal.anchor() == anchor


def test_an_unattended_managers_screen_changes_no_control_and_closes_no_question(pit):
    pit.start_day()
    desk = Desk(pit)
    wong = desk.add("Mr Wong")
    desk.cash_out(wong, 12_000)
    desk.identify(wong)
    with journal.writing("test", by=None, now=pit.now):
        exception = notices.raise_exception("void", "Fill 1 is void.")
    manager, anchor = signed_in("701"), journal.anchor()
    forms = {
        "/do/change-staff/?staff=301": {"roles": ["casino_manager"]},
        "/do/cash-thresholds/?currency=USD": {"flag_above": "", "days_to_file": ""},
        f"/do/cash-filing/?player={wong.pk}&day={DAY}&currency=USD": {"reference": "CTR-1"},
    }
    for address, typed in forms.items():
        refused = page(manager, address).send(typed | {OWN_PIN: ""})
        assert (refused.status, "Being signed in is not enough" in refused.text) == (403, True), address
    for address in (f"/waiting/notices/{exception.pk}/", f"/setup/staff/{pit.person('301').pk}/link/"):
        assert manager.post(address).status_code == 403
    assert call(manager, "acknowledgements", notice=exception.pk).json()["code"] == "pin_needed"
    assert journal.anchor() == anchor
    for address, typed in forms.items():
        assert page(manager, address).send(typed).status == 200
    assert call(manager, "acknowledgements", notice=exception.pk, pin=PIN).status_code == 201
    assert pit.person("301").roles == {"casino_manager"}


def test_a_cashiers_screen_pays_out_only_to_the_cashiers_pin_each_time(pit):
    pit.start_day()
    wong, cashier = Desk(pit).add("Mr Wong"), signed_in("401")
    body = {"player": wong.pk, "currency": "USD", "amount": "400000"}
    paid = Record.objects.filter(form="cash_out")
    assert call(cashier, "cash-outs", **body).json()["code"] == "pin_needed"
    assert call(cashier, "cash-outs", **body, pin="0000").json()["code"] == "wrong_pin"
    assert (paid.count(), Account.objects.get(username="401").pin_misses) == (0, 1)
    assert call(cashier, "cash-outs", **body, pin=PIN).status_code == 201
    assert call(cashier, "cash-outs", **body).json()["code"] == "pin_needed"
    assert call(Caller().client("401"), "cash-outs", **body).status_code == 201
    assert paid.count() == 2


@pytest.mark.parametrize("route", ["cash-outs", "desk-buy-ins"])
def test_only_a_small_sum_in_cash_with_no_name_crosses_the_desk_with_no_pin(house, route):
    def answer(**more):
        return call(signed_in("401"), route, **{"currency": "USD", "amount": "2999"} | more).json()

    assert answer()["status"] == "in_effect"
    for more in ({}, {"amount": "3000"}, {"means": "other"}):
        assert answer(player={"name": "Wong"}, **more)["code"] == "pin_needed"
    assert (answer(amount="3000")["code"], answer(means="other")["code"]) == ("invalid", "pin_needed")


def test_a_wrong_pin_keeps_what_was_typed_and_counts_towards_the_lock(house):
    manager = signed_in("701")
    for left in (4, 3, 2):
        refused = add_pit(manager, "Salon", "0000")
        assert (refused["name"], f"{left} tries left" in refused.text) == ("Salon", True)
    assert "0000" not in refused.html
    add_pit(manager, "Salon", "0000"), add_pit(manager, "Salon", "0000")
    assert "is locked" in add_pit(manager, "Salon", PIN).text
    assert "not your password" in add_pit(manager, "Salon", "a guess").text
    assert "Saved" in add_pit(manager, "Salon", PASSWORD).text


def test_one_answer_covers_five_minutes_of_set_up_on_that_screen_and_nothing_graver(
    house, client, monkeypatch
):
    clock, began = RunningClock(monkeypatch, timezone.now()), timezone.now()
    sign_in(client, "701")
    assert add_pit(client, "One", "").status == 403
    assert add_pit(client, "One", PIN).status == 200
    clock.set(began + timedelta(minutes=4))
    assert OWN_PIN not in page(client, "/do/add-pit/").inputs
    assert add_pit(client, "Two", "").status == 200
    assert add_pit(signed_in("701"), "Three", "").status == 403
    assert page(client, "/do/change-staff/?staff=301").send({OWN_PIN: ""}, name="Other").status == 403
    for moved in (timedelta(minutes=6), timedelta(hours=-1)):
        clock.set(began + moved)
        assert add_pit(client, "Three", "").status == 403


def test_an_answer_for_something_else_does_not_open_set_up(house):
    manager = signed_in("701")
    assert page(manager, "/do/change-staff/?staff=301").send(name="Other").status == 200
    assert add_pit(manager, "One", "").status == 403


def test_handing_the_screen_over_ends_the_five_minutes(house):
    manager = signed_in("701")
    add_pit(manager, "One", PIN)
    asking = Screen(manager, manager.post(f"/setup/staff/{house.staff['301'].pk}/link/"))
    assert "choose your PIN" in asking.send().text
    assert add_pit(manager, "Two", "").status == 403


def test_a_form_with_no_keypad_is_followed_by_one_that_says_what_the_pin_is_for(pit):
    with journal.writing("test", by=None, now=pit.now):
        notice = notices.raise_exception("void", "Fill <b>1</b> is void.")
    manager, note = signed_in("701"), 'Seen "on <i>tape</i>"'
    asking = Screen(manager, manager.post(f"/waiting/notices/{notice.pk}/", {"note": note}))
    assert "Fill &lt;b&gt;1&lt;/b&gt; is void." in asking.html
    again = asking.send({OWN_PIN: "0000"})
    assert ("4 tries left" in again.text, "0000" in again.html) == (True, False)
    assert "Acknowledged." in again.send().text
    assert type(notice).objects.get(pk=notice.pk).acknowledgement.note == note


@pytest.mark.parametrize(
    ("kind", "status"), [("message", 201), ("cash_flag", 403), ("credentials_reset", 403)]
)
def test_only_a_routine_alert_is_acknowledged_with_no_pin(pit, kind, status):
    with journal.writing("test", by=None, now=pit.now):
        notice = notices.alert(kind, "News", to=pit.person("101"))
    assert call(signed_in("101"), "acknowledgements", notice=notice.pk).status_code == status
