"""Print fresh problems: whole sets like those in `sets/`, or single ones such as `join-18`."""

import argparse
from random import Random

from benchmarks.applied import APPLIED
from benchmarks.families import FAMILIES
from benchmarks.graphs import GRAPHS
from benchmarks.unseen import UNSEEN
from benchmarks.wild import WILD

_SMALL = "secret index join dsep uncross shearer chain false"
SETS = {
    "small": " ".join(f"{family}-{n}" for n in (10, 11, 12) for family in _SMALL.split()),
    "large": "secret-13 index-14 join-14 join-16 join-20 dsep-16 dsep-24 dsep-60 "
    "uncross-20 uncross-28 shearer-30 false-24",
    "classic": "circulant-11 circulant-15 cycle-16 regenerating-4 caching-3 caching-4 "
    "regenerating-5",
    "networks": " ".join(f"network-{n} network-connected-{n}" for n in (30, 300, 1000)),
    "fields": "chain-200 ring-30 grid-20 chain-false-200 ring-false-30 grid-false-20 tree-40",
    "graphs": " ".join(f"{family}-{n}" for n in (16, 100) for family in GRAPHS),
    **{
        f"{kind}-{n}": " ".join(f"{family}-{n}" for family in families)
        for kind, families in (("unseen", UNSEEN), ("wild", WILD), ("applied", APPLIED))
        for n in (12, 16, 18, 24)
    },
}


def generate(name: str, seed: int) -> str:
    """The text of a set, or of one `FAMILY-SIZE`."""
    if name in SETS:
        return "\n".join(generate(member, seed) for member in SETS[name].split())
    family, _, size = name.rpartition("-")
    if family not in FAMILIES or not size.isdecimal():
        raise SystemExit(f"{name} is no set ({', '.join(SETS)}) and no FAMILY-SIZE")
    lines = FAMILIES[family](Random(f"{name} {seed}"), int(size))
    return "\n  ".join([f"problem {name}-seed-{seed}", *lines]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="families: " + " ".join(FAMILIES))
    parser.add_argument("names", nargs="+", metavar="SET|FAMILY-SIZE")
    parser.add_argument("--seed", type=int, action="append", help="may be repeated (default: 1)")
    arguments = parser.parse_args()
    for seed in arguments.seed or [1]:
        for name in arguments.names:
            print(generate(name, seed))


if __name__ == "__main__":
    main()
