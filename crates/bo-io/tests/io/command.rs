use crate::experiment;
use bo_core::{Objective, Seed};
use bo_io::{Command, CommandError, CommandObjective};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

fn run(command: Command) -> Result<f64, CommandError> {
    let outcome = command.run(&experiment(), &[2.5, 2.0, 16.0], Seed::new(0), &AtomicBool::new(false))?;
    Ok(outcome.value().unwrap())
}

fn script(text: &str) -> Command {
    Command::new(["sh", "-c", text])
}

#[test]
fn values_arrive_as_single_words_and_other_braces_stay() {
    let check = r#"test "$0|$1" = '--s==a,b|{x} {2.5} $HOME *' && printf 'log\n50%%\r %s \n\n' "$2""#;
    let command = Command::new(["sh", "-c", check, "--s={solvent}", "{x} {{heat}} $HOME *", "{size}"]);
    assert_eq!(run(command).unwrap(), 16.0);
}

#[test]
fn failures_say_what_happened() {
    let cases = [
        ("echo 1; echo broken >&2; exit 3", "exit status: 3:\nbroken"),
        ("echo loss 0.3", "`loss 0.3`"),
        ("echo nan", "`nan`"),
        ("cat", "nothing"),
        ("echo 1; kill -9 $$", "SIGKILL"),
    ];
    for (text, expected) in cases {
        let objective = CommandObjective { experiment: experiment(), command: script(text) };
        let failure = objective.evaluate(&[1.0, 0.0, 16.0], Seed::new(0)).unwrap_err();
        assert!(failure.0.contains(expected), "{failure}");
    }
    assert!(matches!(run(Command::new(["./absent"])), Err(CommandError::Start { .. })));
    assert!(matches!(run(Command::new([""; 0])), Err(CommandError::Start { .. })));
}

#[test]
fn a_relative_program_is_found_in_the_working_folder() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("/bin/sh", folder.path().join("simulate")).unwrap();
    let command = Command::new(["./simulate", "-c", "test -e simulate && echo 2"]);
    assert_eq!(run(command.current_dir(folder.path())).unwrap(), 2.0);
}

#[test]
fn floods_and_lingering_children_do_not_block() {
    assert_eq!(run(script("seq 300000 >&2; seq 300000")).unwrap(), 300_000.0);
    // This child ends only when the pipe is closed under it.
    assert_eq!(run(script("(while echo . >&2; do sleep 0.1; done) & echo 4")).unwrap(), 4.0);
}

#[test]
fn a_time_out_ends_grandchildren_that_ignore_the_first_signal() {
    let folder = tempfile::tempdir().unwrap();
    let beats = folder.path().join("beats");
    let text = format!("trap '' TERM; (while echo . >> {beats:?}; do sleep 0.02; done) & wait");
    let error = run(script(&text).timeout(Duration::from_millis(300))).unwrap_err();
    assert!(error.to_string().contains("timed out"), "{error}");
    let size_soon = || {
        std::thread::sleep(Duration::from_millis(200));
        beats.metadata().unwrap().len()
    };
    assert_eq!(size_soon(), size_soon());
}

#[test]
fn output_that_passes_through_a_logger_is_read_to_its_end() {
    let logged = "(echo 999; echo 7) | while read -r line; do echo $line; sleep 0.3; done &";
    assert_eq!(run(script(logged)).unwrap(), 7.0);
    // The daemon would print a line of its own, if the run waited for it.
    assert_eq!(run(script("(sleep 20; echo 999) & echo 3")).unwrap(), 3.0);
}

#[test]
fn results_are_read_as_solvers_print_them() {
    for text in [r"0.15D+01", r"15d-1", r"\033[1;32m1.5\033[0m\n\033[0m", r"\357\273\2771.5"] {
        assert_eq!(run(script(&format!(r"printf '{text}\n'"))).unwrap(), 1.5, "{text}");
    }
}

#[test]
fn a_stop_ends_the_wait_for_output_after_the_exit() {
    let folder = tempfile::tempdir().unwrap();
    let text = "(while kill -0 $$; do sleep 0.01; done; touch exited; while echo 1; do sleep 0.02; done) &";
    let command = script(text).current_dir(folder.path());
    let stop = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let run = scope.spawn(|| command.run(&experiment(), &[2.5, 2.0, 16.0], Seed::new(0), &stop));
        while !folder.path().join("exited").exists() && !run.is_finished() {
            std::thread::sleep(Duration::from_millis(5));
        }
        stop.store(true, std::sync::atomic::Ordering::Relaxed);
        assert!(matches!(run.join().unwrap(), Err(CommandError::Interrupted)));
    });
}

#[test]
fn several_results_are_read_by_name() {
    let limits = "[[limit]]\nname = 'peak stress'\nat_most = 4\n[[limit]]\nname = 'stress'\nat_most = 4";
    let experiment = bo_io::Experiment::parse(&format!("{}{limits}", crate::SPACE)).unwrap();
    let read = |line: &str| {
        Command::new(["echo", line]).run(
            &experiment,
            &[2.5, 2.0, 16.0],
            Seed::new(0),
            &AtomicBool::new(false),
        )
    };
    for line in [
        "yield=3.2 peak stress=180 stress=-1",
        "Done: steps=7, Stress = -1.0, peak stress = 0.18D+03; YIELD=3.2 kg",
        "stress=-1,yield=3.2,peak stress=180",
        r#"{"stress": -1, "log": [1], "peak stress": 1.8e2, "yield": "3.2"}"#,
    ] {
        assert_eq!(read(line).unwrap(), [3.2, 180.0, -1.0].into(), "{line}");
    }
    for line in ["yield=3.2 peak stress=nan stress=-1", r#"{"yield": 3.2, "peak stress": NaN, "stress": -1}"#]
    {
        assert_eq!(read(line).unwrap(), [3.2, f64::NAN, -1.0].into(), "{line}");
    }
    for (line, cause) in [
        ("3.2 180 -1", "`yield=1.5 peak stress=1.5 stress=1.5`"),
        ("3.2", "name each result"),
        ("yield=3.2 stress=1", "lacks `peak stress`"),
        ("yield=3,2 peak stress=1 stress=1", "`3,2`"),
        ("yield=3 yield=4 peak stress=1 stress=1", "twice"),
        ("yield=nan peak stress=inf stress=failed", "printed `yield=nan"),
    ] {
        assert!(read(line).unwrap_err().to_string().contains(cause), "{line}");
    }
}
