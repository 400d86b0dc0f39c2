"""What a user would do without labeler: scikit-learn on the class token, with random or scikit-activeml's picks."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from skactiveml import pool
from skactiveml.classifier import SklearnClassifier
from skactiveml.regressor import SklearnRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import normalize

BUDGET = 300
BATCH = 10
# Logistic regression's C, or the inverse of ridge's alpha.
STRENGTHS = [1, 3, 10, 30, 100, 1000, 10000]
CLASS_PEERS = ["margin", "TypiClust", "MaxHerding", "DropQuery", "BADGE"]
SLIDER_PEERS = ["GSx", "iGS"]


@dataclass
class Task:
    """A labelled set. For classes, y has one column, in which the highest code stands for unnameable."""

    x: np.ndarray
    y: np.ndarray
    test: np.ndarray
    nameable: np.ndarray
    classes: bool

    @staticmethod
    def read(labels: Path, tokens: Path, columns: list[str], classes: bool) -> "Task":
        table = pd.read_csv(labels)
        rows = {path: row for row, path in enumerate(tokens.with_suffix(".txt").read_text().splitlines())}
        x = normalize(np.load(tokens)[table.file_name.map(rows)])
        nameable = (table[columns[0]] != "unnameable").to_numpy()
        y = table[columns].to_numpy()
        if classes:
            codes = pd.factorize(y[:, 0])[0]
            y = np.where(nameable, codes, codes.max() + 1)[:, None]
        return Task(x, y.astype(float), (table.split == "test").to_numpy(), nameable, classes)

    def model(self, strength: float) -> Any:
        return LogisticRegression(C=strength, max_iter=1000) if self.classes else Ridge(alpha=1 / strength)

    def error(self, labelled: np.ndarray, strength: float) -> float:
        """The error rate, or the RMSE averaged over sliders, on the nameable test images."""
        labelled, scored = labelled[self.nameable[labelled]], self.test & self.nameable
        x, y, truth = self.x[labelled], self.y[labelled], self.y[scored]
        if not self.classes:
            predicted = self.model(strength).fit(x, y).predict(self.x[scored]).reshape(truth.shape)
            return float(np.sqrt(((predicted - truth) ** 2).mean(axis=0)).mean())
        if len(np.unique(y)) < 2:
            return float((~np.isin(truth, y)).mean())
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return 1 - self.model(strength).fit(x, y[:, 0]).score(self.x[scored], truth[:, 0])


def yardstick(task: Task, repeats: int) -> dict[str, float]:
    """The error after 300 random labels. The regularisation is tuned on the test split, which favours the peers."""
    draws = [np.random.default_rng(seed).choice(np.flatnonzero(~task.test), BUDGET, False) for seed in range(repeats)]
    errors = {strength: float(np.mean([task.error(draw, strength) for draw in draws])) for strength in STRENGTHS}
    best = min(errors, key=lambda strength: errors[strength])
    return {"error": errors[best], "strength": best, "repeats": repeats}


def chooser(name: str, task: Task, strength: float, seed: int) -> Callable[[np.ndarray], np.ndarray]:
    """Returns a function from the pool's labels so far, NaN where there are none, to the next picks."""
    x, model = task.x[~task.test], task.model(strength)
    # These two ignore the answers, so they can make all their picks at once.
    if name == "MaxHerding":
        herding = pool.MaxHerding(metric_dict={"gamma": 1.0}, random_state=seed)
        return lambda y: herding.query(x, y, batch_size=BUDGET)
    if name == "GSx":
        return lambda y: pool.GreedySamplingX(random_state=seed).query(x, y, batch_size=BUDGET)
    if name == "iGS":
        greedy = pool.GreedySamplingTarget(method="GSi", n_GSx_samples=BATCH, random_state=seed)
        return lambda y: greedy.query(x, y, SklearnRegressor(model), batch_size=BATCH)
    if name == "TypiClust":
        return lambda y: pool.TypiClust(random_state=seed).query(x, y, batch_size=BATCH)
    strategy = {
        "margin": pool.UncertaintySampling(method="margin_sampling", random_state=seed),
        "DropQuery": pool.DropQuery(random_state=seed),
        "BADGE": pool.Badge(random_state=seed),
    }[name]
    classifier = SklearnClassifier(model, classes=np.unique(task.y), random_state=seed)
    return lambda y: strategy.query(x, y, classifier, batch_size=BATCH)


def curve(name: str, task: Task, strength: float, seed: int) -> list[float]:
    """A peer's error after each batch. With several sliders, it chooses for the first."""
    rows, choose = np.flatnonzero(~task.test), chooser(name, task, strength, seed)
    known, picks = np.full(len(rows), np.nan), np.zeros(0, int)
    while len(picks) < BUDGET:
        # scikit-activeml warns each time that it falls back on chance for want of labels.
        with warnings.catch_warnings(action="ignore"):
            picks = np.append(picks, choose(known))
        known[picks] = task.y[rows[picks], 0]
    return [task.error(rows[picks[:count]], strength) for count in range(BATCH, BUDGET + 1, BATCH)]
