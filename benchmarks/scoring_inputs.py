"""The files that `benchmarks.scoring` times, all made from LitBank and its seeded perturbation.

python -m benchmarks.scoring_inputs SHARED FOLDER
"""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from cnercoref_core.api.inputs import Options, layer_for, read_pair
from cnercoref_core.documents import Corpus, Document
from cnercoref_core.formats import write_corpus

COPIES = {"x10": 10, "preco": 57}  # 57 times LitBank is PreCo's 12 million words.
BOOKS = {"book": 1, "million": 5}


def joined(documents: Sequence[Document]) -> Document:
    """One long document. Each part's largest cluster joins one chain, as a novel's protagonist would."""
    words: list[str] = []
    starts: list[int] = []
    clusters: list[list[tuple[int, int]]] = [[]]
    for document in documents:
        offset = len(words)
        moved = [[(first + offset, last + offset) for first, last in cluster] for cluster in document.clusters]
        largest, *others = sorted(moved, key=len, reverse=True)
        clusters[0] += largest
        clusters += others
        starts += [start + offset for start in document.sentence_starts]
        words += document.words
    return Document("book", tuple(words), tuple(map(tuple, clusters)), tuple(starts))


def write_lines(path: Path, records: Iterable[dict[str, Any]]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)


def main(shared: Path, folder: Path) -> None:
    litbank = shared / "corpora/litbank/coref/conll"
    options = Options(tagger="builtin", workspace=folder / "workspace")
    gold, [aligned] = read_pair(litbank, [shared / "scorer-cases/litbank-perturbed.jsonl"], options)
    predicted = Corpus(tuple(replace(one, clusters=aligned.by_key[one.key].clusters) for one in gold))

    # LitBank leaves its last column empty, which scorch cannot read.
    text = "".join(path.read_text(encoding="utf-8") for path in sorted(litbank.glob("*.conll")))
    (folder / "gold.conll").write_text(re.sub(r"\t$", "\t-", text, flags=re.MULTILINE), encoding="utf-8")
    write_corpus(predicted, folder / "predicted.conll", "conll2012")
    conll = (folder / "predicted.conll").read_text(encoding="utf-8")
    (folder / "predicted.conll").write_text(conll.replace("; part 000", "; part 0"), encoding="utf-8")

    for side, corpus in (("gold", gold), ("predicted", predicted)):
        for name, times in BOOKS.items():
            book = Corpus((joined(corpus.documents * times),))
            write_corpus(book, folder / f"{name}.{side}.conll", "conll2012")
        for name, times in ({"x1": 1} | COPIES).items():
            write_lines(
                folder / f"{name}.{side}.jsonl",
                (
                    {"doc_key": f"copy{copy}-{one.key}", "sentences": one.sentences(), "clusters": one.clusters}
                    for copy in range(times)
                    for one in corpus
                ),
            )

    layer = layer_for(gold.documents, options)
    assert layer
    tags = layer.tags.items()
    copies = range(COPIES["preco"])
    write_lines(
        folder / "preco.tags.jsonl",
        ({"doc_key": f"copy{copy}-{key}", "spans": spans} for copy in copies for key, spans in tags),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
