use crate::scratch::{STUDY, Scratch, assert_has};

const TABLE_STUDY: &str = r#"seeds = 2
budget = 10
problems = [{ table = "grid.csv", value = "Yield", goal = "maximize" }]

[[arm]]
name = "=<b>"
stages = [{ design = "random" }]
"#;

#[test]
fn the_summary_agrees_with_the_runs() {
    let scratch = Scratch::with_study(STUDY);
    assert_has(&scratch.run("run study.toml --out out"), "the arms cannot be told apart");
    assert!(
        scratch.read("out/runs.csv").starts_with("problem,arm,seed,evaluation,value,best\nbranin,gp,0,1,")
    );
    let (runs, summary) = (scratch.rows("out/runs.csv"), scratch.rows("out/summary.csv"));
    assert_eq!((runs.len(), summary.len()), (2 * 2 * 3 * 8, 4));
    let number = |row: &csv::StringRecord, column: usize| row[column].parse::<f64>().unwrap();
    for (cell, row) in runs.chunks(3 * 8).zip(&summary) {
        let best =
            |run: &[csv::StringRecord]| run.iter().map(|row| number(row, 4)).fold(f64::INFINITY, f64::min);
        assert!(cell.chunks(8).all(|run| best(run) == number(&run[7], 5)));
        let mean = cell.chunks(8).map(best).sum::<f64>() / 3.0;
        let optimum = if &row[0] == "branin" { 5.0 / (4.0 * std::f64::consts::PI) } else { 0.0 };
        assert!((number(row, 5) - mean).abs() < 1e-9 && (number(row, 8) - (mean - optimum)).abs() < 1e-9);
    }
    assert_has(&scratch.read("out/figures/1-branin-curves.svg"), "<svg");
}

#[test]
fn a_table_is_a_problem_and_names_stay_text() {
    let scratch = Scratch::with_study(TABLE_STUDY);
    let table = "t,p,yield,remark\n1,1,0.5,fine\n1,2,0.75,\n2,1,failed,spilt\n2,2,0.25,late\n";
    scratch.write("grid.csv", table);
    assert_has(&scratch.run("run study.toml --out out"), "failures.csv");
    let rows = scratch.rows("out/runs.csv");
    assert_eq!((rows.len(), &rows[3][0], &rows[3][1], &rows[3][5]), (8, "grid", "'=<b>", "0.75"));
    assert!(!scratch.read("out/report.html").contains("=<b>"));

    scratch.write("grid.csv", &format!("Results\n\n{}", table.replace(',', ";").replace('.', ",")));
    assert_has(&scratch.run("run study.toml --out out"), "2 reused");
    scratch.write("grid.csv", &table.replace("0.25", "0.26"));
    assert_has(&scratch.run("run study.toml --out out"), "0 reused");
    scratch.write("grid.csv", &table.replace("yield", "y"));
    assert_has(
        &scratch.expect(1, "run study.toml --out out"),
        "grid.csv, line 1: the header has no column `Yield`; it has `t`, `p`, `y`",
    );
    scratch.write("grid.csv", &table.replace("1,2,", "1,,"));
    assert_has(&scratch.expect(1, "run study.toml --out out"), "line 3: in column `p`, the empty cell");
}

#[test]
fn a_table_may_have_choices_and_units() {
    let study = TABLE_STUDY.replace("budget = 10", "budget = 20") + "[[arm]]\nname = 'default'\n";
    let scratch = Scratch::with_study(&study);
    let table = |header: &str, first: fn(usize) -> String| {
        let rows = (0..14).map(|i| format!("{},{},{}\n", first(i), i / 3, (5 * i) % 14));
        scratch.write("grid.csv", &format!("{header}\n{}", rows.collect::<String>()));
    };
    let solvent = |i: usize| ["water", "ethanol", "acetone"][i % 3].to_owned();
    table("solvent,t,yield", solvent);
    scratch.run("run study.toml --out out");
    let rows = scratch.rows("out/runs.csv");
    assert_eq!(rows.len(), 4 * 14);
    assert!(rows.chunks(14).all(|run| &run[13][5] == "13.0"));

    table("solvent,t,yield\n-,°C,%", solvent);
    assert_has(&scratch.run("run study.toml --out out"), "4 reused");
    // The labels' indices, as numbers, have an order, and so make another problem.
    table("solvent,t,yield", |i| (i % 3).to_string());
    assert_has(&scratch.run("run study.toml --out out"), "0 reused");

    table("run,t,yield", |i| format!("run-{i}"));
    assert_has(&scratch.expect(1, "run study.toml --out out"), "column run differs in every row");
    scratch.write("study.toml", &study.replace("goal", "parameters = ['run', 't'], goal"));
    scratch.run("run study.toml --out out");
}

#[test]
fn every_listed_stage_key_runs() {
    let scratch = Scratch::with_study("");
    let rows = (0..25).map(|i| format!("{},{},{}\n", i / 5, i % 5, (i * 7) % 11));
    scratch.write("grid.csv", &rows.collect::<String>());
    let mut study = "seeds = 1\nbudget = 9\nproblems = [{ table = 'grid.csv', value = 3 }]\n".to_owned();
    let list = scratch.run("list");
    let keys = list.lines().filter_map(|line| line.strip_prefix("  ")?.split("  ").next());
    for key in keys.filter(|key| key.contains(" = ")) {
        let is_length = key.starts_with("count") || key.starts_with("until");
        let first = if is_length { key } else { "count = 4" };
        let second = if is_length { "acquisition = 'ei'" } else { key };
        study += &format!(
            "[[arm]]\nname = '{key}'\nstages = [{{ design = 'random', {first} }}, {{ {second} }}]\n"
        );
    }
    scratch.write("study.toml", &study);
    scratch.run("run study.toml --out out");
    assert!(scratch.rows("out/summary.csv").len() > 25);

    // The list has every name that a study file accepts.
    for key in ["design", "strategy", "acquisition", "surrogate", "maximizer", "protocol", "kernel"] {
        scratch.write("study.toml", &STUDY.replace("acquisition = \"ei\"", &format!("{key} = '?'")));
        let message = scratch.expect(1, "run study.toml --out out");
        let names: Vec<&str> = message.split('`').skip(3).step_by(2).collect();
        assert!(!names.is_empty(), "{message}");
        names.iter().for_each(|name| assert_has(&list, name));
    }
}

#[test]
fn a_table_is_neither_averaged_over_a_column_nor_searched_by_run_number() {
    let study = "seeds = 1\nbudget = 2\nproblems = [{ table = 'grid.csv', value = 'yield' }]\n[[arm]]\nname = 'default'\n";
    for (table, column) in [
        ("t,yield,solvent\n20,31,water\n60,42,water\n20,77,oil\n60,58,oil\n", "column solvent"),
        ("run,t,yield\n1,20,31\n2,40,42\n3,60,77\n4,80,58\n", "column run"),
    ] {
        let scratch = Scratch::with_study(study);
        scratch.write("grid.csv", table);
        assert_has(&scratch.expect(1, "run study.toml --out out"), column);
        scratch.write("study.toml", &study.replace("'yield'", "'yield', parameters = ['t']"));
        scratch.run("run study.toml --out out");
    }
}
