"""The kernel refuses whatever it has no rule for."""

from typing import Never

from iprove.kernel.certificate import InvalidCertificate
from iprove.model.cone_rules import CONES, Rule
from iprove.model.problem import Problem


def no_rule_for(part: Never) -> InvalidCertificate:
    """Return the error that ends a match. A kind that the match leaves out is a type error too."""
    return InvalidCertificate(f"the kernel has no rule for {type(part).__name__}")


def require(condition: object, fault: str) -> None:
    if not condition:
        raise InvalidCertificate(fault)


def rely_on(rule: Rule, problem: Problem) -> None:
    """Raise unless the problem's cone lists the rule."""
    if not problem.allows(rule):
        raise InvalidCertificate(f"{CONES[problem.cone].symbol} does not allow {rule.value}")
