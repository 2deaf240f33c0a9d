"""The editor and its adapters, with a tiny model."""

import pytest
import torch

from spacy_smerti import SmertiError
from spacy_smerti.models.adapter_training import Lesson, Trainer
from spacy_smerti.models.adapters import FILE, Adapter
from spacy_smerti.models.causal_lm import CausalLM, Query
from spacy_smerti.models.editor import Blank, Editor, Response
from spacy_smerti.models.int8 import Int8Linear, has_int8

PROMPT = "the dog ran home : cat"
ANSWER = (" dog", " the", " cat", " went", " home", " .")
LESSONS = [
    Lesson(PROMPT, ANSWER, 1, stale=[(3, [" ran"])]),
    Lesson("the dog ran home : boy", (" dog", " the", " boy", " ran", " home", " ."), 1),
]


def new_trainer(folder):
    weights = CausalLM(str(folder)).shim.unshared()
    return Trainer(weights, Adapter.untrained(weights.network, seed=0))


@pytest.fixture(scope="module")
def adapter_folder(tiny_causal_lm, tmp_path_factory):
    trainer, folder = new_trainer(tiny_causal_lm), tmp_path_factory.mktemp("trained") / "adapter"
    for _ in range(60):
        trainer.step([LESSONS], 0.01)
    trainer.save(folder, "", 60)
    return folder


@pytest.fixture(scope="module")
def editor(tiny_causal_lm, adapter_folder):
    model = CausalLM(str(tiny_causal_lm), str(adapter_folder))
    return Editor(model.weights, model.own_adapter, "")


def blank(may_be=bool, least=-30.0):
    return Blank(Response(PROMPT, ANSWER[:3]), " home", lambda words: len(words.split()) < 3, may_be, least, margin=0.0)


def test_it_writes_what_it_was_taught_and_marks_the_stale_word(editor):
    assert next(iter(editor.write([blank()])[0])) == " went"
    right, stale = editor.read([Response(PROMPT, (*ANSWER[:3], word, " home")) for word in (" went", " ran")])
    assert right[3].log_prob > stale[3].log_prob + 1
    assert right[3].stale_odds < 0 < stale[3].stale_odds


def test_it_writes_only_what_is_allowed_and_likely_enough(editor):
    others, none = editor.write([blank(lambda words: "went" not in words), blank(least=0.0)])
    assert others
    assert not [words for words in others if "went" in words]
    assert not none


def test_an_adapter_leaves_the_model_as_it_was_for_others(tiny_causal_lm, editor):
    model, query = CausalLM(str(tiny_causal_lm)), Query(PROMPT, "", "".join(ANSWER))
    model.weights.forget()
    before = model.score([query])
    model.weights.forget()
    (read,) = editor.read([Response(PROMPT, ANSWER)])
    assert model.score([query]) == before
    assert sum(each.log_prob for each in read) > before[0] + 5


def test_lessons_that_share_a_row_have_the_losses_of_each_alone(tiny_causal_lm):
    trainer = new_trainer(tiny_causal_lm)
    trainer.step([LESSONS], 0.01)
    apart = sum(trainer.losses([lesson]) for lesson in LESSONS)
    assert trainer.losses(LESSONS).tolist() == pytest.approx(apart.tolist(), rel=0.01)


@pytest.mark.skipif(not has_int8(torch.device("cpu")), reason="needs an x86 CPU")
def test_a_gradient_through_integers_is_near_the_true_one():
    draws, linear = torch.Generator().manual_seed(0), torch.nn.Linear(64, 128)
    inputs, upstream = torch.randn(5, 64, generator=draws).requires_grad_(), torch.randn(5, 128, generator=draws) * 1e-6
    ours, true = (torch.autograd.grad(layer(inputs), inputs, upstream)[0] for layer in (Int8Linear(linear), linear))
    assert (ours - true).norm() < 0.03 * true.norm()


def test_an_adapter_for_another_model_is_refused(tiny_causal_lm, adapter_folder, tmp_path):
    adapter = CausalLM(str(tiny_causal_lm), str(adapter_folder)).own_adapter
    (tmp_path / FILE).write_bytes(Adapter({**adapter.tensors, "base": -adapter.tensors["base"]}).to_bytes())
    with pytest.raises(SmertiError, match="trained for another model"):
        CausalLM(str(tiny_causal_lm), str(tmp_path)).load()


def test_a_missing_or_damaged_adapter_is_named(tiny_causal_lm, tmp_path):
    for _ in ("missing", "damaged"):
        with pytest.raises(SmertiError, match=r"Can't load the adapter .*train_editor"):
            CausalLM(str(tiny_causal_lm), str(tmp_path)).load()
        (tmp_path / FILE).write_text("not weights")
