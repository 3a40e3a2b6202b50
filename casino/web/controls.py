"""A control turns a field's value into what its inputs hold, and what was typed back into a value."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple, cast

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.dateparse import parse_datetime
from rest_framework import serializers
from rest_framework.fields import empty

from casino.house.models import Currency, Denomination, House, Staff
from casino.house.queries import denominations, on_duty, show_rate
from casino.rules import money
from casino.web.fields import (
    MomentField,
    PiecesField,
    ReasonField,
    RowField,
    StaffField,
    came_twice,
    moments_at,
)
from casino.web.submissions import PageOptions

# What a form's inputs hold, by their names.
Typed = dict[str, list[str]]
MOST_SEGMENTS = 5
_INPUT_TYPES = {
    MomentField: "datetime-local",
    serializers.DateField: "date",
    serializers.TimeField: "time",
}
_WHOLE = re.compile("[0-9]{1,12}")
MOST_NAMES = 6


class Unreadable(ValueError):
    """What was typed is no value at all."""


class Option(NamedTuple):
    value: str
    label: str
    chosen: bool


class Control:
    """One line of text, and what all controls share."""

    template = "text"
    # It needs the form's whole width.
    whole = False

    def __init__(self, name: str, field: serializers.Field, page: PageOptions, typed: Typed) -> None:
        self.name, self.field, self.page, self.typed = name, field, page, typed
        self.id = f"field-{name}"
        self.label = str(field.label)
        self.error = ""

    def write(self, value: Any) -> Typed:
        """Its inputs when they show this value, which is as the API takes it."""
        return {self.name: ["" if value is None else str(value)]}

    def read(self) -> Any:
        """The value as the API takes it, or `empty` to leave the field out."""
        text = next(iter(self.typed.get(self.name, [])), "").replace("\r\n", "\n")
        if text.strip():
            return self.parse(text)
        if self.field.allow_null:
            return None
        return "" if getattr(self.field, "allow_blank", False) else empty

    def parse(self, text: str) -> Any:
        return text

    @property
    def text(self) -> str:
        return "" if self.is_secret else next(iter(self.typed.get(self.name, [])), "")

    @property
    def is_filled(self) -> bool:
        return any(any(texts) for name, texts in self.typed.items() if name.partition(":")[0] == self.name)

    @property
    def is_secret(self) -> bool:
        return self.input_type == "password"

    @property
    def is_optional(self) -> bool:
        if self.name in self.page.needed:
            return False
        may_be_emptied = self.field.allow_null or getattr(self.field, "allow_blank", False)
        is_prefilled = self.page.initial.get(self.name) not in (None, "")
        return (
            not self.field.required and self.field.default is empty and (may_be_emptied or not is_prefilled)
        )

    @property
    def input_type(self) -> str:
        usual = next((name for kind, name in _INPUT_TYPES.items() if isinstance(self.field, kind)), "text")
        return str(self.field.style.get("input_type") or usual)

    @property
    def is_scanned(self) -> bool:
        """A scanner may fill it, and the Enter that it ends with must not send the form."""
        return bool(self.field.style.get("scanned"))

    @property
    def input_mode(self) -> str:
        return "numeric" if isinstance(self.field, serializers.IntegerField) else ""

    @property
    def template_name(self) -> str:
        return f"records/controls/{self.template}.html"


class TextArea(Control):
    template, whole = "paragraph", True

    @staticmethod
    def suits(field: serializers.Field) -> bool:
        return isinstance(field, ReasonField) or field.style.get("base_template") == "textarea.html"


class Amount(Control):
    template = "amount"

    def write(self, value: Any) -> Typed:
        if value in (None, ""):
            return {self.name: [""]}
        amount = Decimal(value)
        decimals = self.page.currency.decimals if self.page.currency else len(f"{amount:f}".partition(".")[2])
        shown = money.show(money.to_minor(amount, decimals), decimals, House.get().number_format, trim=True)
        return {self.name: [shown]}

    def parse(self, text: str) -> str:
        decimals = self.page.currency.decimals if self.page.currency else 2
        try:
            return f"{money.read(text, House.get().number_format, decimals=decimals):f}"
        except money.BadAmount as error:
            raise Unreadable(str(error)) from error


class Rate(Control):
    input_mode = "decimal"

    def write(self, value: Any) -> Typed:
        return {self.name: ["" if value in (None, "") else show_rate(value)]}

    def parse(self, text: str) -> str:
        number_format = House.get().number_format
        whole, _, fraction = text.strip().partition(money.NUMBER_FORMATS[number_format][1])
        try:
            if _WHOLE.fullmatch(fraction):
                return f"{money.read(whole or '0', number_format):f}.{fraction}"
            return f"{money.read(text, number_format):f}"
        except money.BadAmount as error:
            raise Unreadable(str(error)) from error


class Moment(Control):
    """A date and time by the house's clock. In the hour that comes twice, `<name>:fold` says which."""

    template = "moment"

    def write(self, value: Any) -> Typed:
        moment = parse_datetime(value) if isinstance(value, str) else value
        if not (moment and timezone.is_aware(moment)):
            return super().write(value)
        local = timezone.localtime(moment)
        is_repeated = len(moments_at(local.replace(tzinfo=None))) > 1
        which = {f"{self.name}:fold": [str(local.fold)]} if is_repeated else {}
        return {self.name: [f"{local:%Y-%m-%dT%H:%M}"], **which}

    def parse(self, text: str) -> str:
        for moment, option in zip(self._both, self.options, strict=True):
            if option.chosen:
                return moment.isoformat()
        if self._both:
            raise Unreadable(f"{came_twice(self._both[0])} Choose which.")
        return text

    @property
    def options(self) -> list[Option]:
        chosen = self.typed.get(f"{self.name}:fold", [])
        return [
            Option(str(each.fold), f"The {order} ({each.tzname()})", str(each.fold) in chosen)
            for order, each in zip(("first", "second"), self._both, strict=False)
        ]

    @property
    def _both(self) -> list[datetime]:
        try:
            clock = parse_datetime(self.text.strip())
            moments = moments_at(clock) if clock and timezone.is_naive(clock) else []
        except (ValueError, ValidationError):
            return []
        return moments if len(moments) > 1 else []


class Switch(Control):
    template, whole = "switch", True

    def write(self, value: Any) -> Typed:
        return {self.name: ["on"] if value else []}

    def read(self) -> bool:
        return self.is_filled


class Choice(Control):
    """One of a few, as buttons, or one of many, as a list."""

    def __init__(self, name: str, field: serializers.Field, page: PageOptions, typed: Typed) -> None:
        super().__init__(name, field, page, typed)
        self.offered = page.choices[name] if name in page.choices else own_options(field)
        few = isinstance(field, serializers.ChoiceField) and 0 < len(self.offered) <= MOST_SEGMENTS
        self.template = "segments" if few and not self.is_optional else "select"
        self.whole = self.template == "segments" and sum(len(str(text)) for _, text in self.offered) > 24

    @property
    def options(self) -> list[Option]:
        chosen = self.typed.get(self.name, [])
        labels = {str(value): str(label) for value, label in self.offered}
        # What was chosen stays chosen, even if it has since stopped being offered.
        labels |= {value: value for value in chosen if value and value not in labels}
        return [Option(value, label, value in chosen) for value, label in labels.items()]

    @cached_property
    def present(self) -> set[str]:
        return on_duty() if isinstance(self.field, StaffField) else set()

    @property
    def groups(self) -> list[tuple[str, list[Option]]]:
        """The options under their headings. People who are on duty come first."""
        options = [option for option in self.options if option.value]
        first = [option for option in options if option.value in self.present]
        rest = [option for option in options if option not in first]
        return [("On duty", first), ("Others", rest)] if first and rest else [("", options)]


def _as_list(value: Any) -> list[str]:
    """A URL gives one value, and not a list."""
    return [value] if isinstance(value, str) else [str(item) for item in value or []]


class Checkboxes(Choice):
    def __init__(self, name: str, field: serializers.Field, page: PageOptions, typed: Typed) -> None:
        super().__init__(name, field, page, typed)
        self.template, self.whole = "ticks", True
        self.is_wordy = any(len(str(text)) > 30 for _, text in self.offered)

    def write(self, value: Any) -> Typed:
        return {self.name: _as_list(value)}

    def read(self) -> Any:
        may_be_empty = self.field.required or getattr(self.field, "allow_empty", True)
        return self.typed.get(self.name) or ([] if may_be_empty else empty)


class TextList(Control):
    template = "texts"

    def __init__(self, name: str, field: serializers.Field, page: PageOptions, typed: Typed) -> None:
        super().__init__(name, field, page, typed)
        self.whole = page.boxes.get(name, 1) > 1

    def write(self, value: Any) -> Typed:
        return {self.name: _as_list(value)}

    def read(self) -> Any:
        return self.typed.get(self.name, []) if self.is_filled or self.field.required else empty

    @property
    def has_spare(self) -> bool:
        """Its last box is seldom needed, so Enter passes over it."""
        return bool(self.field.style.get("spare_box"))

    @property
    def boxes(self) -> list[str]:
        texts = self.typed.get(self.name, [])
        return [*texts, *[""] * (self.page.boxes.get(self.name, 1) - len(texts))]


def own_options(field: serializers.Field) -> Sequence[tuple[Any, str]]:
    if isinstance(field, serializers.ListField):
        return own_options(field.child)
    if isinstance(field, serializers.ChoiceField):
        return list(field.choices.items())
    return field.options() if isinstance(field, RowField) else []


def error_text(detail: Any) -> str:
    """A serializer's errors for one field, however it is nested."""
    if isinstance(detail, Mapping | list):
        parts = detail.values() if isinstance(detail, Mapping) else detail
        return " ".join(dict.fromkeys(error_text(part) for part in parts))
    lacking = getattr(detail, "code", "") in ("required", "blank", "null", "empty")
    return "This is needed." if lacking else str(detail)


@dataclass(frozen=True)
class PieceRow:
    denomination: Denomination
    # Its two inputs are named `<name>:stacks` and `<name>:odd`.
    name: str
    stacks: str
    odd: str
    expected: int | None
    is_spare: bool


class Pieces(Control):
    template, whole = "pieces", True
    stack = money.STACK

    @property
    def currency(self) -> Currency:
        if self.page.currency is None:
            raise Unreadable("This page is out of date, and nothing was recorded. Reload it.")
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
    def rows(self) -> list[PieceRow]:
        expected = self.page.expected.get(self.name)
        return [
            PieceRow(
                self.known.get(value) or Denomination(kind=self.kind, value=value),
                f"{self.name}:{value}",
                *self._texts(value),
                expected=None if expected is None else expected.get(value, 0),
                is_spare=value not in self.page.to_count.get(self.name, [value]),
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


@dataclass(frozen=True)
class Name:
    number: str
    label: str
    note: str = ""
    # The digit on which the keypad sends this person's PIN, if it does not wait for OK.
    pin_sent_at: int | None = None
    # In a round, the keys of the tables that are taken to be theirs.
    tables: str = ""


@dataclass(frozen=True)
class Names:
    """The likely names as buttons, with the rest folded away."""

    every: Sequence[Name]
    chosen: str

    @property
    def staff_numbers(self) -> str:
        """Everybody's, as JSON, so that no badge is ever taken for a PIN or a figure."""
        return json.dumps(list(Staff.objects.values_list("number", flat=True)))

    @property
    def first(self) -> list[Name]:
        return [n for at, n in enumerate(self.every) if at < MOST_NAMES or n.number == self.chosen]

    @property
    def rest(self) -> list[Name]:
        return [name for name in self.every[MOST_NAMES:] if name.number != self.chosen]


class SignerControl(Choice):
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
        options[kept:] = sorted(
            options[kept:],
            key=lambda option: (option.value != self.viewer, not kept and option.value not in self.present),
        )
        return Names([_name(option.value, option.label) for option in options], self.text)


def _name(number: str, label: str) -> Name:
    short = label.removesuffix(f" ({number})")
    return Name(number, short, number if short != label else "")
