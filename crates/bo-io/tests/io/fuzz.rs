//! Mutated files give a result or an error, and whatever is written reads back.
//! For a longer search, set `PROPTEST_CASES`.

use crate::result_table::CLEAN;
use crate::workbook::{SHEET, notebook_parts, notebook_with, parts};
use crate::{CONSTRAINT, SPACE, experiment};
use bo_core::{Outcome, Seed};
use bo_io::{Experiment, LookupTable, ResultTable};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const PIECES: &str = "\"~\"\"~,~;~\t~\n~\r~\r\n~ ~.~-~'~=~0~1~000~1,234~1.234~e308~e-320~nan~inf~#N/A~é~\u{feff}~\u{a0}~\0~[~]~{~}~\
    heat~yield~water~,notes~\nlog = true\n~\nstep = 0.1\n~\nstep = 1e-300\n~integer~9007199254740993~\\n~\nat_least = 1\n";

fn mutated(samples: Vec<String>) -> impl Strategy<Value = Vec<u8>> {
    let piece = prop_oneof![
        8 => select(PIECES.split('~').map(Vec::from).collect::<Vec<_>>()),
        1 => prop::collection::vec(any::<u8>(), 0..2),
    ];
    let edits = prop::collection::vec((any::<Index>(), select(vec![0, 0, 0, 1, 2, 9]), piece), 1..4);
    (select(samples), edits).prop_map(|(sample, edits)| {
        let mut bytes = sample.into_bytes();
        for (at, removed, piece) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + removed), piece);
        }
        bytes
    })
}

fn tables() -> Vec<String> {
    let noted = "Title\nnotes,heat,solvent,size,yield,more\n\"a,\nb\",1.5,water,16,2,\"x\"\nc,2,true,16";
    vec![CLEAN.into(), CLEAN.replace(',', ";").replace('.', ","), noted.into(), noted.replace(',', "\t")]
}

fn check_changes(bytes: Vec<u8>) {
    let experiment = experiment();
    let Ok(mut table) = ResultTable::parse(bytes, &experiment) else { return };
    table.push(&[1.125, 2.0, 0.5], Outcome::Pending);
    table.push(&[1.0, 0.0, 16.0], Outcome::Failed);
    for trial in 0..table.history().len() - 1 {
        if table.history().trials[trial].outcome == Outcome::Pending {
            table.set_outcome(trial, Outcome::from(2.375));
        }
    }
    let text = match bo_io::is_workbook(table.as_bytes()) {
        true => parts(table.as_bytes())[SHEET].clone(),
        false => String::from_utf8_lossy(table.as_bytes()).into(),
    };
    let again = ResultTable::parse(table.as_bytes(), &experiment).expect(&text);
    assert_eq!(again.history(), table.history(), "{text}");
    assert!((0..9).all(|trial| again.line(trial) == table.line(trial)), "{text:?}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: ProptestConfig::default().cases.max(5000),
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_accepted_table_can_be_changed(bytes in mutated(tables())) {
        check_changes(bytes);
    }

    #[test]
    fn any_accepted_workbook_can_be_changed(sheet in mutated(vec![notebook_parts()[SHEET].clone()])) {
        check_changes(notebook_with(SHEET, |_| sheet.clone()));
    }

    #[test]
    fn any_accepted_space_can_be_tabulated(bytes in mutated(vec![SPACE.into(), format!("{SPACE}{CONSTRAINT}{}", CONSTRAINT.replace("at_most = 80", "equals = 9"))])) {
        if let Ok(experiment) = Experiment::parse(&String::from_utf8_lossy(&bytes)) {
            let (mut table, space) = (ResultTable::new(&experiment), &experiment.space);
            let mut rng = Seed::new(0).rng();
            (0..4).for_each(|_| table.push(&space.decode(&space.sample(&mut rng)), Outcome::from(1.0)));
            let again = ResultTable::parse(table.as_bytes(), &experiment).unwrap();
            prop_assert_eq!(again.history(), table.history());
        }
    }

    #[test]
    fn any_accepted_numeric_table_is_rectangular(bytes in mutated(vec!["a,b\n1.5,2\n3,4\n".into(), "1 2 3\n4 5 6".into()])) {
        if let Ok(table) = LookupTable::parse(&bytes) {
            prop_assert!(table.width() >= 2);
            for (_, values) in (0..table.width()).filter_map(|column| table.parameter(column).ok()) {
                prop_assert!(!values.is_empty() && values.iter().all(|value| value.is_finite()));
            }
        }
    }
}
