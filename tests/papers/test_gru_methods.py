"""The three methods that share the GRU: what each learns, and its losses against their definitions."""

import math
from pathlib import Path

import pytest
import spacy
import torch
from spacy.training import Example
from spacy.util import load_config, registry
from thinc.api import Adam, fix_random_seed

from spacy_smerti import SmertiError
from spacy_smerti.models.attributes.protocol import Labelled
from spacy_smerti.papers.gru import sampling
from spacy_smerti.papers.gru.critics import ConvolutionalCritic
from spacy_smerti.papers.gru.gru_architectures import build_content_gru, build_cross_align, build_ctrl_gen
from spacy_smerti.papers.gru.recipe import Minibatch, halved
from spacy_smerti.papers.gru.sequences import Run
from spacy_smerti.papers.vocabulary import PAD, STOP

CONFIGS = Path(__file__).parents[2] / "configs"
WIDTHS = {"word_width": 24, "content_width": 24, "label_width": 8}
FRAMES = ["The soup was {}.", "Our tea is very {} today.", "We ate {} rice."]
ADJECTIVES = {"cool": "cold", "sharp": "hot"}
EXAMPLES = [Labelled(frame.format(word), label) for frame in FRAMES for label, word in ADJECTIVES.items()]
# Three texts of 4, 3 and 4 ids.
BATCH = Minibatch(
    torch.tensor([[5, 6, 7, STOP], [8, 9, STOP, PAD], [7, 5, 9, STOP]]),
    torch.tensor([0, 1, 1]),
    torch.tensor([1, 0, 0]),
)
# The decoder below gives each id 1 chance in 12, but 7 has 3. Two of the 11 ids are 7.
RECONSTRUCTION = (9 * math.log(12) + 2 * math.log(4)) / 11
SETTINGS = {
    "CrossAlign": {"filters": 8, "halving_steps": 20, "autoencoding_steps": 30, "word_noise": 0.2},
    "CtrlGen": {"filters": 8, "halving_steps": 20, "autoencoding_steps": 30},
    "ContentGRU": {"discriminator_width": 8, "discriminator_input": "words", "autoencoding_steps": 30},
}


def sigmoid(log_odds):
    return 1 / (1 + math.exp(-log_odds))


def with_unigram_decoder(build, **settings):
    fix_random_seed(0)
    recipe = build(**WIDTHS, **settings)._recipe
    networks = recipe.networks(10, 2).eval()
    networks.generator.output[1].weight.data.zero_()
    networks.generator.word_bias.data[7] = math.log(3)
    return recipe, networks


def always_says(layer, *outputs):
    layer.weight.data.zero_()
    layer.bias.data = torch.tensor(outputs)


class ScriptedCritic(torch.nn.Module):
    """It gives one verdict on the first texts that it is shown, and another on the second."""

    def __init__(self, real, rewritten):
        super().__init__()
        self.verdicts, self.lengths = iter([real, rewritten]), []

    def forward(self, run):
        self.lengths.append(run.lengths.tolist())
        return torch.full((len(run.lengths), 1), next(self.verdicts))


@pytest.mark.filterwarnings("ignore:.*(tagger|parser)")
@pytest.mark.parametrize("name", SETTINGS)
def test_a_few_texts_are_learnt_without_pairs_and_rewritten_the_same_once_reloaded(name, tmp_path):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    architecture = {"@architectures": f"spacy-smerti.{name}.v1", **WIDTHS, **SETTINGS[name]}
    nlp.add_pipe("attribute_rewriter", config={"target": "sharp", "model": architecture})
    examples = [Example.from_dict(nlp.make_doc(text), {"cats": {label: 1.0}}) for text, label in EXAMPLES]
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.01)
    for _ in range(90):
        nlp.update(examples * 3, sgd=optimizer)
    nlp.to_disk(tmp_path)
    for pipeline in (nlp, spacy.load(tmp_path)):
        docs = list(pipeline.pipe(text for text, _ in EXAMPLES))
        assert [doc._.rewritten for doc in docs] == [frame.format("hot") for frame in FRAMES for _ in ADJECTIVES]
        assert pipeline("The  SOUP was cold!")._.rewrite.edits == [(14, 18, "hot", "fill")]
    model, texts = nlp.get_pipe("attribute_rewriter").model, ["tea", *(text for text, _ in EXAMPLES)]
    assert model.decode(texts, ["cool"] * len(texts)) == [model.decode([text], ["cool"])[0] for text in texts]


@pytest.mark.parametrize("discriminator_input", ["states", "words"])
def test_the_losses_of_logeswaran_et_al(discriminator_input):
    settings = {"discriminator_width": 8, "discriminator_input": discriminator_input, "adversarial_weight": 0.5}
    recipe, networks = with_unigram_decoder(build_content_gru, **settings)
    # The log odds of real text are 1 under the first label and -2 under the second.
    networks.discriminator.forward = lambda run: torch.tensor([[1.0, -2.0]] * 3)
    losses = recipe.measure(networks, BATCH, 0)
    own, other = [sigmoid(1), sigmoid(-2), sigmoid(-2)], [sigmoid(-2), sigmoid(1), sigmoid(1)]
    assert losses.reconstruction.item() == pytest.approx(RECONSTRUCTION)
    assert losses.transfer.item() == pytest.approx(0.5 * -sum(map(math.log, other)) / 11)
    # Real text counts twice, against generated text and real text with a wrong label.
    value = sum(2 * math.log(real) + 2 * math.log(1 - fake) for real, fake in zip(own, other, strict=True))
    assert losses.discriminator.item() == pytest.approx(-value / 3 / 4)


@pytest.mark.parametrize(("second_verdict", "is_heeded"), [(-3.0, True), (1.0, False)])
def test_the_losses_of_cross_align(second_verdict, is_heeded):
    recipe, networks = with_unigram_decoder(build_cross_align, filters=2, adversarial_weight=2.0)
    networks.discriminator = torch.nn.ModuleList([ScriptedCritic(2.0, -1.0), ScriptedCritic(0.5, second_verdict)])
    losses = recipe.measure(networks, BATCH, 0)
    first = -math.log(sigmoid(2)) - math.log(1 - sigmoid(-1))
    second = -math.log(sigmoid(0.5)) - math.log(1 - sigmoid(second_verdict))
    assert losses.reconstruction.item() == pytest.approx(RECONSTRUCTION)
    assert losses.discriminator.item() == pytest.approx(first + second)
    if is_heeded:
        # For a text, that is its reconstruction loss less twice the critics'.
        per_text = (losses.reconstruction + losses.transfer).item() * 11 / 3
        assert per_text == pytest.approx(RECONSTRUCTION * 11 / 3 - 2 * (first + second))
    else:
        assert second > 1.2 and losses.transfer is None
    # Each critic saw the real texts of its label, and then the others, which this decoder runs on to the limit.
    assert [critic.lengths for critic in networks.discriminator] == [[[4], [6, 6]], [[3, 4], [6]]]


def test_cross_align_has_no_critic_for_a_batch_of_one_label():
    recipe, networks = with_unigram_decoder(build_cross_align, filters=2)
    losses = recipe.measure(networks, Minibatch(BATCH.ids, torch.tensor([0] * 3), torch.tensor([1] * 3)), 0)
    assert losses.discriminator is None and losses.backward(networks) == pytest.approx(RECONSTRUCTION)


def test_the_losses_of_ctrl_gen():
    recipe, networks = with_unigram_decoder(build_ctrl_gen, filters=2, autoencoding_steps=5)
    always_says(networks.classifier.critic.output, math.log(0.8), math.log(0.2))
    before, after = (recipe.measure(networks, BATCH, step) for step in (4, 5))
    assert [before.reconstruction.item(), after.reconstruction.item()] == pytest.approx([RECONSTRUCTION] * 2)
    assert before.classifier.item() == pytest.approx(-math.log(0.8 * 0.2 * 0.2) / 3) and before.transfer is None
    assert after.transfer.item() == pytest.approx(0.1 * -math.log(0.2 * 0.8 * 0.8) / 3)
    after.backward(networks)
    assert all(weight.grad is None for weight in networks.classifier.parameters())


def test_the_baselines_temperature_halves_down_to_a_thousandth():
    assert [halved(step, 10) for step in (0, 9, 10, 25, 1000)] == [1, 1, 0.5, 0.25, 0.001]


def test_soft_and_gumbel_samples_follow_their_definitions():
    fix_random_seed(0)
    logits = torch.tensor([[1.0, 3.0]]).log()
    assert sampling.soft(logits, 0.5)[0].tolist() == pytest.approx([0.1, 0.9])
    assert sampling.gumbel(logits.repeat(4000, 1), 0.001).mean(0).tolist() == pytest.approx([0.25, 0.75], abs=0.03)


def test_a_critic_does_not_see_padding():
    critic, vectors = ConvolutionalCritic(3, 4, 1).eval(), torch.randn(1, 6, 3)
    torch.testing.assert_close(*(critic(Run(own, torch.tensor([2]))) for own in (vectors, vectors[:, :2])))


@pytest.mark.parametrize(("config", "encoder_width"), [("cross_align_paper", 700), ("ctrl_gen_paper", 500)])
def test_a_paper_config_has_the_published_size_and_trains_every_weight_of_the_generator(config, encoder_width):
    block = load_config(CONFIGS / f"{config}.cfg")["components"]["attribute_rewriter"]["model"]
    model = registry.resolve({"model": block})["model"]
    model.start_training(EXAMPLES)
    model._learnt["steps_done"] = block["autoencoding_steps"]
    generator = model._network.generator
    sizes = generator.encoder.input_size, generator.encoder.hidden_size, generator.decoder.hidden_size
    assert sizes == (100, encoder_width, 700)
    assert 0 < model.learn(EXAMPLES[:2], 0.5) < 10
    assert [name for name, weight in generator.named_parameters() if not weight.grad.any()] == []


@pytest.mark.parametrize("build", [build_cross_align, build_ctrl_gen])
def test_a_bad_setting_is_named(build):
    with pytest.raises(SmertiError, match="halving_steps is 0"):
        build(halving_steps=0)
