"""Reading a shift's list, in a fixed number of queries."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from django.db.models import Max

from casino import planner
from casino.house.models import House, Staff
from casino.planner import Job
from casino.records.models import Standing
from casino.records.slots import DEALER, INSPECTOR
from tables.breaks.models import BreakList, BreakRules, Cell
from tables.breaks.night import GONE, RESTING, Hand, Mark, Night, Place
from tables.breaks.relatives import barred_tables
from tables.breaks.slots import Span
from tables.breaks.stations import Station, stations
from tables.floor.models import Phase
from tables.staffing.queries.duty import CrewMember, Spell, crew

OFF_DUTY = "off_duty"
# How long before a shift its own staff may start.
OVERLAP = timedelta(hours=2)
_JOBS = list(Job)


def load(span: Span, now: datetime) -> Night:
    house, rules = House.get(), BreakRules.get()
    sheet = BreakList.objects.filter(day=span.day, name=span.name).first()
    marks, versions = {}, {}
    cells = Cell.objects.filter(sheet_id=sheet.pk if sheet else 0).order_by("staff", "slot")
    for number, slot, version, *mark in cells.values_list("staff__number", "slot", "version", *Mark._fields):
        marks[number, slot], versions[number, slot] = Mark(*mark), version
    hands = _hands(span, now, rules, {number for number, _ in marks})
    people = [hand.person for hand in hands.values()]
    last = max((max(person.on) + 1 for person in people if person.on), default=span.slots)
    chippers = sum(bool(person.on) and tuple(person.jobs) == (Job.CHIPPER,) for person in people)
    found = {each.name: each for each in stations(span, sheet, now, rules, last=last, chippers=chippers)}
    inspected = bool(rules.tables_per_inspector) and house.signers != House.Signers.SMALL
    night = Night(span, sheet, rules, house.zone, now, hands, found, inspected, marks, versions, {})
    return replace(night, held=_held(night)) if span.holds(now) else night


def _hands(span: Span, now: datetime, rules: BreakRules, with_cells: set[str]) -> dict[str, Hand]:
    """Dealers, then inspectors, then chippers."""
    edges = [span.start(slot) for slot in range(span.slots + 1)]
    barred = barred_tables() if span.holds(now) else {}
    runs, finishes = _runs_before(span), _last_finishes(span)
    hands = {}
    for member in _belonging(crew(span.starts_at, span.ends_at), span, edges, with_cells):
        staff = member.staff
        person = replace(
            member.as_person(
                edges, barred=barred.get(staff.pk, ()), rusty_after=timedelta(rules.rusty_after_days)
            ),
            max_run=rules.inspectors_run if member.jobs == (Job.INSPECTOR,) else None,
            run_before=runs.get(staff.pk, 0),
            owed=finishes.get(staff.pk, 0),
        )
        hands[staff.number] = Hand(staff, member.status, person)
    for staff in Staff.objects.filter(number__in=[*(with_cells - set(hands)), ""]):
        jobs = tuple(job for job in Job if job in staff.roles) or (Job.DEALER,)
        hands[staff.number] = Hand(
            staff, OFF_DUTY, planner.Person(staff.number, {}, (), jobs=jobs, label=staff.name)
        )
    return dict(sorted(hands.items(), key=lambda item: (min(map(_JOBS.index, item[1].person.jobs)), item[0])))


def _belonging(
    members: list[CrewMember], span: Span, edges: list[datetime], with_cells: set[str]
) -> list[CrewMember]:
    """Not the last shift's leavers, nor the next shift's early starters if the pit shuts before then."""

    def is_for_the_next(spell: Spell) -> bool:
        return spell.ends > span.ends_at and spell.starts > max(span.ends_at - OVERLAP, span.starts_at)

    def belongs(spell: Spell, has_cells: bool) -> bool:
        if is_for_the_next(spell):
            return spell.hours is not None and spell.starts <= shut
        return has_cells or spell.status not in GONE or spell.starts >= span.starts_at - OVERLAP

    own = [spell for member in members for spell in member.spells if not is_for_the_next(spell)]
    shut = max((spell.ends for spell in own if spell.hours), default=span.ends_at)
    found = []
    for member in members:
        has_cells = member.staff.number in with_cells
        kept = replace(member, spells=tuple(spell for spell in member.spells if belongs(spell, has_cells)))
        if kept.spells and (has_cells or kept.status in GONE or kept.slots(edges)):
            found.append(kept)
    return found


def _runs_before(span: Span) -> dict[int, int]:
    """How long each person had been working when the shift before ended."""
    earlier = BreakList.objects.filter(ends_at=span.starts_at).first()
    working = Cell.objects.filter(sheet_id=earlier.pk if earlier else 0).exclude(post__in=RESTING)
    runs: dict[int, int] = {}
    for staff, slot in working.order_by("-slot").values_list("staff", "slot"):
        if earlier and slot == earlier.span.slots - 1 - runs.get(staff, 0):
            runs[staff] = runs.get(staff, 0) + 1
    return runs


def _last_finishes(span: Span) -> dict[int, int]:
    """Whoever worked latest on this shift the day before is owed the earliest finish."""
    cells = Cell.objects.filter(sheet__day=span.day - timedelta(days=1), sheet__name=span.name)
    return dict(cells.exclude(post__in=RESTING).values_list("staff").annotate(Max("slot")))


def _held(night: Night) -> dict[Place, str]:
    """Those who began an opening or closing finish it. Where no sheet names them, the list does."""
    numbers = {hand.staff.pk: number for number, hand in night.hands.items()}
    named = _named_on_openings(night.stations.values())
    held: dict[Place, str] = {}
    for station in night.stations.values():
        table = station.table
        if table.phase not in (Phase.OPENING, Phase.CLOSING):
            continue
        there = named.get(table.pk) or {DEALER.code: table.dealer_id, INSPECTOR.code: table.inspector_id}
        posts = {DEALER.code: station.name} | (
            {INSPECTOR.code: station.plan.watch} if night.has_inspectors else {}
        )
        for place, post in posts.items():
            number = numbers.get(there.get(place) or 0) or night.holders.get((post, night.now))
            if number and not night.hands[number].is_gone(night.now) and post not in held.values():
                held.setdefault((number, night.now), post)
    return held


def _named_on_openings(found: Iterable[Station]) -> Mapping[int, Mapping[str, int | None]]:
    claims = {f"count-{each.table.pk}": each.table.pk for each in found if each.table.phase == Phase.OPENING}
    return {claims[str(row.claim)]: row.named for row in Standing.objects.filter(claim__in=[*claims, ""])}
