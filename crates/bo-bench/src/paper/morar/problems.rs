//! The paper's five problems.

use crate::paper::Options;
use crate::study_file::{Column, built_in, lookup};
use crate::{Result, new_study};
use bo_core::{Goal, Objective, Points};
use bo_study::{Problem, Study};

/// A study of the problems, which has no arms yet.
pub(super) fn study(options: &Options, seeds: u64) -> Result<Study> {
    // Every problem has a budget of its own.
    Ok(new_study(1).seeds(seeds).problems(problems(options)?))
}

/// The budgets are read from the labels of the paper's figures.
fn problems(options: &Options) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for (name, budget) in [("branin", 100), ("modified-branin", 100), ("hartmann-6d", 200)] {
        problems.push(built_in(name, budget)?.problem.budget(budget));
    }
    for (folder, name) in options.tables.iter().flat_map(|folder| [(folder, "svm"), (folder, "lda")]) {
        let (table, settings) =
            lookup(&folder.join(format!("{name}.csv")), None, &Column::Number(4), None, Goal::Minimize)?;
        problems.push(Problem::fixed(name, by_grid_index(&table)?).settings(settings).budget(50));
    }
    Ok(problems)
}

/// A table whose settings are their positions on the grid, so that a model sees them evenly spaced.
fn by_grid_index(table: &bo_testfns::Problem) -> Result<bo_testfns::Problem> {
    let space = table.space();
    let mut indices = Points::new(space.dim());
    let mut values = Vec::new();
    for unit in space.enumerate(usize::MAX).iter().flatten() {
        let index = |j: usize| (unit[j] * space.levels(j).unwrap_or(1) as f64).floor();
        indices.push(&(0..space.dim()).map(index).collect::<Vec<_>>());
        values.push(table.noiseless(&space.decode(unit)).unwrap_or(f64::NAN));
    }
    let names: Vec<_> = space.parameters().iter().map(|parameter| &parameter.name).collect();
    Ok(bo_testfns::Problem::table(&names, &indices, &values, table.goal())?)
}
