"""Exercises of chapter 14, second half: who is who, and how well was it done?"""

import itertools
from collections.abc import Iterable

import numpy as np

from labkit.boxes import iou
from labkit.course import exercise
from xuhogg.tracking.assignment import assign
from xuhogg.tracking.metrics import Frame, match


def _forecasts_and_detections(rng: np.random.Generator, n: int) -> tuple:
    forecasts, found = (rng.integers(0, 20, (rows, 2)).astype(float) for rows in (n + 1, n + 2))
    return forecasts, rng.integers(2, 30, (n + 1, 2)).astype(float), found, rng.uniform(2, 6)


@exercise(
    "core",
    inputs=_forecasts_and_detections,
    hints=[
        "Build an array of shape (n, m, 2) that holds every difference, and sum its last axis.",
        "`found - forecasts[:, None]` has that shape, and `P[:, None] + R` broadcasts against it.",
    ],
)
def pair_costs(forecasts: np.ndarray, P: np.ndarray, found: np.ndarray, R: float) -> np.ndarray:
    """Return the cost, (n, m), of pairing each of n tracks with each of m detections.

    forecasts (n, 2) and found (m, 2) are places x, y. P (n, 2) holds each forecast's variance in
    x and in y. R is the variance of any detection, in either.
    """
    d = found - forecasts[:, None]
    S = P[:, None] + R  # the forecast and the detector err independently, so variances add
    return np.sum(d**2 / S + np.log(S), axis=2) / 2


pair_costs.mistake(
    "The term log S is missing, so a track that could be anywhere is cheap for every detection.",
    lambda f, P, found, R: pair_costs(f, P, found, R) - np.log(P + R).sum(axis=1)[:, None] / 2,
)
pair_costs.mistake(
    "The detector errs too: S is P + R.",
    lambda f, P, found, R: pair_costs(f, P, found, 0),
)
pair_costs.mistake(
    "P and R are variances already. Do not square them.",
    lambda f, P, found, R: pair_costs(f, P**2, found, R**2),
)


def _cost_matrix(rng: np.random.Generator, n: int) -> tuple:
    """The two small sizes each hold a trap, however the numbers fall."""
    if n == 1:  # the cheapest pair is not in the cheapest pairing
        cost = np.array([[1, 2], [3, 7]]) + rng.uniform(0, 0.9, (2, 2))
    elif n == 2:  # one good pair beats two poor ones
        cost = np.array([[1, 6, 30], [7, 20, 30]]) + rng.uniform(0, 0.9, (2, 3))
    else:
        cost = rng.uniform(0, 14, (5, 3) if n == 3 else (4, 5))
    return cost[:, rng.permutation(cost.shape[1])].round(1), 9.0


def _judge_pairs(result: Iterable, cost: np.ndarray, limit: float) -> str | None:
    """Any order will do, and so will any pairing that ties with the best."""

    def total(pairs: list[tuple[int, int]]) -> float:
        return sum(cost[pair] for pair in pairs) + limit * (len(cost) - len(pairs))

    pairs = [(i, j) for i, j in result]
    if not set(pairs) <= set(np.ndindex(cost.shape)):
        return "Each pair must be a row and a column of `cost`. Leave out a row with no partner."
    if any(len(set(side)) < len(pairs) for side in zip(*pairs)):
        return "A row or a column is in two pairs."
    yours, least = total([(int(i), int(j)) for i, j in pairs]), total(assign(cost, limit))
    if yours > least + 1e-9:
        return f"Your pairing costs {yours:.1f} in all, but there is one that costs {least:.1f}."
    return None


@exercise(
    "hard",
    inputs=_cost_matrix,
    judge=_judge_pairs,
    hints=[
        "A pairing gives each row a column, or −1 for none. Try them all, and keep the cheapest.",
        "`itertools.product(range(-1, m), repeat=n)` lists every such choice. Skip those that use "
        "a column twice.",
        "The total is the sum of the pairs' costs, plus `limit` for each row that chose −1.",
    ],
)
def cheapest_pairs(cost: np.ndarray, limit: float) -> list[tuple[int, int]]:
    """Return the pairs (row, column) of the least total cost, in any order.

    cost is (n, m), with n and m from 1 to 5. No row or column may be in two pairs. Each row that
    is in no pair adds `limit` to the total, and a column that is in none adds nothing.
    """
    n, m = cost.shape
    best, least = [], np.inf
    for columns in itertools.product(range(-1, m), repeat=n):  # −1 stands for no partner
        pairs = [(i, j) for i, j in enumerate(columns) if j >= 0]
        if len({j for _, j in pairs}) == len(pairs):
            total = sum(cost[pair] for pair in pairs) + limit * (n - len(pairs))
            if total < least:
                best, least = pairs, total
    return best


def _greedy(cost: np.ndarray, limit: float) -> list[tuple[int, int]]:
    pairs: list[tuple[int, int]] = []
    for i, j in sorted(np.ndindex(cost.shape), key=cost.__getitem__):
        if cost[i, j] < limit and all(i != row and j != column for row, column in pairs):
            pairs.append((i, j))
    return pairs


_GREEDY = "That is greedy matching. The cheapest pair need not be in the cheapest pairing."
cheapest_pairs.mistake(_GREEDY, _greedy)
cheapest_pairs.mistake(_GREEDY, lambda cost, limit: sorted(_greedy(cost, limit)))
cheapest_pairs.mistake(
    "Each row takes its own cheapest column, so two tracks can claim one detection.",
    lambda cost, limit: [(i, row.argmin()) for i, row in enumerate(cost) if row.min() < limit],
)
cheapest_pairs.mistake(
    "Dear pairs are dropped only after the search. Having no partner must be one of its choices.",
    lambda cost, limit: [pair for pair in cheapest_pairs(cost, 1000) if cost[pair] < limit],
)


def _histograms(rng: np.random.Generator, n: int) -> tuple:
    a, b = (rng.integers(0, 9, (rows, 2 * n + 1)).astype(float) for rows in (n + 1, n + 2))
    a[:, :2] += 1  # no histogram is empty, or all of one colour
    b[:, :2] += 1
    return a, b


def _shares(counts: np.ndarray) -> np.ndarray:
    return counts / counts.sum(axis=1, keepdims=True)


@exercise(
    "warm-up",
    inputs=_histograms,
    hints=[
        "Divide each row by its own sum. `keepdims=True` keeps the shapes in line.",
        "$\\sqrt{pq} = \\sqrt{p}\\,\\sqrt{q}$, so the sum over the colours is a matrix product.",
    ],
)
def clothes_likeness(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return Bhattacharyya's coefficient, (n, m), of each row of a (n, C) with each of b (m, C).

    A row counts one person's pixels in each of C colours. No row is all zeros.
    """
    p, q = a / a.sum(axis=1, keepdims=True), b / b.sum(axis=1, keepdims=True)
    return np.sqrt(p) @ np.sqrt(q).T


clothes_likeness.mistake(
    "Turn the counts into shares first, or a large person is like everybody.",
    lambda a, b: np.sqrt(a) @ np.sqrt(b).T,
)
clothes_likeness.mistake(
    "The root is missing, so a histogram is not even wholly like itself.",
    lambda a, b: _shares(a) @ _shares(b).T,
)
clothes_likeness.mistake(
    "Take the root of each colour's product, and add afterwards.",
    lambda a, b: np.sqrt(_shares(a) @ _shares(b).T),
)


def _truth_and_tracks(rng: np.random.Generator, n: int) -> tuple:
    """Each frame is written as ({person: x}, {track: x}). Boxes match if x differs by up to 6."""
    script: list[tuple[dict[int, int], dict[int, int]]] = [
        ({1: 0}, {7: 1, 8: 12}),  # a false box
        ({1: 2}, {}),  # a miss
        ({1: 4}, {9: 3, 8: 40}),  # a switch, across the gap
    ]
    if n >= 2:  # an old pair stays, though another box is closer; then a frame with nobody in it
        script += [({1: 6}, {5: 6, 9: 10}), ({1: 8}, {9: 8}), ({}, {8: 40})]
    if n >= 3:  # greedy matching finds only one of these two pairs
        script += [({2: 50, 3: 57}, {3: 52, 4: 45})]
        for people, tracks in script[:5]:
            for person in range(4, 2 + n):
                people[person] = 30 * person
                if rng.random() < 0.8:
                    number = 10 * person + int(rng.integers(2))
                    tracks[number] = 30 * person + int(rng.integers(-9, 10))
    y = rng.integers(20)

    def frame(places: dict[int, int]) -> Frame:
        numbers = rng.permutation(np.array(list(places), int))
        return numbers, np.array([(places[k], y, 20, 50) for k in numbers], float).reshape(-1, 4)

    return [frame(people) for people, _ in script], [frame(tracks) for _, tracks in script]


@exercise(
    "hard",
    inputs=_truth_and_tracks,
    hints=[
        "Keep a dictionary from each person to the last track that they had, and never empty it.",
        "In each frame, make a cost matrix: 1 − IoU where the IoU is at least 0.5, and `np.inf` "
        "elsewhere. When an old pair stays, set its row and its column to `np.inf`.",
        "`assign(cost, 1000)` pairs the rest. Every person outside a pair is a miss, and every "
        "track outside a pair is a false box.",
    ],
)
def mota(truth: list[tuple], tracks: list[tuple]) -> float:
    """Return 1 − (misses + false boxes + switches) / true boxes, counted over all the frames.

    Each list has, for each frame, a tuple of identities (n,) and boxes (n, 4); n may be 0.
    """
    last: dict[int, int] = {}  # the track that each person last had, however long ago
    errors = true_boxes = 0
    for (people, true), (numbers, boxes) in zip(truth, tracks):
        overlap = iou(true, boxes)
        cost, pairs = np.where(overlap >= 0.5, 1 - overlap, np.inf), []
        for i, j in np.ndindex(cost.shape):
            if last.get(people[i]) == numbers[j] and cost[i, j] < np.inf:
                pairs.append((i, j))
                cost[i], cost[:, j] = np.inf, np.inf
        pairs += assign(cost, 1000)  # so dear a limit makes as many pairs as there can be
        for i, j in pairs:
            errors += int(last.get(people[i], numbers[j]) != numbers[j])
            last[people[i]] = numbers[j]
        errors += (len(people) - len(pairs)) + (len(numbers) - len(pairs))
        true_boxes += len(people)
    return 1 - errors / true_boxes


def _faulty_mota(truth: list[Frame], tracks: list[Frame], fault: str) -> float:
    last: dict[int, int] = {}
    errors = 0
    for (people, true), (numbers, boxes) in zip(truth, tracks):
        before = [] if fault == "afresh" else [numbers == last.get(person) for person in people]
        now = {people[i]: numbers[j] for i, j in match(iou(true, boxes), before)}
        errors += len(people) + len(numbers) - 2 * len(now)
        if fault != "no switches":
            errors += sum(last.get(person, number) != number for person, number in now.items())
        last = now if fault == "forgets" else last | now
    return 1 - errors / sum(len(ids) for ids, _ in (tracks if fault == "divisor" else truth))


mota.mistake(
    "Switches are errors too. Remember the last track of each person.",
    lambda truth, tracks: _faulty_mota(truth, tracks, "no switches"),
)
mota.mistake(
    "Each frame is matched afresh. An old pair stays while its IoU is at least 0.5, even if "
    "another box is closer.",
    lambda truth, tracks: _faulty_mota(truth, tracks, "afresh"),
)
mota.mistake(
    "Only the frame before is remembered. A new number after a gap is a switch too.",
    lambda truth, tracks: _faulty_mota(truth, tracks, "forgets"),
)
mota.mistake(
    "Divide by the number of true boxes, not by the number of the tracker's.",
    lambda truth, tracks: _faulty_mota(truth, tracks, "divisor"),
)
