"""Clocks, child processes and the table that the benchmark prints."""

import os
import statistics
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import stresslab as sl

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests" / "cases"
# getrusage would report the parent's peak too.
_PEAK = "\nprint(Path('/proc/self/status').read_text().partition('VmHWM:')[2].split()[0])"


def case(name):
    file = tomllib.loads((CASES / f"{name}.toml").read_text(encoding="utf-8"))
    return sl.scenario(file["system"], **file["scenario"])


def timed(action):
    began = time.perf_counter()
    value = action()
    return time.perf_counter() - began, value


def in_turn(*actions, turns=3):
    """Each action's median time. They take turns, so that a busy moment does not favour one."""
    times = [[timed(action)[0] for action in actions] for _ in range(turns)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def python(*arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    return done.stdout


def peak_megabytes(code):
    """Run code in a new process, on Linux. Returns its peak memory, and what it printed."""
    prelude = (
        f"import sys\nsys.path.insert(0, {str(ROOT / 'benchmarks')!r})\nfrom timing import *\n"
    )
    *printed, peak = python("-c", prelude + code + _PEAK).split()
    return int(peak) / 2**10, printed


def agree(what, ours, theirs, within):
    if abs(ours - theirs) > within:
        raise SystemExit(f"{what}: we got {ours} and the peer {theirs}")


def heading(title, *columns):
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def at_least(ratio, target):
    return f"{ratio:.3g}x", f"{target}x or more: {'met' if ratio >= target else 'MISSED'}"


def at_most(ratio, target):
    return f"{ratio:.3g}x", f"{target}x or less: {'met' if ratio <= target else 'MISSED'}"
