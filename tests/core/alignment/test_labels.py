import re

import pytest
from spacy.lang.en import English
from spacy.tokens import Doc, DocBin, Span

from spacy_smerti import Edit, Exchange

blank = English()


def annotated(markup, default="outside"):
    """A Doc from "I saw [Paris|GPE]". Each entity is also in the span group "sc"."""
    doc = blank(re.sub(r"\[(.*?)\|\w+\]", r"\1", markup))
    ents = [span_of(doc, words, label) for words, label in re.findall(r"\[(.*?)\|(\w+)\]", markup)]
    doc.set_ents(ents, default=default)
    doc.spans["sc"] = ents
    return doc


def span_of(doc, words, label="", **ids):
    start = doc.text.index(words)
    return doc.char_span(start, start + len(words), label=label, **ids)


def edited(doc, *changes, entity=None):
    """Apply (old, new, kind) from left to right. An `old` of "^word" inserts before that word, and "$word" after."""
    edits, reached = [], 0
    for old, new, kind in changes:
        words = old.lstrip("^$")
        start = doc.text.index(words, reached)
        end = start + len(words)
        start, reached = {"^": (start, start), "$": (end, end)}.get(old[0], (start, end))
        edits.append(Edit(start, reached, new, kind))
    exchange = Exchange(doc, "ok", entity=entity, edits=edits)
    new_doc = exchange.to_doc()
    assert new_doc.text == exchange.text
    return new_doc


def tags(doc):
    """An "O" token is bare, and a missing one has a question mark."""
    marks = {"O": "", "": "/?"}
    return " ".join(token.text + marks.get(token.ent_iob_, f"/{token.ent_iob_}-{token.ent_type_}") for token in doc)


ENTITY_CASES = {
    "the OE covers a longer RE, and later entities move": (
        "[Paris|GPE] pleased [Ann Lee|PER]",
        [("Paris", "New York", "entity")],
        "New/B-GPE York/I-GPE pleased Ann/B-PER Lee/I-PER",
    ),
    "a shorter RE": ("in [New York|GPE] now", [("New York", "Rome", "entity")], "in Rome/B-GPE now"),
    "neighbours stay apart": ("[Ann|PER] [Bob|PER]", [("Bob", "Cy", "entity")], "Ann/B-PER Cy/B-PER"),
    "an RE in place of an O may be a name": ("I like pizza", [("pizza", "Rome", "entity")], "I like Rome/?"),
    "so may a fill": ("on a plate", [("a plate", "Monday", "fill")], "on Monday/?"),
    "a repair keeps its O": ("it was good", [("was", "were", "grammar")], "it were good"),
    "an added article is outside": (
        "I took [Uber|X]",
        [("^Uber", "a ", "grammar"), ("Uber", "taxi", "entity")],
        "I took a taxi/B-X",
    ),
    "an article added by a replacement": ("[Taxi|X] came", [("Taxi", "A taxi", "grammar")], "A taxi/B-X came"),
    "a removed article": (
        "in the [UK|GPE]",
        [("the ", "", "grammar"), ("UK", "Peru", "entity")],
        "in Peru/B-GPE",
    ),
    "a removed article that was inside": (
        "in [the UK|GPE]",
        [("the ", "", "grammar"), ("UK", "Peru", "entity")],
        "in Peru/B-GPE",
    ),
    "an article inside stays inside": ("in [the UK|GPE]", [("UK", "US", "entity")], "in the/B-GPE US/I-GPE"),
    "the edit takes in a determiner": ("in the [UK|GPE]", [("the UK", "Peru", "entity")], "in Peru/B-GPE"),
    "the edit repairs a determiner": ("ate a [pear|X]", [("a pear", "an egg", "entity")], "ate an egg/B-X"),
    "a possessive inside": ("[Ann's|PER] dog", [("Ann", "Bo", "entity")], "Bo/B-PER 's/I-PER dog"),
    "the edit takes in a possessive": ("[Ann|PER]'s dog", [("Ann's", "James'", "entity")], "James/B-PER ' dog"),
    "an ending added to the RE": (
        "two [cat|X] here",
        [("cat", "dog", "entity"), ("^ here", "s", "grammar")],
        "two dogs/B-X here",
    ),
    "a repair inside": ("[a hour|TIME] ago", [("a", "an", "grammar")], "an/B-TIME hour/I-TIME ago"),
    "the OE is part of an entity": ("at [Pizza Hut|ORG] now", [("Pizza", "Sushi", "entity")], "at Sushi/? Hut/? now"),
    "a trailing A is no article": ("[Vitamin A|X] helps", [("Vitamin", "Plan", "entity")], "Plan/? A/? helps"),
    "the OE is part of a token": ("[pizzaland|ORG] won", [("pizza", "soup", "entity")], "soupland/? won"),
    "an entity is part of the OE": ("a [Thai|NORP] soup", [("Thai soup", "cake", "entity")], "a cake/?"),
    "the OE ends in an entity": ("hot [Paris|GPE]", [("hot Paris", "soup", "entity")], "soup/?"),
    "a fill inside": ("the [New York Times|ORG] said", [("York", "Age", "fill")], "the New/? Age/? Times/? said"),
    "a fill of the whole": ("in [May|DATE] too", [("May", "town", "fill")], "in town/? too"),
    "a fill added inside": ("[Ann Lee|PER] ran", [("^Lee", "and ", "fill")], "Ann/? and/? Lee/? ran"),
    "a fill added beside": ("[Ann|PER] ran", [("^Ann", "Old ", "fill")], "Old/? Ann/B-PER ran"),
    "a fill across the start": ("I met [Ann Lee|PER]", [("met Ann", "saw", "fill")], "I saw/? Lee/?"),
    "a fill across the end": ("[Ann Lee|PER] ran off", [("Lee ran", "went", "fill")], "Ann/? went/? off"),
    "a repair across the end": ("[Ann Lee|PER] is in", [("Lee is", "x", "grammar")], "Ann/? x/? in"),
    "an entity deleted": ("go [today|DATE] now", [("today ", "", "fill")], "go now"),
    "an edit that changes nothing": ("in [May|DATE]", [("May", "May", "fill")], "in May/B-DATE"),
}


@pytest.mark.parametrize(("markup", "changes", "expected"), ENTITY_CASES.values(), ids=ENTITY_CASES)
def test_entities(markup, changes, expected):
    new_doc = edited(annotated(markup), *changes)
    assert tags(new_doc) == expected
    assert [(s.start, s.end, s.label_) for s in new_doc.spans["sc"]] == [
        (ent.start, ent.end, ent.label_) for ent in new_doc.ents
    ]


@pytest.mark.parametrize(
    ("entity", "old", "new", "covered"),
    [
        ("The Hague", "the UK", "The Hague", "The Hague"),
        ("The Hague", "UK", "The Hague", "The Hague"),
        ("Netherlands", "UK", "the Netherlands", "Netherlands"),
        ("my town", "the UK", "my town", "my town"),
    ],
)
def test_an_entity_covers_its_own_determiner_only(entity, old, new, covered):
    doc = annotated("in the [UK|GPE]" if old.startswith("the") else "in [UK|GPE]")
    assert [ent.text for ent in edited(doc, (old, new, "entity"), entity=entity).ents] == [covered]


def test_missing_annotation_stays_missing():
    changes = [("^Uber", "a ", "grammar"), ("Uber", "taxi", "entity"), ("was", "is", "grammar")]
    assert tags(edited(annotated("So [Uber|X] was late", "missing"), *changes)) == "So/? a/? taxi/B-X is/? late/?"
    bare = edited(blank("So Uber was late"), *changes)
    assert not bare.has_annotation("ENT_IOB") and not bare.has_annotation("SENT_START")
    assert not bare.spans and not bare.cats


def test_blocked_tokens_stay_blocked():
    new_doc = edited(annotated("it was hot", "blocked"), ("was", "is", "grammar"), ("hot", "May", "fill"))
    assert tags(new_doc) == "it/B- is/B- May/?"


def test_identifiers_follow_a_thing_and_not_its_replacement():
    doc = blank("Paris pleased Ann")
    doc.ents = doc.spans["sc"] = [
        span_of(doc, "Paris", "GPE", kb_id="Q90", span_id="paris"),
        span_of(doc, "Ann", "PER", kb_id="Q1", span_id="ann"),
    ]
    new_doc = edited(doc, ("Paris", "New York", "entity"))
    for spans in (new_doc.ents, new_doc.spans["sc"]):
        assert [(s.text, s.label_, s.kb_id_, s.id_) for s in spans] == [
            ("New York", "GPE", "", ""),
            ("Ann", "PER", "Q1", "ann"),
        ]


def test_span_groups_keep_order_overlaps_names_and_attrs():
    doc = blank("The pizza was hot and the crust was thin")
    doc.spans["a"] = [span_of(doc, "was thin", "OPINION"), span_of(doc, "The pizza was hot", "CLAUSE", span_id="c1")]
    doc.spans["a"].extend([span_of(doc, "pizza", "DISH"), doc[3:3]])
    doc.spans["a"].attrs["by"] = {"round": 1}
    doc.spans["none"] = []
    new_doc = edited(doc, ("pizza", "ice cream", "entity"), ("hot", "cold", "fill"))
    assert [(span.text, span.label_, span.id_) for span in new_doc.spans["a"]] == [
        ("was thin", "OPINION", ""),
        ("The ice cream was cold", "CLAUSE", "c1"),
        ("ice cream", "DISH", ""),
        ("", "", ""),
    ]
    assert (new_doc.spans["a"].name, new_doc.spans["a"].attrs) == ("a", {"by": {"round": 1}})
    assert len(new_doc.spans["none"]) == 0
    new_doc.spans["a"].attrs["by"]["round"] = 2
    assert doc.spans["a"].attrs == {"by": {"round": 1}}


def test_a_lost_span_is_marked_and_the_mark_survives_saving_and_further_edits():
    doc = blank("The pizza had a thin crust today")
    doc.spans["sc"] = [span_of(doc, "crust", "PART"), span_of(doc, "had a", "X")]
    once = edited(doc, ("a thin", "no", "fill"), ("crust", "rice", "fill"))
    (once,) = DocBin().from_bytes(DocBin(docs=[once]).to_bytes()).get_docs(blank.vocab)
    for new_doc in (once, edited(once, ("pizza", "ice cream", "entity"))):
        assert len(new_doc.spans["sc"]) == 0
        assert [new_doc.text[a:b] for a, b in new_doc.spans["sc"].attrs["smerti_unaligned"]] == ["had no", "rice"]
    assert doc.spans["sc"].attrs == {}


def test_categories_are_copied():
    doc = blank("Good pizza")
    doc.cats = {"positive": 1.0, "negative": 0.0}
    new_doc = edited(doc, ("pizza", "soup", "entity"))
    assert new_doc.cats == doc.cats and new_doc.cats is not doc.cats


def test_the_users_tokens_stand_outside_edits():
    doc = Doc(blank.vocab, ["New York", "pi", "zza", "isn't", "bad", "\n"], [True, False, True, True, False, False])
    new_doc = edited(doc, ("bad", "too good, no", "fill"))
    assert [token.text for token in new_doc] == ["New York", "pi", "zza", "isn't", "too", "good", ",", "no", "\n"]


def test_a_contraction_keeps_its_tokens():
    assert tags(edited(annotated("they don't"), ("do", "does", "grammar"))) == "they does n't"


def test_the_tags_parse_and_exchange_of_the_old_text_are_left_behind():
    doc = Doc(blank.vocab, ["Pizza", "rules"], tags=["NN", "VBZ"], heads=[1, 1], deps=["nsubj", "ROOT"])
    doc.user_data["note"] = 1
    new_doc = edited(doc, ("Pizza", "Ice cream", "entity"))
    assert not new_doc.has_annotation("TAG") and not new_doc.has_annotation("DEP") and not new_doc.user_data
    assert [token.is_sent_start for token in new_doc] == [True, False, False]


SENTENCE_CASES = {
    "a longer first word": ("+Hi -. +Pizza -won", [("Pizza", "Ice cream", "entity")], "+Hi -. +Ice -cream -won"),
    "an article takes the start": ("+Hi -. +Uber -won", [("^Uber", "A ", "grammar")], "+Hi -. +A -Uber -won"),
    "also within an edit": ("+Hi -. +Cab -won", [("Cab", "A cab", "grammar")], "+Hi -. +A -cab -won"),
    "also at the very start": ("+Uber -won", [("^Uber", "An ", "grammar")], "+An -Uber -won"),
    "an ending stays behind": ("+Hi +Uber -won", [("$Hi", " all", "fill")], "+Hi -all +Uber -won"),
    "a deleted start is handed on": ("+Hi -. +The -UK -won", [("The ", "", "grammar")], "+Hi -. +UK -won"),
    "past a space left behind": ("+Hi -. +The -UK", [("The", "", "grammar")], "+Hi -. -  +UK"),
    "a deleted sentence": ("+Hi +No -way +Bye", [("No way ", "", "fill")], "+Hi +Bye"),
    "a fill across a start": ("+a -b +c -d", [("b c", "x y z", "fill")], "+a -x ?y ?z -d"),
    "a deletion across a start": ("+a -b +c -d", [("b c ", "", "fill")], "+a ?d"),
    "a fill with a full stop": ("+a -b -c", [("b", "so. Then", "fill")], "+a -so -. ?Then -c"),
    "only the starts were marked": ("+a ?b +c +d", [("c", "x y", "fill")], "+a ?b +x ?y +d"),
    "nothing was marked": ("+a ?b", [("^a", "so ", "grammar"), ("b", "x y", "fill")], "+so ?a ?x ?y"),
    "one token": ("+a", [("a", "x y", "entity")], "+x ?y"),
}


@pytest.mark.parametrize(("marked", "changes", "expected"), SENTENCE_CASES.values(), ids=SENTENCE_CASES)
def test_sentence_starts(marked, changes, expected):
    values = {"+": True, "-": False, "?": None}
    signs = {value: sign for sign, value in values.items()}
    words = marked.split()
    doc = Doc(blank.vocab, [word[1:] for word in words], sent_starts=[values[word[0]] for word in words])
    assert " ".join(signs[token.is_sent_start] + token.text for token in edited(doc, *changes)) == expected


def test_empty_texts():
    assert len(Exchange(blank(""), "no_candidate").to_doc()) == 0
    assert Exchange(blank(""), "ok", edits=[Edit(0, 0, "hi", "fill")]).to_doc().text == "hi"
    doc = annotated("[Ann|PER]")
    doc.spans["sc"].append(Span(doc, 1, 1))
    assert edited(doc, ("Ann", "", "fill")).text == ""
