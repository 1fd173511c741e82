import numpy as np
import pytest
from hypothesis import given

from tests.xuhogg.scenes import figure, masks
from xuhogg.people import find_people
from xuhogg.regions import find_regions


@pytest.mark.parametrize("gap", [1, 3, 5])
@pytest.mark.parametrize("cut", [[23], [40], [65], [23, 65]], ids=["head", "waist", "feet", "both"])
def test_parts_cut_off_by_a_few_pixels_make_one_person(cut, gap):
    mask = figure(50)
    for row in cut:
        mask[row : row + gap] = False
    (person,) = find_people(mask)
    assert person.box == (41, 15, 18, 60)
    assert len(find_regions(person.mask)) == 1


def test_two_people_abreast_stay_two():
    assert [p.box for p in find_people(figure(50) | figure(71))] == [
        (41, 15, 18, 60),
        (62, 15, 18, 60),
    ]


def test_specks_and_distant_scraps_are_left_out():
    mask = figure(50)
    mask[12, 48:52] = mask[85:90, 45:50] = True
    (person,) = find_people(mask)
    assert person.area == figure(50).sum()


@given(masks())
def test_every_person_is_one_region(mask):
    for person in find_people(np.kron(mask, np.ones((2, 2), dtype=bool))):
        assert len(find_regions(person.mask)) == 1
