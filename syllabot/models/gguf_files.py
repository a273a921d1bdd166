"""Which GGUF file a `local:` writer's name stands for. Nothing here uses the network."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from syllabot.models.backend import ModelUnavailable

# Builds by llama.cpp's makers, which spare a download three times the size and a conversion.
READY_BUILDS = {"HuggingFaceTB/SmolLM3-3B": "ggml-org/SmolLM3-3B-GGUF"}
# Q4_0 is the fastest on a processor.
_PREFERRED = ("q4_0", "q4_k_m", "q4", "q5", "q6", "q8", "q3")
_HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?::([\w./-]+))?")
_PART = re.compile(r"-\d{5}(?=-of-(\d{5})\.gguf$)")


def on_hub(name: str) -> tuple[str, str] | None:
    """The repository and the wanted build of `OWNER/NAME` or `OWNER/NAME:Q8_0`, or None for a path."""
    if Path(name).expanduser().exists():
        return None
    if not (found := _HUB_NAME.fullmatch(name)) or found[1].endswith(".gguf"):
        raise ModelUnavailable(
            f"there is no file or folder at {Path(name).expanduser().absolute()}. "
            "Write local: and then a GGUF file, a folder, or a hub id such as Qwen/Qwen3-4B-GGUF."
        )
    return found[1], found[2] or ""


def choose_build(files: Iterable[str], wanted: str = "") -> list[str]:
    """The best build among `files`: one file, or all the parts of a split one. Empty if there is none."""
    builds: dict[str, list[str]] = {}
    for file in sorted(files):
        # An mmproj file is the image encoder that goes with a model.
        if file.endswith(".gguf") and "mmproj" not in file.lower() and wanted.lower() in file.lower():
            builds.setdefault(_PART.sub("", file), []).append(file)

    def is_whole(parts: list[str]) -> bool:
        return len(parts) == (int(part[1]) if (part := _PART.search(parts[0])) else 1)

    def rank(parts: list[str]) -> tuple[int, int]:
        name = parts[0].lower()
        return next((i for i, kind in enumerate(_PREFERRED) if kind in name), len(_PREFERRED)), len(name)

    return min(filter(is_whole, builds.values()), key=rank, default=[])


def find(name: str) -> Path | None:
    """The file to load, if it needs no download or conversion. Raises `ModelUnavailable` for a wrong path."""
    if not (hub_name := on_hub(name)):
        if (path := Path(name).expanduser()).is_file():
            return path
        folders, wanted = [path], ""
    else:
        hub_id, wanted = hub_name
        folders = _snapshots(READY_BUILDS.get(hub_id, hub_id))
    for folder in folders:
        if build := choose_build((str(file.relative_to(folder)) for file in _ggufs(folder)), wanted):
            return folder / build[0]
    return converted if not wanted and (converted := converted_path(name)).exists() else None


def converted_path(name: str) -> Path:
    """Where a conversion is kept: beside the hub's cache, so that the original can be removed from that."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    if on_hub(name):
        stem = name.replace("/", "--")
    else:  # a folder's weights may be trained again
        folder = Path(name).expanduser().resolve()
        state = [(file, file.stat().st_mtime_ns) for file in sorted(folder.glob("*.safetensors"))]
        stem = f"{folder.name}-{hashlib.sha256(repr(state).encode()).hexdigest()[:12]}"
    return Path(HF_ASSETS_CACHE) / "syllabot" / f"{stem}-Q4_0.gguf"


def _ggufs(folder: Path) -> list[Path]:
    return [*folder.glob("*.gguf"), *folder.glob("*/*.gguf")]


def _snapshots(hub_id: str) -> list[Path]:
    from huggingface_hub import CacheNotFound, constants, scan_cache_dir

    try:
        repositories = scan_cache_dir(constants.HF_HUB_CACHE).repos
    except CacheNotFound:
        return []
    revisions = (revision for repo in repositories if repo.repo_id == hub_id for revision in repo.revisions)
    return [revision.snapshot_path for revision in sorted(revisions, key=lambda r: -r.last_modified)]
