//! Spaces with random mixes of features. Every row is judged by its cells alone, without the space's own code.

use crate::Lab;
use bo_cli::{Campaign, Design, Experiment, Seed};
use bo_core::Rng;
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::collections::{HashMap, HashSet};

const KINDS: [&str; 4] = ["tree", "net", "line", "knn"];
const NAMES: [&str; 8] = ["kind", "mode", "depth", "size", "a", "b", "c", "d"];

type Row = HashMap<String, String>;

/// Which features a space has.
#[derive(Debug)]
struct Features {
    steps: bool,
    conditions: bool,
    /// `d` exists only for nets.
    conditional_part: bool,
    descriptors: bool,
    unavailable: bool,
    forbid: bool,
    formula: bool,
    mixture: bool,
    budget: bool,
    nonzero: bool,
    candidates: bool,
    outcomes: bool,
}

impl Features {
    fn random(rng: &mut Rng) -> Self {
        let mut coin = || rng.random_bool(0.45);
        Self {
            steps: coin(),
            conditions: coin(),
            conditional_part: coin(),
            descriptors: coin(),
            unavailable: coin(),
            forbid: coin(),
            formula: coin(),
            mixture: coin(),
            budget: coin(),
            nonzero: coin(),
            candidates: coin() && coin(),
            outcomes: coin() && coin(),
        }
    }

    fn space_file(&self) -> String {
        let with = |has: bool, text: &'static str| if has { text } else { "" };
        let part = |name: &str, more: &str| {
            let step = with(self.steps, "step = 0.25\n");
            format!("[[parameter]]\nname = '{name}'\ntype = 'real'\nlow = 0\nhigh = 1\n{step}{more}")
        };
        [
            with(self.candidates, "candidates = 'library.csv'\n"),
            "[[objective]]\nname = 'y'\ngoal = 'maximize'\n",
            with(
                self.outcomes,
                "[[objective]]\nname = 'z'\ngoal = 'minimize'\n[[limit]]\nname = 'z'\nat_most = 2\n",
            ),
            "[[parameter]]\nname = 'depth'\ntype = 'integer'\nlow = 1\nhigh = 4\n",
            with(self.conditions, "when = { mode = 'deep' }\n"),
            "[[parameter]]\nname = 'kind'\ntype = 'choice'\nvalues = ['tree', 'net', 'line', 'knn']\n",
            with(self.descriptors, "descriptors = 'kinds.csv'\n"),
            with(self.unavailable, "unavailable = ['knn']\n"),
            "[[parameter]]\nname = 'mode'\ntype = 'choice'\nvalues = ['flat', 'deep']\n",
            with(self.conditions, "when = { kind = ['tree', 'net'] }\n"),
            "[[parameter]]\nname = 'size'\ntype = 'choice'\nvalues = [1, 2, 8]\n",
            with(self.unavailable, "unavailable = 2\n"),
            &part("a", ""),
            &part("b", ""),
            &part("c", ""),
            &part("d", with(self.conditional_part, "when = { kind = 'net' }\n")),
            with(
                self.forbid,
                "[[forbid]]\nkind = 'net'\na = { at_least = 0.5 }\n[[forbid]]\nmode = 'deep'\nsize = 8\n",
            ),
            with(self.formula, "[[constraint]]\nformula = 'size * a * b + d^2 <= 0.3'\n"),
            with(self.mixture, "[[constraint]]\nterms = { a = 1, b = 1, c = 1, d = 1 }\nequals = 1\n"),
            with(self.budget, "[[constraint]]\nformula = 'depth + size / 2 + 2 * c <= 6'\n"),
            with(self.nonzero, "[[constraint]]\nnonzero = ['a', 'b', 'c', 'd']\nat_most = 2\n"),
        ]
        .concat()
    }

    /// The cells that must be empty.
    fn absent(&self, row: &Row) -> [(&'static str, bool); 3] {
        let has_mode = ["tree", "net"].contains(&&*row["kind"]);
        [
            ("mode", self.conditions && !has_mode),
            ("depth", self.conditions && !(has_mode && row["mode"] == "deep")),
            ("d", self.conditional_part && row["kind"] != "net"),
        ]
    }

    fn allows(&self, row: &Row) -> bool {
        let [depth, size, a, b, c, d] = ["depth", "size", "a", "b", "c", "d"].map(|name| number(row, name));
        let parts = [a, b, c, d];
        let is_forbidden = (row["kind"] == "net" && a >= 0.5) || (row["mode"] == "deep" && size == 8.0);
        let demands = [
            (true, self.absent(row).iter().all(|&(name, is_absent)| row[name].is_empty() == is_absent)),
            (true, parts.iter().all(|part| (0.0..=1.0).contains(part))),
            (self.steps, parts.iter().all(|part| (4.0 * part).fract() == 0.0)),
            (self.unavailable, row["kind"] != "knn" && size != 2.0),
            (self.forbid, !is_forbidden),
            (self.formula, size * a * b + d.powf(2.0) <= 0.3),
            (self.mixture, (a + b + c + d - 1.0).abs() < 1e-12),
            (self.budget, depth + size / 2.0 + 2.0 * c <= 6.0),
            (self.nonzero, parts.iter().filter(|&&part| part > 0.0).count() <= 2),
        ];
        demands.iter().all(|&(applies, holds)| !applies || holds)
    }

    /// Rows on quarters, of which some break each rule.
    fn library(&self, rng: &mut Rng) -> Vec<Row> {
        let row = |id: usize| {
            let mut parts = [0.0; 4];
            (0..rng.random_range(3..=4)).for_each(|_| parts[rng.random_range(0..4)] += 0.25);
            let mut cells = vec![
                KINDS.choose(rng).unwrap().to_string(),
                ["flat", "deep"].choose(rng).unwrap().to_string(),
            ];
            cells.extend(
                [rng.random_range(1..=4), *[1, 2, 8].choose(rng).unwrap()].map(|cell| cell.to_string()),
            );
            cells.extend(parts.map(|part| part.to_string()));
            let mut row: Row = NAMES.map(String::from).into_iter().zip(cells).collect();
            for (name, _) in self.absent(&row).into_iter().filter(|(_, is_absent)| *is_absent) {
                row.insert(name.into(), String::new());
            }
            row.insert("id".into(), format!("M{id}"));
            row
        };
        (0..1500).map(row).collect()
    }
}

fn number(row: &Row, name: &str) -> f64 {
    row[name].parse().unwrap_or(0.0)
}

fn setting(row: &Row) -> [String; 8] {
    NAMES.map(|name| row[name].parse().map_or(row[name].clone(), |number: f64| number.to_string()))
}

fn rows(csv: &[u8]) -> Vec<Row> {
    let mut lines = str::from_utf8(csv).unwrap().lines().map(|line| line.split(',').map(String::from));
    let header: Vec<String> = lines.next().unwrap().collect();
    lines.map(|cells| header.iter().cloned().zip(cells).collect()).collect()
}

fn csv(names: &[&str], rows: &[Row]) -> String {
    let line = |row: &Row| {
        names.iter().map(|name| row.get(*name).map_or("", |cell| cell)).collect::<Vec<_>>().join(",")
    };
    [names.join(",")].into_iter().chain(rows.iter().map(line)).collect::<Vec<_>>().join("\n")
}

fn check_campaign(seed: u64) {
    let mut rng = Seed::new(seed).rng();
    let features = Features::random(&mut rng);
    let library = features.library(&mut rng);
    let columns = [&["id"][..], &NAMES, &["y", "z"]].concat();
    let lab = Lab::new("");
    lab.write("space.toml", &features.space_file());
    lab.write("kinds.csv", "kind,cost,same,power\ntree,1,7,30\nnet,900,7,95\nline,0.1,7,5\nknn,3,7,\n");
    lab.write("library.csv", &csv(&columns[..9], &library));
    let experiment =
        Experiment::read(lab.path("space.toml")).unwrap_or_else(|error| panic!("{features:?}: {error}"));
    let check = |row: &Row| {
        assert!(features.allows(row), "seed {seed}: {row:?} in {features:?}");
        if features.candidates {
            assert_eq!(
                setting(&library[row["id"][1..].parse::<usize>().unwrap()]),
                setting(row),
                "seed {seed}"
            );
        }
    };

    let designs = [
        Design::LatinHypercube,
        Design::MaximinLatinHypercube,
        Design::Sobol,
        Design::KDpp,
        Design::CLUSTERED,
    ];
    let design =
        bo_cli::design(&experiment, *designs.choose(&mut rng).unwrap(), 12, Seed::new(seed)).unwrap();
    let design = rows(design.as_bytes());
    design.iter().for_each(check);
    assert_eq!(design.iter().map(setting).collect::<HashSet<_>>().len(), 12, "seed {seed}");

    let mut history: Vec<Row> = Vec::new();
    let mut points = Vec::new();
    for round in 0..5 {
        lab.write("results.csv", &csv(&columns, &history));
        let mut campaign = Campaign::new(experiment.clone(), lab.path("results.csv"));
        match round {
            2 => campaign.same = vec![NAMES.choose(&mut rng).unwrap().to_string()],
            3 => campaign.experiment = campaign.experiment.pinned("c", "0.25").unwrap(),
            _ => {}
        }
        let suggestion = campaign.suggest(4).unwrap();
        assert!(
            suggestion.history.points().eq(points.iter().map(Vec::as_slice)),
            "seed {seed}: the file changed a point"
        );
        assert!(suggestion.outside.is_empty(), "seed {seed}");
        points.extend(suggestion.points.iter().map(<[f64]>::to_vec));
        let batch = rows(&suggestion.csv);
        assert!(batch.len() == 4 || (round == 3 && features.candidates), "seed {seed}: {} rows", batch.len());
        for (index, mut row) in batch.iter().cloned().enumerate() {
            check(&row);
            assert!(campaign.same.iter().all(|name| row[name] == batch[0][name]), "seed {seed}: {batch:?}");
            assert!(round != 3 || number(&row, "c") == 0.25, "seed {seed}");
            let is_replicate = suggestion.replicate.is_some_and(|replicate| replicate.index == index);
            assert_eq!(
                history.iter().any(|old| setting(old) == setting(&row)),
                is_replicate,
                "seed {seed}: {row:?}"
            );
            // The best settings lie beyond every edge.
            let y = number(&row, "a") + number(&row, "b") + number(&row, "d") + number(&row, "size") / 8.0;
            row.insert("z".into(), (y * y + number(&row, "depth") / 4.0).to_string());
            row.insert("y".into(), (y + f64::from(row["kind"] == "net")).to_string());
            history.push(row);
        }
    }
    if seed.is_multiple_of(4) {
        lab.write("results.csv", &csv(&columns, &history));
        let predicted = &lab.findings()["predicted_best"];
        if let Some(settings) = predicted["settings"].as_object() {
            let cell = |value: &serde_json::Value| value.to_string().replace('"', "").replace("null", "");
            let mut row: Row = settings.iter().map(|(name, value)| (name.clone(), cell(value))).collect();
            row.insert("id".into(), cell(&predicted["candidate"]["id"]));
            check(&row);
        }
    }
}

/// For a longer search, set `SPACES`.
#[test]
fn every_suggestion_is_feasible_and_new_and_survives_the_data_file() {
    let count = std::env::var("SPACES").map_or(48, |count| count.parse().unwrap());
    (0..count).for_each(check_campaign);
}
