"""The public data, in one folder. Whatever is not there yet is downloaded into it."""

import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from cnercoref_core.documents import Document
from cnercoref_core.errors import InputError
from cnercoref_core.formats import read_corpus

OPEN_GUM_GENRES = ("academic", "bio", "court", "interview", "news", "voyage")
"""The genres whose texts GUM's licence file lists as CC BY or CC BY-SA. The rest are non-commercial or unlisted."""

_RAW = "https://raw.githubusercontent.com"
_DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
_ADDRESSES = {
    "semcor": f"{_RAW}/nltk/nltk_data/gh-pages/packages/corpora/semcor.zip",
    "wordnet": f"{_RAW}/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip",
    "crossner": "https://github.com/zliucr/CrossNER/archive/refs/heads/main.zip",
    "gum": "https://github.com/amir-zeldes/gum/archive/72ce5ac14978a324c2fd18d49484e65292cbe316.zip",
    "litbank": "https://github.com/dbamman/litbank/archive/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8.zip",
    "wikipedia.xml.bz2": f"{_RAW}/piskvorky/gensim/4.3.3/gensim/test/test_data/{_DUMP}",
    **{
        f"litbank-{split}.ids": f"{_RAW}/dbamman/lrec2020-coref/a0989939aa00d490555c0e969afe4f2d5c9eacb5"
        f"/data/litbank_tenfold_splits/0/{split}.ids"
        for split in ("train", "dev", "test")
    },
}


@dataclass(frozen=True)
class Sources:
    folder: Path

    def path(self, name: str) -> Path:
        target = self.folder / name
        if not target.exists():
            _download(_ADDRESSES[name], target)
        return target

    def gum(self, split: str) -> list[Document]:
        """The train split holds only the open genres; the others, which are only measured on, all but reddit."""
        folder = self.path("gum")
        if (folder / "splits").is_dir():
            listing = (folder / "splits" / f"{split}.txt").read_text(encoding="utf-8")
        else:
            listing = (folder / "splits.md").read_text(encoding="utf-8").split(f"## {split}\n")[1].split("##")[0]
        return [
            document
            for name, genre in re.findall(r"(GUM_([a-z]+)_\w+)", listing)
            if (genre in OPEN_GUM_GENRES if split == "train" else genre != "reddit")
            for document in read_corpus(folder / "dep" / f"{name}.conllu")
        ]

    def litbank(self, split: str) -> list[Document]:
        folder = self.path("litbank")
        listing = folder / "splits" / f"{split}.txt"
        names = (listing if listing.exists() else self.path(f"litbank-{split}.ids")).read_text(encoding="utf-8").split()
        return [_read_litbank(folder / "coref" / "tsv" / Path(name).with_suffix(".ann")) for name in names]


def _read_litbank(annotations: Path) -> Document:
    """Only these files have the entity types; LitBank's CoNLL files do not."""
    words: list[str] = []
    starts = []
    for line in annotations.with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        starts.append(len(words))
        words += line.split(" ")
    rows = [line.split("\t") for line in annotations.read_text(encoding="utf-8").splitlines()]
    entities = {row[1]: row[2] for row in rows if row[0] == "COREF"}
    clusters: dict[str, set[tuple[int, int]]] = {}
    types = {}
    for row in rows:
        if row[0] == "MENTION":
            span = (starts[int(row[2])] + int(row[3]), starts[int(row[4])] + int(row[5]))
            if span not in types:
                types[span] = row[7]
                clusters.setdefault(entities.get(row[1], row[1]), set()).add(span)
    return Document(
        annotations.stem,
        tuple(words),
        tuple(tuple(sorted(cluster)) for cluster in clusters.values()),
        tuple(starts),
        entity_types=tuple((first, last, kind) for (first, last), kind in sorted(types.items())),
    )


def _download(address: str, target: Path) -> None:
    """An archive holds one folder, which becomes `target`. A download that fails leaves nothing behind."""
    import pooch

    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        try:
            fetched = Path(pooch.retrieve(address, known_hash=None, path=scratch))
        except OSError as error:
            raise InputError(f"{target} is missing, and {address} could not be fetched: {error}") from error
        if address.endswith(".zip"):
            shutil.unpack_archive(fetched, Path(scratch, "unpacked"), "zip")
            (fetched,) = Path(scratch, "unpacked").iterdir()
        fetched.rename(target)
