use bo_report::{Figure, Heatmap, Page, Plot, Series, Table, interval, number};
use roxmltree::Document;

#[test]
fn users_text_stays_text() {
    let text = "<i>\"&\0";
    let plot =
        Plot::new().title(text).note(text).x_label(text).y_label(text).x_categories([text]).hline(0.0, text);
    let plot = plot.series(Series::bars(text, [1.0])).heatmap(Heatmap::new(1, [1.0]).label(text));
    let figure = Figure::from(plot).row_titles([text]).column_titles([text]);
    let page = Page::new(text).heading(text).paragraph(text).verdict(text).code(text);
    let html = page.table(Table::new([text]).row([text]), text).figure(text, figure, text).html();
    let document = Document::parse(html.strip_prefix("<!DOCTYPE html>").unwrap()).unwrap();
    let shown =
        document.descendants().filter(|node| node.is_text() && node.text().unwrap().trim() == "<i>\"&");
    assert_eq!(shown.count(), 20);
}

#[test]
fn figures_are_saved_under_safe_and_distinct_names() {
    let folder = tempfile::tempdir().unwrap();
    let page = ["../Gap: A", "gap a", ""]
        .iter()
        .fold(Page::new(""), |page, name| page.figure(name, Plot::new(), ""));
    let path = page.save(folder.path().join("new")).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), page.html());
    for stem in ["gap-a", "gap-a-2", "figure"] {
        let saved = std::fs::read_to_string(folder.path().join(format!("new/figures/{stem}.svg")));
        assert_eq!(saved.unwrap(), Plot::new().svg());
    }
    assert!(page.save(&path).unwrap_err().to_string().contains("report.html"));
}

#[test]
fn plain_tables_line_up() {
    let table =
        Table::new(["arm", "gap"]).row(["温度", "1.5 [1, 2]"]).row(["a\nb", "–", "extra"]).row(["short"]);
    let lines = [
        "arm           gap",
        "-----  ----------  -----",
        "温度   1.5 [1, 2]",
        "a b             –  extra",
        "short",
    ];
    assert_eq!(table.to_string(), lines.join("\n"));
}

#[test]
fn numbers_round_sensibly() {
    let values = [-0.0, 9.996, 999.6, 999_999.9, 1e300, f64::NEG_INFINITY, f64::NAN];
    assert_eq!(values.map(number), ["0", "10.0", "1000", "1.00e6", "1e300", "-∞", "–"]);
    assert_eq!(interval(-0.001, -5.0, 5.0), "0.0 [-5.0, 5.0]");
    assert_eq!(interval(2.346e-9, 1.91e-9, 2.82e-9), "2.35e-9 [1.91e-9, 2.82e-9]");
    assert_eq!(interval(3.0, 3.0, 3.0), "3 [3, 3]");
}
