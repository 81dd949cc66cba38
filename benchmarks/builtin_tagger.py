"""Words a second of the built-in tagger, against dslim/bert-base-NER in plain fp32, on the same text and threads.

Example: python -m benchmarks.builtin_tagger corpora/litbank/coref/conll
"""

import argparse
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from cnercoref_core.documents import Document
from cnercoref_core.formats import read_corpus
from cnercoref_core.resources import ASSETS
from cnercoref_core.tagging.builtin import BuiltinTagger
from cnercoref_core.tagging.builtin.pieces import normalized

BASELINE = "dslim/bert-base-NER"
TARGET = 10
_SENTENCES_A_BATCH = 16

Tag = Callable[[Sequence[Document]], object]


def plain_baseline() -> Tag:
    """The usual loop, at its best: sentences sorted by length over all the documents, so that little is padded."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    tokenizer = AutoTokenizer.from_pretrained(BASELINE)
    model = AutoModelForTokenClassification.from_pretrained(BASELINE, dtype=torch.float32).to(device).eval()

    @torch.inference_mode()
    def tag(documents: Sequence[Document]) -> list[list[int]]:
        sentences = [list(map(normalized, words)) for document in documents for words in document.sentences()]
        encoded = sorted(tokenizer(sentences, is_split_into_words=True, truncation=True)["input_ids"], key=len)
        labels = []
        for start in range(0, len(encoded), _SENTENCES_A_BATCH):
            batch = tokenizer.pad({"input_ids": encoded[start : start + _SENTENCES_A_BATCH]}, return_tensors="pt")
            labels += model(**batch.to(device)).logits.argmax(-1).tolist()
        return labels

    return tag


def seconds(tag: Tag, documents: Sequence[Document], clock: Callable[[], float]) -> float:
    started = clock()
    tag(documents)
    return clock() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", default=ASSETS / "sample" / "fiction.txt")
    parser.add_argument("--documents", type=int, default=5, help="how many documents to tag")
    parser.add_argument("--rounds", type=int, default=3, help="the taggers take turns; each one's best round counts")
    parser.add_argument("--cpu-time", action="store_true", help="count processor time, for a machine that is busy")
    arguments = parser.parse_args()
    documents = read_corpus(arguments.corpus).documents[: arguments.documents]
    clock = time.process_time if arguments.cpu_time else time.perf_counter
    taggers: dict[str, Tag] = {"builtin": BuiltinTagger().tag, BASELINE: plain_baseline()}
    for tag in taggers.values():
        tag([Document("warm-up", ("Loading", "is", "not", "counted", "."))])
    rounds = [[seconds(tag, documents, clock) for tag in taggers.values()] for _ in range(arguments.rounds)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    words = sum(len(document.words) for document in documents)
    print(f"{words:,} words, {torch.get_num_threads()} threads")
    print(f"builtin: {words / ours:,.0f} words a second\n{BASELINE}: {words / theirs:,.0f} words a second")
    print(f"ratio: {theirs / ours:.1f} (target: {TARGET})")
    sys.exit(theirs / ours < TARGET)


if __name__ == "__main__":
    main()
