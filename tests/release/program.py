"""A program written from the releases' manuals. They run it and so does this version, so it changes only by the
changelog's upgrade steps, which are marked.

Each part runs in an empty folder, is given the folder with the release's models and pipelines, and returns what it
saw. Texts come from the `paper` preset, the baselines and the GRU: the other presets may write better ones.
"""

import csv
import inspect
import io
import json
import re
from contextlib import redirect_stdout
from dataclasses import fields, replace
from importlib.metadata import distribution
from pathlib import Path

import spacy
import srsly
from spacy.tokens import DocBin
from spacy.training import Example

import spacy_smerti
from spacy_smerti import Edit, Exchange, Rewrite, SmertiError, evaluation, render
from spacy_smerti.review import ReviewPage
from spacy_smerti.training.__main__ import main as training

TEXT = "Ann said the pizza was great and the cheese was fresh."
PAPER = ["--preset", "paper", "--similarity-threshold", "-1"]
COMMANDS = ["replace", "rewrite", "evaluate", "baselines", "entities", "cases", "ratings export", "ratings report"]
STEPS = ["prepare", "fit", "package", "wheelhouse"]
PACKAGE = distribution("spacy-smerti")
HAS_SCORES = "score" in [field.name for field in fields(Exchange)]
REVIEWED = ["out.csv", "out.jsonl", "out.xlsx", "out.spacy"]


def call(main, *arguments):
    """A command's exit status and standard output."""
    with open("stdout.txt", "w", encoding="utf-8") as output, redirect_stdout(output):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as exit:
            status = exit.code
    return status, Path("stdout.txt").read_text(encoding="utf-8")


def smerti(*arguments, status=0):
    returned, output = call(PACKAGE.entry_points["smerti"].load(), *arguments)
    assert returned == status, f"smerti {arguments} gave {returned}"
    return output


def read_table(path):
    return list(csv.DictReader(io.StringIO(Path(path).read_text(encoding="utf-8-sig"))))


def public_names(source):
    """Each name that a user may have typed, as a line of text."""
    project = srsly.read_yaml(source / "project.yml")
    groups = {
        "spacy_smerti": spacy_smerti.__all__,
        "spacy_smerti.evaluation": evaluation.__all__,
        "Edit": enumerate(Edit._fields),
        "Exchange": enumerate(field.name for field in fields(Exchange)),
        "Rewrite": enumerate(field.name for field in fields(Rewrite)),
        "extra": PACKAGE.metadata.get_all("Provides-Extra"),
        "project command": [*(command["name"] for command in project["commands"]), *project["workflows"]],
        "project variable": project["vars"],
        "config": [path.name for path in source.glob("configs/*.cfg")],
    }
    for name in evaluation.__all__:
        groups[name] = inspect.signature(getattr(evaluation, name)).parameters
    for entry in PACKAGE.entry_points:
        loaded = entry.load()
        if entry.group == "spacy_factories":
            defaults = spacy.blank("en").get_factory_meta(entry.name).default_config
            groups[entry.name] = spacy.util.dict_to_dot(defaults).items()
        elif entry.group != "console_scripts":
            groups[f"{entry.group} {entry.name}"] = ["is registered", *inspect.signature(loaded).parameters]
    for command in [*COMMANDS, *["augment", "review", "keep"] * HAS_SCORES]:
        groups[f"smerti {command}"] = re.findall(r"^  (--[\w-]+)", smerti(*command.split(), "--help"), re.MULTILINE)
    for step in STEPS:
        groups[f"training {step}"] = re.findall(r"^  (--[\w-]+)", call(training, step, "--help")[1], re.MULTILINE)
    return sorted(f"{group}: {name}" for group, names in groups.items() for name in names)


def use_components(released):
    nlp = spacy.load("en_core_web_sm")
    bert = str(released / "models/bert")
    settings = {"entity": "salad", "mask_rate": 0.6, "similarity_threshold": -1.0, "preset": "paper", "seed": 1}
    protect = {"words": ["fresh"], "ents": ["PERSON"], "spans": ["sc"]}
    models = {block: {"name": bert} for block in ("encoder", "language_model", "model")}
    pipe = nlp.add_pipe("smerti", config={**settings, **models, "n_variants": 2, "protect": protect})
    pipe.load_models()

    def ask(text, settings=None, **extensions):
        doc = nlp.make_doc(text)
        for name, value in extensions.items():
            doc._.set(name, value)
        return nlp(doc, component_cfg={"smerti": settings or {}})

    doc = ask(TEXT, instead_of="pizza")
    exchange = doc._.exchange
    assert isinstance(exchange, Exchange) and {edit.kind for edit in exchange.edits} >= {"entity", "fill"}
    seen = {name: doc._.get(name) for name in ("replaced", "masked", "variants")}
    for name in ("status", "entity", "gaps", "edits", "achieved_rate", "text", "masked", "alternatives"):
        seen[f"exchange.{name}"] = getattr(exchange, name)
    seen["spans"] = [span.text for span in (exchange.original, *exchange.mentions)]
    seen["new_docs"] = [[each.to_doc().text, list(map(str, each.to_doc().ents))] for each in exchange.variants]
    seen["plain"] = render([doc], style="plain")
    assert all("salad" in render(exchange, style=style) for style in ("html", "page", "terminal"))
    with ReviewPage("review.html") as page:
        page.add(text=doc.text, edits=exchange.edits, entity=exchange.entity, status=exchange.status, source=1)
    assert "salad" in Path("review.html").read_text(encoding="utf-8")
    doc._.exchange = replace(exchange, gaps=exchange.gaps[:1], edits=[Edit(0, 3, "Bo", "fill")])
    seen["altered"] = [doc._.replaced, doc._.exchange.gaps]

    own = {"replacement_entity": "apple", "instead_of": "pizza", "mask_rate": 0}
    seen["fast"] = ask("I ate a pizza.", {"preset": "fast", "entity": "soup"}, **own)._.replaced
    declined = [ask("?!"), ask(TEXT, instead_of="boat"), ask(TEXT, {"entity": None})]
    seen["statuses"] = [doc._.exchange.status for doc in declined]
    try:
        ask(TEXT, mask_rate=2)
    except SmertiError as error:
        seen["bad_setting_is_a_value_error"] = isinstance(error, ValueError)

    judges = {role: str(released / "models" / role) for role in ("fluency", "content")}
    scorer = spacy.registry.scorers.get("spacy-smerti.ExchangeScorer.v1")(**judges, tone=None, slor_scale=(0.0, 9.0))
    seen["scores"] = dict.fromkeys(scorer([Example(doc, doc)]), True)
    seen["metrics"] = [evaluation.spa([TEXT], [doc._.replaced]), evaluation.stes(0.5, 0.5, 0.5)]
    seen["metrics"] += [round(evaluation.bleu([TEXT], [[doc._.replaced]]), 3), evaluation.g_score(4, 9)]

    nlp.remove_pipe("smerti")
    nlp.add_pipe("nwn_stem", config={"entity": "dog", "stand_ins": {}}).fit(["The dog chased a lion."])
    seen["baseline"] = [nlp("The wolf saw a cat.")._.replaced, ask(TEXT, instead_of="pizza")._.exchange.status]

    nlp.remove_pipe("nwn_stem")
    model = {"classifier": str(released / "models/classifier"), "language_model": bert}
    # Upgrade step of 0.1.0: the first release's rewriter is now the preset `fast`.
    settings = {"target": "positive", "protect": protect, **({"preset": "fast"} if HAS_SCORES else {})}
    pipe = nlp.add_pipe("attribute_rewriter", config={**settings, "model": model})
    docs = [ask("The pizza was great.", target_attribute="NEGATIVE"), ask("The pizza was great."), ask("?!")]
    assert isinstance(docs[0]._.rewrite, Rewrite) and docs[0]._.rewrite.status == "ok"
    seen["labels"], seen["rewritten"] = pipe.labels, [doc._.rewritten for doc in docs]
    for name in ("status", "target", "labels", "edits", "text"):
        seen[f"rewrite.{name}"] = [getattr(doc._.rewrite, name) for doc in docs]
    return seen


def evaluate(released, *systems):
    judges = ["--fluency-judge", released / "models/fluency", "--content-judge", released / "models/content"]
    flags = ["--tone-judge", "none", "--slor-scale", 0, 9, "--samples", 1, "--seed", 1, *judges]
    smerti("evaluate", "--cases", "cases.jsonl", "--output", "evaluation", *flags, *(f"--system={s}" for s in systems))
    assert Path("evaluation/report.html").is_file()
    results = srsly.read_json("evaluation/results.json")
    measures = results["comparisons"][0]["overall"]["systems"]
    means = {name: {key: round(each["mean"], 3) for key, each in own.items()} for name, own in measures.items()}
    return {"statuses": results["statuses"], "means": means}


def use_commands(released):
    exchanger = ["--pipeline", released / "pipelines/transformer", *PAPER]
    rewriter = ["--pipeline", released / "pipelines/gru"]
    Path("in.csv").write_text(f"id,review,score\n1,{TEXT},5\n2,The soup was cold.,1\n3,?!,3\n4,too,many,cells\n")
    Path("entities.txt").write_text("bread\n")
    cases = [{"text": text, "entity": "salad", "mask_rate": 0.6} for text in (TEXT, "The soup was cold.")]
    srsly.write_jsonl("cases.jsonl", cases)

    seen = {"text": smerti("replace", TEXT, "--entity", "salad", "--instead-of", "pizza", "--mask-rate", 0, *exchanger)}
    seen["json"] = json.loads(smerti("rewrite", "The soup was cold.", "--to", "sharp", "--json", *rewriter))
    table = ["--input", "in.csv", "--text-field", "review", "--encoding", "utf-8", "--input-format", "csv"]
    many = ["--entity", "salad", "--entities-file", "entities.txt", "--n-variants", 2, "--seed", 3]
    protect = ["--protect-word", "cheese", "--protect-ent", "PERSON", "--protect-span", "sc"]
    job = ["--html", "review.html", "--resume", "--workers", 1, "--gpu-id", -1, "--no-formula-guard"]
    smerti("replace", *table, "--output", "out.csv", *many, *protect, *job, *exchanger)
    assert "salad" in Path("review.html").read_text(encoding="utf-8")
    smerti("rewrite", *table, "--output", "rewritten.csv", "--to", "sharp", "--to", "cool", *rewriter)
    for name in ("out.csv", "rewritten.csv"):
        seen[name] = [row | {"error": bool(row["error"])} for row in read_table(name)]
    for row in seen["rewritten.csv"]:
        # Upgrade step of 0.2.0.
        row["rewritten_to"] = row.get("smerti_target", row["rewritten_to"])
    smerti("replace", "--input", "cases.jsonl", "--output", "out.jsonl", *exchanger)
    seen["out.jsonl"] = list(srsly.read_jsonl("out.jsonl"))
    smerti("replace", "--input", "cases.jsonl", "--output", "out.spacy", *exchanger)
    docs = DocBin(store_user_data=True).from_disk("out.spacy").get_docs(spacy.blank("en").vocab)
    seen["out.spacy"] = [[doc.text, doc.user_data["spacy_smerti.row"]["columns"]] for doc in docs]
    smerti("replace", "--input", "missing.csv", "--entity", "salad", status=1)
    smerti("replace", TEXT, "--no-such-flag", status=2)

    seen["evaluation"] = evaluate(released, f"mine={released / 'pipelines/transformer'}:paper", "theirs=out.jsonl")
    seen["evaluated"] = [dict.fromkeys(row, True) for row in srsly.read_jsonl("evaluation/outputs/mine.jsonl")]
    return seen | {"next": go_on_from_outputs(released)}


def go_on_from_outputs(released):
    """Takes the output files and the evaluation folder of `use_commands` as inputs."""
    number = len(list(Path().glob("ratings*")))
    smerti("ratings", "export", "evaluation", "--output", f"ratings{number}", "--raters", 1, "--format", "csv")
    seen = {"sheets": [read_table(path) for path in Path(f"ratings{number}/sheets").iterdir()]}
    flags = ["--to", "sharp", "--prefix", "new_", "--json", "--pipeline", released / "pipelines/gru"]
    for name, field in {"out.jsonl": "replaced", "out.spacy": "text"}.items():
        rows = map(json.loads, smerti("rewrite", "--input", name, "--text-field", field, *flags).splitlines())
        seen[name] = [[row[field], row["new_rewritten"], row["new_status"]] for row in rows]
    seen["evaluation"] = evaluate(released, f"mine={released / 'pipelines/transformer'}:paper", "theirs=out.jsonl")
    return seen


class FirstWord:
    """An engine and a judge of the user's own."""

    needs = ()

    def propose(self, requests, models):
        edits = [Edit(0, request.text.string.index(" "), request.goal, "entity") for request in requests]
        return [[spacy_smerti.Candidate([edit], original=edit[:2])] for edit in edits]

    def score(self, requests, candidates, models):
        return [[0.9 if "fresh" in request.text.string else 0.6] for request in requests]


def use_swaps_and_scores(released):
    """What the second release added to the components, and `smerti augment`."""
    spacy.registry.misc.register("program.FirstWord.v1", func=lambda: FirstWord())
    nlp = spacy.load(released / "pipelines/smerti")
    doc = nlp.make_doc("John Cole is an American engineer. Mr. Cole loves his work.")
    doc._.swaps = [{"old": "John Cole", "new": "Aisha Khan", "pronouns": "she"}, {"old": doc[4:5], "new": "Pakistani"}]
    exchange = nlp(doc, component_cfg={"smerti": {"preset": "fast", "mask_rate": 0}})._.exchange
    seen = {"swapped": exchange.text, "swaps": [[swap.new, *map(str, swap.mentions)] for swap in exchange.swaps]}

    own = spacy.blank("en")
    blocks = {role: {"@misc": "program.FirstWord.v1"} for role in ("engine", "judge")}
    pipe = own.add_pipe("smerti", config={"entity": "Rice", "min_score": 0.7, **blocks})
    docs = [own.make_doc(text) for text in ("Soup is fresh.", "Soup is old.")]
    pipe.set_annotations(docs, pipe.predict(docs))
    seen["own"] = [[doc._.replaced, doc._.exchange.status, doc._.exchange.score] for doc in docs]

    ruler = spacy.blank("en")
    ruler.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": city} for city in ("Paris", "New Delhi")])
    DocBin(docs=ruler.pipe(["We fly to Paris today.", "New Delhi was hot."])).to_disk("train.spacy")
    fast = ["--pipeline", released / "pipelines/smerti", "--preset", "fast", "--min-score", 0]
    smerti("augment", "train.spacy", "more.spacy", "--n-variants", 2, "--share", 1, "--seed", 1, *fast)
    seen["augmented"] = read_output("more.spacy")
    return seen


def read_output(name):
    if not name.endswith(".spacy"):
        return read_table(name) if name.endswith(".csv") else list(srsly.read_jsonl(name))
    docs = DocBin(store_user_data=True).from_disk(name).get_docs(spacy.blank("en").vocab)
    return [[doc.text, list(map(str, doc.ents)), doc.user_data["spacy_smerti.row"]["columns"]] for doc in docs]


def use_reviews(released):
    rows = [{"id": n, "text": text} for n, text in enumerate(["=The pizza was hot.", "A pizza.", "Pizza!", "Tea."], 1)]
    srsly.write_jsonl("in.jsonl", rows)
    flags = ["--swap", "pizza=salad", "--mask-rate", 0, "--pipeline", released / "pipelines/transformer", *PAPER]
    # Upgrade step of 0.2.0.
    unchanged = ["--keep-unchanged"] * ("--keep-unchanged" in smerti("replace", "--help"))
    for name in REVIEWED:
        smerti("replace", "--input", "in.jsonl", "--output", name, "--html", "job.html", *flags, *unchanged)
    decisions = [{"row": 1, "decision": "keep"}, {"row": 2, "decision": "keep", "text": "A green salad."}]
    decisions += [{"row": 3, "decision": "reject"}, {"row": 4, "decision": "keep", "bulk": True}]
    srsly.write_jsonl("decisions.jsonl", decisions)
    return keep_reviewed()


def keep_reviewed():
    """Takes the output files and the decisions of `use_reviews` as inputs."""
    seen = {}
    for name in REVIEWED:
        smerti("review", name, "--html", "review.html")
        assert "salad" in Path("review.html").read_text(encoding="utf-8")
        kept = "kept.spacy" if name.endswith(".spacy") else "kept.jsonl"
        smerti("keep", name, "--decisions", "decisions.jsonl", "--output", kept)
        seen[name] = read_output(kept)
    return seen


PARTS = [use_components, use_commands, *[use_swaps_and_scores, use_reviews] * HAS_SCORES]
