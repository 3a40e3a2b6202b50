from __future__ import annotations

from collections.abc import Collection
from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from casino.house import rows
from casino.house.kinds import Evidence, MoneyField, State
from casino.house.models import Currency, Shift, Staff
from casino.house.remarks import LongRemarkField, RemarkField

MAX_REASON = 2000


class Status(models.TextChoices):
    PENDING = "pending", "Waiting for signatures"
    IN_EFFECT = "in_effect", "In effect"
    VOID = "void", "Void"


def in_effect(as_of: int | None = None, *, through: str = "") -> Q:
    """The one test that every total uses: in effect now, or as of a journal entry."""
    at = f"{through}__standing__" if through else "standing__"
    if as_of is None:
        return Q(**{f"{at}status": Status.IN_EFFECT})
    not_yet_void = Q(**{f"{at}void_entry__isnull": True}) | Q(**{f"{at}void_entry__gt": as_of})
    return Q(**{f"{at}effect_entry__lte": as_of}) & not_yet_void


_WHOLE = ("standing", "shift__day", "table", "currency")


class RecordQuerySet(models.QuerySet["Record"]):
    def in_effect(self, as_of: int | None = None) -> Self:
        return self.filter(in_effect(as_of))

    def pending(self) -> Self:
        return self.filter(standing__status=Status.PENDING)

    def standing_or_pending(self) -> Self:
        return self.exclude(standing__status=Status.VOID)

    def whole(self) -> Self:
        return self.select_related(*_WHOLE)


def make_whole(records: Collection[Record], *more: str) -> None:
    """Load what `whole` would have, and any more links, for records that were read without the ORM."""
    for link in (*_WHOLE, *more):
        rows.follow_all(records, *link.split("__"))


def whole_records(keys: Collection[int]) -> list[Record]:
    """As `whole` gives them, oldest first, for what runs with every form and signature."""
    found = rows.where(Record, id=keys)
    make_whole(found)
    return found


def pending_records() -> dict[int, Record]:
    """By id, each with its standing, for what runs with every form and signature."""
    standings = rows.where(Standing, status=str(Status.PENDING))
    found = rows.in_bulk(Record, [each.pk for each in standings])
    for standing in standings:
        found[standing.pk].standing = standing
    return found


class Book(State):
    """The last serial given out for a form."""

    form = models.CharField(max_length=30, primary_key=True)
    last_serial = models.BigIntegerField()

    class Meta:
        db_table = "book"


class Record(Evidence):
    """The header that every form shares."""

    form = models.CharField(max_length=30)
    serial = models.BigIntegerField()
    label = models.CharField(max_length=80)
    # The form whose readers may see this record: a void is as private as what it voids.
    audience = models.CharField(max_length=30)
    shift = models.ForeignKey(Shift, models.PROTECT, null=True, related_name="+")
    table = models.ForeignKey("tables.Table", models.PROTECT, null=True, related_name="+")
    period = models.ForeignKey("tables.Period", models.PROTECT, null=True, related_name="+")
    happened_at = models.DateTimeField()
    recorded_at = models.DateTimeField()
    author = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    author_name = models.CharField(max_length=110)
    key = models.CharField(max_length=100, null=True)
    paper_number = models.CharField(max_length=30, blank=True)
    replaces = models.ForeignKey("self", models.PROTECT, null=True, related_name="replacements")
    is_correction = models.BooleanField(default=False)
    # Added, over a manager's signature, to a period that had been counted or a day that was signed off.
    is_late = models.BooleanField(default=False)
    reason = RemarkField(max_length=MAX_REASON, blank=True)
    place_codes = models.CharField(max_length=200, blank=True)
    # Never holds a blind figure or a seal's number, so lists can show it to every reader.
    summary = LongRemarkField()
    currency = models.ForeignKey(Currency, models.PROTECT, null=True, related_name="+", db_index=False)
    amount = MoneyField(null=True)
    salt = models.CharField(max_length=32)
    digest = models.CharField(max_length=64)

    objects = RecordQuerySet.as_manager()

    class Meta:
        db_table = "record"
        indexes = [
            models.Index(fields=["form", "id"], name="records_of_a_form"),
            # Without it, PostgreSQL walks a young casino's records to find the first of each shift.
            models.Index(fields=["shift", "id"], name="records_of_a_shift"),
            models.Index(fields=["table", "form", "id"], name="records_of_a_form_at_a_table"),
            models.Index(
                fields=["shift", "happened_at"], condition=Q(shift=None), name="records_of_no_shift"
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["form", "serial"], name="one_serial"),
            models.CheckConstraint(condition=Q(serial__gte=1), name="serials_start_at_one"),
            models.CheckConstraint(
                condition=Q(amount__isnull=True) | Q(currency__isnull=False), name="amount_has_currency"
            ),
        ]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("record", args=[self.pk])

    @property
    def status(self) -> str:
        return self.standing.status

    @property
    def relation(self) -> str:
        """To the record that it replaces. One that was only moved has no slots of its own."""
        if not self.is_correction:
            return "Replaces"
        return "Corrects" if self.place_codes else "Moved from"

    @property
    def visible_amount(self) -> int | None:
        return None if self.standing.concealed else self.amount

    @property
    def visible_reason(self) -> str:
        """A recount's reason gives its figures."""
        return "" if self.standing.concealed else self.reason

    def pieces(self, part: str = "chips") -> dict[int, int]:
        return {line.value: line.pieces for line in self.piece_lines.all() if line.part == part}


class Standing(State):
    """Where a record stands. Once this row exists, triggers let nothing be added to the record."""

    record = models.OneToOneField(Record, models.PROTECT, primary_key=True, related_name="standing")
    status = models.CharField(max_length=10, choices=Status)
    effect_entry = models.BigIntegerField(null=True)
    void_entry = models.BigIntegerField(null=True)
    voided_by = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+", db_index=False)
    # What a pending record is about. Being unique, it keeps a second one from starting.
    claim = models.CharField(max_length=60, null=True, unique=True)
    # A blind count, whose figures nobody may see yet.
    concealed = models.BooleanField(default=False)
    # Why it cannot be signed yet, if it cannot.
    blocked = models.TextField(blank=True)
    # A void or correction of it that is waiting for signatures.
    awaiting = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+", db_index=False)
    # A record that is only ever signed, and voided, together with this one.
    partner = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+", db_index=False)
    # Slots kept for the people who began the procedure: `dealer=12 inspector=7`.
    named_codes = models.CharField(max_length=200, blank=True)

    class Meta:
        db_table = "standing"
        # Only the few. Given all, SQLite would begin every total by reading each record in effect.
        indexes = [
            models.Index(fields=["status"], condition=Q(status=Status.PENDING), name="pending_standings"),
            models.Index(fields=["status", "record"], condition=Q(status=Status.VOID), name="void_standings"),
        ]

    @property
    def named(self) -> dict[str, int]:
        pairs = (pair.split("=") for pair in self.named_codes.split())
        return {place: int(staff) for place, staff in pairs}


class Signature(Evidence):
    class Manner(models.TextChoices):
        SIGNED = "signed", "Signed"
        STOOD_IN = "stood_in", "Standing in"
        NOBODY = "nobody", "Nobody available"
        ATTESTED = "attested", "Attested in their absence"

    record = models.ForeignKey(Record, models.PROTECT, related_name="signatures", db_index=False)
    place = models.CharField(max_length=30)
    manner = models.CharField(max_length=10, choices=Manner)
    staff = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    staff_number = models.CharField(max_length=20, blank=True)
    staff_name = models.CharField(max_length=80, blank=True)
    # Who gave their PIN for a slot that its own signer did not sign, and why.
    voucher = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    witness = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    vouched_by = models.CharField(max_length=240, blank=True)
    reason = RemarkField(max_length=MAX_REASON, blank=True)
    digest = models.CharField(max_length=64)
    at = models.DateTimeField()

    class Meta:
        db_table = "signature"
        indexes = [models.Index(fields=["staff", "record"], name="signatures_of_a_person")]
        constraints = [
            models.UniqueConstraint(fields=["record", "place"], name="one_signature_a_place"),
            models.UniqueConstraint(fields=["record", "staff"], name="one_place_a_person"),
        ]


class Body(Evidence):
    """A form's own columns. Their verbose names are what its page and PDF print."""

    record = models.OneToOneField(Record, models.PROTECT, primary_key=True, related_name="+")

    class Meta:
        abstract = True


class Line(Evidence):
    """One of a form's repeating rows."""

    record = models.ForeignKey(Record, models.PROTECT, related_name="+")

    class Meta:
        abstract = True


class PieceLine(Line):
    """So many chips, plaques or notes of one value. `part` says which column of the form it is in."""

    record = models.ForeignKey(Record, models.PROTECT, related_name="piece_lines", db_index=False)
    part = models.CharField(max_length=12)
    value = MoneyField()
    pieces = models.IntegerField()

    class Meta:
        db_table = "piece_line"
        constraints = [
            models.UniqueConstraint(fields=["record", "part", "value"], name="one_line_a_value"),
            models.CheckConstraint(condition=Q(value__gt=0, pieces__gte=0), name="pieces_are_real"),
        ]


class Void(Body):
    target = models.ForeignKey(Record, models.PROTECT, related_name="+", verbose_name="voids")

    class Meta:
        db_table = "void"


class Override(Body):
    target = models.ForeignKey(Record, models.PROTECT, related_name="+", verbose_name="form")
    place = models.CharField(max_length=30)
    was = models.CharField("begun by", max_length=110)
    now = models.CharField("finished by", max_length=110)

    class Meta:
        db_table = "staff_override"
