//! Exact samplers and greedy selection, against enumeration.

use super::*;
use statrs::distribution::{ChiSquared, ContinuousCDF};

/// Pearson's test, with the outcomes that are too rare for it pooled.
fn assert_follows(weights: &[f64], outcomes: impl Iterator<Item = usize>) {
    let mut counts = vec![0.0; weights.len()];
    outcomes.for_each(|outcome| counts[outcome] += 1.0);
    let scale = counts.iter().sum::<f64>() / weights.iter().sum::<f64>();
    let mut cells = vec![(0.0, 0.0)];
    for (count, expected) in counts.into_iter().zip(weights.iter().map(|weight| weight * scale)) {
        assert!(count == 0.0 || expected > 1e-6, "an impossible outcome was drawn");
        match expected {
            5.0.. => cells.push((count, expected)),
            _ => cells[0] = (cells[0].0 + count, cells[0].1 + expected),
        }
    }
    cells.retain(|&(_, expected)| expected > 1.0);
    let statistic = cells.iter().map(|(count, expected)| (count - expected).powi(2) / expected).sum();
    let p = ChiSquared::new(cells.len() as f64 - 1.0).unwrap().sf(statistic);
    assert!(p > 1e-3, "χ² = {statistic} over {} cells", cells.len());
}

fn assert_exact(dpp: &Dpp, matrix: &DMatrix<f64>) {
    let (mask, mut rng) = (|set: Vec<usize>| set.iter().map(|i| 1 << i).sum(), rng(0));
    let weights = |k: Option<usize>| {
        let weight = |set: Vec<usize>| f64::from(k.is_none_or(|k| k == set.len())) * minor(matrix, &set);
        subsets(matrix.nrows()).map(weight).collect::<Vec<_>>()
    };
    assert_follows(&weights(None), (0..40_000).map(|_| mask(dpp.sample(&mut rng).unwrap())));
    for k in [1, 2, 4] {
        let sampler = dpp.of_size(k).unwrap();
        assert_follows(&weights(Some(k)), (0..40_000).map(|_| mask(sampler.sample(&mut rng))));
    }
}

#[test]
fn samples_from_a_matrix_follow_its_minors() {
    let features = random_points(8, 4, 0).add_scalar(-0.5) * 3.0;
    for matrix in [kernel(&random_points(8, 2, 1), 3.0) * 2.0, &features * features.transpose()] {
        assert_exact(&Dpp::new(&Similarity::new(matrix.clone()).unwrap()).unwrap(), &matrix);
    }
}

#[test]
fn samples_from_a_grid_follow_its_minors() {
    let grid = Grid::new(vec![vec![0.0, 1.0], vec![7.0], vec![0.0, 0.5, 2.0, 2.7]]).unwrap();
    let points = DMatrix::from_fn(8, 3, |i, j| grid.point(i).unwrap()[j]);
    assert_eq!(grid.point(8), None);
    assert_exact(&Dpp::on_grid(&grid, 0.6).unwrap(), &kernel(&points, 0.6));
}

#[test]
fn a_multiple_of_the_identity_samples_uniformly_without_overflow() {
    for scale in [1000.0, 1e-200] {
        let dpp = Dpp::new(&Similarity::new(DMatrix::identity(400, 400) * scale).unwrap()).unwrap();
        let (sampler, mut rng) = (dpp.of_size(150).unwrap(), rng(0));
        let samples: Vec<_> = (0..100).map(|_| sampler.sample(&mut rng)).collect();
        assert!(samples.iter().all(|sample| sample.len() == 150));
        assert_follows(&[1.0; 400], samples.into_iter().flatten());
    }
}

#[test]
fn too_large_a_set_is_refused_with_the_rank() {
    let features = random_points(50, 3, 0);
    let similarity = Similarity::new(&features * features.transpose()).unwrap();
    let error = Dpp::new(&similarity).unwrap().of_size(5).unwrap_err();
    assert_eq!(error.to_string(), "a set of 5 cannot be drawn from a kernel of rank 3");
    assert_eq!(similarity.greedy(5), Err(error));
}

#[test]
fn a_matrix_that_is_no_kernel_is_refused() {
    let similarity = Similarity::new(DMatrix::from_fn(3, 3, |i, j| if i == j { 1.0 } else { -0.9 })).unwrap();
    assert_eq!(Dpp::new(&similarity).unwrap_err(), Error::Indefinite);
    assert_eq!(similarity.greedy(3), Err(Error::Indefinite));
    assert!(Similarity::new(DMatrix::from_row_slice(2, 2, &[1.0, 0.1, 0.2, 1.0])).is_err());
}

#[test]
fn a_grid_of_a_hundred_million_points_is_sampled() {
    let grid = square_grid(4, 100);
    let sample = Dpp::on_grid(&grid, 2e-4).unwrap().of_size(20).unwrap().sample(&mut rng(0));
    let points = DMatrix::from_fn(20, 4, |i, j| grid.point(sample[i]).unwrap()[j]);
    let uniform = Ranker::new(20).sets(1000).gamma(2e-4).rank(&grid).unwrap();
    assert!(log_det(&points, 2e-4).unwrap() > uniform.at(50.0).unwrap().log_det);
}

#[test]
fn greedy_selection_takes_the_best_item_at_each_step() {
    let points = random_points(40, 3, 0);
    let (matrix, cloud) = (kernel(&points, 2.0), Cloud::new(&points).unwrap());
    let chosen = cloud.greedy(12, 2.0).unwrap();
    assert_eq!(cloud.similarity(2.0).unwrap().greedy(12).unwrap(), chosen);
    for step in 0..12 {
        let with = |item| minor(&matrix, &[&chosen[..step], &[item]].concat());
        assert_close(with(chosen[step]), (0..40).map(with).fold(0.0, f64::max), 1e-9);
    }
}
