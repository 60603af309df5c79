use crate::{SPACE, assert_refused, experiment};
use bo_core::{Outcome, Points};
use bo_io::{Experiment, MAX_ROWS, Result, ResultTable};

pub const CLEAN: &str = "heat,solvent,size,yield\n20.5,water,16,1234.5\n1200,éther,0.5,failed\n7,true,16,\n";

fn parse(text: impl Into<Vec<u8>>) -> Result<ResultTable> {
    ResultTable::parse(text, &experiment())
}

fn text(table: &ResultTable) -> &str {
    str::from_utf8(table.as_bytes()).unwrap()
}

#[test]
fn ordinary_exports_read_as_a_clean_file() {
    let clean = parse(CLEAN).unwrap();
    let trials: Vec<_> =
        clean.history().trials.iter().map(|t| (t.point.clone(), t.outcome.clone())).collect();
    let expected = [
        (vec![20.5, 0.0, 16.0], Outcome::from(1234.5)),
        (vec![1200.0, 1.0, 0.5], Outcome::Failed),
        (vec![7.0, 3.0, 16.0], Outcome::Pending),
    ];
    assert_eq!(trials, expected);
    let european = CLEAN.replace(',', ";").replace('.', ",");
    let exports = [
        european.replace("1234", "1.234").replace("1200", "1.200"),
        european.replace("1234", "1\u{a0}234"),
        format!("sep=;\n{european};;;\n"),
        european.replace(';', "\t"),
        CLEAN.replace(',', ";"),
        CLEAN.replace("1234.5", "\"1,234.5\"").replace("1200", "\"1,200\""),
        CLEAN.replace("20.5", "\"20,5\""),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n,,,\n  \n"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replacen("5\n", "5,\n", 1),
        CLEAN.replace(',', ", ").replace("water", "\"water\""),
        format!("Screen 3, yield; \"final\"\n\nby,me\n{CLEAN}"),
        format!("{CLEAN}heat,solvent,size,yield\n"),
        CLEAN.trim_end_matches([',', '\n']).into(),
        CLEAN.to_uppercase(),
        CLEAN.replacen('\n', "\n°C,-,1/mm,%\ninput,,input,output\n", 1),
        CLEAN.replace('é', "e\u{301}").replace("16", "1.6E+01").replace('7', "７"),
    ];
    for export in exports {
        assert_eq!(parse(export.clone()).expect(&export).history(), clean.history(), "{export}");
    }
}

#[test]
fn failures_are_recognised() {
    for cell in
        ["Failed", "NaN", "-inf", "Infinity", "1e999", "-nan(ind)", "#N/A", "#DIV/0!", "#WERT!", "Err:502"]
    {
        let table = parse(format!("heat,solvent,size,yield\n1,water,16,{cell}")).unwrap();
        assert_eq!(table.history().trials[0].outcome, Outcome::Failed, "{cell}");
    }
}

#[test]
fn unreadable_cells_are_named() {
    let cases: [(_, &[_]); 13] = [
        ("half,water,16,1", &["`heat`", "`half`"]),
        (",water,16,1", &["`heat`", "empty"]),
        ("nan,water,16,1", &["`heat`", "`nan`"]),
        ("10²,water,16,1", &["`heat`", "`10²`"]),
        ("1e300,water,16,1", &["`heat`", "too far outside"]),
        ("1 2,water,16,1", &["`heat`", "`1 2`"]),
        ("1,wine,16,1", &["`solvent`", "`wine`", "`water`"]),
        ("1,water,big,1", &["`size`", "`big`"]),
        ("1,water,16,45%", &["`yield`", "`45%`"]),
        ("1,water,16,####", &["`yield`", "`####`"]),
        ("1,water,16,\"1,234\"", &["`yield`", "1234 or 1.234"]),
        ("1,water,16,3,5", &["5 cells", "decimal comma"]),
        ("1,water,16,\"3\n2,water,16,4\n", &["quotation mark"]),
    ];
    for (row, words) in cases {
        for line_end in ["\n", "\r\n", "\r"] {
            let text = format!("{CLEAN}\n{row}").replace('\n', line_end);
            assert_refused(parse(text), &[&["line 6"], words].concat());
        }
    }
    assert_refused(parse("heat,solvent,size,yield,notes\n1,water,16,3,5,"), &["line 2", "decimal comma"]);
}

#[test]
fn a_doubtful_number_follows_the_rest_of_the_file() {
    let result = |rows: &str| {
        Ok(parse(format!("heat;solvent;size;yield\n{rows}"))?.history().trials[0].outcome.clone())
    };
    assert_eq!(result("1,5;water;16;1,234").unwrap(), Outcome::from(1.234));
    assert_refused(result("1;water;16;1,234\n2;water;16;987"), &["1234 or 1,2340"]);
    assert_refused(parse("heat\tsolvent\tsize\tyield\n1\twater\t16\t1.234"), &["1234 or 1.2340"]);
    assert!(parse("heat,solvent,size,yield\n1,water,16,1.234\n2,water,16,987").is_ok());
    assert_eq!(result("1.5;water;16;1.234").unwrap(), Outcome::from(1.234));
    assert_eq!(result("20.125;water;16;1.234").unwrap(), Outcome::from(1.234));
    assert_refused(result("1,5;water;16;1.234"), &["1234 or 1,234"]);
}

#[test]
fn faulty_headers_and_sizes_are_named() {
    assert_refused(
        parse("Title\nheat;solvent;Size (mm);yield\n"),
        &["line 2", "no column `size`", "`Size (mm)`"],
    );
    assert_refused(parse("heat,solvent,size,yield,heat\n"), &["columns 1 and 5"]);
    assert_refused(parse(CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), &["UTF-8"]);
    assert_refused(parse(CLEAN.to_owned() + &"1,water,16,1\n".repeat(MAX_ROWS)), &["limit of 100000"]);
}

#[test]
fn names_that_differ_only_in_case_stay_apart() {
    let experiment = Experiment::parse(&SPACE.replace("heat", "T").replace("\"size", "\"t")).unwrap();
    let table = ResultTable::parse("t,Solvent,T,yield\n16,water,3,1", &experiment).unwrap();
    assert_eq!(table.history().trials[0].point, [3.0, 0.0, 16.0]);
}

#[test]
fn changes_follow_the_dialect_and_touch_nothing_else() {
    let start =
        "Title\r\nSize;Notes;heat;solvent;Yield;More\r\n16; \"a;\r\nb\" ;1,50;water\r\n0,5;;2;water;\"\";x";
    let mut table = parse(start).unwrap();
    table.push(&[0.25, 2.0, 0.5], Outcome::Pending);
    table.set_outcome(0, Outcome::from(1.5));
    table.set_outcome(2, Outcome::Failed);
    table.set_outcome(1, Outcome::from(-2.0));
    let rows = "16; \"a;\r\nb\" ;1,50;water;1,5\r\n0,5;;2;water;-2;x\r\n0,5;;0,25;'=a,b;failed;\r\n";
    assert_eq!(text(&table), format!("Title\r\nSize;Notes;heat;solvent;Yield;More\r\n{rows}"));
    assert_eq!(parse(table.as_bytes()).unwrap().history(), table.history());
    assert_eq!([0, 1, 2].map(|i| table.line(i).unwrap()), [3, 5, 6]);
    let pasted = table.format_rows(&Points::from_rows(3, [[1.5, 0.0, 16.0]]).unwrap());
    assert_eq!(pasted, b"Size;Notes;heat;solvent;Yield;More\r\n16;;1,5;water;;\r\n");
}

#[test]
fn other_columns_may_be_in_any_encoding() {
    let bytes = b"heat,solvent,size,yield,\xb0C\n1,water,16,,\xe9\n";
    let mut table = parse(bytes).unwrap();
    table.set_outcome(0, Outcome::from(2.0));
    assert_eq!(table.as_bytes(), b"heat,solvent,size,yield,\xb0C\n1,water,16,2,\xe9\n");
}

#[test]
fn every_bad_cell_is_listed_at_once() {
    let text = "heat,solvent,size,yield\nabt 4,wine,,trace\n1,water,17 mm,2\n1,water,16,see notes\n";
    assert_refused(
        parse(text),
        &["line 2", "`abt 4`", "`wine`", "`trace`", "line 3", "`17 mm`", "line 4", "`see notes`"],
    );
    assert_refused(parse(CLEAN.to_owned() + &"x,water,16,1\n".repeat(80)), &["line 54", "30 more cells"]);
}

#[test]
fn ditto_marks_hide_no_row() {
    let text = "heat,solvent,size,yield,notes\n1,water,16,2,\"\n3,water,16,4,\"\n";
    assert_refused(parse(text), &["line 2", "quotation mark"]);
    let first = |rows| parse(format!("notes,heat,solvent,size,yield\n{rows}"));
    assert_refused(first("\",1,water,16,2\n\",3,water,16,4\n"), &["line 2", "quotation mark"]);
    assert_eq!(first("\"two\nlines\",3,water,16,4\n").unwrap().history().len(), 1);
}

#[test]
fn written_numbers_have_no_exponent_and_no_second_reading() {
    let mut table = parse("heat;solvent;size;yield\n").unwrap();
    table.push(&[2.0, 0.0, 16.0], Outcome::from(1.234));
    assert_eq!(parse(table.as_bytes()).unwrap().history(), table.history());
    table.push(&[3.3117e-8, 0.0, 16.0], Outcome::from(-4.2e-6));
    assert!(text(&table).ends_with("\n0,000000033117;water;16;-0,0000042\n"));
}

#[test]
fn accents_are_marked_in_a_new_file_and_kept_out_of_another_encoding() {
    assert!(text(&ResultTable::new(&experiment())).starts_with("\u{feff}heat,"));
    let plain = Experiment::parse(&SPACE.replace('é', "e")).unwrap();
    assert!(text(&ResultTable::new(&plain)).starts_with("heat,"));
    let latin = b"heat,solvent,size,yield,\xb0C\n";
    assert_refused(parse(latin).unwrap().check_new_rows(), &["`éther`", "CSV UTF-8"]);
    assert!(ResultTable::parse(latin, &plain).unwrap().check_new_rows().is_ok());
}

#[test]
fn a_column_may_have_another_heading_than_its_name() {
    let space = SPACE.replace("goal", "column = 'Yield (%)'\ngoal").replace("low", "column = 'T, °C'\nlow");
    let experiment = Experiment::parse(&space).unwrap();
    let table =
        ResultTable::parse("yield;t, °c;solvent;size;Yield (%)\n9;20;water;16;45", &experiment).unwrap();
    assert_eq!(table.history().results().next(), Some((&[20.0, 0.0, 16.0][..], 45.0)));
    assert_eq!(text(&ResultTable::new(&experiment)), "\u{feff}\"T, °C\",solvent,size,Yield (%)\n");
    assert_refused(ResultTable::parse(CLEAN, &experiment), &["no column `T, °C`, `Yield (%)`"]);
    assert_refused(Experiment::parse(&space.replace("T, °C", "size")), &["column `size` is used twice"]);
}

#[test]
fn a_rounded_level_is_that_level_and_another_number_is_itself() {
    let experiment =
        Experiment::parse(&SPACE.replace("0.5, 16", "0.125, 0.3333333333333333, 60, 1200")).unwrap();
    for (cell, size) in [("0.33", 1.0 / 3.0), ("0.13", 0.125), ("0.1", 0.1), ("59.5", 59.5), ("1000", 1000.0)]
    {
        let table =
            ResultTable::parse(format!("heat,solvent,size,yield\n1,water,{cell},2"), &experiment).unwrap();
        assert_eq!(table.history().trials[0].point[2], size);
    }
}
