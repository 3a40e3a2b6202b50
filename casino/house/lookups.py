"""`name__folded_contains` and `name__folded_exact`: lookups to which case and accents never matter.

Django's `icontains` and `iexact` keep accents, and ignore case only in ASCII on SQLite and in PostgreSQL's C
locale. These two compare what `folded` makes of both sides, with no extension and nothing to install.
"""

import unicodedata
from functools import cache
from typing import Any, ClassVar, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import models

from casino.house.models import folded
from casino.house.remarks import Masked

# No letter beyond Unicode's first two planes has a case, and no accent lies beyond them.
_BEYOND_ASCII = range(0x80, 0x20000)
Sql = tuple[str, list[Any]]
M = TypeVar("M", bound=models.Model)


class FoldedLookup(models.Lookup):
    """Only text that is not plain ASCII is folded in full, which keeps a search of years quick."""

    prepare_rhs = False
    on_sqlite: ClassVar[str]
    on_postgresql: ClassVar[str]

    def as_sqlite(self, compiler: Any, connection: Any) -> Sql:
        column, params = self.process_lhs(compiler, connection)
        is_ascii = f"length({column}) = length(CAST({column} AS BLOB))"
        text = f"CASE WHEN {is_ascii} THEN lower({column}) ELSE folded({column}) END"
        return self.on_sqlite.format(text), [*params] * 4 + [self._wanted()]

    def as_postgresql(self, compiler: Any, connection: Any) -> Sql:
        column, params = self.process_lhs(compiler, connection)
        wanted = self._wanted()
        # `translate` is slow over a long alphabet, so it gets only the letters that could be part of a match.
        letters = {letter: to for letter, to in _letters().items() if not set(to).isdisjoint(wanted)}
        single = {letter: to for letter, to in letters.items() if len(to) == 1}
        text = f"translate(regexp_replace(normalize({column}, NFKD), %s, '', 'g'), %s, %s)"
        values = [_accents(), "".join(single), "".join(single.values())]
        for letter in sorted(letters.keys() - single.keys()):
            text = f"replace({text}, %s, %s)"
            values += [letter, letters[letter]]
        is_ascii = f"length({column}) = octet_length({column})"
        text = f'lower((CASE WHEN {is_ascii} THEN {column} ELSE {text} END) COLLATE "C")'
        return self.on_postgresql.format(text), [*params] * 4 + [*values, wanted]

    def _wanted(self) -> str:
        wanted = folded(str(self.rhs))
        # An accent by itself folds to nothing, which would be in everything.
        if "\0" in wanted or (self.rhs and not wanted):
            raise EmptyResultSet
        return wanted


class FoldedContains(FoldedLookup):
    lookup_name = "folded_contains"
    on_sqlite, on_postgresql = "instr({}, %s) > 0", "strpos({}, %s) > 0"


class FoldedExact(FoldedLookup):
    lookup_name = "folded_exact"
    on_sqlite = on_postgresql = "{} = %s"


def named(rows: models.QuerySet[M], column: str, text: str) -> list[M]:
    """The rows with this name in any case or accents. Of Privé and Prive, each is still found by itself."""
    alike = list(rows.filter(**{f"{column}__folded_exact": text}))
    return [row for row in alike if getattr(row, column) == text] or alike


def showing(rows: models.QuerySet[M], column: str, words: str) -> models.Q:
    """The rows whose remark shows these words. A match inside a masked number would give its digits away."""
    holding = models.Q(**{f"{column}__folded_contains": words})
    if not any(map(str.isdigit, words)):
        return holding
    found, wanted = rows.filter(holding).values_list("pk", column), folded(words)
    unseen = [key for key, text in found if isinstance(text, Masked) and wanted not in folded(text)]
    return holding & ~models.Q(pk__in=unseen)


def register() -> None:
    for field in (models.CharField, models.TextField):
        field.register_lookup(FoldedContains)
        field.register_lookup(FoldedExact)


def add_sqlite_function(connection: Any, **_: Any) -> None:
    if connection.vendor == "sqlite":
        connection.connection.create_function("folded", 1, _folded_or_null, deterministic=True)


def _folded_or_null(text: str | None) -> str | None:
    return None if text is None else folded(text)


@cache
def _letters() -> dict[str, str]:
    """What `folded` still changes once a text is decomposed and its accents are gone."""
    cased = (letter for letter in map(chr, _BEYOND_ASCII) if letter.islower() or letter.istitle())
    whole = (letter for letter in cased if unicodedata.is_normalized("NFKD", letter))
    return {letter: to for letter in whole if (to := folded(letter)) and to != letter}


@cache
def _accents() -> str:
    return f"[{''.join(filter(unicodedata.combining, map(chr, _BEYOND_ASCII)))}]"
