"""Which channel shows the chromosomes, where their names do not tell."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from karyodesk.gui.widgets.gallery import Gallery, show_on
from karyodesk.page.display import Display
from karyodesk.storage.images import Channel

TILE, COLUMNS = QSize(200, 170), 5


class ChannelForm(Gallery):
    MANUAL_PAGE = "reference/images.md#channels"

    def __init__(
        self, parent: QWidget, name: str, channels: Sequence[Channel], answer: Callable[[int | None], None]
    ) -> None:
        """`answer` gets the channel's index, or None if the reader cancels."""
        lead = (
            f"Which channel of {name} shows the chromosomes? "
            "Your choice also holds for the other images with the same channels that you are adding now."
        )
        super().__init__(parent, "Choose the Channel", "Analyse This Channel", lead)
        self.tiles = []
        for number, channel in enumerate(channels, 1):
            caption = f"{number}: {channel.name}" if channel.name else f"Channel {number}"
            caption = self.fontMetrics().elidedText(caption, Qt.TextElideMode.ElideRight, TILE.width())
            self.tiles.append(self.add_tile(caption.replace("&", "&&"), TILE, COLUMNS))
            step = max(channel.pixels.shape[1] // (4 * TILE.width()), 1)
            show_on(self.tiles[-1], Display.of(channel.pixels[::step, ::step]).picture())
        self.finished.connect(
            lambda code: answer(self.chosen if code == QDialog.DialogCode.Accepted else None)
        )

    def store(self) -> bool:
        return True
