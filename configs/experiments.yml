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
  # The loss, the clipping and the stream of the shipped recipes, in place of the paper's.
  - &our-recipe
    components.admul.model.loss.as_published: false
    corpora.train.separate_seeds: false
    training.optimizer.grad_clip: 1.0
  - &small-encoder
    <<: *our-recipe
    epochs: 3
    warmup: 0.1
    training.optimizer.learn_rate: &decay
      "@schedules": warmup_linear.v1
      initial_rate: 1.5e-4
      total_steps: ${training.max_steps}
  - &no-discriminators
    components.admul.model.loss.global_discriminator: 0.0
    components.admul.model.loss.local_discriminators: 0.0
  # Half the batch, so that each step has the same metaphor labels as in the other rows.
  - &no-senses
    corpora.train.sources.senses.share: 0
    training.batcher.size: 16
  # The rate falls to zero, so only the last epoch is scored.
  - &roberta-on-verbs
    <<: [*one-pass, *vua-verb]
    paper: {skip: true}
    epochs: 2
    choose_epoch: false
    warmup: 0.1
    tests:
      VUA Verb dev: corpus/vua/verb_published_dev.spacy
      VUA Verb: corpus/vua/verb_published_test.spacy
    initialize.components.admul.encoder: FacebookAI/roberta-base
    training.optimizer.learn_rate: {<<: *decay, initial_rate: 4.0e-5}
  - &three-gains
    - [AdMul, No basic senses]
    - [AdMul, No discriminators]
    - [No discriminators, No basic senses]
  - &whole-encoder
    initialize.components.admul.encoder_config: null
    components.admul.model.freeze_embeddings: false
  # As in AdMul's code: nine folds train, and the tenth is scored after each epoch.
  - &nine-to-one
    <<: *verbs
    choose_epoch: false
    score_from_epoch: 1
    match_senses: true
  - &minilm
    paper: {skip: true}
    initialize.components.admul.encoder: sentence-transformers/all-MiniLM-L6-v2
  # One fold is test, the next is dev. A batch has sixteen labelled sentences and two of SemCor's.
  - &with-dev-fold
    <<: [*verbs, *one-pass, *our-recipe]
    paper: {skip: true}
    corpora.train.sources.metaphors.share: 8
    training.batcher.size: 18
    warmup: 0.1
  - &lora
    initialize.components.admul.encoder: FacebookAI/roberta-base
    initialize.components.admul.lora: {rank: 16, alpha: 32, first_layer: 4}
    training.optimizer.learn_rate: {<<: *decay, initial_rate: 6.0e-4}
  - &from-vua
    initialize.components.admul.encoder: null
    initialize.components.admul.lora: null
    # Only the metaphor score is wanted, which spares a pass through the start weights.
    components.admul.model.loss.hold: 0.0
  - &moh-x {MOH-X: {precision: 87.4, recall: 88.8, f1: 87.9, accuracy: 88.0}}
  - &trofi {TroFi: {precision: 70.5, recall: 79.8, f1: 74.7, accuracy: 76.5}}
  - &ets
    config: ets.cfg
    choose_epoch: false
  - &shared-task
    <<: *ets
    submission: true
    tests:
      AllPOS: corpus/vua/shared_allpos_test.spacy
      Verbs: corpus/vua/shared_verbs_test.spacy
  - &bert
    <<: *whole-encoder
    initialize.components.admul.encoder: google-bert/bert-base-uncased
  - &baseline
    published: {AllPOS: 71.8, Verbs: 75.6}
  - &auxiliary
    corpora.train.sources.auxiliary.share: 1
    initialize.components.admul.projection: 256
  - &idiom-task
    <<: *auxiliary
    published: {AllPOS: 73.4, Verbs: 77.5}
    paths.auxiliary: corpus/auxiliary/idioms.spacy
  - &lcc-task
    <<: *auxiliary
    published: {AllPOS: 71.5, Verbs: 76.2}
    paths.auxiliary: corpus/auxiliary/lcc.spacy
  - &lcc-merged
    published: {AllPOS: 70.1, Verbs: 74.0}
    corpora.train.sources.metaphors.path:
      [corpus/vua/shared_allpos_train.spacy, corpus/auxiliary/lcc.spacy]
  - &on-verbs {tables: [ablation-roberta, ablation], set: VUA Verb}
  - &accurate
    cause: The step to roberta-large with our recipe and data, which is [`accurate`](models.md),
    weights: shipped:accurate
  - &from-vua-all {tables: [vua-all], row: AdMul, evidence: [{<<: *accurate, over: vua-all/AdMul}]}
  - &ets-score
    tables: [ets, ets-frozen]
    row: Baseline
    evidence:
      - cause: Going from frozen embeddings and no search to the published settings
        row: ets/Baseline
        over: ets-frozen/Baseline

claims:
  - {claim: AdMul gains over metaphor detection alone, <<: *on-verbs, row: AdMul, over: No basic senses}
  - {claim: The discriminators help, <<: *on-verbs, row: AdMul, over: No discriminators}
  - {claim: Basic senses alone help, <<: *on-verbs, row: No discriminators, over: No basic senses}
  - claim: AdMul gains with little data (a tenth of VUA Verb)
    tables: [ablation-tenth]
    row: AdMul
    over: No basic senses
    set: VUA Verb
  - claim: The discriminators make the tasks' features alike (the fall in a probe's accuracy)
    tables: [ablation-roberta, mechanism]
    row: No discriminators
    over: AdMul
    set: Probe
    evidence:
      - cause: On MiniLM, ten times their weight
        row: mechanism/AdMul
        over: mechanism/Ten times their weight
  - claim: F1 on VUA Verb
    <<: *on-verbs
    row: AdMul
    evidence:
      - {cause: The step from MiniLM to roberta-base, row: encoders/Base, over: encoders/Small}
      - {cause: The step on to roberta-large, row: encoders/Large, over: encoders/Base}
      - cause: Our low recall, which a weight for metaphors lifts (the paper needs none),
        row: encoders/Base with metaphors weighted 3
        over: encoders/Base
      - {<<: *accurate, over: ablation-roberta/AdMul}
  - {claim: F1 on VUA All, <<: *from-vua-all, set: VUA All}
  - claim: F1 on MOH-X, ten folds
    tables: [moh-x, moh-x-adapted]
    row: AdMul
    set: MOH-X
    evidence:
      - cause: The step from MiniLM to roberta-base
        row: moh-x/No basic senses
        over: moh-x/No basic senses on MiniLM
      - {cause: Leaving out basic senses and the discriminators, row: moh-x/No basic senses, over: moh-x/AdMul}
      - {cause: Our recipe with LoRA in place of the paper's, row: moh-x-adapted/AdMul, over: moh-x/AdMul}
  - claim: F1 on TroFi, ten folds
    tables: [trofi, trofi-adapted]
    row: AdMul
    set: TroFi
    evidence:
      - cause: With LoRA in one pass, the step from MiniLM to roberta-base
        row: trofi-adapted/AdMul
        over: trofi-adapted/On MiniLM
      - {cause: That step together with our recipe, row: trofi-adapted/AdMul, over: trofi/AdMul}
  - {claim: "F1 on MOH-X, zero-shot", <<: *from-vua-all, set: MOH-X}
  - {claim: "F1 on TroFi, zero-shot", <<: *from-vua-all, set: TroFi}
  - {claim: "ETS: the baseline's F1 on AllPOS", <<: *ets-score, set: AllPOS}
  - {claim: "ETS: the baseline's F1 on Verbs", <<: *ets-score, set: Verbs}
  - claim: "ETS: the idiom task helps on AllPOS"
    tables: [ets, ets-frozen]
    row: Idiom task
    over: Baseline
    set: AllPOS
  - claim: "ETS: another corpus does better as a task than merged in, on AllPOS (ours is LCC)"
    tables: [ets, ets-small]
    row: LCC as a task
    over: Merged with LCC
    set: AllPOS
  - claim: "ETS: spelling correction helps on the TOEFL essays"
    published: "+4.2"
    needs: The essays need a signed licence. See [misspelt VUA](#idioms-and-spelling).

tables:
  mechanism:
    title: What the adversary does
    <<: [*minilm, *roberta-on-verbs]
    notes:
      cpu: >-
        The runs are shorter than an epoch and have one seed, so their F1 shows only whether training
        breaks down. The probe gives its accuracy.
    steps: 200
    mechanism: true
    tests: {VUA Verb dev: corpus/vua/verb_published_dev.spacy}
    training.optimizer.learn_rate: *decay
    gains: [[No discriminators, AdMul], [AdMul, Ten times their weight]]
    rows:
      AdMul: {}
      No discriminators: *no-discriminators
      Ten times their weight:
        components.admul.model.loss.global_discriminator: 1.0
        components.admul.model.loss.local_discriminators: 1.0

  mechanism-pairs:
    title: What the adversary does in the pair form
    <<: [*whole-encoder, *vua-verb]
    notes:
      cpu: >-
        These are the paper's settings for VUA Verb, but for the short run and its small batches. A
        discriminator that can't tell the tasks apart has a loss of 0.69. Far above that, the encoder
        has outrun it and makes it confidently wrong, which doesn't make the features alike.
    paper: {skip: true}
    steps: 200
    choose_epoch: false
    mechanism: true
    tests: {}
    initialize.components.admul.encoder: FacebookAI/roberta-base
    training.batcher.size: 16
    gains: [[No discriminators, AdMul]]
    rows:
      AdMul: {}
      No discriminators: *no-discriminators

  ablation-roberta:
    title: AdMul's ablation on VUA Verb, with roberta-base
    <<: *roberta-on-verbs
    notes:
      cpu: >-
        The paper trains for five epochs in the pair form, where the discriminators read the mean of
        a whole sequence. Here they read the word itself.
    seeds: [0, 1, 2]
    gains: *three-gains
    rows:
      AdMul:
        published: &vua-verb-scores
          VUA Verb: {precision: 78.5, recall: 78.1, f1: 78.3, accuracy: 87.0}
        mechanism: true
      No discriminators: {<<: *no-discriminators, published: {VUA Verb: 76.0}, mechanism: true}
      No basic senses: {<<: *no-senses, published: {VUA Verb: 74.6}}

  ablation-tenth:
    title: AdMul's ablation on a tenth of VUA Verb
    <<: *roberta-on-verbs
    notes:
      cpu: >-
        Each seed draws another tenth of the training sentences, the same for every row. With the
        discriminators a model marks more words, which raises F1, but it is not right more often.
    train_share: 0.1
    epochs: 3
    training.optimizer.learn_rate: {<<: *decay, initial_rate: 5.0e-5}
    seeds: [0, 1, 2, 3]
    gains: *three-gains
    rows:
      AdMul: {}
      No discriminators: *no-discriminators
      No basic senses: *no-senses

  ablation:
    title: AdMul's ablation on VUA Verb, with each discriminator
    <<: *vua-verb
    seeds: [0, 1, 2]
    cpu: {<<: [*one-pass, *small-encoder]}
    gains:
      - [AdMul, No basic senses]
      - [AdMul, No discriminators]
      - [AdMul, No global discriminator]
      - [AdMul, No local discriminators]
      - [No discriminators, No basic senses]
    rows:
      AdMul: {published: *vua-verb-scores}
      No global discriminator:
        published: {VUA Verb: 76.2}
        components.admul.model.loss.global_discriminator: 0.0
      No local discriminators:
        published: {VUA Verb: 76.0}
        components.admul.model.loss.local_discriminators: 0.0
      No discriminators: {<<: *no-discriminators, published: {VUA Verb: 76.0}}
      No basic senses:
        <<: *no-senses
        published: {VUA Verb: 74.6}
        paper: {training.batcher.size: 32}

  encoders:
    title: The encoder's size and the weight of metaphors, on VUA Verb without basic senses
    <<: [*no-senses, *roberta-on-verbs]
    notes:
      cpu: >-
        Each encoder has a learning rate for its size, which was not searched. The paper's
        DeBERTa-v3-base scores 74.6 in this setting, in the pair form. Base is the lowest of the
        ablation's three seeds, so gains over it are flattered by about two points.
    gains: [[Base, Small], [Large, Base], [Base with metaphors weighted 3, Base]]
    rows:
      Small: {<<: *minilm, training.optimizer.learn_rate: *decay}
      Base: {}
      Base with metaphors weighted 3: {components.admul.model.loss.metaphor_class: 3.0}
      Large:
        initialize.components.admul.encoder: FacebookAI/roberta-large
        training.optimizer.learn_rate: {<<: *decay, initial_rate: 1.5e-5}

  moh-x:
    title: MOH-X, ten folds
    <<: *nine-to-one
    notes:
      cpu: >-
        roberta-base has the paper's epochs, batch and rate, and MiniLM five times the rate. A fold has
        about 65 sentences, so its F1 swings from epoch to epoch, and the paper's rule keeps the
        luckiest. No cause of the gap is shown. [`accurate`](models.md), on roberta-large, scores
        higher without having seen MOH-X, but it has also learned from VUA.
    paths.train: corpus/mohx.spacy
    folds: {MOH-X: 10}
    training.batcher.size: 32
    training.optimizer.learn_rate: 2.0e-5
    cpu: {<<: *whole-encoder, initialize.components.admul.encoder: FacebookAI/roberta-base}
    gains: [[AdMul, No basic senses], [No basic senses, No basic senses on MiniLM]]
    rows:
      AdMul: {published: *moh-x}
      No basic senses: *no-senses
      No basic senses on MiniLM: {<<: [*no-senses, *minilm], training.optimizer.learn_rate: 1.0e-4}

  trofi:
    title: TroFi, ten folds
    <<: *nine-to-one
    notes:
      cpu: >-
        The paper trains for ten epochs in batches of 32 metaphor targets and 32 of SemCor's. Here there
        are three, with 16 and 2, and the gradient is clipped. The encoder is small because roberta-base
        needs a far longer run in this form: in short ones, AdMul's metaphor loss stayed at chance.
        Knowing only each verb's usual label scores about as much as this run.
    paths.train: corpus/trofi.spacy
    folds: {TroFi: 10}
    epochs: 10
    training.optimizer.learn_rate: 1.0e-5
    cpu:
      <<: *whole-encoder
      epochs: 3
      corpora.train.sources.metaphors.share: 8
      training.batcher.size: 18
      warmup: 0.1
      training.optimizer.grad_clip: 1.0
      training.optimizer.learn_rate: {<<: *decay, initial_rate: 1.0e-4}
    rows:
      AdMul: {published: *trofi}

  moh-x-adapted:
    title: MOH-X, ten folds, with LoRA or from shipped weights
    <<: *with-dev-fold
    paths.train: corpus/mohx.spacy
    folds: {MOH-X: 10}
    rows:
      AdMul: {<<: *lora, published: *moh-x}
      From accurate:
        <<: *from-vua
        components.admul.weights: accurate
        training.optimizer.learn_rate: {<<: *decay, initial_rate: 3.0e-4}

  trofi-adapted:
    title: TroFi, ten folds, with LoRA or from shipped weights
    <<: *with-dev-fold
    paths.train: corpus/trofi.spacy
    folds: {TroFi: 10}
    components.admul.model.loss.metaphor_class: 1.5
    gains: [[AdMul, On MiniLM]]
    rows:
      AdMul: {<<: *lora, published: *trofi, epochs: 4}
      On MiniLM:
        <<: [*minilm, *lora]
        epochs: 4
        initialize.components.admul.lora: {rank: 16, alpha: 32, first_layer: 2}
      From fast:
        <<: *from-vua
        components.admul.weights: fast
        epochs: 2
        training.optimizer.learn_rate: {<<: *decay, initial_rate: 1.0e-4}

  ets-search:
    title: ETS's search over batch size and epochs
    <<: *ets
    notes:
      cpu: >-
        This stands in for cross-validation. One fifth of the training documents is held out, and
        each batch size has one run of five epochs, scored from the second on. The rate has not
        finished falling at the earlier epochs, as it would have in runs of their own.
    folds: {AllPOS train: 5}
    cpu: *bert
    rows:
      Baseline:
        vary: {training.batcher.size: [16, 32, 64], epochs: [2, 3, 4, 5]}
        cpu:
          first_folds: 1
          score_from_epoch: 2
          vary: {training.batcher.size: [16, 32, 64], epochs: [5]}

  ets:
    title: ETS's system on the shared task
    <<: *shared-task
    best_of: ets-search
    cpu: *bert
    gains: [[Idiom task, Baseline], [LCC as a task, Merged with LCC]]
    rows:
      Baseline: *baseline
      Idiom task: {<<: *idiom-task, cpu: {skip: true}}
      LCC as a task: {<<: *lcc-task, cpu: {skip: true}}
      Merged with LCC: {<<: *lcc-merged, cpu: {skip: true}}

  ets-frozen:
    title: ETS's idiom task, with frozen embeddings and no search
    <<: *shared-task
    paper: {skip: true}
    epochs: 3
    initialize.components.admul.encoder: google-bert/bert-base-uncased
    gains: [[Idiom task, Baseline]]
    rows:
      Baseline: *baseline
      Idiom task: *idiom-task

  ets-small:
    title: ETS's second corpus, on a small encoder
    <<: *shared-task
    notes:
      cpu: The paper's figures are with the TOEFL essays. A task also adds the projection.
    paper: {skip: true}
    epochs: 2
    training.optimizer.learn_rate.max_rate: 1.5e-4
    gains: [[LCC as a task, Merged with LCC]]
    rows:
      Baseline: *baseline
      LCC as a task: *lcc-task
      Merged with LCC: *lcc-merged

  recipe:
    title: ETS's idiom task in our own recipe, on dev
    notes:
      cpu: >-
        No gain is shown, and each step reads more text, so the default has no idiom task.
    config: admul.cfg
    steps: 900
    gains: [[With the idiom task and no discriminators, Our recipe]]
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
    cpu: *our-recipe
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
