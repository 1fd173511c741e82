import numpy as np
import pytest

from xuhogg.synthetic import DIRECTIONS, Film, Light, Walker, gait, one_walk


@pytest.mark.parametrize("heading", DIRECTIONS.values())
def test_the_walker_goes_the_way_of_its_arrow_and_grows_as_it_nears(heading):
    film = one_walk(heading)
    first, last = film.boxes(0)[0], film.boxes(59)[0]
    dx, dy = last[:2] + last[2:] / 2 - first[:2] - first[2:] / 2
    right, away = np.cos(np.radians(heading)), np.sin(np.radians(heading))
    assert np.sign(round(dx / 60)) == np.sign(round(right, 3))
    assert np.sign(round(-dy / 30)) == np.sign(round(away, 3))
    assert np.sign(round((first[3] - last[3]) / 20)) == np.sign(round(away, 3))


def test_the_standing_foot_hardly_slides():
    phase = np.linspace(0.1, 0.45, 20)
    foot = [part[0] for part in gait.PARTS].index("left heel")
    assert np.ptp(gait.pose(phase)[:, foot, 1, 0] + gait.STRIDE * phase) < 0.04


def test_the_true_silhouette_is_what_was_painted():
    film = Film([Walker()], light=Light(shadow=1, noise=0))
    changed = np.abs(film[20] - film.background).max(axis=2) > 40
    truth = film.silhouettes(20)[0]
    assert (changed & truth).sum() / (changed | truth).sum() > 0.9


def test_a_frame_depends_only_on_its_number_and_the_seed():
    assert np.array_equal(one_walk(frames=4)[2], list(one_walk(frames=4))[2])
    assert not np.array_equal(one_walk(seed=1)[2], one_walk(seed=2)[2])
