"""The names and small helpers that the whole sandbox shares."""

import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

ACCOUNT = "123456789012"
REGION = "us-east-1"
STACK = "iamend-sandbox"
LOOPBACK = "127.0.0.1"

SCRIPTS = Path(__file__).resolve().parent.parent
CHECKOUT = SCRIPTS.parent

Json = dict[str, Any]


class SandboxError(Exception):
    """A failure whose message names the cause for the user."""


def say(message: str) -> None:
    """Standard output belongs to the command, so all progress goes to standard error."""
    print(f"sandbox: {message}", file=sys.stderr, flush=True)


def in_background(work: Callable[[], object]) -> None:
    threading.Thread(target=work, daemon=True).start()


def java() -> str:
    home = os.environ.get("JAVA_HOME")
    return f"{home}/bin/java" if home else "java"
