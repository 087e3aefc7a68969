import highspy
import oracle
import pytest

from benchmarks.applied import APPLIED
from benchmarks.families import FAMILIES
from benchmarks.generate import generate
from benchmarks.graphs import GRAPHS
from benchmarks.page import END, START, summary, write_page
from benchmarks.peers import suits_peers
from benchmarks.provers import baseline
from benchmarks.timing import Prover, agree, dissenters, timed_row
from benchmarks.unseen import UNSEEN
from iprove.language.reader import read_text
from iprove.running.solving import solve_task

SIZES = {"caching": 1, "regenerating": 2, "grid": 3, "grid-false": 3}
SIZES |= dict.fromkeys(GRAPHS, 6)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_gives_the_answer_that_it_promises_and_the_baseline_agrees(family):
    name = f"{family}-{SIZES.get(family, 8 if family in APPLIED | UNSEEN else 7)}"
    assert generate(name, 1) == generate(name, 1)
    (task,) = read_text(generate(name, 1))
    result = solve_task(task)
    if family in GRAPHS:  # the baseline takes no graph
        oracle.assert_agrees(result.theorem)
        assert result.meets_expectation or "expect" not in generate(name, 1)
        return
    may_be_false = family in APPLIED | UNSEEN and "expect" not in generate(name, 1)
    assert result.meets_expectation or (
        may_be_false and result.verdict in ("refuted", "unprovable")
    )
    if suits_peers(task.problem):
        # HiGHS fixes its threads once for a process, and the baseline insists on having one.
        highspy.Highs.resetGlobalScheduler(True)
        assert agree(str(result.value or result.verdict), baseline.answer(task.problem))


def test_a_prover_is_timed_in_a_process_and_a_wrong_expectation_is_named():
    row = timed_row("maximize H(X)\ngiven H(X) <= 2\nexpect 3", {"iprove": Prover("exact", 60)}, 12)
    assert row["provers"]["iprove"]["answer"] == "2"
    assert dissenters(row) == ["expect"]


def row(ours, *peers):
    def run(seconds):
        if seconds is None:
            return {"answer": None, "failure": "time", "seconds": 16}
        return {"answer": "proved", "seconds": seconds, "verify_seconds": 0, "megabytes": 1}

    provers = dict(zip(["iprove", "baseline", "psitip"], map(run, [ours, *peers]), strict=True))
    return {"name": "p", "variables": 10, "expect": None, "provers": provers}


def test_the_speed_up_is_over_the_faster_peer_and_a_bound_where_that_was_stopped():
    assert "is 4.0× in geometric mean and 2.0× at" in summary([row(1, 2, 5), row(1, None, 8)])
    assert "is > 8.0× in geometric mean and 4.0× at" in summary([row(1, 4, 5), row(1, None, None)])


def test_writing_the_page_keeps_its_prose(tmp_path):
    page = tmp_path / "performance.md"
    page.write_text(f"before\n{START}\nold\n{END}\nafter\n")
    write_page(page, {"small": {"rows": [row(1, 2, None)], "command": "c", "machine": "m"}})
    lines = page.read_text(encoding="utf-8").splitlines()
    assert (lines[0], lines[-1], "old" in lines) == ("before", "after", False)
    assert "| small | 10 | 1 of 1 | 1 s | 1 s | 1 MB | 2.0× | 2.0× |" in lines
