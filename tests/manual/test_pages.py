"""The manual's links, pictures and table of settings."""

import re

import pytest

from tests.manual.pages import DOCS, IMAGES, PAGES, ROOT
from tests.manual.screenshots import PICTURES

PACKAGES = ("casino", "office", "floats", "surveillance", "tables")
LINKING = [ROOT / "README.md", ROOT / "CHANGELOG.md", *PAGES]
# `serve` and `demo` set these for their own processes.
INTERNAL_SETTINGS = {"PITBOOK_SERVING_DEMO", "PITBOOK_SERVING_TLS"}
# `restore` builds these names from a credential's.
BUILT_SETTINGS = {"PITBOOK_COPY_ACCESS_KEY", "PITBOOK_COPY_SECRET_KEY"}


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def links(page):
    """Each relative link or picture, as its file and its fragment."""
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, fragment = target.partition("#")
        yield (page.parent / path).resolve() if path else page, fragment


def fragments(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def source(*patterns):
    return " ".join(file.read_text("utf-8") for pattern in patterns for file in ROOT.glob(pattern))


@pytest.mark.parametrize("page", LINKING, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_a_heading_that_exist(page):
    for file, fragment in links(page):
        assert file.is_file()
        assert not fragment or fragment in fragments(file)


def test_every_page_is_in_the_index():
    index = DOCS / "index.md"
    assert {file for file, _ in links(index)} == set(PAGES) - {index}


def test_every_picture_is_shown_with_alt_text_and_remade_by_the_script():
    shown = {name for page in LINKING for name in re.findall(r"!\[[^]]+\]\(.*?images/(.+?)\)", prose(page))}
    assert shown == {file.name for file in IMAGES.iterdir()} == set(PICTURES)


def test_every_page_that_the_code_names_exists():
    code = source("deploy/*", *(f"{folder}/**/*.py" for folder in (*PACKAGES, "tests")))
    named = set(re.findall(r"docs/[\w/-]+\.md", code))
    assert named
    assert {ROOT / name for name in named} <= set(PAGES)


def test_each_setting_stands_once_in_the_table():
    code = source(*(f"{package}/**/*.py" for package in PACKAGES))
    read = set(re.findall(r'"(PITBOOK_[A-Z_]+)"', code)) - INTERNAL_SETTINGS | BUILT_SETTINGS
    first_column = " ".join(re.findall(r"^\| (.+?) \|", prose(DOCS / "reference/settings.md"), re.M))
    assert sorted(re.findall(r"PITBOOK_[A-Z_]+", first_column)) == sorted(read)
