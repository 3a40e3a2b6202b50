"""Finding a sheet's header, below any title, and which of its columns is which."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from casino.tabular import currencies
from casino.tabular.layouts import IGNORE, Choices, Layout
from casino.tabular.sheets import Sheet, Unusable, address, bare, tidy

MAX_ROWS_ABOVE, MAX_COLUMNS = 50, 1_000
_WORDS = re.compile(r"[^;\t|]*[^\W\d][^;\t|]*")
# `Win (Loss)` is the win, but `Win (month to date)` is another figure.
_BRACKETS = re.compile(r"(?<=.)[(\[](?!.*(?:to.date|cumul|running)).*", re.I)


class Header:
    """A row taken for the header, or none for row 0. `top` are the sheet's first rows."""

    def __init__(
        self, sheet: Sheet, top: Sequence[list[str]], row: int, layout: Layout, chosen: Sequence[str]
    ):
        self.sheet, self.top, self.row, self.layout = sheet, top, row, layout
        own = top[row - 1] if row else [""] * max(map(len, top), default=0)
        self.cells = [tidy(cell)[:100] for cell in own[:MAX_COLUMNS]]
        # A heading that is merged across columns stands over the first of them.
        covered = {at for at, area in getattr(own, "merged", {}).items() if area[1] < at}
        self._chosen = {choice: [at for at in self._named(choice) if at not in covered] for choice in chosen}
        # The columns that could go by each name, under their ranks. The user's choice goes first.
        self._ranked: dict[str, list[tuple[float, int]]] = defaultdict(list)
        for choice, columns in self._chosen.items():
            self._ranked[choice.partition("=")[0].strip()] += [(-1, at) for at in columns]
        taken = covered.union(*self._chosen.values())
        for at, text in ((at, text) for at, text in enumerate(self.cells) if text and at not in taken):
            for name in (name for name, wanted in layout.columns.items() if _name(text) in wanted):
                # A plain heading goes before one that says more: `Win` beside `Win %`.
                says_more = not text.replace(" ", "").isalpha()
                self._ranked[name].append((layout.columns[name].index(_name(text)) + says_more / 2, at))
        self.ignored = {at for _, at in self._ranked.pop(IGNORE, ())}
        self.at = {name: min(self._ranked[name])[1] for name in layout.columns if self._ranked.get(name)}

    @property
    def is_complete(self) -> bool:
        return any(self.at.keys() >= set(needed) for needed in self.layout.needs)

    @property
    def likelihood(self) -> tuple[bool, int]:
        return self.is_complete, 2 * len(self.at) + len(set(filter(_WORDS.fullmatch, self.cells)))

    @property
    def titles(self) -> list[str]:
        above = (cell for cells in self.top[: max(self.row - 1, 0)] for cell in cells[:MAX_COLUMNS])
        return [self.sheet.name, *filter(None, map(tidy, above))]

    def describe(self) -> Iterator[dict[str, str]]:
        """Each column that has anything in it."""
        names = {at: name for name, at in self.at.items()}
        for at, cell in enumerate(self.cells):
            below = (tidy(cells[at]) for cells in self.top[self.row :] if at < len(cells))
            texts = {"heading": cell[:40], "example": next(filter(None, below), "")[:40]}
            if any(texts.values()) or at in names:
                yield {"letter": address("", at), **texts, "name": names.get(at, "")}

    def check(self) -> None:
        for choice in (choice for choice, columns in self._chosen.items() if not columns):
            raise Unusable(f"“{choice[:60]}” names no column of row {self.row}.", "columns")
        for name, ranks in self._ranked.items():
            if len({at for rank, at in ranks if rank == min(ranks)[0]}) > 1:
                raise Unusable(f"Row {self.row} has two columns for “{name}”. Say which is meant.", "columns")
        if not self.is_complete:
            raise no_header(self.layout, set(self.at))
        if any(re.fullmatch(r"[\W\d]*\d\W*", self.cells[self.at[name]]) for name in self._ranked):
            raise Unusable(
                f"Row {self.row} has figures, not headings. Say which row has them, or 0 for none.",
                "header_row",
            )

    def _named(self, choice: str) -> list[int]:
        name, _, where = (part.strip() for part in choice.partition("="))
        if name not in (names := (*self.layout.columns, IGNORE)) or not where:
            raise Unusable(f"“{choice[:40]}” is not NAME=HEADING, for one of {', '.join(names)}.", "columns")
        by_letter = [at for at in range(len(self.cells)) if address("", at) == where]
        return by_letter or [at for at, text in enumerate(self.cells) if text.casefold() == where.casefold()]


# Says whether a row can be the header, and may add to it.
Refine = Callable[[Header], object]


def find_header(sheet: Sheet, layout: Layout, choices: Choices, refine: Refine) -> Header | None:
    """The first row that has the needed columns, or else the likeliest. Any row has a column's letter."""
    first, last = (1, MAX_ROWS_ABOVE + 1) if choices.header_row is None else (choices.header_row,) * 2
    top = [cells for _, _, cells in islice(sheet.records(), last + 10)]
    rows = range(first, min(last, len(top)) + 1)
    found = list(filter(refine, (Header(sheet, top, row, layout, choices.columns) for row in rows)))
    complete = [] if choices.columns else [header for header in found if header.is_complete]
    return max(complete[:1] or found, key=lambda header: header.likelihood, default=None)


def no_header(layout: Layout, known: set[str]) -> Unusable:
    *most, last = needed = max(layout.needs, key=lambda names: len(known.intersection(names)))
    missing = " or ".join(f"“{name}”" for name in needed if name not in known)
    cause = f"The header has no {missing} column" if len(known) > 1 else "No header was found"
    wanted = f"the columns {', '.join(most)} and {last}" if most else f"a {last} column"
    advice = f"{layout.content.capitalize()} needs {wanted}{layout.also}"
    return Unusable(f"{cause}. {advice}. If it has other headings, say which is which.", "columns")


@lru_cache(maxsize=4096)
def _name(heading: str) -> str:
    """Without its currency or its brackets."""
    return bare(currencies.NAMED.sub("", _BRACKETS.sub("", heading))) or bare(heading)
