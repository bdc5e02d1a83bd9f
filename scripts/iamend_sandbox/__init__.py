"""Runs iamend's template and its real handlers on an AWS emulator. See docs/sandbox.md."""
