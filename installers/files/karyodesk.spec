# PyInstaller's recipe for all three systems. installers/freeze.py runs it, with the icons beside the work folder.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.insert(0, str(Path(SPECPATH).parents[1]))
from installers import contents, linux, macos, notices, torch_parts, windows
from installers.product import NOTICES, ROOT, VERSION

work = Path(workpath).parent
by_name = [name for package in contents.WHOLE_PACKAGES for name in collect_submodules(package, contents.is_used)]
by_name += filter(contents.is_used, contents.modules_of("karyodesk"))
data = [file for package in ("karyodesk", *contents.WHOLE_PACKAGES) for file in collect_data_files(package)]
shipped = [(str(ROOT / folder), f"karyodesk/_shipped/{folder}") for folder in ("resources", "docs")]
found = Analysis(
    [str(ROOT / "installers" / "launch.py")],
    pathex=[str(ROOT)],
    hiddenimports=sorted(by_name),
    datas=sorted([*data, *shipped]),
    excludes=[*contents.LEFT_OUT, *torch_parts.find().unused],
    hookspath=[SPECPATH],
)

files = list(filter(contents.is_kept, [*found.binaries, *found.datas]))
packages = contents.packages([*found.scripts, *found.pure, *files])
system = linux.copyrights(Path(entry[1]) for entry in files if contents.is_from_linux(entry))
(work / NOTICES).write_text(notices.text(packages, system), "utf-8")
files += [*contents.descriptions(packages), (NOTICES, str(work / NOTICES), "DATA")]

modules = PYZ(found.pure)


def program(name, scripts=found.scripts, **options):
    return EXE(modules, scripts, exclude_binaries=True, name=name, **options)


program("probe", [*found.scripts[:-1], ("probe", str(ROOT / "installers" / "probe.py"), "PYSOURCE")])
if sys.platform == "win32":
    look = {"icon": str(work / "karyodesk.ico"), "version": windows.version_resource()}
    programs = [program("karyodesk", **look), program(windows.EDITOR, console=False, **look)]
else:
    programs = [program("karyodesk", console=sys.platform == "linux")]
folder = COLLECT(*programs, files, name="karyodesk")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=macos.APPLICATION,
        icon=str(work / "karyodesk.icns"),
        bundle_identifier=macos.IDENTIFIER,
        version=VERSION,
        info_plist=macos.PROPERTIES,
    )
