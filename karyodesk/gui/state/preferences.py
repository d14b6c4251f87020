"""What is remembered of the window from one run to the next."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QRect, QSettings

from karyodesk.gui.widgets import theme

PANES = ("Cell List", "Inspector")


class Preferences:
    """They are a convenience: a file that is missing, damaged or read-only gives the defaults."""

    def __init__(self, folder: Path) -> None:
        self._settings = QSettings(str(folder / "preferences.ini"), QSettings.Format.IniFormat)

    @property
    def theme(self) -> str:
        name = str(self._settings.value("theme"))
        return name if name in theme.CHOICES else theme.CHOICES[0]

    @property
    def former_cases_folder(self) -> Path | None:
        """Where 0.1.0 noted it, out of the command line's sight."""
        return self._folder("cases")

    @property
    def lab_folder(self) -> Path | None:
        """Where the list of people was when somebody last signed in."""
        return self._folder("lab")

    @property
    def offers(self) -> bool:
        """Whether the window looks for a better lab profile by itself."""
        return str(self._settings.value("offers")) != "off"

    @property
    def cells_tried(self) -> int:
        """How many reviewed cells there were when it last did."""
        count = str(self._settings.value("cells_tried"))
        return int(count) if count.isdecimal() else 0

    def text(self, name: str) -> str:
        return str(self._settings.value(name, ""))

    def place(self, name: str) -> QRect:
        saved = self._settings.value(name)
        return saved if isinstance(saved, QRect) else QRect()

    def state(self, name: str) -> QByteArray:
        saved = self._settings.value(name)
        return saved if isinstance(saved, QByteArray) else QByteArray()

    @property
    def hidden_panes(self) -> frozenset[str]:
        return frozenset(pane for pane in PANES if str(self._settings.value(pane)) == "hidden")

    def keep(self, name: str, value: str | QByteArray | QRect) -> None:
        self._settings.setValue(name, value)
        self._settings.sync()

    def _folder(self, key: str) -> Path | None:
        name = self._settings.value(key)
        return Path(name) if isinstance(name, str) else None
