"""The jars, built when they are missing or stale."""

import fcntl
import os
import platform
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from .basics import CHECKOUT, SandboxError, java, say

TARGET = CHECKOUT / "target"
CLI_JAR = TARGET / "iamend.jar"
LAMBDA_JAR = TARGET / "iamend-lambda.jar"
RUNTIME_CLIENT = TARGET / "runtime-client"

# Left to itself, the runtime client unpacks this library to one fixed path in /tmp, and two JVMs
# that start together crash on each other's half-written copy.
NATIVE_CLIENT = "runtime-client.so"


@dataclass(frozen=True)
class Jars:
    """Private copies, so that a build elsewhere cannot change them under a running JVM."""

    cli: Path
    function_classpath: str


def prepare(directory: Path, *, build: bool) -> Jars:
    TARGET.mkdir(exist_ok=True)
    with (TARGET / "build.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if build and _stale():
            _build()
        if _missing():
            raise SandboxError(
                "the jars are missing; build them with: mvn -Dquick -DskipTests package"
            )
        function_jars = [LAMBDA_JAR, *sorted(RUNTIME_CLIENT.glob("*.jar"))]
        copies = [str(shutil.copy(jar, directory)) for jar in function_jars]
        (directory / NATIVE_CLIENT).write_bytes(_native_client())
        return Jars(Path(shutil.copy(CLI_JAR, directory)), os.pathsep.join(copies))


def validation(jars: Jars, config: Path) -> list[str]:
    """The command that checks a configuration file."""
    return [java(), "-XX:TieredStopAtLevel=1", "-jar", str(jars.cli), "validate", "--", str(config)]


def _native_client() -> bytes:
    system = "linux" if platform.libc_ver()[0] == "glibc" else "linux_musl"
    machine = platform.machine().replace("aarch64", "aarch_64")
    with ZipFile(RUNTIME_CLIENT / "aws-lambda-java-runtime-interface-client.jar") as jar:
        try:
            return jar.read(f"jni/libaws-lambda-jni.{system}-{machine}.so")
        except KeyError:
            raise SandboxError(f"the Lambda runtime client has no build for {machine}") from None


def _missing() -> bool:
    return not (CLI_JAR.exists() and LAMBDA_JAR.exists() and any(RUNTIME_CLIENT.glob("*.jar")))


def _stale() -> bool:
    if _missing():
        return True
    # Directories count, because deleting a file changes only its directory's time.
    sources = [CHECKOUT / "pom.xml", *CHECKOUT.glob("config/*"), *CHECKOUT.glob("src/main/**/*")]
    built = min(CLI_JAR.stat().st_mtime, LAMBDA_JAR.stat().st_mtime)
    return any(source.stat().st_mtime > built for source in sources)


def _build() -> None:
    if not shutil.which("mvn"):
        raise SandboxError("building the jars takes Maven, and mvn is not on the PATH")
    say("building the jars")
    skipped = ["-Dquick", "-Dmaven.test.skip", "-Dassembly.skipAssembly"]
    command = ["mvn", "--batch-mode", "--quiet", *skipped, "package"]
    if subprocess.call(command, cwd=CHECKOUT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        raise SandboxError("the build failed; Maven's output is above")
