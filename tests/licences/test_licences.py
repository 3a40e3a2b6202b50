"""Recording licences, the warnings before they lapse, and the house's own numbers."""

from datetime import date

import pytest

from casino.records.models import Notice
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from office.reports.exports.files import export
from tables.licences.operations import warn_of_licences
from tests.api.caller import Caller, signed_in, signer
from tests.clock import set_clock
from tests.licences.office import license_until
from tests.pages.posting import by, visit
from tests.pit import DAY
from tests.reports.reading import sheet, words


def test_the_latest_licence_stands_and_none_is_voided(pit):
    license_until(pit, "301", date(2030, 1, 1))
    suspension = license_until(pit, "301", DAY)
    assert pit.person("301").licence_expires == DAY
    with pytest.raises(Refused, match="Enter the licence again"):
        pit.void(suspension)
    assert verify().findings == []


def test_what_cannot_be_a_licence_is_refused(pit):
    pit.admit_visitor()
    for number, more in [("301", {"issued": date(2027, 1, 1)}), ("V1", {})]:
        with pytest.raises(Invalid):
            license_until(pit, number, DAY, **more)
    with pytest.raises(Invalid, match="Check the year"):
        license_until(pit, "301", date(2620, 1, 1))
    with pytest.raises(Forbidden):
        license_until(pit, "301", DAY, by="101")


def test_managers_are_warned_once_at_60_days_at_30_and_when_it_has_lapsed(pit):
    license_until(pit, "301", date(2026, 5, 31))
    warned = []
    for month, day in [(3, 31), (4, 1), (4, 2), (4, 30), (5, 1), (5, 31), (6, 1), (6, 2)]:
        before = Notice.objects.filter(kind="licence").count()
        warn_of_licences(pit.now.replace(month=month, day=day))
        warned += [(month, day)] * (Notice.objects.filter(kind="licence").count() - before)
    assert warned == [(4, 1), (5, 1), (6, 1)]
    text = "The licence of Faraji Said (301) runs to 31 May 2026"
    assert [text in visit(number, "/waiting/").text for number in ("701", "601", "101")] == [
        True,
        True,
        False,
    ]


def test_by_page_and_api(pit, monkeypatch):
    set_clock(monkeypatch, lambda: pit.now)
    api, form = Caller(), "/do/staff-licence/?staff=301"
    stale = visit("701", form)
    visit("601", form).send(by("601"), number="<i>7", expires="2026-03-24")
    assert stale.send(by("701"), number="8", expires="2030-01-01").status == 409
    api.post("601", "staff-licences", staff="302", number="9", expires="2026-03-13", signer=signer("601"))
    license_until(pit, "303", DAY)
    listed = [(row["staff"], row["number"], row["lapsed"]) for row in api.rows("101", "licences")]
    assert listed[:3] == [("302", "9", True), ("303", "GB-303", False), ("301", "<i>7", False)]
    assert listed[3][1:] == (None, False)
    page = visit("101", "/licences/")
    assert all(each in page.text for each in ("Lapsed", "Ends today", "Ends in 10 days", "None recorded"))
    assert "<i>7" not in page.html


def test_the_houses_own_numbers_are_on_its_reports_as_they_were_at_sign_off(pit):
    visit("701", "/do/change-house/").send(licence_number="GB/0042", tax_number="00-123")
    pit.start_day()
    record = license_until(pit, "301", DAY)
    pit.sign_off()
    printed = [signed_in("701").get(f"/records/{record.pk}/pdf/").content]
    pit.house.change(licence_number="GB/0099")
    for pdf in [*printed, export(pit.day(), kind="pdf")]:
        assert "Licence GB/0042 · Tax no. 00-123" in words(pdf)
    about = {row["report"]: row["value"] for row in sheet(export(pit.day(), kind="xlsx"), "Report")}
    assert (about["Licence number"], about["Tax number"]) == ("GB/0042", "00-123")
