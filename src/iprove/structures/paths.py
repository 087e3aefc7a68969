"""A chain or a field states a graph, and these functions find paths in it."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from operator import or_

from iprove.model.forms import Measure, information
from iprove.model.sets import Mask, members, spread
from iprove.model.statements import Markov, Mrf, Statement


def graph_of_field(given: Statement, size: int) -> list[Mask] | None:
    """Return each variable's neighbours, if the statement says just what a field on them does."""
    graph = [0] * size
    if isinstance(given, Mrf):
        for node, others in zip(given.nodes, given.neighbours, strict=True):
            graph[node.bit_length() - 1] = spread(others, given.nodes)
        return graph
    if not isinstance(given, Markov):
        return None
    past = 0
    for present, following in pairwise(given.groups):
        if following & past & ~present:  # a variable that comes back makes this no graph
            return None
        past |= present
        for variable in members(present | following):
            graph[variable] |= (present | following) ^ 1 << variable
    return graph


def links(chain: Markov) -> tuple[Measure, ...]:
    """Return I(past; next | present) along a chain, which is its recursive basis."""
    past = accumulate(chain.groups, or_)
    return tuple(map(information, past, chain.groups[2:], chain.groups[1:]))


def paths(neighbours: Sequence[Mask]) -> list[list[int]] | None:
    """Return the nodes of each component in order, if the graph is a forest of paths."""
    if any(others.bit_count() > 2 for others in neighbours):
        return None
    found, seen = [], 0
    for end, others in enumerate(neighbours):
        if others.bit_count() < 2 and not seen >> end & 1:
            path, following = [], 1 << end
            while following:
                seen |= following
                path.append(following.bit_length() - 1)
                following = neighbours[path[-1]] & ~seen
            found.append(path)
    return found if seen.bit_count() == len(neighbours) else None


def joining_paths(
    ends: Iterable[Mask], region: Mask, graph: Sequence[Mask], backward: Sequence[Mask] = ()
) -> Mask:
    """Return a small connected part of a region that meets each of the ends that it can reach.

    A directed graph comes with its `backward` edges.
    """
    tree = 0
    for end in ends:
        tree = tree or end & -end
        layers, seen = [tree], tree
        while layers[-1] and not layers[-1] & end:
            layers.append(spread(layers[-1], graph) & region & ~seen)
            seen |= layers[-1]
        choices = end
        for layer in reversed(layers[1:]) if layers[-1] else ():
            node = next(members(layer & choices))
            tree |= 1 << node
            choices = (backward or graph)[node]
    return tree
