"""Run the network over one document."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from cnercoref_core.documents import Document, Tags
from cnercoref_core.mentions import is_pronoun
from cnercoref_core.tagging.batching import Window, length_batches, sentence_ranges, windows
from cnercoref_core.tagging.bio import spans_from_labels
from cnercoref_core.tagging.builtin.analysis import Analysis
from cnercoref_core.tagging.builtin.decoding import best_valid_labels
from cnercoref_core.tagging.builtin.network import LABELS, MAX_PIECES
from cnercoref_core.tagging.builtin.pieces import Vocabulary
from cnercoref_core.tagging.builtin.weights import load_network
from cnercoref_core.tagging.inventory import CNER_CLASSES

_BATCH_PIECES = {"cpu": 1_024, "cuda": 32_768}
_LEAST_PERCENT = 5  # A pronoun's less likely classes are not worth keeping.


class Model:
    def __init__(self, folder: Path) -> None:
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._network = load_network(folder).to(self._device)
        self._vocabulary = Vocabulary(folder / "vocab.txt")

    def tag(self, document: Document) -> Tags:
        scores = np.empty((len(document.words), len(LABELS)), np.float32)
        with torch.inference_mode():
            for window, words in self._read(document):
                kept = self._network.heads.labels(words[_kept(window)])
                scores[window.keep_start : window.keep_end] = kept.cpu().numpy()
        return tuple(
            tag
            for start, end in sentence_ranges(document)
            for tag in spans_from_labels([LABELS[label] for label in best_valid_labels(scores[start:end])], start)
        )

    def analyze(self, document: Document) -> Analysis:
        heads = self._network.heads
        parents, confidences = [0] * len(document.words), [0] * len(document.words)
        pronouns = {}
        with torch.inference_mode():
            for window, words in self._read(document):
                kept = slice(window.keep_start, window.keep_end)
                chances, chosen = heads.parents(words)[_kept(window)].softmax(1).max(1)
                parents[kept], confidences[kept] = (chosen + window.start).tolist(), _percents(chances)
                for word in range(window.keep_start, window.keep_end):
                    if is_pronoun(document.words, (word, word)):
                        percents = _percents(heads.pronouns(words[word - window.start]).softmax(0))
                        shares = zip(CNER_CLASSES, percents, strict=True)
                        pronouns[word] = {name: share for name, share in shares if share >= _LEAST_PERCENT}
        return Analysis(parents, confidences, pronouns)

    def _read(self, document: Document) -> Iterator[tuple[Window, torch.Tensor]]:
        """Each window, with one state for each of its words."""
        counts = [len(self._vocabulary.encode(word)[0]) for word in document.words]
        cuts = windows(counts, sentence_ranges(document), MAX_PIECES - 1)
        lengths = [1 + sum(counts[window.start : window.end]) for window in cuts]
        for indices in length_batches(lengths, _BATCH_PIECES[self._device]):
            batch = [cuts[index] for index in indices]
            sentences = [document.words[window.start : window.end] for window in batch]
            states = self._network.encoder(self._vocabulary.lay_out(sentences))
            yield from zip(batch, states.split(list(map(len, sentences))), strict=True)


def _kept(window: Window) -> slice:
    return slice(window.keep_start - window.start, window.keep_end - window.start)


def _percents(chances: torch.Tensor) -> list[int]:
    return (chances * 100).round().int().tolist()
