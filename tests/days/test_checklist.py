"""What stands before a sign-off is a checklist, and each line leads to its remedy."""

from html import unescape
from re import findall

from tests.api.caller import Caller, signed_in
from tests.clock import set_clock
from tests.pages.posting import by, visit
from tests.pit import DAY

SIGN_OFF = f"/do/sign-off/?day={DAY}"


def remedies(number, address=SIGN_OFF):
    checklist = signed_in(number).get(address).text.partition('class="checks"')[2].partition("</ul>")[0]
    return {label: unescape(url) for url, label in findall('href="([^"]+)">([^<]+)<', checklist)}


def test_each_thing_left_leads_to_a_page_that_does_it_and_then_back(pit):
    pit.open("AR1")
    pit.open("BJ1")
    fill = pit.fill("AR1", {25: 20}, sign=False)
    pit.close("BJ1", pit.par("BJ1") | {25: 100})
    refused = visit("701", SIGN_OFF)
    assert refused.status == 409
    for line in ("1 table is still open", "1 form is to be signed or voided", "1 drop box is not counted"):
        assert line in refused.text
    found = remedies("701")
    assert {label: url.partition("?")[0] for label, url in found.items()} == {
        "Close AR1": "/do/closing/",
        "Fill 1 (AR1)": fill.get_absolute_url(),
        f"Count box {pit.boxes('BJ1')[0]}": "/do/soft-count/",
        "Re-seal cards (BJ1)": "/do/card-check/",
        "Exchange to par (BJ1)": "/do/exchange/",
    }
    assert remedies("101", f"/days/{DAY}/").keys() == found.keys()
    assert list(remedies("901", f"/days/{DAY}/")) == ["Go to AR1", "Fill 1 (AR1)"]
    pit.finish(fill)
    for url in found.values():
        assert url.endswith("next=/do/sign-off/%3Fday%3D2026-03-14")
        assert visit("701", url).status == 200, url


def test_several_open_tables_are_closed_in_one_round(pit):
    pit.open("AR1")
    pit.open("BJ1")
    page = visit("701", remedies("701")["Close 2 tables together"])
    assert (page.status, "AR1" in page.text, "BJ1" in page.text) == (200, True, True)


def test_a_table_whose_pit_has_moved_on_is_counted_into_the_next_day(pit):
    pit.open("AR1")
    pit.hand_over()
    pit.shift_count("AR1")
    pit.at(15, 12)
    pit.hand_over()
    assert remedies("701")["Count AR1"].startswith("/do/shift-count/?table=AR1&")


def test_what_would_become_an_exception_is_offered_above_the_form(pit):
    pit.open("AR1")
    pit.close("AR1")
    form = visit("701", SIGN_OFF)
    assert (form.status, "No table is still open" in form.text) == (200, True)
    assert remedies("701")["Seal wheel (AR1)"].startswith("/do/seal-placing/?table=AR1&")

    pit.open("BJ1")
    late = form.send(by("701"), acknowledged=form.options["acknowledged"])
    assert (late.status, "1 table is still open Close BJ1" in late.text) == (409, True)


def test_the_api_still_answers_in_sentences(pit):
    pit.open("AR1")
    sentence = "AR1 is still open. Close it, or count it into the next day."
    assert Caller().get("701", f"days/{DAY}/sign-off")["obstacles"] == [sentence]


def test_a_day_that_is_not_played_or_is_signed_off_says_so(pit, monkeypatch):
    set_clock(monkeypatch, lambda: pit.now)
    pit.start_day()
    assert remedies("701") == {"Pit board": "/board/"}
    pit.open("AR1")
    pit.close("AR1")
    pit.sign_off()
    assert "14 March 2026 has already been signed off" in visit("701", SIGN_OFF).text
