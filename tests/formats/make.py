"""python -m tests.formats.make

Writes N.zip for the present format: a drawn case that uses every field, the lab's files, and what is read
from them. Run it once, when a format is released. A zip that exists is never made again.
"""

import io
import json
import os
import shutil
import tempfile
import zipfile
from dataclasses import MISSING, fields, is_dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from scipy import ndimage

from karyodesk.analysis.classification.axis_free import AxisFreeNetwork
from karyodesk.analysis.classification.network import ClassifierNetwork
from karyodesk.analysis.lab_profile import LabProfile
from karyodesk.analysis.taught import pack
from karyodesk.assays.chromatin import nuclei
from karyodesk.assays.chromatin.records import COMPARISON, Comparison
from karyodesk.assays.dose import assay as dose
from karyodesk.assays.dose import scoring
from karyodesk.assays.dose.records import CALIBRATION, SCORING, Calibration, Find
from karyodesk.assays.mfish.assay import MFISH
from karyodesk.assays.mfish.intake import DyeIntake
from karyodesk.assays.mfish.method.kits import known_kits
from karyodesk.editor import outlining, review, reviewing
from karyodesk.editor.editor import Editor
from karyodesk.editor.user_data import UserData
from karyodesk.engine import jobs
from karyodesk.model import clearing, counting, edits, findings
from karyodesk.model.case import Method
from karyodesk.model.doubts import OddCount
from karyodesk.model.presentation import Note, Pose, View
from karyodesk.model.proposal import DoubleMinute, Features, Place, Region, Segment
from karyodesk.model.record import NEOPLASTIC, Counts, Lab, OutsideResult, Record, StudyType
from karyodesk.model.report import Letterhead
from karyodesk.model.review_entry import Subject
from karyodesk.model.routing import Routing
from karyodesk.model.template import Taken, Template
from karyodesk.model.worksheet import MicroscopeCell, Spread
from karyodesk.page import export, report
from karyodesk.page.renderer import Renderer
from karyodesk.storage.case_format import FORMAT
from karyodesk.storage.lab_file import LabFile, Login
from tests import painted, signers, standin
from tests.assays.dose.iaea import POINTS
from tests.formats.reading import KEPT, PASSPHRASE, plain, read
from tests.reviewed import SCORE

STUDY = StudyType("Bone marrow", Counts(3, 2, 1), neoplastic=True, cleared=1, days=10)
DETAILS = Record(
    *("Test Patient Ωé", "P-1", date(1980, 2, 29), "female", "Marrow", "S-1", "Referrer A"),
    *(date(2020, 1, 2), date(2020, 1, 3), "A drawn case", STUDY, "always", 2020, "XX"),
    *("46,XX,t(1;2)(p22;q31)", "First <b>line</b>.\nSecond.", "Drawn, not real.", True, ("1", "2")),
    partial_ideograms=True,
    recipient="XX",
    removed=(("0123456789abcdef", "47,XX,+8"),),
    outside=(OutsideResult("FISH", "nuc ish(ABL1,BCR)×2[200]", True, "Laboratory B", "No fusion."),),
    template=Taken(Template("Plain", "abnormal", "See {karyotype}.", "marrow", "t(1;2)"), "See it."),
    order_id="O-1",
    order_system="urn:example:orders",
)
DETAILS = CALIBRATION.put(DETAILS, Calibration("Curve A", tuple(map(tuple, POINTS))))


def encoded(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()


def add(editor, mood):
    [cell] = editor.add_images([(f"cell {mood}.png", standin.png(mood))], simulated=True)
    editor.take_proposal(cell, standin.Metaphase(standin.pixels(mood)).propose(), "stand-in")
    return cell


def karyotyped(editor):
    cell = add(editor, standin.WARNS)
    edit, start = partial(editor.edit, cell), editor.case.cell(cell)
    one, other, two = (standin.at(start, p).id for p in (standin.ONE, standin.OTHER_ONE, standin.TWO))
    edit("Split", outlining.cut(editor.scene(cell, start.images[0].digest), [(130, 270), (130, 304)]).apply)
    [job] = editor.exchange.owed()
    colours = Segment("3", 0.0, 0.7, 0.0), Segment("7", 0.7, 1.0, 30.0)
    odd = (
        replace(standin.reading(o), rearranged=0.99, odd_span=(0.2, 0.6), colours=colours)
        for o in job.outlines
    )
    editor.exchange.take(jobs.Readings(job, tuple(odd)))
    edit("Remove", lambda c: edits.remove(c, [standin.at(c, standin.DEBRIS).id]))
    edit("Record abnormality", lambda c: findings.record(c, [one, two], "?t(1;2)(p22;q31)mat"))
    pose = Pose(
        12.5, True, (Note((60.0, 87.0), (6.0, -2.0), "p22 ←"), Note((90.0, 87.0), (-6, 0), "A", False))
    )
    pose = replace(pose, own_axis=True, contrast=0.3, brightness=-0.2)
    edit("Pose", lambda c: edits.change_each(c, [other], lambda x: replace(x, pose=pose, flagged=True)))
    edit(
        "Dismiss",
        lambda c: edits.change_each(c, [other], lambda x: replace(x, dismissed=True, variant="1qh+")),
    )
    edit("Dismiss flags", lambda c: findings.dismiss(c, [x.id for x in c.chromosomes]))
    edit("Accept all", lambda c: clearing.tick(clearing.clear(review.accept_rest(c), "1"), "2", "q"))
    view = View(0.2, -0.1, 0.5, True, True, "centromeres", True, 550, scale_bar=False, marks=False)
    details = {
        "slide": "A",
        "coordinates": "12.5 × 101",
        "band_level": 550,
        "minutes_counted": 12,
        "double_minutes": (DoubleMinute((20.0, 20.0), 3.0, "accepted"),),
        "refuted": ("-17",),
        "noted": (OddCount("loss", (("17", 0),)),),
    }
    edit("Calibrate", lambda c: replace(c, images=tuple(replace(i, pixel_size=0.08) for i in c.images)))
    edit("Details", lambda c: replace(c, view=view, **details))
    return cell


def counted(editor):
    cell = add(editor, standin.CROWDED)
    editor.edit(cell, "Count", lambda c: counting.confirm_clone(counting.confirm(c), "46,XX"))
    editor.edit(
        cell,
        "Another opinion",
        lambda c: replace(
            c, alternatives=(replace(c.alternatives[0], source="Watershed"), c.alternatives[1])
        ),
    )
    editor.extend_cell(cell, [("beyond.png", standin.png(standin.BEYOND))])


def by_size(editor):
    cell = add(editor, standin.PLAIN)
    editor.edit(cell, "Use method", lambda c: edits.use_method(c, Method("otsu", by_size=True)))
    editor.edit(cell, "Count", counting.confirm)
    editor.edit(
        cell, "Count apart", lambda c: edits.count_apart(replace(c, spread=Spread(bytes(8), "other")))
    )


def excluded(editor):
    def placed(c):
        return replace(
            c, reading=replace(c.reading, place=Place("1", True), features=Features(7, (0.5, 1.0)))
        )

    cell, region = add(editor, standin.BEYOND), Region(1, (((0.0, 0.0), (0.0, 300.0), (200.0, 0.0)),))
    editor.edit(cell, "Read as a sheet", lambda c: edits.change_each(c, [1], placed))
    editor.edit(cell, "Remove", lambda c: replace(edits.remove(c, [1]), stain="solid"))
    editor.edit(cell, "Exclude cell", lambda c: replace(c, excluded=True, region=region))


def in_colour(editor, folder):
    kit = next(kit for kit in known_kits() if kit.name == "Vysis")
    blobs = ndimage.label(standin.pixels()[10:170, 10:260] < 120)[0]
    dyes = np.vstack([np.zeros(len(kit.dyes)), kit.table])[blobs]
    planes = [(200 + 800 * plane).astype(np.uint16) for plane in (blobs > 0, *np.moveaxis(dyes, 2, 0))]
    painted.PaintedCell(planes, ["DAPI", *kit.dyes], blobs, ()).write_tiff(folder / "dyes.tif")
    intake = DyeIntake(editor.case, kit)
    intake.take({folder / "dyes.tif": "dyes.tif"})
    assert not intake.faults, intake.faults
    [cell] = editor.add_cells(intake.cells, intake.files, MFISH)
    editor.take_proposal(cell, replace(standin.Metaphase(255 - 200 * (blobs > 0)).propose(), dark_field=True))


def score(editor, cell):
    editor.set_record("Score dicentrics", replace(editor.case.record, assay="dicentrics"))
    a, b, c = editor.case.cell(cell).chromosomes[:3]
    points = a.axis[1], a.axis[-2]
    finds = Find(a.outline, a.axis, 2, points), Find(b.outline, b.axis, 0), Find(c.outline, c.axis, 0)
    [job] = (job for job in editor.exchange.owed() if job.cell == cell)
    editor.exchange.take(jobs.Assayed(job, (points, finds)))
    editor.edit(cell, "Offer", lambda c: scoring.offer(c, standin.THREE))
    for find in SCORING.of(editor.case.cell(cell)).finds[:3]:
        editor.edit(cell, "Decide", partial(scoring.decide, find=find, confirmed=not find.added))
    editor.edit(cell, "Finish", scoring.finish)


def measure(editor):
    editor.set_record("Measure chromatin", replace(editor.case.record, assay="chromatin"))
    pixels = painted.pap_cell()[0]
    [cell] = editor.add_images([("nucleus.png", encoded(pixels))])
    [job] = (job for job in editor.exchange.owed() if job.cell == cell and isinstance(job, jobs.AssayJob))
    editor.exchange.take(jobs.Assayed(job, job.run(pixels)))
    editor.edit(cell, "Confirm nucleus", nuclei.confirm_rest)
    roc = (0.0, 0.0), (0.2, 0.7), (1.0, 1.0)
    compared = Comparison(nuclei.fingerprint(editor.case), ("a", "b"), "drawn", 0.75, 0.1, roc, ("area_px",))
    editor.set_record("Compare groups", COMPARISON.put(editor.case.record, compared))


def sign(editor, lab, letterhead):
    options = {"letterhead": letterhead, "render": partial(report.pdf, Renderer(editor.pixels))}
    for person in lab.read().roster.active:
        [role] = person.roles
        signers.sign(editor, role, person, key=lab.certificate(letterhead.name, person).key, **options)


def staffed(folder):
    lab = LabFile(folder)
    analyst = lab.add("Analyst A", ("analyst",), "forgotten words", None)
    reviewer = lab.add("Reviewer B", ("reviewer",), PASSPHRASE, None)
    lab.set_passphrase(analyst.id, PASSPHRASE, Login(reviewer.id, PASSPHRASE))
    return lab


def profile():
    """Whole classifiers, whose weights repeat so that they pack small."""
    torch.manual_seed(0)
    networks = ClassifierNetwork().requires_grad_(False), AxisFreeNetwork().requires_grad_(False)
    for weights in (weights for network in networks for weights in network.parameters()):
        weights.copy_(torch.from_numpy(np.resize(weights.numpy().ravel()[:13], weights.shape)))
    return LabProfile(pack(*networks), SCORE, standin.validation())


def fill(folder, scratch):
    user_data, logo = UserData(folder), encoded(standin.pixels()[::10, ::10])
    letterhead = Letterhead("Laboratory A", "Street 1\nTown", "Small print", logo, "Letter")
    user_data.keep_lab(Lab((STUDY, NEOPLASTIC), "always", 2020))
    user_data.keep_letterhead(letterhead)
    (folder / "lab.karyolab").write_bytes(profile().to_bytes())
    with Editor.create(folder / "case.karyo", user_data.lab().new_record()) as editor:
        first = karyotyped(editor)
        for make in (counted, by_size, partial(in_colour, folder=scratch)):
            make(editor)
        excluded(editor)
        editor.remove_cell(add(editor, standin.BEYOND))
        editor.set_record("Edit details", replace(DETAILS, karyotype=""))
        score(editor, first)
        sign(editor, lab := staffed(folder), letterhead)
        signers.amend(editor, "A karyotype and nuclei were added.")
        editor.set_record("Edit karyotype", DETAILS)
        editor.edit(first, "Mark karyotyped", lambda c: replace(c, karyotyped=True))
        measure(editor)
        sign(editor, lab, letterhead)
        signers.amend(editor, "It is withdrawn.")
        editor.signatures.withdraw()
        signers.amend(editor, "It is still open.")
        editor.route(Routing("1", "Analyst A", "urgent", date(2020, 1, 10)))
        send_back(editor, first)
        editor.edit(first, "Turn", lambda c: edits.turn(c, [c.chromosomes[0].id]))
        for step in (editor.undo, editor.redo, editor.undo):
            step()


def send_back(editor, cell):
    entries = (
        MicroscopeCell("1", "K1", 46, "46,XX,t(1;2)(p22;q31)", analysed=True),
        MicroscopeCell("1", "K2", 46, clone="46,XX"),
    )
    failed = {"microscope": entries, "failure": "too_few", "interpretation": "Please send another."}
    editor.set_record("No result", replace(editor.case.record, **failed))
    signers.sign(editor, "analyst")
    reviewing.comment(editor, Subject(cell), signers.REVIEWER, "Is this one turned?", [1])
    reviewing.send_back(editor, signers.REVIEWER, "See the comment.")


def fields_in(thing):
    """Each field that it holds at any depth, and whether it has a value of its own there."""
    if is_dataclass(thing):
        for field in fields(thing):
            value = getattr(thing, field.name)
            usual = field.default if field.default_factory is MISSING else field.default_factory()
            yield f"{type(thing).__name__}.{field.name}", usual is MISSING or value != usual
            yield from fields_in(value)
    elif isinstance(thing, list | tuple):
        for each in thing:
            yield from fields_in(each)


def main(target):
    dose.TRIAGE = (1, 1)  # so that one scored cell can be signed
    os.environ["LOGNAME"] = "analyst"
    export.start_without_display()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "files")
        fill(folder, Path(name))
        found = read(shutil.copytree(folder, Path(name, "copy")))
        seen = set(fields_in(list(found.values())))
        print("Only ever at their defaults:", sorted(name for name, _ in seen if (name, True) not in seen))
        (folder / "expected.json").write_text(json.dumps(plain(found)))
        with zipfile.ZipFile(target, "x", zipfile.ZIP_LZMA) as archive:
            for path in sorted(folder.glob("[!.]*")):
                archive.writestr(zipfile.ZipInfo(path.name), path.read_bytes(), zipfile.ZIP_LZMA)


if __name__ == "__main__":
    main(KEPT / f"{FORMAT}.zip")
