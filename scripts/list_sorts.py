"""Write sorts.txt: WordNet's tree of nouns, cut down to the first senses of common words.

python scripts/list_sorts.py
"""

import textwrap
from collections import defaultdict
from collections.abc import Iterator

from list_nouns import TARGET, licence_lines

from spacy_smerti.english.words.lexicon import frequency
from spacy_smerti.papers.stem.wordnet import load_wordnet

RAREST = 1.5e-7
N_SENSES = 3


def main() -> None:
    wordnet, words, children = load_wordnet(), defaultdict(list), defaultdict(set)
    for word in sorted(word for word in wordnet.all_lemma_names("n") if word.isalpha() and frequency(word) > RAREST):
        senses = [sense for sense in wordnet.synsets(word, "n") if word in map(str.lower, sense.lemma_names())]
        for rank, sense in enumerate(senses[:N_SENSES]):
            words[sense].append(f"{word}{rank or ''}")
            while parents := sense.hypernyms() + sense.instance_hypernyms():
                parent = max(sorted(parents), key=lambda each: each.max_depth())
                children[parent].add(sense)
                sense = parent

    def spelt(sense) -> Iterator[str]:
        inner = [*words[sense], *(part for child in sorted(children[sense]) for part in spelt(child))]
        # A sense with no word and one child tells no two words apart.
        yield from ("(", *inner, ")") if words[sense] or len(children[sense]) > 1 else inner

    tree = " ".join(spelt(wordnet.synset("entity.n.01"))).replace("( ", "(").replace(" )", ")")
    lines = [*licence_lines(wordnet, "list_sorts.py"), *textwrap.wrap(tree, 1000)]
    (TARGET.parents[2] / "tasks/exchange/fast/sorts.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
