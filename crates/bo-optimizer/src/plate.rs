//! Batches whose members have settings in common.

use crate::{Asked, Error, Optimizer, Result, Rule, Space};
use std::collections::HashMap;

/// A batch whose members share some settings, such as one heating block's temperature. See [`Optimizer::ask_plate`].
#[derive(Debug, Clone, PartialEq)]
pub struct Plate {
    count: usize,
    same: Vec<String>,
    fixed: Vec<(String, f64)>,
}

impl Plate {
    /// A batch of `count` trials, which share nothing yet.
    pub fn new(count: usize) -> Self {
        Self { count, same: Vec::new(), fixed: Vec::new() }
    }

    /// All have one value of this parameter, which the search chooses.
    #[must_use]
    pub fn same(mut self, name: impl Into<String>) -> Self {
        self.same.push(name.into());
        self
    }

    /// All have this value, and seek to beat the best trial that has it. A label is given by its index.
    #[must_use]
    pub fn fix(mut self, name: impl Into<String>, value: f64) -> Self {
        self.fixed.push((name.into(), value));
        self
    }
}

/// The shared values of a point, as bits.
type Key = Vec<u64>;

impl Optimizer {
    /// The trials of a plate, or as many as are left that can share its settings. After an error none is pending.
    ///
    /// The most promising trial chooses the shared values, among those that leave enough untried points to fill it.
    pub fn ask_plate(&mut self, plate: &Plate) -> Result<Vec<Asked>> {
        /// How many values may turn out to have too few points left.
        const ATTEMPTS: usize = 8;
        let Plate { count, ref same, ref fixed } = *plate;
        let mut open =
            fixed.iter().try_fold(self.space().clone(), |space, (name, value)| space.pinned(name, *value))?;
        let position = |name: &String| {
            open.position(name)
                .ok_or_else(|| Error::Setting(format!("there is no parameter `{name}` to share")))
        };
        let shared: Vec<usize> = same.iter().map(position).collect::<Result<_>>()?;
        if shared.is_empty() || count < 2 {
            return self.complete_batch(Vec::new(), count, Some(&open));
        }
        let key = move |point: &[f64]| -> Key { shared.iter().map(|&j| point[j].to_bits()).collect() };
        let mut wanted = count;
        if let Some(sizes) = self.untried_by_key(&open, &key) {
            wanted = count.min(sizes.values().copied().max().unwrap_or(0));
            let key = key.clone();
            let is_roomy = move |point: &[f64]| sizes.get(&key(point)).is_some_and(|&size| size >= wanted);
            open = open.clone().restricted(vec![Rule::predicate(is_roomy)]).unwrap_or(open);
        }
        for attempt in 1.. {
            let batch = self.complete_batch(Vec::new(), 1, Some(&open))?;
            let Some(first) = batch.first() else { break };
            let Ok(part) = open.clone().sharing(same, &first.point) else { return Ok(batch) };
            let listed = part.enumerate(wanted + self.history().len());
            let room =
                listed.map_or(wanted, |all| 1 + all.iter().filter(|unit| self.is_untried(unit)).count());
            let (key, short) = (key.clone(), key(&first.point));
            let others = || open.restricted(vec![Rule::predicate(move |point| key(point) != short)]).ok();
            let Some(others) = (room < wanted && attempt < ATTEMPTS).then(others).flatten() else {
                return self.complete_batch(batch, count, Some(&part));
            };
            self.cancel(first.id)?;
            open = others;
        }
        Ok(Vec::new())
    }

    /// How many untried points have each key, if the space can be listed.
    fn untried_by_key(&self, space: &Space, key: impl Fn(&[f64]) -> Key) -> Option<HashMap<Key, usize>> {
        const LISTED: usize = 50_000;
        let all = space.enumerate(space.candidates().map_or(LISTED, |rows| rows.len()))?;
        let mut sizes = HashMap::new();
        for unit in all.iter().filter(|unit| self.is_untried(unit)) {
            *sizes.entry(key(&space.decode(unit))).or_default() += 1;
        }
        Some(sizes)
    }
}
