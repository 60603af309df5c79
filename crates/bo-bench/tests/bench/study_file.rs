use crate::scratch::{STUDY, assert_has};
use bo_bench::study_file::parse;
use bo_core::Seed;
use bo_study::Plan;
use rand::RngExt;
use std::path::Path;

fn plan(text: &str) -> Result<Plan, String> {
    parse(text, Path::new(".")).map(|study| study.plan().unwrap()).map_err(|error| error.to_string())
}

#[test]
fn mistakes_are_named_with_their_line_and_the_choices() {
    let mistakes = [
        ("budget", "budjet", "line 2: unknown key `budjet`, expected one of `seeds`, `budget`"),
        ("budget = 8\n", "", "the key `budget` is missing"),
        ("budget = 8", "budget = '8'", "line 2: invalid type: string \"8\", expected a whole number"),
        ("budget = 8", "budget =\u{a0}8", "the special space U+00A0"),
        ("seeds = 3", "seeds = 0", "line 1: `seeds` must be at least 1"),
        ("seeds = 3", "seeds = 99999999999", "limit"),
        ("\"branin\"", "\"brannin\"", "line 3"),
        ("\"branin\"", "\"brannin\"", "rastrigin-Nd"),
        ("\"branin\"", "{ nme = 1 }", "line 3: unknown key `nme`, expected one of `name`"),
        ("\"branin\"", "{ name = 'branin', goal = 'maximize' }", "go with a `table`"),
        ("\"branin\"", "{ table = 'grid.csv' }", "needs `value`"),
        ("\"random\"", "\"randm\"", "line 7: unknown name `randm`, expected one of `random`"),
        ("\"random\"", "{ dpp = { gama = 1 } }", "line 7: unknown key `gama`"),
        ("\"random\"", "{ dpp = { low = 1 } }", "both `low` and `high`"),
        ("\"random\"", "{ dpp = { percentile = 101 } }", "stage 1"),
        ("\"random\"", "{ dpp = { percentile = nan } }", "line 7: a number must be finite"),
        ("\"random\"", "{ clustered = { radius = -inf } }", "line 7: a number must be finite"),
        ("\"random\"", "{ clustered = { share = 2 } }", "stage 1"),
        ("\"ei\"", "\"eii\"", "line 7: unknown name `eii`, expected one of `ei`, `ei2`"),
        ("count", "cont", "line 7: unknown key `cont`, expected one of `count`"),
        ("count = 4", "count = -4", "line 7: `-4` is not a count"),
        ("count = 4", "count = 0", "stage 1: it must last"),
        (", count = 4", "", "line 5: arm `gp`, stage 1: it needs `count`"),
        ("count = 4", "count = 4, kernel = 'rbf'", "a stage of their own"),
        ("\"ei\"", "'ei', count = 2", "may end after 6 of the 8 evaluations on `branin`"),
        ("\"ei\"", "'ei', surrogate.forest = { tres = 3 }", "unknown key `tres`, expected one of `trees`"),
        ("\"ei\"", "'ei', surrogate = 'forest', ard = true", "not to a forest"),
        ("\"ei\"", "'ei', kernel.matern = { nu = -1 }", "stage 2"),
        ("\"ei\"", "'ei', surrogate.forest = { trees = 9999999999999 }", "`trees` must be from 1 to 100000"),
        ("\"ei\"", "'ei', maximizer.evolution = { offspring = 0 }", "`offspring` must be from 1"),
        ("\"ei\"", "{ ucb = { width = -1 } }", "`width`"),
        ("\"random\"", "'dpp', percentile = 5", "`design.dpp = { percentile = 5 }`"),
        ("\"ei\"", "'ei', maximizer.multi-start = { candidates = 0 }", "`candidates` must be from 1"),
        ("\"default\"", "\"gp\"", "two arms are named `gp`"),
    ];
    for (old, new, expected) in mistakes {
        assert_has(&plan(&STUDY.replace(old, new)).unwrap_err(), expected);
    }
}

#[test]
fn other_spellings_give_the_same_study() {
    let spellings = [
        ("\n", "\r\n"),
        ("seeds", "\u{feff}seeds"),
        ("\"ei\"", "\"EI\""),
        ("branin", "Branin"),
        ("\"branin\"", "{ name = 'branin', budget = 8 }"),
        ("count = 4", "count = ' 0*d + 4'"),
    ];
    for (old, new) in spellings {
        assert_eq!(plan(&STUDY.replace(old, new)), plan(STUDY), "{new}");
    }
}

/// Set `FUZZ_CASES` to search for longer.
#[test]
fn a_mangled_file_gives_a_study_or_an_error() {
    let words = "0|-1|1e308|nan|inf|9223372036854775807|99999999999999999999|[]|{}|''|'d'|'9999999999999999999d'|é|\n|\
                 \"|[[arm]]|[[problem]]|true|'forest'|'sphere-99999999d'|'sphere-0d'|{ matern = { nu = 1e300 } }|\
                 kernel|surrogate|until_stalled|fixed|table|space|command|stop_at_gap|value|\0|1979-05-27|#";
    let words: Vec<&str> = words.split('|').collect();
    let (mut rng, mut accepted) = (Seed::new(0).rng(), 0);
    for _ in 0..std::env::var("FUZZ_CASES").map_or(3000, |cases| cases.parse().unwrap()) {
        let spaced = STUDY.replace(',', " ,").replace('\n', " \n ").replace("[\"", "[ \"");
        let mut tokens: Vec<&str> = spaced.split(' ').collect();
        for _ in 0..rng.random_range(1..4) {
            let [at, other] = [(); 2].map(|()| rng.random_range(0..tokens.len()));
            tokens[at] =
                if rng.random_bool(0.8) { words[rng.random_range(0..words.len())] } else { tokens[other] };
        }
        accepted += usize::from(plan(&tokens.join(" ")).is_ok());
    }
    assert!(accepted > 0);
}
