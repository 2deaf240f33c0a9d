"""What holds for the rewrite of any text."""

import pickle
import random
import re

import numpy
import pytest
import spacy
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_smerti import Edit, SmertiError
from spacy_smerti.core.edits import splice
from spacy_smerti.english.grammar.text import Text
from spacy_smerti.english.words.strings import tidy
from spacy_smerti.tasks.sentiment.by_marker import search
from spacy_smerti.tasks.sentiment.whole_texts import classify_texts

TEXTS = [
    "The soup was cold and the waiter ignored us.",
    "We waited an hour. The plot is predictable and the acting is wooden.",
    "",
    "Nobody answered the phone.",
    "I love it.",
]
POSITIVE = {"attribute_rewriter": {"target": "positive"}}

MARKS = ["<mask>", "[mask]", "[MASK]", "[UNK]", "<unk>", "</s>", "[SEP]", "##", "Ġ", "\ufffd"]
WORDS = re.findall(
    r"\S+",
    """The a An I it food is was did do ca wo n't 's not no never nothing any ever at all too but great BAD Rude
    love recommend work waste looked after highly definitely one , . ! ? - " <b> #bad""",
)
any_text = st.text(st.characters(exclude_categories=["Cs"]), max_size=5)
pieces = st.one_of(*[st.sampled_from(WORDS)] * 5, st.sampled_from(MARKS), any_text)
spaces = st.sampled_from([" "] * 8 + ["", "\r\n", "\t", "\xa0", "  "])
texts = st.lists(st.tuples(pieces, spaces).map("".join), max_size=10).map("".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(texts, st.sampled_from(["positive", "negative"]))
def test_arbitrary_text_keeps_its_doc_and_succeeds_only_if_the_classifier_agrees(rewriter, text, target):
    pipe = rewriter.get_pipe("attribute_rewriter")
    doc = rewriter(text, disable=["attribute_rewriter"])
    before = doc.to_bytes(exclude=["user_data"])
    result = pipe(doc, target=target)._.rewrite
    assert doc.to_bytes(exclude=["user_data"]) == before
    assert splice(text, result.edits) == doc._.rewritten == result.to_doc().text
    assert not any(mark in edit.text for edit in result.edits for mark in MARKS)
    assert doc._.rewritten.count("#bad") == text.count("#bad")
    if result.status == "ok":
        assert doc._.rewritten != text
        assert pipe.labels[pipe.model.classify([tidy(doc._.rewritten).strip()]).argmax()] == target
    else:
        assert result.status in ("already_target", "not_turned")
        assert doc._.rewritten == text


def rewritten(nlp, texts=TEXTS, **options):
    return [doc._.rewritten for doc in nlp.pipe(texts, component_cfg=POSITIVE, **options)]


def test_a_result_is_the_same_alone_in_a_batch_and_in_another_process(rewriter):
    def states():
        return random.getstate(), numpy.random.get_state()[1].tolist(), torch.get_rng_state().tolist()

    before = states()
    together = rewritten(rewriter)
    assert states() == before
    assert sum(new != old for new, old in zip(together, TEXTS, strict=True)) == 3
    assert [rewritten(rewriter, [text])[0] for text in TEXTS] == together
    assert rewritten(rewriter, n_process=2, batch_size=2) == together


def test_one_bad_text_costs_only_that_text(rewriter, monkeypatch, caplog):
    good = rewritten(rewriter)
    marked_sites = search.marked_sites
    monkeypatch.setattr(search, "marked_sites", lambda s: {}[0] if "plot" in s.span.text else marked_sites(s))
    docs = list(rewriter.pipe(TEXTS, component_cfg=POSITIVE))
    assert [doc._.rewrite.status for doc in docs] == ["ok", "error", "not_turned", "ok", "already_target"]
    assert [doc._.rewritten for doc in docs] == [good[0], TEXTS[1], *good[2:]]
    assert "KeyError" in caplog.text


@pytest.mark.parametrize("joint", [". ", ", "], ids=["sentences", "one sentence"])
def test_a_text_longer_than_the_classifier_takes_is_handled_whole(rewrite, joint):
    doc = rewrite(f"the room was dirty{joint}" * 130 + "the bed was uncomfortable.", "positive")
    assert doc._.rewritten == f"the room was clean{joint}" * 130 + "the bed was comfortable."


def test_the_final_check_reads_words_added_at_the_very_end(rewriter):
    model, text = rewriter.get_pipe("attribute_rewriter").model, Text(rewriter.make_doc("The room was"))
    endings = [[Edit(12, 12, f" {word}", "fill")] for word in ("awful", "lovely")]
    assert classify_texts(model, [(text, edits) for edits in endings]).argmax(1).tolist() == [0, 1]


def test_results_survive_a_docbin_and_a_pickle(rewriter):
    docs = list(rewriter.pipe(TEXTS, component_cfg=POSITIVE))
    stored = DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes())
    for doc, copy in zip(docs, stored.get_docs(spacy.blank("en").vocab), strict=True):
        assert (copy._.rewritten, copy._.rewrite.edits) == (doc._.rewritten, doc._.rewrite.edits)
        assert (copy._.rewrite.status, copy._.rewrite.target) == (doc._.rewrite.status, "positive")
    assert pickle.loads(pickle.dumps(docs[0]))._.rewritten == docs[0]._.rewritten


def test_a_record_from_a_later_version_is_refused(rewrite):
    doc = rewrite("Bad.", "positive")
    doc.user_data["spacy_smerti.rewrite"]["format"] += 1
    with pytest.raises(SmertiError, match="Upgrade"):
        _ = doc._.rewritten


def test_another_owner_of_a_name_stops_the_rewriter_and_not_the_exchange(rewriter):
    _, _, getter, setter = Doc.get_extension("rewritten")
    Doc.set_extension("rewritten", default="theirs", force=True)
    try:
        spacy.blank("en").add_pipe("smerti")
        with pytest.raises(SmertiError, match=r"doc\._\.rewritten"):
            spacy.blank("en").add_pipe("attribute_rewriter")
        assert spacy.blank("en")("Hello")._.rewritten == "theirs"
    finally:
        Doc.set_extension("rewritten", getter=getter, setter=setter, force=True)
