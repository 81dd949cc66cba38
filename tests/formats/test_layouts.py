"""What each layout holds beside its clusters, and the traps in each."""

import json

import pytest

from cnercoref_core.documents import Document
from cnercoref_core.formats import canonical_key, holds_both, read_corpus, read_records
from cnercoref_core.formats.inline import format_inline, parse_inline
from cnercoref_core.formats.plain_text import read_text
from tests.formats.samples import CLUSTERS, CONLL, CONLLU, JSONLINES, WORDS, grouping, only, read


def conll(*rows, header="#begin document (d); part 0"):
    return "\n".join([header, *rows, "#end document"])


def conllu(*rows):
    cells = [f"{number}\tw\t_\t_\t_\t_\t_\t_\t_\t{f'Entity={entity}' if entity else '_'}" for number, entity in rows]
    return "\n".join(["# newdoc id = d", *cells])


def test_conll2012_gives_trees_speakers_and_genre():
    document = only(CONLL)
    assert (document.key, document.genre, document.sentence_starts) == ("nw/d", "nw", (0, 4))
    assert document.speakers == ("Sam",) * 4 + ("",) * 3
    assert document.parses == (
        "(TOP (S (NP (NNP Zoë) (NNP Lee)) (VP (VBD sang)) (. .)))",
        "(TOP (S (NP (PRP She)) (VP (VBD left)) (. .)))",
    )


def test_each_part_is_a_document():
    assert [d.key for d in read(CONLL + CONLL.replace("part 000", "part 001"))] == ["nw/d_0", "nw/d_1"]


@pytest.mark.parametrize("strip", [False, True])
def test_an_empty_last_column_may_be_stripped(strip):
    rows = ["d\t0\t0\t(\t_\t_\t", "d\t0\t1\t#\t_\t_\t(3)", "d\t0\t2\t(1)\t_\t_\t"]
    document = only(conll(*(row.strip() if strip else row for row in rows)))
    assert (document.words, document.clusters) == (("(", "#", "(1)"), (((1, 1),),))


def test_three_columns_with_typed_ids_and_no_name():
    rows = ["0\tSea\t(abstract-2(substance-3-Sea_salt", "1\tsalt\tsubstance-3-Sea_salt)", "2\tuse\tabstract-2)"]
    document = only(conll(*rows, header="# begin document "), name="out/GUM_whow_salt.conll")
    assert (document.key, document.genre) == ("GUM_whow_salt", "whow")
    assert document.clusters == (((0, 2),), ((0, 1),))
    assert document.entity_types == ((0, 1, "substance"), (0, 2, "abstract"))


@pytest.mark.parametrize(
    "rows", [("d (1", "d 1)", "d -"), ("d 0 0 (1", "d 0 1 1)"), ("d 0 (1", "d 1 1)"), ("(1", "1)")]
)
def test_columns_without_words(rows):
    document = only(conll(*rows))
    assert (document.words, document.clusters) == ((), (((0, 1),),))


def test_a_word_between_tabs_may_hold_spaces():
    assert only(conll("d\t0\t0\tNew York\t(1)", "d\t0\t1\t10\u00a0000\t-")).words == ("New York", "10\u00a0000")


def test_rows_without_headers_are_grouped_by_their_first_columns():
    corpus = read("a 0 0 Ann (1)\n\na 0 0 She (1)\n\nb 0 0 Bob (1)\n")
    assert {d.key: d.clusters for d in corpus} == {"a": (((0, 0), (1, 1)),), "b": (((0, 0),),)}


def test_the_cluster_whose_id_appears_first_keeps_a_repeated_span():
    corpus = read(conll("d 0 0 a (9)", "d 0 1 b (1)|(9)", "d 0 2 c (1)"))
    assert corpus.documents[0].clusters == (((0, 0), (1, 1)), ((2, 2),))
    assert "repeated spans" in corpus.warnings[0]


def test_conllu_gives_trees_speakers_genre_and_types():
    document = only(CONLLU)
    assert document.syntax.parents == (2, 0, -1, 2, 5, -1, 5)
    assert (document.syntax.upos[4], document.syntax.xpos[4], document.syntax.relations[4]) == ("PRON", "PRP", "nsubj")
    assert (document.genre, document.speakers) == ("news", ("Sam",) * 4 + ("",) * 3)
    assert document.entity_types == ((0, 1, "person"), (4, 4, "person"))


def test_zero_mentions_are_left_out_and_empty_nodes_trimmed():
    corpus = read(conllu((1, "(e1)"), (1.1, "(e1)"), (1.2, "(e2"), (2, ""), (2.1, "e2)"), (3, "")))
    assert corpus.documents[0].clusters == (((0, 0),), ((1, 1),))
    assert ["zero mentions" in warning and ": 1 (" in warning for warning in corpus.warnings] == [True]


def test_a_discontinuous_mention_is_one_mention():
    corpus = read(conllu((1, "(e5[1/2]-thing-1"), (2, "e5[1/2])"), (3, ""), (4, "(e5[2/2]-thing-1)"), (5, "(e5)")))
    assert corpus.documents[0].clusters == (((0, 3), (4, 4)),)
    assert "discontinuous" in corpus.warnings[0]


@pytest.mark.parametrize("header", ["", "# global.Entity = entity-GRP-identity\n"])
def test_the_type_may_come_before_the_cluster(header):
    document = only(header + conllu((1, "(person-1"), (2, "person-1)"), (3, "(person-2)")))
    assert document.clusters == (((0, 1),), ((2, 2),))
    assert document.entity_types == ((0, 1, "person"), (2, 2, "person"))


def test_a_file_with_both_sides_gives_the_one_asked_for(tmp_path):
    both, one = tmp_path / "both", tmp_path / "one"
    both.write_text(json.dumps(json.loads(JSONLINES) | {"predicted_clusters": [[[2, 2]]]}))
    one.write_text(JSONLINES)
    assert (holds_both(both), holds_both(one)) == (True, False)
    assert read_corpus(both).documents[0].clusters == CLUSTERS
    for layout in (None, "jsonlines"):
        assert read_corpus(both, role="predicted", layout=layout).documents[0].clusters == (((2, 2),),)


def test_a_paragraph_break_counts_as_a_sentence_in_preco():
    record = {"id": "d", "sentences": [["Ann"], [" "], ["She"]], "mention_clusters": [[[0, 0, 1], [2, 0, 1]]]}
    document = only(json.dumps(record))
    assert [document.text(span) for span in document.mentions] == ["Ann", "She"]


def test_a_hub_ontonotes_row_holds_all_parts():
    sentences = [{"part_id": part, "words": ["a", "b"], "coref_spans": [[7, part, part]]} for part in (0, 0, 1)]
    corpus = read(json.dumps({"document_id": "bc/x", "sentences": sentences}))
    assert {d.key: d.clusters for d in corpus} == {"bc/x_0": (((0, 0), (2, 2)),), "bc/x_1": (((1, 1),),)}


def test_raw_text_with_character_offsets_is_tokenised_when_it_is_the_gold():
    document = only(json.dumps({"text": "Zoë Lee sang. She left.", "clusters": [[[0, 7], [14, 17]]]}))
    assert (document.words, document.clusters, document.sentence_starts) == (WORDS, CLUSTERS, (0, 4))


def test_records_may_hold_arrays_and_tuples():
    import numpy as np

    record = {
        "doc_key": np.int64(3),
        "tokens": np.array(WORDS),
        "clusters": [np.array(CLUSTERS[0]), ((2, np.int32(2)),)],
    }
    corpus = read_records([record, Document("e", clusters=CLUSTERS)])
    assert {d.key: d.clusters for d in corpus} == {"3": (*CLUSTERS, ((2, 2),)), "e": CLUSTERS}


def test_the_spellings_of_one_id():
    for name in ("d", "nw/chtb_0009", "book_1342"):
        first = [name, f"{name}_0", f"{name}/part_0", f"({name}); part 000", f"({name}); part 0"]
        second = [f"{name}_1", f"{name}/part_1", f"({name}); part 001"]
        assert len(set(map(canonical_key, first))) == len(set(map(canonical_key, second))) == 1
        assert canonical_key(first[0]) != canonical_key(second[0])


def test_inline_notation():
    text = "# doc: pets\n# genre: tale\n# by: a model\n# A remark.\n"
    text += "[[her]ann dog]rex:ANIMAL ate [figs]:FOOD .\n\\# \\[ [it]rex\n"
    (document,) = parse_inline(text, "pets.txt")
    assert (document.key, document.genre, document.metadata) == ("pets", "tale", {"by": "a model"})
    assert document.sentences() == [("her", "dog", "ate", "figs", "."), ("#", "[", "it")]
    assert grouping(document) == {((0, 1), (7, 7)), ((0, 0),), ((3, 3),)}
    assert document.entity_types == ((0, 1, "ANIMAL"), (3, 3, "FOOD"), (7, 7, "ANIMAL"))
    assert parse_inline(format_inline(document), "again") == [document]


def test_plain_text_is_cut_into_words_and_sentences():
    document = read_text('A Title\n\nDr. Lee didn\'t\nsing. "Why?" she asked.', "d")
    assert [" ".join(sentence) for sentence in document.sentences()][:2] == ["A Title", "Dr. Lee did n't sing ."]
    assert document.sentences()[2][:2] == ('"', "Why")


def test_mentions_that_booknlp_left_unlinked_are_not_one_cluster(tmp_path):
    tokens = "".join(f"0\t{number}\t{word}\n" for number, word in enumerate(WORDS))
    (tmp_path / "d.tokens").write_text(f"sentence_ID\ttoken_ID_within_document\tword\n{tokens}")
    (tmp_path / "d.entities").write_text("COREF\tstart_token\tend_token\n3\t0\t1\n-1\t2\t2\n3\t4\t4\n-1\t5\t5\n")
    assert sorted(read_corpus(tmp_path).documents[0].clusters) == [((0, 1), (4, 4)), ((2, 2),), ((5, 5),)]


def test_corenlp_names_a_document_after_its_text_file():
    record = {"docId": "d.txt", "sentences": [{"tokens": [{"word": "Ann"}]}], "corefs": {}}
    assert read_records([record]).documents[0].key == "d"
