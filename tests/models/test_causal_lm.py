import pickle
import random

import pytest
import torch
import transformers

from spacy_smerti import SmertiError
from spacy_smerti.models import causal_lm_weights, prefix_tree
from spacy_smerti.models.causal_lm import CausalLM, Query
from spacy_smerti.models.int8 import Int8Linear

PROMPT = "this is what they said:"
QUERIES = [
    Query(PROMPT, " the food was", " very good"),
    Query(PROMPT, " the food was", " bad"),
    Query(PROMPT, " the room", " was too small for us"),
    Query("other", "", " words"),
]
SMALL = {
    "hidden_size": 64,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 2,
}
FAMILIES = {
    "gpt2": {"n_embd": 64, "n_layer": 2, "n_head": 2},
    "bloom": {"hidden_size": 64, "n_layer": 2, "n_head": 2},
    # These two change their logits after the output layer.
    "granite": {**SMALL, "logits_scaling": 0.25},
    "cohere": {**SMALL, "logit_scale": 4.0},
    "opt": {**SMALL, "ffn_dim": 64, "word_embed_proj_dim": 32},
    # These two attend in ways that the tree of tokens doesn't know.
    "mistral": {**SMALL, "sliding_window": 4},
    "gemma2": {**SMALL, "head_dim": 32, "attn_logit_softcapping": 1.0},
    "lfm2": {**SMALL, "layer_types": ["conv", "full_attention"]},
}


def plainly(folder, query):
    """The log probability from one ordinary pass of the model."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    context, continuation = (tokenizer(part, add_special_tokens=False).input_ids for part in query[1:])
    ids = tokenizer(query.prompt).input_ids + context + continuation
    with torch.no_grad():
        table = (
            transformers.AutoModelForCausalLM.from_pretrained(folder)
            .eval()(torch.tensor([ids]))
            .logits[0]
            .log_softmax(-1)
        )
    return sum(table[place - 1, ids[place]].item() for place in range(len(ids) - len(continuation), len(ids)))


def random_queries(count):
    draws, words = random.Random(0), ["the", "food", "room", "was", "very", "good", "bad", "small", "and"]
    return [Query(PROMPT, " " + " ".join(draws.choices(words, k=draws.randint(1, 12))), " good") for _ in range(count)]


@pytest.mark.parametrize("family", ["llama", *FAMILIES])
def test_any_kind_of_model_gives_the_probabilities_of_an_ordinary_pass(tiny_causal_lm, tmp_path, monkeypatch, family):
    monkeypatch.setattr(causal_lm_weights, "has_int8", lambda device: False)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_causal_lm)
    shape = {"vocab_size": len(tokenizer), "initializer_range": 0.1}
    if family == "llama":
        config = transformers.AutoConfig.from_pretrained(tiny_causal_lm)
    else:
        config = transformers.AutoConfig.for_model(family, **shape, **FAMILIES[family])
    with torch.random.fork_rng():
        torch.manual_seed(0)
        transformers.AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    model = CausalLM(str(tmp_path))
    assert model.weights._can_pack == (family not in ("bloom", "lfm2", "mistral", "gemma2"))
    assert model.score(QUERIES) == pytest.approx([plainly(tmp_path, q) for q in QUERIES], abs=0.03)


def test_integers_stay_near_the_probabilities_of_an_ordinary_pass(tiny_causal_lm):
    expected = [plainly(tiny_causal_lm, query) for query in QUERIES]
    assert CausalLM(str(tiny_causal_lm)).score(QUERIES) == pytest.approx(expected, abs=0.2)


@pytest.mark.parametrize("fault", ["rounds badly", "raises"])
def test_a_model_that_integers_do_not_suit_runs_in_floats(tiny_causal_lm, monkeypatch, fault):
    def multiply(layer, inputs):
        return 1 / 0 if fault == "raises" else torch.nn.functional.linear(inputs, layer.weight.sign())

    data = CausalLM(str(tiny_causal_lm)).to_bytes()
    monkeypatch.setattr(Int8Linear, "multiply", multiply)
    model = CausalLM("gone").from_bytes(data)
    assert model.score(QUERIES) == pytest.approx([plainly(tiny_causal_lm, query) for query in QUERIES], abs=0.03)


def test_a_result_depends_neither_on_its_batch_nor_on_what_was_forgotten(tiny_causal_lm, monkeypatch):
    model, queries = CausalLM(str(tiny_causal_lm)), random_queries(60)
    together = model.score(queries)
    monkeypatch.setattr(prefix_tree, "CAPACITY", 40)
    try:
        model.weights.forget()
        assert model.score(queries) == pytest.approx(together, abs=1e-6)
        model.weights.forget()
        assert [model.score([query])[0] for query in queries] == pytest.approx(together, abs=1e-6)
    finally:
        monkeypatch.undo()
        model.weights.forget()


def test_a_shared_start_is_computed_once(tiny_causal_lm):
    model, lengths = CausalLM(str(tiny_causal_lm)), []
    model.weights.forget()
    embeddings = model.weights.network.get_input_embeddings()
    with embeddings.register_forward_hook(lambda module, inputs, output: lengths.append(output.shape[1])):
        model.score(QUERIES[:1])
        model.score(QUERIES[:2])
        model.score([Query(PROMPT, " the food was bad", " today")])
    assert lengths[1:] == [1]


def test_a_typed_special_token_is_plain_text(tiny_causal_lm):
    weights = CausalLM(str(tiny_causal_lm)).weights
    assert weights.tokenizer.sep_token_id not in weights.encode(["a [SEP] b"])[0]


def test_saving_and_pickling_change_nothing(tiny_causal_lm, tmp_path):
    model = CausalLM(str(tiny_causal_lm))
    expected = model.score(QUERIES)
    model.to_disk(tmp_path / "saved")
    copies = [CausalLM("gone").from_disk(tmp_path / "saved"), CausalLM("gone").from_bytes(model.to_bytes())]
    assert [copy.score(QUERIES) for copy in (*copies, pickle.loads(pickle.dumps(model)))] == [expected] * 3


def test_a_masked_lm_is_refused(tiny_model):
    with pytest.raises(SmertiError, match="not a causal language model"):
        CausalLM(str(tiny_model)).load()
