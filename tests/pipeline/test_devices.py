"""Each engine on another device. These need no network, and no pipeline but a blank one.

With --gpu they run on the GPU. They always run on "cpu:0" too: like Apple's "mps", it isn't equal to the device that
its own tensors report.
"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import spacy
import torch
from thinc.api import Adam, get_torch_default_device, require_gpu, use_ops

from spacy_smerti import SmertiError
from spacy_smerti.models import devices

pytestmark = pytest.mark.filterwarnings("ignore:.*no tagger")

TEXTS = ["The pizza was great and the crust was fresh.", "We loved this hotel."]
TRAINABLE = ["smerti fast", "smerti transformer", "smerti rnn", "attribute_rewriter fast", "attribute_rewriter gru"]
ENGINES = ["smerti default", "smerti paper", "attribute_rewriter default", *TRAINABLE]


def on(name):
    return patch.object(devices, "get_torch_default_device", lambda: torch.device(name))


@pytest.fixture(params=["cpu:0", pytest.param("gpu", marks=pytest.mark.gpu)])
def device(request):
    """A context in which pipelines are made for the device, and which gives its type."""

    @contextmanager
    def in_force():
        if request.param == "gpu":
            with use_ops("cpu"):
                require_gpu()
                yield get_torch_default_device().type
        else:
            with on(request.param):
                yield "cpu"

    return in_force


def networks(nlp):
    pipe = nlp.pipeline[-1][1]
    plan = pipe.plan(pipe.settings)
    nodes = [node for name in plan.needs for node in plan.models[name].walk()]
    pretrained = [shim.weights.network for node in nodes for shim in node.shims]
    return pretrained + [node._network for node in nodes if hasattr(node, "_network")]


def device_types(nlp):
    return {weight.device.type for network in networks(nlp) for weight in network.parameters()}


def weights(nlp):
    return [weight.detach().cpu().float().clone() for network in networks(nlp) for weight in network.parameters()]


def are_equal(firsts, seconds):
    return all(torch.equal(first, second) for first, second in zip(firsts, seconds, strict=True))


@pytest.mark.parametrize("engine", ENGINES)
def test_an_engine_predicts_on_the_device_and_moves_between_devices(cold_pipeline, outcome, device, engine, tmp_path):
    with device() as kind:
        nlp = cold_pipeline(engine)
    with ThreadPoolExecutor(1) as other_thread:
        results = other_thread.submit(lambda: [outcome(doc) for doc in nlp.pipe(TEXTS)]).result()
    assert device_types(nlp) == {kind}

    nlp.to_disk(tmp_path / "from_device")
    on_cpu = spacy.load(tmp_path / "from_device")
    assert device_types(on_cpu) == {"cpu"}
    assert are_equal(weights(on_cpu), weights(nlp))
    # Devices round differently, and the guesses of a random model are near ties.
    assert all(outcome(doc) for doc in on_cpu.pipe(TEXTS))

    on_cpu.to_disk(tmp_path / "from_cpu")
    with device():
        back = spacy.load(tmp_path / "from_cpu")
    assert device_types(back) == {kind}
    assert [outcome(doc) for doc in back.pipe(TEXTS)] == results


@pytest.mark.parametrize("engine", TRAINABLE)
def test_a_training_step_on_the_device_changes_the_weights(cold_pipeline, corpus_examples, device, engine):
    with device() as kind:
        nlp = cold_pipeline(engine)
        pipe, examples, before = nlp.pipeline[-1][1], corpus_examples(nlp) * 4, weights(nlp)
        pipe.update(examples)
        # As in `spacy train`, where the model is used between the gradient and the step.
        pipe.load_models()
        pipe.finish_update(Adam(0.01))
    assert not are_equal(weights(nlp), before)
    assert all(weight.isfinite().all() for weight in weights(nlp))
    assert device_types(nlp) == {kind}


def test_weights_load_on_the_device_that_was_in_force_when_the_pipeline_was_made(tiny_config, tiny_causal_lm):
    with on("meta"):
        pipe = spacy.blank("en").add_pipe("smerti", config={"model": tiny_config["model"]})
    with ThreadPoolExecutor(1) as other_thread:
        assert other_thread.submit(lambda: pipe.model.weights.network.device.type).result() == "meta"
        presets_writer = other_thread.submit(pipe.models["writer"].or_else, str(tiny_causal_lm)).result()
    assert presets_writer.shim.target_device.type == "meta"


def test_cupy_beside_a_torch_without_cuda_names_the_build_and_the_fix(monkeypatch):
    monkeypatch.setattr(devices, "get_current_ops", lambda: SimpleNamespace(name="cupy"))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(SmertiError, match="Install a CUDA build of torch") as raised:
        spacy.blank("en").add_pipe("smerti")
    assert torch.__version__ in str(raised.value)
