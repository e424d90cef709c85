"""This program checks the browser's scripts with Biome and TypeScript. `make lint` runs it.

It checks every script in `treeviz/` except those in `tsconfig.unchecked.json`, which predate the checks. A checked
script may import one of those, and gets the types that TypeScript infers. Never add a script to that list.

Arguments go to Biome, so `python -m tools.check_scripts --write` formats the scripts.
"""

import json
import subprocess
import sys
from pathlib import Path

from tools.component_types import declarations

TOOLS = Path(__file__).resolve().parent
ROOT = TOOLS.parent


def checked_scripts() -> list[Path]:
    listed = json.loads((TOOLS / "tsconfig.unchecked.json").read_text("utf-8"))["files"]
    unchecked = {(TOOLS / path).resolve() for path in listed}
    return sorted(set((ROOT / "treeviz").rglob("*.js")) - unchecked)


def passes(program: str, *arguments: str | Path) -> bool:
    """Run a program that npm has installed, and return whether it found no fault."""
    return subprocess.run([ROOT / "node_modules" / ".bin" / program, *arguments], cwd=ROOT).returncode == 0


if __name__ == "__main__":
    (ROOT / "treeviz" / "assets" / "component_data.d.ts").write_text(declarations(), "utf-8")
    is_tidy = passes("biome", "check", "--error-on-warnings", *sys.argv[1:], *checked_scripts())
    is_well_typed = passes("tsc", "--build", "--force")
    sys.exit(0 if is_tidy and is_well_typed else 1)
