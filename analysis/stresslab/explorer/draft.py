"""A scenario that is being edited, where some of the values that were typed may be bad."""

from collections.abc import Callable, Mapping
from typing import Any

from stresslab.engine.scenario import Scenario
from stresslab.errors import StresslabError
from stresslab.studies.result import Result


class Draft:
    """`result` is always of valid settings. A bad value waits, since another edit may mend it."""

    def __init__(self, scenario: Scenario, measure: Callable[[Scenario], Result]) -> None:
        self._measure = measure
        self.start = self.result = measure(scenario)
        self.waiting: dict[str, Any] = {}
        self.errors: dict[str, str] = {}

    def edit(self, path: str, value: Any) -> None:
        others = {other: typed for other, typed in self.waiting.items() if other != path}
        self.waiting, self.errors = {path: value} | others, {}
        if others and not self._attempt(self.waiting):  # two values may be right only together
            self.waiting = {}
        for one, typed in list(self.waiting.items()):
            if error := self._attempt({one: typed}):
                self.errors[one] = error
            else:
                del self.waiting[one]

    def reset(self) -> None:
        self.result, self.waiting, self.errors = self.start, {}, {}

    def _attempt(self, changes: Mapping[str, Any]) -> str:
        """Make the changes, or else say why not."""
        try:
            changed = self.result.scenario.change(changes)
            if changed == self.start.scenario and self.result is not self.start:
                self.result = self.start
            elif changed != self.result.scenario:
                self.result = self._measure(changed)
        except StresslabError as error:
            return str(error)
        except Exception as error:  # a designer's own code; a notebook would only log it
            return f"{type(error).__name__}: {error}"
        return ""
