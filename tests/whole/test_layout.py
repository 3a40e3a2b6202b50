"""The parts of the layout that import-linter cannot hold."""

import ast
import re
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from django.urls import get_resolver

from casino.celery import app
from casino.house.roles import EVERYONE
from casino.records.operations import operation
from casino.records.record_types import RECORD_TYPES, RecordType
from casino.records.slots import SLOTS, SignatureSlot
from casino.registry import AlreadyRegistered
from casino.web.submissions import SUBMISSIONS, Submission
from office.urls import URLCONFS
from tests.pages.posting import visit

ROOT = Path(__file__).parents[2]
DEPARTMENTS = ("tables", "surveillance", "floats", "office")
STANDARD = {"models", "record_types", "operations", "queries", "submissions", "serializers"}
STANDARD |= {"views", "api", "urls", "tasks", "imports", "exports"}
WRITES = re.compile(
    r"journal\.(add|put|writing)|(issuing\.)?issue|(voids\.)?begin_void|(revisions\.)?revise|effects\.\w+"
    r"|moves\.move|notices\.(alert\w*|end)|(notices\.)?(raise_exception|log_change)|players\.(named|add|alert\w*)"
)


def files(*packages):
    found = (path for package in packages for path in (ROOT / package).rglob("*.py"))
    return [path.relative_to(ROOT) for path in found if "migrations" not in path.parts]


def names_in(path):
    """Its own and, for a module of a package such as `operations`, that package's."""
    return set(path.with_suffix("").parts[-2:]) if len(path.parts) > 3 else {path.stem}


@cache
def nodes(path):
    return list(ast.walk(ast.parse((ROOT / path).read_text())))


def calls(path):
    return [ast.unparse(node.func) for node in nodes(path) if isinstance(node, ast.Call)]


def imports(path):
    return {node.module for node in nodes(path) if isinstance(node, ast.ImportFrom)}


def routes(patterns, prefix=""):
    for each in patterns:
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern), each


def subclasses(kind):
    return {kind, *(inner for each in kind.__subclasses__() for inner in subclasses(each))}


def repeated(things):
    return [thing for thing, times in Counter(things).items() if times > 1]


def test_four_fifths_of_the_departments_lines_are_under_the_standard_names():
    lines = {path: (ROOT / path).read_text().count("\n") for path in files(*DEPARTMENTS)}
    assert sum(count for path, count in lines.items() if names_in(path) & STANDARD) >= 0.8 * sum(
        lines.values()
    )


def test_modules_are_named_for_things():
    doings = [str(path) for path in files("casino", *DEPARTMENTS) if path.stem.endswith("ing")]
    assert len(doings) <= 25, doings


def test_the_departments_write_to_the_journal_only_in_operations_and_record_types():
    writers = {path for path in files(*DEPARTMENTS) if any(map(WRITES.fullmatch, calls(path)))}
    assert Path("floats/slips/operations.py") in writers
    assert not [path for path in writers if not names_in(path) & {"operations", "record_types"}]


def test_nothing_is_imported_by_a_string():
    by_string = re.compile(r"(\w+\.)?(import_module|import_string|__import__|iter_modules)")
    assert not [path for path in files("casino", *DEPARTMENTS) if any(map(by_string.fullmatch, calls(path)))]


def test_the_records_and_the_house_know_no_request():
    http = {"django.http", "django.shortcuts", "django.contrib.messages"}
    assert not [path for path in files("casino/records", "casino/house") if imports(path) & http]


@pytest.mark.parametrize(("name", "listed_in"), [("models",) * 2, ("tasks",) * 2, ("record_types", "apps")])
def test_each_department_imports_its_procedures_modules(name, listed_in):
    for department in DEPARTMENTS:
        for path in files(department):
            if len(path.parts) > 2 and name in names_in(path):
                listed = (ROOT / department / f"{listed_in}.py").read_text()
                assert f"{department}.{path.parts[1]}.{name}" in listed


def test_every_procedures_urls_and_submissions_are_mounted():
    urlconfs = {".".join(path.with_suffix("").parts) for path in files(*DEPARTMENTS) if path.stem == "urls"}
    assert urlconfs - {each.__name__ for each in URLCONFS} == {"office.urls"}
    for path in files(*DEPARTMENTS):
        if "submissions" in names_in(path) and path.stem != "__init__":
            assert ".".join(path.with_suffix("").parts) in sys.modules
    mounted = {route for route, _ in routes(get_resolver().url_patterns)}
    declared = {f"api/v1/{each.path}/" for each in subclasses(Submission) if "path" in vars(each)}
    assert len(declared) > len(SUBMISSIONS)
    assert declared <= mounted


def test_no_route_name_or_task_hides_another():
    found = list(routes(get_resolver().url_patterns))
    assert "api/v1/fills/" in dict(found)
    assert not repeated(route for route, _ in found)
    assert not repeated(pattern.name for _, pattern in found if pattern.name)
    sources = [(ROOT / path).read_text() for path in files("casino", *DEPARTMENTS)]
    tasks = [name for source in sources for name in re.findall(r'@app\.task\(name="([^"]+)"', source)]
    assert not repeated(tasks)
    assert set(app.conf.beat_schedule) <= set(tasks)


def test_a_code_that_is_taken_is_refused_and_the_first_stays():
    def request_fill(ctx):
        pass

    first = RECORD_TYPES["fill"], SUBMISSIONS["fill"], SLOTS["dealer"]
    for declare in (
        lambda: type("Again", (RecordType,), {"code": "fill"}),
        lambda: type("Again", (Submission,), {"code": "fill"}),
        lambda: SignatureSlot("dealer", "Anyone", EVERYONE),
        lambda: operation(EVERYONE)(request_fill),
    ):
        with pytest.raises(AlreadyRegistered):
            declare()
    assert first == (RECORD_TYPES["fill"], SUBMISSIONS["fill"], SLOTS["dealer"])


def test_a_fill_sent_from_its_page_enters_at_most_28_files(pit):
    pit.start_day()
    pit.open("AR1")
    ours, entered = {str(ROOT / path) for path in files("casino", *DEPARTMENTS)}, set()
    # The first one fills whatever is remembered for the life of the process.
    for _ in range(2):
        page = visit("101", "/do/fill/?table=AR1")
        entered.clear()
        sys.setprofile(lambda frame, event, _: event == "call" and entered.add(frame.f_code.co_filename))
        try:
            response = page.client.post(page.url, page.inputs | {"chips:2500:stacks": "4"})
        finally:
            sys.setprofile(None)
        assert response.status_code == 302
    assert str(ROOT / "floats/slips/operations.py") in entered
    assert len(entered & ours) <= 28, sorted(entered & ours)
