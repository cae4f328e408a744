"""A fast, careful toolkit for research on card games with hidden information.

>>> result = run(game="beaver-gang", bots=["memory", "heuristic"], players=4, games=1000)
>>> result.rows()[0]["games"]
1000
"""

from . import _core, dask
from ._bots import Bot, Policy
from ._learning import LAYOUT_VERSION, env, vector_env
from ._results import Comparison, Exploitation, Result, Training
from ._studies import compare, exploit, league, merge, rows, run, train

__version__: str = _core.VERSION

__all__ = [
    "LAYOUT_VERSION",
    "Bot",
    "Comparison",
    "Exploitation",
    "Policy",
    "Result",
    "Training",
    "compare",
    "dask",
    "env",
    "exploit",
    "league",
    "merge",
    "rows",
    "run",
    "train",
    "vector_env",
]
