"""How grave each kind of alert and exception is. A level is never stored, so old notices have one too."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Case, Exists, IntegerChoices, IntegerField, OuterRef, Q, QuerySet, When

from casino.records.models import Notice
from casino.records.record_types import RECORD_TYPES


class Level(IntegerChoices):
    """In order, gravest first."""

    URGENT = 1, "Urgent"
    IMPORTANT = 2, "Important"
    ROUTINE = 3, "Routine"

    @property
    def code(self) -> str:
        return self.name.lower()


CODES = {level.code: level for level in Level}
# These tell of a suspicion, so not even an auditor reads them.
SUSPICION, CASH_PATTERN = "suspicion", "cash_pattern"
# Urgent notices that one query looks through for those that a list wants.
LOOKED_AT_TOGETHER = 200
# Someone must act now. Each has a heading that names nobody, which is all that mail says of it.
URGENT: Mapping[str, str] = {
    "barred_player": "A barred or self-excluded player is in the casino",
    "credentials_reset": "Somebody's PIN or password was reset",
    "excluded_sale": "Chips were sold to a barred or self-excluded player",
    "new_pepper": "A new PIN pepper was made, and every PIN has ended",
    "restored": "The casino was restored from a backup",
    "seal": "A wheel's seal is not as it was left",
    "second_copy_changed": "The place where backups are copied to was changed",
    "verification_failed": "The nightly verification of the records failed",
}
# Money, cards or a control need looking into before the day is out.
IMPORTANT = (
    "after_close",
    "attested",
    "backup_unencrypted",
    "bar_changed",
    "barred_name",
    "cards",
    "cards_left_out",
    "cash_flag",
    "cash_flag_lowered",
    CASH_PATTERN,
    "cash_thresholds",
    "chips_over",
    "colour_over",
    "counterfeit",
    "day_withdrawn",
    "dispute",
    "dispute_departure",
    "dispute_overdue",
    "dispute_regulator",
    "drop_variance",
    "exclusion_void",
    "float_left_out",
    "float_variance",
    "identify",
    "incident",
    "key_out",
    "licence",
    "lost_serials",
    "luck",
    "no_identity",
    "nobody",
    "override",
    "pair",
    "parked",
    "payment_failed",
    "payout_error",
    "pin_locked",
    "recounts",
    "recovery_key",
    "refusal",
    "relative_at_table",
    "reset_pin_used",
    "seal_in_remark",
    "slip_missing",
    "slip_stray",
    "surveillance",
    SUSPICION,
    "till_variance",
    "uncounted_box",
    "unlicensed",
    "unnamed_cash",
    "unsealed",
    "watched_player",
    "wheel_bias",
    "written_off",
)
# An ordinary night has these.
ROUTINE = (
    "colour_found",
    "colour_short",
    "colours_below_par",
    "colours_uncounted",
    "connection_declared",
    "correction",
    "dealer_counted",
    "dispute_payment",
    "high_colour",
    "late_entry",
    "message",
    "moved",
    "moved_back",
    "void",
    "win_check",
)
# These cover both a trifle and cheating. The `kind` in the body of the form that raised one decides.
BY_BODY: Mapping[str, Mapping[Level, tuple[str, ...]]] = {
    "incident": {Level.URGENT: ("cheating", "approach", "emergency"), Level.ROUTINE: ("reshuffle",)},
    "surveillance": {Level.URGENT: ("cheating",)},
}


class _LevelField(IntegerField):
    def from_db_value(self, value: int, *_: object) -> Level:
        return Level(value)


def of_kind(kind: str) -> Level:
    """A kind that only an older release raised is of the middle level."""
    return Level.URGENT if kind in URGENT else Level.ROUTINE if kind in ROUTINE else Level.IMPORTANT


def of(notice: Notice) -> Level:
    """It costs a query, unless the notice was read through `with_level`."""
    if "level" not in vars(notice):
        notice = with_level(Notice.objects.all()).get(pk=notice.pk)
    return Level(vars(notice)["level"])


def with_level(notices: QuerySet[Notice]) -> QuerySet[Any]:
    """Each with its `level`."""
    by_body = [
        When(Q(kind=kind) & Exists(rows.filter(record=OuterRef("record"))), then=level)
        for kind, level, rows in _by_body()
    ]
    level = Case(
        *by_body,
        When(kind__in=list(URGENT), then=Level.URGENT),
        When(kind__in=ROUTINE, then=Level.ROUTINE),
        default=Level.IMPORTANT,
        output_field=_LevelField(),
    )
    return notices.annotate(level=level)


def gravest_first(notices: QuerySet[Notice]) -> QuerySet[Any]:
    """And oldest first within a level."""
    return with_level(notices).order_by("level", "pk")


def oldest_of_level(notices: QuerySet[Any], level: Level, *, after: int, most: int) -> list[int]:
    """Their ids, of notices that have their `level`. Urgent ones are rare, and are found by their kinds."""
    own = notices.filter(level=level).order_by("pk").values_list("pk", flat=True)
    if level != Level.URGENT:
        return list(own.filter(pk__gt=after)[:most])
    later = Notice.objects.filter(pk__gt=after).values_list("pk", flat=True)
    by_body = (
        later.filter(record__in=rows.values("record")) for _, each, rows in _by_body() if each == level
    )
    urgent, found = sorted(set(later.filter(kind__in=list(URGENT)).union(*by_body, all=True))), list[int]()
    for start in range(0, len(urgent), LOOKED_AT_TOGETHER):
        found += own.filter(pk__in=urgent[start : start + LOOKED_AT_TOGETHER])[: most - len(found)]
        if len(found) == most:
            break
    return found


def _by_body() -> list[tuple[str, Level, QuerySet[Any]]]:
    """Each kind in `BY_BODY` and each of its levels, with the bodies that have that level."""
    bodies = {each.alert_kind: each.body for each in RECORD_TYPES.values() if each.body}
    return [
        (kind, level, body._default_manager.filter(Q(kind__in=kinds)))
        for kind, body in bodies.items()
        for level, kinds in BY_BODY.get(kind, {}).items()
    ]
