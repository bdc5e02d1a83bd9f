"""The one address that every AWS client in the sandbox talks to."""

import json
import threading
import time
from collections.abc import Callable

from werkzeug import Request, Response

from . import signatures
from .basics import ACCOUNT, Json
from .calls import Call, Caller, Callers, Recorder
from .emulator import Emulator
from .serving import serve

LONGEST_WAIT_SECONDS = 1

Route = Callable[[Request, bytes], Response]


class Gateway:
    """Passes calls to the emulator, but for those that are claimed by their path or operation."""

    def __init__(self, emulator: Emulator, recorder: Recorder) -> None:
        self._emulator = emulator
        self._recorder = recorder
        self._listeners: list[threading.Event] = []
        self.routes: dict[str, Route] = {}
        self.operations: dict[str, Callable[[Json], Response]] = {}
        self.callers = Callers()
        # LocalStack takes a key of twelve digits as the account; moto takes any key.
        self.callers.by_key[ACCOUNT] = Caller("sandbox", trusted=True)
        self.url = f"http://{serve(self._handle)}"

    def message_signal(self) -> threading.Event:
        """Set whenever a call may have put a message on a queue."""
        signal = threading.Event()
        self._listeners.append(signal)
        return signal

    def _handle(self, request: Request) -> Response:
        body = request.get_data()
        signature = signatures.read(request)
        caller = self.callers.by_key.get(signature.access_key) if signature else None
        call = Call.read(signature.service if signature else "", request, body)
        self._recorder.note(caller, call)
        for prefix, route in self.routes.items():
            if request.path.startswith(prefix):
                return route(request, body)
        if operation := self.operations.get(f"{call.service}:{call.operation}"):
            return operation(call.parameters)
        if signature and call.operation == "GetCallerIdentity":
            if refusal := _refuse_identity(signature, caller, request, body):
                return refusal
            request.environ["HTTP_AUTHORIZATION"] = signature.as_header()
        try:
            response = self._forward(call, caller, request, body)
        except NotImplementedError:
            return _error(400, "NotImplemented", f"The emulator has no {call.operation}.")
        self.callers.learn(call, caller, response.get_data())
        if call.operation.startswith(("SendMessage", "PutEvents", "Publish")):
            for listener in self._listeners:
                listener.set()
        return response

    def _forward(
        self, call: Call, caller: Caller | None, request: Request, body: bytes
    ) -> Response:
        trusted = caller is not None and caller.trusted
        if call.service == "sqs" and request.mimetype.endswith("json-1.0"):
            if caller and caller.function:
                body = _hastened(call)
            if call.operation == "ReceiveMessage" and trusted:
                return self._long_poll(call, request)
        return self._emulator.answer(request, body, trusted=trusted)

    def _long_poll(self, call: Call, request: Request) -> Response:
        """Waits here, because moto serves one call at a time."""
        deadline = time.monotonic() + call.parameters.get("WaitTimeSeconds", 0)
        body = json.dumps(call.parameters | {"WaitTimeSeconds": 0}).encode()
        while True:
            response = self._emulator.answer(request, body, trusted=True)
            empty = response.status_code == 200 and b"ReceiptHandle" not in response.get_data()
            if not empty or time.monotonic() >= deadline:
                return response
            time.sleep(0.1)


def _hastened(call: Call) -> bytes:
    """The request with its delays cut short, so that a function's retries come in seconds."""
    if call.operation != "ReceiveMessage":
        for entry in (call.parameters, *call.parameters.get("Entries", [])):
            for field in entry.keys() & {"DelaySeconds", "VisibilityTimeout"}:
                entry[field] = min(entry[field], LONGEST_WAIT_SECONDS)
    return json.dumps(call.parameters).encode()


def _refuse_identity(
    signature: signatures.Signature, caller: Caller | None, request: Request, body: bytes
) -> Response | None:
    """An approval rests on this call, so it is checked as STS checks it."""
    if caller is None:
        return _error(403, "InvalidClientTokenId", "No such key.") if signature.presigned else None
    if not signatures.is_valid(signature, caller.secret, request, body):
        return _error(403, "SignatureDoesNotMatch", "The signature is wrong.")
    return None


def _error(status: int, code: str, message: str) -> Response:
    error = f"<Type>Sender</Type><Code>{code}</Code><Message>{message}</Message>"
    return Response(
        f"<ErrorResponse><Error>{error}</Error></ErrorResponse>", status, mimetype="text/xml"
    )
