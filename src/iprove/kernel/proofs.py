"""A proof is checked here to show that a form is at least 0."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from iprove.kernel.bulk import sum_of_elementals
from iprove.kernel.certificate import (
    AnyLemma,
    Basic,
    Elementals,
    FourVariableRule,
    Given,
    Intersection,
    InvalidCertificate,
    Lemma,
    Permutation,
    Proof,
    Renamed,
    Step,
    Vanishing,
)
from iprove.kernel.four_variables import RULES
from iprove.kernel.meter import Meter
from iprove.kernel.refusals import no_rule_for, rely_on
from iprove.kernel.signs import check_balance, check_sign, implies, rule_of_signs
from iprove.kernel.symmetry import Mover, features, keeps, movers_of, orbit
from iprove.model.cone_rules import Rule
from iprove.model.forms import (
    CONSTANT,
    Expression,
    Form,
    Measure,
    combine,
    constant_form,
    entropy,
    information,
)
from iprove.model.notation import Notation
from iprove.model.numbers import Logarithms, cleared, terms_of
from iprove.model.problem import Problem
from iprove.model.purification import form_without_purifier
from iprove.model.sets import Mask, closure, components, meeting, union
from iprove.model.statements import Copy, Extract, Graph, Mrf, Relation, Statement, Symmetric
from iprove.model.validation import MAX_GROUPS


class Facts:
    """The facts are the givens of a problem, and the lemmas that have been checked from them."""

    def __init__(self, problem: Problem, lemmas: Iterable[AnyLemma], meter: Meter) -> None:
        self.problem, self._meter = problem, meter
        meter.spend(len(problem.givens))
        self._signs = rule_of_signs(problem)
        self._parties = self._size + problem.allows(Rule.PURIFICATION)
        self.statements: list[Statement] = list(problem.givens)
        for lemma in lemmas:
            self.statements.append(Relation(Expression.of(self._conclusion(lemma)), "="))

    def check(self, proof: Proof, target: Form, whole: Form | None = None) -> None:
        """Raise unless the target is at least 0 wherever the givens hold.

        Where it is one step towards a `whole` claim, the proof's symmetries are that claim's.
        """
        rest = self.remainder(proof, target)
        # A constant left over only adds to a sum that is at least 0 already.
        if self._meter.sign(rest.pop(CONSTANT, 0)) < 0:
            raise InvalidCertificate("the steps add up to a larger constant than the claim has")
        # Atoms need no classes, but a report would show them.
        class_of = self.classes(proof, target if whole is None else whole)
        if proof.by_atoms:
            self._check_atoms(rest)
            return
        for key in combine((c, {k: 1}) for s, c in rest.items() if (k := class_of(s)) is not None):
            term = Notation.of(self.problem).form({key: 1})
            raise InvalidCertificate(f"the steps and the claim differ in the term {term[:200]}")

    def classes(self, proof: Proof, target: Form) -> Callable[[int], int | None]:
        """Return a map from each key to one that stands for all that the proof counts the same.

        It is None for a set that has no entropy.
        """
        rules = [self._dependency(step) for step in proof.dependencies]
        movers = self._movers(proof.symmetries, target)
        nothing = closure(0, rules, self._meter.spend)
        least: dict[int, int] = {}

        def class_of(key: int) -> int | None:
            # A set has the entropy of all that it determines.
            if key > 0 and (key := closure(key, rules, self._meter.spend)) == nothing:
                return None
            if movers and key not in least:
                images = orbit(key, movers, self._meter)
                least.update(dict.fromkeys(images, min(images)))
                self._meter.hold(len(least), self._size)
            return least.get(key, key)

        return class_of

    def remainder(self, proof: Proof, target: Form) -> Form:
        """Return a positive multiple of the target less the steps."""
        meter, size, has_basics = self._meter, self._size, self.problem.allows(Rule.BASIC)
        scale = meter.common_denominator([weight for weight, _ in proof.steps])
        meter.hold(len(proof.steps) * (2 + scale.bit_length() // 1024), size)
        informations: Form = defaultdict(int)
        terms, held = [(scale, target), (-1, informations)], 0
        for number, (weight, step) in enumerate(proof.steps, 1):
            whole = cleared(weight, scale)
            if type(step) is Basic and has_basics and whole >= 0 and len(step.measure.groups) == 2:
                # Nearly every step is a mutual information, so those that pass are summed here.
                given, (left, right) = step.measure.given, step.measure.groups
                if not (both := given | left | right) >> size:
                    informations[given] -= whole
                    informations[given | left] += whole
                    informations[given | right] += whole
                    informations[both] -= whole
                    continue
            try:
                form, is_equation = self.meaning(step)
                if whole < 0 and not is_equation:
                    raise InvalidCertificate("a negative weight would reverse this inequality")
            except InvalidCertificate as error:
                raise InvalidCertificate(f"step {number}: {error}") from None
            meter.hold(held := held + len(form), size)
            terms.append((-whole, form))
        informations.pop(CONSTANT, None)  # here that key is the empty set, which has no entropy
        for multiple, form in terms:
            meter.spend(len(form) * (4 + multiple.bit_length() // 16))
        if not any(isinstance(form.get(CONSTANT), Logarithms) for _, form in terms):
            meter.common_denominator(c for _, form in terms for c in form.values())
            return combine(terms)
        meter.common_denominator(p for _, f in terms for c in f.values() for _, p in terms_of(c))
        constant = meter.total((multiple, form.get(CONSTANT, 0)) for multiple, form in terms)
        rest = combine((m, {key: c for key, c in form.items() if key}) for m, form in terms)
        return rest | constant_form(constant)

    def meaning(self, step: Step) -> tuple[Form, bool]:
        """Return a form that is at least 0, and whether it is exactly 0."""
        form, is_equation = self._on_parties(step)
        return self._on_variables(form), is_equation

    def _on_variables(self, form: Form) -> Form:
        return form if self._parties == self._size else form_without_purifier(form, self._size)

    def _on_parties(self, step: Step) -> tuple[Form, bool]:
        match step:
            case Basic(measure):
                # Polymatroids are defined by the basic inequalities. A measure of more groups is a
                # sum of atoms, and is at least 0 where those are.
                rely_on(self._signs, self.problem)
                return self._measure(measure, not self.problem.allows(Rule.ATOMS)).form, False
            case Elementals():
                # Each term is a basic measure, with a multiplier that is at least 0.
                rely_on(self._signs, self.problem)
                form = sum_of_elementals(step, self._parties, self._meter)
                check_balance(self.problem, form, self._meter)
                return form, False
            case Given(index, part):
                fact = self._fact(index)
                if not 0 <= part < len(fact.forms):
                    raise InvalidCertificate(f"fact {index} has no part {part}")
                return fact.forms[part], fact.is_equation
            case Vanishing(index, measure):
                # Separation, decomposition and weak union hold in every polymatroid.
                rely_on(Rule.SEPARATION, self.problem)
                fact = self._fact(index)
                links = len(fact.edges) if isinstance(fact, Graph) else len(fact.vanishing)
                self._meter.spend(
                    (links + fact.scope.bit_count()) * (4 + max(links, self._size) // 256)
                )
                if not implies(self.problem, fact, self._measure(measure)):
                    raise InvalidCertificate(f"fact {index} does not make this measure vanish")
                return measure.form, True
            case Renamed(index, variables):
                # A symmetry says nothing of copies, and a copy nothing of other variables.
                fact = self._fact(index)
                if not isinstance(fact, Symmetric | Copy):
                    raise InvalidCertificate(f"fact {index} is no symmetry and no copy")
                allowed = fact.made | fact.over if isinstance(fact, Copy) else None
                if variables & ~(self.problem.originals if allowed is None else allowed):
                    raise InvalidCertificate(f"fact {index} says nothing of this set")
                self._meter.spend(self._size)
                image = fact.image(variables)
                return combine([(1, entropy(variables).form), (-1, entropy(image).form)]), True
            case _:
                raise no_rule_for(step)

    @property
    def _size(self) -> int:
        return len(self.problem.variables)

    def _fact(self, index: int) -> Statement:
        if not 0 <= index < len(self.statements):
            raise InvalidCertificate(f"there is no fact {index}")
        return self.statements[index]

    def _measure(self, measure: Measure, basic: bool = True) -> Measure:
        if not 1 <= len(measure.groups) <= (2 if basic else MAX_GROUPS):
            raise InvalidCertificate(f"a measure of {len(measure.groups)} groups may be negative")
        if measure.scope >> self._parties:
            raise InvalidCertificate("a measure holds a variable that the problem does not have")
        self._meter.spend(4 << len(measure.groups))
        if self.problem.signless:
            check_sign(self.problem, measure)
        return measure

    def _dependency(self, step: Vanishing) -> tuple[Mask, Mask]:
        rely_on(Rule.DEPENDENCIES, self.problem)
        if len(step.measure.groups) != 1:
            raise InvalidCertificate("a dependency must be a conditional entropy")
        self.meaning(step)
        return step.measure.given, step.measure.groups[0]

    def _conclusion(self, lemma: AnyLemma) -> Measure:
        match lemma:
            case Lemma(conclusion):
                pass
            case Intersection(a, b, c, given):
                # The intersection rule holds for disjoint sets in a strictly positive distribution.
                conclusion = information(a, b | c, given)
                if not self.problem.is_positive:
                    raise InvalidCertificate("the intersection rule needs `given positive`")
                rely_on(Rule.INTERSECTION, self.problem)
                scope = conclusion.scope
                if a + b + c + given != scope or scope & ~self.problem.originals:
                    raise InvalidCertificate(
                        "the intersection rule needs disjoint sets with no copy"
                    )
            case FourVariableRule(rule, groups, given):
                # The table's module has the source, and why groups and a condition change nothing.
                rely_on(Rule.FOUR_VARIABLES, self.problem)
                if rule not in RULES:
                    raise InvalidCertificate(f"there is no rule {rule} for four variables")
                if len(groups) != 4 or sum(groups) + given != union(groups) | given:
                    raise InvalidCertificate("a rule for four variables needs four disjoint groups")
                # An extract exists only in the limit, where these rules may fail.
                is_limit = any(isinstance(each, Extract) for each in self.problem.givens)
                if is_limit and (union(groups) | given) & ~self.problem.originals:
                    raise InvalidCertificate("beside an extract, a rule may name no added variable")
                conclusion = lemma.conclusion
            case _:
                raise no_rule_for(lemma)
        # Basic measures are at least 0, so a sum that is at most 0 makes each of them 0.
        rely_on(self._signs, self.problem)
        total = combine((-1, self._measure(term).form) for term in lemma.premises)
        self.check(lemma.proof, self._on_variables(total))
        return conclusion

    def _movers(self, symmetries: Sequence[Permutation], target: Form) -> list[Mover]:
        """Return the symmetries, where it loses nothing to suppose that entropies respect them.

        One that the problem assumes is respected already. One that fixes the target and permutes
        the givens maps each point to another with the same value, and so does their average.
        """
        if not symmetries:
            return []
        rely_on(Rule.AVERAGING, self.problem)
        problem, size, reals = self.problem, self._size, len(self.problem.reals)
        self._meter.spend((size + reals) * len(problem.givens))
        assumed = {
            Permutation(tuple(given.moves.get(i, i) for i in range(size)), tuple(range(reals)))
            for given in problem.givens
            if isinstance(given, Symmetric) and problem.originals == problem.everything
        }
        movers = movers_of(symmetries, size, reals, self._meter)
        if found := [m for m, s in zip(movers, symmetries, strict=True) if s not in assumed]:
            self._meter.spend(20 * problem.size)
            kept = features(problem, target)
            if not all(keeps(mover, kept, self._meter) for mover in found):
                raise InvalidCertificate("a symmetry changes the claim or the givens")
        return movers

    def _check_atoms(self, form: Form) -> None:
        """A point of Δn is a nonnegative sum of steps, so it is enough to try each step."""
        rely_on(Rule.ATOMS, self.problem)
        if any(key < 0 for key in form):
            raise InvalidCertificate("atoms settle only a form in entropies")
        self._meter.spend(self._size << self._size)
        self._meter.hold(1 << self._size >> 2, self._size)
        scale = self._meter.common_denominator(form.values())
        largest = scale * sum(abs(c.numerator) for c in form.values())
        self._meter.spend(largest.bit_length() << self._size >> 3)
        inside = [0] * (1 << self._size)
        for mask, coefficient in form.items():
            inside[mask] = cleared(coefficient, scale)
        for _ in range(self._size):  # sums over subsets, one variable at a time
            low, high = inside[::2], inside[1::2]
            inside = low + [a + b for a, b in zip(low, high, strict=True)]
        fields = [given for given in self.problem.givens if isinstance(given, Mrf)]
        for outside, missed in enumerate(inside):
            if missed > inside[-1]:  # the step on the other variables makes the form negative
                self._meter.spend(8 * self._size * len(fields))
                # A field allows no step on a set that it disconnects.
                holders = ((meeting(~outside, f.nodes), f.neighbours) for f in fields)
                if all(len(list(components(*graph))) <= 1 for graph in holders):
                    raise InvalidCertificate("what the steps leave over is negative on an atom")
