"""A `Doc` as the method sees it: tags that can be relied on, the case of each place, and what must not change."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import Any

from spacy.tokens import Doc, Span, Token

from ...core.edits import Edit, EditKind, Offsets, Ranges
from ...core.swaps import find_words
from ...core.tokens import offsets
from ..words.casing import Case, apply_case, style_around
from ..words.inflection import is_mass, is_plural
from ..words.lexicon import FUNCTION_WORDS, NEGATIONS, look_up
from ..words.readings import KIND_OF_TAG, Kind, likeliest_kind

# Code, addresses, handles, hashtags and markup. No repeat can be tried twice over a long stretch, so time is linear.
VERBATIM = re.compile(
    r"""(?P<fence>`{3,})(?s:.*?)(?:(?P=fence)|\Z) | (?m:^~~~+\w*$(?s:.*?)^~~~+) | ``[^\n]{1,2000}?``(?!\w)
    | (?<![\w`])`[^`\n]+` | <(?P<code>code|pre)\b(?s:.{0,5000}?)</(?P=code)>
    | (?:https?://|www\.)[^\s<>]{1,2000} | (?<![\w.+-])[\w.+-]{1,64}@[\w.-]{1,255} | (?<!\w)[@\#]\w{1,140}
    | </?[A-Za-z!][^<>]{0,500}> | \[/?\w{1,40}(?:=[^\]]{0,200})?\](?!\() | \]\([^()\s]{1,500}\) | &\#?\w{1,10};
    | \{\{?[^{}\n]{1,80}\}\}? | (?<!\S)(?:~?/|[A-Za-z]:\\)\w\S{0,260} | (?<!\w):\w{1,40}:
    | %\(\w{1,40}\)[sdf]""",
    re.VERBOSE,
)
# What a reader doesn't see: tags, a link's brackets and address, and Markdown's marks of emphasis and headings.
MARKUP = re.compile(
    r"""</?[A-Za-z][\w:-]{0,30}(?:\s[^<>]{0,500})?/?> | \[/?(?:[biu]|url|color|size|quote)(?:=[^\]]{0,200})?\](?!\()
    | \[(?=[^\[\]\n]{1,200}\]\([^()\s]{1,500}\)) | \]\([^()\s]{1,500}\) | ^\#{1,6}(?=[ \t])
    | (?<![\w*~])(?:\*{1,3}|_{1,3}|~~)(?=[^\W_]|[\[<]) | (?<=[^\s*_~])(?:\*{1,3}|_{1,3}|~~)(?![\w*~])""",
    re.VERBOSE | re.MULTILINE,
)
MARKUP_TAG = "MARKUP"
_TAG_OF_POS = {"NOUN": "NN", "PROPN": "NNP", "VERB": "VB", "ADJ": "JJ", "ADV": "RB"}
QUANTITY_LABELS = ("DATE", "TIME", "MONEY", "QUANTITY", "PERCENT", "ORDINAL", "CARDINAL")
_CLITICS = ("s", "re", "ve", "ll", "d", "m")
# How many characters back the end of the last sentence, or an opening quote, is looked for.
LOOK_BACK = 24
_SENTENCE_BREAK = re.compile(r"[.!?:\n](?:<[^<>]*>|[^\w,;])*$|[\"“]$")


class Text:
    def __init__(self, doc: Doc, protect: Mapping[str, Any] | None = None, annotated: Doc | None = None) -> None:
        """`annotated` has the text of `doc`, and the tokens, tags and parse that are to be used."""
        self.doc = doc if annotated is None else annotated
        self.string = doc.text
        self.is_parsed = self.doc.has_annotation("DEP")
        self.is_tagged = self.doc.has_annotation("TAG") or self.doc.has_annotation("POS")
        verbatim = [match.span() for match in VERBATIM.finditer(self.string)]
        verbatim += [match.span() for match in MARKUP.finditer(self.string)]
        addresses = (token for token in chain(doc, self.doc) if token.like_url or token.like_email)
        verbatim += [offsets(token) for token in addresses if "](" not in token.text and "<" not in token.text]
        # What the user's own setting protects, and that with what is verbatim.
        self._verbatim, self.protected = verbatim, Ranges(self._protected(doc, protect or {}))
        self.fixed = Ranges([*verbatim, *self.protected])
        self.is_lower = self.string.islower()
        self.lower = [token.lower_ for token in self.doc]

    def _protected(self, doc: Doc, protect: Mapping[str, Any]) -> Iterator[Offsets]:
        for words in protect.get("words", ()):
            yield from (match.span() for match in self.find(words))
        yield from (offsets(span) for span in doc.ents if span.label_ in protect.get("ents", ()))
        for key in protect.get("spans", ()):
            yield from (offsets(span) for span in doc.spans.get(key, ()))

    def find(self, words: str) -> Iterator[re.Match[str]]:
        """Where whole words stand, in any case and spacing."""
        return find_words(words, self.string)

    def release(self, named: Iterable[str]) -> None:
        """An address, a handle or a tag may change if the user names the whole of it."""
        places = Ranges(match.span() for words in named for match in self.find(words)) if self._verbatim else None
        kept = [
            (start, end)
            for start, end in self._verbatim
            if places and not places.covers(start, start + len(self.string[start:end].rstrip(".,;:!?)")))
        ]
        self.fixed = Ranges([*kept, *self.protected])

    def is_free(self, part: Token | Span) -> bool:
        """Whether this may be replaced: it is not fixed, nor a piece of a longer word such as the "ca" of "can't"."""
        start, end = offsets(part)
        glued = self.string[max(0, start - 1) : start].isalnum() or self.string[end : end + 1].isalnum()
        return not glued and not self.fixed.overlaps(start, end)

    def may_edit(self, edit: Edit) -> bool:
        """Words that are added right beside protected ones would change those too: "[Not] greatly disappointed"."""
        is_added = edit.start == edit.end and edit.kind == "fill"
        is_beside = is_added and self.protected.overlaps(edit.start - 2, edit.end + 2)
        return not is_beside and not self.fixed.overlaps(edit.start, edit.end)

    def is_hyphenated(self, token: Token) -> bool:
        start, end = offsets(token)
        return bool(
            re.match(r"-\w", self.string[end : end + 2]) or re.match(r"\w-", self.string[max(0, start - 2) : start])
        )

    def is_content(self, token: Token) -> bool:
        lower = self.lower[token.i]
        if lower in NEGATIONS or lower.lstrip("'’") in _CLITICS or token.like_num or token.pos_ == "AUX":
            return False
        return lower not in FUNCTION_WORDS and any(map(str.isalpha, lower)) and self.kind(token) is not None

    def kind(self, token: Token) -> Kind | None:
        return KIND_OF_TAG.get(self.tags[token.i][:2])

    def is_name(self, token: Token) -> bool:
        return self.tags[token.i].startswith("NNP")

    def lemmas(self, token: Token) -> frozenset[str]:
        """What the word may be a form of, in the part of speech that it has here."""
        lower, tag = self.lower[token.i], self.tags[token.i]
        lemma = look_up(lower).tags.get(tag) or token.lemma_.lower()
        return frozenset([lower, lemma or (lower[:-1] if tag == "NNS" else lower)])

    @cached_property
    def without_markup(self) -> str:
        """With spaces in its place, so that offsets hold."""
        return MARKUP.sub(lambda match: " " * len(match[0]), self.string)

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.lower)

    @cached_property
    def tags(self) -> list[str]:
        return [self._tag(token) for token in self.doc]

    def _tag(self, token: Token) -> str:
        tag = token.tag_ or _TAG_OF_POS.get(token.pos_, token.pos_)
        lower = self.lower[token.i]
        known = look_up(lower).tags
        # Capitals that mark no name mislead the tagger, and so does a text that has none.
        false_name = (
            tag.startswith("NNP")
            and known
            and (token.is_lower or (token.is_upper and len(token) > 3) or self._opens(token))
        )
        if tag and not (false_name and token.ent_type_ not in ("PERSON", "GPE")):
            if tag == "NNS" and is_mass(lower) and not is_plural(lower):
                return "NN"
            return "NNS" if tag == "NN" and is_plural(lower) and known else tag
        if not token.text.replace("-", "").isalpha() or len(lower) > 40:
            return tag
        if not known and token.is_title:
            return "NNP"
        kind = "noun" if tag and token.dep_ in ("nsubj", "dobj", "pobj") else likeliest_kind(lower)
        forms = [form for form in ("VB", "VBD", "VBZ", "VBG", "VBN", "JJ", "JJR", "JJS", "RB") if form in known]
        return next((form for form in forms if KIND_OF_TAG[form[:2]] == kind), "NNS" if is_plural(lower) else "NN")

    def _opens(self, token: Token) -> bool:
        """Whether a lone capitalised word opens a sentence."""
        return self.starts_sentence(token) and not (token.i + 1 < len(self.doc) and token.nbor().is_title)

    def starts_sentence(self, token: Token) -> bool:
        before = self.string[max(0, token.idx - LOOK_BACK) : token.idx]
        return bool(token.is_sent_start or _SENTENCE_BREAK.search("." * (token.idx <= LOOK_BACK) + before))

    def case_at(self, token: Token) -> Case:
        """The case that words take when they stand in this token's place."""
        if token.text[:1].islower() and (token.is_lower or not self.starts_sentence(token)):
            return "as_given"
        style = style_around(token)
        is_common = bool(look_up(self.lower[token.i]).tags) or self.lower[token.i] in FUNCTION_WORDS
        if token.is_upper and (style == "upper" or (is_common and len(token) > 2 and not self.is_name(token))):
            return "upper"
        if style:
            return style if token.is_upper or style == "title" else "sentence"
        if self.starts_sentence(token):
            return "as_given" if self.is_lower else "sentence"
        return "sentence" if token.is_title and is_common and self.tags[token.i] in ("NN", "NNS") else "as_given"

    def edit(self, part: Token | Span, text: str, kind: EditKind = "grammar") -> Edit:
        return Edit(*offsets(part), text, kind)

    def insertion(self, before: Token, words: str, kind: EditKind = "fill") -> Edit:
        """At the start of a sentence, the capital moves when the seams are mended."""
        case = self.case_at(before)
        return Edit(before.idx, before.idx, f"{words if case == 'sentence' else apply_case(words, case)} ", kind)
