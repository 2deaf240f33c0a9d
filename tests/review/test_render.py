import random
import re
import subprocess
import sys
import unicodedata
from html.parser import HTMLParser

import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

import spacy_smerti
from spacy_smerti import Edit, Exchange, Rewrite, SmertiError, render
from spacy_smerti.core.extensions import set_exchange, set_rewrite
from spacy_smerti.review import render_terminal

TEXT = "A pizza with crust"
EDITS = [Edit(0, 1, "An", "grammar"), Edit(2, 7, "egg", "entity"), Edit(13, 18, "yolk", "fill")]
PLAIN = "[A ~> An] [pizza => egg] with [crust -> yolk]"


def exchange_of(text, edits, status="ok", **fields):
    return Exchange(Doc(Vocab(), [text], [False]), status, edits=edits, **fields)


class Parsed(HTMLParser):
    """The tags of some HTML, and the old and the new text of its paragraphs."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.open, self.old, self.new = [], [], "", ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        self.open.append(tag)

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, data):
        if "p" in self.open:
            self.old += "" if "ins" in self.open else data
            self.new += "" if "del" in self.open else data


def test_a_terminal_shows_each_kind_against_the_original():
    assert render_terminal(TEXT, EDITS, colour=False) == PLAIN
    coloured = render_terminal(TEXT, EDITS)
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == PLAIN
    assert len({re.search(rf"\x1b\[([\d;]+)m{edit.text}\x1b\[0m", coloured)[1] for edit in EDITS}) == 3


def test_insertions_and_deletions_are_shown():
    edits = [Edit(0, 0, "a ", "grammar"), Edit(3, 7, "", "fill")]
    assert render_terminal("cab now", edits, colour=False) == "[ ~> a ]cab[ now -> ]"


def test_no_control_character_reaches_a_terminal_or_a_page():
    controls = "".join(c for c in map(chr, range(256)) if unicodedata.category(c) == "Cc" and c not in "\n\t")
    controls += "\u202e\u2066"
    exchange = exchange_of(controls * 2, [Edit(0, len(controls), controls, "fill")], controls, entity=controls)
    for style in ("plain", "html", "page"):
        shown = render(exchange, style=style)
        assert not set(shown) & set(controls)
        assert r"\x1b" in shown and r"\u202e" in shown
    assert render_terminal("é😀\r\n\tb\ud800", []) == "é😀\n\tb\\ud800"


def test_html_marks_each_kind_and_holds_both_texts():
    parsed = Parsed(render(exchange_of(TEXT, EDITS, entity="egg")))
    assert [attrs["class"] for tag, attrs in parsed.tags if tag == "mark"] == ["grammar", "entity", "fill"]
    assert (parsed.old, parsed.new) == (TEXT, "An egg with yolk")


def test_any_text_stays_text_in_html():
    rng = random.Random(0)
    bits = ["<b>", "</p>", "<!-- rows -->", "&amp;", "&", '"', "'", "<script>", "$style", " ", "\n", "é"]
    for _ in range(200):
        text, new, entity, status = ("".join(rng.choices(bits, k=5)) for _ in range(4))
        edit = Edit(*sorted(rng.sample(range(len(text)), 2)), new, "fill")
        exchange = exchange_of(text, [edit], status, entity=entity)
        parsed = Parsed(render(exchange))
        assert (parsed.old, parsed.new) == (text, exchange.text)
        assert " ".join(tag for tag, _ in parsed.tags) == "div style article small b p mark del ins i"
        assert parsed.tags[2][1] == {"data-entity": entity, "data-status": status}


def test_a_notebook_shows_an_exchange_and_what_render_returns():
    exchange = exchange_of(TEXT, EDITS)
    assert Parsed(exchange._repr_html_()).new == "An egg with yolk"
    assert render(exchange)._repr_html_() == exchange._repr_html_()


def test_render_takes_docs_and_shows_every_variant_and_failure():
    first = exchange_of(TEXT, EDITS, alternatives=[EDITS[:2]])
    set_exchange(first.doc, first)
    lines = render(iter([first.doc, exchange_of("Hm", [], "no_candidate")]), style="plain").splitlines()
    assert lines == [PLAIN, "[A ~> An] [pizza => egg] with crust", "Hm (no_candidate)"]
    assert render(first.doc, style="terminal").startswith(render_terminal(TEXT, EDITS))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: render("some text"), "given a str"),
        (lambda: render(None), "given a NoneType"),
        (lambda: render(Doc(Vocab(), ["Hi"])), "a Doc with no exchange"),
        (lambda: render([], style="pdf"), "html, page, terminal, plain"),
        (lambda: render_terminal("short", EDITS), "outside the text"),
        (lambda: render_terminal(TEXT, [Edit(0, 1, "x", "other")]), "unknown kind"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(SmertiError, match=message):
        call()


def test_importing_the_package_loads_no_spacy():
    code = "import sys, spacy_smerti.review; sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    assert all(getattr(spacy_smerti, name).__name__ == name for name in spacy_smerti.__all__)


def test_a_rewrite_is_shown_alone_or_after_its_docs_exchange():
    exchange = exchange_of(TEXT, EDITS, entity="egg")
    rewrite = Rewrite(exchange.doc, "ok", "<negative>", [Edit(8, 12, "without", "fill")])
    set_rewrite(exchange.doc, rewrite)
    line = "A pizza [with -> without] crust"
    assert render(rewrite, style="plain") == render(exchange.doc, style="plain") == line
    assert "<b>&lt;negative&gt;</b>" in rewrite._repr_html_() and "Review of rewrites" in render(rewrite, style="page")
    set_exchange(exchange.doc, exchange)
    assert render(exchange.doc, style="plain").splitlines() == [PLAIN, line]
