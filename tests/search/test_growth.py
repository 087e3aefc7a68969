"""Growth is held against the plain LP, and then tried where that can't follow."""

import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import oracle
import pytest

from iprove.cone.quotient import Quotient
from iprove.kernel.certificate import Given, Permutation
from iprove.language.reader import read_text
from iprove.model.goals import Verdict
from iprove.search.entry import solve
from iprove.search.methods import growth
from iprove.search.methods.growth.family import SetFamily
from iprove.search.methods.growth.lookup import Lattice
from iprove.search.methods.growth.sampling import images


def read(*lines):
    return read_text("\n".join(lines))[0].problem


def names(indices):
    return ",".join(f"X{i}" for i in indices)


@pytest.fixture
def grown(monkeypatch):
    def grown(problem, work=3e4):
        monkeypatch.setattr(growth, "patience", lambda query: work)
        return solve(problem, off=oracle.only("origin", "growth")).theorem

    return grown


def test_it_reaches_the_plain_optimum(grown):
    reached = 0
    for seed in range(300, 360):
        problem = replace(oracle.random_problem(seed, size=4, goal="optimize"), cone="gamma")
        plain = oracle.solve(problem)
        if problem.originals == problem.everything and plain.verdict is Verdict.OPTIMUM:
            assert grown(problem).certificate.bound == pytest.approx(plain.value)
            reached += 1
    assert reached > 10


def test_its_verdicts_are_those_of_the_plain_lp(grown):
    verdicts = set()
    for seed in range(400, 460):
        theorem = grown(replace(oracle.random_problem(seed), cone="gamma"), 1.5e4)
        verdicts.add(theorem.verdict)
        if theorem.verdict is not Verdict.UNKNOWN:
            oracle.assert_agrees(theorem)
    assert {Verdict.PROVED, Verdict.INFEASIBLE} <= verdicts


@pytest.mark.parametrize("small, large", [("1e-400", "1e400"), ("1/1000000", "1000000")])
def test_numbers_past_floating_point_do_no_harm(grown, small, large):
    lines = f"given H(A,B) <= {large}", f"given {large} H(B,C) <= {small}", "given H(A,C) <= 1"
    problem = read(*lines, f"maximize {large} H(A,B,C) + {large}")
    bound = grown(problem).certificate.bound
    assert bound is None or bound >= solve(problem).theorem.value


def test_it_finds_a_long_chain(grown):
    """Each player sees the next four, so four of them in a row know everything."""
    size = 22
    order = random.Random(0).sample(range(size), size)
    sees = {order[i]: [order[(i + k) % size] for k in (1, 2, 3, 4)] for i in range(size)}
    problem = read(
        *(f"given H(X{i}) <= {1 + (i == 0)}" for i in range(size)),
        *(f"given H(X{i}|{names(seen)}) = 0" for i, seen in sees.items()),
        f"prove H({names(range(size))}) <= 4",
    )
    assert grown(problem, 3e6).verdict is Verdict.PROVED


@pytest.mark.parametrize("size, count", [(18, 18), (20, 20), (100, 4)])
def test_it_finds_a_short_proof_of_a_tangled_claim(grown, size, count):
    rng = random.Random(size)
    start = [set(rng.sample(range(size), rng.randint(size // 4, size // 2))) for _ in range(count)]
    end = list(start)
    for _ in range(count):
        i, j = rng.sample(range(count), 2)
        end[i], end[j] = end[i] | end[j], end[i] & end[j]
    left, right = (" + ".join(f"H({names(s)})" for s in side if s) for side in (end, start))
    theorem = grown(read(f"prove {left} <= {right}"), 3e6)
    assert theorem.verdict is Verdict.PROVED
    assert len(theorem.certificate.proofs[0].steps) < 200


@pytest.mark.parametrize("size", [9, 20, 40, 62, 70])
def test_compiled_code_finds_the_quotients_representatives(size):
    rng = random.Random(size)
    turn = Permutation(tuple((i + 1) % size for i in range(size)), ())
    rules = [(1 << i | 1 << (i + 1) % size, 1 << (i + 4) % size) for i in range(size)]
    quotient = Quotient(size, rules, [1 << i for i in range(size)], [turn])
    sets = quotient.close(
        quotient.masks(rng.getrandbits(size) & rng.getrandbits(size) for _ in range(60))
    )
    family = SetFamily(Lattice.of(quotient), quotient.masks([0]))
    a, b = sets.reshape(2, -1)
    corners = family.add(np.stack([a, b, a & b], axis=1))
    expected = quotient.representative(np.stack([a, b, quotient.close(a | b), a & b], axis=1))
    assert (family.sets[corners] == expected).all()
    moved = images(family.lattice, sets, np.random.default_rng(0))
    assert (moved != sets).any()
    assert (quotient.representative(moved) == quotient.representative(sets)).all()


def test_a_secret_shared_along_a_path_needs_only_four_of_its_players(grown):
    """The bound is from Capocelli and others (1993). The idle players' givens stay out of it."""
    idle = [f"Y{i}" for i in range(16)]
    problem = read(
        "real r",
        "given H(S) = 1",
        *(f"given H(S|{pair}) = 0" for pair in ("A,B", "B,C", "C,D")),
        *(f"given I(S;{blind},{','.join(idle)}) = 0" for blind in ("A,C", "A,D", "B,D")),
        *(f"given H({name}) <= r" for name in "ABCD"),
        *(f"given H({name}) <= {k + 2} r" for k, name in enumerate(idle)),
        "minimize r",
    )
    certificate = grown(problem, 2e5).certificate
    assert certificate.bound == Fraction(3, 2)
    used = [step.fact for _, step in certificate.proofs[0].steps if isinstance(step, Given)]
    assert max(used) < len(problem.givens) - len(idle)
