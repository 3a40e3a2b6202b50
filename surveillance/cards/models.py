from django.db import models
from django.db.models import Q

from casino.house.kinds import State
from casino.records.models import Body, Line, Record
from surveillance.seals.numbers import MAX_LENGTH
from tables.floor.models import Pit, Table

MAX_POUCHES = 100
MAX_PACKS = 20
MAX_SPARE_PACKS = 500


class Place(models.TextChoices):
    STORE = "store", "In the store"
    PIT = "pit", "In a pit"
    TABLE = "table", "At a table"
    HELD = "held", "Held for investigation"
    CANCELLED = "cancelled", "Cancelled"


# By name, so that the index finds them among all that were ever cancelled.
IN_USE = [place for place in Place if place != Place.CANCELLED]


class Pouch(State):
    """It keeps its first number for life. That is also its seal's, until it is first opened."""

    number = models.CharField(max_length=MAX_LENGTH, unique=True)
    packs = models.PositiveSmallIntegerField()
    # Blank while it is open.
    seal = models.CharField(max_length=MAX_LENGTH, blank=True)
    place = models.CharField(max_length=10, choices=Place, db_index=True)
    pit = models.ForeignKey(Pit, models.PROTECT, null=True, related_name="+")
    table = models.OneToOneField(Table, models.PROTECT, null=True, related_name="+")
    # The check that put its cards in play, while they are.
    opened_by = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        db_table = "pouch"
        verbose_name_plural = "pouches"
        constraints = [
            models.CheckConstraint(
                condition=Q(place="pit", pit__isnull=False, table__isnull=True)
                | Q(place="table", pit__isnull=True, table__isnull=False)
                | Q(place__in=["store", "held", "cancelled"], pit__isnull=True, table__isnull=True),
                name="a_pouch_is_in_one_place",
            ),
            models.CheckConstraint(
                condition=Q(seal="", place="table", opened_by__isnull=False)
                | (~Q(seal="") & Q(opened_by__isnull=True)),
                name="a_pouch_is_open_only_at_a_table",
            ),
        ]

    def __str__(self) -> str:
        return self.number

    @property
    def whereabouts(self) -> str:
        if self.table:
            return f"at {self.table}"
        return f"in {self.pit}" if self.pit else Place(self.place).label.lower()


class PouchSeal(State):
    """Every number that a pouch has been sealed under. None is used twice."""

    number = models.CharField(max_length=MAX_LENGTH, unique=True)
    pouch = models.ForeignKey(Pouch, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        db_table = "pouch_seal"


class Spares(State):
    """The spare packs that a pit holds."""

    pit = models.OneToOneField(Pit, models.PROTECT, primary_key=True, related_name="+")
    packs = models.PositiveIntegerField()

    class Meta:
        db_table = "spare_packs"
        verbose_name = verbose_name_plural = "spare packs"


class Movement(Body):
    class Kind(models.TextChoices):
        STOCK = "stock", "Taken into the store"
        ISSUE = "issue", "Issued to the pit"
        RETURN = "return", "Returned to the store"
        HOLD = "hold", "Held for investigation"
        RELEASE = "release", "Released to the store"
        CANCEL = "cancel", "Cancelled"

    kind = models.CharField("movement", max_length=10, choices=Kind)
    pit = models.ForeignKey(Pit, models.PROTECT, null=True, related_name="+", db_index=False)
    spare_packs = models.PositiveIntegerField(null=True)

    class Meta:
        db_table = "card_movement"


class PouchLine(Line):
    number = models.CharField("pouch", max_length=MAX_LENGTH)
    packs = models.PositiveSmallIntegerField()
    seal = models.CharField(max_length=MAX_LENGTH)

    class Meta:
        db_table = "pouch_line"
        indexes = [
            models.Index(fields=["number"], name="pouch_line_number"),
            models.Index(fields=["seal"], name="pouch_line_seal"),
        ]
        verbose_name, verbose_name_plural = "pouch", "pouches"


class Draw(Body):
    pouch = models.ForeignKey(Pouch, models.PROTECT, related_name="+")
    seal = models.CharField(max_length=MAX_LENGTH)
    out_of = models.PositiveIntegerField("pouches to draw from")

    class Meta:
        db_table = "pouch_draw"
        indexes = [models.Index(fields=["seal"], name="pouch_draw_seal")]


class Occasion(models.TextChoices):
    OPENING = "opening", "Opening the pouch"
    DAMAGE = "damage", "Card damaged in play"
    CHANGE = "change", "Change of pouch"
    CLOSE = "close", "Close of the table"


class CardCheck(Body):
    occasion = models.CharField(max_length=10, choices=Occasion)
    pouch = models.ForeignKey(Pouch, models.PROTECT, related_name="+")
    packs = models.PositiveSmallIntegerField()
    # These two are null where the pouch was already open.
    old_seal = models.CharField("seal in the book", max_length=MAX_LENGTH, null=True)
    seal_sound = models.BooleanField("found intact, with that number", null=True)
    new_seal = models.CharField("re-sealed under", max_length=MAX_LENGTH, null=True)
    place = models.CharField("the pouch is then", max_length=10, choices=Place)

    class Meta:
        db_table = "card_check"
        indexes = [
            models.Index(fields=["old_seal"], name="card_check_old_seal"),
            models.Index(fields=["new_seal"], name="card_check_new_seal"),
        ]


class CardLine(Line):
    class Fault(models.TextChoices):
        MISSING = "missing", "Missing"
        EXTRA = "extra", "Extra"
        REPLACED = "replaced", "Damaged, replaced from a spare pack"
        DAMAGED = "damaged", "Damaged, not replaced"

    card = models.CharField(max_length=20)
    fault = models.CharField(max_length=10, choices=Fault)

    class Meta:
        db_table = "card_line"
        verbose_name = "card"
