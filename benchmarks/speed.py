"""Speed and memory, as ratios within one run.

    python benchmarks/speed.py CASES.jsonl [--nlpaug PYTHON] [--pipeline FOLDER] [--only rates scale start import]
        [--prompted N]

Cases with a `target` measure attribute_rewriter, for which `--pipeline` may name a trained one.
`--nlpaug` names the interpreter of an environment with nlpaug 1.1.11, transformers 4.46.3 and torch.
`--prompted` also times asking the 1.7B model for the whole new text, on N of the cases.
Exchanges run at the default mask rate. Run `smerti replace` once with `--preset fast` first, to download the models.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

MASKED_LM = "distilbert/distilroberta-base"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
LARGE_LM = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
INSTRUCTION = "Rewrite this to be about {entity}, changing as little as you can: {text}"
WARM_UP = [f"Our {noun} arrived late, and the box was open." for noun in ("lamp", "camera", "order", "old desk")] * 8

NLPAUG = """
import json, sys, time
import nlpaug.augmenter.word as words
warm_up, texts = json.load(sys.stdin)
augmenter = words.ContextualWordEmbsAug(sys.argv[1], model_type="roberta", action="substitute", batch_size=32)
augmenter.augment(warm_up)
start = time.perf_counter()
augmenter.augment(texts)
print(time.perf_counter() - start)
"""
IMPORT_ONLY = """
import spacy, torch, transformers
spacy.load("en_core_web_sm")
"""
LOAD_ONLY = f"""{IMPORT_ONLY}
import sys
from transformers import AutoModel, AutoModelForMaskedLM, AutoTokenizer
for kind, folder in zip((AutoModel, AutoModelForMaskedLM), sys.argv[1:]):
    AutoTokenizer.from_pretrained(folder), kind.from_pretrained(folder)
"""
IMPORT_COST = """
import time
from importlib.metadata import entry_points
import spacy, spacy_transformers
start = time.perf_counter()
[point.load() for point in entry_points(group="spacy_factories") if point.module.startswith("spacy_smerti")]
print(time.perf_counter() - start)
"""


def seconds(job) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def output_of(*command: str, stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout


def folder_of(model: str) -> str:
    """The package's own download, which is of one revision and so can't be found by the model's name alone."""
    from huggingface_hub import snapshot_download

    from spacy_smerti.models.pretrained import REVISIONS

    return snapshot_download(model, revision=REVISIONS[model], local_files_only=True, allow_patterns=["config.json"])


def warm_pipeline(case: dict, name: str, preset: str):
    import spacy

    nlp = spacy.load(name or "en_core_web_sm")
    if not name:
        nlp.add_pipe("attribute_rewriter" if "target" in case else "smerti")
    run_cases(nlp, [{**case, "text": text, "entity": "piano"} for text in WARM_UP], preset)
    return nlp


def run_cases(nlp, cases: list[dict], preset: str = "default") -> None:
    if "target" in cases[0]:
        rewrite(nlp, cases, preset)
    else:
        exchange(nlp, cases, preset)


def rewrite(nlp, cases: list[dict], preset: str) -> None:
    def request(case: dict):
        doc = nlp.make_doc(case["text"])
        doc._.target_attribute = case["target"]
        return doc

    for doc in nlp.pipe(map(request, cases), batch_size=128, component_cfg={"attribute_rewriter": {"preset": preset}}):
        assert doc._.rewrite.status != "error" and doc._.rewritten


def exchange(nlp, cases: list[dict], preset: str) -> None:
    def request(case: dict):
        doc = nlp.make_doc(case["text"])
        doc._.replacement_entity = case["entity"]
        return doc

    for doc in nlp.pipe(map(request, cases), batch_size=128, component_cfg={"smerti": {"preset": preset}}):
        assert doc._.exchange.status != "error" and doc._.replaced


def bare_pass_seconds(texts: list[str]) -> float:
    import torch
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    folder = folder_of(MASKED_LM)
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModelForMaskedLM.from_pretrained(folder).eval()

    def run(texts: list[str]) -> None:
        ordered = sorted(texts, key=len)
        with torch.inference_mode():
            for start in range(0, len(ordered), 32):
                model(**tokenizer(ordered[start : start + 32], padding=True, return_tensors="pt"))

    run(WARM_UP)
    return seconds(lambda: run(texts))


def prompting_seconds(cases: list[dict]) -> float:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(LARGE_LM, padding_side="left")
    model = AutoModelForCausalLM.from_pretrained(LARGE_LM, dtype=torch.float32).eval()
    chats = [[{"role": "user", "content": INSTRUCTION.format(**case)}] for case in cases]
    inputs = tokenizer.apply_chat_template(chats, add_generation_prompt=True, padding=True, return_tensors="pt")
    longest = max(len(tokenizer(case["text"]).input_ids) for case in cases)
    model.generate(**tokenizer(WARM_UP[0], return_tensors="pt"), max_new_tokens=1)
    return seconds(lambda: model.generate(**inputs, max_new_tokens=longest + 5, do_sample=False))


def rates(cases: list[dict], arguments: argparse.Namespace) -> None:
    texts = [case["text"] for case in cases]
    times = {"bare pass": bare_pass_seconds(texts)}
    # Each preset in a process of its own, so that neither gains from the other's caches.
    for preset in ("default", "fast"):
        times[preset], peak = measure_apart(arguments, "texts", len(cases), preset)
        print(f"{preset} peaks at {peak:.0f} MB")
    if arguments.nlpaug:
        command = arguments.nlpaug, "-c", NLPAUG, folder_of(MASKED_LM)
        times["nlpaug"] = float(output_of(*command, stdin=json.dumps([WARM_UP, texts])))
    if arguments.prompted:
        sample = cases[:: len(cases) // arguments.prompted]
        times["prompting"] = prompting_seconds(sample) * len(cases) / len(sample)
    for name, spent in times.items():
        print(f"{name:10} {len(texts) / spent:6.2f} texts/s  {times['bare pass'] / spent:.3f} of the bare pass")


def measure_apart(arguments: argparse.Namespace, shape: str, count: int, preset: str = "default") -> list[float]:
    options = ["--measure", shape, str(count), preset, "--pipeline", arguments.pipeline]
    return json.loads(output_of(sys.executable, __file__, str(arguments.cases), *options))


def measure(cases: list[dict], pipeline: str, shape: str, count: str, preset: str) -> None:
    """Print the seconds and the peak megabytes for `count` cases, as they are or joined into one text."""
    # Every tenth case, so that a small run has the same mix of texts as a large one.
    cases = [case for offset in range(10) for case in cases[offset::10]]
    chosen = [cases[index % len(cases)] for index in range(int(count))]
    if shape == "joined":
        # A text to rewrite has one label throughout.
        alike = [case for case in cases if case.get("target") == cases[0].get("target")]
        text = " ".join(alike[index % len(alike)]["text"] for index in range(int(count)))
        chosen = [{**cases[0], "text": text, "entity": "pizza"}]
    nlp = warm_pipeline(cases[0], pipeline, preset)
    spent = seconds(lambda: run_cases(nlp, chosen, preset))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(json.dumps([spent, peak]))


def scale(cases: list[dict], arguments: argparse.Namespace) -> None:
    for shape, count in (("texts", 20), ("joined", 10)):
        (short, low), (long, high) = (measure_apart(arguments, shape, size) for size in (count, 10 * count))
        print(
            f"{count} and {10 * count} cases, {shape}: {long / short:.1f} times the time, {low:.0f} and {high:.0f} MB"
        )


def cpu_seconds(command: list[str]) -> float:
    """User and system time, which other work on the machine sways less than the clock."""
    before = os.times()
    output_of(*command)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def start(cases: list[dict], arguments: argparse.Namespace) -> None:
    smerti = [str(Path(sys.executable).with_name("smerti")), "replace", "The pizza had a thin crust."]
    commands = {
        "smerti": [*smerti, "--entity", "pie", "--preset", "fast"],
        "the imports and en_core_web_sm": [sys.executable, "-c", IMPORT_ONLY],
        "those and the two models": [sys.executable, "-c", LOAD_ONLY, folder_of(ENCODER), folder_of(MASKED_LM)],
    }
    output_of(*commands["smerti"])
    runs = [{name: cpu_seconds(command) for name, command in commands.items()} for _ in range(3)]
    for name in commands:
        spent, ratio = median(run[name] for run in runs), median(run["smerti"] / run[name] for run in runs)
        print(f"{name:32}{spent:5.1f} CPU s; smerti takes {ratio:.2f} times that")


def import_cost(cases: list[dict], arguments: argparse.Namespace) -> None:
    spent = median(float(output_of(sys.executable, "-c", IMPORT_COST)) for _ in range(3))
    print(f"the entry points add {spent:.3f} s to a pipeline that doesn't use them")


def main() -> None:
    parts = {"rates": rates, "scale": scale, "start": start, "import": import_cost}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--nlpaug", metavar="PYTHON")
    parser.add_argument("--prompted", type=int, metavar="N")
    parser.add_argument("--pipeline", default="")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--measure", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    cases = [json.loads(line) for line in arguments.cases.read_text(encoding="utf-8").splitlines()]
    if arguments.measure:
        measure(cases, arguments.pipeline, *arguments.measure)
        return
    for name in arguments.only:
        parts[name](cases, arguments)


if __name__ == "__main__":
    main()
