"""Checks and resolves templates for the tests, with no emulator."""

import argparse
import json
import sys
from pathlib import Path

from .basics import ACCOUNT, REGION, SandboxError
from .naming import Place
from .options import assignment
from .template import resolve, translate


def lint(files: list[Path]) -> list[str]:
    # Slow to import, and `resolve` has no use for it.
    from cfnlint.api import lint as cfn_lint

    problems = []
    for file in files:
        try:
            translate(file)
        except SandboxError as invalid:
            problems.append(str(invalid))
            continue
        for match in cfn_lint(file.read_text(encoding="utf-8"), regions=[REGION]):
            problems.append(f"{file}:{match.linenumber}: {match.rule.id} {match.message}")
    return problems


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("lint").add_argument("files", nargs="+", type=Path)
    resolving = commands.add_parser("resolve")
    resolving.add_argument("file", type=Path)
    resolving.add_argument("parameters", nargs="*", type=assignment)
    arguments = parser.parse_args()
    try:
        if arguments.command == "lint":
            problems = lint(arguments.files)
        else:
            parameters = dict(arguments.parameters)
            account = parameters.pop("AWS::AccountId", ACCOUNT)
            place = Place("https://sandbox.invalid", account, parameters.pop("AWS::Region", REGION))
            stack = resolve(translate(arguments.file), parameters, place)
            json.dump(stack.as_json(), sys.stdout)
            problems = []
    except SandboxError as failure:
        problems = [str(failure)]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
