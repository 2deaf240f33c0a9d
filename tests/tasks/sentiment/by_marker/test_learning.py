"""Training the default engine for an attribute of the user's own."""

import pickle
from itertools import product

import pytest
import spacy
from spacy.training import Example
from thinc.api import Adam

from spacy_smerti import Candidate, SmertiError
from spacy_smerti.models.attributes.markers import Markers
from spacy_smerti.models.attributes.protocol import Labelled
from spacy_smerti.pipeline.plans import Plan

FRAMES = {
    "past": ["The {} was late.", "We liked the {}.", "The {} came at night."],
    "present": ["The {} is late.", "We like the {}.", "The {} comes at night."],
    "future": ["The {} will be late.", "We will like the {}.", "The {} will come at night."],
}
NOUNS = ["train", "bus", "doctor", "letter", "boat", "teacher", "plane", "band", "team", "car"]
LABELLED = [Labelled(f.format(noun), label) for label, frames in FRAMES.items() for f, noun in product(frames, NOUNS)]


def as_examples(nlp, labelled):
    cats = [{name: float(name == label) for name in FRAMES} for _, label in labelled]
    return [Example.from_dict(nlp.make_doc(text), {"cats": c}) for (text, _), c in zip(labelled, cats, strict=True)]


def tiny_rewriter(nlp, tiny_model):
    model = {"@architectures": "spacy-smerti.MaskAndFill.v1", "classifier": str(tiny_model)}
    return nlp.add_pipe("attribute_rewriter", config={"model": {**model, "language_model": str(tiny_model)}})


@pytest.fixture(scope="module")
def tenses(tiny_model):
    spacy.util.fix_random_seed(0)
    nlp = spacy.load("en_core_web_sm")
    pipe = tiny_rewriter(nlp, tiny_model)
    examples = as_examples(nlp, LABELLED)
    pipe.initialize(lambda: examples, nlp=nlp)
    optimizer = Adam(0.01)
    for _ in range(60):
        pipe.update(examples, sgd=optimizer)
    return nlp


@pytest.mark.parametrize(
    ("text", "target", "expected"),
    [
        ("The ship was late.", "present", "The ship is late."),
        ("The ship comes at night.", "past", "The ship came at night."),
        ("The ship was late.", "future", "The ship will be late."),
        ("We will like the ship.", "past", "We liked the ship."),
        ("The ship will be late.", "present", "The ship is late."),
    ],
)
def test_it_learns_which_of_a_verbs_forms_each_label_has(tenses, rewrite, text, target, expected):
    assert rewrite(text, target, tenses)._.rewritten == expected


def test_the_score_is_high_after_training_and_absent_without_labels(tenses):
    pipe = tenses.get_pipe("attribute_rewriter")
    examples = as_examples(tenses, LABELLED[::10])
    for example in examples:
        example.predicted = tenses(example.text, disable=["attribute_rewriter"])
    scores = pipe.score(examples)
    assert scores["attribute_acc"] == scores["rewrite_turned"] == 1
    assert 0.5 < scores["rewrite_kept"] < scores["rewrite_score"] < 1
    assert set(pipe.score([Example(tenses.make_doc("Hello"), tenses.make_doc("Hello"))]).values()) == {None}


def test_the_score_is_that_of_the_pipes_own_engine(tenses, monkeypatch):
    class Refusing:
        def propose(self, requests, models):
            return [[Candidate(status="not_turned")] for _ in requests]

    pipe = tenses.get_pipe("attribute_rewriter")
    monkeypatch.setattr(pipe, "plan", lambda settings: Plan(Refusing(), None, pipe.models))
    scores = pipe.score(as_examples(tenses, LABELLED[::10]))
    assert (scores["attribute_acc"], scores["rewrite_turned"]) == (1, 0)


def test_a_saved_or_pickled_pipeline_has_the_same_labels_and_results(tenses, rewrite, tiny_model, tmp_path):
    tenses.to_disk(tmp_path)
    from_bytes = spacy.load("en_core_web_sm")
    tiny_rewriter(from_bytes, tiny_model).from_bytes(tenses.get_pipe("attribute_rewriter").to_bytes())
    for nlp in (spacy.load(tmp_path), from_bytes, pickle.loads(pickle.dumps(tenses))):
        assert nlp.get_pipe("attribute_rewriter").labels == ("future", "past", "present")
        assert rewrite("The ship was late.", "present", nlp)._.rewritten == "The ship is late."
    (tmp_path / "attribute_rewriter" / "model" / "markers.json").write_text("{")
    with pytest.raises(SmertiError, match=r"markers\.json is missing or damaged"):
        spacy.load(tmp_path)


def test_one_label_is_refused_and_a_bare_encoder_asks_to_be_trained(tiny_model, rewrite):
    nlp = spacy.load("en_core_web_sm")
    pipe = tiny_rewriter(nlp, tiny_model)
    with pytest.raises(SmertiError, match="only the label 'past'"):
        pipe.initialize(lambda: as_examples(nlp, LABELLED[:3]))
    with pytest.raises(SmertiError, match="no text classifier"):
        rewrite("Hello.", "past", nlp)


def test_initialising_a_pipeline_leaves_the_untrained_rewriter_as_it_is():
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("attribute_rewriter")
    nlp.initialize()
    assert pipe.labels == ("negative", "positive")


def test_markers_allow_for_uneven_labels_and_know_unseen_words_by_their_form():
    markers = Markers.count([*LABELLED[:30] * 5, *LABELLED[30:60]])
    scores = markers.toward(markers.labels.index("past"), markers.labels.index("present"))
    assert scores.of("was") > 1.5 > abs(scores.of("the")) * 10
    assert scores.of("wandered") > 0 > scores.of("wanders")


def test_labels_of_any_name_are_known_for_sentiment_by_their_words():
    reviews = [
        Labelled(f"The {noun} was {word}.", label)
        for word, label in [("great", "1"), ("awful", "0")]
        for noun in NOUNS * 3
    ]
    markers = Markers.count(reviews)
    assert (markers.polarity(markers.labels.index("1")), markers.polarity(markers.labels.index("0"))) == (1, -1)
    assert not Markers.count(LABELLED).knows_sentiment
