"""Switch each method off in turn, and show what is lost without it."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import geometric_mean
from time import perf_counter

from benchmarks.__main__ import problem_texts
from iprove.language.reader import read_text
from iprove.model.budget import Budget
from iprove.running.batch import load_solver
from iprove.search.entry import solve
from iprove.search.schedule import ROWS

SETS = (
    "small",
    "large",
    "classic",
    "networks",
    "fields",
    "graphs",
    "wild-16",
    "wild-24",
    "applied-18",
)
METHODS = list({method.name: None for row in ROWS for method in row if "gamma" in method.cones})
LONGEST, PATIENCE = 2.5, 4  # seconds with all methods; seconds more without one
NOISE = 0.002  # seconds, added to both sides of a ratio


def timed(text: str, limit: float, off: list[str]) -> tuple[float, bool]:
    """Return the seconds, and whether the answer is exact."""
    problem, budget, start = read_text(text)[0].problem, Budget(limit), perf_counter()
    verdict = solve(problem, budget, off).theorem.verdict
    return perf_counter() - start, verdict != "unknown"


def slow_downs(text: str, methods: list[str]) -> dict[str, float | None]:
    """Return the ratio of the times without and with each method, or None for a lost answer."""
    load_solver(12)
    if not timed(text, LONGEST, [])[1]:
        return {}
    usual = timed(text, 2 * LONGEST, [])[0]
    runs = {method: timed(text, usual + PATIENCE, [method]) for method in methods}
    return {m: (run[0] + NOISE) / (usual + NOISE) if run[1] else None for m, run in runs.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--methods", nargs="*", default=METHODS[1:], choices=METHODS)
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    texts = [text for name in arguments.sets for text in problem_texts(name, None, "*")]
    with ProcessPoolExecutor(arguments.jobs, get_context("spawn")) as pool:
        found = pool.map(slow_downs, texts, [arguments.methods] * len(texts))
        rows = {text.split()[1]: row for text, row in zip(texts, found, strict=True) if row}
    print(f"{len(rows)} problems\n| Without | Lost | Mean slow-down | Greatest |")
    for method in arguments.methods:
        lost = [name for name, row in rows.items() if row[method] is None]
        ratios = {name: ratio for name, row in rows.items() if (ratio := row[method])}
        worst = max(ratios, key=ratios.__getitem__)
        mean = geometric_mean(ratios.values())
        print(f"| {method} | {len(lost)} | {mean:.2f} | {ratios[worst]:.1f}, {worst} |", *lost[:4])


if __name__ == "__main__":
    main()
