"""With SentencePiece, as in XLM-R and Llama 2, a model reads the tokens of the whole text, not of its pieces."""

import string

import pytest
from transformers import LlamaConfig, LlamaForCausalLM, XLMRobertaConfig, XLMRobertaForMaskedLM, XLMRobertaTokenizer

from spacy_smerti.models import fine_tuning
from spacy_smerti.models.causal_lm import CausalLM
from spacy_smerti.models.exercises import Exercise
from spacy_smerti.models.masked_lm import MaskedLM
from spacy_smerti.models.protocol import Cloze

WORDS = ["the", "soup", "was", "hot", "and", "cold"]
SHAPE = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "num_hidden_layers": 1}


@pytest.fixture(scope="module")
def tokenizer():
    pieces = [*(f"▁{word}" for word in WORDS), *WORDS, "▁", *string.ascii_lowercase, *",.()"]
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    return XLMRobertaTokenizer(vocab=[(piece, -1.0) for piece in special + pieces])


@pytest.fixture
def masked_lm(tokenizer, tmp_path, monkeypatch):
    """With the rows that it has been shown as `rows`."""
    XLMRobertaForMaskedLM(XLMRobertaConfig(vocab_size=len(tokenizer), **SHAPE)).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    model = MaskedLM(str(tmp_path))
    model.rows, predict = [], model.weights.predict
    monkeypatch.setattr(model.weights, "predict", lambda rows: model.rows.extend(rows) or predict(rows))
    return model


@pytest.mark.parametrize(
    ("before", "word", "after", "token"),
    [
        ("the soup was ", "hot", ", and cold.", "▁hot"),
        ("", "soup", ", hot", "▁soup"),
        ("the soup (", "hot", ") was cold", "hot"),
    ],
)
def test_a_masked_lm_is_shown_the_whole_texts_tokens(masked_lm, tokenizer, before, word, after, token):
    answer = tokenizer.convert_tokens_to_ids(token)
    whole = tokenizer(before + word + after).input_ids
    row = [tokenizer.mask_token_id if each == answer else each for each in whole]
    assert row != whole
    [[guesses]] = masked_lm.guess([Cloze([before, after], [[word]])])
    [mark] = masked_lm.assess([Exercise([before, after], [word])])
    assert mark.log_probability == pytest.approx(guesses[word], abs=1e-5)
    assert masked_lm.rows == [row]
    assert fine_tuning._encode(masked_lm.weights, [Exercise([before, after], [word])]) == ([row], [[[answer]]])


def test_a_causal_lm_is_shown_the_whole_texts_tokens(tokenizer, tmp_path):
    LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), **SHAPE)).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    parts = CausalLM(str(tmp_path)).weights.encode([" the soup", ", and", " was", "."])
    assert sum(parts, []) == tokenizer("the soup, and was.", add_special_tokens=False).input_ids  # noqa: RUF017
