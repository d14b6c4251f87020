"""The Debian package and the portable archive."""

import gzip
import os
import platform
import re
import shutil
import tarfile
from collections.abc import Iterable
from pathlib import Path

from installers import icons
from installers.product import FILES, MAKER, NOTICES, ROOT, VERSION
from installers.slimming import ask, code_in, needed

CHANGES = ROOT / "CHANGELOG.md"
ICON_SIDES = (48, 256)
# Loaded by name, so that no header tells of them. The last two are the software renderer.
LOADED = ("libgl1", "libopengl0", "libegl-mesa0", "libgl1-mesa-dri")
# Qt does without these where they cannot be loaded.
_OPTIONAL = re.compile(r"plugins/(platformthemes|printsupport)|wayland|WlShell", re.IGNORECASE)

CONTROL = """\
Package: karyodesk
Version: {version}
Architecture: {architecture}
Maintainer: {maker}
Installed-Size: {size}
Depends: {depends}
Recommends: libcups2
Suggests: fonts-noto-cjk
Section: science
Priority: optional
Description: karyogram editor for cytogenetics
 Proposes each chromosome's outline, class and centromere in a metaphase, for
 a cytogeneticist to accept or correct, and writes the case's report. It needs
 neither Python nor a network.
 .
 Karyodesk is not a certified medical device.
"""


def package(built: Path, work: Path, out: Path) -> list[Path]:
    return [portable(built / "karyodesk", work, out), deb(built / "karyodesk", work, out)]


def portable(application: Path, work: Path, out: Path) -> Path:
    folder = work / f"karyodesk-{VERSION}"
    shutil.copytree(application, folder, symlinks=True, copy_function=os.link)
    _share(folder / "share")
    shutil.copyfile(application / "_internal" / NOTICES, folder / NOTICES)
    shutil.copyfile(FILES / "add-to-menu", folder / "add-to-menu")
    (folder / "add-to-menu").chmod(0o755)
    target = out / f"karyodesk-{VERSION}-linux-{platform.machine()}.tar.gz"
    with tarfile.open(target, "w:gz", compresslevel=3) as archive:
        archive.add(folder, folder.name, filter=_without_owner)
    return target


def deb(application: Path, work: Path, out: Path) -> Path:
    root = work / "deb"
    usr = root / "usr"
    shutil.copytree(application, usr / "lib" / "karyodesk", symlinks=True, copy_function=os.link)
    _share(usr / "share")
    shutil.copyfile(application / "_internal" / NOTICES, _made(usr / "share/doc/karyodesk/copyright"))
    (usr / "share/doc/karyodesk/changelog.gz").write_bytes(gzip.compress(CHANGES.read_bytes(), mtime=0))
    _made(usr / "bin" / "karyodesk").symlink_to("../lib/karyodesk/karyodesk")
    architecture = ask("dpkg", "--print-architecture").strip()
    control = CONTROL.format(
        version=VERSION,
        architecture=architecture,
        maker=MAKER,
        size=sum(1 + path.lstat().st_size // 1024 for path in usr.rglob("*")),
        depends=", ".join(_dependencies(application, architecture)),
    )
    _made(root / "DEBIAN" / "control").write_text(control)
    target = out / f"karyodesk_{VERSION}_{architecture}.deb"
    ask("dpkg-deb", "--root-owner-group", "-Zxz", "--build", root, target)
    return target


def copyrights(libraries: Iterable[Path]) -> list[tuple[str, list[Path]]]:
    """Of the libraries that were taken from this computer."""
    owners = {_owner(library.resolve().name) for library in libraries}
    return [(owner, [Path("/usr/share/doc", owner, "copyright")]) for owner in sorted(owners)]


def _dependencies(application: Path, architecture: str) -> list[str]:
    required = [f for f in code_in(application) if not _OPTIONAL.search(str(f.relative_to(application)))]
    wanted = needed([application / "karyodesk", *required]) - {file.name for file in application.rglob("*")}
    owners = {_owner(name, architecture) for name in wanted} | set(LOADED)
    # libssl3t64 provides libssl3, and so on, so the shorter name serves on every release.
    others = sorted({owner.removesuffix("t64") for owner in owners} - {"libc6"})
    return [f"libc6 (>= {platform.libc_ver()[1]})", *others]


def _owner(library: str, architecture: str = r"\w+") -> str:
    found = re.search(rf"^([^\s:]+):{architecture}: ", ask("dpkg-query", "--search", f"*/{library}"), re.M)
    if not found:
        raise SystemExit(f"No Debian package holds {library}.")
    return found[1]


def _share(share: Path) -> None:
    """The menu entry, the file type and their icon."""
    shutil.copyfile(FILES / "karyodesk.desktop", _made(share / "applications" / "karyodesk.desktop"))
    shutil.copyfile(FILES / "karyodesk.xml", _made(share / "mime" / "packages" / "karyodesk.xml"))
    shutil.copyfile(icons.DRAWING, _made(share / "icons/hicolor/scalable/apps/karyodesk.svg"))
    for side in ICON_SIDES:
        icons.picture(side).save(_made(share / f"icons/hicolor/{side}x{side}/apps/karyodesk.png"))


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "root", "root"
    return member


def _made(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
