"""Plays the players' forms through the operations, in few words."""

from datetime import date
from decimal import Decimal

from django.db.models import Q

from casino.house.models import Currency, Player
from casino.records.models import Notice
from floats.tills.operations import deals
from tables.players.models import Flag
from tables.players.operations import bars, book, cash, play
from tables.players.queries.cash import cash_days, reports_due
from tables.players.queries.play import plays
from tests.pit import DAY

PASSPORT = {
    "full_name": "Wong Mei Ling",
    "born": date(1971, 6, 9),
    "document": "Passport, Singapore",
    "document_number": "K7730214Z",
    "tax_number": "900-55-1234",
    "address": "14 Jalan Kuning",
}


def amounts(figures):
    money = ("chips_out", "chips_in", "average_bet")
    return {name: Decimal(value) if name in money else value for name, value in figures.items()}


class Desk:
    def __init__(self, pit):
        self.pit = pit

    def add(self, name="", **more):
        return book.add_player(self.pit.act(), name=name, **more)

    def fresh(self, player):
        return Player.objects.get(pk=player.pk)

    def buy(self, player, table, amount, **options):
        return self.pit.click(table, amount, player=player, **options)

    def sit(self, player, table, **figures):
        return play.sit_down(self.pit.act(), table=self.pit.table(table), player=player, **amounts(figures))

    def rate(self, player, table, **figures):
        rating = play.rate(self.pit.act(), table=self.pit.table(table), player=player, **amounts(figures))
        return self.pit.finish(rating)

    def cash_out(self, player, amount, currency="USD", operation=deals.cash_out, **options):
        given = {"player": player, "currency": Currency.objects.get(code=currency), "amount": Decimal(amount)}
        return self.pit.finish(operation(self.pit.act("401"), **given, **options))

    def merge(self, player, into):
        return book.merge_players(self.pit.act(), player=player, into=into)

    def unmerge(self, player):
        return book.undo_merge(self.pit.act(), player=player, reason="Brothers")

    def bar(self, player, kind="barred", **options):
        return bars.bar_player(self.pit.act(), player=player, kind=kind, reason="Past posting", **options)

    def identify(self, player, by="401", key=None, **changes):
        details = book.Details(PASSPORT | changes)
        return book.take_identity(self.pit.act(by, key=key), player=player, details=details)

    def file(self, player, cash_in, cash_out=0, day=DAY):
        figures = {"cash_in": Decimal(cash_in), "cash_out": Decimal(cash_out), "reference": "R-1"}
        usd = Currency.objects.get(code="USD")
        return cash.mark_filed(self.pit.act("601"), player=player, day=day, currency=usd, **figures)

    def set_thresholds(self, code, log_from, flag_above, large_from=None):
        figures = {"log_from": log_from, "flag_above": flag_above, "large_from": large_from}
        figures = {name: None if value is None else Decimal(value) for name, value in figures.items()}
        currency = Currency.objects.get(code=code)
        return cash.set_thresholds(self.pit.act("601"), currency=currency, days_to_file=None, **figures)

    def log(self, day=DAY):
        """By name: cash in and cash out in major units, and whether it is flagged."""
        return {
            row.person.name: (self._major(row, row.cash_in), self._major(row, row.cash_out), row.flagged)
            for row in cash_days(Q(cash_day=day))
            if row.logged
        }

    def due_flags(self):
        return Flag.objects.filter(is_due=True).count()

    def due(self):
        return [(row.person.name, row.day) for row in reports_due()]

    def plays(self):
        return {each.person.name: each for each in plays(Q())}

    def alerts(self, kind):
        return list(Notice.objects.filter(kind=kind).order_by("pk"))

    def _major(self, row, minor):
        return Decimal(row.currency.plain(minor))
