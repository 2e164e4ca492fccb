"""How clearly each driver is linked with the outcome: alone, and beside the other drivers."""

from dataclasses import dataclass

import numpy as np

from shapley_core.analysis.fit import Fit
from shapley_core.engine import regression
from shapley_core.engine.kernels import Flags, Floats

CLEAR = 3.0
"""Standard errors beyond which a coefficient's sign is taken as settled."""


@dataclass(frozen=True, eq=False)
class Links:
    """From the linear model with textbook errors, counting people. They need no resamples."""

    scored: Flags
    """False for a categorical or constant driver, whose other figures here are 0."""
    alone: Floats
    """Its correlation with the outcome, controls held fixed, in standard errors."""
    coefficient: Floats
    error: Floats
    share_per_unit: Floats
    """What turns a coefficient into the share that it accounts for, as in Pratt's measure."""

    def own_share(self, errors: float) -> Floats:
        """What its own effect accounts for, at this many standard errors beyond its estimate."""
        per_unit = self.share_per_unit
        return self.coefficient * per_unit + errors * self.error * np.abs(per_unit)

    @property
    def beside(self) -> Floats:
        """The coefficient, in standard errors."""
        return self.coefficient / self.error

    @classmethod
    def of(cls, fit: Fit) -> "Links":
        base, matrix = fit.base, fit.matrix
        first = base.game.starts[:-1]
        variance = np.diag(matrix)[first]
        scored = (variance > 1e-10) & [not term.categorical for term in base.roles.drivers]
        covariance = matrix[first, -1] * scored
        correlation = covariance / np.sqrt(np.abs(variance * matrix[-1, -1]) + 1e-30)
        freedom = max(base.effective_people * base.intact**2 - len(base.columns), 1.0)
        ridged = matrix[:-1, :-1] + 1e-10 * np.eye(len(matrix) - 1)
        inflation = np.abs(np.diag(np.linalg.inv(ridged))[first])
        unexplained = np.maximum(1 - np.square(correlation), 1e-12)
        coefficient = regression.coefficients(matrix)[first] * scored
        error = np.sqrt(fit.unexplained * inflation / freedom)
        return cls(
            scored,
            correlation * np.sqrt(max(base.effective_people - 2, 1) / unexplained),
            coefficient,
            error,
            100 * covariance / max(matrix[-1, -1] - fit.unexplained, 1e-12),
        )
