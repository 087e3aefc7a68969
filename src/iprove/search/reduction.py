"""A reduction is a simpler problem with the way back from it, as in cvxpy. Reductions compose."""

from collections.abc import Callable, Collection, Generator, Sequence
from dataclasses import dataclass, field

from iprove.kernel.certificate import Proof
from iprove.model.forms import Form
from iprove.model.numbers import Rational
from iprove.model.problem import Problem
from iprove.proofs.lifting import Lift
from iprove.search.method import Steps
from iprove.search.query import Context, Query
from iprove.search.turns import search


@dataclass(frozen=True)
class Reduction:
    """`problem` has the simpler givens, and `down` writes a form on its variables if those differ.

    An exact reduction keeps both proofs and points. Any other bounds the answer from one side.
    """

    problem: Problem
    lift: Lift = field(default_factory=Lift)
    down: Callable[[Form], Form] | None = None
    keeps_proofs: bool = True
    keeps_points: bool = True
    keeps_symmetries: bool = False
    off: Collection[str] = ()  # methods that have nothing to add there
    marks: Sequence[Form] = ()  # a symmetry is kept only if it fixes these

    def ask(
        self, query: Query, solver: Callable[[Query], Steps] = search
    ) -> Generator[float, None, Query]:
        """Offer the query what the solver finds on the simpler problem, and return that query."""
        outer = query.context
        symmetric = outer.finds_symmetries and self.keeps_symmetries
        context = Context(
            self.problem, outer.budget, {*outer.off, *self.off}, symmetric, self.marks
        )
        small = self.restated(query, context)
        try:
            yield from solver(small)
        finally:  # bounds outlive a limit
            if self.keeps_points:
                query.offer_witnesses(small, self.lift.witness)
            for bound, proof in (small.bound, small.proof), (None, small.contradiction):
                if proof is not None and self.keeps_proofs and query.wants(bound):
                    (proof,) = self.lift.proofs([proof], context.ledger, outer.ledger)
                    query.offer_proof(bound, proof if bound is None else self.whole(proof, bound))
        return small

    def restated(self, query: Query, context: Context) -> Query:
        if self.down is None:
            written = query.sign_only, query.written, query.source
            return Query(context, query.objective, query.cap, *written)
        cap = None if query.cap is None else self.down(query.cap)
        return Query(context, self.down(query.objective), cap, query.sign_only)

    def whole(self, proof: Proof, bound: Rational) -> Proof:
        """Add to a lifted proof the steps for whatever `restated` left out of the objective."""
        return proof
