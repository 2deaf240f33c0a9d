"""Does replacing entities help a slot tagger that has ten requests for each intent?

    python benchmarks/snips.py FOLDER [options for smerti augment]

FOLDER has snips_train.jsonl and snips_test.jsonl, with `text`, the intent as `label`, and `spans` (start, end, slot).
A seed draws the requests, whose entities are the only ones used. Every tagger takes the same steps of the same size,
and is tested once, at its last. augmenty, which must be installed, adds as many versions as `smerti augment` wrote.
"""

import argparse
import contextlib
import io
import random
import statistics
import time
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import augmenty
import spacy
import srsly
from spacy.cli.init_config import init_config
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import filter_spans

from spacy_smerti.cli import main as smerti
from spacy_smerti.files import read_docs

BLANK = spacy.blank("en")


def labelled(row: dict) -> Doc:
    doc = BLANK(row["text"])
    doc.ents = filter_spans(doc.char_span(*span, alignment_mode="expand") for span in row["spans"])
    return doc


def draw_requests(rows: list[dict], size: int, seed: int) -> list[Doc]:
    rng = random.Random(seed)
    intents = sorted({row["label"] for row in rows})
    return [labelled(row) for name in intents for row in rng.sample([r for r in rows if r["label"] == name], size)]


def with_smerti(docs: list[Doc], folder: Path, *options: object) -> list[Doc]:
    DocBin(docs=docs).to_disk(folder / "in.spacy")
    if smerti(["augment", *map(str, [folder / "in.spacy", folder / "out.spacy", *options])]):
        raise SystemExit(1)
    return list(read_docs(folder / "out.spacy"))


def with_augmenty(docs: list[Doc], total: int, seed: int) -> list[Doc]:
    entities = defaultdict(dict)
    for ent in (ent for doc in docs for ent in doc.ents):
        entities[ent.label_][ent.text] = None
    augmenter = augmenty.load("ents_replace_v1", level=1.0, ent_dict={name: [*own] for name, own in entities.items()})
    random.seed(seed)
    sources = islice(cycle(random.sample(docs, len(docs))), total - len(docs))
    return docs + [new.reference for doc in sources for new in augmenter(BLANK, Example(BLANK(doc.text), doc))]


def trained_f1(docs: list[Doc], test: list[Doc], folder: Path, seed: int, steps: int) -> float:
    DocBin(docs=docs).to_disk(folder / "train.spacy")
    # spacy train insists on a development set. It chooses nothing here.
    DocBin(docs=docs[:1]).to_disk(folder / "dev.spacy")
    config = init_config(lang="en", pipeline=["ner"], optimize="efficiency", silent=True)
    config["paths"].update(train=str(folder / "train.spacy"), dev=str(folder / "dev.spacy"))
    config["system"]["seed"] = seed
    config["components"]["tok2vec"]["model"]["encode"].update(width=64, depth=2)
    config["training"].update(max_steps=steps, eval_frequency=steps, patience=0)
    config["training"]["batcher"] = {"@batchers": "spacy.batch_by_words.v1", "size": 160, "tolerance": 0.2}
    config["training"]["batcher"]["discard_oversize"] = False
    config["training"]["optimizer"]["learn_rate"] = 0.003
    config.to_disk(folder / "config.cfg")
    with contextlib.redirect_stdout(io.StringIO()):
        train(folder / "config.cfg", folder / "trained")
    tagger = spacy.load(folder / "trained" / "model-last")
    return 100 * tagger.evaluate([Example(tagger.make_doc(doc.text), doc) for doc in test])["ents_f"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    for flag, default in {"requests": 10, "seeds": 5, "n-variants": 3, "steps": 300}.items():
        parser.add_argument(f"--{flag}", type=int, default=default, help="default: %(default)s")
    args, options = parser.parse_known_args()
    if args.seeds < 2:
        parser.error("--seeds must be at least 2, to show the spread")

    rows = list(srsly.read_jsonl(args.folder / "snips_train.jsonl"))
    test = [labelled(row) for row in srsly.read_jsonl(args.folder / "snips_test.jsonl")]
    print("| Seed | New versions | No augmenting | augmenty | `smerti augment` | Against none | Against augmenty |")
    print("| --- " * 7 + "|")
    results = []
    for seed in range(args.seeds):
        docs = draw_requests(rows, args.requests, seed)
        with TemporaryDirectory() as name:
            augmented = with_smerti(docs, Path(name), "--n-variants", args.n_variants, "--seed", seed, *options)
            sets = [docs, with_augmenty(docs, len(augmented), seed), augmented]
            plain, theirs, ours = (trained_f1(each, test, Path(name), seed, args.steps) for each in sets)
        results.append((plain, theirs, ours, ours - plain, ours - theirs))
        print(f"| {seed} | {len(augmented) - len(docs)} |", *(f"{f1:.1f} |" for f1 in results[-1]), flush=True)
    spreads = (f"{statistics.mean(each):.1f} ± {statistics.stdev(each):.1f} |" for each in zip(*results, strict=True))
    print("| Mean ± standard deviation | |", *spreads)
    print(f"\n{time.process_time():.0f} CPU seconds.")


if __name__ == "__main__":
    main()
