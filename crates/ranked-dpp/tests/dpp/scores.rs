//! Log determinants against independent values.

use super::*;

#[derive(serde::Deserialize)]
struct Reference {
    cases: Vec<Case>,
}

#[derive(serde::Deserialize)]
struct Case {
    gamma: f64,
    log_det: f64,
    points: Vec<Vec<f64>>,
}

#[test]
fn all_reference_values_are_met() {
    let reference: Reference = serde_json::from_str(include_str!("log_det.json")).unwrap();
    assert_eq!(reference.cases.len(), 16);
    for case in reference.cases {
        let points = DMatrix::from_fn(case.points.len(), case.points[0].len(), |i, j| case.points[i][j]);
        assert_close(log_det(&points, case.gamma).unwrap(), case.log_det, 1e-6);
    }
}

/// For n points one apart on a line, det K = Π_j (1 − exp(−2γj))^(n − j).
fn on_a_line(n: usize, gamma: f64) -> f64 {
    (1..n).map(|j| (n - j) as f64 * (-(-2.0 * gamma * j as f64).exp_m1()).ln()).sum()
}

#[test]
fn lines_and_lattices_match_their_closed_form_or_are_refused() {
    let mut scored = 0;
    for gamma in (-30..=1).map(|power| 10f64.powi(power)) {
        for n in [2, 3, 4, 7, 12, 30] {
            // Points in line, or on a lattice, make the low-degree monomials dependent.
            let line = DMatrix::from_fn(n, 1, |i, _| 1e9 + i as f64);
            let diagonal = DMatrix::from_fn(n, 2, |i, j| (i * (3 + j)) as f64);
            let lattice = DMatrix::from_fn(3 * n, 2, |i, j| [i % 3, i / 3][j] as f64);
            let product = n as f64 * on_a_line(3, gamma) + 3.0 * on_a_line(n, gamma);
            for (found, expected) in [
                (log_det(&line, gamma), on_a_line(n, gamma)),
                (log_det(&diagonal, gamma / 25.0), on_a_line(n, gamma)),
                (log_det(&lattice, gamma), product),
            ] {
                scored += usize::from(found.is_ok());
                match found {
                    Ok(found) => assert_close(found, expected, 1e-6),
                    Err(error) => assert!(matches!(error, Error::Unscorable { .. }) && gamma < 0.1),
                }
            }
        }
    }
    assert!(scored > 300, "{scored}");
}

#[test]
fn distant_points_keep_their_digits() {
    let points = DMatrix::from_column_slice(3, 1, &[0.0, 1.0, 2.0]);
    for gamma in [20.0, 100.0, 300.0, 350.0] {
        assert_close(log_det(&points, gamma).unwrap(), -2.0 * (-2.0 * gamma).exp(), 1e-9);
    }
}

#[test]
fn every_size_matches_a_plain_determinant() {
    for k in 1..=21 {
        let points = random_points(k, 5, k as u64);
        assert_close(log_det(&points, 1.5).unwrap(), kernel(&points, 1.5).determinant().ln(), 1e-9);
    }
}

#[test]
fn singular_and_hopeless_sets_are_told_apart() {
    assert_eq!(log_det(&DMatrix::from_element(3, 2, 1.0), 1.0), Ok(f64::NEG_INFINITY));
    assert_eq!(log_det(&random_points(100, 1, 0), 1e-3), Err(Error::Unscorable { k: 100 }));
}
