"""A bet's findings are its readings, in the order of their logs. The last to say anything new is decided."""

from collections.abc import Collection, Sequence
from itertools import groupby

from casino.rounds.log import name_of
from surveillance.audit.models import Decision, Finding, FoundRow, Kind

Status, Outcome = Finding.Status, Decision.Outcome


def readings_of(identities: Collection[str]) -> list[list[Finding]]:
    found = Finding.objects.filter(identity__in=identities).select_related("log", "currency")
    in_order = found.defer("log__notes", "log__covers").order_by("identity", "log", "pk")
    return [list(own) for _, own in groupby(in_order, lambda finding: finding.identity)]


def standing(readings: Sequence[Finding]) -> list[Decision]:
    """The decisions in effect that were made on these rows, oldest first."""
    if not (keys := {each.decision_id for each in readings} - {None}):
        return []
    rows = {(each.log.digest, each.line) for each in readings}
    found = Decision.objects.filter(record__in=keys).select_related("record").order_by("pk")
    return [decision for decision in found if (decision.log_digest, decision.line) in rows]


def confirmed(identities: Collection[str]) -> list[Decision]:
    return [d for own in readings_of(identities) for d in standing(own) if d.outcome == Outcome.CONFIRMED]


def settle(identities: Collection[str]) -> None:
    """Give each reading its status, decision and caution. The caller holds the write lock."""
    bets = readings_of(identities)
    # A correct row is of interest only after one that was not.
    lone = [
        own[0].identity for own in bets if all(f.verdict == Kind.CORRECT and not f.decision_id for f in own)
    ]
    for readings in bets:
        _settle(readings)
    every = [finding for readings in bets for finding in readings]
    Finding.objects.filter(identity__in=identities, status=Status.WAITING).update(status=Status.REPEAT)
    Finding.objects.bulk_update(every, ["status", "decision", "caution"], batch_size=100)
    Finding.objects.filter(identity__in=lone).delete()


def _settle(readings: Sequence[Finding]) -> None:
    decisions = {decision.record_id: decision for decision in standing(readings)}
    upheld = [decision for decision in decisions.values() if decision.outcome == Outcome.CONFIRMED]
    for finding in readings:
        if (decision := decisions.get(finding.decision_id or 0)) is None or _says_more(finding, decision):
            finding.decision_id = None
    at = _latest_news(readings, doubled=len(upheld) > 1)
    earlier, latest, repeats = readings[:at], readings[at], readings[at + 1 :]
    shared = next((each.decision_id for each in readings[at:] if each.decision_id), None)
    if shared and not _says_more(latest, decisions[shared]):
        for finding in readings[at:]:
            finding.decision_id = finding.decision_id or shared
    is_cleared = latest.verdict == Kind.CORRECT and not upheld
    for finding in earlier:
        finding.status = Status.REPLACED
        finding.caution = f"A later reading of this bet is on {_described(latest)}."
    for finding in repeats:
        finding.status = Status.CLEARED if is_cleared else Status.REPEAT
        finding.caution = f"The same bet as line {latest.line:,} of {latest.log}. It counts once."
    latest.status = Status.CLEARED if is_cleared else Status.WAITING
    if earlier:
        latest.caution = _what_it_replaces(latest, earlier, upheld)
    elif repeats:
        latest.caution = ""
    for finding in readings:
        if finding.decision_id:
            finding.status = decisions[finding.decision_id].outcome


def _latest_news(readings: Sequence[Finding], *, doubled: bool) -> int:
    at = 0
    for position, finding in enumerate(readings):
        asks_again = doubled and readings[at].decision_id and not finding.decision_id
        if asks_again or _says_more(finding, readings[at]):
            at = position
    return at


def _says_more(later: FoundRow, earlier: FoundRow) -> bool:
    """Whether it would change a tally. Leaving out the dealer or the time of day changes none."""

    def figures(row: FoundRow) -> tuple[object, ...]:
        cause = row.explanation if row.verdict == Kind.UNREADABLE else ""
        return row.verdict, row.difference, row.table_id, row.day, cause

    def dealer(row: FoundRow) -> int | str:
        return row.dealer_id or name_of(row.dealer_name)

    other_shift = bool(later.shift_id and earlier.shift_id) and later.shift_id != earlier.shift_id
    return figures(later) != figures(earlier) or other_shift or dealer(later) not in ("", dealer(earlier))


def _what_it_replaces(latest: Finding, earlier: Sequence[Finding], upheld: Sequence[Decision]) -> str:
    others = [decision.record for decision in upheld if decision.record_id != latest.decision_id]
    before = next((each for each in reversed(earlier) if each.log_id != latest.log_id), earlier[-1])
    again, listed = f"A later reading of the bet on {_described(before)}.", " and ".join(map(str, others))
    if not others:
        return f"{again} It replaces that reading, and the bet counts once."
    if latest.decision_id:
        return f"{again} It was dismissed, which leaves {listed} in effect."
    return f"{again} Confirming it replaces {listed}. Dismissing it changes no figure."


def _described(finding: Finding) -> str:
    dealt = f", dealt by {finding.dealer_name}" if finding.dealer_name else ""
    return f"line {finding.line:,} of {finding.log}: {finding.in_words}{dealt}"
