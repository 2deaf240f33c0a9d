from pathlib import Path

from setuptools import find_packages, setup

setup(
    name="spacy-smerti",
    version="0.1.0",
    description="Semantic text exchange for spaCy: swap an entity and rewrite the words that depended on it",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.11",
    packages=find_packages(include=["spacy_smerti", "spacy_smerti.*"]),
    package_data={"": ["py.typed", "*.txt", "*.html", "*.css", "*.js"]},
    install_requires=[
        "spacy>=3.8,<4",
        "spacy-transformers>=2.0.3,<3",
        "transformers>=5,<6",
        "torch>=2.4",
        "better-profanity>=0.7,<1",
        "filelock>=3.12",
        "lemminflect>=0.2.3,<1",
        "vaderSentiment>=3.3,<4",
        "wordfreq>=3,<4",
        "openpyxl>=3.1,<4",
        "sacrebleu>=2.3,<3",
        "scikit-learn>=1.4,<2",
        "safetensors>=0.4",
        "tqdm>=4.60",
    ],
    extras_require={
        "baselines": ["gensim>=4.4,<5", "nltk>=3.9,<4"],
        "gpu": ["cupy-cuda13x"],
        "ray": ["ray[data]>=2.50,<3"],
        "dev": ["build", "hypothesis", "mypy", "pytest", "ruff"],
    },
    entry_points={
        "console_scripts": ["smerti = spacy_smerti.cli:main"],
        "spacy_factories": [
            "entity_replacer = spacy_smerti.pipeline.exchange:make_entity_replacer",
            "similarity_masker = spacy_smerti.pipeline.exchange:make_similarity_masker",
            "infiller = spacy_smerti.pipeline.exchange:make_infiller",
            "smerti = spacy_smerti.pipeline.exchange:make_smerti",
            "attribute_rewriter = spacy_smerti.pipeline.attribute_rewriter:make_attribute_rewriter",
            "nwn_stem = spacy_smerti.pipeline.baselines:make_nwn_stem",
            "gwn_stem = spacy_smerti.pipeline.baselines:make_gwn_stem",
            "w2v_stem = spacy_smerti.pipeline.baselines:make_w2v_stem",
        ],
        "spacy_architectures": [
            "spacy-smerti.SentenceEncoder.v1 = spacy_smerti.models.architectures:build_sentence_encoder",
            "spacy-smerti.MaskedLM.v1 = spacy_smerti.models.architectures:build_masked_lm",
            "spacy-smerti.Transformer.v1 = spacy_smerti.models.seq2seq.architectures:build_transformer",
            "spacy-smerti.RNN.v1 = spacy_smerti.models.seq2seq.architectures:build_rnn",
            "spacy-smerti.MaskAndFill.v1 = spacy_smerti.models.architectures:build_mask_and_fill",
            "spacy-smerti.ContentGRU.v1 = spacy_smerti.models.gru.architectures:build_content_gru",
        ],
        "spacy_augmenters": ["spacy-smerti.Augmenter.v1 = spacy_smerti.training.augmenter:make_augmenter"],
        "spacy_callbacks": ["spacy-smerti.Progress.v1 = spacy_smerti.training.schedules:make_progress"],
        "thinc_schedules": [
            "spacy-smerti.Noam.v1 = spacy_smerti.training.schedules:noam",
            "spacy-smerti.Resumed.v1 = spacy_smerti.training.schedules:resumed",
        ],
        "spacy_scorers": ["spacy-smerti.ExchangeScorer.v1 = spacy_smerti.evaluation.scorer:make_scorer"],
        "spacy_readers": [
            "spacy-smerti.Corpus.v1 = spacy_smerti.training.reader:make_reader",
            "spacy-smerti.LabelledCorpus.v1 = spacy_smerti.training.reader:make_labelled_reader",
        ],
    },
)
