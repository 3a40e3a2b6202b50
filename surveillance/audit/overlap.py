"""Logs overlap, and are corrected. The findings that are one bet share an identity.

Whoever calls these holds the write lock.
"""

import secrets
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from django.db.models import QuerySet

from casino.records import canonical
from casino.rounds import Row
from casino.rounds.log import name_of
from casino.tabular import text_of
from surveillance.audit.matching import same_time
from surveillance.audit.models import QUOTED, Finding, Kind, RoundLog
from surveillance.audit.readings import readings_of, settle, standing

Status = Finding.Status


def likeness_of(finding: Finding, row: Row) -> str:
    """From the settlement where there is one: it is the same however a log spells bets and amounts."""
    if settled := row.settlement:
        about: object = [settled.stake, settled.irregular, [(p.label, p.amount) for p in settled.parts]]
    else:
        # Not `name_of`: this hash is stored, and has to come out the same for the same row.
        cells = (text_of(row.texts.get(name, "")) for name in ("table", *QUOTED))
        about = [" ".join(cell.split()).casefold() for cell in cells]
    return canonical.sha256(canonical.text([finding.table_id, str(finding.day), finding.difference, about]))


def keep(log: RoundLog, found: Sequence[Finding]) -> None:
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
    settle({finding.identity for finding in new})


def _identify(finding: Finding, others: Sequence[Finding]) -> str:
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
    """Given that nothing tells them apart: whether anything ties them together."""
    return bool((one.round and other.round) or (one.played_at and other.played_at))


def _is_apart(finding: Finding) -> bool:
    return finding.line in (finding.log.apart or ())


def _bets_on(log: RoundLog, lines: Collection[int]) -> dict[int, str]:
    return dict(log.findings.filter(line__in=lines).values_list("line", "identity"))


def keep_correct(log: RoundLog, found: Sequence[tuple[Finding, str]]) -> None:
    """Each correct row, with the identity of the bet that it reads again."""
    have = set(log.findings.filter(verdict=Kind.CORRECT).values_list("line", flat=True))
    new = [finding for finding, _ in found if finding.line not in have]
    for finding, identity in found:
        finding.identity, finding.status = identity, Status.REPEAT
    if RoundLog.objects.filter(pk=log.pk).exists():
        Finding.objects.bulk_create(new)
        settle({finding.identity for finding in new})


def join(log: RoundLog, bets: Mapping[int, str]) -> None:
    """Make the finding on each of these lines a reading of that bet."""
    for line, own in _bets_on(log, bets).items():
        both = Finding.objects.filter(identity__in=[own, bets[line]])
        found = list(both.select_related("log").order_by("log"))
        rows = {(finding.log_id, finding.line) for finding in found}
        parted = any(_is_apart(finding) for finding in found if finding.log_id != found[0].log_id)
        if own != bets[line] and not parted and len(rows) == len(dict(rows)):
            both.update(identity=bets[line], status=Status.REPEAT)
            settle([bets[line]])


def separate(finding: Finding) -> None:
    """It is another bet than the earlier logs', and so are its own later readings."""
    log, identity = finding.log, secrets.token_hex(16)
    RoundLog.objects.filter(pk=log.pk).update(apart=sorted({*(log.apart or ()), finding.line}))
    bet = Finding.objects.filter(identity=finding.identity)
    bet.update(caution="")
    bet.filter(log__gte=log.pk).update(identity=identity)
    settle([finding.identity, identity])


def carry_dealers_over(log: RoundLog, identities: Collection[str], *, names_dealers: bool) -> None:
    """A row that names no dealer leaves the bet with the one that it had."""
    for readings in readings_of(identities):
        before = [each for each in readings if each.log_id < log.pk and each.dealer_name]
        made_on = {(decision.log_digest, decision.line) for decision in standing(readings)}
        for finding in readings:
            is_silent = finding.log_id == log.pk and not (names_dealers and finding.dealer_name)
            if before and is_silent and (log.digest, finding.line) not in made_on:
                dealer = {"dealer": before[-1].dealer_id, "dealer_name": before[-1].dealer_name}
                Finding.objects.filter(pk=finding.pk).update(**dealer)


def ask_about_doubles(identities: Collection[str]) -> None:
    """Where two readings of a bet were each confirmed, the later waits again, to replace them both."""
    for readings in readings_of(identities):
        last = readings[-1]
        confirmed = {each.decision_id for each in readings if each.status == Status.CONFIRMED}
        if len(confirmed) > 1 and last.status == Status.CONFIRMED:
            again = Finding.objects.get(pk=last.pk)
            again.pk, again.likeness = None, canonical.sha256(last.likeness)
            again.decision, again.status = None, Status.REPEAT
            again.save()


def forget_undecided(log: RoundLog) -> None:
    _forget(log.findings.filter(decision=None))


def forget(log: RoundLog) -> None:
    _forget(log.findings.all())


def _forget(findings: QuerySet[Finding]) -> None:
    others = Finding.objects.filter(identity__in=findings.values("identity")).exclude(pk__in=findings)
    shared = set(others.values_list("identity", flat=True))
    findings.delete()
    Finding.objects.filter(identity__in=shared).update(caution="")
    settle(shared)
