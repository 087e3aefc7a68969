"""These families of random problems come from applications, in the manner of `wild`."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import combinations
from random import Random

import networkx as nx

from benchmarks.parts import (
    Lines,
    entropy,
    independent,
    information,
    some_of,
)


def _function(variables: Iterable[int], arguments: Iterable[int]) -> str:
    return f"given {entropy(variables, arguments)} = 0"


def _channel(output: int, inputs: list[int]) -> Lines:
    """Say that the output depends on the variables before it only through the inputs."""
    rest = set(range(output)) - set(inputs)
    return [f"given {information([output], rest, inputs)} = 0"] if rest else []


def feedback(random: Random, size: int) -> Lines:
    """Prove a converse for senders who share a channel with echoes and partial feedback."""
    messages = range(2 + size % 2)
    inputs, outputs = range(len(messages), size, 2), range(len(messages) + 1, size, 2)
    lines, terms = [independent(messages)], []
    for t, (sent, heard) in enumerate(zip(inputs, outputs, strict=True)):
        taps = [sent, *some_of(random, inputs[:t], 0, 2)]
        lines.append(_function([sent], [t % len(messages), *some_of(random, outputs[:t], 1, 3)]))
        lines += _channel(heard, taps)
        terms.append(information(taps, [heard], some_of(random, outputs[:t], 0, 2)))
    claim = f"prove {information(messages, outputs)} <= {' + '.join(terms)}"
    return [*lines, claim, "expect proved"]


def sumsets(random: Random, size: int) -> Lines:
    """Prove a bound on the entropy of a sum of independent terms from sums of pairs of them."""
    count = (size + 4) // 3
    partial = [0, *range(count, 2 * count - 1)]
    pairs = random.sample(list(combinations(range(count), 2))[1:], size - 2 * count + 1)
    sums = {pair: k for k, pair in enumerate(pairs, 2 * count - 1)}
    additions = [(partial[i - 1], i, partial[i]) for i in range(1, count)]
    additions += [(*pair, k) for pair, k in sums.items()]
    lines = [independent(range(count))]
    lines += [_function([i], set(three) - {i}) for three in additions for i in three]
    lines += [_function([partial[b]], {k, *range(b)} - {a}) for (a, b), k in sums.items()]
    terms = [f"H(X{partial[1]})"]
    for i in range(2, count):
        gains = [f"H(X{k}) - H(X{a})" for (a, b), k in sums.items() if b == i]
        terms.append(f"{Fraction(1, len(gains))} ({' + '.join(gains)})" if gains else f"H(X{i})")
    return [*lines, f"prove H(X{partial[-1]}) <= {' + '.join(terms)}", "expect proved"]


def protocol(random: Random, size: int) -> Lines:
    """Ask if a transcript tells no more than the players learn; one-time pads often refute it."""
    players = range(max(3, size // 4))
    views = [[player] for player in players]
    lines = [independent(players)]
    for message in range(len(players), size):
        speaker, listener = random.sample(players, 2)
        lines += _channel(message, views[speaker])
        views[speaker].append(message)
        views[listener].append(message)
    learnt = (information(set(players) - {own}, seen, [own]) for own, *seen in views if seen)
    told = information(players, range(len(players), size))
    return [*lines, f"prove {told} <= {' + '.join(learnt)}"]


def containment(random: Random, size: int) -> Lines:
    """Ask if some maps of an acyclic query into a cyclic one show that it has more answers."""
    atoms = [[i, *random.sample([j for j in range(size) if j != i], 2)] for i in range(size)]
    tree = [(random.randrange(node), random.randint(1, 2)) for node in range(1, size)]
    lines = ["real t"]
    for _ in range(size):
        images = [random.choice(atoms)]
        terms = [entropy(images[0])]
        for parent, width in tree:
            shared = set(random.sample(images[parent], width))
            images.append(random.choice([atom for atom in atoms if shared <= set(atom)]))
            terms.append(entropy(set(images[-1]) - shared, shared))
        lines.append(f"given {' + '.join(terms)} <= t")
    return [*lines, f"prove {entropy(range(size))} <= t"]


def decodable(random: Random, size: int) -> Lines:
    """Shorten a locally decodable code, where each file has its own partition into query sets."""
    files = range(2 + size // 8)
    symbols = range(len(files), size)
    lines = [independent(files), _function(symbols, files)]
    for file in files:
        order = random.sample(symbols, len(symbols))
        parts = random.randint(-(-len(order) // 3), len(order) // 2)
        lines.append(f"given H(X{file}) = 1")
        lines += [_function([file], order[k::parts]) for k in range(parts)]
    return [*lines, "minimize " + " + ".join(f"H(X{i})" for i in symbols)]


def agreement(random: Random, size: int) -> Lines:
    """Agree on a group key from pairwise keys, by a public discussion of limited rate."""
    count, key = max(3, size // 4), size - 1
    shared, public = range(size // 2), range(size // 2, key)
    holders = [
        [i, (i + 1) % count] if i < count else random.sample(range(count), 2) for i in shared
    ]
    held = [[i for i in shared if terminal in holders[i]] for terminal in range(count)]
    lines = [independent(shared), *(f"given H(X{i}) = {random.randint(2, 6)}" for i in shared)]
    for turn, message in enumerate(public):
        lines.append(_function([message], [*held[turn % count], *public[:turn]]))
        lines.append(f"given H(X{message}) <= {random.randint(1, 3)}")
    lines += [_function([key], [*own, *public]) for own in held]
    return [*lines, f"given {information([key], public)} = 0", f"maximize H(X{key})"]


def streaming(random: Random, size: int) -> Lines:
    """Find the rate of a causal code that recovers each frame in time, despite bursts of loss."""
    frames = range(size // 2 - 1)
    packets = range(len(frames), size)
    delay = len(packets) - len(frames)
    lines = ["real r", independent(frames)]
    for t, packet in enumerate(packets):
        lines.append(_function([packet], frames[: t + 1]))
        lines.append(f"given H(X{packet}) <= {random.randint(3, 5)}")
    for t in frames:
        lines.append(f"given H(X{t}) >= r")
        for start in random.sample(range(max(0, t - 1), t + delay + 1), 2):
            lost = packets[start : start + random.randint(1, delay)]
            lines.append(_function([t], set(packets[: t + delay + 1]) - set(lost)))
    return [*lines, "maximize r"]


def sensors(random: Random, size: int) -> Lines:
    """Lower the rates of noisy sensors, groups of which must describe their targets well enough."""
    targets = range(2 + size % 2)
    count = (size - len(targets)) // 2
    readings = range(len(targets), len(targets) + count)
    quality: list[dict[int, int]] = [{} for _ in targets]
    lines = [independent(targets), *(f"given H(X{i}) = 8" for i in targets)]
    for reading in readings:
        seen = sorted({reading % len(targets), random.choice(targets)})
        lines += [*_channel(reading, seen), *_channel(reading + count, [reading])]
        for target in seen:
            quality[target][reading] = most = random.randint(2, 4)
            lines.append(f"given I(X{target};X{reading}) <= {most}")
    for target in [*targets] * (count // 2):
        group = some_of(random, readings, 2, 4)
        group = sorted({*group, random.choice(list(quality[target]))})
        best = min(8, sum(quality[target].get(reading, 0) for reading in group))
        learnt = information([target], (reading + count for reading in group))
        lines.append(f"given {learnt} >= {random.randint(best // 2, best)}")
    rates = (f"{random.randint(1, 3)} I(X{i};X{i + count})" for i in readings)
    return [*lines, "minimize " + " + ".join(rates)]


def width(random: Random, size: int) -> Lines:
    """Bound a disjunctive rule with a bag of each of some decompositions, for submodular width."""
    graph = nx.cycle_graph(size)
    graph.add_edges_from(random.sample(sorted(nx.non_edges(graph)), size // 2))
    heads = []
    for _ in range(size // 2):
        left, bags = graph.copy(), []
        while left:
            node = min(random.sample(sorted(left), len(left)), key=left.degree)
            bags.append([node, *left[node]])
            left.add_edges_from(list(combinations(left[node], 2)))
            left.remove_node(node)
        heads.append(entropy(max(bags, key=len)))
    return [
        "real t",
        *(f"given {entropy(edge)} <= 1" for edge in graph.edges),
        *(f"given {head} >= t" for head in dict.fromkeys(heads)),
        "maximize t",
    ]


def keys(random: Random, size: int) -> Lines:
    """Relax a minimal key of a table from approximate functional dependencies."""
    columns = set(range(size))
    rules = [(i, some_of(random, columns - {i}, 1, 3)) for i in [*range(size)] * 2]

    def closure(known: set[int]) -> set[int]:
        larger = known | {i for i, sources in rules if known.issuperset(sources)}
        return known if larger == known else closure(larger)

    key = set(columns)
    for column in random.sample(range(size), size):
        if closure(key - {column}) == columns:
            key.remove(column)
    terms = dict.fromkeys(entropy([i], sources) for i, sources in rules)
    return [f"relax {entropy(columns - key, key)} from {', '.join(terms)}"]


def lumping(random: Random, size: int) -> Lines:
    """Relax the Markov property of a coarse view of a process that is nearly Markov and closed."""
    steps = (size + 1) // 2
    views = range(steps, size)
    lines = [_function([view], [t]) for t, view in enumerate(views)]
    coarse = [*views, steps - 1][:steps]  # With an odd size, the last state is seen whole.
    terms = []
    for t in range(1, steps):
        memory = {t - 1, *some_of(random, range(max(0, t - 3), t - 1), 0, 1)}
        if rest := set(range(t)) - memory:
            terms.append(information([t], rest, memory))
        terms.append(information([coarse[t]], memory, [coarse[t - 1]]))
    now = random.randint(1, steps // 2)
    claim = information(coarse[:now], coarse[now + 1 :], [coarse[now]])
    return [*lines, f"relax {claim} from {', '.join(terms)}"]


def influence(random: Random, size: int) -> Lines:
    """Relax the entropy of a circuit's outputs from the influence of each wire on its gate."""
    inputs = set(range(size // 2))
    support = {i: {i} for i in inputs}
    lines, terms, outputs = [independent(sorted(inputs))], [], set()
    for gate in range(len(inputs), size):
        wires = sorted({gate % len(inputs), *random.sample(range(gate), 2)})
        support[gate] = set().union(*(support[wire] for wire in wires))
        outputs = outputs - set(wires) | {gate}
        lines.append(_function([gate], wires))
        terms += [entropy([gate], inputs - support[wire]) for wire in wires]
    return [*lines, f"relax {entropy(outputs)} from {', '.join(dict.fromkeys(terms))}"]


APPLIED: dict[str, Callable[[Random, int], Lines]] = {
    family.__name__: family
    for family in (
        *(feedback, sumsets, protocol, containment),
        *(decodable, agreement, streaming, sensors, width),
        *(keys, lumping, influence),
    )
}
