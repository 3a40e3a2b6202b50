"""A log says the same few things over and over, so each is worked out once."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """A function's answers, at the cost of one look-up. It starts afresh when full, so memory stays flat."""

    def __init__(self, work_out: Callable[[Key], Value], most: int = 10_000) -> None:
        self.work_out, self.most = work_out, most

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self.most:
            self.clear()
        value = self[key] = self.work_out(key)
        return value
