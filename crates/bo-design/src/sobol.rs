//! Scrambled Sobol points.

use crate::selection::Selection;
use bo_core::Seed;

/// The length of one of `sobol_burley`'s sequences. Later points come from independent scrambles.
const BLOCK: usize = 1 << 16;

/// Continues the sequence from the number of existing points, passing over repeats.
pub(crate) fn fill(selection: &mut Selection, seed: Seed) {
    let (seed, start) = (seed.derive("sobol"), selection.existing.len());
    let mut point = vec![0.0; selection.space.dim()];
    for index in start..start + 4 * selection.missing() {
        if selection.missing() == 0 {
            break;
        }
        write_point(index, seed, &mut point);
        selection.space.snap(&mut point);
        selection.offer(&point);
    }
}

fn write_point(index: usize, seed: Seed, point: &mut [f64]) {
    let block = seed.index((index / BLOCK) as u64);
    for (group, coordinates) in point.chunks_mut(sobol_burley::NUM_DIMENSIONS as usize).enumerate() {
        let scramble = block.index(group as u64);
        let digits = scramble.index(index as u64);
        for (set, four) in coordinates.chunks_mut(4).enumerate() {
            let coarse = sobol_burley::sample_4d((index % BLOCK) as u32, set as u32, scramble.value() as u32);
            // The library gives 23 bits. Under Owen's scrambling the rest are uniform, so add 16 such.
            let fine = digits.index(set as u64).value();
            for (lane, u) in four.iter_mut().enumerate() {
                *u = f64::from(coarse[lane]) + f64::from((fine >> (16 * lane)) as u16) / (1u64 << 39) as f64;
            }
        }
    }
}
