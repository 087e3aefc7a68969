"""Sums of shared bits and small linear codes are witnesses that need no table.

They come by column generation. Under symmetries, a column is the sum of a code's images.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, islice, takewhile

import numpy as np

from iprove.cone.rows import Array
from iprove.kernel.certificate import Vanishing
from iprove.lp.program import Rationals
from iprove.search.balancing import balanced
from iprove.search.cone_program import reduced_cone
from iprove.search.forecasts import patience
from iprove.search.master import Ingredient, Master
from iprove.search.method import Steps
from iprove.search.methods.codes.pricing import Annealing, Stock, Supplier, listed, tied
from iprove.search.methods.codes.spaces import Space, space
from iprove.search.methods.codes.visible import VisibleSets
from iprove.search.query import Query, is_rough

MAX_LISTED = 1_600_000  # codes times sets
_BATCH = 12
_WIDER_EFFORTS = 3, 10  # from each on, the spaces have one more dimension
_SHARE = 0.3  # of the work that a shortcut may take


def steps(query: Query, dimensions: Sequence[int] = ()) -> Steps:
    """Try some spaces of bits once, or else all with ever more effort, in compiled runs."""
    yield 1000 if dimensions else 0
    codes = query.shared(Codes)
    rounds = [(1, dimensions)] if dimensions else _ever_harder(codes, _SHARE * patience(query))
    for effort, tried in rounds:
        for dimension in tried:
            codes.improve(space(2, dimension), effort, is_compiled=not dimensions)
            query.report("looking for codes")
            yield 0


def _ever_harder(codes: "Codes", allowed: float) -> Iterator[tuple[int, Sequence[int]]]:
    """Yield each effort with its dimensions, until the codes have had the work allowed."""
    for effort in takewhile(lambda _: codes.work < allowed, count(2)):
        yield effort, range(1, 5 + sum(effort >= wider for wider in _WIDER_EFFORTS))


class Codes:
    """Assumed symmetries are always respected. Found ones are too, unless the query is a claim:
    one code breaks that, and is easier to read than the sum of its images.
    """

    def __init__(self, query: Query, uses_found: bool = True) -> None:
        self._query, constraints = query, query.context.constraints
        # What vanishes must vanish in each code, so only the other givens are rows.
        givens = [given for given in constraints.linear if not isinstance(given.step, Vanishing)]
        found = query.shared(reduced_cone).found if uses_found and not query.sign_only else ()
        self._master = Master(query, givens)
        self._sets = VisibleSets(constraints, self._master.sets, found)
        self._seen: set[bytes] = set()
        self.work = 0.0

    def is_listable(self, space: Space) -> bool:
        sets, size = self._sets.incidence.shape
        return bool(size < 32 and len(space.masks) ** size * (sets + 8) <= MAX_LISTED)

    def improve(
        self, space: Space, effort: int = 1, rounds: int = 100, is_compiled: bool = False
    ) -> None:
        """Add codes of one space while they help, and offer the query the best point."""
        sets, master, budget = self._sets, self._master, self._query.budget
        before = budget.work

        def annealing(incidence: Array) -> Stock:
            if is_compiled:
                from iprove.search.methods.codes.tempering import Tempering

                return Tempering(space, incidence, sets.penalty, effort, budget)
            # Past a point, more chains find more than longer ones do.
            length, chains = min(effort, 4), min(24 * (effort + 1), 600)
            return Annealing(space, incidence, sets.penalty, length, budget, chains, effort)

        if self.is_listable(space):
            source = listed(space, sets.incidence, sets.penalty, budget)
        elif 2 * len(set(sets.leaders.tolist())) <= len(sets.leaders):
            source = tied(sets.leaders, sets.incidence, annealing)
        else:
            source = annealing(sets.incidence).candidates
        if master.givens or self._query.problem.reals:
            master.generate(partial(self._cheapest, space, source), rounds)
        elif master.add(self._breaking(space, source)):
            master.solve([len(master.columns) - 1])
        budget.spend(1000)
        self.work += budget.work - before

    def make_whole(self) -> None:
        """Give a settled query a point that draws each code a whole number of times, if any."""
        query, master = self._query, self._master
        if query.is_settled and query.problem.has_constants and is_rough(query):
            query.point = balanced(master, range(len(master.columns))) or query.point

    def _cheapest(self, space: Space, source: Supplier, prices: Array) -> Iterator[Ingredient]:
        codes, ranks, costs = self._priced(source, prices)
        order = np.argsort(costs.round(9), kind="stable")[: 50 * _BATCH]
        # With few codes, all go in, so that no rounding can hide the one that is needed.
        order = order if len(codes) <= _BATCH else order[costs[order] < -1e-9]
        return islice(self._columns(space, codes[order], ranks[order]), _BATCH)

    def _breaking(self, space: Space, source: Supplier) -> Iterator[Ingredient]:
        """With no row to meet, any code on which the objective falls will do: take the simplest."""
        named, objective = self._master.sets, self._query.objective
        codes, ranks, costs = self._priced(source, self._master.matrix[0, : len(named)])
        falls, whole = costs < -1e-9, Rationals.of([objective[mask] for mask in named]).numerators
        if np.abs(whole).max(initial=0) > 10**6 and not self._sets.symmetries:
            close = np.flatnonzero(np.abs(costs) <= 1e-9)  # too close for floats to tell
            falls[close] = ranks[close, : len(named)].astype(int).astype(object) @ whole < 0
        return islice(self._columns(space, codes[falls], ranks[falls]), 1)

    def _priced(self, source: Supplier, prices: Array) -> tuple[Array, Array, Array]:
        padded = np.concatenate([prices, np.zeros(len(self._sets.penalty) - len(prices))])
        prices = self._sets.orbit_sums(padded) / self._sets.orbit_sizes
        codes, ranks = source(prices)
        return codes, ranks, ranks @ prices

    def _columns(self, space: Space, codes: Array, ranks: Array) -> Iterator[Ingredient]:
        """Yield the codes that differ from all before."""
        for code, sums in zip(codes, map(self._sets.orbit_sums, ranks), strict=True):
            if sums.tobytes() not in self._seen and sums.any():
                self._seen.add(sums.tobytes())
                block = space.block(tuple(code.tolist()), 1)
                images = self._sets.images(block)
                # Each set of an orbit has the same total, so the division is exact.
                totals = (sums.astype(int) * len(images) // self._sets.orbit_sizes).tolist()
                named = enumerate(totals[: len(self._master.sets)])
                yield Ingredient(block.base, images, {place: rank for place, rank in named if rank})
