from collections import Counter

from spacy_smerti.training.sources import SENTIMENTS, Record
from spacy_smerti.training.splitting import DUPLICATE, EXCLUDED, NO_WORD, OVER_MIX, OVER_SIZE, Splitter

RECORDS = [Record(number, f"text number {number}", SENTIMENTS[number % 3]) for number in range(3000)]


def split(records, **settings):
    splitter = Splitter(**settings)
    splitter.add("corpus", records)
    return splitter


def texts(splitter):
    return {name: [kept.text for kept in kept_texts] for name, kept_texts in splitter.splits.items()}


def sentiments(splitter):
    counts = [Counter(kept.label for kept in kept_texts) for kept_texts in splitter.splits.values()]
    return [[count[sentiment] for sentiment in SENTIMENTS] for count in counts]


def test_a_large_corpus_gets_the_papers_proportions_exactly():
    splitter = split(RECORDS, size=1000)
    assert sentiments(splitter) == [[300, 300, 150], [50, 50, 25], [50, 50, 25]]
    assert splitter.skipped == {OVER_SIZE: 2000}


def test_a_small_corpus_is_mixed_2_2_1_and_every_row_is_accounted_for():
    splitter = split(RECORDS)
    assert all(
        positive == negative and 2 * neutral - positive in (0, 1)
        for positive, negative, neutral in sentiments(splitter)
    )
    assert sum(map(sum, sentiments(splitter))) + splitter.skipped[OVER_MIX] == len(RECORDS)
    assert not split(RECORDS, mix=False).skipped


def test_a_corpus_with_no_neutral_texts_or_no_labels_is_still_used():
    polar = split([record for record in RECORDS if record.label != "neutral"])
    assert all(positive == negative > 0 for positive, negative, _ in sentiments(polar))
    assert not split([record._replace(label=None) for record in RECORDS]).skipped


def test_splits_depend_on_the_seed_and_not_on_order_or_on_other_texts():
    whole = texts(split(RECORDS, mix=False))
    assert texts(split(RECORDS[::-1], mix=False)) == whole != texts(split(RECORDS, mix=False, seed=1))
    assert set(texts(split(RECORDS[:500], size=200))["test"]) < set(whole["test"])


def test_no_text_is_in_two_splits_in_any_case_or_spacing_or_source():
    splitter = split(RECORDS, mix=False)
    splitter.add("other", [record._replace(text=f" {record.text.upper()} !", group="1") for record in RECORDS])
    assert splitter.skipped == {DUPLICATE: len(RECORDS)}


def test_a_group_stays_in_one_split():
    splitter = split([record._replace(group=str(record.line // 10)) for record in RECORDS], mix=False)
    groups = [{kept.line // 10 for kept in kept_texts} for kept_texts in splitter.splits.values()]
    assert all(groups) and sum(map(len, groups)) == 300


def test_excluded_texts_are_in_no_split():
    splitter = Splitter(mix=False)
    splitter.exclude(["Text  number 7."])
    splitter.add("corpus", RECORDS[:10])
    assert splitter.skipped == {EXCLUDED: 1} and splitter.examples == {EXCLUDED: "corpus:7"}


def test_the_length_cut_counts_words_and_not_punctuation():
    records = [Record(1, "a , " * 20), Record(2, "b " * 21), Record(3, "?!")]
    assert list(split(records).examples.values()) == ["corpus:2", "corpus:3"]
    assert split(records, max_words=0).skipped == {NO_WORD: 1}


def test_no_more_is_held_than_will_be_kept():
    splitter = Splitter(size=100)

    def watched():
        for record in RECORDS:
            assert len(splitter._held) <= 100
            yield record

    splitter.add("corpus", watched())
    assert splitter.skipped[OVER_SIZE] > 2800
