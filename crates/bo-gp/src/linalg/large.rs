//! Blocked algorithms, with faer working on each block.

use super::{BLOCK, Lower, map_blocks};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::matmul;
use faer::linalg::triangular_solve::{solve_lower_triangular_in_place, solve_upper_triangular_in_place};
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, MatMut, MatRef, Par};

fn view(matrix: &Lower) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice(&matrix.values, matrix.stride(), matrix.stride())
}

fn view_mut(matrix: &mut Lower) -> MatMut<'_, f64> {
    let size = matrix.stride();
    MatMut::from_column_major_slice_mut(&mut matrix.values, size, size)
}

pub(super) fn factorize(matrix: &mut Lower) -> bool {
    let mut buffer = MemBuffer::new(cholesky_in_place_scratch::<f64>(BLOCK, Par::Seq, <_>::default()));
    let mut rest = view_mut(matrix);
    while rest.nrows() > 0 {
        let (size, width) = (rest.nrows(), BLOCK.min(rest.nrows()));
        let (mut corner, _, mut panel, mut trailing) = rest.split_at_mut(width, width);
        let stack = MemStack::new(&mut buffer);
        if cholesky_in_place(corner.rb_mut(), <_>::default(), Par::Seq, stack, <_>::default()).is_err() {
            return false;
        }
        map_blocks(size, blocks(panel.rb_mut().transpose_mut()), |(_, rows)| {
            solve_lower_triangular_in_place(corner.rb(), rows, Par::Seq);
        });
        subtract_product(trailing.rb_mut(), panel.rb());
        rest = trailing;
    }
    true
}

/// From its diagonal down, a block of the inverse depends only on the factor from that diagonal on.
pub(super) fn invert(factor: &Lower, out: &mut Lower) {
    map_blocks(factor.n, blocks(view_mut(out)), |(start, columns)| {
        let (factor, mut columns) = (view(factor).get(start.., start..), columns.get_mut(start.., ..));
        columns.fill(0.0);
        columns.rb_mut().diagonal_mut().fill(1.0);
        solve_lower_triangular_in_place(factor, columns.rb_mut(), Par::Seq);
        solve_upper_triangular_in_place(factor.transpose(), columns, Par::Seq);
    });
}

pub(super) fn solve_rows(factor: &Lower, rows: &mut [f64]) {
    let count = rows.len() / factor.stride();
    let rows = MatMut::from_column_major_slice_mut(rows, count, factor.stride());
    solve_lower_triangular_in_place(view(factor), rows.transpose_mut(), Par::Seq);
}

pub(super) fn subtract_gram(matrix: &mut Lower, rows: &[f64]) {
    let rows = MatRef::from_column_major_slice(rows, matrix.stride(), rows.len() / matrix.stride());
    subtract_product(view_mut(matrix), rows);
}

/// Subtracts R Rᵀ from the blocks that cover a matrix's lower triangle.
fn subtract_product(matrix: MatMut<'_, f64>, rows: MatRef<'_, f64>) {
    map_blocks(rows.nrows(), blocks(matrix), |(start, columns)| {
        let beside = rows.subrows(start, columns.ncols()).transpose();
        matmul(columns.get_mut(start.., ..), Accum::Add, rows.get(start.., ..), beside, -1.0, Par::Seq);
    });
}

/// The blocks of columns of a matrix, each with the index of its first column.
fn blocks(matrix: MatMut<'_, f64>) -> impl Iterator<Item = (usize, MatMut<'_, f64>)> {
    let mut rest = Some(matrix);
    (0..).step_by(BLOCK).map_while(move |start| {
        let matrix = rest.take().filter(|matrix| matrix.ncols() > 0)?;
        let width = BLOCK.min(matrix.ncols());
        let (block, others) = matrix.split_at_col_mut(width);
        rest = Some(others);
        Some((start, block))
    })
}
