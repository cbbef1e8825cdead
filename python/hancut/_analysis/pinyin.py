"""How Chinese text is read."""

from typing import Literal

from hancut._native import pinyin as native
from hancut._pickles import public


@public("hancut")
def pinyin(text: str, tones: Literal["none", "numbers", "marks"] = "none") -> list[str]:
    """The reading of each character in its context. Other characters stay as they are.

    Args:
        text: Simplified or Traditional text.
        tones: `"numbers"` gives `lv4`, with 5 for the neutral tone. `"marks"` gives `lǜ`.

    >>> pinyin("重庆银行")
    ['chong', 'qing', 'yin', 'hang']
    """
    return native.read(text, tones)
