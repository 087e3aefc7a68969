"""Find basic inequalities that a family's point violates, on its own sets or with new ones.

A pair of sets whose union and intersection are both in the family is a row, and may be violated.
A pair that lacks one of them puts a ceiling on that set. The new set has a floor from each of its
subsets, and from each set that it crosses within the family. Where a floor is above a ceiling, the
point can't be extended, so the set joins, with the rows that say so.
"""

import numpy as np
from numpy.random import Generator

from iprove.cone.lattice import distinct_rows
from iprove.cone.quotient import Masks
from iprove.cone.rows import Array
from iprove.engine.compiling import compiled, inlined
from iprove.model.budget import Budget
from iprove.search.methods.growth.family import SetFamily
from iprove.search.methods.growth.lookup import (
    Lattice,
    SetIndex,
    admit,
    closure,
    least_image,
    place_of,
)
from iprove.search.methods.growth.sampling import Sampler

NOISE = 1e-4
# These are for each set that the family may hold.
_PAIRS, _NEW_SETS, _NEW_ROWS = 40, 0.14, 2
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 0.05, 0.5
_PARTNERS, _ROWS_A_BOUND = 400, 3


def cuts(family: SetFamily, size: float, random: Generator, budget: Budget) -> Masks:
    """Return new rows for a family of about this size."""
    lattice, index, heights = family.lattice, family.index(), family.heights
    sampler = Sampler(family, random)
    pairs, places = sampler.pairs(int(min(_PAIRS * size, 3 * len(family.sets) ** 2)))
    missing, counts = SetIndex.empty(len(pairs), family.sets), np.zeros(len(pairs), np.int32)
    slacks, (ceilings, above) = np.zeros(len(pairs), np.float32), _no_bounds(len(pairs))
    found = missing, counts, ceilings, above
    count = lattice.run(_cross, index, heights, pairs, heights[places], slacks, *found)
    budget.spend(500 + len(pairs) * (0.06 + 4 * lattice.work))
    violated = np.flatnonzero(slacks < -NOISE)
    violated = violated[distinct_rows(np.sort(pairs[violated] % (1 << 61), axis=1))]
    violated = violated[_most(-slacks[violated], _NEW_ROWS * size + 500, random)]

    # The sets that most pairs lack are the likeliest, and a small family needs no others.
    share = min(_FEWEST_CANDIDATES + size / 8000, _MOST_CANDIDATES)
    common = _most(counts[:count], share * size, random)
    sets, (depths, below) = missing.sets[common], _no_bounds(len(common))
    partners, owners = sampler.sets(_PARTNERS)
    lattice.run(_floors, index, heights, sets, partners, heights[owners], depths, below)
    budget.spend(len(sets) * len(partners) * lattice.work)
    overlaps = np.maximum(-depths[:, 0], 0) - ceilings[common, 0]
    merits = (np.maximum(overlaps, 0) + 10 * NOISE) * counts[common]
    best = np.argsort(-merits)[: min(int(_NEW_SETS * size) + 30, len(family.sets))]
    above, below = above[common[best]].ravel(), below[best]
    new, rank = np.nonzero(below >= 0)
    supports = np.stack([sets[best][new], partners[below[new, rank]]], axis=1)

    a, b = np.concatenate([pairs[violated], pairs[above[above >= 0]], supports]).T
    meet = a & b
    return np.stack([np.where(meet == a, b, a), np.where(meet == b, a, b), meet], axis=1)


def _most(values: Array, count: float, random: Generator) -> Array:
    """Return the places of some of the greatest values."""
    return np.argsort(-values * random.uniform(0.25, 1, len(values)))[: int(count) + 1]


def _no_bounds(count: int) -> tuple[Array, Array]:
    shape = count, _ROWS_A_BOUND
    return np.full(shape, np.inf, np.float32), np.full(shape, -1, np.int32)


@inlined
def _keep_least(values: Array, sources: Array, line: int, value: float, source: int) -> None:
    """Put the value among the few least on its line, which are distinct and in order."""
    for rank in range(_ROWS_A_BOUND):
        if value == values[line, rank]:
            return
        if value < values[line, rank]:
            value, values[line, rank] = values[line, rank], value
            source, sources[line, rank] = sources[line, rank], source


@compiled
def _cross(
    lattice: Lattice,
    index: SetIndex,
    heights: Array,
    pairs: Masks,
    sides: Array,
    slacks: Array,
    missing: SetIndex,
    counts: Array,
    ceilings: Array,
    sources: Array,
) -> int:
    """Give each pair its slack, or else the set that it lacks a ceiling. Return how many lack."""
    count = 0
    for k in range(len(pairs)):
        a, b = pairs[k, 0], pairs[k, 1]
        if a & b == a or a & b == b:
            slacks[k] = sides[k, 0] - sides[k, 1] if a & b == b else sides[k, 1] - sides[k, 0]
            continue
        meet, join = least_image(lattice, a & b), least_image(lattice, closure(lattice, a | b))
        low, high = place_of(index, meet), place_of(index, join)
        rest = sides[k, 0] + sides[k, 1] - heights[max(low, high)]
        if low >= 0 and high >= 0:
            slacks[k] = rest - heights[min(low, high)]
        elif low >= 0 or high >= 0:
            at = admit(missing, count, meet if low < 0 else join)
            if at == count:
                count += 1
            counts[at] += 1
            _keep_least(ceilings, sources, at, rest, k)
    return count


@compiled
def _floors(
    lattice: Lattice,
    index: SetIndex,
    heights: Array,
    sets: Masks,
    partners: Masks,
    own: Array,
    depths: Array,
    sources: Array,
) -> None:
    """Give each set its highest floors, negated, and the partners behind them."""
    for k in range(len(sets)):
        new = sets[k]
        for p in range(len(partners)):
            meet = new & partners[p]
            if meet == partners[p]:
                _keep_least(depths, sources, k, -own[p], p)
                continue
            low = -1 if meet == new else place_of(index, least_image(lattice, meet))
            if low >= 0:
                high = place_of(index, least_image(lattice, closure(lattice, new | partners[p])))
                if high >= 0:
                    _keep_least(depths, sources, k, own[p] - heights[low] - heights[high], p)
