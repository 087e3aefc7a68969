"""A converse becomes a single-letter problem here, whose givens hold exactly for every code.

Take any n and any code, and a time i that is uniform on 1..n and independent of all else. The
problem's variables are the words, the letters at time i, the time, and some pasts and futures, each
of which includes the time. Its last real is ε: the sum of H(target | seen) over the decoders and of
I(target; seen) over the eavesdroppers, divided by n. That is never taken to be 0. It tends to 0 for
good codes, by Fano's inequality (El Gamal and Kim, Network Information Theory, 2011, chapter 2).
"""

from collections.abc import Iterator
from dataclasses import replace

from iprove.kernel.certificate import InvalidCertificate, Witness
from iprove.kernel.meter import Meter
from iprove.kernel.refusals import no_rule_for, require
from iprove.model.compounds import Simple, mapped, on_sets, statements_of
from iprove.model.converses import block_facts as facts
from iprove.model.converses.block_facts import BlockFact, Flow, Unrolling
from iprove.model.converses.coding_model import Channel, CodingModel, Observer
from iprove.model.errors import InputError
from iprove.model.forms import ZERO, Expression, Measure, Real, collected, entropy, information
from iprove.model.goals import Converse, ProveSome
from iprove.model.numbers import Rational
from iprove.model.problem import Problem
from iprove.model.sets import Mask, members, reachable, spread
from iprove.model.statements import Relation
from iprove.model.wording import Wording


def are_separated(model: CodingModel, left: Mask, right: Mask, given: Mask) -> bool:
    """Return whether the pieces are d-separated in the unrolled graph, for every n and i.

    Sending each letter to its piece sends the unrolled graph's ancestors and families into those
    of `model.parents`. So a path in its moral graph that avoids the given letters would be one here
    (Lauritzen and others, 1990). Knowing functions of what is given changes nothing.
    """
    given = model.determined(given)
    moral = [0] * len(model.parents)
    for piece in members(reachable(left | right | given, model.parents, -1)):
        family = model.parents[piece] | 1 << piece
        for member in members(family):
            moral[member] |= family
    return not reachable(left, moral, ~given) & right


def takes_slack(claim: Simple) -> bool:
    """Return whether this is an inequality, and no Markov chain or the like in disguise."""
    return isinstance(claim, Relation) and not claim.is_equation and not claim.vanishing


def loosened_by(inequality: Relation, multiple: Rational, epsilon: Expression) -> Relation:
    slack = multiple if inequality.sense == "<=" else -multiple
    return replace(inequality, right=collected([(1, inequality.right), (slack, epsilon)]))


def has_slack(point: Witness) -> bool:
    """Return whether ε may be above 0 at a point of a single-letter problem."""
    return point.reals[-1] != 0


def single_letter(
    problem: Problem, unrolling: Unrolling, meter: Meter, exact_only: bool = False
) -> Problem:
    """Return the problem whose proof is a converse. The givens that the user stated come first.

    With `exact_only`, each inequality that takes slack is granted. So it is at a point where ε is
    above 0, once its multiple of ε is large enough.
    """
    if not isinstance(goal := problem.goal, Converse):
        raise InvalidCertificate("only a converse can be unrolled")
    letters = Letters(goal.model, unrolling.pasts, unrolling.futures, len(problem.reals))
    # A fact may walk the graph, close a set under the decoders, and restate rates or a property.
    model = goal.model
    cost = 40 * len(model.parents) + model.size * len(model.decoders) + 8 * problem.size
    meter.spend(len(unrolling.facts) * cost)
    stated = [*letters.standing(), *map(letters.derived, unrolling.facts)]
    claim, size, start = goal.claim, model.size, model.size + 1 + len(letters.pieces)
    needed = sum(map(takes_slack, statements_of(claim.claim)))
    require(len(unrolling.slacks) == needed, f"this claim needs {needed} multiples of ε")
    slacks = iter(unrolling.slacks)

    def moved(part: Simple) -> Simple:
        placed = on_sets(part, lambda mask: mask & (1 << size) - 1 | mask >> size << start)
        if not isinstance(placed, Relation) or not takes_slack(part):
            return placed
        if exact_only:
            return Relation(ZERO, "<=")
        return loosened_by(placed, next(slacks), letters.epsilon)

    try:
        return replace(
            problem,
            variables=letters.names(problem.variables),
            reals=(*problem.reals, "ε"),
            givens=(*problem.givens, *(relation for relation, _ in stated)),
            continuous=letters.holding(problem.continuous),
            wording=Wording({**dict(reversed(stated)), **problem.wording.reasons}),
            goal=ProveSome(start, claim.auxiliaries, mapped(claim.claim, moved)),
        )
    except InputError as error:
        raise InvalidCertificate(f"the single-letter problem: {error}") from None


class Letters:
    """This numbers the single-letter variables, and derives each fact with its reason in words."""

    def __init__(self, model: CodingModel, pasts: Mask, futures: Mask, reals: int) -> None:
        require(not (pasts | futures) & ~model.sequences, "only a sequence has a past or a future")
        self.model, self.epsilon = model, Expression.of(Real(reals))
        self.time, self._everything = 1 << model.size, (1 << model.size) - 1
        self._timed = model.before(pasts) | model.before(futures, True)
        self.pieces = list(members(self._timed))
        self._images = [1 << piece for piece in range(model.size)] + [0] * 2 * model.size
        for place, piece in enumerate(self.pieces, model.size + 1):
            self._images[piece] = 1 << place

    def names(self, variables: tuple[str, ...]) -> tuple[str, ...]:
        size, words = self.model.size, self.model.words
        letters = (name if words >> i & 1 else f"{name}[i]" for i, name in enumerate(variables))
        spans = "", "[1..i-1]", "[i+1..n]"
        return *letters, "i", *(variables[p % size] + spans[p // size] for p in self.pieces)

    def holding(self, variables: Mask) -> Mask:
        """Return the single-letter variables that hold any part of these."""
        return spread(self.model.whole(variables), self._images)

    def standing(self) -> Iterator[tuple[Relation, str]]:
        """Yield what holds by the definitions of ε, and of a past and a future."""
        yield Relation(self.epsilon, ">="), "the definition of the slack"
        for piece in self.pieces:
            yield _zero(entropy(self.time, self._set(1 << piece))), "the choice of a random time"

    def derived(self, fact: BlockFact) -> tuple[Relation, str]:
        model = self.model
        match fact:
            case facts.Separated(left, right, given):
                # It holds at each time, and so on average. A set apart from itself is known.
                sides, condition = (self._set(left), self._set(right)), self._with_time(given)
                self._separate(left, right, given)
                if left == right:
                    return _zero(entropy(sides[0], condition)), "what the encoder sees"
                drawn = any(left & model.whole(channel.outputs) for channel in model.channels)
                reason = "memorylessness" if drawn else "the model's independences"
                return _zero(Measure(sides, condition)), reason
            case facts.Memoryless(number, others):
                # The law is the same at each time, so I(outputs; time | inputs) is 0 as well.
                channel, apart = self._channel(number), self._with_time(others)
                self._separate(channel.outputs, others, channel.inputs)
                return _zero(information(apart, channel.outputs, channel.inputs)), "memorylessness"
            case facts.ChannelProperty(number, place, given):
                # Each value of the condition leaves some input to the same law. Take the average.
                channel, condition = self._channel(number), self._with_time(given)
                require(0 <= place < len(channel.properties), "the channel has no such property")
                self._separate(channel.outputs, given, channel.inputs)
                stated = channel.properties[place]
                left_side, right_side = (_given(e, condition) for e in (stated.left, stated.right))
                return Relation(left_side, stated.sense, right_side), "the channel's property"
            case facts.SumIdentity(forward, backward, known):
                # Both sides are the sum over j < k of I(Y_j; Z_k | Y^{j-1}, Z_{k+1}^n, known)
                # (Csiszár and Körner, Broadcast Channels with Confidential Messages, 1978).
                self._disjoint(forward, backward, known)
                require(forward and backward, "the sum identity needs two sides")
                past, future = self._before(forward, False), self._before(backward, True)
                one = information(future, forward, past | self._whole(known))
                other = information(past, backward, future | self._whole(known))
                return Relation(
                    Expression.of(one), "=", Expression.of(other)
                ), "Csiszár's sum identity"
            case facts.Exchanged(flow, backwards):
                # Mutual information is symmetric.
                turned = self._flow(Flow(flow.heard, flow.about, flow.known, backwards))
                return Relation(self._flow(flow), "=", turned), "the chain rule over the block"
            case facts.RateLimit(flow):
                # It is at most the entropy of the words, which is at most n times their rates.
                return Relation(
                    self._rate(flow.about), ">=", self._flow(flow)
                ), "the bound on the rate"
            case facts.Fano(flow, paid):
                # H(about | known) <= I(about; heard | known) + H(paid) + H(about | all three), and
                # the last term is at most nε: it takes each decoder at most once.
                carried = [self._flow(flow), self._rate(paid), self.epsilon]
                is_decoded = not flow.about & ~model.decodable(flow.heard | flow.known | paid)
                require(is_decoded, "no decoder learns this from these variables")
                return Relation(self._content(flow), "<=", _sum(carried)), "Fano's inequality"
            case facts.Secrecy(flow, number, paid):
                # Knowing the paid words adds at most their entropy. What is left is, by the chain
                # rule, at most I(target; seen) + H(all that is decodable | seen), and so nε.
                spy = self._eavesdropper(number)
                learnt = model.decodable(spy.seen)
                is_leak = not flow.about & ~spy.target and not flow.heard & ~learnt
                is_leak &= not flow.known & ~(learnt | spy.target | paid)
                require(is_leak, "secrecy does not bound this")
                allowed = _sum([self._rate(paid), self.epsilon])
                return Relation(self._flow(flow), "<=", allowed), "secrecy"
            case facts.KeyLength(secret, number, paid):
                # H(secret) <= I(secret; seen) + H(paid) + H(secret | seen, paid) (Shannon, 1949).
                spy, allowed = self._eavesdropper(number), _sum([self._rate(paid), self.epsilon])
                is_opened = not secret & ~(spy.target & model.decodable(spy.seen | paid))
                require(is_opened, "these words do not open this secret")
                length = self._content(Flow(secret))
                return Relation(length, "<=", allowed), "secrecy and Fano's inequality"
            case facts.Unrelated(flow):
                # I(A; Y) <= I(A; Y, B) = I(A; Y | B), since messages are independent.
                require(not (flow.about | flow.known) & ~model.uniform, "these are no messages")
                alone = self._flow(replace(flow, known=0))
                return Relation(alone, "<=", self._flow(flow)), "the independence of the messages"
            case _:
                raise no_rule_for(fact)

    def _flow(self, flow: Flow) -> Expression:
        """Return I(about; heard | known) / n, by the chain rule over the letters that are heard."""
        self._disjoint(flow.about, flow.heard, flow.known)
        if not flow.heard:
            return Expression()
        given = self._before(flow.heard, flow.backwards) | self._whole(flow.known)
        return Expression.of(information(self._whole(flow.about), flow.heard, given))

    def _content(self, flow: Flow) -> Expression:
        """Return H(about | known) / n."""
        model, about, known = self.model, flow.about, flow.known
        if (about | known) & ~(model.uniform | model.sources):  # by the chain rule
            given = self._before(about, flow.backwards) | self._whole(known)
            return Expression.of(entropy(about, given))
        # The messages and the sources are independent, and a source's letters are i.i.d.
        letters = [entropy(about & model.sources, known & model.sources)] * bool(
            about & model.sources
        )
        return _sum([self._rate(about & model.uniform), Expression.of(*letters)])

    def _rate(self, words: Mask) -> Expression:
        require(not words & ~self.model.words, "only a message or an index has a rate")
        return _sum([self.model.rates[word] for word in members(words)])

    def _channel(self, number: int) -> Channel:
        require(0 <= number < len(self.model.channels), "there is no such channel")
        return self.model.channels[number]

    def _eavesdropper(self, number: int) -> Observer:
        require(0 <= number < len(self.model.eavesdroppers), "there is no such eavesdropper")
        return self.model.eavesdroppers[number]

    def _separate(self, left: Mask, right: Mask, given: Mask) -> None:
        require(are_separated(self.model, left, right, given), "the model does not separate these")

    def _disjoint(self, first: Mask, second: Mask, third: Mask) -> None:
        joined = first | second | third
        is_plain = first and first + second + third == joined and not joined & ~self._everything
        require(is_plain, "this fact needs disjoint sets of the model's variables")

    def _before(self, sequences: Mask, backwards: bool) -> Mask:
        require(not sequences & ~self.model.sequences, "only a sequence has a past or a future")
        return self._set(self.model.before(sequences, backwards))

    def _whole(self, variables: Mask) -> Mask:
        return self._set(self.model.whole(variables))

    def _with_time(self, pieces: Mask) -> Mask:
        return self._set(pieces) | (0 if pieces & self._timed else self.time)

    def _set(self, pieces: Mask) -> Mask:
        require(not pieces & ~(self._everything | self._timed), "a fact names a piece not listed")
        return spread(pieces, self._images)


def _given(expression: Expression, condition: Mask) -> Expression:
    terms = (
        (c, Measure(q.groups, q.given | condition) if isinstance(q, Measure) else q)
        for c, q in expression.terms
    )
    return Expression(tuple(terms), expression.constant)


def _sum(parts: list[Expression]) -> Expression:
    return collected((1, part) for part in parts)


def _zero(measure: Measure) -> Relation:
    return Relation(Expression.of(measure), "=")
