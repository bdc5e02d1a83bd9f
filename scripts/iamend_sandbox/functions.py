"""The stack's functions, each started when it is first invoked."""

import os
import threading
from pathlib import Path

from . import naming
from .account import Account
from .basics import ACCOUNT, REGION, Json, SandboxError, say
from .intrinsics import as_text
from .runtime import Launch, Outcome, Runtime
from .template import Stack

# Two, so that calls can race; no more, because each is a JVM.
CONCURRENCY = 2

# A busy laptop is slower than Lambda, and a timeout there would say nothing about the code.
SHORTEST_TIMEOUT_SECONDS = 60


class Function:
    def __init__(self, logical_id: str, launch: Launch) -> None:
        self.logical_id = logical_id
        self.started = 0
        self.running = 0
        self.launch = launch
        self._slots = threading.Semaphore(CONCURRENCY)
        self._lock = threading.Lock()
        self._idle: list[Runtime] = []
        self._all: list[Runtime] = []
        self._closed = False

    def invoke(self, event: bytes) -> Outcome:
        with self._slots:
            runtime = self._take()
            outcome = runtime.invoke(event)
            self._give_back(runtime)
        if outcome.failed and not self._closed:
            say(f"{self.logical_id} failed: {outcome.payload[:300].decode(errors='replace')}")
        return outcome

    def warm_up(self) -> None:
        """Starts a JVM unless one runs. An event that comes meanwhile waits for that one."""
        with self._lock:
            if self._closed or self._all:
                return
            runtime = Runtime(self.launch)
            self._all.append(runtime)
            self._idle.append(runtime)
        runtime.initialised.wait(self.launch.timeout_seconds)

    def stop(self, *, for_good: bool) -> None:
        with self._lock:
            self._closed |= for_good
            for runtime in self._all:
                runtime.stop()
            self._all.clear()

    def _take(self) -> Runtime:
        with self._lock:
            if self._closed:
                raise SandboxError("the sandbox is stopping")
            self.started += 1
            self.running += 1
            while self._idle:
                if (runtime := self._idle.pop()).usable:
                    return runtime
            self._all.append(Runtime(self.launch))
            return self._all[-1]

    def _give_back(self, runtime: Runtime) -> None:
        with self._lock:
            self.running -= 1
            self._idle.append(runtime)


class Functions:
    def __init__(
        self, stack: Stack, account: Account, classpath: str, shared: dict[str, str], logs: Path
    ) -> None:
        """`shared` is the part of the environment that is the same for all."""
        self.all: list[Function] = []
        self._by_name: dict[str, Function] = {}
        for logical_id, properties in stack.of_type("AWS::Lambda::Function").items():
            credentials = account.assume_for(logical_id, properties["Role"])
            launch = Launch(
                arn=f"arn:aws:lambda:{REGION}:{ACCOUNT}:function:{properties['FunctionName']}",
                handler=properties["Handler"],
                classpath=classpath,
                environment=_environment(properties) | shared | credentials,
                memory_mb=int(properties.get("MemorySize", 128)),
                timeout_seconds=max(int(properties.get("Timeout", 3)), SHORTEST_TIMEOUT_SECONDS),
                log=logs / f"{logical_id}.log",
            )
            function = Function(logical_id, launch)
            self.all.append(function)
            self._by_name[logical_id] = self._by_name[properties["FunctionName"]] = function

    def find(self, name: str) -> Function | None:
        """By logical id, name or ARN."""
        return self._by_name.get(naming.function_name(name))

    def named(self, name: str) -> Function:
        if function := self.find(name):
            return function
        raise SandboxError(f"the stack has no function {name}")

    def stop(self, *, for_good: bool = True) -> None:
        for function in self.all:
            function.stop(for_good=for_good)


def _environment(properties: Json) -> dict[str, str]:
    inherited = {k: v for k, v in os.environ.items() if k == "PATH" or k.startswith("AWS_")}
    own = properties.get("Environment", {}).get("Variables", {})
    snap_start = properties.get("SnapStart", {}).get("ApplyOn") == "PublishedVersions"
    return {
        **inherited,
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "AWS_LAMBDA_FUNCTION_NAME": properties["FunctionName"],
        "AWS_LAMBDA_FUNCTION_VERSION": "1",
        "AWS_LAMBDA_FUNCTION_MEMORY_SIZE": str(properties.get("MemorySize", 128)),
        "AWS_LAMBDA_INITIALIZATION_TYPE": "snap-start" if snap_start else "on-demand",
        **{name: as_text(value) for name, value in own.items()},
    }
