"""The one master problem of column generation finds the best sum of blocks under linear givens.

Its multipliers put a price on the entropy of each set, and a pricer answers with blocks that are
cheap at those prices. Where a pricer can prove that there are none, its proof completes the
master's, as in Dantzig and Wolfe, Decomposition Principle for Linear Programs (1960).
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from iprove.cone.constraints import Constraint, capped
from iprove.cone.rows import Array, Rows
from iprove.kernel.certificate import Base, Bit, Block, Proof, Witness
from iprove.lp.highs import INFINITY, PRIMAL_SIMPLEX, Highs
from iprove.lp.program import value_at
from iprove.lp.scaling import as_float, in_floats, unit_of
from iprove.lp.solver import minimize
from iprove.model.forms import CONSTANT, Form, combine
from iprove.model.numbers import Logarithms, Number, Rational
from iprove.model.sets import Mask, holding, members, spread, union
from iprove.search.query import Query

Used: TypeAlias = list[tuple[Rational, Constraint]]

_FEW_COLUMNS = 24  # all of so few go to the exact LP, so that no rounding can hide one


class Ingredient(NamedTuple):
    """A column is a base held in one way, or in each of an orbit of ways. Its entropies are by
    place in the master's `sets`, and leave out zeros.
    """

    base: Base
    images: Sequence[tuple[Mask, ...]]
    entropies: dict[int, Number]


# A pricer proposes cheap columns. An exact one may instead prove that the prices are at least 0.
Pricer: TypeAlias = Callable[[Array], Iterable[Ingredient]]
Priced: TypeAlias = Generator[float, None, Iterable[Ingredient] | Proof]
ExactPricer: TypeAlias = Callable[[Form], Priced]


class Estimate(NamedTuple):
    """The master's solution in floats tells if the sum settles the query, or betters its point."""

    suffices: bool
    helps: bool
    weights: Array
    prices: Array  # of each set's entropy: a block helps if its total is negative


class Master:
    """Each block must itself meet all that the problem assumes besides these `givens`.

    In floats there is always an optimum: a given may be missed at the price `miss`, and the
    weights add up to at most `reach` times the largest constant.
    """

    def __init__(
        self, query: Query, givens: list[Constraint], reach: float = 1e4, miss: float = 1e4
    ) -> None:
        self.query, self.givens = query, capped(givens, query.cap)
        self.forms = [query.objective, *(given.form for given in self.givens)]
        self.columns: list[Ingredient] = []
        self._reach, self._miss, self._loaded = reach, miss, 0
        self._seen: set[frozenset[tuple[int, Number]]] = set()
        self._values: dict[int, dict[int, Number]] = {}
        uses: dict[Mask, list[tuple[int, Rational]]] = {}
        for row, form in enumerate(self.forms):
            for key in filter(lambda key: key > 0, form):
                uses.setdefault(key, []).append((row, form[key]))
        self.sets, self._uses = list(uses), list(uses.values())
        self._naming = holding(self.sets, len(query.problem.variables))

    def column(self, block: Block) -> Ingredient:
        """Return the block as a column, whatever its weight."""
        places = members(spread(union(block.holders), self._naming))
        if isinstance(block.base, Bit):
            return Ingredient(block.base, [block.holders], dict.fromkeys(places, 1))
        context = self.query.context
        point = context.point(context.witness(replace(block, weight=1)))
        entropies = {place: point.entropy(self.sets[place]) for place in places}
        return Ingredient(block.base, [block.holders], entropies)

    def is_new(self, column: Ingredient) -> bool:
        return bool(column.entropies) and frozenset(column.entropies.items()) not in self._seen

    def add(self, columns: Iterable[Ingredient]) -> bool:
        """Tell whether any of them is new."""
        before = len(self.columns)
        for column in columns:
            self.query.budget.poll()
            if self.is_new(column):
                self._seen.add(frozenset(column.entropies.items()))
                self.columns.append(column)
        return len(self.columns) > before

    def values(self, column: int) -> dict[int, Number]:
        """Return what a column adds to each of the `forms`, by their places."""
        if column not in self._values:
            totals = self._values[column] = {}
            for place, entropy in self.columns[column].entropies.items():
                for row, coefficient in self._uses[place]:
                    totals[row] = totals.get(row, 0) + coefficient * entropy
        return self._values[column]

    def generate(self, pricer: Pricer, rounds: int) -> None:
        """Add columns for as long as they help in floats, and then offer the best sum."""
        before, weights, helps = len(self.columns), np.zeros(0), True
        for _ in range(rounds):
            if (found := self.estimate()) is None:
                break
            weights, helps = found.weights, found.helps
            if (found.suffices and self.columns) or not self.add(pricer(found.prices)):
                break
        is_few = len(self.columns) <= _FEW_COLUMNS
        if (len(self.columns) > before or not before) and (helps or is_few):
            self.solve(None if is_few else np.flatnonzero(weights > 1e-12).tolist())

    def decide(self, pricer: ExactPricer, rounds: int) -> Generator[float, None, bool]:
        """Add columns at exact prices. Tell whether more rounds would have gone on."""
        for _ in range(rounds):
            if (found := self.solve()) is None or self.query.is_settled:
                return False
            value, used = found
            prices = left_over({} if value is None else self.query.objective, used)
            if isinstance(cheap := (yield from pricer(prices)), Proof):
                steps = [(weight, given.step) for weight, given in used if given.step]
                self.query.offer_proof(value, replace(cheap, steps=(*steps, *cheap.steps)))
            if isinstance(cheap, Proof) or not self.add(cheap):
                return False
        return True

    def solve(self, chosen: Sequence[int] | None = None) -> tuple[Rational | None, Used] | None:
        """Offer the best sum of the chosen columns, exactly. Return None if sums are unbounded.

        Else return the value, or None for no sum, with the weights on givens that show it.
        """
        forms = [{key: c for key, c in form.items() if key <= 0} for form in self.forms]
        signs: list[Form] = []
        for column in range(len(self.columns)) if chosen is None else chosen:
            values = self.values(column).items()
            exact = {row: value for row, value in values if not isinstance(value, Logarithms)}
            if len(exact) == len(values):
                signs.append({column + 1: 1})
                for row in filter(exact.get, exact):
                    forms[row][column + 1] = exact[row]
        rows = [(form, g.is_equation) for form, g in zip(forms[1:], self.givens, strict=True)]
        found = minimize(forms[0], rows + [(sign, False) for sign in signs], self.query.budget)
        if found.point is not None:
            if found.ray is not None:
                self.query.attained = None  # this point is of more use than a better one
                self.query.direction = self.witness(found.ray)
            self.query.offer_point(value_at(forms[0], found.point), self.witness(found.point))
        if found.weights is None:
            return None
        return found.value, [(w, self.givens[r]) for r, w in found.weights.items() if r < len(rows)]

    def witness(self, point: Form) -> Witness:
        """The point has the weight of column j at the key j + 1, and the reals at their own."""
        used = [(self.columns[key - 1], weight) for key, weight in sorted(point.items()) if key > 0]
        blocks = (Block(weight, held, c.base) for c, weight in used for held in c.images)
        reals = (point.get(~index, 0) for index in range(len(self.query.problem.reals)))
        return Witness(tuple(blocks), tuple(reals))

    def estimate(self) -> Estimate | None:
        """Solve in floats, from the last basis."""
        query, on_sets, highs = self.query, self.matrix[:, : len(self.sets)], self._highs
        if new := self.columns[self._loaded :]:
            entries = np.column_stack([self.entropies(new) @ on_sets.T, np.ones(len(new))])
            highs.add_columns(entries[:, 0], Rows.of_matrix(entries[:, 1:]))
            self._loaded = len(self.columns)
        if not highs.run():
            return None
        weights, multipliers = highs.solution()
        # The objective's constant is no obstacle where the sum can be scaled up.
        constant = self.matrix[0, -1]
        value = highs.value + (constant if self.matrix[1:, -1].any() else min(constant, 0))
        value = value if weights[: 2 * len(self.givens)].sum() < 1e-7 else INFINITY
        least, best = (
            INFINITY if known is None else as_float(known, unit_of(query.objective))
            for known in (query.bound, query.attained)
        )
        suffices = value < -1e-9 if query.sign_only else value < least + 1e-8 < INFINITY
        prices = on_sets[0] - multipliers[:-1] @ on_sets[1:]
        helps = suffices or value < best - 1e-9
        return Estimate(suffices, helps, weights[len(weights) - self._loaded :], prices)

    def entropies(self, columns: Sequence[Ingredient]) -> Array:
        """Return a row of floats for each column."""
        table = np.zeros((len(columns), len(self.sets)))
        for row, column in zip(table, columns, strict=True):
            row[list(column.entropies)] = list(column.entropies.values())
        return table

    @cached_property
    def matrix(self) -> Array:
        """Each form has a row of floats: on the sets, then on the reals, and then its constant."""
        keys = [*self.sets, *range(-1, ~len(self.query.problem.reals), -1), CONSTANT]
        self.query.budget.reserve(8 * len(self.forms) * len(keys), "the search for a witness")
        matrix, place = np.zeros((len(self.forms), len(keys))), {k: i for i, k in enumerate(keys)}
        for row, form in zip(matrix, map(in_floats, self.forms), strict=True):
            row[[place[key] for key in form]] = list(form.values())
        return matrix

    @cached_property
    def _highs(self) -> Highs:
        """Its columns are two misses for each given, the reals, and then the blocks."""
        lower, count = -self.matrix[1:, -1], 2 * len(self.givens)
        upper = np.where([given.is_equation for given in self.givens], lower, INFINITY)
        far = self._reach * (np.abs(self.matrix[:, -1]).max() or 1)
        highs = Highs(self.query.budget, simplex_strategy=PRIMAL_SIMPLEX)
        highs.add_rows(None, np.append(lower, 0), np.append(upper, far))
        misses = Rows(np.arange(count + 1), np.arange(count) // 2, np.resize([1, -1], count))
        highs.add_columns(np.full(count, self._miss), misses)
        reals = self.matrix[:, len(self.sets) : -1].T
        highs.add_columns(reals[:, 0], Rows.of_matrix(reals[:, 1:]), -30 * far, 30 * far)
        return highs


def left_over(target: Form, used: Used) -> Form:
    """Return the entropies that the weighted rows leave of the target."""
    rest = combine([(1, target), *((-weight, given.form) for weight, given in used)])
    return {key: c for key, c in rest.items() if key > 0}
