"""From a run's weak classes to training data for them."""

import pandas as pd
import streamlit as st

from app import pickers, queries, selection, widgets
from app.improve import demo, pool, writing
from cnercoref_core.api.augmentation import Needs, needs_of_run
from cnercoref_core.augmentation import DEFAULT_TOP, DEFAULT_WORDS
from cnercoref_core.augmentation.prompt import write_prompt
from cnercoref_core.augmentation.weak import deciding_scores
from cnercoref_core.errors import InputError
from cnercoref_core.workspace import Run


@queries.cached
def needs_of(run: Run) -> Needs:
    return needs_of_run(queries.workspace(), run, DEFAULT_TOP)


def show_weak_classes(needs: Needs) -> None:
    f1 = f"{deciding_scores(needs.scores)[0]} F1"
    widgets.section("Weak classes", f"{f1} at or below the micro average. One that training seldom showed weighs more.")
    frame = pd.DataFrame(needs.weak, columns=["Class", f1, "Gold", "In training", "Weight"]).dropna(axis="columns")
    widgets.table(frame, "weak-classes", percent=[f1], signature=needs.scores.signature)
    st.caption(
        widgets.plain(f"{needs.note} Choose classes on a dev split if you will report a gain on the test split.")
    )


def show_prompt(needs: Needs) -> str:
    widgets.section("Prompt", "For any language model. Each use of it gives one document.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        words = st.number_input("Words", 1, value=DEFAULT_WORDS, step=250, width=130, key="improve-words")
        style = st.text_input("Style", placeholder="such as: a Victorian novel", key="improve-style")
        annotated = st.checkbox("Ask for the annotation too", key="improve-annotated")
    prompt = write_prompt(needs.weak, words=words, style=style, excerpt=needs.excerpt, annotated=annotated)
    st.code(prompt, language=None, wrap_lines=True, height=360)
    return prompt


widgets.heading("Improve", "Which classes need more training data, and two ways to get it.")
with st.container(horizontal=True, vertical_alignment="bottom"):
    run = pickers.run()
    selection.link("compare", "After retraining, compare before and after →")
    if demo.is_stored():
        selection.link("compare", "See what three documents did →", demo.PAIR)
scores = queries.scores(run)
widgets.signature_line(scores.signature)
widgets.warnings(scores.warnings)
needs, prompt = None, ""
try:
    needs = needs_of(run)
except InputError as error:
    widgets.empty_state("There is no prompt for this run.", widgets.plain(error))
if needs:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        show_weak_classes(needs)
    with right:
        prompt = show_prompt(needs)

write, select = st.tabs(["Write new documents", "Select from documents you have"])
with write:
    writing.show(prompt, queries.workspace().dataset(run.dataset).tagger)
with select:
    if needs:
        pool.show(needs)
    else:
        widgets.empty_state("Selection needs weak classes.", "Choose another run above.")
