"""Upload: show what was understood of the files, and store them only when asked to."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import TypeVar

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from app import jobs, queries, widgets
from app.data import fields
from cnercoref_core.documents import Corpus
from cnercoref_core.errors import InputError
from cnercoref_core.formats import LAYOUTS, read_files
from cnercoref_core.scoring import Settings, score_corpus, settle_singletons
from cnercoref_core.scoring.pipeline import documents_to_score
from cnercoref_core.scoring.settings import MODES
from cnercoref_core.tagging.registry import resolve_tagger
from cnercoref_core.views import highlight
from cnercoref_core.workspace import adding, uploads
from cnercoref_core.workspace.adding import DatasetDraft, RunDraft

Value = TypeVar("Value")

_NEW_GOLD = ""
_LAYOUT_CHOICES = ("", *(layout for layout in LAYOUTS if layout != "text"))


def draw() -> None:
    turn = _begin()
    left, right = st.columns(2, gap="medium")
    with left:
        names = [_NEW_GOLD, *(dataset.name for dataset in queries.datasets())]
        name = st.selectbox("Gold", names, format_func=lambda name: name or "Upload a new dataset", key="gold-source")
        gold_files = st.file_uploader(
            "Gold files",
            accept_multiple_files=True,
            key=f"gold-files-{turn}",
            disabled=name != _NEW_GOLD,
            help="One file, one file a document, or a zip. Any layout that has the words.",
        )
    with right:
        layout = _pick_layout()
        files = st.file_uploader(
            "Prediction files",
            accept_multiple_files=True,
            key=f"prediction-files-{turn}",
            help="As the systems wrote them. A file that holds the gold as well goes into both boxes.",
        )
    if not name and not gold_files:
        needed = "Now add their gold" if files else "Drop in a gold file and one or more predictions"
        st.caption(f"{needed}, or choose a stored dataset. Nothing is stored before you have seen how they were read.")
        return

    source = (name, queries.workspace().dataset(name).gold) if name else _ids(gold_files)
    draft = adding.stored_dataset(queries.workspace(), name) if name else _draft_dataset(gold_files)
    drafts = [_draft_run(draft, *one) for one in _read_predictions(draft.gold, source, files, layout)]
    _offer_to_store(draft, drafts)


def _begin() -> int:
    """Start a draw. The number goes into the uploaders' keys: a new one empties them, once their files are stored."""
    state = st.session_state
    if (job := state.get("upload job")) and job.state != "running":
        state["upload turn"] = state.get("upload turn", 0) + (job.state == "done")
        del state["upload job"]
    state["read before"], state["read now"] = state.get("read now", {}), {}
    return state.get("upload turn", 0)


def _remembered(key: Hashable, compute: Callable[[], Value]) -> Value:
    """Kept from one draw to the next, in this session only, for as long as it is asked for."""
    before, now = st.session_state["read before"], st.session_state["read now"]
    if key not in now and key not in before:
        with st.spinner("Reading…"):
            before[key] = compute()
    return now.setdefault(key, before.get(key))


def _ids(files: Sequence[UploadedFile]) -> tuple[str, ...]:
    return tuple(file.file_id for file in files)


def _contents(files: Sequence[UploadedFile]) -> list[uploads.Upload]:
    return [(file.name, file.getvalue()) for file in files]


def _understood(corpus: Corpus) -> str:
    return "; ".join(note.removeprefix(f"{corpus.source}: ") for note in corpus.notes)


def _pick_layout() -> str | None:
    chosen = st.selectbox(
        "Layout of the predictions",
        _LAYOUT_CHOICES,
        format_func=lambda layout: layout or "Recognise it from the content",
        key="layout",
        accept_new_options=True,
        help="Takes what --format takes, so you can also type a value that a message suggests.",
    )
    return chosen or None


def _draft_dataset(files: Sequence[UploadedFile]) -> DatasetDraft:
    workspace, ids = queries.workspace(), _ids(files)
    gold = _remembered(("gold", ids), lambda: read_files(_contents(files), role="gold"))
    documents_to_score(gold, gold, Settings())
    state = tuple(queries.datasets())
    same = _remembered(("same", ids, state), lambda: adding.dataset_with_gold(workspace, gold))
    with st.container(border=True):
        widgets.section(f"Gold: {gold.source}", _understood(gold))
        if same:
            present = same.tagger, same.singletons, same.labeling
            reason = f"This gold is already stored as {same.name}. A change here applies to all of its runs."
        else:
            _, tagger, why = _remembered(("auto", ids), lambda: resolve_tagger("auto", gold))
            present = tagger, _remembered(("policy", ids), lambda: settle_singletons("auto", gold)), "paper"
            reason = f"Chosen automatically. {why} {adding.explain_singletons(gold)}"
        with st.container(horizontal=True):
            suggestion = same.name if same else uploads.suggest_name([file.name for file in files]) or "dataset"
            name = st.text_input("Dataset name", suggestion, key=f"dataset-name-{ids}", width=240).strip()
            choices = fields.dataset_settings(str(ids), *present)
        st.caption(widgets.plain(reason))
        _show_mentions(gold, ids)
        widgets.warnings(gold.warnings)
    key = ("draft", ids, name, state, *choices.values())
    return _remembered(key, lambda: adding.draft_dataset(workspace, name, gold, **choices))


def _read_predictions(
    gold: Corpus, source: Hashable, files: Sequence[UploadedFile], layout: str | None
) -> list[tuple[str, uploads.Reading]]:
    """Each system's reading, with a key that names all it depends on."""

    def read(group: Sequence[UploadedFile]) -> tuple[str, uploads.Reading]:
        key = str((source, _ids(group), layout))
        return key, _remembered(key, lambda: uploads.read_prediction(gold, _contents(group), layout))

    apart = [read([file]) for file in files]
    if len(files) < 2:
        return apart
    guess = uploads.look_like_one_system([reading for _, reading in apart])
    label = f"The {len(files)} prediction files are parts of one system's output"
    return [read(files)] if st.toggle(label, guess, key=f"together-{_ids(files)}-{guess}") else apart


def _draft_run(draft: DatasetDraft, key: str, reading: uploads.Reading) -> RunDraft | None:
    aligned, dataset = reading.aligned, draft.dataset
    with st.container(border=True):
        widgets.section(f"Prediction: {reading.source}", _understood(aligned) if aligned else "")
        try:
            if not aligned:
                raise InputError(reading.error)
            with st.container(horizontal=True, vertical_alignment="bottom"):
                system = st.text_input("System name", reading.suggested_name, key=f"system-{key}", width=240).strip()
                trained_on = fields.trained_on(key, also=[dataset.name])
                mode, common_docs = _pick_scope(key, len(aligned), len(draft.gold))
            _show_mentions(aligned, key)
            settings = Settings(singletons=dataset.singletons, match=dataset.match, mode=mode, common_docs=common_docs)
            scores = _remembered((key, settings), lambda: score_corpus(draft.gold, aligned, settings).scores)
            widgets.warnings(warning for warning in scores.warnings if warning not in draft.gold.warnings)
            st.markdown(
                f"**CoNLL F1 {100 * scores.conll_f1:.2f}** on {len(scores.documents):,} documents, {scores.mode}"
            )
            one = _remembered(("run", key), lambda: adding.draft_run("dataset", aligned, "system"))
            named = replace(one.run, system=system, dataset=dataset.name, trained_on=trained_on)
            return one._replace(run=replace(named, mode=scores.mode, mode_declared=bool(mode), common_docs=common_docs))
        except InputError as error:
            st.error(widgets.plain(error), icon=":material/error:")
            return None


def _pick_scope(key: str, predicted: int, gold: int) -> tuple[str | None, bool]:
    mode = st.selectbox(
        "Mode",
        MODES,
        None,
        key=f"mode-{key}",
        placeholder="From the mentions",
        width=190,
        help="Which mentions the system was given: none, the gold's, or the gold's beside its own (oracle).",
    )
    if predicted == gold:
        return mode, False
    options = {False: f"All {gold:,}, with {gold - predicted:,} scored as empty", True: f"The {predicted:,} in common"}
    return mode, st.radio("Documents", options, format_func=options.__getitem__, key=f"common-{key}", horizontal=True)


def _show_mentions(corpus: Corpus, key: Hashable) -> None:
    def draw_sample() -> str:
        passages = [
            highlight.passage(document, [highlight.Mark(span)], highlight.window_around(document, span, reach=9))
            for document, span in uploads.sample_mentions(corpus)
        ]
        hint = "the first, a middle and the last one; each box should hold a whole phrase"
        return highlight.card("Mentions as read", hint, "".join(passages)) if passages else ""

    if html := _remembered(("mentions", key), draw_sample):
        widgets.highlighted(html)


def _offer_to_store(draft: DatasetDraft, drafts: Sequence[RunDraft | None]) -> None:
    runs = [one for one in drafts if one]
    if len(runs) < len(drafts):
        st.caption("Nothing was stored. Mend or remove what is marked above.")
        return
    if not runs and draft.dataset == draft.base:
        st.caption("Now add the predictions.")
        return
    present = {run.key: run.prediction for run in queries.runs()}
    taken = [one.run for one in runs if present.get(one.run.key, one.run.prediction) != one.run.prediction]
    label = f"Replace the stored run of {', '.join(map(str, taken))}, whose clusters differ"
    overwrite = bool(taken) and st.checkbox(widgets.plain(label), key=f"overwrite-{[run.key for run in taken]}")
    name = draft.dataset.name
    waiting = "upload job" in st.session_state or (bool(taken) and not overwrite)
    if st.button("Store", key="store", type="primary", disabled=waiting):
        st.session_state["upload job"] = jobs.start(
            f"Storing the upload on {name}",
            lambda workspace, progress: fields.stored(
                name, adding.add(workspace, draft, runs, overwrite=overwrite, progress=progress)
            ),
            key=(draft.dataset, *(one.run for one in runs)),
        )
        st.rerun()
