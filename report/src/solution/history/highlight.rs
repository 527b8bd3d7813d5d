//! The one output time of a run whose pore pressures a report draws beside those of the end.

use analysis::Solution;
use fem3d::{Slice, UNIT_WEIGHT_OF_WATER};
use meshing::extent;
use scenarios::model::NamedBoundary;

use crate::exhibits::clock::Clock;
use crate::page::Xy;
use crate::page::number::{fixed, rounded, significant};

/// A level that falls by less than this share of the net head is not drawn down.
const LEAST_FALL: f64 = 0.1;

/// The worst time of a drawdown or, if there is none, the time when the soil holds most water.
pub struct Highlight {
    pub moment: Solution,
    drawdown: Option<Drawdown>,
}

struct Drawdown {
    boundary: String,
    /// Its highest level so far, and its level now.
    levels: [f64; 2],
    /// The most by which the pressure head in the soil under it passes that of still water.
    excess: f64,
    /// Where in the section.
    at: Xy,
}

impl Highlight {
    /// The one that matters more, of the best `so_far` and a new `moment` with its main `section`.
    pub fn choose(so_far: Option<Self>, moment: &Solution, section: &Slice) -> Option<Self> {
        let boundaries = moment.model.boundaries.iter();
        let drawdowns = boundaries.filter_map(|own| Drawdown::of(own, moment, section));
        let drawdown = drawdowns.max_by(|a, b| a.excess.total_cmp(&b.excess));
        let rank = |drawdown: Option<&Drawdown>, moment: &Solution| {
            (drawdown.map_or(0.0, |own| own.excess), moment.flow.stored())
        };
        let best = so_far
            .as_ref()
            .map_or((0.0, 0.0), |own| rank(own.drawdown.as_ref(), &own.moment));
        match rank(drawdown.as_ref(), moment) > best {
            true => Some(Self {
                moment: moment.clone(),
                drawdown,
            }),
            false => so_far,
        }
    }

    pub(super) fn is_drawdown(&self) -> bool {
        self.drawdown.is_some()
    }

    /// Why it was chosen.
    pub(super) fn reason(&self) -> &'static str {
        match self.drawdown {
            Some(_) => "when it lags most behind the drawdown",
            None => "when the soil holds most water",
        }
    }

    pub(super) fn drawdown_headline(&self, clock: Clock) -> Option<String> {
        let pressure = significant(UNIT_WEIGHT_OF_WATER * self.drawdown.as_ref()?.excess, 3);
        let time = clock.time(self.moment.flow.time());
        Some(format!(
            "The drawdown leaves up to {pressure} kPa of excess pore pressure, after {time}"
        ))
    }

    /// What that headline rests on.
    pub fn drawdown_sentence(&self) -> Option<String> {
        let Drawdown {
            boundary,
            levels,
            at,
            ..
        } = self.drawdown.as_ref()?;
        let ([highest, now], [x, y]) = (
            levels.map(|own| rounded(own, 2)),
            at.map(|own| fixed(own, 1)),
        );
        Some(format!(
            "By then “{boundary}” has fallen from {highest} to {now} m. The excess is over the pressure of \
             still water at that level, and is greatest at ({x}, {y}) in the soil under that boundary."
        ))
    }
}

impl Drawdown {
    fn of(
        boundary: &NamedBoundary,
        Solution { model, flow, .. }: &Solution,
        section: &Slice,
    ) -> Option<Self> {
        let (level, time) = (boundary.level()?, flow.time());
        let earlier = level.points().iter().filter(|own| own[0] < time);
        let (now, highest) = (
            level.at(time),
            earlier.fold(level.at(0.0), |most, own| most.max(own[1])),
        );
        let fall = highest - now;
        if fall <= LEAST_FALL * model.greatest_net_head() {
            return None;
        }
        let trace = section.trace(flow.mesh().surface(&boundary.name).ok()?);
        let [left, right] = extent(trace.iter().flatten().map(|own| own[0]));
        // An upright face has soil only beside it.
        let reach = (fall - (right - left)).max(0.0);
        let pressure_heads = section.pressure_heads();
        let under = pressure_heads
            .points()
            .filter(|([x, _], _)| (left - reach..=right + reach).contains(x));
        let excesses = under.map(|(at, head)| (at, head - (now - at[1]).max(0.0)));
        let (at, excess) = excesses.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (excess > 1e-3 * fall).then(|| Self {
            boundary: boundary.name.clone(),
            levels: [highest, now],
            excess,
            at,
        })
    }
}
