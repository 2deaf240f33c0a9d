title: "Train the editor, an infiller or an attribute rewriter for spacy-smerti"
description: >
  Trains the model that fills the gaps of an exchange on your own texts, and packages the pipeline.
  Set a variable as in `spacy project run train . --vars.corpus reviews.csv`. docs/training.md is the guide.
  `spacy project run train_editor` tunes the editor on your own pairs.
  `spacy project run evaluate` compares the result with the presets and baselines: see docs/evaluation.md.
  `spacy project run train_rewriter` trains attribute_rewriter on labelled texts: see docs/training.md.
  `spacy project run compare_rewriters` compares the trained rewriters with the default, on restaurant and film reviews.

vars:
  # A config in configs/: masked_lm, transformer_small, rnn_small, transformer_paper or rnn_paper.
  infiller: "masked_lm"
  # Likewise for train_rewriter: mask_and_fill, or gru, cross_align or ctrl_gen with _small or _paper.
  rewriter: "mask_and_fill"
  # A file, a pattern such as data/*.csv, a folder of .spacy shards, or an open corpus:
  # cebab, product_reviews, sentence_polarity or headlines.
  corpus: "assets/sample.jsonl"
  # train_editor: a file with text, entity and replaced, or text, target and rewritten; the causal LM, if not the
  # default; and the adapter to start from: shipped, none or a folder.
  pairs: "assets/pairs.jsonl"
  model: ""
  start: "shipped"
  # remake_editor: CLINC150, as it is published or as a table of texts.
  requests: "assets/open/data_full.json"
  # remake_flips: the training split of the revised IMDb reviews, as it is published or as JSONL.
  revised_films: "assets/open/train_paired.tsv"
  # remake_referents: GAP's development set, as it is published or as JSONL.
  gap: "assets/open/gap-development.tsv"
  # Keeps one corpus's splits and models apart from another's, and names the package.
  name: "main"
  version: "0.1.0"
  gpu_id: -1
  seed: 0
  # Preparation. An empty value is the default, which is the paper's where it has one.
  text_field: ""
  label_field: ""
  encoding: ""
  exclude: ""
  max_words: ""
  size: ""
  # An infiller's sentiments are mixed 2:2:1. A rewriter's labels never are.
  mix: "true"
  # Training ends at whichever comes first. An empty value is the config's.
  steps: ""
  epochs: ""
  # What resume goes on from. An empty value is the latest checkpoint that is intact.
  checkpoint: ""
  # Evaluation: how many lines each test entity is put in, each at four mask rates. The paper has 100.
  lines: 4
  # compare_rewriters: its two corpora, and how many test lines of each are rewritten in each direction.
  restaurants: "cebab"
  films: "sentence_polarity"
  rewriter_lines: 50

assets:
  - dest: "assets/sample.jsonl"
    description: "Short model-written reviews with stars"
  - dest: "assets/pairs.jsonl"
    description: "Model-written exchanges"
  - dest: "assets/open/data_full.json"
    description: "CLINC150: requests to an assistant (Larson et al., 2019; CC BY 3.0)"
    url: "https://raw.githubusercontent.com/clinc/oos-eval/828f8093932c8fe6ca7936c3d2e52903b1c523de/data/data_full.json"
    extra: true
  - dest: "assets/open/gap-development.tsv"
    description: "GAP: Wikipedia paragraphs with an ambiguous pronoun (Webster et al., 2018; Apache 2.0)"
    url: "https://raw.githubusercontent.com/google-research-datasets/gap-coreference/da30315e77bfda9095cdb8b03203d58abeef90b2/gap-development.tsv"
    extra: true
  - dest: "assets/open/train_paired.tsv"
    description: "IMDb reviews that people revised (Kaushik, Hovy and Lipton, 2020; Apache 2.0)"
    url: "https://raw.githubusercontent.com/acmi-lab/counterfactually-augmented-data/52c80c5b0513c476e44d05fed25999da60c28271/sentiment/combined/paired/train_paired.tsv"
    extra: true
  - dest: "assets/open/CEBaB-v1.1.zip"
    description: "cebab: restaurant reviews (Abraham et al., 2022; CC BY 4.0)"
    url: "https://raw.githubusercontent.com/CEBaBing/CEBaB/40e68518fe66a3b5e53b52741c5b180c8a096295/CEBaB-v1.1.zip"
    checksum: "32870e9587058eb2f48dc57fe24dde29"
    extra: true
  - dest: "assets/open/product_reviews_2.zip"
    description: "product_reviews: sentences about nine products (Hu and Liu; CC BY 4.0)"
    url: "https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora/product_reviews_2.zip"
    checksum: "522134e8b91086473299c3800c4adbae"
    extra: true
  - dest: "assets/open/sentence_polarity.zip"
    description: "sentence_polarity: sentences from movie reviews (Pang and Lee; CC BY 4.0)"
    url: "https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora/sentence_polarity.zip"
    checksum: "5cdc0cae7f558040d050c90eb2b72e97"
    extra: true
  - dest: "assets/open/non_clickbait_data.gz"
    description: "headlines: news headlines (Chakraborty et al., 2016; MIT)"
    url: "https://raw.githubusercontent.com/bhargaviparanjape/clickbait/203d979a81545ae6160ff45ffdac83e74469c97a/dataset/non_clickbait_data.gz"
    checksum: "9baf9046f3f2a08e37955dc38d845b0c"
    extra: true
  - dest: "assets/open/opinion_lexicon.zip"
    description: "Opinion words, which are kept from being test entities (Hu and Liu; CC BY 4.0)"
    url: "https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora/opinion_lexicon.zip"
    checksum: "43a521f055063e001845b9d484a50173"
    extra: true

workflows:
  train:
    - prepare
    - fit
  evaluate:
    - prepare
    - baselines
    - entities
    - cases
    - compare
  train_rewriter:
    - prepare_rewriter
    - fit_rewriter
  compare_rewriters:
    - rewriter_cases
    - rewriter_report

commands:
  - name: prepare
    help: "Split the corpus into train, dev and test files"
    script:
      - >-
        python -m spacy_smerti.training prepare "${vars.corpus}" --output "corpus/${vars.name}"
        --text-field "${vars.text_field}" --label-field "${vars.label_field}" --encoding "${vars.encoding}"
        --exclude "${vars.exclude}" --max-words "${vars.max_words}" --size "${vars.size}" --mix "${vars.mix}"
        --seed "${vars.seed}"
    # The corpus may be a name or a pattern, which can't be declared as a dependency.
    no_skip: true
    outputs:
      - "corpus/${vars.name}/train.jsonl"
      - "corpus/${vars.name}/dev.jsonl"
      - "corpus/${vars.name}/test.jsonl"

  - name: fit
    help: "Train the infiller from the start. Weights from before are moved to earlier/"
    script:
      - >-
        python -m spacy_smerti.training fit "configs/${vars.infiller}.cfg" --corpus "corpus/${vars.name}"
        --output "training/${vars.name}/${vars.infiller}" --steps "${vars.steps}" --epochs "${vars.epochs}"
        --seed "${vars.seed}" --gpu-id "${vars.gpu_id}"
    deps:
      - "configs/${vars.infiller}.cfg"
      - "corpus/${vars.name}/train.jsonl"
      - "corpus/${vars.name}/dev.jsonl"
    outputs:
      - "training/${vars.name}/${vars.infiller}/model-best"

  - name: resume
    help: "Go on with an interrupted run, from its last saved weights"
    script:
      - >-
        python -m spacy_smerti.training fit "configs/${vars.infiller}.cfg" --corpus "corpus/${vars.name}"
        --output "training/${vars.name}/${vars.infiller}" --steps "${vars.steps}" --epochs "${vars.epochs}"
        --seed "${vars.seed}" --gpu-id "${vars.gpu_id}" --resume "${vars.checkpoint}"
    no_skip: true
    deps:
      - "configs/${vars.infiller}.cfg"
      - "corpus/${vars.name}/train.jsonl"
      - "corpus/${vars.name}/dev.jsonl"
    outputs:
      - "training/${vars.name}/${vars.infiller}/model-best"

  - name: package
    help: "Build a wheel of the best model, and one of spacy-smerti, which it requires"
    script:
      - >-
        python -m spacy_smerti.training package "training/${vars.name}/${vars.infiller}/model-best" --output packages
        --name "smerti_${vars.name}" --version "${vars.version}"
      - "python -m pip wheel . --no-deps --no-build-isolation --wheel-dir packages"
    no_skip: true
    deps:
      - "training/${vars.name}/${vars.infiller}/model-best"
    outputs:
      - "packages/en_smerti_${vars.name}-${vars.version}-py3-none-any.whl"

  - name: train_editor
    help: "Tune the editor on pairs. Weights from before are moved to earlier/"
    script:
      - >-
        python -m spacy_smerti.training editor "${vars.pairs}" --output "training/${vars.name}/editor"
        --model "${vars.model}" --start "${vars.start}" --encoding "${vars.encoding}" --steps "${vars.steps}"
        --epochs "${vars.epochs}" --seed "${vars.seed}" --gpu-id "${vars.gpu_id}"
    deps:
      - "${vars.pairs}"
    outputs:
      - "training/${vars.name}/editor/adapter"
      - "training/${vars.name}/editor/model-best"

  - name: resume_editor
    help: "Go on with an interrupted train_editor, from its last checkpoint"
    script:
      - >-
        python -m spacy_smerti.training editor "${vars.pairs}" --output "training/${vars.name}/editor"
        --model "${vars.model}" --start "${vars.start}" --encoding "${vars.encoding}" --steps "${vars.steps}"
        --epochs "${vars.epochs}" --seed "${vars.seed}" --gpu-id "${vars.gpu_id}" --resume
    no_skip: true

  - name: package_editor
    help: "Build a wheel of the pipeline with the tuned editor, and one of spacy-smerti, which it requires"
    script:
      - >-
        python -m spacy_smerti.training package "training/${vars.name}/editor/model-best" --output packages
        --name "smerti_editor_${vars.name}" --version "${vars.version}"
      - "python -m pip wheel . --no-deps --no-build-isolation --wheel-dir packages"
    no_skip: true
    deps:
      - "training/${vars.name}/editor/model-best"
    outputs:
      - "packages/en_smerti_editor_${vars.name}-${vars.version}-py3-none-any.whl"

  - name: remake_editor
    help: "Train the shipped adapter anew on editor/cases, after `spacy project assets --extra`"
    script:
      - >-
        python -m spacy_smerti.training editor editor/cases --output training/shipped/editor --start none --epochs 1
        --requests "${vars.requests}" --steps "${vars.steps}" --seed "${vars.seed}" --gpu-id "${vars.gpu_id}"
    no_skip: true
    outputs:
      - "training/shipped/editor/adapter"

  - name: remake_flips
    help: "Train the shipped adapter for reviews anew on editor/flips, after `spacy project assets --extra`"
    script:
      - >-
        python -m spacy_smerti.training editor editor/flips --output training/shipped/flips --epochs 1 --rate 7e-4
        --start spacy_smerti/tasks/exchange --films "${vars.revised_films}" --steps "${vars.steps}"
        --seed "${vars.seed}" --gpu-id "${vars.gpu_id}"
    no_skip: true
    outputs:
      - "training/shipped/flips/adapter"

  - name: remake_referents
    help: "Train the adapter that says whom a word means anew, after `spacy project assets --extra`"
    script:
      - >-
        python referents/train.py "${vars.gap}" --output training/shipped/referents --steps "${vars.steps}"
        --seed "${vars.seed}" --gpu-id "${vars.gpu_id}"
    no_skip: true
    outputs:
      - "training/shipped/referents/adapter"

  - name: wheelhouse
    help: "Add a wheel of every dependency to packages/, to install from where there is no network"
    script:
      - "python -m spacy_smerti.training wheelhouse --output packages"

  - name: baselines
    help: "Fit NWN-STEM, GWN-STEM and W2V-STEM on each data set of the training split"
    script:
      - >-
        python -m spacy_smerti.cli baselines "corpus/${vars.name}/train.jsonl"
        --output "training/${vars.name}/baselines" --seed "${vars.seed}"
    deps:
      - "corpus/${vars.name}/train.jsonl"
    outputs:
      - "training/${vars.name}/baselines"

  - name: entities
    help: "Pick test entities from the test split. The file may be edited, and is never overwritten"
    script:
      - >-
        python -m spacy_smerti.cli entities "corpus/${vars.name}/test.jsonl"
        --output "corpus/${vars.name}/entities.csv"
    deps:
      - "corpus/${vars.name}/test.jsonl"
    outputs:
      - "corpus/${vars.name}/entities.csv"

  - name: cases
    help: "Draw lines of the test split for each entity"
    script:
      - >-
        python -m spacy_smerti.cli cases "corpus/${vars.name}/test.jsonl" --entities "corpus/${vars.name}/entities.csv"
        --output "corpus/${vars.name}/cases.jsonl" --lines "${vars.lines}" --seed "${vars.seed}"
    deps:
      - "corpus/${vars.name}/test.jsonl"
      - "corpus/${vars.name}/entities.csv"
    outputs:
      - "corpus/${vars.name}/cases.jsonl"

  - name: compare
    help: "Compare the presets, the baselines and every trained model. Finished systems are not redone"
    script:
      - >-
        python -m spacy_smerti.cli evaluate --cases "corpus/${vars.name}/cases.jsonl"
        --system default --system fast --system paper --systems-in "training/${vars.name}"
        --output "training/${vars.name}/evaluation" --seed "${vars.seed}" --gpu-id "${vars.gpu_id}"
    # Which models have been trained can't be declared as a dependency.
    no_skip: true
    deps:
      - "corpus/${vars.name}/cases.jsonl"
    outputs:
      - "training/${vars.name}/evaluation/report.html"
      - "training/${vars.name}/evaluation/results.json"

  - name: prepare_rewriter
    help: "Split the corpus's labelled texts into train, dev and test files for a rewriter"
    script:
      - >-
        python -m spacy_smerti.training prepare "${vars.corpus}" --attribute --output "corpus/${vars.name}/rewriter"
        --text-field "${vars.text_field}" --label-field "${vars.label_field}" --encoding "${vars.encoding}"
        --exclude "${vars.exclude}" --max-words "${vars.max_words}" --size "${vars.size}" --seed "${vars.seed}"
    no_skip: true
    outputs:
      - "corpus/${vars.name}/rewriter/train.jsonl"
      - "corpus/${vars.name}/rewriter/dev.jsonl"
      - "corpus/${vars.name}/rewriter/test.jsonl"

  - name: fit_rewriter
    help: "Train the rewriter from the start. Weights from before are moved to earlier/"
    script:
      - >-
        python -m spacy_smerti.training fit "configs/${vars.rewriter}.cfg" --corpus "corpus/${vars.name}/rewriter"
        --output "training/${vars.name}/rewriters/${vars.rewriter}" --steps "${vars.steps}" --epochs "${vars.epochs}"
        --seed "${vars.seed}" --gpu-id "${vars.gpu_id}"
    deps:
      - "configs/${vars.rewriter}.cfg"
      - "corpus/${vars.name}/rewriter/train.jsonl"
      - "corpus/${vars.name}/rewriter/dev.jsonl"
    outputs:
      - "training/${vars.name}/rewriters/${vars.rewriter}/model-best"

  - name: resume_rewriter
    help: "Go on with a rewriter's interrupted run, from its last saved weights"
    script:
      - >-
        python -m spacy_smerti.training fit "configs/${vars.rewriter}.cfg" --corpus "corpus/${vars.name}/rewriter"
        --output "training/${vars.name}/rewriters/${vars.rewriter}" --steps "${vars.steps}" --epochs "${vars.epochs}"
        --seed "${vars.seed}" --gpu-id "${vars.gpu_id}" --resume "${vars.checkpoint}"
    no_skip: true
    deps:
      - "configs/${vars.rewriter}.cfg"
      - "corpus/${vars.name}/rewriter/train.jsonl"
      - "corpus/${vars.name}/rewriter/dev.jsonl"
    outputs:
      - "training/${vars.name}/rewriters/${vars.rewriter}/model-best"

  - name: package_rewriter
    help: "Build a wheel of the best rewriter, and one of spacy-smerti, which it requires"
    script:
      - >-
        python -m spacy_smerti.training package "training/${vars.name}/rewriters/${vars.rewriter}/model-best"
        --output packages --name "smerti_rewriter_${vars.name}" --version "${vars.version}"
      - "python -m pip wheel . --no-deps --no-build-isolation --wheel-dir packages"
    no_skip: true
    deps:
      - "training/${vars.name}/rewriters/${vars.rewriter}/model-best"
    outputs:
      - "packages/en_smerti_rewriter_${vars.name}-${vars.version}-py3-none-any.whl"

  - name: evaluate_rewriter
    help: "Compare the default rewriter and every trained one on the test split, judged by a model of the train split"
    script:
      - >-
        python -m spacy_smerti.cli evaluate --cases "corpus/${vars.name}/rewriter/test.jsonl"
        --attribute-judge "corpus/${vars.name}/rewriter/train.jsonl" --system default
        --systems-in "training/${vars.name}" --output "training/${vars.name}/rewriters/evaluation"
        --seed "${vars.seed}" --gpu-id "${vars.gpu_id}"
    no_skip: true
    deps:
      - "corpus/${vars.name}/rewriter/train.jsonl"
      - "corpus/${vars.name}/rewriter/test.jsonl"
    outputs:
      - "training/${vars.name}/rewriters/evaluation/report.html"
      - "training/${vars.name}/rewriters/evaluation/results.json"

  - name: rewriter_cases
    help: "Draw positive and negative test lines of restaurant and film reviews, and gather their training lines"
    script:
      - >-
        python -m spacy_smerti.training cases "restaurants=${vars.restaurants}" "films=${vars.films}"
        --output corpus/rewriter-comparison --lines "${vars.rewriter_lines}" --seed "${vars.seed}"
    no_skip: true
    outputs:
      - "corpus/rewriter-comparison/cases.jsonl"
      - "corpus/rewriter-comparison/judge.jsonl"

  - name: rewriter_report
    help: "Compare the default rewriter and those trained under any name on these lines. Finished systems are not redone"
    script:
      - >-
        python -m spacy_smerti.cli evaluate --cases corpus/rewriter-comparison/cases.jsonl
        --attribute-judge corpus/rewriter-comparison/judge.jsonl --system default --systems-in training --decoders
        --output training/rewriter-comparison --samples 12 --seed "${vars.seed}" --gpu-id "${vars.gpu_id}"
    no_skip: true
    deps:
      - "corpus/rewriter-comparison/cases.jsonl"
      - "corpus/rewriter-comparison/judge.jsonl"
    outputs:
      - "training/rewriter-comparison/report.html"
      - "training/rewriter-comparison/results.json"
