"""What the environments share: spaces, layouts and options."""

import math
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


def flat_space(parts: list[tuple[str, list[int]]]) -> spaces.Space[Any]:
    return spaces.Box(-1.0, 1.0, (sum(math.prod(shape) for _, shape in parts),), np.float32)


def observation_space(parts: list[tuple[str, list[int]]], actions: int) -> spaces.Space[Any]:
    return spaces.Dict(
        observation=flat_space(parts),
        action_mask=spaces.Box(0, 1, (actions,), np.int8),
    )


def action_space(actions: int) -> spaces.Space[Any]:
    return spaces.Discrete(actions)


def warn_of_options(options: Iterable[str] | None, known: Container[str]) -> None:
    """Wrappers pass options on that are meant for others, so an unknown one is no error."""
    for option in options or ():
        if option not in known:
            warnings.warn(f"reset ignores the unknown option {option!r}", stacklevel=3)
