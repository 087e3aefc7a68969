"""A vocabulary is a family of sets, with the basic inequalities that stay inside it.

Any two sets whose union and intersection are in the family give an inequality. These are more
than the elemental ones, and are what a run of elemental steps merges into by the chain rule.
"""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from iprove.cone.lattice import distinct_rows
from iprove.cone.quotient import Masks, Quotient
from iprove.cone.rows import Array
from iprove.kernel.certificate import Proof
from iprove.kernel.meter import Meter
from iprove.kernel.symmetry import movers_of, orbit
from iprove.model.forms import Form, Measure, combine, entropy, information
from iprove.model.numbers import Rational
from iprove.model.problem import Problem
from iprove.model.sets import Mask, closure

MAX_PAIRS = 1_500_000
MAX_MEASURES = 20_000


def rules_of(proof: Proof) -> list[tuple[Mask, Mask]]:
    return [(step.measure.given, step.measure.groups[0]) for step in proof.dependencies]


class Vocabulary:
    """It is closed under the dependencies and the symmetries of a proof, whose steps it ignores."""

    def __init__(self, problem: Problem, identities: Proof, keys: Iterable[int]) -> None:
        size, self._meter = len(problem.variables), Meter()
        self.rules = rules_of(identities)
        self._movers = movers_of(identities.symmetries, size, len(problem.reals), self._meter)
        self._quotient = Quotient(size, self.rules, (1 << i for i in range(size)), ())
        self.representatives: list[Mask] = []
        self.sets: dict[Mask, int] = {}  # each with the place of its representative
        self._term = cache(self._reduced_key)
        self.add([0, *keys])

    def add(self, keys: Iterable[int]) -> None:
        for key in keys:
            if key >= 0 and (closed := closure(key, self.rules)) not in self.sets:
                place = len(self.representatives)
                self.sets.update(dict.fromkeys(orbit(closed, self._movers, self._meter), place))
                self.representatives.append(closed)
                self._term.cache_clear()

    def reduced(self, form: Form) -> Form | None:
        """Return the form in the representatives, or None if it names a set outside the family."""
        terms: list[tuple[Rational, Form]] = []
        for key, coefficient in form.items():
            if (term := self._term(key)) is None:
                return None
            terms.append((coefficient, term))
        return combine(terms)

    def widen(self, count: int) -> None:
        """Add the sets that would each complete the most inequalities."""
        quadruples, places = self._pairs()
        missing = places[:, 2:] < 0
        alone = missing.sum(axis=1) == 1
        sets, votes = np.unique(quadruples[:, 2:][alone][missing[alone]], return_counts=True)
        goal = len(self.representatives) + count
        for mask in sets[np.argsort(-votes, kind="stable")].tolist():
            if len(self.representatives) >= goal or not self.is_small:
                break
            self.add([mask])

    @property
    def is_small(self) -> bool:
        return len(self.representatives) * len(self.sets) * self._pair_cost <= MAX_PAIRS

    def measures(self) -> Iterator[Measure]:
        quadruples, places = self._pairs()
        inside = (places >= 0).all(axis=1)
        quadruples, places = quadruples[inside], places[inside]
        places[:, :2].sort(axis=1)
        for a, b, _, meet in quadruples[distinct_rows(places)[:MAX_MEASURES]].tolist():
            if a == meet:
                yield entropy(b & ~a, a)
            else:
                left, right = sorted([a & ~meet, b & ~meet], key=lambda side: side & -side)
                yield information(left, right, meet)

    def _reduced_key(self, key: int) -> Form | None:
        if key <= 0:
            return {max(orbit(key, self._movers, self._meter)): 1}
        if (place := self.sets.get(closure(key, self.rules))) is None:
            return None
        return {self.representatives[place]: 1} if place else {}

    @property
    def _pair_cost(self) -> int:
        return 1 if self._quotient.size < 63 else 20

    def _pairs(self) -> tuple[Masks, Array]:
        """Return rows (a, b, union, intersection) with b not inside a, and their places or -1."""
        quotient = self._quotient
        ordered = sorted(self.sets)
        sets, numbers = quotient.masks(ordered), np.array([self.sets[mask] for mask in ordered])
        firsts = self.representatives[: max(1, MAX_PAIRS // self._pair_cost // len(sets))]
        a, b = (side.ravel() for side in np.meshgrid(quotient.masks(firsts), sets, indexing="ij"))
        kept = (b & ~a) != 0
        a, b = a[kept], b[kept]
        quadruples = np.stack([a, b, quotient.close(a | b), a & b], axis=1)
        found = np.searchsorted(sets, quadruples).clip(max=len(sets) - 1)
        return quadruples, np.where(sets[found] == quadruples, numbers[found], -1)
