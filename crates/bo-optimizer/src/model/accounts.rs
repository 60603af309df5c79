//! Whether results are noisy or merely rugged, where no replicate has decided it.

use super::laplace::Laplace;
use super::{Mode, NO_NOISE, Noise, Prior};
use crate::Result;

/// The logarithm of the odds for noise beforehand. Measurements are mostly noisy, and to take noise for structure
/// is the worse mistake.
const PRIOR_ODDS: f64 = 3.0;
/// The most work, in units of [`Density::work`](super::Density::work), for drawing hyper-parameters.
const SAMPLING_WORK: f64 = 6e10;

/// The posterior under one prior.
pub(super) struct Account {
    pub mode: Mode,
    /// Its shape, unless the data are so large that the mode must stand for it.
    pub laplace: Option<Laplace>,
    pub probability: f64,
}

/// The modes under the priors that `noise` leaves open: the rugged one, the noisy one, or both. `mode` is the first.
pub(super) fn modes(mode: Mode, noise: Noise) -> Result<Vec<Mode>> {
    Ok(match noise {
        Noise::Negligible { .. } => vec![mode],
        Noise::Present => vec![or_faint(mode)?],
        Noise::Unknown => {
            let noisy = mode.density.under(&Prior::noisy()).mode()?;
            vec![mode, or_faint(noisy)?]
        }
    })
}

/// A model that predicts badly may have chased the noise. Its lucky results would then pass for true ones.
fn or_faint(noisy: Mode) -> Result<Mode> {
    const BADLY: f64 = 0.7;
    if noisy.explained() > BADLY || !can_sample(&noisy) {
        return Ok(noisy);
    }
    let faint = noisy.density.under(&Prior::faint()).mode()?;
    Ok(if PRIOR_ODDS + log_evidence(&faint) > log_evidence(&noisy) { faint } else { noisy })
}

fn can_sample(mode: &Mode) -> bool {
    /// About so many evaluations of the density go to the chains, and one for each unknown to its curvature.
    const EVALUATIONS: usize = 300;
    mode.density.work() * (EVALUATIONS + mode.values.len()) as f64 <= SAMPLING_WORK
}

fn log_evidence(mode: &Mode) -> f64 {
    Laplace::of(mode).log_evidence(mode)
}

/// The same, less one that more data would not bring ahead.
pub(super) fn contenders(mut modes: Vec<Mode>) -> Vec<Mode> {
    if let [rugged, noisy] = &modes[..] {
        if rugged.is_exact() {
            modes.pop();
        } else if noisy.cost - PRIOR_ODDS < rugged.cost {
            modes.remove(0);
        }
    }
    modes
}

/// Weighs one mode, or the rugged one and the noisy one, by their evidence.
pub(super) fn weighed(modes: Vec<Mode>) -> Vec<Account> {
    let account = |mode: Mode| Account {
        laplace: can_sample(&mode).then(|| Laplace::of(&mode)),
        mode,
        probability: 1.0,
    };
    let mut accounts: Vec<Account> = modes.into_iter().map(account).collect();
    if let [rugged, noisy] = &mut accounts[..] {
        noisy.probability = probability_of_noise(rugged, noisy);
        rugged.probability = 1.0 - noisy.probability;
    }
    accounts
}

fn probability_of_noise(rugged: &Account, noisy: &Account) -> f64 {
    // Structure that does not help to predict is noise by another name.
    if 1.0 - rugged.mode.explained() > 0.5 * (1.0 - noisy.mode.explained()) {
        return 1.0;
    }
    let Some((if_rugged, if_noisy)) = rugged.laplace.as_ref().zip(noisy.laplace.as_ref()) else { return 0.0 };
    let odds = PRIOR_ODDS + if_noisy.log_evidence(&noisy.mode) - if_rugged.log_evidence(&rugged.mode);
    if odds.is_nan() { 0.0 } else { 1.0 / (1.0 + (-odds).exp()) }
}

/// The noisy mode, if the results clearly do not fit without noise. `rugged` leaves the noise free.
///
/// A search takes results for exact until then, so the bar is high.
pub(crate) fn evident_noise(rugged: &Mode) -> Result<Option<Mode>> {
    /// The logarithms of the least odds for noise: at the two modes, and over all hyper-parameters.
    const AT_MODES: f64 = -2.0;
    const OVERALL: f64 = 4.0;
    /// The odds are not worked out for so many settings.
    const MANY: usize = 100;
    /// With so many settings beyond two for each feature, it is enough that noise is this share of the errors.
    const ENOUGH: usize = 12;
    const NOISE_SHARE: f64 = 0.5;
    let density = &rugged.density;
    if rugged.is_exact() {
        return Ok(None);
    }
    let noisy = density.under(&Prior::noisy()).mode()?;
    // Structure that does not help to predict is noise by another name.
    let count = density.settings.groups.len();
    let unexplained = 1.0 - noisy.explained();
    let is_mostly_noise = noisy.gp.noise().powi(2) > NOISE_SHARE * unexplained;
    if count >= 2 * density.settings.observations.features.dim() + ENOUGH
        && is_mostly_noise
        && unexplained < 1.1 * (1.0 - rugged.explained())
    {
        return Ok(Some(noisy));
    }
    if count >= MANY || (rugged.gp.noise() < NO_NOISE && rugged.cost - noisy.cost < AT_MODES) {
        return Ok(None);
    }
    let exact = density.under(&Prior::exact()).mode()?;
    let is_evident =
        exact.cost - noisy.cost > AT_MODES && log_evidence(&noisy) - log_evidence(&exact) > OVERALL;
    Ok(is_evident.then_some(noisy))
}
