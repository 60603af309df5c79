//! What the model believes before it sees data.
//!
//! Losses are standardised and the points lie about 1 from the origin, so these numbers hold for any problem.

use super::lengths::Lengths;
use super::metric::Layout;
use super::noise::Noise;
use crate::part::{Part, Parts};
use bo_gp::Kernel;

/// A search coordinate with a normal prior. All but the warp's power are logarithms.
#[derive(Debug, Clone, Copy)]
pub(super) struct Unknown {
    pub mean: f64,
    pub spread: f64,
    pub start: f64,
    pub bounds: (f64, f64),
    /// Student's degrees of freedom, if its prior has heavy tails.
    pub freedom: Option<f64>,
}

impl Unknown {
    pub fn plain(mean: f64, spread: f64, low: f64, high: f64) -> Self {
        Self { mean, spread, start: mean, bounds: (low, high), freedom: None }
    }

    pub fn log(median: f64, spread: f64, low: f64, high: f64) -> Self {
        Self::plain(median.ln(), spread, low.ln(), high.ln())
    }

    /// One that is held at a value.
    fn fixed(value: f64) -> Self {
        Self::plain(value, 1.0, value, value)
    }

    /// For a logarithm: the same, around a median that is `factor` times as large.
    fn times(self, factor: f64) -> Self {
        Self { mean: self.mean + factor.ln(), start: self.start + factor.ln(), ..self }
    }

    /// The same, but open to values far from its median if the data insist.
    pub fn heavy_tailed(self) -> Self {
        Self { freedom: Some(3.0), ..self }
    }

    /// Minus its log density at `value`, up to a constant, and the derivative.
    pub fn penalty(&self, value: f64) -> (f64, f64) {
        let z = (value - self.mean) / self.spread;
        match self.freedom {
            None => (0.5 * z * z, z / self.spread),
            Some(nu) => {
                (0.5 * (nu + 1.0) * (z * z / nu).ln_1p(), (nu + 1.0) * z / (nu + z * z) / self.spread)
            }
        }
    }

    /// The noise starts well above its median: from there it can fall, while from below it has no gradient.
    fn noise(median: f64, start: f64, low: f64) -> Self {
        Self { start: start.ln(), ..Self::log(median, 5.0, low, 2.0) }
    }
}

/// The model's unknowns other than the metric and the labels' lengthscales.
#[derive(Debug, Clone, Copy)]
pub(super) struct Scales<T> {
    /// The variance and the lengthscale of the stationary kernel.
    pub signal: T,
    pub length: T,
    /// The variance of all main effects together, and their lengthscale.
    pub main: T,
    pub main_length: T,
    /// The variances of the linear and of the quadratic trend.
    pub linear: T,
    pub quadratic: T,
    /// The height of the bowl at distance 1.
    pub bowl: T,
    pub noise: T,
    /// The warp's c and λ.
    pub shift: T,
    pub power: T,
}

impl<T: Copy> Scales<T> {
    pub fn to_array(self) -> [T; 10] {
        [
            self.signal,
            self.length,
            self.main,
            self.main_length,
            self.linear,
            self.quadratic,
            self.bowl,
            self.noise,
            self.shift,
            self.power,
        ]
    }

    /// The scales at the head of `values`, and the rest.
    pub fn split(values: &[T]) -> (Self, &[T]) {
        let [signal, length, main, main_length, linear, quadratic, bowl, noise, shift, power] =
            std::array::from_fn(|i| values[i]);
        (
            Self { signal, length, main, main_length, linear, quadratic, bowl, noise, shift, power },
            &values[10..],
        )
    }
}

/// What is expected of an output's overall shape.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Trend {
    /// A lone objective: the bounds may have been set around its optimum.
    #[default]
    Bowl,
    /// One of several outputs. They pull against each other, so each is more often a slope than a bowl.
    Free,
}

/// What every prior for one output has in common.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Shape {
    pub trend: Trend,
    pub parts: Parts,
}

/// One account of the data. Where there are several, the most probable one wins.
#[derive(Debug, Clone)]
pub(crate) struct Prior {
    pub kernel: Kernel,
    pub(super) scales: Scales<Unknown>,
    /// The spread of the metric's log stretches, and of its turns.
    pub stretch: f64,
    pub turn: f64,
    pub shape: Shape,
}

impl Prior {
    /// The [`Scales`], the [`Lengths`], and the metric's entries.
    pub(super) fn unknowns(&self, layout: &Layout) -> Vec<Unknown> {
        // Heavy tails let a few inputs matter far more than the others, and a few pairs interact.
        let entry = |spread| Unknown::plain(0.0, spread, -6.0, 6.0).heavy_tailed();
        let mut unknowns = self.scales.to_array().to_vec();
        unknowns.extend(Lengths::unknowns(layout));
        unknowns.extend(layout.ordered.iter().map(|_| entry(self.stretch)));
        unknowns.extend(layout.pairs.iter().map(|_| entry(self.turn)));
        unknowns
    }

    /// The same, for an output of this shape.
    pub fn with_shape(mut self, shape: Shape) -> Self {
        let Scales { bowl, length, main_length, shift, power, .. } = &mut self.scales;
        if shape.trend == Trend::Free {
            // The results must show a bowl before it is believed, and until they say otherwise the output is smooth.
            *bowl = Unknown { spread: 3.25, ..bowl.times(1.0 / 6.0) };
            *length = length.times(2.0);
            *main_length = main_length.times(1.3);
            *shift = shift.times(4.0);
            self.stretch *= 0.7;
        }
        if !shape.parts.has(Part::Bowl) {
            *bowl = Unknown::fixed(bowl.bounds.0);
        }
        if !shape.parts.has(Part::Warp) {
            *power = Unknown::fixed(1.0);
        }
        Self { shape, ..self }
    }

    /// For the whole space, if there were no noise to speak of.
    pub fn exact() -> Self {
        let mut prior = Self::rugged();
        prior.scales.noise = Unknown::log(1e-6, 5.0, 1e-12, 1e-5);
        prior
    }

    /// For the whole space, given what replicates say.
    pub fn global(noise: Noise) -> Self {
        if noise == Noise::Present { Self::noisy() } else { Self::rugged() }
    }

    /// For the whole space: features at about its own scale, main effects with finer ones, and perhaps a bowl.
    pub fn rugged() -> Self {
        let scales = Scales {
            signal: Unknown::log(1.2, 2.0, 1e-10, 1e4),
            length: Unknown::log(1.0, 1.1, 0.02, 30.0),
            main: Unknown::log(0.6, 1.6, 1e-10, 1e4),
            main_length: Unknown::log(0.45, 0.8, 0.02, 30.0),
            linear: Unknown::log(0.5, 2.0, 1e-6, 1e4),
            // The bowl and the metric explain most curvature with fewer unknowns.
            quadratic: Unknown::log(0.007, 3.0, 1e-10, 1e4),
            // So wide a prior leaves it to the results whether there is one.
            bowl: Unknown::log(0.15, 2.2, 1e-9, 1e3),
            noise: Unknown::noise(1e-6, 1e-2, 1e-12),
            shift: Unknown::log(0.7, 2.0, 0.01, 100.0),
            power: Unknown::plain(1.0, 0.75, -0.5, 2.0),
        };
        Self { kernel: Kernel::default(), scales, stretch: 0.5, turn: 0.165, shape: Shape::default() }
    }

    /// For the whole space, with noise. The data then bear fewer unknowns, so the priors are
    /// firmer, and features shorter than the points' spacing may not pose as the noise.
    pub fn noisy() -> Self {
        let rugged = Self::rugged();
        let scales = Scales {
            signal: Unknown::log(1.5, 1.0, 1e-10, 1e4).heavy_tailed(),
            length: Unknown::log(0.8, 0.8, 0.02, 30.0),
            main: Unknown::log(0.01, 1.5, 1e-10, 1e4),
            main_length: Unknown::log(0.8, 0.5, 0.1, 30.0),
            linear: Unknown::log(0.1, 1.0, 1e-6, 1e4).heavy_tailed(),
            quadratic: Unknown::log(0.001, 1.0, 1e-10, 1e4).heavy_tailed(),
            bowl: Unknown::log(0.2, 1.5, 1e-9, 1e3).heavy_tailed(),
            noise: Unknown::log(0.04, 1.7, 1e-8, 2.0),
            power: Unknown::plain(1.0, 0.3, -0.5, 2.0),
            ..rugged.scales
        };
        Self { scales, turn: 0.05, ..rugged }
    }

    /// For the whole space, if the results are mostly noise. Only broad trends can then be seen.
    pub fn faint() -> Self {
        let noisy = Self::noisy();
        let scales = Scales {
            signal: Unknown::log(0.3, 1.2, 1e-10, 1e4),
            length: Unknown::log(1.2, 0.5, 0.5, 30.0),
            main: Unknown::log(0.005, 1.2, 1e-10, 1e4),
            main_length: Unknown::log(1.2, 0.5, 0.5, 30.0),
            bowl: Unknown::log(0.1, 1.5, 1e-9, 1e3),
            noise: Unknown::log(0.5, 0.7, 1e-8, 2.0),
            ..noisy.scales
        };
        Self { scales, stretch: 0.25, ..noisy }
    }

    /// For a basin: nearly a quadratic, after the warp, in a valley of any direction.
    pub fn valley(parts: Parts) -> Self {
        let rugged = Self::rugged();
        let scales = Scales {
            signal: Unknown::log(0.3, 3.0, 1e-10, 1e4),
            bowl: Unknown::log(0.5, 1.3, 1e-9, 1e3),
            ..rugged.scales
        };
        // A basin's axes are no parameters, so they have no main effects.
        let shape = Shape { trend: Trend::Bowl, parts: parts.without(Part::MainEffects) };
        Self { scales, stretch: 0.7, turn: 0.35, ..rugged }.with_shape(shape)
    }

    /// For a basin: an analytic function, as it is. A wide, tall RBF kernel acts as a polynomial of whatever
    /// degree the data bear, and so follows a curved valley.
    pub fn analytic() -> Self {
        let valley = Self::valley(Parts::default());
        let scales = Scales {
            signal: Unknown::log(100.0, 3.0, 1e-8, 1e8),
            length: Unknown::log(1.5, 1.0, 0.05, 50.0),
            noise: Unknown::noise(1e-9, 1e-6, 1e-14),
            power: Unknown::fixed(1.0),
            ..valley.scales
        };
        Self { kernel: Kernel::Rbf, scales, ..valley }
    }
}
