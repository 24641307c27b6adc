"""`stresslab run`: many files, each into its folder, with one exit status for the lot."""

import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from types import ModuleType
from typing import Any

from stresslab.batch import terminal
from stresslab.batch.experiment import Experiment
from stresslab.batch.files import within
from stresslab.batch.folder import DISTRIBUTIONS, RECORD, REPORT, RESULTS, Folder
from stresslab.batch.keys import Options
from stresslab.batch.paths import assignment
from stresslab.batch.reading import read_experiment
from stresslab.batch.rules_file import load_rules
from stresslab.batch.saved import folder_at
from stresslab.errors import StresslabError
from stresslab.studies.validation import check_options

RESUME = "Finished cells are kept, and the same command goes on from them."


class Status(IntEnum):
    DONE = 0
    MISSED = 1
    BAD_INPUT = 2
    FAILED = 3
    INTERRUPTED = 130


@dataclass
class Batch:
    out: Path | None
    options: dict[str, str]
    changes: Sequence[str]
    rules: Sequence[Path]
    threads: int | None
    scheduler: str | None
    report: bool
    check: bool
    status: Status = Status.DONE
    failed: list[Path] = field(default_factory=list)

    def run(self, paths: Sequence[Path]) -> Status:
        check_options(threads=self.threads)
        options, assignments = (
            Options.read(self.options).given(),
            list(map(assignment, self.changes)),
        )
        modules, files = load_rules(self.rules), self._files(paths)
        own_folder = len(paths) == 1 and not paths[0].is_dir()
        jobs: dict[Path, tuple[Path, Experiment]] = {}
        for file in files:
            with self._guarded(file):
                name = file.resolve().parent.name if file.name == RECORD else file.stem
                folder = (
                    self.out if self.out and own_folder else (self.out or Path("reports")) / name
                )
                if taken := [jobs[f][0] for f in jobs if str(f).lower() == str(folder).lower()]:
                    raise StresslabError(f"would share {folder} with {taken[0]}. Rename one.")
                jobs[folder] = file, read_experiment(file, options, assignments)
        targets = [
            study.targets
            for _, one in jobs.values()
            for study in one.studies
            if study.kind != "tune"
        ]
        if self.check and not self.failed and not any(targets):
            raise StresslabError("--check has nothing to check. Add [targets] for the scenario.")
        with self._cluster(modules) if jobs else nullcontext() as client:
            for folder, (file, experiment) in jobs.items():
                with self._guarded(file):
                    self._run_one(file, experiment, Folder(folder), client)
        if self.failed and len(files) > 1:
            names = ", ".join(map(str, self.failed))
            terminal.complain(f"{len(self.failed)} of {len(files)} files failed: {names}")
        return self.status

    def _files(self, paths: Sequence[Path]) -> list[Path]:
        files = []
        for path in paths:
            with self._guarded(path):
                files += _experiments_in(path) if path.is_dir() else [path]
        return list({file.resolve(): file for file in files}.values())

    def _cluster(self, modules: list[ModuleType]) -> Any:
        from stresslab.batch.cluster import connect

        return connect(self.scheduler, modules) if self.scheduler else nullcontext()

    @contextmanager
    def _guarded(self, file: Path) -> Iterator[None]:
        """A file that fails does not stop the rest."""
        try:
            yield
        except KeyboardInterrupt:
            terminal.complain(f"\nStopped. {RESUME}")
            raise SystemExit(Status.INTERRUPTED) from None
        except StresslabError as error:
            self._fail(file, str(error), Status.BAD_INPUT)
        except OSError as error:
            self._fail(
                file, f"{cause_of(error)} The last results are whole. {RESUME}", Status.FAILED
            )
        except Exception as error:
            self._fail(file, f"{type(error).__name__}: {error}. {RESUME}", Status.FAILED)

    def _fail(self, file: Path, message: str, status: Status) -> None:
        terminal.complain(f"{file}: {message}")
        self.failed.append(file)
        self.status = max(self.status, status)

    def _run_one(self, file: Path, experiment: Experiment, folder: Folder, client: Any) -> None:
        from stresslab.batch.runner import Run

        rules = [_shown(path) for path in self.rules]
        words = [f"--{name} {shlex.quote(value)}" for name, value in self.options.items()]
        words += [f"--set {shlex.quote(change)}" for change in self.changes]
        command = " ".join(
            ["stresslab run", _shown(file), *words, *(f"--rules {r}" for r in rules)]
        )
        terminal.say(experiment.title, "bold underline")
        with held(folder):
            answers = Run(experiment, folder, command, rules, self.report, bool(words)).carry_out(
                terminal.summary,
                threads=self.threads,
                client=client,
            )
        written = [*[REPORT] * self.report, RESULTS, DISTRIBUTIONS, RECORD]
        terminal.say(f"\nWrote {', '.join(written)} in {folder.path}\n")
        missed = [v.label for one in answers for v in one.verdicts if v.status == "missed"]
        if self.check and missed:
            terminal.complain(f"{file}: missed the target for {', '.join(missed)}.")
            self.status = max(self.status, Status.MISSED)


def report_again(path: Path, elsewhere: Path | None) -> None:
    from stresslab.batch.runner import rebuild_report

    folder = folder_at(path)
    with within(folder.path):
        folder.record()
        with nullcontext() if elsewhere else held(folder):
            figures = rebuild_report(folder, elsewhere)
    terminal.say(f"Wrote {elsewhere or folder.path / REPORT}")
    if not figures:
        terminal.say(
            "It has no plots: the run drew none, and its stored cells do not fit the rules at "
            "hand. Give the same --rules, or run the experiment again."
        )


def held(folder: Folder) -> Any:
    return folder.held(lambda: terminal.complain(f"Waiting for another run in {folder.path} ..."))


def cause_of(error: OSError) -> str:
    place = error.filename2 or error.filename
    return f"{error.strerror or error}{f' ({place})' if place else ''}."


def _experiments_in(folder: Path) -> list[Path]:
    found = [p for p in sorted(folder.iterdir()) if p.suffix.lower() == ".toml"]
    if files := [p for p in found if p.name[0] not in "._" and p.name != "pyproject.toml"]:
        return files
    raise StresslabError("has no experiment files. `stresslab new GAME` writes one.")


def _shown(path: Path) -> str:
    """A report is passed around, so it names no folder outside the one that it was run in."""
    whole, here = Path(os.path.abspath(path)), Path.cwd()  # noqa: PTH100  links stay as typed
    return shlex.quote(
        whole.relative_to(here).as_posix() if whole.is_relative_to(here) else path.name
    )
