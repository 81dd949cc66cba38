"""Highlighted text, colours and exports."""

import csv
import io
from html.parser import HTMLParser

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from cnercoref_core.documents import Document
from cnercoref_core.labeling.clusters import unlabeled
from cnercoref_core.tagging.inventory import CNER_CLASSES
from cnercoref_core.views import exports, highlight
from cnercoref_core.views.colors import class_color
from tests.dashboard_fixtures import HOSTILE

WORDS = tuple(f"w{number}" for number in range(12))
offsets = st.integers(0, len(WORDS) - 1)
spans = st.tuples(offsets, offsets).map(lambda pair: tuple(sorted(pair)))


class Covering(HTMLParser):
    """For each word drawn, the spans whose boxes hold it."""

    def __init__(self, source):
        super().__init__()
        self.open, self.words = [], {}
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.open.append(dict(attrs).get("data-span"))

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, data):
        self.words |= {word: set(self.open) - {None} for word in data.split() if word in WORDS}


@given(st.sets(spans, max_size=8), spans)
def test_each_word_lies_in_exactly_its_mentions_however_they_nest_or_cross(marked, shown):
    drawn = Covering(highlight.passage(Document("d", WORDS), map(highlight.Mark, marked), (shown[0], shown[1] + 1)))
    assert not drawn.open
    assert drawn.words == {
        WORDS[word]: {f"{first}-{last}" for first, last in marked if first <= word <= last}
        for word in range(shown[0], shown[1] + 1)
    }


@given(st.sets(offsets), st.integers(1, 5))
def test_windows_cover_the_document_once_and_stay_small(starts, size):
    windows = highlight.split_windows(Document("d", WORDS, sentence_starts=tuple(sorted(starts))), size)
    assert [word for window in windows for word in range(*window)] == list(range(len(WORDS)))
    assert all(end - start <= 2 * size for start, end in windows)


def test_a_predicted_cluster_takes_the_number_of_its_best_match():
    def clusters(*groups):
        return [unlabeled(tuple((word, word) for word in group)) for group in groups]

    gold = highlight.cluster_marks(clusters([0, 9], [1, 2, 3, 4, 5]))
    predicted = highlight.cluster_marks(clusters([0], [1, 2], [3, 4, 5]), like=gold)
    assert [mark.cluster for mark in predicted] == [None, 3, 3, 2, 2, 2]


def test_every_class_has_a_colour_of_its_own():
    assert len({class_color(name) for name in [*CNER_CLASSES, "UNASSIGNED"]}) == 30


def test_csv_keeps_text_and_numbers_and_disarms_formulas():
    frame = pd.DataFrame({"=name": [*HOSTILE, "@SUM(A1)", " +1", "-2"], "delta": [-1.5, None, 0, 0, 0, 0]})
    header, *rows = csv.reader(io.StringIO(exports.to_csv(frame, "gold:1")))
    assert header == ["'=name", "delta", "Signature"]
    assert [row[0] for row in rows] == [HOSTILE[0], f"'{HOSTILE[1]}", HOSTILE[2], "'@SUM(A1)", "' +1", "'-2"]
    assert [row[1] for row in rows[:2]] == ["-1.5", ""]


def test_latex_keeps_text_as_text():
    frame = pd.DataFrame({"a_b": ["\\input{x}\n50% & $y$", "[1]"], "F1": [-12.345, None], "Gold": [1200, 3]})
    lines = exports.to_latex(frame, "one\ntwo").splitlines()
    assert lines[1:4] == ["% one", "% two", r"\begin{tabular}{lrr}"]
    assert lines[5:9] == [
        r"a\_b & F1 & Gold \\",
        r"\midrule",
        r"\textbackslash{}input\{x\} 50\% \& \$y\$ & $-$12.35 & 1,200 \\",
        r"{[}1] & -- & 3 \\",
    ]


def test_a_line_break_that_is_a_word_can_be_seen():
    assert "↵" in highlight.passage(Document("d", ("\n", "Mr.", "Hale")), [])
