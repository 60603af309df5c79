//! `bo run --template`, for solvers that use files.

use crate::{Lab, SQUARE};
use std::fs;
use std::os::unix::fs::PermissionsExt;

impl Lab {
    pub fn write_script(&self, name: &str, body: &str) {
        self.write(name, &format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
}

#[test]
fn programs_are_found_from_where_the_command_was_typed() {
    let commands = [
        "--template in/model.inp -- ./solver model.inp",
        "--template in/model.inp -- sh solver in/model.inp",
        "--template in/model.inp -- bin/solver ./in/model.inp",
        "--template in/model.inp -- sh wrapper.sh",
        "--template in -- ./solver in/model.inp",
        "--template job -- ./job",
    ];
    for command in commands {
        let lab = Lab::new(SQUARE);
        fs::create_dir(lab.path("in")).unwrap();
        fs::create_dir(lab.path("bin")).unwrap();
        lab.write("in/model.inp", "{b}\n{a}\n");
        lab.write("out", "by hand");
        lab.write_script("solver", "cat \"$1\" > out; cat out");
        lab.write_script("bin/solver", "cat \"$1\"");
        lab.write_script("job", "echo {b}; echo {a}");
        lab.write("wrapper.sh", "test -e \"$BO_ORIGIN/out\" && echo > step.sh && ./shell solver model.inp");
        lab.write("step.sh", "by hand");
        std::os::unix::fs::symlink("/bin/sh", lab.path("shell")).unwrap();
        let output = lab.bo(&format!("run --budget 4 --jobs 2 {command}")).expect(0, "");
        assert!(!output.stderr.contains("Warning"), "{}", output.stderr);
        lab.assert_complete(4);
        assert_eq!([lab.read("out"), lab.read("step.sh")], ["by hand"; 2]);
    }
}

#[test]
fn only_placeholders_change_whatever_the_encoding() {
    let lab = Lab::new(SQUARE);
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let files: [(&str, &[u8], &[u8]); 3] = [
        ("latin", b"\xb0C {{a}} {x} { ${HOME} {a\r\n", b"\xb0C {0.25} {x} { ${HOME} {a\r\n"),
        ("wide", &utf16("\u{feff}°C {b}"), &utf16("\u{feff}°C 0.5")),
        ("mesh", b"\0{a}", b"\0{a}"),
    ];
    files.iter().for_each(|(name, text, _)| fs::write(lab.path(name), text).unwrap());
    lab.write("results.csv", "a,b,y\n0.25,0.5,\n");
    lab.bo("run --budget 1 --template latin --template wide --template mesh -- echo 1").expect(0, "");
    for (name, _, expected) in files {
        assert_eq!(fs::read(lab.path("results.csv.rows/line-2").join(name)).unwrap(), expected);
    }
}

#[test]
fn a_row_that_is_run_again_sees_no_earlier_output() {
    let lab = Lab::new(SQUARE);
    lab.write("model.inp", "{a} {b}");
    lab.write("results.csv", "a,b,y\n0.25,0.5,\n");
    lab.run("--budget 1 --template model.inp", "echo 999 > out; exit 1")
        .expect(4, "results.csv.rows/line-2\n");
    let script = "cat out && exit; echo 999 > out; mkdir ../once && exit 75; echo $1";
    lab.run("--budget 1 --template model.inp", script).expect(0, "");
    lab.assert_complete(1);
    assert_eq!(lab.read("results.csv.rows/line-2/out"), "999\n");
}

#[test]
fn a_template_that_cannot_serve_is_refused_before_any_row() {
    let lab = Lab::new("parameter = [{ name = 'a', type = 'choice', values = ['Äther', 'Wasser'] }]");
    fs::write(lab.path("latin"), b"\xb0C {a}").unwrap();
    lab.write("plain", "{a}");
    lab.bo("run --budget 1 --template absent -- echo 1").expect(3, "absent: cannot read this template");
    lab.bo("run --budget 1 --template latin -- echo 1").expect(3, "`Äther` cannot be filled");
    lab.bo("run --budget 1 --template plain --template ./plain -- echo 1").expect(2, "two templates");
    assert_eq!(lab.data(), "");
}

#[test]
fn a_misspelt_name_in_a_template_is_refused() {
    let lab = Lab::new(SQUARE);
    lab.write("model.inp", "${HOME} {a} {bb}");
    lab.bo("run --budget 1 --template model.inp -- echo 1").expect(2, "a template has {bb}");
}
