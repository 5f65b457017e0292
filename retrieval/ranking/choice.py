"""The provisions that may answer a question, each with the probability that it does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import exp, fsum, log

from scipy.special import logsumexp

from kg.law.provision import Provision
from retrieval.ranking.calibration import Signs, logit, shares

_CERTAIN = 10.0


@dataclass(frozen=True)
class Choice:
    logits: Mapping[Provision, float] = field(default_factory=dict)
    # What each logit was made from, for fitting the weights.
    signs: Mapping[Provision, Signs] = field(default_factory=dict)

    @classmethod
    def weighed(cls, signs: Mapping[Provision, Signs], weights: Signs) -> "Choice":
        return cls({provision: logit(weights, own) for provision, own in signs.items()}, signs)

    @classmethod
    def certain(cls, cited: Sequence[Provision]) -> "Choice":
        """The first, and then the others in their order."""
        return cls({p: _CERTAIN * (2 if place == 0 else 1) for place, p in enumerate(cited)})

    @cached_property
    def probabilities(self) -> dict[Provision, float]:
        return dict(zip(self.logits, shares(list(self.logits.values())), strict=True))

    @cached_property
    def ranked(self) -> list[Provision]:
        """The likeliest article's provisions first: its parts share one answer between them."""
        return sorted(
            self.logits,
            key=lambda p: (-self.of_article(p), p.edition.key, p.article.order, -self.logits[p]),
        )

    @property
    def leaders(self) -> list[Provision]:
        """The best provision of each article."""
        best: dict[Provision, Provision] = {}
        for provision in self.ranked:
            best.setdefault(provision.article, provision)
        return list(best.values())

    @property
    def confidence(self) -> float:
        """That the first provision's article answers."""
        return self.of_article(self.ranked[0]) if self.logits else 0.0

    def of_article(self, provision: Provision) -> float:
        return fsum(s for p, s in self.probabilities.items() if p.article == provision.article)

    @property
    def singled_out(self) -> float:
        """That the first provision answers, or the list that it stands in, given its article."""
        best = self.ranked[0]
        line = fsum(self.probabilities.get(p, 0.0) for p in (*best.lead_ins, *best.walk()))
        return line / self.confidence if self.confidence else 0.0

    def divided(self, parts: Mapping[Provision, float]) -> "Choice":
        """One article's probability, shared out anew by its parts' logits."""
        article = next(iter(parts)).article
        whole = logsumexp([value for p, value in self.logits.items() if p.article == article])
        others = {p: value for p, value in self.logits.items() if p.article != article}
        shift = float(whole - logsumexp(list(parts.values())))
        return Choice(others | {p: value + shift for p, value in parts.items()}, self.signs)

    def updated(self, provision: Provision, change: float) -> "Choice":
        """After new evidence on the provision's article, given as a log likelihood ratio."""
        logits = {
            p: value + change * (p.article == provision.article) for p, value in self.logits.items()
        }
        return Choice(logits, self.signs)

    def mixed(self, other: "Choice", share: float) -> "Choice":
        """`share` of the probability is as the other has it."""
        ours, theirs = self.probabilities, other.probabilities
        chances = {
            p: (1 - share) * ours.get(p, 0.0) + share * theirs.get(p, 0.0) for p in ours | theirs
        }
        # The scale has a place for "none of them", at zero.
        rest = max(1 - fsum(chances.values()), exp(-2 * _CERTAIN))
        logits = {p: log(chance / rest) for p, chance in chances.items() if chance}
        return Choice(logits, {**other.signs, **self.signs})
