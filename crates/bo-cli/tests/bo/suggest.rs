//! What `init`, `design` and `suggest` read, print and write.

use crate::{Lab, SQUARE, bowl, numbers, survey};
use std::collections::HashSet;

#[test]
fn init_writes_a_space_that_works_and_never_overwrites_one() {
    let lab = Lab::new(SQUARE);
    lab.bo("init").expect(1, "space.toml");
    assert!(lab.read("space.toml").contains(SQUARE));
    lab.bo("init --space new.toml").expect(0, "new.toml");
    let text = lab.read("new.toml");
    let (start, constraint) = text.split_at(text.find("# [[constraint]]").unwrap());
    let (constraint, _) = constraint.split_once("\n\n").unwrap();
    lab.write("new.toml", &(start.to_owned() + &constraint.replace("# ", "")));
    let rows = lab.rows("design --space new.toml --count 200");
    assert!(rows.len() == 200 && rows.iter().all(|row| row[0] + 0.2 * row[1] <= 110.0 + 1e-12));
}

#[test]
fn every_design_obeys_steps_and_constraints_and_follows_its_seed() {
    let part = |name| format!("{{ name = '{name}', type = 'real', low = 0, high = 1, step = 0.05 }}");
    let parts = ["a", "b", "c"].map(part).join(",");
    let lab = Lab::new(&format!(
        "parameter = [{parts}]\n[[constraint]]\nterms = {{ a = 1, b = 1, c = 1 }}\nequals = 1"
    ));
    for method in ["random", "lhs", "sobol", "dpp", "dpp --percentile 5", "kdpp", "clustered"] {
        let design =
            |seed| lab.bo(&format!("design --count 8 --seed {seed} --method {method}")).expect(0, "").stdout;
        let text = design(1);
        assert!(text == design(1) && text != design(2), "{method}");
        assert_eq!(text.lines().collect::<HashSet<_>>().len(), 9, "{method}");
        for line in text.lines().skip(1) {
            let hundredths =
                line.split(',').take(3).map(|cell| cell.replace('.', "").parse::<u32>().unwrap());
            assert_eq!(hundredths.inspect(|n| assert_eq!(n % 5, 0)).sum::<u32>(), 100, "{line}");
        }
    }
    assert_eq!(lab.bo("design --count 300").expect(0, "only 231 points").stdout.lines().count(), 232);
}

#[test]
fn a_dialect_changes_the_spelling_of_suggestions_and_nothing_else() {
    let (lab, plain) = (Lab::new(SQUARE), survey(12, bowl));
    lab.write("results.csv", &plain);
    let expected = lab.bo("suggest --count 2").expect(0, "").stdout;
    assert_eq!(lab.data(), plain);
    let respelled = |csv: &str, note: &str| -> String {
        let row = |line: &str| {
            let cells: Vec<_> = line.split(',').map(|cell| cell.replace('.', ",").to_uppercase()).collect();
            let note = if line.starts_with('a') { "Notes" } else { note };
            format!("{};{note};{};{}\r\n", cells[2], cells[1], cells[0])
        };
        csv.lines().map(row).collect()
    };
    let export = format!("\u{feff}Trial 7\r\n\r\n{}", respelled(&plain, "\"ok; clear\""));
    lab.write("results.csv", export.trim_end());
    let printed = lab.bo("suggest --count 2 --append").expect(0, "Added 2 rows").stdout;
    assert_eq!(printed, respelled(&expected, ""));
    assert_eq!(lab.data(), export + printed.split_once('\n').unwrap().1);
}

#[test]
fn a_space_is_used_up_without_repeats() {
    let lab = Lab::new(
        "parameter = [{ name = 'n', type = 'integer', low = 1, high = 4 }, { name = 'on', type = 'choice', values = [true, false] }]",
    );
    lab.write("results.csv", "n,on,y\n1,TRUE,3\n2.0,false,failed\n3,True,\n");
    lab.bo("suggest --count 3 --append").expect(0, "1 row with no result");
    lab.bo("suggest --count 3 --append").expect(0, "only 2 untried points");
    lab.bo("suggest --append").expect(6, "Every point");
    let data = lab.data().to_lowercase().replace(".0", "");
    let points: HashSet<_> = data.lines().map(|line| line.rsplit_once(',').unwrap().0).collect();
    assert_eq!((points.len(), data.lines().count()), (9, 9));
}

#[test]
fn simultaneous_appends_all_arrive_and_differ() {
    let lab = Lab::new(SQUARE);
    std::thread::scope(|scope| (0..6).for_each(|_| drop(scope.spawn(|| lab.rows("suggest --append")))));
    assert_eq!(numbers(&lab.data()).len(), 6);
    assert_eq!(lab.data().lines().collect::<HashSet<_>>().len(), 7);
}

#[test]
fn faults_get_their_exit_code_and_a_message_but_no_rows() {
    let lab = Lab::new(SQUARE);
    let faulty = "a,b,y\n0.1,0.2,3\n0.5,half,1\n";
    lab.write("faulty.csv", faulty);
    lab.write("results.csv", "a,b,y\n");
    let cases = [
        ("suggest --data faulty.csv --append", 3, "faulty.csv, line 3: in column `b`, `half`"),
        ("run --data faulty.csv --budget 5 -- true", 3, "`half`"),
        ("suggest --data absent.csv", 3, "--append"),
        ("suggest --space absent.toml", 3, "bo init"),
        ("suggest --space faulty.csv", 3, "faulty.csv, line 1"),
        ("suggest --count 0", 2, "--count"),
        ("suggest --count 1001", 2, "at most 1000"),
        ("suggest --data absent/results.csv --append", 1, "cannot write"),
        ("design --count 100001", 2, "at most 100000"),
        ("design --count 501 --method kdpp", 2, "500"),
        ("design --count 5 --percentile 101", 2, "0 to 100"),
        ("design --count 5 --method best", 2, "sobol"),
        ("run --budget 5 --timeout 0 -- true", 2, "10m"),
        ("run --budget 5 --jobs 129 -- true", 2, "128"),
        ("run --budget 100001 -- true", 2, "at most 100000"),
        ("report", 6, "result"),
        ("report --out ./results.csv", 2, "overwrite"),
    ];
    for (arguments, code, message) in cases {
        assert_eq!(lab.bo(arguments).expect(code, message).stdout, "");
    }
    assert_eq!(lab.read("faulty.csv"), faulty);
}
