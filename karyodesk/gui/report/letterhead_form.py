"""The lab's letterhead, logo and paper."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QImageWriter, QPixmap
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QPushButton, QWidget

from karyodesk.editor.user_data import UserData
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import dialogs, theme
from karyodesk.gui.widgets.forms import Choice, Form
from karyodesk.model.edits import EditError
from karyodesk.model.report import PAPERS, Letterhead
from karyodesk.storage.case_file import CaseFileError

LARGEST, SHOWN = QSize(1300, 450), QSize(160, 55)  # the first is 600 dpi on the page
KINDS = "Pictures (*.png *.PNG *.jpg *.JPG *.jpeg *.svg *.bmp *.gif *.tif *.tiff *.webp)"
SCOPE = "All the lab's drafts take this letterhead. A signed report keeps the one it was signed with."
FIT, SMOOTH = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation


class LetterheadForm(Form):
    MANUAL_PAGE = "tasks/report.md#what-it-holds"

    def __init__(
        self, parent: QWidget, session: Session, user_data: UserData, letterhead: Letterhead, fault: str
    ) -> None:
        super().__init__(parent, "Letterhead")
        self._session, self._user_data, self._logo = session, user_data, b""
        self._was = letterhead
        self.name = QLineEdit(letterhead.name)
        self.address = self._lines(letterhead.address, "Street, telephone, e-mail")
        self.small_print = self._lines(
            letterhead.small_print, "Under the signatures, such as an accreditation"
        )
        self.paper = Choice({paper: paper for paper in PAPERS}, letterhead.paper)
        self.picture = theme.label("", "quiet")
        self.choose, self.remove = (QPushButton(verb, autoDefault=False) for verb in ("Choose…", "Remove"))
        self.choose.clicked.connect(lambda: dialogs.choose_file(self, "Logo", Path.home(), KINDS, self._read))
        self.remove.clicked.connect(lambda: self._put(b""))
        self.rows.addRow("Laboratory", self.name)
        self.rows.addRow("Address", self.address)
        self.rows.addRow("Logo", theme.row(self.picture, None, self.choose, self.remove))
        self.rows.addRow("Small print", self.small_print)
        self.rows.addRow("Paper", self.paper)
        self.body.addWidget(theme.paragraph("quiet", SCOPE))
        self._put(letterhead.logo)
        self.fault.setText(fault)

    def store(self) -> bool:
        texts = self.name.text(), self.address.toPlainText(), self.small_print.toPlainText()
        name, address, small_print = (text.strip() for text in texts)
        letterhead = Letterhead(name, address, small_print, self._logo, self.paper.value)
        try:
            letterhead = self._user_data.keep_letterhead(letterhead, self._was)
        except CaseFileError as error:
            raise EditError(error) from error
        self._session.show(letterhead=letterhead)
        return True

    def _lines(self, text: str, hint: str) -> QPlainTextEdit:
        field = QPlainTextEdit(text, tabChangesFocus=True, placeholderText=hint)
        field.setFixedHeight(4 * self.fontMetrics().height())
        return field

    def _read(self, path: Path) -> None:
        reader = QImageReader(str(path))
        reader.setAutoTransform(True)
        if reader.format() == b"svg":
            reader.setScaledSize(reader.size().scaled(LARGEST, FIT))
        if (image := reader.read()).isNull():
            self.fault.setText(f"{path.name} cannot be read as a picture ({reader.errorString()}).")
            return
        if image.size().boundedTo(LARGEST) != image.size():
            image = image.scaled(LARGEST, FIT, SMOOTH)
        png = QBuffer()
        QImageWriter(png, b"png").write(image)
        self._put(bytes(png.data().data()))

    def _put(self, logo: bytes) -> None:
        self._logo = logo
        self.fault.clear()
        self.remove.setEnabled(bool(logo))
        if logo:
            self.picture.setPixmap(QPixmap.fromImage(QImage.fromData(logo).scaled(SHOWN, FIT, SMOOTH)))
        else:
            self.picture.setText("None")
