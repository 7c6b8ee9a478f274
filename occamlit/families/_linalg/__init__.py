"""Numerical linear algebra behind the polynomial families."""
