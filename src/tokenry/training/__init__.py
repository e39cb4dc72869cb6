"""Training: documents -> counts of pieces -> a model, with one module for each algorithm."""

from tokenry.training.counting.sources import Summary
from tokenry.training.interface import Progress
from tokenry.training.settings import Settings
from tokenry.training.trainer import train

__all__ = ["Progress", "Settings", "Summary", "train"]
