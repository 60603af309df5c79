//! What `bo-bench list` shows.

use crate::paper;

/// A stage's keys as a study file writes them, in groups, each with its meaning. A test runs every one.
const STAGE_KEYS: &[(&str, &[(&str, &str)])] = &[
    (
        "Lengths (without one, a stage takes the rest of the budget)",
        &[
            ("count = 10", "a number of evaluations"),
            (r#"count = "2d+1""#, "one that grows with the number d of parameters"),
            ("until_stalled = 5", "until this many in a row bring no improvement"),
        ],
    ),
    (
        "Designs",
        &[
            (r#"design = "random""#, "uniform points"),
            (r#"design = "latin-hypercube""#, "or lhs: one point in each slice of every range"),
            (r#"design = "maximin-latin-hypercube""#, "the same, with its closest points parted"),
            (r#"design = "sobol""#, "a scrambled Sobol sequence"),
            (
                r#"design = "dpp-percentile""#,
                "or dpp: a set of a given diversity; settings: percentile, low, high, gamma, sets",
            ),
            (r#"design = "k-dpp""#, "or kdpp: a draw from a determinantal point process"),
            (r#"design = "clustered""#, "spread points and small clusters; settings: share, radius"),
        ],
    ),
    ("Strategies", &[(r#"strategy = "default""#, "what an arm with no stages uses")]),
    (
        "Acquisitions",
        &[
            (r#"acquisition = "ei""#, "expected improvement (the default)"),
            (r#"acquisition = "ei2""#, "the expected square of the improvement"),
            (r#"acquisition = "pi""#, "the probability of improvement"),
            ("acquisition.improvement = { power = 3 }", "any whole power of the improvement"),
            (r#"acquisition = "log-normal-ei""#, "EI under a model of the values' logarithms"),
            (r#"acquisition = "confidence-bound""#, "or lcb, or ucb; settings: width"),
            (r#"acquisition = "variance""#, "the posterior variance"),
            (r#"acquisition = "entropy""#, "max-value entropy search"),
        ],
    ),
    (
        "Surrogates",
        &[
            (r#"surrogate = "gp""#, "a Gaussian process (the default)"),
            (r#"surrogate = "forest""#, "a random forest; settings: trees, feature_share, max_sample"),
        ],
    ),
    (
        "Maximisers (the default is the protocol's)",
        &[
            (
                r#"maximizer = "multi-start""#,
                "gradient runs from the best candidates; settings: runs, candidates",
            ),
            (r#"maximizer = "evolution""#, "settings: parents, offspring, generations"),
            (r#"maximizer = "exhaustive""#, "every point of a finite space"),
        ],
    ),
    (
        "Protocols",
        &[
            (r#"protocol = "standard""#, "scaled data, weak priors and a thorough search (the default)"),
            (r#"protocol = "published""#, "the set-up of the code behind Kamrah's thesis"),
        ],
    ),
    (
        "The GP",
        &[
            (r#"kernel = "matern""#, "Matérn 5/2 (the default); settings: nu"),
            (r#"kernel = "rbf""#, "the squared exponential"),
            ("kernel.polynomial = { degree = 2 }", "a polynomial"),
            ("ard = true", "one lengthscale per parameter"),
            ("fixed = { lengthscale = 2, outputscale = 9, noise = 1e-4, mean = 0 }", "no fitting"),
        ],
    ),
];

/// The problems, the keys of a stage and the papers' experiments, as text.
pub fn catalog() -> String {
    let papers: Vec<_> = paper::all().map(|paper| (paper.name, paper.description)).collect();
    let problems = [("Problems (or give a table, or a space file and a command)", bo_testfns::CATALOG)];
    let experiments = [("Experiments (bo-bench paper NAME)", &papers[..])];
    let sections = problems.iter().chain(STAGE_KEYS).chain(&experiments).map(|(heading, entries)| {
        let lines = entries.iter().map(|(name, meaning)| format!("  {name:<40}  {meaning}\n"));
        format!("{heading}\n{}\n", lines.collect::<String>())
    });
    sections.collect::<String>() + "Settings follow the name, as in: surrogate.forest = { trees = 50 }"
}
