"""The symmetries that are found are all that there are."""

import random
from itertools import combinations

import networkx as nx
import pytest

from iprove.cone.quotient import group_elements
from iprove.language.reader import read_text
from iprove.model.budget import Budget
from iprove.model.errors import LimitReached
from iprove.search.entry import solve
from iprove.search.symmetries import automorphisms


def problem_on(graph):
    lines = [f"given H(X{node}) <= 1" for node in graph]
    lines += [f"given H(X{a},X{b}) <= 3/2" for a, b in graph.edges]
    return read_text("\n".join([*lines, "prove 0 <= 1"]))[0].problem


GRAPHS = [nx.petersen_graph(), nx.cycle_graph(9), nx.frucht_graph(), nx.heawood_graph()]
GRAPHS += [nx.disjoint_union(nx.cycle_graph(6), nx.disjoint_union(*[nx.cycle_graph(3)] * 2))]
GRAPHS += [nx.gnm_random_graph(7, random.Random(seed).randint(3, 9), seed) for seed in range(12)]


@pytest.mark.parametrize("graph", GRAPHS)
def test_the_group_of_a_graph_is_the_one_that_networkx_lists(graph):
    found = automorphisms(problem_on(graph), [], Budget())
    group = group_elements([symmetry.variables for symmetry in found], len(graph))
    listed = nx.vf2pp_all_isomorphisms(graph, graph)
    assert set(group) == {tuple(images[node] for node in graph) for images in listed}


def test_the_search_for_symmetries_stops_at_the_time_limit():
    with pytest.raises(LimitReached):
        automorphisms(problem_on(nx.Graph(combinations(range(30), 2))), [], Budget(0))


def ring_with_a_turn(size):
    names = [f"X{i}" for i in range(size)]
    lines = f"given symmetric ({' '.join(names)})", "prove H(X0,X1) <= H(X68,X69)"
    return read_text("\n".join(lines))[0].problem


def test_an_assumed_symmetry_acts_on_more_variables_than_a_word_has_bits():
    assert solve(ring_with_a_turn(70)).theorem.verdict == "proved"


def test_a_large_group_on_many_variables_is_refused_before_its_tables_are_built():
    theorem, limit = solve(ring_with_a_turn(300))
    assert theorem.verdict == "unknown" and "too much memory" in limit
