"""The tokens of an edited text, and which old tokens each stands for. Only what an edit touched is tokenised anew."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from spacy.tokens import Doc

from ..edits import Edit, EditKind, Offsets, shared_start, splice
from ..tokens import DETERMINERS, POSSESSIVE_ENDINGS, blank_english


class Link(NamedTuple):
    """The old tokens `old` became the new tokens `new`. Either may be empty. `kind` is `None` for a token kept."""

    old: range
    new: range
    kind: EditKind | None
    # Of an insertion: it goes with the token after it, as an article does, and not with the one before.
    leads: bool = False


class _Piece(NamedTuple):
    """A link whose new tokens are still character offsets."""

    old: range
    new: Sequence[Offsets]
    kind: EditKind | None
    leads: bool = False


@dataclass
class _Region:
    """Some edits and the old tokens that they touch, from `start` to `end` of the old text."""

    tokens: range
    start: int
    end: int
    edits: list[Edit]
    # How far the text has moved just before the region, and just after.
    shift_before: int
    shift_after: int


def link_tokens(doc: Doc, edits: Sequence[Edit], entities: Sequence[str]) -> tuple[Doc, list[Link]]:
    """The new text as a bare `Doc`, and links that cover every old and every new token once, in order."""
    linker = _Linker(doc, edits, entities)
    text = linker.new_text
    words: list[str] = []
    spaces: list[bool] = []
    links: list[Link] = []
    reached = 0

    def add_whitespace(until: int) -> None:
        gap = text[reached:until]
        if words and gap.startswith(" "):
            spaces[-1], gap = True, gap[1:]
        if gap:
            words.append(gap)
            spaces.append(False)

    def link_whitespace(until: int, old_index: int) -> None:
        first = len(words)
        add_whitespace(until)
        if len(words) > first:
            links.append(Link(range(old_index, old_index), range(first, len(words)), "grammar", leads=first == 0))

    for piece in linker.pieces():
        if piece.new:
            link_whitespace(piece.new[0][0], piece.old.start)
            reached = piece.new[0][0]
        first = len(words)
        for start, end in piece.new:
            add_whitespace(start)
            words.append(text[start:end])
            spaces.append(False)
            reached = end
        if piece.old or piece.new:
            links.append(Link(piece.old, range(first, len(words)), piece.kind, piece.leads))
    link_whitespace(len(text), len(doc))
    return Doc(doc.vocab, words=words, spaces=spaces), links


class _Linker:
    def __init__(self, doc: Doc, edits: Sequence[Edit], entities: Sequence[str]) -> None:
        self.text = doc.text
        self.new_text = splice(self.text, edits)
        self.edits = [edit for edit in edits if edit.text != self.text[edit.start : edit.end]]
        self.entities = entities
        self.starts = [token.idx for token in doc]
        self.ends = [token.idx + len(token) for token in doc]

    def pieces(self) -> Iterator[_Piece]:
        reached = shift = 0
        for region in self._regions():
            yield from self._kept(range(reached, region.tokens.start), shift)
            yield from self._edited(region)
            reached, shift = region.tokens.stop, region.shift_after
        yield from self._kept(range(reached, len(self.starts)), shift)

    def _kept(self, tokens: range, shift: int) -> Iterator[_Piece]:
        return (_Piece(range(i, i + 1), [(self.starts[i] + shift, self.ends[i] + shift)], None) for i in tokens)

    def _regions(self) -> list[_Region]:
        regions: list[_Region] = []
        shift = 0
        for edit in self.edits:
            tokens = self._touched(edit, shift)
            start = min(edit.start, self.starts[tokens[0]]) if tokens else edit.start
            end = max(edit.end, self.ends[tokens[-1]]) if tokens else edit.end
            region = _Region(tokens, start, end, [edit], shift, shift + len(edit.text) - (edit.end - edit.start))
            shift = region.shift_after
            while regions and region.start < regions[-1].end:
                later, region = region, regions.pop()
                region.tokens = range(
                    min(region.tokens.start, later.tokens.start), max(region.tokens.stop, later.tokens.stop)
                )
                region.start, region.end = min(region.start, later.start), max(region.end, later.end)
                region.edits += later.edits
                region.shift_after = later.shift_after
            regions.append(region)
        return regions

    def _touched(self, edit: Edit, shift: int) -> range:
        """The tokens under an edit, and a neighbour that it runs into, as an added "s" does."""
        first, stop = bisect_right(self.ends, edit.start), bisect_left(self.starts, edit.end)

        def runs_into(old_offset: int, new_offset: int) -> bool:
            # "do|n't" to "does|n't" was written as one word before, and its tokens stay apart.
            was_joined = edit.start < edit.end and bool(edit.text) and _inside_word(self.text, old_offset)
            return _inside_word(self.new_text, new_offset) and not was_joined

        new_start = edit.start + shift
        if first > 0 and self.ends[first - 1] == edit.start and runs_into(edit.start, new_start):
            first -= 1
        if self.starts[stop : stop + 1] == [edit.end] and runs_into(edit.end, new_start + len(edit.text)):
            stop += 1
        return range(first, stop)

    def _edited(self, region: _Region) -> list[_Piece]:
        start, end = region.start + region.shift_before, region.end + region.shift_after
        # A Doc doesn't know the tokenizer that made it.
        tokenizer = blank_english().tokenizer
        tokens = [token for token in tokenizer(self.new_text[start:end]) if not token.text.isspace()]
        piece = _Piece(
            region.tokens, [(start + token.idx, start + token.idx + len(token)) for token in tokens], self._kind(region)
        )
        if not piece.old:
            return [piece._replace(leads=self._leads(region))]
        old_words = [self.text[self.starts[i] : self.ends[i]].lower() for i in piece.old]
        new_words = [token.lower_ for token in tokens]
        if piece.kind == "entity":
            return _split_entity(piece, old_words, new_words, self.entities)
        return _split_repair(piece, old_words, new_words) if piece.kind == "grammar" else [piece]

    def _kind(self, region: _Region) -> EditKind:
        kinds = [edit.kind for edit in region.edits if edit.kind != "grammar"]
        if not kinds:
            return "grammar"
        # An entity that is only part of a token ("pizza-like") makes a new word, as a fill does.
        rest = splice(self.text, [edit._replace(text="") for edit in region.edits], region.start, region.end).strip()
        whole = bool(region.tokens) and (not rest or rest.lower() in POSSESSIVE_ENDINGS)
        return "entity" if kinds == ["entity"] and whole else "fill"

    def _leads(self, region: _Region) -> bool:
        following = region.tokens.start
        if following == 0:
            return True
        if self.starts[following : following + 1] != [region.end]:
            return False
        return self.ends[following - 1] < region.start or region.edits[-1].text[-1:].isspace()


def _split_entity(piece: _Piece, old: list[str], new: list[str], entities: Sequence[str]) -> list[_Piece]:
    """Set apart a determiner or a possessive that the edit took in, but that is no part of the new entity."""
    old_head = int(len(old) > 1 and old[0] in DETERMINERS)
    is_entitys_own = new[:1] in [each.lower().split()[:1] for each in entities] if entities else not old_head
    new_head = int(len(new) > 1 and new[0] in DETERMINERS and not is_entitys_own)
    old_head = min(old_head, new_head)
    tail = int(len(old) > old_head + 1 and len(new) > new_head + 1 and {old[-1], new[-1]} <= POSSESSIVE_ENDINGS)
    old_stop, new_stop = len(old) - tail, len(new) - tail
    return [
        _Piece(piece.old[:old_head], piece.new[:new_head], "grammar", leads=True),
        _Piece(piece.old[old_head:old_stop], piece.new[new_head:new_stop], "entity"),
        _Piece(piece.old[old_stop:], piece.new[new_stop:], "grammar"),
    ]


def _split_repair(piece: _Piece, old: list[str], new: list[str]) -> list[_Piece]:
    """Pair off the words of a repair as far as that is plain, so that "Pizza" to "A pizza" is an insertion."""
    head = len(old) if len(old) == len(new) else shared_start(old, new)
    tail = shared_start(old[head:][::-1], new[head:][::-1])
    old_stop, new_stop = len(old) - tail, len(new) - tail

    def pairs(tokens: range, offsets: Sequence[Offsets]) -> list[_Piece]:
        return [_Piece(range(i, i + 1), [each], "grammar") for i, each in zip(tokens, offsets, strict=True)]

    return [
        *pairs(piece.old[:head], piece.new[:head]),
        _Piece(piece.old[head:old_stop], piece.new[head:new_stop], "grammar", leads=head == 0),
        *pairs(piece.old[old_stop:], piece.new[new_stop:]),
    ]


def _inside_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalnum()
