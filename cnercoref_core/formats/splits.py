"""`--split`: a list of the documents to keep."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from cnercoref_core.documents import Corpus, Document
from cnercoref_core.errors import InputError
from cnercoref_core.formats.collector import Role
from cnercoref_core.formats.decoding import Text
from cnercoref_core.formats.keys import canonical_key, file_stem, has_id, without_part
from cnercoref_core.formats.sources import Unpacker
from cnercoref_core.formats.tally import Tally, quoted

SplitSource = str | PathLike[str] | Iterable[str]
_FILE_ENDINGS = (".conll", ".conllu", "_conll", ".jsonl", ".jsonlines", ".json", ".txt", ".tsv", ".ann", ".gz")


class Split:
    """Names of documents or of their files. A name without a part stands for all of its parts."""

    def __init__(self, source: SplitSource, role: Role) -> None:
        self._role = role
        if isinstance(source, str | PathLike):
            self._source = str(source)
            source = [line for file in Unpacker().from_path(Path(source)) for line in Text(*file[:2]).lines()]
        else:
            self._source = "the split"
        names = [name for line in source if (name := line.strip()) and not name.startswith("#")]
        if not names:
            raise InputError(f"{self._source}: lists no document. Write one id or file name a line.")
        self._names = {canonical_key(file_stem(name) if name.endswith(_FILE_ENDINGS) else name): name for name in names}
        self._whole = {name for name, written in self._names.items() if not written.endswith(("_0", " 000"))}
        self._literal = {name: canonical for canonical, name in self._names.items()}
        self._seen: set[str] = set()

    def narrow(self, paths: Sequence[Path]) -> Sequence[Path]:
        """The files worth opening: only those that are listed, if every name is a file's."""
        stems = [canonical_key(file_stem(path.name)) for path in paths]
        if not self._names.keys() <= set(stems):
            return paths
        return [path for path, stem in zip(paths, stems, strict=True) if stem in self._names]

    def keeps(self, document: Document, file: str) -> bool:
        key, stem = document.key, canonical_key(file_stem(file))
        names = {canonical_key(key), self._literal.get(key, "")} & self._names.keys()
        names = names or {canonical_key(without_part(key))} & self._whole
        if not has_id(document) or key.rpartition("/")[2].startswith(stem):
            names = names or {stem} & self._whole
        self._seen |= names
        # A prediction without ids is matched by its text later on.
        return bool(names) or (self._role == "predicted" and not has_id(document))

    def report(self, corpus: Corpus) -> Corpus:
        missing = [written for name, written in self._names.items() if name not in self._seen]
        if not corpus.documents:
            raise InputError(
                f"{corpus.source}: holds none of the documents that {self._source} lists, such as "
                f"{quoted(missing[0])}. Check that the split belongs to this corpus."
            )
        tally = Tally()
        if missing and self._role == "gold":  # Scoring reports the documents that a prediction lacks.
            tally.add(f"documents listed in {self._source} but not found", missing[0], len(missing))
        note = f"{corpus.source}: limited to the documents in {self._source}"
        return replace(corpus, notes=(*corpus.notes, note), warnings=corpus.warnings + tally.warnings(corpus.source))
