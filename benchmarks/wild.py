"""Families of random problems that no special method was written for.

Each maps a random source and a number of variables, 7 or more, to the lines of a problem.
"""

from collections.abc import Callable, Iterable
from itertools import combinations
from random import Random

from benchmarks.parts import (
    Lines,
    information,
    names,
)

Triple = tuple[list[int], list[int], list[int]]


def _triple(random: Random, size: int, used: int, given: int) -> Triple:
    """Return two sides and a condition that name `used` variables, of which `given` are given."""
    chosen = random.sample(range(size), used)
    cut = random.randint(given + 1, used - 1)
    return chosen[given:cut], chosen[cut:], chosen[:given]


def _relaxation(random: Random, triples: list[Triple], moves: bool = True) -> Lines:
    """Ask for a part of one antecedent, so that there is a factor, which the others may lower."""
    *sides, given = (list(part) for part in random.choice(triples))
    for side in sides:
        for _ in range(random.randint(len(side) // 2, len(side) - 1)):
            variable = side.pop()
            given += [variable] if moves and random.random() < 0.6 else []
    terms = ", ".join(information(*triple) for triple in triples)
    return [f"relax {information(*sides, given)} from {terms}"]


def _others(random: Random, size: int, own: int, least: int, most: int) -> list[int]:
    return random.sample([i for i in range(size) if i != own], random.randint(least, most))


def _unit_entropies(variables: Iterable[int]) -> Lines:
    return [f"given H(X{i}) <= 1" for i in variables]


def saturated(random: Random, size: int) -> Lines:
    """Relax an independence from ones that name every variable, as multivalued dependencies do."""
    triples = [_triple(random, size, size, random.randint(1, 3)) for _ in range(size)]
    return _relaxation(random, triples)


def marginal(random: Random, size: int) -> Lines:
    """Relax an independence from ones with no condition."""
    triples = [_triple(random, size, random.randint(size // 2, size), 0) for _ in range(size)]
    return _relaxation(random, triples, moves=False)


def embedded(random: Random, size: int) -> Lines:
    """Relax an independence from arbitrary ones."""
    counts = random.choices(range(size // 2, size + 1), k=2 * size)
    return _relaxation(
        random, [_triple(random, size, k, random.randint(1, k // 2)) for k in counts]
    )


def keyed_network(random: Random, size: int) -> Lines:
    """Relax an independence from a network's basis, where some nodes are functions of parents."""
    parents = {i: random.sample(range(i), min(i, random.randint(1, 3))) for i in range(1, size)}
    terms = [
        information([i], rest, own)
        for i, own in parents.items()
        if (rest := set(range(i)) - set(own))
    ]
    terms += [f"H(X{i}|{names(parents[i])})" for i in random.sample(range(1, size), size // 3)]
    a, b, *given = random.sample(range(size), random.randint(5, size // 2 + 2))
    return [f"relax {information([a], [b], given)} from {', '.join(terms)}"]


def telescope(random: Random, size: int) -> Lines:
    """Prove what remains of a sum of submodular inequalities, each of which feeds the next."""
    start = [set(random.sample(range(size), random.randint(2, size // 2))) for _ in range(size)]
    start += [{i} for i in set(range(size)).difference(*start)]
    end = list(start)
    for _ in range(size):
        i, j = random.sample(range(len(end)), 2)
        end[i], end[j] = end[i] | end[j], end[i] & end[j]
    left, right = (" + ".join(f"H({names(s)})" for s in side if s) for side in (end, start))
    return [f"prove {left} <= {right}", "expect proved"]


def access(random: Random, size: int) -> Lines:
    """Share a secret so that random pairs and triples recover it, and no other set learns of it."""
    shares = range(size - 1)
    drawn: list[frozenset[int]] = []
    while len(frozenset().union(*drawn)) < len(shares):
        drawn = [frozenset(random.sample(shares, random.choice([2, 3, 3, 3]))) for _ in shares]
        drawn = [s for s in dict.fromkeys(drawn) if not any(other < s for other in drawn)]
    blind = [frozenset(shares)]
    for qualified in drawn:
        smaller = {s - {i} if qualified <= s else s for s in blind for i in qualified}
        blind = [s for s in smaller if not any(s < other for other in smaller)]
    return [
        "real r",
        "given H(S) = 1",
        *(f"given H(S|{names(s)}) = 0" for s in drawn),
        *(f"given I(S;{names(s)}) = 0" for s in sorted(blind, key=sorted)),
        *(f"given H(X{i}) <= r" for i in shares),
        "minimize r",
    ]


def guessing(random: Random, size: int) -> Lines:
    """Bound the guessing number of a directed graph."""
    return [
        *_unit_entropies(range(size)),
        *(f"given H(X{i}|{names(_others(random, size, i, 2, 4))}) = 0" for i in range(size)),
        f"maximize H({names(range(size))})",
    ]


def _coded_edges(random: Random, size: int, sources: int) -> Lines:
    lines = ["given independent " + "; ".join(f"X{i}" for i in range(sources))]
    for edge in range(sources, size):
        inputs = random.sample(range(max(0, edge - 6), edge), min(edge, random.randint(2, 3)))
        lines.append(f"given H(X{edge}|{names(inputs)}) = 0")
    return lines + _unit_entropies(range(sources, size))


def unicast(random: Random, size: int) -> Lines:
    """Find the common rate of three flows through a coded network."""
    lines = ["real r", *_coded_edges(random, size, 3)]
    for i in range(3):
        heard = [(i + 1) % 3, *random.sample(range(size - 5, size), 2)]
        lines += [f"given H(X{i}) >= r", f"given H(X{i}|{names(heard)}) = 0"]
    return [*lines, "maximize r"]


def degrees(random: Random, size: int) -> Lines:
    """Bound a join of triples, where two columns of each limit the third."""
    lines = []
    for i in range(size):
        keys = _others(random, size, i, 2, 2)
        lines.append(f"given H({names([i, *keys])}) <= {random.randint(9, 12)}")
        lines.append(f"given H(X{i}|{names(keys)}) <= {random.choice([0, 0, 1, 2])}")
    return [*lines, f"maximize H({names(range(size))})"]


def causal(random: Random, size: int) -> Lines:
    """Bound a signed sum of informations among the effects of four hidden causes."""
    seen = range(size - 4)
    arrows = (
        f"{names(random.sample([*range(i), *range(size - 4, size)], random.randint(1, 3)))} -> X{i}"
        for i in seen
    )
    pairs = random.sample(list(combinations(seen, 2)), min(size - 1, 2 * len(seen) - 3))
    terms = (f"{'-' if k % 4 == 3 else '+'} I(X{a};X{b})" for k, (a, b) in enumerate(pairs))
    return [
        "given dag " + "; ".join(arrows),
        *_unit_entropies(range(size)),
        "maximize " + " ".join(terms)[2:],
    ]


def wiretap(random: Random, size: int) -> Lines:
    """Send a message with a key through a network in which some pairs of edges are tapped."""
    edges = range(2, size)
    sinks = (random.sample(range(size - 5, size), 3) for _ in range(2))
    return [
        *_coded_edges(random, size, 2),
        *(f"given H(X0|{names(sink)}) = 0" for sink in sinks),
        *(f"given I(X0;{names(random.sample(edges, 2))}) = 0" for _ in range(size // 3)),
        "maximize H(X0)",
    ]


def broadcast(random: Random, size: int) -> Lines:
    """Code an index with two senders, each of which holds some of the messages."""
    count = size - 2
    messages = range(count)
    return [
        "given independent " + "; ".join(f"X{i}" for i in messages),
        *(f"given H(X{i}) = {random.randint(1, 2)}" for i in messages),
        f"given H(A|{names(messages[: count * 3 // 4])}) = 0",
        f"given H(B|{names(messages[count // 4 :])}) = 0",
        *(f"given H(X{i}|A,B,{names(_others(random, count, i, 2, 4))}) = 0" for i in messages),
        "minimize H(A) + H(B)",
    ]


def demands(random: Random, size: int) -> Lines:
    """Cache three files for three users, who make only some of the possible demands."""
    lines = ["real M, R", "given independent W0; W1; W2"]
    for i in range(3):
        lines += [f"given H(W{i}) = 1", f"given H(Z{i}|W0,W1,W2) = 0", f"given H(Z{i}) <= M"]
    for demand in random.sample(range(27), size - 6):
        lines += [f"given H(X{demand}|W0,W1,W2) = 0", f"given H(X{demand}) <= R"]
        lines += [f"given H(W{demand // 3**i % 3}|Z{i},X{demand}) = 0" for i in range(3)]
    return [*lines, f"minimize {random.randint(2, 6)} M + 3 R"]


def repairable(random: Random, size: int) -> Lines:
    """Store a file in a code with local repair groups that also survives some triple erasures."""
    everything = set(range(size))
    erasures = [set(random.sample(range(size), 3)) for _ in range(size)]
    return [
        *(f"given H(X{i}) <= {random.randint(2, 4)}" for i in range(size)),
        *(f"given H(X{i}|{names(_others(random, size, i, 3, 4))}) = 0" for i in range(size)),
        *(f"given H({names(lost)}|{names(everything - lost)}) = 0" for lost in erasures),
        f"maximize H({names(everything)})",
    ]


def linear(random: Random, size: int) -> Lines:
    """Optimize a random sum of measures under random comparisons between measures."""

    def term() -> str:
        used = random.randint(2, size // 2)
        triple = _triple(random, size, used, random.randint(0, used - 2))
        return f"{random.randint(1, 5)} {information(*triple)}"

    return [
        *_unit_entropies(range(size)),
        *(f"given {term()} + {term()} <= {term()} + {random.randint(0, 2)}" for _ in range(size)),
        f"maximize {' + '.join(term() for _ in range(5))} - {term()} - {term()}",
    ]


def scenario(random: Random, size: int) -> Lines:
    """Bound the joint entropy from the informations measured on some pairs."""
    pairs = random.sample(list(combinations(range(size), 2)), 2 * size)
    return [
        *(f"given H(X{i}) = 1" for i in range(size)),
        *(f"given I(X{a};X{b}) = {random.randint(1, 5)}/10" for a, b in pairs),
        f"maximize H({names(range(size))})",
    ]


def norms(random: Random, size: int) -> Lines:
    """Bound a join of pairs from the p-norms of its degree sequences."""
    lines = []
    for a in [*range(size)] * 2:
        (b,), p = _others(random, size, a, 1, 1), random.randint(1, 4)
        lines.append(f"given H(X{b}) + {p} H(X{a}|X{b}) <= {random.randint(8, 12) + 3 * p}")
    return [*lines, f"maximize H({names(range(size))})"]


WILD: dict[str, Callable[[Random, int], Lines]] = {
    family.__name__.replace("_", "-"): family
    for family in (
        *(saturated, marginal, embedded, keyed_network, telescope, access, guessing, unicast),
        *(degrees, causal, wiretap, broadcast, demands, repairable, linear, scenario, norms),
    )
}
