"""Changing who is where on a list. Without `day` and `shift`, it is the shift in progress."""

from dataclasses import replace
from datetime import date

from casino.house.models import Staff
from casino.house.roles import MANAGERS, PIT_LEADERS, Role
from casino.planner import OFF, Rule
from casino.records import journal, notices
from casino.records.models.records import MAX_REASON
from casino.records.operations import OperationContext, operation
from casino.refusals import Invalid, Refused
from tables.breaks import moves, queries, replanning, saving
from tables.breaks.models import Override, Step
from tables.breaks.moves import Move, NeedsReason, Outcome
from tables.breaks.night import Hand, Mark, Night
from tables.breaks.replanning import Wish
from tables.breaks.saving import Stale
from tables.staffing.models import Duty
from tables.staffing.operations.duty import close_forgotten, send_home
from tables.staffing.queries.duty import current_duty, is_forgotten


@operation(PIT_LEADERS)
def set_cell(
    ctx: OperationContext,
    *,
    staff: Staff,
    slot: int,
    post: str,
    slots: int = 1,
    reason: str = "",
    version: int | None = None,
    day: date | None = None,
    shift: str = "",
) -> Step:
    """Put someone at a post, and lock them there. `version` is that of the list as it was seen."""
    night, move, reason = saving.begin(ctx, day, shift), Move(staff, slot, post, slots), reason.strip()
    found = moves.outcome(night, move)
    saving.require_unchanged(night, found.changes, version)
    if found.breaches and not reason:
        warned = " ".join(moves.warnings(night, found.breaches))
        raise NeedsReason(f"{warned} To do it anyway, give a reason.", field="reason")
    if len(reason) > MAX_REASON or journal.UNSTORABLE.search(reason):
        raise Invalid(f"Give the reason in plain text, in up to {MAX_REASON} characters.", field="reason")
    step = saving.save(ctx, night, moves.excusing(night, found, reason), found.text)
    if found.breaches:
        _record_override(ctx, night, step, move, found, reason)
    return step


@operation(PIT_LEADERS)
def lock_cell(
    ctx: OperationContext,
    *,
    staff: Staff,
    slot: int,
    locked: bool,
    version: int | None = None,
    day: date | None = None,
    shift: str = "",
) -> Step:
    night = saving.begin(ctx, day, shift)
    place = night.hand(staff).staff.number, slot
    moves.require_changeable(night, slot)
    saving.require_unchanged(night, [place], version)
    mark = night.mark(*place)
    if locked and mark.post == OFF:
        raise Refused(f"{staff} has no post or break at {night.clock(slot)}. Choose one, and it is locked.")
    text = f"{staff.name} {'locked' if locked else 'unlocked'} at {night.clock(slot)}"
    return saving.save(ctx, night, {place: mark._replace(locked=locked)}, text)


@operation(PIT_LEADERS)
def apply_plan(
    ctx: OperationContext, *, wish: Wish, basis: str = "", day: date | None = None, shift: str = ""
) -> Step:
    """Plan the slots that are not over. Given the `basis` of a proposal, it applies that or nothing."""
    night = saving.begin(ctx, day, shift)
    proposal = replanning.propose(night, wish)
    if basis and basis != proposal.basis:
        raise Stale("The list, the staff or the tables have changed since these changes were shown.")
    if proposal.unmended:
        raise NeedsReason(" ".join(moves.warnings(night, proposal.unmended)))
    text = "Re-planned" if night.is_planned else "Shift planned"
    if wish.move:
        text = f"{moves.outcome(night, wish.move).text}; the rest re-planned"
    if wish.leaving:
        _send_home(ctx, night.hand(wish.leaving), sick=wish.sick)
        text = f"{wish.leaving.name} sent home{' sick' if wish.sick else ''}; the rest re-planned"
        night = replace(night, hands=proposal.after.hands, held=proposal.after.held)
    return saving.save(ctx, night, proposal.changes, text, undoable=wish.leaving is None)


@operation(PIT_LEADERS)
def undo(ctx: OperationContext, *, day: date | None = None, shift: str = "") -> Step:
    """Take back one's own last change, in the slots that are not over."""
    night = saving.begin(ctx, day, shift)
    step = queries.step_to_undo(night, ctx.by)
    if step is None:
        raise Refused("You have no change to undo on this list.")
    changes = {}
    for number, slot, before, after in step.cells:
        if slot >= night.now:
            if night.mark(number, slot) != Mark(*after):
                raise _changed_since(night, step, number, slot)
            changes[number, slot] = Mark(*before)
    if not changes:
        raise Refused(f"“{step.text}” is in the past, which is not changed.")
    for breach in moves.newly_broken(night, night.after(changes)):
        if breach.rule in (Rule.TAKEN, Rule.STEADY, Rule.BARRED):
            raise Refused(f"“{step.text}” cannot be undone now. {night.clock(breach.slot)}: {breach.text}")
    Step.objects.filter(pk=step.pk).update(spent=True)
    return saving.save(ctx, night, changes, f"Undone: {step.text}", undoable=False, spent=True)


def _send_home(ctx: OperationContext, hand: Hand, *, sick: bool) -> None:
    """It ends the spell that is on this list, not an earlier one from which they were never signed out."""
    earlier = current_duty(hand.staff)
    if earlier and hand.status != Duty.Status.PRESENT and is_forgotten(earlier, ctx.now):
        close_forgotten(ctx, earlier)
    send_home(ctx, staff=hand.staff, sick=sick)


def _changed_since(night: Night, step: Step, number: str, slot: int) -> Stale:
    cell = f"{night.name(number)} at {night.clock(slot)}"
    return Stale(f"“{step.text}” cannot be undone, because the cell of {cell} has been changed since.")


def _record_override(
    ctx: OperationContext, night: Night, step: Step, move: Move, found: Outcome, reason: str
) -> None:
    rules = sorted({breach.rule for breach in found.breaches})
    warning = " ".join(moves.warnings(night, found.breaches))
    journal.add(
        Override(
            sheet=step.sheet,
            at=ctx.now,
            by=ctx.by,
            by_name=str(ctx.by),
            staff=move.staff,
            staff_name=str(move.staff),
            post=move.post,
            since=night.span.start(move.slot),
            until=night.span.start(move.over.stop),
            rules=" ".join(rules),
            warning=warning,
            reason=reason,
        )
    )
    if Rule.BARRED in rules:
        text = f"{ctx.by} overruled the break list. {warning} Reason: {reason}"
        notices.alert("relative_at_table", text, to=MANAGERS | {Role.SURVEILLANCE})
