//! The lengthscales of labels and of their descriptors.
//!
//! A described label keeps a lengthscale for its identity, so useless descriptors cost little: theirs can grow until
//! only the identity counts. Its descriptors share one lengthscale, from which each may depart.

use super::metric::Layout;
use super::priors::Unknown;

/// The typical lengthscale of a label that has no descriptors.
const LABEL: f64 = 1.2;
/// With this one, identity and descriptors together part two labels as far.
const DESCRIBED: f64 = 2.2;

/// What one of these inputs weighs in the model's two kernels.
pub(super) struct Length {
    pub input: usize,
    pub length: f64,
    /// Its lengthscale in the trend, as a multiple of an ordered input's.
    pub width: f64,
}

pub(super) struct Lengths<'a>(pub &'a Layout);

impl Lengths<'_> {
    /// One for each label. Then, for each described label, one for all its descriptors and one for each of them.
    pub fn unknowns(layout: &Layout) -> Vec<Unknown> {
        let described = Unknown::log(DESCRIBED, 1.0, 0.1, 1000.0).heavy_tailed();
        let of_label = |&j: &usize| match Lengths(layout).is_described(j) {
            true => described,
            false => Unknown::log(LABEL, 1.0, 0.1, 100.0),
        };
        let mut unknowns: Vec<Unknown> = layout.labels.iter().map(of_label).collect();
        for (_, descriptors) in &layout.described {
            unknowns.push(described);
            unknowns.extend(descriptors.clone().map(|_| Unknown::plain(0.0, 0.5, -4.0, 4.0).heavy_tailed()));
        }
        unknowns
    }

    /// The number of unknowns.
    pub fn len(&self) -> usize {
        self.0.labels.len() + self.0.described.len() + self.0.descriptors().count()
    }

    fn is_described(&self, label: usize) -> bool {
        self.0.described.iter().any(|(j, _)| *j == label)
    }

    /// What these `values` of the unknowns stand for.
    pub fn at(&self, values: &[f64]) -> Vec<Length> {
        // A label weighs in the trend about as much as one ordered input does.
        let tied =
            |input: usize, log: f64| Length { input, length: log.exp(), width: 2.0 * log.exp() / LABEL };
        let (of_labels, mut rest) = values.split_at(self.0.labels.len());
        let of_label = |(&input, &log): (&usize, &f64)| match self.is_described(input) {
            true => tied(input, log),
            false => Length { input, length: log.exp(), width: 2.0 },
        };
        let mut lengths: Vec<Length> = self.0.labels.iter().zip(of_labels).map(of_label).collect();
        for (_, descriptors) in &self.0.described {
            let shared = rest[0];
            lengths.extend(descriptors.clone().zip(&rest[1..]).map(|(input, own)| tied(input, shared + own)));
            rest = &rest[1 + descriptors.len()..];
        }
        lengths
    }

    /// The gradient by the unknowns, given those by the logarithm of each input's length and width.
    pub fn pull_back(&self, by_lengths: &[f64], by_widths: &[f64]) -> Vec<f64> {
        let tied = |input: usize| by_lengths[input] + by_widths[input];
        let of_label =
            |&input: &usize| if self.is_described(input) { tied(input) } else { by_lengths[input] };
        let mut gradient: Vec<f64> = self.0.labels.iter().map(of_label).collect();
        for (_, descriptors) in &self.0.described {
            gradient.push(descriptors.clone().map(tied).sum());
            gradient.extend(descriptors.clone().map(tied));
        }
        gradient
    }
}
