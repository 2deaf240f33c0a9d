"""`adapt` for a model on a chat server, with the guards and without: its answers just as they came.

    python benchmarks/chat_server.py CASES.jsonl FOLDER --writer NAME --writer-url URL

The answers are kept in FOLDER, so a second run asks only for those that it lacks.
"""

import argparse
import json
from functools import partial
from pathlib import Path
from statistics import fmean

import spacy
import srsly

from spacy_smerti.core.candidates import Request
from spacy_smerti.core.servers import ServerSettings
from spacy_smerti.english.grammar.visible_words import read_texts
from spacy_smerti.english.words.strings import tidy
from spacy_smerti.evaluation.metrics.adapt import FAULTS, AdaptCase, score_line
from spacy_smerti.models.chat_server import Answer, ChatServer
from spacy_smerti.tasks.chat.asking import Question
from spacy_smerti.tasks.chat.turns import exchange_turns
from spacy_smerti.tasks.passages import topics

MEASURES = ("adapt", "restraint", *FAULTS, "confident", "right_if_confident")


class RecordedServer(ChatServer):
    def __init__(self, settings, path):
        super().__init__(settings)
        self.path = path
        self.known = {row["chat"]: Answer(*row["answer"]) for row in srsly.read_jsonl(path)} if path.exists() else {}

    def answer(self, chats):
        keys = [json.dumps([self.server.name, *chat]) for chat in chats]
        new = [(key, chat) for key, chat in dict(zip(keys, chats, strict=True)).items() if key not in self.known]
        # The first goes alone, so that the server has the prompt in its cache for the others.
        for part in (new[:1], new[1:]):
            for (key, _), answer in zip(part, super().answer([chat for _, chat in part]), strict=True):
                self.known[key] = answer
                with self.path.open("a", encoding="utf-8") as file:
                    print(json.dumps({"chat": key, "answer": answer}), file=file)
        return [self.known[key] for key in keys]


def chat_for(doc, settings):
    """What the engine would ask, even where it finds no gap and so asks nothing."""
    exchange = doc._.exchange
    old, new = topics(Request(read_texts([doc])[0], settings, exchange.entity), exchange.as_candidate())
    return Question(tidy(doc.text), {}, partial(exchange_turns, old, new)).chat


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--writer", required=True)
    parser.add_argument("--writer-url", required=True)
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    rows = [row for row in srsly.read_jsonl(options.cases) if row["kind"] != "no_fit"]
    cases = [AdaptCase(mask_rate=0.4, domain=None, instead_of=None, **row) for row in rows]

    nlp = spacy.load("en_core_web_sm")
    pipe = nlp.add_pipe("smerti")
    settings = ServerSettings(options.writer_url, options.writer, concurrency=24, timeout=3600)
    server = pipe.models["writer"] = RecordedServer(settings, options.folder / "answers.jsonl")
    docs = [nlp.make_doc(case.text) for case in cases]
    for doc, case in zip(docs, cases, strict=True):
        doc._.replacement_entity = case.entity
    docs = list(nlp.pipe(docs))
    exchanges = [doc._.exchange for doc in docs]
    answers = server.answer([chat_for(doc, pipe.settings) for doc in docs])
    systems = {
        "guarded": [{"replaced": e.text, "status": e.status, "smerti_score": e.score} for e in exchanges],
        "unguarded": [{"replaced": answer.text, "status": "ok"} for answer in answers],
    }
    print(f"{sum(bool(exchange.gaps) for exchange in exchanges)} of {len(cases)} texts had a gap, and were sent.")
    for name, outputs in systems.items():
        srsly.write_jsonl(options.folder / f"{name}.jsonl", outputs)
        lines = list(map(score_line, cases, outputs))
        print(name, *(f"{m} {fmean([line[m] for line in lines if m in line] or [0]):.3f}" for m in MEASURES), sep="  ")


if __name__ == "__main__":
    main()
