use crate::{attribute, labels, texts};
use base64::prelude::{BASE64_STANDARD, Engine};
use bo_report::{Figure, Heatmap, Plot, Series};
use roxmltree::Document;

/// The pixel on the axis that a tick label marks.
fn tick(svg: &str, label: &str, axis: &str) -> f64 {
    let document = Document::parse(svg).unwrap();
    let (_, node) = texts(&document).find(|(text, _)| text == label).expect(label);
    attribute(node, axis) - if axis == "y" { 0.35 * attribute(node, "font-size") } else { 0.0 }
}

/// The corners of the first path that is stroked in the first colour.
fn blue_path(svg: &str) -> Vec<[f64; 2]> {
    let document = Document::parse(svg).unwrap();
    let path = document.descendants().find(|node| node.attribute("stroke") == Some("#0072b2")).unwrap();
    let data = path.attribute("d").unwrap();
    let mut at = [0.0; 2];
    let commands = data.matches(char::is_alphabetic).zip(data.split(char::is_alphabetic).skip(1));
    let corners = commands.map(|(command, numbers)| {
        let n: Vec<f64> = numbers.split(' ').map(|number| number.parse().unwrap()).collect();
        at = match command {
            "M" => [n[0], n[1]],
            "h" => [at[0] + n[0], at[1]],
            "v" => [at[0], at[1] + n[0]],
            _ => [at[0] + n[0], at[1] + n[1]],
        };
        at
    });
    corners.collect()
}

fn assert_path(svg: &str, expected: &[(&str, &str)]) {
    let path = blue_path(svg);
    assert_eq!(path.len(), expected.len(), "{path:?}");
    for ([x, y], (x_label, y_label)) in path.iter().zip(expected) {
        assert!((x - tick(svg, x_label, "x")).abs() < 0.2 && (y - tick(svg, y_label, "y")).abs() < 0.2);
    }
}

#[test]
fn steps_turn_at_their_ticks_on_a_log_axis() {
    let steps = Series::steps("", [20.0, 40.0, 80.0], [1e6, 1e3, 0.0]);
    let corners = [("20", "10^6"), ("40", "10^6"), ("40", "10^3"), ("80", "10^3"), ("80", "≤ 0")];
    assert_path(&Plot::new().log_y().series(steps).svg(), &corners);
}

#[test]
fn intervals_lie_in_their_rows() {
    let series = Series::intervals("", [0.0, 1.0]).interval([-2.0, 0.0], [2.0, 4.0]);
    let svg = Plot::new().y_categories(["a", "b"]).series(series).svg();
    assert_path(&svg, &[("−2", "a"), ("2", "a"), ("0", "b"), ("4", "b")]);
    assert!(tick(&svg, "a", "y") < tick(&svg, "b", "y"));
}

#[test]
fn ticks_are_round_and_distinct() {
    let ticks = |plot: Plot, low, high| labels(&plot.x_categories([""]).y_range(low, high).svg()).join(" ");
    assert_eq!(ticks(Plot::new(), 0.0, 1.0), "0 0.2 0.4 0.6 0.8 1.0");
    assert_eq!(ticks(Plot::new(), 1266.0, 1266.3), "1266.00 1266.05 1266.10 1266.15 1266.20 1266.25 1266.30");
    assert_eq!(ticks(Plot::new(), -1e300, 1e300), "−1×10^300 −5×10^299 0 5×10^299 1×10^300");
    assert_eq!(ticks(Plot::new().log_y().hline(5.0, ""), 1.0, 30.0), "1 2 5 10 20");
}

#[test]
fn counts_get_whole_ticks() {
    let plot = Plot::new().y_categories([""]).series(Series::line("", [1.0, 2.0, 3.0], [0.0; 3]));
    assert_eq!(labels(&plot.svg()).concat(), "123");
}

#[test]
fn a_long_line_stays_small_and_keeps_its_spike() {
    let heights = (0..1_000_000).map(|i| if i == 600_000 { 8.0 } else { f64::from(i).sin() });
    let svg = Plot::new().series(Series::line("", (0..).map(f64::from), heights)).svg();
    let top = blue_path(&svg).iter().map(|corner| corner[1]).fold(f64::INFINITY, f64::min);
    assert!(svg.len() < 40_000 && (top - tick(&svg, "8", "y")).abs() < 0.2);
}

#[test]
fn a_grid_shows_shared_labels_once() {
    let panel = |top: f64| Plot::new().y_label("gap").series(Series::line("arm", [1.0, 2.0], [0.0, top]));
    let labels = labels(&Figure::grid(2, [10.0, 20.0, 30.0, 400.0].map(panel)).share_y().svg());
    let count = |text: &str| labels.iter().filter(|label| *label == text).count();
    assert_eq!((count("arm"), count("gap"), count("400")), (1, 2, 2));
}

#[test]
fn a_heat_maps_first_row_is_at_its_first_y() {
    // The first row is the lowest, and its first cell is missing.
    let map = Heatmap::new(30, (0..900).map(|i| if i == 0 { f64::NAN } else { f64::from(i / 30) }));
    let corners = |plot: Plot| {
        let svg = plot.heatmap(map.clone()).svg();
        let data = svg.split("base64,").nth(1).unwrap().split('"').next().unwrap();
        let mut decoder = png::Decoder::new(std::io::Cursor::new(BASE64_STANDARD.decode(data).unwrap()));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut pixels = vec![0; 4 * 900];
        decoder.read_info().unwrap().next_frame(&mut pixels).unwrap();
        let is_yellow = |pixel: usize| pixels[4 * pixel] > 200;
        (is_yellow(29), is_yellow(899), (0..900).find(|pixel| pixels[4 * pixel + 3] == 0))
    };
    assert_eq!(corners(Plot::new()), (true, false, Some(870)));
    assert_eq!(corners(Plot::new().y_categories(0..30)), (false, true, Some(0)));
}
