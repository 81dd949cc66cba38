"""Write a corpus, and say what the layout cannot hold."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from cnercoref_core.documents import Corpus, Document, is_placed
from cnercoref_core.errors import InputError
from cnercoref_core.formats.brackets import without_crossing
from cnercoref_core.formats.collector import describe_span
from cnercoref_core.formats.conll2012 import format_conll2012
from cnercoref_core.formats.conllu import format_conllu
from cnercoref_core.formats.inline import format_inline
from cnercoref_core.formats.keys import has_name
from cnercoref_core.formats.layouts import parse_format
from cnercoref_core.formats.tally import Tally, quoted

WRITABLE_LAYOUTS = ("jsonlines", "conll2012", "conllu", "inline")

_BY_SUFFIX = {".jsonl": "jsonlines", ".jsonlines": "jsonlines", ".json": "jsonlines", ".conll": "conll2012"}
_BY_SUFFIX |= {".conllu": "conllu", ".txt": "inline"}
_NUMBERED_PART = re.compile(r"(.+?)(?:/part)?_(0|[1-9][0-9]{0,2})")
_NO_PLACE_FOR = {
    "jsonlines": {"entity_types": "entity types", "syntax": "dependency trees", "parses": "constituent trees"},
    "conll2012": {"entity_types": "entity types", "syntax": "dependency trees"},
    "conllu": {"parses": "constituent trees"},
    "inline": {"syntax": "dependency trees", "parses": "constituent trees", "speakers": "speakers"},
}


def write_corpus(corpus: Corpus, path: str | PathLike[str], layout: str | None = None) -> list[str]:
    """Write the file whole or not at all, gzipped if its name ends in `.gz`. Without a layout, the name decides."""
    path, tally = Path(path), Tally()
    texts = format_corpus(corpus, layout_for(path, layout), tally)
    in_place = path.exists() and not path.is_file()  # A pipe or a device cannot be replaced.
    target = path if in_place else path.resolve()
    partial = target if in_place else target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as stream:
            if path.suffix == ".gz":
                import gzip

                with gzip.GzipFile("", "wb", fileobj=stream, mtime=0) as packed:
                    packed.writelines(text.encode() for text in texts)
            else:
                stream.writelines(text.encode() for text in texts)
        if not in_place:
            partial.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}). Choose another place.") from None
    finally:
        if not in_place and partial.exists():
            partial.unlink()
    return list(tally.warnings(str(path)))


def layout_for(path: Path, layout: str | None) -> str:
    if not layout:
        layout = _BY_SUFFIX.get(Path(path.name.lower().removesuffix(".gz")).suffix, "")
    else:
        layout, ends = parse_format(layout)
        layout = "" if ends else layout
    if layout not in WRITABLE_LAYOUTS:
        raise InputError(f"{path}: name the layout to write, one of {', '.join(WRITABLE_LAYOUTS)}.")
    return layout


def format_corpus(corpus: Corpus, layout: str, tally: Tally) -> Iterator[str]:
    """Each document's text in a writable layout. What is left out goes to the tally."""
    parts = {d.key: (match[1], int(match[2])) for d in corpus if (match := _NUMBERED_PART.fullmatch(d.key))}
    in_parts = {name for name, part in parts.values() if part == 0}
    clusters_so_far = 0
    for document in corpus:
        if layout != "jsonlines" and not document.words and document.clusters:
            raise InputError(
                f"{corpus.source or 'the corpus'}, document {quoted(document.key)}: has no words, which {layout} "
                "needs. Take them from the gold with --gold, or write jsonlines."
            )
        document = _fitted(document, layout, tally)
        if layout == "jsonlines":
            yield json.dumps(_as_jsonlines(document), ensure_ascii=False, separators=(",", ":")) + "\n"
        elif layout == "conll2012":
            name, part = parts.get(document.key, ("", 0))
            yield format_conll2012(document, *((name, part) if name in in_parts else (document.key, 0)))
        elif layout == "conllu":
            yield format_conllu(document, first_id=clusters_so_far + 1)  # CorefUD ids are unique in a file.
            clusters_so_far += len(document.clusters)
        else:
            yield format_inline(document) + "\n"


def _fitted(document: Document, layout: str, tally: Tally) -> Document:
    """The document without what the layout would garble."""
    for name, what in _NO_PLACE_FOR[layout].items():
        tally.add(
            f"documents whose {what} were left out, as {layout} has no place for them",
            document.key,
            bool(getattr(document, name)),
        )
    lost = {span for span in document.mentions if not is_placed(span)}
    tally.add("mentions left out as they lie on no words, so precision will be higher", document.key, len(lost))
    if layout != "jsonlines":
        groups = [document.mentions] if layout == "inline" else document.clusters
        kind = "mentions left out as they cross another" + ("" if layout == "inline" else " of their cluster")
        for spans in groups:
            _, crossing = without_crossing(filter(is_placed, spans), may_touch=layout == "conllu")
            if crossing:
                tally.add(f"{kind}, which brackets cannot show", describe_span(document, crossing[0]), len(crossing))
                lost.update(crossing)
        joint = " " if layout == "conllu" else "_"
        words = tuple(_cell(word, joint) for word in document.words)
        if changed := [old for old, new in zip(document.words, words, strict=True) if old != new]:
            tally.add("words whose whitespace was replaced", f"{quoted(changed[0])} in {document.key}", len(changed))
        document = replace(document, key=_cell(document.key, " "), words=words)
    clusters = (tuple(span for span in cluster if span not in lost) for cluster in document.clusters)
    return replace(document, clusters=tuple(filter(None, clusters)))


def _cell(text: str, joint: str) -> str:
    """Readers drop a byte-order mark at the start of a line, so it counts as whitespace here."""
    return joint.join(text.replace("\ufeff", " ").split()) or "_"


def _as_jsonlines(document: Document) -> dict[str, Any]:
    # A stand-in key is left out, so that the document can still be matched by its order.
    record: dict[str, Any] = {"doc_key": document.key} if has_name(document) else {}
    if document.genre:
        record["genre"] = document.genre
    if document.words:
        record["sentences"] = document.sentences()
    if document.speakers:
        record["speakers"] = [[name or "-" for name in document.speakers[a:b]] for a, b in document.sentence_ranges()]
    return record | {"clusters": document.clusters}
