"""The short way through a roulette log: clearing the rows that are plainly right, with a few look-ups each.

Every figure here is asked of the rules once and remembered. Screening never finds fault. A row that it
cannot clear is settled in full, with the rows that could change what it is due.
"""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from casino.rounds.log import Log, Memo, Round, name_of
from casino.rules import roulette
from casino.rules.settlement import Conditions, Terms, Unreadable, Wager
from casino.tabular import SheetRow, text_of, tidy

# A stake that is a multiple of the first figure is due the second for each. (0, 0) where that is not so.
Rate = tuple[int, int]
# A bet's pieces, and for each of its positions: its name, the pieces on it and its maximum.
Positions = tuple[int, tuple[tuple[str, int, int], ...]]
_NO_RATE = (0, 0)


class Screen:
    def __init__(self, log: Log, game: roulette.Roulette, conditions: Conditions, currency: str) -> None:
        self.at, self.table, self.game, self.conditions = log.at, log.table, game, conditions
        self.terms: Terms = log.recorded or "net"
        self.currency, self.in_workbook = currency, not log.table.header.sheet.separator
        self.chip, self.can_make = conditions.paid_in.smallest, conditions.paid_in.can_make
        self.unlimited = Conditions(smallest_chip=self.chip)
        self.amounts = Memo(self._amount, most=20_000)
        self.stakes: Memo[str, int] = Memo(lambda cell: max(self.amounts[cell] or 0, 0), most=20_000)
        self.rates = Memo(self._rates, most=500)
        self.rates_by_outcome: dict[roulette.Outcome, Memo[str, Rate]] = {}
        self.spreads = Memo(self._spread, most=2_000)
        self.players = Memo(name_of, most=2_000)

    def doubtful(self, rounds: Iterable[Round]) -> Iterator[Round]:
        """Of each round, the rows that are left to settle in full."""
        at, amounts, stakes, rates_of = self.at, self.amounts, self.stakes, self.rates
        bet_at, stake_at, result_at = at["bet"], at["stake"], at["result"]
        recorded_at = at.get(self.terms)
        multipliers_at = at.get("multipliers") if self.game.most_multiplied else None
        limited = self.conditions.limits is not None
        for records in rounds:
            first = records[0][2]
            result, multipliers = first[result_at], "" if multipliers_at is None else first[multipliers_at]
            rates = rates_of[result, multipliers]
            left = []
            for record in records:
                cells = record[2]
                if cells[result_at] != result or (
                    multipliers_at is not None and cells[multipliers_at] != multipliers
                ):
                    left = records
                    break
                unit, due = rates[cells[bet_at]]
                stake = stakes[cells[stake_at]]
                if (
                    not (unit and stake)
                    or (type(cells) is SheetRow and cells.fault)
                    or (stake % unit and not self._is_in_chips(stake, unit))
                    or (recorded_at is not None and stake * due // unit != amounts[cells[recorded_at]])
                ):
                    left.append(record)
            if limited and left is not records:
                left = self._with_those_over(records, left)
            if left:
                yield left

    def _is_in_chips(self, stake: int, unit: int) -> bool:
        """Whether other chips than the smallest make each of its pieces, so that nothing is rounded."""
        piece, odd = divmod(stake, unit // self.chip)
        return not odd and self.can_make(piece)

    def _with_those_over(self, records: Round, left: Round) -> Round:
        """Adds every row of a player who may have passed a maximum."""
        at, amounts, spreads, players = self.at, self.amounts, self.spreads, self.players
        bet_at, stake_at, player_at = at["bet"], at["stake"], at.get("player")
        if "bankroll" in at and any(cells[at["bankroll"]] for _, _, cells in records):
            return records
        totals: dict[tuple[str | int, str], int] = {}
        over = set()
        for line, _, cells in records:
            player = line if player_at is None else players[cells[player_at]] or line
            stake = amounts[cells[stake_at]]
            if stake is None or stake < 0:
                over.add(player)
                continue
            pieces, positions = spreads[cells[bet_at]]
            for position, count, maximum in positions:
                key = player, position
                total = totals[key] = totals.get(key, 0) + stake // pieces * count
                if total > maximum:
                    over.add(player)
        if not over:
            return left
        lines = {line for line, _, _ in left}
        return [
            (line, number, cells)
            for line, number, cells in records
            if line in lines or (line if player_at is None else players[cells[player_at]] or line) in over
        ]

    def _amount(self, cell: str) -> int | None:
        # A workbook's number 1.255 and its text “1.255” are one key, and may be two amounts.
        if not tidy(cell) or (self.in_workbook and re.search(r"\.[0-9]{3}\b", cell)):
            return None
        try:
            minor, sign = self.table.amount(cell, "stake", self.conditions.decimals, self.currency)
        except Unreadable:
            return None
        return minor if sign in ("", *self.table.report.currencies[:1]) else None

    def _rates(self, spin: tuple[str, str]) -> Memo[str, Rate]:
        result, multipliers = map(text_of, spin)
        try:
            outcome = roulette.parse_outcome(self.game, result, multipliers)
        except Unreadable:
            return Memo(lambda _: _NO_RATE)
        if len(self.rates_by_outcome) > 200:
            self.rates_by_outcome.clear()
            self.rates.clear()
        fresh = Memo(partial(self._rate, outcome, result, multipliers), most=1_000)
        return self.rates_by_outcome.setdefault(outcome, fresh)

    def _rate(self, outcome: roulette.Outcome, result: str, multipliers: str, cell: str) -> Rate:
        text, chip = text_of(cell), self.chip
        if plain := roulette.plain_rate(self.game, text, result, multipliers):
            odds = {"net": plain.odds, "returned": plain.odds + 1, "paid": max(plain.odds, 0)}
            # A bet that loses is lost whole, whatever the chips.
            unit = chip if plain.odds > 0 else 1
            return unit, unit * odds[self.terms]
        try:
            bet = roulette.parse_bet(self.game, text)
            # Two chips, since zero may take half of a plain bet.
            unit = chip * (bet.pieces if bet.announced else 2)
            covered = any(outcome.result in position.numbers for position, _ in bet.placings)
            if bet.announced and not (covered or outcome.void or outcome.irregular):
                return unit, -unit if self.terms == "net" else 0
            wager = Wager(stake=unit, bet=text, result=result, multipliers=multipliers)
            settlement = roulette.settle(self.game, wager, self.unlimited)
        except Unreadable:
            return _NO_RATE
        return _NO_RATE if settlement.irregular else (unit, settlement.due(self.terms))

    def _spread(self, cell: str) -> Positions:
        limits = self.conditions.limits
        try:
            bet = roulette.parse_bet(self.game, text_of(cell))
        except Unreadable:
            return 1, ()
        alone = ((p.text, count, roulette.parse_bet(self.game, p.text)) for p, count in bet.placings)
        return bet.pieces, tuple((at, n, roulette.limits_of(b, limits)[1]) for at, n, b in alone if limits)
