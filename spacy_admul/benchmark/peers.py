"""What people use today, each at its best honest setting."""

import tempfile
from collections.abc import Callable, Sequence
from typing import Any

import torch
import transformers
from transformers import AutoModelForTokenClassification, AutoTokenizer

from spacy_admul.model.encoders import NO_HUB_CODE

BATCH_SENTENCES = 32


def _load(encoder: str, dtype: torch.dtype) -> tuple[Any, Any]:
    # The head is untrained, which the library would warn about at length.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model = AutoModelForTokenClassification.from_pretrained(
        encoder, num_labels=2, dtype=dtype, **NO_HUB_CODE
    )
    return model, AutoTokenizer.from_pretrained(encoder, add_prefix_space=True)


class TaggingPeer:
    """A Transformers token-classification pipeline: float32 on a CPU, float16 on a GPU."""

    def __init__(self, encoder: str, device: torch.device) -> None:
        model, tokenizer = _load(encoder, torch.float32 if device.type == "cpu" else torch.float16)
        # Like a trained tagger, it should call most words literal and so have little to report.
        model.classifier.bias.data[0] = 10
        self._pipeline = transformers.pipeline(
            "token-classification",
            model,
            tokenizer=tokenizer,
            device=device,
            ignore_labels=["LABEL_0"],
        )
        self.one_by_one(["The first call is slower than the rest."])

    def batched(self, texts: Sequence[str]) -> None:
        self._pipeline(sorted(texts, key=len), batch_size=BATCH_SENTENCES)

    def one_by_one(self, texts: Sequence[str]) -> None:
        for text in texts:
            self._pipeline(text)


def training_peer(encoder: str, sentences: Sequence[str], device: torch.device) -> Callable:
    """One pass of Transformers' Trainer with its defaults, saving nothing."""
    model, tokenizer = _load(encoder, torch.float32)
    rows = [tokenizer(sentence, truncation=True) for sentence in sentences]
    for row in rows:
        row["labels"] = [int(i % 8 == 0) for i in range(len(row["input_ids"]))]

    def train() -> None:
        with tempfile.TemporaryDirectory() as folder:
            arguments = transformers.TrainingArguments(
                folder,
                num_train_epochs=1,
                save_strategy="no",
                report_to="none",
                disable_tqdm=True,
                use_cpu=device.type == "cpu",
            )
            collator = transformers.DataCollatorForTokenClassification(tokenizer)
            trainer = transformers.Trainer(model, arguments, collator, rows)
            trainer.remove_callback(transformers.PrinterCallback)
            trainer.train()

    return train
