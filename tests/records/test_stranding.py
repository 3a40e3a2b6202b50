"""Nobody is offered, or accepted for, a place that would leave another with nobody to fill it."""

from itertools import permutations
from random import Random

import pytest

from casino.house.models import Staff
from casino.house.roles import Role
from casino.records import queries, signing, voids
from casino.records.issuing import RecordScope, issue
from casino.records.models import Status
from casino.records.operations import operation
from casino.records.slots import (
    CASHIER,
    DEALER,
    INSPECTOR,
    MANAGER,
    PIT_BOSS,
    RECEIVER,
    RUNNER,
    WITNESS,
    Vacancies,
)
from casino.refusals import Refused
from office.setup.operations.staff import change_staff
from tables.floor.record_types import LidType
from tests.pages.posting import visit


def switch_off(house, *numbers):
    for number in numbers:
        change_staff(house.act, staff=house.staff[number], active=False)


@pytest.fixture
def late_fill(house, pit):
    """Neema (701) is the only manager."""
    first = pit.open("AR1").period
    pit.shift_count("AR1")
    switch_off(house, "601")
    return pit.fill("AR1", {25: 20}, period=first, reason="Found late", sign=False)


def sign(pit, record, place, by):
    signing.sign(pit.act("701"), shown=pit.shown(record), place=place, signer=pit.signer(by))
    return pit.fresh(record)


def test_a_sole_manager_does_not_sign_a_late_fill_as_pit_boss(pit, late_fill):
    page = visit("701", late_fill)
    assert (page["place"], page.options["signer"]) == ("pit_boss", ["101", "102"])

    answer = page.sign("701")

    assert answer.status == 409
    assert "Neema Mwakyusa (701) is needed as manager on Fill 1" in answer.text
    assert not late_fill.signatures.exists()


def test_the_late_fill_is_then_finished_with_the_manager_in_the_managers_place(pit, late_fill):
    done = late_fill
    while done.status == Status.PENDING:
        place = signing.empty_slots(done, done.signatures.all())[0]
        done = sign(pit, done, place.code, pit.someone_for(done, place))
    assert (done.status, done.signatures.get(place="manager").staff_number) == (Status.IN_EFFECT, "701")


def test_one_of_two_managers_may_stand_in(house, pit, late_fill):
    house.add_person("602", Role.DUTY_MANAGER)
    assert "701" in visit("701", late_fill).options["signer"]
    assert sign(pit, late_fill, "pit_boss", "701").signatures.count() == 1


def test_a_sole_manager_stands_in_on_a_fill_that_needs_no_manager(pit, late_fill):
    fill = pit.fill("AR1", {25: 20}, sign=False)
    assert sign(pit, fill, "pit_boss", "701").signatures.count() == 1


def test_with_no_pit_boss_at_all_the_manager_is_kept_for_the_place_that_cannot_be_left_empty(
    house, pit, late_fill
):
    switch_off(house, "101", "102")
    with pytest.raises(Refused, match="Nobody available"):
        sign(pit, late_fill, "pit_boss", "701")


def test_a_sole_manager_who_is_also_a_pit_boss_is_not_called_to_that_place(house, pit, late_fill):
    change_staff(house.act, staff=house.staff["701"], roles=[Role.CASINO_MANAGER, Role.PIT_BOSS])
    assert queries.rounds_for(pit.person("701")) == []
    sign(pit, late_fill, "pit_boss", "101")
    assert [each.slot for each in queries.rounds_for(pit.person("701"))] == [MANAGER]


def test_a_sole_manager_is_not_the_witness_of_a_correction(house, pit):
    opening = pit.open("AR1")
    correction = pit.correct(opening, pit.par("AR1") | {25: 199}, sign=False)
    switch_off(house, "601")

    assert "701" not in visit("101", f"{correction.get_absolute_url()}?place=witness").options["signer"]
    with pytest.raises(Refused, match="is needed as manager"):
        sign(pit, correction, "witness", "701")


@operation(frozenset(Role))
def write_late(act, **options):
    where = RecordScope(None, late=True)
    return issue(act, LidType, where, summary="A form that is late", slots=[PIT_BOSS], **options)


def test_a_sole_manager_who_signs_as_they_write_takes_the_managers_place(house, pit):
    switch_off(house, "601")
    record = write_late(pit.act(), signer=pit.signer("701"))
    assert record.signatures.get().place == "manager"
    assert visit("101", record).options["signer"] == ["101", "102"]


def test_a_place_is_not_kept_for_the_sole_manager(house, pit):
    switch_off(house, "601")
    with pytest.raises(Refused, match="is needed as manager"):
        write_late(pit.act(), named={"pit_boss": pit.person("701")})


def test_a_change_of_staff_does_not_name_the_sole_manager(house, pit):
    switch_off(house, "601")
    record = write_late(pit.act(), named={"pit_boss": pit.person("101")})

    page = visit("102", f"{record.get_absolute_url()}do/override/")
    assert ('<option value="102"' in page.html, '<option value="701"' in page.html) == (True, False)
    with pytest.raises(Refused, match="is needed as manager"):
        voids.override(
            pit.act("701"),
            record=record,
            place="pit_boss",
            staff=pit.person("701"),
            reason="Gone home",
            signer=pit.signer("701"),
        )


@pytest.mark.parametrize("seed", range(4))
def test_a_place_is_open_to_exactly_those_with_whom_the_form_can_be_finished(seed):
    random = Random(seed)
    every = [PIT_BOSS, INSPECTOR, DEALER, CASHIER, RUNNER, RECEIVER, MANAGER, WITNESS]
    roles = [Role.PIT_BOSS, Role.INSPECTOR, Role.DEALER, Role.CASHIER, Role.DUTY_MANAGER, Role.SURVEILLANCE]
    for _ in range(100):
        places = random.sample(every, random.randint(2, 4))
        people = [
            Staff(pk=key, role_codes=" ".join(random.sample(roles, random.randint(1, 2))))
            for key in range(1, random.randint(4, 7))
        ]
        ways = [
            list(zip(places, chosen, strict=True))
            for chosen in permutations(people, len(places))
            if all(place.admits(person) for place, person in zip(places, chosen, strict=True))
        ]
        vacancies = Vacancies(places, {}, set(), people)
        offered = {
            (place, person) for place in places for person in people if vacancies.is_open_to(person, place)
        }
        if ways:
            assert offered == {pair for way in ways for pair in way}
        else:
            assert offered or not any(place.admits(person) for place in places for person in people)
