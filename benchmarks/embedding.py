"""Sentence embeddings by all-MiniLM-L6-v2, in its ONNX form from Hugging Face."""

import numpy as np
import onnxruntime
import polars as pl
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from scifields.parallel import available_cores, threaded_map

MODEL = "Xenova/all-MiniLM-L6-v2"
LONGEST_TEXT = 256  # word pieces, as in sentence-transformers


def embed(texts: pl.Series) -> NDArray[np.float32]:
    """The mean of each text's token vectors. One text at a time needs no padding."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)

    def vector_of(text: str) -> NDArray[np.float32]:
        pieces = tokenizer.encode(text, padding=None, truncation=Truncation(LONGEST_TEXT))
        ids = np.array([pieces.ids], np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return model.run(None, given)[0][0].mean(axis=0)

    return np.array(list(threaded_map(vector_of, texts, available_cores())))
