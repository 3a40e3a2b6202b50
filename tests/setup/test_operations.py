from datetime import time
from decimal import Decimal

import pytest

from casino.house.models import Denomination, ShiftPattern
from casino.house.queries import cut_over
from casino.house.roles import Role
from casino.records import journal
from casino.records.models import SetupChange
from casino.records.operations import OperationContext
from casino.records.verification import verify
from casino.refusals import Forbidden, Refused
from office.setup import presets
from office.setup.operations import chips, floor, staff
from office.setup.operations import house as settings
from office.setup.operations.games import confirm_pay_table
from tables.floor.models import DropBox, Game

pytestmark = pytest.mark.both_databases


def logged():
    change = SetupChange.objects.latest("pk")
    return change.subject, change.text


def shifts():
    return list(ShiftPattern.objects.filter(active=True).values_list("name", flat=True))


def usd_chip(cents):
    return Denomination.objects.get(currency__code="USD", kind="chip", value=cents)


def test_the_worked_days_floats_add_up_to_its_totals(house):
    assert [tray.par_total for tray in house.floats.values()] == [2_670_000, 1_120_000, 16_800_000]


def test_a_change_is_logged_with_what_it_was_and_verifies(house):
    floor.change_table(house.act, table=house.tables["BJ1"], minimum=Decimal("2.50"), tip_box=False, packs=6)
    assert logged() == ("Table BJ1", "Minimum: 5 → 2.50; Tip box: yes → no")
    chips.change_float(house.act, float=house.floats["2"], par={Decimal(5): 100, Decimal(1): 20})
    assert logged()[1].endswith("→ USD 520.00 (5 × 100, 1 × 20)")
    assert house.floats["2"].par() == {500: 100, 100: 20}
    house.change(signers="small")
    assert logged() == ("House", "Signers: Standard → Small house")
    assert verify().ok


def test_saving_what_is_already_so_writes_nothing(house):
    before = journal.anchor()
    house.change(name="Bahari Casino", rolling_float=False)
    staff.change_staff(house.act, staff=house.staff["101"], roles=[Role.PIT_BOSS], active=True)
    chips.change_float(house.act, float=house.floats["1"], active=True)
    settings.change_shift(house.act, shift=ShiftPattern.objects.first(), begins_day=True)
    assert journal.anchor() == before


def test_shifts_follow_the_clock_from_the_one_that_begins_the_day(house):
    settings.add_shift(house.act, name="Night", starts=time(4))
    settings.add_shift(house.act, name="Swing", starts=time(18))
    assert (shifts(), cut_over()) == (["Early", "Swing", "Late", "Night"], time(12))
    settings.change_shift(house.act, shift=ShiftPattern.objects.get(name="Night"), begins_day=True)
    assert (shifts(), cut_over()) == (["Night", "Early", "Swing", "Late"], time(4))
    for name in ("Night", "Swing", "Early"):
        settings.change_shift(house.act, shift=ShiftPattern.objects.get(name=name), active=False)
    assert (shifts(), cut_over()) == (["Late"], time(22))
    with pytest.raises(Refused, match="needs a shift"):
        settings.change_shift(house.act, shift=ShiftPattern.objects.get(name="Late"), active=False)
    assert verify().ok


REFUSED = {
    "in the par of Float 2": lambda h: chips.change_denomination(
        h.act, denomination=usd_chip(250), active=False
    ),
    "usual float of AR1": lambda h: chips.change_float(h.act, float=h.floats["1"], active=False),
    "AR1 is in Main": lambda h: floor.change_pit(h.act, pit=h.pit, active=False),
    "already a table AR1": lambda h: h.add_table("ar1"),
    "leave out /": lambda h: h.add_table("AR/3"),
    "at most 20": lambda h: h.add_table("A" * 21),
    "control character": lambda h: h.add_pit("Sa\x00lon"),
    "below the minimum": lambda h: h.add_table("AR3", limits=(25, 5)),
    "more than 0": lambda h: h.add_table("AR3", limits=(0, 5)),
    "no chip of 7": lambda h: h.add_table("AR3", par={7: 10}),
    "holds TZS": lambda h: floor.change_table(h.act, table=h.tables["AR1"], home_float=h.floats["3"]),
    "more decimals": lambda h: chips.add_denomination(
        h.act, currency=h.currencies["TZS"], kind="chip", value=Decimal("2.5")
    ),
    "already a USD 5 chip": lambda h: chips.add_denomination(
        h.act, currency=h.currencies["USD"], kind="chip", value=Decimal(5)
    ),
    "hexadecimal": lambda h: chips.change_denomination(h.act, denomination=usd_chip(100), colour="red"),
    "already a currency USD": lambda h: chips.add_currency(h.act, code="usd", decimals=2),
    "time zone": lambda h: h.change(time_zone="../etc"),
    "Late already starts": lambda h: settings.add_shift(h.act, name="Night", starts=time(22)),
    "belongs to Amina": lambda h: h.add_person("101", Role.DEALER),
    "at least one role": lambda h: h.add_person("304"),
    "last casino manager": lambda h: staff.change_staff(h.act, staff=h.staff["701"], active=False),
}


def test_a_refused_change_says_why_and_leaves_nothing_behind(house):
    before = journal.anchor()
    for words, attempt in REFUSED.items():
        with pytest.raises(Refused, match=words):
            attempt(house)
    assert journal.anchor() == before
    assert verify().ok


def test_what_is_in_play_cannot_be_switched_off_or_moved(house, pit):
    pit.start_day()
    pit.open("AR1")
    table, salon = house.tables["AR1"], house.add_pit("Salon")
    for change in ({"active": False}, {"pit": salon}, {"has_wheel": False}, {"game": Game.OTHER}):
        with pytest.raises(Refused, match="AR1 is not closed"):
            floor.change_table(house.act, table=table, **change)
    with pytest.raises(Refused, match="is out, at AR1"):
        chips.change_float(house.act, float=house.floats["1"], active=False)
    with pytest.raises(Refused, match="Count it first"):
        floor.change_drop_box(house.act, drop_box=DropBox.objects.get(), active=False)
    floor.change_table(house.act, table=table, maximum=Decimal(50))
    assert (table.maximum, table.period.maximum) == (5000, 2500)


def test_what_was_switched_off_comes_back_only_with_what_it_needs(house):
    table, tray = house.tables["BJ1"], house.floats["2"]
    floor.change_table(house.act, table=table, active=False)
    chips.change_float(house.act, float=tray, active=False)
    chips.change_denomination(house.act, denomination=usd_chip(250), active=False)
    with pytest.raises(Refused, match="Float 2 is switched off"):
        floor.change_table(house.act, table=table, active=True)
    with pytest.raises(Refused, match="chip is switched off"):
        chips.change_float(house.act, float=tray, active=True)


def test_only_a_casino_manager_makes_or_unmakes_a_manager(house):
    duty = OperationContext(house.staff["601"])
    with pytest.raises(Forbidden):
        staff.add_staff(duty, number="602", name="Tumaini", roles=[Role.DUTY_MANAGER])
    for number, change in [
        ("601", {"roles": [Role.CASINO_MANAGER]}),
        ("101", {"roles": [Role.DUTY_MANAGER]}),
        ("701", {"roles": [Role.DEALER]}),
        ("701", {"active": False}),
    ]:
        with pytest.raises(Forbidden):
            staff.change_staff(duty, staff=house.staff[number], **change)
    staff.change_staff(duty, staff=house.staff["301"], roles=[Role.INSPECTOR, Role.DEALER])
    assert logged()[1] == "Roles: Dealer → Inspector, Dealer"


def test_the_last_casino_manager_steps_down_only_for_one_who_can_sign_in(house):
    staff.add_staff(house.act, number="702", name="Has no password", roles=[Role.CASINO_MANAGER])
    with pytest.raises(Refused, match="last casino manager"):
        staff.change_staff(house.act, staff=house.staff["701"], roles=[Role.DUTY_MANAGER])
    house.add_person("703", Role.CASINO_MANAGER)
    assert not staff.change_staff(house.act, staff=house.staff["701"], active=False).active


def test_every_preset_gives_every_game_a_float_that_covers_a_maximum_win(house):
    for name in ("pontoon", "caribbean-stud", "russian-poker"):
        confirm_pay_table(house.act, built_in=name)
    for code in presets.PRESETS.keys() - house.currencies.keys():
        currency = chips.add_preset_currency(house.act, code=code)
        for game in Game:
            table = floor.add_preset_table(house.act, pit=house.pit, game=game, currency=currency)
            assert table.home_float.par_total >= 35 * table.maximum
