"""Checks of what callers and policies hand over."""

import secrets
import warnings
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray


def checked_seed(seed: int | None) -> int:
    """`seed`, or a fresh one."""
    if seed is None:
        return secrets.randbits(53)
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**64:
        raise ValueError(f"a seed is a whole number from 0 to 2**64 - 1, not {seed!r}")
    return int(seed)


def checked_count(count: int, name: str, most: int) -> int:
    if not isinstance(count, int | np.integer) or not 1 <= count <= most:
        raise ValueError(f"{name} is a whole number from 1 to {most:,}, not {count!r}")
    return int(count)


def checked_actions(actions: ArrayLike, rows: int, whose: str = "the") -> NDArray[np.int64]:
    """One whole number for each of `rows`."""
    numbers = np.asarray(actions)
    demand = f"{whose} actions must be {rows} integers"
    if numbers.shape != (rows,):
        raise ValueError(f"{demand}, one for each row, not of shape {numbers.shape}")
    if numbers.dtype.kind not in "iu":
        given = list(actions) if isinstance(actions, list | tuple) else numbers.tolist()
        row = next((row for row, each in enumerate(given) if not isinstance(each, Integral)), 0)
        raise ValueError(f"{demand}, not {numbers.dtype}: row {row} has {given[row]!r}")
    return np.ascontiguousarray(numbers, np.int64)


class ForfeitWarning:
    """Warns of an environment's first illegal action."""

    is_due = True

    def warn(self, action: str, stacklevel: int) -> None:
        if self.is_due:
            self.is_due = False
            message = (
                f"{action} is illegal, so it forfeits the game. `info['illegal']` flags each such "
                "game, and this warning comes only once. Choose by the `action_mask`, or pass "
                "illegal='raise' to get an error"
            )
            warnings.warn(message, stacklevel=stacklevel + 1)
