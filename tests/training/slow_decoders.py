"""Plain, slow references for the decoders."""

import itertools
import math
import random
from collections import Counter

LETTERS = "甲乙丙丁戊"


def random_corpus(seed, sentences=40):
    rng = random.Random(seed)
    words = ["".join(rng.choices(LETTERS, k=rng.choice([1, 2, 2, 3, 4]))) for _ in range(14)]
    return [rng.choices(words, k=rng.randint(1, 6)) for _ in range(sentences)]


def random_texts(seed, count=12, longest=7):
    """Over the corpus's characters and one that it lacks."""
    rng = random.Random(seed)
    return [
        "".join(rng.choices(LETTERS * 3 + "己", k=rng.randint(1, longest))) for _ in range(count)
    ]


def all_cuts(text):
    for inner in itertools.product([False, True], repeat=len(text) - 1):
        ends = [at for at, is_end in enumerate([*inner, True], 1) if is_end]
        yield [text[start:end] for start, end in itertools.pairwise([0, *ends])]


def bmes(words):
    return "".join("S" if len(word) == 1 else "B" + "M" * (len(word) - 2) + "E" for word in words)


def path_score(tables, states, observations):
    """The log probability of one path, from the tables that a model exports."""
    total = math.log(tables["start"][states[0]])
    for before, last, state in zip(["<s>", *states], states, [*states[1:], "</s>"], strict=False):
        rows = tables["transition"]
        total += math.log((rows[before] if tables["settings"]["order"] == 2 else rows)[last][state])
    for state, seen in zip(states, observations, strict=True):
        row = tables["emission"][state]
        total += math.log(row[seen] if seen in row else row["<unseen>"])
    return total


def log_sum(logs):
    return math.log(sum(map(math.exp, logs)))


def longest_matches(text, words, backward=False):
    if backward:
        mirrored = longest_matches(text[::-1], {word[::-1] for word in words})
        return [word[::-1] for word in reversed(mirrored)]
    cut = []
    while text:
        cut.append(max((word for word in {*words, text[0]} if text.startswith(word)), key=len))
        text = text[len(cut[-1]) :]
    return cut


def hybrid_scorer(corpus, spelling_tables):
    """The bigram model with unknown words, as docs/training.md describes it."""
    counts = Counter(word for sentence in corpus for word in sentence)
    total, pairs = counts.total(), Counter()
    once = {word for word, count in counts.items() if count == 1}
    for sentence in corpus:
        for word, following in itertools.pairwise(["^", *sentence, "^"]):
            for context in [word, "?"] if word in once else [word]:
                pairs[context, "?" if following in once else following] += 1
    counts.update({"^": len(corpus), "?": max(1, int(min(len(once), total * 0.05)))})

    def probability(word, following):
        row = {after: count for (before, after), count in pairs.items() if before == word}
        own = {after: (count - 0.9) / sum(row.values()) for after, count in row.items()}
        return own.get(following, 0) + (1 - sum(own.values())) * counts[following] / total

    def score(words):
        unknown = [word for word in words if word not in counts]
        if any(len(word) > 6 for word in unknown):
            return -math.inf
        chain = ["^", *(word if word in counts else "?" for word in words), "^"]
        links = sum(math.log(probability(*pair)) for pair in itertools.pairwise(chain))
        # Every cut ends the sentence, so the unigram of that is left out.
        links -= math.log(counts["^"] / total)
        return links + sum(path_score(spelling_tables, bmes([word]), word) for word in unknown)

    return score
