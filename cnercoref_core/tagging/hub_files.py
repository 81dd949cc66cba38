"""Find a Hugging Face model's files and revision, quickly and without torch."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from cnercoref_core.errors import InputError
from cnercoref_core.tagging.fingerprint import fingerprint
from cnercoref_core.tagging.hub_probe import WEIGHT_FILES, ask_hub

_MODEL_SUFFIXES = frozenset({".json", ".txt", ".model", ".safetensors", ".bin", ".codes"})


@dataclass(frozen=True)
class ModelFiles:
    source: str  # A hub id, or a folder.
    title: str  # Names the model in a signature, so it holds no path.
    revision: str
    folder: Path | None  # None until the model has been downloaded.
    weights: str = ""  # The file to download, or the index of its parts.
    download_notice: str = ""


def is_hub_id(name: str) -> bool:
    return re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name, re.ASCII) is not None


def find_in_folder(folder: Path) -> ModelFiles:
    if not (folder / "config.json").is_file() or not any((folder / name).is_file() for name in WEIGHT_FILES):
        raise InputError(
            f"{folder}: not a tagger's folder. It needs config.json, model.safetensors and the tokenizer's files, "
            "as save_pretrained writes them."
        )
    files = [path for path in folder.iterdir() if path.suffix in _MODEL_SUFFIXES and path.is_file()]
    return ModelFiles(str(folder), folder.name, fingerprint(folder, files), folder)


def find_on_hub(repository: str, seconds: float, *, is_public: bool = False) -> ModelFiles:
    """A downloaded model keeps its revision and needs no network. Otherwise the hub has `seconds` to answer."""
    if folder := _downloaded(repository):
        return ModelFiles(repository, repository, folder.name, folder)
    offer = ask_hub(repository, seconds, is_public=is_public)
    amount = f"{offer.size / 1e6:,.0f} MB" if offer.size else "in several parts"
    notice = f"{repository} ({amount}) will be downloaded, once."
    return ModelFiles(repository, repository, offer.revision, None, offer.weights, notice)


def download(files: ModelFiles, *, whole: bool) -> Path:
    """Fetch the configuration, or the whole model with its tokenizer. No other file, so no code."""
    from huggingface_hub import snapshot_download

    weights = files.weights.removesuffix(".index.json").replace(".", "*.")
    patterns = ["*.json", "*.txt", "*.model", "*.codes", weights] if whole else ["config.json"]
    try:
        # By branch, not by commit: only then does the library's cache find the model again by its name.
        folder = Path(snapshot_download(files.source, allow_patterns=patterns, ignore_patterns=["*/*"]))
    except Exception as error:  # Its kind depends on the HTTP library of the installed huggingface_hub.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{files.source}: the download failed ({cause}). Run the command again.") from error
    if folder.name != files.revision:
        raise InputError(f"{files.source} changed on the hub a moment ago. Run the command again.")
    return folder


def _is_complete(folder: Path) -> bool:
    """A download that was stopped, or made by another program, can lack the tokenizer or some of the weights."""
    names = {path.name for path in folder.iterdir() if path.exists()}
    parts = [match for name in names if (match := re.search(r"-\d+-of-(\d+)\.(safetensors|bin)$", name))]
    has_weights = names & {"model.safetensors", "pytorch_model.bin"} or (parts and len(parts) >= int(parts[0][1]))
    has_tokenizer = any(name.startswith(("tokenizer.", "vocab.")) or name.endswith(".model") for name in names)
    return "config.json" in names and bool(has_weights) and has_tokenizer


def _downloaded(repository: str) -> Path | None:
    """The model's folder in the hub client's cache, found by the documented layout: the client is slow to import."""
    home = os.environ.get("HF_HOME") or f"{os.environ.get('XDG_CACHE_HOME') or '~/.cache'}/huggingface"
    cache = os.environ.get("HF_HUB_CACHE") or os.environ.get("HUGGINGFACE_HUB_CACHE") or f"{home}/hub"
    model = Path(os.path.expandvars(cache)).expanduser() / f"models--{repository.replace('/', '--')}"
    try:
        folder = model / "snapshots" / (model / "refs" / "main").read_text(encoding="utf-8").strip()
        return folder if _is_complete(folder) else None
    except OSError:
        return None
