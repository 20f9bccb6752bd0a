"""Each interface against its peer."""

import json
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median

import spacy
import torch
from spacy.language import Language
from spacy.util import minibatch
from thinc.api import Adam

from spacy_admul.benchmark.peers import BATCH_SENTENCES, TaggingPeer, training_peer
from spacy_admul.benchmark.texts import Sample, count_words, first_words, grown
from spacy_admul.benchmark.timing import Contestant, Race, race, rate, seconds
from spacy_admul.doc.gold import Sentence
from spacy_admul.evaluation.running import as_examples
from spacy_admul.jobs.destinations import OUTPUT_SUFFIXES
from spacy_admul.lexical.lemmas import lemmatize
from spacy_admul.pipeline.detector import detector_of, make_nlp
from spacy_admul.places import SHIPPED_PREFIX
from spacy_admul.runtime.weights import Weights

# With a metaphor, so that the lemmatiser loads too.
_SENTENCE = "The scandal rocked the government."
# The peers are slow, so they read a part of the same text: this many of its words, on a CPU.
_PEER_WORDS = {"fast": 3000, "accurate": 1500}
_OUR_WORDS = {"fast": 100_000, "accurate": 6000}
_PEER_ENCODERS = {"fast": "FacebookAI/xlm-roberta-base", "accurate": "FacebookAI/roberta-large"}
_GPU_FACTOR = 30


@dataclass
class Bench:
    """`scale` multiplies every amount of text. `encoder` and `weights` replace the usual ones."""

    samples: Sequence[Sample]
    device: torch.device
    rounds: int
    scale: float = 1.0
    encoder: str | None = None
    weights: str | None = None

    def amount(self, n_words: int) -> int:
        return max(
            1, round(n_words * self.scale * (1 if self.device.type == "cpu" else _GPU_FACTOR))
        )

    def weights_of(self, model: str) -> str:
        return self.weights or SHIPPED_PREFIX + model

    def fresh_nlp(self, model: str) -> Language:
        """Loaded, but with empty caches, so that no round gains from the one before."""
        nlp = make_nlp(self.weights_of(model), device=str(self.device))
        nlp(_SENTENCE)
        lemmatize.cache_clear()
        return nlp

    def tagging(self, model: str) -> Iterator[Race]:
        peer_name = self.encoder or _PEER_ENCODERS[model]
        peer = TaggingPeer(peer_name, self.device)

        def ours(texts: Sequence[str], *, piped: bool = True) -> Contestant:
            def prepare() -> tuple[Callable, int]:
                nlp = self.fresh_nlp(model)
                nlp.max_length = max(nlp.max_length, *map(len, texts))
                docs = nlp.pipe(texts) if piped else map(nlp, texts)
                return partial(deque, docs, 0), count_words(texts)

            return prepare

        def theirs(method: Callable, texts: Sequence[str], share: float = 1) -> Contestant:
            part = first_words(texts, round(share * self.amount(_PEER_WORDS[model])))
            return lambda: (partial(method, part), count_words(part))

        def run(work: str, us: Contestant, them: Contestant) -> Race:
            return race(f"{model}, {work}", peer_name.split("/")[-1], us, them, self.rounds)

        n_words = self.amount(_OUR_WORDS[model])
        for sample in self.samples:
            # The peer would cut a long text short, so it always gets sentences.
            texts = first_words(sample.texts, n_words)
            yield run(
                f"nlp.pipe, {sample.name}", ours(texts), theirs(peer.batched, sample.sentences)
            )
        if model == "fast":
            sentences = self.samples[0].sentences
            one_doc = ["\n\n".join(first_words(sentences, n_words))]
            yield run("one long Doc", ours(one_doc), theirs(peer.batched, sentences))
            singles = ours(first_words(sentences, n_words // 10), piped=False)
            yield run(
                "nlp(text) on each sentence", singles, theirs(peer.one_by_one, sentences, 0.3)
            )

    def command(self, suffixes: Sequence[str] | None) -> Iterator[Race]:
        """The command is timed as a whole process, start-up included; `nlp.pipe` is not.

        Each is long enough to need only one round.
        """
        sentences = [sentence for sample in self.samples for sentence in sample.sentences]
        texts = list(grown(sentences, self.amount(1_000_000)))
        n_words = count_words(texts)
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "in.jsonl")
            source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
            piped = rate(lambda: (partial(deque, self.fresh_nlp("fast").pipe(texts), 0), n_words))
            for suffix in suffixes or _installed_formats():
                work = self._predict(
                    str(source), "-o", str(Path(folder, f"out.{suffix.lstrip('.')}"))
                )
                ours = n_words / seconds(work)
                yield Race(f"predict to {suffix}, {n_words:,} words", "our nlp.pipe", ours, piped)

    def idioms(self) -> Iterator[Race]:
        """Both components get texts that are already tokenised."""
        texts = first_words(self.samples[0].texts, self.amount(_OUR_WORDS["fast"]))

        def component(name: str) -> Contestant:
            def prepare() -> tuple[Callable, int]:
                nlp = self.fresh_nlp("fast")
                nlp.add_pipe("admul_idioms")
                nlp(_SENTENCE)
                nlp.select_pipes(enable=name)
                docs = list(map(nlp.tokenizer, texts))
                return partial(deque, nlp.pipe(docs), 0), count_words(texts)

            return prepare

        yield race(
            "admul_idioms", "fast", component("admul_idioms"), component("admul"), self.rounds
        )

    def start_up(self) -> dict[str, float]:
        """The seconds that whole processes take."""
        processes = {
            "predict --text": self._predict("--text", _SENTENCE),
            "--help": _process("-m", "spacy_admul", "--help"),
            "a blank spaCy pipeline": _process("-c", "import spacy; spacy.blank('en')"),
        }
        turns = [list(map(seconds, processes.values())) for _ in range(self.rounds + 2)]
        return dict(zip(processes, map(median, zip(*turns, strict=True)), strict=True))

    def training(self) -> Iterator[Race]:
        encoder = self.encoder or Weights.load(self.weights_of("fast")).description.encoder
        texts = first_words(self.samples[0].sentences, self.amount(10_000))

        def ours() -> tuple[Callable, int]:
            nlp = spacy.blank("en")
            nlp.add_pipe("admul", config={"device": str(self.device)})
            detector_of(nlp).initialize(list, encoder=encoder)
            tokens = ([token.text for token in doc] for doc in map(nlp.tokenizer, texts))
            labelled = [Sentence(t, [int(i % 8 == 0) for i in range(len(t))]) for t in tokens]
            optimiser = Adam(5e-5, use_averages=False)
            batches = minibatch(as_examples(nlp, labelled), BATCH_SENTENCES)
            updates = (nlp.update(batch, sgd=optimiser) for batch in batches)
            return partial(deque, updates, 0), count_words(texts)

        def theirs() -> tuple[Callable, int]:
            return training_peer(encoder, texts, self.device), count_words(texts)

        yield race(f"training {encoder.split('/')[-1]}", "Trainer", ours, theirs, self.rounds)

    def _predict(self, *arguments: str) -> Callable:
        settings = ("--weights", self.weights_of("fast"), "--device", str(self.device))
        return _process("-m", "spacy_admul", "predict", *arguments, *settings)


def _installed_formats() -> list[str]:
    return [suffix for suffix in OUTPUT_SUFFIXES if suffix != ".parquet" or find_spec("pyarrow")]


def _process(*arguments: str) -> Callable:
    return partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)
