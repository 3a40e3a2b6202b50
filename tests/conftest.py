import gc
import os
from contextlib import ExitStack

import pytest
from django.test import TransactionTestCase
from hypothesis import HealthCheck, settings

import office.urls
from casino.records import inbox
from casino.web import pdf_cache
from office.board.queries.tiles import whole_floor
from office.reports import tasks as report_tasks
from tests import migrated
from tests.stack import deep_stack

# Submissions are registered as the URLconf is imported, and some tests are parametrized by them.
assert office.urls.urlpatterns

pytest_plugins = ["tests.browsing", "tests.copies"]

_UNTIMED = settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))
settings.register_profile("quick", _UNTIMED, derandomize=True, max_examples=30)
settings.register_profile("thorough", _UNTIMED, derandomize=False, max_examples=1000)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def django_db_setup(django_test_environment, django_db_blocker, django_db_modify_db_settings):
    """In place of pytest-django's, which migrates in every process."""
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", lambda case: migrated.empty_again())
        with django_db_blocker.unblock():
            stack.enter_context(migrated.own_copy())
        yield
        with django_db_blocker.unblock():
            stack.close()


@pytest.fixture(scope="session", autouse=True)
def own_targets(tmp_path_factory):
    """How the URLs of the tests' own folders and servers begin. A made-up target is never reached for."""
    from casino.backup.copies import visits
    from casino.refusals import Refused

    beginnings, store_for = {f"{tmp_path_factory.getbasetemp()}/"}, visits.store_for

    def guarded(target, timeout_s):
        if not target.url.startswith(tuple(beginnings)):
            raise Refused(f"{target} is none of the tests' own targets.")
        return store_for(target, timeout_s)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(visits, "store_for", guarded)
        yield beginnings


@pytest.fixture(autouse=True)
def _nothing_remembered():
    """These are kept by the journal's hash or by an id, which tests share when they copy a casino."""
    whole_floor.clear()
    inbox.as_of.cache_clear()
    pdf_cache.clear()
    report_tasks._not_before.clear()


@pytest.fixture
def house(db):
    """The house of the worked day: set up and staffed, with no day begun."""
    from tests.copies import built_once
    from tests.house import build_house

    return built_once(build_house)


@pytest.fixture
def pit(house):
    """Plays any form in that house through the operations."""
    from tests.pit import Pit

    return Pit(house)


def pytest_collection_finish():
    """What is loaded by now lasts for the whole run, so the collector need never walk it again."""
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
@deep_stack
def pytest_runtest_protocol(item, nextitem):
    return item.config.pluginmanager.get_plugin("runner").pytest_runtest_protocol(item, nextitem)


def _fail_a_skip_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped in CI: {report.longrepr}"
        vars(report).pop("wasxfail", None)
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_a_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_a_skip_in_ci((yield))
