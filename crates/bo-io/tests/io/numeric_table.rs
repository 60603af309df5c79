use crate::assert_refused;
use bo_io::NumericTable;

#[test]
fn headers_are_optional_and_dialects_read_alike() {
    let cases = [
        ("1.5e+00,2,3\n4,5,-6\n", false),
        ("  1.5  2 3\n4 5 -6 \n", false),
        ("1,5;2;3;\n4;5;-6;\n", false),
        ("\u{feff}Grid of 2027\n\na,b,c\r\n1.5,2,3\r\n,,\r\n4,5,-6", true),
        ("a\tb\tc\n1,5\t2\t3\n4\t5\t-6\n", true),
        ("Runs 1 to 2\na;b;c\n1,5;2;3\n4;5;-6\n", true),
    ];
    for (text, has_header) in cases {
        let table = NumericTable::parse(text.as_bytes()).expect(text);
        assert_eq!(
            (table.rows.dim(), table.rows.as_flat()),
            (3, &[1.5, 2.0, 3.0, 4.0, 5.0, -6.0][..]),
            "{text}"
        );
        assert_eq!(table.names.map(|names| names.concat()), has_header.then(|| "abc".into()));
    }
}

#[test]
fn missing_results_are_nan() {
    let table = NumericTable::parse(b"1,failed\n2,\n3,4").unwrap();
    assert_eq!(table.rows.iter().map(|row| row[1].is_nan()).collect::<Vec<_>>(), [true, true, false]);
}

#[test]
fn a_column_of_remarks_is_nan() {
    let table = NumericTable::parse(b"id,a,b,notes\nr1,1,2,checked\nr2,3,4").unwrap();
    assert_eq!(format!("{:?}", table.rows.as_flat()), "[NaN, 1.0, 2.0, NaN, NaN, 3.0, 4.0, NaN]");
}

#[test]
fn faults_are_named() {
    assert_refused(NumericTable::parse(b"a,b\n1,2\n3,x"), &["line 3", "`b`", "`x`"]);
    assert_refused(NumericTable::parse(b"x,2,3\n4,5,6"), &["line 1", "`x`"]);
    assert_refused(NumericTable::parse(b"1,2,3\n4,5"), &["line 2", "2 cells"]);
    assert_refused(NumericTable::parse(b"a,b\n"), &["no row"]);
}
