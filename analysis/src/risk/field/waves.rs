//! Sums of plane waves, each averaged over an element.

use std::f32::consts::PI;
use std::f64::consts::TAU;

use fem3d::Point;
use multiversion::multiversion;
use nalgebra::DMatrix;

/// `amplitude × cos(vector · place + phase)`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wave {
    /// Radians per metre.
    pub vector: [f64; 3],
    pub amplitude: f64,
    pub phase: f64,
}

/// A box, or with no size a point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub centre: Point,
    pub size: [f64; 3],
}

/// The sum of `waves` over each cell.
pub(super) fn sums(waves: &[Wave], cells: impl Iterator<Item = Cell>) -> Vec<f64> {
    let mut cells = cells.peekable();
    let packed = Packed::new(waves, cells.peek().map_or_default(|first| first.centre));
    let mut terms = vec![0.0; waves.len()];
    let sum = |cell| {
        packed.write(cell, &mut terms);
        f64::from(total(&terms))
    };
    cells.map(sum).collect()
}

/// The same for every cell of a `section` in each of the `layers`, layer by layer. The former lie at
/// z = 0 and the latter on the z axis. Since cos(a + b) = cos a cos b - sin a sin b, it is a product
/// of matrices.
pub(super) fn extruded_sums(waves: &[Wave], section: &[Cell], layers: &[Cell]) -> Vec<f64> {
    /// So many cells' terms stay in the cache.
    const BLOCK: usize = 64;
    let write = |packed: &Packed, cells: &[Cell], terms: &mut DMatrix<f32>| {
        let columns = terms.as_mut_slice().chunks_mut(2 * waves.len());
        (columns.zip(cells)).for_each(|(column, &cell)| packed.write(cell, column));
    };
    let units = waves.iter().map(|wave| Wave {
        vector: wave.vector,
        amplitude: 1.0,
        phase: 0.0,
    });
    let mut along = DMatrix::zeros(2 * waves.len(), layers.len());
    write(
        &Packed::new(&paired(units, -0.25), [0.0; 3]),
        layers,
        &mut along,
    );
    let origin = section.first().map_or_default(|first| first.centre);
    let across = Packed::new(&paired(waves.iter().copied(), 0.25), origin);
    let (along, mut terms) = (along.transpose(), DMatrix::zeros(2 * waves.len(), BLOCK));
    let mut sums = DMatrix::zeros(section.len(), layers.len());
    for (index, block) in section.chunks(BLOCK).enumerate() {
        write(&across, block, &mut terms);
        let product = (&along * terms.columns(0, block.len())).cast::<f64>();
        (sums.rows_mut(index * BLOCK, block.len())).tr_copy_from(&product);
    }
    sums.data.into()
}

/// Each wave, and then the same shifted by a share of a turn.
fn paired(waves: impl Iterator<Item = Wave>, shift: f64) -> Vec<Wave> {
    let pair = |wave: Wave| {
        let phase = wave.phase + shift * TAU;
        [wave, Wave { phase, ..wave }]
    };
    waves.flat_map(pair).collect()
}

/// Waves in single precision, with angles in turns and places from an origin that is near them.
struct Packed {
    origin: Point,
    vectors: [Vec<f32>; 3],
    amplitudes: Vec<f32>,
    phases: Vec<f32>,
}

impl Packed {
    fn new(waves: &[Wave], origin: Point) -> Self {
        let each = |read: &dyn Fn(&Wave) -> f64| waves.iter().map(|own| read(own) as f32).collect();
        let to_origin = |wave: &Wave| (0..3).map(|i| wave.vector[i] * origin[i]).sum::<f64>();
        Self {
            origin,
            vectors: [0, 1, 2].map(|axis| each(&|wave| wave.vector[axis] / TAU)),
            amplitudes: each(&|wave| wave.amplitude),
            phases: each(&|wave| ((wave.phase + to_origin(wave)) / TAU).fract()),
        }
    }

    fn write(&self, Cell { centre, size }: Cell, terms: &mut [f32]) {
        let centre = [0, 1, 2].map(|axis| (centre[axis] - self.origin[axis]) as f32);
        write_terms(self, centre, size.map(|own| own as f32), terms);
    }
}

/// Each wave's average under a bell curve with the box's variance, which is a twelfth of its size squared.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn write_terms(waves: &Packed, centre: [f32; 3], size: [f32; 3], terms: &mut [f32]) {
    let count = terms.len();
    let [x, y, z] = waves.vectors.each_ref().map(|own| &own[..count]);
    let (amplitudes, phases) = (&waves.amplitudes[..count], &waves.phases[..count]);
    for (index, term) in terms.iter_mut().enumerate() {
        let [x, y, z] = [x[index], y[index], z[index]];
        let turns = phases[index] + x * centre[0] + y * centre[1] + z * centre[2];
        let spanned = (x * size[0]).powi(2) + (y * size[1]).powi(2) + (z * size[2]).powi(2);
        *term = amplitudes[index] * fading(PI * PI / 6.0 * spanned) * cosine(turns);
    }
}

/// About exp(-x). It stays clear of the subnormal numbers, which are slow.
#[inline(always)]
fn fading(x: f32) -> f32 {
    let root = 1.0 - x * (1.0 / 32.0);
    (if root > 0.5 { root } else { 0.5 }).powi(32)
}

/// Within 4e-6.
#[inline(always)]
fn cosine(turns: f32) -> f32 {
    let x = 2.0 * PI * (0.25 - (turns - turns.round_ties_even()).abs());
    let series = [-1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
    x * (series.into_iter()).fold(1.0 / 362_880.0, |sum, next| sum * (x * x) + next)
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn total(terms: &[f32]) -> f32 {
    const LANES: usize = 32;
    let (runs, rest) = terms.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for run in runs {
        (0..LANES).for_each(|lane| sums[lane] += run[lane]);
    }
    sums.iter().chain(rest).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_sums_are_those_of_plain_cosines_far_from_the_origin() {
        let wave = |i: f64| Wave {
            vector: [i.sin(), (2.0 * i).cos(), 0.3 * (3.0 * i).sin()],
            amplitude: 0.1,
            phase: i,
        };
        let waves: Vec<Wave> = (0..70).map(f64::from).map(wave).collect();
        let cell = |centre, size| Cell { centre, size };
        let across = |i: f64| cell([5e5 + i, 370.0 - 0.3 * i, 0.0], [0.5, 0.2, 0.0]);
        let section: Vec<Cell> = (0..70).map(f64::from).map(across).collect();
        let layers = [1.0, 4.0, 9.0].map(|z| cell([0.0, 0.0, z], [0.0, 0.0, 1.0]));
        let cells = layers.iter().flat_map(|layer| {
            let whole = move |[x, y, _]: Point| cell([x, y, layer.centre[2]], [0.5, 0.2, 1.0]);
            section.iter().map(move |own| whole(own.centre))
        });
        let exact = cells.clone().map(|Cell { centre, size }| {
            let term = |wave: &Wave| {
                let angle: f64 = (0..3).map(|i| wave.vector[i] * centre[i]).sum();
                let spread: f64 = (0..3).map(|i| (wave.vector[i] * size[i]).powi(2)).sum();
                wave.amplitude * (-spread / 24.0).exp() * (angle + wave.phase).cos()
            };
            waves.iter().map(term).sum::<f64>()
        });
        let both = (sums(&waves, cells).into_iter()).zip(extruded_sums(&waves, &section, &layers));
        for (exact, (scattered, extruded)) in exact.zip(both) {
            assert!((scattered - exact).abs() < 1e-4 && (extruded - exact).abs() < 1e-4);
        }
    }
}
