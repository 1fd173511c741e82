"""The Hungarian method: pair rows with columns so that the pairs' costs add up to the least."""

import numpy as np


def hungarian(cost: np.ndarray) -> np.ndarray:
    """The column given to each row, (n,), for finite costs (n, m) with n ≤ m.

    Rows join one at a time, each by the cheapest chain of swaps that ends at a free column.
    Prices u and v keep cost − u − v at 0 or above, so Dijkstra's search can find that chain.
    """
    n, m = cost.shape
    u, v = np.zeros(n), np.zeros(m)
    column_of, row_of = np.full(n, -1), np.full(m, -1)
    for new in range(n):
        distance, came_from, done = np.full(m, np.inf), np.zeros(m, int), np.zeros(m, bool)
        i, so_far = new, 0.0
        while i >= 0:
            through_i = so_far + cost[i] - u[i] - v
            shorter = ~done & (through_i < distance)
            distance[shorter], came_from[shorter] = through_i[shorter], i
            j = int(np.where(done, np.inf, distance).argmin())
            done[j], so_far, i = True, distance[j], row_of[j]

        u[new] += so_far
        taken = done & (row_of >= 0)
        u[row_of[taken]] += so_far - distance[taken]
        v[done] -= so_far - distance[done]

        while j >= 0:  # back along the chain, each row moves over to the column that it reached
            i = came_from[j]
            row_of[j], column_of[i], j = i, j, column_of[i]
    return column_of


def assign(cost: np.ndarray, limit: float) -> list[tuple[int, int]]:
    """Pairs (row, column) for costs of any shape, where having no partner costs a row `limit`."""
    if cost.shape[0] > cost.shape[1]:
        return sorted((i, j) for j, i in assign(cost.T, limit))
    columns = hungarian(np.minimum(cost, limit))
    return [(i, j) for i, j in enumerate(columns.tolist()) if cost[i, j] < limit]
