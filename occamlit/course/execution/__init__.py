"""Run cells in a separate process and directory, under limits on time, memory and file size.

This isolation contains accidents. It is not a security boundary against malicious code.
"""
