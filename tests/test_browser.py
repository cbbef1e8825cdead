"""The HTML of hits and explanations, as a real browser lays it out."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

import hancut
from hancut.search import TantivyIndex

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = pytest.mark.skipif(not BROWSER, reason="needs Chromium on the PATH")

MARKUP = "<img src=x onerror=ran=1></svg><script>ran=1</script>&amp;"
ADDRESS = "https://example.org/" + "a" * 150
WIDTH = 400
TOOLS = """
    const all = (selector, root = document) => [...root.querySelectorAll(selector)];
    const box = element => element.getBoundingClientRect();
    const frame = document.getElementById("frame");
    const facts = {ran: window.ran ?? 0, images: all("img").length, width: frame.scrollWidth};
"""


@pytest.fixture
def measure(tmp_path):
    """Shows a fragment in a narrow frame, checks that it stays text inside it, and measures it."""

    def measure(fragment, **expressions):
        lines = "".join(f"facts.{name} = {code};" for name, code in expressions.items())
        page = tmp_path / "page.html"
        page.write_text(
            f'<!doctype html><meta charset="utf-8"><div id="frame" style="width:{WIDTH}px">'
            f"{fragment}</div><script>onload = () => {{{TOOLS}{lines}"
            "document.body.textContent = JSON.stringify(facts)}</script>",
            encoding="utf-8",
        )
        flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom"
        flags += " --disable-background-networking --disable-component-update"
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags += " --no-sandbox"  # It does not start as root otherwise.
        command = [
            BROWSER,
            *flags.split(),
            f"--user-data-dir={tmp_path / 'profile'}",
            page.as_uri(),
        ]
        shown = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
        facts = json.loads(html.unescape(re.search(r"<body>(.*)</body>", shown, re.S)[1]))
        assert (facts["ran"], facts["images"], facts["width"]) == (0, 0, WIDTH)
        return facts

    return measure


def test_hits(measure):
    with TantivyIndex.create(None, ["title", "body"]) as index:
        index.add({"id": MARKUP, "title": "長江大橋", "body": f"{MARKUP}长江"})
        index.add({"id": "אבג", "body": f"大桥 {ADDRESS}"})
    marked = hancut.highlight(f"第一行\n第二行的长江 {ADDRESS}", "长江")
    facts = measure(
        index.search("长江大桥")._repr_html_() + marked._repr_html_(),
        marks='all("mark").map(mark => mark.textContent)',
        chinese='all("mark").every(mark => mark.matches(":lang(zh)"))',
        id_first='all("b").map(id => box(id).left <= box(id.parentElement).left)',
        text="frame.innerText",
    )
    assert facts["marks"] == ["長江大橋", "长江", "大桥", "长江"]
    assert facts["chinese"]  # Or a browser may choose Japanese forms of the characters.
    assert facts["id_first"] == [True, True]
    assert f"{MARKUP}长江" in facts["text"]
    assert "第一行\n第二行" in facts["text"]


def test_explanations(measure, fixtures):
    model = hancut.train(fixtures / "corpus.txt")
    text = f"研究生在1968年用Python研究生命的起源 {ADDRESS} 南京市长江大桥{MARKUP}"
    systems = [hancut.Segmenter(model, method) for method in ("perceptron", "hybrid", "fmm")]
    explanations = [hancut.explain(text, each) for each in [*systems, hancut.Segmenter().tagger]]
    facts = measure(
        "".join(explanation._repr_html_() for explanation in explanations),
        words='all(".word").map(word => word.textContent)',
        broken='all(".word").filter(word => word.getClientRects().length > 1).length',
        heights='all("rect").map(r => Math.round(r.getBBox().height * r.getScreenCTM().a))',
        widest='Math.max(...all("svg").map(picture => box(picture).width))',
        spilling="""all("g").filter(node =>
            box(node.querySelector("text")).width > box(node.querySelector("rect")).width
        ).map(node => node.textContent)""",
        chosen='all("g.chosen").length',
    )
    words = [word.replace(" ", "␣") for each in explanations for word in each.words]
    assert facts["words"] == words
    assert facts["chosen"] == sum(len(explanation.steps) for explanation in explanations)
    assert (facts["broken"], facts["spilling"], set(facts["heights"])) == (0, [], {28})
    assert facts["widest"] <= 900
