"""A witness is checked here to be a point of the cone that meets every given."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, combinations
from operator import mul

from iprove.kernel.bases import Entropy, entropy_of, outcome_counts, rule_for
from iprove.kernel.certificate import (
    Base,
    Bit,
    Block,
    Code,
    Entangled,
    Envelope,
    InvalidCertificate,
    JointCounts,
    Scaling,
    Table,
    WholeTable,
    Witness,
)
from iprove.kernel.markov_blocks import is_markov
from iprove.kernel.meter import Meter
from iprove.kernel.refusals import no_rule_for, rely_on
from iprove.model.cone_rules import Rule
from iprove.model.coprime import coprime_powers
from iprove.model.forms import CONSTANT, Form, information
from iprove.model.notation import Notation
from iprove.model.numbers import Logarithms, Number, Rational, cleared, logarithm, ratio, terms_of
from iprove.model.polyhedra import primitive
from iprove.model.problem import Problem
from iprove.model.sets import Mask, meeting, members, subsets, unions
from iprove.model.statements import (
    Common,
    Copy,
    Dag,
    Extension,
    Extract,
    Independent,
    Markov,
    Mrf,
    Positive,
    Relation,
    Statement,
    Symmetric,
)


class Point:
    """A point is a witness that is known to lie in the problem's cone, with exact entropies.

    A direction is a point at which constants count as 0.
    """

    def __init__(
        self,
        problem: Problem,
        witness: Witness,
        meter: Meter | None = None,
        is_direction: bool = False,
    ) -> None:
        self.problem, self.witness, self.meter = problem, witness, meter or Meter()
        if len(witness.reals) != len(problem.reals):
            raise InvalidCertificate("a witness needs one value for each real")
        reals = list(map(self.meter.admit, witness.reals))
        for block in witness.blocks:
            # Polymatroids are closed under positive sums, and under grouping sources into tuples.
            if block.weight <= 0 or any(mask & ~problem.everything for mask in block.holders):
                raise InvalidCertificate("a block needs a positive weight and known variables")
            if (type(block.unit), block.unit) != (int, 1) and self.meter.sign(
                self.meter.admit(block.unit)
            ) <= 0:
                raise InvalidCertificate("a block needs a positive unit")
            rely_on(rule_for(block.base), problem)
            _check_holders(block, problem)
        scale = self.meter.common_denominator(block.weight for block in witness.blocks)
        self._unit = ratio(1, scale)
        self._blocks = [
            (b, cleared(b.weight, scale), entropy_of(b.base, len(b.holders), self.meter))
            for b in witness.blocks
        ]
        # Most blocks are bits, and their sum needs no call for each.
        self._bits = [(b.holders[0], w) for b, w, _ in self._blocks if _is_plain_bit(b)]
        self._rest = [(b, w, h) for b, w, h in self._blocks if not _is_plain_bit(b)]
        longest = max([(m | w).bit_length() for m, w in self._bits], default=0)
        self._cost = 16 + len(self._bits) * (1 + longest // 1024)
        self._cost += sum(6 + (n := len(b.holders)) * (1 + n // 1024) for b, _, _ in self._rest)
        self._known: dict[int, Number] = {~i: real for i, real in enumerate(reals)}
        self._known[CONSTANT] = 0 if is_direction else 1

    def entropy(self, variables: Mask) -> Number:
        return self._at(variables) if variables else 0

    def value(self, form: Form) -> Number:
        self.meter.spend(4 + 2 * len(form))
        return self.meter.total([_product(c, self._at(key)) for key, c in form.items()])

    def sign(self, form: Form) -> int:
        return self.meter.sign(self.value(form))

    def _at(self, key: int) -> Number:
        if key not in self._known:
            self.meter.spend(self._cost)
            self.meter.hold(len(self._known), len(self.problem.variables))
            total: Number = sum([w for holders, w in self._bits if holders & key])
            if self._rest:
                parts: list[tuple[Rational, Number]] = [(1, total)]
                for block, weight, entropy in self._rest:
                    factor, value = _product(entropy(meeting(key, block.holders)), block.unit)
                    parts.append((weight * factor, value))
                total = self.meter.total(parts)
            # This also pays for the length of what is kept.
            self._known[key] = self.meter.total([(self._unit, total)])
        return self._known[key]

    @cached_property
    def is_distribution(self) -> bool:
        """Return whether this is a distribution or a state, of the kind that the problem speaks of.

        The equations of a copy do not make a variable a true copy, so none may be named. For
        subspaces, the equations of a meet or an extract are all that it means.
        """
        problem = self.problem
        if problem.names_a_copy and (
            not problem.allows(Rule.RANKS) or any(isinstance(g, Copy) for g in problem.givens)
        ):
            return False
        if problem.allows(Rule.RANKS) and problem.has_logarithms and not self._has_one_unit():
            return False
        return all(map(self._is_drawn, self.witness.blocks))

    def check_givens(self) -> None:
        for given in self.problem.givens:
            # A distribution can always be extended, by the rule of each extension.
            is_free = isinstance(given, Extension) and not self.problem.names_a_copy
            if not (is_free and self.is_distribution) and not self.meets(given):
                text = Notation.of(self.problem).statement(given)
                raise InvalidCertificate(f"the witness does not meet `{text[:200]}`")

    def meets(self, given: Statement) -> bool:
        self.meter.spend(16)
        allowed = (0,) if given.is_equation else (0, 1)
        if any(self.sign(form) not in allowed for form in given.forms):
            return False
        match given:
            case Mrf():
                # An independence holds in a sum just when it holds in each block.
                rely_on(Rule.SEPARATION, self.problem)
                return all(is_markov(given, block, h, self.meter) for block, _, h in self._blocks)
            case Symmetric():
                return self._permutes_blocks(given) or self._keeps(given, self.problem.originals)
            case Copy():
                return self._keeps(given, given.made | given.over)
            case Relation() | Markov() | Independent() | Dag() | Common() | Extract():
                return True  # their forms are their whole meaning
            case Positive():
                return True  # `is_distribution` and `check_intersections` see to this
            case _:
                raise no_rule_for(given)

    def check_intersections(self, points: "list[Point]") -> None:
        """Raise unless each use of the intersection rule here has its conclusion at every point.

        Then no proof by that rule excludes them: its premises vanish wherever the givens hold,
        so they vanish here, and the rule for sets follows from the rule for single variables.
        """
        originals = self.problem.originals
        self.meter.spend(originals.bit_count() ** 3 << originals.bit_count() >> 2)
        for held in subsets(originals):
            for a in (1 << i for i in members(originals & ~held)):
                parts = [1 << i for i in members(held)]
                apart = [b for b in parts if not self.sign(information(a, b, held ^ b).form)]
                for b, c in combinations(apart, 2):
                    conclusion = information(a, b | c, held ^ b ^ c).form
                    if any(point.sign(conclusion) for point in [self, *points]):
                        raise InvalidCertificate("the witness breaks the intersection rule")

    def _has_one_unit(self) -> bool:
        """Return whether the blocks' ranks count in rational proportions, as dimensions do.

        No subspaces have H(A) = 1 and H(B) = log 3. Where all constants are rational this needs no
        check, since rational linear conditions on the weights have a rational solution if any.
        """
        units = [dict(terms_of(unit)) for unit in set(map(rank_unit, self.witness.blocks))]
        basis = [powers for _, powers in coprime_powers(set().union(*units), self.meter.spend)]
        self.meter.spend(16 * len(basis) * sum(map(len, units)))
        rows = [[sum(c * p.get(n, 0) for n, c in unit.items()) for p in basis] for unit in units]
        self.meter.common_denominator(entry for row in rows for entry in row)
        return len(set(map(primitive, rows))) <= 1

    def _is_drawn(self, block: Block) -> bool:
        """A source may have any entropy; anything else is drawn a whole number of times."""
        base = block.base
        if isinstance(base, Code) and self.problem.allows(Rule.RANKS):
            return True
        if block.unit != 1 and not isinstance(base, Bit | Scaling | Entangled):
            return False
        match base:
            case Bit():
                pass
            case Scaling():
                return True
            case Entangled(base=Bit() | Code() as words):
                return self._is_drawn(replace(block, base=words))
            case Entangled():
                return False
            case Table() | WholeTable() | Envelope() | Code(ranks_only=True):
                return False
            case Code() | JointCounts():
                if block.weight.denominator != 1:
                    return False
            case _:
                raise no_rule_for(base)
        if not self.problem.is_positive:
            return True
        # Strictly positive: every combination of the variables' values occurs.
        originals = self.problem.originals
        self.meter.spend(originals.bit_count() * len(block.holders))
        sets = [originals, *(1 << variable for variable in members(originals))]
        joint, *each = outcome_counts(base, (meeting(s, block.holders) for s in sets), self.meter)
        # The product is never below the joint count, and may be too long to work out in full.
        return all(product <= joint for product in accumulate(each, mul))

    def _keeps(self, given: Symmetric | Copy, within: Mask) -> bool:
        """Return whether each subset of `within` has the entropy of its image."""
        self.meter.spend(32 << within.bit_count())
        if any(isinstance(block.base, WholeTable) for block in self.witness.blocks):
            # It is enough that each block does, and a whole table shows that far sooner.
            singles = [1 << variable for variable in members(within)]
            images = list(map(given.image, singles))
            if all(
                self._on_unions(block, entropy, singles) == self._on_unions(block, entropy, images)
                for block, _, entropy in self._blocks
            ):
                return True
        return all(self.entropy(s) == self.entropy(given.image(s)) for s in subsets(within))

    def _on_unions(self, block: Block, entropy: Entropy, sets: list[Mask]) -> list[Number]:
        """Return the block's entropy of each union of the sets."""
        self.meter.spend((2 + len(block.holders) // 64) << len(sets))
        self.meter.hold(1 << len(sets) >> 1, len(block.holders))
        return list(map(entropy, unions(meeting(each, block.holders) for each in sets)))

    def _permutes_blocks(self, given: Symmetric) -> bool:
        """Return whether the permutation maps each block to one of the same weight."""
        before: Counter[tuple[int, tuple[Mask, ...]]] = Counter()
        after = before.copy()
        for block, kind in zip(self.witness.blocks, self._kinds, strict=True):
            own = block.base.symmetries if isinstance(block.base, Table | Envelope) else ()
            self.meter.spend(8 + len(block.holders) * (8 + len(own) + 2 * given.scope.bit_count()))
            holders = tuple(mask & self.problem.originals for mask in block.holders)
            moved = tuple(map(given.image, holders))
            if not any(moved == tuple(holders[i] for i in images) for images in own):
                before[kind, holders] += 1
                after[kind, moved] += 1
        return before == after

    @cached_property
    def _kinds(self) -> list[int]:
        """Return a number for each block, the same for those that differ only in their holders."""
        numbers: dict[tuple[Rational, Number, Base], int] = {}
        kinds = ((block.weight, block.unit, block.base) for block in self.witness.blocks)
        return [numbers.setdefault(kind, len(numbers)) for kind in kinds]


def rank_unit(block: Block) -> Number:
    """Return the entropy of one dimension of a bit or a code, at the weight 1."""
    if not isinstance(code := block.base, Code) or code.ranks_only:
        return block.unit
    factor, unit = _product(block.unit, logarithm(code.prime))
    return unit * factor


def _is_plain_bit(block: Block) -> bool:
    return isinstance(block.base, Bit) and type(block.unit) is int and block.unit == 1


def _product(left: Number, right: Number) -> tuple[Rational, Number]:
    """Return two factors, with a rational first. A product of logarithms is no exact number."""
    if not isinstance(left, Logarithms):
        return left, right
    if isinstance(right, Logarithms):
        raise InvalidCertificate("a block whose unit is a logarithm needs rational entropies")
    return right, left


def _check_holders(block: Block, problem: Problem) -> None:
    """A scale belongs to one continuous variable, and a quantum system can't be copied."""
    if isinstance(block.base, Scaling | Entangled) and any(
        mask.bit_count() > 1 or mask & ~problem.signless for mask in block.holders
    ):
        raise InvalidCertificate("this source is for one continuous or quantum variable")


def is_one_field(problem: Problem) -> bool:
    """Return whether the givens are one field, to which the intersection rule adds nothing."""
    match [given for given in problem.givens if not isinstance(given, Positive)]:
        case [] | [Mrf()]:
            return True
        case [Markov(groups) as chain]:
            return sum(groups) == chain.scope
    return False


def primes_of(witnesses: Sequence[Witness]) -> set[int]:
    """Return the sizes of the codes' fields. A shared bit is a line over any field."""
    bases = (block.base for witness in witnesses for block in witness.blocks)
    return {base.prime for base in bases if isinstance(base, Code)}


def checked_points(
    problem: Problem,
    points: Sequence[Witness],
    directions: Sequence[Witness],
    meter: Meter,
    generic: Witness | None = None,
) -> list[Point]:
    """Return the points and then the directions, once they are known to meet the givens."""
    if problem.allows(Rule.RANKS) and len(primes_of([*points, *directions])) > 1:
        # The sum of the Fano matroid and the non-Fano matroid is linear over no field.
        raise InvalidCertificate("the subspaces of a witness must all lie over one field")
    found = [Point(problem, witness, meter) for witness in points]
    found += [Point(problem, witness, meter, is_direction=True) for witness in directions]
    for point in found:
        point.check_givens()
    interior = None if generic is None else Point(problem, generic, meter)  # even if not needed
    if not all(point.is_distribution for point in found):
        # Copies need no check in a distribution, but only if what is added to it is one too.
        copies = [given for given in problem.givens if isinstance(given, Extension)]
        if not all(all(map(point.meets, copies)) for point in found if point.is_distribution):
            raise InvalidCertificate("a witness does not meet the equations of a copy")
        if problem.is_positive and not is_one_field(problem):
            interior = interior or found[0]
            interior.check_givens()
            interior.check_intersections(found)
    return found
