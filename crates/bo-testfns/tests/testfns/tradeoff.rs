use bo_core::{Objective, Points, Seed, hypervolume};
use bo_testfns::{Problem, by_name};

/// The losses at the acceptable points of a grid over a problem of two parameters.
fn grid_losses(problem: &Problem) -> Points {
    const STEPS: u32 = 600;
    let outputs = problem.outputs();
    let mut losses = Points::new(outputs.objectives().count());
    for (i, j) in (0..=STEPS).flat_map(|i| (0..=STEPS).map(move |j| (i, j))) {
        let point = problem.space().decode(&[i, j].map(|step| f64::from(step) / f64::from(STEPS)));
        losses.extend(outputs.objective_losses(&problem.measure(&point, Seed::new(0)).unwrap()));
    }
    losses
}

#[test]
fn limited_optima_are_the_published_ones_and_no_grid_point_beats_them() {
    let published = [
        ("gramacy", 0.599_788),
        ("gardner", 0.253_236),
        ("three-bar-truss", 263.895_843),
        ("cantilever", 1.339_956),
    ];
    for (name, published) in published {
        let problem = by_name(name, Seed::new(0)).unwrap();
        let outcome = problem.measure(problem.optimum_location(), Seed::new(0)).unwrap();
        assert!(problem.outputs().is_acceptable(&outcome), "{name}: {outcome:?}");
        assert!((problem.optimum().unwrap() - published).abs() < 1e-6, "{name}");
        if problem.space().dim() == 2 {
            let least = grid_losses(&problem).iter().map(|losses| losses[0]).fold(f64::MAX, f64::min);
            assert!((published..1.04 * published).contains(&least), "{name}: {least}");
        }
    }
}

#[test]
fn a_fine_grid_nearly_reaches_each_stated_hypervolume() {
    for name in ["zdt1-2d", "zdt2-2d", "dtlz2-2d", "binh-korn"] {
        let problem = by_name(name, Seed::new(0)).unwrap();
        let share =
            hypervolume(&grid_losses(&problem), &problem.reference().unwrap()) / problem.optimum().unwrap();
        assert!((0.997..=1.0).contains(&share), "{name}: {share}");
    }
}

#[test]
fn variants_are_refused() {
    for name in ["gramacy+shift", "zdt1-3d+noise=0.1", "binh-korn+steps=1"] {
        assert!(by_name(name, Seed::new(0)).unwrap_err().to_string().contains("one output"));
    }
}
