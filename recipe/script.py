"""Fold Traditional text for the teacher and for looking words up in the lists."""

from opencc import OpenCC

_FROM_TRADITIONAL = OpenCC("t2s")
_FROM_TAIWAN = OpenCC("tw2s")


def simplified(text: str) -> str:
    """Fold Traditional text to the script of the training data, keeping its length."""
    if _FROM_TRADITIONAL.convert(text) == text:
        return text
    # The Taiwan table tells 著 from 着, but would spoil the 么 of mixed text.
    folded: str = _FROM_TAIWAN.convert(text).replace("幺", "么")
    return folded if len(folded) == len(text) else text
