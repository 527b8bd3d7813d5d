//! The order in which a plane's points are eliminated, and where its factors are then not zero.

use crate::groups::Groups;

/// Rows and columns are numbered in the order of elimination.
#[derive(Debug)]
pub(super) struct Elimination {
    /// The row of each point, and the point of each row.
    pub row_of: Vec<u32>,
    pub point_of: Vec<u32>,
    /// The columns of each row of the matrix, off the diagonal.
    pub matrix: Groups<u32>,
    /// For each of those entries, the one across the diagonal.
    pub mirrors: Vec<u32>,
    /// The columns of each row of the factors, ascending.
    pub lower: Groups<u32>,
    pub upper: Groups<u32>,
    /// For each row, how many from it on differ in their upper columns only by their own.
    pub alike: Vec<u32>,
}

impl Elimination {
    /// `pairs` are the coupled points, each once.
    pub fn new(points: usize, pairs: &[[u32; 2]]) -> Self {
        let both_ways = pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
        let renumbered = |row_of: &[u32]| {
            let rows = |(a, b)| (row_of[a as usize], row_of[b as usize]);
            Groups::new(points, both_ways.clone().map(rows))
        };
        let mut row_of = least_fill_rows(&Groups::new(points, both_ways.clone()));
        let interleaved = interleaved_rows(&upper_factor(&renumbered(&row_of)));
        let mut point_of = vec![0; points];
        for (point, row) in (0..).zip(&mut row_of) {
            *row = interleaved[*row as usize];
            point_of[*row as usize] = point;
        }
        let matrix = renumbered(&row_of);
        let upper = upper_factor(&matrix);
        let mirrors = matrix
            .pairs()
            .filter_map(|(row, column)| matrix.position(column as usize, row));
        Self {
            row_of,
            point_of,
            mirrors: mirrors.map(|entry| entry as u32).collect(),
            matrix,
            lower: upper.transposed(),
            alike: alike_rows(&upper),
            upper,
        }
    }

    pub fn rows(&self) -> usize {
        self.row_of.len()
    }
}

/// A row for each point, by approximate minimum degree.
fn least_fill_rows(neighbours: &Groups<u32>) -> Vec<u32> {
    // The library wants the diagonal too, sorted columns, and signed indices.
    let (mut starts, mut columns) = (vec![0], Vec::new());
    for point in 0..neighbours.len() {
        let first = columns.len();
        columns.extend(neighbours.of(point).iter().map(|&other| other as i32));
        columns.push(point as i32);
        columns[first..].sort_unstable();
        starts.push(columns.len() as i32);
    }
    let ordered = amd::order(
        neighbours.len() as i32,
        &starts,
        &columns,
        &amd::Control::default(),
    );
    let (_, rows, _) = ordered.expect("a mesh's graph is a valid matrix");
    rows.into_iter().map(|row| row as u32).collect()
}

/// The transpose of the lower factor, each of whose rows holds all that the matrix's entries reach
/// in the elimination tree (Liu 1990).
fn upper_factor(matrix: &Groups<u32>) -> Groups<u32> {
    let rows = matrix.len();
    let (mut parent, mut last_row) = (vec![None; rows], vec![u32::MAX; rows]);
    let mut entries = Vec::with_capacity(16 * rows);
    for (row, mut column) in matrix.pairs() {
        while column < row && std::mem::replace(&mut last_row[column as usize], row) != row {
            entries.push((column, row));
            column = *parent[column as usize].get_or_insert(row);
        }
    }
    Groups::new(rows, entries.iter().copied())
}

fn alike_rows(upper: &Groups<u32>) -> Vec<u32> {
    let mut alike = vec![1; upper.len()];
    for next in (1..upper.len()).rev() {
        let columns = upper.of(next - 1);
        if columns.first() == Some(&(next as u32)) && columns.len() == upper.of(next).len() + 1 {
            alike[next - 1] += alike[next];
        }
    }
    alike
}

/// New rows with the same fill, in which neighbours are of one length and do not wait for each
/// other: the leaves of the elimination tree, then their parents, and so on. Alike rows stay together.
fn interleaved_rows(upper: &Groups<u32>) -> Vec<u32> {
    let (alike, mut heights) = (alike_rows(upper), vec![0; upper.len()]);
    let (mut runs, mut first) = (Vec::new(), 0);
    while let Some(&count) = alike.get(first) {
        let rows = first..first + count as usize;
        let height = heights[rows.clone()].iter().copied().fold(0, u32::max);
        if let Some(&parent) = upper.of(rows.end - 1).first() {
            heights[parent as usize] = heights[parent as usize].max(height + 1);
        }
        runs.push((height, count, upper.of(first).len(), first));
        first = rows.end;
    }
    runs.sort_unstable();
    let mut new_rows = vec![0; upper.len()];
    let old_rows = runs
        .into_iter()
        .flat_map(|(_, count, _, first)| first..first + count as usize);
    for (new, old) in (0..).zip(old_rows) {
        new_rows[old] = new;
    }
    new_rows
}
