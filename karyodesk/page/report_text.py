"""The report's words, from the letterhead to the signatures."""

from dataclasses import replace
from datetime import datetime
from itertools import chain

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from karyodesk.model.amendment import NOTHING, PATIENT, columns, patient_warning
from karyodesk.model.assay import assay_of
from karyodesk.model.case import STAIN_NAMES
from karyodesk.model.record import FAILURES, NO_RESULT
from karyodesk.model.report import Content, Letterhead, Report, Signature
from karyodesk.model.wording import second_review as review_words
from karyodesk.model.wording.cells import chromosome_numbers
from karyodesk.page import flow
from karyodesk.page.flow import (
    ACCENT,
    HEADING,
    LABEL,
    PLAIN,
    PROSE,
    SMALL,
    STRONG,
    WARNING,
    Block,
    Style,
    row,
)
from karyodesk.page.renderer import WARNING_FILL, WARNING_INK
from karyodesk.page.text import broken, text_width
from karyodesk.phrases import plural
from karyodesk.storage.images import format_of

TINT = QColor("#eef4fa")
LOGO = 55.0, 19.0  # the most room that it takes
LABEL_WIDTH, GUTTER, INSET = 28.0, 6.0, 5.0


def title_of(content: Content) -> str:
    if content.record.failure:
        return "Chromosome analysis: no result"
    return "Chromosome analysis" if content.karyotyping else assay_of(content.record).report_title


def summary(report: Report, width: float, assay: list[Block]) -> list[Block]:
    """`assay` is its result, in lines set in by INSET."""
    content = report.content
    return [
        *heading(report.letterhead, width),
        *_title(report, width),
        *_details(report, width),
        *(_result(content, width) if content.karyotyping else []),
        *_outside(content, width),
        *(flow.panel(assay, width, TINT, ACCENT, 6) if assay else []),
        *_section("Interpretation", [content.record.interpretation.strip()], width),
        *_section("Limitations", content.limitations, width),
        *_signatures(report, width),
        *_provenance(report, width),
    ]


def stamp(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M UTC%z}".removesuffix("+0000")


def heading(letterhead: Letterhead, width: float) -> list[Block]:
    # A signed report may come from a stranger, and an SVG can draw in other files.
    logo = QImage.fromData(letterhead.logo) if format_of(letterhead.logo) == "PNG" else QImage()
    size = logo.size().toSizeF().scaled(*LOGO, Qt.AspectRatioMode.KeepAspectRatio)
    left = 0 if logo.isNull() else size.width() + GUTTER
    name, address = Style(4.8, ACCENT.name(), True), LABEL
    if left:
        name, address = replace(name, align="right"), replace(address, align="right")
    blocks = row((left, width - left, letterhead.name, name)) + row(
        (left, width - left, letterhead.address, address)
    )
    if left:

        def paint(painter: QPainter) -> None:
            painter.drawImage(QRectF(0, 0, size.width(), size.height()), logo)

        blocks = [Block(0, paint), *blocks, flow.space(max(size.height() - flow.height(blocks), 0))]
    return [*blocks, flow.rule(width, 3, ACCENT, 0.6)] if blocks else []


def _title(report: Report, width: float) -> list[Block]:
    content, amendment = report.content, report.amendment
    state = Style(4.4, (ACCENT if report.reviewer else WARNING_INK).name(), True, "right")
    if report.reviewer:
        title, standing = (
            "Amended report" if amendment else "Final report",
            f"{report.title} · {report.uuid[:8]}",
        )
    else:
        title, standing = report.title, "Not reviewed yet" if report.analyst else "Not signed"
    blocks = row((0, 120, title_of(content), Style(6.6, bold=True)), (110, width - 110, title, state), gap=4)
    blocks += row(
        (0, 110, f"{content.record.study_type.name} study" if content.karyotyping else "", LABEL),
        (110, width - 110, standing, replace(LABEL, align="right")),
    )
    notices = [("Simulated images. This is not a patient's result.", WARNING)] if content.simulated else []
    if amendment:
        replaces = "replaces" if report.reviewer else "would replace"
        earlier = f"revision {report.revision - 1} of {amendment.issued:%Y-%m-%d}"
        if amendment.karyotype != content.karyotype:
            change = f"That gave {amendment.karyotype or 'no karyotype'}."
        else:
            change = "The karyotype is unchanged." if content.karyotype else ""
        notices += [
            (f"This amendment {replaces} {earlier}. {change}", WARNING),
            (patient_warning(amendment), WARNING),
            (amendment.reason, PROSE),
        ]
    lines = [block for text, style in notices for block in row((INSET, width - 2 * INSET, text, style))]
    lines += _changes(report, width - 2 * INSET)
    return blocks + (flow.panel(lines, width, WARNING_FILL, WARNING_INK, 3) if lines else [])


def _changes(report: Report, width: float) -> list[Block]:
    if not report.amendment or report.amendment.changes is None:
        return []
    if not report.amendment.changes:
        return row((INSET, width, "Nothing that is printed has changed.", LABEL), gap=1)
    half = (width - LABEL_WIDTH) / 2
    places = (INSET, LABEL_WIDTH - 1), *((INSET + LABEL_WIDTH + n * half, half - 3) for n in (0, 1))

    def line(texts: tuple[str, str, str], style: Style, gap: float) -> list[Block]:
        cells = zip(places, texts, (LABEL, style, style), strict=True)
        return row(*((left, room, text, each) for (left, room), text, each in cells), gap=gap)

    blocks = line(("What changed", f"Revision {report.revision - 1}", "Now"), LABEL, 2)
    for change in report.amendment.changes:
        style = replace(PLAIN, size=LABEL.size, bold=change.subject in (*PATIENT, "failure", "karyotype"))
        blocks += line(columns(change), style, 0.4)
    return blocks


def _details(report: Report, width: float) -> list[Block]:
    record, half = report.content.record, (width + GUTTER) / 2
    reported = report.reviewer and report.reviewer.time.date()
    lines = (
        (("Patient", record.patient), ("Specimen", record.specimen)),
        (("Patient number", record.patient_id), ("Specimen number", record.specimen_id)),
        (("Date of birth", record.born), ("Collected", record.collected)),
        (("Sex", record.sex.capitalize()), ("Received", record.received)),
        (("Referrer", record.referrer), ("Reported", reported)),
        (("Indication", record.indication),),
    )
    blocks = [flow.rule(width, 3.5)]
    for line in lines:
        room = (half - GUTTER if len(line) == 2 else width) - LABEL_WIDTH
        columns = (
            (
                (side * half, LABEL_WIDTH, label, LABEL),
                (
                    side * half + LABEL_WIDTH,
                    room,
                    str(value or NOTHING),
                    STRONG if label == "Patient" else PLAIN,
                ),
            )
            for side, (label, value) in enumerate(line)
        )
        blocks += [*row(*chain(*columns), gap=0.7), replace(flow.rule(width, 0.7), keep=False)]
    return blocks


def _result(content: Content, width: float) -> list[Block]:
    if not (failure := content.record.failure):
        return _karyotype(content, width) + _method(content, width)
    room = width - 2 * INSET
    lines = row((INSET, room, "No result", replace(WARNING, size=6.4)))
    lines += row((INSET, room, f"{FAILURES[failure]} {NO_RESULT}", replace(STRONG, size=3.6)))
    if content.counts.counted:
        lines += row((INSET, room, f"Cells: {content.counts}.", PLAIN), gap=1)
    return flow.panel(lines, width, WARNING_FILL, WARNING_INK, 6)


def _outside(content: Content, width: float) -> list[Block]:
    room, blocks = width - 2 * INSET, list[Block]()
    for each in content.record.outside:
        verdict = WARNING if each.abnormal else LABEL
        lines = row(
            (INSET, room - 62, f"{each.test}, made elsewhere", replace(HEADING, size=3)),
            (INSET + room - 60, 60, each.verdict, replace(verdict, size=3, align="right")),
        )
        lines += row((INSET, room, each.result, replace(STRONG, size=3.9)))
        lines += row((INSET, room, each.meaning, PROSE)) + row((INSET, room, each.source, LABEL))
        blocks += flow.panel(lines, width, TINT, flow.HAIRLINE, 3 if blocks else 5)
    return blocks


def _provenance(report: Report, width: float) -> list[Block]:
    if not report.program:
        return []
    models, seen = report.content.models, review_words.extent(report.agreed)
    said = (
        f"The reviewer looked at {seen}, and agreed." if seen else "",
        f"Made with {report.program}.",
        f"Proposals came from the {plural(len(models), 'model')} {'; '.join(models)}." if models else "",
    )
    return row((0, width, " ".join(filter(None, said)), SMALL), gap=3)


def _karyotype(content: Content, width: float) -> list[Block]:
    room, text = width - 2 * INSET, content.karyotype
    lines = row((INSET, room, f"Karyotype (ISCN {content.record.edition})", replace(HEADING, size=3)))
    if not (text or content.record.karyotype) and any(cell.by_size for cell in content.karyograms):
        lines = row((INSET, room, "Chromosome number", replace(HEADING, size=3)))
        style = replace(STRONG, size=5) if content.numbers else replace(WARNING, size=4)
        lines += row(
            (
                INSET,
                room,
                chromosome_numbers(content.numbers) or "No result yet: no cell has been reviewed.",
                style,
            )
        )
    elif text:
        size = min(max(0.99 * room / text_width(text, 1, True), 4), 6.4)
        lines += row((INSET, room, broken(text, room, size), Style(size, bold=True)))
    else:
        why = "the karyotype is not valid ISCN" if content.record.karyotype else "no cell has been reviewed"
        lines += row((INSET, room, f"No result yet: {why}.", replace(WARNING, size=4)))
    return flow.panel(lines, width, TINT, ACCENT, 6)


def _method(content: Content, width: float) -> list[Block]:
    stains = [STAIN_NAMES[stain] for stain in content.stains] + [assay_of(content.record).stain]
    facts = {
        "Cells counted": str(content.counts.counted),
        "Cells analysed": str(content.counts.analysed),
        "Cells karyotyped": str(content.counts.karyotyped),
        "Band level": content.band_level or NOTHING,
        "Stain": ", ".join(filter(None, stains)) or NOTHING,
    }
    step, strong = (width - INSET) / len(facts), replace(STRONG, size=3.9)
    labels = ((INSET + n * step, step, label, LABEL) for n, label in enumerate(facts))
    values = ((INSET + n * step, step, value, strong) for n, value in enumerate(facts.values()))
    return row(*labels, gap=3.5, keep=True) + row(*values)


def _section(heading: str, texts: list[str], width: float) -> list[Block]:
    body = [block for text in texts for block in row((0, width, text, PROSE), gap=1)]
    return row((0, width, heading, HEADING), gap=5.5, keep=True) + body if body else []


def _signatures(report: Report, width: float) -> list[Block]:
    half = (width + GUTTER) / 2
    room = half - GUTTER

    def name(left: float, signature: Signature | None) -> flow.Column:
        return (
            (left, room, signature.name, replace(STRONG, size=3.9))
            if signature
            else (left, room, "Not signed", WARNING)
        )

    def role(left: float, title: str, signature: Signature | None) -> flow.Column:
        return left, room, f"{title} · signed {stamp(signature.time)}" if signature else title, LABEL

    def underline(painter: QPainter) -> None:
        for left in (0, half):
            painter.fillRect(QRectF(left, 0, room, 0.25), ACCENT)

    return [
        *row(name(0, report.analyst), name(half, report.reviewer), gap=10, keep=True),
        Block(0.25, underline, 0.6, True),
        *row(role(0, "Analyst", report.analyst), role(half, "Reviewer", report.reviewer), gap=0.8),
        *row((0, width, report.letterhead.small_print, replace(SMALL, align=None)), gap=5),
    ]
