use super::comparison::ERROR_RATE;
use super::{Analysis, Comparison, Metric};

impl Analysis {
    /// What the study shows, in a few sentences.
    pub fn verdict(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        for (p, (problem, summary)) in self.plan.problems.iter().zip(&self.problems).enumerate() {
            let means: Vec<_> = summary.arms.iter().map(|arm| Some(arm.mean(self.headline)?.value)).collect();
            let standing = self.standing(Some(p), &means, &format!("mean {}", self.headline.name()));
            sentences.push(format!("On {}, {standing}", problem.name));
            let beyond: u64 = summary.arms.iter().map(|arm| arm.beyond_optimum).sum();
            if beyond > 0 {
                sentences.push(format!(
                    "On {}, {beyond} runs did better than the stated optimum. Their gaps count as zero.",
                    problem.name
                ));
            }
            for (name, arm) in self.plan.arms.iter().zip(&summary.arms).filter(|(_, arm)| arm.failed > 0) {
                sentences.push(format!(
                    "On {}, {} of {} runs of {name} failed. They rank last, and are left out of its means and \
                     paired differences.",
                    problem.name, arm.failed, self.plan.seeds
                ));
            }
        }
        if self.problems.len() > 1 && self.plan.arms.len() > 1 {
            let ranks: Vec<_> = self.ranks.iter().map(|rank| Some(rank.value)).collect();
            sentences.push(format!("Over all problems, {}", self.standing(None, &ranks, "mean rank")));
        }
        sentences.extend(self.allowance());
        sentences
    }

    /// The comparisons by one metric on one problem or, for `None`, on all together.
    pub fn compared(&self, problem: Option<usize>, metric: Metric) -> impl Iterator<Item = &Comparison> {
        self.comparisons.iter().filter(move |c| c.problem == problem && c.metric == metric)
    }

    fn standing(&self, problem: Option<usize>, scores: &[Option<f64>], measure: &str) -> String {
        let scored: Vec<(usize, f64)> =
            scores.iter().enumerate().filter_map(|(i, s)| Some((i, (*s)?))).collect();
        let Some(&(leader, _)) = scored.iter().min_by(|a, b| a.1.total_cmp(&b.1)) else {
            return "no run finished.".into();
        };
        let name = &self.plan.arms[leader];
        if scored.len() == 1 {
            return format!("only {name} has results, so there is nothing to compare.");
        }
        let orders: Vec<_> = self.compared(problem, self.headline).filter_map(Comparison::order).collect();
        if orders.is_empty() {
            return format!("the arms cannot be told apart by their {measure}.");
        }
        let others = scored.iter().map(|&(arm, _)| arm).filter(|&arm| arm != leader);
        let (beaten, rest): (Vec<_>, Vec<_>) = others.partition(|&arm| orders.contains(&[leader, arm]));
        // Failures can leave an arm with the lowest mean, and yet behind on the instances that both finished.
        let (ahead, level): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|&arm| orders.contains(&[arm, leader]));
        let groups =
            [("is better than", beaten), ("is worse than", ahead), ("cannot be told apart from", level)];
        let clauses = groups.iter().filter(|(_, arms)| !arms.is_empty()).map(|(relation, arms)| {
            let names: Vec<&str> = arms.iter().map(|&arm| self.plan.arms[arm].as_str()).collect();
            format!(" It {relation} {}.", names.join(", "))
        });
        format!("{name} has the lowest {measure}.{}", clauses.collect::<String>())
    }

    fn allowance(&self) -> Option<String> {
        let count = self.comparisons.iter().filter(|c| c.metric == self.headline).count();
        // The sign-flip test's least p-value is 2 / 2ⁿ.
        let needed = (2.0 * count as f64 / ERROR_RATE).log2().ceil() as u64;
        let allowance = match count {
            0 => return None,
            1 => "The chance of a false finding is at most 5%.".into(),
            _ => format!("The chance of any false finding among these {count} comparisons is at most 5%."),
        };
        Some(if self.plan.seeds < needed {
            format!("{allowance} A difference on one problem may need {needed} seeds or more to show at all.")
        } else {
            allowance
        })
    }
}
