"""Running a batch of requests through a loaded pipeline, for any command."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..core.edits import Ranges
from ..core.errors import SmertiError
from ..files.docbins import unpack_doc
from ..pipeline.baselines import BASELINES
from .task import Request, Result, Task

logger = logging.getLogger(__name__)

PARTS = ("entity_replacer", "similarity_masker", "infiller")
WHOLES = ("smerti", *BASELINES)
REWRITER = "attribute_rewriter"


class PipelineEngine:
    """`names` are the pipes that do the task, and get those of `settings` that they take. Our others don't run."""

    def __init__(
        self, task: Task, nlp: Language, names: Sequence[str], settings: Mapping[str, Any], keep_docs: bool
    ) -> None:
        self._task = task
        self._nlp = nlp
        self._keep_docs = keep_docs
        self._component_cfg = {}
        for name in names:
            pipe: Any = nlp.get_pipe(name)
            self._component_cfg[name] = {key: settings[key] for key in pipe.setting_names if key in settings}
            pipe.load_models(**self._component_cfg[name])
        self._idle = [name for name in find_pipes(nlp, (*PARTS, *WHOLES, REWRITER)) if name not in names]
        first = nlp.pipe_names.index(names[0])
        self._analysis, self._rest = nlp.pipe_names[:first], nlp.pipe_names[first:]

    def _results(self, request: Request, doc: Doc) -> list[Result]:
        raise NotImplementedError

    def __call__(self, requests: Sequence[Request]) -> list[list[Result]]:
        try:
            # Without the zone the vocabulary would keep every new word of the job.
            with self._nlp.memory_zone():
                return self._run(requests)
        except SmertiError:
            raise
        except Exception:
            # Our own components keep a bad text from costing the others, but the rest of the pipeline may not.
            if len(requests) > 1:
                return [self([request])[0] for request in requests]
            logger.exception("The pipeline failed on the text that starts %r.", requests[0].text[:60])
            return [[self._task.unchanged(requests[0].text, "error")._replace(doc=requests[0].doc)]]

    def _run(self, requests: Sequence[Request]) -> list[list[Result]]:
        given = [self._make_doc(request) for request in requests]
        docs = self._analyse(given) if requests[0].doc and self._analysis else self._pipe(given, without=self._rest)
        for request, doc in zip(requests, docs, strict=True):
            for name, value in request.extensions.items():
                doc._.set(name, value)
        docs = self._pipe(docs, without=self._analysis)
        return [self._results(request, doc) for request, doc in zip(requests, docs, strict=True)]

    def _pipe(self, docs: list[Doc], without: Sequence[str]) -> list[Doc]:
        return list(self._nlp.pipe(docs, disable=[*without, *self._idle], component_cfg=self._component_cfg))

    def _make_doc(self, request: Request) -> Doc:
        return unpack_doc(request.doc, self._nlp.vocab) if request.doc else self._nlp.make_doc(request.text)

    def _analyse(self, labelled: Sequence[Doc]) -> list[Doc]:
        """Labels join after the analysis: spaCy's parser and NER would add them to their models for good."""
        bare = [Doc(doc.vocab, [token.text for token in doc], [bool(t.whitespace_) for t in doc]) for doc in labelled]
        docs = self._pipe(bare, without=self._rest)
        for doc, source in zip(docs, labelled, strict=True):
            own = filter_spans(moved_span(span, doc) for span in source.ents)
            taken = Ranges((span.start, span.end) for span in own)
            doc.set_ents(own + [span for span in doc.ents if not taken.overlaps(span.start, span.end)])
            for key, group in source.spans.items():
                doc.spans[key] = [moved_span(span, doc) for span in group if len(span)]
        return docs


def find_pipes(nlp: Language, factories: Sequence[str]) -> dict[str, str]:
    """The factory of each active pipe that has one of these."""
    return {name: factory for name in nlp.pipe_names if (factory := nlp.get_pipe_meta(name).factory) in factories}


def add_or_enable(nlp: Language, factory: str) -> str:
    if factory in nlp.disabled:
        nlp.enable_pipe(factory)
    else:
        nlp.add_pipe(factory)
    return factory


def moved_span(span: Span, doc: Doc) -> Span:
    return doc.char_span(span.start_char, span.end_char, span.label_, alignment_mode="expand") or doc[:0]
