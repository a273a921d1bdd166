"""The child process that downloads a model. It prints what went wrong, if anything, and ends with its input."""

import os
import sys
import threading

_LONG_WAIT_BYTES = 500 * 10**6


def _end_with_input() -> None:
    os.read(0, 1)
    os._exit(1)


def main(hub_id: str, *files: str) -> None:
    threading.Thread(target=_end_with_input, daemon=True).start()
    from huggingface_hub import hf_hub_download, snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    try:
        with disable_progress_bars():
            wanted = snapshot_download(hub_id, allow_patterns=list(files), dry_run=True)
        megabytes = sum(file.file_size or 0 for file in wanted if file.will_download) / 1e6
        print(f"Downloading {hub_id} ({megabytes:,.0f} MB). This happens once.", file=sys.stderr)
        # Only a long wait gets a bar: smaller models come while somebody is typing, and it would cover their line.
        for file in wanted:
            if (file.file_size or 0) > _LONG_WAIT_BYTES:
                hf_hub_download(hub_id, file.filename)
        with disable_progress_bars():
            snapshot_download(hub_id, allow_patterns=list(files))
    except Exception as error:  # the hub, its HTTP client and its storage client share no base class
        print(type(error.__cause__ or error).__name__, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
