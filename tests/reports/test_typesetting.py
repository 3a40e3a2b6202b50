"""Whatever people write or attach, its PDF is PDF/A and reads the right way round."""

import io
import re

import pytest
from PIL import Image
from pypdf import PdfReader

from casino.web import pdf, typesetter
from office.reports import operations
from office.reports.exports.files import export
from tables.disputes.exports import case_printout
from tests.disputes.desk import Desk
from tests.logbook import desk
from tests.reports.reading import words

pytestmark = pytest.mark.slow

# DejaVu has none of these, so they come from the colour font.
EMOJI = "🧿🧩🦄🧲"


@pytest.fixture
def incident(pit):
    """The printout of an incident with this account."""
    pit.open("AR1")
    return lambda account: operations.print_record(desk.report(pit, account=account), by=pit.person("701"))


@pytest.fixture
def drawn_here(monkeypatch):
    """In this process, where the test can watch."""
    typesetter.load()
    monkeypatch.setattr(pdf, "renderer", lambda worker: typesetter.render)


def pictures(content):
    """Every picture in a PDF, and every picture's mask."""
    pages = PdfReader(io.BytesIO(content)).pages
    drawn = {ref.idnum: ref.get_object() for page in pages for ref in page["/Resources"]["/XObject"].values()}
    found = [each for each in drawn.values() if each["/Subtype"] == "/Image"]
    return found + [each["/SMask"] for each in found if "/SMask" in each]


def as_drawn(content):
    """The letters of the first page as they stand, from left to right. A reader would put them in order."""
    page, letters, drawn = PdfReader(io.BytesIO(content)).pages[0], {}, ""
    for operands, operator in page.get_contents().operations:
        if operator == b"Tf":
            table = page["/Resources"]["/Font"][operands[0]]["/ToUnicode"].get_data().decode()
            pairs = re.findall(r"<(\w{4})> <(\w+)>", table.partition("beginbfchar")[2])
            letters = {glyph: bytes.fromhex(text).decode("utf-16-be") for glyph, text in pairs}
        elif operator == b"TJ":
            glyphs = b"".join(part.original_bytes for part in operands[0] if hasattr(part, "original_bytes"))
            drawn += "".join(letters.get(glyph, "") for glyph in glyphs.hex(" ", 2).split())
    return drawn


def test_no_photo_or_colour_emoji_asks_to_be_smoothed(pit):
    """ISO 19005-3, 6.2.8: if an image has the Interpolate key, its value shall be false."""
    pit.open("AR1")
    dispute = Desk(pit).open(player_account=f"Paid short {EMOJI[0]}")
    Desk(pit).attach(dispute)
    found = pictures(case_printout(dispute.pk, by=pit.person("701")).pdf())
    assert len(found) == 3, "the photo, the emoji and its mask"
    assert [each["/Interpolate"].value for each in found] == [False] * 3


@pytest.mark.usefixtures("drawn_here")
def test_4000_emoji_are_all_printed_and_each_picture_is_made_once(incident, monkeypatch):
    printout, made, save = incident(EMOJI * 1000), [], Image.Image.save
    monkeypatch.setattr(Image.Image, "save", lambda *given, **more: made.append(1) or save(*given, **more))
    content = printout.pdf()
    assert min(words(content).count(emoji) for emoji in EMOJI) >= 1000
    # Each is encoded whole, and then as its colours and its mask.
    assert len(made) == 3 * len(EMOJI)


@pytest.mark.parametrize(
    "piece", ["Z", "aбאα", "Q" + "\u0301" * 5, "Z\xad"], ids=["word", "scripts", "marks", "soft hyphens"]
)
@pytest.mark.usefixtures("drawn_here")
def test_the_work_of_a_report_grows_with_its_text_and_not_with_its_square(pit, incident, monkeypatch, piece):
    from weasyprint.text.line_break import Layout

    incident(piece * (8000 // len(piece)))
    shaped, shape = [], Layout.set_text

    def counted(layout, text, **options):
        shaped.append(len(text))
        shape(layout, text, **options)

    monkeypatch.setattr(Layout, "set_text", counted)
    text = words(export(pit.day()))
    assert text.count(piece[0]) >= 8000 // len(piece)
    assert sum(shaped) < 80 * 8000


@pytest.mark.usefixtures("drawn_here")
def test_a_line_breaks_where_weasyprint_would_have_broken_it(incident, monkeypatch):
    printout = incident(f"A chip fell. {'i' * 700} by the wheel, {'Wide-words ' * 60}{'x' * 90} at last.")
    ours = PdfReader(io.BytesIO(printout.pdf())).pages[0].extract_text()
    monkeypatch.setattr(typesetter, "LOOK_AHEAD", 10**6)
    assert ours == PdfReader(io.BytesIO(printout.pdf())).pages[0].extract_text()


def test_each_line_runs_the_way_of_its_first_letter(incident):
    """UAX 9: in a right-to-left line the last word, and the mark that ends it, are on the left."""
    drawn = as_drawn(incident("אב chip גד!\nchip אב fell!\n-500").pdf())
    assert "!דג chip באchip בא fell!-500" in drawn


def test_an_english_label_does_not_turn_round_what_follows_it(incident):
    assert "Irregularity: !והדג AR1 בא" in as_drawn(incident("אב AR1 גדהו!").pdf())


def test_characters_that_would_spoil_other_text_are_printed_as_numbers(incident):
    text = words(incident("Paid \u202e150 to Q" + "\u0301" * 8).pdf())
    assert "Paid [U+202E]150" in text
    assert text.count("[U+0301]") == 2 * 2, "in the summary and in the account"
