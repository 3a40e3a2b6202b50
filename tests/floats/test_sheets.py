from decimal import Decimal

import pytest

from casino.records.models import Notice, Record, Status
from casino.records.operations import KeyReused
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from casino.web.submissions import SUBMISSIONS
from floats.sheets import queries
from floats.sheets.operations.counts import open_table
from office.setup.operations.chips import add_denomination
from tests.pages.posting import visit
from tests.pit import faces

PAR = {1: 200, 5: 300, 25: 200, 100: 100, 500: 20}


def test_a_table_opens_only_with_its_seals_off_and_a_float(pit):
    pit.start_day()
    pit.record_seals("AR1", "1", "2")
    with pytest.raises(Refused, match="is sealed"):
        open_table(pit.act(), table=pit.table("AR1"), chips=faces(PAR))
    pit.unseal("AR1")
    with pytest.raises(Refused, match="without a float"):
        open_table(pit.act(), table=pit.table("AR1"), chips=faces(PAR))
    with pytest.raises(Refused, match="has no cards"):
        open_table(pit.act(), table=pit.table("BJ1"), chips=pit.par("BJ1"))


def test_a_float_goes_to_one_table_in_its_own_currency(pit):
    pit.start_day()
    one = pit.house.floats["1"]
    pending = pit.issue_float("AR1", sign=False)
    with pytest.raises(Refused, match="was first"):
        pit.issue_float("BJ1", float=one)
    pit.finish(pending)
    with pytest.raises(Refused, match="is out on AR1"):
        pit.issue_float("BJ1", float=one)
    with pytest.raises(Refused, match="in USD and AR2 in TZS"):
        pit.issue_float("AR2", float=pit.house.floats["2"])


def test_an_opening_sent_again_is_one_opening(pit):
    pit.prepare("AR1")

    def send(key, chips=PAR):
        return open_table(pit.act(key=key), table=pit.table("AR1"), chips=faces(chips))

    first = send("a")
    assert send("a") == first
    with pytest.raises(KeyReused):
        send("a", PAR | {1: 199})
    with pytest.raises(Refused, match=r"Amina Juma \(101\) was first, with Opening sheet 1"):
        send("b")
    pit.finish(first)
    with pytest.raises(Refused, match="already open"):
        send("c")
    assert send("a") == Record.objects.get(form="opening")


def test_expecting_20_chips_zero_is_short_blank_is_asked_for_and_1200_is_kept(pit):
    with pytest.raises(Invalid, match="Give a figure for the 500s"):
        pit.open("AR1", {1: 200, 5: 300, 25: 200, 100: 100})
    with pytest.raises(Invalid, match="500s: short 20"):
        pit.open("AR1", PAR | {500: 0})
    opening = pit.open("AR1", PAR | {500: 1200}, reason="As found")
    assert opening.pieces()[500_00] == 1200
    assert "AR1 opened with a difference (over 590,000.00; 500s: over 1,180)" in pit.exceptions()[0].text


def test_a_swap_of_chips_is_reported_although_the_total_is_right(pit):
    pit.open("AR1", PAR | {500: 19, 100: 105}, reason="Changed up")
    assert "(right in total; 500s: short 1, 100s: over 5)" in pit.exceptions()[0].text


def test_an_abandoned_opening_does_not_change_what_is_expected(pit):
    pit.house.change(rolling_float=True)
    pit.open("AR2")
    left = {1000: 0, 5000: 0, 25_000: 0, 100_000: 5}
    pit.close("AR2", left)
    pit.void(pit.open("AR2", left | {100_000: 4}, reason="Hurried", sign=False))
    assert queries.as_last_left(pit.table("AR2").float) == {100_000: 5}
    assert pit.open("AR2", left).pieces("expected") == {100_000: 5}
    assert [row.opening for row in pit.results().periods] == [16_800_000, 500_000]


@pytest.mark.both_databases
def test_a_float_of_900_chips_of_5_million_is_exact(pit):
    shilling = pit.house.currencies["TZS"]
    add_denomination(
        pit.house.act, currency=shilling, kind="chip", value=Decimal(5_000_000), colour="#000000"
    )
    pit.house.add_table("AR9", currency="TZS", par={5_000_000: 900})
    pit.open("AR9")
    pit.fill("AR9", {5_000_000: 900})
    pit.close("AR9", {5_000_000: 1799})
    pit.soft_count("AR9", {})
    (row,) = pit.results().tables
    assert (row.opening, row.fills, row.closing, row.win) == (
        4_500_000_000,
        4_500_000_000,
        8_995_000_000,
        -5_000_000,
    )
    assert verify().findings == []


class TestBlindClose:
    @pytest.fixture(autouse=True)
    def _open(self, pit):
        pit.open("AR1")

    def test_the_first_sheet_is_hidden_and_unsignable_until_the_second_is_in(self, pit):
        sheet = pit.fresh(pit.write("AR1", "closing_sheet", PAR, "101"))
        assert sheet.visible_amount is None
        with pytest.raises(Refused, match="chip summary is not in yet"):
            pit.sign(sheet, "dealer", "301")
        with pytest.raises(Refused, match="is closing"):
            pit.click("AR1", 100)
        pit.write("AR1", "chip_summary", PAR, "201")
        assert pit.fresh(sheet).visible_amount == 26_700_00

    def test_one_person_does_not_write_both(self, pit):
        pit.write("AR1", "closing_sheet", PAR, "101")
        with pytest.raises(Refused, match="Someone else makes the second count"):
            pit.write("AR1", "chip_summary", PAR, "101")

    def test_an_inspector_does_not_write_the_closing_sheet(self, pit):
        with pytest.raises(Forbidden):
            pit.write("AR1", "closing_sheet", PAR, "201")

    def test_a_disagreement_names_the_values_and_each_wrong_sheet_is_replaced(self, pit):
        sheet = pit.write("AR1", "closing_sheet", PAR | {25: 187, 5: 1}, "101")
        summary = pit.write("AR1", "chip_summary", PAR | {25: 178}, "201")
        with pytest.raises(Refused, match="disagree on the 25s and the 5s"):
            pit.sign(sheet, "dealer", "301")
        with pytest.raises(Refused, match="override"):
            pit.write("AR1", "chip_summary", PAR | {25: 187}, "202", replaces=summary)
        pit.write("AR1", "chip_summary", PAR | {25: 187}, "201", replaces=summary)
        right = pit.write("AR1", "closing_sheet", PAR | {25: 187}, "101", replaces=sheet)
        pit.finish(right)
        assert [pit.fresh(wrong).status for wrong in (sheet, summary)] == [Status.VOID, Status.VOID]
        assert right.replaces == sheet
        assert pit.results().tables[0].closing == 26_375_00
        assert pit.exceptions()[0].text == "Chip summary 1 (AR1) is void: Chip summary 2 replaces it."
        assert "the 25s are 187, not 178" in pit.fresh(summary).standing.voided_by.visible_reason
        assert "the 5s are 300, not 1" in pit.exceptions()[1].text
        assert verify().findings == []

    def test_figures_cannot_be_guessed_by_recounting_and_sheets_that_never_agree_are_voided(self, pit):
        sheet = pit.write("AR1", "closing_sheet", PAR | {500: 9}, "101")
        guess = None
        for pieces in (5, 6, 7, 8):
            assert not Notice.objects.filter(kind="recounts").exists()
            guess = pit.write("AR1", "chip_summary", PAR | {500: pieces}, "201", replaces=guess)
        with pytest.raises(Refused, match=r"3 recounts.*Void both"):
            pit.write("AR1", "chip_summary", PAR | {500: 9}, "201", replaces=guess)
        alert = Notice.objects.get(kind="recounts")
        assert alert.is_for(pit.person("601"))
        assert alert.is_for(pit.person("501"))
        screen = visit("201", guess)
        assert not [link for link in screen.links if f"replaces={guess.pk}" in link]
        assert [link for link in screen.links if "/do/void/" in link]

        pit.void(guess, by="101")
        assert (pit.table("AR1").phase, pit.fresh(sheet).visible_amount) == ("open", None)
        pit.close("AR1", second="202")
        assert (pit.table("AR1").phase, pit.fresh(sheet).visible_amount) == ("closed", 21_200_00)

    def test_those_who_counted_are_those_who_sign(self, pit):
        sheet = pit.close("AR1", sign=False)
        with pytest.raises(Refused, match="finishes it"):
            pit.sign(sheet, "inspector", "202")

    def test_an_abandoned_sheet_stays_hidden_until_the_table_has_been_counted(self, pit):
        sheet = pit.write("AR1", "closing_sheet", PAR, "101")
        pit.void(sheet)
        assert pit.table("AR1").phase == "open"
        assert pit.fresh(sheet).visible_amount is None
        pit.close("AR1")
        assert pit.fresh(sheet).visible_amount == 26_700_00

    def test_a_second_close_is_told_who_closed_it(self, pit):
        pit.close("AR1")
        with pytest.raises(Refused, match=r"AR1 is closed. Amina Juma \(101\) was first"):
            pit.close("AR1", boss="102")

    def test_in_a_small_house_the_dealer_writes_the_summary(self, pit):
        pit.house.change(signers="small")
        assert pit.close("AR1", second="301").place_codes == "dealer pit_boss"
        assert pit.exceptions() == []


class TestExchange:
    CLOSED_AT = {1: 214, 5: 322, 25: 187, 100: 96, 500: 9}

    @pytest.fixture(autouse=True)
    def closing(self, pit):
        pit.open("AR1")
        pit.click("AR1", 7000)
        return pit.close("AR1", self.CLOSED_AT)

    def test_what_is_proposed_restores_par_and_changes_no_result(self, pit):
        exchange = pit.exchange("AR1")
        assert exchange.pieces("excess") == {1_00: 14, 5_00: 22}
        assert exchange.pieces("issued") == {25_00: 13, 100_00: 4, 500_00: 11}
        assert pit.results().tables[0].win == (7000 + 20_599 - 26_700) * 100
        assert pit.table("AR1").float is None

    def test_a_float_left_off_par_is_expected_so(self, pit):
        pit.exchange("AR1", {1: 14, 5: 22}, {25: 13, 100: 4})
        pit.open("AR1", PAR | {500: 9})
        assert pit.exceptions() == []

    def test_it_happens_once_and_hands_in_no_more_than_was_counted(self, pit):
        with pytest.raises(Invalid, match="more 500s than"):
            pit.exchange("AR1", {500: 10})
        pit.exchange("AR1", and_return=False)
        with pytest.raises(Refused, match="already dealt with"):
            pit.exchange("AR1")

    def test_a_rolling_float_has_none(self, pit):
        assert queries.awaiting_exchange() == {pit.table("AR1").pk}
        pit.house.change(rolling_float=True)
        assert queries.awaiting_exchange() == set()
        with pytest.raises(Refused, match="Floats roll"):
            pit.exchange("AR1")

    def test_a_corrected_closing_leaves_the_chips_that_moved_and_shows_a_variance(self, pit, closing):
        exchange = pit.exchange("AR1")
        pit.open("AR1", PAR)
        correction = pit.correct(closing, self.CLOSED_AT | {100: 98})
        assert correction.place_codes == "manager witness"
        assert pit.fresh(closing).status == pit.fresh(closing).standing.partner.status == Status.VOID
        assert pit.fresh(exchange).status == Status.IN_EFFECT
        assert pit.results().periods[0].closing == 20_799_00
        assert any("(short 200.00; 100s: short 2)" in notice.text for notice in pit.exceptions())

    def test_a_count_in_effect_cannot_be_voided(self, pit, closing):
        with pytest.raises(Refused, match="a manager corrects it"):
            pit.void(closing)


def test_the_closing_page_proposes_those_at_the_table_and_not_the_first_counter(pit):
    def proposed():
        page = SUBMISSIONS["closing"].page_options(pit.person("601"), {"table": pit.table("AR1")})
        return [number for number, _ in page.choices["signer"]]

    pit.open("AR1", sign={"dealer": "303", "inspector": "203"})
    assert proposed()[:3] == ["101", "203", "303"]
    pit.write("AR1", "closing_sheet", PAR, "101")
    assert proposed() == ["203", "303", "201", "202", "301", "302", "102"]
