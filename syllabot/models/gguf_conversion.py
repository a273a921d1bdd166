"""Converts a SmolLM checkpoint from safetensors to a 4-bit GGUF file, in numpy."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray
from tqdm import tqdm

Kind = gguf.GGMLQuantizationType

# llama.cpp knows a tokenizer's splitting rules only by name, and a wrong name garbles text silently.
# So only these are converted, by model type and size of vocabulary.
_FAMILIES = {
    ("smollm3", 128256): (gguf.MODEL_ARCH.SMOLLM3, "smaug-bpe"),
    ("llama", 49152): (gguf.MODEL_ARCH.LLAMA, "smollm"),
}
_ROWS_AT_ONCE = 128  # few enough to stay in the processor's cache


def can_convert(config_file: Path) -> bool:
    config = json.loads(config_file.read_bytes())
    return (config.get("model_type"), config.get("vocab_size")) in _FAMILIES


def convert(folder: Path, target: Path) -> None:
    """Writes one tensor at a time, so it needs little memory."""
    config = json.loads((folder / "config.json").read_bytes())
    architecture, splitter = _FAMILIES[config["model_type"], config["vocab_size"]]
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    tensors = {
        names.get_name(name, try_suffixes=[".weight"]) or name: tensor
        for file in sorted(folder.glob("model*.safetensors"))
        for name, tensor in SafetensorsLocal(file).tensors.items()
    }
    heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    try:
        _describe_network(writer, config)
        _describe_tokenizer(writer, folder, splitter)
        for name, tensor in tensors.items():
            kind = _kind_for(name, tensor)
            size = int(np.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kind)))
            writer.add_tensor_info(name, tensor.shape, np.dtype(np.float32), size, kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        total = sum(tensor.data_range.size for tensor in tensors.values())
        with tqdm(desc="Converting", total=total, unit="B", unit_scale=True, disable=None) as bar:
            for name, tensor in tensors.items():
                parts = _rows(tensor, rotary_heads=heads.get(name.split(".")[-2]))
                kind = _kind_for(name, tensor)
                writer.write_tensor_data(np.concatenate([gguf.quantize(part, kind) for part in parts]))
                bar.update(tensor.data_range.size)
    finally:
        writer.close()


def _kind_for(name: str, tensor: LocalTensor) -> Kind:
    if len(tensor.shape) == 1:
        return Kind.F32
    # The vocabulary's weights choose every word, and suffer most from rounding.
    return Kind.Q4_0 if name.startswith("blk.") else Kind.Q8_0


def _rows(tensor: LocalTensor, rotary_heads: int | None) -> Iterator[NDArray[np.float32]]:
    raw = np.asarray(tensor.mmap_bytes()).reshape(tensor.shape[0] if len(tensor.shape) > 1 else 1, -1)
    if rotary_heads:  # transformers rotates the two halves of a head, and llama.cpp neighbouring pairs
        raw = raw.reshape(rotary_heads, 2, -1, raw.shape[1]).swapaxes(1, 2).reshape(raw.shape)
    for start in range(0, len(raw), _ROWS_AT_ONCE):
        yield gguf.dequantize(raw[start : start + _ROWS_AT_ONCE], gguf.GGMLQuantizationType[tensor.dtype])


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])


def _describe_tokenizer(writer: gguf.GGUFWriter, folder: Path, splitter: str) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = {number: (text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = added["content"], kind
    texts, kinds = zip(*(tokens[number] for number in range(len(tokens))), strict=True)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    special = gguf.SpecialVocab(folder, load_merges=True)
    special.add_special_token["bos"] = False
    special.add_to_gguf(writer, quiet=True)
