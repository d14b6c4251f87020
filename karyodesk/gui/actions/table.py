"""Every action once. The menus, the keys, the toolbar, the shortcut sheet and the manual follow from this."""

from functools import partial

from PySide6.QtWidgets import QMessageBox

from karyodesk.editor.clusters import MOST_CHOSEN
from karyodesk.gui.actions import handlers
from karyodesk.gui.actions.action import Action, Menu, on
from karyodesk.gui.actions.assay_menu import ASSAY
from karyodesk.gui.actions.bench_menu import BENCH
from karyodesk.gui.actions.findings_menu import FINDING
from karyodesk.gui.actions.handlers import has_case, has_cell, has_chromosomes, has_classes, has_selection
from karyodesk.gui.actions.shortcut_sheet import ShortcutSheet
from karyodesk.gui.case import templates
from karyodesk.gui.case.case_form import CaseForm
from karyodesk.gui.case.microscope_form import MicroscopeForm
from karyodesk.gui.case.outside_form import OutsideForm
from karyodesk.gui.cells.cell_form import CellForm
from karyodesk.gui.inspector import abnormality_dialog
from karyodesk.gui.inspector.partner_form import PartnerForm
from karyodesk.gui.karyogram import sharing
from karyodesk.gui.lab import lab_form
from karyodesk.gui.lab.people import People
from karyodesk.gui.lab.people_forms import ask
from karyodesk.gui.lab.results_form import ResultsForm
from karyodesk.gui.lab.template_form import TemplateForm
from karyodesk.gui.metaphase.method_form import MethodForm
from karyodesk.gui.report import second_review
from karyodesk.gui.report.history import History
from karyodesk.gui.report.letterhead_form import LetterheadForm
from karyodesk.gui.report.sign_form import AmendForm
from karyodesk.gui.start.quality_dialog import QualityDialog
from karyodesk.gui.state import case_gestures, gestures, posing
from karyodesk.gui.state.view_state import PAGES, WITH_CELL_LIST, Page, Tool
from karyodesk.gui.widgets import dialogs, theme
from karyodesk.model import double_minutes, edits
from karyodesk.model.assay import assay_of
from karyodesk.model.case import LABELS, STAIN_NAMES
from karyodesk.model.proposal import MARKER, STAINS
from karyodesk.model.status import is_analysed, status

ABOUT = """\
Karyodesk is an open karyogram editor, under the BSD 3-Clause licence.
It is not a certified medical device."""
NUDGE = 5  # degrees
BRUSH_STEP, ZOOM_STEP = 1.3, 1.4

# fmt: off


def _move_to(label: str) -> Action:
    return Action("Marker\t0" if label == MARKER else label, "", "",
                  lambda c: gestures.classify(c.session, c.state.selection, label))


def _page(page: Page, keys: str, help: str) -> Action:
    return Action(page, keys, help, lambda c: c.session.show_page(page),
                  lambda c: assay_of(c.state.case.record).page if page == "Assay" else has_case(c),
                  lambda c: c.state.page == page)


def _tool(name: str, keys: str, help: str, icon: str = "") -> Action:
    tool = Tool[name.upper().replace(" ", "_")]
    return Action(name, keys, help, lambda c: c.session.show(tool=tool), has_cell,
                  lambda c: c.state.tool is tool, icon, exclusive=True)


def _pane(name: str, keys: str, icon: str = "") -> Action:
    return Action(name, keys, f"Shows or hides the {name.lower()}.",
                  lambda c: handlers.hide_panes(c, c.state.hidden_panes ^ {name}),
                  lambda c: has_case(c) and c.state.has_room_for(name),
                  lambda c: name not in c.state.hidden_panes, icon)


def _alone(view: str, keys: str) -> Action:
    return Action(f"{view} Alone", keys, f"Gives the {view.lower()} the whole window, or takes that back.",
                  lambda c: c.session.show(alone="" if c.state.alone == view else view),
                  lambda c: has_case(c) and c.state.detached != view,
                  lambda c: c.state.alone == view, view.lower(), repeats=False)


def _detached(view: str, keys: str) -> Action:
    return Action(f"{view} on Second Monitor", keys, f"Moves the {view.lower()} to its own window, or back.",
                  lambda c: c.session.show(detached="" if c.state.detached == view else view, alone=""),
                  has_case, lambda c: c.state.detached == view, repeats=False)


def _theme(name: str) -> Action:
    return Action(name, "", "", partial(handlers.choose_theme, name), None, lambda c: c.state.theme == name,
                  exclusive=True)


FILE = Menu("&File", pages=PAGES, items=(
    Action("New Case…", "Ctrl+N", "Begins a case that has no images yet.", handlers.new_case),
    Action("Open Images…", "Ctrl+O", "Opens images as a new case.", lambda c: c.cases.choose_images()),
    Action("Open Case…", "Ctrl+Shift+O", "Opens a case file.", lambda c: c.cases.choose_case()),
    Menu("Open Recent", (), PAGES, help="Opens one of the recent cases.", listing=handlers.recent_cases),
    Action("Open Simulated Sample", "", "Opens a case of simulated cells to practise on.",
           lambda c: c.cases.open_sample()),
    Action("Import Orders…", "", "Makes a case for each order in a CSV file or a FHIR bundle.",
           lambda c: c.cases.choose_orders()),
    Action("Cases Folder…", "", "Chooses the folder that holds the lab's cases and settings.",
           lambda c: c.cases.choose_cases_folder(), lambda c: not has_case(c)),
    None,
    Action("Add Images…", "Ctrl+I", "Adds images to this case as new cells.",
           lambda c: c.cases.choose_more_images(), has_case, icon="add"),
    Action("Save Case", "Ctrl+S", "Names an unnamed case. Every change is saved as you make it.",
           lambda c: c.cases.save(), has_case),
    Action("Save Case As…", "Ctrl+Shift+S", "Copies the case to a new file, and goes on working there.",
           lambda c: c.cases.save_as(), has_case),
    Action("Close Case", "Ctrl+W", "Goes back to the worklist.", lambda c: c.cases.close(), has_case,
           icon="worklist"),
    None,
    Action("Export…", "Ctrl+E", "Exports this karyogram or, on the other pages, the report.",
           handlers.export, handlers.is_printable, icon="export"),
    Action("Print…", "Ctrl+P", "Prints this karyogram or, on the other pages, the report.",
           handlers.print_, handlers.is_printable, icon="print"),
    None,
    Action("Quit", "Ctrl+Q", "Closes the case and the program.", lambda c: c.window.close()),
))

EDIT = Menu("&Edit", (
    Action("Undo", "Ctrl+Z", "Takes back the last change, even after a restart.",
           on(gestures.undo), lambda c: c.state.editor and c.state.editor.undo_title, None, "undo", PAGES),
    Action("Redo", "Ctrl+Shift+Z; Ctrl+Y", "Makes the change again that was last undone.",
           on(gestures.redo), lambda c: c.state.editor and c.state.editor.redo_title, None, "redo", PAGES),
    None,
    Action("Select All", "Ctrl+A", "Selects all the chromosomes.", on(gestures.select_all), has_chromosomes),
    Action("Select None", "Esc", "Calls off a drag, or else clears the selection and takes the pointer.",
           lambda c: c.workspace().escape(), has_cell),
    Action("Next Chromosome", "Right", "Selects the next chromosome in the karyogram.",
           on(gestures.step_chromosome, 1), has_chromosomes),
    Action("Previous Chromosome", "Left", "Selects the previous chromosome in the karyogram.",
           on(gestures.step_chromosome, -1), has_chromosomes),
))

CHROMOSOME = Menu("C&hromosome", (
    Action("Accept", "Return; Enter", "Accepts the selection, the previewed way or the count.",
           lambda c: c.navigator.accept(), handlers.may_accept, icon="accept"),
    Action("Accept All", "Ctrl+Return; Ctrl+Enter", "Accepts the rest of this cell, but for its flags.",
           lambda c: c.navigator.accept_rest(),
           lambda c: c.state.cell and (c.state.cell.unreviewed or c.state.queue), icon="accept-all"),
    Action("Accept All and Go On", "Ctrl+Shift+Return; Ctrl+Shift+Enter",
           "Accepts this cell, marks it karyotyped if one is owed, and goes to what the study needs next.",
           lambda c: c.navigator.finish(), has_chromosomes, repeats=False),
    Action("Next to Check", "Tab", "Goes to the most doubtful thing that you have not passed over.",
           lambda c: c.navigator.forward(), has_cell),
    Action("Previous to Check", "Shift+Tab", "Goes one step back in the review queue.",
           lambda c: c.navigator.back(), has_cell),
    Action("Repair", "Shift+Return; Shift+Enter", "Makes the repair that the queue has ready.",
           lambda c: c.navigator.repair(), lambda c: c.state.doubt and c.state.doubt.repair),
    None,
    Menu("Move To", tuple(map(_move_to, LABELS)), when=lambda c: has_selection(c) and has_classes(c),
         help="Moves the selection to a class."),
    Action("Turn", "T", "Turns the other end up.", on(gestures.turn), has_selection, icon="turn"),
    Action("Merge", "M", "Merges the selected pieces into one chromosome.",
           on(gestures.merge), lambda c: len(c.state.selection) > 1, icon="merge"),
    Action("Remove", "Del; Backspace", "Sets the selection aside as debris, or removes an arrow or text.",
           lambda c: c.workspace().remove(), has_selection, icon="remove"),
    None,
    Action("Record Abnormality…", "Shift+A", "Records a structural change of the selected chromosome.",
           lambda c: abnormality_dialog.ask(c.window, c.session),
           lambda c: has_classes(c) and len(c.state.selection) == 1),
    Action("Dismiss Flag", "Shift+D", "Says that the flagged chromosome's bands are normal.",
           lambda c: c.navigator.dismiss(), lambda c: any(each.open_flag for each in c.state.selected)),
    Action("Withdraw Abnormality or Dismissal", "", "Takes back what you recorded or dismissed.",
           on(case_gestures.withdraw_finding),
           lambda c: any(each.abnormality or each.dismissed or each.doubted or each.origin
                         for each in c.state.selected)),
    None,
    "Straighten", "Stand Upright", "Add Arrow", "Add Text", "Remove Arrows and Text",
    None,
    Action("Suggest Partner…", "Shift+P", "Shows the chromosomes that look most like the selected one.",
           lambda c: PartnerForm(c.window, c.session).open(),
           lambda c: c.state.cell and len(c.state.selection) == 1 < len(c.state.cell.chromosomes)),
    Action("Another Opinion on Cluster", "Shift+Space", "Asks the classical methods to take a cluster apart.",
           on(gestures.reconsider), lambda c: 0 < len(c.state.selection) <= MOST_CHOSEN),
))

CELL = Menu("&Cell", (
    Action("Next Cell", "PgDown; Down", "Turns to the next cell.", on(gestures.step_cell, 1), has_cell),
    Action("Previous Cell", "PgUp; Up", "Turns to the cell before.", on(gestures.step_cell, -1), has_cell),
    None,
    Menu("Analyse Again As", when=has_cell, help="Analyses the cell again, and keeps your decisions.", items=(
        Action("Detected stain", "", "", on(gestures.analyse_again, None)),
        *(Action(STAIN_NAMES[stain], "", "", on(gestures.analyse_again, stain)) for stain in STAINS),
    )),
    Action("Remove Cell", "", "Removes the cell from the case.",
           on(gestures.remove_cell), has_cell, pages=WITH_CELL_LIST),
    None,
    Action("Cell Details…", "Ctrl+D", "Sets the cell's slide, coordinates and band level.",
           lambda c: CellForm(c.window, c.session).open(), has_cell, pages=WITH_CELL_LIST),
    Action("Confirm Band Level", "Ctrl+B", "Confirms the estimated band level.",
           on(case_gestures.confirm_band_level), handlers.may_confirm_bands),
    Action("Karyotyped", "Ctrl+K", "Makes a reviewed cell's karyogram one of the case's own.",
           on(case_gestures.toggle_karyotyped), lambda c: c.state.cell and is_analysed(c.state.cell),
           lambda c: c.state.cell and status(c.state.cell) == "karyotyped"),
    Action("Excluded", "Ctrl+Shift+X", "Leaves the cell out of the result.",
           on(case_gestures.toggle_excluded), has_cell, lambda c: c.state.cell and c.state.cell.excluded,
           pages=WITH_CELL_LIST),
    Action("Best Cells First", "", "Lists the cells by their quality, or else as they were added.",
           lambda c: c.session.show(best_first=not c.state.best_first), has_cell,
           lambda c: c.state.best_first),
    None,
    Action("Add Image to Cell…", "Ctrl+Shift+I", "Adds an image of chromosomes that lay outside the first.",
           lambda c: c.cases.choose_further_images(), has_cell),
    Action("Next Image", "D", "Shows the cell's next image.",
           on(gestures.next_image), lambda c: c.state.cell and c.state.cell.images[1:]),
    Action("Remove Image from Cell", "", "Removes the visible image, unless it is the cell's first.",
           on(gestures.remove_image),
           lambda c: c.state.cell and c.state.image != c.state.cell.images[0].digest),
    None,
    Action("Accept Double Minutes", "", "Accepts the proposed double minutes.",
           lambda c: c.session.edit("Accept double minutes", double_minutes.accept),
           lambda c: c.state.cell and c.state.cell.dmin_unreviewed),
    Action("Reject Double Minutes", "", "Rejects the cell's double minutes.",
           lambda c: c.session.edit("Reject double minutes", double_minutes.reject),
           lambda c: c.state.cell and c.state.cell.dmin),
    Action("Join Spreads", "", "Makes one cell of the spreads that were found in this image.",
           on(gestures.join_spreads), lambda c: c.state.cell and c.state.cell.spread_number),
    None,
    Action("Compare Methods…", "", "Shows what each classical method finds, and lets you choose one.",
           lambda c: MethodForm(c.window, c.session).open(), has_cell),
    Action("Order by Size", "", "Pairs the chromosomes by size and likeness, without the human classes.",
           on(gestures.order_by_size), has_cell, lambda c: c.state.cell and c.state.cell.by_size),
))

CASE = Menu("C&ase", pages=PAGES, items=(
    _page("Cell", "Ctrl+1", "Shows the metaphase and its karyogram."),
    _page("Findings", "Ctrl+F", "Shows what recurs in the cells, to be recorded or rejected."),
    _page("Compare", "Ctrl+2", "Shows one class across all the cells."),
    _page("Result", "Ctrl+3", "Shows the case's karyotype and its interpretation."),
    _page("Report", "Ctrl+4", "Shows the report as it will be printed."),
    _page("Assay", "Ctrl+5", "Shows the page of the case's assay."),
    None,
    FINDING,
    None,
    Action("Case Details…", "F2", "Sets the patient, the specimen and the study.",
           lambda c: CaseForm(c.window, c.session, c.user_data).open(), has_case),
    Action("Earlier Cases", "F9", "Shows the karyograms of the patient's earlier cases beside this one.",
           lambda c: c.session.show(earlier_shown=not c.state.earlier_shown),
           lambda c: c.state.earlier, lambda c: c.state.earlier_shown),
    Action("Assign…", "F4", "Sets who has the case, its priority and its due date.",
           handlers.assign, lambda c: not c.state.access.locked),
    Action("Cells from the Microscope…", "F3", "Enters cells that were counted or scored without an image.",
           lambda c: MicroscopeForm(c.window, c.session).open(), has_case),
    Action("Results Made Elsewhere…", "", "Enters a FISH or array result, to be printed with the karyotype.",
           lambda c: OutsideForm(c.window, c.session).open(), has_case),
    Action("Use Template", "Ctrl+T", "Takes the interpretation from the lab's template for this result.",
           lambda c: templates.offer(c.window, c.session, c.user_data), has_case),
    None,
    Action("Interpretation Templates…", "", "Sets the lab's ready-made interpretations.",
           lambda c: TemplateForm(c.window, c.user_data).open()),
    Action("Lab Settings…", "", "Sets how many cells each study needs, and how karyotypes are written.",
           lambda c: lab_form.ask(c.window, c.session, c.user_data)),
    Action("Quality Figures…", "", "Shows turnaround, failures and other figures by month and specimen type.",
           lambda c: QualityDialog(c.window, c.session, c.cases, c.reporter.letterhead()[0].name).open()),
    Action("Teach My Lab…", "", "Teaches the engine from the cells that your lab has reviewed.",
           lambda c: c.teach()),
))

TOOLS = Menu("&Tools", (
    _tool("Pointer", "V", "Cuts what you draw across, and lifts out what you draw along.", "pointer"),
    _tool("Cut", "C", "Makes every stroke a cut. With Shift, it cuts exactly as drawn.", "cut"),
    _tool("Pick Up", "P", "Lifts out a chromosome at every stroke, and picks one up at a click.", "pick-up"),
    _tool("Brush", "B", "Paints more onto a chromosome.", "brush"),
    _tool("Eraser", "E", "Rubs out part of a chromosome.", "eraser"),
    _tool("Lasso", "L", "Leaves out or takes in part of the field. With Shift, it keeps only that.", "lasso"),
    _tool("Outline", "O", "Outlines a chromosome by hand, or redraws the selected one.", "outline"),
    _tool("Axis", "Shift+S", "Drags a chromosome's axis, along which it is straightened.", "axis"),
    _tool("Pan", "G", "Drags the metaphase, as the right button does with any tool.", "pan"),
    _tool("Count", "Q", "Adds or removes a dot at each click. Enter confirms the count.", "count"),
    _tool("Double Minutes", "", "Counts or rejects a double minute at each click."),
    None,
    Action("Snap to Edge", "S", "Stops an outline, the brush and the eraser at a chromosome's edge.",
           on(gestures.toggle_snap), has_cell, lambda c: c.state.snap),
    Action("Larger Brush", "]", "Widens the brush and the eraser.",
           on(gestures.resize_brush, BRUSH_STEP), has_cell),
    Action("Smaller Brush", "[", "Narrows the brush and the eraser.",
           on(gestures.resize_brush, 1 / BRUSH_STEP), has_cell),
    None,
    Action("Next Way to Take Apart", "Space", "Previews the next way to take a cluster apart.",
           on(gestures.next_way), has_cell),
    Action("Accept Cuts", "A", "Accepts the proposed cuts round the selection.",
           on(gestures.accept_cuts), on(gestures.selected_cuts)),
))

KARYOGRAM = Menu("&Karyogram", (
    Action("Rotate Clockwise", "R", f"Rotates the selection clockwise by {NUDGE}°.",
           on(posing.rotate, NUDGE), has_selection),
    Action("Rotate Anticlockwise", "Shift+R", f"Rotates the selection anticlockwise by {NUDGE}°.",
           on(posing.rotate, -NUDGE), has_selection),
    Action("Stand Upright", "Ctrl+R", "Takes back the selection's rotation.",
           on(posing.stand_upright), lambda c: any(each.pose.tilt for each in c.state.selected)),
    Action("Straighten", "K", "Straightens the selection, or gives it its bends back.",
           on(posing.straighten), has_selection, handlers.is_straight, "straighten"),
    Action("Reset Axis", "", "Gives the selection the engine's axis again.",
           lambda c: c.session.edit("Reset axis", lambda cell: edits.set_axis(cell, c.state.selection, None)),
           lambda c: any(each.pose.own_axis for each in c.state.selected)),
    Action("Straighten All", "Shift+K", "Straightens every chromosome of the cell.",
           on(posing.straighten_all), has_chromosomes, lambda c: c.state.cell and c.state.cell.view.straight,
           "straighten-all"),
    None,
    Action("Align on Centromeres", "J", "Aligns each row on its centromeres, or else on its baseline.",
           on(posing.toggle_alignment), has_chromosomes,
           lambda c: c.state.cell and c.state.cell.view.alignment == "centromeres", "align"),
    Action("Ideograms", "Shift+I", "Sets an ideogram beside each class.",
           on(posing.toggle_view, "Ideograms", "ideograms"), has_classes,
           lambda c: c.state.cell and c.state.cell.view.ideograms, "ideogram"),
    Action("Mark Abnormalities", "", "Stands abnormal homologues on the right, with arrows at the breaks.",
           on(posing.toggle_view, "Mark abnormalities", "marks"), has_classes,
           lambda c: c.state.cell and c.state.cell.view.marks),
    Action("Scale Bar", "", "Prints a scale bar, where the pixel size is known.",
           on(posing.toggle_view, "Scale bar", "scale_bar"),
           lambda c: c.state.cell and c.state.cell.pixel_size,
           lambda c: c.state.cell and c.state.cell.pixel_size and c.state.cell.view.scale_bar),
    None,
    Action("Add Arrow", "N", "Adds an arrow at the pointer, or to the selection.",
           lambda c: c.workspace().karyogram.add_note(arrow=True), has_chromosomes, icon="arrow"),
    Action("Add Text", "Shift+N", "Adds text at the pointer, or to the selection.",
           lambda c: c.workspace().karyogram.add_note(arrow=False), has_chromosomes, icon="text"),
    Action("Remove Arrows and Text", "", "Removes the selection's arrows and text.",
           on(posing.remove_notes), lambda c: any(each.pose.notes for each in c.state.selected)),
    None,
    Action("Contrast and Enhancement…", "Z", "Opens sliders for the cell's tones and the selection's.",
           lambda c: c.workspace().sheet.adjust(), has_cell, icon="contrast"),
    Action("Invert", "Shift+Z", "Exchanges light and dark.",
           on(posing.toggle_view, "Invert", "inverted"), has_chromosomes,
           lambda c: c.state.cell and c.state.cell.view.inverted, "invert"),
    Action("Untouched Pixels", "U", "Shows the source pixels for as long as the key is held.",
           lambda c: posing.show_untouched(c.session, not c.state.untouched), has_cell,
           lambda c: c.state.untouched, "untouched", repeats=False),
    None,
    Action("Copy Karyogram", "Ctrl+C", "Copies it without identifiers. You can also drag it by its heading.",
           on(sharing.copy), has_chromosomes, icon="copy"),
    Action("Copy Partial Karyogram", "Ctrl+Shift+P", "Copies the selected classes, or the abnormal ones.",
           on(sharing.copy_partial), has_chromosomes),
))

REPORT = Menu("&Report", pages=PAGES, items=(
    Action("Sign as Analyst…", "", "Signs the draft on the Report page, once every check is settled.",
           partial(handlers.sign, "analyst"), partial(handlers.may_sign, "analyst")),
    None,
    Action("Begin Second Review…", "", "Leads the reviewer through the findings and the cells.",
           lambda c: second_review.begin(c.window, c.session, c.staff), handlers.awaits_reviewer),
    Action("Agree", "Ctrl+G", "Agrees with the cell or class on show, and goes on. On the report, it signs.",
           handlers.agree, handlers.is_reviewing, pages=second_review.AGREED_ON, repeats=False),
    Action("Comment…", "Ctrl+M", "Comments on the selected chromosomes, or on what is on show.",
           handlers.comment, lambda c: c.state.access.signatures and not c.state.access.locked),
    Action("Next to Review", "F6", "Goes to the next thing to review or, for the analyst, the next comment.",
           on(second_review.step, 1), handlers.has_review),
    Action("Previous to Review", "Shift+F6", "Goes one step back in the second review.",
           on(second_review.step, -1), handlers.has_review),
    Action("Send Back…", "Ctrl+Shift+B", "Gives the case back to its analyst, with a reason.",
           lambda c: second_review.SendBackForm(c.window, c.session, c.staff).open(), handlers.is_reviewing),
    Action("Sign as Reviewer…", "", "Signs after the second review, which issues the report.",
           partial(handlers.sign, "reviewer"), partial(handlers.may_sign, "reviewer")),
    None,
    Action("Send Result", "", "Puts the signed report into the lab's results folder again.",
           lambda c: c.reporter.sender.send(), handlers.may_amend),
    Action("Amend…", "", "Opens a signed case for changes, with a reason.",
           lambda c: ask(c.window, lambda parent: AmendForm(parent, c.session, c.staff)), handlers.may_amend),
    Action("Withdraw Amendment…", "", "Takes the case back to what was signed.",
           handlers.withdraw_amendment, lambda c: c.state.access.amendment and not c.state.read_only),
    None,
    Action("Export Report…", "", "Writes the report as a PDF.", lambda c: c.reporter.save_pdf(), has_case),
    Action("Print Report…", "", "Previews and prints the report.", lambda c: c.reporter.print(), has_case),
    None,
    Action("Export FHIR Result…", "", "Writes the report as a FHIR DiagnosticReport.",
           lambda c: c.reporter.save_fhir(), has_case),
    Action("Export Measurements…", "", "Writes a table of every chromosome's measurements.",
           lambda c: c.reporter.save_measurements(), has_case),
    Action("Export Anonymous Copy…", "", "Writes a case that holds no details, names, notes or history.",
           lambda c: c.reporter.save_anonymous(), has_case),
    None,
    Action("History…", "Ctrl+Shift+H", "Lists who did what in this case, and when.",
           lambda c: History.open_for(c.window, c.session), has_case),
    Action("Letterhead…", "", "Sets the lab's name, address, logo and paper.",
           lambda c: LetterheadForm(c.window, c.session, c.user_data, *c.reporter.letterhead()).open()),
    Action("Results Out…", "", "Sets the folder that signed reports go to, and the lab's identifier systems.",
           lambda c: ResultsForm(c.window, c.user_data).open()),
    None,
    Action("Sign In…", "", "Says who you are, so that your work carries your name.", handlers.sign_in),
    Action("Sign Out", "", "Ends your work under that name.",
           lambda c: c.staff.sign_in(None), lambda c: c.state.person),
    Action("People…", "", "Manages the lab's people and its certificate.",
           lambda c: ask(c.window, lambda parent: People(parent, c.session, c.staff))),
))

VIEW = Menu("&View", (
    Action("Zoom In", "Ctrl++; Ctrl+=; +", "Zooms into the karyogram under the pointer, or the metaphase.",
           lambda c: c.workspace().zoom(ZOOM_STEP), has_cell),
    Action("Zoom Out", "Ctrl+-; -", "Zooms out again.",
           lambda c: c.workspace().zoom(1 / ZOOM_STEP), has_cell),
    Action("Fit", "F", "Fits the spread and the karyogram to their panes.",
           lambda c: c.workspace().fit(), has_cell),
    Action("Whole Image", "W", "Shows all of the image.",
           lambda c: c.workspace().metaphase.fit_image(), has_cell),
    None,
    Action("Outlines and Numbers", "H", "Shows or hides the marks on the metaphase.",
           lambda c: c.session.show(outlines=not c.state.outlines), has_cell, lambda c: c.state.outlines),
    None,
    _alone("Metaphase", "F7"),
    _alone("Karyogram", "F8"),
    _detached("Metaphase", "Shift+F7"),
    _detached("Karyogram", "Shift+F8"),
    _pane("Cell List", "Ctrl+L"),
    _pane("Inspector", "I", "inspector"),
    Action("Reset Layout", "", "Shows every pane at its usual size.", handlers.reset_layout, has_case),
    None,
    Menu("Theme", tuple(map(_theme, theme.CHOICES)), PAGES, help="Makes the window light or dark."),
))

HELP = Menu("Hel&p", pages=PAGES, items=(
    Action("Manual", "F1", "Opens the manual at the page for this screen.", lambda c: c.help.show()),
    Action("Tutorial", "", "Opens the manual at the tutorial.", lambda c: c.help.show("tutorial.md")),
    Action("Keys and Gestures", "?", "Shows every key and gesture on one sheet.",
           lambda c: ShortcutSheet(c.window, MENUS).open()),
    Action("About Karyodesk", "", "Names the program's licence.",
           lambda c: dialogs.message(c.window, ABOUT, QMessageBox.Icon.NoIcon)),
))
# fmt: on

MENUS: tuple[Menu, ...] = (
    FILE,
    EDIT,
    CHROMOSOME,
    CELL,
    CASE,
    TOOLS,
    KARYOGRAM,
    BENCH,
    ASSAY,
    REPORT,
    VIEW,
    HELP,
)
TOOL_BUTTONS = tuple(action.name for action in TOOLS.actions() if action.icon)
TOOLBAR = (  # the last group stands at the far end
    ("Close Case", "Add Images…", "Undo", "Redo"),
    TOOL_BUTTONS,
    ("Merge", "Turn", "Remove"),
    ("Accept", "Accept All"),
    ("Export…", "Print…", "Metaphase Alone", "Karyogram Alone", "Inspector"),
)
SIDE_BAR = (  # in its place while one view has the whole window
    ("Metaphase Alone", "Karyogram Alone"),
    ("Undo", "Redo"),
    *TOOLBAR[1:-1],
)
ICON_ONLY = ("Close Case", "Undo", "Redo", "Metaphase Alone", "Karyogram Alone", "Inspector")
