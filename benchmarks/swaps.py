"""The share of swaps that come out exactly, and their speed.

    python benchmarks/swaps.py CASES.jsonl... [--presets fast default] [--augly FOLDER] [--speed] [--misses]

A case has `text`, `swaps` and `equals`, or several that it would `accept`. With a gender as `target` in place of swaps,
it is rewritten but for names. `--augly` names a folder made by `pip install --target FOLDER augly`; its gender swap
takes no request, so it is measured on those cases and on the swaps of "he" and "she". `--speed` compares each preset at
rate 0, parsing included, with the bare pass of speed.py.
"""

import argparse
import json
import sys
import time
from pathlib import Path

import spacy
from speed import WARM_UP, bare_pass_seconds

import spacy_smerti


def swapped(nlp, cases: list[dict], preset: str) -> list[str]:
    def request(case: dict):
        doc = nlp.make_doc(case["text"])
        doc._.swaps = case.get("swaps") or {case["instead_of"]: case["entity"]}
        return doc

    if "target" in cases[0]:
        return [row["rewritten"] for row in spacy_smerti.rewrite(cases, keep_names=True, preset=preset, min_score=0)]
    config = {"smerti": {"preset": preset, "mask_rate": 0, "min_score": 0}}
    return [doc._.replaced for doc in nlp.pipe(map(request, cases), batch_size=128, component_cfg=config)]


def augly_texts(folder: str, cases: list[dict]) -> list[str]:
    sys.path.append(folder)
    from augly.text import swap_gendered_words

    return swap_gendered_words([case["text"] for case in cases], aug_word_p=1.0)


def is_binary(case: dict) -> bool:
    return all({swap["old"], swap["new"]} == {"he", "she"} for swap in case.get("swaps", ()))


def report(name: str, cases: list[dict], texts: list[str], *, shows_misses: bool) -> None:
    misses = [
        text for case, text in zip(cases, texts, strict=True) if text not in case.get("accept", [case.get("equals")])
    ]
    print(f"  {name}: {len(cases) - len(misses)} of {len(cases)} exact, {1 - len(misses) / len(cases):.1%}")
    for text in misses if shows_misses else ():
        print(f"    {text!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--presets", nargs="*", default=["fast", "default"])
    parser.add_argument("--augly", metavar="FOLDER")
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("smerti")
    warm_up = [{"text": text, "swaps": {"box": "Italy"}} for text in WARM_UP]
    for preset in arguments.presets:
        swapped(nlp, warm_up, preset)
    for path in arguments.files:
        print(path.name)
        cases = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
        bare = bare_pass_seconds([case["text"] for case in cases]) if arguments.speed else None
        for preset in arguments.presets:
            start = time.perf_counter()
            texts = swapped(nlp, cases, preset)
            ours = time.perf_counter() - start
            report(preset, cases, texts, shows_misses=arguments.misses)
            if bare:
                print(f"    {len(cases) / ours:.1f} texts/s, {bare / ours:.2f} times the bare pass")
        if arguments.augly and (binary := list(filter(is_binary, cases))):
            report("AugLy, he and she", binary, augly_texts(arguments.augly, binary), shows_misses=arguments.misses)


if __name__ == "__main__":
    main()
