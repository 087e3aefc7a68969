"""The engine solves the whole cone by operator splitting, with no regard to structure."""

from math import inf

from iprove.cone.constraints import Constraint, capped
from iprove.kernel.certificate import Proof
from iprove.model.errors import LimitReached
from iprove.search.forecasts import work_before_whole, work_of_splitting
from iprove.search.method import Steps
from iprove.search.query import Query

_PASSES = 1000  # that the expected work stands for
_FEWEST_PASSES = 100  # before which an iterate is too rough to round
# Rounding an iterate that has not settled, and checking its dense proof, take these shares of it.
_TO_CERTIFY, _TO_CHECK = 1.5, 0.7


def steps(query: Query) -> Steps:
    """It gives way once it has done the work that the LP on the reduced cone would take."""
    expected, budget = work_of_splitting(query), query.budget
    allowed = work_before_whole(query)
    if expected >= allowed:
        return
    yield expected
    from iprove.engine.plan import Engine

    constraints, size = query.context.constraints, len(query.problem.variables)
    rows = [Constraint(step.measure.form, True, step) for step in constraints.dependencies]
    rows = capped([*rows, *constraints.linear], query.cap)
    forms = [(row.form, row.is_equation) for row in rows]
    engine = Engine(size, len(query.problem.reals), query.objective, forms, budget, query.sign_only)

    def offer() -> None:
        if engine.point:
            query.offer_point(*engine.point)
        query.direction = query.direction or engine.ray
        for found in filter(None, [engine.bound, engine.contradiction]):
            if query.wants(value := None if found is engine.contradiction else found.value):
                used = [
                    (w, row.step) for w, row in zip(found.rows, rows, strict=True) if w and row.step
                ]
                query.offer_proof(value, Proof((*used, *found.steps)))

    seconds, is_certified, goes_on = expected / 1e6, False, True
    try:
        while goes_on and (passes := engine.iterations) * expected / _PASSES < 2 * allowed:
            engine.attained = min(
                engine.attained, inf if query.attained is None else query.attained
            )
            engine.proved = max(engine.proved, -inf if query.bound is None else query.bound)
            goes_on = engine.step()
            # Time only decides what is in hand if the limit comes.
            is_late = budget.seconds_left < (_TO_CERTIFY + _TO_CHECK) * seconds
            # With two bounds in hand, the time is better spent on an end that may be near.
            has_bounds = query.bound is not None and query.attained is not None
            is_due = passes > (2 * _PASSES if has_bounds else _FEWEST_PASSES)
            if goes_on and is_late and is_due and not is_certified:
                is_certified = True
                engine.certify()
                budget.set_aside(_TO_CHECK * seconds if engine.bound else 0)
            offer()
            budget.spend((engine.iterations - passes) * expected / _PASSES)
            query.report("solving the whole cone")
            yield 0
    except LimitReached as reached:
        offer()
        budget.poll()
        query.limit = str(reached)
