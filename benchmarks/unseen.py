"""Families of random problems that were written without sight of the search or of its timings.

Each maps a random source and a number of variables, 8 to 24, to the lines of a problem.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from random import Random

import networkx as nx

from benchmarks.parts import (
    Lines,
    entropy,
    independent,
    information,
    names,
    some_of,
)


def _dag(parents: Mapping[int, Sequence[int]]) -> str:
    paths = (f"{names(own)} -> X{i}" if own else f"X{i}" for i, own in parents.items())
    return "given dag " + "; ".join(paths)


def _weighted(random: Random, terms: Iterable[str]) -> str:
    return " + ".join(f"{random.randint(1, 3)} {term}" for term in terms)


def degraded(random: Random, size: int) -> Lines:
    """Prove the converse for a physically degraded broadcast channel with some feedback."""
    messages = range(2 + (size - 2) % 3)
    sent, clear, noisy = (range(len(messages) + k, size, 3) for k in range(3))
    far = some_of(random, messages, 1, len(messages) - 1)
    a, b = random.randint(1, 4), random.randint(1, 4)
    parents: dict[int, list[int]] = {}
    terms = []
    for t, (x, y, z) in enumerate(zip(sent, clear, noisy, strict=True)):
        parents |= {x: [*messages, *some_of(random, clear[:t], 0, 2)], y: [x], z: [y]}
        cloud = [*far, *clear[:t]]
        terms.append(f"{a} {information(cloud, [z])} + {b} {information([x], [y], cloud)}")
    rates = f"{a} {information(far, noisy)} + {b} {information({*messages} - {*far}, clear, far)}"
    return [_dag(parents), f"prove {rates} <= {' + '.join(terms)}", "expect proved"]


def generalization(random: Random, size: int) -> Lines:
    """Prove that a model learns no more of its samples than its noisy training steps take in."""
    samples, steps = range(size // 2), range(size // 2, size)
    order = random.sample(samples, len(samples))
    parents, terms = {}, []
    for t, step in enumerate(steps):
        batch = {order[t % len(order)], *some_of(random, samples, 1, 2)}
        state = steps[max(0, t - random.randint(1, 2)) : t]
        parents[step] = [*batch, *state]
        terms.append(information([step], batch, state))
    learnt = " + ".join(information([steps[-1]], [i]) for i in samples)
    return [_dag(parents), f"prove {learnt} <= {' + '.join(terms)}", "expect proved"]


def ancestors(random: Random, size: int) -> Lines:
    """Ask for a bound on redundancy, which holds if no hidden cause reaches too much weight."""
    causes, effects = range(size // 2), range(size // 2, size)
    load: Counter[int] = Counter()
    lines, terms = [independent(causes)], []
    for effect in effects:
        own, weight = {effect % len(causes), *some_of(random, causes, 1, 2)}, random.randint(1, 3)
        load.update(dict.fromkeys(own, weight))
        lines.append(f"given {entropy([effect], own)} = 0")
        terms.append(f"{weight} H(X{effect})")
    short = random.randint(0, 1)
    claim = f"prove {' + '.join(terms)} <= {max(load.values()) - short} {entropy(effects)}"
    return [*lines, claim, f"expect {'refuted' if short else 'proved'}"]


def reweighted(random: Random, size: int) -> Lines:
    """Ask if a Bethe entropy is an upper bound, with edge weights near an average of trees."""
    graph = nx.cycle_graph(size)
    graph.add_edges_from(random.sample(sorted(nx.non_edges(graph)), size // 2))
    edges = sorted((min(edge), max(edge)) for edge in graph.edges)
    thirds: Counter[tuple[int, int]] = Counter()
    for _ in range(3):
        nx.set_edge_attributes(graph, {edge: random.random() for edge in edges}, "weight")
        thirds.update((min(edge), max(edge)) for edge in nx.minimum_spanning_tree(graph).edges)
    for _ in range(2):
        thirds[random.choice(sorted(+thirds))] -= 1
        thirds[random.choice(edges)] += 1
    nodes = " + ".join(f"H(X{i})" for i in range(size))
    shared = " - ".join(f"{k}/3 I(X{a};X{b})" for (a, b), k in sorted(thirds.items()) if k)
    return [f"prove {entropy(range(size))} <= {nodes} - {shared}"]


def transfer(random: Random, size: int) -> Lines:
    """Ask if the transfer entropy from two coupled series is at most the sum of that from each."""
    parents = {}
    for i in range(3, size):
        last = range(i - i % 3 - 3, i - i % 3)
        parents[i] = [i - 3, *some_of(random, set(last) - {i - 3}, 1, 2)]
    target = (size - 1) % 3
    joint, single = [], []
    for i in range(target + 3, size, 3):
        pasts = [range(series, i - target, 3) for series in range(3)]
        own = pasts.pop(target)
        joint.append(information([i], [*pasts[0], *pasts[1]], own))
        single += [information([i], past, own) for past in pasts]
    return [_dag(parents), f"prove {' + '.join(joint)} <= {' + '.join(single)}"]


def diversity(random: Random, size: int) -> Lines:
    """Store layers of falling priority, where larger groups of disks recover more of them."""
    layers = range(3 + size // 16)
    disks = range(len(layers), size)
    lines = [independent(layers), f"given {entropy(disks, layers)} = 0"]
    lines += [f"given H(X{i}) = {random.randint(1, 3)}" for i in layers]
    for disk in [*disks] * 2:
        depth = random.randint(1, len(layers))
        group = [disk, *some_of(random, set(disks) - {disk}, max(1, depth - 1), depth)]
        lines.append(f"given {entropy(layers[:depth], group)} = 0")
    return [*lines, "minimize " + _weighted(random, (f"H(X{i})" for i in disks))]


def funnel(random: Random, size: int) -> Lines:
    """Leak the least about some secrets, by releases that must tell of correlated attributes."""
    secrets, releases = range(2 + size // 16), range(size - size // 3, size)
    attributes = range(len(secrets), releases[0])
    lines = [independent(secrets), *(f"given H(X{i}) = 8" for i in secrets)]
    for i in attributes:
        lines.append(f"given H(X{i}) = 4")
        lines.append(
            f"given {entropy([i], some_of(random, secrets, 1, 2))} <= {random.randint(0, 2)}"
        )
    for a, b in random.sample(list(combinations(attributes, 2)), len(attributes)):
        lines.append(f"given I(X{a};X{b}) <= {random.randint(1, 3)}")
    for k, release in enumerate(releases):
        read = sorted({*attributes[k :: len(releases)], random.choice(attributes)})
        lines.append(f"given {information([release], {*range(release)} - {*read}, read)} = 0")
        lines += [f"given I(X{i};X{release}) >= {random.randint(2, 4)}" for i in read]
    return [*lines, f"minimize {information(secrets, releases)}"]


def predistribution(random: Random, size: int) -> Lines:
    """Hand out the least key material for conferences that some coalitions must not overhear."""
    users = range(size // 2)
    groups = [*combinations(users, 2), *combinations(users, 3)]
    lines = []
    for key, members in enumerate(random.sample(groups, size - len(users)), len(users)):
        lines += [f"given H(X{key}) = 1", *(f"given H(X{key}|X{i}) = 0" for i in members)]
        outsiders = random.sample(sorted({*users} - {*members}), len(users) - len(members))
        parts = -(-len(outsiders) // random.randint(2, 3))
        lines += [f"given {information([key], outsiders[k::parts])} = 0" for k in range(parts)]
    return [
        *lines,
        f"minimize {entropy(users)} + " + _weighted(random, (f"H(X{i})" for i in users)),
    ]


def interference(random: Random, size: int) -> Lines:
    """Bound the rates of a deterministic channel where part of each signal disturbs the others."""
    count = size // 3
    senders = range(count)
    lines = [independent(senders)]
    for i in senders:
        lines.append(f"given H(X{count + i}|X{i}) = 0")
        lines.append(f"given H(X{i}|X{count + i}) <= {random.randint(1, 3)}")
    for heard in range(2 * count, size):
        own = heard % count
        noise = {count + i for i in some_of(random, set(senders) - {own}, 1, 3)}
        lines += [f"given {entropy([heard], [own, *noise])} = 0", f"given H(X{own}|X{heard}) = 0"]
        lines += [f"given {entropy([i], {heard, *noise} - {i})} = 0" for i in sorted(noise)]
        lines.append(f"given H(X{heard}) <= {random.randint(5, 9)}")
    return [*lines, "maximize " + _weighted(random, (f"H(X{i})" for i in senders))]


def confounding(random: Random, size: int) -> Lines:
    """Find the least entropy of hidden causes that explains what was measured on their effects."""
    hidden, seen = range(size // 4), range(size // 4, size)
    # The measurements are those of nodes that pass on some bits and add others, so they agree.
    bits = {i: set(range(6 * i, 6 * i + 6)) for i in hidden}
    parents: dict[int, list[int]] = {i: [] for i in hidden}
    for k, i in enumerate(seen):
        parents[i] = [*{k % len(hidden), random.choice(hidden)}, *some_of(random, seen[:k], 0, 2)]
        bits[i] = {bit for parent in parents[i] for bit in some_of(random, bits[parent], 2, 4)}
        bits[i] |= set(range(6 * i, 6 * i + random.randint(0, 2)))
    measured = [(i,) for i in seen] + random.sample(list(combinations(seen, 2)), 2 * len(seen))
    return [
        _dag(parents),
        *(f"given {entropy(s)} = {len(set().union(*(bits[i] for i in s)))}" for s in measured),
        f"minimize {entropy(hidden)}",
    ]


def profile(random: Random, size: int) -> Lines:
    """Bound the loss in splitting a table, from the entropies known for some groups of columns."""
    columns = range(size)
    # A column is a sum of uniform matroids, one for each factor it reads, so the entropies agree.
    factors = [(set(some_of(random, columns, 3, 6)), random.randint(1, 3)) for _ in range(2 * size)]
    known = [[i] for i in columns] + [[*columns]]
    known += [some_of(random, columns, 2, size // 2) for _ in range(2 * size)]
    order, shared = random.sample(columns, size), random.randint(1, size // 4)
    cut = random.randint(shared + 2, size - 2)
    return [
        *(
            f"given {entropy(s)} = "
            f"{sum(min(rank, len(own.intersection(s))) for own, rank in factors)}"
            for s in known
        ),
        f"maximize {information(order[shared:cut], order[cut:], order[:shared])}",
    ]


def latents(random: Random, size: int) -> Lines:
    """Relax that one latent fixes the rest, where each nearly separates views that fix another."""
    count = 2 + size // 6
    terms = []
    for latent in [*range(1, count)] * 2:
        views = some_of(random, range(count, size), (size - count + 1) // 2, size - count)
        cut = random.randint(1, len(views) - 1)
        terms.append(information(views[:cut], views[cut:], [random.randrange(latent)]))
        terms += [
            entropy([latent], some_of(random, side, 2, 4)) for side in (views[:cut], views[cut:])
        ]
    terms += [entropy([i], some_of(random, {*range(size)} - {i}, 2, 3)) for i in range(count, size)]
    return [f"relax {entropy(range(1, count), [0])} from {', '.join(dict.fromkeys(terms))}"]


def selection(random: Random, size: int) -> Lines:
    """Relax what dropping features loses of a label, from the tests of backward eliminations."""
    features = range(1, size)
    kept = random.sample(features, size // 4)
    dropped = sorted({*features} - {*kept})
    terms = []
    for length in (len(dropped), *(random.randint(len(dropped) // 2, len(dropped)) for _ in "ab")):
        left = set(features)
        for feature in random.sample(dropped, length):
            left.remove(feature)
            blanket = some_of(random, left, 1, 3)
            terms.append(information([feature], {0, *left} - {*blanket}, blanket))
    return [f"relax {information([0], dropped, kept)} from {', '.join(dict.fromkeys(terms))}"]


def percolation(random: Random, size: int) -> Lines:
    """Relax what the last gates of a noisy circuit tell of its inputs from what each gate tells."""
    inputs, outputs = range(2), range(size - 2, size)
    parents = {
        i: sorted({i - 2, *some_of(random, range(max(0, i - 5), min(i, outputs[0])), 1, 2)})
        for i in range(2, size)
    }
    terms = ", ".join(information(own, [gate]) for gate, own in parents.items())
    return [_dag(parents), f"relax {information(inputs, outputs)} from {terms}"]


UNSEEN: dict[str, Callable[[Random, int], Lines]] = {
    family.__name__: family
    for family in (
        *(degraded, generalization, ancestors, reweighted, transfer),
        *(diversity, funnel, predistribution, interference, confounding, profile),
        *(latents, selection, percolation),
    )
}
