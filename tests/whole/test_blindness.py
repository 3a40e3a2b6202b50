"""Each blind figure is looked for in everything that each role can fetch: page, API, export and PDF."""

import re
from dataclasses import dataclass
from urllib.parse import urlencode

import pytest

from casino.records.models import Record
from casino.web.fields import RecordField
from casino.web.submissions import SUBMISSIONS
from tests.api.caller import signed_in
from tests.disputes.desk import Desk
from tests.leaks import text_of, undrawn
from tests.logbook import desk
from tests.whole.roles import PUBLIC
from tests.whole.tour import PEOPLE, TODAY, tour_of
from tests.whole.who_may import WHO_MAY

pytestmark = pytest.mark.slow

# Long runs of hex and the like hold any digits by chance.
NOISE = re.compile(r"[0-9A-Za-z_-]{20,}|\d\d:\d\d:\d\d\.\d+")
# The ways out, by what marks their addresses. Any other is a page.
WAYS = {"api": "/api/", "export": "export", "pdf": "pdf", "page": "/records/"}
WRITERS = {"closing_sheet": "101", "chip_summary": "201"}


@pytest.fixture
def tour(pit):
    return tour_of(pit)


@dataclass
class Secret:
    # Each way in which it is printed or stored.
    spellings: list[str]
    records: list[Record]
    table: str

    def is_in(self, text):
        found = [re.escape(spelling) for spelling in self.spellings if spelling in text]
        return found and re.search(r"(?<![\d.,])(?:" + "|".join(found) + r")(?!\d)", text)


def everything(tour, addresses, role, secret):
    """Every address that this role may read and that could tell of the secret. The likeliest are first."""
    found, records, table = [], secret.records, secret.table
    for record in records:
        found += [f"/records/{record.pk}/", f"/sign/?records={record.pk}", f"/records/{record.pk}/do/void/"]
        found += [f"/api/v1/records/{record.pk}/", f"/api/v1/records/?form={record.form}"]
        found += [f"/registers/{end}?form={record.form}" for end in ("", "export.csv", "export.xlsx")]
        for entry in ("correct-count", "refuse-slip", "park-slip"):
            found.append(f"/do/{entry}/?record={record.pk}")
        found += [f"/do/{entry}/?table={table}&replaces={record.pk}" for entry in ("closing", "fill")]
    if role in ("casino_manager", "count_team"):
        found += [f"/records/{record.pk}/pdf/" for record in records]
        found += [f"/registers/export.{kind}?table={table}" for kind in ("csv", "xlsx", "pdf")]
        found += [f"/registers/export.pdf?form={record.form}" for record in records]
        found += [f"/days/{TODAY}/report.{kind}" for kind in ("xlsx", "pdf", "pdf?summary=1")]
        found += [*pages_given(tour, records[0], table), f"/overview/{TODAY:%Y-%m}/report.pdf"]
    found += [
        addresses[route].replace("2026-03-14", TODAY.isoformat()).replace("table=OPEN", f"table={table}")
        for route, roles in WHO_MAY.items()
        if roles is not PUBLIC
        and role in roles
        and not re.search("setup|add-|change-|pdf|blank|schema", route)
    ]
    found += [f"/board/tables/{tour.pit.table(table).pk}/", "/registers/export.xlsx"]
    found += [f"/days/{TODAY}/report.json"]
    found += [f"/{api}search/?q={words}" for api in ("", "api/v1/") for words in ("recount", "seal")]
    return [*found, f"/api/v1/months/{TODAY:%Y-%m}/report/"]


def pages_given(tour, record, table):
    """The page of every entry that takes a record, given this one, in case it starts from its figures."""
    subjects = tour.subjects()
    return [
        f"/do/{code}/?{urlencode(subjects[code] | {'table': table, name: record.pk})}"
        for code, entry in SUBMISSIONS.items()
        for name in (*entry.subject, *entry.carried)
        if isinstance(entry.Input().fields[name], RecordField)
    ]


def read(client, address):
    return NOISE.sub("", text_of(client.get(address)))


@undrawn()
def sightings(tour, secrets, roles=tuple(PEOPLE)):
    """Each address is fetched once for each role, and searched for all the secrets, which have names."""
    addresses, seen = tour.addresses(), set()
    for role in roles:
        client = signed_in(PEOPLE[role])
        wanted = (address for each in secrets.values() for address in everything(tour, addresses, role, each))
        for address in dict.fromkeys(wanted):
            text = read(client, address)
            seen |= {(name, role, address) for name, secret in secrets.items() if secret.is_in(text)}
    return seen


def ways_that_hide(tour, secret, ways=tuple(WAYS)):
    """Those of the ways out by which the casino manager cannot find it."""
    client, hiding = signed_in("701"), set(ways)
    for address in everything(tour, tour.addresses(), "casino_manager", secret):
        way = next((way for way, mark in WAYS.items() if mark in address), "page")
        if way in hiding and secret.is_in(read(client, address)):
            hiding.remove(way)
    return hiding


def assert_it_shows(tour, secret, ways=tuple(WAYS)):
    """In real PDFs, and also in what `sightings` searches in their place."""
    assert ways_that_hide(tour, secret, ways) == set()
    with undrawn():
        assert ways_that_hide(tour, secret, ["pdf"]) == set()


def spelt(*figures):
    return [spelling for figure in figures for spelling in (f"{figure}", f"{figure:,}")]


def miscounted(pit, table, pieces):
    """A count of a table that has taken 500, with this many 25s, and what would give that count away."""
    pit.house.add_table(table)
    pit.open(table)
    pit.click(table, 500)
    # The pieces, their worth and the sheet's total. The other chips at par are worth 21,700.
    total = 25 * pieces + 21_700
    return pit.par(table) | {25: pieces}, [*spelt(pieces, 25 * pieces, total), f"{total}00"]


# Each of these hides something, yields it, and when it is resumed lets it be known and finds it.


def one_closing_count(tour, table, pieces, first, second):
    pit = tour.pit
    count, spellings = miscounted(pit, table, pieces)
    secret = Secret(spellings, [pit.write(table, first, count, WRITERS[first])], table)
    yield secret
    pit.write(table, second, count, WRITERS[second])
    assert_it_shows(tour, secret)


def a_second_counter_who_sends_zeros(tour):
    pit = tour.pit
    count, spellings = miscounted(pit, "ZEROS", 8317)
    # The result that it would give: 229,625 less a par of 26,700, with and without the 500 clicked.
    spellings += spelt(8713, 202_925, 203_425)
    miscount = pit.write("ZEROS", "closing_sheet", count | {25: 8713}, "101")
    zeros = pit.write("ZEROS", "chip_summary", dict.fromkeys(count, 0), "201")
    first = pit.write("ZEROS", "closing_sheet", count, "101", replaces=miscount)
    guess = pit.write("ZEROS", "chip_summary", pit.par("ZEROS"), "201", replaces=zeros, reason="It was 8713")
    yield Secret(spellings, [first, miscount, zeros, guess], "ZEROS")
    pit.write("ZEROS", "chip_summary", count, "201", replaces=guess)
    assert_it_shows(tour, Secret(spelt(8713), [miscount], "ZEROS"))


def a_seal_in_place_and_in_remarks(tour):
    pit, numbers = tour.pit, ["0583126", "0583127"]
    placing = pit.seal("SHUT", *numbers)
    half_right = pit.unseal("SHUT", numbers[0], "1111")
    remark = f"Seal no.{numbers[0]} looks worn, as {numbers[1]} did"
    message, dispute = desk.write(pit, remark), Desk(pit).open(table="OPEN", player_account=remark)
    Desk(pit).attach(dispute, name=f"{numbers[0]}.png", caption=remark)
    remarks = [
        message,
        dispute,
        desk.report(pit, "cheating", remark, table="OPEN"),
        desk.watch(pit, remark, tell_manager=True),
        pit.void(pit.fill("OPEN", {25: 20}), reason=remark),
        pit.hand_over(message=remark, sign=False),
    ]
    yield Secret(numbers, [placing, half_right, *remarks], "SHUT")
    case_pdf = signed_in("701").get(f"/disputes/{dispute.pk}/pdf/")
    assert "Seal no.•••••• looks worn" in text_of(case_pdf)
    pit.unseal("SHUT", *numbers)
    removal = Record.objects.filter(form="seal_removal").latest("pk")
    assert_it_shows(tour, Secret(numbers, [placing, removal], "SHUT"), ["page", "api", "pdf"])


def test_nobody_sees_a_closing_count_until_the_other_is_in_nor_the_number_of_a_seal_in_place(tour):
    scenes = {
        "a closing sheet": one_closing_count(tour, "SHEET", 7463, "closing_sheet", "chip_summary"),
        "a chip summary": one_closing_count(tour, "SUMMARY", 6529, "chip_summary", "closing_sheet"),
        "a count that was guessed at": a_second_counter_who_sends_zeros(tour),
        "a seal": a_seal_in_place_and_in_remarks(tour),
    }
    assert sightings(tour, {name: next(scene) for name, scene in scenes.items()}) == set()
    for scene in scenes.values():
        assert list(scene) == []


def test_the_count_team_never_sees_the_clicker_or_what_is_worked_out_from_it(tour):
    pit = tour.pit
    click = pit.click("OPEN", 73_900)
    pit.close("OPEN")
    spellings = [*spelt(73_900, 74_400, 68_100), "7440000"]
    address = f"/do/soft-count/?box={pit.boxes('OPEN')[0].pk}"
    for counting in ("801", "101", "601"):
        text = read(signed_in(counting), address)
        assert not any(spelling in text for spelling in spellings)
    secret = Secret(spellings, [click, pit.soft_count("OPEN", {100: 63})], "OPEN")
    assert sightings(tour, {"the clicker": secret}, ["count_team", "cashier"]) == set()
    assert_it_shows(tour, secret)
