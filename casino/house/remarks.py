"""Text that people type freely, in which the number of a seal in place is masked as it is read.

The column does the masking, so no page, PDF, export, route or mail can leave it out. What is stored is never
changed: an operation reads it as it was written, and so do verification and backups, which use plain SQL.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Any

from django.db import models
from django.dispatch import Signal

MASK = "••••••"
# A shorter number is as likely to be a serial or a bet, so it is masked only straight after the word "seal".
FEWEST_CHARACTERS = 4
# More numbers than this that look like the one to be masked may be guesses, so all of them are masked.
MOST_ALIKE = 4
_AFTER_SEAL = r"\bseals?\W{1,3}(?:(?:no|number)s?\W{1,3})?"
_MAY_HOLD_ONE = re.compile(
    rf"(?=[\w/.-]{{0,30}}\d)[\w/.-]{{{FEWEST_CHARACTERS}}}|{_AFTER_SEAL}\S*\d", re.IGNORECASE
)

# Each receiver returns the numbers that are to be masked now.
hidden_numbers_requested = Signal()
_as_written: ContextVar[bool] = ContextVar("as_written", default=False)
_remembered: ContextVar[list[re.Pattern[str] | None] | None] = ContextVar("hidden_numbers", default=None)


class Masked(str):
    """Not what is stored, so never to be written back."""


class MaskedOnReading:
    def from_db_value(self, text: str | None, *_: Any) -> str | None:
        return masked(text) if text and not _as_written.get() else text


class RemarkField(MaskedOnReading, models.CharField):
    def deconstruct(self) -> Any:
        """To a migration it is the plain column that it always was."""
        name, _, args, options = super().deconstruct()
        return name, "django.db.models.CharField", args, options


class LongRemarkField(MaskedOnReading, models.TextField):
    def deconstruct(self) -> Any:
        name, _, args, options = super().deconstruct()
        return name, "django.db.models.TextField", args, options


def masked(text: str) -> str:
    memory = _remembered.get()
    if memory is None:
        pattern = _hidden() if _MAY_HOLD_ONE.search(text) else None
    else:
        if not memory:
            memory.append(_hidden())
        pattern = memory[0]
    if pattern is None or not (numbers := _numbers_in(text, pattern)):
        return text
    alike = _pattern(frozenset(numbers), any_digits=True)
    if len(_numbers_in(text, alike)) > MOST_ALIKE:
        pattern = alike
    return Masked(pattern.sub(lambda found: (found["lead"] or "") + MASK, text))


def unmasked(typed: str, written: str) -> str:
    """For a box that started from a remark: sent back unchanged, it stands for what was written."""
    return written if MASK in typed and typed.split() == masked(written).split() else typed


def texts_of(row: models.Model) -> list[str]:
    return [text for name in _remark_columns(type(row)) if (text := getattr(row, name))]


def holding_numbers(rows: Sequence[models.Model]) -> list[tuple[models.Model, set[str]]]:
    """Those of these new rows that will be masked, each with the numbers that it holds."""
    texts = [(row, text) for row in rows for text in texts_of(row) if _MAY_HOLD_ONE.search(text)]
    if not texts or (pattern := _hidden()) is None:
        return []
    return [(row, numbers) for row, text in texts if (numbers := _numbers_in(text, pattern))]


def is_masked(row: models.Model) -> bool:
    return any(isinstance(value, Masked) for value in vars(row).values())


@contextmanager
def remembered() -> Iterator[None]:
    """Read the numbers at most once inside this block, and again after each write."""
    outer = _remembered.get()
    token = _remembered.set([] if outer is None else outer)
    try:
        yield
    finally:
        _remembered.reset(token)


@contextmanager
def as_written() -> Iterator[None]:
    """For a write, which may copy a remark, and may put seals on or take them off."""
    token = _as_written.set(True)
    try:
        yield
    finally:
        _as_written.reset(token)
        if memory := _remembered.get():
            memory.clear()


@cache
def _remark_columns(model: type[models.Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields if isinstance(field, MaskedOnReading)]


def _numbers_in(text: str, pattern: re.Pattern[str]) -> set[str]:
    return {found[0].removeprefix(found["lead"] or "").upper() for found in pattern.finditer(text)}


def hidden_numbers() -> frozenset[str]:
    answers: list[tuple[Any, Any]] = hidden_numbers_requested.send(None)
    return frozenset(number for _, some in answers for number in some)


def _hidden() -> re.Pattern[str] | None:
    numbers = hidden_numbers()
    return _pattern(numbers) if numbers else None


@lru_cache(maxsize=32)
def _pattern(numbers: frozenset[str], *, any_digits: bool = False) -> re.Pattern[str]:
    """Never part of a longer number, or of an amount with its decimals."""
    longest_first = sorted((n for n in numbers if any(map(str.isdigit, n))), key=len, reverse=True)
    distinct = [number for number in longest_first if len(number) >= FEWEST_CHARACTERS]
    every, anywhere = ("|".join(map(re.escape, some)) or "(?!)" for some in (longest_first, distinct))
    if any_digits:
        every, anywhere = (re.sub(r"\d", r"\\d", some) for some in (every, anywhere))
    return re.compile(
        rf"(?P<lead>{_AFTER_SEAL})(?:{every})(?!\w)|(?<!\d)(?:{anywhere})(?!\d|[.,]\d\d(?!\d))", re.IGNORECASE
    )
