"""AWS calls as the gateway sees them: who made each, and a record of the functions' own."""

import json
import re
import threading
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl

from werkzeug import Request

from .basics import Json


@dataclass(frozen=True)
class Call:
    service: str
    operation: str
    parameters: Json

    @staticmethod
    def read(service: str, request: Request, body: bytes) -> "Call":
        if target := request.headers.get("X-Amz-Target"):
            try:
                parameters = json.loads(body)
            except ValueError:
                parameters = None
            operation = target.rpartition(".")[2]
            return Call(service, operation, parameters if isinstance(parameters, dict) else {})
        fields = request.args.to_dict()
        if request.mimetype == "application/x-www-form-urlencoded":
            fields |= parse_qsl(body.decode(errors="replace"))
        if "Action" in fields:
            return Call(service, fields.pop("Action"), fields)
        if invoked := re.fullmatch(r"/2015-03-31/functions/([^/]+)/invocations", request.path):
            return Call(service, "Invoke", {"FunctionName": invoked[1], **fields})
        return Call(service, f"{request.method} {request.path}", fields)


@dataclass
class Caller:
    """The holder of an access key that the emulator issued."""

    secret: str
    role: str | None = None
    function: str | None = None
    trusted: bool = False


class Callers:
    def __init__(self) -> None:
        self.by_key: dict[str, Caller] = {}

    def learn(self, call: Call, by: Caller | None, reply: bytes) -> None:
        """Notes new credentials. A role that a function assumes is still that function."""
        if call.service not in ("iam", "sts"):
            return
        key = re.search(rb"<AccessKeyId>([^<]+)", reply)
        secret = re.search(rb"<SecretAccessKey>([^<]+)", reply)
        if key and secret:
            function = by.function if by else None
            self.by_key[key[1].decode()] = Caller(
                secret[1].decode(), call.parameters.get("RoleArn"), function, function is not None
            )


class Recorder:
    """Writes one line of JSON for each call that a function signs."""

    def __init__(self, file: Path | None) -> None:
        self._file = file
        self._lock = threading.Lock()
        if file:
            file.touch()

    def note(self, caller: Caller | None, call: Call) -> None:
        if self._file is None or caller is None or caller.function is None:
            return
        line = {
            "function": caller.function,
            "role": caller.role,
            "service": call.service,
            "operation": call.operation,
            "request": call.parameters,
        }
        with self._lock, self._file.open("a", encoding="utf-8") as out:
            out.write(json.dumps(line) + "\n")
