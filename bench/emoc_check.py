"""Checks the engine's EMOC scores against scikit-activeml, which refits for every candidate and label."""

import sys
from collections.abc import Iterator

import numpy as np
from engine_run import NOISE, Engine, built, print_table, synthetic, unit_rows
from skactiveml.pool import ExpectedModelOutputChange
from skactiveml.regressor import SklearnNormalRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.metrics import mean_absolute_error, mean_squared_error

IMAGES, LABELLED, WIDTH, NODES = 120, 20, 32, 10
TOLERANCE = 1e-4


def compare(engine: Engine) -> Iterator[list[str]]:
    table = next(synthetic(IMAGES, WIDTH))
    table[:, :-1] = unit_rows(table[:, :-1])
    engine.load([table])
    x, y = table[:, :-1].astype(float), np.where(np.arange(IMAGES) < LABELLED, table[:, -1], np.nan).astype(float)
    regressor = SklearnNormalRegressor(GaussianProcessRegressor(RBF(1.0), alpha=NOISE, optimizer=None))
    nodes, weights = np.polynomial.hermite_e.hermegauss(NODES)
    for power, loss in (1, mean_absolute_error), (2, mean_squared_error):
        strategy = ExpectedModelOutputChange({"method": "gauss_hermite", "n_integration_samples": NODES}, loss=loss)
        pick, utilities = strategy.query(x, y, regressor, X_eval=x, return_utilities=True)
        ours = np.array(engine.run("scores", Initial=LABELLED, Options={"Power": power}))[LABELLED:]
        ratios = utilities[0, LABELLED:] / ours
        # Gauss-Hermite is exact for z², but misses the kink of |z| by a factor that depends only on the nodes.
        expected = np.average(np.abs(nodes) ** power, weights=weights) / (np.sqrt(2 / np.pi) if power == 1 else 1)
        worst = np.abs(ratios / expected - 1).max()
        same = pick[0] == LABELLED + ours.argmax()
        yield [str(power), f"{ratios.mean():.5f}", f"{expected:.5f}", f"{worst:.1e}", "yes" if same else "no"]
        if not (worst <= TOLERANCE and same):
            sys.exit("the scores disagree")


if __name__ == "__main__":
    with built() as program:
        header = ["P", "Their score over ours", "Their quadrature's factor", "Worst relative difference", "Same pick"]
        print_table(header, compare(program))
