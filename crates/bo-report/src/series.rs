/// One named set of data in a [`Plot`](crate::Plot).
///
/// Series with the same name share a colour and a legend entry throughout a figure, and an empty name has no
/// entry. A value that is not finite is missing: it breaks a line, and leaves out a point or a bar.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Series {
    pub(crate) name: String,
    pub(crate) mark: Mark,
    pub(crate) data: Vec<Datum>,
    /// Whether positions run down the y axis and values along the x axis.
    pub(crate) horizontal: bool,
    pub(crate) dashed: bool,
    pub(crate) hollow: bool,
    pub(crate) color: Option<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Mark {
    Line,
    Steps,
    Points,
    Bars,
    /// One box per datum. The datum holds its median and its whiskers' ends.
    Boxes(Vec<Spread>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Datum {
    pub position: f64,
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Spread {
    pub quartiles: [f64; 2],
    pub outliers: Vec<f64>,
}

impl Series {
    /// Points joined by straight lines.
    pub fn line(
        name: impl Into<String>,
        x: impl IntoIterator<Item = f64>,
        y: impl IntoIterator<Item = f64>,
    ) -> Self {
        Self::new(name.into(), Mark::Line, x.into_iter().zip(y))
    }

    /// A line that holds each value until the next x, such as the best result so far.
    pub fn steps(
        name: impl Into<String>,
        x: impl IntoIterator<Item = f64>,
        y: impl IntoIterator<Item = f64>,
    ) -> Self {
        Self { mark: Mark::Steps, ..Self::line(name, x, y) }
    }

    /// Separate points.
    pub fn points(
        name: impl Into<String>,
        x: impl IntoIterator<Item = f64>,
        y: impl IntoIterator<Item = f64>,
    ) -> Self {
        Self { mark: Mark::Points, ..Self::line(name, x, y) }
    }

    /// One point per y category, for a forest plot. [`Series::interval`] adds the intervals.
    pub fn intervals(name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        Self { mark: Mark::Points, ..Self::horizontal_bars(name, values) }
    }

    /// One bar per x category, from zero.
    pub fn bars(name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        Self::new(name.into(), Mark::Bars, (0u32..).map(f64::from).zip(values))
    }

    /// One bar per y category, from zero.
    pub fn horizontal_bars(name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        Self { horizontal: true, ..Self::bars(name, values) }
    }

    /// One box per x category, from that category's sample.
    ///
    /// A box shows the median and the quartiles, interpolated linearly. Its whiskers reach the farthest values
    /// within 1.5 interquartile ranges of it, and values beyond them are dots.
    pub fn boxes(
        name: impl Into<String>,
        samples: impl IntoIterator<Item = impl IntoIterator<Item = f64>>,
    ) -> Self {
        let boxes =
            (0u32..).zip(samples).filter_map(|(i, sample)| summarize(i.into(), sample.into_iter().collect()));
        let (data, spreads) = boxes.unzip();
        Self { data, ..Self::new(name.into(), Mark::Boxes(spreads), std::iter::empty()) }
    }

    /// Gives each value an interval: a band around a line, or error bars on points and bars. Boxes ignore it.
    pub fn interval(
        mut self,
        low: impl IntoIterator<Item = f64>,
        high: impl IntoIterator<Item = f64>,
    ) -> Self {
        if !matches!(self.mark, Mark::Boxes(_)) {
            for (datum, ends) in self.data.iter_mut().zip(low.into_iter().zip(high)) {
                (datum.low, datum.high) = ends;
            }
        }
        self
    }

    /// Draws a line dashed.
    pub fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }

    /// Draws points and bars as outlines.
    pub fn hollow(self) -> Self {
        Self { hollow: true, ..self }
    }

    /// Picks the style by number: 0 to 6 are blue, vermilion, green, purple, orange, sky blue and dark grey.
    /// Higher numbers repeat the colours with other dashes and symbols.
    pub fn color(self, index: usize) -> Self {
        Self { color: Some(index), ..self }
    }

    fn new(name: String, mark: Mark, pairs: impl Iterator<Item = (f64, f64)>) -> Self {
        let data = pairs.map(|(position, value)| Datum { position, value, low: f64::NAN, high: f64::NAN });
        Self {
            name,
            mark,
            data: data.collect(),
            horizontal: false,
            dashed: false,
            hollow: false,
            color: None,
        }
    }

    pub(crate) fn is_line(&self) -> bool {
        matches!(self.mark, Mark::Line | Mark::Steps)
    }
}

fn summarize(position: f64, mut sample: Vec<f64>) -> Option<(Datum, Spread)> {
    sample.retain(|value| value.is_finite());
    sample.sort_by(f64::total_cmp);
    let last = sample.len().checked_sub(1)?;
    let [lower, median, upper] = [0.25, 0.5, 0.75].map(|share| {
        let rank = share * last as f64;
        let (below, above) = (sample[rank as usize], sample[rank.ceil() as usize]);
        (below * (1.0 - rank.fract()) + above * rank.fract()).clamp(below, above)
    });
    let reach = 1.5 * (upper - lower);
    let (inside, outliers): (Vec<_>, _) =
        sample.iter().partition(|&v| (lower - reach..=upper + reach).contains(v));
    let (low, high) = inside.iter().fold((lower, upper), |(low, high), &v| (low.min(v), high.max(v)));
    Some((Datum { position, value: median, low, high }, Spread { quartiles: [lower, upper], outliers }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_follow_tukey() {
        let (datum, spread) = summarize(0.0, vec![100.0, 1.0, 2.0, f64::NAN, 3.0, 4.0, 5.0]).unwrap();
        assert_eq!((datum.low, datum.value, datum.high), (1.0, 3.5, 5.0));
        assert_eq!(spread, Spread { quartiles: [2.25, 4.75], outliers: vec![100.0] });
    }
}
