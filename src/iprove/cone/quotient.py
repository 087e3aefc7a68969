"""Sets may share one column if they have the same closure, or lie in one orbit.

Besides the dependencies, closure uses this: if every joint entropy in the problem that has y also
has x, then y may as well include x. That needs no step in a proof, because the union of two sets
closed in this way is closed in this way too.
"""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, partial, reduce
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from iprove.kernel.certificate import Permutation
from iprove.model.errors import LimitReached
from iprove.model.orbits import orbit
from iprove.model.sets import Mask, meeting, members, spread

Masks: TypeAlias = NDArray[Any]

MAX_ORDER = 2000  # larger groups are not listed, and need a table of every set
MAX_TABLE_VARIABLES = 22
_QUICK_TABLE_VARIABLES = 14
_MOST_WIDE_ENTRIES = 8_000_000  # about 25 bytes each, where a set is no machine integer
STRETCH = 11  # the bits of a mask that one table looks up


class Quotient:
    def __init__(
        self,
        size: int,
        dependencies: Iterable[tuple[Mask, Mask]],
        named: Iterable[Mask],
        symmetries: Sequence[Permutation],
    ) -> None:
        """`named` has every set whose entropy the problem mentions, outside the dependencies."""
        self.size, self.symmetries = size, list(symmetries)
        self.dtype = np.int64 if size < 63 else object
        merged: dict[Mask, Mask] = {}
        named = set(named)
        for determinant, dependent in dependencies:
            merged[determinant] = merged.get(determinant, 0) | dependent
            named |= {determinant, determinant | dependent}
        for variable, included in enumerate(self._inclusions(named)):
            if included != 1 << variable:
                merged[1 << variable] = merged.get(1 << variable, 0) | included
        self.rules = list(merged.items())

    def masks(self, sets: Iterable[Mask]) -> Masks:
        return np.array(list(sets), dtype=self.dtype)

    def close(self, masks: Masks) -> Masks:
        if not self.rules:
            return masks
        if self.size <= _QUICK_TABLE_VARIABLES:
            closed: Masks = self._closures[masks]
            return closed
        return self._close(masks.ravel()).reshape(masks.shape)

    def representative(self, closed: Masks) -> Masks:
        """Return the least set in each closed set's orbit."""
        if not self.symmetries:
            return closed
        if len(self.orbit_table):
            least: Masks = self.orbit_table[closed]
            return least
        distinct, inverse = np.unique(closed, return_inverse=True)
        parts = np.array_split(distinct, 1 + len(distinct) * len(self.elements or ()) // 200_000)
        least = np.concatenate([self.images(part).min(axis=1) for part in parts])
        return least[inverse].reshape(closed.shape)

    def images(self, masks: Masks) -> Masks:
        """Return a row for each set, with its image under every element of a listed group."""
        return _united(masks, self.element_tables)

    def orbits(self, masks: Masks) -> tuple[Masks, Masks]:
        """Return every image of the sets, in order, each with the place of a set that has it."""
        images = self.images(masks) if self.symmetries else masks[:, None]
        distinct, firsts = np.unique(images, return_index=True)
        return distinct.astype(self.dtype), firsts // images.shape[1]

    @cached_property
    def elements(self) -> list[tuple[int, ...]] | None:
        return group_elements([symmetry.variables for symmetry in self.symmetries], self.size)

    def _inclusions(self, named: set[Mask]) -> list[Mask]:
        included = [(1 << self.size) - 1] * self.size
        for mask in named:
            for variable in members(mask):
                included[variable] &= mask
        # The symmetries must respect closure, so the images of named sets count too.
        before = None
        while self.symmetries and before != included:
            before = list(included)
            for symmetry in self.symmetries:
                moved = cache(partial(spread, images=[1 << image for image in symmetry.variables]))
                for variable, image in enumerate(symmetry.variables):
                    included[image] &= moved(included[variable])
        return included

    def _close(self, masks: Masks) -> Masks:
        closed, active = masks.copy(), np.arange(len(masks))
        while len(active):
            before = closed[active]
            closed[active] = after = self._apply_rules(before)
            active = active[(after != before) & (after != (1 << self.size) - 1)]
        return closed

    def _apply_rules(self, masks: Masks) -> Masks:
        """Apply each rule once, 64 at a time: look up which are blocked, then what the rest add."""
        for blockers, additions in self._rule_tables:
            masks = masks | _united(~_united(~masks, blockers), additions)
        return masks

    @cached_property
    def _rule_tables(self) -> list[tuple[list[Masks], list[Masks]]]:
        tables = []
        for start in range(0, len(self.rules), 64):
            determinants, dependents = zip(*self.rules[start : start + 64], strict=True)
            needing = [meeting(1 << variable, determinants) for variable in range(self.size)]
            tables.append((_tables(np.array(needing, np.uint64)), _tables(self.masks(dependents))))
        return tables

    @cached_property
    def _closures(self) -> Masks:
        """Apply one round of the rules to every set, and repeat that map until it is still."""
        closed = self._apply_rules(np.arange(1 << self.size))
        while not np.array_equal(again := closed[closed], closed):
            closed = again
        return closed

    @cached_property
    def orbit_table(self) -> Masks:
        """This has every set's representative, or is empty where those come from `images`."""
        if not self.symmetries or (self.size > _QUICK_TABLE_VARIABLES and self.elements):
            return np.zeros(0, np.int64)
        if self.size > MAX_TABLE_VARIABLES:
            raise LimitReached(
                f"a symmetry group of more than {MAX_ORDER:,} elements "
                f"may act on at most {MAX_TABLE_VARIABLES} variables"
            )
        least = np.arange(1 << self.size, dtype=np.int32)
        moves = [_united(least, _permuting([s.variables]))[:, 0] for s in self.symmetries]
        before = None
        while before is None or not np.array_equal(before, least):
            before = least
            for move in moves:
                least = np.minimum(least, least[move])
            least = least[least]
        return least.astype(np.int64)

    @cached_property
    def element_tables(self) -> list[Masks]:
        """These have a column for each element, or for each generator of a group not listed."""
        return _permuting(self.elements or [symmetry.variables for symmetry in self.symmetries])


def group_elements(
    generators: Sequence[tuple[int, ...]], size: int
) -> list[tuple[int, ...]] | None:
    """Return every permutation that the generators make, or None past `MAX_ORDER`."""
    every = orbit(tuple(range(size)), lambda p: [tuple([g[i] for i in p]) for g in generators])
    elements = list(islice(every, MAX_ORDER + 1))
    return elements if len(elements) <= MAX_ORDER else None


def _permuting(permutations: Sequence[tuple[int, ...]]) -> list[Masks]:
    size = len(permutations[0])
    dtype = np.int32 if size < 31 else np.int64 if size < 63 else object
    if dtype is object and size * len(permutations) * (size + 300) > _MOST_WIDE_ENTRIES:
        raise LimitReached(f"the symmetries of {size:,} variables need too much memory")
    return _tables(np.left_shift(1, np.array(permutations, dtype).T))


def _tables(images: Masks) -> list[Masks]:
    """For each stretch of a mask's bits, return the union of the images that each pattern picks."""
    tables = []
    for start in range(0, len(images), STRETCH):
        table = np.zeros_like(images[:1])
        for image in images[start : start + STRETCH]:
            table = np.concatenate([table, table | image])
        tables.append(table)
    return tables


def _united(masks: Masks, tables: list[Masks]) -> Masks:
    """Return the union of the images of each mask's members."""
    parts = (
        table[(masks >> STRETCH * number & len(table) - 1).astype(np.intp, copy=False)]
        for number, table in enumerate(tables)
    )
    return reduce(np.bitwise_or, parts)
