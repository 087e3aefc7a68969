"""A problem on fewer variables has a smaller graph for one of its givens, and a way back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf

from iprove.kernel.certificate import Given, Vanishing
from iprove.model.forms import ZERO, Form
from iprove.model.goals import Optimize
from iprove.model.numbers import Rational
from iprove.model.problem import Problem
from iprove.model.sets import Mask, holding, members, spread
from iprove.model.statements import Common, Dag, Graph, Independent, Markov, Relation, Statement
from iprove.proofs.lifting import Lift, Weighted
from iprove.search.query import Query
from iprove.search.reduction import Reduction
from iprove.structures.paths import graph_of_field, links

FEW_VARIABLES = 12  # up to here, the general methods have no need of help
_RIVALLED_VARIABLES = 32


class Renaming(Lift, ABC):
    """Node i of the small graph stands for the variables `classes[i]` of the large one."""

    keeps_proofs = keeps_points = True
    _fact = -1

    def __init__(self, classes: Sequence[Mask], size: int) -> None:
        super().__init__(classes)
        self.classes, self._class_of = classes, holding(classes, size)

    @abstractmethod
    def statement(self) -> Statement:
        """Return the small graph as a given."""

    @property
    def is_whole(self) -> bool:
        return len(self.classes) == len(self._class_of)

    def down(self, variables: Mask) -> Mask:
        return spread(variables, self._class_of)

    def form_down(self, form: Form) -> Form:
        return {self.down(key) if key > 0 else key: c for key, c in form.items()}

    def reduction(self, problem: Problem, fact: int) -> Reduction:
        """The small graph takes the place of one given."""
        self._fact = fact
        givens = tuple(
            self.statement() if index == fact else renamed(given, self.down)
            for index, given in enumerate(problem.givens)
        )
        names = tuple(problem.variables[next(members(mask))] for mask in self.classes)
        small = Problem(names, givens, Optimize(ZERO), problem.reals)
        return Reduction(small, self, self.form_down, self.keeps_proofs, self.keeps_points)

    def given(self, weight: Rational, step: Given) -> Weighted:
        """The one equation of a small chain or network is a sum of separations."""
        if step.fact != self._fact:
            return [(weight, step)]
        terms = links(small) if isinstance(small := self.statement(), Markov) else small.vanishing
        return [(weight, self.vanishing(Vanishing(step.fact, term))) for term in terms]


def end_of_shortcut(query: Query, graph: Statement, work: float) -> float:
    """Return the count of work at which to give way to the general methods, if they may do."""
    has_rival = isinstance(graph, Dag) and len(query.problem.variables) <= _RIVALLED_VARIABLES
    return query.budget.work + work if has_rival else inf


def graphs_of(problem: Problem) -> list[int]:
    """Return the facts that say just what a graph on single variables does, the largest first."""
    facts = [
        fact
        for fact, given in enumerate(problem.givens)
        if (isinstance(given, Graph) and len(given.nodes) == given.scope.bit_count())
        or graph_of_field(given, len(problem.variables))
    ]
    return sorted(facts, key=lambda fact: -problem.givens[fact].scope.bit_count())


def renamed(given: Statement, rename: Callable[[Mask], Mask]) -> Statement:
    match given:
        case Relation(left, sense, right):
            return Relation(left.renamed(rename), sense, right.renamed(rename))
        case Markov(groups):
            return Markov(tuple(map(rename, groups)))
        case Independent(groups, condition):
            return Independent(tuple(map(rename, groups)), rename(condition))
        case Graph(nodes):
            return replace(given, nodes=tuple(map(rename, nodes)))
        case Common(part, left, right):
            return Common(rename(part), rename(left), rename(right))
    raise TypeError(f"{given} speaks of every variable")
