use crate::scratch::Scratch;

/// A folder with the manual's files, cut to two seeds, and the manual's commands.
pub fn examples() -> (Scratch, Vec<String>) {
    let manual =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/studies.md")).unwrap();
    let (scratch, mut commands) = (Scratch::with_study(""), Vec::new());
    for block in manual.split("```").skip(1).step_by(2) {
        let (_, body) = block.split_once('\n').unwrap();
        match body.strip_prefix("# ").and_then(|named| named.split_once('\n')) {
            Some((name, text)) => scratch
                .write(name, &text.replace("seeds = 100", "seeds = 2").replace("seeds = 8", "seeds = 2")),
            None => commands.extend(
                body.lines()
                    .filter(|line| !line.is_empty())
                    .map(|line| line.strip_prefix("bo-bench ").unwrap().to_owned()),
            ),
        }
    }
    (scratch, commands)
}

#[test]
fn the_manuals_examples_run() {
    let (scratch, commands) = examples();
    for command in commands.iter().filter(|command| !command.starts_with("submit")) {
        scratch.run(command);
    }
    for (folder, rows) in [("results", 2), ("shared", 4), ("here", 1)] {
        assert_eq!(scratch.rows(&format!("{folder}/summary.csv")).len(), rows);
    }
}
