import io
import shutil

import pytest

from installers import start


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """What set-up runs in an empty checkout. A command that holds a word of `failing` fails."""

    class Commands(list):
        failing = ()

    ran = Commands()

    def succeeds(command, quiet=False):
        ran.append(" ".join(command))
        if "-m venv" in ran[-1]:
            python.parent.mkdir(parents=True)
            python.touch()
        return (python.exists() or command[0] != str(python)) and not any(w in ran[-1] for w in ran.failing)

    (tmp_path / "pyproject.toml").write_text("first")
    monkeypatch.setattr(start, "LOCK", start.Path(shutil.copy(start.LOCK, tmp_path)))
    monkeypatch.setattr(start, "ROOT", tmp_path)
    monkeypatch.setattr(start, "ENVIRONMENT", tmp_path / ".venv")
    monkeypatch.setattr(start, "succeeds", succeeds)
    monkeypatch.setattr(start.platform, "system", lambda: "Linux")
    python = start.Path(start.python())
    return ran


def installs(commands, testing=False):
    commands.clear()
    start.install_environment(developing=testing)
    return [command for command in commands if " install " in command]


def test_it_installs_again_only_when_something_is_new(commands):
    torch, project = installs(commands)
    assert torch.endswith("+cpu")
    assert project.endswith(f"--constraint {start.LOCK} --editable {start.ROOT}")
    assert not installs(commands)
    assert installs(commands, testing=True)[-1].endswith("[dev]")
    assert not installs(commands) + installs(commands, testing=True)
    (start.ROOT / "pyproject.toml").write_text("second")
    assert installs(commands)
    start.LOCK.write_text("torch==3.0  # declared")
    assert installs(commands)[0].endswith("torch==3.0+cpu")


def test_a_failed_installation_is_resumed(commands):
    commands.failing = ["--editable"]
    with pytest.raises(start.SetupError):
        installs(commands)
    commands.failing = []
    assert installs(commands)


def test_cuda_is_never_the_fallback(commands):
    commands.failing = ["+cpu"]
    with pytest.raises(start.SetupError, match="network"):
        installs(commands)
    assert start.PYTORCH_INDEX in commands[-1]


@pytest.mark.parametrize(
    ("user", "ci", "stdin", "prefix"),
    [
        (0, "", io.StringIO(), "env"),
        (1000, "true", io.StringIO(), "sudo --non-interactive env"),
        (1000, "", Terminal("y\n"), "sudo env"),
        (1000, "", Terminal("\n"), None),
        (1000, "", io.StringIO("y\n"), None),
    ],
)
def test_sudo_needs_consent(commands, monkeypatch, capsys, user, ci, stdin, prefix):
    monkeypatch.setattr(start.shutil, "which", lambda name: name)
    monkeypatch.setattr(start, "missing_packages", lambda wanted: ["libegl1"])
    monkeypatch.setattr(start.os, "geteuid", lambda: user, raising=False)
    monkeypatch.setattr(start.sys, "stdin", stdin)
    monkeypatch.setenv("CI", ci)
    start.install_system_packages(tools="")
    apt = [command for command in commands if "apt-get" in command]
    if prefix:
        assert apt[-1].startswith(prefix)
        assert apt[-1].endswith("libegl1")
    else:
        assert not apt
        assert "sudo apt-get install libegl1" in capsys.readouterr().err


@pytest.mark.skipif(not shutil.which("dpkg-query"), reason="needs Debian or Ubuntu")
def test_a_package_that_another_provides_is_not_missing():
    assert start.missing_packages(["dpkg", "awk", "no-such-package"]) == ["no-such-package"]


@pytest.mark.parametrize(
    ("display", "arguments", "passed"),
    [(":0", [], []), ("", ["report", "a b.karyo"], ["report", "a b.karyo"]), ("", [], ["analyze"])],
)
def test_what_is_run(commands, monkeypatch, display, arguments, passed):
    handed = []
    monkeypatch.setattr(start, "install_system_packages", lambda tools: None)
    monkeypatch.setattr(start, "hand_over", lambda command: handed.extend(command) or 3)
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    assert start.main(arguments) == 3
    given = handed[handed.index("karyodesk") + 1 :]
    assert given[: len(passed) or None] == passed
