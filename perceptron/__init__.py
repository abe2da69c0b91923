"""The perceptron in pure Python: two trainers on lists, with no dependencies.

`sign` and `threshold` are the trainers as functions. The classes add validation, seeded
shuffling, serialization and online learning.

>>> model = SignPerceptron().fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
>>> from_dict(model.to_dict()).predict([[5, 2], [0, 1]])
[1, -1]
"""

from ._classes.binary import SignPerceptron, ThresholdPerceptron
from .sign import NotConverged

__version__ = "5.0.0"
__all__ = ["NotConverged", "SignPerceptron", "ThresholdPerceptron", "from_dict"]


def from_dict(data: object) -> "SignPerceptron | ThresholdPerceptron":
    """Return the trainer whose `to_dict` returned `data`.

    Raise ValueError if `data` is not a valid SignPerceptron or ThresholdPerceptron.
    """
    if isinstance(data, dict) and data.get("kind") == ThresholdPerceptron.kind:
        return ThresholdPerceptron.from_dict(data)
    return SignPerceptron.from_dict(data)
