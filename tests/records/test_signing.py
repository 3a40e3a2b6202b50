import pytest

from casino.house.roles import Role
from casino.records import notices, signing, voids
from casino.records.models import Record, SetupChange, Status
from casino.records.pins import WrongPin, check_pin
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from casino.web.record_filters import RecordFilter
from office.setup.operations.staff import change_staff
from tests.house import PIN


@pytest.fixture
def fill(pit):
    pit.open("AR1")
    return pit.sign(pit.fill("AR1", {25: 80}, sign=False), "pit_boss", "101")


def nobody(pit, record, place, by="101"):
    signing.mark_nobody(
        pit.act(), shown=pit.shown(record), place=place, reason="Off sick", signer=pit.signer(by)
    )
    return pit.fresh(record)


def test_a_senior_stands_in_and_the_form_shows_it(pit, fill):
    signed = pit.sign(fill, "inspector", "102")
    assert signed.signatures.get(place="inspector").manner == "stood_in"
    assert signed.signatures.get(place="pit_boss").manner == "signed"


def test_a_junior_does_not_stand_in(pit, fill):
    with pytest.raises(Forbidden, match="cannot sign as inspector"):
        pit.sign(fill, "inspector", "301")


def test_one_pin_signs_a_round_or_none_of_it(pit):
    pit.start_day()
    floats = [pit.issue_float(table, sign=False) for table in ("AR1", "AR2", "BJ1")]
    pit.sign(floats[2], "cashier", "402")
    with pytest.raises(signing.AlreadySigned):
        signing.sign(pit.act(), shown=pit.shown(*floats), place="cashier", signer=pit.signer("401"))
    assert not floats[0].signatures.exists()
    signing.sign(pit.act(), shown=pit.shown(*floats), place="collector", signer=pit.signer("301"))
    assert [record.signatures.filter(staff_number="301").count() for record in floats] == [1, 1, 1]


def test_nobody_available_still_takes_two_different_people(pit):
    pit.start_day()
    issue = nobody(pit, pit.issue_float("AR1", sign=False), "cashier")
    with pytest.raises(Refused, match="cannot do without"):
        nobody(pit, issue, "collector")
    assert pit.sign(issue, "collector", "301").status == Status.PENDING
    assert pit.sign(issue, "witness", "101").status == Status.IN_EFFECT
    assert [notice.kind for notice in pit.exceptions()] == ["nobody"]


def test_a_manager_and_a_witness_attest_for_someone_who_has_gone_home(pit, fill):
    def vouch(manager, witness):
        people = {"absent": pit.person("301"), "manager": pit.signer(manager), "witness": pit.signer(witness)}
        signing.attest(pit.act(), shown=pit.shown(fill), place="dealer", reason="Gone home", **people)

    with pytest.raises(Forbidden):
        vouch("102", "201")
    with pytest.raises(Invalid, match="three different people"):
        vouch("601", "601")
    vouch("601", "102")
    signature = fill.signatures.get(place="dealer")
    assert (signature.manner, signature.staff_number) == ("attested", "301")
    assert [notice.kind for notice in pit.exceptions()] == ["attested"]


def test_the_staff_who_began_an_opening_finish_it_unless_a_manager_overrides(pit):
    opening = pit.open("AR1", sign=False, dealer=pit.person("301"))
    with pytest.raises(Refused, match="override"):
        pit.sign(opening, "dealer", "302")
    change = {"record": opening, "place": "dealer", "staff": pit.person("302"), "reason": "Taken ill"}
    with pytest.raises(Forbidden):
        voids.override(pit.act(), signer=pit.signer("101"), **change)
    voids.override(pit.act(), signer=pit.signer("601"), **change)
    pit.sign(opening, "dealer", "302")
    assert [notice.kind for notice in pit.exceptions()] == ["override"]


def test_five_wrong_pins_lock_it_and_that_is_logged(pit):
    dealer = pit.person("301")
    for left in ("4 tries", "3 tries", "2 tries", "1 try", "is locked"):
        with pytest.raises(WrongPin, match=left):
            check_pin(dealer, "0000", now=pit.now)
    with pytest.raises(WrongPin, match="is locked"):
        check_pin(dealer, PIN, now=pit.now)
    assert "PIN locked" in SetupChange.objects.latest("pk").text
    assert verify().findings == []


def test_a_right_pin_forgives_earlier_misses(pit):
    for _ in range(3):
        for _ in range(4):
            with pytest.raises(WrongPin):
                check_pin(pit.person("301"), "0000", now=pit.now)
        assert check_pin(pit.person("301"), PIN, now=pit.now).staff.number == "301"


def test_a_pin_is_useless_without_its_pepper(pit, settings):
    settings.PIN_PEPPER = "another machine's"
    with pytest.raises(WrongPin, match="no PIN yet"):
        check_pin(pit.person("301"), PIN, now=pit.now)


def test_only_its_addressee_ends_a_notice_and_only_once(pit, fill):
    pit.void(fill)
    (notice,) = pit.exceptions()
    with pytest.raises(Forbidden):
        notices.acknowledge(pit.act("101"), notice=notice)
    notices.acknowledge(pit.act("601"), notice=notice)
    with pytest.raises(Refused, match="already acknowledged"):
        notices.acknowledge(pit.act("701"), notice=notice)


def test_an_independent_house_has_a_runner_from_outside_pit_and_cash_desk(pit):
    pit.house.change(signers="independent")
    pit.house.add_person("555", Role.SURVEILLANCE, Role.DEALER)
    pit.open("AR1")
    fill = pit.sign(pit.fill("AR1", {25: 80}, sign=False), "pit_boss", "101")
    assert fill.place_codes == "pit_boss cashier runner dealer inspector"
    for insider in ("402", "302", "555"):
        with pytest.raises(Forbidden):
            pit.sign(fill, "runner", insider)
    assert pit.finish(fill, runner="501").status == Status.IN_EFFECT


def attest(pit, record, place, absent):
    people = {"absent": pit.person(absent), "manager": pit.signer("601"), "witness": pit.signer("102")}
    signing.attest(pit.act(), shown=pit.shown(record), place=place, reason="Gone home", **people)


def test_a_witness_does_not_count_twice(pit):
    pit.open("AR1")
    with pytest.raises(Refused, match="cannot do without its pit boss"):
        nobody(pit, pit.change_box("AR1", sign=False), "pit_boss")


def test_two_people_cannot_attest_a_whole_form(pit):
    pit.open("AR1")
    credit = pit.credit("AR1", {100: 50}, sign=False)
    for place, absent in (("pit_boss", "101"), ("dealer", "301"), ("inspector", "201")):
        attest(pit, credit, place, absent)
    with pytest.raises(Refused, match="signed in person"):
        attest(pit, credit, "cashier", "401")


def test_a_leaver_can_be_attested_for_and_those_who_attested_are_found_by_it(pit, fill):
    change_staff(pit.act("701"), staff=pit.person("301"), active=False)
    attest(pit, fill, "dealer", "301")
    assert not pit.person("301").active
    assert list(RecordFilter({"person": "601"}, Record.objects.all()).qs) == [fill]
