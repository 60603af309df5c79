use super::Curves;
use crate::Result;
use bo_core::Seed;
use rand::Rng;

/// The two-sided p-value for paired differences whose signs are, under the null hypothesis, coin tosses.
///
/// It assumes no shape for the differences, and holds for any number of them. It is exact for up to 16
/// non-zero differences, so n of them never give less than 2 / 2ⁿ. For more, it counts among 65,536 random
/// choices of signs.
pub fn sign_flip_test(differences: &[f64], seed: impl Into<Seed>) -> Result<f64> {
    const FLIPS: u32 = 1 << 16;
    let nonzero: Curves = differences.iter().filter(|&&d| d != 0.0).map(|&d| [d]).collect();
    if nonzero.is_empty() {
        return Ok(1.0);
    }
    nonzero.check()?;
    let mut values = nonzero.first_sums();
    let largest = values.iter().fold(f64::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    values.iter_mut().for_each(|value| *value /= largest);

    // One look-up gives the sum of eight values under the signs that a byte stands for.
    let signed_sum = |chunk: &[f64], signs: usize| -> f64 {
        chunk.iter().enumerate().map(|(i, value)| if signs >> i & 1 == 1 { -value } else { *value }).sum()
    };
    let tables: Vec<[f64; 256]> =
        values.chunks(8).map(|chunk| std::array::from_fn(|signs| signed_sum(chunk, signs))).collect();
    let size = |signs: &[u8]| -> f64 {
        tables.iter().zip(signs).map(|(table, &byte)| table[usize::from(byte)]).sum::<f64>().abs()
    };

    let mut signs = vec![0; tables.len()];
    // Sums that differ by rounding alone are ties.
    let observed = size(&signs) - 1e-13 * values.len() as f64;
    if values.len() <= 16 {
        let all = 1u32 << values.len();
        let extreme = (0..all).filter(|signs| size(&signs.to_le_bytes()) >= observed).count();
        return Ok(extreme as f64 / f64::from(all));
    }
    let mut rng = seed.into().rng();
    let extreme = (1..FLIPS).filter(|_| {
        rng.fill_bytes(&mut signs);
        size(&signs) >= observed
    });
    Ok((extreme.count() + 1) as f64 / f64::from(FLIPS))
}

/// Holm's adjustment. Calling those below α significant errs on any of them with a chance of at most α.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let (mut adjusted, mut floor) = (vec![1.0; p_values.len()], 0.0);
    for (smaller, i) in ascending(p_values).into_iter().enumerate() {
        floor = (p_values[i] * (p_values.len() - smaller) as f64).min(1.0).max(floor);
        adjusted[i] = floor;
    }
    adjusted
}

/// Ranks from 1 for the least value. Equal values share the mean of their ranks.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let (mut ranks, mut smaller) = (vec![0.0; values.len()], 0);
    for tied in ascending(values).chunk_by(|&i, &j| values[i] == values[j]) {
        tied.iter().for_each(|&i| ranks[i] = smaller as f64 + (tied.len() + 1) as f64 / 2.0);
        smaller += tied.len();
    }
    ranks
}

fn ascending(values: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&i, &j| values[i].total_cmp(&values[j]));
    order
}
