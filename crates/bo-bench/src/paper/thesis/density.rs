//! The mode of a sample by kernel density, which is how the thesis picks an optimal hyper-parameter.

const GRID: usize = 401;

/// A Gaussian kernel density with Scott's bandwidth, as `(value, density)` on an even grid that reaches
/// three bandwidths past the sample. It is empty if the sample has no spread.
pub(super) fn density(sample: &[f64]) -> Vec<(f64, f64)> {
    let n = sample.len() as f64;
    let mean = sample.iter().sum::<f64>() / n;
    let variance = sample.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (n - 1.0);
    let bandwidth = variance.sqrt() * n.powf(-0.2);
    let (least, most) = range(sample);
    if !(least < most && bandwidth.is_normal()) {
        return Vec::new();
    }
    let (low, high) = (least - 3.0 * bandwidth, most + 3.0 * bandwidth);
    let at = |x: f64| {
        let sum: f64 = sample.iter().map(|s| (-0.5 * ((x - s) / bandwidth).powi(2)).exp()).sum();
        (x, sum / (n * bandwidth * std::f64::consts::TAU.sqrt()))
    };
    (0..GRID).map(|i| at(low + (high - low) * i as f64 / (GRID - 1) as f64)).collect()
}

/// The top of the density's peak of largest area, which need not be its highest peak.
pub(super) fn mode(sample: &[f64]) -> f64 {
    let curve = density(sample);
    let mut falling = false;
    let peaks = curve.chunk_by(|a, b| {
        let valley = falling && b.1 > a.1;
        falling = if b.1 == a.1 { falling } else { b.1 < a.1 };
        !valley
    });
    let area = |peak: &[(f64, f64)]| peak.iter().map(|point| point.1).sum::<f64>();
    let largest = peaks.max_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or_default();
    let top = largest.iter().max_by(|a, b| a.1.total_cmp(&b.1));
    // A grid point can lie just outside the sample, where a variance would be negative.
    let (least, most) = range(sample);
    top.map_or(least, |top| top.0.clamp(least, most))
}

fn range(sample: &[f64]) -> (f64, f64) {
    sample.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), &x| (least.min(x), most.max(x)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_density_has_unit_area() {
        let curve = density(&[1.0, 2.0, 2.5, 7.0]);
        let area = curve.iter().map(|point| point.1).sum::<f64>() * (curve[1].0 - curve[0].0);
        assert!((area - 1.0).abs() < 2e-3, "{area}");
    }

    #[test]
    fn a_broad_peak_beats_a_higher_one_of_less_area() {
        let broad = (0..60).map(|i| 100.0 + f64::from(i));
        let sample: Vec<f64> = [0.0; 55].into_iter().chain(broad).collect();
        let highest = density(&sample).into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        assert!(highest.0.abs() < 1.0);
        assert!((mode(&sample) - 129.5).abs() < 1.0);
    }

    #[test]
    fn the_mode_stays_within_the_sample() {
        assert_eq!(mode(&[3.0]), 3.0);
        assert_eq!(mode(&[1e-4; 20]), 1e-4);
        assert!((1e-9..0.05).contains(&mode(&[1e-9, 1e-9, 1e-9, 1e-9, 1.0])));
    }
}
