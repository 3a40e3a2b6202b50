from datetime import date

import pytest

from casino.house.models import Player
from casino.records import players
from casino.records.players import NewPlayer
from casino.records.verification import verify
from casino.refusals import Invalid, Refused
from tables.floor.queries.people import players_at_tables
from tables.players.operations import bars, book
from tests.api.caller import Caller, queries_for, signed_in
from tests.pages.posting import visit
from tests.pit import DAY
from tests.players.desk import Desk


@pytest.mark.both_databases
def test_a_player_is_found_by_any_words_whatever_the_case_or_accents(pit):
    desk = Desk(pit)
    jose, chan = desk.add("José Ñuñez", card="ab 123"), desk.add("陳美玲", description="100% red_hat")
    longer = desk.add(card="AB1234")
    assert players.find("NUNEZ jo") == [jose]
    assert players.find("美玲") == players.find("%") == players.find("_") == [chan]
    assert players.find("ab123") == [jose, longer]
    assert players.find(" ") == players.find("\ud800") == []


def test_a_known_card_names_its_holder_and_never_somebody_else(desk):
    holder = desk.add("Wong", card="w 77")
    desk.buy(NewPlayer(card="W77"), "AR1", 3000)
    assert (list(Player.objects.all()), list(desk.log())) == ([holder], ["Wong (card W77)"])
    with pytest.raises(Invalid, match=r"in the book as Wong \(card W77\)"):
        desk.buy(NewPlayer("Lee", "W77"), "AR1", 100)
    with pytest.raises(Invalid, match="merge them"):
        book.change_player(desk.pit.act(), player=desk.add("Lee"), card="w77")


@pytest.mark.parametrize(
    ("player", "message"),
    [
        ({}, "Give the player's name, card number or description"),
        ({"nmae": "Wong"}, "only a name, a card and a description"),
        ({"name": "x" * 81}, "Name: Ensure this field has no more than 80"),
        ({"name": ["Wong"]}, "Name: Not a valid string"),
        ("Wong", "There is no player “Wong”"),
        (10**30, "There is no player"),
        (True, "There is no player"),
    ],
)
def test_a_player_who_cannot_be_read_is_refused(pit, player, message):
    answer = Caller().post("401", "cash-outs", status=400, player=player, currency="USD", amount="5")
    assert message in answer["errors"]["player"]


def test_a_form_sent_twice_adds_one_player(desk):
    api, body = Caller(), {"table": "AR1", "amount": "100", "player": {"description": "Red hat"}}
    assert api.post("201", "clicks", key="k", **body) == api.post("201", "clicks", key="k", **body)
    assert [player["description"] for player in api.rows("201", "players", q="HAT")] == ["Red hat"]


def test_a_name_that_is_typed_and_not_tapped_is_never_dropped(desk, wong):
    page = visit("201", "/do/click/?table=AR1").send({"player:find": "won", "amount": "4000"})
    assert "Tap the player that you mean, or New player." in page.text
    assert (page["amount"], str(wong.pk) in page.options["player"]) == ("4000", True)
    assert "Cash dropped at AR1 by Wong" in page.send(player=wong.pk).text


def test_a_card_number_alone_is_enough(desk):
    desk.add("Wong", card="W77")
    page = visit("201", "/do/click/?table=AR1").send({"player:find": "w77", "amount": "100"})
    assert "by Wong (card W77)" in page.text


@pytest.mark.slow
def test_fifty_thousand_players_make_no_page_longer(desk, wong):
    desk.buy(wong, "AR1", 100)
    client, pages = signed_in("101"), ["/do/click/?table=AR1", "/players/find/?q=o", "/players/?q=o"]
    # The first page after a change also reads what is waiting.
    client.get(pages[0])
    before = [queries_for(client, page) for page in pages]
    Player.objects.bulk_create(Player(name=f"No {n}", search_text=f" no {n}") for n in range(50_000))
    assert [queries_for(client, page) for page in pages] == before
    assert max(len(client.get(page).content) for page in pages) < 30_000
    assert [str(player) for player in players.find("no 49999")] == ["No 49999"]


@pytest.mark.both_databases
def test_totals_and_flags_follow_a_merge_and_go_back_when_it_is_undone(pit, desk, wong):
    hat = desk.add(description="Red hat")
    desk.buy(wong, "AR1", 6000)
    desk.buy(hat, "AR1", 5000)
    desk.merge(hat, wong)
    assert (desk.log(), desk.due()) == ({"Wong": (11_000, 0, True)}, [("Wong", DAY)])
    assert players_at_tables() == {pit.table("AR1").pk: {wong.pk, hat.pk}}
    assert visit("101", hat).url == wong.get_absolute_url()
    desk.rate(wong, "AR1", chips_out=7000)
    assert (desk.plays()["Wong"].result, players_at_tables()) == (-4000_00, {})
    with pytest.raises(Refused, match="already one person"):
        desk.merge(wong, hat)

    desk.unmerge(hat)
    assert (desk.log(), desk.due()) == ({"Wong": (6000, 0, False), "Red hat": (5000, 0, False)}, [])
    assert [(p.result, p.unsettled) for p in desk.plays().values()] == [(1000_00, 0), (None, 5000_00)]
    assert "the merge is undone. Brothers" in visit("101", hat).text
    assert verify().findings == []


def test_undoing_one_merge_of_a_chain_leaves_the_others(pit):
    desk = Desk(pit)
    a, b, c = (desk.add(name) for name in "ABC")
    desk.merge(a, b)
    desk.merge(b, c)
    assert [desk.fresh(each).main_id for each in (a, b, c)] == [c.pk] * 3
    desk.unmerge(b)
    assert [desk.fresh(each).main_id for each in (a, b, c)] == [b.pk, b.pk, c.pk]


def test_a_barred_player_warns_wherever_they_are_named(desk, wong):
    desk.bar(wong, "self_excluded")
    forms = [desk.buy(wong, "AR1", 100), desk.buy(wong, "AR1", 100), desk.cash_out(wong, 50)]
    forms.append(desk.rate(wong, "AR1"))
    assert all("Wong is self-excluded" in form.summary for form in forms)
    alerts = [
        (n.text.split("Named at ")[1][:3], "pit_boss" in n.addressees) for n in desk.alerts("barred_player")
    ]
    assert alerts == [("AR1", True), ("AR1", False), ("the", True), ("the", False)]
    for address in (wong, forms[0], "/players/", "/players/?barred", "/players/find/?q=wong"):
        assert "self-excluded" in visit("101", address).text.lower()
    assert Caller().rows("401", "players", barred="true")[0]["warning"] == "Wong is self-excluded."


def test_a_bar_runs_to_the_end_of_its_last_gaming_day_or_until_it_is_lifted(pit, desk, wong):
    wong = desk.bar(wong, until=DAY)
    pit.at(15, 11, 59)
    assert players.warning(wong, pit.now) == "Wong is barred until 14 March 2026."
    pit.at(15, 12)
    assert players.warning(wong, pit.now) == ""
    with pytest.raises(Invalid, match="has passed"):
        desk.bar(wong, until=DAY)
    desk.bar(wong)
    assert desk.bar(wong, until=date(2026, 4, 1)).bar_until is None, "a shorter bar does not end a longer"
    assert bars.lift_bar(pit.act("601"), player=wong, reason="Cleared").bar == ""


def test_a_bar_follows_a_merge_and_goes_back_with_its_own_entry(desk, wong):
    known = desk.bar(NewPlayer(description="Red hat"))
    desk.buy(wong, "AR1", 100)
    desk.merge(known, wong)
    assert "Wong is barred. Named at AR1" in desk.alerts("barred_player")[0].text
    desk.unmerge(known)
    assert (desk.fresh(wong).bar, desk.fresh(known).bar) == ("", "barred")


def test_two_barred_players_of_one_name_each_raise_their_own_alert(desk):
    for player in (desk.add("Wong"), desk.add("Wong")):
        desk.bar(player)
        desk.buy(player, "AR1", 100)
    assert len([alert for alert in desk.alerts("barred_player") if "pit_boss" in alert.addressees]) == 2
