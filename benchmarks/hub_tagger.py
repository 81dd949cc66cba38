"""A hub tagger against the plain fp32 transformers pipeline, on the CPU: words a second, and labels in common.

python -m benchmarks.hub_tagger [--corpus FILE_OR_FOLDER] [--words 3000] [--model dslim/bert-base-NER]
"""

import argparse
import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from cnercoref_core.documents import Document
from cnercoref_core.formats import read_corpus
from cnercoref_core.resources import ASSETS
from cnercoref_core.tagging.batching import plain_word, sentence_ranges
from cnercoref_core.tagging.bio import OUTSIDE, labels_from_spans, spans_from_labels
from cnercoref_core.tagging.cached import tag_documents
from cnercoref_core.tagging.registry import resolve_tagger

Result = TypeVar("Result")


def first_documents(path: Path, words: int) -> list[Document]:
    """Whole documents, since ours are batched one at a time, until they hold enough words."""
    documents: list[Document] = []
    for document in read_corpus(path):
        if sum(len(taken.words) for taken in documents) >= words:
            break
        documents.append(document)
    return documents


def pipeline_labels(pipeline: Any, sentences: Sequence[Sequence[str]]) -> list[str]:
    """The pipeline as its manual calls it, on a list of texts. A word has the label of its first piece."""
    labels = []
    for words, entities in zip(sentences, pipeline([" ".join(words) for words in sentences]), strict=True):
        label_at = {entity["start"]: entity["entity"] for entity in entities}
        found, character = [], 0
        for word in words:
            found.append(label_at.get(character, OUTSIDE))
            character += len(word) + 1
        labels += labels_from_spans(spans_from_labels(found), len(words))
    return labels


def timed(work: Callable[[], Result], clock: Callable[[], float]) -> tuple[Result, float]:
    start = clock()
    return work(), clock() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=ASSETS / "sample" / "news.txt")
    parser.add_argument("--words", type=int, default=3000)
    parser.add_argument("--model", default="dslim/bert-base-NER")
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine; set OMP_NUM_THREADS=1 too")
    arguments = parser.parse_args()
    os.environ["CUDA_VISIBLE_DEVICES"] = ""

    import torch
    import transformers

    documents = first_documents(arguments.corpus, arguments.words)
    sentences = [
        [plain_word(word) for word in document.words[start:end]]
        for document in documents
        for start, end in sentence_ranges(document)
    ]
    tagger = resolve_tagger(arguments.model).tagger
    assert tagger is not None
    tagger.tag([replace(documents[0], words=tuple(sentences[0]), sentence_starts=())])
    pipeline = transformers.pipeline("token-classification", arguments.model, device="cpu", dtype=torch.float32)
    pipeline_labels(pipeline, sentences[:1])

    clock = time.process_time if arguments.cpu_time else time.perf_counter
    our_seconds = their_seconds = float("inf")
    for _ in range(arguments.repeats):
        tags, seconds = timed(lambda: tag_documents(tagger, documents), clock)
        our_seconds = min(our_seconds, seconds)
        theirs, seconds = timed(lambda: pipeline_labels(pipeline, sentences), clock)
        their_seconds = min(their_seconds, seconds)

    ours = [
        label for doc, spans in zip(documents, tags, strict=True) for label in labels_from_spans(spans, len(doc.words))
    ]
    same = sum(one == other for one, other in zip(ours, theirs, strict=True))
    neither = sum(one == other == OUTSIDE for one, other in zip(ours, theirs, strict=True))
    print(f"{tagger.identity}: {len(ours):,} words of {arguments.corpus.name}, {torch.get_num_threads()} threads")
    print(f"transformers pipeline  {len(ours) / their_seconds:7,.0f} words a second")
    print(f"cnercoref              {len(ours) / our_seconds:7,.0f} words a second")
    print(f"ratio                  {their_seconds / our_seconds:7.2f}")
    print(f"labels the same        {same / len(ours):7.2%}")
    print(f"  where either tags    {(same - neither) / max(len(ours) - neither, 1):7.2%} of {len(ours) - neither:,}")


if __name__ == "__main__":
    main()
