"""Trained models."""

import functools
import os

from ._native.training import Model

__all__ = ["Model", "bundled"]


@functools.cache
def bundled() -> Model:
    """The model that comes with hancut, mapped once and shared between processes."""
    return Model._map(os.path.join(os.path.dirname(__file__), "data", "default.hancut"))
