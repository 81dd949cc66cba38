"""Maximum-weight matching on a sparse table.

SciPy has this too, and the tests check against it, but importing it takes longer than scoring a whole corpus.
"""

from collections.abc import Mapping
from heapq import heapify, heappop, heappush


def best_matching(weights: Mapping[int, Mapping[int, float]]) -> dict[int, int]:
    """Pair rows with columns one to one, for the greatest total of `weights[row][column]`, which are positive.

    The Hungarian method by shortest augmenting paths. A row may stay unpaired, which keeps each search local.
    """
    column_of: dict[int, int] = {}
    row_of: dict[int, int] = {}
    price: dict[int, float] = {}
    for start, edges in weights.items():
        favourite = max(edges, key=edges.__getitem__)
        if favourite not in row_of:
            column_of[start], row_of[favourite], price[favourite] = favourite, start, 0
            continue

        # The cheapest way to seat `start` ends at a free column, or with some row giving up its seat.
        least_loss: float = 0
        last_row, free_column = start, None
        reached: dict[int, tuple[float, int]] = {}
        frontier = [(price.get(column, 0) - weight, column, start) for column, weight in edges.items()]
        heapify(frontier)
        while frontier and frontier[0][0] < least_loss:
            loss, column, row = heappop(frontier)
            if column in reached:
                continue
            reached[column] = loss, row
            if column not in row_of:
                least_loss, last_row, free_column = loss, row, column
                break
            holder = row_of[column]
            unseated = loss + weights[holder][column] - price[column]
            if unseated < least_loss:
                least_loss, last_row = unseated, holder
            for other, weight in weights[holder].items():
                if other not in reached:
                    heappush(frontier, (unseated + price.get(other, 0) - weight, other, holder))

        for column, (loss, _) in reached.items():
            price[column] = price.get(column, 0) + least_loss - loss
        vacant = column_of.pop(last_row, None) if free_column is None else free_column
        while vacant is not None:
            row = reached[vacant][1]
            left = column_of.get(row)
            column_of[row], row_of[vacant] = vacant, row
            vacant = left
    return column_of
