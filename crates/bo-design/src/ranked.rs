use crate::error::check_limit;
use crate::selection::Selection;
use crate::subsets::Subsets;
use crate::{Band, Ranker, Result};
use bo_core::{Points, Seed, Space};
use ranked_dpp::Ranking;

/// Uniform designs of one size, ranked once by diversity, from which any number can be drawn.
///
/// ```
/// use bo_core::{Parameter, Points, Seed, Space};
/// use bo_design::{Band, RankedDesigns, Ranker};
///
/// let grid = Space::new(vec![Parameter::integer("x", 0, 99), Parameter::integer("y", 0, 99)])?;
/// // The grid's step is 0.01 in the unit cube, so this γ is 1e-5 in the grid's own units.
/// let ranked = RankedDesigns::new(&grid, &Points::new(2), Ranker::new(10).gamma(0.1))?;
/// let clumped = ranked.draw(Band::new(2.5, 5.0)?, 10, Seed::new(1))?;
/// let spread = ranked.draw(Band::new(92.5, 95.0)?, 10, Seed::new(1))?;
/// assert_eq!((clumped.len(), spread[0].len()), (10, 10));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct RankedDesigns {
    subsets: Subsets,
    /// `None` if the designs are empty.
    ranking: Option<Ranking<Seed>>,
}

impl RankedDesigns {
    /// Ranks designs of the ranker's `k` new points, with γ measured in the unit cube.
    ///
    /// The designs are those that [`Design::DppPercentile`](crate::Design::DppPercentile) describes.
    pub fn new(space: &Space, existing: &Points, mut ranker: Ranker) -> Result<Self> {
        let subsets = Subsets::new(&mut Selection::new(space, ranker.k, existing, Seed::new(ranker.seed))?)?;
        ranker.k = subsets.count;
        let ranking = (ranker.k > 0).then(|| ranker.rank(&subsets)).transpose()?;
        Ok(Self { subsets, ranking })
    }

    /// The γ that was used, unless the designs are empty.
    pub fn gamma(&self) -> Option<f64> {
        self.ranking.as_ref()?.gamma()
    }

    /// So many different designs from a band, in the unit cube. Each call starts with the whole band again.
    pub fn draw(&self, band: Band, designs: usize, seed: Seed) -> Result<Vec<Points>> {
        check_limit("designs in one draw", designs, 1_000_000)?;
        let Some(ranking) = &self.ranking else {
            return Ok(vec![self.subsets.points(0, seed); designs]);
        };
        let (mut urn, mut rng) = (ranking.urn(band), seed.derive("band").rng());
        (0..designs).map(|_| Ok(self.subsets.points(self.subsets.count, *urn.draw(&mut rng)?.set))).collect()
    }
}
