//! The form of the head, φ = base + factor · N, which leaves the network N only a smooth remainder.

use std::f64::consts::PI;

use nn::Jet;

use crate::{Point, RectangularDam, Strategy};

/// The widths of the field network N.
pub(super) const WIDTHS: [usize; 5] = [8, 10, 10, 10, 1];

/// The trial function of a scaled dam, for one exit height.
#[derive(Clone, Copy, Debug)]
pub(super) struct TrialFunction {
    pub width: f64,
    pub tailwater: f64,
    pub exit: f64,
    /// Whether the factor of N vanishes on both faces, which makes the heads there exact.
    pub exact_faces: bool,
    /// How far outside the dam the inputs' singularities lie, at the entry and at the exit.
    pub offsets: [f64; 2],
}

impl TrialFunction {
    /// The first guess, whose seepage face grows with the mean gradient.
    pub fn new(dam: &RectangularDam, strategy: Strategy) -> Self {
        let (width, tailwater) = (dam.width(), dam.tailwater());
        let drop = 1.0 - tailwater;
        Self {
            width,
            tailwater,
            exit: tailwater + drop * drop / (drop + 2.0 * width),
            exact_faces: strategy == Strategy::Explicit,
            offsets: [1e-2, 1e-4].map(|share| share * width.min(1.0)),
        }
    }

    /// Moves the exit along a logistic curve, so that no `parameter` takes it out of (h, H).
    pub fn with_exit_moved(self, parameter: f64) -> Self {
        let (below, above) = (self.exit - self.tailwater, 1.0 - self.exit);
        let share = below / (below + above * (-2.0 * parameter).exp());
        Self {
            exit: self.tailwater + (below + above) * share,
            ..self
        }
    }

    /// The exit height's derivative by that parameter.
    pub fn exit_rate(&self) -> f64 {
        2.0 * (self.exit - self.tailwater) * (1.0 - self.exit) / (1.0 - self.tailwater)
    }

    /// The head at each point, given the network.
    pub fn heads(&self, points: &[Point], network: impl FnOnce(&[Jet]) -> Vec<Jet>) -> Vec<Jet> {
        let outputs = points.iter().zip(network(&self.inputs(points)));
        outputs
            .map(|(&[x, y], output)| self.base(x, y) + self.factor(x) * output)
            .collect()
    }

    /// The network's inputs. All are even in y, which makes the impervious base exact.
    pub fn inputs(&self, points: &[Point]) -> Vec<Jet> {
        let mut inputs = Vec::with_capacity(points.len() * WIDTHS[0]);
        for &[x, y] in points {
            inputs.extend([self.along(x) * 2.0 - 1.0, Jet::y(y) * Jet::y(y) * 2.0 - 1.0]);
            for [across, up] in self.around_ends(x, y) {
                let squared = across * across + up * up;
                let inverse = squared.recip_sqrt();
                inputs.extend([squared.ln() * 0.125 + 0.5, across * inverse, up * inverse]);
            }
        }
        inputs
    }

    pub fn factor(&self, x: f64) -> Jet {
        if self.exact_faces {
            Jet::x(x) * (Jet::constant(1.0) - self.along(x))
        } else {
            Jet::constant(1.0)
        }
    }

    /// x/L.
    pub fn along(&self, x: f64) -> Jet {
        Jet::x(x) * self.width.recip()
    }

    /// The length on which the head varies: about the distance to the nearer end of the surface.
    pub fn local_length(&self, [x, y]: Point) -> f64 {
        let [entry, exit] = self
            .around_ends(x, y)
            .map(|[a, b]| (a.value * a.value + b.value * b.value).sqrt());
        entry * exit / (entry + exit)
    }

    /// The distances across to the two offset ends of the surface.
    pub fn clearances(&self, x: f64) -> [Jet; 2] {
        [
            Jet::x(x) + self.offsets[0],
            Jet::x(x - self.width) * -1.0 + self.offsets[1],
        ]
    }

    /// The smaller of those.
    pub fn clearance(&self, x: f64) -> f64 {
        let [entry, exit] = self.clearances(x);
        entry.value.min(exit.value)
    }

    /// The parabola from the reservoir level to the exit, and its derivative by the exit height.
    pub fn parabola(&self, x: f64) -> (Jet, Jet) {
        let squared = self.along(x) * (self.exit * self.exit - 1.0) + 1.0;
        let inverse = squared.recip_sqrt();
        (squared * inverse, self.along(x) * inverse * self.exit)
    }

    /// Coordinates around the entry and around the exit, which are plain distances close to each.
    fn around_ends(&self, x: f64, y: f64) -> [[Jet; 2]; 2] {
        let [entry, exit] = self.clearances(x);
        let up = |level: f64| (Jet::y(y) * Jet::y(y) - level * level) * (0.5 / level);
        [[entry, up(1.0)], [exit, up(self.exit)]]
    }

    /// The corner term, corrected to the reservoir level on the upstream face.
    fn base(&self, x: f64, y: f64) -> Jet {
        let (upstream, bend) = self.corner(0.0, y);
        let along_face = Jet {
            dx: 0.0,
            laplacian: bend,
            ..upstream
        };
        let one = Jet::constant(1.0);
        self.corner(x, y).0 + (one - self.along(x)) * (one - along_face)
    }

    /// S = -Re(w₊ ln w₊ + w₋ ln w₋)/π with w± = L - x + i(y ± h), and ∂²S/∂y².
    ///
    /// S is harmonic and equals max(y, h) on the downstream face, kink included.
    fn corner(&self, x: f64, y: f64) -> (Jet, f64) {
        let across = (self.width - x).max(0.0);
        let (mut sum, mut bend) = (Jet::ZERO, 0.0);
        for up in [y + self.tailwater, y - self.tailwater] {
            let squared = (across * across + up * up).max(f64::MIN_POSITIVE);
            let (ln, angle) = (0.5 * squared.ln(), up.atan2(across));
            sum = sum
                + Jet {
                    value: up * angle - across * ln,
                    dx: ln + 1.0,
                    dy: angle,
                    laplacian: 0.0,
                };
            bend += across / squared;
        }
        (sum * PI.recip(), bend / PI)
    }
}
