"""One row's cells as a wager and a recorded amount."""

import re
from collections.abc import Mapping

from casino.rounds.log import Log, identity_of
from casino.rounds.memo import Memo
from casino.rounds.verdicts import Rules
from casino.rules.roulette import Roulette
from casino.rules.settlement import Unreadable, Wager
from casino.tabular import bare, is_date, text_of, tidy
from casino.tabular.cells import AS_TEXT
from casino.tabular.currencies import agree

_NOTHING = ("", "no", "none", "na", "false")
# Excel counts days from 1900: these are 1954 to 2064.
_DAY_NUMBER = re.compile("[2-5][0-9]{4}")
_LIKE_A_DATE = re.compile(r"[0-9]{1,2}([-/])[0-9]{1,2}\1[0-9]{2}")


class Reader:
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


def explained(fault: Unreadable, texts: Mapping[str, str]) -> Unreadable:
    """Some dates look like bets, and are suspected only once the game has refused them."""
    text = texts.get(fault.column, "") if fault.column in ("bet", "result") else ""
    if _DAY_NUMBER.fullmatch(text) or _LIKE_A_DATE.fullmatch(text):
        return Unreadable(f"{fault} A spreadsheet may have turned it into a date. {AS_TEXT}", fault.column)
    return fault


def _turned_into_date(text: str, column: str) -> Unreadable:
    example = ", as it does with the split 5/8" if column == "bet" else ""
    message = f"A spreadsheet has turned this into the date {text[:30]}{example}. {AS_TEXT}"
    return Unreadable(message, column)
