"""Run by this version: opens what `store.py` left in the working folder, and records that in `reopened.json`."""

import json
import shutil
import traceback
from contextlib import chdir
from pathlib import Path

import program
import spacy
from readings import check_source, read_pipeline, read_stored
from spacy.tokens import DocBin

from spacy_smerti import register_extensions


def open_docs(name):
    register_extensions()
    docs = DocBin(store_user_data=True).from_disk(f"{name}.spacy").get_docs(spacy.blank("en").vocab)
    return [read_stored(doc) for doc in docs]


def open_pipeline(name):
    nlp = spacy.load(f"pipelines/{name}")
    seen = {"loaded": read_pipeline(nlp)}
    nlp.to_disk(f"pipelines/{name}_again")
    seen["saved_again"] = read_pipeline(spacy.load(f"pipelines/{name}_again"))
    last = nlp.pipe_names[-1]
    config = {key: value for key, value in nlp.get_pipe_config(last).items() if key != "factory"}
    nlp.replace_pipe(last, last, config=config).from_bytes(Path(f"pipelines/{name}.bytes").read_bytes())
    return seen | {"from_bytes": read_pipeline(nlp)}


def open_outputs(name):
    """Goes on from the files that the release's commands wrote."""
    released = Path.cwd()
    with chdir(shutil.copytree(name, f"{name}_again")):
        return program.keep_reviewed() if name == "use_reviews" else program.go_on_from_outputs(released)


def attempt(open_, name):
    """One thing that fails to open leaves the others to be tested."""
    try:
        return open_(name)
    except Exception:
        return {"error": traceback.format_exc()}


def main():
    check_source()
    stored = json.loads(Path("release.json").read_text())
    seen = {
        "docs": {name: attempt(open_docs, name) for name in stored["docs"]},
        "pipelines": {name: attempt(open_pipeline, name) for name in stored["pipelines"]},
        "outputs": {name: attempt(open_outputs, name) for name in ("use_commands", "use_reviews") if name in stored},
    }
    Path("reopened.json").write_text(json.dumps(seen))


if __name__ == "__main__":
    main()
