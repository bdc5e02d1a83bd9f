"""One execution environment: a JVM under the real runtime interface client, and its API."""

import json
import queue
import subprocess
import threading
import time
import uuid
from dataclasses import dataclass
from pathlib import Path

from werkzeug import Request, Response

from .basics import in_background, java
from .build import NATIVE_CLIENT
from .serving import json_response, serve

CLIENT_PACKAGE = "com.amazonaws.services.lambda.runtime.api.client"


@dataclass(frozen=True)
class Outcome:
    payload: bytes
    failed: bool

    @staticmethod
    def error(kind: str, message: str) -> "Outcome":
        return Outcome(json.dumps({"errorType": kind, "errorMessage": message}).encode(), True)


@dataclass(frozen=True)
class Launch:
    """All that it takes to start one function's JVM."""

    arn: str
    handler: str
    classpath: str
    environment: dict[str, str]
    memory_mb: int
    timeout_seconds: int
    log: Path


class Runtime:
    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._events: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._outcomes: queue.SimpleQueue[Outcome] = queue.SimpleQueue()
        self.initialised = threading.Event()
        self.usable = True
        root = launch.environment["LAMBDA_TASK_ROOT"]
        command = [
            java(),
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            f"-Xmx{launch.memory_mb}m",
            "--enable-native-access=ALL-UNNAMED",
            "-Dorg.crac.Core.Compat=com.amazonaws.services.lambda.crac",
            f"-Djava.io.tmpdir={root}",
            f"-XX:ErrorFile={launch.log.with_suffix('.crash')}",
            f"-D{CLIENT_PACKAGE}.runtimeapi.NativeClient.JNI={root}/{NATIVE_CLIENT}",
            "-cp",
            launch.classpath,
            f"{CLIENT_PACKAGE}.AWSLambda",
            launch.handler,
        ]
        with launch.log.open("ab") as log:
            self._process = subprocess.Popen(
                command,
                env=launch.environment | {"AWS_LAMBDA_RUNTIME_API": serve(self._runtime_api)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                # Ctrl-C in an interactive command must not reach the functions.
                start_new_session=True,
            )
        self.pid = self._process.pid
        in_background(self._await_exit)

    def invoke(self, event: bytes) -> Outcome:
        self._events.put(event)
        try:
            return self._outcomes.get(timeout=self._launch.timeout_seconds)
        except queue.Empty:
            self.stop()
            seconds = self._launch.timeout_seconds
            return Outcome.error("Sandbox.Timedout", f"Task timed out after {seconds} seconds")

    def stop(self) -> None:
        self.usable = False
        self._process.kill()
        self._process.wait()

    def _await_exit(self) -> None:
        status = self._process.wait()
        self.usable = False
        self._outcomes.put(Outcome.error("Runtime.ExitError", f"The JVM exited with {status}"))
        self.initialised.set()

    def _runtime_api(self, request: Request) -> Response:
        body = request.get_data()
        if request.path.endswith("/restore/next"):
            # SnapStart's hooks have run, and the snapshot is "restored" at once.
            return Response()
        if request.path.endswith("/invocation/next"):
            self.initialised.set()
            event = self._events.get()
            deadline = time.time() + self._launch.timeout_seconds
            headers = {
                "Lambda-Runtime-Aws-Request-Id": str(uuid.uuid4()),
                "Lambda-Runtime-Deadline-Ms": str(int(deadline * 1000)),
                "Lambda-Runtime-Invoked-Function-Arn": self._launch.arn,
            }
            return Response(event, headers=headers, content_type="application/json")
        if "/invocation/" not in request.path:
            self.usable = False
        self._outcomes.put(Outcome(body, failed=request.path.endswith("/error")))
        return json_response({"status": "OK"}, 202)
