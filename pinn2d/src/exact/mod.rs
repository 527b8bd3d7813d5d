//! Polubarinova-Kochina's exact solution, and Dupuit's parabola. They score; they never train.

mod integral;

use integral::{Blend, Integral, ln_sum};

use crate::RectangularDam;
use crate::roots::rising_root;

/// The exact free surface of a rectangular dam, from the hodograph method.
///
/// ```
/// use pinn2d::{ExactSolution, RectangularDam};
///
/// let exact = ExactSolution::new(&RectangularDam::new(1.0, 1.0, 0.0)?);
/// assert!((exact.exit_height() - 0.3682383).abs() < 1e-7);
/// assert_eq!(exact.discharge(), 0.5);
/// # Ok::<(), pinn2d::DamError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ExactSolution {
    dam: RectangularDam,
    gaps: Gaps,
    /// ln C, for H = 1.
    ln_scale: f64,
}

impl ExactSolution {
    /// Finds the conformal map's two parameters from L/H and h/H.
    pub fn new(dam: &RectangularDam) -> Self {
        let (width, tailwater) = (dam.scaled().width(), dam.scaled().tailwater());
        let mut depth = 0.0;
        let mut gaps_at = |length| {
            if tailwater == 0.0 {
                return Gaps::new(length, f64::NEG_INFINITY);
            }
            depth = rising_root(depth, |depth| {
                let gaps = Gaps::new(length, depth);
                gaps.ln_tailwater() - gaps.ln_reservoir() - tailwater.ln()
            });
            Gaps::new(length, depth)
        };
        let length = rising_root(0.0, |length| {
            let gaps = gaps_at(length);
            gaps.ln_width() - gaps.ln_reservoir() - width.ln()
        });
        let gaps = gaps_at(length);
        Self {
            dam: *dam,
            gaps,
            ln_scale: -gaps.ln_reservoir(),
        }
    }

    /// The height at which the free surface meets the downstream face.
    pub fn exit_height(&self) -> f64 {
        self.dam.tailwater() + self.length(self.gaps.ln_seepage_face())
    }

    /// The discharge per unit of conductivity, (H² - h²)/2L, which Charny proved exact.
    pub fn discharge(&self) -> f64 {
        let (upper, lower) = (self.dam.reservoir(), self.dam.tailwater());
        (upper - lower) / self.dam.width() * (upper + lower) / 2.0
    }

    /// The height of the free surface at `x`, which is clamped to the dam.
    pub fn surface(&self, x: f64) -> f64 {
        let from_face = self.dam.width() - x;
        if x <= 1e-9 * self.dam.width() {
            return self.dam.reservoir();
        }
        if from_face <= 0.0 {
            return self.exit_height();
        }
        let run = self.gaps.along_surface(Blend::COSINE);
        let [mut low, mut high] = run.support();
        for _ in 0..56 {
            let middle = 0.5 * (low + high);
            if self.length(run.ln_up_to(middle)) < from_face {
                low = middle;
            } else {
                high = middle;
            }
        }
        self.exit_height() + self.length(self.gaps.along_surface(Blend::SINE).ln_up_to(high))
    }

    /// The height at `x` of Dupuit's parabola, which ignores the seepage face.
    pub fn dupuit_surface(&self, x: f64) -> f64 {
        let along = (x / self.dam.width()).clamp(0.0, 1.0);
        let tailwater = self.dam.scaled().tailwater();
        self.dam.reservoir() * (1.0 - along * (1.0 - tailwater * tailwater)).sqrt()
    }

    fn length(&self, ln_integral: f64) -> f64 {
        self.dam.reservoir() * (self.ln_scale + ln_integral).exp()
    }
}

/// The map's parameters 0 ≤ α < β < 1, as logarithms of the gaps between them.
///
/// Each method gives the logarithm of a length divided by the map's scale C.
#[derive(Clone, Copy, Debug)]
struct Gaps {
    alpha: f64,
    beta: f64,
    between: f64,
    above_alpha: f64,
    above_beta: f64,
}

impl Gaps {
    /// From ln((β - α)/(1 - β)), which grows with L, and ln(α/(1 - α)), which grows with h.
    fn new(length: f64, depth: f64) -> Self {
        let (alpha, above_alpha) = (-ln_sum(0.0, -depth), -ln_sum(0.0, depth));
        let between = above_alpha - ln_sum(0.0, -length);
        let above_beta = above_alpha - ln_sum(0.0, length);
        Self {
            alpha,
            beta: ln_sum(alpha, between),
            between,
            above_alpha,
            above_beta,
        }
    }

    fn ln_width(&self) -> f64 {
        let complement = Blend(self.above_beta, self.above_alpha);
        Integral {
            complement,
            above: vec![],
            below: vec![complement],
        }
        .ln_whole()
    }

    fn ln_reservoir(&self) -> f64 {
        let complement = Blend(f64::NEG_INFINITY, self.above_beta);
        let below = vec![Blend(self.above_alpha, self.between)];
        Integral {
            complement,
            above: vec![],
            below,
        }
        .ln_whole()
    }

    fn ln_tailwater(&self) -> f64 {
        let complement = Blend(self.above_alpha, 0.0);
        let below = vec![complement, Blend(self.between, self.beta)];
        0.5 * self.alpha
            + Integral {
                complement,
                above: vec![Blend::SINE],
                below,
            }
            .ln_whole()
    }

    fn ln_seepage_face(&self) -> f64 {
        let above = vec![Blend::SINE, Blend::COSINE];
        let below = vec![Blend(self.alpha, 0.0), Blend(self.beta, 0.0)];
        Integral {
            complement: Blend::SINE,
            above,
            below,
        }
        .ln_whole()
    }

    /// The distance from the exit point: across for the complement cos²t, and up for sin²t.
    fn along_surface(&self, complement: Blend) -> Integral {
        let below = vec![Blend(self.above_alpha, 0.0), Blend(self.above_beta, 0.0)];
        Integral {
            complement,
            above: vec![Blend::SINE],
            below,
        }
    }
}
