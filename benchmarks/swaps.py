"""The share of swaps that come out exactly, and their speed.

    python benchmarks/swaps.py CASES.jsonl... [--presets fast default] [--augly FOLDER] [--speed] [--misses]

A case has `text`, `swaps` and `equals`. `--augly` names a folder made by `pip install --target FOLDER augly`; its
gender swap takes no request, so it is measured on the cases that swap "he" and "she". `--speed` compares `fast` at
rate 0, parsing included, with the bare pass of speed.py.
"""

import argparse
import json
import sys
from pathlib import Path

import spacy
from speed import WARM_UP, bare_pass_seconds, seconds


def swapped(nlp, cases: list[dict], preset: str) -> list:
    def request(case: dict):
        doc = nlp.make_doc(case["text"])
        doc._.swaps = case["swaps"]
        return doc

    config = {"smerti": {"preset": preset, "mask_rate": 0}}
    return [doc._.exchange for doc in nlp.pipe(map(request, cases), batch_size=128, component_cfg=config)]


def augly_texts(folder: str, cases: list[dict]) -> list[str]:
    sys.path.append(folder)
    from augly.text import swap_gendered_words

    return swap_gendered_words([case["text"] for case in cases], aug_word_p=1.0)


def is_binary(case: dict) -> bool:
    return all({swap["old"], swap["new"]} == {"he", "she"} for swap in case["swaps"])


def report(name: str, cases: list[dict], texts: list[str], *, shows_misses: bool) -> None:
    misses = [text for case, text in zip(cases, texts, strict=True) if text != case["equals"]]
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
    swapped(nlp, [{"text": text, "swaps": {"box": "Italy"}} for text in WARM_UP], "fast")
    for path in arguments.files:
        print(path.name)
        cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
        if arguments.speed:
            ours = seconds(lambda cases=cases: swapped(nlp, cases, "fast"))
            bare = bare_pass_seconds([case["text"] for case in cases])
            print(f"  {len(cases) / ours:.0f} texts/s, {bare / ours:.2f} times the bare pass")
        for preset in arguments.presets:
            report(preset, cases, [each.text for each in swapped(nlp, cases, preset)], shows_misses=arguments.misses)
        if arguments.augly and (binary := list(filter(is_binary, cases))):
            report("AugLy, he and she", binary, augly_texts(arguments.augly, binary), shows_misses=arguments.misses)


if __name__ == "__main__":
    main()
