"""From scenes to targets, and from the shipped net's outputs to people."""

import numpy as np
import pytest
from hypothesis import given

import xuhogg
from labkit.boxes import iou
from tests.xuhogg.detector.test_gradients import seeds
from tests.xuhogg.scenes import iou as mask_iou
from xuhogg.detector import DEFAULT_DETECTOR, outputs
from xuhogg.detector.suppression import suppress
from xuhogg.detector.targets import make_targets
from xuhogg.spline import fill_spline
from xuhogg.synthetic import Camera, Film, Walker
from xuhogg.synthetic.scenes import random_scene, random_stock


@given(seeds)
def test_a_box_survives_its_code(rng):
    boxes, cells = rng.uniform(10, 100, (5, 4)), rng.uniform(0, 100, (5, 2))
    np.testing.assert_allclose(
        outputs.decode_boxes(outputs.encode_boxes(boxes, cells), cells), boxes
    )


def test_a_suppressed_box_suppresses_nothing():
    chain = np.array([[0, 0, 10, 10], [3, 0, 10, 10], [6, 0, 10, 10]], float)
    groups = suppress(chain, np.array([0.9, 0.8, 0.7]), 0.5)
    assert [group.tolist() for group in groups] == [[0, 1], [2]]


def test_every_target_describes_somebody_in_the_scene():
    rng = np.random.default_rng(0)
    stock, described = random_stock(rng, people=12), 0
    for _ in range(20):
        scene = random_scene(rng, stock, (120, 99))
        wanted, _, describes = make_targets(scene)
        cells = np.nonzero(describes)
        boxes = outputs.decode_boxes(wanted[cells][:, outputs.BOX], outputs.cell_centres(*cells))
        assert (iou(boxes, scene.boxes).max(axis=1, initial=0) > 0.999).all()
        described += len(boxes)
    assert described > 40


@pytest.mark.parametrize("height, width", [(100, 150), (300, 200), (1080, 1920)])
def test_a_walker_is_found_in_the_pictures_own_pixels(height, width):
    film = Film([Walker(frames=3)], Camera(height, width, zoom=3.5 * height / width))
    (person,) = xuhogg.detect(film[1])
    assert iou(person.box[None], film.boxes(1)[0][None]) > 0.6 and 0.5 <= person.score <= 1
    assert mask_iou(fill_spline(person.controls, (height, width)), film.silhouettes(1)[0]) > 0.6
    assert person.outline.shape[1] == 2


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (900, 2), (240, 320)])
def test_a_blank_picture_of_any_size_holds_nobody(shape):
    assert xuhogg.detect(np.full((*shape, 3), 128, np.uint8)) == []


@pytest.mark.parametrize("image", [np.zeros((9, 9, 3)), np.zeros((9, 9), np.uint8)])
def test_a_picture_of_another_kind_is_refused(image):
    with pytest.raises(ValueError, match="need an RGB image, uint8"):
        xuhogg.detect(image)


def test_the_shipped_weights_are_under_a_megabyte():
    assert DEFAULT_DETECTOR.stat().st_size < 1_000_000
