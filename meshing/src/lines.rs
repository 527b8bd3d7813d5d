//! Graded grid lines along one axis.

use crate::ruling::Ruling;

/// A place that wants small elements.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Focus {
    /// A corner where the gradient is infinite, whose influence fades over `reach`. About `count`
    /// elements cover that, widening as distance to the power 2/3, which spreads the error evenly.
    /// Within `bluntness` of it they narrow no more.
    Corner {
        at: f64,
        reach: f64,
        count: f64,
        bluntness: f64,
    },
    /// Elements are `size` wide over a range, and widen beyond it.
    Range { from: f64, to: f64, size: f64 },
}

impl Focus {
    pub fn corner(at: f64, reach: f64, count: f64) -> Self {
        let bluntness = reach * (0.2 / count).powi(3);
        Self::Corner {
            at,
            reach,
            count,
            bluntness,
        }
    }

    /// A wall's tip. Closer than the wall is thick, it is two mild corners and no longer a sharp edge.
    pub fn blunt_tip(at: f64, reach: f64, count: f64, thickness: f64) -> Self {
        Self::Corner {
            at,
            reach,
            count,
            bluntness: 0.1 * thickness.clamp(1e-2 * reach, 0.1 * reach),
        }
    }

    pub fn point(at: f64, size: f64) -> Self {
        let (from, to) = (at, at);
        Self::Range { from, to, size }
    }

    fn size(self, position: f64, spread: f64) -> f64 {
        match self {
            Self::Corner {
                at,
                reach,
                count,
                bluntness,
            } => {
                let distance = ((position - at).abs() + bluntness) / reach;
                3.0 * reach / count * (distance.cbrt().powi(2) + spread * distance.powf(1.5))
            }
            Self::Range { from, to, size } => {
                size + 0.68 * (from - position).max(position - to).max(0.0)
            }
        }
    }
}

/// Lines that must or should be in the grid, and the spacing of those between them.
#[derive(Clone, Debug)]
pub(crate) struct Lines {
    /// Ascending.
    kept: Vec<f64>,
    foci: Vec<Focus>,
    /// How much faster elements widen past a corner's reach.
    spread: f64,
    /// Ranges whose gaps are left as they are.
    closed: Vec<[f64; 2]>,
    /// Lines closer than this are one line: a sliver between them would only add rounding error.
    tolerance: f64,
}

impl Lines {
    pub fn new([first, last]: [f64; 2], tolerance: f64, spread: f64) -> Self {
        Self {
            kept: vec![first, last],
            foci: Vec::new(),
            spread,
            closed: Vec::new(),
            tolerance,
        }
    }

    pub fn focus(&mut self, focus: Focus) {
        self.foci.push(focus);
    }

    /// Leaves the gaps between `from` and `to` unfilled.
    pub fn close(&mut self, from: f64, to: f64) {
        self.closed.push([from, to]);
    }

    /// The element size wanted at `position`.
    pub fn size(&self, position: f64) -> f64 {
        let size = |focus: &Focus| focus.size(position, self.spread);
        self.foci.iter().map(size).fold(f64::INFINITY, f64::min)
    }

    /// Adds a line that the geometry needs.
    pub fn require(&mut self, position: f64) {
        self.prefer(position, 0.0);
    }

    /// Adds a line unless it is off the axis or there is already one within `clearance`.
    pub fn prefer(&mut self, position: f64, clearance: f64) {
        let next = self.kept.partition_point(|&line| line < position);
        if next > 0 && next < self.kept.len() {
            let gap = f64::min(position - self.kept[next - 1], self.kept[next] - position);
            if gap > clearance.max(self.tolerance) {
                self.kept.insert(next, position);
            }
        }
    }

    /// The lines so far, with the gaps filled at `density` elements for each wanted size.
    pub fn filled(&self, density: f64) -> Vec<f64> {
        let mut lines = vec![self.kept[0]];
        for gap in self.kept.windows(2) {
            let middle = 0.5 * (gap[0] + gap[1]);
            if self
                .closed
                .iter()
                .any(|&[from, to]| from < middle && middle < to)
            {
                lines.push(gap[1]);
                continue;
            }
            // Positions at equal small steps of ∫ dx / size.
            let mut steps = vec![gap[0]];
            let mut position = gap[0];
            let count = loop {
                let step = self.size(position) / STEPS_PER_ELEMENT;
                if position + step >= gap[1] {
                    let count = (steps.len() - 1) as f64 + (gap[1] - position) / step;
                    steps.push(position + step);
                    break count;
                }
                position += step;
                steps.push(position);
            };
            let elements = (density * count / STEPS_PER_ELEMENT - 0.3).ceil().max(1.0);
            for line in 1..elements as usize {
                let step = count * line as f64 / elements;
                let (from, to) = (steps[step as usize], steps[step as usize + 1]);
                lines.push(from + step.fract() * (to - from));
            }
            lines.push(gap[1]);
        }
        lines
    }
}

const STEPS_PER_ELEMENT: f64 = 8.0;

/// Cuts every gap between `lines` into `parts` equal ones.
pub(crate) fn subdivided(lines: &[f64], parts: usize) -> Vec<f64> {
    let cut = |gap: &[f64]| {
        let (from, width) = (gap[0], gap[1] - gap[0]);
        (0..parts).map(move |part| from + width * part as f64 / parts as f64)
    };
    lines
        .windows(2)
        .flat_map(cut)
        .chain(lines.last().copied())
        .collect()
}

/// The size of a feature as a mesh of this `height` sees it. Grading round a tinier one would only make slivers.
pub(crate) fn resolved(height: f64, size: f64) -> f64 {
    size.max(0.02 * height)
}

/// A base grid's density, and the number of equal parts that its elements are then cut into.
/// Equal parts keep the slopes on the grid's diagonals.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resolution {
    pub density: f64,
    pub parts: usize,
}

impl Resolution {
    pub fn new(refine: f64, flattening: f64) -> Self {
        Self {
            density: refine / refine.ceil() * flattening.powf(0.15),
            parts: refine.ceil() as usize,
        }
    }

    pub fn fill(self, lines: &Lines) -> Ruling {
        self.subdivide(lines, &lines.filled(self.density))
    }

    /// The same, from the `base` grid that `lines` are already filled to.
    pub fn subdivide(self, lines: &Lines, base: &[f64]) -> Ruling {
        let at = subdivided(base, self.parts);
        Ruling::new(at, |position| lines.size(position))
    }
}
