import json
import re

import pytest

from casino.records.models import JournalEntry
from casino.records.verification import verify
from casino.refusals import Refused
from tables.players.models import Identity
from tables.players.operations import book
from tables.players.submissions import IdentitySubmission
from tests.api.caller import Caller, signed_in
from tests.pages.posting import visit
from tests.pit import DAY
from tests.players.desk import PASSPORT, Desk

SECRETS = [str(value) for value in PASSPORT.values()]
PAGES = [f"/cash-log/?day={DAY}", "/players/", "/players/?q=wong", "/registers/", "/waiting/", "/board/"]
ROUTES = [f"cash-log/?day={DAY}", f"cash-log.csv?day={DAY}", "players/", "player-history/", "records/"]


def everything(number, player):
    pages = [*PAGES, player.get_absolute_url(), f"/do/identity/?player={player.pk}", "/do/click/?table=AR1"]
    routes = [*ROUTES, "reports-due/", "play/", "seats/", "notices/", f"cash-log/?player={player.pk}"]
    browser, program = signed_in(number), Caller().client(number)
    answers = [*map(browser.get, pages), *(program.get(f"/api/v1/{route}") for route in routes)]
    return "".join(answer.content.decode() for answer in answers)


def test_identity_details_are_not_in_the_journal_even_as_a_digest_and_can_be_erased(pit):
    desk = Desk(pit)
    wong = desk.add("Wong")
    desk.identify(wong, by="401", key="k")
    desk.identify(wong, by="402", key="k", document_number="OTHER")
    texts = list(JournalEntry.objects.order_by("entry").values_list("text", flat=True))
    assert [secret for secret in SECRETS if secret in "".join(texts)] == []
    assert json.loads(texts[-1])["content"] == json.loads(texts[-2])["content"]
    desk.merge(wong, main := desk.add("Mr Wong"))
    assert Caller().rows("901", f"players/{main.pk}/identity")[0]["document_number"] == "OTHER"
    book.erase_identity(pit.act("601"), player=main, reason="Five years have passed")
    assert (Identity.objects.count(), verify().findings) == (0, [])


def test_a_key_sent_again_with_other_details_is_refused(pit):
    api, wong = Caller(), Desk(pit).add("Wong")
    body = {**PASSPORT, "player": wong.pk}
    for _ in range(2):
        api.post("401", "player-identities", key="k", **body)
    api.post("401", "player-identities", key="k", status=409, **body | {"document_number": "OTHER"})
    assert Identity.objects.get().document_number == "K7730214Z"


def test_a_pit_boss_takes_details_and_cannot_read_or_replace_them(desk, wong):
    desk.buy(wong, "AR1", 11_000)
    form = visit("101", f"/do/identity/?player={wong.pk}")
    assert "data-remember" not in form.html, "a shared tablet must not keep them"
    assert "Identity details taken." in form.send(PASSPORT).text
    for number in ("101", "201", "501"):
        seen = everything(number, wong)
        assert [secret for secret in SECRETS if secret in seen] == []
    with pytest.raises(Refused, match="already held"):
        desk.identify(wong, by="101")
    assert "K7730214Z" in visit("401", f"/players/{wong.pk}/identity/").text


@pytest.mark.slow
def test_staff_who_count_and_cashiers_see_nothing_of_the_clicker(desk, wong):
    desk.buy(wong, "AR1", 13_579)
    desk.rate(wong, "AR1", chips_out=3000)
    desk.cash_out(wong, 3000)
    desk.file(wong, 13_579, 3000)

    def shows(number):
        # In major or minor units, but not by chance inside a digest or a time's microseconds.
        found = re.findall(r"(?<![0-9A-Za-z.])(1[03],?579)(?:00)?(?![0-9A-Za-z])", everything(number, wong))
        return sorted(set(found))

    assert (shows("801"), shows("401"), len(shows("101"))) == ([], [], 4)
    (row,) = Caller().rows("401", "cash-log", day=DAY)
    assert (row["cash_out"], row["flagged"], row["filing"]) == ("3000.00", False, None)


def test_a_players_name_stays_text(desk):
    desk.buy(player := desk.add("=1+1 <script>x</script>"), "AR1", 11_000)
    assert "<script>x" not in "".join(signed_in("101").get(page).content.decode() for page in PAGES)
    assert "<script>x" not in visit("101", player).html + visit("101", "/players/find/?q=1").html
    assert "\"'=1+1 <script>" in signed_in("101").get(f"/api/v1/cash-log.csv?day={DAY}").content.decode()


@pytest.mark.parametrize("day", ["yesterday", "0001-01-01", "9999-12-31", "2026-02-30"])
def test_a_day_that_is_none_is_refused(pit, day):
    assert {visit("101", f"{page}?day={day}").status for page in ("/players/", "/cash-log/")} == {400}


def test_details_are_neither_erased_nor_left_incomplete_while_a_report_is_due(pit, desk, wong):
    def lacks():
        return Caller().rows("101", "reports-due")[0]["lacks"]

    desk.identify(wong, address="", born=None)
    desk.merge(twin := desk.add("Red hat"), wong)
    desk.buy(twin, "AR1", 11_000)
    assert lacks() == ["born", "address"]
    assert "Lacks date of birth and address" in visit("101", "/cash-log/").text
    for entry in (wong, twin):
        with pytest.raises(Refused, match="A report is due for Wong, for 14 March 2026"):
            book.erase_identity(pit.act("601"), player=entry, reason="He asked")
    page = visit("401", f"/do/identity/?player={wong.pk}").send(born="1971-06-09", address=" ")
    assert (page.status, page["born"], "Address: This is needed" in page.text) == (400, "1971-06-09", True)
    page.send(address="14 Jalan Kuning")
    assert lacks() == []
    with pytest.raises(Refused, match="needed for the report"):
        desk.identify(wong, address="")
    desk.file(wong, 11_000)
    book.erase_identity(pit.act("601"), player=wong, reason="He asked")
    assert Identity.objects.count() == 0


def test_a_report_due_with_no_details_lacks_them_all(desk, wong):
    desk.buy(wong, "AR1", 11_000)
    (row,) = Caller().rows("101", "reports-due")
    assert row["lacks"] == ["full_name", "born", "address", "document", "document_number"]


def test_the_identity_page_does_not_tell_a_cashier_what_was_bought_at_the_tables(desk, wong):
    def needed():
        return IdentitySubmission().page_options(desk.pit.person("401"), {"player": wong}).needed

    before = needed()
    desk.buy(wong, "AR1", 11_000)
    assert needed() == before
