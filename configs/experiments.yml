# The papers' tables, for `spacy-admul experiment`. docs/experiments.md explains the keys.
# A key with a dot changes the config. A row's keys override its table's, and those the file's.

config: paper.cfg
epochs: 5

cpu:
  initialize.components.admul.encoder: sentence-transformers/all-MiniLM-L6-v2
  initialize.components.admul.encoder_config: {attention_probs_dropout_prob: 0.0}
  components.admul.model.freeze_embeddings: true

anchors:
  # The paper's settings for the three sets of verbs.
  - &verbs
    paths.senses: corpus/auxiliary/senses_over_8.spacy
    components.admul.model.loss.metaphor_class: 1.0
  - &vua-verb
    <<: *verbs
    paths.train: corpus/vua/verb_published_train.spacy
    paths.dev: corpus/vua/verb_published_dev.spacy
    tests: {VUA Verb: corpus/vua/verb_published_test.spacy}
    training.optimizer.learn_rate: 3.0e-5
  - &one-pass
    initialize.components.admul.pair: null
    corpora.train.by_target: false
    training.batcher.size: 32
  - &small-encoder
    epochs: 3
    warmup: 0.1
    training.optimizer.learn_rate: &decay
      "@schedules": warmup_linear.v1
      initial_rate: 1.5e-4
      total_steps: ${training.max_steps}
  # For the folds: sixteen labelled sentences and two of SemCor's.
  - &few-senses
    <<: *one-pass
    corpora.train.sources.metaphors.share: 8
    training.batcher.size: 18
  - &roberta
    <<: *few-senses
    initialize.components.admul.encoder: FacebookAI/roberta-base
    initialize.components.admul.lora: {rank: 16, alpha: 32, first_layer: 4}
    warmup: 0.1
    training.optimizer.learn_rate: {<<: *decay, initial_rate: 6.0e-4}
  - &from-vua
    <<: *few-senses
    initialize.components.admul.encoder: null
    initialize.components.admul.lora: null
    warmup: 0.1
  - &from-fast
    <<: *from-vua
    components.admul.weights: fast
    training.optimizer.learn_rate: {<<: *decay, initial_rate: 1.0e-4}
  - &from-accurate
    <<: *from-vua
    components.admul.weights: accurate
    training.optimizer.learn_rate: {<<: *decay, initial_rate: 3.0e-4}
  - &ets
    config: ets.cfg
    choose_epoch: false
    cpu: {training.optimizer.learn_rate.max_rate: 1.5e-4}
  # At the cpu size, the search is MiniLM's. BERT gets a setting from the middle of the paper's.
  - &bert
    initialize.components.admul.encoder: google-bert/bert-base-uncased
    training.optimizer.learn_rate.max_rate: 3.0e-5
    best_of: null
    epochs: 3
  - &auxiliary
    corpora.train.sources.auxiliary.share: 1
    initialize.components.admul.projection: 256

tables:
  ablation:
    title: AdMul's ablation on VUA Verb
    <<: *vua-verb
    notes:
      cpu: >-
        At this size the discriminators don't help: leaving out either or both changes F1 by less
        than seeds do. Leaving out basic senses costs about as much as seeds differ, and nothing on
        dev, so these runs don't show that they help either. That doesn't settle it for the paper's
        larger encoder.
    seeds: [0, 1, 2]
    cpu: {<<: [*one-pass, *small-encoder]}
    rows:
      AdMul:
        published: {VUA Verb: {precision: 78.5, recall: 78.1, f1: 78.3, accuracy: 87.0}}
      No global discriminator:
        published: {VUA Verb: 76.2}
        components.admul.model.loss.global_discriminator: 0.0
      No local discriminators:
        published: {VUA Verb: 76.0}
        components.admul.model.loss.local_discriminators: 0.0
      No discriminators:
        published: {VUA Verb: 76.0}
        components.admul.model.loss.global_discriminator: 0.0
        components.admul.model.loss.local_discriminators: 0.0
      No basic senses:
        published: {VUA Verb: 74.6}
        corpora.train.sources.senses.share: 0
        # Half the batch, so that each step has as many metaphor labels as in the other rows.
        paper: {training.batcher.size: 32}
        cpu: {training.batcher.size: 16}

  moh-x:
    title: MOH-X, ten folds
    notes:
      cpu: >-
        The paper's F1 belongs beside the column by its rule. roberta-base stays well below it.
        Starting from `accurate`, which brings both a larger encoder and VUA, passes it by too little
        to count as better: a fold has about 65 sentences, hence the spread. With the epoch chosen on
        dev, it stays below.
    <<: *verbs
    paths.train: corpus/mohx.spacy
    folds: {MOH-X: 10}
    training.batcher.size: 32
    training.optimizer.learn_rate: 2.0e-5
    cpu: *roberta
    rows:
      AdMul:
        published: {MOH-X: {precision: 87.4, recall: 88.8, f1: 87.9, accuracy: 88.0}}
      From our VUA weights, accurate: *from-accurate

  trofi:
    title: TroFi, ten folds
    notes:
      cpu: >-
        No row passes the paper's F1. On dev, four epochs of roberta-base are no better than two, and
        on its five folds `accurate` is no better than either. The paper's rule picks among ten
        epochs, which alone raises a score, and its code trains on one more fold.
    <<: *verbs
    paths.train: corpus/trofi.spacy
    folds: {TroFi: 10}
    epochs: 10
    training.optimizer.learn_rate: 1.0e-5
    cpu: {<<: *roberta, epochs: 2, components.admul.model.loss.metaphor_class: 1.5}
    rows:
      AdMul:
        published: {TroFi: {precision: 70.5, recall: 79.8, f1: 74.7, accuracy: 76.5}}
        cpu: {vary: {epochs: [2, 4]}}
      From our VUA weights, fast: *from-fast
      From our VUA weights, accurate:
        <<: *from-accurate
        cpu:
          epochs: 1
          first_folds: 5
          training.optimizer.learn_rate: {<<: *decay, initial_rate: 5.0e-4}

  ets-search:
    title: ETS's search over batch size and epochs
    <<: *ets
    folds: {AllPOS train: 5}
    rows:
      Baseline:
        vary: {training.batcher.size: [16, 32, 64], epochs: [2, 3, 4, 5]}
        cpu: {first_folds: 1, vary: {training.batcher.size: [16, 32], epochs: [1, 2]}}

  ets:
    title: ETS's system on the shared task
    notes:
      cpu: >-
        One seed each, so a gap of half a point means nothing. The idiom task gains about as much over
        BERT's baseline as in the paper, though both rows are lower: BERT's word embeddings are frozen
        here, and its settings weren't searched. Compare the LCC rows with MiniLM's baseline. The
        auxiliary tasks also add the projection.
    <<: *ets
    best_of: ets-search
    submission: true
    tests:
      AllPOS: corpus/vua/shared_allpos_test.spacy
      Verbs: corpus/vua/shared_verbs_test.spacy
    rows:
      Baseline:
        published: {AllPOS: 71.8, Verbs: 75.6}
        cpu: *bert
      Idiom task:
        <<: *auxiliary
        published: {AllPOS: 73.4, Verbs: 77.5}
        paths.auxiliary: corpus/auxiliary/idioms.spacy
        cpu: *bert
      Baseline on a small encoder:
        initialize.components.admul.encoder: sentence-transformers/all-MiniLM-L6-v2
        training.optimizer.learn_rate.max_rate: 1.5e-4
      LCC as a task (the paper has TOEFL):
        <<: *auxiliary
        published: {AllPOS: 71.5, Verbs: 76.2}
        paths.auxiliary: corpus/auxiliary/lcc.spacy
      Merged with LCC (the paper has TOEFL):
        published: {AllPOS: 70.1, Verbs: 74.0}
        corpora.train.sources.metaphors.path:
          [corpus/vua/shared_allpos_train.spacy, corpus/auxiliary/lcc.spacy]

  recipe:
    title: ETS's idiom task in our own recipe, on dev
    notes:
      cpu: >-
        The gain is smaller than the spread of our recipe's seeds, and each step reads more text, so
        the default has no idiom task. With a larger encoder, the gain may be nearer BERT's above.
    config: admul.cfg
    steps: 900
    choose_epoch: false
    seeds: [0, 1, 2]
    tests: {VUA dev: corpus/vua/dev.spacy}
    cpu: {training.optimizer.learn_rate.initial_rate: 1.5e-4}
    rows:
      Our recipe: {}
      With the idiom task and no discriminators:
        corpora.train.sources.idioms: {path: corpus/auxiliary/idioms.spacy, share: 3}
        components.admul.model.loss.tasks.idiom: 0.1
        # It labels function words, by which they could tell the tasks apart.
        components.admul.model.loss.global_discriminator: 0.0
        components.admul.model.loss.local_discriminators: 0.0
        # Nine more sentences, so that each step has as many of the other two tasks'.
        training.batcher.size: 42

  forms:
    title: The pair form against one pass, on VUA Verb
    <<: *vua-verb
    notes:
      cpu: >-
        The rows take about as many steps. One pass learns sooner; after one epoch of a small
        encoder, that doesn't say which form ends higher.
    cpu: {<<: *small-encoder, epochs: 1}
    rows:
      Pair form: {published: {VUA Verb: 78.3}}
      Pair form with the occurrence marked: {initialize.components.admul.pair: {marked: true}}
      One pass: *one-pass

  training-speed:
    title: The pair form against one pass, in training speed on VUA All
    notes:
      cpu: >-
        Neither form pads much, since sequences are packed into rows. So the ratio stays near the
        number of targets in a sentence, and is somewhat higher because long sentences hold more.
    steps: 100
    choose_epoch: false
    warmup: 0.1
    rows:
      Pair form: {}
      One pass: *one-pass

  sweeps:
    title: The weights of the auxiliary losses, on VUA Verb
    <<: *vua-verb
    notes:
      cpu: One seed each. The ablation's seeds differ about as much, so no weight is shown to be better.
    plot: true
    cpu: {<<: [*one-pass, *small-encoder], epochs: 1}
    rows:
      α, basic senses:
        vary: {components.admul.model.loss.tasks.sense: [0.05, 0.1, 0.2, 0.5]}
        cpu: {vary: {components.admul.model.loss.tasks.sense: [0.05, 0.2, 0.5]}}
      β, the global discriminator:
        vary: {components.admul.model.loss.global_discriminator: [0.05, 0.1, 0.2, 0.5]}
        cpu: {vary: {components.admul.model.loss.global_discriminator: [0.05, 0.1, 0.5]}}
      γ, the local discriminators:
        vary: {components.admul.model.loss.local_discriminators: [0.05, 0.1, 0.2, 0.5]}
        cpu: {vary: {components.admul.model.loss.local_discriminators: [0.05, 0.1, 0.5]}}

  vua-all:
    title: VUA All, by word class and genre, and zero-shot from it
    notes:
      cpu: >-
        The [model cards](models.md) have the same breakdowns for the shipped weights, which score
        higher.
    epochs: 8
    warmup: 0.25
    tests:
      VUA All: corpus/vua/all_published_test.spacy
      MOH-X: corpus/mohx.spacy
      TroFi: corpus/trofi.spacy
    cpu: {<<: [*one-pass, *small-encoder]}
    rows:
      AdMul:
        published:
          VUA All: {precision: 78.4, recall: 79.5, f1: 79.0, accuracy: 94.7}
          "VUA All: VERB": 77.6
          "VUA All: ADJ": 69.5
          "VUA All: ADV": 73.7
          "VUA All: NOUN": 73.5
          "VUA All: academic": 83.7
          "VUA All: conversation": 70.1
          "VUA All: fiction": 77.9
          "VUA All: news": 78.7
          MOH-X: 83.8
          TroFi: 64.7
