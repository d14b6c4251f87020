"""The installers are packed from a stand-in; the real application is checked when it is built."""

import os
import plistlib
import shutil
import subprocess
from importlib import metadata

import pytest
from PIL import Image

from installers import contents, icons, linux, macos, notices, windows
from installers.product import NOTICES, ROOT, VERSION


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {', '.join(programs)}")


@pytest.fixture
def built(tmp_path):
    inside = tmp_path / "built" / "karyodesk" / "_internal"
    (inside / "$odd name").mkdir(parents=True)
    (inside / "$odd name" / "weights").write_text("weights")
    (inside / NOTICES).write_text("notices")
    shutil.copy(shutil.which("true") or __file__, inside.with_name("karyodesk"))
    return inside.parents[1]


@needs("dpkg-deb", "objdump")
def test_the_deb_holds_the_command_menu_entry_file_type_icon_and_notices(built, tmp_path):
    package = linux.deb(built / "karyodesk", tmp_path, tmp_path)
    subprocess.run(["dpkg-deb", "--raw-extract", package, root := tmp_path / "root"], check=True)
    subprocess.run([root / "usr/bin/karyodesk"], check=True)
    control, share = (root / "DEBIAN/control").read_text(), root / "usr/share"
    assert f"Version: {VERSION}\n" in control
    assert "Depends: libc6 (>= 2." in control
    assert "python" not in control
    assert "MimeType=application/x-karyodesk-case;" in (share / "applications/karyodesk.desktop").read_text()
    assert '"application/x-karyodesk-case"' in (share / "mime/packages/karyodesk.xml").read_text()
    assert (share / "doc/karyodesk/copyright").read_text() == "notices"
    assert Image.open(share / "icons/hicolor/256x256/apps/karyodesk.png").getpixel((30, 128))[:3] == (
        23,
        101,
        216,
    )


@needs("dpkg-deb")
def test_the_portable_copy_joins_the_menu_and_leaves_it_without_touching_the_cases(built, tmp_path):
    place, share = tmp_path / "Lab's $hare", tmp_path / "data"
    shutil.unpack_archive(linux.portable(built / "karyodesk", tmp_path, tmp_path), place)
    case = share / "Karyodesk" / "Unnamed cases" / "one.karyo"
    case.parent.mkdir(parents=True)
    case.touch()
    script, entry = place / f"karyodesk-{VERSION}" / "add-to-menu", share / "applications/karyodesk.desktop"
    environment = os.environ | {"XDG_DATA_HOME": str(share)}
    subprocess.run([script], env=environment, check=True)
    assert f'Exec="{tmp_path}/Lab\'s \\\\$hare/karyodesk-{VERSION}/karyodesk" %F\n' in entry.read_text()
    subprocess.run([script, "--remove"], env=environment, check=True)
    assert not list(share.rglob("karyodesk*"))
    assert case.exists()


def test_the_uninstaller_names_each_file_and_empties_a_folder_before_it_removes_it(built):
    assert windows.removals(built / "karyodesk").splitlines() == [
        r'Delete "$INSTDIR\karyodesk"',
        r'Delete "$INSTDIR\_internal\NOTICES.txt"',
        r'Delete "$INSTDIR\_internal\$$odd name\weights"',
        r'RMDir "$INSTDIR\_internal\$$odd name"',
        r'RMDir "$INSTDIR\_internal"',
    ]


@needs("makensis")
def test_the_windows_installer_compiles_without_a_warning(built, tmp_path):
    icons.write(built.parent)
    [setup] = windows.package(built, tmp_path, tmp_path)
    assert setup.read_bytes().startswith(b"MZ")


def test_macos_is_told_that_it_owns_cases_and_no_images():
    properties = plistlib.loads(plistlib.dumps(macos.PROPERTIES))
    [declared] = properties["UTExportedTypeDeclarations"]
    [owned] = [kind for kind in properties["CFBundleDocumentTypes"] if kind["LSHandlerRank"] != "None"]
    assert owned["LSItemContentTypes"] == [declared["UTTypeIdentifier"]]
    assert declared["UTTypeTagSpecification"]["public.filename-extension"] == ["karyo"]


def test_a_busy_hdiutil_is_tried_again_but_not_for_ever(tmp_path, monkeypatch):
    endings = [1, 1, 0, 1, 1, 1]

    def run(command, check=False):
        done = subprocess.CompletedProcess(command, endings.pop(0))
        return (check and done.check_returncode()) or done

    monkeypatch.setattr(macos.subprocess, "run", run)
    monkeypatch.setattr(macos, "BUSY_PAUSES", (0, 0))
    macos.hdiutil("create")
    with pytest.raises(subprocess.CalledProcessError):
        macos.hdiutil("create")
    assert not endings


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("torch/lib/libtorch_cpu.so", True),
        ("torch/bin/torch_shm_manager", True),
        ("torch/bin/protoc", False),
        ("torch/include/ATen/ATen.h", False),
        ("PySide6/Qt/lib/libQt6Widgets.so.6", True),
        ("PySide6/opengl32sw.dll", True),
        ("PySide6/Qt6VirtualKeyboard.dll", False),
        ("karyodesk-0.1.0.dist-info/direct_url.json", False),
    ],
)
def test_what_is_left_out(name, kept):
    assert contents.is_kept((name, f"/site-packages/{name}", "BINARY")) == kept


def test_the_notices_hold_each_licence_and_the_data_credits():
    text = notices.text(map(metadata.distribution, ("lark", "PySide6-Essentials")), [])
    for words in ("Erez Shinan", "GNU LESSER GENERAL PUBLIC", "PYTHON SOFTWARE FOUNDATION", "Passau", "NCBI"):
        assert words in text
    for weights in (ROOT / "resources").rglob("*.safetensors"):
        assert weights.with_name("README.md").read_text("utf-8") in text


def test_a_package_without_a_licence_stops_the_build(monkeypatch):
    monkeypatch.setattr(notices, "SUPPLIED", {})
    package = metadata.distribution("lark")
    monkeypatch.setattr(type(package), "files", [])
    with pytest.raises(SystemExit, match="lark comes with no licence"):
        notices.text([package], [])
