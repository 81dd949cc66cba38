import pytest

from cnercoref_core.resources import ASSETS

RUN = {"dataset": "sample-everyday", "system": "baseline", "mode": "end-to-end"}

pytestmark = pytest.mark.usefixtures("sample_workspace")


def test_the_page_and_the_command_give_one_prompt(open_page, cli):
    app = open_page("improve", RUN)
    printed = cli("augment", "prompt", "--system", "baseline", "--dataset", "sample-everyday").stdout
    assert app.code[0].value == printed.strip()
    assert all(f"- {name}: " in printed for name in app.dataframe[0].value["Class"])


def test_a_reply_is_drafted_corrected_and_counted(open_page, server):
    server.reply("Mrs. Bell was here. She left.")
    app = open_page("improve", RUN)
    app.text_input("improve-endpoint").set_value(server.url)
    app.text_input("improve-model").set_value("tiny")
    app.button("improve-send").click().run()
    assert server.requests[0].body["messages"][0]["content"].strip() == app.code[0].value
    app.button("improve-draft").click().run()
    draft = app.text_area("improve-annotation").value
    assert "# written: model-written by tiny" in draft and "[She]1 left ." in draft

    app.text_area("improve-annotation").set_value("[Ann]a:PER ate [her]a [soup]:FOOD .").run()
    assert app.dataframe[1].value.values.tolist() == [["PER", 2, 2], ["FOOD", 1, 0]]
    app.text_area("improve-annotation").set_value("[Ann ate .").run()
    assert "unclosed bracket" in app.error[0].value and not app.exception


def test_documents_are_selected_from_an_uploaded_pool(open_page):
    app = open_page("improve", RUN)
    app.file_uploader("improve-pool").upload("news.txt", (ASSETS / "sample" / "news.txt").read_bytes())
    app.number_input("improve-budget").set_value(1000)
    app.button("improve-select").click().run()
    chosen = app.dataframe[-1].value
    assert len(chosen) == 3 and chosen["Words"].iloc[-1] <= 1000


@pytest.mark.parametrize("access", ["read-only", "writable"])
def test_a_visitor_from_elsewhere_can_name_no_endpoint_or_model(open_page, access):
    app = open_page("improve", RUN, access=access)
    assert not {"Endpoint", "Model", "Resolver"} & {box.label for box in app.text_input}
    assert "Send the prompt" not in {button.label for button in app.button}
    assert "Write an original English text" in app.code[0].value


def test_compare_opens_on_the_demos_pair_unless_asked_for_another(open_page, monkeypatch):
    pair = {"dataset": "sample-news", "against": "baseline-strings", "system": "baseline", "mode": "end-to-end"}
    monkeypatch.setattr("app.improve.demo.PAIR", pair)
    app = open_page("compare")
    assert {name: app.selectbox(f"pick-{name}").value for name in pair} == pair
    assert open_page("compare", {"mode": "end-to-end"}).selectbox("pick-dataset").value == "sample-fiction"
