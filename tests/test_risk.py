import numpy as np
import pytest

from occamlit import Sample, risk


@pytest.mark.parametrize(
    ("loss", "expected"), [(risk.zero_one, 2 / 3), (risk.squared, 10 / 3), (risk.absolute, 4 / 3)]
)
def test_risk_equals_mean_loss(loss, expected):
    assert risk.risk(lambda x: x, Sample([0, 1, 2], [0, 0, 5]), loss) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("model", "message"), [(lambda x: x[:, None], "1-D array"), (lambda x: x * np.nan, "NaN")]
)
def test_risk_rejects_invalid_predictions(model, message):
    with pytest.raises(ValueError, match=message):
        risk.risk(model, Sample([0, 1], [0, 1]), risk.zero_one)


@pytest.mark.parametrize("loss", [lambda p, y: np.mean(p - y), lambda p, y: (p - y) * np.nan])
def test_risk_rejects_invalid_losses(loss):
    with pytest.raises(ValueError, match="the loss must return"):
        risk.risk(np.sin, Sample([0, 1], [0, 1]), loss)


def test_risk_ignores_infinite_loss_of_weight_zero():
    def compute_loss(prediction, y):
        return np.where(y > 0, np.inf, 3.0)

    assert risk.risk(np.sin, Sample([0, 1], [0, 1], [2, 0]), compute_loss) == 3
