use crate::{CONSTRAINT, SPACE, assert_refused, experiment};
use bo_core::Output;
use bo_core::{Constraint, Goal, Parameter};
use bo_io::{Experiment, MAX_PARAMETERS, format_value};

#[test]
fn each_type_gets_its_domain() {
    let text = format!("{SPACE}[[parameter]]\nname = 'n'\ntype = 'integer'\nlow = 1\nhigh = 9.0\nlog = true");
    let experiment = Experiment::parse(&text).unwrap();
    assert_eq!((&*experiment.outputs.as_slice()[0].name, experiment.goal), ("yield", Goal::Maximize));
    let expected = [
        Parameter::real("heat", 0.0, 5000.0),
        Parameter::choice("solvent", ["water", "éther", "=a,b", "true"]),
        Parameter::levels("size", [0.5, 16.0]),
        Parameter::integer("n", 1, 9).log(),
    ];
    assert_eq!(experiment.space.parameters(), expected);
}

#[test]
fn harmless_differences_are_ignored() {
    let marked = format!("\u{feff}{SPACE}");
    for text in [
        marked,
        SPACE.replace('\n', " \r\n"),
        SPACE.replace("maximize", "Maximise"),
        SPACE.replace("real", "REAL"),
    ] {
        assert_eq!(Experiment::parse(&text).unwrap(), experiment());
    }
}

#[test]
fn faults_are_named_with_their_line_and_the_valid_choices() {
    let cases: [(_, _, &[_]); 14] = [
        ("maximize", "most", &["line 3", "`most`", "`minimize`, `maximize`"]),
        ("goal = \"maximize\"", "", &["goal"]),
        ("\"real\"", "\"float\"", &["line 7", "`real`, `integer`, `choice`"]),
        ("low =", "min =", &["line 8", "`min`", "`low`"]),
        ("low = 0", "low = \"0\"", &["line 8", "without quotes"]),
        ("low = 0", "low = 0,5", &["line 8", "0,5"]),
        ("low = 0", "low = 6000", &["line 5", "`heat`", "above"]),
        ("low = 0", "", &["line 5", "`low` is missing"]),
        ("low = 0", "low = 0\nlog = true", &["line 5", "log"]),
        ("\"real\"\nlow = 0", "\"integer\"\nlow = 0.5", &["whole", "0.5"]),
        ("\"size\"", "\"yield\"", &["line 17", "twice"]),
        ("[0.5, 16]", "[16, 16.0]", &["line 16", "twice"]),
        ("[0.5, 16]", "['', 'a']", &["line 16", "empty"]),
        ("[[parameter]]", "[[parameters]]", &["line 5", "`parameter`"]),
    ];
    for (from, to, words) in cases {
        assert_refused(Experiment::parse(&SPACE.replace(from, to)), words);
    }
    assert_refused(Experiment::parse("[parameter]\nname = 'x'"), &["line 1", "double brackets"]);
    assert_refused(Experiment::parse(""), &["[objective]"]);
    let many =
        (0..MAX_PARAMETERS).map(|i| format!("[[parameter]]\nname = 'x{i}'\ntype = 'choice'\nvalues = [1]\n"));
    assert_refused(Experiment::parse(&(SPACE.to_owned() + &many.collect::<String>())), &["limit is 200"]);
}

#[test]
fn constraints_are_read_and_their_faults_placed() {
    let parse = |from, to| Experiment::parse(&format!("{SPACE}{}", CONSTRAINT.replace(from, to)));
    let sum = Constraint::sum([("heat", 1.0), ("size", -2.5)]);
    assert_eq!(parse("at_most", "equals").unwrap().space.constraints(), [sum.equals(80.0)]);
    assert_refused(parse("80", "-41"), &["line 21", "between -40 and 4998.75"]);
    assert_refused(parse("Heat", "warmth"), &["line 21", "`warmth`", "`heat`"]);
    assert_refused(parse("80", "80\nequals = 1"), &["line 21", "either"]);
    assert_refused(parse("at_most", "max"), &["line 23", "`at_most`"]);
}

#[test]
fn values_print_exactly() {
    let real = || Parameter::real("x", 0.0, 1.0);
    let cases = [
        (real().step(0.1), 0.3, "0.3"),
        (real().step(0.25), 0.5, "0.50"),
        (real().step(0.25), 0.123, "0.123"),
        (real().step(1e-15), 1e-15, "0.000000000000001"),
        (Parameter::integer("n", -5, 5), -0.0, "0"),
        (real(), 0.1 + 0.2, "0.30000000000000004"),
        (real(), 2.5e-31, "2.5e-31"),
    ];
    for (parameter, value, text) in cases {
        assert_eq!(format_value(&parameter, value), text);
    }
}

#[test]
fn objectives_and_limits_are_read_and_checked() {
    let more = "[[objective]]\nname = 'ph'\ngoal = 'match'\ntarget = 7\n\
        [[limit]]\nname = 'Yield'\nat_least = 80\n[[limit]]\nname = 'waste'\nat_most = 1\n";
    let text = SPACE.replace("[objective]", "[[objective]]") + more;
    let expected = [
        Output::maximize("yield").at_least(80.0),
        Output::matching("ph", 7.0),
        Output::measured("waste").at_most(1.0),
    ];
    assert_eq!(Experiment::parse(&text).unwrap().outputs.as_slice(), expected);
    let cases: [(_, _, &[_]); 6] = [
        ("target = 7", "", &["line 22", "`target`"]),
        ("'match'", "'minimize'", &["line 22", "\"match\""]),
        ("'waste'", "'heat'", &["line 28", "[[constraint]]"]),
        ("at_most = 1", "", &["line 28", "`at_most`"]),
        ("at_most = 1", "at_most = 1\nat_least = 2", &["line 28", "no value is at least 2"]),
        ("'ph'", "'yield'", &["line 21", "used twice"]),
    ];
    for (from, to, words) in cases {
        assert_refused(Experiment::parse(&text.replace(from, to)), words);
    }
}
