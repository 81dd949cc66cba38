"""The layouts in which one JSON record holds a document, and how each is told from the others."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, groupby
from typing import Any

from cnercoref_core.documents import Document, Span
from cnercoref_core.formats import limits
from cnercoref_core.formats.characters import read_characters
from cnercoref_core.formats.json_fields import GOLD_FIELDS, PREDICTED_FIELDS, Record, offsets

_WORD_FIELDS = ("tokens", "words", "document", "cased_words")
_SPECIAL_PIECES = frozenset({"[CLS]", "[SEP]", "[PAD]", "<s>", "</s>", "<pad>", "[SPEAKER_START]", "[SPEAKER_END]"})
_PIECE_MARK = re.compile(r"^(?:##|▁|Ġ)(?=.)|^▁$")


def detect_record(fields: Mapping[str, Any]) -> str:
    """The layout of a record, or "" if it has none of the telling fields."""
    telling = {
        "clusters_token_offsets": "maverick",
        "cased_words": "wl-coref",
        "span_clusters": "wl-coref",
        "mention_clusters": "preco",
        "coref_chains": "coref-data",
        "corefs": "corenlp",
        "subtoken_map": "e2e",
        "clusters_strings": "fastcoref",
    }
    for name, layout in telling.items():
        if name in fields:
            return layout
    sentences = fields.get("sentences")
    if isinstance(sentences, list) and sentences and isinstance(sentences[0], Mapping):
        return "ontonotes" if "coref_spans" in sentences[0] else ""
    if "document" in fields and not isinstance(fields["document"], str):
        return "allennlp"
    if "predicted_clusters" in fields and ("sentences" in fields or "text" not in fields):
        return "e2e"
    has_words = any(name in fields for name in ("sentences", "tokens", "words"))
    has_clusters = any(name in fields for name in ("clusters", *PREDICTED_FIELDS, *GOLD_FIELDS))
    if "text" in fields and has_clusters and not has_words:
        return "fastcoref"
    return "jsonlines" if has_words or has_clusters else ""


def _jsonlines(record: Record) -> Iterable[Document]:
    if record.first_of("subtoken_map"):
        return _word_pieces(record)
    sentences = _sentences(record)
    clusters = record.clusters(record.cluster_field("clusters"), record.pairs(offsets(sentences)[-1] or None))
    return [record.document(sentences, clusters, _flat(record.fields.get("speakers")))]


def _sentences(record: Record) -> list[tuple[str, ...]]:
    """The words, as a list of sentences or as one list."""
    if not (name := record.first_of("sentences", *_WORD_FIELDS)):
        return []
    entries = record.items(record.fields[name], f'"{name}"')
    if not entries or not isinstance(entries[0], str):
        return record.sentences(entries, f'"{name}"')
    if name != "sentences":
        return [record.words(entries, f'"{name}"')]
    if name := record.first_of(*_WORD_FIELDS):
        return [record.words(record.fields[name], f'"{name}"')]
    raise record.fault('"sentences" holds strings', "Write each sentence as a list of its words.")


def _flat(value: Any) -> Sequence[Any]:
    if not isinstance(value, list | tuple):
        return ()
    return list(chain.from_iterable(value)) if all(isinstance(item, list | tuple) for item in value) else value


def _grouped(words: Sequence[str], sentence_ids: Sequence[int]) -> list[tuple[str, ...]]:
    if len(sentence_ids) != len(words):
        return [tuple(words)]
    groups = groupby(zip(sentence_ids, words, strict=True), key=lambda pair: pair[0])
    return [tuple(word for _, word in group) for _, group in groups]


def _word_pieces(record: Record) -> Iterable[Document]:
    word_of = record.numbers(record.need("subtoken_map"), '"subtoken_map"')
    if word_of and max(word_of) >= limits.MAX_DOCUMENT_WORDS:
        raise limits.too_long(record.place)
    among_pieces = record.pairs(len(word_of), "word piece")

    def locate(mention: Any) -> Span:
        first, last = among_pieces(mention)
        if not 0 <= word_of[first] <= word_of[last]:
            raise record.fault(f'"subtoken_map" sends the mention {[first, last]} to no words, or to reversed ones')
        return word_of[first], word_of[last]

    clusters = record.clusters(record.cluster_field("clusters"), locate)
    record.collector.note("offsets count word pieces, and were turned into words with the subtoken map")
    pieces = _flat(record.fields.get("sentences"))
    if not pieces or not isinstance(pieces[0], str):  # No text, or only a tokeniser's ids.
        return [record.document([], clusters)]
    if len(pieces) != len(word_of):
        raise record.fault(f'"sentences" holds {len(pieces):,} word pieces and "subtoken_map" {len(word_of):,}')
    if max(word_of) > 2 * len(pieces):
        raise record.fault(f'"subtoken_map" counts {max(word_of) + 1:,} words in {len(pieces):,} word pieces')
    words = [""] * (max(word_of) + 1)
    first_piece = [0] * len(words)
    for position, (piece, word) in enumerate(zip(record.words(pieces, '"sentences"'), word_of, strict=True)):
        if word >= 0 and piece not in _SPECIAL_PIECES:
            first_piece[word] = first_piece[word] if words[word] else position
            words[word] += _PIECE_MARK.sub("", piece)

    def by_word(name: str) -> list[Any]:
        values = _flat(record.fields.get(name))
        return [values[position] for position in first_piece] if len(values) == len(pieces) else []

    return [record.document(_grouped(words, by_word("sentence_map")), clusters, by_word("speakers"))]


def _maverick(record: Record) -> Iterable[Document]:
    sentences = _sentences(record)
    name = record.cluster_field("clusters_token_offsets")
    return [record.document(sentences, record.clusters(name, record.pairs(offsets(sentences)[-1] or None)))]


def _fastcoref(record: Record) -> Iterable[Document]:
    text = record.need("text")
    if isinstance(text, str):
        return [read_characters(record, record.label(text, "text"))]
    words = record.words(text, '"text"')
    return [record.document([words], record.clusters(record.cluster_field("clusters"), record.pairs(len(words))))]


def _wl_coref(record: Record) -> Iterable[Document]:
    words = record.words(record.fields.get("cased_words", ()), '"cased_words"')
    if record.key and record.first_of("part_id") and not record.first_of("doc_key"):
        record.key += f"_{record.label(record.fields['part_id'], 'part_id')}"
    clusters = record.clusters(record.cluster_field("span_clusters", "clusters"), record.pairs(len(words) or None))
    sentences = _grouped(words, _flat(record.fields.get("sent_id")))
    return [record.document(sentences, clusters, _flat(record.fields.get("speaker")))]


def _in_sentences(record: Record, sentences: Sequence[Sequence[str]]) -> Callable[..., Span]:
    """Reads a mention that is a sentence, and a start and an end within it."""
    starts = offsets(sentences)

    def locate(mention: Any, shown: Any = None) -> Span:
        sentence, first, end = record.numbers(mention, "a mention", 3)
        shown = shown or mention
        if not 0 <= sentence < len(sentences):
            raise record.fault(f"the mention {shown} lies outside the text of {len(sentences):,} sentences")
        first, last = record.span(first, end, len(sentences[sentence]), shown, of="sentence")
        return starts[sentence] + first, starts[sentence] + last

    return locate


def _preco(record: Record) -> Iterable[Document]:
    entries = record.items(record.need("sentences"), '"sentences"')
    sentences = record.sentences([[entry] if isinstance(entry, str) and entry == " " else entry for entry in entries])
    clusters = record.clusters(record.cluster_field("mention_clusters"), _in_sentences(record, sentences))
    return [record.document(sentences, clusters)]


def _token_sentences(record: Record, word_field: str) -> list[tuple[str, ...]]:
    entries = record.items(record.need("sentences"), '"sentences"')
    tokens = (record.items(record.need("tokens", entry or {}), '"tokens"') for entry in entries)
    return record.sentences([[record.need(word_field, token or {}) for token in sentence] for sentence in tokens])


def _speakers(entries: Sequence[Mapping[str, Any]], sentences: Sequence[Sequence[str]]) -> list[Any]:
    return [entry.get("speaker") for entry, sentence in zip(entries, sentences, strict=True) for _ in sentence]


def _coref_data(record: Record) -> Iterable[Document]:
    sentences = _token_sentences(record, "text")
    clusters = record.clusters(record.cluster_field("coref_chains"), _in_sentences(record, sentences))
    return [record.document(sentences, clusters, _speakers(record.fields["sentences"], sentences))]


def _corenlp(record: Record) -> Iterable[Document]:
    record.key = record.key.removesuffix(".txt")  # CoreNLP names a document after the file that it read.
    sentences = _token_sentences(record, "word")
    in_sentence = _in_sentences(record, sentences)

    def locate(mention: Any) -> Span:
        numbers = [record.number(record.need(name, mention), name) for name in ("sentNum", "startIndex", "endIndex")]
        return in_sentence([number - 1 for number in numbers], numbers)

    return [record.document(sentences, record.clusters("corefs", locate))]


def _ontonotes(record: Record) -> Iterable[Document]:
    """One row holds all the parts, and each part numbers its clusters anew."""
    parts: dict[str, list[Mapping[str, Any]]] = defaultdict(list)
    for entry in record.items(record.need("sentences"), '"sentences"'):
        record.need("words", entry or {})
        parts[record.label(entry.get("part_id", 0), "part_id")].append(entry)
    for part, entries in parts.items():
        sentences = record.sentences([entry["words"] for entry in entries], '"words"')
        locate = _in_sentences(record, sentences)
        clusters: dict[int, list[Span]] = defaultdict(list)
        for sentence, entry in enumerate(entries):
            for mention in record.items(record.need("coref_spans", entry), '"coref_spans"'):
                cluster, first, end = record.numbers(mention, "a mention", 3)
                clusters[cluster].append(locate([sentence, first, end], mention))
        parses = [entry.get("parse_tree") for entry in entries]
        document = record.document(
            sentences, tuple(map(tuple, clusters.values())), _speakers(entries, sentences), parses
        )
        yield replace(document, key=record.key and f"{record.key}_{part}")


READERS: dict[str, Callable[[Record], Iterable[Document]]] = {
    "jsonlines": _jsonlines,
    "e2e": _jsonlines,
    "allennlp": _jsonlines,
    "s2e": _word_pieces,
    "maverick": _maverick,
    "fastcoref": _fastcoref,
    "wl-coref": _wl_coref,
    "preco": _preco,
    "coref-data": _coref_data,
    "corenlp": _corenlp,
    "ontonotes": _ontonotes,
}
