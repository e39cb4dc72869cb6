"""Learns a tokenizer from documents.

`trainer` runs the three phases. First the `settings` give the `blank`, a tokenizer that lacks only
its model. Then `counting` counts the pieces that the blank splits the source into. Last, an
algorithm learns the model from those counts.

Each algorithm is a folder with a line in `algorithms`, and `interface` says what it is given.
"""

from tokenry.training.counting.sources import Summary
from tokenry.training.interface import Progress
from tokenry.training.settings import Settings, TrainingOptions
from tokenry.training.trainer import train

__all__ = ["Progress", "Settings", "Summary", "TrainingOptions", "train"]
