"""A check accepts any right answer, and says what is the matter with a wrong one."""

import numpy as np
import pytest

from labkit.course import Workbook
from labkit.course.checking import examine
from labkit.course.compare import difference, in_form_of
from tests.course.standards import run_cell
from tests.course.toy import exercises as toy

IMPORTS = "from tests.course.toy import exercises, pipeline\n"


def verdict(exercise, expression):
    return examine(exercise, run_cell(f"{IMPORTS}f = {expression}", "f"), seed=0)


@pytest.mark.parametrize(
    "expression",
    [
        "lambda old, new, keep: new + keep * (old - new)",
        "lambda M, H, a: [a * m + (1 - a) * h for m, h in zip(M, H)]",
        "lambda M, H, a: np.float32(a * M + (1 - a) * H)",
    ],
)
def test_any_right_answer_passes(expression):
    assert verdict(toy.memory_step, expression).state == "passed"


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("lambda M, H, a: M + a * (H - M)", "Hint: The weights are swapped."),
        ("lambda M, H, a: None", "`return` missing"),
        ("lambda M, H, a: -a * M - (1 - a) * H", "wrong sign"),
        ("lambda M, H, a: 2 * a * M + 2 * (1 - a) * H", "2 times"),
        ("lambda M, H, a: (a * M + (1 - a) * H)[:, None]", "shape (3, 1)"),
        ("lambda M, H, a: M / 0", "NaN or infinity"),
        ("lambda M, H, a: M[99]", "IndexError"),
        ("lambda M, H, a: __import__('sys').exit()", "SystemExit"),
        ("lambda M, H, a: 'M'", "array of numbers"),
        ("lambda M, H, a: np.add(a * M, (1 - a) * H, out=M)", "changes an array"),
        ("3", "should be a function"),
        ("pipeline.remember", "calls the package's"),
        ("lambda *given: next(map(pipeline.remember, *zip(given)))", "calls the package's"),
        ("exercises.memory_step", "calls the package's"),
        ("exercises.memory_step.solution", "calls the package's"),
    ],
)
def test_a_wrong_answer_is_explained(expression, words):
    result = verdict(toy.memory_step, expression)
    assert result.state == "wrong"
    assert words in result.reason


def test_the_failing_input_shown_is_the_smallest():
    reason = verdict(toy.memory_step, "lambda M, H, a: (a * M + (1 - a) * H)[:4]").reason
    assert "should have shape (5,)" in reason and "M = array(" in reason
    assert "Hint" not in reason


def test_a_runaway_list_does_not_bury_the_verdict():
    assert len(verdict(toy.memory_step, "lambda M, H, a: [0.5] * 100_000").reason) < 2000


def test_interrupting_an_endless_loop_shows_its_input():
    def interrupted(M, H, a):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt, match=r"still running on\n    argument 1 = array"):
        examine(toy.memory_step, interrupted)


def test_a_decimal_comma_is_named():
    assert "a comma" in examine(toy.memory_left, (0, 512)).reason


def test_a_result_takes_the_form_of_the_solution_and_keeps_its_values():
    model = np.zeros(1, bool), [np.zeros(1)], np.zeros(1, int)
    mask, (first, second), halves = in_form_of(model, [[0, 1], ([1 + 0j], [2]), [0.5]])
    assert mask.dtype == bool and mask.tolist() == [False, True]
    assert first.dtype == second.dtype == float and (first, second) == (1, 2)
    assert halves.tolist() == [0.5]


def test_inputs_are_fresh_each_time():
    assert len({examine(toy.memory_step, lambda M, H, a: M).reason for _ in range(2)}) == 2


def test_what_the_stub_imports_may_be_called():
    assert toy.two_steps.stub().startswith("from tests.course.toy.pipeline import remember\n")
    assert examine(toy.two_steps, run_cell(toy.two_steps.worked(), "two_steps")).state == "passed"


def test_a_wrong_gradient_goes_to_the_gradient_checker():
    reason = verdict(toy.unit_gradient, "lambda w, x: (np.tanh(w @ x) ** 2 - 1) * x").reason
    assert "sign" in reason.partition("The gradient checker says")[2]


def test_a_judge_accepts_the_other_right_answer_and_survives_nonsense():
    assert verdict(toy.normal, "lambda v: np.array([v[1], -v[0]])").state == "passed"
    assert "not normal" in verdict(toy.normal, "lambda v: v").reason
    assert "`return` missing" in verdict(toy.normal, "lambda v: None").reason


def test_a_question_has_stable_values_for_each_student():
    assert toy.memory_left.values("s1") == toy.memory_left.values("S1") == {"a": 0.8, "steps": 5}
    assert len({str(toy.memory_left.values(f"s{i}")) for i in range(30)}) > 10
    right = toy.memory_left(**toy.memory_left.values("s1"))
    assert examine(toy.memory_left, round(right, 3), "s1").state == "passed"
    assert examine(toy.memory_left, right, "s3").state == "wrong"
    assert "forgotten" in examine(toy.memory_left, 1 - right, "s1").reason


def test_differences_are_found_inside_tuples_and_dicts():
    W = np.arange(6.0).reshape(2, 3)
    assert difference([1, {"W": W.tolist()}], (1, {"W": W}), 1e-5) is None
    assert "[1]['W'] is the transpose" in difference((1, {"W": W.T}), (1, {"W": W}), 1e-5)
    assert "tuple of length 2" in difference(1, (1, 2), 1e-5)
    assert difference(1_000_001, 1_000_000, 1e-5) is not None


def test_hints_come_one_at_a_time(capsys):
    pytest.importorskip("IPython")
    workbook = Workbook("tests.course.toy")
    workbook.hint("memory_step")
    assert "1 - a" not in capsys.readouterr().out
    workbook.hint("memory_step")
    assert "1 - a" in capsys.readouterr().out
