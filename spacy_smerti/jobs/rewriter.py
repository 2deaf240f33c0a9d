"""The engine of `smerti rewrite`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..core.errors import SmertiError
from ..files.docbins import pack_doc
from .engine import REWRITER, PipelineEngine, add_or_enable, find_pipes
from .loading import load_pipeline
from .rewrite import NO_TARGET, RewriteTask, find_label, rewrite_columns
from .task import Request, Result


class Rewriter(PipelineEngine):
    def __init__(self, task: RewriteTask, *, needs_target: bool = False, keep_docs: bool = False) -> None:
        nlp = load_pipeline(task.pipeline, task.gpu_id)
        names = list(find_pipes(nlp, [REWRITER])) or [add_or_enable(nlp, REWRITER)]
        pipe = only_rewriter(nlp)
        if needs_target and not pipe.target:
            raise SmertiError(NO_TARGET)
        super().__init__(task, nlp, names, task.settings, keep_docs)
        self.labels: tuple[str, ...] = tuple(pipe.labels)

    def _run(self, requests: Sequence[Request]) -> list[list[Result]]:
        return super()._run([self._with_label(request) for request in requests])

    def _with_label(self, request: Request) -> Request:
        target = request.extensions["target_attribute"]
        return request._replace(extensions={"target_attribute": target and find_label(target, self.labels)})

    def _results(self, request: Request, doc: Doc) -> list[Result]:
        rewrite = doc._.rewrite
        # What the pipeline predicted must not pass for the user's own labels.
        packed = pack_doc(replace(rewrite, doc=self._make_doc(request)).to_doc()) if self._keep_docs else None
        columns = rewrite_columns(rewrite.text, rewrite.edits, rewrite.status)
        return [Result(rewrite.text, rewrite.status, list(rewrite.edits), rewrite.target, columns, packed)]


def only_rewriter(nlp: Language) -> Any:
    names = list(find_pipes(nlp, [REWRITER]))
    if len(names) != 1:
        raise SmertiError(
            f"The pipeline has {len(names)} components of the factory {REWRITER}, and this needs one. "
            + (f"Disable all but one of: {', '.join(names)}." if names else f'Call nlp.add_pipe("{REWRITER}").')
        )
    return nlp.get_pipe(names[0])
