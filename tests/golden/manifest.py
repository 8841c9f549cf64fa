"""The golden cases on disk, and the manifest that holds their recorded checksums."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from game.content.model import load_model
from game.run.replay import RULES_VERSION, compute_content_fingerprint

GOLDEN_DIRECTORY = Path(__file__).parent
MANIFEST_FILE = "manifest.json"
RECORD_COMMAND = "python -m tests.golden.record"


@dataclass
class Manifest:
    rules: int
    content: str
    checksums: dict[str, str] = field(default_factory=dict)
    """The final checksum of each case, by its path relative to the golden directory."""

    @classmethod
    def create_empty(cls) -> Self:
        """Create a manifest for the current rules version and content fingerprint."""
        return cls(RULES_VERSION, compute_content_fingerprint(load_model()))

    @classmethod
    def load(cls, directory: Path) -> Self:
        return cls(**json.loads((directory / MANIFEST_FILE).read_bytes()))

    def save(self, directory: Path) -> None:
        (directory / MANIFEST_FILE).write_text(json.dumps(asdict(self), indent=2) + "\n", newline="\n")

    @property
    def version(self) -> str:
        return f"rules version {self.rules} and content fingerprint {self.content}"


def list_cases(directory: Path) -> list[str]:
    """Return the relative path of every scene, and of the replay that each script produces."""
    replays = [f"replays/{path.name}" for path in directory.glob("scripts/*.json")]
    scenes = [f"scenes/{path.name}" for path in directory.glob("scenes/*.json")]
    return sorted(replays + scenes)


def is_replay(case: str) -> bool:
    return case.startswith("replays/")


def build_command_line(directory: Path, case: str, integrator: str) -> list[str | Path]:
    subcommand = ["replay", "--verify"] if is_replay(case) else ["scene"]
    return [*subcommand, directory / case, "--integrator", integrator, "--json"]
