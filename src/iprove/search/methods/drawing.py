"""A distribution takes the place of a polymatroid, where a small one does the same job."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from iprove.kernel.certificate import Envelope, WholeTable
from iprove.model.errors import LimitReached
from iprove.search.method import Steps
from iprove.search.methods.codes import Codes
from iprove.search.methods.codes.spaces import Space, space
from iprove.search.query import Query, is_rough

_SPACES = (2, 1), (2, 2), (3, 2), (2, 3), (2, 4)  # each prime and dimension, simplest first


def steps(query: Query) -> Steps:
    """A limit leaves the witness as it is."""
    yield 1000
    trial = Query(query.context, query.objective, query.cap, query.sign_only, bound=query.bound)
    with suppress(LimitReached):
        codes = Codes(trial, uses_found=False)
        for alphabet, effort, is_compiled in _tries(query, codes):
            codes.improve(alphabet, effort, 12, is_compiled)
            codes.make_whole()
            if trial.is_settled:
                query.attained, query.point = trial.attained, trial.point
                query.direction = trial.direction
                if not is_rough(trial):
                    return
                trial.attained = trial.point = trial.direction = None
                if is_compiled:  # it would seek no more beside a sum that is fractional
                    codes = Codes(trial, uses_found=False)


def _tries(query: Query, codes: Codes) -> Iterator[tuple[Space, int, bool]]:
    """A counterexample is always worth annealing for. An optimum is if it is whole, as codes must
    be, and if a compiled method gave its point, so that numba has been loaded.
    """
    assert query.point is not None
    breaks = query.direction is not None or query.sign_only
    is_loaded = any(isinstance(block.base, WholeTable | Envelope) for block in query.point.blocks)
    for prime, dimension in _SPACES:
        is_listable = codes.is_listable(space(prime, dimension))
        # On four variables, sums of the smaller codes reach nearly as far.
        if not (is_listable or breaks) or (dimension > 3 and len(query.problem.variables) <= 4):
            break
        if is_listable or prime == 2:
            yield space(prime, dimension), 4, False
    if is_loaded and not breaks and query.bound is not None and query.bound.denominator == 1:
        for effort, dimension in product((1, 2, 3), (1, 2, 3, 4)):
            yield space(2, dimension), effort, True
