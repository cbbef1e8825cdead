"""The log odds that a correction is right, as `recipe/corrections.py` fits them."""

WEIGHTS = {
    "all of a title": 3.47,
    "any change": 2.5,
    "blind, in all of a title": -1.24,
    "blind, in real words": 0.52,
    "cost of all that agrees": 0.13,
    "cost of what agrees beside it": 0.18,
    "cost saved": 0.08,
    "extra": -6.06,
    "in one piece": -0.08,
    "in real words": -0.38,
    "length of a title": 3.11,
    "log of the documents": -0.53,
    "missing": -4.73,
    "same sound": -0.2,
    "similar sound": -0.21,
    "swapped": 1.18,
    "words cut through": -3.11,
    "wrong": -5.78,
}
