"""On Δn a point is a sum of shared bits, one weight for each atom, with no other constraint.

There is a column for each atom but a row only for each given, so an optimum needs few atoms. We
solve on some, and one transform then tells exactly what the dual leaves over on all the others.
Those where it is negative come in, until there is none, and that is what `by_atoms` checks.
Under an assumed symmetry a column is a whole orbit of atoms.
"""

from collections.abc import Iterator
from math import lcm
from sys import maxsize

import numpy as np

from iprove.cone.constraints import stated
from iprove.cone.quotient import Quotient
from iprove.cone.rows import Array
from iprove.kernel.certificate import Bit, Permutation, Proof, Renamed, Step, Vanishing
from iprove.model.forms import Form, combine, information
from iprove.model.numbers import Rational, ratio
from iprove.model.orbits import orbit
from iprove.model.sets import Mask, components, meeting, spread
from iprove.model.statements import Mrf, Symmetric
from iprove.search.master import Ingredient, Master, Priced
from iprove.search.method import Steps
from iprove.search.query import Context, Query
from iprove.structures.atoms import MAX_DENSE_VARIABLES, is_connected
from iprove.structures.paths import graph_of_field

_COLUMNS_A_ROUND = 64


def steps(query: Query) -> Steps:
    """Whether one set of atoms holds another is as hard as satisfiability, hence the limit."""
    problem = query.problem
    if len(problem.variables) > MAX_DENSE_VARIABLES:
        query.limit = f"the atoms of Δn are listed for at most {MAX_DENSE_VARIABLES} variables"
        return
    yield 1 << len(problem.variables)
    atoms = query.context.shared(_Atoms)
    master = Master(query, stated(problem, range(len(problem.givens))))
    sets = np.array(master.sets, dtype=int)

    def column(leader: Mask) -> Ingredient:
        images = atoms.images(leader)
        hits = np.count_nonzero(sets[:, None] & images, axis=1).tolist()
        entropies = {place: count for place, count in enumerate(hits) if count}
        return Ingredient(Bit(), [(atom,) for atom in images.tolist()], entropies)

    def pricer(prices: Form) -> Priced:
        yield 0
        query.budget.report("listing atoms")
        found = atoms.cheapest(prices)
        return found if isinstance(found, Proof) else map(column, found)

    master.add(map(column, atoms.taken))
    yield from master.decide(pricer, maxsize)


class _Atoms:
    """The orbits of atoms that have been `taken` are kept from one query to the next."""

    def __init__(self, context: Context) -> None:
        facts, size = list(enumerate(context.problem.givens)), len(context.problem.variables)
        self._size, self._budget = size, context.budget
        self._fields = [(fact, given) for fact, given in facts if isinstance(given, Mrf)]
        self._symmetries = [(fact, given) for fact, given in facts if isinstance(given, Symmetric)]
        moves = [tuple(s.moves.get(i, i) for i in range(size)) for _, s in self._symmetries]
        self._atoms = np.arange(1 << size)
        quotient = Quotient(size, (), (1 << i for i in range(size)), list(map(Permutation, moves)))
        self._leaders, connected = quotient.representative(self._atoms), self._connected()
        self._is_listed = np.isin(self._atoms, self._leaders[connected])
        self._is_barred = np.isin(self._atoms, self._leaders[~connected])
        self.taken: list[Mask] = []

    def images(self, leader: Mask) -> Array:
        return np.flatnonzero(self._leaders == leader) if self._symmetries else np.array([leader])

    def cheapest(self, form: Form) -> list[Mask] | Proof:
        """Return the orbits on which the form is most negative, the smallest first, or a proof."""
        scale = lcm(*(c.denominator for c in form.values()))
        on_atoms = self._on_atoms({key: int(c * scale) for key, c in form.items()})
        values = np.zeros_like(on_atoms)
        np.add.at(values, self._leaders, on_atoms)
        negative = (values < 0) & self._is_listed
        if len(allowed := np.flatnonzero(negative & ~self._is_barred)):
            ranks = np.unique(values[allowed], return_inverse=True)[1]
            chosen = allowed[np.lexsort((np.bitwise_count(allowed), ranks))[:_COLUMNS_A_ROUND]]
            self.taken += chosen.tolist()
            return self.taken[-len(chosen) :]
        steps: list[tuple[Rational, Step]] = []
        for leader in np.flatnonzero(negative).tolist():
            steps.append((weight := ratio(int(values[leader]), scale), step := self._bar(leader)))
            form = combine([(1, form), (-weight, step.measure.form)])
        return Proof((*steps, *self._averaging(form)), by_atoms=True)

    def _bar(self, leader: Mask) -> Vanishing:
        """A field bars a whole orbit if it disconnects one atom, and only that is plain to see."""
        fact, field, nodes = next(
            (fact, field, nodes)
            for fact, field in self._fields
            for nodes in (meeting(atom, field.nodes) for atom in self.images(leader).tolist())
            if nodes and not is_connected(nodes, field.neighbours)
        )
        part = next(components(nodes, field.neighbours))
        left, right = spread(part, field.nodes), spread(nodes ^ part, field.nodes)
        return Vanishing(fact, information(left, right, field.scope ^ left ^ right))

    def _on_atoms(self, whole: dict[Mask, int]) -> Array:
        """Return the coefficient on every atom of a sum of entropies."""
        is_small = sum(map(abs, whole.values())) * len(self._atoms) < 1 << 62
        inside = np.zeros(len(self._atoms), dtype=np.int64 if is_small else object)
        for key, coefficient in whole.items():
            inside[key] = coefficient
        for variable in range(self._size):
            self._budget.poll()
            halves = inside.reshape(-1, 2, 1 << variable)
            halves[:, 1] += halves[:, 0]
        result: Array = inside[-1] - inside[::-1]
        return result

    def _connected(self) -> Array:
        """Tell which atoms no field disconnects: those that their lowest node reaches all of."""
        connected = np.ones(len(self._atoms), dtype=bool)
        for _, field in self._fields:
            around = np.zeros(1, dtype=np.int64)  # each set with its neighbours, by doubling
            for node, others in enumerate(graph_of_field(field, self._size) or ()):
                around = np.concatenate([around, around | 1 << node | others])
            held = self._atoms & field.scope
            reached = held & -held
            for _ in field.nodes:
                self._budget.poll()
                reached = around[reached] & held
            connected &= reached == held
        return connected

    def _averaging(self, form: Form) -> Iterator[tuple[Rational, Step]]:
        """Yield steps that spread the form evenly over each orbit, along a spanning tree."""
        parents: dict[Mask, tuple[int, Mask] | None] = {}

        def images(mask: Mask) -> Iterator[Mask]:
            self._budget.poll()
            for fact, symmetry in self._symmetries:
                parents.setdefault(image := symmetry.image(mask), (fact, mask))
                yield image

        for root in (root for root in form if root not in parents):
            parents[root] = None
            sets = list(orbit(root, images))
            mean = ratio(sum(form.get(mask, 0) for mask in sets), len(sets))
            excess = {mask: form.get(mask, 0) - mean for mask in sets}
            for image in reversed(sets):
                if (parent := parents[image]) and excess[image]:
                    excess[parent[1]] += excess[image]
                    yield -excess[image], Renamed(*parent)
