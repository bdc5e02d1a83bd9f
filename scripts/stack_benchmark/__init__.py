"""Storms, an upgrade, history, start-up and cost, measured on the real functions in the sandbox."""
