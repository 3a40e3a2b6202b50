"""What is on the paper."""

import io
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.urls import reverse
from django.utils.safestring import mark_safe
from pypdf import PdfReader

from casino.house.models import House
from casino.records.models import Print
from casino.records.record_types import RECORD_TYPES
from casino.web import pdf, typesetter
from casino.web.pdf import Printout
from office.reports import operations
from office.reports.exports import printouts
from office.reports.exports.files import export
from office.reports.queries import records
from office.reports.queries.days import find_shift
from office.reports.queries.reports import build_report
from office.setup.operations.staff import change_staff
from tables.logbook.models import MAX_ACCOUNT
from tests.logbook import desk
from tests.reports.reading import pages, signed_in, words

# Unicode keeps this plane for private use, so no font that a machine might have draws it.
NO_FONT = "\U0010fffd"


def alone(pit, record):
    return operations.print_record(pit.fresh(record), by=pit.person("701")).pdf()


def with_heading(html):
    return Printout(
        "reports/paper/blank.html", House.get(), "Test", "1:abc", {"blank": {"title": mark_safe(html)}}
    )


@pytest.mark.parametrize(("name", "size"), [("A4", (595, 842)), ("Letter", (612, 792))])
@pytest.mark.slow
def test_a_pdf_is_pdf_a_on_the_paper_of_the_house(house, name, size):
    house.change(paper=name)
    document = PdfReader(io.BytesIO(printouts.print_blank(RECORD_TYPES["fill"]).pdf()))
    box, metadata = document.pages[0].mediabox, document.xmp_metadata
    assert (round(box.width), round(box.height)) == size
    assert (metadata.pdfaid_part, metadata.pdfaid_conformance) == ("3", "B")


@pytest.mark.slow
def test_every_blank_form_is_one_page_with_its_places_and_a_space_for_its_number(house):
    house.change(paper="Letter")
    for form in records.blank_forms():
        (page,) = pages(printouts.print_blank(form).pdf())
        assert all(text in page for text in (form.title, "Paper number", *(p.label for p in form.slots)))


def test_a_void_and_a_reprint_are_marked(pit):
    pit.open("AR1")
    fill = pit.fill("AR1", {25: 80, 100: 20})
    first = words(alone(pit, fill))
    assert all(
        text in first for text in ("Fill 1", "IN EFFECT", "25 80 2,000.00", "4,000.00", "Joyce Massawe")
    )
    assert "REPRINT" not in first

    pit.void(fill, reason="Wrong table", by="401")
    second = words(alone(pit, fill))
    assert all(text in second for text in ("VOID", "Wrong table", "REPRINT", "Copy 2"))


def test_a_blind_sheet_and_a_seal_in_place_are_not_printed(pit):
    pit.open("AR1")
    sheet = pit.write("AR1", "closing_sheet", pit.par("AR1") | {25: 7391}, "101")
    text = words(alone(pit, sheet))
    assert "blind count" in text
    assert "7,391" not in text
    assert "206,475" not in text
    assert "K04471" not in words(alone(pit, pit.record_seals("AR2", "K04471", "K04472")))


@pytest.mark.slow
def test_300_seal_entries_and_very_long_reasons_keep_their_last_words_and_signatures(pit):
    pit.open("AR1")
    pit.record_seals("AR2", "S0")
    for number in range(150):
        pit.unseal("AR2")
        pit.seal("AR2", f"S{number + 1}")
    tall = "line\n" * 250 + "w" * 700 + " the very last words"
    voiding = pit.void(pit.fill("AR1", {100: 1}), reason=tall, by="401")

    every = pages(export(pit.day()))
    text = " ".join(every)
    assert text.count("Seal placing") == 150
    for form in ("seal placing", "seal removal"):
        assert re.search(rf"On each {form} below\.[^.]*Surveillance: Lucy Temba \(501\)", text)
    assert text.count("last words") == 2
    assert all(
        part in text
        for part in ("Not signed off", "Cashier or manager: Joyce Massawe (401)", "End of the report")
    )
    assert all("Form Where and when What it says" in page for page in every if "Seal placing" in page)
    single = pages(alone(pit, voiding))
    assert len(single) >= 3
    assert "the very last words" in " ".join(single)
    assert "Joyce Massawe" in single[-1].split("Signatures")[1]


@pytest.mark.slow
def test_the_longest_account_of_an_incident_stays_on_the_paper(pit):
    pit.open("AR1")
    desk.report(
        pit, account=f"{'Z' * 3000} {'a chip fell ' * 570}at last".ljust(MAX_ACCOUNT, "!"), table="AR1"
    )
    printout = printouts.report_printout(build_report(pit.day()))
    for page in typesetter.load().HTML(string=printout.html()).render().pages:
        texts = [box for box in page._page_box.descendants() if getattr(box, "text", "").strip()]
        assert max(box.position_x + box.width for box in texts) < page.width
    incidents = words(printout.pdf()).split("Incidents", 1)[1]
    assert incidents.count("Z") >= 3000
    assert "last" in incidents


@pytest.mark.parametrize("name", ["陳美玲", "عائشة"])
@pytest.mark.slow
def test_a_name_prints_or_the_pdf_says_which_font_is_missing(pit, name):
    change_staff(pit.house.act, staff=pit.person("401"), name=name)
    pit.start_day()
    printout = operations.print_record(pit.issue_float("AR1"), by=pit.person("701"))
    text, (_, without_a_font) = words(printout.pdf()), typesetter.render(printout.html(), ())
    for character in name:
        if ord(character) in without_a_font:
            assert f"[U+{ord(character):04X}]" in text.replace(" ", "")
            assert "apt install fonts-noto" in text
        else:
            assert character in text


def test_a_character_with_no_font_is_printed_as_its_number_with_what_to_install(house):
    text = words(with_heading(f"Ann {NO_FONT}").pdf())
    assert "Ann [U+10FFFD]" in text
    assert "fonts-noto-core" in text
    assert "fonts-noto" not in words(with_heading("Zoë − 25 × 4").pdf())


@pytest.mark.parametrize(
    ("character", "package"), [("陳", "cjk"), ("한", "cjk"), ("ก", "core"), ("🎲", "color-emoji")]
)
def test_the_font_advised_is_the_one_for_the_script(character, package):
    assert f"apt install fonts-noto-{package})" in pdf._font_advice([ord(character)])


@pytest.fixture
def listener():
    """A web server of the test's own, which notes what it is asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_markup_in_a_reason_stays_text_and_nothing_is_fetched(pit, listener, tmp_path):
    address, asked = listener
    (private := tmp_path / "private.txt").write_text("not for the report")
    markup = f'<img src="{address}/a.png"><link rel="attachment" href="{private.as_uri()}">'
    pit.open("AR1")
    pit.void(pit.fill("AR1", {100: 1}), reason=markup, by="401")
    escaped, let_through = export(pit.day()), with_heading(markup).pdf()

    assert "<img src=" in words(escaped)
    assert not any(PdfReader(io.BytesIO(content)).attachments for content in (escaped, let_through))
    assert asked == []


def test_without_pango_the_same_pages_print_from_the_browser(pit, short_day, client, no_pango, capsys):
    signed_in(client, pit.house, "701")
    for path, text in [
        (reverse("report", args=["2026-03-14", "pdf"]), "26,700.00"),
        (reverse("record-pdf", args=[pit.closing.pk]), "Closing sheet 1"),
        (reverse("blank-form", args=["fill"]), "Paper number"),
    ]:
        response = client.get(path)
        assert response["Content-Type"].startswith("text/html")
        assert all(part in response.text for part in (text, "apt install libpango", "Journal "))
    for kind in ("xlsx", "csv", "json"):
        assert client.get(reverse("report", args=["2026-03-14", kind])).status_code == 200
    for path in ("days/2026-03-14/report.pdf", f"records/{pit.closing.pk}/pdf/", "forms/fill/blank/"):
        response = client.get(f"/api/v1/{path}")
        assert (response.status_code, response.json()["code"]) == (503, "no_pango")
    assert Print.objects.get().copies == 1
    assert capsys.readouterr().out == ""


@pytest.mark.slow
def test_the_largest_figures_stay_on_the_page(pit):
    pit.house.add_currency("VND", 0, {500_000_000: "#ffffff"}, 10**9, [500_000_000])
    pit.house.add_table("B1", "other", "VND", par={500_000_000: 9000}, limits=(1, 10), packs=0)
    pit.open("B1")
    pit.fill("B1", {500_000_000: 9000})
    pit.credit("B1", {500_000_000: 3000})
    pit.close("B1")
    pit.soft_count("B1", {500_000_000: 2000})
    html = printouts.report_printout(build_report(pit.day(), shift=find_shift(pit.day(), "Early"))).html()
    for page in typesetter.load().HTML(string=html).render().pages:
        texts = [box for box in page._page_box.descendants() if getattr(box, "text", "").strip()]
        assert all(box.position_x + box.width < page.width - 40 for box in texts)


def test_a_box_with_nothing_but_plaques_says_so(pit):
    pit.open("AR1")
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.soft_count("AR1", {}, plaques={1000: 2})
    assert re.search(r"Plaques: 1,000\s×\s2", words(export(pit.day())))
