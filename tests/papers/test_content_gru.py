import pickle
from functools import partial
from pathlib import Path

import numpy
import pytest
import spacy
import srsly
import torch
from spacy.training import Example
from spacy.util import load_config, registry
from thinc.api import Adam, fix_random_seed

from spacy_smerti import SmertiError
from spacy_smerti.english.words.strings import divide_words, split_words
from spacy_smerti.models.attributes.protocol import Labelled
from spacy_smerti.papers.gru import sampling
from spacy_smerti.papers.gru.content_gru import interpolate
from spacy_smerti.papers.gru.generator import Content
from spacy_smerti.papers.gru.gru_architectures import build_content_gru
from spacy_smerti.papers.gru.recipe import Minibatch, add_noise, other_labels
from spacy_smerti.papers.vocabulary import PAD, STOP, UNKNOWN

CONFIGS = Path(__file__).parents[2] / "configs"
TINY = {"word_width": 24, "content_width": 24, "label_width": 8, "discriminator_width": 8}
TRAINED = {**TINY, "autoencoding_steps": 30, "word_noise": 0.2}
ADJECTIVES = {"cool": "cold", "mild": "warm", "sharp": "hot"}
FRAMES = ["The soup was {}.", "Our tea is very {} today.", "We ate {} rice."]
EXAMPLES = [Labelled(frame.format(word), label) for frame in FRAMES for label, word in ADJECTIVES.items()]
SENTENCES = [split_words(text) for text, _ in EXAMPLES]
IDS = torch.tensor([[5, 6, 7, STOP], [8, 9, STOP, PAD], [7, 5, 9, STOP]])
LABELS = torch.tensor([0, 1, 2])


def train(model, steps):
    optimizer = Adam(0.02)
    for _ in range(steps):
        model.learn(EXAMPLES * 2, 0.0)
        model.finish_update(optimizer)
    return model


def started(**settings):
    fix_random_seed(0)
    model = build_content_gru(**{**TINY, **settings})
    model.start_training(EXAMPLES)
    return model


def regenerate(model, sentences=SENTENCES, target="sharp", may_add=bool):
    return model.regenerate(sentences, [target] * len(sentences), may_add)


@pytest.fixture(scope="module")
def nlp():
    fix_random_seed(0)
    nlp = spacy.blank("en")
    architecture = {"@architectures": "spacy-smerti.ContentGRU.v1", **TRAINED}
    nlp.add_pipe("attribute_rewriter", config={"target": "sharp", "model": architecture})
    examples = [Example.from_dict(nlp.make_doc(text), {"cats": {label: 1.0}}) for text, label in EXAMPLES]
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.02)
    for _ in range(60):
        nlp.update(examples * 2, sgd=optimizer)
    return nlp


@pytest.fixture(scope="module")
def model(nlp):
    return nlp.get_pipe("attribute_rewriter").model


@pytest.fixture
def network():
    fix_random_seed(0)
    return build_content_gru(**TINY)._recipe.networks(10, 3).eval()


@pytest.mark.filterwarnings("ignore:.*(tagger|parser)")
def test_a_pipeline_learns_three_labels_without_pairs_and_rewrites_the_same_once_reloaded(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    for pipeline in (nlp, spacy.load(tmp_path)):
        docs = list(pipeline.pipe(text for text, _ in EXAMPLES))
        assert [doc._.rewritten for doc in docs] == [frame.format("hot") for frame in FRAMES for _ in ADJECTIVES]
        assert [doc._.rewrite.status for doc in docs] == ["ok", "ok", "already_target"] * len(FRAMES)


def test_the_classifier_gives_log_probabilities_in_the_order_of_the_labels(model):
    scores = model.classify([text for text, _ in EXAMPLES] + [""])
    assert [model.labels[column] for column in scores[:-1].argmax(1)] == [label for _, label in EXAMPLES]
    assert numpy.exp(scores).sum(1) == pytest.approx(1, abs=1e-5)
    assert model.classify([]).shape == (0, 3)


def test_results_do_not_depend_on_the_batch(model):
    texts = ["tea", "We ate cold zebra rice today.", "cold " * 9, *(text for text, _ in EXAMPLES)]
    assert model.classify(texts) == pytest.approx(numpy.vstack([model.classify([text]) for text in texts]), abs=1e-4)
    sentences = [split_words(text) for text in texts]
    assert regenerate(model, sentences) == [regenerate(model, [sentence])[0] for sentence in sentences]


def test_a_result_holds_only_its_own_words_and_those_that_may_be_added(model):
    assert "hot" in regenerate(model)[0]
    cold, _, hot = regenerate(model, SENTENCES[:3], may_add=lambda word: word != "hot")
    assert "hot" not in cold and "hot" in hot


def test_a_result_with_no_end_is_withheld(model):
    copy = build_content_gru(**TRAINED).from_bytes(model.to_bytes())
    copy._network.generator.word_bias.data[STOP] = -1000
    assert regenerate(copy) == [None] * len(SENTENCES)
    # For study, the loop is shown as far as it went: five words and marks, eight more, and one in place of the end.
    copy._network.generator.word_bias.data[UNKNOWN] = 1000
    assert copy.decode([EXAMPLES[0].text], ["sharp"]) == [" ".join(["<unk>"] * 14)]


def test_the_decoders_own_output_covers_a_long_text_in_pieces(model):
    texts = ["The soup was cold.", "We ate warm rice. The soup was warm.", ""]
    expected = ["the soup was hot.", "we ate cold rice. the soup was cold.", ""]
    assert model.decode(texts, ["sharp", "cool", "cool"]) == expected


def test_a_copy_writes_the_same_and_leaves_the_global_generator_alone(model):
    state = torch.get_rng_state()
    for copy in (build_content_gru(**TRAINED).from_bytes(model.to_bytes()), pickle.loads(pickle.dumps(model))):
        assert (regenerate(copy), copy.longest) == (regenerate(model), 7)
    assert torch.equal(state, torch.get_rng_state())


def test_a_resumed_run_goes_on_in_its_schedule():
    settings = {"sampling": "soft", "autoencoding_steps": 2, "cooling_steps": 4}
    model = train(started(**settings), 4)
    resumed, restarted = (build_content_gru(**TINY, **settings).from_bytes(model.to_bytes()) for _ in range(2))
    restarted._learnt["steps_done"] = 0
    measured = []
    for each in (model, resumed, restarted):
        fix_random_seed(1)
        measured.append(each.learn(EXAMPLES, 0.0))
    assert measured[0] == measured[1] != measured[2]


@pytest.mark.parametrize("sampling", ["hard", "soft"])
def test_the_paper_config_builds_and_takes_a_step(sampling):
    config = load_config(CONFIGS / "gru_paper.cfg")["components"]["attribute_rewriter"]["model"]
    model = registry.resolve({"model": {**config, "sampling": sampling}})["model"]
    model.start_training(EXAMPLES)
    generator = model._network.generator
    assert (generator.encoder.input_size, generator.encoder.hidden_size) == (300, 500)
    assert (generator.decoder.hidden_size, model._network.discriminator.forwards.hidden_size) == (700, 500)
    before = {name: weight.clone() for name, weight in model._network.named_parameters()}
    assert 0 < model.learn(EXAMPLES[:2], 0.0) < 10
    model.finish_update(Adam(0.001, L2=0.0))
    assert [name for name, weight in model._network.named_parameters() if torch.equal(weight, before[name])] == []


@pytest.mark.parametrize("temperature", [None, 0.5])
def test_a_gradient_passes_the_draw_only_when_it_is_soft(network, temperature):
    generator = network.generator
    choose = partial(sampling.soft, temperature=temperature) if temperature else sampling.hard
    sample = sampling.draw(generator, generator.read(IDS, LABELS), LABELS, 3, choose)
    generator.encode(sample.words, LABELS).vector.sum().backward()
    # The output layer has no say in the sample but through the draw.
    gradient = generator.word_bias.grad
    assert gradient is None if temperature is None else gradient.abs().sum() > 0


def test_hard_samples_follow_the_decoder_and_end_at_their_first_stop(network):
    generator = network.generator
    generator.output[1].weight.data.zero_()
    generator.word_bias.data = torch.full((10,), -100.0).index_put((torch.tensor([STOP, 7]),), torch.tensor([0.0, 1.1]))
    sample = sampling.draw(generator, Content(torch.zeros(1000, 24)), torch.zeros(1000).long(), 1, sampling.hard)
    shares = torch.bincount(sample.words.lengths) / 1000
    assert shares.tolist() == pytest.approx([0, 1 / 4, 3 / 16, 9 / 16], abs=0.04)


def test_the_temperature_falls_exponentially_and_then_stays():
    recipe = build_content_gru(cooling_steps=100)._recipe
    assert [recipe.temperature(step) for step in (0, 50, 100, 500)] == pytest.approx([1, 0.1, 0.01, 0.01])


def test_each_dimension_of_the_content_comes_from_either_text_and_a_sample_has_another_label():
    fix_random_seed(0)
    mixed = interpolate(torch.zeros(2, 2000), torch.ones(2, 2000))
    assert set(mixed.unique().tolist()) == {0, 1} and not torch.equal(*mixed)
    assert mixed.mean(1).tolist() == pytest.approx([0.5, 0.5], abs=0.04)
    assert set(other_labels(torch.ones(100, dtype=torch.long), 3).tolist()) == {0, 2}


def test_noise_swaps_words_only():
    fix_random_seed(0)
    noisy, is_word = add_noise(IDS, 0.9), IDS > STOP
    assert torch.equal(noisy[~is_word], IDS[~is_word]) and (noisy[is_word] > STOP).all()
    assert not torch.equal(noisy, IDS) and torch.equal(add_noise(IDS, 0.0), IDS)


def test_each_network_gets_the_gradient_of_its_own_loss_only(network):
    measured = build_content_gru(**TINY)._recipe.measure(network, Minibatch(IDS, LABELS, LABELS.roll(1)), steps_done=0)
    generator, discriminator = network.generator.decoder.weight_hh_l0, network.discriminator.projection.weight

    def gradient(loss, weight):
        return torch.autograd.grad(loss, weight, retain_graph=True)[0]

    adversarial = gradient(measured.transfer, generator)
    expected = [
        gradient(measured.reconstruction, generator) + adversarial,
        gradient(measured.discriminator, discriminator),
    ]
    measured.backward(network)
    assert adversarial.abs().max() > 1e-4
    torch.testing.assert_close([generator.grad, discriminator.grad], expected)


def test_the_discriminator_rests_during_the_autoencoding():
    model = started(autoencoding_steps=2)
    weight = model._network.discriminator.projection.weight
    before = weight.clone()
    assert train(model, 2) and torch.equal(weight, before)
    assert train(model, 1) and not torch.equal(weight, before)


def test_a_long_text_is_learnt_whole_in_pieces():
    model = build_content_gru(**TINY, max_words=4)
    examples = [Labelled("One two three, four five six seven.", "a"), Labelled("Eight.", "b")]
    model.start_training(examples)
    model.learn(examples, 0.0)
    (seven,) = model._vocabulary.ids(["seven"])
    assert model.longest == 4 and model._network.classifier.embedding.weight.grad[seven].any()
    assert model.learn([Labelled(" ", "a")], 0.0) == 0


def test_words_are_the_same_however_a_text_is_spaced():
    expected = ["I", "can't", "say", "it's", "top-notch", ",", "at", "$", "4.50", "!"]
    assert split_words("I can't say it's top-notch, at $4.50!!!") == split_words(
        "I ca n't say it 's top-notch , at $ 4.50 !"
    )
    assert split_words("I can't say it's top-notch, at $4.50!") == expected


@pytest.mark.parametrize("longest", [1, 2, 7, 20])
def test_pieces_cover_a_text_and_fit(longest):
    words = split_words("We ate it. The soup was cold, the tea was warm and " * 4)
    parts = [words[piece] for piece in divide_words(words, longest)]
    assert [word for part in parts for word in part] == words and all(0 < len(part) <= longest for part in parts)


def test_pieces_end_with_a_sentence_or_a_clause():
    words = split_words("We ate it. The soup was cold, the tea was warm and we left at once.")
    parts = [" ".join(words[piece]) for piece in divide_words(words, 8)]
    assert parts == ["We ate it .", "The soup was cold ,", "the tea was warm", "and we left at once ."]


def test_weights_that_do_not_fit_are_refused(model, tmp_path):
    with pytest.raises(SmertiError, match="another shape"):
        build_content_gru(**{**TINY, "label_width": 4}).from_bytes(model.to_bytes())
    with pytest.raises(SmertiError, match="damaged"):
        build_content_gru(**TINY).from_bytes(model.to_bytes()[:-100])
    with pytest.raises(SmertiError, match="Upgrade"):
        build_content_gru(**TINY).from_bytes(srsly.msgpack_dumps({"format": 99}))
    with pytest.raises(SmertiError, match="missing"):
        build_content_gru(**TINY).from_disk(tmp_path)


def test_an_untrained_model_and_a_useless_corpus_say_what_to_do(model):
    with pytest.raises(SmertiError, match="train_rewriter"):
        build_content_gru().from_bytes(build_content_gru().to_bytes()).load()
    with pytest.raises(SmertiError, match="no word"):
        build_content_gru().start_training([Labelled("?", "a"), Labelled("!", "b")])
    with pytest.raises(SmertiError, match="two labels"):
        build_content_gru().start_training(EXAMPLES[:1])
    with pytest.raises(SmertiError, match="cool, mild, sharp"):
        regenerate(model, target="bitter")


@pytest.mark.parametrize(
    "setting",
    [
        {"content_width": 0},
        {"sampling": "gumbel"},
        {"discriminator_input": "ids"},
        {"word_noise": 1.0},
        {"adversarial_weight": -1},
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(SmertiError, match=next(iter(setting))):
        build_content_gru(**setting)
