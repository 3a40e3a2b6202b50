"""A template as PDF/A or, where Pango is missing, as a page to print from the browser."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.text import slugify

from casino.house.models import House
from casino.refusals import Refused
from casino.web import typesetter
from casino.web.downloads import MEDIA_TYPES, download
from casino.web.pdf_workers import FORMS, REPORTS, SUMMARIES, Worker

PDF_TYPE = MEDIA_TYPES["pdf"]
INSTALL_PANGO = (
    "PDFs need the Pango library, which this server lacks. Install it (Debian or Ubuntu: apt install "
    "libpango-1.0-0 libpangoft2-1.0-0; macOS: brew install pango) and start Pitbook again."
)
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH")
# More than any language puts on one letter. More would be drawn over the lines above.
MOST_ACCENTS = 6
# They would print the figures that follow them backwards.
_BIDI_OVERRIDES = (0x202D, 0x202E)
# A page of table holds about a thousand tags, and takes a quarter of a second.
MOST_TAGS = {FORMS: 1500, SUMMARIES: 6000}
# So much of a photograph or an enclosed file takes about as long as a tag.
BYTES_A_TAG = 4000
# A printout is one file, so its styles and pictures are inside it. In return it runs no script, loads no
# stylesheet and sends no form.
PRINTOUT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

Render = Callable[[str, typesetter.Files], typesetter.Rendered]
# Empty until a worker has been asked.
_has_pango: list[bool] = []


class NoPango(Refused):
    status = 503
    code = "no_pango"


@dataclass(frozen=True)
class Printout:
    """Something to put on paper. `anchor` goes into the foot of every page."""

    template: str
    house: House
    title: str
    anchor: str
    context: Mapping[str, Any]
    # Files that travel inside the PDF, as (name, content).
    enclosed: typesetter.Files = ()

    def html(self, **notes: str) -> str:
        with House.remembered(), timezone.override(self.house.zone):
            # Every amount is written by the remembered copy, and an old report keeps its own format.
            House.get().number_format = self.house.number_format
            return render_to_string(self.template, {**self.context, "printout": self, **notes})

    def as_page(self) -> HttpResponse:
        html = self.html(install_pango=INSTALL_PANGO)
        return HttpResponse(html, headers={"Content-Security-Policy": PRINTOUT_POLICY})

    def pdf(self) -> bytes:
        """Its length decides which worker draws it."""
        html = self.html()
        size = html.count("<") + (len(html) + sum(len(own) for _, own in self.enclosed)) // BYTES_A_TAG
        worker = next((each for each, most in MOST_TAGS.items() if size <= most), REPORTS)
        require(worker)
        return self.typeset(html, renderer(worker))

    def typeset(self, html: str, render: Render) -> bytes:
        """A character that no installed font has is printed as its code point, with what to install."""
        content, missing = render(_legible(html), self.enclosed)
        if missing:
            html = _legible(self.html(install_fonts=_font_advice(missing)))
            content, _ = render(_as_code_points(html, missing), self.enclosed)
        return content

    def as_file(self) -> HttpResponse:
        """It opens in the browser, ready to print."""
        return download(f"{slugify(self.title)}.pdf", self.pdf())

    def as_file_or_page(self) -> HttpResponse:
        return self.as_file() if available() else self.as_page()


def available(worker: Worker = FORMS) -> bool:
    """Only the first call asks the worker."""
    if not _has_pango:
        _has_pango.append(worker.run(typesetter.is_usable))
    return _has_pango[0]


def require(worker: Worker = FORMS) -> None:
    if not available(worker):
        raise NoPango(f"{INSTALL_PANGO} Until then, print from the browser.")


def renderer(worker: Worker) -> Render:
    return partial(worker.run, typesetter.render)


def _as_code_points(text: str, points: Iterable[int]) -> str:
    return text.translate({point: f"[U+{point:04X}]" for point in points})


def _legible(html: str) -> str:
    """Characters that would spoil other text are printed as their code points."""
    return re.sub(
        r"[^\x00-\x7f]+", lambda run: "".join(_limit_accents(run[0])), _as_code_points(html, _BIDI_OVERRIDES)
    )


def _limit_accents(text: str) -> Iterator[str]:
    height = 0
    for character in text:
        kind = unicodedata.category(character)
        is_accent = kind in ("Mn", "Me")
        height = height + is_accent if is_accent or kind == "Cf" else 0
        yield (
            _as_code_points(character, [ord(character)]) if is_accent and height > MOST_ACCENTS else character
        )


def _font_advice(missing: Iterable[int]) -> str:
    points = sorted(missing)
    packages = " ".join(sorted({_font_package(chr(point)) for point in points}))
    return (
        f"The server has no font for some characters here, so each is printed as its Unicode number, such as "
        f"[U+{points[0]:04X}]. Install the Noto fonts (Debian or Ubuntu: apt install {packages}) "
        "and start Pitbook again."
    )


def _font_package(character: str) -> str:
    if unicodedata.name(character, "").startswith(_EAST_ASIAN):
        return "fonts-noto-cjk"
    is_emoji = unicodedata.category(character) == "So" and unicodedata.east_asian_width(character) == "W"
    return "fonts-noto-color-emoji" if is_emoji else "fonts-noto-core"
