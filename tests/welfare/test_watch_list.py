"""Watched and linked players are marked wherever they are named, for those who may look a player up."""

import re

import pytest

from casino.records.models import Record
from casino.records.players import NewPlayer
from casino.records.verification import verify
from casino.refusals import Invalid, Refused
from tests.api.caller import Caller, signer
from tests.colours.wheel import Wheel
from tests.logbook import desk as logbook
from tests.pages.posting import visit


def listed():
    return [(row["player"], row["other"]) for row in Caller().rows("401", "watch-list")]


def alerts(care):
    return [each.text for each in care.alerts("watched_player") if "surveillance" in each.addressees]


def test_they_are_marked_wherever_they_are_named(pit, care, wong):
    pit.open("AR1")
    click = care.buy(wong, "AR1", 4000)
    paid = care.cash_out(wong, 4000)
    Wheel(pit).mark("red", 5, player=wong)
    logbook.report(pit, player=wong)
    care.watch(wong)
    care.link(wong, NewPlayer("Lee"))
    table = f"/board/tables/{pit.table('AR1').pk}/"
    looked_up = [
        "/players/?q=wong",
        "/players/find/?name=player&q=wong",
        "/search/?q=wong",
        "/cash-log/",
        wong,
    ]
    badges = [("201", url) for url in (*looked_up, "/players/", "/board/", table, "/incidents/")]
    badges += [("201", "/registers/?form=click"), ("401", "/registers/?form=cash_out")]
    badges += [("201", "/do/click/?table=AR1"), *(("401", url) for url in looked_up)]
    assert [each for each in badges if not re.search("Watched.{1,8}Linked", visit(*each).text)] == []
    for number, url in [("201", click), ("401", paid), ("401", f"/do/identity/?player={wong.pk}")]:
        assert re.search("Wong is on the watch list. ?Wong shares a bankroll", visit(number, url).text)
    assert "Watched" in visit("401", f"/do/cash-out/?player={wong.pk}&currency=USD").text
    answer = Caller().get("401", f"players/{wong.pk}")
    assert (answer["watched"], answer["linked"]) == (True, True)


def test_the_pit_and_surveillance_are_told_once_a_day_in_each_place(pit, care, wong):
    pit.open("AR1")
    care.sit(wong, "AR1")
    care.watch(wong)
    care.buy(wong, "AR1", 100)
    care.cash_out(wong, 100)
    assert alerts(care) == [
        f"Wong is on the watch list. Named at {place} on 14 March 2026." for place in ("AR1", "the cash desk")
    ]


def test_so_they_are_when_someone_at_a_table_proves_to_be_watched(pit, care, wong):
    pit.open("AR1")
    care.watch(wong)
    care.sit(twin := care.add("Red hat"), "AR1")
    care.merge(twin, wong)
    assert alerts(care) == ["Red hat is on the watch list. Named at AR1 on 14 March 2026."]


def test_surveillance_is_told_when_someone_else_takes_a_mark_off(pit, care, wong):
    for by in ("501", "101"):
        listing = care.watch(wong)
        with pytest.raises(Refused, match="already on the watch list"):
            care.watch(wong)
        with pytest.raises(Refused, match="Write another"):
            pit.void(listing)
        care.unwatch(wong, by)
    assert alerts(care) == ["Wong is taken off the watch list, by Amina Juma (101): Nothing was seen"]
    assert (care.marks(wong), listed()) == ((), [])
    with pytest.raises(Refused, match="is not on the watch list"):
        care.unwatch(wong)


@pytest.mark.both_databases
def test_a_mark_covers_a_merged_person_and_goes_back_with_its_entry(care, wong):
    twin, lee = care.add("Red hat"), care.add("Lee")
    care.watch(twin)
    care.link(twin, lee)
    care.merge(twin, wong)
    assert care.marks(wong) == ("Watched", "Linked")
    assert listed() == [(wong.pk, lee.pk), (wong.pk, None)]
    with pytest.raises(Refused, match="already linked"):
        care.link(lee, wong)
    care.unmerge(twin)
    assert [care.marks(each) for each in (wong, twin, lee)] == [(), ("Watched", "Linked"), ("Linked",)]
    assert verify().findings == []


@pytest.mark.both_databases
def test_nobody_is_linked_to_themselves(care, wong):
    care.link(twin := care.add("Red hat"), wong)
    care.merge(twin, wong)
    assert (care.marks(wong), listed()) == ((), [])
    with pytest.raises(Invalid, match="the same person"):
        care.link(wong, twin)
    care.unmerge(twin)
    assert care.marks(wong) == ("Linked",)


def test_ending_one_link_leaves_the_others(care, wong):
    lee, ana = care.add("Lee"), care.add("Ana")
    care.link(wong, lee)
    care.link(wong, ana)
    with pytest.raises(Refused, match="are not linked"):
        care.unlink(lee, ana)
    care.unlink(lee, wong)
    assert [care.marks(each) for each in (wong, lee, ana)] == [("Linked",), (), ("Linked",)]


def test_by_page_and_api(care, wong):
    lee = care.add("<i>Lee")
    visit("501", f"/do/watch-player/?player={wong.pk}").sign("501", reason="<i>Caps bets")
    Caller().post(
        "101", "player-links", player=wong.pk, other=lee.pk, reason="<i>Purse", signer=signer("101")
    )
    for page in (visit("401", "/watch-list/"), visit("401", wong)):
        assert ("<i>Caps bets" in page.text, "<i>Lee" in page.text, "<i>" in page.html) == (True, True, False)
    for code in ("stop-watching", "unlink-players"):
        link = next(link for link in visit("101", "/watch-list/").links if code in link)
        visit("101", link).sign("101", reason="Cleared")
    assert (listed(), Record.objects.count()) == ([], 4)
