"""`reglab mark`: the page on which TAs mark answers, override scores and settle what needs a human."""
