"""`check` holds the evidence against what its verdict needs, and is the only way to a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from iprove.kernel.cases.case_trees import check_cases, claim_of
from iprove.kernel.cases.identifications import identification_at
from iprove.kernel.certificate import (
    Attained,
    Certificate,
    Elimination,
    FourVariableRule,
    Infeasible,
    InvalidCertificate,
    NoFactor,
    Optimum,
    OptimumByCases,
    Outline,
    PartialOutline,
    Proof,
    Proved,
    ProvedBound,
    ProvedByCases,
    Refuted,
    Unbounded,
    Unknown,
    Unprovable,
    Witness,
)
from iprove.kernel.converses.single_letters import has_slack, single_letter
from iprove.kernel.meter import Meter
from iprove.kernel.proofs import Facts
from iprove.kernel.refusals import no_rule_for, rely_on, require
from iprove.kernel.regions import Corner, Shape, check_elimination, check_outline, check_parts
from iprove.kernel.witnesses import Point, checked_points
from iprove.model.errors import InputError, LimitReached
from iprove.model.forms import CONSTANT, Form, combine, constant_form
from iprove.model.goals import (
    Converse,
    Eliminate,
    Extremum,
    Goal,
    Optimize,
    Prove,
    ProveSome,
    Region,
    Relax,
    Verdict,
)
from iprove.model.numbers import Logarithms, Number
from iprove.model.problem import Problem
from iprove.model.sets import union

_SEAL = object()


@dataclass(frozen=True)
class Theorem:
    """A theorem is a certificate that has passed `check`.

    `by_distribution` says that its witness is a distribution and not just a polymatroid.
    `consistent` says that the givens are known not to contradict each other.
    `shape` is the polyhedron, where the goal is `region` and has that verdict.
    `corners` are its vertices and rays, or all the witnesses of a region that was cut short.
    """

    certificate: Certificate
    by_distribution: bool
    consistent: bool
    seal: object = field(repr=False, compare=False)
    shape: Shape | None = None
    single_letter: "Theorem | None" = field(default=None, kw_only=True)  # of a converse
    corners: tuple[Corner, ...] = ()

    def __post_init__(self) -> None:
        if self.seal is not _SEAL:
            raise TypeError("only `check` makes a Theorem")
        object.__setattr__(self, "seal", None)  # so that `replace` can't carry it over

    @property
    def problem(self) -> Problem:
        return self.certificate.problem

    @property
    def verdict(self) -> Verdict:
        return self.certificate.verdict

    @property
    def value(self) -> Number | None:
        """Return the optimum, where that is the verdict."""
        return self.certificate.bound if self.verdict is Verdict.OPTIMUM else None


def bound_target(goal: Optimize | Relax, bound: Number) -> Form:
    """Return the form that is at least 0 just where the goal's value is no better than `bound`."""
    if isinstance(goal, Relax):
        if isinstance(bound, Logarithms):
            raise InvalidCertificate("a factor is rational")
        return combine([(bound, goal.total), (-1, goal.consequent.form)])
    return combine([(goal.sign, goal.objective.form), (-goal.sign, constant_form(bound))])


def proof_targets(certificate: Certificate) -> Sequence[Form]:
    """Return the forms that the certificate's proofs must show to be at least 0, in their order."""
    goal = certificate.problem.goal
    if certificate.verdict is Verdict.INFEASIBLE:
        # A sum with a term that is above 0, and none below, can't be 0 either.
        return [{} if certificate.rests_on_strictness else {CONSTANT: -1}]
    if isinstance(goal, Prove):
        return goal.targets if certificate.verdict is Verdict.PROVED else []
    if isinstance(goal, Optimize | Relax) and certificate.bound is not None:
        return [bound_target(goal, certificate.bound)]
    return []


def check(certificate: Certificate, poll: Callable[[], None] = lambda: None) -> Theorem:
    """Return the theorem that the certificate establishes, or raise `InvalidCertificate`.

    Where checking would take too much work, this raises `LimitReached`.
    """
    meter, goal = Meter(poll), certificate.problem.goal
    if isinstance(goal, Converse) or certificate.unrolling:
        return _check_converse(certificate, meter)
    match evidence := certificate.evidence:
        case Proved(proofs, point):
            require(isinstance(goal, Prove), "only `prove` can end in `proved`")
            _check_proofs(certificate, proofs, meter)
            # This point speaks only of the user's own givens, and not of added copies.
            points = _points(certificate, certificate.problem, point, meter)
        case ProvedByCases(cases, point):
            check_cases(_check_proofs(certificate, [], meter), claim_of(certificate), cases, meter)
            points = _points(certificate, certificate.problem, point, meter)
        case OptimumByCases(value, cases, point):
            points = _check_values(certificate, None, Attained(value, point), meter)
            require(not certificate.copies, "cases take no added copies")
            check_cases(certificate.problem, claim_of(certificate), cases, meter)
        case Refuted(point) | Unprovable(point):
            points = _points(certificate, _check_proofs(certificate, [], meter), point, meter)
            _check_broken(goal, points[0])
            is_drawn = isinstance(evidence, Unprovable) or points[0].is_distribution
            require(is_drawn, "the witness is not known to be a distribution")
            # A variable that is no set of the others might still serve as an auxiliary.
            is_open = isinstance(goal, ProveSome) and bool(goal.auxiliaries)
            require(isinstance(evidence, Unprovable) or not is_open, "no witness refutes `exists`")
        case Optimum(value, proof, point):
            sides = ProvedBound(value, proof), Attained(value, point)
            points = _check_values(certificate, *sides, meter)
        case Unknown(bound, attained):
            points = _check_values(certificate, bound, attained, meter)
        case Unbounded(point, direction):
            problem = _check_proofs(certificate, [], meter)
            points = checked_points(problem, [point], [direction], meter, certificate.generic)
            _check_improves(goal, points[1])
        case NoFactor(point):
            points = _points(certificate, _check_proofs(certificate, [], meter), point, meter)
            _check_no_factor(goal, points[0])
        case Infeasible(proof):
            points = _points(certificate, _check_proofs(certificate, [proof], meter), None, meter)
        case Outline() | PartialOutline() | Elimination():
            return _check_region(certificate, evidence, meter)
        case _:
            raise no_rule_for(evidence)
    by_distribution = bool(points) and all(point.is_distribution for point in points)
    if certificate.cited_rules and points and not isinstance(evidence, Proved):
        # The proof then speaks only of distributions. A polymatroid that reached its bound would
        # show neither the best value of distributions nor that of polymatroids.
        require(by_distribution, "beside a rule for four variables, a witness is a distribution")
    # The zero point meets givens that have no constant, unless one of them is strict.
    is_strict = isinstance(goal, Eliminate) and bool(goal.strict)
    consistent = bool(points) or not (certificate.problem.has_constants or is_strict)
    return Theorem(certificate, by_distribution, consistent, _SEAL)


def _check_converse(certificate: Certificate, meter: Meter) -> Theorem:
    """A witness is no code, so it refutes nothing."""
    problem, unrolling = certificate.problem, certificate.unrolling
    if unrolling is None:
        require(certificate == Certificate(problem, Unknown()), "a converse needs an unrolling")
        return Theorem(certificate, False, not problem.has_constants, _SEAL)
    is_fit = isinstance(certificate.evidence, ProvedByCases | Unprovable | Infeasible)
    require(is_fit, "a converse is `proved`, `unprovable` or `infeasible`")
    letters = single_letter(problem, unrolling, meter)
    inner = check(replace(certificate, problem=letters, unrolling=None), meter.poll)
    if isinstance(certificate.evidence, Unprovable) and has_slack(certificate.evidence.point):
        # The claim may take any multiples of ε, so a witness must break it for them all.
        exact = single_letter(problem, unrolling, meter, exact_only=True)
        check(replace(inner.certificate, problem=exact), meter.poll)
    return Theorem(certificate, False, inner.consistent, _SEAL, single_letter=inner)


def _with_copies(certificate: Certificate) -> Problem:
    """Added extensions assume nothing, so long as their rules hold and their variables are new."""
    for extension in certificate.copies:
        rely_on(extension.rule, certificate.problem)
    try:
        problem = certificate.extended_problem()
    except InputError as error:
        raise InvalidCertificate(f"an added copy: {error}") from None
    new = problem.everything & ~certificate.problem.everything
    require(union(c.made for c in certificate.copies) == new, "added copies need new variables")
    return problem


def _check_proofs(certificate: Certificate, proofs: Sequence[Proof], meter: Meter) -> Problem:
    """Check the added copies, the lemmas and the proofs, and return the problem with the copies."""
    problem = _with_copies(certificate)
    facts = Facts(problem, certificate.lemmas, meter)
    targets = proof_targets(certificate)
    require(len(proofs) == len(targets), f"this verdict needs {len(targets)} proofs")
    for proof, target in zip(proofs, targets, strict=True):
        facts.check(proof, target)
    return problem


def _points(
    certificate: Certificate, problem: Problem, point: Witness | None, meter: Meter
) -> list[Point]:
    return checked_points(problem, [] if point is None else [point], [], meter, certificate.generic)


def _check_broken(goal: Goal, point: Point) -> None:
    if isinstance(goal, ProveSome):
        require(identification_at(point, goal) is None, "the witness does not break the claim")
        return
    if not isinstance(goal, Prove):
        raise InvalidCertificate("only `prove` has a claim to break")
    broken = any(point.sign(target) < 0 for target in goal.targets)
    require(broken, "the witness does not break the claim")


def _check_values(
    certificate: Certificate, bound: ProvedBound | None, attained: Attained | None, meter: Meter
) -> list[Point]:
    goal = certificate.problem.goal
    values = [side.value for side in (bound, attained) if side]
    has_value = isinstance(goal, Optimize | Relax | Extremum)
    require(not values or has_value, "this goal has no value")
    for value in values:
        is_plain = isinstance(meter.admit(value), Logarithms) == isinstance(value, Logarithms)
        require(is_plain, "a rational value is written as one")
    require(not isinstance(goal, Relax) or min(values, default=0) >= 0, "a factor is at least 0")
    problem = _check_proofs(certificate, [bound.proof] if bound else [], meter)
    points = _points(certificate, problem, attained.point if attained else None, meter)
    if attained and isinstance(goal, Extremum):
        gap = goal.sign * meter.sign(goal.value_at(points[0].value) - attained.value)
        require(gap <= 0, "the witness does not attain the value")
    if attained and isinstance(goal, Optimize | Relax):
        gap = points[0].sign(bound_target(goal, attained.value))
        require(gap <= 0, "the witness does not attain the value")
        # Where the consequent is 0, every factor holds, so such a point forces none.
        if isinstance(goal, Relax) and attained.value > 0:
            require(points[0].sign(goal.consequent.form) > 0, "the witness forces no factor")
    return points


def _check_improves(goal: Goal, direction: Point) -> None:
    if isinstance(goal, Extremum):
        # Far along a direction, the pieces are in the order of their slopes.
        slope = goal.sign * direction.meter.sign(goal.value_at(direction.value))
    elif isinstance(goal, Optimize):
        slope = goal.sign * direction.sign(goal.objective.form)
    else:
        raise InvalidCertificate("only an objective can improve along a direction")
    require(slope < 0, "the direction does not improve the objective")


def _check_no_factor(goal: Goal, point: Point) -> None:
    if not isinstance(goal, Relax):
        raise InvalidCertificate("only `relax` is `unbounded` with no direction")
    exact = not point.sign(goal.total) and point.sign(goal.consequent.form) > 0
    require(exact, "the witness does not break the exact implication")


def _check_region(
    certificate: Certificate, region: Outline | PartialOutline | Elimination, meter: Meter
) -> Theorem:
    problem = certificate.problem
    bare = Certificate(problem, region)
    if isinstance(region, Outline):  # which is then exact for the points that have these copies
        bare = replace(bare, copies=certificate.copies, copy_names=certificate.copy_names)
        problem = _with_copies(certificate)
    require(certificate == bare, "a region has parts that it does not need")
    # A region's witnesses may be polymatroids, so its proofs must hold for those.
    proved = region.implied if isinstance(region, Elimination) else region.inequalities
    cites = any(isinstance(lemma, FourVariableRule) for each in proved for lemma in each.lemmas)
    require(not cites, "a region may not rest on a rule for four variables")
    if isinstance(problem.goal, Region) and isinstance(region, Outline):
        shape = check_outline(problem, problem.goal, region, meter)
        return Theorem(certificate, shape.by_distribution, True, _SEAL, shape, shape.corners)
    if isinstance(problem.goal, Region) and isinstance(region, PartialOutline):
        corners = check_parts(problem, problem.goal, region, meter)
        is_drawn = all(corner.by_distribution for corner in corners)
        return Theorem(certificate, is_drawn, True, _SEAL, None, corners)
    if isinstance(problem.goal, Eliminate) and isinstance(region, Elimination):
        (point,) = checked_points(problem, [region.point], [], meter)
        # Any point of the closed system is then a limit of strict ones, on the way to this.
        is_strict = all(point.sign(problem.givens[i].forms[0]) > 0 for i in problem.goal.strict)
        require(is_strict, "the witness does not meet a strict given")
        try:
            check_elimination(problem, problem.goal, region, meter)
        except InputError as error:
            raise LimitReached(f"the bounds are too large to check: {error}") from None
        return Theorem(certificate, False, True, _SEAL)
    raise InvalidCertificate("a region needs a goal and a description that suit each other")
