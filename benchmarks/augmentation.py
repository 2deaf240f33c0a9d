"""Does the augmenter help a small classifier in a new domain? Train on restaurant reviews, test on product reviews.

    python benchmarks/augmentation.py YELP.jsonl AMAZON.jsonl

Each file has lines with `text` and a `label` of "positive" or "negative"; other lines are skipped. A seed draws the
training reviews, their entities and the batches. Both classifiers of a seed take the same number of steps.
"""

import argparse
import random
import statistics
import time
from itertools import chain, count, islice
from pathlib import Path

import spacy
import srsly
from spacy.training import Example
from spacy.util import fix_random_seed, minibatch

from spacy_smerti.training.augmenter import make_augmenter

LABELS = ("positive", "negative")
# Model-written from the idea of an online shop, without looking at the test reviews.
PRODUCTS = [
    *("book", "movie", "album", "game", "toy", "phone", "charger", "cable", "battery", "camera", "speaker"),
    *("headphones", "keyboard", "case", "shirt", "shoes", "watch", "bag", "lamp", "blender", "knife", "shampoo"),
    *("candle", "product"),
]
CLASSIFIER = {
    "@architectures": "spacy.TextCatBOW.v3",
    "exclusive_classes": True,
    "ngram_size": 1,
    "no_output_layer": False,
    "length": 2**16,
}
BATCH_SIZE = 16


def read_reviews(path: Path) -> dict[str, list[str]]:
    rows = list(srsly.read_jsonl(path))
    return {label: sorted({row["text"] for row in rows if row.get("label") == label}) for label in LABELS}


def balanced_sample(reviews: dict[str, list[str]], size: int, rng: random.Random) -> list[tuple[str, str]]:
    return [(text, label) for label in LABELS for text in rng.sample(reviews[label], size // len(LABELS))]


def accuracy(train: list[tuple[str, str]], test: list[tuple[str, str]], augmenter, seed: int, steps: int):
    """The share of `test` that a classifier gets right, and how many examples it learnt from."""
    nlp = spacy.blank("en")
    nlp.add_pipe("textcat", config={"model": CLASSIFIER})
    examples = [
        Example.from_dict(nlp.make_doc(text), {"cats": {name: float(name == label) for name in LABELS}})
        for text, label in train
    ]
    if augmenter:
        examples = [each for example in examples for each in augmenter(nlp, example)]
    fix_random_seed(seed)
    optimizer = nlp.initialize(lambda: examples)
    rng = random.Random(seed)
    epochs = chain.from_iterable(rng.sample(examples, len(examples)) for _ in count())
    for batch in islice(minibatch(epochs, BATCH_SIZE), steps):
        nlp.update(batch, sgd=optimizer)
    guesses = [max(doc.cats, key=doc.cats.get) for doc in nlp.pipe(text for text, _ in test)]
    return statistics.mean(guess == label for guess, (_, label) in zip(guesses, test, strict=True)), len(examples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    for flag, default in {"train-size": 200, "test-size": 4000, "seeds": 5, "variants": 1, "steps": 500}.items():
        parser.add_argument(f"--{flag}", type=int, default=default, help="default: %(default)s")
    parser.add_argument("--mask-rate", type=float, help="default: the component's")
    args = parser.parse_args()
    if args.seeds < 2:
        parser.error("--seeds must be at least 2, to show the spread")

    source = read_reviews(args.train)
    test = balanced_sample(read_reviews(args.test), args.test_size, random.Random(0))
    print("| Seed | Examples with the augmenter | Accuracy without | Accuracy with | Difference |")
    print("| --- | --- | --- | --- | --- |")
    results = []
    for seed in range(args.seeds):
        train = balanced_sample(source, args.train_size, random.Random(seed))
        augmenter = make_augmenter(PRODUCTS, n_variants=args.variants, seed=seed, mask_rate=args.mask_rate)
        plain, _ = accuracy(train, test, None, seed, args.steps)
        augmented, size = accuracy(train, test, augmenter, seed, args.steps)
        results.append((plain, augmented, augmented - plain))
        print(f"| {seed} | {size} | {plain:.3f} | {augmented:.3f} | {augmented - plain:+.3f} |", flush=True)
    summary = [f"{statistics.mean(each):.3f} ± {statistics.stdev(each):.3f}" for each in zip(*results, strict=True)]
    print(f"| Mean ± standard deviation | | {' | '.join(summary)} |")
    print(f"\n{args.train_size} reviews for training, {len(test)} for testing; {time.process_time():.0f} CPU seconds.")


if __name__ == "__main__":
    main()
