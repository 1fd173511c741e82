from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from labkit import images
from labkit.errors import InputError
from labkit.images import image_files, read_image

GREY = np.arange(0, 240, 10, dtype=np.uint8).reshape(4, 6)
RGB = np.dstack([GREY] * 3)


def test_natural_order_without_hidden_files(tmp_path):
    for name in ["10.png", "2.PNG", "1.png", ".DS_Store", "._1.png", "Thumbs.db"]:
        (tmp_path / name).touch()
    assert [file.name for file in image_files(tmp_path)] == ["1.png", "2.PNG", "10.png"]


@pytest.mark.parametrize("inner", ["img", "input"])
def test_data_set_folders_as_downloaded(tmp_path, inner):
    (tmp_path / inner).mkdir()
    (tmp_path / inner / "0001.jpg").touch()
    (tmp_path / "ROI.bmp").touch()
    assert image_files(tmp_path) == [tmp_path / inner / "0001.jpg"]


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("mode", ["L", "LA", "RGB", "RGBA", "P", "I;16"])
def test_every_kind_of_png_gives_the_same_upright_rgb(tmp_path, mode, orientation):
    image = Image.fromarray(GREY.astype(np.uint16) * 257 if mode == "I;16" else GREY).convert(mode)
    exif = Image.Exif()
    exif[0x0112] = orientation
    image.save(tmp_path / "é.png", exif=exif)
    Image.fromarray(RGB).save(tmp_path / "clean.png", exif=exif)
    with Image.open(tmp_path / "clean.png") as clean:
        assert np.array_equal(read_image(tmp_path / "é.png"), ImageOps.exif_transpose(clean))


def test_one_bit_and_cmyk(tmp_path):
    Image.fromarray(GREY > 100).save(tmp_path / "a.png")
    assert np.array_equal(read_image(tmp_path / "a.png"), (RGB > 100) * 255)
    Image.new("RGB", (8, 8), (200, 30, 90)).convert("CMYK").save(tmp_path / "a.jpg")
    assert read_image(tmp_path / "a.jpg")[0, 0] == pytest.approx([200, 30, 90], abs=3)


def test_an_image_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(images, "MAX_PIXELS", 20)
    Image.fromarray(GREY).save(tmp_path / "a.png")
    with pytest.raises(InputError, match="6x4 is over the limit"):
        read_image(tmp_path / "a.png")


@given(junk=st.binary(), keep=st.integers(0, 100))
def test_arbitrary_bytes_give_an_image_or_a_clear_error(tmp_path_factory, junk, keep):
    path = tmp_path_factory.getbasetemp() / "damaged.png"
    Image.fromarray(RGB).save(path)
    path.write_bytes(path.read_bytes()[:keep] + junk)
    with suppress(InputError):
        assert read_image(path).shape == RGB.shape
