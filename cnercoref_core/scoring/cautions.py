"""Ways in which a score that is right can still mislead."""

from collections.abc import Iterator, Sequence

from cnercoref_core.documents import Corpus, Document
from cnercoref_core.scoring.scores import Scores
from cnercoref_core.scoring.settings import Settings, settle_singletons, singleton_share

_MANY_SINGLETONS = 0.05
_FAR_APART = 0.10


def missing_documents(missing: Sequence[Document], gold: Corpus, common_docs: bool) -> Iterator[str]:
    if missing:
        fate = "left out" if common_docs else "scored as empty; --common-docs leaves them out"
        yield (f"No prediction for {len(missing)} of {len(gold)} gold documents (such as {missing[0].key}): {fate}.")


def unannotated_singletons(gold: Corpus, predicted: Corpus, policy: str) -> Iterator[str]:
    if policy == "keep" and settle_singletons("auto", gold) == "drop":
        share = singleton_share(predicted)
        if share >= _MANY_SINGLETONS:
            yield (
                f"The gold has next to no singletons, but {share:.0%} of the predicted clusters are singletons. "
                "They all count as errors, so the score measures the guidelines: consider --singletons drop."
            )


def doubtful_mode(settings: Settings, mode: str, missed: int, spurious: int, found: int) -> Iterator[str]:
    if settings.mode is None and mode == "end-to-end" and found and not spurious:
        yield "Every predicted mention is a gold mention. If the system was given them, say --mode gold-mentions."
    if settings.mode == "gold-mentions" and spurious:
        yield f"The mode is gold-mentions, but {spurious:,} predicted mentions are not in the gold: check --mode."
    if settings.mode == "oracle" and missed > found:
        yield f"The mode is oracle, but {missed:,} gold mentions are not in the prediction: check --mode."


def uneven_labels(scores: Scores) -> Iterator[str]:
    if not scores.has_classes or not scores.sources("predicted"):
        return
    gold, predicted = (scores.coverage(side)["unassigned"] for side in ("gold", "predicted"))
    if abs(gold - predicted) >= _FAR_APART:
        yield (
            f"{gold:.0%} of the gold mentions are UNASSIGNED, and {predicted:.0%} of the predicted ones. "
            "Macro and micro F1 leave those out, so read the UNASSIGNED and all rows too."
        )
