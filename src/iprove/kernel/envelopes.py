"""A few flats can describe a polymatroid on many sources, and be checked with no list of its sets.

Let h(S) be the least, over the flats T, of value(T) + price(S - T). With no negative price, h rises
with S, and h(S) <= h(R) + price(S - R) for every R. Let T and U be best for A and B. Source by
source, price(A - T) + price(B - U) >= price(A∪B - T∪U) + price(A∩B - T∩U). So h(A) + h(B) is at
least h(A∪B) + h(A∩B) if value(T) + value(U) >= h(T∪U) + h(T∩U), which is checked for all T and U.
A symmetry keeps the prices and the flats, and so h. Then one T from each orbit is enough.
See Csirmaz, Cyclic Flats of a Polymatroid (2020).
"""

from collections.abc import Callable
from itertools import chain

from iprove.kernel.certificate import Envelope, InvalidCertificate, Permutation
from iprove.kernel.meter import Meter
from iprove.kernel.packing import from_bytes, to_bytes, width_of
from iprove.kernel.symmetry import movers_of, orbit
from iprove.model.numbers import Number, cleared, ratio
from iprove.model.sets import Mask, members, union


def envelope_entropy(envelope: Envelope, sources: int, meter: Meter) -> Callable[[Mask], Number]:
    """Return the entropy of each set of sources, or raise unless they make a polymatroid."""
    listed = [flat for flat, _ in envelope.flats]
    if len(envelope.prices) != sources or union(listed) >> sources:
        raise InvalidCertificate("an envelope has a price for each source, and names no other")
    numbers = [*envelope.prices, *(value for _, value in envelope.flats)]
    scale = meter.common_denominator(numbers)
    whole = [cleared(number, scale) for number in numbers]
    prices, values = whole[:sources], whole[sources:]
    if 0 not in values or min(whole) < 0:
        raise InvalidCertificate("an envelope needs a flat of value 0, and no negative number")
    movers = movers_of([*map(Permutation, envelope.symmetries)], sources, 0, meter)
    if any([prices[i] for i in images] != prices for images in envelope.symmetries):
        raise InvalidCertificate("a symmetry of an envelope does not keep its prices")

    flats: dict[Mask, int] = {}
    starts = []
    for flat, value in zip(listed, values, strict=True):
        if flat in flats:
            raise InvalidCertificate("an envelope must list one flat from each orbit")
        starts.append(len(flats))
        flats.update(dict.fromkeys(orbit(flat, movers, meter), value))
        meter.hold(len(flats), sources)
    least, pairs = _cheapest_cover(prices, flats, meter), list(flats.items())
    top, cost = least((1 << sources) - 1), 4 + (sources + max(whole).bit_length()) // 128
    for a, start in zip(listed, starts, strict=True):
        meter.spend((len(pairs) - start) * cost)
        for b, value in pairs[start:]:
            # No set is above the top, so most pairs need no look at their union.
            rest = flats[a] + value - least(a & b)
            if rest < top and rest < least(a | b):
                raise InvalidCertificate("an envelope's flats make a mutual information negative")
    unit = ratio(1, scale)
    return lambda mask: meter.total([(unit, least(mask))])


def _cheapest_cover(
    prices: list[int], flats: dict[Mask, int], meter: Meter
) -> Callable[[Mask], int]:
    """One long integer has a field for each flat, so wide that no sum carries out of it."""
    width = width_of([max(flats.values()) + sum(prices)])
    length, known = width * len(flats), dict[Mask, int]()
    meter.hold((len(prices) + 1) * length // 32, 0)
    meter.spend((len(prices) + 1) * (length + len(flats) * (1 + len(prices) // 512)))
    extras = ([0 if flat >> i & 1 else price for flat in flats] for i, price in enumerate(prices))
    *lines, start = (
        int.from_bytes(to_bytes(line, width), "little")
        for line in chain(extras, [[*flats.values()]])
    )
    per_scan = 8 + (len(flats) // 4 if width <= 8 else length)
    per_source = 2 + length // 256 + len(prices) // 512

    def least(mask: Mask) -> int:
        if mask not in known:
            meter.hold(len(known), len(prices) + 8 * width)
            meter.spend(per_scan + mask.bit_count() * per_source)
            costs = sum([lines[i] for i in members(mask)], start)
            known[mask] = min(from_bytes(costs.to_bytes(length, "little"), width))
        return known[mask]

    return least
