"""A key goes out and comes back over two PINs, and only to those who may hold it."""

import pytest

from casino.records import signing
from casino.records.models import Record, Status
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from office.days import operations as days
from office.days.queries import to_acknowledge
from office.setup.operations.staff import change_staff
from tests.api.caller import Caller
from tests.keys.cabinet import Cabinet
from tests.pages.posting import visit
from tests.pit import DAY, paper

TOMORROW = DAY.replace(day=15)


@pytest.fixture
def keys(pit):
    pit.start_day()
    cabinet = Cabinet(pit)
    cabinet.add("Lids")
    cabinet.add("Release", "box_release", ["inspector", "count_team"])
    cabinet.add("Contents", "box_contents", ["count_team"])
    return cabinet


def to_be_acknowledged(pit, on=DAY):
    return [each.text for each in to_acknowledge(pit.day(on))]


@pytest.mark.both_databases
def test_a_key_still_out_is_an_exception_at_sign_off(pit, keys):
    keys.give("Lids", "Release")
    keys.take_back("Release")
    still_out = "The key Lids is still out with Clara Nyerere (201), since Key issue 1."
    assert to_be_acknowledged(pit) == [still_out]
    with pytest.raises(Refused):
        days.sign_off(pit.act("701"), day=pit.day(), signer=pit.signer("701"), acknowledged=[])
    pit.sign_off()
    assert [(each.kind, each.text, each.day) for each in pit.exceptions()] == [
        ("key_out", still_out, pit.day())
    ]
    assert still_out in visit("701", f"/days/{DAY}/").text
    pit.at(15, 12)
    pit.start_day(TOMORROW)
    assert to_be_acknowledged(pit, TOMORROW) == [still_out]
    keys.take_back("Lids")
    assert to_be_acknowledged(pit, TOMORROW) == []
    assert verify().findings == []


def test_one_drawn_for_tomorrow_is_not_todays_exception(pit, keys):
    pit.at(15, 12)
    pit.start_day(TOMORROW)
    keys.give("Lids")
    assert (len(to_be_acknowledged(pit)), len(to_be_acknowledged(pit, TOMORROW))) == (0, 1)


def test_one_drawn_before_the_day_was_started_is_that_days(pit):
    keys = Cabinet(pit)
    keys.give(keys.add("Lids").name)
    pit.start_day()
    assert len(to_be_acknowledged(pit)) == 1


@pytest.mark.parametrize(("move", "before", "after"), [("give", None, "201"), ("take_back", "201", None)])
def test_it_moves_with_the_pins_of_its_bearer_and_a_keeper(pit, keys, move, before, after):
    if before:
        keys.give("Lids")
    form = getattr(keys, move)("Lids", sign=False)
    with pytest.raises(Refused):
        pit.sign(form, "key_bearer", "202")
    pit.sign(form, "key_bearer", "201")
    with pytest.raises(Forbidden):
        pit.sign(form, "key_keeper", "202")
    with pytest.raises(Refused):
        signing.mark_nobody(
            pit.act("601"), shown=pit.shown(form), place="key_keeper", reason="Out", signer=pit.signer("601")
        )
    assert keys.holder("Lids") == before
    pit.sign(form, "key_keeper", "501")
    assert keys.holder("Lids") == after


def test_a_keeper_cannot_give_a_key_to_themselves(pit, keys):
    form = pit.sign(keys.give("Lids", to="101", sign=False), "key_bearer", "101")
    with pytest.raises(signing.AlreadySigned):
        pit.sign(form, "key_keeper", "101")


def test_it_goes_only_to_the_roles_that_may_hold_it_when_it_is_signed_for(pit, keys):
    with pytest.raises(
        Refused, match=r"Lids is for the pit boss or inspector, and Faraji Said \(301\) is not"
    ):
        keys.give("Lids", to="301")
    waiting = keys.give("Lids", sign=False)
    keys.change("Lids", roles=["chipper"])
    with pytest.raises(Refused, match="is for the chipper"):
        pit.finish(waiting)
    keys.give("Lids", to="351")
    assert keys.holder("Lids") == "351"


def test_nobody_holds_the_keys_that_release_and_open_a_box(pit, keys):
    with pytest.raises(Refused, match="may not hold both"):
        keys.give("Release", "Contents", to="801")
    waiting = keys.give("Contents", to="801", sign=False)
    keys.give("Release", to="801")
    for second in (lambda: keys.give("Contents", to="801"), lambda: pit.finish(waiting)):
        with pytest.raises(Refused, match="may not hold both"):
            second()
    keys.take_back("Release")
    assert pit.finish(waiting).status == Status.IN_EFFECT


@pytest.mark.parametrize(
    ("bearer", "why"), [("202", "is not one"), ("802", "may not hold both"), ("803", "")]
)
def test_one_that_comes_back_in_the_wrong_hands_is_taken_and_is_an_exception(pit, keys, bearer, why):
    pit.house.add_person("803", "count_team")
    keys.give("Contents", to="801")
    keys.give("Release", to="802")
    assert keys.take_back("Contents", by=bearer).summary.endswith("for Omari Kweka (801)")
    assert keys.holder("Contents") is None
    assert [why in each.text for each in pit.exceptions()] == [True] * bool(why)


def test_a_leavers_key_is_brought_back_by_someone_else(pit, keys):
    keys.give("Lids")
    change_staff(pit.act("701"), staff=pit.person("201"), active=False)
    with pytest.raises(Refused):
        keys.take_back("Lids")
    keys.take_back("Lids", by="202")
    assert keys.holder("Lids") is None


def test_of_two_forms_for_one_key_only_the_first_signed_moves_it(pit, keys):
    first, second = (keys.give("Lids", to=number, sign=False) for number in ("201", "202"))
    pit.finish(second)
    with pytest.raises(Refused, match="Lids is out with Daudi Kimaro"):
        pit.finish(first)
    old = keys.take_back("Lids", sign=False)
    keys.take_back("Lids")
    keys.give("Lids", to="203")
    with pytest.raises(Refused, match="gone out again"):
        pit.finish(old)
    assert keys.holder("Lids") == "203"


def test_a_form_is_voided_only_before_the_key_has_moved(pit, keys):
    pit.void(keys.give("Lids", sign=False))
    assert keys.holder("Lids") is None
    with pytest.raises(Refused, match="Enter the key's next movement"):
        pit.void(keys.give("Lids"))


def test_a_paper_moves_a_key_unless_it_has_moved_since(pit, keys):
    pit.at(14, 16)
    keys.give("Lids", paper=paper("1", 14, 13))
    keys.take_back("Lids", paper=paper("2", 14, 14))
    keys.give("Lids", to="202")
    keys.give("Lids", to="203", paper=paper("3", 14, 15))
    keys.take_back("Lids", by="203", paper=paper("4", 14, 15, 30))
    assert keys.holder("Lids") == "202"


def test_a_lost_key_is_taken_out_of_use_with_a_reason_as_an_exception(pit, keys):
    keys.give("Lids")
    with pytest.raises(Invalid):
        keys.change("Lids", active=False)
    keys.change("Lids", active=False, reason="Lost in the car park")
    (text,) = to_be_acknowledged(pit)
    assert "Clara Nyerere" in text
    assert "Lost in the car park" in text
    for move in (keys.give, keys.take_back):
        with pytest.raises(Refused, match="Lids is out of use"):
            move("Lids")


@pytest.mark.parametrize(
    ("name", "roles"),
    [(" LIDS ", ["dealer"]), (" ", ["dealer"]), ("A", []), ("A", ["auditor"]), ("A", ["visitor"])],
)
def test_a_key_needs_a_name_of_its_own_and_workers_to_hold_it(keys, name, roles):
    with pytest.raises(Refused):
        keys.add(name, roles=roles)


def test_by_page_from_adding_a_key_to_its_return(pit):
    name = "<b>Lids & 1/2"
    visit("601", "/do/add-key/").send(name=name, opens="floats", roles=["inspector"])

    def follow(code):
        return visit("501", next(link for link in visit("501", "/keys/").links if f"{code}/?keys" in link))

    out, stale = follow("key-issue"), follow("key-issue")
    assert out["keys"] == name
    out.send(staff="201")
    pit.finish(Record.objects.get(form="key_issue"))
    assert "is out with Clara Nyerere" in stale.send(staff="202").text
    page = visit("301", "/keys/")
    assert ("With Clara Nyerere" in page.text, "<b>Lids" in page.html) == (True, False)
    follow("key-return").send()
    pit.finish(Record.objects.get(form="key_return"))
    assert Cabinet(pit).holder(name) is None


def test_a_stale_page_does_not_undo_another_managers_change(keys):
    page = visit("601", "/do/change-key/?key=Lids")
    keys.change("Lids", roles=["pit_boss"])
    assert page.send().status == 409
    assert keys.key("Lids").roles == {"pit_boss"}


def test_by_api(pit):
    api = Caller()
    api.post("601", "setup/keys", name="Cards", opens="cards", roles=["pit_boss"])
    api.sign(api.post("501", "key-issues", keys=["Cards"], staff="101"), key_bearer="101", key_keeper="501")
    (key,) = api.rows("801", "keys")
    assert (key["name"], key["roles"], key["holder"]) == ("Cards", ["pit_boss"], "101")
    api.post("501", "key-returns", 400, keys=["Cards", "Cards"])
    api.post("501", "key-returns", 400, keys=["No such key"])
    api.sign(api.post("501", "key-returns", keys=["Cards"]), key_bearer="101", key_keeper="401")
    assert api.rows("801", "keys")[0]["holder"] is None
