"""Every alert and exception has one of three levels."""

import ast
from collections import Counter
from importlib import import_module
from pathlib import Path

from casino.records import levels
from casino.records.models import Signature

ROOT = Path(__file__).parents[2]
SOURCES = ("casino", "floats", "office", "surveillance", "tables")
# Each takes a kind first, or as `kind`. One that hands its `kind` on to another must be listed too.
RAISERS = {
    "alert",
    "alert_the_others",
    "raise_exception",
    "LooseEnd",
    "banks.alert_pit_boss",
    "alert_to_presence",
}
NOT_WRITTEN_OUT = {"self.kind": [], "signature.manner": [Signature.Manner.NOBODY, Signature.Manner.ATTESTED]}


def is_raiser(name):
    return name in RAISERS or name.rpartition(".")[2] in RAISERS


def kinds_in(node, module, function):
    if isinstance(node, ast.IfExp):
        return [*kinds_in(node.body, module, function), *kinds_in(node.orelse, module, function)]
    source = ast.unparse(node)
    if source == "kind":
        assert is_raiser(f"{module.rpartition('.')[2]}.{function}"), f"Add {function} to RAISERS."
        return []
    if source in NOT_WRITTEN_OUT:
        return NOT_WRITTEN_OUT[source]
    return [eval(source, vars(import_module(module)))]


def kinds_raised():
    for path in (path for package in SOURCES for path in (ROOT / package).rglob("*.py")):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for function in ast.walk(ast.parse(path.read_text())):
            for call in ast.walk(function) if isinstance(function, ast.FunctionDef) else ():
                if isinstance(call, ast.Call) and is_raiser(ast.unparse(call.func)):
                    named = [each.value for each in call.keywords if each.arg == "kind"]
                    yield from kinds_in([*named, *call.args][0], module, function.name)


def test_every_kind_that_the_source_raises_has_one_level():
    listed = Counter([*levels.URGENT, *levels.IMPORTANT, *levels.ROUTINE])
    raised = set(kinds_raised())
    assert {"void", "barred_player", "unsealed", "high_colour", "attested"} <= raised
    assert {kind: listed[kind] for kind in raised if listed[kind] != 1} == {}
