"""Compiled code closes a set, takes its representative, and finds that in a hash table."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from iprove.cone.quotient import STRETCH, Masks, Quotient
from iprove.cone.rows import Array
from iprove.engine.compiling import compiled, inlined

_PATTERNS = 1 << STRETCH


class Lattice(NamedTuple):
    """A lattice has a quotient's rules and tables as arrays. With no group, it has no tables."""

    determinants: Masks
    dependents: Masks
    elements: Masks
    orbits: Masks

    @classmethod
    def of(cls, quotient: Quotient) -> "Lattice":
        sides = (quotient.masks(rule[side] for rule in quotient.rules) for side in (0, 1))
        tables = quotient.element_tables if quotient.symmetries else [np.zeros((0, 0), np.int32)]
        return cls(next(sides), next(sides), np.concatenate(tables), quotient.orbit_table)

    @property
    def order(self) -> int:
        return max(self.elements.shape[1], 1)

    @property
    def work(self) -> float:
        """Return the work of finding one set."""
        rules, group = len(self.dependents), 0 if len(self.orbits) else self.elements.shape[1]
        work = 0.01 + rules / 2500 + group * self.elements.itemsize / 16_000
        return 400 * work if self.dependents.dtype == object else work

    def run(self, loop: Callable[..., Any], *arguments: Any) -> Any:
        """Sets that are too wide for a machine word take the same loop, not compiled."""
        is_wide = self.dependents.dtype == object
        return (loop.py_func if is_wide else loop)(self, *arguments)  # type: ignore[attr-defined]


class SetIndex(NamedTuple):
    """Each slot has a place in `sets`, or -1. Most are empty, so that a miss is quick."""

    sets: Masks
    slots: Array

    @classmethod
    def empty(cls, capacity: int, like: Masks) -> "SetIndex":
        slots = np.full(2 << capacity.bit_length(), -1, np.int32)
        return cls(np.zeros(capacity, like.dtype), slots)


@inlined
def closure(lattice: Lattice, mask: int) -> int:
    while True:
        grown = mask
        for rule in range(len(lattice.dependents)):
            grown |= lattice.dependents[rule] * (lattice.determinants[rule] & ~mask == 0)
        if grown == mask:
            return mask
        mask = grown


@inlined
def _line(mask: int, stretch: int) -> int:
    """Return the line of the elements' table for a stretch of the mask. Line 0 has zeros."""
    pattern = mask >> STRETCH * stretch & _PATTERNS - 1
    return pattern + _PATTERNS * stretch if pattern else 0


@inlined
def image(lattice: Lattice, mask: int, element: int) -> int:
    moved = 0
    for stretch in range((len(lattice.elements) + _PATTERNS - 1) // _PATTERNS):
        moved |= lattice.elements[_line(mask, stretch), element]
    return moved


@inlined
def least_image(lattice: Lattice, mask: int) -> int:
    if not len(lattice.elements):
        return mask
    if len(lattice.orbits):
        return lattice.orbits[mask]  # type: ignore[no-any-return]
    table = lattice.elements
    a, b, c = table[_line(mask, 0)], table[_line(mask, 1)], table[_line(mask, 2)]
    if len(table) <= 3 * _PATTERNS:
        least = a[0] | b[0] | c[0]
        for k in range(len(a)):
            least = min(least, a[k] | b[k] | c[k])
    elif len(table) > 6 * _PATTERNS:
        least = mask
        for k in range(len(a)):
            least = min(least, image(lattice, mask, k))
    else:
        d, e, f = table[_line(mask, 3)], table[_line(mask, 4)], table[_line(mask, 5)]
        least = a[0] | b[0] | c[0] | d[0] | e[0] | f[0]
        for k in range(len(a)):
            least = min(least, a[k] | b[k] | c[k] | d[k] | e[k] | f[k])
    return least  # type: ignore[no-any-return]


@inlined
def _slot_of(index: SetIndex, mask: int) -> int:
    """Return the slot that has the set, or else the one that it would get."""
    last = len(index.slots) - 1
    slot = (mask ^ mask >> 61 ^ mask >> 61 >> 61) * 0x1E3779B97F4A7C15 >> 40 & last
    while index.slots[slot] >= 0 and index.sets[index.slots[slot]] != mask:
        slot = slot + 1 & last
    return slot


@inlined
def place_of(index: SetIndex, mask: int) -> int:
    return index.slots[_slot_of(index, mask)]  # type: ignore[no-any-return]


@inlined
def admit(index: SetIndex, count: int, mask: int) -> int:
    """Return the set's place. One that is not among the first `count` is put just after them."""
    slot = _slot_of(index, mask)
    if index.slots[slot] < 0:
        index.slots[slot], index.sets[count] = count, mask
    return index.slots[slot]  # type: ignore[no-any-return]


@compiled
def enter(lattice: Lattice, index: SetIndex, count: int, masks: Masks, places: Array) -> int:
    """Find each set's place, adding it after the first `count`, and return the new count."""
    for k in range(len(masks)):
        mask = masks[k] if masks[k] < 0 else least_image(lattice, closure(lattice, masks[k]))
        place = admit(index, count, mask)
        places[k] = place
        if place == count:
            count += 1
    return count
