import matplotlib.pyplot as plt
import numpy as np
import pytest

from labkit import check_gradient
from labkit.gradient.table import print_gradcheck

W = np.arange(1.0, 7).reshape(2, 3)
ROW_MISSING = np.cos(W) * [[1], [0]]


def case(gradient, name="W"):
    def loss(p):
        return np.sin(p[name]).sum() + np.exp(p["b"])

    return loss, {"b": 1.0, name: W}, {"b": np.e, name: gradient}


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_text_names_the_parameter_the_mistake_and_the_worst_entry():
    text = str(check_gradient(*case(ROW_MISSING)))
    assert text.startswith("Gradient check FAILED for W.")
    assert "wrong only in row 1" in text
    assert "worst at W[1, 2]: analytic 0, numerical 0.96017029" in text


def test_names_stay_text():
    report = check_gradient(*case(ROW_MISSING, name="<img>$x^$"))
    assert "<img>" not in report._repr_html_() and "&lt;img&gt;$x^$[1, 2]" in report._repr_html_()
    report.plot_steps().canvas.draw()
    report.plot_entries().canvas.draw()


def test_the_error_dips_only_for_a_right_gradient():
    report = check_gradient(*case(ROW_MISSING))
    right, wrong = (report.plot_steps(name).axes[0].lines[0].get_ydata() for name in ("b", None))
    assert right.min() < 1e-9 < min(right[0], right[-1])
    assert wrong.min() > 0.5


def test_the_map_marks_the_wrong_entries():
    verdicts = check_gradient(*case(ROW_MISSING)).plot_entries().axes[2].images[0].get_array()
    assert verdicts.tolist() == [[1, 1, 1], [3, 3, 3]]


def test_one_wrong_entry_survives_in_the_map_of_a_large_parameter():
    x = np.random.default_rng(0).normal(size=(2, 110, 120))
    gradient = 2 * x
    gradient[1, 5, 7] = 0
    report = check_gradient(lambda p: np.sum(p["x"] ** 2), {"x": x}, {"x": gradient})
    assert (report.plot_entries().axes[2].images[0].get_array() == 3).sum() == 1


def test_there_is_nothing_to_plot_of_a_wrong_shape():
    with pytest.raises(ValueError, match="nothing to plot"):
        check_gradient(*case(W[0])).plot_entries("W")


def test_the_table_has_a_row_for_each_equation_and_parameter(capsys):
    assert print_gradcheck([("eq. 1", *case(np.cos(W))), ("eq. 2", *case(np.cos(W)))]) == 0
    rows = [line.split()[:3] for line in capsys.readouterr().out.splitlines()[1:5]]
    assert rows == [["eq.", number, name] for number in "12" for name in "bW"]


def test_the_table_shows_the_worst_case_and_fails_just_past_its_tolerance(capsys):
    gradients = [np.cos(W), np.cos(W) * (1 + 3e-7), np.cos(W)]
    assert print_gradcheck(("eq. 1", *case(gradient)) for gradient in gradients) == 1
    assert "3.0e-07" in capsys.readouterr().out.splitlines()[2]
