"""Ask a web service, within its rate limit, until the answer is sound."""

import time
from collections.abc import Callable, Mapping

import requests

from scifields.errors import UserError

TIMEOUT = (15, 120)  # seconds to connect, and between bytes
PAUSES = (1, 2, 4, 8, 16, 32)  # seconds before each new try
PASSING_FAULTS = (408, 429, 500, 502, 503, 504)


class UnsoundAnswerError(Exception):
    """An answer with status 200 that is an error, or is incomplete."""


class Service:
    def __init__(
        self, name: str, url: str, requests_a_second: float, secret: str | None = None
    ) -> None:
        self.name, self.url, self.secret = name, url.rstrip("/"), secret
        self.interval, self.next_slot = 1 / requests_a_second, 0.0
        self.session = requests.Session()

    def ask[Answer](
        self, method: str, path: str, fields: Mapping[str, object], read: Callable[[bytes], Answer]
    ) -> Answer:
        """`read` takes the body, and raises `UnsoundAnswerError` to have it fetched again."""
        for pause in (*PAUSES, None):
            wait = 0.0
            try:
                response = self._send(method, path, fields)
                if response.ok:
                    return read(response.content)
                fault = f"status {response.status_code}: {response.text}"
                if response.status_code not in PASSING_FAULTS:
                    break
                asked = response.headers.get("Retry-After", "")
                wait = min(int(asked), 300) if asked.isdigit() else 0
            except requests.RequestException as error:
                fault = f"no connection, or a broken one: {type(error).__name__}"
            except UnsoundAnswerError as error:
                fault = str(error)
            if pause is not None:
                time.sleep(max(pause, wait))
        # Services repeat a key that they refuse.
        fault = " ".join((fault.replace(self.secret, "(key)") if self.secret else fault).split())[
            :200
        ]
        raise UserError(
            f"{self.name} gave no usable answer ({fault}). Run the command again to resume."
        )

    def _send(self, method: str, path: str, fields: Mapping[str, object]) -> requests.Response:
        time.sleep(max(0, self.next_slot - time.monotonic()))
        values = {name: str(value) for name, value in fields.items() if value is not None}
        query, body = (values, None) if method == "GET" else (None, values)
        try:
            return self.session.request(method, f"{self.url}/{path}", query, body, timeout=TIMEOUT)
        finally:
            # Counted from the answer, since the service may have got the request only just then.
            self.next_slot = time.monotonic() + self.interval
