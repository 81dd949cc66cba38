"""Find a Hugging Face model's files and revision, quickly and without torch."""

import os
import re
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

from cnercoref_core.errors import InputError
from cnercoref_core.tagging.fingerprint import fingerprint

# In order of preference. The last two are pickles, which are only ever read with torch's `weights_only`.
WEIGHT_FILES = (
    *("model.safetensors", "model.safetensors.index.json"),
    *("pytorch_model.bin", "pytorch_model.bin.index.json"),
)
_MODEL_SUFFIXES = frozenset({".json", ".txt", ".model", ".safetensors", ".bin", ".codes"})
_Answer = tuple[str, str, int | None]  # The revision, the file of weights and its size.


class ModelUnavailable(InputError):
    def __init__(self, repository: str, cause: str) -> None:
        super().__init__(
            f"{repository} is neither a folder nor a model downloaded earlier, and {cause}. "
            "Check the name, give a folder that holds the model, or use --tagger builtin."
        )
        self.cause = cause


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


def find_on_hub(repository: str, seconds: float) -> ModelFiles:
    """A downloaded model keeps its revision and needs no network. Otherwise the hub has `seconds` to answer."""
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(repository, "config.json")
    except ValueError as error:
        raise ModelUnavailable(repository, "that is not a valid hub id") from error
    if isinstance(config, str) and _is_complete(folder := Path(config).parent):
        return ModelFiles(repository, repository, folder.name, folder)
    if _is_offline():
        raise ModelUnavailable(repository, "HF_HUB_OFFLINE forbids a download")
    revision, weights, size = _ask_within(repository, seconds)
    amount = f"{size / 1e6:,.0f} MB" if size else "in several parts"
    notice = f"{repository} ({amount}) will be downloaded, once."
    return ModelFiles(repository, repository, revision, None, weights, notice)


def download(files: ModelFiles, *, whole: bool) -> Path:
    """Fetch the configuration, or the whole model with its tokenizer. No other file, so no code."""
    from huggingface_hub import snapshot_download

    weights = files.weights.removesuffix(".index.json").replace(".", "*.")
    patterns = ["*.json", "*.txt", "*.model", "*.codes", weights] if whole else ["config.json"]
    try:
        # By branch, not by commit: only then does the library's cache find the model again by its name.
        folder = Path(snapshot_download(files.source, allow_patterns=patterns, ignore_patterns=["*/*"]))
    except Exception as error:  # As for the probe, its kind depends on the HTTP library.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{files.source}: the download failed ({cause}). Run the command again.") from error
    if folder.name != files.revision:
        raise InputError(f"{files.source} changed on the hub a moment ago. Run the command again.")
    return folder


def _is_complete(folder: Path) -> bool:
    """A download that was stopped, or made by another program, can lack the tokenizer or some of the weights."""
    names = {path.name for path in folder.iterdir()}
    parts = [match for name in names if (match := re.search(r"-\d+-of-(\d+)\.(safetensors|bin)$", name))]
    has_weights = names & {"model.safetensors", "pytorch_model.bin"} or (parts and len(parts) >= int(parts[0][1]))
    return bool(has_weights) and any(name.startswith(("tokenizer.", "vocab.")) or ".model" in name for name in names)


def _is_offline() -> bool:
    # The library reads these once, on import; a notebook may set them later.
    value = os.environ.get("HF_HUB_OFFLINE") or os.environ.get("TRANSFORMERS_OFFLINE") or ""
    return value.upper() in {"1", "ON", "YES", "TRUE"}


def _ask_within(repository: str, seconds: float) -> _Answer:
    """A request's own timeout bounds neither the name lookup nor a trickling answer, so a thread is left to wait."""
    answer: Future[_Answer] = Future()

    def ask() -> None:
        try:
            answer.set_result(_ask_hub(repository, seconds))
        except Exception as error:
            answer.set_exception(error)

    from huggingface_hub import file_download  # noqa: F401  A slow import is not the hub's silence.

    Thread(target=ask, daemon=True).start()
    try:
        return answer.result(seconds)
    except TimeoutError:
        raise ModelUnavailable(repository, f"the hub did not answer in {seconds:g} s") from None


def _ask_hub(repository: str, seconds: float) -> _Answer:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    for name in WEIGHT_FILES:
        try:
            metadata = get_hf_file_metadata(hf_hub_url(repository, name), timeout=seconds)
        except Exception as error:  # Its kind depends on the HTTP library of the installed huggingface_hub.
            status = getattr(getattr(error, "response", None), "status_code", None)
            if status == 404:
                continue
            cause = f"the hub refused it (HTTP {status})" if status else "the hub cannot be reached"
            raise ModelUnavailable(repository, cause) from error
        if not metadata.commit_hash:
            raise ModelUnavailable(repository, "something other than the hub answered")
        return metadata.commit_hash, name, None if name.endswith(".json") else metadata.size
    raise ModelUnavailable(repository, "the hub has no PyTorch weights under that name")
