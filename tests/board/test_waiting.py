import pytest

from casino.house.roles import Role
from casino.records.models import Acknowledgement
from casino.records.queries import rounds_for, waiting_count
from tests.api.caller import signed_in
from tests.board.reading import links, text_of, words
from tests.house import PIN
from tests.pages.posting import OWN_PIN


@pytest.fixture
def due(pit):
    def of(number):
        rounds = rounds_for(pit.person(number))
        return [(found.slot.code, [record.label for record in found.records]) for found in rounds]

    return of


def test_a_form_waits_for_each_person_from_when_their_place_is_due_until_they_sign(pit, due):
    pit.open("AR1")
    fill = pit.fill("AR1", {25: 20}, sign=False)
    assert (due("101"), due("401")) == ([("pit_boss", ["Fill 1"])], [])
    pit.sign(fill, "pit_boss", "101")
    assert (due("101"), due("102"), due("401")) == ([], [], [("cashier", ["Fill 1"])])
    assert waiting_count(pit.person("401")) == 1


def test_someone_with_two_roles_is_not_asked_for_a_second_place(house, pit, due):
    house.add_person("204", Role.INSPECTOR, Role.DEALER)
    opening = pit.open("AR1", sign=False)
    assert due("204") == [("dealer", ["Opening sheet 1"])]
    pit.sign(opening, "dealer", "204")
    assert due("204") == []


def test_a_place_kept_for_one_person_waits_for_nobody_else(pit, due):
    pit.open("AR1", sign=False, dealer=pit.person("302"))
    assert (due("301"), due("302")) == ([], [("dealer", ["Opening sheet 1"])])


def test_forms_of_one_kind_are_one_round_and_the_oldest_round_comes_first(pit, due):
    pit.start_day()
    floats = [pit.issue_float("AR1", sign=False)]
    pit.open("BJ1")
    pit.sign(pit.fill("BJ1", {25: 20}, sign=False), "pit_boss", "101")
    floats.append(pit.issue_float("AR2", sign=False))
    assert due("401") == [("cashier", ["Float issue 1", "Float issue 3"]), ("cashier", ["Fill 1"])]
    address = links("401", "/waiting/")["Read and sign both"]
    assert address == f"/sign/?records={floats[0].pk},{floats[1].pk}&place=cashier&next=/waiting/"


def test_two_closing_sheets_wait_together_and_only_once_they_agree(pit, due):
    pit.open("AR1")
    pit.write("AR1", "closing_sheet", pit.par("AR1"), "101")
    assert due("301") == []
    pit.write("AR1", "chip_summary", pit.par("AR1"), "201")
    assert due("301") == [("dealer", ["Closing sheet 1", "Chip summary 1"])]


def test_the_count_team_is_given_its_boxes_and_no_figure_from_the_clicker(pit):
    pit.open("AR1")
    pit.click("AR1", 4321)
    assert "Box AR1-1" not in words("801", "/waiting/")
    pit.close("AR1")
    assert links("801", "/waiting/")["Count"].startswith(f"/do/soft-count/?box={pit.boxes('AR1')[0].pk}&")
    assert "321" not in words("801", "/waiting/")
    pit.soft_count("AR1", {100: 40})
    assert "Nothing is waiting for you" in words("801", "/waiting/")


def test_a_manager_is_offered_a_day_once_its_counts_are_in_and_until_it_is_signed_off(pit):
    pit.open("AR1")
    pit.close("AR1")
    assert "Sign off" not in links("701", "/waiting/")
    pit.soft_count("AR1", {})
    assert links("701", "/waiting/")["Sign off"].startswith("/do/sign-off/?day=2026-03-14&")
    assert "Sign off" not in links("101", "/waiting/")
    pit.sign_off()
    assert "Sign off" not in links("701", "/waiting/")


def test_a_manager_is_shown_a_held_wheel(pit):
    pit.record_seals("AR2", "004473", "004474")
    pit.start_day()
    for _ in range(2):
        pit.unseal("AR2", "004473", "004479")
    assert links("601", "/waiting/")["Clear hold"].startswith("/do/seal-clearance/?table=AR2&")


def test_a_notice_is_acknowledged_once_and_only_by_those_it_is_for(pit):
    pit.open("AR1")
    pit.void(pit.fill("AR1", {25: 20}), reason="<b>Wrong table</b>")
    (notice,) = pit.exceptions()
    address, sent = f"/waiting/notices/{notice.pk}/", {"note": "Seen", "_key": "double-tap", OWN_PIN: PIN}
    assert "<b>Wrong table</b>" in words("701", "/waiting/")
    assert signed_in("801").post(address, sent).status_code == 404
    assert "does not hold that role" in text_of(signed_in("101").post(address, sent, follow=True))

    for _ in range(2):
        assert "Acknowledged." in text_of(signed_in("701").post(address, sent, follow=True))
    assert "already acknowledged" in text_of(signed_in("601").post(address, sent, follow=True))
    assert list(Acknowledgement.objects.values_list("by__number", "note")) == [("701", "Seen")]
    assert "Wrong table" not in words("601", "/waiting/")
