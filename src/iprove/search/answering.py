"""A goal becomes queries, and what is found on those becomes a certificate.

A method need only say what it finds about one minimum. What that means for `prove`, `relax` and
the rest is settled here, once.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from iprove.kernel import certificate as evidence
from iprove.kernel.certificate import (
    AnyEvidence,
    Block,
    Certificate,
    Code,
    Entangled,
    Scaling,
    Witness,
)
from iprove.model.errors import LimitReached
from iprove.model.forms import CONSTANT, Expression, collected
from iprove.model.goals import Optimize, Prove, Relax, Verdict
from iprove.model.numbers import Logarithms, logarithm, ratio, sign
from iprove.proofs.lifting import self_contained
from iprove.search.method import Steps, finish
from iprove.search.query import Context, Query
from iprove.search.turns import briefly, search

_LEAST_WORK = 1e5


class Unchecked(NamedTuple):
    """The certificate has yet to be checked. The limit is what stopped the search, if one did."""

    certificate: Certificate
    limit: str | None = None


def answer(context: Context, solver: Callable[[Query], Steps] = search) -> Unchecked:
    """The solver must settle each query, or raise `LimitReached`."""
    goal, queries = context.problem.goal, queries_of(context)
    if not isinstance(goal, Optimize | Relax):
        return _prove(context, queries, solver)
    limit = _limit_of(solver(query := queries[0]))
    return Unchecked(certificate_of(query, _optimum(goal, query)), limit)


def queries_of(context: Context) -> list[Query]:
    """Return one query for an optimum or a factor, and one for each side of each claim."""
    match goal := context.problem.goal:
        case Prove(relations):
            sides = [(r, side) for r in relations for side in ((1, -1) if r.is_equation else (1,))]
            pairs = zip(goal.targets, sides, strict=True)
            return [Query(context, form, None, True, r.difference(s)) for form, (r, s) in pairs]
        case Optimize():
            written = collected([(goal.sign, goal.objective)])
            return [Query(context, written.form, written=written)]
        case Relax():
            written = Expression(((-1, goal.consequent),))
            return [Query(context, written.form, goal.total, written=written, source=goal.source)]
    raise TypeError("a region is no single minimum")


def certificate_of(query: Query, found: AnyEvidence) -> Certificate:
    """A contradiction goes before any other evidence."""
    if query.contradiction is not None:
        found = evidence.Infeasible(query.contradiction)
    certificate = Certificate(query.problem, found)
    if not query.context.ledger.lemmas and not query.generic:
        return certificate
    proofs, lemmas = self_contained(certificate.proofs, query.context.ledger)
    generic = query.generic if certificate.point else None
    return replace(certificate.with_proofs(proofs), lemmas=lemmas, generic=generic)


def _prove(context: Context, queries: list[Query], solver: Callable[[Query], Steps]) -> Unchecked:
    runs, limit = [solver(query) for query in queries], None
    # Any part may be false, so each has its quick methods before any has a slow one.
    for is_quick in True, False:
        for query, run in zip(queries, runs, strict=True):
            limit = _limit_of(run, is_quick and len(runs) > 1) or limit
            if _is_broken(query):
                _limit_of(run)  # which may yet better the witness
                others = (part for part in zip(queries, runs, strict=True) if part[0] is not query)
                return Unchecked(_best_refutation(query, others))
    if not all(query.is_proved for query in queries):
        return Unchecked(Certificate(context.problem, evidence.Unknown()), limit)
    # `infeasible` goes before `proved`, so a proof comes with a point where one can be found.
    start = next((query for query in queries if query.point), None) or Query(context, {})
    if (has_constants := context.problem.has_constants) and not start.point:
        _limit_of(solver(start))
    proofs = tuple(query.proof for query in queries if query.proof is not None)
    found = evidence.Proved(proofs, start.point if has_constants else None)
    return Unchecked(certificate_of(start, found))


def _limit_of(run: Steps, is_quick: bool = False) -> str | None:
    """Run to the end, or only up to a step that expects some work."""
    try:
        any(run) if is_quick else finish(run)
    except LimitReached as limit:
        return str(limit)
    return None


def _is_broken(query: Query) -> bool:
    return query.contradiction is not None or (query.is_settled and not query.is_proved)


def _best_refutation(first: Query, others: Iterable[tuple[Query, Steps]]) -> Certificate:
    """Where only a polymatroid breaks one part, the others get as much work again to do better."""
    found, budget = certificate_of(first, _broken(first)), first.budget
    if found.verdict is not Verdict.UNPROVABLE:
        return found
    end = 2 * budget.work + _LEAST_WORK
    with suppress(LimitReached):
        for query, run in others:
            _limit_of(briefly(run, budget, end))
            if _is_broken(query) and isinstance(better := _broken(query), evidence.Refuted):
                return certificate_of(query, better)
    return found


def _broken(query: Query) -> AnyEvidence:
    if query.contradiction:
        return evidence.Infeasible(query.contradiction)
    point = query.context.point(counterexample(query))
    return (evidence.Refuted if point.is_distribution else evidence.Unprovable)(point.witness)


def counterexample(query: Query) -> Witness:
    """Return one point that breaks the query's claim, in whole blocks if it may be scaled."""
    assert query.point is not None
    point, form, at = query.point, query.objective, query.context.point
    if query.direction and not query.problem.has_constants and CONSTANT not in form:
        return scaled_up(query.direction)  # on a cone, a direction is a point
    if query.direction is not None and sign(height := at(point).value(form)) >= 0:
        step = query.direction.whole()
        slope = at(step, is_direction=True).value(form)
        assert not isinstance(slope, Logarithms) and not isinstance(height, Logarithms)
        far = step.scaled(height // -slope + 1)
        reals = tuple(a + b for a, b in zip(point.reals, far.reals, strict=True))
        point = Witness(point.blocks + far.blocks, reals)
    if not query.problem.has_constants and form.get(CONSTANT, 0) >= 0:
        scaled = scaled_up(point, shrink=CONSTANT not in form)
        return scaled if scaled == point or at(scaled).sign(form) < 0 else point
    return point


def _optimum(goal: Optimize | Relax, query: Query) -> AnyEvidence:
    point, bound, attained = query.point, None, None
    if point and query.direction:
        direction = scaled_up(query.direction)
        if isinstance(goal, Relax):
            return evidence.NoFactor(direction)
        return evidence.Unbounded(point, direction)
    side = goal.sign if isinstance(goal, Optimize) else -1
    if query.bound is not None and query.proof:
        bound = evidence.ProvedBound(side * query.bound, query.proof)
    if query.attained is not None and point:
        point = scaled_up(point) if isinstance(goal, Relax) else point
        attained = evidence.Attained(side * query.attained, point)
    if bound and attained and bound.value == attained.value:
        return evidence.Optimum(*bound, attained.point)
    return evidence.Unknown(bound, attained)


def in_bits(block: Block) -> Block:
    """Return the block with a code's true entropies in place of its ranks."""
    match base := block.base:
        case Code():
            return replace(block, base=replace(base, ranks_only=False))
        case Entangled(base=Code() as words):
            return replace(block, base=replace(base, base=replace(words, ranks_only=False)))
    return block


def scaled_up(witness: Witness, shrink: bool = True) -> Witness:
    """Return a multiple in whole blocks, and times log p if those are codes over GF(p)."""
    witness = witness.whole(shrink)
    # A scaling by 2 or by 1/2 keeps pace, as one by p or by 1/p.
    factors = [b.base.factor if isinstance(b.base, Scaling) else 1 for b in witness.blocks]
    bases = (
        block.base.base if isinstance(block.base, Entangled) else block.base
        for block, factor in zip(witness.blocks, factors, strict=True)
        if factor not in (2, ratio(1, 2))
    )
    primes = {base.prime if isinstance(base, Code) and base.ranks_only else 0 for base in bases}
    if len(primes) != 1 or (prime := primes.pop()) <= 2:
        return witness
    reals = (real for real in witness.reals if not isinstance(real, Logarithms))
    blocks = tuple(
        replace(block, base=Scaling(prime if factor > 1 else ratio(1, prime)))
        if factor != 1
        else in_bits(block)
        for block, factor in zip(witness.blocks, factors, strict=True)
    )
    return Witness(blocks, tuple(logarithm(prime) * real for real in reals))
