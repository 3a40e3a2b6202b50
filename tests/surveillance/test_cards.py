from dataclasses import replace

import pytest
from django.db import IntegrityError, transaction

from casino.records import voids as records
from casino.records.models import Status
from casino.records.notices import open_notices
from casino.records.operations import Paper, Signer
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from surveillance.cards import operations, queries
from surveillance.cards.models import Pouch
from tests.surveillance.room import FIRST_DAY, exceptions, rows, whereabouts


def why_not(room):
    return queries.why_not_open(room.table("BJ1"), room.day)


def state(room):
    return queries.states().get(room.table("BJ1").pk)


@pytest.mark.both_databases
def test_a_day_of_cards_from_issue_to_return_raises_no_exception(room):
    assert "Draw a pouch" in why_not(room)
    room.issue("P-118", "p-119")
    drawn = room.draw()
    assert (state(room), "not been checked" in why_not(room)) == ("drawn", True)
    check = room.check()
    assert "waiting for signatures" in why_not(room)
    assert room.sign(check).place_codes == "inspector dealer pit_boss"
    assert (state(room), why_not(room)) == ("checked", "")
    room.open("BJ1")
    room.close("BJ1")
    room.sign(room.check(seal="S-1"))
    (unused,) = {"P-118", "P-119"} - {drawn.number}
    room.sign(operations.return_pouches(room.act(), pit=room.pit, pouches=[unused]))
    assert (whereabouts(drawn.number), whereabouts(unused)) == ("in Main", "in the store")
    assert (state(room), exceptions(), queries.loose_ends(room.day)) == (None, [], [])
    assert verify().findings == []


def test_a_pouch_moves_only_when_the_book_is_signed(room):
    room.void(operations.issue_pouches(room.act(), pit=room.pit, pouches=["P-1"]))
    assert not Pouch.objects.exists()
    operations.issue_pouches(room.act(), pit=room.pit, pouches=["P-1"])
    with pytest.raises(Refused, match="P-1 is on Card book entry 2"):
        room.issue("P-1")
    with pytest.raises(Refused, match="Ask surveillance"):
        room.draw()


@pytest.mark.both_databases
def test_a_pouch_is_in_exactly_one_place(room):
    other = room.house.add_pit("Salon")
    room.start(FIRST_DAY)
    room.issue("P-1")
    with pytest.raises(Refused, match="P-1 is in Main"):
        room.issue("P-1", pit=other)
    with pytest.raises(Refused, match="P-1 is in Main"):
        operations.return_pouches(room.act(), pit=other, pouches=["P-1"])
    with pytest.raises(IntegrityError), transaction.atomic():
        Pouch.objects.update(table=room.table("BJ1"))


def test_surveillance_stocks_the_store_alone_and_each_number_once(room):
    with pytest.raises(Forbidden):
        operations.stock_pouches(room.act("101"), pouches=["P-1"])
    stocked = room.sign(operations.stock_pouches(room.act("501"), pouches=["P-1"], packs=8))
    assert stocked.place_codes == "surveillance"
    with pytest.raises(Refused, match="P-1 is in the store"):
        operations.stock_pouches(room.act("501"), pouches=["P-1"])
    assert rows(room.issue("P-1")) == [("P-1", "8", "P-1")]


def test_the_draw_is_among_the_pits_own_pouches_of_the_right_size(room):
    other = room.house.add_pit("Salon")
    room.start(FIRST_DAY)
    room.issue("P-1", "P-2", "LEAVING")
    room.issue("EIGHT", packs=8)
    room.issue("ELSEWHERE", pit=other)
    operations.return_pouches(room.act(), pit=room.pit, pouches=["LEAVING"])
    seen = set()
    # Either of two is missed in 40 fair draws once in 5 × 10¹¹ runs.
    for _ in range(40):
        with transaction.atomic():
            seen.add(room.draw().number)
            transaction.set_rollback(True)
    assert seen == {"P-1", "P-2"}


def test_a_draw_cannot_be_repeated_voided_or_steered(room):
    room.issue("P-1", "P-2")
    table, wanted = room.table("BJ1"), Pouch.objects.get(number="P-2")
    with pytest.raises(Invalid, match="from paper"):
        operations.draw_pouch(room.act(), table=table, pouch=wanted)
    draw = operations.draw_pouch(room.act(), table=table)
    with pytest.raises(Refused, match="a draw cannot be taken back"):
        room.draw()
    with pytest.raises(Refused, match="A draw cannot be taken back"):
        room.void(draw)


def test_a_draw_from_paper_names_its_pouch_and_is_an_exception(room):
    room.issue("P-1", "P-2")
    act = replace(room.act(), paper=Paper("9", room.now))
    operations.draw_pouch(act, table=room.table("BJ1"), pouch=Pouch.objects.get(number="P-2"))
    assert whereabouts("P-2") == "at BJ1"
    assert "entered late" in exceptions()[0]


def test_a_change_of_pouch_gives_the_table_other_cards(room):
    first = room.deal("P-1", "P-2")
    assert "change of pouch" in room.sign(room.check(seal="S-1")).summary
    assert [pouch.number for pouch in queries.drawable(room.table("BJ1"))] == [
        *{"P-1", "P-2"} - {first.number}
    ]
    room.draw()
    room.sign(room.check())
    assert state(room) == "checked"


def test_cards_are_re_sealed_under_a_number_never_used(room):
    room.deal("P-1")
    room.close("BJ1")
    with pytest.raises(Invalid, match="new seal's number"):
        room.check()
    with pytest.raises(Refused, match="already been sealed under P-1"):
        room.check(seal="p-1")
    room.sign(room.check(seal="S-1"))
    with pytest.raises(Refused, match="enter it as P-1"):
        room.issue("S-1")


def test_a_table_opens_twice_in_a_day_with_its_cards_out_or_re_sealed(room):
    room.deal("P-1")
    room.close("BJ1")
    assert why_not(room) == ""
    room.sign(room.check(seal="S-1"))
    assert room.draw().seal == "S-1"
    room.sign(room.check())
    assert (why_not(room), exceptions()) == ("", [])


@pytest.mark.parametrize(
    ("fault", "text"),
    [
        ({"missing": ["QH, 10s"]}, "missing queen of hearts, ten of spades"),
        ({"extra": ["ace of clubs"]}, "extra ace of clubs"),
        ({"seal_faulty": True}, "its seal was broken or not the one in the book"),
    ],
)
def test_an_unsound_pouch_is_an_exception_and_is_held(room, fault, text):
    room.issue("P-1")
    room.draw()
    room.sign(room.check(seal="S-1", **fault))
    assert exceptions() == [f"Card control form 1, pouch P-1 at BJ1: {text}."]
    assert whereabouts("P-1") == "held for investigation"
    assert "Draw a pouch" in why_not(room)


def test_voiding_a_check_does_not_hide_a_missing_card(room):
    room.deal("P-1")
    room.void(room.check(seal="S-1", missing=["AS"]))
    assert "missing ace of spades" in exceptions()[0]


def told(role):
    return [n.text for n in open_notices().filter(is_exception=False) if role in n.addressees]


@pytest.mark.parametrize("fault", [{"missing": ["AS"]}, {"extra": ["AS"]}, {"damaged": ["AS"]}])
@pytest.mark.parametrize("in_play", [True, False])
def test_a_finding_outlives_its_void_form(room, fault, in_play):
    if in_play:
        room.deal("P-1")
    else:
        room.issue("P-1")
        room.draw()
    room.void(room.check(seal="S-1", **fault))
    assert whereabouts("P-1") == "held for investigation"
    assert told("surveillance") == ["Pouch P-1 from BJ1 is held for investigation. Collect it from Main."]
    with pytest.raises(Refused, match="BJ1 has no pouch"):
        room.check()
    assert verify().findings == []


def test_an_unsound_pouch_is_held_before_anybody_signs_and_surveillance_is_told_once(room):
    room.issue("P-1")
    room.draw()
    check = room.check(seal="S-1", seal_faulty=True)
    with pytest.raises(Refused, match="P-1 is held"):
        operations.return_pouches(room.act(), pit=room.pit, pouches=["P-1"])
    room.sign(operations.release_pouch(room.act("501"), pouch=Pouch.objects.get(), reason="Misread"))
    assert room.sign(check).status == Status.IN_EFFECT
    assert (whereabouts("P-1"), len(told("surveillance"))) == ("in the store", 1)


@pytest.mark.parametrize("ending", ["sign", "void"])
def test_a_finding_left_unsigned_by_an_earlier_release_still_holds_its_pouch(room, monkeypatch, ending):
    room.deal("P-1")
    with monkeypatch.context() as earlier:
        earlier.setattr(operations, "hold_if_unsound", lambda check: None)
        check = room.check(seal="S-1", missing=["AS"])
    getattr(room, ending)(check)
    assert (whereabouts("P-1"), len(told("surveillance"))) == ("held for investigation", 1)


def test_a_hold_in_the_book_is_withdrawn_only_by_those_who_could_release_it(room):
    hold = operations.hold_pouch(room.act("501"), pouch=room.deal("P-1"), reason="Marked backs", seal="S-1")
    voiding = records.void(room.act(), record=hold, reason="No need", signer=Signer(room.house.staff["101"]))
    assert (voiding.place_codes, voiding.status) == ("surveillance pit_boss", Status.PENDING)
    room.sign(voiding)
    assert (whereabouts("P-1"), state(room)) == ("at BJ1", "checked")


def test_a_damaged_card_is_replaced_from_a_spare_pack_and_play_goes_on(room):
    room.deal("P-1", spare_packs=1)
    check = room.sign(room.check(occasion="damage", damaged=["7d"]))
    assert rows(check) == [("Seven of diamonds", "Damaged, replaced from a spare pack")]
    assert (state(room), exceptions()) == ("checked", [])


def test_with_no_spare_pack_a_damaged_pouch_leaves_play(room):
    room.deal("P-1")
    with pytest.raises(Invalid, match="no spare pack"):
        room.check(occasion="damage", damaged=["7d"])
    check = room.sign(room.check(occasion="damage", damaged=["7d"], seal="S-1"))
    assert rows(check) == [("Seven of diamonds", "Damaged, not replaced")]
    assert whereabouts("P-1") == "held for investigation"


def test_no_more_spare_packs_come_back_than_went_out(room):
    room.issue(spare_packs=3)
    first, second = (operations.return_pouches(room.act(), pit=room.pit, spare_packs=2) for _ in "12")
    room.sign(first)
    with pytest.raises(Refused, match="come to 1"):
        room.sign(second)
    assert queries.spare_packs(room.pit) == 1


@pytest.mark.both_databases
def test_yesterdays_check_does_not_open_the_table_and_a_fresh_one_reports_the_cards_left_out(room):
    room.deal("P-1")
    assert queries.loose_ends(room.day) == []
    room.close("BJ1")
    (end,) = queries.loose_ends(room.day)
    room.next_day()
    assert (state(room), "another gaming day" in why_not(room)) == ("drawn", True)
    room.sign(room.check())
    assert (why_not(room), exceptions()) == ("", [end.text])


def test_cards_can_be_re_sealed_and_returned_after_sign_off_but_not_issued(room):
    room.deal("P-1")
    room.close("BJ1")
    room.sign_off()
    room.sign(room.check(seal="S-1"))
    assert (
        room.sign(operations.return_pouches(room.act(), pit=room.pit, pouches=["P-1"])).status
        == Status.IN_EFFECT
    )
    with pytest.raises(Refused, match="Start the next day"):
        room.issue("P-1")


@pytest.mark.both_databases
def test_cards_in_play_are_sealed_when_held_then_released_and_cancelled_for_good(room):
    pouch = room.deal("P-1")
    for ending in (
        operations.cancel_pouches,
        lambda act, **more: operations.return_pouches(act, pit=room.pit, **more),
    ):
        with pytest.raises(Refused, match="P-1 is at BJ1"):
            ending(room.act(), pouches=["P-1"])
    with pytest.raises(Invalid, match="is open"):
        operations.hold_pouch(room.act("501"), pouch=pouch, reason="Marked backs")
    room.sign(operations.hold_pouch(room.act("501"), pouch=pouch, reason="Marked backs", seal="S-1"))
    assert state(room) is None
    with pytest.raises(Invalid, match="reason"):
        operations.cancel_pouches(room.act(), pouches=["P-1"])
    room.sign(operations.release_pouch(room.act("501"), pouch=pouch, reason="Nothing found", seal="S-2"))
    assert whereabouts("P-1") == "in the store"
    room.sign(operations.cancel_pouches(room.act(), pouches=["P-1"]))
    with pytest.raises(Refused, match="P-1 is cancelled"):
        room.issue("P-1")


def test_a_check_cannot_take_effect_on_a_pouch_that_has_left(room):
    room.issue("P-1")
    room.draw()
    check = room.check()
    room.sign(operations.return_pouches(room.act(), pit=room.pit, pouches=["P-1"]))
    with pytest.raises(Refused, match="now in the store"):
        room.sign(check)


def test_a_small_house_checks_cards_without_an_inspector(room):
    room.house.change(signers="small")
    room.issue("P-1")
    room.draw()
    assert room.check().place_codes == "dealer pit_boss"


def test_every_card_has_its_own_name_however_it_is_typed():
    pack = [rank + suit for rank in [*"A23456789", "10", *"JQK"] for suit in "HCDS"]
    names = operations._parse_cards(pack, field="missing")
    assert len(set(names)) == 52
    assert operations._parse_cards(names, field="missing") == names
    assert operations._parse_cards(["q ♥\ufe0f", "", "TS"], field="missing") == [
        "Queen of hearts",
        "Ten of spades",
    ]
    with pytest.raises(Invalid, match="“11H” is not a card"):
        operations._parse_cards(["11H"], field="missing")


def test_cards_that_stayed_in_play_into_another_day_are_re_sealed_at_that_days_close(room):
    pouch = room.deal("P-1")
    room.next_day()
    room.open("BJ1")
    room.close("BJ1")
    assert queries.occasions(room.table("BJ1"), queries.pouch_at(room.table("BJ1")))[0] == "close"
    assert room.sign(room.check(seal="S-1")).shift.day == room.day
    assert (whereabouts(pouch.number), exceptions()) == ("in Main", [])
