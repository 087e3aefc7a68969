"""Two methods always decide where they fit, and what they will cost sets how long others may try.

The LP on the reduced cone gains from dependencies and symmetries, and takes time in the square of
its columns. Splitting gains from neither, but its time is only linear in the whole cone's rows.
"""

from math import inf

from iprove.cone.lattice import closed_sets
from iprove.search.cone_program import reduced_cone
from iprove.search.query import LEAST_COMPILED, Query
from iprove.search.substitution import Substitution

MAX_SETS = 40_000
SPLIT_SIZES = range(LEAST_COMPILED, 20)
_MOST_SPLIT_GIVENS = 1000
_AT_ONCE = 3e5  # so little work is not worth a try at saving it
_MOST_PATIENCE = 2e8  # a few minutes


def every_column(query: Query) -> Substitution | None:
    """Return the reduced cone's columns, or None where they are too many. Methods share this."""
    cone = query.shared(reduced_cone)
    sets = closed_sets(cone.quotient, MAX_SETS, query.budget.poll)
    return None if sets is None else Substitution.of(cone, sets)


def work_of_whole(query: Query) -> float:
    columns = query.shared(every_column)
    return inf if columns is None else len(columns.kept) ** 2 / 2


def work_before_whole(query: Query) -> float:
    """Return the work past which a method gives way to the LP, if that is on."""
    return inf if "whole" in query.context.off else work_of_whole(query)


def work_of_splitting(query: Query) -> float:
    """It takes about a thousand passes over the elemental inequalities."""
    size, constraints = len(query.problem.variables), query.context.constraints
    givens = len(constraints.linear) + len(constraints.dependencies)
    fits = size in SPLIT_SIZES and givens <= _MOST_SPLIT_GIVENS and not constraints.symmetries
    return size * (size - 1) * 2**size / 8 if fits and "splitting" not in query.context.off else inf


def is_split_at_once(query: Query) -> bool:
    """Tell whether splitting will be done before a slow shortcut could save anything."""
    return work_of_splitting(query) < _AT_ONCE and work_of_splitting(query) < work_of_whole(query)


def patience(query: Query) -> float:
    """Return the work that a shortcut may take: about a fifth of what the whole cone would.

    It gets none where only the whole cone can give the point that an optimum needs.
    """
    if is_split_at_once(query):
        return 0
    most = _MOST_PATIENCE if query.objective else _MOST_PATIENCE / 20
    if (work := work_of_whole(query)) == inf:
        return most
    return min(work / 5, most) if query.sign_only or query.point else 0
