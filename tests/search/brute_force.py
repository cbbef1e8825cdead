"""A plain, slow matcher, and random documents and queries to compare the engines with it."""

import re
from itertools import pairwise, product

FOLDED = str.maketrans("長橋ＡAB１，", "长桥aab1,")
PIECES = [*"长江大桥长江大桥長橋市", "a", "ab", "b", "AB", "Ａ", "1", "１", "，", " ", " ", "😀"]
FIELDS = ("title", "body")


def units(text):
    """(term, start, end) of each unit of a text made of PIECES."""
    return [(m[0], *m.span()) for m in re.finditer(r"[a-z]+|\d+|\S", text.translate(FOLDED))]


def merged(spans):
    result = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return result


def phrase_spans(text, phrase, slop=0, prefix=False):
    found = units(text)
    terms = [term for term, _, _ in found]
    parts = [
        [term for term, _, _ in units(part)] for part in (phrase.split() if slop else [phrase])
    ]
    if all(term == "," for part in parts for term in part):
        return []

    def starts(part):
        for at in range(len(terms) - len(part) + 1):
            *head, last = terms[at : at + len(part)]
            if head == part[:-1] and (last.startswith(part[-1]) if prefix else last == part[-1]):
                yield at

    runs = []
    for places in product(*map(starts, parts)):
        placed = [(at, at + len(part)) for at, part in zip(places, parts, strict=True)]
        gaps = [after[0] - before[1] for before, after in pairwise(placed)]
        if all(gap >= 0 for gap in gaps) and sum(gaps) <= slop:
            runs += placed
    if len(parts) > 1:
        runs = merged(runs)
    return [(found[first][1], found[last - 1][2]) for first, last in runs]


def values(document, field):
    given = document[field]
    return given if isinstance(given, list) else [given]


class Leaf:
    def __init__(self, rng):
        self.field = rng.choice([None, None, *FIELDS])
        self.slop = rng.choice([0, 0, 0, 1, 2, 4])
        self.prefix = not self.slop and rng.random() < 0.2
        parts = [random_text(rng, 1, 2) for _ in range(rng.randint(2, 3) if self.slop else 1)]
        self.text = " ".join(parts) + rng.choice(["", "", "江", "a"])
        self.quotes = rng.choice(['""', "“”"])

    def __str__(self):
        field = f"{self.field}:" if self.field else ""
        suffix = f"~{self.slop}" if self.slop else "*" * self.prefix
        return f"{field}{self.quotes[0]}{self.text}{self.quotes[1]}{suffix}"

    def spans(self, field, text):
        applies = self.field in (None, field)
        return phrase_spans(text, self.text, self.slop, self.prefix) if applies else []

    def matches(self, document):
        return any(self.spans(field, text) for field in FIELDS for text in values(document, field))


class Group:
    """Clauses joined by AND, by OR, or by blanks with signs."""

    def __init__(self, rng, depth):
        self.joint = rng.choice([" AND ", " OR ", " ", "\u3000"])
        signs = ["", "", "+", "-"] if self.joint.isspace() else ["", "", "", "NOT "]
        self.clauses = [
            (rng.choice(signs), random_query(rng, depth - 1)) for _ in range(rng.randint(2, 3))
        ]
        self.brackets = rng.choice(["()", "（）"])
        self.boost = rng.choice(["", "", "^2"])

    def __str__(self):
        inside = self.joint.join(f"{sign}{clause}" for sign, clause in self.clauses)
        return f"{self.brackets[0]}{inside}{self.brackets[1]}{self.boost}"

    def spans(self, field, text):
        wanted = [clause for sign, clause in self.clauses if sign in ("", "+")]
        return [span for clause in wanted for span in clause.spans(field, text)]

    def matches(self, document):
        holds = [
            (sign, clause.matches(document) == (sign in ("", "+"))) for sign, clause in self.clauses
        ]
        if not self.joint.isspace():
            return (all if self.joint == " AND " else any)(held for _, held in holds)
        optional = [held for sign, held in holds if not sign]
        needs_optional = optional and not any(sign == "+" for sign, _ in holds)
        return all(held for sign, held in holds if sign) and (any(optional) or not needs_optional)


def random_query(rng, depth=2):
    return Group(rng, depth) if depth and rng.random() < 0.5 else Leaf(rng)


def random_text(rng, shortest, longest):
    return "".join(rng.choices(PIECES, k=rng.randint(shortest, longest)))


def random_document(rng, number):
    body = [random_text(rng, 0, 14) for _ in range(rng.randint(1, 3))]
    return {"id": number, "title": random_text(rng, 0, 8), "body": body}


def expected_spans(query, document):
    return {
        "title": merged(query.spans("title", document["title"])),
        "body": [merged(query.spans("body", text)) for text in document["body"]],
    }
