"""Sums and optima on large graphs, and wide implications, which no single separation settles.

Each family is a kind of question on a kind of graph, such as `capacities-ring`.
"""

from collections.abc import Callable
from functools import partial
from math import isqrt
from random import Random

import networkx as nx

from benchmarks.parts import (
    Lines,
    entropy,
    field_on,
    information,
    names,
    random_tree,
)

Shape = Callable[[Random, int], nx.Graph]


def _grid(_: Random, size: int) -> nx.Graph:
    return nx.convert_node_labels_to_integers(nx.grid_2d_graph(side := isqrt(size), size // side))


def _network(random: Random, size: int) -> nx.Graph:
    """Each node has one or two parents among the six before it."""
    return nx.DiGraph(
        (parent, node)
        for node in range(1, size)
        for parent in random.sample(range(max(0, node - 6), node), min(node, random.randint(1, 2)))
    )


SHAPES: dict[str, Shape] = {
    "chain": lambda _, size: nx.path_graph(size),
    "ring": lambda _, size: nx.cycle_graph(size),
    "tree": random_tree,
    "grid": _grid,
    "network": _network,
}


def _given(graph: nx.Graph) -> str:
    if graph.is_directed():
        return "given dag " + "; ".join(f"X{a} -> X{b}" for a, b in graph.edges)
    if nx.utils.graphs_equal(graph, nx.path_graph(len(graph))):
        return "given markov " + " -> ".join(f"X{node}" for node in graph)
    return field_on(graph)


def _informations(random: Random, nodes: list[int], count: int) -> str:
    terms = (random.sample(nodes, random.randint(2, 3)) for _ in range(count))
    return " + ".join(information([a], [b], c) for a, b, *c in terms)


def few(random: Random, graph: nx.Graph) -> Lines:
    """The least factor between informations of five of the nodes."""
    nodes = random.sample(sorted(graph), 5)
    antecedents = _informations(random, nodes, 5).replace(" +", ",")
    return [f"relax {_informations(random, nodes, 1)} from {antecedents}"]


def scattered(random: Random, graph: nx.Graph) -> Lines:
    """A claim about informations all over the graph, which is most often false."""
    edges = " + ".join(f"I(X{a};X{b})" for a, b in graph.edges if random.random() < 0.6)
    return [f"prove {_informations(random, sorted(graph), 6)} <= {edges or 0}"]


def capacities(random: Random, graph: nx.Graph) -> Lines:
    """What far nodes can share, under a bound on each node and on each edge."""
    return [
        *(f"given H(X{node}) <= {random.randint(2, 6)}" for node in graph),
        *(f"given I(X{a};X{b}) <= {random.randint(1, 3)}" for a, b in graph.edges),
        f"maximize {_informations(random, sorted(graph), random.randint(1, 2))}",
    ]


def across(random: Random, graph: nx.Graph) -> Lines:
    """What the first nodes and the last can share, where each node is one bit."""
    count, nodes = random.randint(2, isqrt(len(graph))), sorted(graph)
    return [
        *(f"given H(X{node}) <= 1" for node in graph),
        f"maximize I({names(nodes[:count])};{names(nodes[-count:])})",
    ]


def innovations(random: Random, graph: nx.Graph) -> Lines:
    """The entropy of all nodes is at least the sum of what each adds to its earlier neighbours."""
    order = sorted(graph)
    parents = [[a for a in nx.all_neighbors(graph, node) if a < node] for node in order]
    terms = (entropy([n], own) for n, own in enumerate(parents))
    return [f"prove H({names(order)}) + H(X{random.choice(order)}) >= {' + '.join(terms)}"]


def functions(random: Random, graph: nx.Graph) -> Lines:
    """Whether two nodes are independent, where most are functions of their parents."""
    nodes = [node for node in graph if graph.in_degree(node) and random.random() < 0.8]
    a, b = random.sample(sorted(graph), 2)
    given = [node for node in graph if node not in (a, b, *nodes)][random.randrange(3) :]
    keys = (f"given H(X{node}|{names(graph.predecessors(node))}) = 0" for node in nodes)
    return [*keys, f"prove {information([a], [b], given)} = 0"]


def parity(random: Random, size: int) -> Lines:
    """Independences that each leave out a variable do not imply one that names them all."""
    parts = (random.sample(range(size), random.randint(size // 2, size - 1)) for _ in range(size))
    given = (f"given I(X{a};X{b}|{names(rest)}) = 0" for a, b, *rest in parts)
    halves = names(range(size // 2)), names(range(size // 2, size - 1))
    return [*given, f"prove I({';'.join(halves)}|X{size - 1}) = 0", "expect refuted"]


def _on(
    question: Callable[[Random, nx.Graph], Lines], shape: Shape, random: Random, size: int
) -> Lines:
    return [_given(graph := shape(random, size)), *question(random, graph)]


GRAPHS: dict[str, Callable[[Random, int], Lines]] = {
    **{
        f"{question.__name__}-{name}": partial(_on, question, shape)
        for question in (few, scattered, capacities, across, innovations)
        for name, shape in SHAPES.items()
    },
    "functions-network": partial(_on, functions, _network),
    "parity": parity,
}
