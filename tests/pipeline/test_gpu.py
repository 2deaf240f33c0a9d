import pytest
import spacy
from thinc.api import use_ops

pytestmark = pytest.mark.gpu


def test_the_gpu_runs_the_models_and_agrees_with_the_cpu(exchange):
    text = "The pizza was hot and the crust was perfect."
    with use_ops("cupy"):
        nlp = spacy.load("en_core_web_sm")
        pipe = nlp.add_pipe("smerti")
        on_gpu = exchange(text, "sushi", pipeline=nlp)._.replaced
        assert {model.shims[0].weights.network.device.type for model in pipe.plan(pipe.settings).models.values()} == {
            "cuda"
        }
    assert on_gpu == exchange(text, "sushi")._.replaced
