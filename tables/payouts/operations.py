"""Saving a checked round, and the writes to games and a table's rules that set-up's operations call."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime

from casino.house.models import House, Staff
from casino.house.queries import clock_day, cut_over
from casino.house.roles import Role
from casino.records import journal, notices
from casino.records.issuing import issue
from casino.records.models import Line, Record
from casino.records.operations import OperationContext, Signer, operation
from casino.refusals import Invalid, Refused
from casino.rules import games
from tables.floor.models import Table
from tables.floor.queries.periods import current_scope, current_shift
from tables.payouts import queries, rounds
from tables.payouts.models import (
    CheckedBet,
    CheckedPart,
    CheckedRound,
    ConfirmedPayTable,
    GameVersion,
    HouseGame,
    TableRules,
)
from tables.payouts.record_types import CHECKER, CheckedRoundType
from tables.payouts.rounds import Answer, Round


@operation(CHECKER.roles)
def save_round(
    ctx: OperationContext,
    *,
    table: Table,
    played: Round,
    dealer: Staff,
    signer: Signer,
    rules: int | None = None,
    at: datetime | None = None,
) -> Record:
    """The answer is worked out again, by the rules in force `at`. `rules` names those the signer saw."""
    in_force = queries.require_rules(table, at)
    if rules not in (None, in_force.row.pk):
        raise Refused(f"The rules or limits of {table} have changed. Check the round again.", field="rules")
    if not dealer.holds(frozenset({Role.DEALER})):
        raise Invalid(f"{dealer} is not a dealer. Name the one who paid.", field="dealer")
    if dealer == signer.staff:
        raise Invalid("Nobody checks their own payout. Someone else must sign.", field="signer")
    answer = rounds.check(in_force, played)
    chips = answer.chips
    colour = {chips.colour_value: chips.colour_pieces} if chips.colour_pieces else {}
    return issue(
        ctx,
        CheckedRoundType,
        current_scope(table),
        summary=f"Payout by {dealer} at {table}: {answer.verdict_text.lower()}",
        body=_body(answer, played, dealer),
        lines=_lines(answer),
        pieces={"colour": colour, "chips": dict(chips.pieces)},
        currency=table.currency,
        amount=None if answer.whole.irregular else answer.whole.paid,
        signer=signer,
    )


def _body(answer: Answer, played: Round, dealer: Staff) -> CheckedRound:
    whole = answer.whole
    return CheckedRound(
        rules=answer.rules.row,
        dealer=dealer,
        dealer_name=str(dealer),
        result=played.result,
        multipliers=played.multipliers,
        dealer_cards=played.dealer_cards,
        terms=answer.terms,
        due=answer.due,
        recorded=answer.recorded,
        returned=None if whole.irregular else whole.returned,
        handed_back=None if whole.irregular else whole.handed_back or None,
        verdict=answer.verdict.value,
        slip=answer.likely_mistake,
        notes=whole.irregular or "\n".join(whole.notes),
    )


def _lines(answer: Answer) -> list[Line]:
    bets = [
        CheckedBet(
            bet=wager.bet,
            box=wager.box,
            cards=wager.cards,
            stake=wager.stake,
            insurance=wager.insurance or None,
            even_money=wager.even_money or None,
            sevens=wager.sevens or None,
            action=wager.action or None,
            bought=wager.bought or None,
        )
        for wager in answer.wagers
    ]
    parts = [
        CheckedPart(label=part.label, stake=part.stake, odds=rounds.odds_in_words(part), amount=part.amount)
        for part in answer.whole.parts
    ]
    return [*bets, *parts]


# Each of these runs inside an operation or a record type's hook


def add_confirmation(game: games.Game, by: Staff) -> ConfirmedPayTable:
    """Odds that are already confirmed stay as they were."""
    if found := queries.confirmation_of(game):
        return found
    family, odds = queries.pay_table_key(game)
    listed = "; ".join(f"{hand} {pays}" for hand, pays in queries.pay_table_rows(game))
    notices.log_change(f"Game {game.name}", f"Pay table confirmed: {listed}")
    return journal.add(
        ConfirmedPayTable(name=game.name, family=family, odds=odds, by=by, at=journal.current().now)
    )


def add_versions(game: HouseGame, earlier: list[GameVersion], from_day: date | None) -> bool:
    """Make the game as it now stands hold from that day, in place of any change that waits.

    Returns whether that changes anything.
    """
    today = queries.present_day(game, journal.current().now)
    present, first_day = queries.version_on(earlier, today), from_day or today
    versions = list(earlier)
    for day in sorted({first_day, *queries.change_days_after(today, earlier)}):
        wanted = game if day >= first_day else present
        if queries.rules_in(queries.version_on(versions, day)) != queries.rules_in(wanted):
            dated = from_day if day == first_day else day
            versions.append(GameVersion(house_game=game, from_day=dated, **wanted.copied()))
    if len(versions) == len(earlier):
        return False
    for version in versions:
        # Odds that were never confirmed were never played, and no table may take them up meanwhile.
        if version.pk is None and queries.is_playable(queries.game_of(version)):
            journal.add(version)
    return True


@contextmanager
def rules_change(tables: Iterable[Table]) -> Iterator[None]:
    """Wraps a change that may give these tables other chips, rules or limits."""
    before = [(table, queries.par_values(table)) for table in tables]
    yield
    for table, chips in before:
        last = TableRules.objects.filter(table=table).last()
        if last and last.chips is None and chips != queries.par_values(table):
            # No row has its chips, so its earlier rounds would be judged by the new ones.
            limits = {"minimum": last.minimum, "maximum": last.maximum}
            _append(TableRules(table=table, name=last.name, chips=chips, **limits, **last.copied()), last)
        add_table_rules(table)


def add_table_rules(table: Table) -> None:
    """Append what the table plays now and on each day that a change waits for, where its rows differ."""
    rows, played = list(TableRules.objects.filter(table=table)), _versions_played(table)
    today, chips = _day_of(table), queries.par_values(table)
    first_chips = next((row.chips for row in rows if row.chips is not None), chips)

    def content(row: TableRules) -> list[object]:
        return [
            *queries.rules_in(row),
            row.name,
            row.minimum,
            row.maximum,
            queries.chips_in(row, first_chips),
        ]

    for day in [today, *queries.change_days_after(today, played, rows)]:
        row = TableRules(
            table=table, name=table.rules, chips=chips, **queries.version_on(played, day).copied()
        )
        row.minimum, row.maximum = table.minimum, table.maximum
        if day != today:
            row.from_day, row.cut_over = day, datetime.combine(day, cut_over(), House.get().zone)
        if not rows or content(queries.version_on(rows, day)) != content(row):
            rows.append(_append(row, rows[-1] if rows else None))


def _versions_played(table: Table) -> list[GameVersion]:
    if own := HouseGame.objects.filter(name=table.rules, currency=table.currency, active=True).first():
        return queries.versions_of(own)
    return [GameVersion(game=table.rules and queries.game_json(games.GAMES[table.rules]))]


def _day_of(table: Table) -> date:
    """The earliest gaming day on which it may still be played."""
    if table.pit.shift is None:
        return clock_day(journal.current().now)
    day = current_shift(table).day
    return day.date if day.signed_off is None else max(day.date, clock_day(journal.current().now))


def _append(row: TableRules, last: TableRules | None) -> TableRules:
    # A clock that has been put back must not date new rules before the old.
    now = journal.current().now
    row.since = max(now, last.since) if last else now
    return journal.add(row)
