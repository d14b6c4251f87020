"""The macOS disk image."""

import platform
import shutil
import subprocess
from pathlib import Path

from installers.product import NOTICES, VERSION

APPLICATION = "Karyodesk.app"
IDENTIFIER = "org.karyodesk.Karyodesk"
_CASE = "org.karyodesk.case"
PROPERTIES = {
    "CFBundleVersion": VERSION,
    "LSApplicationCategoryType": "public.app-category.medical",
    "LSMinimumSystemVersion": "14.0",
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
    options = ["-volname", "Karyodesk", "-format", "ULFO", "-ov"]
    subprocess.run(["hdiutil", "create", *options, "-srcfolder", str(volume), str(target)], check=True)
    return [target]
