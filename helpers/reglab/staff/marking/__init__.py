"""`reglab mark`: one written question at a time, across the class."""
