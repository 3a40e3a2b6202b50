import re
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.commands.running import ROOT, cold_start, serving

pytestmark = pytest.mark.slow

PACKAGES = ["casino", "tables", "surveillance", "floats", "office"]


def test_a_built_wheel_has_every_file_and_serves_away_from_the_checkout(migrated, tmp_path):
    [built] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(built) as wheel:
        wheel.extractall(tmp_path / "installed")
        packed = set(wheel.namelist())
    for folder, prefix in [*((name, "") for name in PACKAGES), ("templates", "casino/")]:
        files = [path for path in (ROOT / folder).rglob("*.*") if "__pycache__" not in path.parts]
        assert {prefix + path.relative_to(ROOT).as_posix() for path in files} <= packed

    with serving("serve", migrated, start=cold_start, PYTHONPATH=tmp_path / "installed") as server:
        status, page = server.get(re.search(r"  http://[^/]+(/\S+)", server.printed)[1])
        assets = re.findall(r'"(/static/[^"]+)"', page)
        assert (status, {server.get(asset)[0] for asset in assets}) == (200, {200})
