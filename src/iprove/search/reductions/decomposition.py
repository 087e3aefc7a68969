"""A large graph may have givens on many of its nodes, such as a bound on the entropy of each.

No node can be hidden then, yet a proof cites few of those givens. So we first keep only the ones
near the objective. If that does not settle it, we alternate, as `master.py` does: the best sum
of the blocks so far puts a weight on each given, and what the weights leave of the objective is a
claim about the graphs alone. Its proof completes ours, and its counterexample is a new block.
"""

from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice

from iprove.cone.constraints import stated
from iprove.kernel.certificate import Block
from iprove.model.errors import LimitReached
from iprove.model.forms import ZERO, Form
from iprove.model.goals import Optimize
from iprove.model.sets import Mask, components, members, union
from iprove.model.statements import Relation
from iprove.proofs.lifting import Lift
from iprove.search.master import Ingredient, Master, Priced
from iprove.search.method import Steps
from iprove.search.methods.fields.chains import most_negative
from iprove.search.minors.renaming import FEW_VARIABLES, end_of_shortcut
from iprove.search.query import Query
from iprove.search.reduction import Reduction
from iprove.search.turns import briefly, search
from iprove.structures.paths import graph_of_field, joining_paths, paths

MAX_ROUNDS = 100
MAX_FLOWS = 6
MAX_STRETCHES = 400
_RIVALLED_WORK = 3e5


def steps(query: Query) -> Steps:
    scopes = {f: g.scope for f, g in enumerate(query.problem.givens) if isinstance(g, Relation)}
    if scopes and union([*scopes.values(), *query.sets]).bit_count() > FEW_VARIABLES:
        yield 1000
        with suppress(LimitReached):
            yield from _Decomposition(query, scopes).steps()
        query.budget.poll()


class _Decomposition:
    """`scopes` has the facts to set apart."""

    def __init__(self, query: Query, scopes: dict[int, Mask]) -> None:
        self._query, self._problem, self._scopes = query, query.problem, scopes
        self._master = Master(query, stated(query.problem, scopes))
        self._bare = self._without(scopes)
        self._largest = max(self._bare.problem.givens, key=lambda given: given.scope.bit_count())
        self._field = graph_of_field(self._largest, len(query.problem.variables))
        self._chains = self._field and paths(self._field)
        self._end = end_of_shortcut(query, self._largest, _RIVALLED_WORK)

    def steps(self) -> Steps:
        own = union(self._query.sets)
        near = own | union(scope for scope in self._scopes.values() if scope & own)
        for variables in filter(None, dict.fromkeys([own, near])):
            yield from self._try_within(variables)
        self._master.add(self._bits(self._likely_bits()))
        if (yield from self._master.decide(self._priced, 1)):
            yield from () if self._chains else self._try_flows()
            yield from self._master.decide(self._priced, MAX_ROUNDS)

    def _without(self, facts: Container[int]) -> Reduction:
        kept = [fact for fact in range(len(self._problem.givens)) if fact not in facts]
        givens = tuple(self._problem.givens[fact] for fact in kept)
        problem = replace(self._problem, givens=givens, goal=Optimize(ZERO))
        return Reduction(problem, Lift(facts=kept), dict, keeps_points=False, off={"decomposition"})

    def _try_within(self, variables: Mask) -> Steps:
        if variables.bit_count() <= FEW_VARIABLES:
            far = {fact for fact, scope in self._scopes.items() if scope & ~variables}
            found = yield from self._without(far).ask(self._query)
            yield 0
            if self._master.add(self._columns(found)):
                self._master.solve()
            yield 0

    def _priced(self, prices: Form) -> Priced:
        yield 0
        bits = list(self._bits(most_negative(prices, self._chains) if self._chains else ()))
        if any(map(self._master.is_new, bits)):
            return bits
        claim = Query(self._query.context, prices, sign_only=True)
        found = yield from self._bare.ask(claim, self._search)
        return claim.proof or self._columns(found)

    def _search(self, claim: Query) -> Steps:
        """Give up once the claims have proved no easier than the problem."""
        return briefly(search(claim), claim.budget, self._end)

    def _columns(self, found: Query) -> Iterator[Ingredient]:
        witnesses = filter(None, (found.point, found.direction))
        return (self._master.column(block) for witness in witnesses for block in witness.blocks)

    def _bits(self, holders: Iterable[Mask]) -> Iterator[Ingredient]:
        """These suit the largest graph, so only any others need a trial."""
        context = self._query.context
        others = [given for given in self._bare.problem.givens if given is not self._largest]
        for block in (Block(1, (mask,)) for mask in dict.fromkeys(holders) if mask):
            if not others or all(map(context.point(context.witness(block)).meets, others)):
                yield self._master.column(block)

    def _likely_bits(self) -> Iterator[Mask]:
        """Yield each node. On a field, add components, each set's hull and its end stretches."""
        everything, graph = self._problem.everything, self._field
        yield from (1 << variable for variable in members(everything))
        if graph is not None:
            yield from components(everything, graph)
            for mask in self._master.sets:
                ends = [1 << node for node in members(mask)]
                yield (hull := joining_paths(ends, everything, graph))
                if len(ends) == 2 and self._query.objective.get(mask, 0) < 0:
                    for node in islice(members(hull), MAX_STRETCHES):
                        yield from components(hull ^ 1 << node, graph)

    def _try_flows(self) -> Steps:
        """Bits on disjoint paths between two sets fill a smallest cut (Menger, 1927)."""
        wanted = [key for key, c in self._query.objective.items() if key > 0 and c < 0]
        for a, b in islice(combinations(wanted, 2), MAX_FLOWS):
            if self._field and a & ~b and b & ~a:
                from iprove.structures.subfields import disjoint_paths

                found, cut = disjoint_paths(self._field, a & ~b, b & ~a, without=a & b)
                if self._master.add(self._bits(found)):
                    self._master.solve()
                yield 0
                yield from self._try_within(cut)
