"""A round log from the practice casino's first wheel, with a few slips of the dealer's in it."""

from collections.abc import Iterator
from datetime import date
from random import Random
from zoneinfo import ZoneInfo

from django.core.files.base import ContentFile

from casino.records.operations import Signer
from casino.tabular.writer import csv_bytes
from office.demo import timetable
from office.demo.building import Station
from office.demo.hands import Hands
from surveillance.audit.imports import UploadLog
from surveillance.audit.operations import logs, runs

COLUMNS = ("table", "round", "time", "dealer", "player", "bet", "stake", "result", "net")
SPINS, FIRST_HOUR, SPINS_AN_HOUR = 160, 19, 30
# What regulars play: the bet, the numbers that it covers, and its odds.
BETS = (
    ("17", [17], 35),
    ("8/11", [8, 11], 17),
    ("25/26/28/29", [25, 26, 28, 29], 8),
    ("13-18", range(13, 19), 5),
    ("dozen 3", range(25, 37), 2),
    ("1-18", range(1, 19), 1),
)
# By spin: the bet, its stake, the result, and what the dealer made of it.
SLIPS = {
    23: ("17", 5, 17, 85),
    58: ("8/11", 10, 11, 180),
    96: ("25/26/28/29", 10, 28, 110),
    121: ("17", 2, 34, 70),
    140: ("dozen 3", 25, 31, 25),
    151: ("14/19", 5, 14, 85),
}
CONFIRMED = 2


def upload(hands: Hands, day: date, zone: ZoneInfo, luck: Random) -> None:
    """Surveillance has confirmed the first of its findings. The rest are waiting."""
    station, watcher = hands.casino.stations[0], hands.casino.surveillance
    content = csv_bytes([COLUMNS, *_rows(station, day, zone, luck)])
    file = ContentFile(content, f"{station.table}-{day}.csv")
    log = UploadLog().perform(hands.act(watcher), {"file": file}).answer["log"]
    runs.run_audit(log.pk)
    seen = list(log.findings.order_by("line")[:CONFIRMED])
    logs.confirm(hands.act(watcher), findings=seen, reason="Seen on the recording", signer=Signer(watcher))


def _rows(station: Station, day: date, zone: ZoneInfo, luck: Random) -> Iterator[tuple[str | int, ...]]:
    for spin in range(1, SPINS + 1):
        played = timetable.at(day, FIRST_HOUR + spin / SPINS_AN_HOUR, zone)
        crew = station.early if timetable.EARLY <= played.time() < timetable.LATE else station.late
        about = (station.table.name, spin, f"{played:%Y-%m-%d %H:%M}", crew.dealer.number)
        result = SLIPS[spin][2] if spin in SLIPS else luck.randrange(37)
        for seat, (bet, numbers, odds) in enumerate(luck.sample(BETS, 3), 1):
            stake = luck.choice([5, 10, 25])
            yield *about, f"seat {seat}", bet, stake, result, stake * odds if result in numbers else -stake
        if spin in SLIPS:
            yield *about, "seat 4", *SLIPS[spin]
