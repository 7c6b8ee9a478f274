"""Compute automatic scores, merge them with manual scores, and write the reports."""
