"""Runs clang-tidy once on each C++ file of a build, skipping those that have passed and not changed since."""

import argparse
import hashlib
import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CLANG_TIDY = "clang-tidy-19"

Entry = dict[str, str]  # of compile_commands.json


def one_entry_a_file(build: Path) -> list[Entry]:
    """Kernels are compiled once for each instruction set, and clang-tidy would read them as often."""
    entries: dict[str, Entry] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"]).resolve()
        if file.suffix == ".cpp" and not file.is_relative_to(build):
            entries.setdefault(entry["file"], entry)
    return list(entries.values())


def fingerprint(entry: Entry) -> str:
    """Covers the rules, the flags, and the text of the file and of the project's headers that it includes."""
    command = shlex.split(entry["command"])
    output = command.index("-o")
    del command[output : output + 2]
    rule = subprocess.run([*command, "-MM"], cwd=entry["directory"], capture_output=True, text=True, check=False)
    digest = hashlib.sha256(entry["command"].encode() + (ROOT / ".clang-tidy").read_bytes() + rule.stderr.encode())
    for name in shlex.split(rule.stdout.replace("\\\n", " "))[1:]:
        digest.update(Path(entry["directory"], name).read_bytes())
    return digest.hexdigest()


def passes(folder: Path, entry: Entry) -> bool:
    stamp = folder / fingerprint(entry)
    if stamp.exists():
        return True
    command = [CLANG_TIDY, "--quiet", f"-p={folder}", entry["file"]]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
        return False
    print(f"tidy: {entry['file']}", flush=True)
    stamp.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a configured build folder")
    parser.add_argument("only", nargs="*", help="check only the files whose paths contain one of these")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()

    build = arguments.build.resolve()
    entries = one_entry_a_file(build)
    folder = build / "tidy"
    folder.mkdir(exist_ok=True)
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    chosen = [entry for entry in entries if any(part in entry["file"] for part in arguments.only or [""])]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        passed = sum(pool.map(partial(passes, folder), chosen))
    print(f"clang-tidy: {passed} of {len(chosen)} files pass")
    return 0 if passed == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
