"""The study's own tables, which the report's charts draw. findings.js reads them."""

from collections.abc import Iterator, Sequence

import polars as pl

from spacy_admul.analysis.comparison import KINDS
from spacy_admul.analysis.grouping import GroupColumn, folded
from spacy_admul.analysis.study import Study
from spacy_admul.analysis.table_files import with_selection
from spacy_admul.report.packs import Pack, json_pack

# Every group brings a row for each domain, and a test for each word.
MAX_GROUPS_BY_DOMAIN = 2000
MAX_GROUPS_COMPARED_UNASKED = 20
_MAX_TREND_LINES = 4


class Findings:
    """Chooses the tables. With `compare`, groups are compared however many they are."""

    def __init__(self, study: Study, compare: bool) -> None:
        self._study = study
        self.facets = list(dict.fromkeys(filter(None, [*study.by, study.time])))
        """Each grouping that some table uses."""
        # Beside other groups, the periods have the trend to themselves.
        self._groups = [spec for spec in study.by if spec != study.time] or study.by
        columns = {str(n): study.labels(spec) for n, spec in enumerate(self._groups)}
        few = not columns or pl.DataFrame(columns).n_unique() <= MAX_GROUPS_BY_DOMAIN
        self._groups_by_domain = few and study.has_domains
        self._lines = [
            spec
            for spec in self._groups[:1]
            if _column(spec) != _column(study.time or "")
            and study.labels(spec).n_unique() <= _MAX_TREND_LINES
        ]
        n_compared = study.labels(study.by[0]).n_unique() if study.by else 0
        self._compares = study.can_compare and (
            compare or n_compared <= MAX_GROUPS_COMPARED_UNASKED
        )

    def outline(self) -> dict[str, object]:
        study = self._study
        return {
            "facets": self.facets,
            "by": study.by,
            "groups": self._groups,
            "time": study.time,
            "trendLines": self._lines,
            "groupsByDomain": self._groups_by_domain,
            "canCompare": study.can_compare,
            "compared": self._compares,
        }

    def packs(self) -> Iterator[Pack]:
        study = self._study
        yield self._rates("overall", study.rates(by_domain=study.has_domains), [])
        if self._groups:
            table = study.rates(self._groups, by_domain=self._groups_by_domain)
            yield self._rates("groups", table, self._groups)
        trend = study.trend(self._lines, by_domain=study.has_domains)
        if study.time and trend is not None:
            yield self._rates("trend", trend, [*self._lines, study.time])
        for kind in KINDS if self._compares else ():
            table = study.comparison.filter(kind=kind)
            yield self._table(f"differences-{kind}", table, table.columns)

    def _rates(self, name: str, table: pl.DataFrame, by: Sequence[str]) -> Pack:
        """The page knows a grouping's column by the name that it has in a link."""
        keys, first = table.columns, int(bool(self._study.corpus.topics))
        keys[first : first + len(by)] = [f"by.{spec}" for spec in by]
        return self._table(name, table, keys)

    def _table(self, name: str, table: pl.DataFrame, keys: list[str]) -> Pack:
        table = with_selection(table, self._study.options.words)
        content = {
            "titles": table.columns,
            "keys": [*keys, "selection"][: table.width],
            "columns": [column.to_list() for column in table],
        }
        return json_pack(name, content)


def _column(spec: str) -> str:
    return folded(GroupColumn(spec).name)
