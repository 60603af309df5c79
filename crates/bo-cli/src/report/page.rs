//! An analysis as a web page.

use super::Analysis;
use bo_core::{Goal, Outcome};
use bo_report::Page;

impl Analysis {
    /// A page that needs no other file: the advice, the results, effects, importances and a check of the model.
    pub fn html(&self) -> String {
        let name = &self.experiment.objective;
        let verb = if self.experiment.goal == Goal::Maximize { "Maximising" } else { "Minimising" };
        let order = match self.is_sorted_by_result() {
            true => {
                "Each result, by its line. The rows are sorted by result, so the order of the runs is unknown."
            }
            false => "Each result, in the order of the rows, and the best so far.",
        };
        let order =
            format!("{order} Marks for rows that failed or lie off the scale stand just beyond the others.");
        let page = Page::new(format!("{verb} {name}"))
            .verdict(self.advice())
            .table(self.settings(), "The settings to use. Brackets are 95% intervals.")
            .table(self.leading_rows(), "The best rows.");
        let page = self.remarks().into_iter().fold(page, Page::paragraph);
        let page = page.heading("Results").figure("convergence", self.results_plot(), order);
        let Some(findings) = &self.findings else { return page.html() };

        let giving_way = match self.experiment.space.constraints() {
            [] => "",
            _ => " Parameters that share a constraint with it give way as little as they must.",
        };
        let failures = match self.count(Outcome::Failed) {
            0 => "",
            _ => " Marks along the edge show its values in the runs that failed.",
        };
        page.heading("Importance")
            .figure(
                "importance",
                self.importances_plot(findings),
                format!(
                    "How much the predicted {name} changes when one parameter is set at random, within the range \
                     beside its name. Interactions count for each parameter in them.{giving_way}"
                ),
            )
            .heading("Effects")
            .figure(
                "effects",
                self.effects_figure(findings),
                format!(
                    "The predicted {name}, with its 95% interval, as one parameter varies and the others stay \
                     at the predicted best (the vertical line).{giving_way}{failures}"
                ),
            )
            .heading("Leave-one-out check")
            .figure(
                "leave-one-out",
                self.validation_plot(&findings.validation),
                "Each result against what the results at other settings predict for it, with a 95% interval. \
                 A sound model keeps near the diagonal, and about 19 of 20 bars cross it.",
            )
            .html()
    }
}
