"""Each base of a witness has entropies, and lies in a cone by construction or by a check."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from itertools import combinations
from math import isqrt
from typing import TypeAlias

from iprove.kernel.bulk import MAX_BULK_SIZE, check_whole_table
from iprove.kernel.certificate import (
    Base,
    Bit,
    Code,
    Entangled,
    Envelope,
    InvalidCertificate,
    JointCounts,
    Permutation,
    Scaling,
    Table,
    WholeTable,
)
from iprove.kernel.envelopes import envelope_entropy
from iprove.kernel.meter import Meter
from iprove.kernel.refusals import no_rule_for
from iprove.kernel.symmetry import movers_of, orbit
from iprove.model.cone_rules import Rule
from iprove.model.numbers import Number, Rational, cleared, log_sum, logarithm, prime_factors, ratio
from iprove.model.sets import Mask, closure, meeting, members, union

Entropy: TypeAlias = Callable[[Mask], Number]

MAX_SOURCES = 1 << 15
MAX_PRIME = 1 << 31
MAX_TOTAL_COUNT = 10**12  # counts are factored by trial division


def rule_for(base: Base) -> Rule:
    """Return the rule by which a cone holds this kind of base."""
    match base:
        case Bit():
            return Rule.SHARED_BITS
        case Code():
            return Rule.CODES
        case Table() | WholeTable() | Envelope():
            return Rule.TABLES
        case JointCounts():
            return Rule.DISTRIBUTIONS
        case Scaling():
            return Rule.SCALINGS
        case Entangled():
            return Rule.ENTANGLEMENT
        case _:
            raise no_rule_for(base)


def entropy_of(base: Base, sources: int, meter: Meter) -> Entropy:
    """Return the entropy of each set of sources, or raise unless the base keeps its rule."""
    if sources > MAX_SOURCES:
        raise InvalidCertificate(f"a block may have at most {MAX_SOURCES:,} sources")
    match base:
        case Bit():
            if sources != 1:
                raise InvalidCertificate("a bit is one source")
            return lambda mask: mask
        case Code():
            return cache(_code(base, sources, meter))
        case Table():
            return _table(base, sources, meter)
        case WholeTable(values):
            check_whole_table(values, sources, meter)
            return values.__getitem__
        case Envelope():
            return envelope_entropy(base, sources, meter)
        case JointCounts():
            return cache(_distribution(base, sources, meter))
        case Scaling(factor):
            return _scaling(factor, sources, meter)
        case Entangled():
            return cache(_entangled(base, sources, meter))
        case _:
            raise no_rule_for(base)


def outcome_counts(base: Bit | Code | JointCounts, sets: Iterable[Mask], meter: Meter) -> list[int]:
    """Return how many values each set of sources takes, in a base that is a distribution."""
    match base:
        case Code(prime):
            return [prime**rank for rank in map(_ranks(base, meter), sets)]
        case JointCounts():
            return [len(_marginal(base, sources, meter)) for sources in sets]
        case Bit():
            return [2 if sources else 1 for sources in sets]
        case _:
            raise no_rule_for(base)


def _scaling(factor: Rational, sources: int, meter: Meter) -> Entropy:
    """Multiplying a continuous variable by c adds log c to each entropy that holds it."""
    meter.common_denominator([factor])
    if sources != 1 or factor <= 0 or max(factor.numerator, factor.denominator) >= MAX_PRIME:
        raise InvalidCertificate(
            f"a scaling has one source, and positive terms below {MAX_PRIME:,}"
        )
    meter.spend(isqrt(factor.numerator) + isqrt(factor.denominator))
    gain = logarithm(factor.numerator) - logarithm(factor.denominator)
    return lambda mask: gain if mask else 0


def _entangled(state: Entangled, parties: int, meter: Meter) -> Entropy:
    """A polymatroid's I(A; the rest) is submodular and the same on complements, as a pure state's
    entropy is. For a bit or a code it is the entropy of the sum of √p(x) |x⟩ over the outcomes.
    """
    holders, everyone = state.holders, (1 << parties) - 1
    if isinstance(state.base, Scaling | Entangled) or union(holders) & ~everyone:
        raise InvalidCertificate("an entangled state is made of a polymatroid, on its own parties")
    classical = entropy_of(state.base, len(holders), meter)

    def entropy(mask: Mask) -> Number:
        meter.spend(16 + 3 * len(holders) * (1 + (parties + len(holders)) // 1024))
        sides = (1, mask), (1, everyone ^ mask), (-1, everyone)
        return meter.total((sign, classical(meeting(side, holders))) for sign, side in sides)

    return entropy


def _ranks(code: Code, meter: Meter) -> Callable[[Mask], int]:
    """Return ranks, by elimination on the nonzero entries. Over GF(2) those fit in one integer."""
    if code.prime == 2:
        packed = [int("0" + "".join(["01"[e] for e in vector]), 2) for vector in code.vectors]
        return lambda mask: _binary_rank([packed[i] for i in members(mask)], meter)
    rows = [{i: entry for i, entry in enumerate(vector) if entry} for vector in code.vectors]
    return lambda mask: _rank([rows[i].copy() for i in members(mask)], code.prime, meter)


def _rank(rows: list[dict[int, int]], prime: int, meter: Meter) -> int:
    meter.spend(4 * len(rows) + sum(map(len, rows)))
    pivots: dict[int, dict[int, int]] = {}
    for row in rows:
        while row and (pivot := pivots.setdefault(lead := max(row), row)) is not row:
            meter.spend(len(row) + 2 * len(pivot))
            clear_column(row, pivot, lead, prime)
    return len(pivots)


def clear_column(row: dict[int, int], pivot: dict[int, int], lead: int, prime: int) -> None:
    """Subtract from the row the multiple of the pivot that makes it 0 at `lead`, in GF(prime)."""
    factor = row[lead] * pow(pivot[lead], -1, prime)
    for column, entry in pivot.items():
        row[column] = (row.get(column, 0) - factor * entry) % prime
        if not row[column]:
            del row[column]


def _binary_rank(rows: list[int], meter: Meter) -> int:
    length = max(rows, default=0).bit_length()
    meter.spend(len(rows) * (4 + min(len(rows), length)) * (1 + length // 512))
    pivots: dict[int, int] = {}
    for row in rows:
        while (lead := row.bit_length()) in pivots:
            row ^= pivots[lead]
        if row:
            pivots[lead] = row
    return len(pivots)


def _code(code: Code, sources: int, meter: Meter) -> Entropy:
    """Linear forms in uniform symbols are uniform on a space whose dimension is their rank."""
    prime, vectors = code.prime, code.vectors
    meter.spend(isqrt(min(abs(prime), MAX_PRIME)))
    if not 2 <= prime < MAX_PRIME or prime_factors(prime) != ((prime, 1),):
        raise InvalidCertificate(f"a code needs a prime below {MAX_PRIME:,}")
    if len(vectors) != sources or len({len(vector) for vector in vectors}) > 1:
        raise InvalidCertificate("a code needs one vector for each source, all of one length")
    meter.common_denominator([prime, *(entry for vector in vectors for entry in vector)])
    if not all(0 <= entry < prime for vector in vectors for entry in vector):
        raise InvalidCertificate("an entry of a code is outside its field")
    unit, rank = 1 if code.ranks_only else logarithm(prime), _ranks(code, meter)
    return lambda mask: unit * rank(mask)


def _distribution(base: JointCounts, sources: int, meter: Meter) -> Entropy:
    """With counts c that add up to T, the entropy is log T - Σ (c/T) log c."""
    meter.common_denominator(base.counts)
    total = sum(base.counts)
    if len(base.counts) != len(base.outcomes) or {len(o) for o in base.outcomes} != {sources}:
        raise InvalidCertificate("an outcome needs a count, and a value for each source")
    if min(base.counts) < 1 or total > MAX_TOTAL_COUNT:
        raise InvalidCertificate(f"counts must be positive, and sum to at most {MAX_TOTAL_COUNT:,}")

    @cache
    def factors(count: int) -> tuple[tuple[int, int], ...]:
        meter.spend(isqrt(count))
        return prime_factors(count)

    def entropy(mask: Mask) -> Number:
        counts = Counter(_marginal(base, mask, meter).values())
        terms = [(p, -power * c * times) for c, times in counts.items() for p, power in factors(c)]
        return log_sum([*terms, *((p, e * total) for p, e in factors(total))]) * ratio(1, total)

    return entropy


def _marginal(base: JointCounts, sources: Mask, meter: Meter) -> Counter[tuple[int, ...]]:
    kept = list(members(sources))
    meter.spend(len(base.outcomes) * (4 + len(kept)))
    counts: Counter[tuple[int, ...]] = Counter()
    for outcome, count in zip(base.outcomes, base.counts, strict=True):
        counts[tuple([outcome[i] for i in kept])] += count
    return counts


def _table(table: Table, sources: int, meter: Meter) -> Entropy:
    """A set has the value of its closure's orbit, and the elemental inequalities are checked.

    Those at a set are the same as at its closure, and at any image of that. So it is enough to
    check them at the listed sets, once the symmetries are known to respect closure.
    """
    rules = table.rules
    if union([*(mask for mask, _ in table.values), *(a | b for a, b in rules)]) >> sources:
        raise InvalidCertificate("a table names a source that it does not have")
    movers = movers_of([*map(Permutation, table.symmetries)], sources, 0, meter)
    scale = meter.common_denominator(value for _, value in table.values)
    meter.spend(2 * len(rules) * sum(move.cost for move in movers))
    if any(move(b) & ~closure(move(a), rules, meter.spend) for move in movers for a, b in rules):
        raise InvalidCertificate("a symmetry of a table does not respect its rules")

    values: dict[Mask, int] = {}
    for mask, value in table.values:
        meter.hold(len(values), sources)
        if mask in values or closure(mask, rules, meter.spend) != mask:
            raise InvalidCertificate("a table must list closed sets, one from each orbit")
        values.update(dict.fromkeys(orbit(mask, movers, meter), cleared(value, scale)))
    closed: dict[Mask, Mask] = {}

    def close(mask: Mask) -> Mask:
        if mask not in values and mask not in closed:
            meter.hold(len(closed), sources)
            closed[mask] = closure(mask, rules, meter.spend)
            if closed[mask] not in values:
                raise InvalidCertificate("a table leaves out a closed set")
        return closed.get(mask, mask)

    if values.get(close(0)) != 0:
        raise InvalidCertificate("a table must give the empty set the value 0")
    unit = ratio(1, scale)
    if sources <= MAX_BULK_SIZE and len(values) == 1 << sources <= 64 * len(table.values):
        check_whole_table([values[mask] for mask in range(1 << sources)], sources, meter)
        return lambda mask: meter.total([(unit, values[mask])])
    length = sources + max(map(int.bit_length, values.values()))
    for mask, _ in table.values:
        meter.spend(sources * (1 + sources // 512))
        above = {close(mask | 1 << i) for i in range(sources)} - {mask}
        meter.spend(len(above) ** 2 * (1 + length // 512))
        below = values[mask]
        if any(values[upper] < below for upper in above):
            raise InvalidCertificate("a table gives a set more entropy than a larger one")
        for a, b in combinations(above, 2):
            if values[a] + values[b] - below < (values.get(a | b) or values[close(a | b)]):
                raise InvalidCertificate("a table makes a mutual information negative")
    return lambda mask: meter.total([(unit, values[close(mask)])])
