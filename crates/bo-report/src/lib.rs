#![doc = include_str!("../README.md")]

mod draw;
mod figure;
mod heatmap;
mod number;
mod page;
mod plot;
mod series;
mod table;
mod text;

pub use figure::Figure;
pub use heatmap::Heatmap;
pub use number::{interval, number};
pub use page::Page;
pub use plot::Plot;
pub use series::Series;
pub use table::Table;
