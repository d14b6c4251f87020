"""The Karyogram menu: how the page looks."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction

from karyodesk.gui import posing, sharing
from karyodesk.model.presentation import View

if TYPE_CHECKING:
    from karyodesk.gui.commands import Commands
    from karyodesk.gui.window import Window

NUDGE = 5  # degrees


def add_karyogram_menu(commands: Commands, window: Window) -> list[list[QAction]]:
    """Returns the groups of actions that stand under the karyogram."""
    desk, menu = window.desk, window.menuBar().addMenu("&Karyogram")
    add = partial(commands.add, menu)
    chosen, filled = commands.has_selection, commands.has_chromosomes

    def switch(
        name: str,
        key: str,
        icon: str,
        is_on: Callable[[View], bool],
        turn: Callable[[bool], None],
        when: Callable[[], object] = filled,
    ) -> QAction:
        def state() -> bool:
            return bool(desk.cell and is_on(desk.cell.view))

        return commands.switch(add(name, lambda: turn(not state()), key, when, icon), state)

    def note(arrow: bool) -> None:
        window.workspace.karyogram.add_note(arrow)

    def align(on: bool) -> None:
        alignment = "centromeres" if on else "baseline"
        posing.set_view(desk, f"Align on {alignment}", alignment=alignment)

    def reveal() -> None:
        window.show_untouched(not desk.untouched)

    add("Rotate Clockwise", partial(posing.rotate, desk, NUDGE), "R", chosen)
    add("Rotate Anticlockwise", partial(posing.rotate, desk, -NUDGE), "Shift+R", chosen)
    add(
        "Stand Upright",
        partial(posing.stand_upright, desk),
        "Ctrl+R",
        lambda: any(c.pose.tilt for c in desk.selected),
    )
    one = commands.switch(
        add(
            "Straighten",
            partial(posing.straighten, desk),
            "K",
            chosen,
            "straighten",
            "Straighten the selection",
        ),
        lambda: desk.cell and chosen() and all(desk.cell.view.straightens(c.pose) for c in desk.selected),
    )
    every = switch(
        "Straighten All",
        "Shift+K",
        "straighten-all",
        lambda v: v.straight,
        partial(posing.straighten_all, desk),
    )
    menu.addSeparator()
    aligned = switch("Align on Centromeres", "J", "align", lambda v: v.alignment == "centromeres", align)
    ideograms = switch(
        "Ideograms",
        "Shift+I",
        "ideogram",
        lambda v: v.ideograms,
        lambda on: posing.set_view(desk, "Ideograms", ideograms=on),
        lambda: filled() and desk.cell and not desk.cell.by_size,
    )
    menu.addSeparator()
    arrow = add(
        "Add Arrow",
        partial(note, True),
        "N",
        filled,
        "arrow",
        "Add an arrow at the pointer, or to the selection",
    )
    text = add(
        "Add Text",
        partial(note, False),
        "Shift+N",
        filled,
        "text",
        "Add text at the pointer, or to the selection",
    )
    clear = add(
        "Remove Arrows and Text",
        partial(posing.remove_notes, desk),
        "",
        lambda: any(c.pose.notes for c in desk.selected),
    )
    menu.addSeparator()
    adjust = add(
        "Contrast and Enhancement…", lambda: window.workspace.adjust(), "Z", commands.has_cell, "contrast"
    )
    invert = switch(
        "Invert",
        "Shift+Z",
        "invert",
        lambda v: v.inverted,
        lambda on: posing.set_view(desk, "Invert", inverted=on),
    )
    plain = commands.switch(
        add(
            "Untouched Pixels",
            reveal,
            "U",
            commands.has_cell,
            "untouched",
            "Untouched pixels, for as long as the key is held",
        ),
        lambda: desk.untouched,
    )
    plain.setAutoRepeat(False)
    menu.addSeparator()
    copy = add(
        "Copy Karyogram",
        partial(sharing.copy, desk),
        "Ctrl+C",
        filled,
        "copy",
        "Copy the karyogram, or drag it out by its heading",
    )
    commands.chromosome_menu.addSeparator()
    commands.chromosome_menu.addActions([one, commands["Stand Upright"], arrow, text, clear])
    return [[one, every], [aligned, ideograms], [arrow, text], [adjust, invert, plain], [copy]]
