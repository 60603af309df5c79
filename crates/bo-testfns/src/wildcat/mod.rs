mod summit;
mod surface;

use crate::{Error, Problem, Result};
use bo_core::{Goal, Rng, Seed, Space, squared_distance};
use noise::{NoiseFn, OpenSimplex};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use surface::{SIDE, Surface};

/// A family of wildcat wells: random landscapes on [0, 100]ᵈ, to be maximised. A seed picks one of them.
///
/// With smoothness s and ruggedness amplitude a:
///
/// - The peaks are G(x) = Σ exp(−|x − cᵢ|² / 600), with centres cᵢ uniform in the box.
/// - The feature size is F = 70 (1 − (1 − s)²), and at least 1.
/// - The noise is N(x) = 1 + n(x/F) + n(4x/F)/4 + n(8x/F)/8, where n is OpenSimplex noise with standard
///   deviation 0.36.
/// - z = N / max N + 10^(−a²) G / max G, and f = 100 z / max z.
///
/// The maxima are over a grid of spacing 1 in 2-D and 2 in 3-D. Between its nodes f is a Catmull–Rom spline,
/// which can rise a little above 100: the problem's optimum is the spline's true maximum.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wildcat {
    /// The dimension d: 2 or 3.
    pub dim: usize,
    /// From 0 to 1. Smoother landscapes have fewer and wider local maxima.
    pub smoothness: f64,
    /// The ruggedness amplitude, from 0 to 1. The higher it is, the less the peaks stand out from the noise.
    pub amplitude: f64,
    /// The number of peaks, from 1 to 100.
    pub peaks: usize,
    /// The least distance between peaks, as a share of the box's side: from 0 to 1.
    pub distance: f64,
}

impl Default for Wildcat {
    /// The 2-D family of medium ruggedness.
    fn default() -> Self {
        Self::new(2, 0.4, 0.4)
    }
}

impl Wildcat {
    /// A family with one peak.
    pub const fn new(dim: usize, smoothness: f64, amplitude: f64) -> Self {
        Self { dim, smoothness, amplitude, peaks: 1, distance: 0.0 }
    }

    /// The family's landscape for `seed`. Families of one dimension share a seed's noise field.
    pub fn build(self, seed: Seed) -> Result<Problem> {
        self.check()?;
        // The library's noise has another standard deviation in each dimension.
        if self.dim == 2 {
            self.landscape::<2>(101, 0.229, seed)
        } else {
            self.landscape::<3>(51, 0.187, seed)
        }
    }

    pub(crate) fn check(self) -> Result<()> {
        Error::check_dimension("wildcat", 2, 3, self.dim)?;
        let shares =
            [("smoothness", self.smoothness), ("amplitude", self.amplitude), ("distance", self.distance)];
        for (name, value) in shares {
            Error::check((0.0..=1.0).contains(&value), name, "from 0 to 1", value)?;
        }
        Error::check((1..=100).contains(&self.peaks), "number of peaks", "from 1 to 100", self.peaks as f64)
    }

    fn landscape<const D: usize>(self, nodes: usize, deviation: f64, seed: Seed) -> Result<Problem>
    where
        OpenSimplex: NoiseFn<f64, D>,
    {
        let centres = self.centres::<D>(&mut seed.derive("wildcat peaks").rng())?;
        let peaks = Surface::<D>::sample(nodes, |x| {
            centres.iter().map(|centre| (-squared_distance(&x, centre) / 600.0).exp()).sum()
        });

        let mut rng = seed.derive("wildcat noise").rng();
        let simplex = OpenSimplex::new(rng.random());
        // OpenSimplex is zero at the origin for every seed, so each octave starts somewhere else.
        let octaves = [1.0, 4.0, 8.0].map(|octave| (octave, [(); D].map(|()| rng.random_range(0.0..256.0))));
        let feature_size = (70.0 * (1.0 - (1.0 - self.smoothness).powi(2))).max(1.0);
        let mut surface = Surface::<D>::sample(nodes, |x| {
            let layers = octaves.iter().map(|(octave, origin): &(f64, [f64; D])| {
                simplex.get(std::array::from_fn(|i| origin[i] + x[i] * (octave / feature_size))) / octave
            });
            1.0 + 0.36 / deviation * layers.sum::<f64>()
        });

        let prominence = 10f64.powf(-self.amplitude.powi(2));
        surface.scale_to(1.0);
        surface.add(&peaks, prominence / peaks.highest_node());
        surface.scale_to(100.0);

        let location = summit::locate(&surface).to_vec();
        let space = Space::from_bounds(&[(0.0, SIDE); D])?;
        Ok(Problem::new(space, Goal::Maximize, location, move |point| surface.value(point))?.confined())
    }

    /// Draws centres one by one, and starts again when the first ones leave no room for the rest.
    fn centres<const D: usize>(self, rng: &mut Rng) -> Result<Vec<[f64; D]>> {
        const RESTARTS: usize = 2000;
        const DRAWS_PER_PEAK: usize = 20;
        let least = (self.distance * SIDE).powi(2);
        for _ in 0..RESTARTS {
            let mut centres: Vec<[f64; D]> = Vec::new();
            for _ in 0..DRAWS_PER_PEAK * self.peaks {
                let centre = [(); D].map(|()| rng.random_range(0.0..SIDE));
                if centres.iter().all(|other| squared_distance(other, &centre) >= least) {
                    centres.push(centre);
                }
                if centres.len() == self.peaks {
                    return Ok(centres);
                }
            }
        }
        Err(Error::CrowdedPeaks { peaks: self.peaks, distance: self.distance })
    }
}
