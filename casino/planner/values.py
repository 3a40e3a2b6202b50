"""Values from JSON, each refused in words that say where it is and what would do."""

import json
import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

from casino.planner.pit import BadPit

MAX_NAME = 200
_REQUIRED: Any = object()


def shown(value: object) -> str:
    if isinstance(value, dict) or (
        isinstance(value, list) and any(isinstance(v, dict | list) for v in value)
    ):
        return "an object" if isinstance(value, dict) else "that list"
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 40 else f"{text[:40]}…"


def whole(value: object, what: str, least: int, most: int) -> int:
    """Spreadsheets and scripts write 3 as 3.0 or "3"."""
    number = int(value) if isinstance(value, float) and value.is_integer() else value
    if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,18}\s*", value):
        number = int(value)
    if type(number) is not int or not least <= number <= most:
        raise BadPit(f"{what} must be a whole number from {least:,} to {most:,}, not {shown(value)}.")
    return number


def name(value: object, what: str) -> str:
    text = str(value).strip() if type(value) in (str, int) else ""
    if not 0 < len(text) <= MAX_NAME or any("\ud800" <= letter <= "\udfff" for letter in text):
        raise BadPit(f"{what} must be text of 1 to {MAX_NAME} characters, not {shown(value)}.")
    return text


class Fields:
    """One JSON object. Null counts as left out."""

    def __init__(self, data: object, where: str, known: Collection[str], notes: list[str]) -> None:
        if not isinstance(data, dict):
            raise BadPit(f"{where} must be an object with {', '.join(list(known)[:4])}, not {shown(data)}.")
        self.data, self.where = data, where
        for key in data:
            if key in known:
                continue
            # A misspelt “barred” must not be planned as if nobody were barred.
            if meant := get_close_matches(key[:40].lower(), [k for k in known if k not in data], 1, 0.8):
                raise BadPit(f"{where} has “{key[:40]}”. Did you mean “{meant[0]}”?")
            notes.append(f"The key “{key[:40]}” means nothing here, and was left out.")

    def what(self, key: str) -> str:
        return f"{self.where}: “{key}”"

    def get(self, key: str, default: Any = _REQUIRED) -> Any:
        value = self.data.get(key)
        if value is None and default is _REQUIRED:
            raise BadPit(f"{self.where} needs “{key}”.")
        return default if value is None else value

    def whole(self, key: str, least: int, most: int, default: Any = _REQUIRED) -> int:
        if self.get(key, default) is default:
            return int(default)
        return whole(self.data[key], self.what(key), least, most)

    def name(self, key: str) -> str:
        return name(self.get(key), self.what(key))

    def flag(self, key: str) -> bool:
        if not isinstance(value := self.get(key, False), bool):
            raise BadPit(f"{self.what(key)} must be true or false, not {shown(value)}.")
        return value

    def items(self, key: str, most: int, default: Any = _REQUIRED) -> list[Any]:
        if not isinstance(value := self.get(key, default), list):
            raise BadPit(f"{self.what(key)} must be a list, in square brackets, not {shown(value)}.")
        if len(value) > most:
            raise BadPit(f"{self.what(key)} has {len(value):,} items, and the most is {most:,}.")
        return value

    def names(self, key: str, most: int) -> list[str]:
        return [name(each, f"{self.what(key)}: each name") for each in self.items(key, most, [])]

    def mapping(self, key: str, example: str) -> dict[str, Any]:
        if not isinstance(value := self.get(key, {}), dict):
            raise BadPit(f"{self.what(key)} must be an object like {example}, not {shown(value)}.")
        return value

    def slots(self, key: str, slots: int) -> frozenset[int]:
        """`[from, to]`, or a list of such. All the slots if it is left out."""
        given = self.items(key, max(slots, 2), [0, slots])
        found: set[int] = set()
        for pair in given if all(isinstance(each, list) for each in given) else [given]:
            if len(pair) != 2:
                raise BadPit(f"{self.what(key)} must be [from, to], like [0, {slots}], not {shown(pair)}.")
            start, end = (whole(each, f"{self.what(key)}: each end", 0, slots) for each in pair)
            if end < start:
                raise BadPit(f"{self.what(key)} ends before it starts: {shown(pair)}.")
            found.update(range(start, end))
        return frozenset(found)
