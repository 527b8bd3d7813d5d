//! The checks that an engineer signs: heave, erosion in a gap, piping, and lines of their own.
//!
//! ```
//! use scenarios::{Criterion, ModelFile, dam::Dam, input::Document};
//!
//! let settings = ["gap.width = 2 mm".parse()?, "gap.critical_shear = 5".parse()?];
//! let file = ModelFile::from_document(&Document::parse("dam.toml", Dam::STARTER)?, &settings)?;
//! let solution = analysis::solve(&file.model, &analysis::Options::unstated(0.5))?;
//!
//! let gap = solution.safety().gap.expect("the file asks for it");
//! assert_eq!(solution.value(Criterion::Gap), Some(5.0 / gap.shear));
//! println!("{:?}", solution.safety().heave);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod columns;
mod gap;
mod heave;
mod lines;
mod measure;
mod piping;

use scenarios::Criterion;
use serde::Serialize;

use crate::Solution;
use crate::landmarks::Landmarks;
pub use gap::GapErosion;
pub use heave::{Heave, Uplift};
pub use lines::LineReading;
pub use measure::{Judged, Measure, Verdict};
pub use piping::Sellmeijer;

/// What the checks find in one flow.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Safety {
    /// `None` if water leaves the ground upward nowhere.
    pub heave: Option<Heave>,
    /// If the model has a `[gap]`, and a way from a reservoir to an exit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap: Option<GapErosion>,
    /// If the model has a `[piping]`, and its length is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piping: Option<Sellmeijer>,
    /// One for each of the model's lines.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<LineReading>,
}

impl Safety {
    /// Why a criterion is [`Measure::Unreadable`], and the fix.
    pub fn why_unreadable(&self, criterion: Criterion) -> String {
        let unweighed = self.heave.as_ref().and_then(|own| own.unweighed.as_ref());
        match (criterion, unweighed) {
            (Criterion::Heave, Some(zone)) => return format!("zone \"{zone}\" could govern it; add `unit_weight` to its soil"),
            (Criterion::Heave, None) => "no soil has a `unit_weight`; add them",
            (Criterion::Gap, _) => "no way leads along the concrete from a reservoir to an exit; choose another criterion",
            (Criterion::Piping, _) => "the sand's size cannot be told from the model; add `length` and `thickness` to [piping]",
            (Criterion::GradientReduction, _) => "none of its gauges lies in wet soil; add a [[probe]] in wet soil on the spillway wall, at z = 0, or choose another criterion",
            _ => "none of its gauges lies in wet soil; choose another criterion, or a shorter gauge in [contact]",
        }
        .to_owned()
    }

    pub(crate) fn read(solution: &Solution) -> Self {
        let (model, flow) = (&solution.model, &solution.flow);
        let (checks, marks) = (&model.checks, || Landmarks::new(model, flow.time()));
        Self {
            heave: Heave::find(model, flow),
            gap: (checks.gap).and_then(|gap| GapErosion::read(gap, solution, &marks())),
            piping: (checks.piping.as_ref())
                .and_then(|own| Sellmeijer::read(own, model, flow, &marks())),
            lines: Vec::from_iter(
                checks
                    .lines
                    .iter()
                    .map(|line| LineReading::new(line, model, flow)),
            ),
        }
    }
}

/// An upright segment through `at`, from the `top` down to the `bottom`.
fn plumb_line(at: fem3d::Point, up: fem3d::Axis, [bottom, top]: [f64; 2]) -> [fem3d::Point; 2] {
    [top, bottom].map(|level| {
        let mut end = at;
        end[up as usize] = level;
        end
    })
}
