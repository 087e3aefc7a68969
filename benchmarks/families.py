"""Random problems like those in `sets/`, so that speed can be tried on problems nobody tuned for.

A family maps a random source and a size to the lines of a problem. The size is the number of
variables unless the family says otherwise. A problem has an `expect` line where its construction
gives the answer.
"""

from collections.abc import Callable
from itertools import combinations, permutations, product
from random import Random

import networkx as nx

from benchmarks.applied import APPLIED
from benchmarks.graphs import GRAPHS
from benchmarks.parts import (
    Lines,
    field_on,
    information,
    names,
    random_tree,
)
from benchmarks.unseen import UNSEEN
from benchmarks.wild import WILD


def secret(random: Random, size: int) -> Lines:
    """Secret sharing, where the two ends of each edge of a connected graph recover the secret."""
    while True:
        edges = round((size - 1) * random.uniform(1.3, 1.8))
        if nx.is_connected(graph := nx.gnm_random_graph(size - 1, edges, random)):
            return _sharing(graph)


def circulant(random: Random, size: int) -> Lines:
    """Secret sharing on a graph that a rotation keeps."""
    return _sharing(nx.circulant_graph(size - 1, [1, random.randint(2, (size - 1) // 2)]))


def _sharing(graph: nx.Graph) -> Lines:
    unqualified = sorted(map(sorted, nx.find_cliques(nx.complement(graph))))
    return [
        "real r",
        "given H(S) = 1",
        *(f"given H(S|{names(edge)}) = 0" for edge in sorted(map(sorted, graph.edges))),
        *(f"given I(S;{names(shares)}) = 0" for shares in unqualified),
        *(f"given H(X{share}) <= r" for share in graph),
        "minimize r",
    ]


def index(random: Random, size: int) -> Lines:
    """Index coding, where each receiver knows each other message with probability 0.4."""
    messages = range(size - 1)
    return _broadcast([[j for j in messages if j != i and random.random() < 0.4] for i in messages])


def cycle(_: Random, size: int) -> Lines:
    """Index coding, where each receiver knows its two neighbours on a cycle."""
    count = size - 1
    known = [[(i - 1) % count, (i + 1) % count] for i in range(count)]
    return [*_broadcast(known), f"expect {count}/2"]


def _broadcast(known: list[list[int]]) -> Lines:
    messages = range(len(known))
    return [
        *(f"given H(X{i}) = 1" for i in messages),
        "given independent " + "; ".join(f"X{i}" for i in messages),
        f"given H(C|{names(messages)}) = 0",
        *(f"given H(X{i}|{f'C,{names(known[i])}'.rstrip(',')}) = 0" for i in messages),
        "minimize H(C)",
    ]


def join(random: Random, size: int) -> Lines:
    """The size of a join, from the sizes of its tables and a few bounds on degrees."""
    tables: list[list[int]] = []
    while len({column for table in tables for column in table}) < size:
        tables = [random.sample(range(size), random.choice([2, 3, 3, 3])) for _ in range(size)]
    degrees = [random.sample(random.choice(tables), 2) for _ in range(size // 3)]
    return [
        *(f"given H({names(table)}) <= {random.randint(6, 12)}" for table in tables),
        *(f"given H(X{a}|X{b}) <= {random.randint(1, 4)}" for a, b in degrees),
        f"maximize H({names(range(size))})",
    ]


def uncross(random: Random, size: int) -> Lines:
    """Seven random sets have at least the entropy of the chain that uncrossing them leaves."""
    return [_uncrossing(random, size, ""), "expect proved"]


def false(random: Random, size: int) -> Lines:
    """The same with the chain made 1% heavier, which independent bits refute."""
    return [_uncrossing(random, size, "1.01 "), "expect refuted"]


def _uncrossing(random: Random, size: int, factor: str) -> str:
    sets = [set(random.sample(range(size), size // 2)) for _ in range(7)]
    for variable in set(range(size)).difference(*sets):
        random.choice(sets).add(variable)
    levels = ([i for i in range(size) if sum(i in s for s in sets) > k] for k in range(7))
    left = " + ".join(f"{factor}H({names(level)})" for level in levels if level)
    return f"prove {left} <= " + " + ".join(f"H({names(s)})" for s in sets)


def shearer(random: Random, size: int) -> Lines:
    """Shearer's inequality, for three random partitions into three parts."""
    orders = [random.sample(range(size), size) for _ in range(3)]
    parts = " + ".join(f"H({names(order[k::3])})" for order in orders for k in range(3))
    return [f"prove 3 H({names(range(size))}) <= {parts}", "expect proved"]


def chain(random: Random, size: int, holds: bool = True) -> Lines:
    """Nested pairs of a Markov chain share more than crossed pairs do."""
    a, b, c, d = sorted(random.sample(range(size), 4))
    crossed, nested = f"I(X{a};X{c}) + I(X{b};X{d})", f"I(X{a};X{d}) + I(X{b};X{c})"
    return [
        "given markov " + " -> ".join(f"X{i}" for i in range(size)),
        *_claim(*((crossed, nested) if holds else (nested, crossed)), holds),
    ]


def ring(random: Random, size: int, holds: bool = True) -> Lines:
    """Data processing across a cut of a field on a cycle."""
    return _across_cut(random, nx.cycle_graph(size), holds)


def grid(random: Random, size: int, holds: bool = True) -> Lines:
    """The same on a square grid, whose side is the size."""
    graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(size, size))
    return _across_cut(random, graph, holds)


def _across_cut(random: Random, graph: nx.Graph, holds: bool) -> Lines:
    """Without one of its nodes, a least cut lets a path through, and a bit along it refutes."""
    a, b = random.choice(sorted(map(sorted, nx.non_edges(graph))))
    cut = sorted(nx.minimum_node_cut(graph, a, b))
    return [field_on(graph), *_claim(f"I(X{a};X{b})", f"I(X{a};{names(cut[not holds :])})", holds)]


def tree(random: Random, size: int) -> Lines:
    """The joint entropy of a field on a tree is that of its nodes, less what its edges share."""
    graph = random_tree(random, size)
    nodes = " + ".join(f"H(X{i})" for i in range(size))
    edges = " - ".join(f"I(X{a};X{b})" for a, b in graph.edges)
    return [field_on(graph), f"prove H({names(graph)}) = {nodes} - {edges}", "expect proved"]


def _claim(left: str, right: str, holds: bool) -> Lines:
    return [f"prove {left} <= {right}", f"expect {'proved' if holds else 'refuted'}"]


def dsep(random: Random, size: int) -> Lines:
    """A d-separation from a network's recursive basis, with the graph itself withheld."""
    parents, query = _network(random, size, separated=True)
    basis = [
        f"I(X{node};{names(rest)}|{names(own)})"
        for node, own in enumerate(parents)
        if (rest := set(range(node)) - set(own))
    ]
    return [f"relax {query} from " + ", ".join(basis), "expect 1"]


def network(random: Random, size: int, separated: bool = True) -> Lines:
    """A query on a network that is given as a graph."""
    parents, query = _network(random, size, separated)
    paths = "; ".join(f"{names(own)} -> X{node}" for node, own in enumerate(parents) if own)
    return [f"relax {query} from dag {paths}", f"expect {1 if separated else 'unbounded'}"]


def _network(random: Random, size: int, separated: bool) -> tuple[list[list[int]], str]:
    """Each node has up to three parents among the eight before it. The query spans the network."""
    while True:
        parents = [
            random.sample(range(max(0, node - 8), node), min(node, random.randint(1, 3)))
            for node in range(size)
        ]
        graph = nx.DiGraph((parent, node) for node, own in enumerate(parents) for parent in own)
        a, b = random.randrange(size // 3), random.randrange(size - size // 4, size)
        if not graph.has_edge(a, b) and nx.has_path(graph, a, b):
            break
    moral = nx.moral_graph(graph.subgraph({b} | nx.ancestors(graph, b)))
    if moral.has_edge(a, b):
        return _network(random, size, separated)
    given = sorted(nx.minimum_node_cut(moral, a, b))[not separated :]
    return parents, information([a], [b], given)


def caching(random: Random, size: int) -> Lines:
    """Coded caching of two files, for `size` users."""
    users = range(1, size + 1)
    lines = ["real M, R", "given independent W1; W2", "given H(W1) = 1", "given H(W2) = 1"]
    for user in users:
        lines += [f"given H(Z{user}|W1,W2) = 0", f"given H(Z{user}) <= M"]
    for demands in product("12", repeat=size):
        sent = "X" + "".join(demands)
        lines += [f"given H({sent}|W1,W2) = 0", f"given H({sent}) <= R"]
        lines += [f"given H(W{demands[user - 1]}|Z{user},{sent}) = 0" for user in users]
    return [*lines, f"minimize {random.randint(4, 9)} M + 6 R"]


def regenerating(random: Random, size: int) -> Lines:
    """Exact repair on `size` nodes, where all but any one hold the file and repair that one."""
    nodes = range(1, size + 1)
    lines = ["real a, b", *(f"given H(S{i}_{j}) <= b" for i, j in permutations(nodes, 2))]
    for i in nodes:
        sent = ",".join(f"S{i}_{j}" for j in nodes if j != i)
        received = ",".join(f"S{j}_{i}" for j in nodes if j != i)
        lines += [f"given H({sent}|W{i}) = 0", f"given H(W{i}|{received}) = 0"]
        lines += [f"given H(W{i}) <= a"]
    for kept, lost in zip(combinations(nodes, size - 1), reversed(nodes), strict=True):
        held = ",".join(f"W{i}" for i in kept)
        lines += [f"given H(W{lost}|{held}) = 0", f"given H({held}) = 1"]
    return [*lines, f"minimize {random.randint(4, 15)} a + {random.randint(6, 12)} b"]


def _broken(family: Callable[[Random, int, bool], Lines]) -> Callable[[Random, int], Lines]:
    return lambda random, size: family(random, size, False)


FAMILIES: dict[str, Callable[[Random, int], Lines]] = {
    **{f.__name__: f for f in (secret, index, join, dsep, uncross, shearer, chain, false)},
    **{f.__name__: f for f in (circulant, cycle, caching, regenerating, network, ring, grid, tree)},
    **{f"{f.__name__}-false": _broken(f) for f in (chain, ring, grid)},
    "network-connected": _broken(network),
    **WILD,
    **APPLIED,
    **UNSEEN,
    **GRAPHS,
}
