//! The comparison of chapter 4 with other problems, kernels and acquisitions.

use super::case::Case;
use super::contrast::Contrast;
use super::lab::Lab;
use super::method::{Criterion, Method, kernel_name};
use super::published::{NCOG_BY_NU, SIZES};
use crate::Result;
use crate::paper::Options;

const BOTH: &[Method] = &[Method::FITTED, Method::FIXED];

pub(super) fn nu_sweep(options: &Options) -> Result<String> {
    let figures = NCOG_BY_NU.map(|(nu, ncog)| format!("{ncog} ({})", kernel_name(nu))).join(", ");
    let contrast = Contrast {
        title: "Does the kernel's smoothness change what diversity is worth?",
        question: &format!(
            "The thesis's figure 3.3 finds no trend in ν, with NCOG of {figures}. It does not name the family of \
             wildcat wells, so this runs the three levels of ruggedness. Unless stated, ν is 2.5."
        ),
        cases: Case::levels(2).into(),
        methods: &NCOG_BY_NU.map(|(nu, _)| Method { nu, ..Method::FITTED }),
        fits: false,
    };
    contrast.run(Lab::new(options))
}

pub(super) fn three_dimensions(options: &Options) -> Result<String> {
    let contrast = Contrast {
        title: "Diversity on wildcat wells in three dimensions",
        question: "The thesis's figures 4.2, 4.5 and 4.6 find in 3-D, with designs of 40 points, what it finds in \
            2-D: no steady effect with fitted hyper-parameters, better lengthscales from less diverse designs, and \
            a gain from diversity once the hyper-parameters are fixed.",
        cases: Case::levels(3).map(|case| case.at_scale(options.full)).into(),
        methods: BOTH,
        fits: true,
    };
    contrast.run(Lab::new(options))
}

/// The functions of chapter 5, with the design sizes of its table 5.1.
fn classic_cases(full: bool) -> impl Iterator<Item = Case> {
    let of_dim =
        move |dim: usize| SIZES.map(|(name, sizes)| Case::named(name, dim, sizes[dim - 2]).at_scale(full));
    (2..=5).flat_map(of_dim)
}

pub(super) fn classic(options: &Options) -> Result<String> {
    let contrast = Contrast {
        title: "Diversity on Sphere, Rosenbrock and Rastrigin",
        question: "Chapter 5 of the thesis finds that less diverse designs mostly win with fitted hyper-parameters, \
            and that fixing them helps the diverse ones, except on Rosenbrock. The designs have the sizes of its \
            table 5.1. Every optimum is at or near the centre of its box.",
        cases: classic_cases(options.full).collect(),
        methods: BOTH,
        fits: true,
    };
    contrast.run(Lab::quick(options, 5))
}

pub(super) fn classic_shifted(options: &Options) -> Result<String> {
    let contrast = Contrast {
        title: "Diversity on Sphere, Rosenbrock and Rastrigin, with shifted optima",
        question: "Less diverse designs gather near the centre of the box, where the functions of chapter 5 have \
            their optima. Here each instance has its optimum at a random point in the central 80% of each range.",
        cases: classic_cases(options.full).map(|case| case.with("shift")).collect(),
        methods: BOTH,
        fits: true,
    };
    contrast.run(Lab::quick(options, 5))
}

pub(super) fn wrong_hyperparameters(options: &Options) -> Result<String> {
    let contrast = Contrast {
        title: "Diversity with hyper-parameters fixed at wrong values",
        question: "Section 6.2 of the thesis predicts that a less diverse design has no advantage as long as the \
            hyper-parameters are fixed, at any value. Here the lengthscale is a multiple of the optimal one.",
        cases: Case::levels(2).into(),
        methods: &[0.1, 0.3, 1.0, 3.0].map(|factor| Method { held: Some(factor), ..Method::FIXED }),
        fits: false,
    };
    contrast.run(Lab::new(options))
}

pub(super) fn acquisitions(options: &Options) -> Result<String> {
    let criteria = [Criterion::Improvement, Criterion::Variance, Criterion::Entropy];
    let contrast = Contrast {
        title: "Diversity with variance and entropy acquisitions",
        question: "Section 6.4 of the thesis predicts that the advantage of less diverse designs shrinks or \
            vanishes when the acquisition seeks information. Here expected improvement is set beside the posterior \
            variance and max-value entropy search.",
        cases: Case::levels(2).into(),
        methods: &criteria.map(|criterion| Method { criterion, ..Method::FITTED }),
        fits: false,
    };
    contrast.run(Lab::new(options))
}

pub(super) fn high_dimensions(options: &Options) -> Result<String> {
    let of_dim = |dim: usize| SIZES.map(|(name, _)| Case::named(name, dim, 2 * dim).with("shift"));
    let contrast = Contrast {
        title: "Diversity in 10 and 20 dimensions",
        question: "Section 6.5 of the thesis predicts that the advantage of less diverse designs matters more in \
            higher dimensions. Here the functions of chapter 5 have shifted optima, and designs of 2d points.",
        cases: [10, 20].into_iter().flat_map(of_dim).collect(),
        methods: BOTH,
        fits: true,
    };
    contrast.run(Lab::quick(options, 5))
}

pub(super) fn discontinuous(options: &Options) -> Result<String> {
    let contrast = Contrast {
        title: "Diversity on discontinuous functions",
        question: "Section 6.5 of the thesis predicts that jumps reduce the advantage of less diverse designs. Here \
            wildcat wells drop by a further 10 wherever the gap passes a multiple of 10, and keep their slope.",
        cases: Case::levels(2).map(|case| case.with("steps=10")).into(),
        methods: BOTH,
        fits: true,
    };
    contrast.run(Lab::new(options))
}
