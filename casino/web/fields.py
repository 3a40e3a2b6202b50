"""The serializer fields that submissions and answers share. Each input field has a control on a page."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from decimal import Decimal
from operator import attrgetter
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from casino.house.models import YEARS, Currency, Day, Denomination, Float, Player, Staff, folded, long_date
from casino.house.roles import WORKERS, Roles
from casino.records.journal import UNSTORABLE, storable
from casino.records.models import Record
from casino.records.models.records import MAX_REASON
from casino.records.operations import Signer
from casino.records.pins import check_pin
from casino.records.players import NewPlayer, Someone
from casino.records.record_types import RECORD_TYPES, closed_forms
from casino.rules import money

_PLAIN = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,6})?")
_RATE = re.compile(r"[0-9]{1,12}(\.[0-9]{1,12})?")
_KEY = re.compile("[0-9]{1,18}")
_TEXT = {"type": "string"}
_TOO_FAR = "That is too far from today. Check the year."


def _decimal(data: Any) -> Decimal:
    if isinstance(data, bool) or not isinstance(data, str | int) or not _PLAIN.fullmatch(str(data)):
        raise serializers.ValidationError('Give an amount as a plain decimal string, like "1250.50".')
    return Decimal(data)


@extend_schema_field(
    {"type": "string", "format": "decimal", "pattern": f"^{_PLAIN.pattern}$", "example": "1250.50"}
)
class AmountField(serializers.Field):
    """Major units. A JSON fraction is refused, because it may already have been rounded."""

    def to_internal_value(self, data: Any) -> Decimal:
        return _decimal(data)


@extend_schema_field(
    {"type": "string", "format": "decimal", "pattern": f"^{_RATE.pattern}$", "example": "1.05"}
)
class RateField(serializers.Field):
    """A rate, a percentage or points: no amount of a currency, so it has up to twelve decimals."""

    def to_internal_value(self, data: Any) -> Decimal:
        if isinstance(data, bool) or not isinstance(data, str | int) or not _RATE.fullmatch(str(data)):
            raise serializers.ValidationError('Give a plain decimal, like "1.05", with up to 12 decimals.')
        return Decimal(data)

    def to_representation(self, value: Decimal | str) -> str:
        return f"{Decimal(value):f}"


@extend_schema_field(
    {
        "type": "object",
        "additionalProperties": {"type": "integer", "minimum": 0, "maximum": money.MAX_PIECES},
        "example": {"25": 80},
    }
)
class PiecesField(serializers.Field):
    """Pieces by face value."""

    def __init__(self, kind: str = Denomination.Kind.CHIP, **options: Any) -> None:
        self.kind = kind
        super().__init__(**options)

    def to_internal_value(self, data: Any) -> dict[Decimal, int]:
        if not isinstance(data, dict) or len(data) > 100:
            raise serializers.ValidationError('Give pieces by value, like {"25": 80, "100": 20}.')
        pieces = {_decimal(face): count for face, count in data.items()}
        if len(pieces) < len(data):
            raise serializers.ValidationError("One value is given twice.")
        for face, count in pieces.items():
            if type(count) is not int or not 0 <= count <= money.MAX_PIECES:
                raise serializers.ValidationError(
                    f"Give from 0 to {money.MAX_PIECES:,} whole pieces of {face}."
                )
        return pieces


@extend_schema_field({"type": "string", "format": "decimal", "example": "1250.50"})
class MoneyField(serializers.Field):
    """An amount in an answer, in major units. It takes minor units, or a `Decimal` that is already major.

    `currency` is the path to its currency from the serializer's instance, or None for `context["currency"]`.
    """

    def __init__(self, currency: str | None = "currency", **options: Any) -> None:
        self.currency = currency
        super().__init__(**options)

    def get_attribute(self, instance: Any) -> Any:
        amount = super().get_attribute(instance)
        if self.currency and isinstance(amount, int):
            return Decimal(attrgetter(self.currency)(instance).plain(amount))
        return amount

    def to_representation(self, value: int | Decimal) -> str:
        return f"{value:f}" if isinstance(value, Decimal) else self.context["currency"].plain(value)


def check_year(moment: date) -> None:
    """At the ends of the calendar, turning a time to UTC overflows."""
    if moment.year not in YEARS:
        raise ValidationError(_TOO_FAR)


class NearDateField(serializers.DateField):
    """A date that can be calculated with, being far from the ends of the calendar."""

    years = YEARS

    def to_internal_value(self, value: Any) -> date:
        try:
            day = super().to_internal_value(value)
        except serializers.ValidationError:
            typed = storable(str(value), 40)
            raise serializers.ValidationError(f"“{typed}” is not a date. Give one like 2026-03-14.") from None
        if day.year not in self.years:
            raise serializers.ValidationError(_TOO_FAR)
        return day


def moments_at(clock: datetime) -> list[datetime]:
    """When the house's clocks showed this: twice in the hour they go back, and never in the one they skip."""
    check_year(clock)
    zone = timezone.get_current_timezone()
    first, second = (clock.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    if first.utcoffset() == second.utcoffset():
        return [first]
    return [first, second] if first.astimezone(UTC) < second.astimezone(UTC) else []


def came_twice(clock: datetime) -> str:
    return f"{clock:%H:%M} came twice on {long_date(clock.date())}, when the clocks went back."


class MomentField(serializers.DateTimeField):
    """Gives UTC, because Python compares and subtracts two times of one zone by their clock faces."""

    def to_internal_value(self, value: Any) -> datetime:
        return super().to_internal_value(value).astimezone(UTC)

    def enforce_timezone(self, value: datetime) -> datetime:
        check_year(value)
        moments = [value] if timezone.is_aware(value) else moments_at(value)
        if not moments:
            raise serializers.ValidationError(
                f"There was no {value:%H:%M} on {long_date(value.date())}: the clocks went forward. "
                "Give the time by the new clock."
            )
        if len(moments) > 1:
            first, second = (moment.isoformat()[-6:] for moment in moments)
            raise serializers.ValidationError(
                f"{came_twice(value)} Add the offset: {first} for the first, or {second} for the second."
            )
        return super().enforce_timezone(moments[0])


class ReasonField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        optional = options.get("required") is False
        super().__init__(**{"max_length": MAX_REASON, "allow_blank": optional, **options})


class NumberField(serializers.CharField):
    """The number on a seal, a pouch or a drop box."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"max_length": 30, "style": {"scanned": True}, **options})


class TextsField(serializers.ListField):
    """A few short texts, such as the numbers of a wheel's seals."""

    def __init__(self, **options: Any) -> None:
        child = serializers.CharField(max_length=30, allow_blank=True)
        super().__init__(**{"child": child, "max_length": 20, **options})


@extend_schema_field(_TEXT)
class RowField(serializers.Field):
    """A row, named by the column that people know it by."""

    model: type[Model]
    column = "pk"
    noun = ""

    def offered(self) -> QuerySet[Any]:
        return self.model._default_manager.filter(active=True)

    def options(self) -> Sequence[tuple[Any, str]]:
        return [(self.to_representation(row), str(row)) for row in self.offered()]

    def to_representation(self, value: Model) -> Any:
        return getattr(value, self.column)

    def to_internal_value(self, data: Any) -> Any:
        unknown = f"There is no {self.noun or self.model._meta.verbose_name} “{ascii(str(data)[:40])[1:-1]}”."
        if isinstance(data, bool) or not isinstance(data, str | int) or UNSTORABLE.search(str(data)):
            raise serializers.ValidationError(unknown)
        try:
            return self.model.objects.get(**{self.column: data})  # type: ignore[attr-defined]
        except (self.model.DoesNotExist, ValueError, OverflowError, ValidationError):  # type: ignore[attr-defined]
            raise serializers.ValidationError(unknown) from None


@extend_schema_field({"type": "integer"})
class NumberedRowField(RowField):
    """A row named by its `id`. Its page gives the options."""

    def offered(self) -> QuerySet[Any]:
        return self.model._default_manager.none()


class RecordField(NumberedRowField):
    model = Record


class FormNameField(serializers.CharField):
    """A record by its name, like `Fill 214`, or by its `id`. A closed register's is never found."""

    def to_internal_value(self, data: Any) -> Any:
        text = super().to_internal_value(data)
        title, _, number = folded(" ".join(text.split())).rpartition(" ")
        forms = [code for code, each in RECORD_TYPES.items() if title in ("", folded(each.title))]
        if _KEY.fullmatch(number):
            found = Record.objects.filter(form__in=forms, **{"serial" if title else "pk": int(number)})
            if record := found.exclude(form__in=closed_forms()).first():
                return record
        raise serializers.ValidationError(
            f"There is no form “{storable(text, 40)}”. Name one like “Fill 214”."
        )

    def run_validators(self, value: Any) -> None:
        """Those of a text do not suit the record that it has become."""


class FormsField(serializers.ListField):
    """Forms that another refers to."""

    def __init__(self, **options: Any) -> None:
        about = "Each by its name, like “Fill 214”."
        child = FormNameField(allow_blank=True)
        super().__init__(child=child, max_length=40, required=False, **{"help_text": about, **options})

    def to_internal_value(self, data: Any) -> list[Any]:
        return list(dict.fromkeys(filter(None, super().to_internal_value(data))))


class CurrencyField(RowField):
    model, column = Currency, "code"

    def offered(self) -> QuerySet[Currency]:
        return Currency.objects.all()


class FloatField(RowField):
    model, column = Float, "number"


@extend_schema_field({"type": "string", "format": "date"})
class DayField(RowField):
    model, column, noun = Day, "date", "gaming day"

    def offered(self) -> QuerySet[Day]:
        return Day.objects.filter(signed_off=None)

    def to_representation(self, value: Any) -> str:
        return date.isoformat(value.date)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(str(data))


class StaffField(RowField):
    """A person, by staff number. `roles` only narrows the names that a page offers."""

    model, column, noun = Staff, "number", "staff number"

    def __init__(self, roles: Roles = WORKERS, **options: Any) -> None:
        self.roles = roles
        super().__init__(**options)

    def options(self) -> Sequence[tuple[Any, str]]:
        people = sorted(self.offered(), key=lambda staff: folded(staff.name))
        return [(staff.number, str(staff)) for staff in people if staff.holds(self.roles)]


@extend_schema_field(
    {"type": "object", "properties": {"staff": _TEXT, "pin": _TEXT}, "required": ["staff", "pin"]}
)
class SignerField(StaffField):
    """A staff number and that person's PIN."""

    def to_internal_value(self, data: Any) -> Signer:
        if not isinstance(data, dict) or not data.get("staff"):
            raise serializers.ValidationError("Say who signs, and give their PIN.")
        staff, pin = super().to_internal_value(data["staff"]), data.get("pin")
        if not isinstance(pin, str) or not 0 < len(pin) <= 100:
            raise serializers.ValidationError(f"Give the PIN of {staff}.")
        return check_pin(staff, pin, now=timezone.now(), field=str(self.field_name))


class _KnownPlayerField(NumberedRowField):
    model = Player


class _NewPlayer(serializers.Serializer):
    name = serializers.CharField(max_length=80, allow_blank=True, default="")
    card = serializers.CharField(max_length=30, allow_blank=True, default="")
    description = serializers.CharField(max_length=120, allow_blank=True, default="")


@extend_schema_field({"type": "integer"})
class KnownPlayerField(serializers.Field):
    """A player who is already in the book, by `id`."""

    def to_representation(self, value: Player) -> int:
        return value.pk

    def to_internal_value(self, data: Any) -> Someone:
        player: Player = _KnownPlayerField().to_internal_value(data)
        return player


@extend_schema_field(
    {
        "description": "A player's `id`, or someone to add. A card that is already known names its holder.",
        "oneOf": [
            {"type": "integer"},
            {"type": "object", "properties": {"name": _TEXT, "card": _TEXT, "description": _TEXT}},
        ],
    }
)
class PlayerField(KnownPlayerField):
    """A known player or a new one. The operation passes it to `players.named`."""

    def to_internal_value(self, data: Any) -> Someone:
        if not isinstance(data, dict):
            return super().to_internal_value(data)
        given = _NewPlayer(data=data)
        if data.keys() - given.fields.keys():
            raise serializers.ValidationError("A new player has only a name, a card and a description.")
        if not given.is_valid():
            raise serializers.ValidationError(
                [f"{part.capitalize()}: {faults[0]}" for part, faults in given.errors.items()]
            )
        return NewPlayer(**given.validated_data)


def as_given(pieces: dict[int, int], decimals: int) -> dict[str, int]:
    """Stored pieces as a `PiecesField` takes them."""
    return {money.plain(value, decimals): count for value, count in pieces.items()}
