"""A table of things by their codes, which never replaces one with another."""

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


class AlreadyRegistered(Exception):
    pass


class Registry(dict[str, Item]):
    def __init__(self, items: Iterable[tuple[str, Item]] = ()) -> None:
        for code, item in items:
            self[code] = item

    def __setitem__(self, code: str, item: Item) -> None:
        if code in self:
            raise AlreadyRegistered(f"{item!r} cannot have the code {code!r}, because {self[code]!r} has it.")
        super().__setitem__(code, item)
