import pytest
from thinc.api import Adam

from spacy_smerti.models.architectures import build_masked_lm
from spacy_smerti.models.exercises import Exercise
from spacy_smerti.models.fine_tuning import _name_topic
from spacy_smerti.models.protocol import Cloze

EXERCISES = [Exercise(["the ", " was ", " today"], ["food", "zzyx"])]


@pytest.fixture
def model(tiny_model):
    return build_masked_lm(str(tiny_model))


def test_training_leaves_a_model_of_the_same_name_alone(model, tiny_model):
    other = build_masked_lm(str(tiny_model))
    before = other.assess(EXERCISES)
    assert model.assess(EXERCISES) == before
    model.learn(EXERCISES, 0.1)
    model.finish_update(Adam(0.01))
    assert other.assess(EXERCISES) == before
    assert model.assess(EXERCISES)[0].log_probability > before[0].log_probability
    assert not model.weights.network.training


def test_a_word_gets_one_mark_however_many_subwords_it_has(model):
    common, rare = model.assess(EXERCISES)
    assert rare.log_probability < 2 * common.log_probability


def test_a_word_is_assessed_as_it_is_scored_in_use(model):
    (mark,) = model.assess([Exercise(["the ", " was good"], ["food"])])
    [[guesses]] = model.guess([Cloze(["the ", " was good"], [["food"]])])
    assert mark.log_probability == pytest.approx(guesses["food"], abs=1e-4)


def test_a_text_longer_than_the_model_takes_is_used_whole(model):
    long = Exercise(["we had some "] * 401, ["food"] * 400)
    assert len(model.assess([long])) == 400
    assert model.learn([long], 0.0) > 0


def test_a_training_text_is_headed_by_a_content_word_in_sight_that_gives_no_answer_away(model):
    assert _name_topic(model.weights, EXERCISES[0]).pieces == ["Today: the ", " was ", " today"]
    giveaway = Exercise(["the food is the ", ""], ["food"])
    assert _name_topic(model.weights, giveaway) == giveaway
