"""The Windows installer."""

import os
import shutil
import subprocess
from pathlib import Path, PureWindowsPath

from installers.product import FILES, MAKER, ROOT, SUMMARY, VERSION

SETUP = f"karyodesk-{VERSION}-windows-setup.exe"
EDITOR = "karyodesk-editor"  # the same program as karyodesk.exe, with no console behind its window


def package(built: Path, work: Path, out: Path) -> list[Path]:
    application, target = built / "karyodesk", out / SETUP
    (work / "removals.nsh").write_text(removals(application), "utf-8-sig")
    definitions = {
        "APPLICATION": application / "*",
        "EDITOR": f"{EDITOR}.exe",
        "ICON": built.parent / "karyodesk.ico",
        "LICENCE": ROOT / "LICENSE",
        "MAKER": MAKER,
        "REMOVALS": work / "removals.nsh",
        "SUMMARY": SUMMARY,
        "TARGET": target,
        "VERSION": VERSION,
    }
    compiler = shutil.which("makensis") or Path(os.getenv("PROGRAMFILES(X86)", ""), "NSIS", "makensis.exe")
    if not Path(compiler).exists():
        raise SystemExit("The installer needs NSIS 3: winget install NSIS.NSIS")
    options = [f"-D{name}={value}" for name, value in definitions.items()]
    subprocess.run([compiler, "-WX", "-V2", *options, FILES / "karyodesk.nsi"], check=True)
    return [target]


def removals(application: Path) -> str:
    """The uninstaller deletes only what it names, so a case that was saved among these files survives it."""
    lines = []
    for path in sorted(application.rglob("*"), reverse=True):  # what a folder holds comes before it
        name = str(PureWindowsPath(path.relative_to(application))).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    return "".join(lines)


def version_resource() -> object:
    """From which Explorer and the task bar take the program's name."""
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    texts = {"FileDescription": "Karyodesk", "ProductName": "Karyodesk", "ProductVersion": VERSION}
    table = info.StringTable("040904B0", [info.StringStruct(*text) for text in texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 0x4B0])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language])
