"""The numbers printed on seals and pouches. They are text: leading zeros count, and case does not."""

import re
from collections.abc import Sequence

from casino.refusals import Invalid

MAX_LENGTH = 30
_NUMBER = re.compile(rf"[\w/.-]{{1,{MAX_LENGTH}}}")


def parse_numbers(typed: Sequence[str], *, field: str, most: int) -> list[str]:
    """Sorted, without blanks. A refusal never quotes a number, because it may be a seal's in place."""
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


def numbers_in(text: str) -> set[str]:
    """The words of a remark that could be a seal's number."""
    return {word.strip(".") for word in _NUMBER.findall(text.upper())}
