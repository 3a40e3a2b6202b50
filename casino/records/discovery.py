"""Finds each procedure's modules by name, so that nothing has to import upward or keep a list."""

import pkgutil
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

DEPARTMENTS = ("casino", "tables", "surveillance", "floats", "office")


def load(name: str, departments: Sequence[str] = DEPARTMENTS) -> list[ModuleType]:
    """Import `<department>.<folder>.<name>` wherever it exists."""
    wanted = [
        f"{department}.{folder.name}.{name}"
        for department in departments
        for folder in pkgutil.iter_modules(import_module(department).__path__)
        if folder.ispkg
    ]
    return [import_module(module) for module in wanted if find_spec(module)]
