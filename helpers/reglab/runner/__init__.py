"""Reads a notebook, runs it and judges it: all that `reglab check` needs."""
