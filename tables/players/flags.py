"""Raising and lowering the cash log's flags, and listing the reports that are due."""

from collections.abc import Iterable
from datetime import date

from django.db.models import Q

from casino.house.models import Player, entries_of, long_date
from casino.house.queries import clock_day
from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.records import journal, notices
from casino.records.issuing import other_version, versions_of
from casino.records.models import Notice, Record, Status
from tables.floor.models import Click
from tables.players import thresholds
from tables.players.cash import CashDay, cash_days, desk_payments
from tables.players.models import Flag
from tables.players.settings import Limits

CASH_FLAG, FLAG_LOWERED, UNNAMED_CASH = "cash_flag", "cash_flag_lowered", "unnamed_cash"


def review_cash(record: Record, player: Player | None, day: date) -> None:
    """After a form's cash has come into effect, gone out of it, or changed hands."""
    if player:
        review(entries_of(player.main_id) & Q(cash_day=day))
    elif record.currency_id and record.amount:
        above = start_thresholds().on(day, record.currency_id).flag_above
        if above is not None and record.amount > above:
            review(Q(player=None, cash_day=day))


def review(chosen: Q) -> None:
    """Inside any operation that changes someone's cash, who they are, or a threshold. As `cash_days`."""
    start_thresholds()
    flags = {(f.player_id, f.record_id, f.cash_day, f.currency_id): f for f in Flag.objects.filter(chosen)}
    for row in cash_days(chosen):
        if row.is_unnamed and not row.flagged:
            continue
        player, record = (None, _first_version(row).pk) if row.is_unnamed else (row.person.id, None)
        flag = flags.pop((player, record, row.day, row.currency.pk), None)
        if row.flagged and not (flag and flag.is_up):
            _alert(row, is_first=flag is None)
        if flag:
            _set(flag, is_up=row.flagged, is_due=row.is_due)
        elif row.flagged or row.is_due:
            about = {"player_id": player, "record_id": record, "cash_day": row.day, "currency": row.currency}
            journal.add(Flag(**about, is_up=row.flagged, is_due=row.is_due))
    for flag in flags.values():
        _set(flag, is_up=False, is_due=False)


def start_thresholds() -> Limits:
    """Give any stored currency that has no figures its preset's, and test today's cash against them."""
    limits = Limits()
    if not (unset := limits.unset()):
        return limits
    today = clock_day(journal.current().now)
    for currency in unset:
        thresholds.for_stored_currency(currency, today)
    review(Q(cash_day__gte=today))
    return Limits()


def _first_version(row: CashDay) -> Record:
    *_, first = versions_of(Record.objects.get(pk=row.movements[0].record_id))
    return first


def _set(flag: Flag, *, is_up: bool, is_due: bool) -> None:
    # One PIN strikes a buy-in out, and that must not quietly take a report off the list.
    if flag.is_up and not is_up and not _has_passed_on(flag):
        what = flag.player or f"The unnamed cash on {flag.record}"
        text = f"{what} is no longer flagged in {flag.currency} for {long_date(flag.cash_day)}"
        notices.alert(FLAG_LOWERED, f"{text}, after a change by {journal.current().by}.", to=MANAGERS)
    if (flag.is_up, flag.is_due) != (is_up, is_due):
        journal.put(flag, is_up=is_up, is_due=is_due)


def _has_passed_on(flag: Flag) -> bool:
    """Its cash now counts under a player: the one that an entry was merged into, or one who was named."""
    if flag.record is None:
        return flag.player is not None and flag.player.merged_into_id is not None
    latest = other_version(flag.record) if flag.record.status == Status.VOID else flag.record
    if latest is None or (latest.amount or 0) < (flag.record.amount or 0):
        return False
    named = Q(record=latest, player__isnull=False)
    return Click.objects.filter(named).exists() or desk_payments(None).filter(named).exists()


def _alert(row: CashDay, *, is_first: bool) -> None:
    over = f"on {long_date(row.day)}, which is more than {row.currency.face(row.thresholds.flag_above or 0)}"
    if row.is_unnamed:
        (moved,) = row.movements
        text = (
            f"Nobody is named for {row.figures} at {moved.table or 'the cash desk'} {over}. "
            "Name the player, under Cash log, and take identity details: a report is due."
        )
        notices.alert(UNNAMED_CASH, text, to=PIT_LEADERS, record=Record.objects.get(pk=moved.record_id))
    elif not (is_first and alerted_unnamed([row])):
        text = f"{row.person} has {row.figures} {over}. Take identity details: a report is due."
        notices.alert(CASH_FLAG, text, to=PIT_LEADERS)


def alerted_unnamed(rows: Iterable[CashDay], as_of: int | None = None) -> set[int]:
    """The records among this cash that raised an alert, in any version, while nobody was named for them."""
    large = {
        m.record_id for row in rows for m in row.movements if m.amount > (row.thresholds.flag_above or 0)
    }
    latest = generation = {key: key for key in large}
    while generation:
        earlier = Record.objects.filter(pk__in=generation, replaces__isnull=False).values_list(
            "replaces", "pk"
        )
        generation = {was: generation[key] for was, key in earlier}
        latest = latest | generation
    written = Q() if as_of is None else Q(entry__lte=as_of)
    alerts = Notice.objects.filter(written, kind=UNNAMED_CASH, record__in=latest)
    return {latest[key] for key in alerts.values_list("record", flat=True)}


def due_count() -> int:
    return Flag.objects.filter(is_due=True).count()


def first_due_for(player: Player) -> date | None:
    due = Flag.objects.filter(player=player.main_id, is_due=True).order_by("cash_day")
    return due.values_list("cash_day", flat=True).first()


def reports_due() -> list[CashDay]:
    """Oldest first."""
    due = Flag.objects.filter(is_due=True)
    mains = due.values("player")
    entries = Player.objects.filter(Q(pk__in=mains) | Q(merged_into__in=mains)).values("pk")
    found = cash_days(Q(player__in=entries, cash_day__in=due.values("cash_day")))
    if days := list(due.filter(player=None).values_list("cash_day", flat=True)):
        found += cash_days(Q(player=None, cash_day__in=days))
    return sorted((row for row in found if row.is_due), key=lambda row: row.day)
