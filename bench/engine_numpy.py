"""EMOC for a slider in NumPy, written for speed: the yardsticks of engine.py. All is float32 and in place."""

from abc import ABC, abstractmethod

import numpy as np
from engine_run import NOISE, Floats
from scipy.linalg import solve_triangular
from scipy.linalg.blas import sger

CACHED_CELLS = 1 << 17


def emoc(change: Floats, variance: Floats) -> Floats:
    """The score for P = 1, up to a constant."""
    return change * np.sqrt(np.maximum(variance, 0)) / (variance + NOISE)


def absolute_sums(table: Floats) -> Floats:
    """Sums |table| by rows, in blocks that stay in the cache."""
    block = max(CACHED_CELLS // table.shape[1], 1)
    sums, ones = np.empty(len(table), np.float32), np.ones(table.shape[1], np.float32)
    magnitudes = np.empty((block, table.shape[1]), np.float32)
    for start in range(0, len(table), block):
        part = table[start : start + block]
        np.dot(np.abs(part, out=magnitudes[: len(part)]), ones, out=sums[start : start + block])
    return sums


def subtract_outer(matrix: Floats, left: Floats, right: Floats) -> None:
    sger(-1, right, left, a=matrix.T, overwrite_a=True)


def whitened(kernel_rows: Floats, labelled: list[int]) -> Floats:
    """L⁻¹k(x) for every image, from the labelled images' rows of the kernel."""
    root = np.linalg.cholesky(kernel_rows[:, labelled] + NOISE * np.eye(len(labelled), dtype=np.float32))
    return solve_triangular(root, kernel_rows, lower=True, check_finite=False)


class Method(ABC):
    """Takes features and the labelled rows, and then one label at a time."""

    @abstractmethod
    def step(self, row: int) -> Floats:
        """Learns that a row is labelled, and returns all scores."""


class LeastSquaresFormula(Method):
    """The large-scale paper: Sherman-Morrison, then the scores from scratch."""

    def __init__(self, x: Floats, labelled: list[int], reference: list[int]) -> None:
        self.x, self.reference = np.column_stack([x, np.ones(len(x), np.float32)]), reference
        seen = self.x[labelled]
        root = np.linalg.cholesky(seen @ seen.T + NOISE * np.eye(len(seen), dtype=np.float32))
        self.explained = solve_triangular(root, seen, lower=True)
        self.spread = np.eye(self.x.shape[1], dtype=np.float32) - self.explained.T @ self.explained

    def learn(self, row: int) -> Floats:
        direction = self.spread @ self.x[row]
        direction /= np.sqrt(direction @ self.x[row] + NOISE)
        subtract_outer(self.spread, direction, direction)
        return direction

    def step(self, row: int) -> Floats:
        self.learn(row)
        directions = self.x @ self.spread
        return emoc(absolute_sums(directions @ self.x[self.reference].T), np.einsum("ij,ij->i", directions, self.x))


class LeastSquaresRankOne(LeastSquaresFormula):
    """Keeps the covariance with the reference images, and updates it."""

    def __init__(self, x: Floats, labelled: list[int], reference: list[int]) -> None:
        super().__init__(x, labelled, reference)
        self.variance = np.einsum("ij,ij->i", self.x, self.x) - np.square(self.x @ self.explained.T).sum(1)
        self.table = self.x @ (self.spread @ self.x[reference].T)

    def step(self, row: int) -> Floats:
        factor = self.x @ self.learn(row)
        self.variance -= factor * factor
        subtract_outer(self.table, factor, factor[self.reference])
        return emoc(absolute_sums(self.table), self.variance)


class ProcessRankOne(Method):
    """The rank-one scheme on the Gaussian process, which needs no D x D matrix. The kernel is linear or RBF."""

    def __init__(self, x: Floats, labelled: list[int], reference: list[int], rbf: bool = False) -> None:
        self.x, self.reference, self.rbf, self.count = x, reference, rbf, len(labelled)
        basis = whitened(self.kernel(x[labelled] @ x.T), labelled)
        self.basis = np.zeros((self.count + 1000, len(x)), np.float32)
        self.basis[: self.count] = basis
        self.variance = self.kernel(np.einsum("ij,ij->i", x, x)) - np.square(basis).sum(0)
        self.table = self.kernel(x @ x[reference].T) - basis.T @ basis[:, reference]

    def kernel(self, dots: Floats) -> Floats:
        return np.exp(dots - 1) if self.rbf else dots + 1

    def step(self, row: int) -> Floats:
        basis = self.basis[: self.count]
        factor = (self.kernel(self.x @ self.x[row]) - basis[:, row] @ basis) / np.sqrt(self.variance[row] + NOISE)
        self.basis[self.count], self.count = factor, self.count + 1
        self.variance -= factor * factor
        subtract_outer(self.table, factor, factor[self.reference])
        return emoc(absolute_sums(self.table), self.variance)


class ProcessFormula(Method):
    """The regression paper: every image against every other, from a kernel matrix that is computed only once."""

    def __init__(self, x: Floats, labelled: list[int], _reference: list[int]) -> None:
        self.prior, self.labelled = np.exp(x @ x.T - 1), list(labelled)

    def step(self, row: int) -> Floats:
        self.labelled.append(row)
        basis = whitened(self.prior[self.labelled], self.labelled)
        change = np.empty(len(self.prior), np.float32)
        for start in range(0, len(change), 1024):
            covariance = basis[:, start : start + 1024].T @ basis
            covariance -= self.prior[start : start + 1024]
            change[start : start + 1024] = absolute_sums(covariance)
        return emoc(change, 1 - np.square(basis).sum(0))
