import io
import re
from html import unescape

import pytest
import segno
from pypdf import PdfReader

from casino import code128
from office.setup.exports import WIDTH, badges_printout
from office.setup.operations.staff import change_staff
from tests.api.caller import signed_in
from tests.pages.posting import visit
from tests.reports.reading import pages

BADGES = "/setup/staff/badges.pdf"


def test_a_barcode_is_a_start_the_text_a_check_symbol_and_a_stop():
    # D - 1 2 are the values 36, 13, 17 and 18. (104 + 36 + 2 × 13 + 3 × 17 + 4 × 18) mod 103 is 83.
    expected = "211214 112313 122132 123221 223211 114212 2331112"
    assert "".join(map(str, code128.widths("D-12"))) == expected.replace(" ", "")


def test_every_symbol_is_its_own_with_eleven_modules_and_an_even_number_in_its_bars():
    assert len(set(code128.SYMBOLS)) == 105
    for symbol in code128.SYMBOLS:
        widths = list(map(int, symbol))
        assert (sum(widths), sum(widths[::2]) % 2) == (11, 0), symbol


@pytest.mark.parametrize("text", ["", "é", "1\n"])
def test_what_code_set_b_lacks_is_refused(text):
    with pytest.raises(ValueError, match="cannot hold"):
        code128.widths(text)


def test_both_codes_hold_the_staff_number_alone_and_the_longest_keeps_its_quiet_zones(house):
    number = "Ab-3456789.123456_89"
    html = badges_printout([house.add_person(number, "dealer", name="<b>Zoë</b>")]).html()
    assert "&lt;b&gt;Zoë&lt;/b&gt;" in html
    assert segno.make_qr(number, error="q").svg_data_uri(border=0) in unescape(html)
    width, modules = re.search(r'width: ([\d.]+)mm" viewBox="0 0 (\d+) 1"', html).groups()
    drawn = ["0"] * int(modules)
    for start, wide in re.findall(r"M(\d+) 0h(\d+)", html):
        drawn[int(start) : int(start) + int(wide)] = "1" * int(wide)
    assert [len(run) for run in re.findall("1+|0+", "".join(drawn))] == code128.widths(number)
    module = float(width) / int(modules)
    assert module >= 0.25
    assert (WIDTH - float(width)) / 2 >= 10 * module


@pytest.mark.slow
def test_a_manager_prints_everyone_who_works_here_eight_to_a_sheet(house):
    leaver = house.staff["303"]
    change_staff(house.act, staff=leaver, active=False)
    assert BADGES in visit("701", "/setup/staff/").links
    pdf = signed_in("701").get(BADGES).content
    first, second = pages(pdf)
    assert "Bahari Casino Amina Juma Pit boss 101" in first
    assert [each.count("Bahari Casino") for each in (first, second)] == [8, 8]
    assert leaver.name not in first + second
    assert round(PdfReader(io.BytesIO(pdf)).pages[0].mediabox.width) == 595

    (cashiers,) = pages(signed_in("701").get(f"{BADGES}?q=cashier").content)
    assert re.findall(r"\d+", cashiers) == ["401", "402"]
    person = house.staff["201"]
    (link,) = (each for each in visit("701", f"/setup/staff/{person.pk}/").links if BADGES in each)
    (own,) = pages(signed_in("701").get(link).content)
    assert re.findall(r"\d+", own) == ["201"]


def test_a_leaver_gets_no_badge(house):
    leaver = change_staff(house.act, staff=house.staff["303"], active=False)
    for query in (f"staff={leaver.pk}", "show=left", "q=nobody"):
        refused = visit("701", f"{BADGES}?{query}")
        assert (refused.status, "no badge to print" in refused.text) == (409, True)
    assert visit("701", f"{BADGES}?staff=x").status == 400
