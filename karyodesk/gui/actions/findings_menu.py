"""The actions of the Findings page. Their keys mean something else on the Cell page."""

from dataclasses import replace

from karyodesk.gui.actions.action import Action, Context, Menu


def _has_findings(c: Context) -> bool:
    return bool(c.state.findings)


def _may_decide(c: Context) -> bool:
    return _has_findings(c) and not c.state.read_only


# fmt: off
_ITEMS = (
    # A key that is held down must not decide what nobody has looked at.
    Action("Record Finding", "Return; Enter", "Records it in the ticked cells that you have seen.",
           lambda c: c.findings().record(), _may_decide, repeats=False),
    Action("Reject Finding", "Shift+D", "Rejects it in the ticked cells that you have seen.",
           lambda c: c.findings().reject(), _may_decide, repeats=False),
    Action("Set Breakpoints…", "Shift+A", "Records it in the first cell on show, by pointing at its breaks.",
           lambda c: c.findings().set_breakpoints(), _may_decide),
    None,
    Action("Next Cells", "Space; PgDown", "Shows it in the next cells.",
           lambda c: c.findings().next_cells(), _has_findings, repeats=False),
    Action("Next Finding", "Down", "Turns to the next finding.",
           lambda c: c.findings().step(1), _has_findings),
    Action("Previous Finding", "Up", "Turns to the finding before.",
           lambda c: c.findings().step(-1), _has_findings),
)
# fmt: on

FINDING = Menu(
    "Finding", tuple(a and replace(a, pages=("Findings",)) for a in _ITEMS), ("Findings",), _has_findings
)
