"""A score is either right or withheld: what is forgiven, what is repaired with a warning, and what is refused."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pytest

from cnercoref_core.errors import InputError
from cnercoref_core.formats import decoding, limits, read_corpus
from tests.formats.samples import CLUSTERS, CONLL, CONLLU, INLINE, JSONLINES, SAMPLES, WORDS, only, read


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(data):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        entry = tarfile.TarInfo("./corpus/file")
        entry.size = len(data)
        archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def record(**changes):
    return json.dumps(json.loads(JSONLINES) | changes) + "\n"


WAYS_TO_SAVE = {
    **{
        encoding: lambda text, encoding=encoding: text.encode(encoding)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "comments": lambda text: "# made by hand\n" + text.replace("\n", "\n# checked\n", 3),
    "spaces for tabs": lambda text: text.replace("\t", "   "),
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "trailing tabs": lambda text: text.replace("\n", "\t\n"),
    "indented": lambda text: text.replace("\n", "\n  "),
    "no last newline": str.rstrip,
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "zip": lambda text: zipped({"a/file": text, "__MACOSX/a/._file": b"\0\5", "a/README.md": "See [it]here."}),
    "tar.gz": lambda text: tarred(text.encode()),
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_however_a_file_is_saved_it_reads_the_same(way):
    for layout, text in SAMPLES.items():
        corpus = read(WAYS_TO_SAVE[way](text), name="misnamed.json")
        assert (corpus.layout, corpus.warnings, corpus.documents) == (layout, (), (only(text),))
        assert (corpus.documents[0].words, corpus.documents[0].clusters) == (WORDS, CLUSTERS)


def test_reading_in_blocks_changes_nothing(monkeypatch):
    texts = [text + text.replace("nw/d", "nw/e") for text in SAMPLES.values()]
    whole = [read(text) for text in texts]
    monkeypatch.setattr(decoding, "_BLOCK", 7)
    assert [read(text) for text in texts] == whole
    with pytest.raises(InputError, match="line 13: unclosed"):
        read(CONLL + CONLL.replace("\t7)", "\t-").replace("nw/d", "nw/e"))


@pytest.mark.parametrize(
    "write",
    [
        json.dumps,
        lambda records: json.dumps(records, indent=2),
        lambda records: json.dumps({"documents": records}, indent=2),
        lambda records: "\n".join(json.dumps(each, indent=1) for each in records),
        lambda records: f"```json\n{json.dumps(records, indent=2)}\n```",
        lambda records: json.dumps(records).replace("[4, 4]", '["4", 4.0]'),
        lambda records: "".join(map(json.dumps, records)),
        lambda records: "\n".join("\ufeff" + json.dumps(each) for each in records),
    ],
)
def test_other_shapes_of_json(write):
    lines = JSONLINES + record(doc_key="e")
    assert read(write([json.loads(line) for line in lines.splitlines()])).documents == read(lines).documents


def test_each_kind_of_repair_gets_one_warning_with_a_count_and_an_example():
    clusters = [[[0, 1], None, [4, 4], [4, 4]], [], [[0, 1], [None, None]], [], []]
    corpus = read(record(clusters=clusters))
    assert corpus.documents[0].clusters == CLUSTERS
    assert corpus.warnings == (
        "file: null mentions left out: 2 (first: nw/d_0)",
        "file: repeated spans, each kept in the first cluster that has it: 2 (first: [4, 4] 'She' in nw/d_0)",
        "file: empty clusters left out: 3 (first: nw/d_0)",
    )


REFUSALS = [
    (" \n", "file: the file is empty"),
    ("[]", "holds no document"),
    ("Ann sang. She left [1].", "no known layout.*--format"),
    (b"\x80\x04\x95\0\0", "binary"),
    (gzip.compress(JSONLINES.encode())[:-9], "cannot be unpacked"),
    (JSONLINES + record(doc_key="e")[:-9], "line 2: broken JSON"),
    (JSONLINES[:-3] + "\n" + JSONLINES, "line 1: broken JSON"),
    (json.dumps(json.loads(JSONLINES), indent=1).replace('"Lee",', '"Lee"'), "line 7: broken JSON"),
    (str(json.loads(JSONLINES)), "json.dumps"),
    ('{"score": 3}', "no known layout"),
    ('{"d": [[[0, 1]]]}', "exactly two lines"),
    ('{"d": [], "d": []}\n{"d": []}', "'d' is repeated"),
    ('{"doc_key": "d", "sentences": [["a"]]}', '"clusters" is missing'),
    (record(clusters=[[[4, 1]]]), "line 1, document 'nw/d_0': the mention .4, 1. is reversed"),
    (record(clusters=[[[4, 9]]]), "outside the text of 7 words"),
    (record(clusters=[[[-1, 0]]]), "outside the text"),
    (record(clusters=[[[4, 7]]]), "--format jsonlines:exclusive"),
    (record(clusters=[[[0, 0, 1]]]), "must be 2 numbers"),
    (record(clusters=[[0, 1]]), "must be a list"),
    (record(clusters=[[[0, 1.5]]]), "whole number"),
    (record(clusters=[[[False, True]]]), "whole number"),
    (record(sentences=["Zoë Lee sang .", "She left ."]), "list of its words"),
    (record(predicted_clusters=[]) + record(doc_key="e"), 'line 2: "predicted_clusters" is missing'),
    ('{"cased_words": ["a"], "span_clusters": [[[0, 0]]]}', "--format wl-coref:inclusive"),
    ('{"text": "Ann Lee sang . She", "clusters": [[[0, 6], [15, 17]]]}', "--format fastcoref:inclusive"),
    ('{"sentences": [["a"]], "mention_clusters": [[[1, 0, 1]]]}', "outside the text of 1 sentences"),
    ('{"text": "So Ann sang", "clusters": [[[0, 2]]], "clusters_strings": [["Ann"]]}', "as the system read it"),
    (JSONLINES + record(doc_key="nw/d"), "line 2: the document id 'nw/d' is repeated .first at file, line 1"),
    (CONLL + CONLL, "line 12: the document id"),
    (CONLL.replace("\t7)", "\t-"), "line 2: unclosed bracket"),
    (CONLL.replace("\t(7\n", "\t-\n"), "line 3: .* closes, but none is open"),
    (CONLL.replace("\t(7)", "\t7"), "line 7: the last column holds '7'"),
    (CONLL.replace("\t(7\n", "\n"), "line 2: the last column holds"),
    (CONLL.replace("\n\n", "\nEpoch 3 is done now\n", 1), "line 6: .* unlike the other rows"),
    (CONLL + "nw/d 0 0 word -\n", "line 12: .* outside any document"),
    (CONLLU.replace("Entity=e1)", "_"), "line 6: unclosed bracket"),
    (CONLLU.replace("Entity=e1)", "Entity=e1"), "line 7: .* not a run of brackets"),
    (CONLLU.replace("3\tsang", "4\tsang"), "line 8: word 4 stands where word 3"),
    (CONLLU.replace("\tflat\t_", ""), "line 7: .* not a CoNLL-U row"),
    (CONLLU.replace("(e1-person-1)", "(e1[1/2]-person-1)"), "lacks its last part"),
    (INLINE.replace("Lee]zoe", "Lee"), "line 2: unclosed bracket"),
    (INLINE.replace("[She", "She"), "line 3: a . closes no mention"),
    ("COREF\tstart_token\tend_token\n1\t0\t0\n", "NAME.entities and NAME.tokens together"),
]


@pytest.mark.parametrize(("content", "message"), REFUSALS, ids=[message for _, message in REFUSALS])
def test_refusals_name_the_place_and_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content, role="predicted")


@pytest.mark.parametrize("stated", ["conll2012", "conllu", "jsonlines", "inline", "preco", "s2e", "booknlp", "docbin"])
def test_stating_the_wrong_layout_is_refused(stated):
    for layout, text in SAMPLES.items():
        if layout != stated:
            with pytest.raises(InputError):
                read(text, role="predicted", layout=stated)


def test_a_wrong_format_is_named_as_the_likely_cause():
    with pytest.raises(InputError, match="looks like json, not conllu"):
        read(JSONLINES, layout="conllu")


@pytest.mark.parametrize("stated", ["csv", "jsonlines:open", "conll2012:exclusive"])
def test_an_unknown_format_is_refused(stated):
    with pytest.raises(InputError, match="format"):
        read(JSONLINES, layout=stated)


@pytest.mark.parametrize(
    ("limit", "value", "content", "message"),
    [
        ("MAX_BYTES", 100, JSONLINES, "MiB of input"),
        ("MAX_BYTES", 1000, gzip.compress(b" " * 2000), "MiB of input"),
        ("MAX_BYTES", 1000, zipped({"a": " " * 600, "b": " " * 600}), "MiB of input"),
        ("RATIO_APPLIES_FROM", 1000, gzip.compress(b" " * 2_000_000), "500 unpacked bytes"),
        ("RATIO_APPLIES_FROM", 1000, zipped({"a": " " * 2_000_000}), "500 unpacked bytes"),
        ("MAX_ARCHIVE_DEPTH", 1, gzip.compress(gzip.compress(b"{}")), "nested archives"),
        ("MAX_FILES", 1, zipped({"a": JSONLINES, "b": JSONLINES}), "1 files"),
        ("MAX_LINE_BYTES", 50, json.dumps(json.loads(JSONLINES), indent=1), "one line or JSON value"),
        ("MAX_DOCUMENTS", 1, JSONLINES + record(doc_key="e"), "1 documents"),
        ("MAX_WORDS", 10, JSONLINES + record(doc_key="e"), "10 words in all"),
        *(("MAX_DOCUMENT_WORDS", 5, text, "5 words in one document") for text in SAMPLES.values()),
        ("MAX_DOCUMENT_WORDS", 5, '{"clusters": [[[0, 99]]]}', "5 words in one document"),
        ("MAX_NESTING", 500, '{"clusters": ' + "[" * 100_000, "levels of nesting"),
        ("MAX_NESTING", 500, "# doc: d\n" + "[" * 501, "levels of nesting"),
        ("MAX_NESTING", 500, CONLL.replace("(7\n", "(7" * 501 + "\n"), "levels of nesting"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isupper() else "",
)
def test_limits_are_named(monkeypatch, limit, value, content, message):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=f"over the limit of .*{message}"):
        read(content)


def test_a_large_packed_file_is_measured_and_then_read(monkeypatch):
    monkeypatch.setattr(limits, "RATIO_APPLIES_FROM", 10)
    assert only(gzip.compress(CONLL.encode())) == only(CONLL)


@pytest.fixture
def folder(tmp_path):
    corpus = tmp_path / "corpus"
    (corpus / "deeper").mkdir(parents=True)
    (corpus / "a.conll").write_text(CONLL.replace("nw/d", "a") + CONLL.replace("(nw/d); part 000", "(a); part 001"))
    (corpus / "deeper" / "b.jsonl").write_text(record(doc_key="b_0") + record(doc_key="c_0"))
    (corpus / ".DS_Store").write_bytes(b"\0\1")
    (corpus / "train.log").write_text("Epoch 1 [====]100")
    return corpus


def test_a_folder_skips_stray_files_but_not_broken_data(folder):
    corpus = read_corpus(folder)
    assert [d.key for d in corpus] == ["a_0", "a_1", "b_0", "c_0"]
    assert ["train.log" in warning for warning in corpus.warnings] == [True]
    (folder / "d.conll").touch()
    with pytest.raises(InputError, match=r"d\.conll: the file is empty"):
        read_corpus(folder)


@pytest.mark.parametrize(
    ("listed", "kept"),
    [
        ("a", ["a_0", "a_1"]),
        ("a_0", ["a_0"]),
        ("a_1\nc", ["a_1", "c_0"]),
        ("\ufeff# test\r\na.conll\r\n", ["a_0", "a_1"]),
    ],
)
def test_a_split_keeps_the_documents_listed(folder, listed, kept):
    (split := folder.parent / "split.txt").write_text(listed)
    for role in ("gold", "predicted"):
        assert [d.key for d in read_corpus(folder, role=role, split=split)] == kept


def test_a_split_reports_what_it_cannot_find(folder):
    assert "not found: 1 (first: z)" in read_corpus(folder, split=["a", "z"]).warnings[-1]
    with pytest.raises(InputError, match="none of the documents"):
        read_corpus(folder, split=["z"])
    with pytest.raises(InputError, match="no such file"):
        read_corpus(folder, split=folder / "absent.txt")
