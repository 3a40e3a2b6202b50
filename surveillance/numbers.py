"""The numbers printed on seals and pouches. They are text: leading zeros count, and case does not."""

import re
from collections.abc import Sequence

from casino.refusals import Invalid

MAX_LENGTH = 30
_NUMBER = re.compile(rf"[\w/.-]{{1,{MAX_LENGTH}}}")


def read(typed: Sequence[str], *, field: str, most: int) -> list[str]:
    """Sorted, without the boxes left blank. A refusal never repeats a number, which may be a wheel's."""
    numbers = [text.strip().upper() for text in typed if text.strip()]
    if len(numbers) > most:
        raise Invalid(f"One form takes at most {most} numbers.", field=field)
    if not all(_NUMBER.fullmatch(number) for number in numbers):
        raise Invalid(
            f"Give one number in each box: up to {MAX_LENGTH} digits, letters and dashes, with no spaces.",
            field=field,
        )
    if len(set(numbers)) < len(numbers):
        raise Invalid("One number is given twice. Give each once.", field=field)
    return sorted(numbers)


def among(text: str) -> set[str]:
    """The words of a remark that could be numbers."""
    return {word.strip(".") for word in _NUMBER.findall(text.upper())}
