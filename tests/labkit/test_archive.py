import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit.archive import load_arrays, load_model, require, save_model
from labkit.errors import InputError

W = np.arange(6.0).reshape(2, 3)


def test_a_model_reads_back_under_its_own_name(tmp_path):
    save_model(tmp_path / "model", "marvin", {"W": W, "method": "paper"})
    arrays = load_model(tmp_path / "model", "marvin")
    assert np.array_equal(arrays.pop("W"), W) and arrays == {"method": "paper"}


@pytest.mark.parametrize(
    "arrays, cause",
    [
        ({"masks": W}, "not a model file; it holds masks"),
        ({"system": "xuhogg", "format_version": 1}, "a xuhogg model, not a marvin one"),
        ({"system": "marvin", "format_version": 2}, "newer version"),
        ({"system": "marvin", "format_version": 1, "W": W * np.nan}, "not finite"),
        ({"W": np.array([{}], object)}, "not a readable"),
    ],
)
def test_wrong_files_are_named(tmp_path, arrays, cause):
    np.savez(tmp_path / "m.npz", **arrays)
    with pytest.raises(InputError, match=f"m.npz: .*{cause}"):
        load_model(tmp_path / "m.npz", "marvin")


def test_a_diverged_model_is_not_saved(tmp_path):
    with pytest.raises(InputError, match="not finite"):
        save_model(tmp_path / "m.npz", "marvin", {"W": W + np.inf})
    assert not list(tmp_path.iterdir())


def test_a_huge_array_is_refused_from_its_header(tmp_path):
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive, archive.open("a.npy", "w") as file:
        np.lib.format.write_array_header_1_0(file, header)
    with pytest.raises(InputError, match="the limit is"):
        load_arrays(tmp_path / "a.npz")


@pytest.mark.parametrize("shapes", [{"V": (2, 3)}, {"W": (3, None)}, {"W": (2,)}, {"name": ()}])
def test_require_refuses_other_shapes_and_kinds(shapes):
    arrays = {"W": W, "name": np.array("text")}
    require("m.npz", arrays, {"W": (None, 3)})
    with pytest.raises(InputError, match="m.npz"):
        require("m.npz", arrays, shapes)


@given(junk=st.binary(min_size=1), at=st.integers(0, 600))
def test_arbitrary_bytes_give_the_true_weights_or_a_clear_error(tmp_path_factory, junk, at):
    path = tmp_path_factory.getbasetemp() / "damaged.npz"
    save_model(path, "marvin", {"W": W})
    good = path.read_bytes()
    path.write_bytes(good[:at] + junk + good[at + len(junk) :])
    with suppress(InputError):
        assert np.array_equal(load_model(path, "marvin")["W"], W)
