"""Assignments: what one is, and how it is set. Once set, only its frozen copy is read."""
