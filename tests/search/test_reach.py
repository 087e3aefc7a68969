"""The methods for problems past the whole cone's reach, tried where the textbook LP can judge."""

import random
from itertools import combinations

import oracle
import pytest

from benchmarks.generate import generate
from iprove.language.reader import read_text
from iprove.model.budget import Budget
from iprove.search.entry import solve
from iprove.search.methods.codes import Codes
from iprove.search.methods.codes.spaces import space
from iprove.search.query import Context, Query


def read(*lines):
    return read_text("\n".join(lines))[0].problem


def guessing_game(sees):
    everyone = ",".join(f"X{i}" for i in range(len(sees)))
    return read(
        *(f"given H(X{i}) <= 1" for i in range(len(sees))),
        *(f"given H(X{i}|{','.join(f'X{j}' for j in s)}) = 0" for i, s in enumerate(sees)),
        f"maximize H({everyone})",
    )


def query_of(problem):
    return Query(Context(problem), {problem.everything: -1})


@pytest.mark.parametrize("seed", range(4))
def test_compiled_codes_reach_the_optimum_of_small_games(seed, monkeypatch):
    monkeypatch.setattr("iprove.search.methods.codes.MAX_LISTED", 0)
    rng = random.Random(seed)
    problem = guessing_game([rng.sample(sorted({*range(6)} - {i}), 3) for i in range(6)])
    query = query_of(problem)
    for dimension in 1, 2, 3, 4:
        Codes(query).improve(space(2, dimension), 5, is_compiled=True)
    query.context.point(query.point).check_givens()
    assert -query.attained == pytest.approx(oracle.solve(problem).value)


@pytest.mark.parametrize("seed", range(4))
def test_dealing_gives_any_access_structure_a_point(seed):
    rng = random.Random(seed)
    qualified = [set(rng.sample(range(5), rng.randint(2, 3))) for _ in range(4)]
    sets = [set(s) for k in range(1, 6) for s in combinations(range(5), k)]
    names = {frozenset(s): ",".join(f"X{i}" for i in s) for s in sets}
    problem = read(
        "real r",
        "given H(S) = 1",
        *(f"given H(S|{names[frozenset(s)]}) = 0" for s in qualified),
        *(
            f"given I(S;{names[frozenset(s)]}) = 0"
            for s in sets
            if not any(q <= s for q in qualified)
        ),
        *(f"given H(X{i}) <= r" for i in range(5)),
        "minimize r",
    )
    attained = solve(problem, off=oracle.only("origin", "dealing")).theorem.certificate.attained
    assert oracle.solve(problem).value - 1e-6 <= attained <= len(qualified)


def test_a_code_takes_the_place_of_the_engines_point_at_a_whole_optimum():
    problem = read_text(generate("index-12", 201))[0].problem
    rough, drawn = (
        solve(problem, off=oracle.only("splitting", *more)).theorem for more in ([], ["drawing"])
    )
    assert rough.value == drawn.value == 7
    assert drawn.by_distribution and not rough.by_distribution


def test_the_engine_goes_on_to_its_end_when_time_is_short_and_two_bounds_are_in_hand(monkeypatch):
    class Short(Budget):
        seconds_left = 0.01

    monkeypatch.delattr("iprove.engine.plan.Engine.certify")
    problem = read_text(generate("index-12", 201))[0].problem
    off = oracle.only("chain_rule", "codes", "splitting")
    assert solve(problem, Short(), off).theorem.value == 7
