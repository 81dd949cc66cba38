"""Pages run without a browser, through the real entry script, on a real workspace."""

import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from cnercoref_core.documents import Corpus, Document
from cnercoref_core.resources import ROOT

HOSTILE = (
    "<img src=x onerror=window.injected=1>",
    "=1+1 **b** [l](x) :red[r] $m$ `c`",
    "'; DROP TABLE runs; --\" </script><b>\\input{x} %{y}",
)


@pytest.fixture(scope="session")
def sample_template(tmp_path_factory):
    directory = tmp_path_factory.mktemp("sample")
    subprocess.run([sys.executable, "-m", "cnercoref_core", "demo", "--workspace", directory], check=True)
    return directory


@pytest.fixture
def sample_workspace(sample_template, tmp_path, monkeypatch):
    """A workspace of the test's own, as `cnercoref demo` fills it, and now the default one."""
    directory = shutil.copytree(sample_template, tmp_path / "sample-workspace")
    monkeypatch.setenv("CNERCOREF_WORKSPACE", str(directory))
    return directory


def story(number, genre):
    """A person and an animal, each mentioned three times: three mentions and three links a class."""
    words = f"Ann{number} fed Rex{number} . She called it . It bit her .".split()
    person, animal = ((0, 0), (4, 4), (10, 10)), ((2, 2), (6, 6), (8, 8))
    types = tuple((*span, label) for label, spans in (("PER", person), ("ANIMAL", animal)) for span in spans)
    return Document(f"story{number}", tuple(words), (person, animal), (0, 4, 8), genre=genre, entity_types=types)


def store(directory, name, documents, systems, tagger="gold", **settings):
    """`systems` maps a name to a function from a gold document to its predicted clusters."""
    from cnercoref_core.workspace import Workspace, adding

    workspace = Workspace(directory)
    draft = adding.draft_dataset(workspace, name, Corpus(tuple(documents)), tagger=tagger, singletons="keep")
    predictions = {
        system: Corpus(tuple(Document(one.key, clusters=predict(one)) for one in documents))
        for system, predict in systems.items()
    }
    settings = {"mode": "end-to-end"} | settings
    adding.add(
        workspace, draft, [adding.draft_run(name, found, system, **settings) for system, found in predictions.items()]
    )


def finds(animal_mentions):
    """A system that finds the person, and the first few mentions of the animal."""
    return lambda document: tuple(filter(None, (document.clusters[0], document.clusters[1][:animal_mentions])))


@pytest.fixture(scope="session")
def story_template(tmp_path_factory):
    directory = tmp_path_factory.mktemp("stories")
    stories = [story(number, "fable" if number < 4 else "tale") for number in range(12)]
    for name, found in (("farm", (3, 2, 0)), ("zoo", (2, 0, 0))):
        systems = {system: finds(count) for system, count in zip(("step10", "step2", "step1"), found, strict=True)}
        store(directory, name, stories, systems, trained_on="farm")
    store(directory, "farm", stories, {"step2": finds(3)}, trained_on="farm", mode="gold-mentions")
    return directory


@pytest.fixture
def story_workspace(story_template, tmp_path, monkeypatch):
    """Scores that can be worked out by hand, on two datasets of 12 stories. All systems were trained on `farm`.

    Of each animal's three mentions, step1, step2 and step10 find 0, 2 and 3 on `farm`, and 0, 0 and 2 on `zoo`.
    """
    directory = shutil.copytree(story_template, tmp_path / "story-workspace")
    monkeypatch.setenv("CNERCOREF_WORKSPACE", str(directory))
    return directory


@pytest.fixture
def hostile_workspace(tmp_path, monkeypatch):
    """Markup, Markdown, quotes and formulas in every word, id, genre, class and name."""
    directory = tmp_path / "hostile-workspace"
    documents = [
        replace(
            plain := story(number, text),
            key=text,
            words=tuple(HOSTILE[(number + place) % 3] for place in range(len(plain.words))),
            entity_types=tuple((first, last, HOSTILE[label == "PER"]) for first, last, label in plain.entity_types),
        )
        for number, text in enumerate(HOSTILE)
    ]
    for name in HOSTILE[:2]:
        store(
            directory,
            name,
            documents,
            {text: finds(count) for count, text in enumerate(HOSTILE)},
            trained_on=HOSTILE[0],
        )
    monkeypatch.setenv("CNERCOREF_WORKSPACE", str(directory))
    return directory


@pytest.fixture
def open_page(monkeypatch):
    """Draw a page on the default workspace, with these values in the URL, and return its AppTest."""
    from streamlit.testing.v1 import AppTest
    from streamlit.util import calc_hash

    def draw(page, values=None, access="local"):
        monkeypatch.setenv("CNERCOREF_ACCESS", access)
        app = AppTest.from_file(str(ROOT / "app" / "main.py"), default_timeout=120)
        app.query_params.update(values or {})
        # `switch_page` finds only pages that lie beside the entry script.
        app._page_hash = calc_hash(page)
        app.run()
        assert not app.exception, app.exception
        assert app.title[0].value == page.title()
        return app

    return draw
