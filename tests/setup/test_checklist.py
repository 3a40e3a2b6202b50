"""A new house's checklist names everyone and everything that a whole day takes."""

import pytest

from casino.house.models import Denomination, Staff
from office.setup.checklist import checklist, staff_lacking
from office.setup.operations import chips
from tables.floor.models import Table
from tests.pages.posting import visit

TEAM = ["casino_manager", "pit_boss", "inspector", "dealer", "cashier", "surveillance"]
ALL_BUT_INSPECTOR = {"dealer": 1, "count_team": 2, "cashier": 1, "surveillance": 1}


@pytest.mark.parametrize(
    ("signers", "people", "wanted"),
    [
        ("manual", ["casino_manager"], ALL_BUT_INSPECTOR | {"inspector": 1}),
        ("small", ["casino_manager"], ALL_BUT_INSPECTOR),
        ("independent", ["casino_manager"], ALL_BUT_INSPECTOR | {"inspector": 1}),
        ("manual", TEAM, {"count_team": 2}),
        ("manual", [*TEAM, "count_team", "count_team"], {}),
        # Dealers may count, except in an independent house.
        ("manual", [*TEAM, "dealer count_team", "dealer count_team"], {}),
        ("independent", [*TEAM, "dealer count_team", "count_team"], {"count_team": 1}),
        (
            "independent",
            ["casino_manager pit_boss", *TEAM[2:], "count_team", "count_team"],
            {"duty_manager": 1},
        ),
        # The only cashier signs the count as the cashier, and so cannot be a counter too.
        ("manual", [*TEAM[:4], "cashier count_team", "surveillance", "count_team"], {"cashier": 1}),
    ],
)
def test_who_is_still_needed(house, signers, people, wanted):
    house.change(signers=signers)
    staff = [Staff(pk=n, role_codes=roles) for n, roles in enumerate(people, 1)]
    found = staff_lacking(staff, list(Table.objects.all()))
    assert {each.role: each.number for each in found} == wanted


def test_without_wheels_or_cards_a_day_takes_no_surveillance(house):
    staff = [Staff(pk=n, role_codes=r) for n, r in enumerate([*TEAM[:5], "count_team", "count_team"], 1)]
    assert staff_lacking(staff, [Table(has_wheel=False, packs=0)]) == []


def test_the_checklist_stays_until_the_first_day_is_signed_off(pit):
    last = "Close, count and sign off the first day"
    pit.open("AR1")
    assert any("/do/sign-off/?day=2026-03-14" in link for link in visit("701", "/setup/").links)
    assert last in [step.title for step in checklist(pit.person("701")) if not step.done]
    pit.close("AR1")
    pit.sign_off()
    assert last in [step.title for step in checklist(pit.person("701")) if step.done]


def test_a_currency_without_notes_could_not_be_counted(house):
    assert "Add the notes" not in visit("701", "/setup/").text
    for note in Denomination.objects.filter(currency__code="TZS", kind="note"):
        chips.change_denomination(house.act, denomination=note, active=False)
    assert "Add the notes of TZS." in visit("701", "/setup/").text
