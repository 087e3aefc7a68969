"""Every goal comes down to the least value of a form, and methods offer what they find of it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf, isfinite
from typing import Any, Self, TypeVar

from iprove.cone.constraints import Constraints, as_measure
from iprove.kernel.certificate import Block, Code, Polymatroid, Proof, Witness
from iprove.kernel.meter import Meter
from iprove.kernel.witnesses import Point
from iprove.model.budget import Budget
from iprove.model.forms import ZERO, Expression, Form, Measure
from iprove.model.goals import Optimize, Relax
from iprove.model.numbers import Logarithms, Rational, ratio
from iprove.model.problem import Problem
from iprove.model.statements import Copy, Dag, Extension, Markov, Mrf, Symmetric
from iprove.proofs.lifting import Ledger
from iprove.search.method import Method

Shared = TypeVar("Shared")
FEW_VARIABLES = 8
LEAST_COMPILED = 11  # variables: below, the LP is done before numba has loaded


class Memory:
    def shared(self, make: Callable[[Self], Shared]) -> Shared:
        """Return `make(self)`, which is computed once, for whichever method asks first."""
        known: dict[object, Any] = vars(self).setdefault("_shared", {})
        if make not in known:
            known[make] = make(self)
        found: Shared = known[make]
        return found


@dataclass(eq=False)
class Context(Memory):
    """A context holds what all queries under one problem's givens have in common.

    The methods named in `off` never run. A reduced problem may not use symmetries that it finds,
    since they need be none of the problem that it came from.
    """

    problem: Problem
    budget: Budget = field(default_factory=Budget)
    off: Collection[str] = ()
    finds_symmetries: bool = True
    marks: Sequence[Form] = ()  # a symmetry that is found must fix these too

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(len(self.problem.givens))

    @cached_property
    def constraints(self) -> Constraints:
        return Constraints(self.problem, self.ledger.lemmas)

    @property
    def cone(self) -> str:
        """This is the name under which methods list the problem's cone."""
        return "positive" if self.problem.is_positive else self.problem.cone

    def allows(self, method: Method) -> bool:
        return method.may_run(self.cone, self.off)

    def witness(self, *blocks: Block) -> Witness:
        """Return the sum of the blocks, with every real at 0."""
        return Witness(blocks, (0,) * len(self.problem.reals))

    def point(self, witness: Witness, is_direction: bool = False) -> Point:
        return Point(self.problem, witness, Meter(self.budget.poll), is_direction)


@dataclass(eq=False)
class Query(Memory):
    """A query asks for the least `objective` under the givens and, for `relax`, under `cap <= 1`.

    With `sign_only`, all that matters is whether that is negative. An empty objective asks for any
    point. Findings are kept here, so that they outlive a limit.
    """

    context: Context
    objective: Form
    cap: Form | None = None
    sign_only: bool = False
    written: Expression | None = None  # the objective in the user's own terms
    source: tuple[Measure, ...] | Dag = ()  # the cap in the user's own terms
    bound: Rational | None = None
    proof: Proof | None = None  # of objective >= bound; under a cap, of objective >= bound * cap
    attained: Rational | None = None
    point: Witness | None = None
    direction: Witness | None = None  # in which the objective falls for ever
    generic: Witness | None = None  # under `given positive`, as in a certificate
    contradiction: Proof | None = None  # of -1 >= 0
    limit: str = "no method settled the problem"  # what to say if none does

    def __post_init__(self) -> None:
        self.problem, self.budget = self.context.problem, self.context.budget
        if not self.objective and self.bound is None:
            self.offer_proof(0, Proof())

    @property
    def is_settled(self) -> bool:
        if self.contradiction is not None or (self.point and self.direction):
            return True
        if self.sign_only:
            return self.is_proved or (self.attained is not None and self.attained < 0)
        return self.bound is not None and self.bound == self.attained

    @property
    def is_proved(self) -> bool:
        return self.bound is not None and self.bound >= 0

    @cached_property
    def sets(self) -> list[int]:
        """These are the sets that the objective and the cap name."""
        return [key for key in (*self.objective, *(self.cap or ())) if key > 0]

    @cached_property
    def terms(self) -> dict[Measure, Rational]:
        """The objective's basic measures have these weights. It is empty if there are others."""
        if single := as_measure(self.objective):
            return {single[1]: single[0]}
        terms = self.written.terms if self.written else ()
        basic = {q: c for c, q in terms if isinstance(q, Measure) and q.is_basic}
        return basic if len(basic) == len(terms) else {}

    def wants(self, bound: Rational | None) -> bool:
        """Tell whether a proof of this bound is worth writing out. None means a contradiction."""
        if bound is None:
            return True
        return (bound >= 0 or not self.sign_only) and (self.bound is None or bound > self.bound)

    def offer_proof(self, bound: Rational | None, proof: Proof) -> None:
        if bound is None:
            self.contradiction = proof
        elif self.wants(bound):
            self.bound, self.proof = bound, proof

    def offer_point(self, value: Rational, point: Witness) -> None:
        """A claim keeps its first point, which is the simplest, until one breaks it."""
        if self.attained is None or (value < self.attained and (value < 0 or not self.sign_only)):
            self.attained, self.point = value, point

    def offer_witnesses(self, other: "Query", lift: Callable[[Witness], Witness]) -> None:
        """Take the point and the direction of a query with the same values."""
        if other.attained is not None and other.point:
            self.offer_point(other.attained, lift(other.point))
        if other.direction:
            self.direction = lift(other.direction)

    def offer_guess(self, witness: Witness, known: Collection[int] = ()) -> None:
        """Try a witness as a direction and as a point, against all givens but the `known` facts."""
        ray = self.context.point(witness, is_direction=True)
        slope, size = ray.value(self.objective), ray.value(self.cap or {})
        assert not isinstance(slope, Logarithms) and not isinstance(size, Logarithms)
        if slope < 0 and _meets(ray, known):
            if size:
                self.offer_point(ratio(slope, size), witness.scaled(ratio(1, size)))
            else:
                self.direction = witness
        if self.problem.has_constants and self.sign_only:
            self.offer_guessed_point(witness, known)

    def offer_guessed_point(self, witness: Witness, known: Collection[int] = ()) -> None:
        value = (point := self.context.point(witness)).value(self.objective)
        if not isinstance(value, Logarithms) and _meets(point, known):
            self.offer_point(value, witness)

    def report(self, stage: str, estimate: float = -inf) -> None:
        """Say what is going on, with the bounds as the user's goal has them."""
        goal, bounds = self.problem.goal, [estimate, inf]
        # A reduced problem has an empty goal, and its values need not be the user's.
        is_shown = self.objective and not self.sign_only and goal != Optimize(ZERO)
        if not is_shown or not isinstance(goal, Optimize | Relax):
            self.budget.report(stage)
            return
        for side, known in enumerate([self.bound, self.attained]):
            if known is not None and -1e300 < known < 1e300:
                bounds[side] = float(known if side else max(known, estimate))
        if isinstance(goal, Relax) or goal.maximize:
            bounds = [-bounds[1], -bounds[0]]
        self.budget.report(stage, *(value if isfinite(value) else None for value in bounds))


def _meets(point: Point, known: Collection[int]) -> bool:
    return all(fact in known or point.meets(g) for fact, g in enumerate(point.problem.givens))


# The schedule says with these when a method applies.


def is_claim(query: Query) -> bool:
    return query.sign_only


def is_optimum(query: Query) -> bool:
    return not query.sign_only


def is_written(query: Query) -> bool:
    return query.written is not None and bool(query.terms)


def is_wide(query: Query) -> bool:
    """Tell whether a written query has more variables than the whole cone settles at once."""
    return is_written(query) and len(query.problem.variables) > FEW_VARIABLES


def spares_numba(query: Query) -> bool:
    """Tell whether a slow search for codes is worth a try before the compiled methods load."""
    return query.sign_only or len(query.problem.variables) < LEAST_COMPILED


def has_graph(query: Query) -> bool:
    return any(isinstance(given, Markov | Mrf | Dag) for given in query.problem.givens)


def has_plain_graph(query: Query) -> bool:
    """Copies and symmetries speak of every variable, so no graph beside them can shrink."""
    return has_graph(query) and not any(
        isinstance(given, Extension | Symmetric) for given in query.problem.givens
    )


def is_rough(query: Query) -> bool:
    """Tell whether the answer has a table, or a fraction of a code that can't be scaled."""
    if query.contradiction or not query.objective or (query.sign_only and query.is_proved):
        return False
    blocks = (query.point or Witness()).blocks
    codes = [(block.weight, block.base) for block in blocks if isinstance(block.base, Code)]
    if query.problem.has_constants and any(w.denominator > 1 or c.ranks_only for w, c in codes):
        return True
    return any(
        isinstance(b.base, Polymatroid) for b in blocks + (query.direction or Witness()).blocks
    )


def takes_guesses(problem: Problem) -> bool:
    """These givens take exponential work to check, and a guess that ignores them seldom passes."""
    return not any(isinstance(given, Copy | Mrf | Symmetric) for given in problem.givens)
