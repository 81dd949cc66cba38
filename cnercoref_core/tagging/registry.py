"""From what the user typed after `--tagger` to a tagger. Nothing here loads a model."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cnercoref_core.documents import Document, is_wordless
from cnercoref_core.errors import InputError
from cnercoref_core.tagging.base import Tagger
from cnercoref_core.tagging.gold import GoldTagger

HUB_NAMES = {"cner": "Babelscape/cner-base", "ner": "Babelscape/wikineural-multilingual-ner"}
NAMES = ("auto", "cner", "builtin", "ner", "gold", "none")
SPACY_PREFIX = "spacy:"

_AUTO_SECONDS = 3.0
_NAMED_SECONDS = 10.0


class TaggerChoice(NamedTuple):
    tagger: Tagger | None
    name: str  # Gives the same tagger again, whatever the network and the working directory.
    reason: str  # For the user, unless empty: why `auto` chose it, and the size of any download to come.


def resolve_tagger(name: str, documents: Iterable[Document] = ()) -> TaggerChoice:
    """Only `auto` falls back: a tagger that was asked for by name is given or refused."""
    if name == "auto" and any(map(is_wordless, documents)):
        return TaggerChoice(None, "none", "The gold has no words to tag, so there are standard scores alone.")
    if name == "none":
        return TaggerChoice(None, name, "")
    if name == "gold":
        return TaggerChoice(GoldTagger(), name, "")
    if name == "builtin":
        from cnercoref_core.tagging.builtin import BuiltinTagger

        return TaggerChoice(BuiltinTagger(), name, "")
    if name == "auto":
        return _automatic()
    if name in HUB_NAMES:
        return _from_hub(name, _NAMED_SECONDS)
    return _from_elsewhere(name)


def _automatic() -> TaggerChoice:
    from cnercoref_core.tagging.hub_probe import ModelUnavailable

    try:
        choice = _from_hub("cner", _AUTO_SECONDS, is_public=True)
    except ModelUnavailable as error:
        reason = f"Tagging with builtin: the official CNER model is not on this machine, and {error.cause}."
        return resolve_tagger("builtin")._replace(reason=reason)
    reason = f"Tagging with cner, the official model (non-commercial licence). {choice.reason}"
    return choice._replace(reason=reason.strip())


def _from_hub(name: str, seconds: float, *, is_public: bool = False) -> TaggerChoice:
    from cnercoref_core.tagging.hub import HubTagger
    from cnercoref_core.tagging.hub_files import find_on_hub

    files = find_on_hub(HUB_NAMES.get(name, name), seconds, is_public=is_public)
    return TaggerChoice(HubTagger(name, files), name, files.download_notice)


def _from_elsewhere(name: str) -> TaggerChoice:
    from cnercoref_core.tagging.hub import HubTagger
    from cnercoref_core.tagging.hub_files import find_in_folder, is_hub_id
    from cnercoref_core.tagging.spacy_pipeline import SpacyTagger, pipeline_folder

    tagger: Tagger
    folder = Path(name).expanduser()
    if name.startswith(SPACY_PREFIX) or pipeline_folder(name):
        tagger = SpacyTagger(name.removeprefix(SPACY_PREFIX))
    elif name and folder.is_dir():
        tagger = HubTagger(str(folder.resolve()), find_in_folder(folder.resolve()))
    elif folder.is_file():
        raise InputError(f"{name}: a tagger is a folder, not a file. For a file of spans, use --tags.")
    elif is_hub_id(name):
        return _from_hub(name, _NAMED_SECONDS)
    else:
        raise InputError(
            f"unknown tagger {name!r}. Choose {', '.join(NAMES)}, a Hugging Face id such as dslim/bert-base-NER, "
            "a model's folder, or an installed spaCy pipeline such as en_core_web_sm."
        )
    return TaggerChoice(tagger, tagger.name, "")
