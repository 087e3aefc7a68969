"""A small certificate that stands for vast work is stopped by a count, and not by a clock."""

import random
import tracemalloc
from fractions import Fraction

import pytest
from kernel.parts import A, basic, bits, drawn, problem, proved, refuted, unprovable

from iprove.kernel import meter, witnesses
from iprove.kernel.certificate import (
    Basic,
    Block,
    Certificate,
    Code,
    Elementals,
    Elimination,
    InvalidCertificate,
    Outline,
    Permutation,
    Table,
    Witness,
)
from iprove.kernel.check import check
from iprove.kernel.symmetry import Mover, movers_of, orbit
from iprove.model.errors import InputError, LimitReached
from iprove.model.forms import Expression, Measure, entropy
from iprove.model.goals import Optimize
from iprove.model.numbers import Logarithms
from iprove.model.problem import Problem
from iprove.model.statements import Markov

NAMES = [f"X{i}" for i in range(40)]
SINGLES = [1 << i for i in range(40)]
SWAP, TURN = (1, 0, *range(2, 40)), (*range(1, 40), 0)


def large(goal, *givens):
    return problem(goal, *givens, variables=", ".join(NAMES))


def orbit_of_half_the_variables():
    claim = large(f"H({','.join(NAMES)}) >= 0")
    return proved(claim, (1, basic(2**20 - 1)), symmetries=(Permutation(SWAP), Permutation(TURN)))


def table_with_a_vast_orbit():
    table = Table(((0, 0), (2**20 - 1, 1)), symmetries=(SWAP, TURN))
    return unprovable(large("H(X0) <= 0"), drawn(table, *SINGLES))


def symmetry_to_try_on_every_set():
    code = Code(2, ((1,), (1,)))
    return refuted(large("H(X0) <= 0", "symmetric (X0 X1)"), drawn(code, 1, 2))


def field_with_many_pieces():
    return refuted(large("H(X0) <= 0", "mrf " + "; ".join(NAMES)), bits(2**40 - 1))


def atoms_of_many_variables():
    return proved(large("H(X0) >= 0", "cone delta"), by_atoms=True)


def steps_of_many_groups():
    steps = [(1, Basic(Measure(tuple(SINGLES[i : i + 16])))) for i in range(20)]
    return proved(large("H(X0) >= 0", "cone delta"), *steps)


def packed_steps_of_many_groups():
    return proved(large("H(X0) >= 0"), *[(1, Elementals(tuple(SINGLES[:22]), (), ()))] * 100)


def intersections_of_many_variables():
    return unprovable(large("I(X0;X1) <= 0", "positive", "H(X2) = 0"), bits(3))


def denominators_with_no_common_factor():
    blocks = (Block(Fraction(1, 10**20_000 + i), (A,)) for i in range(9))
    return refuted(problem("H(A) <= 0"), Witness(tuple(blocks)))


def logarithms_that_all_but_cancel():
    terms = [(10**2000 + 1, 1), (10**2000, -1)]
    return refuted(problem("r <= 0", "real r"), bits(reals=(Logarithms(tuple(terms)),)))


def hull_with_very_many_facets():
    asked = large("region " + ", ".join(f"H(X{i}) - H(X{20 + i})" for i in range(20)))
    return Certificate(asked, Outline((), tuple(map(bits, SINGLES))))


def elimination_with_very_many_sums():
    givens = [f"{i} r + {i * i % 17 - 8} s + {i**3 % 23 - 11} t <= H(A)" for i in range(-60, 60)]
    asked = problem("eliminate r, s, t", "real r, s, t", *givens)
    return Certificate(asked, Elimination((), (), bits(reals=(0, 0, 0))))


HOSTILE = [
    orbit_of_half_the_variables,
    table_with_a_vast_orbit,
    symmetry_to_try_on_every_set,
    field_with_many_pieces,
    atoms_of_many_variables,
    steps_of_many_groups,
    packed_steps_of_many_groups,
    intersections_of_many_variables,
    denominators_with_no_common_factor,
    logarithms_that_all_but_cancel,
    hull_with_very_many_facets,
    elimination_with_very_many_sums,
]


@pytest.mark.parametrize("make", HOSTILE)
def test_vast_work_reaches_the_limit(make, monkeypatch):
    monkeypatch.setattr(meter, "MAX_WORK", 1_000_000)
    with pytest.raises(LimitReached):
        check(make())


@pytest.mark.parametrize(
    ("terms", "givens"),
    [
        ([(1, Measure(tuple(SINGLES[:16])))] * 100, []),
        ([(10**40_000, Measure(tuple(SINGLES[:16])))], []),
        ([(Fraction(1, 10**20_000 + i), entropy(1)) for i in range(9)], []),
        ([], [Markov((1, 2) * 10_000)]),
    ],
    ids=["many groups", "long coefficient", "many denominators", "long chain"],
)
def test_a_problem_that_would_expand_too_far_is_refused_unexpanded(terms, givens):
    with pytest.raises(InputError):
        Problem(tuple(NAMES), tuple(givens), Optimize(Expression(tuple(terms))))


def test_one_long_weight_makes_every_bit_after_it_dear(monkeypatch):
    monkeypatch.setattr(meter, "MAX_WORK", 1_000_000)
    claim = problem("H(X0) <= 0", "symmetric (X0 X1)", variables=", ".join(NAMES[:7]))
    blocks = (Block(2**8192, (127,)), *[Block(1, (127,))] * 1000)
    last = drawn(Code(2, ((1,), (1,))), 1, 2).blocks  # so that every set is tried
    with pytest.raises(LimitReached):
        check(refuted(claim, Witness(blocks + last)))


def peak_bytes_to_refuse(certificate, error=InvalidCertificate, match=None):
    tracemalloc.start()
    try:
        with pytest.raises(error, match=match):
            check(certificate)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_repeated_symmetries_do_not_multiply_the_memory_of_an_orbit():
    rng = random.Random(0)
    symmetries = tuple(tuple(rng.sample(range(14), 14)) for _ in range(10)) * 5
    table = Table(((127, 1),), symmetries=symmetries)
    forged = unprovable(large("H(X0) >= 0"), drawn(table, *SINGLES[:14]))
    assert peak_bytes_to_refuse(forged) < 2_000_000


def test_an_orbit_is_stopped_as_soon_as_it_holds_too_many_sets(monkeypatch):
    monkeypatch.setattr(meter, "MAX_SETS", 100)
    rng, counter, held = random.Random(0), meter.Meter(), []
    shuffles = [Permutation(tuple(rng.sample(range(40), 40))) for _ in range(50)]
    hold = counter.hold
    monkeypatch.setattr(counter, "hold", lambda sets, size: (held.append(sets), hold(sets, size)))
    with pytest.raises(LimitReached):
        orbit(2**20 - 1, [Mover(shuffle, 40, 0, counter) for shuffle in shuffles], counter)
    assert max(held) <= 200


def test_outcome_counts_are_not_multiplied_past_the_joint_count(monkeypatch):
    products = []
    monkeypatch.setattr(witnesses, "mul", lambda a, b: products.append(a * b) or a * b)
    claim = problem("H(X0) <= 0", "positive", variables=", ".join(f"X{i}" for i in range(300)))
    code = Code(2**31 - 1, tuple(tuple(int(i == j) for j in range(40)) for i in range(40)))
    with pytest.raises(InvalidCertificate):
        check(refuted(claim, drawn(code, *[2**300 - 1] * 40)))
    assert len(products) == 1


def test_the_tables_of_many_symmetries_are_refused_before_they_are_built():
    size = 2000
    symmetries = tuple((*range(turn, size), *range(turn)) for turn in range(1, 30))
    block = drawn(Table(((0, 0),), symmetries=symmetries), *[1] * size)
    forged = unprovable(large("H(X0) >= 0"), block)
    assert peak_bytes_to_refuse(forged, LimitReached, "more sets at once") < 2_000_000


def test_a_symmetry_that_is_repeated_needs_its_tables_once():
    swap = Permutation((1, 0, *range(2, 8)))
    assert len(set(movers_of([swap] * 20_000, 8, 0, meter.Meter()))) == 1


def test_long_entropies_are_paid_for_as_they_are_kept():
    names = ", ".join(f"X{i}" for i in range(16))
    claim = problem("H(X0) <= 0", "symmetric (X0 X1)", variables=names)
    blocks = Block(10**49000, (2**16 - 1,)), Block(2, (1,)), Block(1, (2,)), Block(1, (2,))
    with pytest.raises(LimitReached):
        check(refuted(claim, Witness(blocks)))


def test_a_total_is_exact_on_both_sides_of_a_machine_word():
    rng = random.Random(0)
    sizes = [0, 1, 2**63, 2**64 - 1, 2**64, 2**200, Fraction(1, 3)]
    for _ in range(200):
        terms = [[rng.choice(sizes) * rng.choice([1, -1]) for _ in "ab"] for _ in range(5)]
        assert meter.Meter().total(terms) == sum(weight * value for weight, value in terms)
