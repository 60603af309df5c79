use crate::{awkward_number, seeded};
use bo_core::{Goal, Objective, Points, Seed};
use bo_testfns::{Error, Problem};
use proptest::prelude::*;

#[test]
fn repeats_are_averaged_and_failures_are_never_best() {
    let rows = Points::from_rows(2, [[0.0, 1.0], [-0.0, 1.0], [0.3, 1.0], [0.3, 2.0]]).unwrap();
    let table = Problem::table(&["a", "b"], &rows, &[1.0, 9.0, 7.0, f64::INFINITY], Goal::Maximize).unwrap();
    assert_eq!((table.optimum(), table.optimum_location()), (Some(7.0), &[0.3, 1.0][..]));
    assert_eq!(table.gap(&[0.0, 1.0]), Ok(2.0));
    assert!(table.noiseless(&[0.3, 2.0]).is_err() && table.noiseless(&[0.0, 2.0]).is_err());
    assert_eq!(table.space().enumerate(10).unwrap().len(), 3);
    assert_eq!(table.shifted(Seed::new(0)).unwrap_err(), Error::NotShiftable);
}

#[test]
fn unusable_tables_are_refused() {
    let rows = Points::from_rows(1, [[1.0]]).unwrap();
    let error = |values| Problem::table(&["a"], &rows, values, Goal::Minimize).unwrap_err();
    assert_eq!(error(&[]), Error::TableLength { rows: 1, values: 0 });
    assert_eq!(error(&[f64::NAN]), Error::NoOptimum);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_best_feasible_point_is_the_optimum(
        cells in prop::collection::vec([awkward_number(), awkward_number(), awkward_number()], 0..6),
    ) {
        let rows = Points::from_rows(2, cells.iter().map(|row| &row[..2])).unwrap();
        let values: Vec<_> = cells.iter().map(|row| row[2]).collect();
        if let Ok(table) = Problem::table(&["a", "b"], &rows, &values, Goal::Minimize) {
            let feasible = table.space().enumerate(10).unwrap();
            let results = feasible.iter().filter_map(|unit| table.noiseless(&table.space().decode(unit)).ok());
            prop_assert_eq!(results.reduce(f64::min), table.optimum());
        }
    }
}
