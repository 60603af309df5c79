//! Writes a page with every kind of figure, from made-up data.

use bo_report::{Figure, Heatmap, Page, Plot, Series, Table, interval, number};

const ARMS: [&str; 3] = ["5th percentile", "95th percentile", "Latin hypercube"];

/// A repeatable stand-in for random numbers between -1 and 1.
fn jitter(i: usize) -> f64 {
    ((i as f64 * 12.9898).sin() * 43758.5453).fract()
}

fn curve(arm: usize, rate: f64) -> Series {
    let gap = |i: u32| 30.0 * (-rate * (1.0 + 0.4 * arm as f64) * f64::from(i).powf(0.8)).exp();
    let scaled = |factor: f64| (0..=100).map(move |i| gap(i) * factor);
    Series::line(ARMS[arm], (0..=100).map(f64::from), scaled(1.0)).interval(scaled(0.75), scaled(1.3))
}

fn landscape(panel: usize) -> Plot {
    let height = |cell: usize| {
        let (x, y, waves) = ((cell % 101) as f64, (cell / 101) as f64, 0.06 + 0.03 * panel as f64);
        let peak = (-((x - 70.0).powi(2) + (y - 30.0).powi(2)) / 600.0).exp();
        25.0 + 55.0 * peak + 20.0 * (x * waves).sin() * (y * waves + x / 40.0).cos()
    };
    let map = Heatmap::new(101, (0..101 * 101).map(height)).range(0.0, 100.0).label("Objective");
    let design = |offset: usize| (0..10).map(move |i| 50.0 + 49.0 * jitter(i + offset + 20 * panel));
    Plot::new().x_label("x₁").y_label("x₂").heatmap(map).series(Series::points(
        "Design",
        design(1),
        design(11),
    ))
}

fn curves() -> Figure {
    let panel = |i: usize| {
        let rate = 0.05 + 0.01 * i as f64;
        let plot =
            Plot::new().x_label("Iteration").y_label("Gap").series(curve(0, rate)).series(curve(1, rate));
        plot.note(format!("NCOG {}", interval(20.0 + i as f64, -3.0, 51.0)))
    };
    let titles = |name: &'static str| [0.2, 0.4, 0.6, 0.8].map(|level| format!("{name} {level}"));
    Figure::grid(4, (0..16).map(panel))
        .share_y()
        .row_titles(titles("Smoothness"))
        .column_titles(titles("Amplitude"))
}

fn convergence() -> Figure {
    let plot = Plot::new().x_label("Evaluation").y_label("Gap").log_y();
    let means = (0..3).fold(plot.clone().title("Means"), |plot, arm| plot.series(curve(arm, 0.2)));
    let best =
        Series::steps("Best so far", [1.0, 8.0, 20.0, 45.0, 80.0, 100.0], [40.0, 7.0, 0.9, 0.02, 0.0, 0.0]);
    Figure::grid(2, [means.hline(0.1, "Stopping gap"), plot.title("One run").series(best)])
}

fn distributions() -> Figure {
    let sample = |arm: usize, group: usize| {
        (0..60).map(move |i| {
            (jitter(i + 99 * group) + jitter(i + 999 + arm).powi(3) * 2.0).exp()
                * (6 - 3 * arm + group) as f64
        })
    };
    let boxes = (0..2)
        .fold(Plot::new(), |plot, arm| plot.series(Series::boxes(ARMS[arm], (0..3).map(|g| sample(arm, g)))));
    let boxes =
        boxes.x_categories(["low", "medium", "high"]).y_label("Lengthscale").log_y().hline(12.0, "Optimal");
    let bars = Plot::new()
        .x_categories(["published protocol", "standard protocol", "standard, warm-started"])
        .y_label("Fits left at their start (%)")
        .series(Series::bars(ARMS[0], [27.0, 3.0, 6.0]).interval([22.0, 1.0, 3.0], [32.0, 5.0, 9.0]))
        .series(Series::bars(ARMS[1], [87.0, 5.0, 12.0]).interval([82.0, 2.0, 8.0], [91.0, 8.0, 16.0]));
    Figure::grid(2, [boxes, bars])
}

fn forest() -> Plot {
    let estimates = |name, shift: usize| {
        let values = [1, 2, 3, 4].map(|i| 20.0 + 40.0 * jitter(i + shift));
        Series::intervals(name, values).interval(values.map(|v| v - 18.0), values.map(|v| v + 21.0))
    };
    Plot::new()
        .y_categories(["wildcat-low-2d", "wildcat-high-3d", "rastrigin-5d+shift+noise=0.1", "All problems"])
        .x_label("Difference in cumulative gap")
        .vline(0.0, "")
        .series(estimates("Fitted", 0))
        .series(estimates("Fixed", 9))
        .series(Series::intervals("Published", [-16.8, 55.3, f64::NAN, 20.0]).hollow().color(6))
}

fn diagnostics() -> Figure {
    let observed = || (0..40).map(|i| 2e-5 * (3.0 + 2.0 * jitter(i)));
    let predicted = |shift: f64| observed().enumerate().map(move |(i, y)| y + 8e-6 * jitter(i + 50) + shift);
    let points = Series::points("", observed(), predicted(0.0)).interval(predicted(-7e-6), predicted(7e-6));
    let check = Plot::new().x_label("Observed").y_label("Predicted").diagonal().series(points);
    let importance = Series::horizontal_bars("", [0.62, 0.25, 0.1, 0.03]);
    let names = ["temperature", "solvent", "time", "stirring speed"];
    Figure::grid(2, [check, Plot::new().y_categories(names).x_label("Share of variance").series(importance)])
}

fn matrix() -> Plot {
    let names = (-7..0).map(|power| format!("1e{power}"));
    let values = (0..49).map(|cell: i32| (f64::from(cell / 7 - cell % 7) * 0.4).cos());
    let map = Heatmap::new(7, values).diverging().numbers().label("Rank correlation");
    Plot::new().x_categories(names.clone()).y_categories(names).x_label("γ").y_label("γ").heatmap(map)
}

fn main() -> std::io::Result<()> {
    let row = |(arm, cog): (&str, f64)| [arm.into(), interval(cog, cog * 0.9, cog * 1.12), number(cog / 7e3)];
    let table = Table::new(["Design", "Cumulative gap", "Final gap"])
        .rows(ARMS.into_iter().zip([212.4, 187.9, 95.2]).map(row));
    println!("{table}");
    let page = Page::new("A gallery of figures")
        .verdict("All numbers on this page are made up.")
        .code("cargo run -p bo-report --example gallery")
        .table(table, "Means with 95% intervals.")
        .heading("Curves")
        .paragraph("Series with the same name share a colour and a legend entry.")
        .figure("convergence", convergence(), "Bands and steps on log axes.")
        .figure("curves", curves(), "Small multiples with a note on each panel.")
        .heading("Comparisons")
        .figure("distributions", distributions(), "Boxes and bars in groups.")
        .figure("forest", forest(), "Estimates with intervals.")
        .figure("diagnostics", diagnostics(), "A check of predictions, and horizontal bars.")
        .heading("Heat maps")
        .figure("landscapes", Figure::grid(4, (0..8).map(landscape)), "Landscapes with points on top.")
        .figure("matrix", matrix(), "A matrix with its numbers.");
    println!("\nWrote {}", page.save("results/gallery")?.display());
    Ok(())
}
