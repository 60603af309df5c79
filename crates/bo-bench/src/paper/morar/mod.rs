//! Morar, Knowles and Sampaio, "Initialization of Bayesian Optimization Viewed as Part of a Larger Algorithm
//! Portfolio": its two series of experiments, and what it proposes without trying.

mod problems;
mod report;
mod series;
mod switch;

use super::Paper;

pub(super) const PAPERS: &[Paper] = &[
    Paper {
        name: "morar",
        description: "Morar et al., figures 2 and 3: initial designs, and E[I²] against EI",
        run: report::published,
    },
    Paper {
        name: "morar-proposals",
        description: "What Morar et al. propose: design sizes, a three-stage chain, and when to switch",
        run: report::proposals,
    },
];
