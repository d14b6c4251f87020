"""The manual in the window: F1, its links and its pictures."""

import re

import pytest
from bs4 import BeautifulSoup
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtTest import QTest

from karyodesk.gui.case.case_form import CaseForm
from karyodesk.gui.help import pages
from karyodesk.gui.help.manual_window import ManualWindow
from karyodesk.resources import MANUAL, SHIPPED


def parsed(page):
    return BeautifulSoup(pages.html(page), "html.parser")


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.suffix == ".md" and target.is_file() and (not anchor or parsed(target).find(id=anchor))


def heading_on_show(manual):
    """The first line in view."""
    return manual.browser.cursorForPosition(manual.browser.rect().topLeft()).block().text()


@pytest.fixture
def manual(themed, qtbot):
    qtbot.addWidget(window := ManualWindow())
    return window


def test_every_screen_names_a_page_and_a_heading_that_exist():
    source = "".join(path.read_text("utf-8") for path in (SHIPPED / "karyodesk").rglob("*.py"))
    named = re.findall(r'MANUAL_PAGE = "(.+)"', source)
    assert named and [link for link in named if not leads_somewhere(pages.INDEX, link)] == []


def test_every_link_and_picture_works_in_the_window_as_it_does_on_the_web(qapp):
    for page in (pages.INDEX, *(page for _, listed in pages.contents() for page in listed.values())):
        soup = parsed(page)
        links = [a["href"] for a in soup("a") if "://" not in a["href"]]
        assert [link for link in links if not leads_somewhere(page, link)] == [], page
        pictures = [QUrl(img["src"]).toLocalFile() for img in soup("img")]
        assert [path for path in pictures if QImage(path).isNull()] == [], page


def test_f1_opens_the_page_for_the_screen_or_the_dialog_at_hand(launch):
    hand = launch()
    hand.keys("F1")
    manual = hand.window.help.manual
    assert manual.isVisible() and manual.page == MANUAL / "tutorial.md"
    hand.drop(hand.image("spread.png"))
    hand.settle()
    hand.keys("F1")
    assert manual.page == MANUAL / "tasks/editor.md"
    hand.keys("Ctrl+3", "F1")
    assert manual.page == MANUAL / "tasks/cases.md" and heading_on_show(manual) == "The result"
    hand.keys("Ctrl+4", "F1")
    assert manual.page == MANUAL / "tasks/report.md"

    hand.keys("F2")
    form = hand.dialog(CaseForm)
    hand.press(form, "F1")
    assert manual.page == MANUAL / "tasks/cases.md" and form.isVisible()
    hand.press(manual, "Esc")  # the dialog does not block it
    assert not manual.isVisible()
    form.reject()
    hand.keys("F1")
    hand.window.close()
    assert not manual.isVisible()


def test_a_link_leads_to_its_page_with_its_pictures_and_back_returns(manual, qtbot):
    manual.open("tasks/editor.md")
    manual.browser.anchorClicked.emit(QUrl("../tutorial.md"))
    assert manual.contents.currentItem().text(0) == "Tutorial"
    widest = QUrl(parsed(manual.page)("img")[1]["src"])
    for width in (1100, 700):
        manual.resize(width, 600)
        qtbot.wait(20)
        picture = manual.browser.document().resource(QTextDocument.ResourceType.ImageResource, widest)
        assert 0.8 < picture.width() / manual.browser.width() < 1
    manual.back.click()
    assert manual.browser.toPlainText().startswith("Reviewing a cell")
    assert manual.contents.currentItem().text(0) == "Reviewing a cell"


def test_the_search_leaves_the_pages_that_hold_the_words_and_goes_to_them(manual):
    manual.open("tutorial.md")
    QTest.keyClicks(manual.search, "papworth")
    QTest.keyClick(manual.search, Qt.Key.Key_Return)
    assert manual.page.name == "dosimetry.md" and manual.browser.textCursor().selectedText() == "Papworth"
    assert manual.contents.findItems("Tutorial", Qt.MatchFlag.MatchRecursive)[0].isHidden()
