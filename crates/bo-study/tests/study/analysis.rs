use crate::fixtures::{Script, below, identity, line, scripted};
use bo_study::analysis::{Analysis, Metric};
use bo_study::{Arm, Problem, Runner, Study};

fn analyze(study: Study) -> Analysis {
    Runner::new().threads(1).run(&study).unwrap().analyze().unwrap()
}

#[test]
fn summaries_match_a_worked_example() {
    let arms = [scripted("slow", &[1.0, 0.75, 0.5, 0.25]), scripted("fast", &[0.5, 0.125, 1.0, 0.75])];
    let analysis = analyze(Study::new(4).seeds(8).problem(identity("p")).arms(arms));
    let slow = &analysis.problems[0].arms[0];
    assert_eq!(Metric::ALL.map(|metric| slow.mean(metric).unwrap().value), [0.25, 0.75, 2.5]);
    assert_eq!(analysis.ranks.iter().map(|rank| rank.value).collect::<Vec<_>>(), [2.0, 1.0]);
    let comparison = &analysis.comparisons[0];
    assert_eq!((comparison.difference.value, comparison.adjusted_p), (0.125, 2.0 / 256.0));
    assert_eq!(analysis.verdict()[0], "On p, fast has the lowest mean final gap. It is better than slow.");
}

#[test]
fn the_mean_gap_of_random_search_is_one_over_n_plus_one() {
    let analysis = analyze(Study::new(5).seeds(3000).problem(identity("p")).arm(below("a", 1.0)));
    for (i, gap) in analysis.problems[0].arms[0].curve.iter().enumerate() {
        assert!((gap.value - 1.0 / (i + 2) as f64).abs() < gap.high - gap.low && gap.high - gap.low < 0.03);
    }
}

#[test]
fn equal_arms_are_rarely_told_apart_however_many_are_compared() {
    let arms = || ["a", "b", "c", "d"].map(|name| below(name, 1.0));
    let study = |seed| Study::new(1).seeds(12).seed(seed).problem(identity("p")).arms(arms());
    let verdicts = (0..100).map(|seed| analyze(study(seed)).verdict().remove(0));
    // Without the allowance, about 20 would find a difference.
    let findings = verdicts.filter(|text| !text.contains("the arms cannot be told apart")).count();
    assert!(findings <= 9, "{findings}");
}

#[test]
fn a_real_difference_shows_on_each_problem_and_overall_given_enough_seeds() {
    let arms = [below("wide", 1.0), below("narrow", 0.01), below("other", 1.0)];
    let study = Study::new(1).problems([identity("p"), identity("q")]).arms(arms);
    let verdict = analyze(study.clone().seeds(20)).verdict();
    assert_eq!(
        verdict[2],
        "Over all problems, narrow has the lowest mean rank. It is better than wide, other."
    );
    assert!(verdict[3].contains("these 9 comparisons"));
    let verdict = analyze(study.seeds(3)).verdict();
    assert!(verdict[0].contains("cannot be told apart") && verdict[3].contains("9 seeds"), "{verdict:?}");
}

#[test]
fn failed_runs_are_counted_and_rank_last() {
    let flaky = Arm::new("flaky", |setup| if setup.seed < 3 { Err("no") } else { Ok(Script(vec![0.25])) });
    let arms = [flaky, scripted("steady", &[0.5]), scripted("broken", &[])];
    let unknown = Problem::fixed("p", line(None, |x| 10.0 + x));
    let analysis = analyze(Study::new(1).seeds(4).problem(unknown).arms(arms));
    let problem = &analysis.problems[0];
    assert_eq!(problem.stand_in_optimum, Some(10.25));
    assert_eq!(problem.arms.iter().map(|arm| arm.failed).collect::<Vec<_>>(), [3, 0, 4]);
    assert_eq!(problem.arms[2].mean(Metric::FinalGap), None);
    assert_eq!((analysis.comparisons[0].pairs, problem.ranks[1].value), (1, 1.25));
    assert!(analysis.verdict()[1].starts_with("On p, 3 of 4 runs of flaky failed."));
}

#[test]
fn a_wrong_optimum_is_pointed_out() {
    let problem = Problem::fixed("p", line(Some(0.5), |x| x));
    let analysis = analyze(Study::new(1).seeds(2).problem(problem).arm(scripted("a", &[0.25])));
    assert!(analysis.verdict()[1].starts_with("On p, 2 runs did better than the stated optimum."));
}

#[test]
fn wide_intervals_keep_to_possible_gaps_and_ranks() {
    let arm = Arm::new("a", |setup| Ok::<_, String>(Script(vec![setup.seed as f64])));
    let analysis = analyze(Study::new(1).seeds(2).problem(identity("p")).arms([arm, scripted("b", &[0.5])]));
    let arm = &analysis.problems[0].arms[0];
    assert_eq!([arm.curve[0].low, arm.mean(Metric::FinalGap).unwrap().low], [0.0; 2]);
    assert_eq!(analysis.ranks[0].to_string(), "1.50 [1.00, 2.00]");
}
