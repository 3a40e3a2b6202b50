from collections.abc import Mapping

from django.db import models

from casino.house.kinds import MoneyField, State
from casino.house.models.house import House
from casino.rules import money


class Currency(State):
    """Its code and decimals never change, because stored amounts are read by them."""

    code = models.CharField(max_length=3, unique=True)
    decimals = models.PositiveSmallIntegerField()

    class Meta:
        db_table = "currency"
        ordering = ["id"]

    def __str__(self) -> str:
        return self.code

    def show(self, minor: int) -> str:
        return money.show(minor, self.decimals, House.get().number_format)

    def face(self, minor: int) -> str:
        """A value as it is marked on a chip."""
        return money.show(minor, self.decimals, House.get().number_format, trim=True)

    def plain(self, minor: int) -> str:
        return money.plain(minor, self.decimals)

    def variance(self, difference: int) -> str:
        return money.variance(difference, self.decimals, House.get().number_format)

    def listed(self, pieces: Mapping[int, int]) -> str:
        """`100 × 20, 25 × 80`."""
        parts = [f"{self.face(v)} × {pieces[v]}" for v in sorted(pieces, reverse=True) if pieces[v]]
        return ", ".join(parts) or "nothing"


class Denomination(State):
    class Kind(models.TextChoices):
        CHIP = "chip", "Chip"
        PLAQUE = "plaque", "Plaque"
        NOTE = "note", "Note"

    currency = models.ForeignKey(Currency, models.PROTECT, related_name="denominations")
    kind = models.CharField(max_length=10, choices=Kind)
    value = MoneyField()
    colour = models.CharField(max_length=7, blank=True)
    active = models.BooleanField(default=True)

    class Meta:
        db_table = "denomination"
        ordering = ["-value"]
        constraints = [
            models.UniqueConstraint(fields=["currency", "kind", "value"], name="one_denomination"),
            models.CheckConstraint(condition=models.Q(value__gt=0), name="denomination_is_positive"),
        ]

    def __str__(self) -> str:
        return f"{self.currency} {self.currency.face(self.value)} {self.kind}"


class Float(State):
    """A numbered tray of chips. What is in it follows from the sheets."""

    number = models.CharField(max_length=20, unique=True)
    currency = models.ForeignKey(Currency, models.PROTECT, related_name="+")
    par_total = MoneyField()
    active = models.BooleanField(default=True)

    class Meta:
        db_table = "chip_float"
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Float {self.number}"

    def par(self) -> dict[int, int]:
        return {line.value: line.pieces for line in self.par_lines.all() if line.pieces}


class ParLine(State):
    float = models.ForeignKey(Float, models.PROTECT, related_name="par_lines")
    value = MoneyField()
    pieces = models.PositiveIntegerField()

    class Meta:
        db_table = "par_line"
        ordering = ["-value"]
        constraints = [models.UniqueConstraint(fields=["float", "value"], name="one_par_line")]
