"""Typed derivations: each line is parsed, and compared with the line before it in small finite worlds."""
