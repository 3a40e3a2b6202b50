import io

from pypdf import PdfReader

from casino.records.models import Record
from tests.api.caller import Caller
from tests.clock import set_clock
from tests.disputes.desk import BOTH, Desk
from tests.logbook import desk
from tests.pages.posting import visit


def estimates():
    found = Record.objects.filter(form="hourly_estimate").order_by("pk")
    return list(found.values_list("table__name", "amount"))


def test_every_table_is_read_in_one_pass_which_is_saved_once_and_skips_the_blanks(pit):
    for table in ("AR1", "BJ1", "AR2"):
        pit.open(table)
    page, typed = visit("101", "/hourly/"), {"readings.AR1": "27,000", "readings.AR2": "16 500 000"}
    saved = page.send(typed)
    page.send(typed)
    assert estimates() == [("AR1", 27_000_00), ("AR2", 16_500_000)]
    for said in ("Saved 2 readings", "Total USD +300", "1 left out", "Total TZS −300,000"):
        assert said in saved.text


def test_a_refused_pass_saves_nothing_and_keeps_what_was_typed(pit):
    pit.open("AR1")
    pit.open("BJ1")
    page = visit("201", "/hourly/")
    assert "at least one table" in page.send().text
    refused = page.send({"readings.AR1": "26,000", "readings.BJ1": "lots"})
    assert (refused.status, refused["readings.AR1"], refused["readings.BJ1"]) == (400, "26,000", "lots")
    pit.close("BJ1")
    refused = refused.send({"readings.BJ1": "11000"})
    assert "BJ1 is now closed" in refused.text
    assert "BJ1 is closed" in refused.send().text
    assert "negative" in refused.send({"readings.AR1": "-5", "readings.BJ1": ""}).text
    assert estimates() == []
    refused.send({"readings.BJ1": ""})
    assert estimates() == [("AR1", 26_000_00)]
    assert visit("501", "/hourly/").send({"readings.AR1": "1"}).status == 403


def busy_table(pit):
    pit.open("AR1")
    for amount in (1000, 2000):
        pit.click("AR1", amount)
    pit.fill("AR1", {25: 80})
    pit.void(pit.fill("AR1", {25: 20}))
    pit.credit("AR1", {100: 5})
    pit.at(14, 13)
    desk.read(pit, "AR1", 25_977)
    desk.no_spin(pit, "AR1")
    return f"/hourly/tables/{pit.table('AR1').pk}/"


def test_the_report_sheet_gathers_the_tables_day(pit):
    address = busy_table(pit)
    sheet = Caller().get("101", "table-report", table="AR1")
    # 3,000 + 500 − 2,000 + 25,977 − 26,700
    assert [(n["title"], n["amount"], n["drop"], n["result"]) for n in sheet["periods"][0]["lines"]] == [
        ("Opening sheet 1", "26700.00", "0.00", None),
        ("2 clicker entries", "3000.00", "3000.00", None),
        ("Fill 1", "2000.00", "3000.00", None),
        ("Credit 1", "500.00", "3000.00", None),
        ("Hourly estimate 1", "25977.00", "3000.00", "777.00"),
    ]
    page = visit("101", address)
    printed = " ".join(
        p.extract_text() for p in PdfReader(io.BytesIO(page.client.get(f"{address}pdf/").content)).pages
    )
    for text in (page.text, printed):
        assert "+777.00" in text
        assert "No-spin at AR1: The ball left the wheel" in text
    assert visit("101", f"/hourly/tables/{pit.table('BJ1').pk}/").status == 404


def test_the_report_sheet_notes_incidents_disputes_lids_and_boxes_but_not_money(pit):
    pit.open("AR1")
    pit.fill("AR1", {25: 20})
    noted = [
        desk.no_spin(pit, "AR1"),
        Desk(pit).open(**BOTH),
        pit.change_box("AR1"),
        pit.lid("AR1", locked=True),
    ]
    sheet = Caller().get("101", "table-report", table="AR1")
    assert [each["record"] for each in sheet["noted"]] == [record.pk for record in noted]


def test_an_inspector_sees_floats_and_drop_but_no_results(pit):
    address, api = busy_table(pit), Caller()
    for page in ("/hourly/", "/hourly/?show=result", address):
        text = visit("201", page).text
        assert ("25,977" in text, "777" in text) == (True, False)
    for route, filters in (("hourly", {}), ("table-report", {"table": "AR1"})):
        assert "'777.00'" in str(api.get("101", route, **filters))
        assert "'777.00'" not in str(api.get("201", route, **filters))


def test_the_api_takes_a_pass_and_its_fill_can_be_asked_for_as_it_is_given(pit):
    pit.open("AR1")
    pit.open("AR2")
    api, readings = Caller(), [{"table": "AR1", "amount": "10680"}, {"table": "AR2", "amount": "16800001"}]
    assert len(api.post("201", "hourly-passes", readings=readings)["records"]) == 2
    totals = api.get("101", "hourly", day="2026-03-14", pit="Main")["totals"]
    assert [(t["currency"], t["hours"][-1]["result"]) for t in totals] == [("USD", "-16020.00"), ("TZS", "1")]
    low, level = api.rows("201", "float-estimates")
    assert (low["low"], level["low"], level["fill"]) == (True, False, {})
    assert "AR1 is running low" in visit("101", "/hourly/").text
    assert api.post("101", "fills", table="AR1", chips=low["fill"])["amount"] == "20020.00"
    assert "A fill of 20,020 is on its way" in visit("101", "/hourly/").text
    for filters in ({"date": "2026-03-14"}, {"day": "soon"}, {"pit": "Attic"}):
        api.get("101", "hourly", 400, **filters)


def turning(pit):
    """AR1 has been counted into the 15th. BJ1 and AR2 are still in the 14th."""
    for table in ("AR1", "BJ1", "AR2"):
        pit.open(table)
    pit.hand_over()
    pit.shift_count("AR1")
    pit.shift_count("AR1")


def test_readings_saved_while_the_day_is_turning_show_under_their_day(pit, monkeypatch):
    turning(pit)
    set_clock(monkeypatch, lambda: pit.now)
    saved = visit("101", "/hourly/").send({"readings.BJ1": "11,650", "readings.AR2": "16 500 000"})
    assert "Total USD +450" in saved.text
    assert "Saved 2 readings for 14 March 2026." in saved.text
    old, _, new = saved.text.partition("Table")[2].partition("15 March 2026")
    # Against pars of 11,200 and 16,800,000.
    assert ("+450" in old, "−300,000" in old, "BJ1" in new) == (True, True, False)

    saved = saved.send({"readings.AR1": "26,000", "readings.BJ1": "11,300"})
    assert "Saved 1 reading for 14 March 2026 and 1 reading for 15 March 2026." in saved.text
    old, _, new = saved.text.partition("Table")[2].partition("15 March 2026")
    assert ("+100" in old, "−700" in old, "Total USD −700" in new) == (True, False, True)


def test_a_reading_typed_under_one_day_is_shown_in_the_day_that_its_table_has_reached(pit):
    turning(pit)
    page = visit("101", "/hourly/?day=2026-03-14")
    pit.shift_count("BJ1")
    pit.shift_count("BJ1")
    overtaken = page.send({"readings.BJ1": "11,650"})
    assert "BJ1 is now in a new period, in Early, 15 March 2026" in overtaken.text
    saved = overtaken.send()
    assert "+450" in saved.text
    assert "Saved 1 reading for 15 March 2026." in saved.text
