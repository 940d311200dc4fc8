"""A language model as the teacher, behind any server that speaks OpenAI's chat protocol."""

import json
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from ipaddress import ip_address
from threading import Event
from typing import Any
from urllib.parse import urlsplit

from gssl.errors import InputError, MissingExtraError, TeacherError
from gssl.review.prompt import messages, reply_in, response_format
from gssl.review.quiz import Keep, Quiz

REQUESTS_AT_ONCE = 4
RETRIES = 4  # of each request, by the client, which waits as long as a server asks
MOST_FAILURES = 5  # in a row, each after its retries
HOPELESS_STATUSES = 401, 403, 404  # a wrong key, address or model
MESSAGE_LENGTH = 300  # characters that are shown of a server's complaint
GO_ON = "The answers so far are saved, and the same command goes on from there."
MEND = "Check the address, which usually ends in /v1, the model's name, and the key in GSSL_LLM_KEY."


class ChatModel:
    """The model `name` at the address `url`, which usually ends in /v1. It has `timeout` seconds for a reply."""

    def __init__(self, url: str, name: str, timeout: float) -> None:
        try:
            import openai
        except ImportError as error:
            raise MissingExtraError("Asking a language model", "llm") from error
        host = _host_of(url)
        self.url = url
        self.name = name
        self._key = _key_for(host)
        # A redirect or a proxy would take the texts to another place than the user was told.
        http_client = openai.DefaultHttpxClient(follow_redirects=False, trust_env=not _is_loopback(host))
        self._client = openai.OpenAI(
            base_url=url, api_key=self._key or "none", timeout=timeout, max_retries=RETRIES, http_client=http_client
        )
        self._sampling: dict[str, Any] = {"temperature": 0}
        self._failures = 0  # in a row
        self._last_cause = ""

    def ask(self, quiz: Quiz, texts: list[str], keep: Keep, before_each: Callable[[], None]) -> None:
        """Send a request for each text, a few at a time, and `keep` each reply. A request that fails is left out.

        On any error, also one that `before_each` raises, the requests under way are still awaited and kept.
        """
        waiting = iter(list(enumerate(texts)))
        stop = Event()
        with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
            try:
                arguments = quiz, waiting, keep, before_each, stop
                for worker in [pool.submit(self._work, *arguments) for _ in range(REQUESTS_AT_ONCE)]:
                    worker.result()
            finally:
                stop.set()
        if self._failures >= len(texts):  # too few to end the run, and yet all that there were
            raise self._error(self._last_cause, GO_ON)

    def _work(
        self, quiz: Quiz, waiting: Iterator[tuple[int, str]], keep: Keep, before_each: Callable[[], None], stop: Event
    ) -> None:
        try:
            for place, text in waiting:
                if stop.is_set():
                    return
                before_each()
                content = self._content(quiz, text)
                if content is not None:
                    keep(place, reply_in(content))
        except BaseException:
            stop.set()
            raise

    def _content(self, quiz: Quiz, text: str) -> str | None:
        """Return what the model says of a text, or None if the request failed."""
        import openai

        sampling = self._sampling
        try:
            completion = self._client.chat.completions.create(
                model=self.name, messages=messages(quiz, text), response_format=response_format(quiz), **sampling
            )
            content = completion.choices[0].message.content
        except openai.APIStatusError as error:
            if sampling and error.status_code == 400 and "temperature" in error.message:  # reasoning models have none
                self._sampling = {}
                return self._content(quiz, text)
            self._fail(f"answered {error.status_code}: {error.body}", error.status_code in HOPELESS_STATUSES)
        except openai.APITimeoutError:
            self._fail("took too long. Allow it more with --llm-timeout")
        except openai.APIConnectionError:
            self._fail("cannot be reached")
        except (openai.APIError, json.JSONDecodeError, AttributeError, LookupError, TypeError):
            self._fail("sent something else than a chat completion. Does the address end in /v1?")
        else:
            self._failures = 0
            return content if isinstance(content, str) else ""
        return None

    def _fail(self, cause: str, is_hopeless: bool = False) -> None:
        self._failures += 1
        self._last_cause = cause
        if is_hopeless or self._failures >= MOST_FAILURES:
            raise self._error(cause, MEND if is_hopeless else GO_ON) from None

    def _error(self, cause: str, advice: str) -> TeacherError:
        cause = cause.replace(self._key, "(the key)") if self._key else cause
        return TeacherError(f"{self.url} {cause[:MESSAGE_LENGTH]}\n{advice}")


def _host_of(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        has_secrets = parts.username or parts.password or parts.query
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not has_secrets:
            return parts.hostname
    raise InputError(
        "Give the model's address as in http://localhost:11434/v1, without a password or a query. A key belongs in "
        "the environment variable GSSL_LLM_KEY."
    )


def _key_for(host: str) -> str:
    """Return the key from the environment. One that is meant for OpenAI goes to no stranger's server."""
    its_hosts = "api.openai.com", urlsplit(os.environ.get("OPENAI_BASE_URL", "")).hostname
    for_openai = os.environ.get("OPENAI_API_KEY", "") if host in its_hosts or _is_loopback(host) else ""
    key = (os.environ.get("GSSL_LLM_KEY") or for_openai).strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError("The key in the environment has a character that no key has. Copy it again.")
    return key


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
