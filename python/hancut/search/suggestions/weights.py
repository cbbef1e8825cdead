"""The log odds that a correction is right, as `recipe/corrections.py` fits them."""

WEIGHTS = {
    "all of a title": 1.63,
    "any change": 2.3,
    "blind, in all of a title": -0.97,
    "blind, in real words": 0.19,
    "cost of all that agrees": 0.13,
    "cost of what agrees beside it": 0.17,
    "cost saved": 0.08,
    "extra": -5.79,
    "in one piece": -0.09,
    "in real words": -0.37,
    "length of a title": 2.71,
    "log of the documents": -0.49,
    "missing": -4.53,
    "same sound": -0.2,
    "similar sound": -0.19,
    "swapped": 1.02,
    "words cut through": -3.43,
    "wrong": -5.53,
}
