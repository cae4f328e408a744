"""A fast, careful toolkit for research on card games with hidden information.

>>> result = run(game="beaver-gang", bots=["memory", "heuristic"], players=4, games=1000)
>>> result.rows()[0]["games"]
1000
"""

from . import _core, dask
from ._bots import Bot, Policy
from ._learning import LAYOUT_VERSION, env, vector_env
from ._results import Comparison, Exploitation, Ratings, Result, Training, Tuning
from ._studies import compare, exploit, league, merge, rate, rows, run, train, tune

__version__: str = _core.VERSION

__all__ = [
    "LAYOUT_VERSION",
    "Bot",
    "Comparison",
    "Exploitation",
    "Policy",
    "Ratings",
    "Result",
    "Training",
    "Tuning",
    "compare",
    "dask",
    "env",
    "exploit",
    "league",
    "merge",
    "rate",
    "rows",
    "run",
    "train",
    "tune",
    "vector_env",
]
