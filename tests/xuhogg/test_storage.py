"""Model files."""

from dataclasses import replace

import numpy as np
import pytest

from labkit.archive import load_arrays
from labkit.errors import InputError
from tests.xuhogg import gaits
from xuhogg.bayes.uncertainty import error_bars, has_error_bars
from xuhogg.evaluation import evaluate
from xuhogg.storage import load_model, save_model

WALK = gaits.walk(20, seed=9)


@pytest.mark.parametrize("method", ["paper", "default"])
def test_a_loaded_model_forecasts_as_the_saved_one_did(method, tmp_path):
    model = gaits.trained(method)
    save_model(tmp_path / "m.npz", model)
    loaded = load_model(tmp_path / "m.npz")
    np.testing.assert_equal(evaluate(loaded, [WALK], 3), evaluate(model, [WALK], 3))
    if method == "default":
        np.testing.assert_allclose(error_bars(loaded, WALK), error_bars(model, WALK), rtol=1e-3)


def test_a_model_may_leave_its_posteriors_behind(tmp_path):
    model = gaits.trained("default")
    save_model(
        tmp_path / "m.npz", replace(model, predictor=replace(model.predictor, posteriors=[]))
    )
    assert not has_error_bars(load_model(tmp_path / "m.npz"))


@pytest.mark.parametrize("method", ["paper", "default"])
def test_damage_to_any_array_is_refused(method, tmp_path):
    path = tmp_path / "m.npz"
    save_model(path, gaits.trained(method))
    arrays = load_arrays(path)
    changes = [{name: array[1:] if array.ndim else "?"} for name, array in arrays.items()]
    changes += [{"inputs": arrays["inputs"] + 200}, {"state_deviation": np.zeros(17)}]
    for change in changes:
        np.savez(path, **arrays | change)
        with pytest.raises(InputError, match="m.npz: "):
            load_model(path)
