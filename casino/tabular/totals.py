"""Telling a row of totals: by its label, or by its being the sum of its neighbours."""

import re
from collections.abc import Iterable

_WORD = r"(?:sub-?|zwischen)?(?:totale?s?|totaal|gesamt(?:summe)?|summe|итого?|всего|[合总總小][计計])"
_OF = "grand|running|page|round|table|pit|shift|day|daily|(?:week|month|year)(?:ly)?"
# The first says nothing else, and so marks its row wherever it stands.
LABEL = re.compile(rf"\W*(?:(?:{_OF})(?:['’]s)?\W*)?(?:sub )?{_WORD}\W*", re.I)
# LibreOffice calls its subtotals “AR1 Result” and “Grand Sum”.
_ALONE = "(?:sum|all|all (?:tables|shifts|games)):?|(?!no ).{1,40} (?-i:Result|Sum)"
MENTION = re.compile(rf".{{0,40}}\b{_WORD}\b.{{0,40}}|{_ALONE}", re.I)
# Whatever those two match holds one of these. The look behind spares “call” and “small”.
_STEMS = ("tota", "gesamt", "sum", "result", "итог", "всего", "计", "計")
_ALL = re.compile(r"all(?<!\wall)\b")
_MOST_KEPT = 50_000


def may_be_named_in(lower: str) -> bool:
    """Quick, over the text of many rows in lower case."""
    return any(stem in lower for stem in _STEMS) or ("all" in lower and bool(_ALL.search(lower)))


def sums(rows: Iterable[tuple[int, int, str | None]]) -> set[int]:
    """The rows that equal the sum of two or more rows just above or just below them.

    Each comes as its number, its amounts packed into one figure, and its label: None if it is surely no sum.
    """
    # `starts` has how many rows had been added when each running figure was first reached.
    running, count, starts = 0, 0, {0: 0}
    # By the running figure at which the rows below one would have made up its amount.
    awaited = dict[int, tuple[int, str, int, int]]()
    found, labels = dict[int, str](), set[str]()

    def is_sum(number: int, label: str, rows: int) -> bool:
        """A row that repeats one neighbour is a sum only if another with its label is."""
        found[number] = label
        if rows > 1:
            labels.add(label)
        return label in labels

    for number, amount, label in rows:
        if label is not None and len(awaited) + len(found) < _MOST_KEPT:
            if running - amount in starts and is_sum(number, label, count - starts[running - amount]):
                continue
            awaited[running + 2 * amount] = number, label, count + 1, amount
        running, count = running + amount, count + 1
        while above := awaited.pop(running, None):
            number, label, start, amount = above
            running -= amount * is_sum(number, label, count - start)
        if len(starts) < _MOST_KEPT:
            starts.setdefault(running, count)
    return {number for number, label in found.items() if label in labels}
