"""Targets with a value for each of several attributes. A toy engine turns the sentiment."""

import re

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_smerti import Candidate, Edit, SmertiError
from spacy_smerti.core.targets import find_values
from spacy_smerti.tasks.gender import GENDER_TARGETS

OPPOSITES = {"good": "very bad", "like": "do not like", "shines": "rocks"}
BOTH = ["negative", "past"]
TEXT = "I like Paris, and the food is good."


class Opposites:
    needs = ()

    def propose(self, requests, models):
        return [[self._turned(request.text.string, request.goal)] for request in requests]

    def _turned(self, text, goal):
        assert goal == "negative"
        edits = [Edit(*word.span(), OPPOSITES[word[0]], "fill") for word in re.finditer("|".join(OPPOSITES), text)]
        return Candidate(edits) if edits else Candidate(status="already_target" if "bad" in text else "not_turned")

    def score(self, requests, candidates, models):
        return [[0.8] * len(group) for group in candidates]


spacy.registry.misc.register("tests.Opposites", func=Opposites)


def add_rewriter(nlp, tiny_model, labels=("negative", "positive"), **config):
    model = {"classifier": str(tiny_model), "language_model": str(tiny_model)}
    toy = {"@misc": "tests.Opposites"}
    config = {"model": model, "engine": toy, "judge": toy, "preset": "fast", **config}
    pipe = nlp.add_pipe("attribute_rewriter", config=config)
    pipe.initialize(lambda: [Example.from_dict(nlp.make_doc("Hello"), {"cats": {label: 1.0}}) for label in labels])
    return nlp


@pytest.fixture(scope="module")
def toy(tiny_model):
    return add_rewriter(spacy.load("en_core_web_sm"), tiny_model, target=BOTH)


def rewrite(nlp, text, **settings):
    return nlp(text, component_cfg={"attribute_rewriter": settings})._.rewrite


def test_both_attributes_change_and_the_edits_count_in_the_input(toy):
    result = rewrite(toy, TEXT)
    assert (result.status, result.target) == ("ok", BOTH)
    assert result.text == "I did not like Paris, and the food was very bad."
    assert [(TEXT[edit.start : edit.end], edit.text) for edit in result.edits] == [
        ("like", "did not like"),
        ("is", "was"),
        ("good", "very bad"),
    ]
    assert result.labels == ("negative", "positive", "past", "present", "future")


def test_each_text_of_a_batch_has_its_own_target(toy):
    docs = [toy.make_doc("It is good.") for _ in range(5)]
    for doc, target in zip(docs, ["Future", ("PAST", "negative"), ["negative"], "negative + future", []], strict=True):
        doc._.target_attribute = target
    assert [(doc._.rewrite.target, doc._.rewritten) for doc in toy.pipe(docs)] == [
        ("future", "It will be good."),
        (["past", "negative"], "It was very bad."),
        ("negative", "It is very bad."),
        (["negative", "future"], "It will be very bad."),
        (BOTH, "It was very bad."),
    ]


@pytest.mark.parametrize(
    ("text", "target", "status", "new"),
    [
        ("It is bad.", BOTH, "ok", "It was bad."),
        ("It was good.", BOTH, "ok", "It was very bad."),
        ("Such good food!", BOTH, "ok", "Such very bad food!"),
        ("the service here shines .", BOTH, "ok", "the service here rocked ."),
        ("It was bad.", BOTH, "already_target", None),
        ("It is Monday.", BOTH, "not_turned", None),
        ("It was Monday.", "past", "already_target", None),
        ("Such food!", "past", "not_turned", None),
        ("", "past", "not_turned", None),
    ],
)
def test_the_status(toy, text, target, status, new):
    result = rewrite(toy, text, target=target)
    assert (result.status, result.text) == (status, new or text)


def test_the_score_falls_with_each_verb_and_min_score_reads_it(toy):
    scores = [rewrite(toy, text).score for text in ("It was good.", "It is good.", TEXT)]
    assert 0.8 == scores[0] > scores[1] > scores[2]
    declined = rewrite(toy, TEXT, min_score=scores[1])
    assert (declined.status, declined.text, declined.score) == ("no_fit", TEXT, scores[2])
    assert rewrite(toy, TEXT, target="past").score is None
    assert rewrite(toy, TEXT, target="past", min_score=0.1).score == pytest.approx(scores[2] / 0.8)


def test_protected_text_stays_after_the_first_change_has_moved_it(toy):
    doc = toy.make_doc("The tea is good and the cake is dry.")
    doc.spans["kept"] = [doc[5:9]]
    assert rewrite(toy, doc, protect={"spans": ["kept"]}).text == "The tea was very bad and the cake is dry."


def test_categories_and_entities_follow_also_from_a_stored_doc(toy):
    doc = toy.make_doc(TEXT)
    doc._.target_attribute = ["negative", "future"]
    doc.cats = {"POSITIVE": 1.0, "NEGATIVE": 0.0, "past": 0.0, "present": 1.0, "FOOD": 1.0}
    data = DocBin(docs=[toy(doc)], store_user_data=True).to_bytes()
    [stored] = DocBin().from_bytes(data).get_docs(toy.vocab)
    assert stored._.target_attribute == stored._.rewrite.target == ["negative", "future"]
    new = stored._.rewrite.to_doc()
    assert new.cats == {"POSITIVE": 0.0, "NEGATIVE": 1.0, "past": 0.0, "present": 0.0, "future": 1.0, "FOOD": 1.0}
    assert [ent.text for ent in new.ents] == ["Paris"]
    stored.cats = {"positive": 1.0, "negative": 0.0}
    assert stored._.rewrite.to_doc().cats == {"positive": 0.0, "negative": 1.0}


def test_a_saved_pipeline_with_no_tagger_keeps_its_list(tiny_model, tmp_path):
    add_rewriter(spacy.blank("en"), tiny_model, target=BOTH).to_disk(tmp_path)
    with pytest.warns(UserWarning, match="no tagger or parser"):
        assert spacy.load(tmp_path)("The food is good.")._.rewritten == "The food was very bad."


def test_a_model_that_has_learnt_tense_keeps_it(tiny_model):
    pipe = add_rewriter(spacy.blank("en"), tiny_model, ["Past", "other"]).get_pipe("attribute_rewriter")
    assert pipe.attributes == (("Past", "other"), GENDER_TARGETS)


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        (["negative", "positive"], "'negative' and 'positive' are values of one attribute"),
        ("negative+past+future", "'past' and 'future' are values of one attribute"),
        (["negative", "pluperfect"], "no target 'pluperfect'.*negative, positive.*past, present, future"),
        ("negative+", "no target 'negative\\+'"),
        (["negative", 1], "no list of words"),
        (["negative"] * 50, "at most 200"),
    ],
)
def test_a_wrong_target_names_its_cause(toy, target, cause):
    with pytest.raises(SmertiError, match=cause):
        rewrite(toy, TEXT, target=target)


@pytest.mark.parametrize(
    ("target", "values"),
    [("c++", {0: "C++"}), ("c+++past", {0: "C++", 1: "past"}), ("past+c", {1: "past", 0: "C"}), ("+", {0: "+"})],
)
def test_a_label_may_hold_a_plus(target, values):
    assert find_values(target, [("C", "C++", "+"), ("past", "present")]) == values


def test_gender_goes_with_the_other_two(toy):
    text, target = "John says that his food is good.", ["gender-neutral", "negative", "future"]
    result = rewrite(toy, text, target=target, keep_names=True)
    assert (result.text, result.target) == ("John will say that their food is very bad.", target)
    assert rewrite(toy, "Such a nice man!", target="past+feminine").text == "Such a nice woman!"
    assert rewrite(toy, "Such a nice woman!", target="past+feminine").status == "not_turned"
    assert rewrite(toy, "He came on Monday.", target="negative+feminine").text == "He came on Monday."
    with pytest.raises(SmertiError, match="keep_names is 'no'"):
        rewrite(toy, text, target="feminine", keep_names="no")


def test_a_gendered_word_that_is_left_over_makes_no_fit(toy):
    declined = rewrite(toy, "She is a nanny.", target="masculine", min_score=0.5)
    assert (declined.status, declined.suggestion) == ("no_fit", "He is a nanny.")


def test_a_suggestion_has_both_values(toy):
    declined = rewrite(toy, TEXT, min_score=0.9)
    assert (declined.status, declined.text, declined.suggestion) == ("no_fit", TEXT, rewrite(toy, TEXT).text)


@pytest.mark.parametrize("parses", [False, True])
def test_a_sourced_rewriter_parses_its_first_change(toy, tiny_model, parses):
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("attribute_rewriter", source=toy if parses else add_rewriter(spacy.blank("en"), tiny_model))
    result = rewrite(nlp, "<b>The Dogs</b> like it when he barks.", target=["negative", "future"])
    assert result.text == "<b>The Dogs</b> will not like it when he barks."


def test_tense_and_gender_load_no_causal_lm(tiny_model):
    class Writing(Opposites):
        needs = ("writer",)

    spacy.registry.misc.register("tests.Writing", func=Writing)
    missing = {"@architectures": "spacy-smerti.CausalLM.v1", "name": "/no/such/model"}
    config = {"engine": {"@misc": "tests.Writing"}, "writer": missing, "target": "past+feminine"}
    nlp = add_rewriter(spacy.load("en_core_web_sm"), tiny_model, **config)
    assert rewrite(nlp, "He is here.").text == "She was here."
    doc = nlp.make_doc(TEXT)
    doc._.target_attribute = "negative"
    with pytest.raises(SmertiError, match="/no/such/model"):
        nlp(doc)
