"""Marginal and saturated antecedents both split a set until no piece meets both sides.

A set that meets both sides of I(A;B|C), and that no antecedent splits, carries a counterexample.
Otherwise the splits form a tree, and add up to at least the consequent. An antecedent can't split
a piece of its own split, so the sets that it splits are disjoint, and each meets A and B. It is
therefore spent at most min(|A|,|B|) times.

The marginal recursion is that of Geiger, Paz and Pearl, Axioms and Algorithms for Inferences
Involving Probabilistic Independence (1991), and the saturated one is that of Beeri, On the
Membership Problem for Functional and Multivalued Dependencies in Relational Databases (1980).
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from heapq import nsmallest
from itertools import accumulate, product
from math import inf, log2
from operator import or_
from random import Random

from iprove.kernel.certificate import Block
from iprove.model.budget import Budget
from iprove.model.forms import Measure, information
from iprove.model.sets import Mask, members, spread, union
from iprove.search.implications import Implication, nonzero, surplus
from iprove.search.methods.antecedents.deductions import Deduction
from iprove.search.methods.parity import parity_block

MAX_STARTS = 24
MAX_SIDE = 60  # variables of one side that are tried in pairs


class Splitting(ABC):
    """A premise splits a set that meets both of its sides, and avoids the variables that bar it."""

    def __init__(self, implication: Implication, budget: Budget) -> None:
        self.consequent, self._budget = implication.consequent, budget
        self.terms = [premise.measure for premise in implication.premises]
        self.scope = self.consequent.scope | union(term.scope for term in self.terms)
        self.left, self.right = _sides(self.consequent)
        self._rows = [(*_sides(term), self.barring(term)) for term in self.terms]
        self._usable = [(i, *row) for i, row in enumerate(self._rows) if self.fits(self.terms[i])]
        self.has_all = len(self._usable) == len(self.terms)
        self._random = Random(0)
        self._visited: dict[Mask, None] = {}

    @property
    @abstractmethod
    def root(self) -> Mask: ...

    @abstractmethod
    def fits(self, term: Measure) -> bool: ...

    @abstractmethod
    def barring(self, term: Measure) -> Mask: ...

    @abstractmethod
    def block(self, variables: Mask) -> Block: ...

    @abstractmethod
    def slack(
        self, splits: list[tuple[Mask, Measure]], leaves: list[Mask]
    ) -> Iterator[Measure]: ...

    def deduce(self, prices: Sequence[float]) -> Deduction | Block | None:
        uses, splits, leaves = Counter[int](), [], []
        pending, usual = [(self.root, self._usable)], None
        while pending:
            variables, rows = pending.pop()
            if not self._is_mixed(variables):
                leaves.append(variables)
                continue
            self._visited[variables] = None
            rows = [row for row in rows if row[1] & variables and row[2] & variables]
            able = [row for row in rows if not row[3] & variables and prices[row[0]] < inf]
            self._budget.spend(len(rows) / 4 + 3 * len(able))
            if not able:
                return self.block(variables)
            if usual is None:  # what a later split may cost; chance varies the trees
                usual = (min(prices[row[0]] for row in able) + 1e-9) * 2 * self._random.random()
            _, index, left, right = min(
                (
                    prices[i] + usual * (self._depth(variables & ~x, variables & ~y) + uses[i]),
                    i,
                    x,
                    y,
                )
                for i, x, y, _ in able
            )
            uses[index] += 1
            splits.append((variables, self.terms[index]))
            pending += [(piece, rows) for piece in {variables & ~left, variables & ~right}]
        return Deduction(uses, partial(self.slack, splits, leaves))

    def _is_mixed(self, variables: Mask) -> bool:
        return bool(variables & self.left and variables & self.right)

    def _depth(self, *pieces: Mask) -> float:
        """Guess how many more splits the pieces need."""
        pairs = ((p & self.left).bit_count() * (p & self.right).bit_count() for p in pieces)
        return sum(log2(1 + count) for count in pairs)

    def leaks(self, prices: Sequence[float]) -> Iterator[Block]:
        """Descend a variable at a time, from the best pairs and the best sets of the trees."""
        priced: dict[float, int] = {}
        for index, price in enumerate(prices):
            priced[price] = priced.get(price, 0) | 1 << index
        count = len(prices)

        def cost(marks: int) -> float:
            split = marks & marks >> count & ~(marks >> 2 * count)
            return sum(price * (split & some).bit_count() for price, some in priced.items())

        def set_cost(variables: Mask) -> float:
            return cost(spread(variables, self._marks))

        sides = (list(members(side))[:MAX_SIDE] for side in (self.left, self.right))
        pairs = [1 << a | 1 << b for a, b in product(*sides)]
        ends = set()
        for starts in pairs, list(self._visited):
            for variables in nsmallest(MAX_STARTS, starts, key=set_cost):
                while True:
                    inside = list(members(variables))
                    own = [self._marks[v] for v in inside]
                    *before, marks = accumulate(own, or_, initial=0)
                    after = [*accumulate(reversed(own), or_, initial=0)][-2::-1]
                    moves = [
                        (cost(marks | self._marks[v]), v) for v in members(self.root ^ variables)
                    ]
                    moves += [
                        (cost(first | last), v)
                        for v, first, last in zip(inside, before, after, strict=True)
                        if self._is_mixed(variables ^ 1 << v)
                    ]
                    self._budget.spend(len(moves) * len(priced) + len(inside))
                    if not moves or min(moves)[0] >= cost(marks):
                        break
                    variables ^= 1 << min(moves)[1]
                ends.add(variables)
        yield from map(self.block, sorted(ends, key=lambda end: (set_cost(end), end)))

    @cached_property
    def _marks(self) -> list[int]:
        """Each variable has a bit for each premise whose left side, right side or bar it is in."""
        marks = [0] * self.scope.bit_length()
        for index, row in enumerate(self._rows):
            for place, variables in enumerate(row):
                for variable in members(variables & self.root):
                    marks[variable] |= 1 << place * len(self._rows) + index
        return marks


def _sides(term: Measure) -> tuple[Mask, Mask]:
    return term.groups[0] & ~term.given, term.groups[-1] & ~term.given


class Marginal(Splitting):
    """The consequent's part in a set is at most its parts in two pieces, plus their information.

    The counterexample is a parity, which an antecedent sees only if it names the whole set.
    """

    @property
    def root(self) -> Mask:
        return self.consequent.scope

    def fits(self, term: Measure) -> bool:
        return not (term.given or term.groups[0] & term.groups[-1] or self.left & self.right)

    def barring(self, term: Measure) -> Mask:
        return self.scope & ~term.scope

    def block(self, variables: Mask) -> Block:
        return parity_block(variables) if variables.bit_count() > 2 else Block(1, (variables,))

    def slack(self, splits: list[tuple[Mask, Measure]], leaves: list[Mask]) -> Iterator[Measure]:
        for variables, term in splits:
            whole, no_right, no_left, neither = (
                information(term.groups[0] & part, term.groups[1] & part)
                for out in (0, self.right, self.left, self.left | self.right)
                for part in [variables & ~out]
            )
            yield from (*surplus(term, whole), *surplus(no_right, neither), *nonzero(no_left))


class Saturated(Splitting):
    """H(set | all others) is the same of two pieces, plus their information given all others.

    A dependency takes what it determines out of the set. The counterexample is one shared bit,
    which is a table of two rows.
    """

    @property
    def root(self) -> Mask:
        return self.scope & ~self.consequent.given

    def fits(self, term: Measure) -> bool:
        return term.scope == self.scope or term.groups[0] == term.groups[-1]

    def barring(self, term: Measure) -> Mask:
        return term.given

    def block(self, variables: Mask) -> Block:
        return Block(1, (variables,))

    def slack(self, splits: list[tuple[Mask, Measure]], leaves: list[Mask]) -> Iterator[Measure]:
        for variables, term in splits:
            left, right = (side & variables for side in _sides(term))
            yield from surplus(term, information(left, right, self.scope & ~variables))
        joined = [0, 0]  # the leaves that miss the left side, and the others
        for leaf in leaves:
            side = bool(leaf & self.left)
            yield from nonzero(information(leaf, joined[side], self.scope & ~(leaf | joined[side])))
            joined[side] |= leaf
        wide = information(self.root & ~joined[0], self.root & ~joined[1], self.consequent.given)
        yield from surplus(wide, self.consequent)
