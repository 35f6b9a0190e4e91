"""From a model's name or folder to its files. A name is downloaded once, and afterwards needs no network."""

from __future__ import annotations

import json
import os
import re
from hashlib import file_digest
from pathlib import Path
from typing import Any, NamedTuple

from caretd_index.vfs.secrets.masking import mask_plain_text

_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_STATIC_WEIGHTS = "model.safetensors"
_ONNX_WEIGHTS = (
    "onnx/model_quantized.onnx", "onnx/model_int8.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx",
)  # fmt: skip
_POOLING = "1_Pooling/config.json"
_PROXIES = ("https_proxy", "all_proxy")
_PROXY_REMEDY = "; HTTPS_PROXY and ALL_PROXY may be http://, https://, socks5:// or socks5h://, and must be reachable"


class ModelError(Exception):
    """Its message says what is wrong with the model."""


class ModelFiles(NamedTuple):
    """A model's files on disk, and what they say of how to run it."""

    tokenizer: Path
    weights: Path
    digest: str  # of both, so that vectors of other weights under the same name are never mixed in
    pools_first_token: bool

    @property
    def is_static(self) -> bool:
        return self.weights.name == _STATIC_WEIGHTS


def anchored(name: str) -> str:
    """A folder as an absolute path, since workers do not share our working folder."""
    return name if is_on_hub(name) else os.path.abspath(os.path.expanduser(name))


def is_on_hub(name: str) -> bool:
    return bool(_HUB_NAME.fullmatch(name))


def find_model(name: str) -> ModelFiles:
    return model_on_disk(name) or _from_hub(name)


def model_on_disk(name: str) -> ModelFiles | None:
    """None if it has yet to be downloaded."""
    if not is_on_hub(name):
        if not Path(name).is_dir():
            raise ModelError(f"{name} is neither a folder nor a Hugging Face name such as owner/model")
        return _from_folder(Path(name))
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"  # read on import
    from huggingface_hub import try_to_load_from_cache

    # The tokenizer is fetched last, so finding it shows that the download was whole.
    if isinstance(cached := try_to_load_from_cache(name, "tokenizer.json"), str):
        folder = Path(cached).parent
        if any((folder / weights).is_file() for weights in _weights_for(folder)):
            return _from_folder(folder)
    return None


def _from_folder(folder: Path) -> ModelFiles:
    tokenizer, choices = folder / "tokenizer.json", _weights_for(folder)
    weights = next((folder / name for name in choices if (folder / name).is_file()), None)
    if weights is None or not tokenizer.is_file():
        raise ModelError(f"{folder} needs tokenizer.json, and either an ONNX model or Model2Vec's {_STATIC_WEIGHTS}")
    pools_first_token = bool(_read_json(folder / _POOLING).get("pooling_mode_cls_token"))
    return ModelFiles(tokenizer, weights, _digest(weights) + _digest(tokenizer), pools_first_token)


def _from_hub(name: str) -> ModelFiles:
    from huggingface_hub import get_token
    from huggingface_hub.errors import RepositoryNotFoundError

    try:
        try:
            return _from_folder(_download(name, token=False))
        except RepositoryNotFoundError:  # which is also how a private or gated model looks to a stranger
            if not get_token():
                raise
            return _from_folder(_download(name, token=True))
    except ModelError:
        raise
    except Exception as error:  # the client passes on its transport's errors too
        cause = mask_plain_text(str(error).strip().partition("\n")[0])
        has_proxy = any(os.environ.get(each) for proxy in _PROXIES for each in (proxy, proxy.upper()))
        raise ModelError(f"could not download {name}: {cause}{_PROXY_REMEDY * has_proxy}") from error


def _download(name: str, *, token: bool) -> Path:
    from huggingface_hub import hf_hub_download, list_repo_files

    offered = list_repo_files(name, token=token)
    folder = Path(hf_hub_download(name, "config.json", token=token)).parent
    weights = next((weights for weights in _weights_for(folder) if weights in offered), None)
    if weights is None:
        raise ModelError(f"{name} has neither an ONNX model nor Model2Vec weights")
    for file in (weights, _POOLING, "tokenizer.json"):
        if file in offered:
            hf_hub_download(name, file, revision=folder.name, token=token)
    return folder


def _weights_for(folder: Path) -> tuple[str, ...]:
    """Model2Vec's configuration names no model type, or its own; a transformer's names one."""
    is_static = _read_json(folder / "config.json").get("model_type") in (None, "model2vec")
    return (_STATIC_WEIGHTS, *_ONNX_WEIGHTS) if is_static else _ONNX_WEIGHTS


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())) if path.is_file() else {}
    except (ValueError, TypeError) as error:
        raise ModelError(f"{path} is not a JSON object") from error


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()[:8]
