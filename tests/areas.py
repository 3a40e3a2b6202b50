"""Each folder of tests keeps its own part of the tables that span the whole product."""

from importlib import import_module
from pathlib import Path


def every(name):
    """Imports `tests/<folder>/<name>.py` wherever it exists."""
    found = sorted(Path(__file__).parent.glob(f"*/{name}.py"))
    return [import_module(f"tests.{path.parent.name}.{name}") for path in found]
