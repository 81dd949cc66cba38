"""The pages on a real workspace, against scores worked out by hand (see `story_workspace`)."""

import os
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest

from cnercoref_core.workspace import Workspace
from tests.dashboard.reading_pages import bars, charts, shown_html
from tests.dashboard_fixtures import finds, store, story

PAGES = ("overview", "classes", "domains", "errors", "compare")
STEP2 = {"dataset": "farm", "system": "step2"}


def texts(elements):
    return " ".join(element.value for element in elements)


def url(app):
    return {name: value if isinstance(value, str) else value[0] for name, value in app.query_params.items()}


@pytest.mark.parametrize("page", PAGES)
def test_an_empty_workspace_says_what_to_do(open_page, page):
    assert "cnercoref demo" in open_page(page).info[0].value


def test_the_sample_fills_every_page_and_is_signed(sample_workspace, open_page):
    for page in PAGES:
        app = open_page(page)
        assert not app.error and not app.info
        assert "tagger:builtin" in texts(app.get("text"))
    statuses = shown_html(open_page("overview")).with_class("status")
    assert 3 <= len(statuses) <= 5
    assert {status["class"] for status in statuses} == {"status descriptive"}


def test_overview_marks_in_domain_cells_and_keeps_modes_apart(story_workspace, open_page):
    page = shown_html(open_page("overview", STEP2))
    assert len(page.with_class("home")) == 3 * 3
    assert "90.00" in page.text  # Macro Mention F1: PER 100, ANIMAL 80.
    given = shown_html(open_page("overview", STEP2 | {"mode": "gold-mentions"}))
    assert "Macro Link F1" in given.text
    assert "Macro Mention F1" not in given.text and "step10" not in given.text


def test_every_finding_leads_to_a_page_with_evidence(story_workspace, open_page):
    links = shown_html(open_page("overview", STEP2)).links[:5]
    assert len({link.partition("?")[0] for link in links}) == 5
    for link in links:
        page, _, query = link.partition("?")
        app = open_page(page, dict(parse_qsl(query)))
        assert not app.error and not app.info
        assert app.selectbox("pick-system").value == "step2"


def test_classes_draws_both_metrics_with_intervals(story_workspace, open_page):
    mention, link = charts(open_page("classes", STEP2))
    assert bars(mention, "Mention F1") == pytest.approx(
        {"ANIMAL": 80, "PER": 100, "UNASSIGNED": None, "all": 2000 / 22}
    )
    assert bars(link, "Link F1")["ANIMAL"] == pytest.approx(50)
    assert "end-to-end" in link["layout"]["xaxis"]["title"]["text"]
    assert "95% interval" in [trace.get("name") for trace in mention["data"]]
    assert "Animals other than people" in mention["data"][0]["hovertext"][0]


def test_classes_filters_by_form_and_genre(story_workspace, open_page):
    app = open_page("classes", STEP2 | {"form": "pronoun"})
    assert bars(charts(app)[0], "Mention F1")["ANIMAL"] == pytest.approx(200 / 3)
    app.selectbox("pick-genre").select("fable").run()
    assert app.metric[1].value == "4"
    assert "95% interval" not in [trace.get("name") for trace in charts(app)[0]["data"]]
    assert "† 8" in charts(app)[0]["data"][-1]["text"]
    assert "part-of-" in texts(app.get("text"))
    assert url(app)["genre"] == "fable"


def test_mention_f1_is_not_drawn_for_given_mentions(story_workspace, open_page):
    (link,) = charts(open_page("classes", STEP2 | {"mode": "gold-mentions"}))
    assert link["layout"]["xaxis"]["title"]["text"] == "Link F1 (gold-mentions)"


def test_the_selection_survives_a_change_of_page_and_nonsense_gives_way(story_workspace, open_page):
    app = open_page("errors", {"dataset": "zoo", "system": "step2", "page": "-3", "mode": "x", "class": "<b>"})
    assert url(app) == {"dataset": "zoo", "system": "step2", "mode": "end-to-end"}
    app.query_params.clear()  # As the navigation bar does.
    app.run()
    assert url(app)["dataset"] == app.selectbox("pick-dataset").value == "zoo"


def test_a_document_shown_by_default_filters_no_other_page(story_workspace, open_page):
    app = open_page("errors", {"view": "document"})
    assert app.selectbox("pick-doc").value == "story0"
    assert open_page("classes", url(app)).metric[1].value == "12"


def test_domains_sets_in_domain_against_the_rest(story_workspace, open_page):
    (sides,) = charts(open_page("domains", STEP2))
    assert bars(sides, "step2, in") == pytest.approx({"ANIMAL": 80, "PER": 100})
    assert bars(sides, "step2, out") == pytest.approx({"ANIMAL": 0, "PER": 100})
    assert [line["x0"] for line in sides["layout"]["shapes"]] == pytest.approx([90, 50])
    gap, support = charts(open_page("domains", STEP2 | {"view": "gap", "metric": "link"}))
    assert gap["data"][0]["x"] == pytest.approx([-50, 0])
    assert support["data"][0]["y"] == [0, 100]
    (distribution,) = charts(open_page("domains", {"view": "distribution"}))
    assert [trace["x"] for trace in distribution["data"]] == [[50, 50, 0]] * 2


def test_errors_are_filtered_searched_and_paged(story_workspace, open_page):
    app = open_page("errors", STEP2)
    assert "**12** missed mentions · **0** spurious mentions · **12** missing links" in texts(app.markdown)
    app.number_input("pick-page").set_value(3).run()
    assert len(shown_html(app).with_class("card")) == 4
    app.selectbox("pick-kind").select("missed mention").run()
    assert app.number_input("pick-page").value == 1
    assert shown_html(app).text.count("Missed mention: “It”") == 10
    app.text_input("pick-search").input("rex").run()
    assert "Nothing matches" in app.info[0].value


def test_a_long_document_opens_at_the_part_that_holds_the_error(open_page):
    short = story(0, "")
    clusters = tuple(tuple((12 * n + a, 12 * n + b) for n in range(200) for a, b in one) for one in short.clusters)
    long = replace(short, words=short.words * 200, clusters=clusters, sentence_starts=tuple(range(0, 2400, 4)))
    store(os.environ["CNERCOREF_WORKSPACE"], "novel", [long], {"nearly": finds(599)})
    (link,) = shown_html(open_page("errors", {"kind": "missed mention"})).links
    app = open_page("errors", dict(parse_qsl(link.partition("?")[2])))
    assert app.number_input("pick-part").value == 6
    assert [mark["data-span"] for mark in shown_html(app).with_class("lit")] == ["2396-2396"]
    assert len(shown_html(app).with_class("mention")) < 500


def test_compare_gives_verdicts_on_one_dataset_and_out_of_domain(story_workspace, open_page):
    app = open_page("compare", STEP2 | {"against": "step10"})
    table = app.dataframe[0].value.set_index("Class")
    assert table.loc["ANIMAL", ["A", "B", "B − A", "Verdict"]].tolist() == pytest.approx([100, 80, -20, "worse"])
    assert table.loc["PER", "Verdict"] == "could be noise"
    away = open_page("compare", STEP2 | {"against": "step10", "scope": "away"})
    assert away.dataframe[0].value.set_index("Class").loc["ANIMAL", "B − A"] == pytest.approx(-80)


def test_compare_shows_what_changed_and_the_same_passage(story_workspace, open_page):
    chosen = STEP2 | {"against": "step1", "kind": "mentions"}
    app = open_page("compare", chosen | {"view": "changes"})
    assert "fixed **24** of A's mistakes, and made **0** new" in texts(app.markdown)
    assert "Missed mention: “Rex0”" in shown_html(app).text
    passage = shown_html(open_page("compare", chosen | {"view": "document"})).text
    assert "A: step1" in passage and "B: step2" in passage
    assert passage.count("missed by A") == 2


def test_curves_follow_the_checkpoints_numbers(story_workspace, open_page):
    app = open_page("compare", STEP2 | {"view": "curves"})
    table = app.dataframe[0].value
    animal = table[table["Class"] == "ANIMAL"]
    assert animal["Checkpoint"].tolist() == ["step1", "step2", "step10"]
    assert animal["F1"].tolist() == pytest.approx([0, 80, 100])
    assert "No checkpoint" in app.multiselect("pick-checkpoints").set_value([]).run().info[0].value


def test_a_correction_shows_at_the_next_draw(story_workspace, open_page):
    app = open_page("classes", STEP2 | {"form": "name"})
    Workspace(story_workspace).set_corrections("farm", {"story0": {(2, 2): "FOOD"}})
    assert bars(charts(app.run())[0], "Mention F1")["FOOD"] == 100


@pytest.mark.parametrize("page", PAGES)
def test_files_without_words_or_classes_break_no_page(open_page, page):
    bare = [replace(story(0, ""), words=(), sentence_starts=(), entity_types=())]
    store(os.environ["CNERCOREF_WORKSPACE"], "bare", bare, {"a": finds(1), "b": finds(2)}, tagger="none")
    for view in ("", "changes", "document") if page in ("errors", "compare") else ("",):
        app = open_page(page, {"view": view})
        assert not app.error
        assert app.info or "CoNLL F1" in shown_html(app).text or "no words" in shown_html(app).text
