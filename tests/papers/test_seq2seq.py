import math
import pickle
from random import Random

import pytest
import srsly
import torch
from thinc.api import SGD, Adam, fix_random_seed

from spacy_smerti import SmertiError
from spacy_smerti.models.exercises import Exercise
from spacy_smerti.models.protocol import Cloze
from spacy_smerti.papers.infillers.gap_decoding import MAX_FILL_WORDS
from spacy_smerti.papers.infillers.infiller_architectures import build_rnn, build_transformer
from spacy_smerti.papers.vocabulary import RESERVED, UNKNOWN, Vocabulary

TEXTS = ["We ate hot spicy noodle soup in Paris.", "The dog slept, and the cat purred.", "A <mask> is [mask] here."]
EXERCISES = [
    Exercise(["We ate ", " in ", "."], ["hot spicy noodle soup", "Paris"]),
    Exercise(["The ", " slept, and ", " purred."], ["dog", "the cat"]),
]
CLOZES = [Cloze(pieces, [[] for _ in answers]) for pieces, answers in EXERCISES]
BUILDERS = {
    "sinusoids": lambda width=32: build_transformer(width, 1, 1, 32, 2),
    "relative": lambda width=32: build_transformer(width, 1, 1, 32, 2, relative_positions=True),
    "rnn": lambda width=32: build_rnn(width, 1, 1, decoder_rate=1.0),
}


@pytest.fixture(scope="module", params=BUILDERS)
def build(request):
    return BUILDERS[request.param]


@pytest.fixture(scope="module")
def model(build):
    fix_random_seed(0)
    model, optimizer = build(), Adam(0.02)
    model.start_training(TEXTS)
    for _ in range(60):
        model.learn(EXERCISES, 0.0)
        model.finish_update(optimizer)
    return model


def test_the_first_guess_is_the_greedy_fill_of_any_length(model):
    assert [[next(iter(gap)) for gap in gaps] for gaps in model.guess(CLOZES)] == [e.answers for e in EXERCISES]
    assert all(mark.correct for mark in model.assess(EXERCISES))


def test_other_guesses_are_words_with_the_likeliest_first(model):
    _, *others = model.guess(CLOZES)[0][0].items()
    assert len(others) > 10 and all(word.isalpha() for word, _ in others)
    assert others == sorted(others, key=lambda guess: -guess[1])


def test_guess_and_assess_agree_and_wanted_words_are_added(model):
    ((guesses,),) = model.guess([Cloze(["We ate ", " in Paris."], [["DOG", "zebra"]])])
    assert guesses["DOG"] == guesses["dog"] > guesses["zebra"] > -math.inf
    marks = (model.assess([Exercise(["We ate ", " in Paris."], [phrase])]) for phrase in guesses)
    scores = [sum(mark.log_probability for mark in own) for own in marks]
    assert scores == pytest.approx(list(guesses.values()), abs=1e-3)


def test_results_do_not_depend_on_the_batch(model):
    long = Cloze(["the dog slept " * 30, " and ", ", ", ""], [[], [], []])
    together = model.guess([long, *CLOZES, Cloze(["no gap"], [])])
    assert together[-1] == []
    for cloze, gaps in zip([long, *CLOZES], together, strict=False):
        assert model.guess([cloze])[0] == [pytest.approx(gap, abs=1e-3) for gap in gaps]


def test_a_typed_mask_is_not_a_gap(model):
    assert len(model.guess([Cloze(["<mask> [mask] <unk> \0 ", " </s>"], [[]])])[0]) == 1


def test_a_copy_guesses_the_same_and_leaves_the_global_generator_alone(model, build):
    state = torch.get_rng_state()
    for copy in (
        build().from_bytes(model.to_bytes()),
        pickle.loads(pickle.dumps(build().from_bytes(model.to_bytes()))),
    ):
        assert copy.guess(CLOZES) == model.guess(CLOZES)
    assert torch.equal(state, torch.get_rng_state())


def test_dropout_applies_in_training_only(model, build):
    copy = build().from_bytes(model.to_bytes())
    assert copy.learn(EXERCISES, 0.0) == copy.learn(EXERCISES, 0.0) < copy.learn(EXERCISES, 0.9)
    assert copy.guess(CLOZES) == model.guess(CLOZES)


def test_weights_that_do_not_fit_are_refused(model, build, tmp_path):
    with pytest.raises(SmertiError, match="another shape"):
        build(width=16).from_bytes(model.to_bytes())
    with pytest.raises(SmertiError, match="damaged"):
        build().from_bytes(model.to_bytes()[:-100])
    with pytest.raises(SmertiError, match="Upgrade"):
        build().from_bytes(srsly.msgpack_dumps({"format": 99}))
    with pytest.raises(SmertiError, match="missing"):
        build().from_disk(tmp_path)


def test_an_untrained_model_saves_and_says_how_to_train_it(build):
    with pytest.raises(SmertiError, match="spacy project run train"):
        build().from_bytes(build().to_bytes()).load()
    with pytest.raises(SmertiError, match="no word"):
        build().start_training(["?!"])


def test_a_fill_that_never_closes_is_cut(model, build):
    copy = build().from_bytes(model.to_bytes())
    copy._network.closing.bias.data[-1] = -1000
    assert len(next(iter(copy.guess(CLOZES)[0][0])).split()) == MAX_FILL_WORDS


def test_the_rnn_decoder_learns_faster_by_its_rate():
    model = build_rnn(8, 1, 1, decoder_rate=5.0)
    model.start_training(TEXTS)
    before = {name: weight.clone() for name, weight in model._network.state_dict().items()}
    model.learn(model.masking.draw((text, Random(0)) for text in TEXTS), 0.0)
    model.finish_update(Adam(0.001, L2=0.0))
    moved = {name: (weight - before[name]).abs().max() for name, weight in model._network.state_dict().items()}
    # Adam's first step moves a weight by the learning rate.
    assert moved["encoder.weight_ih_l0"] == pytest.approx(0.001, rel=0.01)
    assert moved["decoder.weight_ih_l0"] == pytest.approx(0.005, rel=0.01)
    with pytest.raises(SmertiError, match="Adam"):
        model.finish_update(SGD(0.1))


@pytest.mark.parametrize("setting", [{"width": 0}, {"heads": 7}, {"mask_rates": []}, {"label_smoothing": 1.0}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(SmertiError, match=next(iter(setting))):
        build_transformer(**setting)


def test_words_are_read_in_any_case_and_written_as_inside_a_sentence():
    vocabulary, occurrences = Vocabulary.build(["Soup in Paris. Soup, soup in Paris. Tea."], 4)
    assert vocabulary.decode(vocabulary.encode("SOUP in paris")) == "soup in Paris"
    assert vocabulary.encode("tea") == [UNKNOWN]
    assert (occurrences[UNKNOWN], occurrences[RESERVED], vocabulary.unknown_words) == (2, 3, 2)
