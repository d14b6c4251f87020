import os
import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from installers.product import ROOT

SCRIPT = """
from karyodesk import cli, resources
print(resources.RESOURCES)
cli.main(["iscn", "46,XX,del(5)(p14)"])
"""


def test_the_wheel_holds_every_file_of_the_program_and_runs_away_from_the_checkout(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    package = site / "karyodesk"
    assert {path.name.split("-")[0] for path in site.iterdir()} == {"karyodesk"}
    for source, copy in ((ROOT / "karyodesk", package), (ROOT / "resources", package / "_resources")):
        files = [path for path in source.rglob("[!.]*.*") if path.suffix != ".pyc"]
        assert [path for path in files if not (copy / path.relative_to(source)).exists()] == []

    environment = os.environ | {"PYTHONPATH": str(site)}
    said = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment, text=True)
    assert said.splitlines()[0] == str(package / "_resources")
    assert "deletion" in said.lower()
