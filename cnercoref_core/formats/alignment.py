"""Put a prediction into its gold's documents and word offsets, or refuse where a score would mislead."""

from collections import Counter
from dataclasses import replace
from itertools import count

from cnercoref_core.documents import Cluster, Corpus, Document, is_placed, without_repeats
from cnercoref_core.errors import InputError
from cnercoref_core.formats.collector import REPEATS, describe_span
from cnercoref_core.formats.keys import has_id
from cnercoref_core.formats.layouts import OFFSET_LAYOUTS, restating_ends
from cnercoref_core.formats.matching import match_documents
from cnercoref_core.formats.slips import check_for_slips
from cnercoref_core.formats.tally import Tally, counted, quoted
from cnercoref_core.formats.word_mapping import WordMap, equal_in_place, map_words, normalised

_MASKS = ({"_"}, {"-"})
_MOSTLY_COVERED = 0.95


def align(gold: Corpus, predicted: Corpus) -> Corpus:
    """The matched predicted documents, under the gold's keys and in its order, with its words and offsets.

    The result keeps the prediction's notes and warnings and adds its own. Gold documents with no prediction are absent.
    """
    source = predicted.source or "the prediction"
    matches = match_documents(gold, predicted)
    if not matches:
        raise _nothing_in_common(gold, predicted, source)
    aligner = _Aligner(source, predicted.layout)
    pairs = [
        (document, aligner.align(document, matches[document.key][0])) for document in gold if document.key in matches
    ]
    taken = {prediction.key for prediction, _ in matches.values()}
    if extra := [document.key for document in predicted if document.key not in taken]:
        aligner.tally.add("extra documents left out, as the gold does not have them", extra[0], len(extra))
    ways = Counter(way for _, way in matches.values())
    notes = ["matched " + ", ".join(f"{counted(number, 'document')} by {way}" for way, number in ways.items())]
    if aligner.by_characters:
        notes.append(
            f"aligned {counted(aligner.by_characters, 'document')} to the gold's words by characters; "
            f"{counted(aligner.unplaced, 'mention')} could not be placed"
        )
    return Corpus(
        tuple(prediction for _, prediction in pairs),
        predicted.source,
        predicted.layout,
        (*predicted.notes, *(f"{source}: {note}" for note in notes)),
        (*predicted.warnings, *aligner.tally.warnings(source), *check_for_slips(pairs, source, predicted.layout)),
    )


class _Aligner:
    def __init__(self, source: str, layout: str) -> None:
        self.source, self.layout = source, layout
        self.tally = Tally()
        self.by_characters = self.unplaced = 0

    def align(self, gold: Document, predicted: Document) -> Document:
        if not gold.words:
            self._check_inside(gold, predicted, "the gold's mention", "the predicted text")
            if self.layout.startswith("fastcoref"):
                self.tally.add("documents whose words were guessed from spaces, as the gold has no words", gold.key)
            return replace(predicted, key=gold.key)
        if not predicted.words:
            self._check_inside(predicted, gold, "the mention", "the gold text")
        elif gold.words != predicted.words and (mapping := self._mapping(gold, predicted)):
            return replace(gold, clusters=self._placed(gold, predicted, mapping), entity_types=())
        return replace(gold, clusters=predicted.clusters, entity_types=predicted.entity_types)

    def _check_inside(self, offsets: Document, text: Document, subject: str, name: str) -> None:
        size = len(text.words)
        span = max(offsets.mentions, key=lambda span: span[1], default=(0, 0))
        if size and span[1] >= size:
            remedy = "Offsets must count the gold's words; if they count anything else, save the words with them."
            if span[1] == size and self.layout in OFFSET_LAYOUTS and subject == "the mention":
                remedy = restating_ends(self.layout, "exclusive")
            raise InputError(
                f"{self.source}, document {quoted(offsets.key)}: {subject} {list(span)} lies outside {name} of "
                f"{counted(size, 'word')}. {remedy}"
            )

    def _mapping(self, gold: Document, predicted: Document) -> WordMap | None:
        """How to move the offsets, or None if they hold as they are."""
        ours, theirs = normalised(gold.words), normalised(predicted.words)
        if ours == theirs:
            return None
        same_count = len(ours) == len(theirs)
        if same_count and (set(ours) in _MASKS or set(theirs) in _MASKS):
            self.tally.add("documents whose words are masked on one side; offsets were taken as they are", gold.key)
            return None
        mapping = map_words(ours, theirs)
        in_place = equal_in_place(ours, theirs) if same_count else 0
        if not mapping.is_same_text and in_place <= len(ours) / 2:
            raise self._another_text(gold, predicted, ours, theirs)
        if same_count and not _is_displaced(mapping, ours, theirs):
            word = _first_difference(ours, theirs)
            example = f"word {word} of {gold.key} is {quoted(predicted.words[word])}, not {quoted(gold.words[word])}"
            kind = "words that differ from the gold's; offsets were taken as they are"
            self.tally.add(kind, example, len(ours) - in_place)
            return None
        if mapping.shared_characters < max(mapping.gold_characters, mapping.predicted_characters):
            share = mapping.shared_characters / max(mapping.gold_characters, 1)
            if share < _MOSTLY_COVERED:
                self.tally.add("documents that lack part of the gold's text", f"{gold.key} has {share:.0%} of it")
            else:
                example = f"{gold.key}, {_where_they_part(gold, predicted, ours, theirs)}"
                self.tally.add("documents whose text differs a little from the gold's", example)
        return mapping

    def _placed(self, gold: Document, predicted: Document, mapping: WordMap) -> tuple[Cluster, ...]:
        self.by_characters += 1
        stand_ins = count(-1, -1)
        placed = {}
        for span in predicted.mentions:
            if not (is_placed(span) and (target := mapping.place(span))):
                target = (stand_in := next(stand_ins), stand_in)
                self.unplaced += 1
                kind = "mentions that do not land on the gold's word boundaries, and count as wrong"
                self.tally.add(kind, f"{quoted(predicted.text(span))} in {gold.key}")
            placed[span] = target
        clusters, repeats = without_repeats([placed[span] for span in cluster] for cluster in predicted.clusters)
        if repeats:
            self.tally.add(f"after alignment, {REPEATS}", describe_span(gold, repeats[0]), len(repeats))
        return clusters

    def _another_text(self, gold: Document, predicted: Document, *words: tuple[str, ...]) -> InputError:
        return InputError(
            f"{self.source}, document {quoted(predicted.key)}: its text is another text than the gold's "
            f"{quoted(gold.key)}: {_where_they_part(gold, predicted, *words)}. "
            "Check that both files come from the same corpus and split, and that the ids are right."
        )


def _is_displaced(mapping: WordMap, ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Whether equal word counts are a coincidence: a word gained in one place makes up for one lost in another."""
    if mapping.shared_characters == mapping.gold_characters == mapping.predicted_characters:
        return True
    moved = sum(ours[there] == theirs[here] for here, there in mapping.starts.items())
    return moved > equal_in_place(ours, theirs) + 1


def _first_difference(ours: tuple[str, ...], theirs: tuple[str, ...]) -> int:
    pairs = enumerate(zip(ours, theirs, strict=False))
    return next((word for word, (a, b) in pairs if a != b), min(len(ours), len(theirs)))


def _where_they_part(gold: Document, predicted: Document, ours: tuple[str, ...], theirs: tuple[str, ...]) -> str:
    word = _first_difference(ours, theirs)
    found, expected = (quoted(" ".join(side.words[word : word + 6])) for side in (predicted, gold))
    return f"from word {word} it has {found} where the gold has {expected}"


def _nothing_in_common(gold: Corpus, predicted: Corpus, source: str) -> InputError:
    def examples(corpus: Corpus) -> str:
        keys = ", ".join(quoted(document.key) for document in corpus.documents[:2])
        return f"{counted(len(corpus), 'document')} " + (
            f"such as {keys}" if any(map(has_id, corpus)) else "without ids"
        )

    return InputError(
        f"{source}: no document in common with {gold.source or 'the gold'}, by id or by text. The gold has "
        f"{examples(gold)}, and the prediction {examples(predicted)}. Check that both come from the same corpus and "
        "split, or give the predicted documents the gold's ids."
    )
