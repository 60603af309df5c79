use super::*;
use crate::{Grid, Ground};

fn sets(dim: usize, k: usize, count: usize) -> Vec<Members> {
    let grid = Grid::new(vec![(0..100).map(f64::from).collect(); dim]).unwrap();
    (0..count).map(|number| grid.draw(k, &mut stream(1, number)).unwrap().1).collect()
}

#[test]
fn the_three_methods_agree_wherever_they_vouch_for_themselves() {
    for (dim, k, gamma) in [(1, 10, 1e-3), (2, 5, 1e-7), (2, 11, 1e-5), (2, 21, 1e-4), (3, 30, 2e-5)] {
        let sets = sets(dim, k, 500);
        let sets: Vec<_> = sets.iter().collect();
        let [plain, double] =
            [false, true].map(|double| Arch::new().dispatch(Factorise { sets: &sets, gamma, double }));
        assert!(plain.iter().any(Estimate::is_good));
        for ((set, plain), double) in sets.iter().zip(plain).zip(double) {
            let series = taylor::log_det(set, gamma).unwrap();
            assert!(double.is_good() && series.is_good());
            assert!((series.value / double.value - 1.0).abs() < 1e-7);
            assert!(!plain.is_good() || (plain.value / double.value - 1.0).abs() < TOLERANCE);
        }
    }
}

#[test]
fn the_vector_and_portable_paths_agree() {
    for (k, gamma) in [(1, 1.0), (2, 1.0), (7, 1e-2), (10, 1e-7), (25, 1e-5), (40, 1e-7)] {
        let sets = sets(2, k, 11);
        let sets: Vec<_> = sets.iter().collect();
        let [vector, portable] =
            [Arch::new(), Arch::Scalar].map(|arch| score_on(arch, &sets, gamma).unwrap());
        for (a, b) in vector.iter().zip(portable) {
            assert!((a.log_det - b.log_det).abs() <= TOLERANCE * b.log_det.abs(), "{a:?} {b:?}");
        }
    }
}

#[test]
fn the_table_for_whole_coordinates_changes_nothing() {
    let whole = sets(2, 41, 200);
    let shift = |set: &Members| Members::points(2, 0, set.rows.iter().map(|x| x + 0.5).collect()).unwrap();
    let halves: Vec<_> = whole.iter().map(shift).collect();
    for double in [false, true] {
        let [looked_up, computed] = [&whole, &halves].map(|sets| {
            let sets: Vec<_> = sets.iter().collect();
            let estimates = Arch::new().dispatch(Factorise { sets: &sets, gamma: 1e-3, double });
            estimates.iter().map(|estimate| estimate.value).collect::<Vec<_>>()
        });
        assert_eq!(looked_up, computed);
    }
}
