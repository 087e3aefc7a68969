"""An implication loses the variables that can't help to break it. Its answer stays the same.

A variable that is in no condition, and not in the consequent, may be constant: no premise grows.
One that the consequent has as given, and that every information names, may be given throughout:
again no premise grows, by the chain rule. So marginal antecedents come down to the consequent's
variables, and saturated ones to those that it does not have as given.
"""

from dataclasses import dataclass, replace

from iprove.kernel.certificate import Basic, Block, Given, Proof, Vanishing
from iprove.model.forms import Expression, Measure, collected
from iprove.model.goals import Goal, Optimize, Prove, Relax
from iprove.model.numbers import Rational
from iprove.model.problem import Problem
from iprove.model.sets import Mask, meeting, members, spread, union
from iprove.model.statements import Relation
from iprove.proofs.lifting import Lift, Weighted
from iprove.search.answering import queries_of
from iprove.search.implications import Implication, implication_of, nonzero, surplus
from iprove.search.method import Steps
from iprove.search.methods.separation.recursive_bases import Premise
from iprove.search.query import Context, Query
from iprove.search.reduction import Reduction

LEAST_GAIN = 2  # variables; fewer are not worth the symmetries that the smaller problem can't use


def steps(query: Query) -> Steps:
    yield 0
    problem, implication = query.problem, query.shared(implication_of)
    if not implication or not implication.is_whole or problem.reals:
        return
    kept, fixed = _needed(implication)
    if not kept or kept.bit_count() > len(problem.variables) - LEAST_GAIN:
        return
    lift = _Restoring(kept, fixed, [premise for premise in implication.premises if premise.step])
    smaller = _smaller(query, implication, lift)
    yield from _Trimmed(smaller, lift, implication=implication).ask(query)


@dataclass(frozen=True, kw_only=True)
class _Trimmed(Reduction):
    """The smaller problem has a goal of its own, and the goal's premises lose some variables."""

    implication: Implication

    def restated(self, query: Query, context: Context) -> Query:
        return queries_of(context)[0]

    def whole(self, proof: Proof, bound: Rational) -> Proof:
        assert isinstance(self.lift, _Restoring)
        scale = -bound if isinstance(self.problem.goal, Relax) else 1
        lost = (
            step
            for index, credit in self.implication.credit.items()
            for step in self.lift.lost(scale * credit, self.implication.premises[index].measure)
        )
        return replace(proof, steps=(*proof.steps, *(step for step in lost if step[0])))


def _needed(implication: Implication) -> tuple[Mask, Mask]:
    """Return the variables that stay, and those that are given throughout."""
    consequent, terms = implication.consequent, [p.measure for p in implication.premises]
    kept, before = -1, 0
    while kept != before:
        terms = [term for term in terms if all(g & kept & ~term.given for g in term.groups)]
        before, kept = kept, consequent.scope | union(term.given for term in terms)
    fixed = consequent.given
    for term in terms:
        fixed &= term.scope if term.groups[0] != term.groups[-1] else -1
    return kept & ~fixed, fixed


class _Restoring(Lift):
    def __init__(self, kept: Mask, fixed: Mask, stated: list[Premise]) -> None:
        self.singles, self._kept, self._fixed = [1 << v for v in members(kept)], kept, fixed
        self.stated = [premise for premise in stated if self.part(premise.measure)]
        facts = [p.step.fact for p in self.stated if isinstance(p.step, Given | Vanishing)]
        super().__init__(self.singles, facts)

    def part(self, term: Measure) -> Measure | None:
        """Return what is left of a term, on the problem's own variables, unless that is 0."""
        given = term.given | self._fixed
        groups = tuple(group & self._kept & ~given for group in term.groups)
        return Measure(groups, given) if all(groups) else None

    def down(self, term: Measure) -> Measure | None:
        if not (part := self.part(term)):
            return None
        *groups, given = (meeting(mask, self.singles) for mask in (*part.groups, part.given))
        return Measure(tuple(groups), given)

    def lost(self, weight: Rational, term: Measure) -> Weighted:
        part = self.part(term)
        return [(weight, Basic(m)) for m in (surplus(term, part) if part else nonzero(term))]

    def variables(self, mask: Mask) -> Mask:
        return spread(mask, self.singles) | self._fixed

    def measure(self, measure: Measure) -> Measure:
        groups = tuple(spread(group, self.singles) for group in measure.groups)
        return Measure(groups, self.variables(measure.given))

    def block(self, block: Block) -> Block:
        return replace(block, holders=tuple(spread(mask, self.singles) for mask in block.holders))

    def given(self, weight: Rational, step: Given) -> Weighted:
        premise = self.stated[step.fact]
        assert premise.step
        return [(weight * premise.weight, premise.step), *self.lost(weight, premise.measure)]


def _smaller(query: Query, implication: Implication, lift: _Restoring) -> Problem:
    assert query.written is not None
    terms = ((c, lift.down(term)) for term, c in query.terms.items())
    down = Expression(tuple((c, term) for c, term in terms if term), query.written.constant)
    written = collected([(1, down)])
    goal: Goal = Optimize(collected([(-1, written)]), maximize=True)
    if query.cap is not None:
        spent = (
            implication.premises[i].measure
            for i, n in implication.credit.items()
            for _ in range(int(n))
        )
        consequent = lift.down(implication.consequent) or Measure((1,), 1)
        goal = Relax(consequent, tuple(filter(None, map(lift.down, spent))))
    elif query.sign_only:
        goal = Prove((Relation(written, ">="),))
    givens = tuple(
        Relation(Expression.of(term), "<=", Expression((), premise.tolerance))
        for premise in lift.stated
        if (term := lift.down(premise.measure))
    )
    names = tuple(query.problem.variables[single.bit_length() - 1] for single in lift.singles)
    return Problem(names, givens, goal)
