//! An analysis in tables.

use super::words::{LISTED, chance, limit, listed, percent, result, setting, spelt, target};
use super::{Analysis, Row, rounding};
use bo_core::Domain;
use bo_io::{format_point, format_value};
use bo_report::Table;

/// The most rows of a front that are listed. The JSON has them all.
const FRONT_ROWS: usize = 60;

impl Analysis {
    /// The row to use beside the predicted best, if there is either.
    pub(super) fn settings(&self) -> Option<Table> {
        let parameters = self.experiment.space.parameters();
        let labels = self.outputs().iter().map(|output| {
            match listed(target(output).into_iter().chain(limit(output))) {
                wishes if wishes.is_empty() => output.name.clone(),
                wishes => format!("{} ({wishes})", output.name),
            }
        });
        let names = parameters.iter().map(|parameter| parameter.name.clone()).chain(labels);
        let mut columns = vec![column("", names)];
        let tried = self.best().map(|best| self.cells_of(best));
        columns.extend(
            self.best().zip(tried.clone()).map(|(best, cells)| column(&format!("line {}", best.line), cells)),
        );
        if let Some(findings) = self.findings.as_ref().filter(|findings| findings.has_optimum) {
            let settings = format_point(&self.experiment.space, &findings.optimum);
            let settings = settings.into_iter().map(Option::unwrap_or_default);
            let results = (0..self.outputs().len())
                .map(|i| findings.at_optimum.belief(i).map(spelt).unwrap_or_default());
            let same = tried.filter(|_| self.best().is_some_and(|best| best.point == findings.optimum));
            columns.push(column("predicted best", same.unwrap_or_else(|| settings.chain(results).collect())));
        }
        if columns.len() == 1 {
            return None;
        }
        if let ([_], Some(found)) = (self.outputs(), self.output_findings().next()) {
            columns.push(column("importance", found.effects.iter().map(|effect| percent(effect.importance))));
            columns.push(column(
                "over",
                found.effects.iter().enumerate().map(|(j, effect)| self.range(j, effect.range)),
            ));
        }
        Some(side_by_side(&columns))
    }

    /// A row's settings, and the best estimate of each result.
    fn cells_of(&self, row: &Row) -> Vec<String> {
        let settings = (0..row.point.len()).map(|j| self.setting_of(row, j).unwrap_or_default());
        let estimate = |i: usize| match row.estimates.belief(i).filter(|_| self.is_noisy(i)) {
            Some(belief) => spelt(belief),
            None => row.outcome.get(i).map(result).unwrap_or_default(),
        };
        settings.chain((0..self.outputs().len()).map(estimate)).collect()
    }

    /// A row's value of parameter `j`, unless that does not exist there. A candidate keeps its digits.
    fn setting_of(&self, row: &Row, j: usize) -> Option<String> {
        let space = &self.experiment.space;
        let spelt = if space.candidates().is_some() { format_value } else { setting };
        space.active(&row.point)[j].then(|| spelt(&space.parameters()[j], row.point[j]))
    }

    /// Each parameter's importance for each of several outputs.
    pub(super) fn importances(&self) -> Option<Table> {
        let findings = self.findings.as_ref().filter(|_| self.outputs().len() > 1)?;
        let parameters = self.experiment.space.parameters().iter();
        let mut columns = vec![column("", parameters.map(|parameter| parameter.name.clone()))];
        for found in findings.outputs.iter().take(LISTED) {
            let shares = found.effects.iter().map(|effect| percent(effect.importance));
            columns.push(column(&self.outputs()[found.index].name, shares));
        }
        Some(side_by_side(&columns))
    }

    /// The values of parameter `j` that its importance covers.
    pub(super) fn range(&self, j: usize, (low, high): (f64, f64)) -> String {
        let parameter = &self.experiment.space.parameters()[j];
        match &parameter.domain {
            _ if self.values_among(self.history.measured(), j).next().is_none() => "no row".into(),
            _ if low == high => format!("{} only", setting(parameter, low)),
            Domain::Choice(labels) => {
                let tried: Vec<f64> = self.values_among(self.history.measured(), j).collect();
                let is_tried = |&i: &usize| tried.contains(&(i as f64));
                format!("{} of {} values", (0..labels.len()).filter(is_tried).count(), labels.len())
            }
            _ => [low, high]
                .map(|end| format_value(parameter, rounding::setting(parameter, end, 0)))
                .join(" to "),
        }
    }

    pub(super) fn leading_title(&self) -> String {
        match self.listed_front().len() {
            _ if self.leaders.is_empty() => "The nearest rows".into(),
            _ if !self.experiment.outputs.has_front() => "The best rows".into(),
            count @ ..=FRONT_ROWS if count > self.leaders.len() => {
                "The front, and rows that only measured as well".into()
            }
            0..=FRONT_ROWS => "The front".into(),
            count => format!("The front, in {FRONT_ROWS} of its {count} rows"),
        }
    }

    /// The rows to use, and those that only seem as good.
    fn listed_front(&self) -> Vec<&Row> {
        let others = self.front.iter().filter(|row| !self.is_leader(row.line));
        let mut rows: Vec<&Row> = self.leaders.iter().chain(others).collect();
        let (index, aim) = self.experiment.outputs.first_objective();
        let predicted = |row: &Row| row.estimates.belief(index).filter(|_| self.is_noisy(index));
        let value = |row: &Row| predicted(row).map(|belief| belief.mean).or(row.outcome.get(index));
        let loss = |row: &Row| value(row).map_or(f64::INFINITY, |value| aim.loss(value));
        rows.sort_by(|a, b| loss(a).total_cmp(&loss(b)));
        rows
    }

    pub(super) fn is_leader(&self, line: usize) -> bool {
        self.leaders.iter().any(|row| row.line == line)
    }

    /// The best rows, the front or the nearest rows, with their settings if those fit on a line.
    pub(super) fn leading_rows(&self) -> Table {
        let rows: Vec<&Row> = if self.leaders.is_empty() {
            self.nearest.iter().collect()
        } else if self.experiment.outputs.has_front() {
            let all = self.listed_front();
            let count = all.len().min(FRONT_ROWS);
            (0..count).map(|i| all[i * (all.len() - 1) / (count - 1).max(1)]).collect()
        } else {
            self.leaders.iter().collect()
        };
        let each = |heading: &str, cell: &dyn Fn(&Row) -> Option<String>| {
            column(heading, rows.iter().map(|row| cell(row).unwrap_or_default()))
        };
        let mut columns = vec![each("", &|row| Some(format!("line {}", row.line)))];
        if let Some((heading, _)) = rows.iter().find_map(|row| self.name_of(row)) {
            columns.push(each(heading, &|row| self.name_of(row).map(|(_, name)| name.into())));
        }
        for (i, output) in self.outputs().iter().enumerate().take(LISTED) {
            let is_lone = self.outputs().len() == 1;
            let heading = if is_lone || self.is_noisy(i) {
                format!("measured {}", output.name)
            } else {
                output.name.clone()
            };
            columns.push(each(&heading, &|row| row.outcome.get(i).map(result)));
            if self.is_noisy(i) && output.aim.is_some() {
                columns
                    .push(each(&format!("true {}", output.name), &|row| row.estimates.belief(i).map(spelt)));
            }
        }
        if self.has_noisy_limit() {
            columns.push(each("meets limits", &|row| {
                row.estimates.chance_of_limits().map(|sure| chance(sure.min(0.99)))
            }));
        }
        let parameters = self.experiment.space.parameters();
        for (j, parameter) in parameters.iter().enumerate().filter(|_| parameters.len() <= LISTED) {
            columns.push(each(&parameter.name, &|row| self.setting_of(row, j)));
        }
        if rows.iter().any(|row| self.flaw(row).is_some()) {
            columns.push(each("not to use", &|row| self.flaw(row)));
        }
        side_by_side(&columns)
    }

    /// Why a row is none of those to use.
    fn flaw(&self, row: &Row) -> Option<String> {
        if self.is_leader(row.line) {
            return None;
        }
        let outputs = || self.outputs().iter().enumerate();
        let failing = outputs()
            .filter(|(i, output)| row.outcome.get(*i).is_some_and(|value| output.excess(value) > 0.0));
        let failing = listed(failing.map(|(_, output)| output.name.clone()));
        let missing = listed(
            outputs().filter(|(i, _)| row.outcome.get(*i).is_none()).map(|(_, output)| output.name.clone()),
        );
        Some(if !failing.is_empty() {
            format!("fails the limit on {failing}")
        } else if !missing.is_empty() {
            format!("lacks {missing}")
        } else if outputs().any(|(i, _)| self.is_suspect(row.line, i)) {
            "may be a stray".into()
        } else if row.is_doubtful() {
            "may fail a limit".into()
        } else {
            "probably lucky".into()
        })
    }
}

fn column(heading: &str, cells: impl IntoIterator<Item = String>) -> Vec<String> {
    [heading.into()].into_iter().chain(cells).collect()
}

/// The first column is the longest.
fn side_by_side(columns: &[Vec<String>]) -> Table {
    let row = |i: usize| columns.iter().map(move |column| column.get(i).map_or("", String::as_str));
    Table::new(row(0)).rows((1..columns[0].len()).map(row))
}
