use crate::{awkward_number, seeded};
use bo_core::{Objective, Seed};
use bo_testfns::{CATALOG, Classic, ProblemName, by_name};
use proptest::prelude::*;

/// One name of each form.
fn examples() -> Vec<String> {
    let fill = [
        ("NAME", "branin"),
        ("SD", "0.1"),
        ("N", "2"),
        ("S", "0.6"),
        ("A", "0.4"),
        ("P", "3"),
        ("R", "0.2"),
        ("H", "5"),
    ];
    let example =
        |pattern: &str| fill.iter().fold(pattern.to_owned(), |name, (from, to)| name.replace(from, to));
    CATALOG.iter().map(|(pattern, _)| example(pattern)).collect()
}

#[test]
fn every_listed_form_builds_and_survives_serde() {
    for text in examples() {
        let name: ProblemName = text.parse().unwrap();
        name.build(Seed::new(0)).unwrap();
        assert_eq!(
            serde_json::from_str::<ProblemName>(&serde_json::to_string(&name).unwrap()).unwrap(),
            name
        );
    }
}

#[test]
fn spellings_of_one_problem_print_alike() {
    let print = |text: &str| text.parse::<ProblemName>().unwrap().to_string();
    assert_eq!(print(" Branin-2D + Noise = 1E+1 + shift"), "branin+shift+noise=10");
    assert_eq!(print("wildcat-low-3d"), "wildcat-s0.8-a0.2-3d");
}

#[test]
fn a_name_means_the_same_as_the_calls() {
    let seed = Seed::new(4);
    let named = by_name("ackley-2d+noise=0.5+steps=3+shift", seed).unwrap();
    let built =
        Classic::Ackley(2).build().unwrap().noisy(0.5).unwrap().stepped(3.0).unwrap().shifted(seed).unwrap();
    assert_eq!(named.evaluate(&[1.0, 2.0], seed).unwrap(), built.evaluate(&[1.0, 2.0], seed).unwrap());
}

#[test]
fn errors_name_the_cause() {
    let causes = [
        ("rastrigen-2d", "rastrigin-Nd"),
        ("sphere", "sphere-Nd"),
        ("branin+noise", "NAME+noise=SD"),
        ("branin+shift+shift", "unknown problem"),
        ("rosenbrock-1d", "2 to 10000 dimensions, not 1"),
        ("sphere-99999999999d", "1 to 10000"),
        ("wildcat-low-4d", "2 to 3 dimensions"),
        ("wildcat-s2-a0-2d", "smoothness must be from 0 to 1, not 2"),
        ("branin+noise=nan", "noise must be"),
        ("branin+steps=0", "step height must be"),
    ];
    for (name, cause) in causes {
        let message = name.parse::<ProblemName>().unwrap_err().to_string();
        assert!(message.contains(cause), "{name}: {message}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_text_is_read_back_or_refused(text in "(wildcat-|sphere|branin|-|[sapr][0-9]|-2d|\\+|shift|noise=|e|1|\\PC){0,7}") {
        match text.parse::<ProblemName>() {
            Ok(name) => prop_assert_eq!(name.to_string().parse::<ProblemName>().unwrap().to_string(), name.to_string()),
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }

    #[test]
    fn any_point_gives_a_true_gap_or_a_failure(
        name in prop::sample::select(examples()), point in prop::collection::vec(awkward_number(), 1..4),
    ) {
        if let Ok(gap) = by_name(&name, Seed::new(0)).unwrap().gap(&point) {
            prop_assert!(gap.is_finite() && gap >= 0.0 && point.iter().all(|x| x.is_finite()));
        }
    }
}
