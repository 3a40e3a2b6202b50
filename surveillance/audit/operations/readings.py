"""Saving findings so that a bet counts once, though logs overlap and are corrected.

The findings of one bet share an `identity`. They are its readings, in the order of their logs, and the last
that changes a figure is the one to decide on. The caller of each function holds the write lock.
"""

import secrets
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from django.db.models import QuerySet

from casino.records import canonical
from casino.rounds.log import name_of
from surveillance.audit.comparison import same_time
from surveillance.audit.models import Decision, Finding, FoundRow, Kind, RoundLog
from surveillance.audit.queries.findings import decisions_in_effect, readings_of

Status = Finding.Status


def save_findings(log: RoundLog, found: Sequence[Finding]) -> None:
    """Save those that the log does not have yet, each with any other log's finding of the same error."""
    alike: dict[str, list[Finding]] = defaultdict(list)
    known = Finding.objects.filter(likeness__in={finding.likeness for finding in found})
    for other in known.select_related("log").defer("explanation", "log__notes").order_by("pk"):
        alike[other.likeness].append(other)
    # Auditing again finds another amount in the same row if its day's rules have changed in between.
    own = _bets_on(log, [finding.line for finding in found])
    new = []
    for finding in found:
        others = alike[finding.likeness]
        if not any(other.log_id == log.pk and other.line == finding.line for other in others):
            finding.identity = own.get(finding.line) or _identify(finding, others)
            finding.status = Status.REPEAT
            others.append(finding)
            new.append(finding)
    Finding.objects.bulk_create(new)
    update_statuses({finding.identity for finding in new})


def _identify(finding: Finding, others: Sequence[Finding]) -> str:
    """The identity of the same bet in another log, or else a new one."""
    # Two players may each have had the same wrong payout, so a bet stands for one row of each log.
    bets = Finding.objects.filter(log=finding.log_id, identity__in={other.identity for other in others})
    taken = {other.identity for other in others if other.log_id == finding.log_id}
    taken.update(bets.values_list("identity", flat=True) if others else ())
    possible = [other for other in others if not _differ(finding, other)]
    elsewhere = [other for other in possible if other.identity not in taken]
    elsewhere.sort(key=lambda other: other.dealer_id != finding.dealer_id)
    if same := next((other for other in elsewhere if _same_round(finding, other)), None):
        return same.identity
    if doubt := next(iter(elsewhere or [o for o in possible if _same_round(finding, o)]), None):
        finding.caution = (
            f"This may be the same bet as line {doubt.line:,} of {doubt.log}. Confirm it only once."
        )
    return secrets.token_hex(16)


def _differ(one: Finding, other: Finding) -> bool:
    if one.log_id != other.log_id and _is_apart(max(one, other, key=lambda finding: finding.log_id)):
        return True
    named = ((getattr(one, name), getattr(other, name)) for name in ("round", "player", "box"))
    if any(mine and theirs and name_of(mine) != name_of(theirs) for mine, theirs in named):
        return True
    return bool(one.played_at and other.played_at and not same_time(one.played_at, other.played_at))


def _same_round(one: Finding, other: Finding) -> bool:
    """For two findings that do not differ: whether both give a round number, or both a time."""
    return bool((one.round and other.round) or (one.played_at and other.played_at))


def _is_apart(finding: Finding) -> bool:
    return finding.line in (finding.log.apart or ())


def _bets_on(log: RoundLog, lines: Collection[int]) -> dict[int, str]:
    return dict(log.findings.filter(line__in=lines).values_list("line", "identity"))


def save_correct(log: RoundLog, found: Sequence[tuple[Finding, str]]) -> None:
    """Save correct rows as later readings. Each comes with the identity of its bet."""
    have = set(log.findings.filter(verdict=Kind.CORRECT).values_list("line", flat=True))
    new = [finding for finding, _ in found if finding.line not in have]
    for finding, identity in found:
        finding.identity, finding.status = identity, Status.REPEAT
    if RoundLog.objects.filter(pk=log.pk).exists():
        Finding.objects.bulk_create(new)
        update_statuses({finding.identity for finding in new})


def join(log: RoundLog, bets: Mapping[int, str]) -> None:
    """Make the finding on each of these lines a reading of that bet."""
    for line, own in _bets_on(log, bets).items():
        both = Finding.objects.filter(identity__in=[own, bets[line]])
        found = list(both.select_related("log").order_by("log"))
        rows = {(finding.log_id, finding.line) for finding in found}
        parted = any(_is_apart(finding) for finding in found if finding.log_id != found[0].log_id)
        if own != bets[line] and not parted and len(rows) == len(dict(rows)):
            both.update(identity=bets[line], status=Status.REPEAT)
            update_statuses([bets[line]])


def separate(finding: Finding) -> None:
    """Make it a bet of its own, apart from the earlier logs'. Its later readings go with it."""
    log, identity = finding.log, secrets.token_hex(16)
    RoundLog.objects.filter(pk=log.pk).update(apart=sorted({*(log.apart or ()), finding.line}))
    bet = Finding.objects.filter(identity=finding.identity)
    bet.update(caution="")
    bet.filter(log__gte=log.pk).update(identity=identity)
    update_statuses([finding.identity, identity])


def carry_dealers_over(log: RoundLog, identities: Collection[str], *, names_dealers: bool) -> None:
    """A row that names no dealer leaves the bet with the one that it had."""
    for readings in readings_of(identities):
        before = [each for each in readings if each.log_id < log.pk and each.dealer_name]
        made_on = {(decision.log_digest, decision.line) for decision in decisions_in_effect(readings)}
        for finding in readings:
            is_silent = finding.log_id == log.pk and not (names_dealers and finding.dealer_name)
            if before and is_silent and (log.digest, finding.line) not in made_on:
                dealer = {"dealer": before[-1].dealer_id, "dealer_name": before[-1].dealer_name}
                Finding.objects.filter(pk=finding.pk).update(**dealer)


def reopen_doubles(identities: Collection[str]) -> None:
    """Where two readings of a bet were each confirmed, the later waits again, to replace them both."""
    for readings in readings_of(identities):
        last = readings[-1]
        confirmed = {each.decision_id for each in readings if each.status == Status.CONFIRMED}
        if len(confirmed) > 1 and last.status == Status.CONFIRMED:
            again = Finding.objects.get(pk=last.pk)
            again.pk, again.likeness = None, canonical.sha256(last.likeness)
            again.decision, again.status = None, Status.REPEAT
            again.save()


def delete_findings(findings: QuerySet[Finding]) -> None:
    others = Finding.objects.filter(identity__in=findings.values("identity")).exclude(pk__in=findings)
    shared = set(others.values_list("identity", flat=True))
    findings.delete()
    Finding.objects.filter(identity__in=shared).update(caution="")
    update_statuses(shared)


def update_statuses(identities: Collection[str]) -> None:
    """Give each reading its status, decision and caution."""
    bets = readings_of(identities)
    # A correct row is of interest only after one that was not.
    lone = [
        own[0].identity for own in bets if all(f.verdict == Kind.CORRECT and not f.decision_id for f in own)
    ]
    for readings in bets:
        _set_statuses(readings)
    every = [finding for readings in bets for finding in readings]
    Finding.objects.filter(identity__in=identities, status=Status.WAITING).update(status=Status.REPEAT)
    Finding.objects.bulk_update(every, ["status", "decision", "caution"], batch_size=100)
    Finding.objects.filter(identity__in=lone).delete()


def _set_statuses(readings: Sequence[Finding]) -> None:
    decisions = {decision.record_id: decision for decision in decisions_in_effect(readings)}
    confirmed = [
        decision for decision in decisions.values() if decision.outcome == Decision.Outcome.CONFIRMED
    ]
    for finding in readings:
        decision = decisions.get(finding.decision_id or 0)
        if decision is None or _changes_figures(finding, decision):
            finding.decision_id = None
    at = _last_change(readings, doubled=len(confirmed) > 1)
    earlier, latest, repeats = readings[:at], readings[at], readings[at + 1 :]
    shared = next((each.decision_id for each in readings[at:] if each.decision_id), None)
    if shared and not _changes_figures(latest, decisions[shared]):
        for finding in readings[at:]:
            finding.decision_id = finding.decision_id or shared
    is_cleared = latest.verdict == Kind.CORRECT and not confirmed
    for finding in earlier:
        finding.status = Status.REPLACED
        finding.caution = f"A later reading of this bet is on {_described(latest)}."
    for finding in repeats:
        finding.status = Status.CLEARED if is_cleared else Status.REPEAT
        finding.caution = f"The same bet as line {latest.line:,} of {latest.log}. It counts once."
    latest.status = Status.CLEARED if is_cleared else Status.WAITING
    if earlier:
        latest.caution = _what_it_replaces(latest, earlier, confirmed)
    elif repeats:
        latest.caution = ""
    for finding in readings:
        if finding.decision_id:
            finding.status = decisions[finding.decision_id].outcome


def _last_change(readings: Sequence[Finding], *, doubled: bool) -> int:
    """The index of the reading to decide on. `doubled` says that the bet was confirmed twice."""
    at = 0
    for position, finding in enumerate(readings):
        asks_again = doubled and readings[at].decision_id and not finding.decision_id
        if asks_again or _changes_figures(finding, readings[at]):
            at = position
    return at


def _changes_figures(later: FoundRow, earlier: FoundRow) -> bool:
    """Whether it would change a tally of errors. Leaving out the dealer or the time of day changes none."""

    def figures(row: FoundRow) -> tuple[object, ...]:
        cause = row.explanation if row.verdict == Kind.UNREADABLE else ""
        return row.verdict, row.difference, row.table_id, row.day, cause

    def dealer(row: FoundRow) -> int | str:
        return row.dealer_id or name_of(row.dealer_name)

    other_shift = bool(later.shift_id and earlier.shift_id) and later.shift_id != earlier.shift_id
    return figures(later) != figures(earlier) or other_shift or dealer(later) not in ("", dealer(earlier))


def _what_it_replaces(latest: Finding, earlier: Sequence[Finding], confirmed: Sequence[Decision]) -> str:
    others = [decision.record for decision in confirmed if decision.record_id != latest.decision_id]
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
