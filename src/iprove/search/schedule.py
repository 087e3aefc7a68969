"""This is the only order of the methods. Users choose nothing.

The rows run from the top until the query is settled, and the methods in one row take turns.
"""

from iprove.search.method import Method
from iprove.search.query import (
    has_graph,
    has_plain_graph,
    is_claim,
    is_optimum,
    is_rough,
    is_wide,
    is_written,
    spares_numba,
)

EVERY_CONE, DELTA, POSITIVE = {"gamma", "delta", "positive"}, {"delta"}, {"positive"}
LINEAR = {"linear"}

# These read the problem's structure, and most need no LP, so an easy problem never loads numpy.
BY_STRUCTURE = [
    [Method("methods.origin", cones={*EVERY_CONE, "differential", "quantum", "linear"})],
    [Method("reductions.differential", cones={"differential"})],
    [Method("reductions.quantum", cones={"quantum"})],
    [Method("reductions.positive", cones=POSITIVE)],
    [Method("methods.separation", is_written, cones={"gamma", "delta"})],
    [Method("methods.delta", cones=DELTA)],
    [Method("reductions.gamma", cones=DELTA | LINEAR)],
    [Method("methods.subspaces", cones=LINEAR)],
    [Method("methods.parity", is_written)],
    [Method("methods.uncrossing", is_claim)],
    [Method("methods.fields", has_graph)],
    [Method("methods.factorising", has_graph)],
    [Method("reductions.trimming", is_wide)],
    [Method("methods.antecedents", is_wide), Method("reductions.decomposition", has_plain_graph)],
    [Method("reductions.minors", has_plain_graph)],
]
# Proofs and points are sought in turn, cheapest first. The whole cone decides wherever it fits.
BY_PROGRAMS = [
    [Method("methods.field_program", has_plain_graph)],
    [Method("methods.whole", options={"most_sets": 130, "is_tiny": True})],
    [Method("methods.codes", is_claim, options={"dimensions": [1]})],
    [Method("methods.chain_rule")],
    [Method("methods.codes", is_optimum, options={"dimensions": [1]})],
    [Method("methods.whole", is_optimum, options={"most_sets": 1100})],
    [Method("methods.codes", options={"dimensions": [1, 2]})],
    [Method("methods.codes", spares_numba, options={"dimensions": [3]})],
    [
        Method("methods.splitting", share=5),
        Method("methods.growth"),
        Method("methods.codes", share=0.5),
        Method("methods.aligning", share=0.3),
        Method("methods.dealing"),
        Method("methods.freeing", share=0.8),
    ],
    [Method("methods.whole")],
]
# A program's witness may be a mere polymatroid, so a distribution is then sought in its place.
AFTER_PROGRAMS = [Method("methods.drawing", is_rough)]

# `--search` goes on from a plain answer. Each share is also the most work that its method may do.
BEYOND_SHANNON = [
    Method("nonshannon.citing", cones={"gamma", "positive"}, share=5e6),
    Method("nonshannon.mirroring", share=25e6),
    Method("nonshannon.copying", cones=EVERY_CONE, share=25e6),
    Method("nonshannon.counterexamples", cones=EVERY_CONE, share=10e6),
    # The linear cone runs these unasked.
    Method("nonshannon.intersecting", cones=LINEAR, share=6e6),
    Method("nonshannon.spanning", cones=LINEAR, share=2e6),
]

ROWS = BY_STRUCTURE + BY_PROGRAMS
NAMES = [*{method.name: None for row in (*ROWS, AFTER_PROGRAMS, BEYOND_SHANNON) for method in row}]
