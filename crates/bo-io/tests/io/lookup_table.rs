use crate::assert_refused;
use bo_core::Parameter;
use bo_io::{LookupTable, Result};

type Column = (Parameter, Vec<f64>);

/// Each parameter with its values, and the results in column `y` as text, so that NaN equals itself.
fn read(text: &str) -> Result<(Vec<Column>, String)> {
    let table = LookupTable::parse(text.as_bytes())?;
    let y = if text.contains('y') { table.column("y")? } else { table.width() - 1 };
    Ok(((0..y).map(|j| table.parameter(j)).collect::<Result<_>>()?, format!("{:?}", table.results(y)?)))
}

#[test]
fn headers_and_units_are_optional_and_dialects_read_alike() {
    let levels = |name, values: [f64; 2]| (Parameter::levels(name, values), values.to_vec());
    let clean = (vec![levels("column 1", [1.5, 4.0]), levels("column 2", [2.0, 5.0])], "[3.0, -6.0]".into());
    for text in [
        "1.5e+00,2,3\n4,5,-6\n",
        "  1.5  2 3\n4 5 -6 \n",
        "1,5;2;3;\n4;5;-6;\n",
        "\u{feff}Grid of 2027\n\na,b,y\r\n1.5,2,3\r\n,,\r\n4,5,-6",
        "a\tb\ty\n1,5\t2\t3\n4\t5\t-6\n",
        "Runs 1 to 2\na;b;y\n1,5;2;3\n4;5;-6\n",
        "Grid, 2027\na;b;y\n1,5;2;3,0\n4;5,0;-6\n",
        "Date,2027\na,b,y\n1.5,2,3\n4,5,-6\n",
        "a,b,y\n°C,1/s,%\n1.5,2,3\n4,5,-6\n",
        "In,,Out\na,b,y\n[K],,(mg)\n1.5,2,3\n4,5,-6\n",
        "a,b,y,notes\n1.5,2,3,checked\n4,5,-6",
        "a,b,y,notes\n1.5,2,3,checked\n4,5,-6,7",
    ] {
        assert_eq!(read(text).expect(text), clean, "{text}");
    }
}

#[test]
fn a_column_of_text_is_a_choice() {
    let solvent = (Parameter::choice("column 1", ["water", "1,4-dioxane"]), vec![0.0, 1.0, 0.0]);
    for text in [
        "solvent,y\nwater,failed\n\"1,4-dioxane\",0.5\nwater,2.5",
        "solvent;y\n-;%\nwater;\n1,4-dioxane;0,5\nwater;2,5",
        "water\t#N/A\n1,4-dioxane\t0.5\nwater\t2.5",
    ] {
        assert_eq!(read(text).expect(text), (vec![solvent.clone()], "[NaN, 0.5, 2.5]".into()), "{text}");
    }
    let (parameters, _) = read("ligand,y\n1a,1\n2,2\n3b,3").unwrap();
    assert_eq!(parameters[0].0, Parameter::choice("column 1", ["1a", "2", "3b"]));
    assert_eq!(read("s,y\néther,1\nsum,2\ne\u{301}ther,3\nsum,4").unwrap().0[0].1, [0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn rows_without_a_result_are_kept_even_at_the_top() {
    assert_eq!(read("1,failed\n2,\n3,4").unwrap().1, "[NaN, NaN, 4.0]");
    assert_eq!(read("s,t,y\nwater,1,failed\noil,2,\noil,3,4").unwrap().1, "[NaN, NaN, 4.0]");
}

#[test]
fn faults_are_named() {
    let cases: [(_, &[_]); 16] = [
        ("a,y\n1,2\n3,x", &["line 3", "`y`", "`x`"]),
        ("x,2,3\n4,5,6", &["line 1", "`x`"]),
        ("1,2,3\n4,5", &["line 2", "2 cells"]),
        ("a,y\n", &["no row"]),
        ("a,y\nK,%\n1,2\nI,3\n2,4", &["line 4", "`a`", "`I` is not a number"]),
        ("a,y\nwater,4O\noil,3", &["line 2", "`4O`"]),
        ("a,y\n2O,1\n30,3\n40,2", &["line 2", "`2O`"]),
        ("a,b,y\n1,2,good\n3,4,bad", &["line 2", "`good`"]),
        ("a,b,y\n1,2,3\n4,,6", &["line 3", "`b`", "no value"]),
        ("a,y\nwater,1\n,2", &["line 3", "`a`", "no value"]),
        ("a,y\nwater,about 4\noil,3", &["line 2", "`about 4`"]),
        ("a,y\nwater,none\noil,3\nwater,2", &["line 2", "`none`"]),
        ("a,y\nwater,1\noil,3\nTotal,4", &["line 4", "`Total`", "sum up"]),
        ("a,y\nCo,1\nCO,2", &["line 3", "`CO`", "`Co`"]),
        ("a,yield\nK,%\n1,2", &["line 1", "no column `y`", "`a`, `yield`"]),
        ("y,y\n1,2", &["columns 1 and 2"]),
    ];
    for (text, words) in cases {
        assert_refused(read(text), words);
    }
}
