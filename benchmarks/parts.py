"""The families write their problems from these parts. Variable i is called Xi."""

from collections.abc import Iterable
from random import Random

import networkx as nx

Lines = list[str]


def names(indices: Iterable[int]) -> str:
    return ",".join(f"X{i}" for i in sorted(indices))


def entropy(variables: Iterable[int], given: Iterable[int] = ()) -> str:
    return f"H({names(variables)}|{names(given)})".replace("|)", ")")


def information(left: Iterable[int], right: Iterable[int], given: Iterable[int] = ()) -> str:
    return f"I({names(left)};{names(right)}|{names(given)})".replace("|)", ")")


def independent(variables: Iterable[int]) -> str:
    return "given independent " + "; ".join(f"X{i}" for i in variables)


def field_on(graph: nx.Graph) -> str:
    return "given mrf " + "; ".join(f"X{a} -- X{b}" for a, b in graph.edges)


def some_of(random: Random, pool: Iterable[int], least: int, most: int) -> list[int]:
    members = sorted(pool)
    return random.sample(members, min(len(members), random.randint(least, most)))


def random_tree(random: Random, size: int) -> nx.Graph:
    return nx.Graph((random.randrange(node), node) for node in range(1, size))
