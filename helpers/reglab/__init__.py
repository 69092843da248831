"""Regression Lab: what a notebook imports."""
