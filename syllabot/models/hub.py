"""What every embedded model needs: its files, and its share of the processor."""

import asyncio
import os
import sys
import threading
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from syllabot.domain.errors import ModelError

_RUNTIMES = ("huggingface_hub", "mistralrs", "onnxruntime", "safetensors", "tokenizers")
_one_download_at_a_time = threading.Lock()  # or their progress bars would overwrite each other


def cpu_count() -> int:
    """The cores this process may run on, which in a container is fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def has_local_extra() -> bool:
    return all(find_spec(runtime) for runtime in _RUNTIMES)


async def download(hub_id: str, files: Sequence[str]) -> Path:
    """The folder that holds `files` (names or globs) of a hub model. Only the first call uses the network."""
    if not has_local_extra():
        raise ModelError(
            f"{hub_id} is an embedded model, and its runtime is not installed. "
            "Install syllabot[local], or set OPENAI_API_KEY or ANTHROPIC_API_KEY."
        )
    return await asyncio.to_thread(_download, hub_id, list(files))


def cached(hub_id: str, files: Sequence[str]) -> Path | None:
    """Where `files` already are, if all of them have been downloaded."""
    from huggingface_hub import snapshot_download

    try:
        folder = Path(snapshot_download(hub_id, allow_patterns=list(files), local_files_only=True))
    except (OSError, ValueError):
        return None
    return folder if all(any(folder.glob(pattern)) for pattern in files) else None


def _download(hub_id: str, files: list[str]) -> Path:
    from huggingface_hub import HfApi, snapshot_download
    from huggingface_hub.utils import filter_repo_objects  # type: ignore[attr-defined]

    if folder := cached(hub_id, files):
        return folder
    with _one_download_at_a_time:
        if folder := cached(hub_id, files):
            return folder
        try:
            listed = HfApi().model_info(hub_id, files_metadata=True, timeout=30).siblings or []
            wanted = filter_repo_objects(listed, allow_patterns=files, key=lambda file: file.rfilename)
            megabytes = sum(file.size or 0 for file in wanted) / 1e6
            size = f" ({megabytes:,.0f} MB)" if megabytes else ""  # a mirror may not tell
            print(f"Downloading {hub_id}{size}. This happens once.", file=sys.stderr)
            snapshot_download(hub_id, allow_patterns=files)
        except Exception as error:  # the hub, its HTTP client and its storage client share no base class
            raise ModelError(
                f"{hub_id} could not be downloaded ({type(error).__name__}). "
                "Check its name, the network and the free disk space, then try again."
            ) from error
    if folder := cached(hub_id, files):
        return folder
    raise ModelError(f"{hub_id} lacks a file that Syllabot needs ({', '.join(files)}). Choose another model.")
