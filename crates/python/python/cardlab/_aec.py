"""The PettingZoo environment."""

import json
import operator
from typing import Any

from gymnasium import spaces
from pettingzoo import AECEnv

from . import _core, _spaces
from ._checks import ForfeitWarning, checked_seed
from ._setup import Setup, check_unchanged


class CardEnv(AECEnv[str, dict[str, Any], int | None]):
    """One game. The agents are `seat_0`, `seat_1` and so on."""

    def __init__(self, setup: Setup, reward: str, render_mode: str | None, illegal: str) -> None:
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f"unknown render_mode `{render_mode}`. Choose from: ansi, human")
        self._settings = (setup.spec, setup.players, reward)
        self._checksum = setup.checksum
        self._illegal = illegal
        self._warning = ForfeitWarning()
        self._game = _core.Single(*self._settings, illegal)
        # The seed, the number and the deal of the present game, and its actions so far.
        self._start: tuple[int, int, str | None] | None = None
        self._played: list[int] = []
        parts, actions = self._game.shape()
        name = f"cardlab_v{_core.LAYOUT_VERSION}"
        self.metadata = {
            "name": name,
            "render_modes": ["ansi", "human"],
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.layout = _spaces.layout(parts)
        self.possible_agents = [f"seat_{seat}" for seat in range(setup.players)]
        self.agents = []
        seats = self.possible_agents
        self.observation_spaces = {s: _spaces.observation_space(parts, actions) for s in seats}
        self.action_spaces = {seat: _spaces.action_space(actions) for seat in seats}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_game"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy plays the present game again, as far as it has come."""
        vars(self).update({"_illegal": "raise", "_checksum": None, **state})
        check_unchanged(self._settings[0], self._checksum)
        self._game = _core.Single(*self._settings, self._illegal)
        if self._start is not None:
            self._game.reset(*self._start)
        for number in self._played:
            self._game.step(number)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts the first game of `seed`, or else the next game.

        `options["deal"]` gives the first round's cards, with the keys that a record has for them.
        The later draws follow from the seed. A call that is refused changes nothing.
        """
        _spaces.warn_of_options(options, known=["deal"])
        number = 0
        if seed is None and self._start is not None:
            seed, number = self._start[0], self._start[1] + 1
        seed = checked_seed(seed)
        deal = (options or {}).get("deal")
        start = (seed, number, None if deal is None else json.dumps(deal))
        self._game.reset(*start)
        self._start = start
        self._played = []
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._hand_over()

    def step(self, action: int | None) -> None:
        """Plays `action`. An illegal one forfeits the game, unless `illegal` is `raise`."""
        if not self.agents:
            raise ValueError("call reset before step")
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} is to act, so its action cannot be None")
        number = operator.index(action)
        self.rewards = dict(zip(self.agents, self._game.step(number), strict=True))
        self._played.append(number)
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._accumulate_rewards()
        agent = self.agent_selection
        self._hand_over()
        if self._game.offender() is not None:
            self.infos[agent]["illegal"] = True
            self._warning.warn(f"action {number} of {agent}", stacklevel=2)

    def _hand_over(self) -> None:
        seat = self._game.to_act()
        self.agent_selection = self.agents[seat or 0]
        if seat is None:
            self.terminations = dict.fromkeys(self.agents, True)
            totals = zip(self.agents, self._game.totals(), strict=True)
            self.infos = {agent: {"score": total, "illegal": False} for agent, total in totals}
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        observation, mask = self._game.observe(self.possible_agents.index(agent))
        return {"observation": observation, "action_mask": mask}

    def legal_actions(self) -> dict[int, str]:
        """The number and the notation of each action that the agent to act may play."""
        return dict(self._game.legal())

    def render(self) -> str | None:
        """The table with all cards open, as text; in `human` mode it is printed."""
        if self.render_mode != "human":
            return self._game.render()
        print(self._game.render())
        return None

    def close(self) -> None:
        """There is nothing to release."""
