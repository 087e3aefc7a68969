"""A permutation moves sets in orbits, and is a symmetry if it keeps a problem's features."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from typing import TypeAlias

from iprove.kernel.certificate import InvalidCertificate, Permutation
from iprove.kernel.meter import Meter
from iprove.kernel.refusals import no_rule_for
from iprove.kernel.signs import rule_of_signs
from iprove.model.forms import CONSTANT, Form, combine, negated
from iprove.model.numbers import ratio
from iprove.model.problem import Problem
from iprove.model.sets import unions
from iprove.model.statements import (
    Common,
    Copy,
    Dag,
    Extract,
    Independent,
    Markov,
    Mrf,
    Positive,
    Relation,
    Symmetric,
)

# A label, and keys of forms with a label each. A symmetry maps features to features.
Feature: TypeAlias = tuple[Hashable, frozenset[tuple[Hashable, int]]]


class Mover:
    """A mover applies a permutation to the key of a form, by one look-up for each byte."""

    def __init__(self, permutation: Permutation, variables: int, reals: int, meter: Meter) -> None:
        for images, size in (permutation.variables, variables), (permutation.reals, reals):
            if sorted(images) != list(range(size)):
                raise InvalidCertificate(f"a symmetry is no permutation of {size} things")
        self.variables = variables
        self.cost = 2 + variables // 4 + variables * variables // 4096
        meter.spend(256 * (self.cost + variables // 2))
        self._reals = permutation.reals
        images = permutation.variables
        self._tables = [
            unions(1 << image for image in images[start : start + 8])
            for start in range(0, variables, 8)
        ]

    def __call__(self, key: int) -> int:
        if key < 0:
            return ~self._reals[~key]
        image = 0
        for table in self._tables:
            image |= table[key & 255]
            key >>= 8
        return image

    def images(self, keys: Collection[int]) -> Iterable[int]:
        """Return the keys' images. Up to three bytes, as in the largest tables, need no loop."""
        if len(self._tables) > 3 or min(keys) < 0:
            return map(self, keys)
        low, middle, high, *_ = *self._tables, [0], [0], [0]
        return [low[key & 255] | middle[key >> 8 & 255] | high[key >> 16] for key in keys]


def movers_of(
    permutations: Sequence[Permutation], variables: int, reals: int, meter: Meter
) -> list[Mover]:
    """Return a mover for each, if their tables fit: those hold 32 sets for each variable."""
    distinct = dict.fromkeys(permutations)
    meter.hold(32 * variables * len(distinct), variables)
    movers = {each: Mover(each, variables, reals, meter) for each in distinct}
    return [movers[each] for each in permutations]


def orbit(key: int, movers: Sequence[Mover], meter: Meter) -> set[int]:
    """Return the key's orbit. Moving whole frontiers is twice as fast as `model.orbits.orbit`."""
    found, frontier = {key}, {key}
    cost = sum(mover.cost for mover in movers)
    while movers and frontier:
        meter.spend(len(frontier) * cost)
        images: set[int] = set()
        for mover in movers:
            images.update(mover.images(frontier))
            meter.hold(max(len(found), len(images)), mover.variables)
        frontier = images - found
        found |= frontier
    return found


def features(problem: Problem, target: Form) -> set[Feature]:
    """Return the form being bounded, sign included, and all that the givens say."""
    found: set[Feature] = {_feature("target", target), _listing("originals", [problem.originals])}
    if problem.continuous:
        found.add(_listing("continuous", [problem.continuous]))
    has_signs = problem.allows(rule_of_signs(problem))
    for index, given in enumerate(problem.givens):
        if isinstance(given, Relation) and has_signs and problem.splits(given):
            # Such a sum is 0 just when each term is, however the terms were spread over lines.
            found.update(_inequality(negated(term.form)) for term in given.vanishing)
        else:
            found.update(map(_inequality, given.forms))
            if given.is_equation:
                found.update(_inequality(negated(form)) for form in given.forms)
        match given:
            case Mrf(nodes, edges):
                found.add(_listing("mrf", [*nodes, *(nodes[a] | nodes[b] for a, b in edges)]))
            case Symmetric():
                found.update(_pairs(index, ((a, 1 << b) for a, b in given.moves.items())))
            case Copy(new, originals, over):
                found.update(_pairs(index, zip(new, originals, strict=True)))
                found.add(_listing(("over", index), [over]))
            case Relation() | Markov() | Independent() | Dag() | Common() | Extract():
                pass  # their forms are their whole meaning
            case Positive():
                pass  # it speaks of the set of originals, which is listed above
            case _:
                raise no_rule_for(given)
    return found


def keeps(mover: Mover, kept: set[Feature], meter: Meter) -> bool:
    meter.spend(mover.cost * sum(len(keys) for _, keys in kept))
    return all(
        (label, frozenset([(mark, mover(key)) for mark, key in keys])) in kept
        for label, keys in kept
    )


def _feature(label: Hashable, form: Form) -> Feature:
    return label, frozenset([(coefficient, key) for key, coefficient in form.items()])


def _inequality(form: Form) -> Feature:
    """Return the feature scaled, since a positive multiple of an inequality says the same."""
    scale = max((max(c, -c) for key, c in form.items() if key != CONSTANT), default=1)
    return _feature(">=", form if scale == 1 else combine([(ratio(1, scale), form)]))


def _listing(label: Hashable, sets: Iterable[int]) -> Feature:
    return _feature(label, dict.fromkeys(sets, 1))


def _pairs(index: int, pairs: Iterable[tuple[int, int]]) -> Iterator[Feature]:
    for variable, image in pairs:
        yield ("renames", index), frozenset([("from", 1 << variable), ("to", image)])
