# Made by crates/python/signatures.py. Do not edit.
"""A fast, careful toolkit for research on card games with hidden information.

>>> result = run(game="beaver-gang", bots=["memory", "heuristic"], players=4, games=1000)
>>> result.rows()[0]["games"]
1000
"""

from . import _core, _learning, dask
from ._bots import (
    BatchPolicy,
    Bot,
    Policy,
    Searcher,
)
from ._learning import (
    LAYOUT_VERSION,
    env,
    self_play_env,
    vector_env,
)
from ._local import (
    merge,
)
from ._match import (
    Match,
)
from ._results import (
    Analysis,
    Comparison,
    Exploitation,
    Metrics,
    Ratings,
    Result,
    Training,
    Tuning,
    Variants,
)
from ._studies import (
    analyse,
    balance,
    compare,
    exploit,
    league,
    rate,
    rows,
    run,
    train,
    tune,
)

__version__: str = _core.VERSION

_learning.register()

__all__ = [
    "LAYOUT_VERSION",
    "Analysis",
    "BatchPolicy",
    "Bot",
    "Comparison",
    "Exploitation",
    "Match",
    "Metrics",
    "Policy",
    "Ratings",
    "Result",
    "Searcher",
    "Training",
    "Tuning",
    "Variants",
    "analyse",
    "balance",
    "compare",
    "dask",
    "env",
    "exploit",
    "league",
    "merge",
    "rate",
    "rows",
    "run",
    "self_play_env",
    "train",
    "tune",
    "vector_env",
]
