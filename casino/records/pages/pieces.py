"""Chip entry: a row for each value, counted in stacks and odd pieces."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, cast

from rest_framework.fields import empty

from casino.house.models import Currency, Denomination, House
from casino.house.queries import denominations
from casino.records.fields import PiecesField
from casino.records.pages.controls import Control, Typed, Unreadable
from casino.rules import money

_WHOLE = re.compile("[0-9]{1,12}")


@dataclass(frozen=True)
class Row:
    denomination: Denomination
    # Its two inputs are named `<name>:stacks` and `<name>:odd`.
    name: str
    stacks: str
    odd: str
    expected: int | None


class Pieces(Control):
    template, whole = "pieces", True
    stack = money.STACK

    @property
    def currency(self) -> Currency:
        if self.page.currency is None:
            raise Unreadable("This page has lost its currency. Open it again.")
        return self.page.currency

    @property
    def kind(self) -> str:
        return cast(PiecesField, self.field).kind

    @property
    def in_stacks(self) -> bool:
        return self.kind == Denomination.Kind.CHIP

    @property
    def has_expected(self) -> bool:
        return self.name in self.page.expected

    @property
    def marks(self) -> tuple[str, str]:
        return money.NUMBER_FORMATS[House.get().number_format]

    @cached_property
    def known(self) -> dict[int, Denomination]:
        return {d.value: d for d in denominations(self.currency, self.kind)} if self.page.currency else {}

    @property
    def rows(self) -> list[Row]:
        expected = self.page.expected.get(self.name)
        return [
            Row(
                self.known.get(value) or Denomination(kind=self.kind, value=value),
                f"{self.name}:{value}",
                *self._texts(value),
                expected=None if expected is None else expected.get(value, 0),
            )
            for value in (self._values() if self.page.currency else [])
        ]

    def write(self, value: Any) -> Typed:
        decimals = self.currency.decimals
        counts = {money.to_minor(Decimal(face), decimals): count for face, count in (value or {}).items()}
        typed: Typed = {}
        for minor in {*self._values(), *counts}:
            count = counts.get(minor)
            stacks, odd = divmod(count, self.stack) if count and self.in_stacks else (0, count)
            typed[f"{self.name}:{minor}:stacks"] = [str(stacks or "")]
            typed[f"{self.name}:{minor}:odd"] = ["" if odd is None or (stacks and not odd) else str(odd)]
        return typed

    def read(self) -> Any:
        """A row left blank is left out, because blank is not zero."""
        counts = {value: self._count(value) for value in self._values() if any(self._texts(value))}
        pieces = {self.currency.plain(value): count for value, count in counts.items()}
        return pieces if pieces or self.field.required else empty

    def _values(self) -> list[int]:
        """A value that was on the screen stays there, even if it has been withdrawn since."""
        active = [value for value, denomination in self.known.items() if denomination.active]
        pattern = re.compile(f"{self.name}:([1-9][0-9]{{0,15}}):(stacks|odd)")
        typed = [int(found[1]) for name in self.typed if (found := pattern.fullmatch(name))]
        expected = [value for value, count in self.page.expected.get(self.name, {}).items() if count]
        return sorted({*self.page.rows.get(self.name, active), *typed, *expected}, reverse=True)

    def _texts(self, value: int) -> tuple[str, str]:
        stacks, odd = (self.typed.get(f"{self.name}:{value}:{part}") or [""] for part in ("stacks", "odd"))
        return stacks[0].strip(), odd[0].strip()

    def _count(self, value: int) -> int:
        stacks, odd = self._texts(value)
        for text in (stacks, odd):
            if text and not _WHOLE.fullmatch(text):
                face = self.currency.face(value)
                raise Unreadable(f"“{text[:20]}” is not a count of the {face}s. Use figures only, like 1200.")
        return int(stacks or 0) * self.stack + int(odd or 0)
