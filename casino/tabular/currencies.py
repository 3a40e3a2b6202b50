"""The currencies that a cell, a heading or a title names, by sign, code or word."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from casino.rules.settlement import Unreadable
from casino.tabular.sheets import Unusable, tidy

_DOLLARS = "USD AUD BBD BMD BND BSD BZD CAD FJD GYD HKD JMD KYD LRD NAD NZD SBD SGD SRD TTD TWD XCD ZWG"
_POUNDS, _SHILLINGS = "GBP EGP FKP GIP LBP SDG SHP SSP SYP", "KES SOS TZS UGX"
# The codes that each sign or word may stand for.
_MEANINGS = {
    "$": f"{_DOLLARS} ARS BRL CLP COP CUP CVE DOP MOP MXN NIO TOP UYU WST", "dollar": _DOLLARS,
    "US$": "USD", "A$": "AUD", "AU$": "AUD", "C$": "CAD NIO", "CA$": "CAD", "NZ$": "NZD", "HK$": "HKD",
    "S$": "SGD", "NT$": "TWD", "R$": "BRL", "MX$": "MXN", "RD$": "DOP", "N$": "NAD", "EC$": "XCD",
    "MOP$": "MOP", "€": "EUR", "euro": "EUR", "£": _POUNDS, "pound": _POUNDS, "sterling": "GBP",
    "¥": "JPY CNY", "円": "JPY", "元": "CNY TWD HKD MOP", "₩": "KRW KPW", "₹": "INR", "₽": "RUB",
    "руб": "RUB BYN", "₴": "UAH", "грн": "UAH", "₺": "TRY", "₪": "ILS", "₫": "VND", "₦": "NGN", "₱": "PHP",
    "₸": "KZT", "₾": "GEL", "₼": "AZN", "֏": "AMD", "៛": "KHR", "฿": "THB", "₭": "LAK", "₮": "MNT",
    "₲": "PYG", "₵": "GHS", "₡": "CRC", "лв": "BGN", "zł": "PLN", "Kč": "CZK", "Ft": "HUF", "lei": "RON MDL",
    "kr": "DKK ISK NOK SEK", "Fr": "CHF BIF CDF DJF GNF KMF RWF XAF XOF XPF", "R": "ZAR", "RM": "MYR",
    "Rs": "INR LKR MUR NPR PKR SCR", "₨": "INR LKR MUR NPR PKR SCR", "TSh": "TZS", "Tsh": "TZS",
    "KSh": "KES", "Ksh": "KES", "USh": "UGX", "shilling": _SHILLINGS,
    "â‚¬": "EUR",  # What is left of € once UTF-8 has been opened as Western European.
}  # fmt: skip
_CODES = {code for codes in _MEANINGS.values() for code in codes.split()} | set(
    "AED AFN ALL ANG AOA AWG BAM BDT BHD BOB BTN BWP DZD ERN ETB GMD GTQ HNL HRK HTG IDR IQD IRR JOD KGS KWD "  # noqa: SIM905
    "LSL LYD MAD MGA MKD MMK MRU MVR MWK MZN OMR PAB PEN PGK QAR RSD SAR SLE STN SZL TJS TMT TND UZS VES VUV "
    "XCG YER ZMW".split()
)
_WORDS = "dollar|euro|pound|sterling|shilling"
_SPELT = {each.lower(): each for each in (*_CODES, *_WORDS.split("|"))}
_SIGNS = sorted(_MEANINGS.keys() - set(_WORDS.split("|")), key=len, reverse=True)
SIGN = rf"(?:{'|'.join(map(re.escape, _SIGNS))}|[A-Z]{{0,3}}[$¢-¥\u20a0-\u20c0])(?:(?<=[a-zа-я])\.)?"
# Alone in a title, these are likelier a word or a name.
_ALSO_WORDS = {"ALL", "BAM", "BOB", "COP", "CUP", "GEL", "MAD", "PEN", "RON", "SAR", "SOS", "TOP", "TRY"}
_CODE = "|".join(sorted(_CODES - _ALSO_WORDS))
# In brackets, after "in" or alone, a word or a code counts in any case. So do signs that are words.
_ANY_CODE = f"{_CODE}|(?-i:{'|'.join(sorted(_ALSO_WORDS))})"
_SET_APART = rf"(?i:(?:in |[(\[] ?|^)(?:({_WORDS})s?|({_ANY_CODE}))(?= ?[)\]]|\W*$))"
# With a capital, a word may be a name: Euro Casino.
_WORD = rf"(?:(?i:in |: )|(?=[a-z]))(?i:({_WORDS})s?)"
_ANYWHERE = rf"{_WORD}|(?i:in )?(?:({_CODE}|{_CODE.lower()})|(?!RM? ?\d|R\W|R$|lei|Fr|Ft)({SIGN}))"
_OTHERS = r"([$€£¥])|\(([A-Z]{3}|R|lei|Fr|Ft)\)"
NAMED = re.compile(rf"(?<![^\W\d_])(?:{_SET_APART}|{_ANYWHERE})(?![^\W\d_])|{_OTHERS}")
# What a title may hold that says nothing of the amounts: the table's limits, `Shift: ALL` or `(UTC)`.
_ASIDE = re.compile(
    rf"(?i:\b(?:limits?|min|max)(?:imum)?\W+)(?:{SIGN})?\d(?:\S*\d)?"
    rf"|(?:{SIGN})\d[\d,.]* ?[-–] ?(?:{SIGN})?\d[\d,.]*"
    rf"|^ALL$|\((?!{_ANY_CODE})[A-Z]{{3}}\)"
)
_SCALED = r"(?<!\d)['’]000|(?:\bin |[(\[])(?:\S+ )?(?:000s?|thousands?|millions?|cents?|pence)\b"
_SCALED_HEADING = rf"{_SCALED}|%|000|[(\[$€£] ?[km]\b"


@lru_cache(maxsize=1024)
def named_in(text: str) -> list[str]:
    """
    >>> named_in("Drop (€)"), named_in("All amounts in euros"), named_in("Euro Casino")
    (['€'], ['euro'], [])
    """
    return [_SPELT.get(found.lower(), found) for found in map("".join, NAMED.findall(text[:300]))]


@lru_cache(maxsize=1024)
def agree(one: str, other: str) -> bool:
    """Whether two signs or codes can be the same currency."""
    first, second = (_MEANINGS.get(each.rstrip("."), each).split() for each in (one, other))
    return not set(first).isdisjoint(second)


class Currencies:
    """What a sheet says of its amounts, in their headings, in titles, in a column and in their own cells.

    `seen` collects every sign and code.
    """

    def __init__(
        self, headings: Mapping[str, str], titles: Sequence[str], at: Mapping[str, int], seen: list[str]
    ):
        self._column, self._first, self.seen = at.get("currency"), next(iter(headings), ""), seen
        titles = [_ASIDE.sub("", title[:300]) for title in titles if headings]
        for texts, pattern in ((headings.values(), _SCALED_HEADING), (titles, _SCALED)):
            for text in (text for text in texts if re.search(pattern, _ASIDE.sub("", text), re.I)):
                raise Unusable(f"By “{text[:60]}”, the amounts are not in whole units. Write them in full.")
        headed = [self._see(sign) for heading in headings.values() for sign in named_in(heading)]
        for other in (sign for sign in headed if not agree(sign, headed[0])):
            raise Unusable(f"The headings give amounts in {headed[0]} and in {other}. Use one currency.")
        self.headed = max(headed, key=len, default="")
        self._titled = [self._see(sign) for title in titles for sign in named_in(title)]

    def of_row(self, cells: Sequence[str]) -> str:
        text = "" if self._column is None else tidy(cells[self._column])[:40].strip("-")
        return self._see(next(iter(named_in(f"({text})")), text.upper())) if text else ""

    def of_amount(self, sign: str, column: str, code: str) -> str:
        if sign and not agree(sign, own := code or self.headed or sign):
            raise Unreadable(f"This amount is in {sign}, and not in {own}.", column)
        return self._see(sign) if sign else self.headed

    def check(self, cells: Sequence[str], code: str, whose: str) -> None:
        """The row and the headings, or failing those one of the titles, must agree with `code`."""
        said = {self.of_row(cells): "currency", self.headed: self._first}
        if not any(said) and not any(agree(sign, code) for sign in self._titled):
            said = dict.fromkeys(self._titled, self._first)
        for sign in (sign for sign in said if sign and not agree(sign, code)):
            raise Unreadable(f"The amounts are given in {sign}, and {whose} is in {code}.", said[sign])

    def _see(self, sign: str) -> str:
        if sign not in self.seen and len(self.seen) < 10:
            self.seen.append(sign)
        return sign
