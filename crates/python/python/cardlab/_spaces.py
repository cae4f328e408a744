"""What both environments share: spaces, layouts, seeds and options."""

import math
import secrets
import warnings
from collections.abc import Container, Iterable
from typing import Any

import numpy as np
from gymnasium import spaces


def layout(parts: list[tuple[str, list[int]]]) -> dict[str, tuple[slice, tuple[int, ...]]]:
    """Each part's place in the observation, and its shape."""
    places, start = {}, 0
    for name, shape in parts:
        places[name] = (slice(start, start + math.prod(shape)), tuple(shape))
        start += math.prod(shape)
    return places


def observation_space(parts: list[tuple[str, list[int]]], actions: int) -> spaces.Space[Any]:
    size = sum(math.prod(shape) for _, shape in parts)
    return spaces.Dict(
        observation=spaces.Box(-1.0, 1.0, (size,), np.float32),
        action_mask=spaces.Box(0, 1, (actions,), np.int8),
    )


def action_space(actions: int) -> spaces.Space[Any]:
    return spaces.Discrete(actions)


def checked_seed(seed: int | None) -> int:
    """`seed`, or a fresh one."""
    if seed is None:
        return secrets.randbits(53)
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**64:
        raise ValueError(f"a seed is a whole number from 0 to 2**64 - 1, not {seed!r}")
    return int(seed)


def warn_of_options(options: Iterable[str] | None, known: Container[str]) -> None:
    """Wrappers pass options on that are meant for others, so an unknown one is no error."""
    for option in options or ():
        if option not in known:
            warnings.warn(f"reset ignores the unknown option {option!r}", stacklevel=3)
