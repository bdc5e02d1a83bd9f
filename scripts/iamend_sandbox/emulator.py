"""What stands behind the gateway: moto in this process, or an emulator at another address."""

import http.client
import io
import threading
from contextlib import closing, nullcontext
from typing import Protocol
from urllib.parse import urlsplit

from werkzeug import Request, Response


class Emulator(Protocol):
    def answer(self, request: Request, body: bytes, *, trusted: bool) -> Response:
        """`trusted` calls are the sandbox's own, which IAM enforcement leaves alone."""
        ...


class Moto:
    def __init__(self) -> None:
        from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app

        from . import event_delivery, large_tables

        event_delivery.mend()
        large_tables.mend()
        self._application = DomainDispatcherApplication(create_backend_app)
        # moto has no locks of its own: two conditional writes at once could both succeed.
        self._one_at_a_time = threading.Lock()

    def answer(self, request: Request, body: bytes, *, trusted: bool) -> Response:
        from moto.core.authorization import disable_iam_authentication

        environ = request.environ | {
            "wsgi.input": io.BytesIO(body),
            "CONTENT_LENGTH": str(len(body)),
        }
        environ.pop("HTTP_TRANSFER_ENCODING", None)
        with self._one_at_a_time, disable_iam_authentication() if trusted else nullcontext():
            return Response.from_app(self._application, environ, buffered=True)


class Remote:
    _OWN_TO_EACH_HOP = frozenset({"connection", "expect", "transfer-encoding", "date", "server"})

    def __init__(self, url: str) -> None:
        self._url = urlsplit(url)

    def answer(self, request: Request, body: bytes, *, trusted: bool) -> Response:
        secure = self._url.scheme == "https"
        connect = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        headers = dict(
            self._end_to_end(list(request.headers)), **{"Content-Length": str(len(body))}
        )
        with closing(connect(self._url.netloc, timeout=120)) as connection:
            connection.request(request.method, request.environ["RAW_URI"], body, headers)
            reply = connection.getresponse()
            return Response([reply.read()], reply.status, self._end_to_end(reply.getheaders()))

    def _end_to_end(self, headers: list[tuple[str, str]]) -> list[tuple[str, str]]:
        return [pair for pair in headers if pair[0].lower() not in self._OWN_TO_EACH_HOP]
