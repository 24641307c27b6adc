"""What one scenario came to."""

from functools import cached_property
from typing import Any

from stresslab.studies.exhibits import TableExhibit
from stresslab.studies.study import Study
from stresslab.studies.targets import judge
from stresslab.studies.validation import all_metrics, check_targets, find_metric
from stresslab.studies.wording import figure, span, stated


class Result(Study):
    kind = "result"

    def __init__(self, plan, outcome, options, chosen, cautions):
        super().__init__(plan.scenario, outcome.method, outcome.trials, options.seed)
        self.plan, self.outcome, self.headline, self.cautions = plan, outcome, chosen, cautions
        self.path, self.metrics = outcome.path, all_metrics(plan)

    def __getitem__(self, name):
        return self.outcome.estimate(find_metric(name, self.metrics).name)

    @cached_property
    def table(self):
        import pandas as pd

        names = [m.name for m in self.metrics.values() if m.shown]
        return pd.DataFrame([self[n] for n in names], pd.Index(names, name="metric"))

    def tidy(self):
        return self.table.reset_index().assign(method=self.method, trials=self.trials)

    @cached_property
    def findings(self):
        return [f"{m.label}: {stated(self[n], m.kind)}." for n, m in self.headline.items()]

    def check(self, targets):
        ranges = check_targets(self.plan, targets)
        return [judge(self.metrics[n], self[n], *ends) for n, ends in ranges.items()]

    def plot(self, ax: Any = None) -> Any:
        from stresslab.plots.style import axes, finish

        ax = axes(ax)
        ax.bar(range(len(self.outcome.histograms[0])), self.outcome.histograms[0])
        return finish(ax)

    def exhibits(self):
        rows = [
            [m.label, figure(self[n], m.kind), span(self[n], m.kind)]
            for n, m in self.metrics.items()
            if m.shown
        ]
        return [TableExhibit("Results", "", ["", "Value", "95% interval"], rows)]
