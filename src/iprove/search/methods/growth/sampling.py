"""Sets are drawn by their use in the family's proof, or because the problem names them."""

import numpy as np
from numpy.random import Generator

from iprove.cone.quotient import Masks
from iprove.cone.rows import Array
from iprove.engine.compiling import compiled
from iprove.search.methods.growth.family import SetFamily
from iprove.search.methods.growth.lookup import Lattice, closure, image, least_image

# No one choice suits every problem, so each round draws its own.
_POWERS = 0.2, 0.85  # of the weights, which gives light rows a chance
_NAMED_SHARES = 0.02, 0.1, 0.7


class Sampler:
    """What it returns are masks, which may be any image of a set, and the places of those sets."""

    def __init__(self, family: SetFamily, random: Generator) -> None:
        self._family, self._random = family, random
        self._power = random.uniform(*_POWERS)
        chances = family.totals(family.memories) ** self._power + 1e-9
        chances += 0.2 * chances.mean()
        chances[: family.fixed] += random.choice(_NAMED_SHARES) * chances.sum() / family.fixed
        chances[0] = 1e-30
        self._chances = chances * (family.sets >= 0)

    def sets(self, count: int) -> tuple[Masks, Array]:
        places = self._draw(self._chances, count)
        return images(self._family.lattice, self._family.sets[places], self._random), places

    def pairs(self, count: int) -> tuple[Masks, Array]:
        """Half are drawn apart. The others each have a row in use with the same third set."""
        family, (masks, places) = self._family, self.sets(count + count % 2)
        if len(family.corners):
            entries = self._draw(np.repeat(family.memories**self._power + 1e-9, 4), count // 2)
            others = entries ^ self._random.integers(1, 4, len(entries))
            owners = np.zeros(2 * len(entries), np.intp)
            near = owners.astype(masks.dtype)
            last = np.full(len(family.sets), -1)
            found = family.triples, family.corners.ravel(), entries, others, last, near, owners
            family.lattice.run(_neighbours, *found)
            masks, places = np.append(masks, near), np.append(places, owners)
        return masks.reshape(-1, 2), places.reshape(-1, 2)

    def _draw(self, chances: Array, count: int) -> Array:
        ends = np.cumsum(chances, dtype=float)
        ends = (ends * (count / ends[-1]) + self._random.uniform(0.01, 0.99)).astype(np.intp)
        places = np.repeat(np.arange(len(ends)), np.diff(ends, prepend=0))
        self._random.shuffle(places)
        return places


def images(lattice: Lattice, sets: Masks, random: Generator) -> Masks:
    """Return a random image of each set."""
    if not len(lattice.elements):
        return sets
    elements = random.integers(lattice.elements.shape[1], size=len(sets))
    lattice.run(_move, moved := sets.copy(), elements)
    return moved


@compiled
def _move(lattice: Lattice, sets: Masks, elements: Array) -> None:
    for k in range(len(sets)):
        sets[k] = image(lattice, sets[k], elements[k])


@compiled
def _neighbours(
    lattice: Lattice,
    triples: Masks,
    corners: Array,
    entries: Array,
    others: Array,
    last: Array,
    pairs: Masks,
    places: Array,
) -> None:
    """Pair the other corner of each entry with that of the last entry that had the same set.

    Under symmetries, each row is first moved so that this set is its representative.
    """
    order = lattice.elements.shape[1]
    for k in range(len(entries)):
        row, shared, other = entries[k] >> 2, entries[k] & 3, others[k] & 3
        join = closure(lattice, triples[row, 0] | triples[row, 1])
        mask = join if other == 2 else triples[row, min(other, 2)]
        if order:
            own = join if shared == 2 else triples[row, min(shared, 2)]
            least, element = least_image(lattice, own), k * 7919 % order
            for _ in range(order):
                if image(lattice, own, element) == least:
                    break
                element = element + 1 if element + 1 < order else 0
            mask = image(lattice, mask, element)
        pairs[2 * k], places[2 * k] = mask, corners[others[k]]
        before = last[corners[entries[k]]]
        if before >= 0:
            pairs[2 * k + 1], places[2 * k + 1] = pairs[before], places[before]
        last[corners[entries[k]]] = 2 * k
