"""Tapping a name and giving a PIN."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rest_framework.fields import empty

from casino.records.pages.controls import Choice, Typed

MOST_NAMES = 6


@dataclass(frozen=True)
class Name:
    number: str
    label: str
    note: str = ""


@dataclass(frozen=True)
class Names:
    """The likely names as buttons, with the rest folded away."""

    every: Sequence[Name]
    chosen: str

    @property
    def first(self) -> list[Name]:
        return [n for place, n in enumerate(self.every) if place < MOST_NAMES or n.number == self.chosen]

    @property
    def rest(self) -> list[Name]:
        return [name for name in self.every[MOST_NAMES:] if name.number != self.chosen]


class Signing(Choice):
    # The staff number of whoever is signed in, which is offered first, or after the page's likeliest.
    viewer = ""

    def write(self, value: Any) -> Typed:
        number = value.get("staff") if isinstance(value, Mapping) else value
        return {self.name: [str(number or "")]}

    def read(self) -> Any:
        pin = next(iter(self.typed.get(f"{self.name}:pin", [])), "")
        return {"staff": self.text, "pin": pin} if pin or self.field.required else empty

    @property
    def template_name(self) -> str:
        return "records/controls/signer.html"

    @property
    def names(self) -> Names:
        options, kept = self.options, int(self.name in self.page.choices)
        options[kept:] = sorted(options[kept:], key=lambda option: option.value != self.viewer)
        return Names([_name(option.value, option.label) for option in options], self.text)


def _name(number: str, label: str) -> Name:
    short = label.removesuffix(f" ({number})")
    return Name(number, short, number if short != label else "")
