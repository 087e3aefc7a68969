"""A meter bounds the checker's work, so that a hostile certificate can't keep it busy for ever.

Arithmetic whose numbers could grow goes through here, and is paid for by their length.
"""

from collections.abc import Callable, Iterable
from math import lcm

from iprove.kernel.certificate import InvalidCertificate
from iprove.model.errors import LimitReached
from iprove.model.numbers import (
    Logarithms,
    Number,
    Rational,
    bits,
    is_exact,
    log_sum,
    sign,
    terms_of,
)
from iprove.model.validation import MAX_DENOMINATOR_BITS

MAX_WORK = 400_000_000  # in units of about one operation on small integers
MAX_SETS = 4_000_000  # in any one collection
_SHORT = 1 << 64


class Meter:
    """Work is paid for as it is done. `poll` is called now and then, and may raise."""

    def __init__(self, poll: Callable[[], None] = lambda: None) -> None:
        self.poll, self._spent, self._polled = poll, 0, 0

    def spend(self, work: int) -> None:
        self._spent += work
        if self._spent - self._polled > 200_000:
            if self._spent > MAX_WORK:
                raise LimitReached(f"checking takes more than the limit of {MAX_WORK:,} steps")
            self._polled = self._spent
            self.poll()

    def hold(self, sets: int, variables: int) -> None:
        """Raise once a growing collection holds too many sets."""
        if sets * (1 + variables // 512) > MAX_SETS:
            raise LimitReached("checking needs more sets at once than the limit allows")

    def common_denominator(self, numbers: Iterable[Rational]) -> int:
        """Return it, pay for one operation on each number, and refuse those that could round."""
        listed = list(numbers)
        common, are_whole = 1, set(map(type, listed)) <= {int}
        if not are_whole and not all(map(is_exact, listed)):
            raise TypeError("a certificate's numbers must be `int` or `Fraction`")
        if not are_whole:
            denominators = {number.denominator for number in listed}
            listed = [number.numerator for number in listed]
        for denominator in () if are_whole else denominators:
            common = lcm(common, denominator)
            if common.bit_length() > MAX_DENOMINATOR_BITS:
                raise LimitReached(f"a denominator has more than {MAX_DENOMINATOR_BITS:,} bits")
            self.spend(common.bit_length() >> 4)
        longest = max(max(listed), -min(listed)).numerator.bit_length() if listed else 0
        self.spend(len(listed) * (2 + (max(longest, common.bit_length()) >> 9) ** 2))
        return common

    def total(self, terms: Iterable[tuple[Rational, Number]]) -> Number:
        """Return the sum of the numbers, each times its weight."""
        totals: dict[int, Rational] = {2: 0}
        whole = count = 0
        for weight, value in terms:
            if type(value) is int and type(weight) is int and (abs(weight) | abs(value)) < _SHORT:
                whole, count = whole + weight * value, count + 1  # as nearly all terms are
            elif value:
                for base, part in terms_of(value):
                    totals[base] = totals.get(base, 0) + weight * part
                    self.spend(8 + (bits(totals[base]) >> 8) ** 2)
        self.spend(count)
        totals[2] += whole
        return totals[2] if len(totals) == 1 else log_sum(totals.items(), self.spend)

    def admit(self, value: Number) -> Number:
        """Return a number of a certificate in its usual form, once it is known to be one."""
        if min((base for base, _ in terms_of(value)), default=0) < 2:
            raise InvalidCertificate("a number has the logarithm of a number below 2")
        self.common_denominator(part for term in terms_of(value) for part in term)
        return self.total([(1, value)])

    def sign(self, value: Number) -> int:
        if isinstance(value, Logarithms):
            self.common_denominator(part for term in value.terms for part in term)
        return sign(value, self.spend)
