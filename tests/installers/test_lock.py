import re

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from installers.product import PROJECT
from installers.start import LOCK

LINES = LOCK.read_text("utf-8").splitlines()[1:]
REMEDY = "run: python -m installers.lock"


@pytest.mark.parametrize("system", ["linux", "win32", "darwin"])
@pytest.mark.parametrize("python", ["3.11.9", "3.14.0"])
def test_the_lock_agrees_with_pyproject(system, python):
    computer = {"sys_platform": system, "python_full_version": python}
    pins = [Requirement(line.removesuffix("# declared")) for line in LINES if line.endswith("# declared")]
    locked = [pin for pin in pins if not pin.marker or pin.marker.evaluate(computer)]
    declared = list(map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]))
    assert [pin.name for pin in locked] == sorted({canonicalize_name(d.name) for d in declared}), REMEDY
    versions = {pin.name: str(pin.specifier).removeprefix("==") for pin in locked}
    assert [d for d in declared if versions[canonicalize_name(d.name)] not in d.specifier] == [], REMEDY


def test_the_lock_holds_names_and_versions_and_no_address():
    pin = re.compile(r"[a-z0-9-]+==[\w.]+( ; [\w .'<>=!()]+)?(  # declared)?")
    assert [line for line in LINES if not pin.fullmatch(line)] == []
