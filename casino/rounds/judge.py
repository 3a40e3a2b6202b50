"""Settling a round in full, and that_gives each of its rows a verdict."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from casino.rounds.log import Log, Memo, Round, identity_of, name_of
from casino.rounds.verdicts import Row, Rules, Verdict
from casino.rules import games, roulette
from casino.rules.roulette import Roulette
from casino.rules.settlement import Conditions, Settlement, Terms, Unreadable, Wager
from casino.tabular import Figure, RawRow, address, bare, is_date, text_of, tidy
from casino.tabular.currencies import agree
from casino.tabular.sheets import AS_TEXT

_MOST_WARNED = 50_000
_NOTHING = ("", "no", "none", "na", "false")
# Excel counts days from 1900: these are 1954 to 2064.
_DAY_NUMBER = re.compile("[2-5][0-9]{4}")
_LIKE_A_DATE = re.compile(r"[0-9]{1,2}([-/])[0-9]{1,2}\1[0-9]{2}")


class WagerReader:
    """Reads one row's cells as a wager and a recorded amount."""

    def __init__(self, log: Log) -> None:
        self.table, self.at, self.recorded_in = log.table, log.at, log.recorded
        self._texts = Memo(text_of, most=2_000)
        self._names = Memo(identity_of, most=2_000)

    def texts(self, cells: list[str]) -> dict[str, str]:
        known = self._texts
        return {name: known[c] if type(c := cells[at]) is str else c for name, at in self.at.items()}

    def wager(self, cells: list[str], texts: Mapping[str, str], rules: Rules) -> Wager:
        """From the columns of this game alone, since one log may hold several games."""
        if fault := getattr(cells, "fault", None):
            raise fault
        is_roulette = isinstance(rules.game, Roulette)
        for column in ("bet", "result") if is_roulette else ("cards", "dealer_cards"):
            if len(text := texts.get(column, "")) > 4 and is_date(text):
                raise _turned_into_date(text, column)
        if not texts["stake"]:
            raise Unreadable("No stake is given.", "stake")
        stake, player = self.amount(cells, "stake", rules)[0], self._names[texts.get("player", "")]
        if is_roulette:
            return Wager(
                stake=stake,
                player=player,
                bankroll=self._names[texts.get("bankroll", "")],
                bet=texts.get("bet", ""),
                result=texts.get("result", ""),
                multipliers=texts.get("multipliers", ""),
            )
        even_money = "insurance" in texts and bare(texts["insurance"]) == "evenmoney"
        return Wager(
            stake=stake,
            player=player,
            box=texts.get("box", ""),
            cards=texts.get("cards", ""),
            dealer_cards=texts.get("dealer_cards", ""),
            insurance=0 if even_money else self._side_bet(cells, texts, "insurance", rules),
            even_money=even_money,
            sevens=self._side_bet(cells, texts, "sevens", rules),
            action=texts.get("action", ""),
            bought=texts.get("bought", ""),
        )

    def recorded(self, cells: list[str], rules: Rules) -> int | None:
        column = self.recorded_in
        if column is None or not tidy(cells[self.at[column]]):
            return None
        amount, sign = self.amount(cells, column, rules)
        if sign and (staked_in := self.amount(cells, "stake", rules)[1]) and not agree(staked_in, sign):
            raise Unreadable(f"The stake is in {staked_in}, and this amount in {sign}.", column)
        return amount

    def amount(self, cells: list[str], column: str, rules: Rules) -> tuple[int, str]:
        return self.table.amount(cells[self.at[column]], column, rules.conditions.decimals, rules.currency)

    def _side_bet(self, cells: list[str], texts: Mapping[str, str], column: str, rules: Rules) -> int:
        text = texts.get(column, "")
        if not text or (text[0].isalpha() and bare(text) in _NOTHING):
            return 0
        return self.amount(cells, column, rules)[0]


def _with_date_hint(fault: Unreadable, texts: Mapping[str, str]) -> Unreadable:
    """Some dates look like bets, and are suspected only once the game has refused them."""
    text = texts.get(fault.column, "") if fault.column in ("bet", "result") else ""
    if _DAY_NUMBER.fullmatch(text) or _LIKE_A_DATE.fullmatch(text):
        return Unreadable(f"{fault} A spreadsheet may have turned it into a date. {AS_TEXT}", fault.column)
    return fault


def _turned_into_date(text: str, column: str) -> Unreadable:
    example = ", as it does with the split 5/8" if column == "bet" else ""
    message = f"A spreadsheet has turned this into the date {text[:30]}{example}. {AS_TEXT}"
    return Unreadable(message, column)


@dataclass(slots=True)
class _ReadRow:
    record: RawRow
    texts: Mapping[str, str]
    answer: Wager | Unreadable


class _OtherSettlement:
    """The other way in which a round may rightly have been paid. It is settled only if a row asks."""

    def __init__(self, game: roulette.Roulette, wagers: list[Wager], conditions: Conditions) -> None:
        self.game, self.wagers, self.conditions = game, wagers, conditions

    @cached_property
    def answers(self) -> list[Settlement | Unreadable] | None:
        way = roulette.in_colour if self.conditions.knows_a_chip else roulette.in_whole_units
        return way(self.game, self.wagers, self.conditions)

    def that_gives(self, recorded: int, terms: Terms, place: int) -> Settlement | None:
        answer = self.answers[place] if self.answers else None
        return answer if isinstance(answer, Settlement) and answer.due(terms) == recorded else None


class Judge:
    """One for each pass over a log, since it remembers who has been warned of the minimum."""

    def __init__(self, reader: WagerReader, *, names_mistakes: bool) -> None:
        self.reader = reader
        self.terms: Terms = reader.recorded_in or "net"
        self.names_mistakes = names_mistakes
        # Players, by table, who have had their one bet under the minimum. The oldest are forgotten first.
        self._warned: dict[tuple[str, str], None] = {}

    def rows(self, records: Round, rules: Rules, time: datetime | None) -> Iterator[Row]:
        rows = [self._read(record, rules) for record in records]
        if not isinstance(rules.game, roulette.Roulette):
            self._recall_warnings(rows, rules)
        elif len(rows) > 1:
            _share_the_spin(rows, rules.game)
        wagers = [row.answer for row in rows if isinstance(row.answer, Wager)]
        settlements = enumerate(games.settle_round(rules.game, wagers, rules.conditions))
        other = None
        if isinstance(rules.game, roulette.Roulette):
            other = _OtherSettlement(rules.game, wagers, rules.conditions)
        for row in rows:
            try:
                if isinstance(row.answer, Unreadable):
                    raise row.answer
                place, answer = next(settlements)
                if isinstance(answer, Unreadable):
                    raise answer
                recorded = self.reader.recorded(row.record[2], rules)
                if other and recorded is not None and recorded != answer.due(self.terms):
                    answer = other.that_gives(recorded, self.terms, place) or answer
                yield self._judged(row, row.answer, answer, recorded, rules, time)
            except Unreadable as fault:
                yield self.unreadable(row.record, fault.with_traceback(None), rules, time)

    def unreadable(
        self, record: RawRow, fault: Unreadable, rules: Rules | None = None, time: datetime | None = None
    ) -> Row:
        line, number, cells = record
        texts, at = self.reader.texts(cells), self.reader.at
        fault = getattr(cells, "fault", None) or _with_date_hint(fault, texts)
        cell = address(number, at[fault.column]) if fault.column in at else ""
        decimals, recorded = rules.conditions.decimals if rules else 2, None
        with suppress(Unreadable):
            recorded = self.reader.recorded(cells, rules) if rules else None
        return Row(
            line=line,
            verdict=Verdict.UNREADABLE,
            texts=texts,
            recorded=recorded,
            decimals=decimals,
            notes=(f"Cell {cell} ({fault.column}): {fault}" if cell else str(fault),),
            cell=cell,
            fault=fault,
            game=rules.game.name if rules else "",
            time=time,
        )

    def _read(self, record: RawRow, rules: Rules) -> _ReadRow:
        texts = self.reader.texts(record[2])
        try:
            return _ReadRow(record, texts, self.reader.wager(record[2], texts, rules))
        except Unreadable as fault:
            return _ReadRow(record, texts, fault)

    def _judged(
        self,
        row: _ReadRow,
        wager: Wager,
        answer: Settlement,
        recorded: int | None,
        rules: Rules,
        time: datetime | None,
    ) -> Row:
        due, mistake, doubt = None if answer.irregular else answer.due(self.terms), None, None
        if self.names_mistakes and due is not None and recorded is not None and recorded != due:
            mistake = games.likely_slip(rules.game, wager, answer, recorded, self.terms, rules.conditions)
            doubt = _negative(recorded, self.terms) or _lost_zero(row.texts, rules.game)
        return Row(
            line=row.record[0],
            verdict=_verdict(due, recorded),
            texts=row.texts,
            stake=wager.stake,
            due=due,
            recorded=recorded,
            decimals=rules.conditions.decimals,
            notes=tuple(filter(None, (answer.irregular, mistake, *answer.notes, doubt))),
            slip=mistake or "",
            game=rules.game.name,
            time=time,
            settlement=answer,
        )

    def _recall_warnings(self, rows: list[_ReadRow], rules: Rules) -> None:
        minimum = rules.conditions.limits.minimum if rules.conditions.limits else 0
        under = []
        for row in rows:
            if isinstance(wager := row.answer, Wager) and wager.player and 0 < wager.stake < minimum:
                under.append(who := (name_of(row.texts.get("table", "")), wager.player))
                row.answer = replace(wager, warned=who in self._warned)
        self._warned.update(dict.fromkeys(under))
        if len(self._warned) > _MOST_WARNED:
            self._warned = dict.fromkeys(list(self._warned)[_MOST_WARNED // 2 :])


def _verdict(due: int | None, recorded: int | None) -> Verdict:
    if due is None:
        return Verdict.IRREGULAR
    if recorded is None:
        return Verdict.SETTLED
    return Verdict.CORRECT if recorded == due else Verdict.OVERPAID if recorded > due else Verdict.UNDERPAID


def _negative(recorded: int, terms: Terms) -> str | None:
    if recorded < 0 and terms != "net":
        return f"An amount {terms} is never negative. If the column is the gain or loss, name it “net”."
    return None


def _lost_zero(texts: Mapping[str, str], game: games.Game) -> str | None:
    zero = any(isinstance(texts.get(name), Figure) and texts[name] == "0" for name in ("bet", "result"))
    if zero and isinstance(game, roulette.Roulette) and game.double_zero:
        return "The 0 in this row may have been 00, which a spreadsheet shortens unless its column is Text."
    return None


def _share_the_spin(rows: list[_ReadRow], game: roulette.Roulette) -> None:
    """A round has one winning number, and its multipliers need be written only once."""
    winners = [(row, row.answer, _winner(game, row.texts.get("result", ""))) for row in rows]
    counts = Counter(winner for _, _, winner in winners if winner)
    usual = max(counts, key=counts.__getitem__, default="")
    multipliers = next(
        (m for e, _, winner in winners if winner == usual and (m := e.texts.get("multipliers"))), ""
    )
    for row, wager, winner in winners:
        if isinstance(wager, Unreadable) or not winner:
            continue
        if winner != usual:
            message = f"Another row of this round has the result {usual}. Correct the result or the round."
            row.answer = Unreadable(message, "result")
        elif multipliers and not wager.multipliers:
            row.answer = replace(wager, multipliers=multipliers)
    if game.most_multiplied:
        _agree_on_the_multiplier([row for row, _, winner in winners if winner == usual], game)


def _agree_on_the_multiplier(rows: list[_ReadRow], game: roulette.Roulette) -> None:
    """A row may leave the winning number's multiplier out, but cannot give it one of its own."""
    carried = [(row, _multiplier(game, row.texts)) for row in rows]
    counts = Counter(multiplier for _, multiplier in carried if multiplier)
    usual = max(counts, key=counts.__getitem__, default=0)
    stated = next((row.texts.get("multipliers", "") for row, m in carried if m == usual), "")
    for row, multiplier in carried:
        if multiplier in (None, usual) or isinstance(row.answer, Unreadable):
            continue
        if not multiplier:
            row.answer = replace(row.answer, multipliers=stated)
        else:
            message = f"Another row of this round gives the winning number {usual}×. Correct one of them."
            row.answer = Unreadable(message, "multipliers")


def _multiplier(game: roulette.Roulette, texts: Mapping[str, str]) -> int | None:
    """None where the row's multipliers are at fault, which its settlement will say."""
    try:
        outcome = roulette.parse_outcome(game, texts.get("result", ""), texts.get("multipliers", ""))
    except Unreadable:
        return None
    return None if outcome.irregular else outcome.multiplier


def _winner(game: roulette.Roulette, result: str) -> str:
    try:
        outcome = roulette.parse_outcome(game, result)
    except Unreadable:
        return ""
    return "" if outcome.void else outcome.result
