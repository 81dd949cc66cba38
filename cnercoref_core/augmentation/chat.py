"""A client for the OpenAI-compatible chat protocol. It has no default address, and its key never leaves the header."""

import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from cnercoref_core.errors import InputError

KEY_VARIABLE = "CNERCOREF_API_KEY"
_ATTEMPTS = 4
_CONTINUATIONS = 3
_LONGEST_WAIT = 120
_CONNECT_TIMEOUT = 10
_PASSING_STATUSES = frozenset({408, 409, 429, 500, 502, 503, 504})
_CONTINUE = "Your reply was cut off. Go on from exactly where it stops, and repeat nothing."
_REMEDIES = {
    401: f"Set {KEY_VARIABLE} to a valid key.",
    403: f"Check the key in {KEY_VARIABLE} and what it may use.",
    404: "Check the model's name, and the address, which usually ends in /v1.",
}


@dataclass(frozen=True)
class ChatEndpoint:
    """`url` is the base address or the whole one. `notify` hears of each retry and continuation."""

    url: str
    model: str
    timeout: float
    notify: Callable[[str], None] = lambda message: None

    def complete(self, prompt: str) -> str:
        """The whole reply. One that stops at the model's length limit is continued, and never returned in part."""
        address, text = self._address(), ""
        timeout = httpx.Timeout(self.timeout, connect=min(self.timeout, _CONNECT_TIMEOUT))
        with httpx.Client(headers=_authorization(), timeout=timeout) as client:
            for continuations in range(_CONTINUATIONS + 1):
                messages = [{"role": "user", "content": prompt}]
                if continuations:
                    self.notify("The reply was cut off at the model's length limit; asking for the rest.")
                    messages += [{"role": "assistant", "content": text}, {"role": "user", "content": _CONTINUE}]
                part, finished = _read_reply(self._post(client, address, {"model": self.model, "messages": messages}))
                text = _joined(text, part)
                if finished:
                    return _without_key(text).strip()
        raise InputError(
            f"The reply was still cut off after {_CONTINUATIONS} continuations, and was not kept. "
            "Raise the server's limit on output tokens, or ask for fewer words."
        )

    def _address(self) -> httpx.URL:
        # The address is not quoted back, since a secret may have been pasted into it.
        try:
            url = httpx.URL(self.url.strip())
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise InputError("The endpoint must be an address that starts with http:// or https://.")
        if url.userinfo:
            raise InputError(f"The endpoint's address holds a password. Put the key in {KEY_VARIABLE} instead.")
        return url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions")

    def _post(self, client: httpx.Client, address: httpx.URL, body: dict[str, Any]) -> httpx.Response:
        host = address.netloc.decode()
        for attempt in range(1, _ATTEMPTS + 1):
            wait = 2.0 ** (attempt - 1)
            try:
                response = client.post(address, json=body)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                raise InputError(f"Could not connect to {host} ({error}). Is the server running?") from None
            except httpx.TimeoutException:
                fault = f"{host} did not answer within the time-out of {self.timeout:g} s"
            except httpx.RequestError as error:
                fault = f"The connection to {host} broke ({type(error).__name__})"
            else:
                if response.is_success:
                    return response
                detail, out_of_quota = _read_error(response)
                fault = f"{host} answered {response.status_code}: {detail}"
                # A spent quota is a 429 too, but waiting does not mend it.
                if response.status_code not in _PASSING_STATUSES or out_of_quota:
                    raise InputError(f"{fault}. {_REMEDIES.get(response.status_code, '')}".strip())
                wait = _asked_wait(response.headers, wait)
                if wait > _LONGEST_WAIT:
                    raise InputError(f"{fault}. It asks for a wait of {wait:,.0f} s; try again then.")
            if attempt < _ATTEMPTS:
                self.notify(f"{fault}. Trying again in {wait:.3g} s.")
                time.sleep(wait)
        raise InputError(f"{fault}. Gave up after {_ATTEMPTS} attempts.")


def _key() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def _authorization() -> dict[str, str]:
    if not (_key().isascii() and _key().isprintable()):
        raise InputError(f"{KEY_VARIABLE} holds characters that no key has. Copy it again.")
    return {"Authorization": f"Bearer {_key()}"} if _key() else {}


def _without_key(text: str) -> str:
    """Servers quote a key that they reject. Local ones take any word for a key, and that word is left alone."""
    return text.replace(_key(), "***") if len(_key()) >= 8 else text


def _read_reply(response: httpx.Response) -> tuple[str, bool]:
    """The text, and whether the model came to its end."""
    try:
        choice = response.json()["choices"][0]
        reason, text, refusal = (
            choice.get("finish_reason"),
            choice["message"].get("content"),
            choice["message"].get("refusal"),
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(
            f"The answer is not a chat completion: {_read_error(response)[0]}. Check the address."
        ) from None
    if reason == "content_filter":
        raise InputError("The server's content filter stopped the reply. Try again, or ask for another style.")
    if refusal:
        raise InputError(f"The model refused: {_quoted(refusal)}.")
    if not isinstance(text, str) or not text.strip():
        hint = " It reached its limit on output tokens first; raise that on the server." if reason == "length" else ""
        raise InputError(f"The model wrote no text.{hint}")
    return text, reason != "length"


def _read_error(response: httpx.Response) -> tuple[str, bool]:
    """The server's own words, and whether they say that the quota is spent."""
    try:
        error = response.json()["error"]
    except (ValueError, LookupError, TypeError):
        return _quoted(response.text or response.reason_phrase), False
    if not isinstance(error, dict):
        return _quoted(error), False
    return _quoted(error.get("message", error)), "insufficient_quota" in (error.get("code"), error.get("type"))


def _quoted(words: object) -> str:
    line = " ".join(_without_key(str(words)).split())
    return "".join(filter(str.isprintable, line))[:300].rstrip(".")


def _asked_wait(headers: httpx.Headers, otherwise: float) -> float:
    """Seconds, from `retry-after-ms`, or from `Retry-After` as seconds or as a date."""
    for name, seconds in (("retry-after-ms", 0.001), ("retry-after", 1)):
        try:
            wait = float(headers[name]) * seconds
        except (KeyError, ValueError):
            continue
        if math.isfinite(wait) and wait >= 0:
            return wait
    try:
        return max(0.0, (parsedate_to_datetime(headers["retry-after"]) - datetime.now(UTC)).total_seconds())
    except (KeyError, ValueError, TypeError):
        return otherwise


def _joined(text: str, rest: str) -> str:
    """Servers strip a reply's leading space, and a cut falls between words far more often than inside one."""
    return f"{text} {rest}" if text[-1:].strip() and (rest[0].isalnum() or rest[0] == "[") else text + rest
