title: spacy-scripts
description: Train a script model on your own text, and reproduce the published figures.

vars:
  corpus: assets/sample
  config: configs/default.cfg
  host: en_core_web_sm
  word_vectors: "null"
  epochs: 4
  gpu_id: -1
  n_process: -1
  ray_address: ""
  parsed: corpus/parsed
  stories: corpus/stories
  output: training
  metrics: metrics
  gold: assets/gold
  answers: assets/answers
  commonsense: assets/commonsense
  weights: bundled
  baselines: all
  implicit_config: configs/implicit/default.cfg
  implicit_train: assets/gold/gum/train
  implicit_dev: assets/gold/gum/dev
  implicit_test: assets/gold/gum/test
  implicit_types: Implicit
  implicit_corpus: "null"
  teacher: "null"
  cache: corpus/cache
  data: spacy_scripts/data

assets:
  - dest: assets/downloads/gum.tar.gz
    extra: true
    url: https://codeload.github.com/amir-zeldes/gum/tar.gz/72ce5ac
    description: >-
      GUM (Zeldes 2017), with OntoGUM (Zhu, Pradhan and Zeldes 2021) and GDTB (Liu et al. 2024).
      Annotations CC BY 4.0; the texts of some genres are non-commercial.
  - dest: assets/downloads/litbank.tar.gz
    extra: true
    url: https://codeload.github.com/dbamman/litbank/tar.gz/3e50db0
    description: LitBank (Bamman, Lewke and Mansoor 2020; Sims, Park and Bamman 2019). CC BY 4.0.
  - dest: assets/downloads/copa.tar.gz
    extra: true
    url: https://raw.githubusercontent.com/asgordon/asgordon.github.io/9af88e4/downloads/COPA-resources.tgz
    description: COPA (Roemmele, Bejan and Gordon 2011). BSD 2-Clause.
  - dest: assets/downloads/hard_sim_dataset_test_final.txt
    extra: true
    url: https://raw.githubusercontent.com/StonyBrookNLP/event-tensors/43c545c/data/hard_sim_dataset_test_final.txt
    description: Hard similarity (Weber, Balasubramanian and Chambers 2018). Apache 2.0.

workflows:
  train: [parse, extract, fit, check]
  evaluate: [evaluate-annotations, evaluate-implicit, evaluate-scripts]
  # Remake the bundled weights in place. Later steps use the weights of earlier ones.
  bundle:
    - bundle-encoder
    - bundle-resolver
    - bundle-coreference
    - bundle-connectives
    - bundle-connectives-encoder
    - bundle-triggers
    - bundle-causes
    - bundle-incident-links
    - parse
    - extract
    - bundle-scripts
    - bundle-commonsense
    - bundle-implicit
    - bundle-implicit-encoder

commands:
  - name: parse
    help: Parse the corpus into shards. A rerun skips the finished ones.
    script:
      - >-
        python -m spacy_scripts parse "${vars.corpus}" --output "${vars.parsed}"
        --model "${vars.host}" --n-process ${vars.n_process} --gpu-id ${vars.gpu_id}
        --ray-address "${vars.ray_address}"

  - name: extract
    help: Extract events, chains and relations, and split them by work.
    script:
      - >-
        python -m spacy_scripts extract "${vars.parsed}" --output "${vars.stories}"
        --n-process ${vars.n_process} --ray-address "${vars.ray_address}"

  - name: fit
    help: Train a script model, and save it with its host pipeline as model-best.
    script:
      - >-
        python -m spacy_scripts train "${vars.config}" "${vars.stories}" --output "${vars.output}"
        --epochs ${vars.epochs} --gpu-id ${vars.gpu_id} --paths.host "${vars.host}"
        --paths.word_vectors "${vars.word_vectors}"

  - name: check
    help: Score the trained model on narrative cloze, beside simple baselines.
    script:
      - >-
        python -m spacy_scripts evaluate scripts --stories "${vars.stories}" --experiments cloze
        --weights "${vars.output}/model-best" --baselines random,overlap,ppmi
        --gpu-id ${vars.gpu_id} --output "${vars.metrics}/cloze"

  - name: gold
    help: Lay out the labelled sets that `spacy project assets --extra` fetched.
    script:
      - python -m spacy_scripts arrange-gold assets/downloads --output "${vars.gold}"

  - name: evaluate-annotations
    help: Score events, coreference, explicit relations and causes on the labelled sets.
    script:
      - >-
        python -m spacy_scripts evaluate events --conllu "${vars.gold}/gum/test/dep"
        --litbank "${vars.gold}/litbank/events" --model "${vars.host}"
        --output "${vars.metrics}/events.json"
      - >-
        python -m spacy_scripts evaluate coreference --conll "${vars.gold}/gum/test/coref/conll"
        --litbank "${vars.gold}/litbank/coref" --model "${vars.host}"
        --output "${vars.metrics}/coreference.json"
      - >-
        python -m spacy_scripts evaluate discourse "${vars.gold}/gum/test" --model "${vars.host}"
        --output "${vars.metrics}/discourse.json"
      - >-
        python -m spacy_scripts evaluate characters --answers "${vars.answers}"
        --litbank "${vars.gold}/litbank/coref" --model "${vars.host}"
        --output "${vars.metrics}/characters.json"
      - >-
        python -m spacy_scripts evaluate incidents --answers "${vars.answers}"
        --litbank "${vars.gold}/litbank/events" --model "${vars.host}"
        --output "${vars.metrics}/incidents.json"
      - >-
        python -m spacy_scripts evaluate causes "${vars.answers}" --model "${vars.host}"
        --output "${vars.metrics}/causes.json"

  - name: evaluate-implicit
    help: Score the bundled classifier of implicit relations, and all relations from raw text.
    script:
      - >-
        python -m spacy_scripts evaluate implicit "${vars.gold}/gum/test" --model "${vars.host}"
        --output "${vars.metrics}/implicit.json"

  - name: evaluate-scripts
    help: Run every script learning experiment, on the stories that `extract` wrote.
    script:
      - >-
        python -m spacy_scripts evaluate scripts --stories "${vars.stories}"
        --weights "${vars.weights}" --baselines "${vars.baselines}" --experiments all --worlds
        --copa "${vars.gold}/copa/copa-dev.xml"
        --hard-similarity "${vars.gold}/hard_similarity/hard_sim_dataset_test_final.txt"
        --model "${vars.host}" --gpu-id ${vars.gpu_id} --output "${vars.metrics}/scripts"

  - name: train-coreference
    help: Train the built-in resolver on LitBank and OntoGUM. It needs en_core_web_lg.
    script:
      - >-
        python -m spacy_scripts train-coreference --output "${vars.output}/coreference"
        --litbank "${vars.gold}/litbank/coref" --conll "${vars.gold}/gum/train/coref/conll"
        --word-vectors en_core_web_lg

  - name: train-connectives
    help: Train the connective classifier on GUM's discourse relations.
    script:
      - >-
        python -m spacy_scripts train-connectives "${vars.gold}/gum/train"
        --output "${vars.output}/connectives.safetensors"

  - name: train-implicit
    help: Train a classifier of implicit relations on PDTB, DISRPT or CoNLL-2016 files, and score it.
    script:
      - >-
        python -m spacy_scripts train-implicit "${vars.implicit_config}" "${vars.implicit_train}"
        --dev "${vars.implicit_dev}" --output "${vars.output}/implicit"
        --types "${vars.implicit_types}" --corpus "${vars.implicit_corpus}"
        --teacher "${vars.teacher}" --word-vectors "${vars.word_vectors}" --model "${vars.host}"
        --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_scripts evaluate implicit "${vars.implicit_test}"
        --weights "${vars.output}/implicit" --types "${vars.implicit_types}"
        --model "${vars.host}" --gpu-id ${vars.gpu_id}
        --output "${vars.metrics}/implicit-trained.json"

  - name: bundle-encoder
    help: Remake the bundled encoder. Every head on it must then be remade too.
    script:
      - >-
        python -m spacy_scripts train-encoder configs/encoder.cfg --output "${vars.output}/encoder"
        --model "${vars.host}" --gpu-id ${vars.gpu_id} --paths.gold "${vars.gold}"
        --paths.answers "${vars.answers}" --paths.commonsense "${vars.commonsense}"
      - >-
        python -m spacy_scripts export-weights "${vars.output}/encoder/encoder.safetensors"
        --output "${vars.data}/encoder"

  - name: bundle-resolver
    help: Remake the light mention ranker. It needs en_core_web_lg.
    script:
      - >-
        python -m spacy_scripts train configs/resolver.cfg --output "${vars.output}/resolver"
        --paths.gold "${vars.gold}"
      - >-
        python -m spacy_scripts export-weights "${vars.output}/resolver/model-best"
        --output "${vars.data}/coreference"

  - name: bundle-connectives
    help: Remake the light connective classifier.
    script:
      - >-
        python -m spacy_scripts train configs/connectives.cfg --output "${vars.output}/connectives"
        --paths.gold "${vars.gold}"
      - >-
        python -m spacy_scripts export-weights "${vars.output}/connectives/model-best"
        --output "${vars.data}/discourse"

  - name: bundle-connectives-encoder
    help: Remake the connective classifier that reads the encoder.
    script:
      - >-
        python -m spacy_scripts train configs/connectives_encoder.cfg --output "${vars.output}/connectives_encoder"
        --paths.gold "${vars.gold}" --paths.cache "${vars.cache}"
      - >-
        python -m spacy_scripts export-weights "${vars.output}/connectives_encoder/model-best"
        --output "${vars.data}/heads"

  - name: bundle-triggers
    help: Remake the head that finds triggers and whether they happened.
    script:
      - >-
        python -m spacy_scripts train configs/triggers.cfg --output "${vars.output}/triggers"
        --paths.gold "${vars.gold}" --paths.answers "${vars.answers}" --paths.cache "${vars.cache}"
      - >-
        python -m spacy_scripts export-weights "${vars.output}/triggers/model-best"
        --output "${vars.data}/heads"

  - name: bundle-causes
    help: Remake the cause tagger.
    script:
      - >-
        python -m spacy_scripts train configs/causes.cfg --output "${vars.output}/causes"
        --paths.gold "${vars.gold}" --paths.answers "${vars.answers}" --paths.cache "${vars.cache}"
      - >-
        python -m spacy_scripts export-weights "${vars.output}/causes/model-best"
        --output "${vars.data}/heads"

  - name: bundle-incident-links
    help: Remake the head that joins an incident's mentions.
    script:
      - >-
        python -m spacy_scripts train configs/incident_links.cfg --output "${vars.output}/incident_links"
        --paths.gold "${vars.gold}" --paths.answers "${vars.answers}" --paths.cache "${vars.cache}"
      - >-
        python -m spacy_scripts export-weights "${vars.output}/incident_links/model-best"
        --output "${vars.data}/heads"

  - name: bundle-coreference
    help: Remake the mention ranker that reads the encoder.
    script:
      - >-
        python -m spacy_scripts train configs/coreference.cfg --output "${vars.output}/coreference"
        --paths.gold "${vars.gold}" --paths.answers "${vars.answers}" --paths.cache "${vars.cache}"
      - >-
        python -m spacy_scripts export-weights "${vars.output}/coreference/model-best"
        --output "${vars.data}/heads"

  - name: bundle-scripts
    help: Remake the script model, from the corpus that its model card lists. It needs en_core_web_lg.
    script:
      - >-
        python -m spacy_scripts train configs/default.cfg "${vars.stories}"
        --output "${vars.output}/scripts" --gpu-id ${vars.gpu_id} --paths.word_vectors en_core_web_lg
      - >-
        python -m spacy_scripts export-weights "${vars.output}/scripts/model-best"
        --output "${vars.data}/scripts"

  - name: bundle-commonsense
    help: Remake the commonsense parts of the script model. The bundled ones had a sample of the corpus.
    script:
      - >-
        python -m spacy_scripts train-commonsense configs/commonsense.cfg --model "${vars.host}"
        --output "${vars.output}/commonsense" --paths.stories "${vars.stories}"
        --paths.commonsense "${vars.commonsense}"
      - >-
        python -m spacy_scripts export-weights "${vars.output}/commonsense/commonsense.safetensors"
        --output "${vars.data}/scripts"

  - name: bundle-implicit
    help: Remake the accurate classifier of implicit relations, and the light one that it teaches.
    script:
      - >-
        python -m spacy_scripts train-implicit configs/implicit/accurate.cfg "${vars.gold}/gum/train"
        --dev "${vars.gold}/gum/dev" --output "${vars.output}/accurate" --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_scripts export-weights "${vars.output}/accurate"
        --output "${vars.data}/implicit" --name accurate.safetensors
      - >-
        python -m spacy_scripts train-implicit configs/implicit/default.cfg "${vars.gold}/gum/train"
        --dev "${vars.gold}/gum/dev" --output "${vars.output}/light" --gpu-id ${vars.gpu_id}
        --corpus "${vars.parsed}" --mine-words 8000000 --teacher accurate
        --word-vectors en_core_web_lg
      - >-
        python -m spacy_scripts export-weights "${vars.output}/light"
        --output "${vars.data}/implicit" --name bundled.safetensors

  - name: bundle-implicit-encoder
    help: Remake the default classifier of implicit relations. Its own examples count three times.
    script:
      - >-
        python -m spacy_scripts train-implicit configs/implicit/encoder.cfg "${vars.gold}/gum/train"
        "${vars.data}/implicit/examples.tsv" "${vars.data}/implicit/examples.tsv"
        "${vars.data}/implicit/examples.tsv" --dev "${vars.gold}/gum/dev" --cache "${vars.cache}"
        --output "${vars.output}/implicit_encoder"
      - >-
        python -m spacy_scripts export-weights "${vars.output}/implicit_encoder"
        --output "${vars.data}/implicit" --name encoder.safetensors
