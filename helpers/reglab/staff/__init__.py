"""Grading a class: collect, recover, run, judge, record, report."""
