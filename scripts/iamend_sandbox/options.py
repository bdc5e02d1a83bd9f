"""The command line."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from .basics import CHECKOUT, SCRIPTS

DEMO = [str(SCRIPTS / "tools" / "python"), "iamend_sandbox.demo"]


@dataclass(frozen=True)
class Options:
    command: list[str]
    config: Path
    slack_url: str | None
    github_token: str | None
    parameter: list[tuple[str, str]]
    secret: list[tuple[str, str]]
    schedule_speed: int
    record: Path | None
    logs: Path | None
    template: Path
    emulator_url: str | None
    no_build: bool


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, found {text!r}")
    return name, value


def _url(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise argparse.ArgumentTypeError(f"expected an http:// or https:// URL, found {text!r}")
    return text.rstrip("/")


def _factor(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, 0 or more, found {text!r}")
    return int(text)


def parse(arguments: list[str]) -> Options:
    parser = argparse.ArgumentParser(
        prog="scripts/sandbox",
        usage="%(prog)s [--config FILE] [--slack-url URL] [OPTION]... [-- COMMAND...]",
        description="Deploys iamend into an AWS emulator on loopback, runs COMMAND against it "
        "(default: a short demo), stops everything and exits with the command's status.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "--config",
        metavar="FILE",
        type=Path,
        default=Path(__file__).resolve().with_name("demo.yaml"),
        help="the stack's configuration (default: the demo's)",
    )
    add("--slack-url", metavar="URL", type=_url, help="turn the Slack app on, with its API here")
    add("--github-token", metavar="TOKEN", help="turn pull requests on, with this token")
    add(
        "--parameter",
        metavar="NAME=VALUE",
        type=assignment,
        action="append",
        default=[],
        help="set a template parameter",
    )
    add(
        "--secret",
        metavar="NAME=VALUE",
        type=assignment,
        action="append",
        default=[],
        help="store VALUE in Secrets Manager and pass its ARN as the parameter NAME",
    )
    add(
        "--schedule-speed",
        metavar="FACTOR",
        type=_factor,
        default=60,
        help="run schedules this many times as often; 0: only on demand (default: 60)",
    )
    add("--record", metavar="FILE", type=Path, help="append each function's AWS calls as JSON")
    add("--logs", metavar="DIRECTORY", type=Path, help="keep each function's log here")
    add(
        "--template",
        metavar="FILE",
        type=Path,
        default=CHECKOUT / "template.yaml",
        help="deploy another template",
    )
    add("--emulator-url", metavar="URL", type=_url, help="use this running, empty emulator")
    add("--no-build", action="store_true", help="use the jars as they are")

    split = arguments.index("--") if "--" in arguments else len(arguments)
    parsed, stray = parser.parse_known_args(arguments[:split])
    if stray:
        parser.error(f"unknown argument {stray[0]}; a command goes after --")
    return Options(command=arguments[split + 1 :] or DEMO, **vars(parsed))
