"""The native twin of Weka's Vote."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.core.fitted import State
from arfftools.core.scheme import CLASSIFIER
from arfftools.core.table import Table
from arfftools.learners.meta.wrapper import ANY_DATA, WrapperModel, bag_for, restored_members, within
from arfftools.learners.native import Fitter, NativeLearner
from arfftools.learners.training import Bag, TrainingData
from arfftools.schemes.capabilities import Capabilities, Types
from arfftools.schemes.options import choice, nested, switch, value
from arfftools_native.arrays import Floats
from arfftools_native.weka.sums import sums_in_order

_RULES = {
    "AVG": "average",
    "PROD": "product",
    "MAJ": "majority",
    "MIN": "minimum",
    "MAX": "maximum",
    "MED": "median",
}
_CLASSES: dict[str, Types] = {"product": ("nominal",), "majority": ("nominal",), "median": ("numeric",)}


class Vote(NativeLearner):
    """Combines the answers of several classifiers."""

    capabilities = ANY_DATA
    is_seeded = True
    scores_poorly = True
    examples = (
        '-B J48 -B NaiveBayes -B "IBk -K 3"',
        "-R MAJ -B J48 -B OneR -B NaiveBayes -B ZeroR -S 5",
        "-R PROD -B J48 -B OneR -do-not-print",
        '-R MIN -B IBk -B ZeroR -B "IBk -K 4"',
        '-R MAX -B "IBk -K 2" -B ZeroR',
        '-R MED -B IBk -B ZeroR -B "IBk -K 2" -B "IBk -K 3" -B "IBk -K 5"',
    )

    seed: int = value("-S", 1, "The seed that resamples rows for members that take no weights")
    classifiers: tuple[NativeLearner, ...] = nested("-B", CLASSIFIER, ("ZeroR",), "A member; repeat for each")
    rule: str = choice("-R", _RULES, "average", "How the members' answers are combined", last=True)
    prints_members: bool = switch(
        "-do-not-print", "Leave the members out of the text", means=False, last=True
    )

    def takes(self) -> Capabilities:
        return within(replace(ANY_DATA, classes=_CLASSES.get(self.rule, ANY_DATA.classes)), self.classifiers)

    def check(self) -> None:
        try:
            self.takes()
        except UsageError:
            raise UsageError(
                f"no type of class suits both Vote's {self.rule} rule and all its members",
                hint="MED needs a numeric class, and PROD and MAJ a nominal one",
            ) from None

    def fitter(self, data: TrainingData) -> Fitter:
        fitters = [(member, member.prepared(data)) for member in self.classifiers]

        def fit(bag: Bag) -> VoteModel:
            seed = bag.seed_or(self.seed)
            members = [fit(bag_for(member, data, bag, seed)) for member, fit in fitters]
            return VoteModel(self, data.header, members)

        return fit

    def restored(self, state: State) -> VoteModel:
        members = restored_members(state.children, state.header, len(self.classifiers))
        return VoteModel(self, state.header, members)


class VoteModel(WrapperModel):
    learner: Vote

    def as_configured(self) -> Vote:
        return replace(self.learner, classifiers=tuple(each.as_configured() for each in self.members))

    def describe(self) -> str:
        listing = "".join(f"\t{each.as_configured().weka_command()}\n" for each in self.members)
        rule = "Majority Voting" if self.learner.rule == "majority" else self.learner.rule.title()
        text = (
            f"Vote combines the probability distributions of these base learners:\n{listing}"
            f"using the '{rule}' combination rule \n"
        )
        if self.learner.prints_members:
            text += "\nAll the models:\n\n" + "".join(f"{each.describe()}\n" for each in self.members)
        return text

    def outputs(self, table: Table) -> Floats:
        answers = np.array([member.outputs(table) for member in self.members])
        if not self.header.class_attribute.is_nominal:
            return _combined_numbers(answers, self.learner.rule)
        # Scaling twice, as Weka does, can make a tie of two shares that differed in the last digit.
        return _normalised(_combined_shares(answers, self.learner.rule))


def _combined_shares(answers: Floats, rule: str) -> Floats:
    """From (members, rows, classes). A member whose shares are all zero has no answer."""
    if rule == "majority":
        tops = answers.max(axis=2, keepdims=True)
        votes = ((answers == tops) & (tops > 0)).sum(axis=0)
        most = votes.max(axis=1, keepdims=True)
        is_tie = (votes == most).sum(axis=1) > 1
        # The best average settles a tie, even if it belongs to a class that is not among the tied.
        winners = np.where(is_tie, _combined_shares(answers, "average").argmax(axis=1), votes.argmax(axis=1))
        return np.where(winners[:, None] == np.arange(votes.shape[1]), most > 0, 0.0)
    if rule == "product":
        answered = answers.any(axis=2, keepdims=True)
        return _normalised(np.where(answered, answers, 1).cumprod(axis=0)[-1] * answered.any(axis=0))
    if rule == "average":
        return _normalised(sums_in_order(answers, 0))
    return _normalised(answers.min(axis=0) if rule == "minimum" else answers.max(axis=0))


def _combined_numbers(answers: Floats, rule: str) -> Floats:
    """From (members, rows, 1). A member whose number is missing has no answer."""
    known = ~np.isnan(answers)
    counts = known.sum(axis=0)
    if rule == "average":
        totals = sums_in_order(np.where(known, answers, 0), 0)
        return totals / np.where(counts, counts, np.nan)
    # Weka's median lies one place too low: it is the second of five.
    places = {"minimum": 0 * counts, "median": counts // 2 - 1, "maximum": counts - 1}[rule]
    return np.take_along_axis(np.sort(answers, axis=0), np.maximum(places, 0)[None], axis=0).squeeze(0)


def _normalised(shares: Floats) -> Floats:
    totals = sums_in_order(shares, 1)[:, None]
    return shares / np.where(totals > 0, totals, 1)
