use crate::problem::{check_noise, check_step};
use crate::{Classic, Error, Problem, Result, Tradeoff, Wildcat};
use bo_core::Seed;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// The forms that a name can take, each with a description. Capital letters stand for numbers.
pub const CATALOG: &[(&str, &str)] = &[
    ("sphere-Nd", "a bowl, in N dimensions"),
    ("rosenbrock-Nd", "a curved valley, in N ≥ 2 dimensions"),
    ("rastrigin-Nd", "a bowl with a grid of local minima"),
    ("ackley-Nd", "a narrow funnel in a rippled plain"),
    ("branin", "three global minima, in 2-D"),
    ("modified-branin", "Branin, tilted to leave one global minimum"),
    ("hartmann-3d", "four wells, in 3-D"),
    ("hartmann-6d", "four wells, in 6-D"),
    ("wildcat-low-Nd", "wildcat wells in 2-D or 3-D, smoothness 0.8 and amplitude 0.2"),
    ("wildcat-medium-Nd", "smoothness 0.4 and amplitude 0.4"),
    ("wildcat-high-Nd", "smoothness 0.2 and amplitude 0.8"),
    ("wildcat-sS-aA-Nd", "smoothness S and amplitude A, each from 0 to 1"),
    ("wildcat-sS-aA-pP-rR-Nd", "the same with P peaks, at least R box sides apart"),
    ("gramacy", "a plane with two limits, one of them wavy, in 2-D"),
    ("gardner", "a limit that leaves two small islands, in 2-D"),
    ("three-bar-truss", "the least volume within three limits on stress, in 2-D"),
    ("cantilever", "the least weight within a limit on the bend, in 5-D"),
    ("zdt1-Nd", "two objectives with a convex front, in N ≥ 2 dimensions"),
    ("zdt2-Nd", "the same with a concave front"),
    ("dtlz2-Nd", "two objectives whose front is a quarter circle"),
    ("binh-korn", "two objectives and two limits, in 2-D"),
    ("NAME+shift", "the optimum moved to a place that the seed picks"),
    ("NAME+steps=H", "a jump of H each time the gap passes a multiple of H"),
    ("NAME+noise=SD", "Gaussian noise of standard deviation SD"),
];

/// Builds the problem called `name`. The seed picks a wildcat landscape and a shift.
pub fn by_name(name: &str, seed: Seed) -> Result<Problem> {
    name.parse::<ProblemName>()?.build(seed)
}

/// A checked name from [`CATALOG`], in any letter case. It prints and serialises in one canonical spelling.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ProblemName {
    base: Base,
    shift: bool,
    steps: Option<f64>,
    noise: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Base {
    Classic(Classic),
    Wildcat(Wildcat),
    Tradeoff(Tradeoff),
}

impl ProblemName {
    /// The instance that `seed` picks.
    pub fn build(&self, seed: Seed) -> Result<Problem> {
        let mut problem = match self.base {
            Base::Classic(classic) => classic.build()?,
            Base::Wildcat(wildcat) => wildcat.build(seed)?,
            Base::Tradeoff(tradeoff) => tradeoff.build()?,
        };
        if self.shift {
            problem = problem.shifted(seed)?;
        }
        if let Some(height) = self.steps {
            problem = problem.stepped(height)?;
        }
        if let Some(deviation) = self.noise {
            problem = problem.noisy(deviation)?;
        }
        Ok(problem)
    }
}

impl FromStr for ProblemName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = parse(&text.to_lowercase()).ok_or_else(|| Error::UnknownName(text.into()))?;
        match name.base {
            Base::Classic(classic) => classic.check()?,
            Base::Wildcat(wildcat) => wildcat.check()?,
            Base::Tradeoff(tradeoff) => tradeoff.check()?,
        }
        name.steps.map_or(Ok(()), check_step)?;
        name.noise.map_or(Ok(()), check_noise)?;
        Ok(name)
    }
}

fn parse(text: &str) -> Option<ProblemName> {
    // A plus sign before a digit belongs to an exponent.
    let text = (0..10)
        .fold(text.to_owned(), |text, digit| text.replace(&format!("e+{digit}"), &format!("e{digit}")));
    let mut parts = text.split('+').map(str::trim);
    let mut name = ProblemName { base: parse_base(parts.next()?)?, shift: false, steps: None, noise: None };
    for part in parts {
        match part.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
            None if part == "shift" && !name.shift => name.shift = true,
            Some(("steps", height)) if name.steps.is_none() => name.steps = Some(height.parse().ok()?),
            Some(("noise", deviation)) if name.noise.is_none() => name.noise = Some(deviation.parse().ok()?),
            _ => return None,
        }
    }
    Some(name)
}

fn parse_base(text: &str) -> Option<Base> {
    let split =
        text.rsplit_once('-').and_then(|(stem, dim)| Some((stem, dim.strip_suffix('d')?.parse().ok()?)));
    let (stem, dim) = split.map_or((text, None), |(stem, dim)| (stem, Some(dim)));
    Some(Base::Classic(match (stem, dim) {
        ("sphere", Some(dim)) => Classic::Sphere(dim),
        ("rosenbrock", Some(dim)) => Classic::Rosenbrock(dim),
        ("rastrigin", Some(dim)) => Classic::Rastrigin(dim),
        ("ackley", Some(dim)) => Classic::Ackley(dim),
        ("branin", None | Some(2)) => Classic::Branin,
        ("modified-branin", None | Some(2)) => Classic::ModifiedBranin,
        ("hartmann", Some(3)) => Classic::Hartmann3,
        ("hartmann", Some(6)) => Classic::Hartmann6,
        _ if stem.starts_with("wildcat-") => {
            return parse_wildcat(stem.strip_prefix("wildcat-")?, dim?).map(Base::Wildcat);
        }
        _ => return parse_tradeoff(stem, dim).map(Base::Tradeoff),
    }))
}

fn parse_tradeoff(stem: &str, dim: Option<usize>) -> Option<Tradeoff> {
    Some(match (stem, dim) {
        ("gramacy", None) => Tradeoff::Gramacy,
        ("gardner", None) => Tradeoff::Gardner,
        ("three-bar-truss", None) => Tradeoff::ThreeBarTruss,
        ("cantilever", None) => Tradeoff::Cantilever,
        ("zdt1", Some(dim)) => Tradeoff::Zdt1(dim),
        ("zdt2", Some(dim)) => Tradeoff::Zdt2(dim),
        ("dtlz2", Some(dim)) => Tradeoff::Dtlz2(dim),
        ("binh-korn", None) => Tradeoff::BinhKorn,
        _ => return None,
    })
}

fn parse_wildcat(settings: &str, dim: usize) -> Option<Wildcat> {
    fn number<T: FromStr>(part: &str, letter: char) -> Option<T> {
        part.strip_prefix(letter)?.parse().ok()
    }
    let family = |s, a| Some(Wildcat::new(dim, number(s, 's')?, number(a, 'a')?));
    match settings.split('-').collect::<Vec<_>>()[..] {
        ["low"] => Some(Wildcat::new(dim, 0.8, 0.2)),
        ["medium"] => Some(Wildcat::new(dim, 0.4, 0.4)),
        ["high"] => Some(Wildcat::new(dim, 0.2, 0.8)),
        [s, a] => family(s, a),
        [s, a, p, r] => Some(Wildcat { peaks: number(p, 'p')?, distance: number(r, 'r')?, ..family(s, a)? }),
        _ => None,
    }
}

impl fmt::Display for ProblemName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.base {
            Base::Classic(Classic::Sphere(dim)) => write!(f, "sphere-{dim}d"),
            Base::Classic(Classic::Rosenbrock(dim)) => write!(f, "rosenbrock-{dim}d"),
            Base::Classic(Classic::Rastrigin(dim)) => write!(f, "rastrigin-{dim}d"),
            Base::Classic(Classic::Ackley(dim)) => write!(f, "ackley-{dim}d"),
            Base::Classic(Classic::Branin) => write!(f, "branin"),
            Base::Classic(Classic::ModifiedBranin) => write!(f, "modified-branin"),
            Base::Classic(Classic::Hartmann3) => write!(f, "hartmann-3d"),
            Base::Classic(Classic::Hartmann6) => write!(f, "hartmann-6d"),
            Base::Tradeoff(Tradeoff::Gramacy) => write!(f, "gramacy"),
            Base::Tradeoff(Tradeoff::Gardner) => write!(f, "gardner"),
            Base::Tradeoff(Tradeoff::ThreeBarTruss) => write!(f, "three-bar-truss"),
            Base::Tradeoff(Tradeoff::Cantilever) => write!(f, "cantilever"),
            Base::Tradeoff(Tradeoff::Zdt1(dim)) => write!(f, "zdt1-{dim}d"),
            Base::Tradeoff(Tradeoff::Zdt2(dim)) => write!(f, "zdt2-{dim}d"),
            Base::Tradeoff(Tradeoff::Dtlz2(dim)) => write!(f, "dtlz2-{dim}d"),
            Base::Tradeoff(Tradeoff::BinhKorn) => write!(f, "binh-korn"),
            Base::Wildcat(Wildcat { dim, smoothness, amplitude, peaks: 1, .. }) => {
                write!(f, "wildcat-s{smoothness}-a{amplitude}-{dim}d")
            }
            Base::Wildcat(Wildcat { dim, smoothness, amplitude, peaks, distance }) => {
                write!(f, "wildcat-s{smoothness}-a{amplitude}-p{peaks}-r{distance}-{dim}d")
            }
        }?;
        if self.shift {
            write!(f, "+shift")?;
        }
        self.steps.map_or(Ok(()), |height| write!(f, "+steps={height}"))?;
        self.noise.map_or(Ok(()), |deviation| write!(f, "+noise={deviation}"))
    }
}

impl TryFrom<String> for ProblemName {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<ProblemName> for String {
    fn from(name: ProblemName) -> Self {
        name.to_string()
    }
}
