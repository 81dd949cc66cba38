"""Each system's way to save a document, written from its description and apart from the readers."""

import json
from bisect import bisect_right

from hypothesis import strategies as st

from cnercoref_core.documents import Document

AWKWARD_WORDS = ["#", "(", ")", "-LRB-", "[", "]", "\\", "|", "_", "-", "*", '"', "(1)", "7", "0", "é", "語", "#begin"]
WORDS = st.sampled_from(["Ann", "sang", "the", "then", "she", ".", ",", "'s", *AWKWARD_WORDS])


def crosses(a, b):
    return a[0] < b[0] <= a[1] < b[1] or b[0] < a[0] <= b[1] < a[1]


@st.composite
def documents(draw, key="d", *, within_sentences=False, crossing="any"):
    """`crossing` is "any", "between clusters" or "none"."""
    sentences = draw(st.lists(st.lists(WORDS, min_size=1, max_size=6), min_size=1, max_size=4))
    sentences[0][0] = f"Of{key}"
    words, starts = [], []
    for sentence in sentences:
        starts.append(len(words))
        words += sentence
    position = st.integers(0, len(words) - 1)
    cluster_of = {}
    for a, b, cluster in draw(st.lists(st.tuples(position, position, st.integers(0, 3)), max_size=10)):
        span = (min(a, b), max(a, b))
        rivals = [
            other for other, n in cluster_of.items() if crossing == "none" or (crossing != "any" and n == cluster)
        ]
        in_one_sentence = bisect_right(starts, span[0]) == bisect_right(starts, span[1])
        if (in_one_sentence or not within_sentences) and not any(crosses(span, other) for other in rivals):
            cluster_of.setdefault(span, cluster)
    clusters = (tuple(sorted(span for span, n in cluster_of.items() if n == cluster)) for cluster in range(4))
    return Document(key, tuple(words), tuple(filter(None, clusters)), tuple(starts))


def corpora(**options):
    return st.tuples(documents("a", **options), documents("b", **options))


def spans(document, write=lambda first, last: [first, last]):
    return [[write(*span) for span in cluster] for cluster in document.clusters]


def exclusive(document):
    return spans(document, lambda first, last: [first, last + 1])


def in_sentence(document, first, last):
    sentence = bisect_right(document.sentence_starts, first) - 1
    start = document.sentence_starts[sentence]
    return sentence, first - start, last - start


def sentence_ids(document):
    return [n for n, sentence in enumerate(document.sentences()) for _ in sentence]


def word_pieces(document):
    """Two characters a piece, and a segment a sentence."""
    segments, word_of, first_piece, last_piece = [], [], [], []
    for start, end in document.sentence_ranges():
        segment = ["[CLS]"]
        word_of.append(max(start - 1, 0))
        for word in range(start, end):
            text = document.words[word]
            pieces = [text[:2], *(f"##{text[n : n + 2]}" for n in range(2, len(text), 2))]
            first_piece.append(len(word_of))
            segment += pieces
            word_of += [word] * len(pieces)
            last_piece.append(len(word_of) - 1)
        segments.append([*segment, "[SEP]"])
        word_of.append(end - 1)
    return segments, word_of, spans(document, lambda first, last: [first_piece[first], last_piece[last]])


def jsonlines(d):
    return {"doc_key": f"{d.key}_0", "sentences": d.sentences(), "clusters": spans(d)}


def offsets_only(d):
    return {"doc_key": d.key, "clusters": spans(d)}


def maverick(d):
    return {"tokens": d.words, "clusters_token_offsets": spans(d), "clusters_char_offsets": [[[900, 901]]]}


def e2e(d):
    return {"doc_key": d.key, "sentences": d.sentences(), "clusters": [[[0, 0]]], "predicted_clusters": spans(d)}


def spanbert(d):
    segments, word_of, clusters = word_pieces(d)
    return {
        "doc_key": d.key,
        "sentences": segments,
        "subtoken_map": word_of,
        "clusters": [],
        "predicted_clusters": clusters,
    }


def fast_coref(d):
    record = spanbert(d)
    return record | {"sentences": [[101] * len(segment) for segment in record["sentences"]]}


def fastcoref_characters(d):
    def characters(first, last):
        return [sum(len(word) + 1 for word in d.words[:first]), len(" ".join(d.words[: last + 1]))]

    return {"text": " ".join(d.words), "clusters": spans(d, characters), "clusters_strings": []}


def fastcoref_words(d):
    return {"text": d.words, "clusters": exclusive(d), "clusters_strings": []}


def wl_coref(d):
    record = {"document_id": d.key, "part_id": 0, "cased_words": d.words, "sent_id": sentence_ids(d)}
    return record | {"span_clusters": exclusive(d), "word_clusters": [[0]]}


def preco(d):
    def mention(first, last):
        sentence, first, last = in_sentence(d, first, last)
        return [sentence, first, last + 1]

    return {"id": d.key, "sentences": d.sentences(), "mention_clusters": spans(d, mention)}


def coref_data(d):
    sentences = [{"tokens": [{"text": word} for word in sentence]} for sentence in d.sentences()]
    return {
        "id": f"{d.key}/part_0",
        "sentences": sentences,
        "coref_chains": spans(d, lambda *span: in_sentence(d, *span)),
    }


def ontonotes(d):
    sentences = [{"part_id": 0, "words": words, "coref_spans": []} for words in d.sentences()]
    for number, cluster in enumerate(d.clusters):
        for span in cluster:
            sentence, first, last = in_sentence(d, *span)
            sentences[sentence]["coref_spans"].append([number, first, last])
    return {"document_id": d.key, "sentences": sentences}


def allennlp(d):
    return {"top_spans": [[0, 0]], "document": d.words, "clusters": spans(d)}


def corenlp(d):
    def mention(first, last):
        sentence, first, last = in_sentence(d, first, last)
        return {"sentNum": sentence + 1, "startIndex": first + 1, "endIndex": last + 2}

    sentences = [{"tokens": [{"word": word} for word in sentence]} for sentence in d.sentences()]
    return {"sentences": sentences, "corefs": {str(n): cluster for n, cluster in enumerate(spans(d, mention))}}


def json_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def s2e(corpus):
    pieces = {d.key: word_pieces(d) for d in corpus}
    lines = [{key: value[2] for key, value in pieces.items()}, {key: value[1] for key, value in pieces.items()}]
    return [("preds.jsonl", json_lines(lines))]


def booknlp(corpus):
    files = []
    for d in corpus:
        tokens = ["paragraph_ID\tsentence_ID\ttoken_ID_within_sentence\ttoken_ID_within_document\tword\tlemma"]
        tokens += [f"0\t{sentence}\t0\t{n}\t{d.words[n]}\tx" for n, sentence in enumerate(sentence_ids(d))]
        entities = ["COREF\tstart_token\tend_token\tprop\tcat\ttext"]
        entities += [
            f"{n}\t{a}\t{b}\tPROP\tPER\t{d.text((a, b))}" for n, cluster in enumerate(d.clusters) for a, b in cluster
        ]
        files += [(f"{d.key}.tokens", "\n".join(tokens).encode()), (f"{d.key}.entities", "\n".join(entities).encode())]
    return files


def docbin(corpus):
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    packed = DocBin()
    for d in corpus:
        doc = Doc(Vocab(), words=list(d.words), sent_starts=[n in d.sentence_starts for n in range(len(d.words))])
        for number, cluster in enumerate(d.clusters, 1):
            doc.spans[f"coref_clusters_{number}"] = [doc[first : last + 1] for first, last in cluster]
            doc.spans[f"coref_head_clusters_{number}"] = [doc[:1]]
        packed.add(doc)
    return [("docs.spacy", packed.to_bytes())]


def one_record_each(write):
    return lambda corpus: [("file", json_lines(map(write, corpus)))]


IN_SENTENCES = (preco, coref_data, ontonotes, corenlp)
RECORD_WRITERS = {
    **{
        write: write.__name__.replace("_", "-")
        for write in (jsonlines, maverick, e2e, wl_coref, allennlp, *IN_SENTENCES)
    },
    **{offsets_only: "jsonlines", spanbert: "e2e", fast_coref: "e2e"},
    **{fastcoref_characters: "fastcoref", fastcoref_words: "fastcoref"},
}
"""Each writer, and the layout that its output should be recognised as."""
