"""Templates, failed studies, and interpretations that no longer fit."""

from dataclasses import replace

import pytest

from karyodesk.model import checks, interpretation
from karyodesk.model.interpretation import Templates
from karyodesk.model.record import OutsideResult
from karyodesk.model.report import compose
from karyodesk.model.template import Template
from tests.cases import FEMALE, NORMAL, case_of, reviewed

TRISOMIC = [*NORMAL, "21"]


def written(case, **fields):
    return replace(case, record=replace(case.record, **fields))


def with_template(case):
    best, *_ = interpretation.fitting(Templates().templates, interpretation.facts(case))
    return replace(case, record=interpretation.take(case, best))


def open_checks(case, word="interpretation"):
    return [check for check in checks.of_case(case) if word in check.kind and check.is_open]


def showing(case, labels):
    return replace(case, cells=case_of(reviewed(labels), reviewed(labels)).cells)


@pytest.fixture
def normal():
    return with_template(case_of(reviewed(), reviewed()))


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"karyotype": "46,XX"}, "Normal"),
        ({"karyotype": "46,XX,9qh+", "specimen": "Bone MARROW"}, "Normal, marrow"),
        ({"karyotype": "47,XX,+21", "specimen": "Peripheral blood"}, "Trisomy 21, blood"),
        ({"karyotype": "47,XX,+21", "specimen": "Bone marrow"}, "Abnormal"),
        ({"karyotype": "46,XX/46,XY"}, "Abnormal"),
        ({"karyotype": "46,XY,t(9;22)(q34;q11.2)[18]/46,XY[2]"}, "Philadelphia translocation"),
        ({"karyotype": "46,XX", "failure": "too_few"}, "No result"),
    ],
)
def test_the_template_follows_the_specimen_and_the_result(fields, name):
    case = with_template(case_of(**fields))
    assert case.record.template.template.name == name and "{" not in case.record.interpretation
    assert not open_checks(case)


def test_a_gain_of_2_is_not_one_of_21():
    now = interpretation.facts(case_of(karyotype="47,XX,+21"))
    assert not interpretation.fits(Template("a", "abnormal", "b", change="+2"), now)


@pytest.mark.parametrize("labels", [TRISOMIC, FEMALE])
def test_a_normal_text_cannot_be_signed_under_another_result(normal, labels):
    assert normal.record.interpretation.startswith("Normal male karyotype.")
    changed = showing(written(normal, interpretation=f"{normal.record.interpretation} More."), labels)
    [check] = open_checks(changed)
    assert (check.kind, check.reasons) == ("outdated_interpretation", ())
    assert not open_checks(with_template(changed))


def test_a_reworded_or_typed_text_must_be_read_again(normal):
    for case in (
        written(normal, interpretation="Männlich, unauffällig."),
        written(normal, interpretation="Normal male karyotype", template=None),
    ):
        assert not open_checks(case)
        [check] = open_checks(case := showing(case, TRISOMIC))
        settled = replace(case, record=checks.settle(case.record, check, "reread"))
        assert not open_checks(settled) and open_checks(showing(settled, [*NORMAL, "18"]))


def test_an_abnormal_result_from_elsewhere_questions_a_normal_text(normal):
    array = OutsideResult("Microarray", "arr 22q11.21×1", abnormal=False)
    assert not open_checks(written(normal, outside=(array,)))
    assert open_checks(written(normal, outside=(replace(array, abnormal=True),)))


def test_a_failed_study_has_no_normal_word_or_picture(normal):
    failed = written(normal, failure="too_few", patient="Test Patient", karyotype="46,XY")
    content = compose(failed)
    assert (content.karyotype, content.karyograms, content.mosaicism_excluded) == ("", (), None)
    for text in (normal.record.interpretation, "Few cells. No abnormalities seen."):
        [check] = open_checks(written(failed, interpretation=text), "")
        assert not check.reasons
    assert not open_checks(with_template(failed), "")


def test_a_failure_does_not_hide_an_abnormal_cell():
    case = case_of(reviewed(TRISOMIC), reviewed(), failure="too_poor")
    [check] = open_checks(case, "failure_hides")
    settled = replace(case, record=checks.settle(case.record, check, "too_poor"))
    assert compose(settled).limitations == [
        "47,XY,+21 was suspected, and the cells were too poor to confirm it."
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"), [("", "a", "name"), ("a", "-", "text"), ("a", "{age}", "age")]
)
def test_a_bad_template_is_refused(name, text, cause):
    with pytest.raises(ValueError, match=cause):
        Templates((Template(name, "normal", text),))
