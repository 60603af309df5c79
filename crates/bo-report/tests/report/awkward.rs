use crate::{attribute, labels, texts};
use bo_report::{Figure, Heatmap, Plot, Series, interval, number};
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use roxmltree::Document;

fn value() -> impl Strategy<Value = f64> {
    let special =
        vec![0.0, 1.0, 1.0 + f64::EPSILON, 1e300, 1e-300, 5e-324, f64::MAX, f64::INFINITY, f64::NAN];
    let signed =
        (prop::sample::select(special), any::<bool>()).prop_map(|(x, flip)| if flip { -x } else { x });
    prop_oneof![3 => signed, 1 => -3.0..3.0, 1 => any::<f64>()]
}

prop_compose! {
    fn series()(kind in 0..7, name in ".{0,30}", [a, b, c] in [(); 3].map(|()| vec(value(), 0..5)), color: Option<usize>) -> Series {
        let series = match kind {
            0 => Series::line(name, a, b.clone()),
            1 => Series::steps(name, a, b.clone()),
            2 => Series::points(name, a, b.clone()),
            3 => Series::bars(name, a),
            4 => Series::horizontal_bars(name, a),
            5 => Series::intervals(name, a),
            _ => Series::boxes(name, [a, b.clone()]),
        };
        color.into_iter().fold(series.interval(b, c), Series::color)
    }
}

prop_compose! {
    fn plot()(
        series in vec(series(), 0..3),
        map in weighted(0.3, (0..4usize, vec(value(), 0..7))),
        [a, b, c, d] in [(); 4].map(|()| value()),
        names in vec(".{0,60}", 0..4),
        options in vec(0..11, 0..4),
    ) -> Plot {
        let mut plot = series.into_iter().fold(Plot::new(), Plot::series);
        if let Some((columns, values)) = map {
            let map = Heatmap::new(columns, values).numbers();
            plot = plot.heatmap(match columns {
                1 => map.extent((a, b), (c, d)),
                2 => map.range(a, b),
                _ => map.diverging(),
            });
        }
        options.into_iter().fold(plot, |plot, option| match option {
            0 | 1 => plot.log_x(),
            2 | 3 => plot.log_y(),
            4 => plot.x_range(a, b),
            5 => plot.y_range(c, d),
            6 => plot.x_categories(&names),
            7 => plot.y_categories(&names),
            8 => plot.diagonal(),
            9 => plot.hline(a, "h").vline(b, ""),
            _ => plot.title(names.concat()).y_label(names.join(" ")),
        })
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_data_give_a_well_formed_figure(plots in vec(plot(), 0..4), columns in 0..4usize, share: bool, size in weighted(0.2, value())) {
        let figure = size.into_iter().fold(Figure::grid(columns, plots), |figure, size| figure.panel_size(size, size));
        let svg = if share { figure.share_x().share_y() } else { figure }.svg();
        let document = Document::parse(&svg).unwrap();
        for attribute in document.descendants().flat_map(|node| node.attributes()).filter(|a| a.name() != "href") {
            prop_assert!(!attribute.value().contains("NaN") && !attribute.value().contains("inf"), "{attribute:?}");
        }
        for (text, node) in texts(&document) {
            // Numbers in cells are clipped with their cells.
            if node.parent_element() == Some(document.root_element()) {
                for (axis, length) in [("x", "width"), ("y", "height")] {
                    prop_assert!((0.0..attribute(document.root_element(), length)).contains(&attribute(node, axis)), "{text}");
                }
            }
        }
    }

    #[test]
    fn any_axis_has_two_ticks_or_more_and_all_differ(a in value(), b in value(), log: bool) {
        let plot = Plot::new().x_categories([""]).series(Series::points("", [0.0; 2], [a, b]));
        let labels = labels(&if log { plot.log_y() } else { plot }.svg());
        prop_assert!(labels.len() >= 2 && labels.windows(2).all(|pair| pair[0] != pair[1]), "{labels:?}");
    }

    #[test]
    fn any_number_prints_briefly_and_truly(x in value(), low in value(), high in value()) {
        prop_assert!(interval(x, low, high).len() < 80);
        if x.abs() < 1e308 {
            prop_assert!((number(x).parse::<f64>().unwrap() - x).abs() <= 0.005 * x.abs());
        }
    }
}
