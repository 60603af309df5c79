use super::case::instance;
use super::method::Criterion;
use super::paired::mean;
use super::published::{self, grid_mean};
use super::*;
use bo_core::Objective;
use bo_optimizer::Protocol;
use bo_study::{Arm, Problem, Study};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use tempfile::TempDir;

fn options(seeds: u64) -> (TempDir, Options) {
    let folder = TempDir::new().unwrap();
    let options = Options { seeds: Some(seeds), ..Options::new(folder.path()) };
    (folder, options)
}

fn short(iterations: usize) -> Case {
    Case { iterations, ..Case::wildcat(2, 0.8, 0.2) }
}

#[test]
fn fits_get_stuck_as_the_authors_did_but_only_under_their_protocol() {
    let (_folder, options) = options(30);
    let stuck = |protocol| {
        let shares = Lab::new(&options).fit(&[short(0)], protocol).unwrap().stuck().means().unwrap();
        shares.map(|share| share.pooled.value)
    };
    let [less, more] = stuck(Protocol::Published);
    assert!((less - 0.27).abs() < 0.09 && (more - 0.87).abs() < 0.07, "{less} {more}");
    assert!(stuck(Protocol::Standard).iter().all(|&share| share < 0.05));
}

#[test]
fn cog_sums_the_gaps_after_the_design() {
    let gaps = vec![vec![vec![vec![9.0, 4.0, 1.0]], vec![vec![5.0, 2.0, 2.0]]]];
    let searches = Searches { protocol: Protocol::Standard, method: Method::FITTED, gaps };
    assert_eq!(searches.cog().0, [[[5.0], [4.0]]]);
    assert_eq!(searches.first_gap().0, [[[9.0], [5.0]]]);
}

#[test]
fn methods_share_their_designs_and_never_each_others_stored_runs() {
    let (_folder, mut options) = options(2);
    let made = Arc::new(AtomicU64::new(0));
    let counter = made.clone();
    options.progress =
        Box::new(move |p| _ = counter.fetch_add(u64::from(p.done > p.reused), Ordering::Relaxed));
    let search = |method| Lab::new(&options).search(&[short(6)], Protocol::Standard, method).unwrap();
    let methods = [
        Method::FITTED,
        Method::FIXED,
        Method { held: Some(0.1), ..Method::FIXED },
        Method { nu: 0.5, ..Method::FITTED },
        Method { criterion: Criterion::Variance, ..Method::FITTED },
        Method { criterion: Criterion::Entropy, ..Method::FITTED },
    ];
    let all = methods.map(search);
    for (i, searches) in all.iter().enumerate() {
        assert!(searches.gaps[0].iter().flatten().all(|gaps| gaps.len() == 7));
        assert_eq!(searches.first_gap().0, all[0].first_gap().0);
        assert!(all[..i].iter().all(|other| other.gaps != searches.gaps), "{}", searches.method);
    }
    // Four runs for each method, and one large fit for both fixed ones.
    assert_eq!(made.load(Ordering::Relaxed), 25);
    assert_eq!(search(Method::FIXED).gaps, all[1].gaps);
    assert_eq!(made.load(Ordering::Relaxed), 25);
}

#[test]
fn fits_and_searches_meet_the_same_instances() {
    let name = "wildcat-s0.8-a0.2-2d";
    let problem = Problem::new(name, move |seed| bo_testfns::by_name(name, seed));
    let study = Study::new(1).seeds(2).problem(problem).arm(Arm::default_strategy("any"));
    for run in bo_study::Runner::new().run(&study).unwrap().completed(name, "any").unwrap() {
        assert_eq!(run.optimum, instance(name, run.seed).unwrap().0.optimum());
    }
}

#[test]
fn the_summary_has_each_family_and_the_whole_grid() {
    let (folder, options) = options(2);
    let lab = Lab::new(&options);
    // Every run of family i costs 10 + i from the 5th percentile, and 3 from the 95th.
    let gaps = (0..16).map(|i| [10 + i, 3].map(|cost| vec![vec![50.0, f64::from(cost)]; 2]).into()).collect();
    let fitted = Searches { protocol: Protocol::Standard, method: Method::FITTED, gaps };
    let fixed = Searches { method: Method::FIXED, ..fitted.clone() };
    let fits = lab.fit(&vec![short(0); 16], Protocol::Standard).unwrap();
    let text = lab.report(&[Experiments { fitted, fits, fixed }]).unwrap();
    assert!(
        text.contains("With fitted hyper-parameters, the diverse design does better: NCOG 14.5"),
        "{text}"
    );

    let summary = std::fs::read_to_string(folder.path().join("summary.csv")).unwrap();
    for line in [
        "protocol,experiment,smoothness,amplitude,metric,value,low,high",
        "standard,1,0.2,0.4,cog_5,11,11,11",
        "standard,1,0.4,0.2,ncog,11,11,11",
        "standard,2,0.8,0.8,stuck_95,0,0,0",
        "standard,3,all,all,cog_95,3,3,3",
        "standard,3,all,all,ncog_gain,0,0,0",
    ] {
        assert!(summary.lines().any(|found| found == line), "{line}");
    }
    assert!(lab.report(&[]).is_err());
}

#[test]
fn a_contrast_reports_even_a_single_seed() {
    let (folder, options) = options(1);
    let cases = vec![Case { iterations: 2, ..Case::named("sphere", 2, 8) }];
    let contrast =
        contrast::Contrast { title: "", question: "", cases, methods: &[Method::FITTED], fits: false };
    assert_eq!(contrast.run(Lab::new(&options)).unwrap().matches("cannot be told apart").count(), 2);
    assert!(std::fs::read_to_string(folder.path().join("report.html")).unwrap().contains("78.8"));
    assert!(folder.path().join("figures/pcog.svg").exists());
}

#[test]
fn the_printed_ncog_agrees_with_the_stored_runs() {
    let [less, more, ncog] = [published::COG_5, published::COG_95, published::NCOG_FITTED];
    let misses = (0..16).map(|i| (less[i / 4][i % 4] - more[i / 4][i % 4] - ncog[i / 4][i % 4]).abs());
    assert!(mean(misses) < 1.0);
    assert_eq!(grid_mean(&published::NCOG_FIXED).round(), 61.0);
}
