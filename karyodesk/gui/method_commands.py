"""The commands for the classical methods. They add to the menus, and nothing to the screen."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from karyodesk.editor.clusters import MOST_CHOSEN
from karyodesk.gui.desk import Desk
from karyodesk.gui.method_form import MethodForm
from karyodesk.gui.partner_form import PartnerForm
from karyodesk.model import edits

if TYPE_CHECKING:
    from karyodesk.gui.commands import Commands
    from karyodesk.gui.window import Window


def add_methods(commands: Commands, window: Window) -> None:
    desk = window.desk
    commands.cell_menu.addSeparator()
    commands.add(
        commands.cell_menu, "Compare Methods…", lambda: MethodForm(window, desk).open(), "", commands.has_cell
    )
    by_size = commands.add(commands.cell_menu, "Order by Size", partial(_order, desk), "", commands.has_cell)
    commands.switch(by_size, lambda: desk.cell and desk.cell.by_size)
    commands.chromosome_menu.addSeparator()
    commands.add(
        commands.chromosome_menu,
        "Suggest Partner…",
        lambda: PartnerForm(window, desk).open(),
        "Shift+P",
        lambda: desk.cell and len(desk.selection) == 1 < len(desk.cell.chromosomes),
    )
    commands.add(
        commands.chromosome_menu,
        "Another Opinion on Cluster",
        partial(_reconsider, desk),
        "Shift+Space",
        lambda: 0 < len(desk.selection) <= MOST_CHOSEN,
    )


def _order(desk: Desk) -> None:
    if desk.cell:
        title = "Use human classes" if desk.cell.by_size else "Order by size"
        desk.edit(title, lambda cell: edits.order_by_size(cell, not cell.by_size))


def _reconsider(desk: Desk) -> None:
    if desk.editor and desk.cell:
        with desk.reporting():
            desk.editor.reconsider(desk.cell.id, desk.image, desk.selection)
            desk.said.emit("The classical separations' ways will show by the close-up; Space tries each.")
            desk.refresh()
