"""The file of the model that comes with hancut."""

import functools
import os

from hancut._native import training

FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "data")


@functools.cache
def native_model() -> training.Model:
    """The model, mapped once and shared between processes."""
    return training.Model._map(os.path.join(FOLDER, "default.hancut"))
