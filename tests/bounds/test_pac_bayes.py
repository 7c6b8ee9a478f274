"""The PAC-Bayes bounds: their definitions, accuracy and simulated coverage."""

import numpy as np
import pytest
from mpmath import log, mpf
from scipy import special

from occamlit.bounds import binomial, pac_bayes

pytestmark = pytest.mark.filterwarnings("error")


def test_kl_bound_attains_budget():
    p = pac_bayes.kl_bound(0.1, 7, 400, 0.05)
    assert 400 * binomial.kl(0.1, p) == pytest.approx(7 + np.log(2 * 20 / 0.05))


@pytest.mark.parametrize("lam", [0.5 + 1e-12, 0.5 + 3e-9, 0.5 + 1e-6, 2, 1e12])
def test_linear_bound_matches_mpmath(lam):
    expected = (mpf(0.1) + lam * (3 - log(0.05)) / 500) / (1 - 1 / (2 * mpf(lam)))
    assert abs(pac_bayes.linear_bound(0.1, 3, 500, 0.05, lam) / expected - 1) < 1e-14


def test_gibbs_posterior_minimises_linear_bound():
    rng = np.random.default_rng(0)
    prior = rng.dirichlet(np.ones(4))
    risks = rng.uniform(0, 2, 4)
    gibbs = pac_bayes.gibbs_posterior(prior, risks, 10, 2, loss_range=2)
    posteriors = np.vstack([gibbs, 0.99 * gibbs + 0.01 * rng.dirichlet(np.ones(4), 500)])
    divergences = pac_bayes.divergence(posteriors, prior)
    assert pac_bayes.linear_bound(posteriors @ risks, divergences, 10, 0.05, 2, 2).argmin() == 0


def test_gibbs_posterior_large_sample_and_zero_prior():
    assert pac_bayes.gibbs_posterior([0, 0.5, 0.5], [0, 0.3, 0.4], 1e9, 1).tolist() == [0, 1, 0]


def test_gibbs_posterior_keeps_prior_among_tied_risks():
    posterior = pac_bayes.gibbs_posterior([0, 0.25, 0.75], [0, 0.3, 0.3], 1e15, 1)
    assert posterior.tolist() == [0, 0.25, 0.75]


def test_gibbs_posterior_and_divergence_match_scipy():
    rng = np.random.default_rng(0)
    prior = rng.dirichlet(np.ones(50))
    risks = rng.uniform(0, 1, 50)
    lam = np.geomspace(0.01, 10, 8)[:, None]
    posteriors = pac_bayes.gibbs_posterior(prior, risks, 100, lam)
    expected = special.softmax(np.log(prior) - 100 * risks / lam, axis=-1)
    np.testing.assert_allclose(posteriors, expected, rtol=1e-11, atol=1e-300)
    expected_divergences = special.rel_entr(posteriors, prior).sum(axis=-1)
    np.testing.assert_allclose(pac_bayes.divergence(posteriors, prior), expected_divergences, 1e-13)


def test_divergence_zero_probabilities():
    assert pac_bayes.divergence([1, 0], [0, 1]) == np.inf
    assert pac_bayes.divergence([1, 0], [1, 0]) == 0


@pytest.mark.parametrize("shift", [2**-10, 2**-30, 2**-50])
def test_divergence_near_prior_matches_mpmath(shift):
    prior = [0.375, 0.625]
    posterior = [0.375 + shift, 0.625 - shift]
    expected = sum(q * log(mpf(q) / p) for q, p in zip(posterior, prior, strict=True))
    assert abs(pac_bayes.divergence(posterior, prior) / expected - 1) < 1e-13


def test_bounds_cover_pure_noise_only_with_divergence():
    n = 100
    prior = np.full(1000, 1e-3)
    risks = np.random.default_rng(0).binomial(n, 0.5, (300, 1000)) / n
    posteriors = pac_bayes.gibbs_posterior(prior, risks, n, 0.6)
    empirical_risk = (posteriors * risks).sum(axis=1)
    divergence = pac_bayes.divergence(posteriors, prior)
    assert np.mean(pac_bayes.kl_bound(empirical_risk, divergence, n, 0.05) < 0.5) <= 0.05
    assert np.mean(pac_bayes.linear_bound(empirical_risk, divergence, n, 0.05, 2) < 0.5) <= 0.05
    assert np.mean(pac_bayes.kl_bound(empirical_risk, 0, n, 0.05) < 0.5) > 0.05
