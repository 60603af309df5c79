//! Candidates, descriptors, conditions, rules and plates, as their files and options spell them.

use crate::{Lab, SQUARE};
use serde_json::json;

const KERNELS: &str = "[[parameter]]\nname = 'kernel'\ntype = 'choice'\nvalues = ['linear', 'poly']\n\
    [[parameter]]\nname = 'degree'\ntype = 'integer'\nlow = 2\nhigh = 4\nwhen = { kernel = 'poly' }\n";

fn with_library(library: &str) -> Lab {
    let lab = Lab::new(&format!("candidates = 'library.csv'\n{SQUARE}"));
    lab.write("library.csv", library);
    lab
}

#[test]
fn a_candidate_keeps_its_cells_but_not_a_figure_for_the_result() {
    let lab = with_library("name;a;b;y;note\n007;0,312;0,1;55;=cmd\nB;2;0,5;1;outside\n");
    let printed = lab.bo("design --count 5").expect(0, "has only 1 point").stdout;
    assert_eq!(printed, "name,note,a,b,y\n007,'=cmd,0.312,0.1,\n");
}

#[test]
fn a_data_file_gains_the_columns_that_name_a_candidate() {
    let lab = with_library("name,a,b\nA,0.123456789,0.5\nB,0.9,0.25\n");
    // The first candidate has been tried, and a spreadsheet has rounded it.
    lab.write("results.csv", "a,b,y\n0.123,0.5,1\n0.4,0.4,2\n");
    lab.bo("suggest --count 2 --append").expect(0, "only 1 untried point");
    assert_eq!(lab.data(), "a,b,y,name\n0.123,0.5,1\n0.4,0.4,2\n0.9,0.25,,B\n");
    lab.bo("suggest").expect(6, "Every point");
}

#[test]
fn a_value_in_a_cell_that_does_not_exist_is_ignored_and_a_missing_one_is_refused() {
    let lab = Lab::new(KERNELS);
    lab.write("results.csv", "kernel,degree,y\nlinear,2,1\nlinear,NA,1\npoly,2,2\npoly,4,3\n");
    assert_eq!(lab.bo("suggest --count 3").expect(0, "").stdout, "kernel,degree,y\npoly,3,\n");
    assert_eq!(lab.findings()["recommended"]["settings"], json!({ "kernel": "linear", "degree": null }));
    lab.write("results.csv", "kernel,degree,y\npoly,,2\n");
    lab.bo("suggest").expect(3, "line 2: in column `degree`, the empty cell needs a value");
}

#[cfg(unix)]
#[test]
fn a_command_and_a_template_get_nothing_of_a_parameter_that_does_not_exist() {
    let lab = Lab::new(KERNELS);
    lab.write("model.inp", "kernel {kernel}\ndegree {degree}\n");
    lab.write("count.sh", "echo $(( 10 * $# + $(wc -l < model.inp) ))\n");
    lab.bo("run --budget 9 --template model.inp -- sh count.sh {kernel} --degree {degree} -d={degree}")
        .expect(0, "");
    let mut rows: Vec<_> = lab.data().lines().skip(1).map(String::from).collect();
    rows.sort();
    assert_eq!(rows, ["linear,,11", "poly,2,42", "poly,3,42", "poly,4,42"]);
    lab.bo("run --budget 4 -- echo {kernel} -d {degree}").expect(0, "write -d={degree}");
}

#[test]
fn the_report_keeps_to_what_is_available_or_fixed() {
    let ligand =
        "[[parameter]]\nname = 'ligand'\ntype = 'choice'\nvalues = ['X', 'S', 'P']\nunavailable = 'x'\n";
    let lab = Lab::new(&format!("{ligand}[[parameter]]\nname = 't'\ntype = 'integer'\nlow = 0\nhigh = 9\n"));
    lab.write("results.csv", "ligand,t,y\nX,1,1\nX,8,8\nS,2,12\nS,7,17\nP,3,23\nP,9,29\n");
    let printed = lab.bo("report").expect(0, "").stdout;
    assert!(printed.starts_with("Use line 4.") && printed.contains("Line 2 measured better"), "{printed}");
    assert!(lab.bo("report --fix Ligand=p").expect(0, "").stdout.starts_with("Use line 6."));
    assert!(!lab.bo("suggest --fix t=4").expect(0, "").stderr.contains("outside"));
    lab.bo("suggest --fix ligand=X").expect(2, "cannot fix `ligand`: that value is unavailable");
    lab.bo("suggest --fix t=12").expect(2, "outside its range, from 0 to 9");
    lab.bo("suggest --fix t=warm").expect(2, "`warm` is not a number");
    lab.bo("suggest --same heat").expect(2, "`heat` is not one of the parameters");
}

#[test]
fn a_design_shares_and_fixes_settings() {
    let rows = Lab::new(SQUARE).rows("design --count 5 --same a");
    assert!(rows.len() == 5 && rows.iter().all(|row| row[0] == rows[0][0]));
    assert!(Lab::new(SQUARE).rows("design --count 5 --fix b=0.31").iter().all(|row| row[1] == 0.31));
}

#[test]
fn faults_name_their_line_and_their_cause() {
    let faults = [
        (
            "[[forbid]]\nkernel = ['rbf']",
            "line 13: `rbf` is not a value of `kernel`, which has `linear`, `poly`",
        ),
        ("[[forbid]]\nkernal = 'poly'", "line 13: `kernal` is not one of the parameters"),
        ("[[forbid]]\ndegree = { above = 2 }", "line 13: `above` is neither `at_least` nor `at_most`"),
        (
            "[[forbid]]\nkernel = 'poly'\n[[forbid]]\nkernel = 'linear'",
            "line 14: this [[forbid]]: it leaves no setting",
        ),
        (
            "[[constraint]]\nformula = 'degree * < 3'",
            "line 13: constraint 1: the formula has `< 3` where a number",
        ),
        (
            "[[constraint]]\nformula = 'degree^2 >= 9'",
            "line 13: constraint 1: it rules out the settings that have no",
        ),
        (
            "[[constraint]]\nnonzero = ['degree']\nat_most = 1",
            "line 12: constraint 1: `degree` cannot be left out",
        ),
        ("candidates = 'a.csv'", "line 12: `candidates` belongs at the top"),
        ("unavailable = [3]", "line 6: parameter `degree`: only listed values can be unavailable"),
        ("[[parameter]]\nname = 'l'\ntype = 'choice'\ndescriptors = 'no.csv'", "line 15: cannot read no.csv"),
        (
            "[[parameter]]\nname = 'l'\ntype = 'choice'\nvalues = ['A', 'C']\ndescriptors = 'l.csv'",
            "l.csv: its column of names lacks `C`",
        ),
    ];
    for (section, message) in faults {
        let lab = Lab::new(&format!("{KERNELS}{section}"));
        lab.write("l.csv", "ligand,cone\nA,1\nB,2\n");
        lab.bo("design --count 2").expect(3, message);
    }
    with_library("a,b\n0.5,x\n").bo("design --count 2").expect(3, "library.csv, line 2: in column `b`, `x`");
    with_library("a,b\n0.5,7\n")
        .bo("design --count 2")
        .expect(3, "line 2: parameter `b`: no candidate is within its bounds");
}

#[test]
fn the_template_works_with_its_restrictions_switched_on() {
    let lab = Lab::new("");
    lab.bo("init --space example.toml").expect(0, "");
    let is_setting = |line: &&str| line.starts_with("[[") || line.split(' ').nth(1) == Some("=");
    let template = lab.read("example.toml").replace("\n[objective]", "\n[[objective]]");
    let lines = template.lines().map(|line| line.strip_prefix("# ").filter(is_setting).unwrap_or(line));
    lab.write("space.toml", &lines.collect::<Vec<_>>().join("\n"));
    lab.write("solvents.csv", "solvent,polarity\nwater,1\nethanol,0.65\nacetone,0.36\n");
    let rows = "50,20,water,1\n80,20,ethanol,\n50,20,acetone,\n85,120,water,0\n";
    lab.write("library.csv", &format!("temperature,minutes,solvent,salt\n{rows}"));
    let printed = lab.bo("design --count 4").expect(0, "only 1 point").stdout;
    assert!(printed.ends_with("\n50.0,20,water,1,,,\n"), "{printed}");
}

#[test]
fn a_name_tells_like_candidates_apart() {
    let lab = with_library("name,a,b\nA,0.5,0.421\nB,0.9,0.1\nC,0.5,0.424\nD,0.9,0.1\n");
    lab.write("results.csv", "name,a,b,y\nC,0.5,0.42,5\nD,0.9,0.1,2\n");
    assert_eq!(
        lab.bo("suggest --count 4").expect(0, "left out 1 candidate").stdout,
        "name,a,b,y\nA,0.5,0.421,\n"
    );
    assert!(lab.bo("report").expect(0, "").stdout.starts_with("Use line 3 (name D)."));
    assert_eq!(lab.findings()["recommended"]["candidate"], json!({ "name": "D" }));
}

#[cfg(unix)]
#[test]
fn a_command_may_go_by_a_candidate_s_name() {
    let lab = with_library("id,a,b\n7,0.5,0.4\n3,0.9,0.1\n");
    lab.bo("run --budget 2 -- echo {id}").expect(0, "Best: y = 3 at id=3 a=0.9");
}

#[test]
fn descriptors_are_read_as_pandas_saves_them_and_slips_are_named() {
    let lab = Lab::new("[[parameter]]\nname = 'ligand'\ntype = 'choice'\ndescriptors = 'l.csv'");
    lab.write("l.csv", ",ligand,cone\n0,A,210\n1,B,170\n");
    lab.write("results.csv", "ligand,y\nA,1\n");
    assert_eq!(lab.bo("suggest").expect(0, "").stdout, "ligand,y\nB,\n");
    lab.write("l.csv", "ligand,cone,nu\nA,210°,1\nB,170°,2\n");
    lab.bo("suggest").expect(3, "column `cone` has `°` after each number");
    lab.write("l.csv", "ligand,cone\nA,210\nB,170\nMean,190\n");
    lab.bo("suggest").expect(3, "line 4: `Mean` seems to sum up");
}
