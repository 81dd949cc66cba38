"""From a prompt to checked training files. The texts live in the session, and nothing is stored."""

import pandas as pd
import streamlit as st

from app import access, queries, widgets
from cnercoref_core.api.augmentation import add_classes, prepare
from cnercoref_core.api.inputs import Options
from cnercoref_core.augmentation import DEFAULT_TIMEOUT
from cnercoref_core.augmentation.annotation import class_counts
from cnercoref_core.augmentation.chat import KEY_VARIABLE, ChatEndpoint
from cnercoref_core.augmentation.drafts import is_annotated, pre_annotate, reply_as_file
from cnercoref_core.augmentation.export import training_files, zipped
from cnercoref_core.errors import InputError
from cnercoref_core.formats import read_files
from cnercoref_core.formats.inline import format_inline
from cnercoref_core.resolvers.loading import load_resolver
from cnercoref_core.resources import ASSETS

_EXAMPLE = ASSETS / "augmentation" / "documents.txt"
_NOTATION = "# doc: my-story\n# written: by me\n# labelled: by me\n[[Her]ann dog]rex:ANIMAL barked at [Ann]ann:PER ."


def show(prompt: str, dataset_tagger: str) -> None:
    # A plain dictionary outlives the widgets, so a visit to another page loses no text.
    texts = st.session_state.setdefault("improve texts", {"text": "", "annotation": ""})
    tagger = "none" if access.read_only() else "cner" if dataset_tagger == "cner" else "builtin"
    options = Options(tagger=tagger, workspace=queries.workspace().directory)
    left, right = st.columns(2, gap="medium")
    with left:
        widgets.section("Text", "Paste a model's reply, or your own prose, and draft its annotation.")
        text_box = st.container()
        if not access.read_only():
            _offer_draft(texts, options)
        if access.local():
            _offer_generation(texts, prompt)
        else:
            st.caption("This server contacts no model. `cnercoref augment generate` does, from your own machine.")
        with text_box:
            _text_box(texts, "text", "Plain text", disabled=access.read_only())
    with right:
        widgets.section("Annotation", "Correct it here. A mention is [words]id, and a class follows a colon.")
        _text_box(texts, "annotation", _NOTATION)
        example = _EXAMPLE.read_text(encoding="utf-8")
        with st.container(horizontal=True):
            st.download_button("↓ Annotation", texts["annotation"], "annotated.txt", disabled=not texts["annotation"])
            if not texts["annotation"].strip():
                st.button("Load three model-written examples", on_click=_append, args=(texts, "annotation", example))
    if texts["annotation"].strip():
        _show_checked(texts["annotation"], options)


def _text_box(texts: dict[str, str], name: str, placeholder: str, disabled: bool = False) -> None:
    key = f"improve-{name}"
    st.session_state[key] = texts[name]
    st.text_area(
        name.title(),
        key=key,
        height=260,
        placeholder=placeholder,
        disabled=disabled,
        label_visibility="collapsed",
        on_change=lambda: texts.update({name: st.session_state[key]}),
    )


def _append(texts: dict[str, str], name: str, text: str) -> None:
    texts[name] = f"{texts[name].strip()}\n\n{text}".lstrip()


def _next_key(texts: dict[str, str]) -> str:
    number = 1
    while f"doc: added-{number}\n" in texts["annotation"]:
        number += 1
    return f"added-{number}"


def _offer_draft(texts: dict[str, str], options: Options) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        written = st.text_input("Written by", key="improve-written", placeholder="a person, or which model")
        help_text = "baseline, or a checkpoint as for `cnercoref predict`."
        model = st.text_input("Resolver", "baseline", help=help_text) if access.local() else "baseline"
        asked = st.button("Draft the annotation", key="improve-draft")
    if asked:
        try:
            with st.spinner("Resolving…"):
                draft = pre_annotate(texts["text"], "The text", _next_key(texts), load_resolver(model), written)
                _append(texts, "annotation", format_inline(add_classes([draft], options)[0]))
        except InputError as error:
            st.error(widgets.plain(error))


def _offer_generation(texts: dict[str, str], prompt: str) -> None:
    with st.expander("Have a chat model write it"), st.form("generate", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            url = st.text_input("Endpoint", key="improve-endpoint", placeholder="an OpenAI-compatible address")
            model = st.text_input("Model", key="improve-model")
            asked = st.form_submit_button("Send the prompt", key="improve-send", disabled=not prompt)
        st.caption(f"The prompt goes to that address, with the key in `{KEY_VARIABLE}`. The reply replaces the text.")
        if not asked:
            return
        try:
            if not model.strip():
                raise InputError("Name the model, as the server knows it.")
            with st.spinner("Waiting for the model…", show_time=True):
                reply = reply_as_file(
                    ChatEndpoint(url, model, DEFAULT_TIMEOUT).complete(prompt), _next_key(texts), model
                )
                if is_annotated(reply):
                    _append(texts, "annotation", reply)
                else:
                    texts["text"] = reply
        except InputError as error:
            st.error(widgets.plain(error))


def _show_checked(annotation: str, options: Options) -> None:
    try:
        with st.spinner("Checking…"):
            corpus = read_files([("annotation", annotation.encode(errors="replace"))], role="gold", layout="inline")
            documents, warnings = prepare([corpus], options)
            files = training_files(documents)
    except InputError as error:
        st.error(widgets.plain(error))
        return
    widgets.warnings(warnings)
    left, right = st.columns(2, gap="medium")
    with left:
        widgets.section("Mentions by class", "Restricted keeps what LitBank's guidelines annotate.")
        counts = pd.DataFrame(class_counts(documents), columns=["Class", "Unrestricted", "Restricted"])
        widgets.table(counts, "augmentation-counts")
    with right:
        widgets.section("Training files", "Both versions, for cnercoref train and for Maverick.")
        rows = [(one.key, len(one.words), one.metadata["written"], one.metadata["labelled"]) for one in documents]
        st.dataframe(pd.DataFrame(rows, columns=["Document", "Words", "Written", "Labelled"]), hide_index=True)
        st.download_button("↓ Training files", zipped(files), "added.zip", type="primary", on_click="ignore")
        st.code("cnercoref train TRAIN unrestricted.jsonl --dev DEV --output improved", language=None)
