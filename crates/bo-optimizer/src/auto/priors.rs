//! What the default strategy believes before it sees data.
//!
//! Losses are standardised and the points lie about 1 from the origin, so these numbers hold for any problem.

use bo_gp::Kernel;

/// A search coordinate with a normal prior. All but the warp's power are logarithms.
#[derive(Debug, Clone, Copy)]
pub(super) struct Unknown {
    pub mean: f64,
    pub spread: f64,
    pub start: f64,
    pub bounds: (f64, f64),
}

impl Unknown {
    pub fn plain(mean: f64, spread: f64, low: f64, high: f64) -> Self {
        Self { mean, spread, start: mean, bounds: (low, high) }
    }

    pub fn log(median: f64, spread: f64, low: f64, high: f64) -> Self {
        Self::plain(median.ln(), spread, low.ln(), high.ln())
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
    pub wiggle: T,
    pub length: T,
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
    pub fn to_array(self) -> [T; 8] {
        [self.wiggle, self.length, self.linear, self.quadratic, self.bowl, self.noise, self.shift, self.power]
    }

    /// The scales at the head of `values`, and the rest.
    pub fn split(values: &[T]) -> (Self, &[T]) {
        let [wiggle, length, linear, quadratic, bowl, noise, shift, power] =
            std::array::from_fn(|i| values[i]);
        (Self { wiggle, length, linear, quadratic, bowl, noise, shift, power }, &values[8..])
    }
}

/// One account of the data. Where there are several, the most probable one wins.
#[derive(Debug, Clone)]
pub(super) struct Hypothesis {
    pub kernel: Kernel,
    pub scales: Scales<Unknown>,
    /// The spread of the metric's log stretches, and of its turns.
    pub stretch: f64,
    pub turn: f64,
}

impl Hypothesis {
    /// For the whole space: features at about its own scale, on a bowl.
    pub fn rugged() -> Self {
        let scales = Scales {
            wiggle: Unknown::log(1.2, 2.0, 1e-10, 1e4),
            length: Unknown::log(1.0, 1.1, 0.02, 30.0),
            linear: Unknown::log(0.5, 2.0, 1e-6, 1e4),
            // The bowl and the metric explain most curvature with fewer unknowns.
            quadratic: Unknown::log(0.007, 3.0, 1e-10, 1e4),
            bowl: Unknown::log(0.5, 1.3, 1e-9, 1e3),
            noise: Unknown::noise(1e-6, 1e-2, 1e-12),
            shift: Unknown::log(0.7, 2.0, 0.01, 100.0),
            power: Unknown::plain(1.0, 0.75, -0.5, 2.0),
        };
        Self { kernel: Kernel::default(), scales, stretch: 0.5, turn: 0.33 }
    }

    /// For the whole space, once noise is known to be present. The data then bear fewer unknowns, so the priors are
    /// firmer, and features shorter than the points' spacing may not pose as the noise.
    pub fn noisy() -> Self {
        let rugged = Self::rugged();
        let scales = Scales {
            wiggle: Unknown::log(1.5, 1.0, 1e-10, 1e4),
            length: Unknown::log(1.0, 0.8, 0.02, 30.0),
            linear: Unknown::log(0.1, 1.0, 1e-6, 1e4),
            quadratic: Unknown::log(0.001, 1.0, 1e-10, 1e4),
            bowl: Unknown::log(0.5, 1.0, 1e-9, 1e3),
            noise: Unknown::log(0.007, 1.3, 1e-8, 2.0),
            power: Unknown::plain(1.0, 0.3, -0.5, 2.0),
            ..rugged.scales
        };
        Self { scales, turn: 0.1, ..rugged }
    }

    /// For a basin: nearly a quadratic, after the warp, in a valley of any direction.
    pub fn valley() -> Self {
        let Self { kernel, scales, .. } = Self::rugged();
        let wiggle = Unknown::log(0.3, 3.0, 1e-10, 1e4);
        Self { kernel, scales: Scales { wiggle, ..scales }, stretch: 0.7, turn: 0.7 }
    }

    /// For a basin: an analytic function, as it is. A wide, tall RBF kernel acts as a polynomial of whatever
    /// degree the data bear, and so follows a curved valley.
    pub fn analytic() -> Self {
        let valley = Self::valley();
        let scales = Scales {
            wiggle: Unknown::log(100.0, 3.0, 1e-8, 1e8),
            length: Unknown::log(1.5, 1.0, 0.05, 50.0),
            noise: Unknown::noise(1e-9, 1e-6, 1e-14),
            power: Unknown::plain(1.0, 1.0, 1.0, 1.0),
            ..valley.scales
        };
        Self { kernel: Kernel::Rbf, scales, ..valley }
    }
}
