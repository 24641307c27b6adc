"""The explorer: controls on the left, odds on the right."""

from base64 import b64encode
from collections.abc import Iterable
from functools import partial
from html import escape
from importlib.resources import files
from typing import Any

import ipywidgets as widgets

from stresslab.batch.starter import experiment_text
from stresslab.engine.catalogue import SettingInfo, catalogue
from stresslab.engine.scenario import Scenario
from stresslab.explorer import odds
from stresslab.explorer.controls import Control, control
from stresslab.explorer.draft import Draft
from stresslab.explorer.sections import first_screen, sections, title_and_label
from stresslab.studies.exhibits import as_text
from stresslab.studies.result import Result
from stresslab.studies.validation import Names
from stresslab.studies.wording import listed

STYLE = (files(__package__) / "style.css").read_text(encoding="utf-8")
WIDTH = round(100 * odds.SIZE[0])  # of the picture, in pixels


class Explorer(widgets.Box):  # type: ignore[misc]
    """Made by `sl.explore`."""

    def __init__(
        self,
        scenario: Scenario,
        settings: str | Iterable[str] | None,
        metrics: Names,
        trials: float | None,
    ) -> None:
        names = metrics if metrics is None or isinstance(metrics, str) else list(metrics)
        self._draft = Draft(scenario, partial(odds.quick_odds, metrics=names, trials=trials))
        self._drawn: Result | None = None
        self.controls: dict[str, Control] = {}
        """By path. Those of a folded section are made when it is first opened."""
        self.table = widgets.HTML().add_class("sl-table")
        self.picture = widgets.Image(format="png", width=WIDTH)
        self._left_out = widgets.HTML().add_class("sl-error")
        self._file = widgets.HTML().add_class("sl-file")
        self.reset_button = widgets.Button(description="Back to the start")
        self.reset_button.on_click(self._reset)

        infos = catalogue(scenario)
        first = [infos.pop(path) for path in first_screen(scenario, settings)]
        self._folded = list(sections(infos.values()).values())
        titles = [title_and_label(section[0])[0] for section in self._folded]
        pages = [*(widgets.VBox() for _ in titles), self._file]
        self.sections = widgets.Accordion(pages, titles=[*titles, "As an experiment file"])
        self.sections.observe(self._open, "selected_index")

        left = [*(self._row(info, info.label) for info in first), self.sections]
        right = [self._left_out, self.picture, self.table, self.reset_button]
        columns = widgets.VBox(left).add_class("sl-left"), widgets.VBox(right).add_class("sl-right")
        super().__init__([*columns, widgets.HTML(f"<style>{STYLE}</style>")])
        self.add_class("sl-explorer")
        self._refresh()

    @property
    def scenario(self) -> Scenario:
        """The settings as they stand, less any value that is marked as bad."""
        return self.result.scenario

    @property
    def result(self) -> Result:
        """The odds that are shown, with every metric."""
        return self._draft.result

    @property
    def experiment(self) -> str:
        """The scenario as the text of an experiment file."""
        return experiment_text(self.scenario)

    def _row(self, info: SettingInfo, label: str) -> Any:
        self.controls[info.path] = control(info, label, self._edit)
        return self.controls[info.path].row

    def _open(self, change: Any) -> None:
        """A large party has hundreds of settings, which would be slow to make all at once."""
        if change.new in range(len(self._folded)):
            page, section = self.sections.children[change.new], self._folded[change.new]
            if not page.children:
                page.children = [self._row(info, title_and_label(info)[1]) for info in section]
                self._refresh()

    def _edit(self, path: str, value: Any) -> None:
        self._draft.edit(path, value)
        self._refresh()

    def _reset(self, _: Any) -> None:
        self._draft.reset()
        self._refresh()

    def _refresh(self) -> None:
        infos, idle, errors = catalogue(self.scenario), self.scenario.idle(), self._draft.errors
        folded = {info.path for section in self._folded for info in section}
        for path, one in self.controls.items():
            one.complain(errors.get(path, ""))
            if path not in errors and path in infos:
                one.show(infos[path].value)
            hidden = path in idle and path in folded and path not in errors
            one.row.layout.display = "none" if hidden else None
        bad = listed(f"“{self.controls[path].info.label}”" for path in errors)
        self._left_out.value = bad and as_text(escape(f"The odds leave out your change to {bad}."))
        if self._drawn is not self.result:
            self._drawn = self.result
            self.table.value = odds.table(self.result, self._draft.start)
            self.picture.value = odds.picture(self.result, self._draft.start)
            self._file.value = as_text(f"<pre>{escape(self.experiment)}</pre>")

    def __repr__(self) -> str:
        return f"<Explorer of {self.scenario.game.title}: show it in a running notebook>"

    def _repr_mimebundle_(self, **keywords: Any) -> dict[str, Any]:
        """Adds a still, for readers of a saved notebook."""
        source = f"data:image/png;base64,{b64encode(self.picture.value).decode()}"
        still = (
            f'<img src="{source}" width="{WIDTH}" alt="The odds">{self.table.value}'
            "<p><i>Run this cell to get the sliders.</i></p>"
        )
        return {**super()._repr_mimebundle_(**keywords), "text/html": still}
