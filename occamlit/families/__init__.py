"""Families of models, and the risks of their fits."""

from occamlit.families.fitting import fitted_risk, least_risk
from occamlit.families.polynomials import Polynomial, Polynomials, Powers
from occamlit.families.steps import Step, Steps

__all__ = ["Polynomial", "Polynomials", "Powers", "Step", "Steps", "fitted_risk", "least_risk"]
