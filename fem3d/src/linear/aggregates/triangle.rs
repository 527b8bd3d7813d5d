//! The lower or upper triangle of one block of a matrix, packed for speed.

/// A row is stored as one or more runs of this many entries, padded with zeros. It is the length of
/// most rows on a mesh cut from boxes, and a fixed length leaves no branch to mispredict.
const RUN: usize = 3;

#[derive(Debug)]
pub(super) struct Triangle {
    runs: Vec<Run>,
    /// The edge that each entry comes from, or `PADDING`.
    edges: Vec<[u32; RUN]>,
}

#[derive(Clone, Copy, Debug)]
struct Run {
    values: [f64; RUN],
    columns: [u32; RUN],
    row: u32,
}

const PADDING: u32 = u32::MAX;

impl Triangle {
    /// Packs `[row, column, edge]` entries. Rows are kept in the order in which they come.
    pub fn new(rows: usize, entries: impl Iterator<Item = [u32; 3]>) -> Self {
        let (mut runs, mut edges) = (Vec::<Run>::with_capacity(rows), Vec::with_capacity(rows));
        let mut filled = RUN;
        entries.for_each(|[row, column, edge]| {
            if filled == RUN || runs[runs.len() - 1].row != row {
                runs.push(Run {
                    values: [0.0; RUN],
                    columns: [column; RUN],
                    row,
                });
                edges.push([PADDING; RUN]);
                filled = 0;
            }
            let last = runs.len() - 1;
            (runs[last].columns[filled], edges[last][filled]) = (column, edge);
            filled += 1;
        });
        Self { runs, edges }
    }

    /// Takes each entry's value from its edge, times its row's scale.
    pub fn set(&mut self, by_edge: &[f64], row_scales: &[f64]) {
        for (run, edges) in self.runs.iter_mut().zip(&self.edges) {
            let scale = row_scales[run.row as usize];
            run.values = edges.map(|edge| {
                by_edge
                    .get(edge as usize)
                    .map_or(0.0, |value| scale * value)
            });
        }
    }

    /// Solves `(I + self) x = right` in place.
    pub fn solve(&self, x: &mut [f64]) {
        for run in &self.runs {
            x[run.row as usize] -= run.times(x);
        }
    }

    /// `sum += self × x`.
    pub fn add_product(&self, x: &[f64], sum: &mut [f64]) {
        for run in &self.runs {
            sum[run.row as usize] += run.times(x);
        }
    }
}

impl Run {
    #[inline(always)]
    fn times(&self, x: &[f64]) -> f64 {
        let term = |k: usize| self.values[k] * x[self.columns[k] as usize];
        term(0) + term(1) + term(2)
    }
}
