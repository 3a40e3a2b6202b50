"""Telling a row of totals: by its label, or by its being the sum of its neighbours."""

import re
from collections.abc import Callable, Iterable

_WORD = r"(?:sub-?|zwischen)?(?:totale?s?|totaal|gesamt(?:summe)?|summe|итого?|всего|[合总總小][计計])"
_OF = "grand|running|page|round|table|pit|shift|day|daily|(?:week|month|year)(?:ly)?"
# The first says nothing else, and so marks its row wherever it stands.
LABEL = re.compile(rf"\W*(?:(?:{_OF})(?:['’]s)?\W*)?(?:sub )?{_WORD}\W*", re.I)
# LibreOffice calls its subtotals “AR1 Result” and “Grand Sum”.
_ALONE = "(?:sum|all|all (?:tables|shifts|games)):?|(?!no ).{1,40} (?-i:Result|Sum)"
MENTION = re.compile(rf".{{0,40}}\b{_WORD}\b.{{0,40}}|{_ALONE}", re.I)
# Whatever those two match holds one of these. A pattern is quick only if it starts with one fixed letter.
_STEMS = ("tota", "итог", "всего", "计", "計")
_PATTERNS = (re.compile("s(?:um|ult|amt)"), re.compile(r"all(?<!\wall)\b"))
_MOST_KEPT = 50_000
# A row's number, its amounts packed into one figure, and its label: None if it is surely no sum.
Figures = tuple[int, int, str | None]


def may_be_named_in(lower: str) -> bool:
    """Quick, over the text of many rows in lower case."""
    return any(stem in lower for stem in _STEMS) or any(each.search(lower) for each in _PATTERNS)


def sums(rows: Callable[[], Iterable[Figures]]) -> set[int]:
    """The rows that equal the sum of two or more rows just above or just below them.

    A grand total may show only once the subtotals are taken out, so `rows` may be called twice.
    """
    found = _sums(rows())
    return found and found | _sums(row for row in rows() if row[0] not in found)


def _sums(rows: Iterable[Figures]) -> set[int]:
    # `starts` has how many rows had been added when each running figure was first reached.
    running, count, starts = 0, 0, {0: 0}
    # By the running figure at which the rows below one will have made up its amount.
    awaited = dict[int, tuple[int, str, int]]()
    # A row that repeats one neighbour is a sum only if another with its label is.
    found, labels = dict[int, str](), set[str]()
    for number, amount, label in rows:
        if label is not None and len(awaited) + len(found) < _MOST_KEPT:
            if (start := starts.get(running - amount)) is not None:
                found[number] = label
                labels.update([label] * (count - start > 1))
                if label in labels:
                    continue
            awaited[running + 2 * amount] = number, label, count + 1
        running, count = running + amount, count + 1
        if len(starts) < _MOST_KEPT:
            starts.setdefault(running, count)
        if running in awaited:
            number, label, start = awaited.pop(running)
            found[number] = label
            labels.update([label] * (count - start > 1))
    return {number for number, label in found.items() if label in labels}
