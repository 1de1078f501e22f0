"""A tab's measurements of the visitor's files. The screen and the report both take them from here."""

import threading
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from explorer.analysis.corpus.measurement import Measurement
from explorer.analysis.corpus.measuring import measure
from explorer.errors import ExplorerError, InternalError
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.jobs import Job
from explorer.ui.tab_state import TabState
from explorer.ui.uploaded_corpus import UploadedCorpus
from explorer.ui.visitor_store import Purpose

Outcome = Measurement | str  # or the reason that there is none

_recording = threading.Lock()


@dataclass
class _Record:
    """By each file's key."""

    outcomes: Mapping[str, tuple[object, Outcome]] = field(default_factory=dict)  # each after what was asked
    cancelled: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Measuring:
    tab: TabState
    purpose: Purpose
    tokenizers: Sequence[Tokenizer]
    record: _Record

    @classmethod
    def of(cls, tab: TabState, purpose: Purpose, tokenizers: Sequence[Tokenizer]) -> Measuring:
        return cls(tab, purpose, tokenizers, tab.part(_Record))

    @property
    def files(self) -> Sequence[UploadedCorpus]:
        return self.tab.store.files(self.purpose)

    def _request(self, uploaded: UploadedCorpus) -> object:
        versions = [(each.name, each.key) for each in self.tokenizers]
        return versions, uploaded.key, uploaded.file.column, uploaded.file.whole

    @property
    def requests(self) -> list[object]:
        """One for each file that is waiting. A job's `request` is the one that it is working on."""
        return list(map(self._request, self.waiting))

    def _outcome(self, uploaded: UploadedCorpus) -> Outcome | None:
        request, outcome = self.record.outcomes.get(uploaded.key, (None, None))
        return uploaded.problem or (outcome if request == self._request(uploaded) else None)

    def _unmeasured(self) -> list[UploadedCorpus]:
        return [each for each in self.files if self._outcome(each) is None and not each.question]

    @property
    def waiting(self) -> list[UploadedCorpus]:
        return [each for each in self._unmeasured() if each.key not in self.record.cancelled]

    @property
    def cancelled(self) -> list[str]:
        return [each.file.name for each in self._unmeasured() if each.key in self.record.cancelled]

    @property
    def questions(self) -> list[str]:
        return [f"{each.file.name}: {each.question}" for each in self.files if each.question]

    @property
    def problems(self) -> list[str]:
        return [outcome for outcome in map(self._outcome, self.files) if isinstance(outcome, str)]

    @property
    def measurement(self) -> Measurement | None:
        """Of all the files that have been measured."""
        outcomes = map(self._outcome, self.files)
        results = tuple(result for each in outcomes if isinstance(each, Measurement) for result in each.results)
        return Measurement(results) if results else None

    def cancel(self) -> None:
        """These files stay unmeasured, whatever else changes, until `resume`."""
        self.record.cancelled |= {each.key for each in self.waiting}

    def resume(self) -> None:
        self.record.cancelled -= {each.key for each in self.files}

    def measure_waiting(self, job: Job[Any]) -> None:
        """Files that arrive meanwhile are measured too. One that fails does not stop the others."""
        done = 0
        while waiting := self.waiting:
            self._measure(waiting[0], job, done, done + len(waiting))
            done += 1

    def finished(self, job: Job[Any]) -> tuple[Measurement | None, list[str]]:
        """The measurement once nothing is waiting, and why each file that is not in it is not."""
        apart = replace(self, record=copy(self.record))  # the screen may go on to other tokenizers
        apart.measure_waiting(job)
        cancelled = [f"{name}: Its measurement was cancelled." for name in apart.cancelled]
        left_out = [*apart.problems, *apart.questions, *cancelled] if apart.files else ["No file has been added."]
        return apart.measurement, left_out

    def _measure(self, uploaded: UploadedCorpus, job: Job[Any], done: int, total: int) -> None:
        file = uploaded.file
        request = job.request = self._request(uploaded)

        def report(_: str, share: float | None) -> None:
            job.report((done + (share or 0)) / total, f"{file.name} ({done + 1} of {total})")

        outcome: Outcome
        try:
            report(file.name, 0)
            outcome = measure(self.tokenizers, {file.name: file}, progress=report)
        except (ExplorerError, InternalError) as error:
            outcome = str(error)
        present = {each.key for purpose in ("corpus", "parallel") for each in self.tab.store.files(purpose)}
        job.report((done + 1) / total, "")  # a cancelled job must not overwrite what its successor has found
        with _recording:
            outcomes = {**self.record.outcomes, uploaded.key: (request, outcome)}
            self.record.outcomes = {key: each for key, each in outcomes.items() if key in present}
