"""Noise makes a distribution strictly positive, and must keep the givens exactly.

Noise on each variable would break conditional independences. So we write a block as a Bayesian
network, and give each variable a small chance of ignoring its parents: every d-separation of that
network survives, and the givens are often among them. Where they are not, as on a cycle, we try
random potentials on the edges. The kernel has the last word on each candidate.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import combinations, product
from math import ceil, prod
from random import Random

from iprove.kernel.certificate import Bit, Block, Code, InvalidCertificate, JointCounts, Witness
from iprove.model.errors import LimitReached
from iprove.model.sets import Mask, meeting, members, union
from iprove.model.statements import Dag, Extension, Relation, Symmetric
from iprove.search.query import Query
from iprove.structures.paths import graph_of_field

Outcomes = list[tuple[int, ...]]
Parents = Sequence[tuple[int, tuple[int, ...]]]  # each column in order, with its parents

MAX_OUTCOMES = 1024
MAX_TOTAL = 10**11
ODDS = 9, 99, 999  # against noise, tried in turn, so that tables stay easy to read
NETWORKS_TRIED = 24
MAX_RANDOM_VARIABLES = 6
POTENTIALS_TRIED = 150


class Noise:
    """Each attempt puts a better witness in the query that was `found`, and tells if it did."""

    def __init__(self, query: Query) -> None:
        self._query, self._problem, self._budget = query, query.problem, query.budget
        self._random = Random(0)

    def added_to(self, found: Query) -> bool:
        assert found.point is not None
        witness, point = found.direction or found.point, self._query.context.point
        if point(found.point).is_distribution and point(witness).is_distribution:
            return True
        if found.direction and not point(found.point).is_distribution:
            return False
        if found.objective and not found.sign_only and not found.direction:
            return False  # noise would move an optimum
        versions = zip(*map(self._noisy, witness.blocks), strict=False)
        return any(self._tried(found, replace(witness, blocks=blocks)) for blocks in versions)

    def in_place_of(self, found: Query) -> bool:
        """Try random potentials on the pairs that may be dependent, for a counterexample."""
        variables = list(members(self._problem.originals))
        if len(variables) > MAX_RANDOM_VARIABLES or not found.sign_only or not found.point:
            return False
        edges = [
            (i, j)
            for (i, a), (j, b) in combinations(enumerate(variables), 2)
            if self._ties[a] >> b & 1
        ]
        outcomes = tuple(product((0, 1), repeat=len(variables)))
        for _ in range(POTENTIALS_TRIED):
            self._budget.poll()
            tables = [self._random.choice(_POTENTIALS) for _ in edges]
            counts = tuple(
                prod(table[2 * x[i] + x[j]] for table, (i, j) in zip(tables, edges, strict=True))
                for x in outcomes
            )
            block = Block(1, tuple(1 << v for v in variables), JointCounts(outcomes, counts))
            if self._tried(found, replace(found.point, blocks=(block,))):
                return True
        return False

    def _tried(self, found: Query, witness: Witness) -> bool:
        with suppress(InvalidCertificate, LimitReached):
            point = self._query.context.point(witness, is_direction=bool(found.direction))
            if point.is_distribution:
                point.check_givens()  # first, since most fail there
                falls = not found.objective or point.sign(found.objective) < 0
                if falls and not point.sign(found.cap or {}):
                    setattr(found, "direction" if found.direction else "point", witness)
                    return True
        self._budget.poll()
        return False

    @cached_property
    def _ties(self) -> list[Mask]:
        """Each variable is tied to those that no given plainly separates from it."""
        size = len(self._problem.variables)
        ties = [self._problem.everything] * size
        for given in self._problem.givens:
            if graph := graph_of_field(given, size):
                for node in members(given.scope):
                    ties[node] &= graph[node] | ~given.scope
            for term in () if graph else given.vanishing:
                left, right = term.groups[0] & ~term.given, term.groups[-1] & ~term.given
                for side, other in (left, right), (right, left):
                    for node in members(side):
                        ties[node] &= ~other
        return ties

    def _noisy(self, block: Block) -> list[Block]:
        """Return one version for each of the odds, or none."""
        variables = list(members(union(block.holders) & self._problem.originals))
        if len(variables) < 2 and isinstance(block.base, Bit):
            return [block] * len(ODDS)
        outcomes = _outcomes(block, variables)
        if not variables or outcomes is None:
            return []
        holders, weight = tuple(1 << variable for variable in variables), ceil(block.weight)
        orders = (self._order(variables, trial) for trial in range(NETWORKS_TRIED))
        for network in dict.fromkeys(tuple(self._network(outcomes, variables, o)) for o in orders):
            self._budget.poll()
            bases = (_smoothed(outcomes, network, odds) for odds in ODDS)
            first = Block(weight, holders, next(bases))
            if self._keeps_independences(first):
                return [first, *(Block(weight, holders, base) for base in bases)]
        return []

    def _keeps_independences(self, block: Block) -> bool:
        point = self._query.context.point(self._query.context.witness(block))
        return all(
            point.meets(given)
            for given in self._problem.givens
            if given.vanishing or not isinstance(given, Relation | Symmetric)
            if not isinstance(given, Extension)
        )

    def _order(self, variables: Sequence[int], trial: int) -> list[int]:
        """Order the columns: first as a network does, then along the ties, and then at random."""
        waiting = list(range(len(variables)))
        dags = [given for given in self._problem.givens if isinstance(given, Dag)]
        if trial < len(dags):
            nodes = [dags[trial].nodes[node] for node in dags[trial].order]
            return sorted(waiting, key=lambda column: meeting(1 << variables[column], nodes))
        self._random.shuffle(waiting)
        order, done = [], 0
        while waiting and trial % 2 == 0:
            order.append(max(waiting, key=lambda c: (self._ties[variables[c]] & done).bit_count()))
            waiting.remove(order[-1])
            done |= 1 << variables[order[-1]]
        return order + waiting

    def _network(
        self, outcomes: Outcomes, variables: Sequence[int], order: list[int]
    ) -> Iterator[tuple[int, tuple[int, ...]]]:
        """A code is uniform on its outcomes, so a parent can go where that frees no new value."""

        def choices(column: int, parents: Sequence[int]) -> int:
            known = {tuple(x[i] for i in parents) for x in outcomes}
            return len({tuple(x[i] for i in (column, *parents)) for x in outcomes}) // len(known)

        for place, column in enumerate(order):
            parents, ties = order[:place], self._ties[variables[column]]
            fewest = choices(column, parents)
            for parent in sorted(parents, key=lambda other: ties >> variables[other] & 1):
                if choices(column, rest := [p for p in parents if p != parent]) == fewest:
                    parents = rest
            yield column, tuple(parents)


_POTENTIALS = (1, 1, 1, 1), (4, 1, 1, 4), (1, 4, 4, 1), (1, 1, 1, 4), (4, 1, 1, 1), (1, 4, 1, 1)


def _outcomes(block: Block, variables: Sequence[int]) -> Outcomes | None:
    """Return the equally likely values of the variables in a bit or a code, numbered from 0."""
    code = Code(2, ((1,),)) if isinstance(block.base, Bit) else block.base
    if not isinstance(code, Code) or code.prime ** len(code.vectors[0]) > MAX_OUTCOMES:
        return None
    held = [[code.vectors[i] for i in members(meeting(1 << v, block.holders))] for v in variables]
    states: list[dict[tuple[int, ...], int]] = [{} for _ in variables]
    outcomes: dict[tuple[int, ...], None] = {}
    for symbols in product(range(code.prime), repeat=len(code.vectors[0])):
        values = (
            tuple(sum(a * b for a, b in zip(v, symbols, strict=True)) % code.prime for v in vectors)
            for vectors in held
        )
        pairs = zip(states, values, strict=True)
        outcomes[tuple(seen.setdefault(value, len(seen)) for seen, value in pairs)] = None
    return list(outcomes) if prod(map(len, states)) <= MAX_OUTCOMES else None


def _smoothed(outcomes: Outcomes, network: Parents, odds: int) -> JointCounts:
    """Each value that the parents allow is `odds` times as likely as each that they do not."""
    sizes = [1 + max(column) for column in zip(*outcomes, strict=True)]
    allowed: list[dict[tuple[int, ...], set[int]]] = [defaultdict(set) for _ in network]
    for (column, parents), table in zip(network, allowed, strict=True):
        for x in outcomes:
            table[tuple(x[i] for i in parents)].add(x[column])
    usual = [next(iter(table.values())) for table in allowed]
    everything = tuple(product(*map(range, sizes)))
    misses = [
        sum(
            x[column] not in table.get(tuple(x[i] for i in parents), fallback)
            for (column, parents), table, fallback in zip(network, allowed, usual, strict=True)
        )
        for x in everything
    ]
    most = max(misses)
    while sum(counts := tuple(odds ** (most - missed) for missed in misses)) > MAX_TOTAL:
        odds = odds * 3 // 4
    return JointCounts(everything, counts)
