"""A round log from the poker tables, where the casino has any, with a slip of the dealer's at each."""

from collections.abc import Iterator
from datetime import timedelta
from typing import TYPE_CHECKING

from django.core.files.base import ContentFile

from casino.rules import games, poker
from casino.rules.cards import RANKS, SUITS, Card, show_cards
from casino.rules.settlement import Settlement, Wager
from casino.tabular.writer import csv_bytes
from office.demo.building import Station
from office.demo.subplots import Subplot
from office.demo.timetable import Story
from surveillance.audit.imports import UploadLog
from surveillance.audit.operations import runs

if TYPE_CHECKING:
    from office.demo.days import GamingDay

COLUMNS = ("table", "round", "time", "dealer", "box", "stake", "cards", "dealer_cards", "action", "net")
ROUNDS, BOXES, FIRST_HOUR, ANTE = 40, 3, 19, 10
# The player's cards, the dealer's, and the net that the dealer made of them.
SLIPS = {
    "caribbean-stud": ("Kh 9h 7h 4h 2h", "Qs Qd 8c 5d 3c", 90),
    "russian-poker": ("8h 8d Ac Ks 3h", "4s 4d 9c 5d 2c", 20),
}
_PACK = [Card(rank, suit) for rank in RANKS for suit in SUITS]


class PokerLog(Subplot):
    yesterday = False

    def during(self, day: "GamingDay") -> Story:
        self.yesterday |= day.ago == 1
        return iter(())

    def tonight(self, day: "GamingDay") -> None:
        stations = [each for each in self.hands.casino.stations if each.table.rules in SLIPS][: len(SLIPS)]
        if not (stations and self.yesterday):
            return
        rows = [row for station in stations for row in self._rows(station, day)]
        content, name = csv_bytes([COLUMNS, *rows]), f"poker-{day.date - timedelta(days=1)}.csv"
        ctx = self.hands.act(self.hands.casino.surveillance)
        runs.run_audit(UploadLog().perform(ctx, {"file": ContentFile(content, name)}).answer["log"].pk)

    def _rows(self, station: Station, day: "GamingDay") -> Iterator[tuple[str | int, ...]]:
        table = station.table
        for number in range(1, ROUNDS + 1):
            played = day.at(FIRST_HOUR + number / 30) - timedelta(days=1)
            about = (table.name, number, f"{played:%Y-%m-%d %H:%M}", station.early.dealer.number)
            if number == ROUNDS // 2:
                cards, dealer, net = SLIPS[table.rules]
                yield *about, 1, ANTE, cards, dealer, "raise", net
                continue
            dealt = self.luck.sample(_PACK, 5 * (BOXES + 1))
            for box in range(1, BOXES + 1):
                hand = dealt[5 * box : 5 * box + 5]
                action = "raise" if poker.strength(hand).rank else "fold"
                wager = Wager(
                    stake=ANTE, cards=show_cards(hand), dealer_cards=show_cards(dealt[:5]), action=action
                )
                [due] = games.settle_round(games.GAMES[table.rules], [wager])
                if isinstance(due, Settlement):
                    yield *about, box, ANTE, wager.cards, wager.dealer_cards, action, due.net
