"""A self-exclusion's form and its end, welfare conversations, the watch list and shared bankrolls."""

from collections.abc import Sequence
from datetime import date, datetime

from django.dispatch import receiver

from casino.house.models import Player, entries_of, long_date
from casino.house.queries import clock_day
from casino.house.roles import MANAGERS, Role, only
from casino.records import journal, notices, players
from casino.records.issuing import NO_SHIFT, issue, require_reason, require_text
from casino.records.models import Body, Record
from casino.records.operations import OperationContext, Signer, operation
from casino.records.players import Someone
from casino.records.record_types import RecordType
from casino.refusals import Invalid, Refused
from tables.floor.queries.people import taken_seats
from tables.players.models import Bar
from tables.players.operations.bars import voidable_exclusions
from tables.players.operations.book import BAR_CHANGED, add_to_history, regrouped, spread_bar
from tables.players.queries.people import describe_bar
from tables.welfare import queries
from tables.welfare.models import (
    BankrollLink,
    Conversation,
    ExclusionForm,
    Mark,
    ReturnInterview,
    WatchListing,
)
from tables.welfare.record_types import (
    CARERS,
    LIST_KEEPERS,
    BankrollLinkType,
    ConversationType,
    ExclusionFormType,
    ReturnInterviewType,
    WatchListingType,
)


@operation(CARERS)
def write_exclusion_form(
    ctx: OperationContext, *, player: Player, signer: Signer, remarks: str = ""
) -> Record:
    """For the longest exclusion that they are under."""
    bar = voidable_exclusions(player, ctx.now)[0]
    term = (
        f"until {long_date(bar.until)}, and after that until a return interview"
        if bar.until
        else "with no end"
    )
    return issue(
        ctx,
        ExclusionFormType,
        NO_SHIFT,
        summary=f"{player} asks to be kept from gaming here {term}. It cannot be ended early",
        body=ExclusionForm(player=player, exclusion=bar, remarks=remarks.strip()),
        signer=signer,
    )


@operation(MANAGERS)
def interview(
    ctx: OperationContext,
    *,
    player: Player,
    outcome: str,
    account: str,
    signer: Signer,
    until: date | None = None,
) -> Record:
    """Once every term has run. With `until`, someone who stays out begins a new term.

    The earlier terms stand beneath it, so that voiding it as an error does not let them back.
    """
    ended = check_may_be_interviewed(player, ctx.now)
    body = ReturnInterview(player=player, outcome=outcome)
    body.account = require_text(account, "Say what was said.", field="account")
    returns = ReturnInterview.Outcome(outcome) == ReturnInterview.Outcome.RETURNS
    if until and (returns or until < clock_day(ctx.now)):
        raise Invalid("Give a day to come, and only if they stay excluded.", field="until")
    if until:
        body.new_term = journal.add(
            Bar(player=player, kind=Player.Bar.SELF_EXCLUDED, until=until, outlasts_term=True)
        )
    summary = f"{player}: {body.get_outcome_display().lower()}"
    record = issue(ctx, ReturnInterviewType, NO_SHIFT, summary=summary, body=body, signer=signer)
    for bar in ended if returns else ():
        journal.put(bar, stands=False)
    add_to_history(player, f"{record}: {body.new_term or body.get_outcome_display().lower()}.")
    spread_bar(player.main_id)
    if returns:
        text = f"{player} is no longer self-excluded, after an interview with {signer.staff}."
        notices.alert(BAR_CHANGED, text, to=only(Role.SURVEILLANCE), record=record)
    return record


def check_may_be_interviewed(player: Player, now: datetime) -> list[Bar]:
    found = voidable_exclusions(player, now)
    if found[0].until is None:
        raise Refused(f"{player} excluded themselves with no term, so it has no end.")
    if found[0].until >= clock_day(now):
        raise Refused(f"{describe_bar(player, found[0], now)}. The interview comes after that day.")
    return found


@operation(CARERS)
def log_conversation(
    ctx: OperationContext, *, player: Someone, concern: str, outcome: str, signer: Signer, account: str = ""
) -> Record:
    body = Conversation(outcome=Conversation.Outcome(outcome), account=account.strip())
    body.concern = require_text(concern, "Say what led to it.", field="concern")
    body.player = players.named(player)
    summary = f"{body.player}: {body.get_outcome_display().lower()}"
    return issue(ctx, ConversationType, NO_SHIFT, summary=summary, body=body, signer=signer)


@operation(LIST_KEEPERS)
def watch_player(ctx: OperationContext, *, player: Someone, reason: str, signer: Signer) -> Record:
    watched = players.named(player)
    if watched.is_watched:
        raise Refused(f"{watched} is already on the watch list.", field="player")
    body = WatchListing(player=watched, is_added=True)
    record = _write(ctx, WatchListingType, f"{watched} is put on the watch list", body, reason, signer)
    journal.add(Mark(record=record, player=watched))
    spread_marks(mains=[watched.main_id])
    return record


@operation(LIST_KEEPERS)
def stop_watching(ctx: OperationContext, *, player: Player, reason: str, signer: Signer) -> Record:
    """Surveillance is told, since whoever works with a cheat would want this done."""
    standing, body = check_watched(player), WatchListing(player=player, is_added=False)
    record = _write(ctx, WatchListingType, f"{player} is taken off the watch list", body, reason, signer)
    _end(standing, record, signer)
    return record


def check_watched(player: Player) -> list[Mark]:
    if found := list(queries.watches_on(player.main_id)):
        return found
    raise Refused(f"{player} is not on the watch list.")


@operation(LIST_KEEPERS)
def link_players(
    ctx: OperationContext, *, player: Player, other: Someone, reason: str, signer: Signer
) -> Record:
    """They play from one bankroll, and so count as one against a table's maximum."""
    linked = players.named(other, field="other")
    if linked.main_id == player.main_id:
        raise Invalid("That is the same person. Choose someone else.", field="other")
    if linked.main in queries.linked_to(player.main_id):
        raise Refused(f"{player} and {linked} are already linked.", field="other")
    body = BankrollLink(player=player, other=linked, is_added=True)
    record = _write(ctx, BankrollLinkType, f"{player} and {linked} share a bankroll", body, reason, signer)
    journal.add(Mark(record=record, player=player, other=linked))
    spread_marks(mains=[player.main_id, linked.main_id])
    return record


@operation(LIST_KEEPERS)
def unlink_players(
    ctx: OperationContext, *, player: Player, other: Player, reason: str, signer: Signer
) -> Record:
    standing, body = check_linked(player, other), BankrollLink(player=player, other=other, is_added=False)
    record = _write(
        ctx, BankrollLinkType, f"{player} and {other} do not share a bankroll", body, reason, signer
    )
    _end(standing, record, signer)
    return record


def check_linked(player: Player, other: Player) -> list[Mark]:
    both = {player.main, other.main}
    if found := [each for each in queries.links_of(player.main_id) if set(queries.people_in(each)) == both]:
        return found
    raise Refused(f"{player} and {other} are not linked.")


def _write(
    ctx: OperationContext, form: type[RecordType], summary: str, body: Body, reason: str, signer: Signer
) -> Record:
    require_reason(reason)
    return issue(ctx, form, NO_SHIFT, summary=summary, body=body, reason=reason, signer=signer)


def _end(marks: Sequence[Mark], record: Record, signer: Signer) -> None:
    for mark in marks:
        journal.put(mark, stands=False)
    spread_marks(mains=[each.pk for each in queries.people_in(marks[0])])
    if not signer.staff.holds({Role.SURVEILLANCE}):
        text = f"{record.summary}, by {signer.staff}: {record.reason}"
        notices.alert(players.WATCHED_PLAYER, text, to=only(Role.SURVEILLANCE), record=record)


@receiver(regrouped)
def spread_marks(*, mains: Sequence[int], **_: object) -> None:
    """Copy each person's marks to all their entries, so that showing one needs no further query."""
    for main in mains:
        wanted = {"is_watched": queries.watches_on(main).exists(), "is_linked": bool(queries.links_of(main))}
        for entry in Player.objects.filter(entries_of(main, "pk")):
            if changed := {
                name: is_so for name, is_so in wanted.items() if bool(getattr(entry, name)) != is_so
            }:
                journal.put(entry, **changed)
        for seat in taken_seats().filter(entries_of(main)) if wanted["is_watched"] else ():
            players.named(seat.player, at=seat.table)
