"""Ask the hub whether it has a model, within a time limit."""

import os
from collections.abc import Callable
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple, TypeVar

from cnercoref_core.errors import InputError

Answer = TypeVar("Answer")

# In order of preference. The last two are pickles, which are only ever read with torch's `weights_only`.
WEIGHT_FILES = (
    *("model.safetensors", "model.safetensors.index.json"),
    *("pytorch_model.bin", "pytorch_model.bin.index.json"),
)
_UNREACHABLE = "the hub cannot be reached"


class ModelUnavailable(InputError):
    def __init__(self, repository: str, cause: str) -> None:
        super().__init__(
            f"{repository} is neither a folder nor a model downloaded earlier, and {cause}. "
            "Check the name, give a folder that holds the model, or use --tagger builtin."
        )
        self.cause = cause


class Offer(NamedTuple):
    revision: str
    weights: str  # One of WEIGHT_FILES.
    size: int | None


def ask_hub(repository: str, seconds: float, *, is_public: bool = False) -> Offer:
    offline = os.environ.get("HF_HUB_OFFLINE") or os.environ.get("TRANSFORMERS_OFFLINE") or ""
    if offline.upper() in {"1", "ON", "YES", "TRUE"}:
        raise ModelUnavailable(repository, "HF_HUB_OFFLINE forbids a download")
    if is_public:
        _rule_out_quickly(repository, seconds)

    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    def ask() -> Offer:
        for name in WEIGHT_FILES:
            try:
                metadata = get_hf_file_metadata(hf_hub_url(repository, name), timeout=seconds)
            except ValueError as error:
                raise ModelUnavailable(repository, "the hub's client rejects that id or its settings") from error
            except Exception as error:  # Its kind depends on the HTTP library of the installed huggingface_hub.
                status = getattr(getattr(error, "response", None), "status_code", None)
                if status == 404:
                    continue
                raise ModelUnavailable(repository, _refusal(status) if status else _UNREACHABLE) from error
            if not metadata.commit_hash:
                raise ModelUnavailable(repository, "something other than the hub answered")
            return Offer(metadata.commit_hash, name, None if name.endswith(".json") else metadata.size)
        raise ModelUnavailable(repository, "the hub has no PyTorch weights under that name")

    return _within(seconds, ask, repository)


def _rule_out_quickly(repository: str, seconds: float) -> None:
    """Without the hub, `auto` asks at every command, and importing its client takes as long as reading a corpus.

    So a plain request goes first. Whatever the client might get past, by its token, certificates or SOCKS proxy, is
    left to the client.
    """
    import ssl
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import Request, getproxies, urlopen

    address = f"{os.environ.get('HF_ENDPOINT', 'https://huggingface.co').rstrip('/')}/{repository}"

    def ask() -> None:
        try:
            urlopen(Request(f"{address}/resolve/main/config.json", method="HEAD"), timeout=2 * seconds).close()
        except HTTPError as error:
            if error.code == 403 and not os.environ.get("HF_TOKEN"):
                raise ModelUnavailable(repository, _refusal(error.code)) from error
        except (OSError, HTTPException, ValueError) as error:
            if not isinstance(getattr(error, "reason", None), ssl.SSLError):
                raise ModelUnavailable(repository, _UNREACHABLE) from error

    if not any(proxy.startswith("socks") for proxy in getproxies().values()):
        _within(seconds, ask, repository)


def _within(seconds: float, ask: Callable[[], Answer], repository: str) -> Answer:
    """A request's own timeout bounds neither the name lookup nor a trickling answer, so a thread is left to wait."""
    answers: SimpleQueue[Answer | Exception] = SimpleQueue()

    def run() -> None:
        try:
            answers.put(ask())
        except Exception as error:
            answers.put(error)

    Thread(target=run, daemon=True).start()
    try:
        answer = answers.get(timeout=seconds)
    except Empty:
        raise ModelUnavailable(repository, f"the hub did not answer in {seconds:g} s") from None
    if isinstance(answer, Exception):
        raise answer
    return answer


def _refusal(status: int) -> str:
    return f"the hub refused it (HTTP {status})"
