"""Run every benchmark, one after another, each beside its peer or baseline.

python -m benchmarks DATA_FOLDER
"""

import subprocess
import sys

WITH_DATA = (
    "league",
    "goldenmatch_peer",
    "record_speed",
    "shards",
    "resolution",
    "rounds",
    "what_if",
    "stable_ids",
    "matching",
    "review_sheets",
    "audits",
    "households",
    "shapes",
    "reading",
    "name_accuracy",
    "name_scale",
    "classroom",
)
WITHOUT_DATA = (
    "enumeration",
    "canvas",
    "desk",
    "lessons",
    "sweep",
    "newcomers",
    "merged_records",
    "record_shapes",
    "folder",
)


def main(folder: str) -> None:
    failed = []
    for name in (*WITHOUT_DATA, *WITH_DATA):
        print(f"\n== {name}", flush=True)
        command = [sys.executable, "-m", f"benchmarks.{name}", *[folder] * (name in WITH_DATA)]
        if subprocess.run(command, check=False).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"These failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
