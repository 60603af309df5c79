//! `notebook.xlsx` was saved by LibreOffice. Its second sheet, `Runs`, has a title, the rows of `CLEAN` in an Excel
//! table from line 3, a column of formulas, a comment and a chart. Its last yield is a formula's `#DIV/0!`.

use crate::result_table::CLEAN;
use crate::{SPACE, assert_refused, experiment};
use bo_core::{Outcome, Points};
use bo_io::{Experiment, LookupTable, Result, ResultTable, SettingsTable};
use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::Path;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

const NOTEBOOK: &[u8] = include_bytes!("notebook.xlsx");
pub const SHEET: &str = "xl/worksheets/sheet2.xml";

pub fn parts(bytes: &[u8]) -> BTreeMap<String, String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).unwrap();
    let part = |index| {
        let mut file = archive.by_index(index).unwrap();
        let mut text = String::new();
        file.read_to_string(&mut text).unwrap();
        (file.name().unwrap().into_owned(), text)
    };
    (0..ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(part).collect()
}

pub fn notebook_parts() -> BTreeMap<String, String> {
    parts(NOTEBOOK)
}

/// The notebook with one part changed.
pub fn notebook_with(name: &str, change: impl Fn(&str) -> Vec<u8>) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (part, text) in notebook_parts() {
        let options = SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Stored);
        writer.start_file(&part, options).unwrap();
        writer.write_all(&if part == name { change(&text) } else { text.into() }).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// The notebook with these cells in place of its runs. Neither rows nor cells state their places.
fn notebook_of(rows: &[[&str; 4]]) -> Vec<u8> {
    let cell = |content: &&str| match *content {
        xml if xml.starts_with('<') => xml.into(),
        number if number.parse::<f64>().is_ok() => format!("<c><v>{number}</v></c>"),
        text => format!("<c t='inlineStr'><is><t>{text}</t></is></c>"),
    };
    let rows = [["heat", "solvent", "size", "yield"]].iter().chain(rows);
    let rows: String =
        rows.map(|row| format!("<row>{}</row>", row.iter().map(cell).collect::<String>())).collect();
    notebook_with(SHEET, |_| format!("<worksheet><sheetData>{rows}</sheetData></worksheet>").into())
}

fn parse(bytes: impl Into<Vec<u8>>) -> Result<ResultTable> {
    ResultTable::parse(bytes, &experiment())
}

#[test]
fn a_workbook_reads_like_its_text() {
    let table = parse(NOTEBOOK).unwrap();
    assert_eq!(table.history(), parse(format!("{CLEAN}1.234,water,0.5,failed")).unwrap().history());
    assert_eq!([0, 3].map(|trial| table.line(trial)), [Some(4), Some(7)]);
    let pasted = table.format_rows(&Points::from_rows(3, [[1.5, 2.0, 16.0]]).unwrap());
    assert_eq!(pasted, b"Heat,Solvent,Size,Yield,kelvin\n1.5,\"'=a,b\",16,,\n");

    let settings = SettingsTable::parse(NOTEBOOK, None, &experiment()).unwrap();
    let printed = settings.with_columns(&[("guess".into(), vec![1.0, 2.0, 3.0, 4.0])]);
    assert!(printed.starts_with(b"Heat,Solvent,Size,Yield,kelvin,guess\n20.5,water,16,1234.5,293.5,1\n"));
    let lookup = LookupTable::find(NOTEBOOK, None, &["kelvin"]).unwrap();
    assert_eq!(lookup.parameter(0).unwrap().1, [20.5, 1200.0, 7.0, 1.234]);
}

#[test]
fn changes_touch_only_the_rows_and_the_range_of_their_table() {
    let mut table = parse(NOTEBOOK).unwrap();
    table.set_outcome(2, Outcome::from(0.1 + 0.2));
    table.push(&[3.3117e-8, 2.0, 0.5], Outcome::Pending);
    table.push(&[2.0, 1.0, 16.0], Outcome::Failed);
    let again = parse(table.as_bytes()).unwrap();
    assert_eq!(again.history(), table.history());
    assert_eq!(again.line(5), Some(9));

    let (before, after) = (notebook_parts(), parts(table.as_bytes()));
    let changed: Vec<_> = before.keys().filter(|&part| before[part] != after[part]).collect();
    assert_eq!(changed, ["xl/tables/table1.xml", "xl/workbook.xml", SHEET]);
    assert_eq!(after["xl/tables/table1.xml"], before["xl/tables/table1.xml"].replace("A3:E7", "A3:E9"));
    assert_eq!(after["xl/workbook.xml"].replace(r#" fullCalcOnLoad="true""#, ""), before["xl/workbook.xml"]);
    assert_eq!(after[SHEET].matches("<f").count(), before[SHEET].matches("<f").count());
}

#[test]
fn several_sheets_need_a_choice() {
    let twice = notebook_with("xl/worksheets/sheet1.xml", |_| notebook_parts()[SHEET].clone().into());
    assert_refused(parse(twice.clone()), &["`Notes`, `Runs`"]);
    assert_refused(LookupTable::parse(&twice), &["`Notes`, `Runs`"]);
    let named =
        |sheet| ResultTable::parse_file(Path::new("a.xlsx"), twice.clone(), Some(sheet), &experiment());
    assert_eq!(named("runs").unwrap().history().len(), 4);
    assert_refused(named("March"), &["a.xlsx", "no sheet `March`", "`Runs`"]);
}

#[test]
fn dates_and_formulas_with_no_value_are_named() {
    let date = "<c t='d'><v>2027-01-02</v></c>";
    let book = notebook_of(&[[date, "water", "16", "1"], ["1", date, "16", "<c><f>A3*2</f><v/></c>"]]);
    assert_refused(
        parse(book),
        &["sheet `Runs`, line 2", "`2027-01-02` is a date", "`solvent`", "no stored value"],
    );
}

#[test]
fn formulas_below_the_runs_are_no_rows_and_are_kept() {
    let run = ["1", "water", "16", "2"];
    let error = ["", "", "", "<c t='e'><f>1/F3</f><v>#DIV/0!</v></c>"];
    let blank = ["", "", "", "<c t='str'><f>T(F4)</f><v></v></c>"];
    let mut table = parse(notebook_of(&[run, error, blank, blank])).unwrap();
    assert_refused(table.check_new_results(), &["line 4", "formula"]);
    table.push(&[2.0, 0.0, 16.0], Outcome::Pending);
    let again = parse(table.as_bytes()).unwrap();
    assert_eq!((again.history(), again.line(1)), (table.history(), Some(4)));
    assert_eq!(parts(table.as_bytes())[SHEET].matches("<f>").count(), 3);
}

#[test]
fn a_row_of_totals_is_no_run() {
    let book =
        notebook_with("xl/tables/table1.xml", |xml| xml.replace("RowCount=\"0", "RowCount=\"1").into());
    let table = parse(book).unwrap();
    assert_eq!(table.history().len(), 3);
    assert_refused(table.check_new_rows(), &["line 7", "Total Row"]);
}

#[test]
fn a_new_workbook_keeps_any_label_as_text() {
    let labels = r#""1-2", "=1+1", "<a&b>", "_x0041_", "bell\u0007", "two\nlines""#;
    let experiment = Experiment::parse(&SPACE.replace(r#""water", "éther", "=a,b", true"#, labels)).unwrap();
    let mut table = ResultTable::for_file(Path::new("PLAN.XLSX"), None, &experiment).unwrap();
    (0..6).for_each(|label| table.push(&[1.0, f64::from(label), 16.0], Outcome::Pending));
    assert!(bo_io::is_workbook(table.as_bytes()));
    assert_eq!(ResultTable::parse(table.as_bytes(), &experiment).unwrap().history(), table.history());
}

#[test]
fn other_files_are_named() {
    assert_refused(parse(&NOTEBOOK[..3000]), &["damaged"]);
    assert_refused(parse(b"\xd0\xcf\x11\xe0\xa1\xb1"), &[".xls", "password"]);
}

#[test]
fn no_result_goes_into_an_array_formula_or_a_merged_cell() {
    let array = ["1", "water", "16", "<c><f t='array' ref='D2:D9'>F2:F9/2</f><v>2</v></c>"];
    assert_refused(parse(notebook_of(&[array])).unwrap().check_new_results(), &["line 3", "formula"]);
    let merge = "</sheetData><mergeCells><mergeCell ref='D5:D6'/></mergeCells>";
    let merged = notebook_with(SHEET, |xml| xml.replace("</sheetData>", merge).into());
    assert_refused(parse(merged).unwrap().check_new_results(), &["line 6", "merged"]);
    assert!(parse(NOTEBOOK).unwrap().check_new_results().is_ok());
}
