"""Questions to the OpenAI-compatible server that the user has configured."""

from __future__ import annotations

import asyncio
import os
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from importlib import import_module

import msgspec
from msgspec import Struct

from caretd.config.settings import HelperSettings
from caretd.memory.errors import HelperBusyError, HelperError
from caretd.memory.limits import DAY, SUMMARY_TOKENS

MAX_BODY_BYTES = 1 << 20
MAX_REPLY_TOKENS = SUMMARY_TOKENS * 4 // 3
MAX_REASONING_TOKENS = 8192  # a model's reasoning counts toward the limit of its reply
MAX_WAIT_SECONDS = DAY


class _Message(Struct):
    content: str | None = None
    refusal: str | None = None
    reasoning: str | None = None  # Ollama's
    reasoning_content: str | None = None  # llama.cpp's


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None

    @property
    def needs_room_to_reason(self) -> bool:
        content = self.message.content or ""
        has_reasoned = self.message.reasoning or self.message.reasoning_content or "think>" in content
        return self.finish_reason == "length" and bool(has_reasoned or not content.strip())


class _Completion(Struct):
    choices: list[_Choice]


def key_of(settings: HelperSettings) -> str:
    if not settings.key_variable:
        return ""
    key = os.environ.get(settings.key_variable, "").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise HelperError(f"{settings.key_variable} holds no key in the environment that caretd was started in")
    return key


class Helper:
    """One model on one server, with what its answers have shown of the parameters that it takes."""

    def __init__(self, settings: HelperSettings) -> None:
        self.settings = settings
        # Ollama knows only `max_tokens`, and samples at a temperature of 1 unless it is given one.
        self._parameters = {"temperature": 0, "max_tokens": MAX_REPLY_TOKENS}
        self._busy_until = 0.0

    async def wait_until_free(self) -> None:
        """For as long as the server's last `Retry-After` asked."""
        await asyncio.sleep(self._busy_until - time.monotonic())

    async def ask(self, instruction: str, material: str) -> str:
        key = key_of(self.settings)
        messages = [
            {"role": "system", "content": instruction},
            {"role": "user", "content": material.replace(key, "REDACTED") if key else material},
        ]
        while True:  # each round gives up a parameter or raises the limit, and neither can happen twice
            status, body = await self._post(
                {"model": self.settings.model, "messages": messages, **self._parameters}, key
            )
            if status == 400 and self._give_up_parameter(body):
                continue
            if not 200 <= status < 300:
                raise HelperError(f"it answered with HTTP {status}")
            choice = _choice_in(body)
            if choice.needs_room_to_reason and self._parameters.get("max_tokens") == MAX_REPLY_TOKENS:
                self._parameters["max_tokens"] = MAX_REASONING_TOKENS
                continue
            if choice.finish_reason in ("length", "content_filter"):
                raise HelperError("its summary was cut off")
            if choice.message.refusal:
                raise HelperError("it refused to write a summary")
            return choice.message.content or ""

    def _give_up_parameter(self, complaint: bytes) -> bool:
        """OpenAI's reasoning models refuse both, and name one at a time."""
        if b"max_completion_tokens" in complaint and "max_tokens" in self._parameters:
            del self._parameters["max_tokens"]
            self._parameters["max_completion_tokens"] = MAX_REASONING_TOKENS
            return True
        return b"temperature" in complaint and self._parameters.pop("temperature", None) is not None

    async def _post(self, question: dict[str, object], key: str) -> tuple[int, bytes]:
        """No proxy or redirect is followed, so the text goes only where the status says."""
        await asyncio.to_thread(import_module, "httpx2")  # this would slow every start, and hold up the event loop
        import httpx2

        url, body = f"{self.settings.url.rstrip('/')}/chat/completions", b""
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        try:
            async with (
                asyncio.timeout(self.settings.timeout_seconds),
                await asyncio.to_thread(httpx2.AsyncClient, trust_env=False, timeout=None) as client,
                client.stream("POST", url, json=question, headers=headers) as response,
            ):
                if response.is_error and (wait := _seconds_in(response.headers.get("Retry-After", ""))) is not None:
                    self._busy_until = time.monotonic() + wait
                    raise HelperBusyError(f"it answered with HTTP {response.status_code} and asked for {wait:.0f} s")
                async for piece in response.aiter_bytes():
                    if len(body := body + piece) > MAX_BODY_BYTES:
                        raise HelperError("its answer was over 1 MiB")
        except TimeoutError:
            raise HelperError(f"it gave no answer in {self.settings.timeout_seconds:g} s") from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise HelperError(f"it cannot be reached ({type(error).__name__})") from None
        return response.status_code, body


def _choice_in(body: bytes) -> _Choice:
    try:
        return msgspec.json.decode(body, type=_Completion).choices[0]
    except (msgspec.DecodeError, UnicodeError, RecursionError, IndexError):
        raise HelperError("its answer was not a chat completion") from None


def _seconds_in(retry_after: str) -> float | None:
    """The header holds a number of seconds, or a date."""
    with suppress(ValueError, OverflowError):
        is_number = retry_after.replace(".", "", 1).isdigit()
        seconds = float(retry_after) if is_number else parsedate_to_datetime(retry_after).timestamp() - time.time()
        return min(max(seconds, 0), MAX_WAIT_SECONDS)
    return None
