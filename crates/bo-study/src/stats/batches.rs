use crate::{Error, Result};

/// Curves of one length, one per run, in memory that does not grow with their number.
///
/// Up to 256 curves are kept as they are. Further ones are added to those in turn, and resampling then
/// draws whole batches. The mean stays exact, and the batches are as independent as the runs.
#[derive(Debug, Clone, Default)]
pub struct Curves {
    /// Each batch's number of curves, and their sum.
    batches: Vec<(f64, Vec<f64>)>,
    count: usize,
    ragged: bool,
}

impl Curves {
    const BATCHES: usize = 256;

    /// Adds a curve.
    pub fn push(&mut self, curve: &[f64]) {
        self.ragged |= self.count > 0 && curve.len() != self.width();
        match self.batches.get_mut(self.count % Self::BATCHES) {
            Some((size, sums)) => {
                *size += 1.0;
                sums.iter_mut().zip(curve).for_each(|(sum, value)| *sum += value);
            }
            None => self.batches.push((1.0, curve.to_vec())),
        }
        self.count += 1;
    }

    /// The number of curves.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether there are no curves.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Paired samples, as one short curve per pair.
    pub(super) fn from_columns(columns: &[impl AsRef<[f64]>]) -> Result<Self> {
        let length = columns.first().map_or(0, |column| column.as_ref().len());
        let paired = columns.iter().all(|column| column.as_ref().len() == length);
        Error::unless(paired, || "paired samples differ in length".into())?;
        let row = |i| columns.iter().map(|column| column.as_ref()[i]).collect::<Vec<f64>>();
        Ok((0..length).map(row).collect())
    }

    pub(super) fn width(&self) -> usize {
        self.batches.first().map_or(0, |(_, sums)| sums.len())
    }

    pub(super) fn batch_count(&self) -> usize {
        self.batches.len()
    }

    pub(super) fn check(&self) -> Result<()> {
        Error::unless(!self.is_empty(), || "a statistic needs at least one value".into())?;
        Error::unless(!self.ragged, || "curves differ in length".into())?;
        let finite = self.batches.iter().flat_map(|(_, sums)| sums).all(|sum| sum.is_finite());
        Error::unless(finite, || "a statistic needs finite values with a finite sum".into())
    }

    /// The sum of each batch at the curves' first position.
    pub(super) fn first_sums(&self) -> Vec<f64> {
        self.batches.iter().filter_map(|(_, sums)| sums.first().copied()).collect()
    }

    /// The curves at only those positions where one of them changes, and for each position its place there.
    pub(super) fn without_plateaus(&self) -> (Self, Vec<usize>) {
        let (mut kept, mut places) = (Vec::new(), Vec::new());
        for i in 0..self.width() {
            if i == 0 || self.batches.iter().any(|(_, sums)| sums[i] != sums[i - 1]) {
                kept.push(i);
            }
            places.push(kept.len() - 1);
        }
        let batches =
            self.batches.iter().map(|(size, sums)| (*size, kept.iter().map(|&i| sums[i]).collect()));
        (Self { batches: batches.collect(), ..*self }, places)
    }

    /// Writes the mean of the picked batches, from position `start` on, to `mean`.
    pub(super) fn mean_into(&self, picks: impl Iterator<Item = usize>, start: usize, mean: &mut [f64]) {
        mean.fill(0.0);
        let mut count = 0.0;
        for (size, sums) in picks.map(|pick| &self.batches[pick]) {
            count += size;
            mean.iter_mut().zip(&sums[start..]).for_each(|(total, sum)| *total += sum);
        }
        mean.iter_mut().for_each(|total| *total /= count);
    }
}

impl<C: AsRef<[f64]>> FromIterator<C> for Curves {
    fn from_iter<I: IntoIterator<Item = C>>(curves: I) -> Self {
        let mut all = Self::default();
        curves.into_iter().for_each(|curve| all.push(curve.as_ref()));
        all
    }
}
