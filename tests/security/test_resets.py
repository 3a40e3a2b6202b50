"""Whoever resets a PIN could have chosen it."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from casino.records import notices
from casino.records.models import Notice, SetupChange, Status
from casino.records.pins import WrongPin, check_pin
from casino.records.verification import verify
from floats.desk.operations import change_stock
from office.accounts import credentials, operations
from office.accounts.credentials import Owner, Secret
from office.setup.operations.staff import add_staff, change_staff
from tables.logbook.operations import report_incident
from tests import worked_day
from tests.accounts.test_credentials import BOTH, CHOICE, NEW_PIN, link_for, signs
from tests.accounts.tokens import api_of
from tests.api.caller import signed_in
from tests.house import PIN
from tests.pages.posting import Screen, visit
from tests.pit import DAY, faces

pytestmark = pytest.mark.both_databases

FOUR = {"pit_boss": "101", "cashier": "401", "dealer": "301", "inspector": "201"}


def reset(pit, number, by="601", **witness):
    return Client().post(link_for(pit.house, number, by=by), CHOICE | witness)


def told(pit, number):
    staff = pit.person(number)
    return [
        each.text for each in notices.open_notices().filter(kind="credentials_reset") if each.is_for(staff)
    ]


def doubts():
    return list(Notice.objects.filter(kind="reset_pin_used").order_by("pk"))


def test_a_manager_who_takes_over_four_pins_and_signs_a_fill_is_named_everywhere(pit):
    pit.start_day()
    pit.open("AR1")
    screen = signed_in("601")
    for number in FOUR.values():
        asking = Screen(screen, screen.post(f"/setup/staff/{pit.person(number).pk}/link/"))
        assert asking.status == 403
        assert "Saved for" in asking.send().send(CHOICE).text
        change = SetupChange.objects.latest("pk")
        assert (change.by_name, change.subject) == (str(pit.person("601")), str(pit.person(number)))
        assert change.text == "Reset: a PIN chosen by one-time link, with no witness"
    fill = pit.finish(pit.fill("AR1", {500: 100}, sign=False), **FOUR)
    assert (fill.status, fill.amount) == (Status.IN_EFFECT, 50_000_00)
    assert [len(told(pit, number)) for number in ("701", "501", "301", "601", "102")] == [4, 4, 1, 0, 0]
    assert all(f"reset by {pit.person('601')}" in text for text in told(pit, "701"))
    assert [(each.is_exception, each.record, each.day) for each in doubts()] == [(True, fill, pit.day())] * 4
    assert all(each.text in visit("701", f"/days/{DAY}/").text for each in doubts())
    assert verify().ok


def test_a_first_pin_is_no_reset(pit):
    pit.house.staff["304"] = add_staff(pit.house.act, number="304", name="Zawadi", roles=["dealer"])
    assert "Witness" not in Client().get(link_for(pit.house, "304")).text
    reset(pit, "304")
    pit.start_day()
    pit.open("AR1", dealer=pit.person("304"))
    assert not Notice.objects.filter(kind__in=["credentials_reset", "reset_pin_used"]).exists()


def test_switching_someone_off_and_on_does_not_make_it_a_first_pin(pit):
    for active in (False, True):
        change_staff(pit.house.act, staff=pit.person("301"), active=active)
    reset(pit, "301")
    assert len(told(pit, "501")) == 1


def test_a_witnessed_reset_is_told_but_its_signatures_are_no_exception(pit):
    assert reset(pit, "301", witness="101", witness_pin=PIN).status_code == 302
    assert f"witnessed by {pit.person('101')}" in told(pit, "501")[0]
    pit.start_day()
    pit.open("AR1", dealer=pit.person("301"))
    assert doubts() == []


@pytest.mark.parametrize(
    ("number", "pin", "said"),
    [
        ("601", PIN, "neither"),
        ("301", PIN, "neither"),
        ("302", NEW_PIN, "itself reset"),
        ("101", "0000", "not the PIN"),
        ("101", "", "Give the PIN"),
        ("", PIN, "Nobody has that staff number"),
    ],
)
def test_who_cannot_witness(pit, number, pin, said):
    reset(pit, "302")
    refused = reset(pit, "301", witness=number, witness_pin=pin)
    assert (refused.status_code >= 400, said in refused.text) == (True, True)
    assert signs(pit.person("301"), PIN)


def test_the_day_runs_from_the_first_signature_however_late_and_outlasts_another_pin(pit):
    secret = Secret()
    pit.at(1, 12)
    operations.invite(pit.act("601"), staff=pit.person("301"), secret=secret)
    operations.accept_invitation(secret=secret, credentials=credentials.hashed(pin=NEW_PIN), now=pit.now)
    own = {"owner": Owner(pit.person("301")), "credentials": credentials.hashed(pin=PIN)}
    operations.change_credentials(pit.act("301"), **own)
    pit.at(14, 23)
    pit.start_day()
    pit.open("AR1", dealer=pit.person("301"))
    counts = []
    # The same gaming day; the next, within 24 hours; and two days on.
    for day, hour in ((15, 2), (15, 13), (16, 13)):
        pit.at(day, hour)
        pit.finish(pit.fill("AR1", {25: 20}, sign=False), dealer="301")
        counts.append(len(doubts()))
    assert counts == [1, 2, 2]


def test_a_signature_on_a_form_of_no_gaming_day_does_not_keep_the_exception_out_of_the_days_report(pit):
    reset(pit, "401")
    currency = pit.table("AR1").currency
    stock = change_stock(pit.act("401"), currency=currency, kind="bought", chips=faces({25: 100}))
    pit.sign(stock, "cashier", "401")
    pit.start_day()
    pit.open("AR1")
    pit.finish(pit.fill("AR1", {500: 100}, sign=False), cashier="401")
    assert [each.day for each in doubts()] == [None, pit.day()]


def test_a_witnessed_reset_does_not_leave_the_password_that_an_unwitnessed_one_chose(pit):
    # Whoever chose that password could change the witnessed PIN with it, under My account.
    Client().post(link_for(pit.house, "301", by="601"), BOTH)
    witness = {"witness": "101", "witness_pin": PIN}
    refused = reset(pit, "301", **witness)
    assert (refused.status_code, "Choose a new password too" in refused.text) == (400, True)
    assert "Leave the password blank" not in refused.text
    own = dict.fromkeys(["new_password", "new_password_again"], "one that nobody else knows")
    assert reset(pit, "301", **witness, **own).status_code == 302
    assert reset(pit, "301", **witness).status_code == 302


def test_a_reset_ends_only_the_tokens_made_since_an_unwitnessed_one(pit):
    older = api_of(pit.person("301"))
    reset(pit, "301")
    newer = api_of(pit.person("301"))
    reset(pit, "301")
    assert [each.get("me/").status_code for each in (older, newer)] == [200, 401]


@pytest.mark.slow
def test_a_day_signed_off_with_a_reset_pin_has_that_exception_still_open(pit, monkeypatch):
    sign_off = pit.sign_off
    monkeypatch.setattr(pit, "sign_off", lambda *_, **__: None)
    worked_day.play(pit)
    reset(pit, "601", by="701")
    sign_off(by="601")
    (doubt,) = doubts()
    assert (pit.day().signed_off is not None, doubt.day, doubt.standing.is_open) == (True, pit.day(), True)
    assert "Sign-off 1" in doubt.text
    assert verify().ok


def test_a_report_in_confidence_is_not_given_away_by_an_exception(pit):
    pit.start_day()
    reset(pit, "301")
    report_incident(
        pit.act("101"), kind="cheating", account="The pit boss", in_confidence=True, signer=pit.signer("301")
    )
    (doubt,) = doubts()
    assert (doubt.is_exception, doubt.is_for(pit.person("701"))) == (False, True)
    assert not doubt.is_for(pit.person("101"))


def test_an_owner_who_never_signs_in_is_told_at_the_keypad(pit):
    reset(pit, "301")
    with pytest.raises(WrongPin, match=r"It was reset by Musa Shayo \(601\) on"):
        check_pin(pit.person("301"), PIN, now=timezone.now())
    with pytest.raises(WrongPin) as later:
        check_pin(pit.person("301"), PIN, now=timezone.now() + timedelta(days=8))
    assert "reset" not in later.value.message


def test_a_link_from_the_command_line_is_a_reset_too(pit):
    secret, now = Secret(), timezone.now()
    operations.invite_from_the_command_line(staff=pit.person("701"), secret=secret, now=now)
    Client().post(f"/join/{secret.text}/", CHOICE)
    assert SetupChange.objects.latest("pk").by_name == "The command line"
    assert [len(told(pit, number)) for number in ("701", "601", "501")] == [1, 1, 1]
