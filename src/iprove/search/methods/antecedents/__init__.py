"""Implication from marginal, saturated or keyed antecedents is decided at any size.

Each class gives a deduction or a counterexample in polynomial time. The deductions are within
the bounds of Kenig, Approximate Implication with d-Separation (2021), and Kenig and Suciu,
Integrity Constraints Revisited (2020). Averaging many tightens the bound, and blocks that few
premises see bound the answer from the other side.

If a gap is left in a large problem, the general methods get a few seconds to close it, or else the
time limit.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from math import exp, inf

from iprove.kernel.certificate import Block
from iprove.model.errors import LimitReached
from iprove.search.implications import Implication, implication_of
from iprove.search.method import Steps
from iprove.search.methods.antecedents.deductions import AntecedentClass, Deduction
from iprove.search.methods.antecedents.halving import Marginal, Saturated
from iprove.search.methods.antecedents.keyed import Keyed
from iprove.search.methods.antecedents.mixtures import best_mixture, offer_mixture, offer_packing
from iprove.search.query import Query, takes_guesses
from iprove.search.turns import briefly, search

MAX_ROUNDS, MAX_STALLS, MAX_LEAKS, MAX_GUESSES = 600, 100, 60, 6
WORK = 2e6  # for deductions
GENERAL_WORK = 3e6
_MOST_JOINED = 60  # variables
ALWAYS_EXACT, EXACT_IN_TIME = 16, 32  # variables
_WORK_A_LEAK = 20  # for each premise and variable
_FORBIDDEN = 1e9


def steps(query: Query) -> Steps:
    yield 0
    if not (implication := query.shared(implication_of)):
        return
    size, is_bounded = len(query.problem.variables), False
    is_join = query.cap is None and all(
        len(term.groups) == 1
        for term in (implication.consequent, *(premise.measure for premise in implication.premises))
    )
    if is_join and size <= _MOST_JOINED:
        return  # the general methods are quicker where there are only entropies
    for kind in _classes(query, implication):
        yield 0
        found = kind.deduce([float(p.tolerance if p.step else 1) for p in implication.premises])
        if isinstance(found, Deduction):
            offer_mixture(query, implication, [(1, found)])
            yield from _tighten(query, implication, kind, found)
            is_bounded |= kind.has_all and implication.is_whole
        elif found and takes_guesses(query.problem):
            query.offer_guess(query.context.witness(found))
    yield 0
    goes_on = query.budget.seconds_left < inf
    if is_bounded and not is_join and size > (EXACT_IN_TIME if goes_on else ALWAYS_EXACT):
        yield from _search_briefly(query) if size <= EXACT_IN_TIME else ()
        if not query.is_settled:
            raise LimitReached(
                "the implication holds, but the best bound was not found on "
                f"{size} variables that matter"
                + ("; with a time limit the search goes on" if size <= EXACT_IN_TIME else "")
            )


def _classes(query: Query, implication: Implication) -> Iterator[AntecedentClass]:
    yield Marginal(implication, query.budget)
    yield Saturated(implication, query.budget)
    if keyed := Keyed.of(implication, len(query.problem.variables), query.budget):
        yield keyed


def _tighten(
    query: Query, implication: Implication, kind: AntecedentClass, first: Deduction
) -> Steps:
    yield from _offer_leaks(query, implication, kind)
    premises, credit, budget = implication.premises, implication.credit, query.budget
    found, load = {frozenset(first.uses.items()): first}, Counter(first.uses)
    stalls, end = 0, budget.work + WORK
    for _ in range(MAX_ROUNDS):
        yield 0
        if stalls > min(MAX_STALLS, 10 * len(found)) or budget.work > end:
            break
        loads = {index: float(load[index] / most) for index, most in credit.items()}
        top, unit = max(loads.values(), default=0), float(max(credit.values(), default=1))
        prices = [
            exp(unit * (loads[i] - top) / 3) / float(credit[i])
            if i in loads
            else float(p.tolerance)
            for i, p in enumerate(premises)
        ]
        deduction = kind.deduce(prices)
        assert isinstance(deduction, Deduction)
        load += deduction.uses
        stalls = stalls + 1 if frozenset(deduction.uses.items()) in found else 0
        if not stalls:
            found[frozenset(deduction.uses.items())] = deduction
            offer_mixture(query, implication, [(1, deduction)])
    if credit and len(found) > 1 and (mix := best_mixture(query, implication, [*found.values()])):
        offer_mixture(query, implication, mix)
    for index, _ in load.most_common(MAX_LEAKS):  # what fails without the scarcest premises?
        yield 0
        prices[index] = inf
        if not isinstance(block := kind.deduce(prices), Deduction):
            if block and takes_guesses(query.problem):
                query.offer_guess(query.context.witness(block))
            break
    yield from _offer_leaks(query, implication, kind)  # the trees have shown more sets


def _offer_leaks(query: Query, implication: Implication, kind: AntecedentClass) -> Steps:
    yield _WORK_A_LEAK * len(implication.premises) * len(query.problem.variables)
    if not takes_guesses(query.problem):
        return
    prices = [
        float(implication.credit.get(index, 1 / p.tolerance if p.tolerance else _FORBIDDEN))
        for index, p in enumerate(implication.premises)
    ]
    blocks: dict[Block, None] = {}
    for block in islice(kind.leaks(prices), MAX_GUESSES if implication.credit else MAX_LEAKS):
        if block not in blocks and implication.credit:
            query.offer_guess(query.context.witness(block))
        blocks[block] = None
        yield 0
    if blocks and query.problem.has_constants:
        offer_packing(query, implication, list(blocks))
    yield 0


def _search_briefly(query: Query) -> Steps:
    budget = query.budget
    with suppress(LimitReached):
        yield from briefly(search(query, after="antecedents"), budget, budget.work + GENERAL_WORK)
    budget.poll()
