"""Do moved rows teach a classifier five intents that have no data of their own?

    python benchmarks/augmentation.py REQUESTS.jsonl --nlpaug PYTHON [--preset fast]

REQUESTS has CLINC150's training split, with `text` and the intent as `label`. `--nlpaug` is as in speed.py.
Each new intent learns from requests of a neighbouring one, which is otherwise left out. The other intents learn from
real requests. Each system moves a pool once, and a seed draws the same rows of it for all. The figure is the
new intents' mean F1, on real requests of every intent. The glossaries are model-written.
"""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path
from statistics import mean, stdev

import srsly
from glossaries import draw, replace_strings, unfiltered
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from speed import MASKED_LM, folder_of, output_of

import spacy_smerti

POOL, SHOTS, SEEDS = 20, 10, 5
LISTS = {"shopping list": "to do list", "grocery list": "to do list", "buy": "do"}
# Each new intent, with its neighbour and the glossary that leads from there.
MOVES = {
    "todo_list": ("shopping_list", LISTS),
    "todo_list_update": ("shopping_list_update", LISTS),
    "book_hotel": ("book_flight", {"flight": "hotel", "fly": "stay", "ticket": "room", "airline": "hotel"}),
    "tire_change": ("oil_change_when", {"oil": "tires", "oil change": "tire change"}),
    "lost_luggage": ("report_lost_card", {"card": "luggage", "credit card": "luggage", "debit card": "luggage"}),
}
NLPAUG = """
import json, sys
import nlpaug.augmenter.word as words
from transformers import set_seed
set_seed(0)
augmenter = words.ContextualWordEmbsAug(sys.argv[1], model_type="roberta", action="substitute", batch_size=32)
print(json.dumps(augmenter.augment(json.load(sys.stdin))))
"""
OURS = "smerti"

# For each intent, its texts. `None` stands for a row that was declined.
Pools = dict[str, list]


def with_nlpaug(pools: Pools, python: str) -> Pools:
    texts = [text for pool in pools.values() for text in pool]
    new = iter(json.loads(output_of(python, "-c", NLPAUG, folder_of(MASKED_LM), stdin=json.dumps(texts))))
    return {intent: [next(new) for _ in pool] for intent, pool in pools.items()}


def moved_pools(requests: list[dict], nlpaug: str, preset: str) -> dict[str, Pools]:
    sources = {intent: draw(requests, [source], glossary, POOL) for intent, (source, glossary) in MOVES.items()}
    strings = {intent: [replace_strings(text, MOVES[intent][1]) for text in sources[intent]] for intent in MOVES}
    rows = {intent: spacy_smerti.replace(sources[intent], glossary=MOVES[intent][1], preset=preset) for intent in MOVES}
    return {
        "No moving": sources,
        "nlpaug": with_nlpaug(sources, nlpaug),
        "String replacement": strings,
        "String replacement, then nlpaug": with_nlpaug(strings, nlpaug),
        OURS: {intent: [row["replaced"] if row["status"] == "ok" else None for row in rows[intent]] for intent in rows},
        f"{OURS} with min_score=0": {intent: list(map(unfiltered, rows[intent])) for intent in rows},
    }


def labelled(pools: Pools) -> list[tuple[str, str]]:
    return [(text, intent) for intent, pool in pools.items() for text in pool if text is not None]


def trained_f1(pools: Pools, test: Pools, seed: int) -> float:
    drawn = {intent: random.Random(f"{seed} {intent}").sample(pool, SHOTS) for intent, pool in pools.items()}
    classifier = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LinearSVC(random_state=seed))
    classifier.fit(*zip(*labelled(drawn), strict=True))
    texts, intents = zip(*labelled(test), strict=True)
    return 100 * f1_score(intents, classifier.predict(texts), labels=list(MOVES), average="macro")


def spread(figures: list[float]) -> str:
    return f"{mean(figures):.1f} ± {stdev(figures):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("requests", type=Path)
    parser.add_argument("--nlpaug", metavar="PYTHON", required=True)
    parser.add_argument("--preset", default="default")
    arguments = parser.parse_args()
    requests = list(srsly.read_jsonl(arguments.requests))
    left_out = {"oos", *(source for source, _ in MOVES.values())}
    real = defaultdict(list)
    for row in random.Random(0).sample(requests, len(requests)):
        if row["label"] not in left_out:
            real[row["label"]].append(row["text"])
    train = {intent: texts[:POOL] for intent, texts in real.items()}
    test = {intent: texts[POOL:] for intent, texts in real.items()}

    systems = moved_pools(requests, arguments.nlpaug, arguments.preset) | {"Real rows, as a ceiling": {}}
    scores = {name: [trained_f1(train | own, test, seed) for seed in range(SEEDS)] for name, own in systems.items()}
    print(f"| The new intents' rows | F1 | {OURS} is ahead by | On how many seeds |\n| --- | --- | --- | --- |")
    for name, own in scores.items():
        leads = [ours - theirs for ours, theirs in zip(scores[OURS], own, strict=True)]
        print(f"| {name} | {spread(own)} | {spread(leads)} | {sum(lead > 0 for lead in leads)} |")
    print(f"\n{OURS} moved {len(labelled(systems[OURS]))} of {POOL * len(MOVES)} rows.")
    print(f"The test has {len(labelled(test))} requests of {len(test)} intents.")


if __name__ == "__main__":
    main()
