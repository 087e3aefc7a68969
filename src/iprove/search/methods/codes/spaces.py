"""Variables hold subspaces of a small vector space, and a set of them has the rank of their span.

A subspace is stored as the bit mask of the lines that are orthogonal to it. The span of several
is then the AND of their masks, and its rank follows from a count of bits.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from iprove.cone.rows import Array
from iprove.kernel.certificate import Bit, Block, Code
from iprove.model.numbers import Rational
from iprove.model.sets import mask_of


@dataclass(frozen=True, eq=False)
class Alphabet(ABC):
    """These variables join by the AND of their masks. A code picks one for each; 0 is constant."""

    masks: Array

    @abstractmethod
    def rank(self, masks: Array) -> Array:
        """Return the entropy of the variable with each mask, in a unit that suits the alphabet."""

    @abstractmethod
    def block(self, code: tuple[int, ...], weight: Rational) -> Block: ...

    def spans(self, codes: Array, incidence: Array) -> Array:
        """Return the mask of the span for each code and each set, which is a row of `incidence`."""
        held = self.masks[codes]
        spans = np.full((len(incidence), len(codes)), self.masks[0])
        for variable in range(codes.shape[1]):
            spans[incidence[:, variable]] &= held[:, variable]
        return spans.T


@dataclass(frozen=True, eq=False)
class Space(Alphabet):
    """These are the subspaces of GF(prime)^dimension, which may have at most 64 lines."""

    prime: int
    dimension: int
    bases: list[tuple[tuple[int, ...], ...]]
    _rank_by_count: Array

    def rank(self, masks: Array) -> Array:
        ranks: Array = self._rank_by_count[np.bitwise_count(masks)]
        return ranks

    def block(self, code: tuple[int, ...], weight: Rational) -> Block:
        if self.dimension == 1:
            return Block(weight, (mask_of(i for i, held in enumerate(code) if held),), Bit())
        sources = [(held, vector) for held in dict.fromkeys(code) for vector in self.bases[held]]
        vectors = _in_own_basis([vector for _, vector in sources], self.prime)
        holders = tuple(
            mask_of(i for i, own in enumerate(code) if own == held) for held, _ in sources
        )
        return Block(weight, holders, Code(self.prime, vectors, ranks_only=self.prime > 2))


@cache
def space(prime: int, dimension: int) -> Space:
    every = product(range(prime), repeat=dimension)
    vectors = [vector for vector in every if next(filter(None, vector), 0) == 1]  # one on each line
    orthogonal = np.array(vectors) @ np.array(vectors).T % prime == 0
    lines = [mask_of(np.flatnonzero(row).tolist()) for row in orthogonal]
    found = [(1 << len(vectors)) - 1]
    bases: dict[int, tuple[tuple[int, ...], ...]] = {found[0]: ()}
    for mask in found:
        for line, vector in zip(lines, vectors, strict=True):
            if mask & line not in bases:
                bases[mask & line] = (*bases[mask], vector)
                found.append(mask & line)
    rank_by_count = np.zeros(len(vectors) + 1, dtype=np.float32)
    counts = (prime ** np.arange(dimension + 1) - 1) // (prime - 1)
    rank_by_count[counts] = np.arange(dimension, -1, -1)
    masks = np.array(found, dtype=np.min_scalar_type(found[0]))
    return Space(masks, prime, dimension, list(bases.values()), rank_by_count)


def _in_own_basis(vectors: list[tuple[int, ...]], prime: int) -> tuple[tuple[int, ...], ...]:
    """Rewrite the code so that the first independent vectors are the plain symbols."""
    rows, done = list(zip(*vectors, strict=True)), 0
    for source in range(len(vectors)):
        if pivot := next((row for row in rows[done:] if row[source]), None):
            rows[rows.index(pivot, done)] = rows[done]
            inverse = pow(pivot[source], -1, prime)
            pivot = tuple([x * inverse % prime for x in pivot])
            rows = [
                tuple([(x - row[source] * y) % prime for x, y in zip(row, pivot, strict=True)])
                for row in rows
            ]
            rows[done], done = pivot, done + 1
    return tuple(zip(*rows[:done], strict=True))
