"""The embedding model's files, which every data folder of one user shares."""

import asyncio
import os
import sys
from pathlib import Path

from housecheck.errors import ServiceError

NAME = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
# Stored vectors are comparable only with those of the very same weights.
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENIZER = "tokenizer.json"
WEIGHTS = "onnx/model_quantized.onnx"
"""In eight bits, which takes a third of the memory and finds the same duplicates."""
_FILES = (TOKENIZER, WEIGHTS)
_LONGEST_WAIT_SECONDS = 86_400


def is_in(folder: Path) -> bool:
    """Each file is moved into place whole, so one that exists is complete."""
    return all(os.path.isfile(folder / name) for name in _FILES)  # noqa: PTH113 (Path's can raise)


async def download(folder: Path) -> None:
    """In a process of its own: a thread stuck on a bad network could not be stopped when we exit."""
    quiet = asyncio.subprocess.DEVNULL
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__, str(folder)),
        stdin=quiet,
        stdout=quiet,
        stderr=quiet,
        env=os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1"},
    )
    try:
        await process.wait()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if not is_in(folder):
        raise ServiceError(
            f"Cannot download the embedding model {NAME} from Hugging Face to {folder}. "
            "Check the network, or set HOUSECHECK_EMBEDDING_FOLDER to a copy of it."
        )


if __name__ == "__main__":
    from huggingface_hub import constants, hf_hub_download

    # Slow mirrors ask for a wait of years, which overflows the poll with which httpcore2 connects.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT_SECONDS)
    for file in _FILES:
        hf_hub_download(NAME, file, revision=_REVISION, local_dir=sys.argv[1], token=False)
