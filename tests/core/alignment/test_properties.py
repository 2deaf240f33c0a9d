"""Random annotation under random edits, checked by character offsets alone."""

import random
from itertools import pairwise

import pytest
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_smerti import Edit, Exchange

WORDS = ["the", "a", "pizza", "New York", "'s", "n't", ".", "!", "é", "😀", "字", " ", "\n", "\r\n", "\xa0", "s", "5"]
ROUNDS = 400


def random_doc(rng):
    length = rng.randrange(14)
    doc = Doc(
        Vocab(),
        rng.choices(WORDS, k=length),
        [rng.random() < 0.7 for _ in range(length)],
        sent_starts=rng.choices(rng.choice([[None], [True, False, False], [True, False, None]]), k=length),
    )
    cuts = sorted({0, length, *rng.choices(range(length + 1), k=7)})
    parts = {"entities": [], "missing": [], "outside": [], "blocked": []}
    for start, end in pairwise(cuts):
        parts[rng.choice(list(parts))].append(Span(doc, start, end, label=f"L{start}", kb_id=f"Q{start}"))
    doc.set_ents(**parts)
    ends = [sorted(rng.choices(range(length + 1), k=2)) for _ in range(4)]
    doc.spans["sc"] = [Span(doc, start, end, label=f"S{i}") for i, (start, end) in enumerate(ends)]
    return doc


def random_edits(rng, doc):
    boundaries = [0, *(offset for token in doc for offset in (token.idx, token.idx + len(token)))]
    cuts = sorted(rng.choices(rng.choice([boundaries, range(len(doc.text) + 1)]), k=2 * rng.randrange(5)))
    return [
        Edit(start, end, rng.choice([" ", ""]).join(rng.choices(WORDS, k=rng.randrange(3))), kind)
        for start, end in zip(cuts[::2], cuts[1::2], strict=True)
        for kind in [rng.choice(["entity", "fill", "grammar"])]
    ]


@pytest.fixture(scope="module", params=[0, 1, 2])
def cases(request):
    rng = random.Random(request.param)
    made = []
    for _ in range(ROUNDS):
        doc = random_doc(rng)
        before = doc.to_bytes()
        exchange = Exchange(doc, "ok", edits=random_edits(rng, doc))
        made.append((exchange, exchange.to_doc(), before))
    return made


def moved(edits, start, end):
    """Where a stretch of the old text is now, or None if an edit touches it or lies right beside it."""
    if any(edit.start <= end and start <= edit.end for edit in edits):
        return None
    shift = sum(len(edit.text) - (edit.end - edit.start) for edit in edits if edit.end < start)
    return start + shift, end + shift


def test_the_text_is_exact_and_the_input_unchanged(cases):
    for exchange, new_doc, before in cases:
        assert new_doc.text == exchange.text
        assert exchange.doc.to_bytes() == before


def test_tokens_away_from_edits_stand_and_gain_no_annotation(cases):
    checked = 0
    for exchange, new_doc, _ in cases:
        by_offsets = {(token.idx, token.idx + len(token)): token for token in new_doc}
        for token in exchange.doc:
            if offsets := moved(exchange.edits, token.idx, token.idx + len(token)):
                new = by_offsets[offsets]
                checked += 1
                assert new.text == token.text
                if token.ent_type:
                    assert new.ent_type_ == token.ent_type_ or new.ent_iob_ == ""
                else:
                    assert (new.ent_iob_, new.ent_type) == (token.ent_iob_, 0)
                if token.i and moved(exchange.edits, token.nbor(-1).idx, token.idx):
                    assert new.is_sent_start == token.is_sent_start
    assert checked > ROUNDS


def test_spans_away_from_edits_stand_and_none_is_invented(cases):
    checked = 0
    for exchange, new_doc, _ in cases:
        for old, new in [(exchange.doc.ents, new_doc.ents), (exchange.doc.spans["sc"], new_doc.spans["sc"])]:
            by_label = {span.label_: span for span in new}
            assert len(by_label) == len(new) and set(by_label) <= {span.label_ for span in old}
            for span in old:
                if len(span) and (offsets := moved(exchange.edits, span.start_char, span.end_char)):
                    twin = by_label[span.label_]
                    checked += 1
                    assert (twin.start_char, twin.end_char, twin.kb_id_) == (*offsets, span.kb_id_)
    assert checked > ROUNDS / 2


def test_no_word_of_a_fill_has_an_entity_label_or_an_o(cases):
    checked = 0
    for exchange, new_doc, _ in cases:
        shift = 0
        for start, end, text, kind in exchange.edits:
            if kind == "fill" and text != exchange.doc.text[start:end]:
                letters = {start + shift + i for i, character in enumerate(text) if not character.isspace()}
                filled = [token for token in new_doc if letters & set(range(token.idx, token.idx + len(token)))]
                checked += len(filled)
                assert all(token.ent_iob_ == "" for token in filled)
            shift += len(text) - (end - start)
    assert checked > ROUNDS / 4


def test_a_doc_without_annotation_gets_none(cases):
    for exchange, _, _ in cases:
        doc = exchange.doc
        bare = Doc(doc.vocab, [token.text for token in doc], [bool(token.whitespace_) for token in doc])
        new_doc = Exchange(bare, "ok", edits=exchange.edits).to_doc()
        assert not any(token.ent_iob for token in new_doc)
        assert all(token.is_sent_start is None for token in new_doc[1:])


def test_no_edits_change_nothing(cases):
    columns = ["ORTH", "SPACY", "ENT_IOB", "ENT_TYPE", "ENT_KB_ID", "SENT_START"]
    for exchange, _, _ in cases:
        doc = exchange.doc
        copy = Exchange(doc, "no_candidate").to_doc()
        assert copy.to_array(columns)[1:].tolist() == doc.to_array(columns)[1:].tolist()
        assert copy.spans["sc"].to_bytes() == doc.spans["sc"].to_bytes()


def test_results_can_be_saved(cases):
    docs = [new_doc for _, new_doc, _ in cases]
    loaded = DocBin().from_bytes(DocBin(docs=docs).to_bytes()).get_docs(Vocab())
    assert [(doc.text, str(doc.ents)) for doc in loaded] == [(doc.text, str(doc.ents)) for doc in docs]
