"""Any scorecard game for Gymnasium: `gymnasium.make("rollwise.gym:Rollwise-v1", game="yahtzee")`.

An action is a move's number. Version 1 shows one flat array and can have an opponent; version 0
shows the arrays that `advise_batch` takes. `gymnasium.make_vec` steps many games as arrays.
"""

try:
    import gymnasium
except ImportError:
    raise ImportError("rollwise.gym needs the extra gym: run `pip install gymnasium`.") from None

from rollwise.gym.single import FlatEnv, RollwiseEnv
from rollwise.gym.vector import FlatVectorEnv, RollwiseVectorEnv

__all__ = ["FlatEnv", "FlatVectorEnv", "RollwiseEnv", "RollwiseVectorEnv"]

gymnasium.register(
    "Rollwise-v0",
    entry_point="rollwise.gym:RollwiseEnv",
    vector_entry_point="rollwise.gym:RollwiseVectorEnv",
)
gymnasium.register(
    "Rollwise-v1",
    entry_point="rollwise.gym:FlatEnv",
    vector_entry_point="rollwise.gym:FlatVectorEnv",
)
