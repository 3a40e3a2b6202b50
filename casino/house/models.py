"""The house: its settings, chips and floats, gaming days, staff and their accounts, and players."""

import re
import secrets
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import dateformat, timezone
from django.utils.crypto import salted_hmac

from casino.house import hashing, remarks, rows
from casino.house.kinds import Evidence, MoneyField, State, Working
from casino.house.roles import Role, Roles
from casino.rules import money
from casino.rules.money import NUMBER_FORMATS

_remembered: ContextVar[list["House"] | None] = ContextVar("house", default=None)
MAX_PIN_MISSES = 5
PIN_LENGTHS = range(4, 9)
# Those that a date may be in. Nearer the ends of the calendar, adding a day or a time zone overflows.
YEARS = range(1970, 3000)
# Letters whose stroke or ligature Unicode does not take apart.
_PLAIN_LETTERS = str.maketrans(dict(zip("đðħıłøŧæœ", [*"ddhilot", "ae", "oe"], strict=True)))
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


class House(State):
    """The one casino that this installation serves."""

    class Signers(models.TextChoices):
        MANUAL = "manual", "Standard: dealer, inspector and pit boss"
        INDEPENDENT = "independent", "Independent: a runner carries slips, and no pit staff count"
        SMALL = "small", "Small house: no inspector"

    class Paper(models.TextChoices):
        A4 = "A4", "A4"
        LETTER = "Letter", "Letter"

    name = models.CharField(max_length=80)
    time_zone = models.CharField(max_length=60)
    number_format = models.CharField(
        max_length=10, choices=[(name, name) for name in NUMBER_FORMATS], default="1,234.56"
    )
    paper = models.CharField(max_length=10, choices=Paper, default=Paper.A4)
    signers = models.CharField(max_length=20, choices=Signers, default=Signers.MANUAL)
    slips_in_box = models.BooleanField("a copy of each slip goes into the drop box", default=True)
    rolling_float = models.BooleanField("floats roll, with no exchange back to par", default=False)
    # Null, like False, in a house that was set up before there was a choice.
    sheets_stand_signed = models.BooleanField("agreeing closing sheets stand as signed", null=True)
    # Null if a PIN may have any number of digits.
    pin_length = models.PositiveSmallIntegerField("digits in every PIN", null=True)
    practice = models.BooleanField(default=False)
    # Reports add a total in it, converted at each day's book rates.
    reporting_currency = models.ForeignKey("Currency", models.PROTECT, null=True, related_name="+")
    licence_number = models.CharField(max_length=40, null=True)
    tax_number = models.CharField(max_length=40, null=True)

    class Meta:
        db_table = "house"
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_house")]

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def date_at(self, moment: datetime) -> date:
        """By the calendar, not the gaming day."""
        return moment.astimezone(self.zone).date()

    @property
    def numbers(self) -> dict[str, str]:
        """Those that it has, for its reports."""
        return {name: text for name in ("licence_number", "tax_number") if (text := getattr(self, name))}

    @classmethod
    def find(cls) -> "House | None":
        """The house, or None before set-up."""
        memory = _remembered.get()
        if memory:
            return memory[0]
        house = next(iter(rows.where(cls)), None)
        if house and memory is not None:
            memory.append(house)
        return house

    @classmethod
    def get(cls) -> "House":
        house = cls.find()
        if house is None:
            raise cls.DoesNotExist("No casino has been set up here.")
        return house

    @staticmethod
    @contextmanager
    def remembered() -> Iterator[None]:
        """Read the house at most once inside this block: every printed amount needs it."""
        token = _remembered.set([])
        try:
            with remarks.remembered():
                yield
        finally:
            _remembered.reset(token)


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


def long_date(day: date) -> str:
    return dateformat.format(day, "j F Y")


class ShiftPattern(State):
    """The shifts that each new day is given. The first one's start is the day's cut-over."""

    position = models.PositiveSmallIntegerField(unique=True)
    name = models.CharField(max_length=30)
    starts = models.TimeField()
    active = models.BooleanField(default=True)

    class Meta:
        db_table = "shift_pattern"
        ordering = ["position"]

    def __str__(self) -> str:
        return self.name


class DayManager(models.Manager["Day"]):
    def get_queryset(self) -> models.QuerySet["Day"]:
        return super().get_queryset().filter(withdrawn=None)


class Day(State):
    date = models.DateField(db_index=True)
    # The journal entry of the manager's sign-off.
    signed_off = models.BigIntegerField(null=True, db_index=True)
    # The journal entry in which it was merged into the true day. It has that day's date, and no results.
    withdrawn = models.BigIntegerField(null=True)

    # The default manager, which backups and links between rows go through.
    with_withdrawn = models.Manager()
    objects = DayManager()

    class Meta:
        db_table = "gaming_day"
        ordering = ["date"]
        constraints = [
            models.UniqueConstraint(
                fields=["date"], condition=models.Q(withdrawn=None), name="one_day_a_date"
            )
        ]

    def __str__(self) -> str:
        return long_date(self.date)

    @property
    def reported_in(self) -> "Day":
        """Itself or, once withdrawn, the true day."""
        return self if self.withdrawn is None else Day.objects.get(date=self.date)


class Shift(Evidence):
    """One shift of one day, copied from the pattern when the day begins."""

    day = models.ForeignKey(Day, models.PROTECT, related_name="shifts")
    position = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=30)
    starts = models.TimeField()

    class Meta:
        db_table = "shift"
        constraints = [models.UniqueConstraint(fields=["day", "position"], name="one_shift")]

    def __str__(self) -> str:
        return f"{self.name}, {self.day}"

    @property
    def order(self) -> tuple[date, int]:
        return self.day.date, self.position


@lru_cache(maxsize=1024)
def _roles_in(codes: str) -> Roles:
    return frozenset(codes.split())


class Staff(State):
    """A person. A leaver is switched off and never deleted, and a staff number never changes."""

    number = models.CharField("staff number", max_length=20, unique=True)
    name = models.CharField(max_length=80)
    role_codes = models.CharField("roles", max_length=200)
    active = models.BooleanField(default=True)
    # From their latest licence form. Null while none is recorded.
    licence_number = models.CharField(max_length=40, null=True)
    licence_expires = models.DateField(null=True)
    # For a visitor: when their sign-in stops working.
    visit_ends_at = models.DateTimeField(null=True)

    class Meta:
        db_table = "staff"
        ordering = ["number"]

    def __str__(self) -> str:
        return f"{self.name} ({self.number})"

    @property
    def roles(self) -> Roles:
        return _roles_in(self.role_codes)

    @property
    def role_names(self) -> str:
        return ", ".join(role.label for role in Role if role in self.roles)

    def holds(self, roles: Iterable[str]) -> bool:
        return self.active and not self.roles.isdisjoint(roles)

    def has_lapsed(self, at: datetime) -> bool:
        """A licence holds to the end of its last day by the calendar, not of the gaming day."""
        expires = self.licence_expires
        return expires is not None and expires < House.get().date_at(at)

    def may_sign_in(self, now: datetime) -> bool:
        return self.active and (self.visit_ends_at is None or now < self.visit_ends_at)


class Account(AbstractBaseUser, Working):
    """A person's password and PIN, kept apart so that neither reaches the journal."""

    staff = models.OneToOneField(Staff, models.PROTECT, related_name="account")
    username = models.CharField("staff number", max_length=20, unique=True)
    pin_hash = models.CharField(max_length=200, blank=True)
    pin_misses = models.PositiveIntegerField(default=0)
    # So that the keypad never cuts short a PIN from before the house fixed their length. 0 until it is known.
    pin_length = models.PositiveSmallIntegerField(default=0, db_default=0)
    # It stays true for a leaver, so that switching someone off and on does not turn a reset into a first PIN.
    has_chosen = models.BooleanField(default=False, db_default=False)
    # Two-step sign-in: blank while it is off, and the half minute of the last code that was taken.
    totp_salt = models.CharField(max_length=32, blank=True, default="", db_default="")
    totp_step = models.BigIntegerField(default=0, db_default=0)

    objects = BaseUserManager["Account"]()
    USERNAME_FIELD = "username"

    class Meta:
        db_table = "account"

    @property
    def is_active(self) -> bool:  # type: ignore[override]
        return self.staff.may_sign_in(timezone.now())

    @property
    def pin_locked(self) -> bool:
        return self.pin_misses >= MAX_PIN_MISSES

    @property
    def can_sign(self) -> bool:
        return hashing.pin_is_usable(self.pin_hash) and not self.pin_locked

    @property
    def pin_sent_at(self) -> int | None:
        """The digit on which the keypad sends this PIN, if it does not wait for OK."""
        return self.pin_length if self.pin_length == House.get().pin_length else None

    @property
    def has_two_step(self) -> bool:
        return bool(self.totp_salt)

    def get_session_auth_hash(self) -> str:
        """Turning two-step sign-in on or off ends open sign-ins, as a new password does."""
        plain = super().get_session_auth_hash()
        return salted_hmac(self.totp_salt, plain, algorithm="sha256").hexdigest() if self.totp_salt else plain


class Reset(Working):
    """The last time that a person's credentials were replaced by a one-time link."""

    staff = models.OneToOneField(Staff, models.CASCADE, primary_key=True, related_name="+")
    at = models.DateTimeField()
    by_name = models.CharField(max_length=110)
    witnessed = models.BooleanField()
    first_signed_at = models.DateTimeField(null=True)

    class Meta:
        db_table = "credentials_reset"

    def is_in_doubt(self, now: datetime) -> bool:
        """Until a day has passed since its first signature, nobody knows who chose this PIN."""
        return not self.witnessed and now - (self.first_signed_at or now) < timedelta(days=1)


class Invitation(Working):
    """A one-time link: to choose a password and PIN or, with no person, to set the house up."""

    staff = models.ForeignKey(Staff, models.CASCADE, null=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    # Null if it came from the command line.
    issued_by = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")

    class Meta:
        db_table = "invitation"


class ApiToken(Working):
    """Acts as its owner. Only a digest of the token is kept."""

    account = models.ForeignKey(Account, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField()
    expires_at = models.DateTimeField()

    class Meta:
        db_table = "api_token"
        ordering = ["id"]

    def revoke(self) -> "ApiToken":
        """The row stays, to answer a repeated submission. Its digest goes, so no clock revives it."""
        self.digest, self.expires_at = secrets.token_hex(32), self.created_at
        self.save(update_fields=["digest", "expires_at"])
        return self

    def __str__(self) -> str:
        return self.name


def folded(text: str) -> str:
    """Text as it is searched, without case or accents. In a query, use `casino.house.lookups`."""
    return _NOT_ASCII.sub(lambda found: _folded_letter(found[0]), text).lower()


@lru_cache(maxsize=4096)
def _folded_letter(letter: str) -> str:
    parts = (part for part in unicodedata.normalize("NFKD", letter) if not unicodedata.combining(part))
    return "".join(parts).casefold().translate(_PLAIN_LETTERS)


def entries_of(main_id: int, through: str = "player") -> Q:
    """Rows that name this person, by any of their entries."""
    entries = Player.objects.filter(Q(pk=main_id) | Q(merged_into=main_id))
    return Q(**{f"{through}__in": entries.values("pk")})


class Player(State):
    """Someone as the pit knows them: by a name, a card number or only a description. Never deleted."""

    class Bar(models.TextChoices):
        BARRED = "barred", "Barred"
        SELF_EXCLUDED = "self_excluded", "Self-excluded"

    name = models.CharField(max_length=80, blank=True)
    card = models.CharField("card number", max_length=30, null=True, unique=True)
    description = models.CharField(max_length=120, blank=True)
    search_text = models.TextField()
    # The entry that stands for this one since a merge. It is never itself a merged entry.
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="merged")
    # The bar on this person, whichever of their entries it was put on, and its last day if it has one.
    bar = models.CharField(max_length=15, choices=Bar, blank=True)
    bar_until = models.DateField(null=True)
    # The bar is a self-exclusion that holds after its last day, until a return interview.
    bar_outlasts_term = models.BooleanField(null=True)
    # This person is on the watch list, or shares a bankroll with others, under any of their entries.
    is_watched = models.BooleanField(null=True)
    is_linked = models.BooleanField(null=True)

    class Meta:
        db_table = "player"
        constraints = [
            models.CheckConstraint(
                condition=~Q(name="", card__isnull=True, description=""), name="player_can_be_told"
            )
        ]

    def __str__(self) -> str:
        known_as = self.name or self.description
        if known_as and self.card:
            return f"{known_as} (card {self.card})"
        return known_as or f"Card {self.card}"

    def get_absolute_url(self) -> str:
        return reverse("player", args=[self.pk])

    @property
    def main_id(self) -> int:
        """The same for every entry of one person."""
        return self.merged_into_id or self.pk

    @property
    def main(self) -> "Player":
        return self.merged_into or self


class RecoveryKey(Working):
    """An age key. Backups are encrypted to the newest that is kept, and earlier ones open old copies."""

    recipient = models.CharField(max_length=70, unique=True)
    # The key itself, stored under the pepper.
    identity = models.TextField()
    made_at = models.DateTimeField()
    kept_at = models.DateTimeField(null=True)

    class Meta:
        db_table = "recovery_key"
        ordering = ["id"]

    @property
    def name(self) -> str:
        """What tells one sheet from another. It is no secret."""
        return self.recipient[-6:].upper()


class Heartbeat(Working):
    """When a part of the installation last showed that it was running, and could write."""

    class Part(models.TextChoices):
        BEAT = "beat"
        WORKER = "worker"
        SERVER = "server"

    part = models.CharField(max_length=20, choices=Part, primary_key=True)
    at = models.DateTimeField()

    class Meta:
        db_table = "heartbeat"
