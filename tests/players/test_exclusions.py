"""A self-exclusion holds, whatever name is typed and whoever would end it."""

from datetime import date, datetime
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from casino.house.models import Player
from casino.records import players
from casino.records.models import Record, Status
from casino.records.operations import Paper
from casino.records.players import NewPlayer
from casino.records.signing import AlreadySigned
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from floats.tills.operations import deals
from tables.players.models import Bar
from tables.players.operations import bars, book
from tests.api.caller import Caller
from tests.browsing import assert_accessible
from tests.pages.driver import Tablet
from tests.pages.posting import by, visit
from tests.pit import DAY, ZONE
from tests.welfare.care import Care


@pytest.fixture
def emile(desk):
    return desk.bar(NewPlayer("Émile O'Brien-Zola", "E1"), "self_excluded")


def sell(desk, player, amount=500, **options):
    return desk.cash_out(player, amount, operation=deals.desk_buy_in, **options)


@pytest.mark.parametrize(
    ("typed", "alerts"),
    [
        ("emile obrien zola", True),
        ("ZOLA, Émile O’Brien", True),
        ("Mr Emile Zola", True),
        ("Emil O'Brien-Zolla", True),
        ("Zola", False),
        ("Emile Durand", False),
    ],
)
def test_a_new_name_that_matches_a_barred_one_alerts_the_pit_and_surveillance(desk, emile, typed, alerts):
    Caller().post("201", "clicks", table="AR1", amount="100", player={"name": typed})
    found = desk.alerts("barred_name")
    assert ["surveillance" in each.addressees for each in found] == ([False, True] if alerts else [])
    assert all("Émile O'Brien-Zola (card E1) is self-excluded" in each.text for each in found)


def test_so_does_adding_renaming_or_barring_one_of_two_alike(pit, desk, emile):
    twin = desk.add("Emile Zola")
    book.change_player(pit.act(), player=desk.add(description="Red hat"), name="Émile Zola")
    desk.add("Ana Lee")
    desk.bar(NewPlayer("LEE Ana"))
    assert len(desk.alerts("barred_name")) == 6
    assert "is self-excluded" in visit("101", twin).text


@pytest.mark.both_databases
def test_like_names_are_offered_before_a_new_entry_is_made(desk, emile):
    other = desk.add("Anna Zola")
    desk.add("Wong")
    page = visit("201", "/do/click/?table=AR1").send({"player": "new", "player:name": "ZOLA", "amount": "40"})
    assert (page.status, page["amount"], page["player:name"]) == (400, "40", "ZOLA")
    assert [key for key in page.options["player"] if key.isdecimal()] == [str(emile.pk), str(other.pk)]
    assert "Self-excluded" in page.text
    assert Player.objects.count() == 3
    assert "Cash dropped at AR1 by ZOLA" in page.send().text


def test_the_new_player_page_offers_them_too(desk, emile):
    page = visit("401", "/do/add-player/").send(name="emile zola")
    assert (page.status, emile.get_absolute_url() in page.links) == (400, True)
    assert "Self-excluded" in page.text
    page.send()
    assert (Player.objects.count(), len(desk.alerts("barred_name"))) == (2, 2)


def test_a_misspelt_search_offers_like_names(desk, emile):
    assert "Self-excluded" in visit("201", "/players/find/?name=player&q=emil+obrian+zola").text


def test_like_names_show_as_a_new_one_is_typed(site, desk, emile, page):
    inspector = Tablet(page, site).sign_in("201").open("click", table="AR1").choose("New player")
    inspector.type("Name", "emile zola")
    expect(page.locator("[data-alike]")).to_contain_text("Self-excluded")
    assert_accessible(page)
    inspector.type("Amount", "100").submit().sees("Cash dropped at AR1 by emile zola")


@pytest.mark.both_databases
def test_the_desk_sells_nothing_to_a_self_excluded_player_and_still_pays_them(desk, emile):
    desk.merge(twin := desk.add("Red hat"), emile)
    desk.bar(emile)
    for who in (emile, twin, NewPlayer(card="e1")):
        for means in ("cash", "other"):
            with pytest.raises(Refused, match="is self-excluded, so the cash desk cannot sell"):
                sell(desk, who, means=means)
    assert desk.cash_out(emile, 500).status == Status.IN_EFFECT


def test_a_sale_that_was_made_on_paper_is_recorded_as_an_exception(pit, desk, emile):
    pit.at(14, 15)
    act = pit.act("401", paper=Paper("7", datetime(2026, 3, 14, 14, tzinfo=ZONE)))
    deals.desk_buy_in(act, player=emile, currency=pit.house.currencies["USD"], amount=Decimal(4000))
    assert desk.log() == {str(emile): (4000, 0, False)}
    assert "excluded_sale" in [each.kind for each in pit.exceptions()]


def test_an_exclusion_runs_its_term_and_holds_until_the_interview(pit, desk, wong):
    desk.bar(wong, "self_excluded", until=DAY)
    with pytest.raises(Refused, match="A self-exclusion runs its term"):
        bars.lift_bar(pit.act("601"), player=wong, reason="He asked")
    desk.bar(wong)
    assert bars.lift_bar(pit.act("601"), player=wong, reason="Cleared").bar == "self_excluded"
    pit.at(15, 11, 59)
    with pytest.raises(Refused, match="self-excluded until 14 March 2026"):
        sell(desk, wong)
    pit.at(15, 12)
    with pytest.raises(Refused, match="self-excluded until a return interview"):
        sell(desk, wong)
    Care(pit).interview(wong)
    assert sell(desk, wong).status == Status.IN_EFFECT


@pytest.mark.both_databases
def test_one_entered_in_error_is_voided_by_two_people(pit, desk, emile):
    links = visit("601", emile).links
    assert not [link for link in links if "lift-bar" in link]
    page = visit("601", next(link for link in links if "void-exclusion" in link))
    page.send(by("601"), reason="It was his brother who asked")
    voiding = Record.objects.get(form="exclusion_void")
    with pytest.raises(AlreadySigned):
        pit.sign(voiding, "witness", "601")
    assert desk.fresh(emile).bar == "self_excluded"
    pit.sign(voiding, "witness", "501")
    assert players.warning(desk.fresh(emile)) == ""
    assert "It was his brother who asked" in pit.exceptions()[-1].text
    assert sell(desk, emile).status == Status.IN_EFFECT
    assert verify().findings == []


def test_of_two_exclusions_only_the_one_named_is_voided(pit, desk, wong):
    desk.bar(wong, "self_excluded", until=date(2026, 9, 1))
    desk.bar(wong, "self_excluded", until=date(2062, 9, 1))

    def void(number="601", **which):
        given = {"player": wong, "reason": "A slip", "signer": pit.signer(number), **which}
        return bars.void_exclusion(pit.act("601"), **given)

    with pytest.raises(Invalid, match="Choose which"):
        void()
    wrong = Bar.objects.latest("pk")
    with pytest.raises(Forbidden):
        void("101", exclusion=wrong)
    pit.finish(void(exclusion=wrong))
    assert desk.fresh(wong).bar_until == date(2026, 9, 1)


def test_parting_or_renaming_an_excluded_entry_is_not_done_quietly(pit, desk, emile):
    desk.merge(twin := desk.add("Red hat"), emile)
    desk.unmerge(twin)
    book.change_player(pit.act("201"), player=emile, name="X", card="")
    texts = [each.text for each in desk.alerts("bar_changed") if "surveillance" in each.addressees]
    assert len(texts) == 2
    assert "Red hat is no longer self-excluded" in texts[0]
    assert "Émile O'Brien-Zola (card E1) is self-excluded" in texts[1]
