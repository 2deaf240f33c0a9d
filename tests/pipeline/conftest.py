import shutil
from tempfile import mkdtemp

import pytest
import spacy
from spacy.training import Example
from thinc.api import fix_random_seed

SHAPE = {"width": 16, "encoder_depth": 1, "decoder_depth": 1}
GRU_WIDTHS = dict.fromkeys(["word_width", "content_width", "label_width", "discriminator_width"], 8)
FROM_SCRATCH = {
    "transformer": {"@architectures": "spacy-smerti.Transformer.v1", **SHAPE, "feed_forward": 16, "heads": 2},
    "rnn": {"@architectures": "spacy-smerti.RNN.v1", **SHAPE},
    "gru": {"@architectures": "spacy-smerti.ContentGRU.v1", **GRU_WIDTHS},
}
CORPUS = {
    "The pizza was great and the crust was fresh.": "positive",
    "My dog ate the cold soup, and the cat hated it.": "negative",
    "We loved this hotel and its clean rooms.": "positive",
    "The book had a terrible plot and dull people.": "negative",
}
STEPS = {
    "entity_replacer": ("encoder", "language_model", "judge", "entity"),
    "similarity_masker": ("encoder", "judge", "similarity_threshold"),
    "infiller": ("encoder", "model", "writer", "judge", "n_variants"),
}


@pytest.fixture(scope="session")
def tiny_classifier(tiny_model, tmp_path_factory):
    from transformers import AutoTokenizer, BertForSequenceClassification

    folder = tmp_path_factory.mktemp("tiny_classifier")
    fix_random_seed(0)
    labels = {0: "negative", 1: "positive"}
    BertForSequenceClassification.from_pretrained(tiny_model, id2label=labels).save_pretrained(folder)
    AutoTokenizer.from_pretrained(tiny_model).save_pretrained(folder)
    return folder


@pytest.fixture
def corpus_examples():
    return lambda nlp: [Example.from_dict(nlp.make_doc(text), {"cats": {cat: 1.0}}) for text, cat in CORPUS.items()]


@pytest.fixture
def cold_pipeline(tiny_model, tiny_causal_lm, tiny_classifier, corpus_examples, tmp_path):
    """Adds an engine, such as "smerti fast" or "attribute_rewriter gru", whose weights nothing has loaded yet."""

    def make(engine, nlp=None):
        nlp = nlp or spacy.blank("en")
        masked, causal, classifier = (
            shutil.copytree(folder, mkdtemp(dir=tmp_path), dirs_exist_ok=True)
            for folder in (tiny_model, tiny_causal_lm, tiny_classifier)
        )
        factory, _, variant = engine.partition(" ")
        if factory.endswith("_stem"):
            nlp.add_pipe(factory, config={"entity": "dog"}).fit(list(CORPUS) * 5)
            return nlp
        config = {"writer": {"name": causal}, "judge": {"name": causal}}
        if factory == "attribute_rewriter":
            config.update(target="negative", model={"classifier": classifier, "language_model": masked})
        else:
            config.update({block: {"name": masked} for block in ("encoder", "model", "language_model")})
            config.update(entity="bicycle", similarity_threshold=-1.0, n_variants=2)
        if variant in FROM_SCRATCH:
            fix_random_seed(0)
            pipe = nlp.add_pipe(factory, config=config | {"preset": "fast", "model": dict(FROM_SCRATCH[variant])})
            pipe.initialize(lambda: corpus_examples(nlp))
        elif factory == "steps":
            for step, keys in STEPS.items():
                nlp.add_pipe(step, config={key: config[key] for key in keys})
        else:
            nlp.add_pipe(factory, config=config | {"preset": variant})
        return nlp

    return make


@pytest.fixture
def outcome():
    """All that a pipeline made of a Doc, as data that can be compared."""

    def read(doc):
        result = doc._.exchange if "spacy_smerti.exchange" in doc.user_data else doc._.rewrite
        assert result.status != "error"
        scores = [each.score and pytest.approx(each.score, abs=1e-3) for each in result.variants]
        return result.status, [each.text for each in result.variants], scores

    return read
