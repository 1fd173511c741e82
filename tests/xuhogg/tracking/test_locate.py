"""Bodies, colours and the search for one walker among others."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.xuhogg.tracking.scenes import body_at, painted
from xuhogg.boundary import signed_area
from xuhogg.tracking import colours, locate
from xuhogg.tracking.body import CELLS, look_up, with_bulk
from xuhogg.tracking.colours import BACKGROUND, BANDS, COLOURS, UNKNOWN
from xuhogg.tracking.scenery import OPAQUE, Scenery

RED, BLUE = (180, 40, 40), (40, 60, 180)
WIDE = np.array([0.2, 0.2]) ** 2
seeds = st.integers(0, 2**32 - 1)


def layer(body, colour):
    """The body with the likelihoods of somebody in one colour, in a world of red and blue."""
    red, blue, own = (
        colours.count_colours(painted((body, c)), body, body.template) for c in (RED, BLUE, colour)
    )
    return body, colours.likelihoods(own, (red + blue).sum(axis=0))


def found_at(symbols, own, others):
    score = locate.scores(own[0].template, locate.gains(symbols, own, others))
    shift, variance = locate.posterior(score, WIDE)
    return own[0].moved(shift).centre, variance


@given(seeds)
def test_scores_are_the_literal_sum(seed):
    rng, shifts = np.random.default_rng(seed), len(locate.SHIFTS)
    template = rng.random((CELLS, CELLS)) < 0.3
    gain = rng.normal(size=(BANDS, CELLS + shifts - 1, CELLS + shifts - 1))
    i, j = rng.integers(shifts, size=2)
    terms = [gain[r * BANDS // CELLS, r + i, c + j] for r, c in np.argwhere(template)]
    assert locate.scores(template, gain)[i, j] == pytest.approx(np.mean(terms))


def test_with_a_gaussian_likelihood_the_posterior_is_kalmans():
    z, R, P = np.array([0.06, -0.03]), 0.04**2, np.array([0.05, 0.07]) ** 2
    squares = (locate.SHIFTS - z[0]) ** 2 + (locate.SHIFTS[:, None] - z[1]) ** 2
    mean, variance = locate.posterior(-squares / (2 * R) / locate.INDEPENDENT, P)
    np.testing.assert_allclose(mean, P / (P + R) * z, atol=1e-5)
    np.testing.assert_allclose(variance, P * R / (P + R), rtol=1e-3)


@given(st.floats(25, 90), st.floats(-0.2, 0.2), st.floats(-0.2, 0.2))
def test_a_walker_of_any_size_is_found(height, dx, dy):
    true = body_at(80, 60, height)
    centre, _ = found_at(painted((true, RED)), layer(true.moved(np.array([dx, dy])), RED), [])
    assert np.abs(centre - true.centre).max() < 0.04 * height


def test_colour_separates_two_who_overlap():
    near, far = body_at(80, 62), body_at(89, 58)
    symbols = painted((far, BLUE), (near, RED))
    centre, _ = found_at(symbols, layer(body_at(81, 58), BLUE), [layer(near, RED)])
    assert centre == pytest.approx(far.centre, abs=2)
    centre, _ = found_at(symbols, layer(body_at(88, 62), RED), [layer(far, BLUE)])
    assert centre == pytest.approx(near.centre, abs=2)


def test_a_hidden_walker_stays_at_the_forecast_and_is_no_surer():
    symbols = np.full((120, 160), UNKNOWN, np.uint8)
    centre, variance = found_at(symbols, layer(body_at(80, 60), RED), [])
    assert centre == pytest.approx([80, 60])
    assert variance.min() > 0.5 * WIDE[0]


def test_support_leaves_out_what_others_cover():
    body = body_at(80, 60)
    symbols = painted((body, RED))
    assert locate.support(body, [], symbols) > 0.9
    assert locate.support(body, [body], symbols) == 0
    assert locate.support(body_at(30, 60), [], symbols) == 0


def test_look_up_does_not_wrap_round_the_edges():
    image = np.arange(6).reshape(2, 3)
    values = look_up(image, np.array([-0.5, 1.5]), np.array([-0.1, 0, 2.9, 3]), outside=9)
    assert values.tolist() == [[9, 9, 9, 9], [9, 3, 5, 9]]


@given(st.floats(0.15, 0.35))
def test_bulk_changes_the_area_and_not_the_height(bulk):
    shape = body_at(0, 0).shape
    dressed = with_bulk(shape, bulk)
    assert signed_area(dressed) == pytest.approx(bulk)
    np.testing.assert_array_equal(dressed[:, 1], shape[:, 1])


@given(seeds)
def test_every_foreground_pixel_gets_a_colour(seed):
    rng = np.random.default_rng(seed)
    frame, mask = rng.choice(np.uint8([0, 60, 255]), (9, 11, 3)), rng.random((9, 11)) < 0.5
    symbols = colours.to_symbols(frame, mask)
    assert (symbols[mask] < COLOURS).all()
    assert (symbols[~mask] == BACKGROUND).all()


def test_scenery_is_learned_where_walkers_go_missing_and_forgotten_where_they_show():
    body, scenery = body_at(80, 60), Scenery((120, 160))
    whole = painted((body, RED))
    cut = whole.copy()
    cut[45:60] = BACKGROUND
    for _ in range(OPAQUE):
        scenery.learn(body, cut != BACKGROUND)
    for shown, expected in (cut, UNKNOWN), (whole, BACKGROUND):
        scenery.blank_out(shown.copy())
        empty = painted()
        scenery.blank_out(empty)
        assert (empty[50, 80], empty[65, 80]) == (expected, BACKGROUND)
