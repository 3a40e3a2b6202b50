"""Settling a round in full, and giving each of its rows a verdict."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from casino.rounds.log import Round, name_of
from casino.rounds.verdicts import Row, Rules, Verdict
from casino.rounds.wagers import Reader, explained
from casino.rules import games, roulette
from casino.rules.settlement import Conditions, Settlement, Terms, Unreadable, Wager
from casino.tabular import Figure, Record, address

_MOST_WARNED = 50_000


@dataclass(slots=True)
class _Entry:
    record: Record
    texts: Mapping[str, str]
    answer: Wager | Unreadable


class _OtherWay:
    """The other way in which a round may rightly have been paid. It is settled only if a row asks."""

    def __init__(self, game: roulette.Roulette, wagers: list[Wager], conditions: Conditions) -> None:
        self.game, self.wagers, self.conditions = game, wagers, conditions

    @cached_property
    def answers(self) -> list[Settlement | Unreadable] | None:
        way = roulette.in_colour if self.conditions.knows_a_chip else roulette.in_whole_units
        return way(self.game, self.wagers, self.conditions)

    def giving(self, recorded: int, terms: Terms, place: int) -> Settlement | None:
        answer = self.answers[place] if self.answers else None
        return answer if isinstance(answer, Settlement) and answer.due(terms) == recorded else None


class Judge:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.terms: Terms = reader.recorded_in or "net"
        self.names_slips = True
        # Players, by table, who have had their one bet under the minimum. The oldest are forgotten first.
        self._warned: dict[tuple[str, str], None] = {}

    def rows(self, records: Round, rules: Rules, time: datetime | None) -> Iterator[Row]:
        entries = [self._read(record, rules) for record in records]
        if not isinstance(rules.game, roulette.Roulette):
            self._recall_warnings(entries, rules)
        elif len(entries) > 1:
            _share_the_spin(entries, rules.game)
        wagers = [entry.answer for entry in entries if isinstance(entry.answer, Wager)]
        settlements = enumerate(games.settle_round(rules.game, wagers, rules.conditions))
        otherwise = None
        if isinstance(rules.game, roulette.Roulette):
            otherwise = _OtherWay(rules.game, wagers, rules.conditions)
        for entry in entries:
            try:
                if isinstance(entry.answer, Unreadable):
                    raise entry.answer
                place, answer = next(settlements)
                if isinstance(answer, Unreadable):
                    raise answer
                recorded = self.reader.recorded(entry.record[2], rules)
                if otherwise and recorded is not None and recorded != answer.due(self.terms):
                    answer = otherwise.giving(recorded, self.terms, place) or answer
                yield self._judged(entry, entry.answer, answer, recorded, rules, time)
            except Unreadable as fault:
                yield self.unreadable(entry.record, fault.with_traceback(None), rules, time)

    def unreadable(
        self, record: Record, fault: Unreadable, rules: Rules | None = None, time: datetime | None = None
    ) -> Row:
        line, number, cells = record
        texts, at = self.reader.texts(cells), self.reader.at
        fault = getattr(cells, "fault", None) or explained(fault, texts)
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

    def _read(self, record: Record, rules: Rules) -> _Entry:
        texts = self.reader.texts(record[2])
        try:
            return _Entry(record, texts, self.reader.wager(record[2], texts, rules))
        except Unreadable as fault:
            return _Entry(record, texts, fault)

    def _judged(
        self,
        entry: _Entry,
        wager: Wager,
        answer: Settlement,
        recorded: int | None,
        rules: Rules,
        time: datetime | None,
    ) -> Row:
        due, slip, doubt = None if answer.irregular else answer.due(self.terms), None, None
        if self.names_slips and due is not None and recorded is not None and recorded != due:
            slip = games.likely_slip(rules.game, wager, answer, recorded, self.terms, rules.conditions)
            doubt = _negative(recorded, self.terms) or _lost_zero(entry.texts, rules.game)
        return Row(
            line=entry.record[0],
            verdict=_verdict(due, recorded),
            texts=entry.texts,
            stake=wager.stake,
            due=due,
            recorded=recorded,
            decimals=rules.conditions.decimals,
            notes=tuple(filter(None, (answer.irregular, slip, *answer.notes, doubt))),
            slip=slip or "",
            game=rules.game.name,
            time=time,
            settlement=answer,
        )

    def _recall_warnings(self, entries: list[_Entry], rules: Rules) -> None:
        minimum = rules.conditions.limits.minimum if rules.conditions.limits else 0
        under = []
        for entry in entries:
            if isinstance(wager := entry.answer, Wager) and wager.player and 0 < wager.stake < minimum:
                under.append(who := (name_of(entry.texts.get("table", "")), wager.player))
                entry.answer = replace(wager, warned=who in self._warned)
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


def _share_the_spin(entries: list[_Entry], game: roulette.Roulette) -> None:
    """A round has one winning number, and its multipliers need be written only once."""
    winners = [(entry, entry.answer, _winner(game, entry.texts.get("result", ""))) for entry in entries]
    counts = Counter(winner for _, _, winner in winners if winner)
    usual = max(counts, key=counts.__getitem__, default="")
    multipliers = next(
        (m for e, _, winner in winners if winner == usual and (m := e.texts.get("multipliers"))), ""
    )
    for entry, wager, winner in winners:
        if isinstance(wager, Unreadable) or not winner:
            continue
        if winner != usual:
            message = f"Another row of this round has the result {usual}. Correct the result or the round."
            entry.answer = Unreadable(message, "result")
        elif multipliers and not wager.multipliers:
            entry.answer = replace(wager, multipliers=multipliers)
    if game.most_multiplied:
        _agree_on_the_multiplier([entry for entry, _, winner in winners if winner == usual], game)


def _agree_on_the_multiplier(entries: list[_Entry], game: roulette.Roulette) -> None:
    """A row may leave the winning number's multiplier out, but cannot give it one of its own."""
    carried = [(entry, _multiplier(game, entry.texts)) for entry in entries]
    counts = Counter(multiplier for _, multiplier in carried if multiplier)
    usual = max(counts, key=counts.__getitem__, default=0)
    stated = next((entry.texts.get("multipliers", "") for entry, m in carried if m == usual), "")
    for entry, multiplier in carried:
        if multiplier in (None, usual) or isinstance(entry.answer, Unreadable):
            continue
        if not multiplier:
            entry.answer = replace(entry.answer, multipliers=stated)
        else:
            message = f"Another row of this round gives the winning number {usual}×. Correct one of them."
            entry.answer = Unreadable(message, "multipliers")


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
