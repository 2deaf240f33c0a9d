"""What a user can read from a pipeline or a `Doc`, as plain data. The release and this version both run this."""

import sys
from pathlib import Path

import spacy_smerti

TEXTS = [
    "The pizza was great and the cheese was fresh.",
    "Ann ate a pizza  with wine in Paris.",
    "The ship was late.",
    "The soup was cold.",
    "The wolf saw a cat.",
    "?!",
]
# For an exchanger's own preset, which is the slowest.
FEW_TEXTS = [TEXTS[3], TEXTS[-1]]
# With random weights no word is much like another, so only this threshold makes gaps.
PAPER = {"preset": "paper", "similarity_threshold": -1.0, "mask_rate": 0.6}


def check_source():
    source = Path(sys.argv[1]).resolve()
    assert Path(spacy_smerti.__file__).resolve().parents[1] == source, f"{spacy_smerti.__file__} is not in {source}"


def read_doc(doc):
    seen = {"text": doc.text, "asked": [doc._.replacement_entity, doc._.instead_of, doc._.mask_rate]}
    seen["asked"].append(doc._.target_attribute)
    if exchange := doc._.exchange:
        seen |= {name: getattr(doc._, name) for name in ("replaced", "masked", "variants")}
        seen |= {name: getattr(exchange, name) for name in ("entity", "gaps", "alternatives", "achieved_rate")}
        seen["original"] = exchange.original and exchange.original.text
        seen["mentions"] = [(span.start, span.end) for span in exchange.mentions]
    if rewrite := doc._.rewrite:
        seen |= {"rewritten": doc._.rewritten, "target": rewrite.target, "labels": rewrite.labels}
    if result := exchange or rewrite:
        new = result.to_doc()
        seen |= {"status": result.status, "edits": result.edits, "score": getattr(result, "score", None)}
        seen["new_doc"] = [new.text, [(ent.text, ent.label_) for ent in new.ents], new.cats]
    return seen


def read_stored(doc):
    """With what only the second format holds."""
    swaps = getattr(doc._.exchange, "swaps", ())
    seen = {"swaps": [[swap.old, swap.new, swap.pronouns, *map(str, swap.mentions)] for swap in swaps]}
    seen["scores"] = [getattr(each, "score", None) for each in getattr(doc._.exchange, "variants", ())]
    return read_doc(doc) | seen


def read_pipeline(nlp):
    """Its results as it was saved, and under its other presets."""
    spacy_smerti.register_extensions()
    configs = {name: nlp.get_pipe_config(name) for name in nlp.pipe_names}
    steps = {name: config for name, config in configs.items() if "preset" in config}
    runs = {"as_saved": {}, **({"fast": {name: {"preset": "fast"} for name in steps}} if steps else {})}
    texts = dict.fromkeys(runs, TEXTS)
    if steps and "attribute_rewriter" not in steps:
        runs["paper"] = {name: {key: PAPER[key] for key in PAPER.keys() & steps[name].keys()} for name in steps}
        texts |= {"paper": TEXTS, "as_saved": FEW_TEXTS}
    return {run: [read_doc(doc) for doc in nlp.pipe(texts[run], component_cfg=cfg)] for run, cfg in runs.items()}
