"""The reductions for large graphs: against the plain LP on small ones, and then at full size."""

import random
from dataclasses import replace

import networkx as nx
import oracle
import pytest

import iprove
from iprove.language.reader import read_problem
from iprove.model.budget import Budget
from iprove.model.sets import components, mask_of
from iprove.model.statements import Copy, Dag, Mrf, Symmetric
from iprove.search.entry import solve
from iprove.search.methods import factorising
from iprove.search.minors import of_networks
from iprove.search.reductions import decomposition, minors
from iprove.structures.cuts import Cuts
from iprove.structures.subfields import neighbour_masks


def with_hidden_nodes(seed, kind, size=7):
    """A random problem on four variables, which lie anywhere in a random graph."""
    rng, drawn = random.Random(seed), oracle.random_problem(seed, 4)
    if any(isinstance(given, Copy | Symmetric) for given in drawn.givens):
        return with_hidden_nodes(seed + 10_000, kind, size)
    nodes = tuple(1 << node for node in rng.sample(range(size), size))
    edges = tuple(nx.gnm_random_graph(size, rng.randint(4, 10), seed).edges)
    names, givens = tuple(f"X{i}" for i in range(size)), (kind(nodes, edges), *drawn.givens)
    return replace(drawn, variables=names, givens=givens, cone="gamma")


@pytest.mark.parametrize("kind", [Dag, Mrf])
@pytest.mark.parametrize("seed", range(40))
def test_the_methods_for_large_graphs_get_the_answer_of_the_plain_lp(seed, kind, monkeypatch):
    for method in factorising, decomposition, minors:
        monkeypatch.setattr(method, "FEW_VARIABLES", 3)
    monkeypatch.setattr(of_networks, "FEW_NODES", 2)
    oracle.assert_agrees(solve(with_hidden_nodes(seed, kind), off={"separation", "parity"}).theorem)


@pytest.mark.parametrize("seed", range(30))
def test_a_cut_leaves_the_components_that_a_walk_finds(seed):
    rng, graph = random.Random(seed), neighbour_masks(nx.gnm_random_graph(40, 30 + seed, seed))
    cuts = Cuts(graph)
    for count in range(12):
        cut = mask_of(rng.sample(range(40), count))
        assert cuts.parts(cut) == list(components(cuts.everything ^ cut, graph))


def named(graph):
    return nx.relabel_nodes(nx.convert_node_labels_to_integers(graph), "X{}".format)


def test_the_information_across_a_grid_of_bits_is_its_smallest_cut():
    grid = named(nx.grid_2d_graph(3, 30))
    bits = [f"H({node}) <= 1" for node in grid]
    assert iprove.maximize("I(X0,X1,X30,X60;X28,X29,X59,X89)", [grid, *bits]).value == 3


def test_losses_add_up_along_a_chain():
    chain = named(nx.path_graph(41))
    bits = [f"H({node}) <= 1" for node in chain]
    links = [f"I({a};{b}) >= 0.99" for a, b in chain.edges]
    assert iprove.minimize("100 I(X0;X40)", [chain, *bits, *links]).value == 60


def test_a_child_knows_no_more_of_an_ancestor_than_its_parents_do():
    edges = [(i, i + step) for i in range(200) for step in (1, 3)]
    network = nx.relabel_nodes(nx.DiGraph(edges), "X{}".format)
    assert iprove.prove("I(X0;X150) <= I(X0;X147,X149)", network).verdict == "proved"
    assert iprove.prove("I(X0;X150) <= I(X0;X149)", network).verdict == "refuted"
    assert iprove.maximize("I(X0;X150)", [network, "H(X147) <= 1", "H(X149) <= 2"]).value == 3


def test_givens_with_constants_on_a_large_field_are_shown_to_be_consistent_or_not():
    ring, claim = named(nx.cycle_graph(60)), "I(X0;X9|X1,X59) = 0"
    assert iprove.prove(claim, [ring, "I(X3;X20) = 1"]).theorem.consistent
    tight = ["I(X3;X20) = 1", "H(X5) + H(X40) <= 1/2"]
    assert iprove.prove(claim, [ring, *tight]).verdict == "infeasible"


def test_the_entropy_of_a_node_and_its_ancestors_is_the_sum_over_their_families():
    network = nx.relabel_nodes(nx.DiGraph([*nx.gnm_random_graph(80, 200, 0).edges]), "X{}".format)
    nodes = nx.ancestors(network, "X70") | {"X70"}
    terms = (f"H({v}|{','.join(network.pred[v])})".replace("|)", ")") for v in nodes)
    assert iprove.prove(f"H({','.join(nodes)}) = {' + '.join(terms)}", network).verdict == "proved"


def test_bounds_on_a_long_chain_do_not_wait_for_the_search_for_leaks(monkeypatch):
    monkeypatch.delattr("iprove.search.methods.antecedents.halving.Splitting.leaks")
    chain = "markov " + " -> ".join(f"X{i}" for i in range(100))
    bounds = [f"H(X{i}) <= 1" for i in range(100)]
    assert iprove.maximize("I(X0,X1,X2;X97,X98,X99)", given=[chain, *bounds]).value == 1


def test_keys_on_a_long_network_do_not_wait_for_its_decomposition():
    edges = [f"X{i - back} -> X{i}" for i in range(2, 100) for back in (1, 2)]
    keys = [f"H(X{i}|X{i - 1},X{i - 2}) = 0" for i in range(2, 100)]
    problem = read_problem("I(X50;X99|X0,X1) = 0", ["dag " + "; ".join(edges), *keys]).problem
    assert solve(problem, budget := Budget()).theorem.verdict == "proved"
    assert budget.work < 1e6
