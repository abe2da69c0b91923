"""Multiclass classification, by joint training or by one-vs-rest."""

from .joint import MulticlassPerceptron
from .one_vs_rest import OneVsRest

__all__ = ["MulticlassPerceptron", "OneVsRest"]
