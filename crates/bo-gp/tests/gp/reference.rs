use crate::assert_close;
use bo_gp::acquisition::{Acquisition, Improvement};
use bo_gp::{Data, Gp, Hyperparameters, Kernel, Points};
use serde_json::{Value, from_value};

fn cases(text: &str) -> Vec<Value> {
    from_value(serde_json::from_str::<Value>(text).unwrap()["cases"].take()).unwrap()
}

fn number(case: &Value, key: &str) -> f64 {
    case[key].as_f64().unwrap()
}

fn numbers(case: &Value, key: &str) -> Vec<f64> {
    from_value(case[key].clone()).unwrap()
}

fn points(case: &Value, key: &str) -> Points {
    let rows: Vec<Vec<f64>> = from_value(case[key].clone()).unwrap();
    Points::from_rows(rows[0].len(), &rows).unwrap()
}

#[test]
fn regression_matches_scikit_learn() {
    for case in cases(include_str!("reference/gp.json")) {
        let kernel = Kernel::matern(number(&case, "nu")).unwrap();
        let (outputscale, noise) = (number(&case, "outputscale"), number(&case, "noise"));
        let mut hyperparameters =
            Hyperparameters::new(kernel, outputscale, numbers(&case, "lengthscales"), noise);
        hyperparameters.mean = number(&case, "constant");
        let gp =
            Gp::new(hyperparameters, Data::new(points(&case, "x"), numbers(&case, "y")).unwrap()).unwrap();

        assert_close(gp.log_likelihood(), number(&case, "log_likelihood"), 1e-9);
        for (found, expected) in
            gp.log_likelihood_gradient().unwrap().into_iter().zip(numbers(&case, "gradient"))
        {
            assert_close(found, expected, 1e-9);
        }
        for (i, prediction) in gp.predict(&points(&case, "at")).unwrap().into_iter().enumerate() {
            assert_close(prediction.mean, numbers(&case, "mean")[i], 1e-9);
            assert_close(prediction.variance, numbers(&case, "variance")[i], 1e-9);
        }
    }
}

#[test]
fn matern_matches_mpmath() {
    let at = |x: f64| Points::from_flat(1, vec![x]).unwrap();
    for case in cases(include_str!("reference/matern.json")) {
        // Given one exact observation of 1 at the origin, the posterior mean is the correlation.
        let hyperparameters =
            Hyperparameters::new(Kernel::matern(number(&case, "nu")).unwrap(), 1.0, vec![1.0], 0.0);
        let gp = Gp::new(hyperparameters, Data::new(at(0.0), vec![1.0]).unwrap()).unwrap();
        assert_close(gp.predict(&at(number(&case, "r"))).unwrap()[0].mean, number(&case, "value"), 1e-10);
    }
}

#[test]
fn improvement_matches_mpmath() {
    for case in cases(include_str!("reference/improvement.json")) {
        let found = Improvement { power: number(&case, "g") as u8 }.score(-number(&case, "z"), 1.0, 0.0);
        assert_close(found.value, number(&case, "log_value"), 1e-11);
    }
}
