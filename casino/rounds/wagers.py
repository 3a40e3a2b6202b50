"""One row's cells as a wager and a recorded amount."""

import re
from collections.abc import Mapping

from casino.rounds.log import Log, identity_of, text_of
from casino.rounds.memo import Memo
from casino.rounds.verdicts import Rules
from casino.rules.money import BadAmount
from casino.rules.roulette import Roulette
from casino.rules.settlement import Unreadable, Wager
from casino.tabular import Amounts, bare, is_date, tidy

_NOTHING = ("", "no", "none", "na", "false")
# Excel counts days from 1900: these are 1954 to 2064.
_DAY_NUMBER = re.compile("[2-5][0-9]{4}")
_LIKE_A_DATE = re.compile(r"[0-9]{1,2}([-/])[0-9]{1,2}\1[0-9]{2}")
_AS_TEXT = "Format the column as Text and type it again."
_MOST_CURRENCIES = 10


class Reader:
    def __init__(self, log: Log, decimal_mark: str | None, usual_mark: str | None) -> None:
        self.at, self.recorded_in = log.at, log.header.recorded
        self.amounts = Amounts(stated=decimal_mark, shown=log.mark_shown or usual_mark)
        self.signs: list[str] = []
        self._texts = Memo(text_of, most=2_000)
        self._names = Memo(identity_of, most=2_000)

    def texts(self, cells: list[str]) -> dict[str, str]:
        known = self._texts
        return {name: known[c] if type(c := cells[at]) is str else c for name, at in self.at.items()}

    def amount(self, cell: str, decimals: int) -> tuple[int, str]:
        minor, sign = self.amounts.read(cell, decimals)
        if sign and sign not in self.signs and len(self.signs) < _MOST_CURRENCIES:
            self.signs.append(sign)
        return minor, sign

    def wager(self, cells: list[str], texts: Mapping[str, str], rules: Rules) -> Wager:
        """From the columns of this game alone, since one log may hold several games."""
        decimals, is_roulette = rules.conditions.decimals, isinstance(rules.game, Roulette)
        for column in ("bet", "result") if is_roulette else ("cards", "dealer_cards"):
            if len(text := texts.get(column, "")) > 4 and is_date(text):
                raise _turned_into_date(text, column)
        if not texts["stake"]:
            raise Unreadable("No stake is given.", "stake")
        stake, player = self._amount(cells, "stake", decimals)[0], self._names[texts.get("player", "")]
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
            insurance=0 if even_money else self._side_bet(cells, texts, "insurance", decimals),
            even_money=even_money,
            sevens=self._side_bet(cells, texts, "sevens", decimals),
            action=texts.get("action", ""),
            bought=texts.get("bought", ""),
        )

    def recorded(self, cells: list[str], decimals: int) -> int | None:
        column = self.recorded_in
        if column is None or not tidy(cells[self.at[column]]):
            return None
        amount, sign = self._amount(cells, column, decimals)
        if sign and len(self.signs) > 1:
            staked_in = self._amount(cells, "stake", decimals)[1]
            if staked_in not in ("", sign):
                raise Unreadable(f"The stake is in {staked_in}, and this amount in {sign}.", column)
        return amount

    def _side_bet(self, cells: list[str], texts: Mapping[str, str], column: str, decimals: int) -> int:
        text = texts.get(column, "")
        if not text or (text[0].isalpha() and bare(text) in _NOTHING):
            return 0
        return self._amount(cells, column, decimals)[0]

    def _amount(self, cells: list[str], column: str, decimals: int) -> tuple[int, str]:
        try:
            return self.amount(cells[self.at[column]], decimals)
        except BadAmount as fault:
            raise Unreadable(str(fault), column) from None


def explained(fault: Unreadable, texts: Mapping[str, str]) -> Unreadable:
    """Some dates look like bets, and are suspected only once the game has refused them."""
    text = texts.get(fault.column, "") if fault.column in ("bet", "result") else ""
    if _DAY_NUMBER.fullmatch(text) or _LIKE_A_DATE.fullmatch(text):
        return Unreadable(f"{fault} A spreadsheet may have turned it into a date. {_AS_TEXT}", fault.column)
    return fault


def _turned_into_date(text: str, column: str) -> Unreadable:
    example = ", as it does with the split 5/8" if column == "bet" else ""
    message = f"A spreadsheet has turned this into the date {text[:30]}{example}. {_AS_TEXT}"
    return Unreadable(message, column)
