"""Time iprove beside its peers, check that the answers agree, and write the performance page."""

import argparse
import json
import os
import platform
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path

from benchmarks.interfaces import time_interfaces
from benchmarks.page import cell, duration, summary, write_page
from benchmarks.peers import psitip_python
from benchmarks.timing import ROOT, Prover, Row, dissenters, for_psitip, timed_row
from iprove.search.schedule import NAMES

DRAWN = [f"{kind}-{n}" for kind in ("unseen", "wild", "applied") for n in (12, 16, 18, 24)]
DRAWN += ["graphs"]
SETS = (*DRAWN, "small", "large", "classic", "networks", "fields", "interfaces")
PEERS = ("baseline", "psitip")
RESULTS = ROOT / "benchmarks" / "results.json"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("sets", nargs="*", default=SETS, help=f"some of: {' '.join(SETS)} (default: all)")
    add("--seed", type=int, help="time fresh problems from this seed, and not those in sets/")
    add("--only", default="*", metavar="PATTERN", help="only problems with such names, as '*-10'")
    add("--peers", nargs="*", default=PEERS, choices=PEERS, help="none, one or both (default)")
    add("--limit", type=float, default=60, help="iprove's seconds a problem (default: 60)")
    add("--peer-limit", type=float, default=20, help="a peer's seconds a problem (default: 20)")
    add("--peer-variables", type=int, default=12, help="the most that peers get (default: 12)")
    add("--without", nargs="*", default=(), choices=NAMES, help="methods to switch off")
    add("--jobs", type=int, default=1, help="problems side by side (default: 1)")
    add("--write", action="store_true", help="put the figures in docs/performance.md")
    arguments = parser.parse_args()
    if arguments.write and (arguments.without or arguments.only != "*"):
        parser.error("the figures are for whole sets, with every method")
    if unknown := set(arguments.sets) - set(SETS):
        parser.error(f"there is no set {min(unknown)}")
    return arguments


def problem_texts(name: str, seed: int | None, pattern: str) -> list[str]:
    if seed is None and name not in DRAWN:
        text = (ROOT / "benchmarks" / "sets" / f"{name}.ip").read_text(encoding="utf-8")
    else:  # in a process of its own, since a child's peak memory starts from its parent's
        command = [sys.executable, "-m", "benchmarks.generate", name, f"--seed={seed or 1}"]
        text = subprocess.check_output(command, cwd=ROOT, text=True)
    texts = re.split(r"^(?=problem )", text, flags=re.MULTILINE)[1:]
    return [text for text in texts if fnmatchcase(text.split()[1], pattern)]


def time_set(name: str, arguments: argparse.Namespace) -> list[Row]:
    provers = {"iprove": Prover("exact", arguments.limit, off=arguments.without)}
    if "baseline" in arguments.peers:
        provers["baseline"] = Prover("baseline", arguments.peer_limit)
    if "psitip" in arguments.peers:
        python = psitip_python(ROOT / "build" / "psitip")
        provers["psitip"] = Prover("psitip_client", arguments.peer_limit, python, for_psitip)
    texts = problem_texts(name, arguments.seed, arguments.only)
    rows = []
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for row in pool.map(lambda text: timed_row(text, provers, arguments.peer_variables), texts):
            rows.append(row)
            figures = [
                f"{prover} {cell(run)} ({run['answer'] or run['failure']})"
                for prover, run in row["provers"].items()
            ]
            figures += [f"DISAGREES WITH {other}" for other in dissenters(row)]
            print(f"{row['name']}: {'; '.join(figures)}", flush=True)
    print(f"{name}: {summary(rows)}", flush=True)
    return rows


def machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    processor = model[1] if model else platform.machine()
    system = f"{platform.system()}, Python {platform.python_version()}"
    return f"{processor} ({os.cpu_count()} cores), {system}"


def main() -> int:
    arguments = parse_arguments()
    command = shlex.join(["python", "-m", "benchmarks", *sys.argv[1:]])
    runs = json.loads(RESULTS.read_text(encoding="utf-8")) if RESULTS.exists() else {}
    agreed = True
    for name in arguments.sets:
        run = {"command": command, "machine": machine()}
        if name == "interfaces":
            run["seconds"] = time_interfaces()
            print(*(f"{call}: {duration(time)}" for call, time in run["seconds"].items()), sep="\n")
        else:
            run["rows"] = time_set(name, arguments)
            agreed &= not any(map(dissenters, run["rows"]))
        if arguments.write:
            runs[name] = run
            RESULTS.write_text(json.dumps(runs, indent=1) + "\n", encoding="utf-8")
    if arguments.write:
        write_page(ROOT / "docs" / "performance.md", runs)
    return 0 if agreed else 1


if __name__ == "__main__":
    raise SystemExit(main())
