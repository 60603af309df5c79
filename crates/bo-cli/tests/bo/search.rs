//! What the optimiser must make of the rows that users really bring.

use crate::{Lab, SQUARE, bowl, distance, numbers, survey};

fn next(data: &str) -> Vec<f64> {
    let lab = Lab::new(SQUARE);
    lab.write("results.csv", data);
    lab.rows("suggest").remove(0)
}

/// Suggests and records one row at a time, for a space with these columns.
fn optimise(lab: &Lab, header: &str, budget: usize, result: impl Fn(&[f64]) -> f64) -> Vec<Vec<f64>> {
    let mut data = format!("{header}\n");
    for _ in 0..budget {
        lab.write("results.csv", &data);
        let printed = lab.bo(&format!("suggest --budget {budget}")).expect(0, "").stdout;
        data += &format!("{}{}\n", printed.lines().nth(1).unwrap(), result(&numbers(&printed)[0]));
    }
    numbers(&data)
}

#[test]
fn existing_rows_count_toward_the_design_in_any_units() {
    let plain = next(&survey(16, bowl));
    assert!(distance(&plain, &[0.3, 0.7]) < 0.2, "{plain:?}");
    for (scale, offset) in [(1e-200, 0.0), (1e200, 0.0), (3.0, -5e4)] {
        assert!(distance(&plain, &next(&survey(16, |a, b| scale * bowl(a, b) + offset))) < 0.02, "{scale:e}");
    }
    let lab = Lab::new(SQUARE);
    lab.write("space.toml", &lab.read("space.toml").replace("minimize", "maximize"));
    lab.write("results.csv", &survey(16, |a, b| -bowl(a, b)));
    assert_eq!(lab.rows("suggest")[0][..2], plain[..2]);
}

#[test]
fn rows_outside_narrowed_bounds_inform_the_model() {
    let lab = Lab::new(&SQUARE.replacen("high = 1", "high = 0.02", 1));
    lab.write("results.csv", &survey(30, bowl));
    let row = numbers(&lab.bo("suggest").expect(0, "outside the bounds").stdout).remove(0);
    assert!((0.0..=0.02).contains(&row[0]) && (row[1] - 0.7).abs() < 0.15, "{row:?}");
}

#[test]
fn a_batch_keeps_clear_of_itself_and_of_pending_rows() {
    let lab = Lab::new(SQUARE);
    lab.write("results.csv", &survey(10, |a, b| (7.0 * a).sin() * (5.0 * b).cos()));
    let rows = [lab.rows("suggest --count 3 --append"), lab.rows("suggest --count 3")].concat();
    for (i, row) in rows.iter().enumerate() {
        assert!(rows[..i].iter().all(|other| distance(row, other) > 1e-3), "{rows:?}");
    }
}

#[test]
fn degenerate_results_still_give_a_new_point() {
    let repeated = format!("a,b,y\n{}", "0.5,0.5,1\n0.5,0.5,2\n0.5,0.5,\n".repeat(5));
    let extreme = survey(12, |a, _| if a > 0.5 { 1.7e308 } else { -1.7e308 });
    let far = survey(12, bowl) + "1e9,-1e9,4\n";
    for data in [survey(12, |_, _| 7.0), survey(12, |_, _| f64::NAN), survey(1, bowl), repeated, extreme, far]
    {
        let point = next(&data);
        assert!(point[..2].iter().all(|x| (0.0..=1.0).contains(x)), "{data}");
        assert!(numbers(&data).iter().all(|row| distance(row, &point) > 1e-6), "{data}");
    }
}

#[test]
fn failures_steer_the_search_away() {
    let rows = optimise(&Lab::new(SQUARE), "a,b,y", 36, |x| {
        if x[0] < 0.25 { f64::NAN } else { x[0] + (x[1] - 0.5).powi(2) }
    });
    assert!(rows[12..].iter().filter(|row| row[0] < 0.15).count() <= 6, "{rows:?}");
    assert!(rows.iter().any(|row| row[2] < 0.32), "{rows:?}");
}

#[test]
fn an_optimum_in_a_corner_of_the_constraints_is_reached_once() {
    let limits = "\n[[constraint]]\nterms = { a = 1, b = 2 }\nat_most = 1.7\n[[constraint]]\nterms = { a = 3, b = 1 }\nat_most = 1.6";
    let rows = optimise(&Lab::new(&format!("{SQUARE}{limits}")), "a,b,y", 20, |x| -x[0] - x[1]);
    assert!(rows.iter().all(|row| row[0] + 2.0 * row[1] <= 1.7 && 3.0 * row[0] + row[1] <= 1.6), "{rows:?}");
    assert!(rows.iter().any(|row| distance(row, &[0.3, 0.7]) < 1e-3), "{rows:?}");
    assert!((1..20).all(|i| rows[..i].iter().all(|other| distance(&rows[i], other) > 1e-12)), "{rows:?}");
}
