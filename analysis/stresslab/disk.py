"""Write a file so that a crash never leaves half of it in place."""

import os
import tempfile
from pathlib import Path


def write_synced(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def write_whole(path: Path, content: bytes) -> None:
    """Whatever was at the path stays whole until the new file is."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".stresslab-") as folder:
        draft = Path(folder, path.name)
        write_synced(draft, content)
        draft.replace(path)
