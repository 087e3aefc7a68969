"""Each method by itself, against the textbook LP or a published value."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import oracle
import pytest

from iprove.kernel.certificate import Table
from iprove.kernel.check import check
from iprove.language.reader import read_text
from iprove.lp.solver import Solver
from iprove.model.budget import Budget
from iprove.model.goals import Verdict
from iprove.model.notation import problem_text
from iprove.search import cone_program
from iprove.search.answering import answer
from iprove.search.entry import solve
from iprove.search.methods import whole
from iprove.search.query import Context


def read(text):
    return read_text(text)[0].problem


def names(indices):
    return ",".join(f"X{i}" for i in indices)


def by(problem, *methods):
    """The kernel has checked whatever these methods alone have found."""
    return solve(problem, off=oracle.only("origin", *methods)).theorem


@pytest.mark.parametrize("first", [200, 240])
def test_orbits_and_substituted_columns_lose_nothing(first, monkeypatch):
    monkeypatch.setattr("iprove.search.symmetries._FROM_VARIABLES", 2)
    for seed in range(first, first + 40):
        problem = replace(oracle.random_problem(seed), cone="gamma")
        oracle.assert_agrees(check(answer(Context(problem), whole.steps).certificate))


def test_uncrossing_decides_every_claim_whose_smaller_side_is_a_chain():
    verdicts = set()
    for seed in range(40):
        rng = random.Random(seed)
        order = rng.sample(range(5), 5)
        chain = " + ".join(f"H({names(order[: rng.randint(1, 5)])})" for _ in range(3))
        cover = " + ".join(f"3/4 H({names(rng.sample(range(5), 3))})" for _ in range(6))
        problem = read(f"prove {chain} <= {cover}")
        theorem = by(problem, "uncrossing")
        oracle.assert_agrees(theorem)
        verdicts.add(theorem.verdict)
    assert verdicts == {Verdict.PROVED, Verdict.REFUTED}


@pytest.mark.parametrize("seed", range(8))
def test_bits_and_the_chain_rule_meet_on_joins_with_simple_degrees(seed):
    rng = random.Random(seed)
    lines = [
        f"given H({names([i, *rng.sample(range(6), 2)])}) <= {rng.randint(5, 9)}" for i in range(6)
    ]
    lines += [f"given H(X{a}|X{b}) <= 1" for a, b in (rng.sample(range(6), 2) for _ in range(3))]
    problem = read("\n".join([*lines, f"maximize H({names(range(6))})"]))
    oracle.assert_agrees(by(problem, "chain_rule", "codes"))


def sharing(edges, size):
    """Secret sharing on a graph: the ends of an edge know it, and no other set knows any."""
    sets = [set(s) for k in range(1, size) for s in combinations(range(size), k)]
    free = [s for s in sets if not any(set(edge) <= s for edge in edges)]
    lines = [f"given H(S|{names(edge)}) = 0" for edge in edges]
    lines += [f"given I(S;{names(s)}) = 0" for s in free if not any(s < t for t in free)]
    lines += [f"given H(X{i}) <= r" for i in range(size)]
    return read("\n".join(["real r", "given H(S) = 1", *lines, "minimize r"]))


TREE = [(0, 1), (1, 2), (2, 3), (0, 4), (1, 5), (2, 6), (3, 7)]


def test_the_centre_of_the_optimal_face_gives_an_exact_optimum():
    """Csirmaz and Tardos: a tree whose largest core has c vertices has the ratio 2 - 1/c."""
    problem = sharing(TREE, 8)
    context = Context(problem, finds_symmetries=False)
    assert check(answer(context, whole.steps).certificate).value == Fraction(7, 4)


def test_found_symmetries_keep_a_proof_short_and_a_table_small():
    theorem = solve(sharing(list(combinations(range(11), 2)), 11)).theorem
    [proof], [block] = theorem.certificate.proofs, theorem.certificate.point.blocks
    assert theorem.value == 1 and proof.symmetries
    assert isinstance(block.base, Table) and len(block.base.values) < 30


def test_sums_of_submodular_inequalities_are_proved_far_past_the_whole_cone():
    rng = random.Random(0)
    pool, terms = [frozenset(rng.sample(range(70), 35)) for _ in range(5)], []
    for _ in range(8):
        a, b = rng.sample(pool, 2)
        terms.append(f"H({names(a)}) + H({names(b)}) - H({names(a | b)}) - H({names(a & b)})")
        pool.append(a | b)
    assert solve(read(f"prove {' + '.join(terms)} >= 0")).theorem.verdict is Verdict.PROVED


@pytest.mark.parametrize(
    "bounds", [["1e-400", "1e400", "1"], ["1", "1.000000000000000000001", "1"]]
)
def test_wild_numbers_are_exact_on_a_cone_that_needs_more_than_pivots(bounds):
    """Independent sources attain the sum of the bounds, and no joint entropy passes it."""
    values = [Fraction(bounds[i % 3]) for i in range(8)]
    lines = [f"given H(X{i}) <= {bounds[i % 3]}" for i in range(8)]
    problem = read("\n".join([*lines, f"maximize H({names(range(8))})"]))
    assert by(problem, "whole").value == sum(values)


def test_a_problem_gets_the_same_certificate_every_time():
    problem = sharing([*TREE, (4, 5)], 8)
    assert solve(problem) == solve(problem)


def test_a_limit_leaves_the_bounds_that_were_certified_before_it():
    problem = sharing(TREE, 8)

    def stop(progress):
        if progress.stage.startswith("solving"):
            Budget(0).poll()

    theorem, limit = solve(problem, Budget(on_progress=stop))
    assert theorem.verdict is Verdict.UNKNOWN and "time limit" in limit
    assert 0 <= theorem.certificate.bound < Fraction(7, 4)


def test_layered_codes_meet_the_bound_on_five_storage_nodes():
    """Tian's (5,4,4) region has the corner (4/15, 1/5), where 15 a + 6 b is least."""
    problem = read("""
        let Nodes = 1..5
        real a, b
        given H(W[i]) <= a and W[i] is a function of S[Nodes - {i}, i] for i in Nodes
        given H(S[i,j]) <= b and S[i,j] is a function of W[i] for i in Nodes, j in Nodes - {i}
        given H(W[K]) = 1 and W[Nodes] is a function of W[K] for K in subsets(Nodes, 4)
        minimize 15 a + 6 b
    """)
    theorem = solve(problem, Budget(120)).theorem
    assert theorem.value == Fraction(26, 5)
    assert not any(isinstance(block.base, Table) for block in theorem.certificate.point.blocks)


def test_an_xor_refutes_under_a_symmetry_where_a_constant_fixes_the_scale():
    givens = "given symmetric (P Q R)\ngiven H(P) = 1\ngiven I(P;Q) = 0\n"
    assert solve(read(givens + "prove H(R|P,Q) = 1")).theorem.verdict is Verdict.REFUTED


@pytest.mark.parametrize("first", [400, 430])
def test_splitting_alone_gets_the_plain_answer(first, monkeypatch):
    monkeypatch.setattr("iprove.search.forecasts.SPLIT_SIZES", range(20))
    problems = (oracle.random_problem(seed) for seed in range(first, first + 30))
    theorems = [by(problem, "splitting") for problem in problems]
    answered = [theorem for theorem in theorems if theorem.verdict is not Verdict.UNKNOWN]
    assert len(answered) > 15
    for theorem in answered:
        if theorem.consistent:
            oracle.assert_agrees(theorem)


def test_a_distribution_that_breaks_a_later_part_goes_before_a_polymatroid():
    ingleton = "I(A;B) <= I(A;B|C) + I(A;B|D) + I(C;D)"
    first, both = (
        solve(read(f"prove {claim}"), off=oracle.only("origin", "whole", "drawing"))
        for claim in (ingleton, f"{ingleton} <= H(A)")
    )
    assert (first.theorem.verdict, both.theorem.verdict) == ("unprovable", "refuted")


def test_errors_that_floats_cannot_see_are_magnified_with_no_exact_pivot(monkeypatch):
    rng, problem = random.Random(0), sharing([(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (5, 6)], 7)
    bounds = [f"given 1.{rng.randrange(100):012d} H(X{i}) <= r" for i in range(7)]
    lines = [line for line in problem_text(problem).splitlines() if "<=" not in line]
    problem, magnified, magnify = read("\n".join([*lines, *bounds])), [], Solver._magnify
    monkeypatch.setattr(Solver, "_magnify", lambda *all: magnified.append(magnify(*all)))
    monkeypatch.delattr(Solver, "_pivot")
    assert 0 < by(problem, "whole").value - Fraction(3, 2) < 1e-9
    assert magnified


def test_the_centre_of_a_face_may_come_from_highs(monkeypatch):
    found, from_centre = [], cone_program.from_centre
    monkeypatch.setattr("iprove.lp.faces._DENSE_COLUMNS", 0)
    monkeypatch.setattr(
        cone_program, "from_centre", lambda *all: found.append(from_centre(*all)) or found[-1]
    )
    context = Context(sharing(TREE, 8), finds_symmetries=False)
    assert check(answer(context, whole.steps).certificate).value == Fraction(7, 4)
    assert found[0].value == Fraction(7, 4)
