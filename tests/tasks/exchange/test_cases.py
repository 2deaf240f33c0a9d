"""The case files, with the real default models."""

import json
from pathlib import Path

import pytest


def read(name):
    lines = (Path(__file__).parents[2] / "cases" / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


@pytest.mark.parametrize("preset", ["default", "fast"])
@pytest.mark.parametrize("case", read("integrity.jsonl"), ids=lambda case: case["about"])
def test_integrity(exchange_all, case, preset):
    (doc,) = exchange_all([case], preset=preset)
    result = doc._.replaced
    assert (doc._.exchange.status != "ok") == case.get("unchanged", False)
    if "contains" in case:
        assert [part for part in case["contains"] if part not in result] == []
        assert [part for part in case.get("lacks", []) if part in result] == []
    else:
        assert result == case.get("equals", case["text"])


@pytest.mark.parametrize(("name", "bar"), [("original_entity.jsonl", 0.9), ("original_entity_more.jsonl", 0.85)])
def test_original_entity(exchange_all, name, bar):
    cases = read(name)
    chosen = [doc._.exchange.original.text for doc in exchange_all(cases, mask_rate=0, min_score=0)]
    assert sum(words in case["originals"] for words, case in zip(chosen, cases, strict=True)) >= bar * len(cases)
