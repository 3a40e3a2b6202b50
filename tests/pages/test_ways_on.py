"""Pages lead to what comes next, and start from what is already known."""

from datetime import timedelta

from casino.house.roles import Role
from casino.records.models import Record
from floats.count.models import SlipTick, SoftCount
from office.setup.operations.staff import change_staff
from tests.board.reading import links
from tests.pages.posting import by, chips, visit
from tests.pit import DAY


def test_a_draw_with_no_pouch_leads_those_who_may_to_issue_one(pit):
    table = f"/board/tables/{pit.table('BJ1').pk}/"
    boss, inspector = (visit(number, "/do/pouch-draw/?table=BJ1") for number in ("101", "201"))
    assert boss.status == inspector.status == 409
    (issue,) = [link for link in boss.links if link.startswith("/do/pouch-issue/")]
    assert visit("101", issue).status == 200
    assert table in inspector.links
    assert not [link for link in inspector.links if link.startswith("/do/")]


def test_the_void_of_a_slip_ends_where_it_can_be_reissued(pit):
    pit.open("AR1")
    fill = pit.fill("AR1", {25: 80}, sign=False)
    voiding = visit("101", f"/records/{fill.pk}/do/void/").send(by("101"), reason="Wrong chips")
    assert "Withdraw this void" in voiding.text
    assert f"/do/fill/?table=AR1&replaces={fill.pk}" in voiding.sign("401").links


def test_someone_who_was_switched_off_can_be_attested_for(pit):
    pit.open("AR1")
    leaver = pit.house.add_person("399", Role.DEALER, name="Lee Gone")
    fill = pit.sign(pit.fill("AR1", {25: 80}, sign=False), "pit_boss", "101")
    change_staff(pit.act("701"), staff=leaver, active=False)
    screen = visit("101", f"/records/{fill.pk}/do/attest/")
    assert "Lee Gone (399), switched off" in screen.text
    vouching = by("601", field="manager") | by("102", field="witness")
    screen.send(vouching, place="dealer", absent="399", reason="Dismissed")
    assert fill.signatures.get(place="dealer").staff_number == "399"


def test_correcting_the_notes_of_a_soft_count_keeps_its_tips_and_slips(pit):
    pit.open("AR1")
    pit.fill("AR1", {25: 80})
    pit.close("AR1")
    count = pit.soft_count("AR1", {100: 3, 20: 5}, tips=45)
    screen = visit("701", links("701", count.get_absolute_url())["Correct"])
    screen.send(chips({100: 4}, field="notes"), recount="500", reason="Two notes stuck together")
    correction = Record.objects.get(replaces=count)
    assert (correction.amount, SoftCount.objects.get(record=correction).tips) == (50_000, 4_500)
    assert SlipTick.objects.get(record=correction).found


def test_the_cash_desk_is_offered_only_the_table_that_needs_an_exchange(pit):
    for table in ("AR1", "AR2"):
        pit.open(table)
    pit.close("AR1")
    assert visit("401", "/do/exchange/").url == "/do/exchange/?table=AR1"
    pit.exchange("AR1")
    assert "Nothing to choose from" in visit("401", "/do/exchange/").text


def test_cards_are_resealed_as_a_close_even_once_the_pit_is_in_the_next_day(pit):
    pit.open("BJ1")
    pit.close("BJ1")
    pit.exchange("BJ1")
    pit.at(DAY.day + 1, 13)
    pit.start_day(DAY + timedelta(days=1))
    step = links("101", f"/board/tables/{pit.table('BJ1').pk}/")["Re-seal cards"]
    assert visit("101", step)["occasion"] == "close"
