"""The tests' COMMAND: prints the sandbox's settings as JSON, and waits for its input to end.

The input is a pipe from the tests' JVM, so the sandbox stops even if that JVM is killed.
"""

import json
import os
import sys

if __name__ == "__main__":
    settings = {k: v for k, v in os.environ.items() if k.startswith(("AWS_", "IAMEND_"))}
    print(json.dumps(settings), flush=True)
    sys.stdin.read()
