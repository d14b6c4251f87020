"""The actions of the Compare page. Their keys mean something else on the Cell page."""

from karyodesk.gui.actions.action import Action, Context, Menu
from karyodesk.gui.actions.handlers import has_case
from karyodesk.model.proposal import CLASSES

ZOOM_STEP = 1.3


def _may_change(c: Context) -> bool:
    return bool(c.state.editor) and not c.state.read_only


def _may_clear(c: Context) -> bool:
    return _may_change(c) and c.state.bench.label in CLASSES


# fmt: off
BENCH = Menu("Co&mpare", pages=("Compare",), items=(
    # A key that is held down must not clear what nobody has looked at.
    Action("Clear Class", "Space", "Ticks both arms in the cells on show, and turns to the next class.",
           lambda c: c.bench().clear_and_turn(), has_case, repeats=False),
    Action("Clear p Arms", "P", "Ticks only the short arms in the cells on show.",
           lambda c: c.bench().clear_arms(["p"]), _may_clear, repeats=False),
    Action("Clear q Arms", "Q", "Ticks only the long arms in the cells on show.",
           lambda c: c.bench().clear_arms(["q"]), _may_clear, repeats=False),
    Action("Dismiss Flags on Show", "Shift+D", "Says that the flagged copies in sight have normal bands.",
           lambda c: c.bench().dismiss_flags(), _may_change, repeats=False),
    Action("Set Breakpoint…", "Shift+A", "Records an abnormality that breaks where the pointer is.",
           lambda c: c.bench().record_at_pointer(), has_case),
    None,
    Action("Next Class", "Right", "Turns to the next class.", lambda c: c.bench().step(1), has_case),
    Action("Previous Class", "Left", "Turns to the class before.", lambda c: c.bench().step(-1), has_case),
    Action("Further Cells", "PgDown", "Shows the class in the next cells.",
           lambda c: c.bench().lineup.turn_page(1), has_case),
    Action("Earlier Cells", "PgUp", "Shows the class in the cells before.",
           lambda c: c.bench().lineup.turn_page(-1), has_case),
    None,
    Action("Larger Copies", "Ctrl++; Ctrl+=; +", "Zooms into all the copies.",
           lambda c: c.bench().zoom(ZOOM_STEP), has_case),
    Action("Smaller Copies", "Ctrl+-; -", "Zooms out, so that more cells are on show.",
           lambda c: c.bench().zoom(1 / ZOOM_STEP), has_case),
    Action("Fit Copies", "F", "Fits the copies to the page, and goes back to the best cells.",
           lambda c: c.bench().fit(), has_case),
    Action("Straighten Copies", "K", "Straightens all the copies, or gives them their bends back.",
           lambda c: c.bench().adjust(straight=not c.state.bench.straight), has_case,
           lambda c: c.state.bench.straight, "straighten"),
    Action("Reset Contrast", "Z", "Shows each cell with its own contrast and brightness again.",
           lambda c: c.bench().adjust(contrast=0, brightness=0), has_case),
    None,
    Action("Copy Comparison", "Ctrl+C", "Copies the cells on show as a picture, without identifiers.",
           lambda c: c.bench().copy(), has_case, icon="copy"),
))
# fmt: on
