"""Logs overlap. A bet that is in several of them waits once, and is decided once."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime

from casino.records import canonical
from casino.rounds import Row
from casino.rounds.log import name_of
from surveillance.audit.models import QUOTED, Finding, RoundLog

Status = Finding.Status


def likeness_of(finding: Finding, row: Row) -> str:
    """From the settlement where there is one: it is the same however a log spells bets and amounts."""
    if settled := row.settlement:
        about: object = [settled.stake, settled.irregular, [(p.label, p.amount) for p in settled.parts]]
    else:
        about = [name_of(row.texts.get(name, "")) for name in ("table", *QUOTED)]
    return canonical.sha256(canonical.text([finding.table_id, str(finding.day), finding.difference, about]))


def keep(log: RoundLog, found: Sequence[Finding]) -> None:
    """Save those that the log does not have yet. The caller holds the write lock."""
    alike: dict[str, list[Finding]] = defaultdict(list)
    known = Finding.objects.filter(likeness__in={finding.likeness for finding in found})
    for other in known.select_related("log").defer("explanation", "log__notes").order_by("pk"):
        alike[other.likeness].append(other)
    new = []
    for finding in found:
        others = alike[finding.likeness]
        if not any(other.log_id == log.pk and other.line == finding.line for other in others):
            _identify(finding, others)
            others.append(finding)
            new.append(finding)
    Finding.objects.bulk_create(new)


def _identify(finding: Finding, others: Sequence[Finding]) -> None:
    # Two players may each have had the same wrong payout, so a bet stands for one row of each log.
    taken = {other.identity for other in others if other.log_id == finding.log_id}
    possible = [other for other in others if not _differ(finding, other)]
    elsewhere = [other for other in possible if other.identity not in taken]
    if same := next((other for other in elsewhere if _same_round(finding, other)), None):
        finding.identity, finding.decision_id = same.identity, same.decision_id
        finding.status = same.status if same.decision_id else Status.REPEAT
        finding.caution = f"The same bet as line {same.line:,} of {same.log}. It counts once."
        return
    finding.identity = secrets.token_hex(16)
    if doubt := next(iter(elsewhere or [o for o in possible if _same_round(finding, o)]), None):
        finding.caution = (
            f"This may be the same bet as line {doubt.line:,} of {doubt.log}. Confirm it only once."
        )


def _differ(one: Finding, other: Finding) -> bool:
    named = ((getattr(one, name), getattr(other, name)) for name in ("round", "player", "box"))
    if any(mine and theirs and name_of(mine) != name_of(theirs) for mine, theirs in named):
        return True
    return bool(one.played_at and other.played_at and not _same_time(one.played_at, other.played_at))


def _same_round(one: Finding, other: Finding) -> bool:
    """Given that nothing tells them apart: whether anything ties them together."""
    # Rounds may be numbered afresh for each dealer or shift.
    other_dealer = one.dealer_id and other.dealer_id and one.dealer_id != other.dealer_id
    return bool((one.round and other.round and not other_dealer) or (one.played_at and other.played_at))


def _same_time(one: datetime, other: datetime) -> bool:
    """One export may drop the seconds that another gives."""
    return abs(one - other).total_seconds() < (1 if one.second and other.second else 60)


def requeue(identities: Collection[str]) -> None:
    """Of each undecided bet's findings, the earliest waits."""
    undecided = Finding.objects.filter(identity__in=identities, decision=None)
    earliest = dict(undecided.order_by("-pk").values_list("identity", "pk"))
    undecided.update(status=Status.REPEAT)
    Finding.objects.filter(pk__in=earliest.values()).update(status=Status.WAITING)


def forget_undecided(log: RoundLog) -> None:
    undecided = log.findings.filter(decision=None)
    repeats = Finding.objects.filter(status=Status.REPEAT, identity__in=undecided.values("identity"))
    shared = set(repeats.exclude(log=log).values_list("identity", flat=True))
    undecided.delete()
    Finding.objects.filter(identity__in=shared).update(caution="")
    requeue(shared)
