import subprocess
import sys
from pathlib import Path

import pytest

from tests.gui.conftest import launch, themed  # noqa: F401


@pytest.fixture
def full(request):
    return request.config.getoption("--full")


@pytest.fixture
def rig(tmp_path):
    """Runs a module of this folder as a program, since a process with windows and threads cannot fork."""
    if sys.platform != "linux":
        pytest.skip("needs Linux, to fork and to cap memory")

    def run(module, *arguments):
        command = [sys.executable, "-m", f"tests.endurance.{module}", tmp_path, *map(str, arguments)]
        subprocess.run(command, cwd=Path(__file__).parents[2], check=True)

    return run
