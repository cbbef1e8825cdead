"""Names of persons, places and organisations."""

from collections.abc import Iterable
from typing import NamedTuple

from hancut._models.tagger import Tagger, bundled_entity_tagger
from hancut._native import entities as native
from hancut._pickles import public

from .segmenter import Segmenter, default_segmenter

# The part of speech of each type of name.
TAGS = {"person": "nr", "place": "ns", "organization": "nt"}


@public("hancut")
class Entity(NamedTuple):
    """A name with its offsets. The bundled types are "person", "place" and "organization"."""

    text: str
    start: int
    end: int
    type: str


@public("hancut")
def entities(
    text: str, *, segmenter: Segmenter | None = None, tagger: Tagger | None = None
) -> list[Entity]:
    """The names of persons, places and organisations in `text`, in order and without overlap.

    A name is one or more words of `segmenter`. A user word tagged "nr", "ns" or "nt" is always a
    name, and one with another tag is never in one. `tagger` replaces the bundled entity tagger
    with one that was trained on tags such as "B-drug", "I-drug" and "O".

    >>> entities("他在北京工作")
    [Entity(text='北京', start=2, end=4, type='place')]
    """
    found = native.find(segmenter or default_segmenter(), tagger or bundled_entity_tagger(), text)
    return list(map(Entity._make, found))


@public("hancut")
def entities_batch(
    texts: Iterable[str],
    threads: int | None = None,
    *,
    segmenter: Segmenter | None = None,
    tagger: Tagger | None = None,
) -> list[list[Entity]]:
    """`entities` for each of `texts`, on `threads` threads; by default one for each core."""
    segmenter, tagger = segmenter or default_segmenter(), tagger or bundled_entity_tagger()
    batch = native.find_batch(segmenter, tagger, texts, threads)
    return [list(map(Entity._make, found)) for found in batch]


def tag_with_names(segmenter: Segmenter, text: str, names: list[Entity]) -> list[tuple[str, str]]:
    """The words of `text` with their tags, where each of its `names` is one word."""
    tagged = segmenter.tag(text)
    if not names:
        return tagged
    starting = {name.start: name for name in names}
    joined, offset, name_end = [], 0, 0
    for word, tag in tagged:
        if name := starting.get(offset):
            joined.append((name.text, TAGS.get(name.type, tag)))
            name_end = name.end
        elif offset >= name_end:
            joined.append((word, tag))
        offset += len(word)
    return joined
