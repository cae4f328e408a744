"""Trains sb3-contrib's MaskablePPO, and enters it in a run: python maskable_ppo.py [STEPS]

It needs `pip install sb3-contrib`.
"""

import sys
from typing import Any

import gymnasium
from sb3_contrib import MaskablePPO

import cardlab

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 200_000
env = gymnasium.make("cardlab/CatchingFarmers-v1", bots="random", reward="lead")
model = MaskablePPO("MlpPolicy", env, gamma=0.9, batch_size=256, learning_rate=1e-3, seed=1)
model.learn(steps)


def choose(observations: Any, masks: Any) -> Any:
    return model.predict(observations, action_masks=masks, deterministic=True)[0]


policy = cardlab.BatchPolicy(choose, name="ppo")
print(cardlab.run(game="catching-farmers", bots=[policy, "random"], players=4, games="20k"))
