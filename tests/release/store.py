"""Run by the release: stores all that it can in the working folder, and records its results in `release.json`.

The hub cache gets tiny models under the default names, so the saved configs name hub models as a user's do.
"""

import json
import os
import re
import shutil
import sys
from contextlib import chdir
from importlib import import_module
from itertools import product
from pathlib import Path

import program
import spacy
import srsly
import torch
from readings import PAPER, TEXTS, check_source, read_pipeline, read_stored
from spacy.tokens import DocBin
from spacy.training import Example
from thinc.api import Adam, fix_random_seed
from transformers import AutoTokenizer, BertForSequenceClassification, BertTokenizer, GPT2Config, GPT2LMHeadModel

NOUNS = ["pizza", "soup", "train", "doctor", "letter", "boat"]
FRAMES = {
    "sentiment": {"negative": ["The {} was terrible.", "The {} was cold."], "positive": ["The {} was great."]},
    "tense": {"past": ["The {} was late.", "We liked the {}."], "present": ["The {} is late.", "We like the {}."]},
    "heat": {"cool": ["The {} was cold."], "sharp": ["The {} was hot."]},
}
CORPUS = ["The dog chased a lion.", "The dog ate a soup with bread.", *TEXTS] * 3
SEQ2SEQ = {"width": 16, "encoder_depth": 1, "decoder_depth": 1}
TRANSFORMER = {"@architectures": "spacy-smerti.Transformer.v1", **SEQ2SEQ, "feed_forward": 32, "heads": 2}
RNN = {"@architectures": "spacy-smerti.RNN.v1", **SEQ2SEQ}
GRU = {
    "@architectures": "spacy-smerti.ContentGRU.v1",
    **{"word_width": 24, "content_width": 24, "label_width": 8, "discriminator_width": 8},
    **{"autoencoding_steps": 30, "word_noise": 0.2},
}


def labelled(attribute):
    frames = FRAMES[attribute]
    return [(frame.format(noun), label) for label in frames for frame, noun in product(frames[label], NOUNS)]


def hide_barred_words(folder):
    """The release barred some harmless words. Without them, both versions draw their fills from the same ones."""
    lexicon = next(Path(sys.argv[1]).glob("spacy_smerti/**/lexicon.py")).relative_to(sys.argv[1])
    is_offensive = import_module(".".join(lexicon.with_suffix("").parts)).is_offensive
    pieces = AutoTokenizer.from_pretrained(folder).get_vocab()
    renamed = {f"[{piece}]" if is_offensive(piece) else piece: index for piece, index in pieces.items()}
    BertTokenizer(vocab=renamed).save_pretrained(folder)


def make_models(tiny_model, tiny_causal_lm):
    """Fills `models/`, where no folder has the name of a hub model."""
    fix_random_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(tiny_model, bos_token="[CLS]")
    classifier = BertForSequenceClassification.from_pretrained(tiny_model, id2label={0: "NEGATIVE", 1: "POSITIVE"})
    texts, labels = zip(*labelled("sentiment"), strict=True)
    batch = tokenizer(list(texts), padding=True, return_tensors="pt")
    optimizer = torch.optim.Adam(classifier.parameters(), 0.01)
    for _ in range(30):
        optimizer.zero_grad()
        classifier(**batch, labels=torch.tensor([int(label == "positive") for label in labels])).loss.backward()
        optimizer.step()
    sizes = {"n_embd": 16, "n_layer": 1, "n_head": 2, "n_positions": 32, "initializer_range": 0.5}
    fluency = GPT2LMHeadModel(GPT2Config(vocab_size=len(tokenizer), bos_token_id=2, eos_token_id=3, **sizes))
    for name, model in {"classifier": classifier, "fluency": fluency}.items():
        model.save_pretrained(f"models/{name}")
        tokenizer.save_pretrained(f"models/{name}")
    shutil.copytree(tiny_model, "models/bert")
    hide_barred_words("models/bert")
    shutil.copytree(tiny_model, "models/content")
    shutil.copytree(tiny_causal_lm, "models/llama")


def fill_hub_cache():
    for name, folder in {
        "sentence-transformers/all-MiniLM-L6-v2": "models/bert",
        "distilbert/distilroberta-base": "models/bert",
        "distilbert/distilbert-base-uncased-finetuned-sst-2-english": "models/classifier",
        "HuggingFaceTB/SmolLM2-360M-Instruct": "models/llama",
    }.items():
        cached, revision = Path(os.environ["HF_HUB_CACHE"], f"models--{name.replace('/', '--')}"), "0" * 40
        shutil.copytree(folder, cached / "snapshots" / revision)
        (cached / "refs").mkdir()
        (cached / "refs" / "main").write_text(revision)


def train(nlp, name, rows, steps):
    fix_random_seed(0)
    examples = [Example.from_dict(nlp.make_doc(text), {"cats": {label: 1.0}}) for text, label in rows]
    pipe, optimizer = nlp.get_pipe(name), Adam(0.02)
    pipe.initialize(lambda: examples, nlp=nlp)
    for _ in range(steps):
        pipe.update(examples, sgd=optimizer)
    return nlp


def pipelines(release):
    tagging = spacy.load("en_core_web_sm")

    def tagged(**components):
        for name in tagging.pipe_names[tagging.pipe_names.index("ner") + 1 :]:
            tagging.remove_pipe(name)
        for factory, config in components.items():
            tagging.add_pipe(factory, config=config)
        return tagging

    def blank(factory, **config):
        nlp = spacy.blank("en")
        nlp.add_pipe(factory, config=config)
        return nlp

    yield "smerti", tagged(smerti={"entity": "salad", "n_variants": 3, "protect": {"words": ["fresh", "$1"]}})
    if release > 1:
        named = {role: {"name": str(Path("models/named").resolve())} for role in ("writer", "judge")}
        shutil.copytree("models/llama", "models/named")
        yield "named", blank("smerti", entity="salad", **named)
        shutil.rmtree("models/named")
    yield "three_steps", tagged(entity_replacer={"entity": "salad"}, similarity_masker={}, infiller={})
    for name, model in {"transformer": TRANSFORMER, "rnn": RNN, "fine_tuned": {}}.items():
        yield name, train(blank("smerti", entity="salad", model=model), "smerti", labelled("sentiment"), 20)
    for factory in ("nwn_stem", "gwn_stem", "w2v_stem"):
        nlp = tagged(**{factory: {"entity": "dog"}})
        nlp.get_pipe(factory).fit(CORPUS)
        yield factory, nlp
    yield "rewriter", tagged(attribute_rewriter={"target": "negative"})
    yield "tense", train(tagged(attribute_rewriter={"target": "present"}), "attribute_rewriter", labelled("tense"), 30)
    gru = blank("attribute_rewriter", target="sharp", model=GRU)
    yield "gru", train(gru, "attribute_rewriter", labelled("heat"), 60)


def store_docs(name, nlp, **options):
    docs = [nlp.make_doc(text) for text in TEXTS]
    docs[1]._.replacement_entity, docs[1]._.instead_of, docs[1]._.mask_rate = "New Delhi", "Paris", 0.5
    docs[3]._.target_attribute, docs[0].cats = "Positive", {"POSITIVE": 1.0, "NEGATIVE": 0.0}
    if program.HAS_SCORES:
        docs[4]._.swaps = {"wolf": "cat", "cat": "wolf"}
    docs = list(nlp.pipe(docs, **options))
    DocBin(docs=docs, store_user_data=True).to_disk(f"{name}.spacy")
    return [read_stored(doc) for doc in docs]


def sign_decisions(folder):
    """As the release's review page does, with the name that it gave the job."""
    job = re.search(r'\{"name":"(\w+)"', (folder / "job.html").read_text(encoding="utf-8"))[1]
    path = folder / "decisions.jsonl"
    srsly.write_jsonl(path, [decision | {"job": job} for decision in srsly.read_jsonl(path)])


def main():
    check_source()
    release = int(sys.argv[2])
    make_models(*sys.argv[3:])
    fill_hub_cache()
    seen = {"pipelines": {}, "docs": {}}
    Path("pipelines").mkdir()
    for name, nlp in pipelines(release):
        nlp.to_disk(f"pipelines/{name}")
        Path(f"pipelines/{name}.bytes").write_bytes(nlp.get_pipe(nlp.pipe_names[-1]).to_bytes())
        seen["pipelines"][name] = read_pipeline(nlp)
        if name == "smerti":
            seen["docs"]["exchanges"] = store_docs("exchanges", nlp, component_cfg={"smerti": PAPER})
            seen["docs"]["default_exchanges"] = store_docs("default_exchanges", nlp)
        if name == "rewriter":
            # A random causal LM turns no text, but it can score one.
            cfg = {"attribute_rewriter": {"preset": "fast", "min_score": 1e-9} if release > 1 else {}}
            seen["docs"]["rewrites"] = store_docs("rewrites", nlp, component_cfg=cfg)
    released = Path.cwd()
    seen["names"] = program.public_names(Path(sys.argv[1]))
    for part in program.PARTS:
        Path(part.__name__).mkdir()
        with chdir(part.__name__):
            seen[part.__name__] = part(released)
    if release > 1:
        sign_decisions(Path("use_reviews"))
    Path("release.json").write_text(json.dumps(seen))


if __name__ == "__main__":
    main()
