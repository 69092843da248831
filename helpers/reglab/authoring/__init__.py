"""From solutions and records to notebooks and keys."""
