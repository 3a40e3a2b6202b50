import doctest
import pkgutil
from importlib import import_module

from casino import tabular


def test_the_examples_in_docstrings_hold():
    modules = pkgutil.iter_modules(tabular.__path__, "casino.tabular.")
    results = [doctest.testmod(import_module(module.name)) for module in modules]
    assert any(result.attempted for result in results)
    assert not any(result.failed for result in results)
