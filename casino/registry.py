"""A table of things by their codes, which never replaces one with another."""

from typing import TypeVar

Item = TypeVar("Item")


class AlreadyRegistered(Exception):
    pass


class Registry(dict[str, Item]):
    def __setitem__(self, code: str, item: Item) -> None:
        if code in self:
            raise AlreadyRegistered(f"{item!r} cannot have the code {code!r}, because {self[code]!r} has it.")
        super().__setitem__(code, item)
