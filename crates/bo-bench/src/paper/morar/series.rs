//! The arms of each series, as data.

use bo_optimizer::{Design, Forest};
use bo_study::stage::{Acquisition, Count, Stage, Surrogate};

const TWO: Count = Count::new(0, 2);
const D_PLUS_1: Count = Count::new(1, 1);
const TWO_D: Count = Count::new(2, 0);
const FIVE_D: Count = Count::new(5, 0);
const TEN_D: Count = Count::new(10, 0);

/// The fixed lengths of the random stage, which come first among the arms of [`switch`].
pub(super) const SWITCH_POINTS: [Count; 6] = [TWO, D_PLUS_1, TWO_D, FIVE_D, TEN_D, Count::new(15, 0)];

type NamedStages = (String, Vec<Stage>);

pub(super) struct Series {
    /// The name of its folder.
    pub name: &'static str,
    pub title: &'static str,
    /// What the paper says.
    pub claim: &'static str,
    pub arms: Vec<NamedStages>,
}

/// The paper does not describe its GP. EGO and Spearmint, which it follows, fit a lengthscale per parameter.
fn gp(acquisition: Acquisition) -> Stage {
    Stage { ard: true, ..Stage::acquisition(acquisition) }
}

fn random(count: Count) -> NamedStages {
    (format!("random-{count}"), vec![Stage::design(Design::Random).lasting(count), gp(Acquisition::Ei)])
}

fn latin(count: Count) -> NamedStages {
    (format!("lhs-{count}"), vec![Stage::design(Design::LatinHypercube).lasting(count), gp(Acquisition::Ei)])
}

fn after_2d_random(name: &str, stages: &[Stage]) -> NamedStages {
    (name.into(), [&[Stage::design(Design::Random).lasting(TWO_D)], stages].concat())
}

pub(super) fn designs() -> Series {
    let alone = |name: &str, design| (name.into(), vec![Stage::design(design)]);
    Series {
        name: "designs",
        title: "Initial designs (figure 2)",
        claim: "The paper finds that sampling alone loses, and that the initial designs differ little, with 2d \
                random points slightly ahead.",
        arms: vec![
            random(TWO_D),
            random(TWO),
            latin(TWO_D),
            alone("random-only", Design::Random),
            alone("lhs-only", Design::LatinHypercube),
        ],
    }
}

pub(super) fn acquisitions() -> Series {
    Series {
        name: "acquisitions",
        title: "Acquisitions after 2d random points (figure 3)",
        claim: "The paper finds that EI (random-2d) is best, that E[I²] for 2d steps and then EI is almost as \
                good, and that E[I²] throughout is worst.",
        arms: vec![
            random(TWO_D),
            after_2d_random("ei2-then-ei", &[gp(Acquisition::Ei2).lasting(TWO_D), gp(Acquisition::Ei)]),
            after_2d_random("ei2-throughout", &[gp(Acquisition::Ei2)]),
        ],
    }
}

pub(super) fn sizes() -> Series {
    Series {
        name: "sizes",
        title: "The size of the design",
        claim: "The paper suggests d + 1 points as the bare minimum, and tests 2d in place of EGO's Latin \
                hypercube of 10d.",
        arms: [D_PLUS_1, TWO_D, TEN_D].into_iter().flat_map(|count| [random(count), latin(count)]).collect(),
    }
}

pub(super) fn chain() -> Series {
    let forest = Stage { surrogate: Some(Surrogate::Forest(Forest::default())), ..Stage::default() };
    Series {
        name: "chain",
        title: "A chain of three stages",
        claim: "The paper suggests that a design, then a random forest, then a GP may be useful. Here 2d random \
                points are followed by a GP (random-2d), by a forest for 5d steps and then a GP, or by a forest.",
        arms: vec![
            random(TWO_D),
            after_2d_random("forest-then-gp", &[forest.clone().lasting(FIVE_D), gp(Acquisition::Ei)]),
            after_2d_random("forest-throughout", &[forest]),
        ],
    }
}

pub(super) fn switch() -> Series {
    let stalled = |patience| {
        let design = Stage { until_stalled: Some(patience), ..Stage::design(Design::Random) };
        (format!("stall-{patience}"), vec![design, gp(Acquisition::Ei)])
    };
    Series {
        name: "switch",
        title: "When to switch from random search to the GP",
        claim: "The paper asks for a way to tell when to switch. Here random search lasts a fixed number of \
                evaluations, or until 3 or 10 in a row bring no improvement.",
        arms: SWITCH_POINTS.map(random).into_iter().chain([3, 10].map(stalled)).collect(),
    }
}
