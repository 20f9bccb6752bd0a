"""The masked-word head of the encoder that `accurate` adapts."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from safetensors import SafetensorError, safe_open
from scipy.special import log_softmax, ndtr
from tokenizers import Tokenizer

from spacy_admul.errors import AdmulError
from spacy_admul.model.inputs import Window
from spacy_admul.paraphrase.place import Place
from spacy_admul.places import SHIPPED_PREFIX
from spacy_admul.runtime.hardware import thread_count
from spacy_admul.runtime.int8_cache import int8_tensors
from spacy_admul.runtime.onnx_engine import OnnxEngine
from spacy_admul.runtime.quantise import SCALE, SPREAD
from spacy_admul.runtime.weights import Weights

# What the encoder is asked about each word. See `_questions`.
QUESTIONS = ("restated", "alternative", "meaning", "opposite")
_WORD_START = "Ġ"
_EMBEDDINGS = "encoder.embeddings.word_embeddings.weight"
# The head's first layer takes the place of the tagger.
_HEAD = {
    "heads.tagger.weight": "lm_head.dense.weight",
    "heads.tagger.bias": "lm_head.dense.bias",
    "heads.norm.weight": "lm_head.layer_norm.weight",
    "heads.norm.bias": "lm_head.layer_norm.bias",
    "heads.word.bias": "lm_head.bias",
}
# On each side, and for the word. A few tokens of emoji could otherwise outgrow the encoder.
_MOST_PIECES = 16


def load_encoder(detector: Weights | None = None) -> Weights:
    """The plain encoder in int8, with its head. `detector` may bring a copy of it."""
    adapter = Weights.load(SHIPPED_PREFIX + "accurate")
    described = adapter.description
    if detector and (detector.description.encoder, detector.description.revision) == (
        described.encoder,
        described.revision,
    ):
        adapter.folder = detector.folder
    try:
        path = adapter.base_file()
    except AdmulError as error:
        raise AdmulError(
            f"Paraphrases need the encoder {described.encoder}, which isn't cached and can't be "
            f"downloaded ({error.__cause__}). Where there is a network, run `spacy-admul fetch "
            "accurate --to DIR`, and use that folder as the detector's weights."
        ) from error
    try:
        with safe_open(path, "pt") as file:
            head = {ours: file.get_tensor(theirs).float() for ours, theirs in _HEAD.items()}
    except SafetensorError as error:
        raise AdmulError(f"{path} is damaged or cut short: {error}") from error
    # Of the adapter, only what it has measured of the encoder's outliers is kept.
    spreads = {name: tensor for name, tensor in adapter.tensors.items() if name.endswith(SPREAD)}
    tensors = int8_tensors(replace(adapter, tensors=spreads, lexicons={})) | head
    return Weights(replace(described, lora=None, records={}), tensors, adapter.tokenizer)


class MaskedWords:
    """Says which of `words` could fill a blank. Each of them is one whole wordpiece."""

    def __init__(self, encoder: Weights, is_word: Callable[[str], bool]) -> None:
        self._engine = OnnxEngine(encoder)
        self._tokenizer = Tokenizer.from_str(encoder.tokenizer)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True
        vocabulary = self._tokenizer.get_vocab()
        self._start, self._end, self._mask = (vocabulary[t] for t in ("<s>", "</s>", "<mask>"))
        self.words = sorted(p[1:] for p in vocabulary if p[0] == _WORD_START and is_word(p[1:]))
        ids = [vocabulary[_WORD_START + word] for word in self.words]
        # The vocabulary was built commonest first.
        self.rarity = np.log1p(ids)
        self._tensors = {name: tensor.numpy() for name, tensor in encoder.tensors.items()}
        self._epsilon = encoder.description.encoder_config["layer_norm_eps"]
        self._bias = self._tensors["heads.word.bias"][ids]
        self._vectors = self._embed(ids)
        self._centre = self._vectors.mean(0)
        self._lengths = np.linalg.norm(self._vectors - self._centre, axis=1)

    def ask(self, places: Sequence[Place]) -> np.ndarray:
        """The encoder's state at each question's blank: (places, questions, width)."""
        asked = [self._questions(place) for place in places]
        windows = list(dict.fromkeys(window for own in asked for window in own))
        with ThreadPoolExecutor(thread_count()) as pool:
            outputs = dict(zip(windows, self._engine.start(windows, pool)(), strict=True))
        return np.array([[outputs[w][w.index(self._mask)] for w in own] for own in asked])

    def answer(self, states: np.ndarray, word: str) -> tuple[np.ndarray, np.ndarray]:
        """For one place: log-probabilities (questions, words), and each word's likeness to it."""
        states = states * ndtr(states)
        states = states - states.mean(1, keepdims=True)
        states /= np.sqrt(states.var(1, keepdims=True) + self._epsilon)
        states = states * self._tensors["heads.norm.weight"] + self._tensors["heads.norm.bias"]
        own = self._embed(self._pieces(" " + word)).mean(0) - self._centre
        own /= np.linalg.norm(own)
        products = (self._vectors @ np.vstack([states, own]).astype(np.float32).T).T
        likeness = (products[-1] - self._centre @ own) / self._lengths
        return log_softmax(products[:-1] + self._bias, axis=1), likeness

    def is_whole(self, word: str) -> bool:
        return len(self._pieces(" " + word)) == 1

    def _questions(self, place: Place) -> list[Window]:
        pieces, mask = self._pieces, (self._mask,)
        before = "".join(place.before)
        # At the start of a sentence, the encoder would offer only words with a capital.
        before = before if any(map(str.isalnum, before)) else " And" + before
        left, right = pieces(before)[-_MOST_PIECES:], pieces("".join(place.after))[:_MOST_PIECES]
        word, stop = pieces(" " + place.word)[:_MOST_PIECES], pieces(".")
        questions = {
            "restated": left + word + right + pieces(" In other words,") + left + mask + right,
            "alternative": left + word + pieces(" /") + mask + right,
            "meaning": pieces("The word") + word + pieces(" means") + mask + stop,
            "opposite": pieces("The opposite of") + word + pieces(" is") + mask + stop,
        }
        return [(self._start, *questions[name], self._end) for name in QUESTIONS]

    def _pieces(self, text: str) -> Window:
        return tuple(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _embed(self, ids: Sequence[int]) -> np.ndarray:
        rows = list(ids)
        return self._tensors[_EMBEDDINGS][rows] * self._tensors[_EMBEDDINGS + SCALE][rows, None]
