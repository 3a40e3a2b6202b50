"""Writing a change to a list, from inside an operation."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date

from casino.records import journal
from casino.records.operations import OperationContext
from casino.refusals import Refused
from tables.breaks import following, spans
from tables.breaks.loading import load
from tables.breaks.models import BreakList, Cell, Step, TablePlan
from tables.breaks.night import Mark, Night, Place


class Stale(Refused):
    """Somebody else got there first. Nothing was changed."""

    code = "stale"


def begin(ctx: OperationContext, day: date | None, shift: str) -> Night:
    """What has happened so far is posted first, so that this change dates only from now."""
    following.catch_up(ctx.now)
    return load(spans.find(ctx.now, day, shift), ctx.now)


def require_unchanged(night: Night, places: Collection[Place], seen: int | None) -> None:
    """Two people can edit at once, so long as neither overwrites a cell that they have not seen."""
    for number, slot in places:
        if seen is not None and (version := night.versions.get((number, slot), 0)) > seen:
            raise stale(night, version, f"the cell of {night.name(number)} at {night.clock(slot)}")


def stale(night: Night, version: int, what: str) -> Stale:
    step = Step.objects.select_related("by").get(sheet=night.sheet, version=version)
    return Stale(f"{step.by.name} has just changed {what} ({step.text}). Look again, then choose.")


def save(
    ctx: OperationContext,
    night: Night,
    changes: Mapping[Place, Mark],
    text: str,
    *,
    undoable: bool = True,
    spent: bool = False,
) -> Step:
    sheet = night.sheet or _new_sheet(night)
    journal.put(sheet, version=sheet.version + 1)
    unsaved = [each.plan for each in night.stations.values() if each.plan.pk is None]
    for plan in unsaved:
        plan.sheet = sheet
    TablePlan.objects.bulk_create(unsaved)
    changes = {place: mark for place, mark in changes.items() if mark != night.mark(*place)}
    Cell.objects.bulk_create(
        [
            Cell(
                sheet=sheet,
                staff_id=night.hands[number].staff.pk,
                slot=slot,
                version=sheet.version,
                **mark._asdict(),
            )
            for (number, slot), mark in changes.items()
        ],
        update_conflicts=True,
        unique_fields=["sheet", "staff", "slot"],
        update_fields=["version", *Mark._fields],
    )
    if night.is_live:
        moved = [(night.mark(*at).post, mark.post) for at, mark in changes.items() if at[1] == night.now]
        posts = {post for pair in moved if pair[0] != pair[1] for post in pair}
        following.post_now(replace(night.after(changes), sheet=sheet), posts)
    cells = [[*place, night.mark(*place), mark] for place, mark in changes.items()] if undoable else []
    return Step.objects.create(
        sheet=sheet, version=sheet.version, by=ctx.by, text=text, cells=cells, spent=spent
    )


def _new_sheet(night: Night) -> BreakList:
    span = night.span
    return journal.add(
        BreakList(
            day=span.day,
            name=span.name,
            starts_at=span.starts_at,
            ends_at=span.ends_at,
            followed=night.now + 1 if night.is_live else 0,
        )
    )
