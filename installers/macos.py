"""The macOS disk image."""

import platform
import shutil
import subprocess
import time
from pathlib import Path

from installers.product import NOTICES, OLDEST_MACOS, VERSION

APPLICATION = "Karyodesk.app"
IDENTIFIER = "org.karyodesk.Karyodesk"
BUSY_PAUSES = (5, 15, 45, 90)  # seconds
_CASE = "org.karyodesk.case"
PROPERTIES = {
    "CFBundleVersion": VERSION,
    "LSApplicationCategoryType": "public.app-category.medical",
    "LSMinimumSystemVersion": OLDEST_MACOS,
    "NSHighResolutionCapable": True,
    "NSPrincipalClass": "NSApplication",
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "Karyodesk case",
            "CFBundleTypeIconFile": "karyodesk.icns",
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_CASE],
        },
        {
            "CFBundleTypeName": "Metaphase image",
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "None",  # may be dropped on the icon, and still open as before when clicked
            "LSItemContentTypes": ["public.image"],
        },
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _CASE,
            "UTTypeDescription": "Karyodesk case",
            "UTTypeConformsTo": ["public.data", "public.content"],
            "UTTypeTagSpecification": {"public.filename-extension": ["karyo"]},
        }
    ],
}


def package(built: Path, work: Path, out: Path) -> list[Path]:
    volume, target = work / "volume", out / f"karyodesk-{VERSION}-macos-{platform.machine()}.dmg"
    volume.mkdir()
    # Unlike other ways of copying, this keeps the signatures whole.
    subprocess.run(["ditto", built / APPLICATION, volume / APPLICATION], check=True)
    shutil.copyfile(built / APPLICATION / "Contents" / "Resources" / NOTICES, volume / NOTICES)
    (volume / "Applications").symlink_to("/Applications")
    hdiutil("create", "-volname", "Karyodesk", "-format", "ULFO", "-ov", "-srcfolder", volume, target)
    return [target]


def hdiutil(*arguments: str | Path) -> None:
    """It fails with "Resource busy" while the system's scanners look into a new volume."""
    for pause in BUSY_PAUSES:
        if subprocess.run(["hdiutil", *arguments]).returncode == 0:
            return
        time.sleep(pause)
    subprocess.run(["hdiutil", *arguments], check=True)
