//! Findings against functions whose answers are known.

use crate::{Lab, SQUARE, bowl, distance, survey};
use bo_cli::{Campaign, Experiment, Findings};

fn findings(space: &str, data: &str) -> Findings {
    let lab = Lab::new(space);
    lab.write("results.csv", data);
    let campaign = Campaign::new(Experiment::read(lab.path("space.toml")).unwrap(), lab.path("results.csv"));
    campaign.analyze().unwrap().findings.unwrap()
}

#[test]
fn importances_are_shares_of_variance_in_any_units() {
    for scale in [1.0, 1e-200, 1e200] {
        let found = findings(SQUARE, &survey(30, |a, b| scale * (2.0 * a + b)));
        assert!(
            (found.outputs[0].effects[0].importance - 0.8).abs() < 0.03,
            "{}",
            found.outputs[0].effects[0].importance
        );
        assert!(found.outputs[0].validation.explained() > 0.99);
    }
}

#[test]
fn the_optimum_and_effects_of_a_bowl_are_found() {
    let found = findings(SQUARE, &survey(40, bowl));
    assert!(
        distance(&found.optimum, &[0.3, 0.7]) < 0.02
            && found.at_optimum.belief(0).unwrap().mean.abs() < 0.005
    );
    let curve = &found.outputs[0].effects[1].curve;
    assert_eq!((curve[0].0, curve[curve.len() - 1].0), (0.0, 1.0));
    assert!(curve.iter().all(|(b, estimate)| (estimate.mean - bowl(0.3, *b)).abs() < 0.05));
}

#[test]
fn noise_is_measured_and_not_mistaken_for_knowledge() {
    // A sine of so high a frequency is noise, with a standard deviation of 0.71.
    let noise = |a: f64, b: f64| (1e6 * a * b).sin();
    let found = findings(SQUARE, &survey(100, |a, b| bowl(a, b) + 0.1 * noise(a, b)));
    assert!((found.outputs[0].noise - 0.071).abs() < 0.02, "{}", found.outputs[0].noise);
    assert!((88..=100).contains(&found.outputs[0].validation.covered()));
    assert!(findings(SQUARE, &survey(60, noise)).outputs[0].validation.explained() < 0.3);
}

#[test]
fn effects_in_a_mixture_stay_on_it() {
    let space = format!("{SQUARE}\n[[constraint]]\nterms = {{ a = 1, b = 1 }}\nequals = 1");
    let data =
        (0..=10).map(|i| f64::from(i) / 10.0).map(|a| format!("{a},{},{}\n", 1.0 - a, bowl(a, 1.0 - a)));
    let found = findings(&space, &("a,b,y\n".to_owned() + &data.collect::<String>()));
    let curve = &found.outputs[0].effects[0].curve;
    assert!(curve[0].0 < 0.01 && curve[curve.len() - 1].0 > 0.99);
    assert!(curve.iter().all(|(a, estimate)| (estimate.mean - bowl(*a, 1.0 - a)).abs() < 0.02));
}

#[test]
fn a_best_point_among_failures_is_not_promised() {
    let found = findings(SQUARE, &survey(40, |a, b| if a < 0.4 { f64::NAN } else { bowl(a + 0.2, b) }));
    assert!(found.optimum[0] > 0.3, "{:?}", found.optimum);
}

#[test]
fn the_page_has_every_figure_and_keeps_names_as_text() {
    let lab = Lab::new(&SQUARE.replace("'a'", "'<img src=x>'"));
    lab.write(
        "results.csv",
        &(survey(20, bowl).replacen('a', "<img src=x>", 1) + "0.3,0.7,0\n0.1,0.1,-inf\n1,1,\n"),
    );
    let printed = lab.bo("report").expect(0, "results.report.html").stdout;
    for expected in ["21 with a result, 1 failed, 1 under way", "line 22", "95% interval", "Use line 22"] {
        assert!(printed.contains(expected), "{printed}");
    }
    let page = lab.read("results.report.html");
    assert!(page.matches("<figure").count() >= 4 && !page.contains("<img") && !page.contains("NaN"));
}

#[test]
fn too_few_results_give_the_best_row_and_no_predictions() {
    for data in [survey(1, bowl), survey(9, |_, _| 2.0)] {
        let lab = Lab::new(SQUARE);
        lab.write("results.csv", &data);
        let printed = lab.bo("report").expect(0, "").stdout;
        assert!(printed.contains("line 2") && printed.contains("Predictions need"), "{printed}");
    }
}

#[test]
fn a_parameter_that_was_never_varied_has_no_importance() {
    let rows: String =
        (0..8).map(|i| format!("{},0.3,{}\n", f64::from(i) / 7.0, bowl(f64::from(i) / 7.0, 0.3))).collect();
    let found = findings(SQUARE, &format!("a,b,y\n{rows}"));
    assert_eq!((found.outputs[0].effects[0].importance, found.outputs[0].effects[1].importance), (1.0, 0.0));
}
