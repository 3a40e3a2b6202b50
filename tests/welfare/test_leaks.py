"""Welfare notes and the watch list reach nobody who may not read them."""

import io
from zipfile import ZipFile

import pytest

from tests.api.caller import Caller, signed_in
from tests.colours.wheel import Wheel
from tests.pit import DAY
from tests.reports.reading import words

# Each is written in a note, or is what a mark says.
WELFARE = ("zzconcern", "zzsaid", "zzremark", "zzinterview", "told where to find help")
WATCH_LIST = ("zzwatch", "zzlink", "watched", "on the watch list", "a bankroll")
DAYS = "since=2026-03-14&until=2026-03-15"


def text_of(response):
    content = response.getvalue()
    if content.startswith(b"%PDF"):
        return words(content)
    if content.startswith(b"PK"):
        with ZipFile(io.BytesIO(content)) as book:
            content = b"".join(map(book.read, book.namelist()))
    return content.decode(errors="replace")


@pytest.fixture
def urls(pit, care, wong):
    pit.admit_visitor()
    pit.open("AR1")
    eve = care.exclude(care.add("Eve"), DAY)
    records = [
        care.talk(wong, "zzconcern", account="zzsaid"),
        care.write_form(eve, remarks="zzremark"),
        care.watch(wong, "zzwatch"),
        care.link(wong, eve, "zzlink"),
        care.buy(wong, "AR1", 100),
        Wheel(pit).mark("red", 5, player=wong),
    ]
    pit.at(15, 12)
    records.append(care.interview(eve, account="zzinterview"))
    return [
        *(f"{api}/records/{each.pk}/" for each in records for api in ("", "/api/v1")),
        *(f"/records/{each.pk}/pdf/" for each in records[::2]),
        *(f"/registers/export.{kind}?{DAYS}" for kind in ("csv", "xlsx", "pdf")),
        *(f"/days/{DAY}/report.{kind}" for kind in ("xlsx", "pdf")),
        *(f"/inspection/pack.{kind}?{DAYS}" for kind in ("xlsx", "pdf")),
        *(f"{api}/search/?q={word}" for word in ("zz", "wong") for api in ("", "/api/v1")),
        *(f"/api/v1/{path}/" for path in ("records", "notices", "board", "player-history", "watch-list")),
        *("/registers/", "/waiting/", "/board/", "/welfare/", "/watch-list/", "/do/incident/"),
        *(f"/board/tables/{pit.table('AR1').pk}/", wong.get_absolute_url(), eve.get_absolute_url()),
    ]


@pytest.mark.parametrize(
    ("number", "readable"), [("301", ()), ("V1", ()), ("401", WATCH_LIST), ("101", WELFARE + WATCH_LIST)]
)
def test_by_page_search_export_pdf_or_notice(urls, number, readable):
    browser, program, found = signed_in(number), Caller().client(number), {}
    for url in urls:
        text = text_of((program if url.startswith("/api/") else browser).get(url)).lower()
        found |= {word: url for word in (*WELFARE, *WATCH_LIST, "wong") if word in text}
    # Each of them reads some form that names him.
    assert set(found) == {*readable, "wong"}, found
