//! Priors against posteriors, and each instrument against the model.

use analysis::calibrate::{Comparison, Parameter, Status, Verdict};
use meshing::extent;
use scenarios::readings::{Clock, Instrument};
use scenarios::uncertain::Input;
use tables::{DateTime, Times};

use super::Account;
use super::text::unit;
use crate::exhibits::clock::DAY;
use crate::page::{Axis, Color, Figure, Pen, Xy};

/// A record of more days than this is drawn against years.
const LONG: f64 = 900.0;
/// A chart draws about this many of an instrument's readings at most.
const MOST_DRAWN: usize = 1200;

/// Both densities, each as high as the other, for the variable with this `mean` and `sd`.
pub(super) fn belief(input: &Input, fitted: &Parameter, [mean, sd]: [f64; 2]) -> Figure {
    let across = match input.law.is_logarithmic() {
        true => Axis::log(&fitted.path),
        false => Axis::linear(&fitted.path),
    };
    let bell = |mean: f64, sd: f64| {
        let steps = (-35..=35).map(|step| f64::from(step) / 10.0);
        let points = steps.map(|step| {
            let (z, law) = (mean + sd * step, input.law);
            let stretch = law.slope(z) / if law.is_logarithmic() { law.at(z) } else { 1.0 };
            [
                law.at(z),
                (-0.5 * step * step).exp() / stretch.max(f64::MIN_POSITIVE),
            ]
        });
        let highest = points.clone().map(|[_, own]| own).fold(0.0, f64::max);
        Vec::from_iter(points.map(|[value, density]| [value, density / highest]))
    };
    let mut figure = Figure::chart(across, Axis::linear("Relative density").including(0.0));
    figure
        .stretch("95% interval", [fitted.low, fitted.high], Color::WATER)
        .line("Prior", bell(0.0, 1.0), Pen::solid(Color::GREY).dashed())
        .line("Posterior", bell(mean, sd), Pen::solid(Color::BLUE));
    figure
}

/// Where each row lies along a chart of time.
pub(super) struct Timeline {
    label: String,
    places: Vec<f64>,
}

impl Timeline {
    pub fn new(clock: &Clock) -> Self {
        let days = Vec::from_iter(clock.times.iter().map(|time| (time - clock.times[0]) / DAY));
        let year = |date: &DateTime| {
            f64::from(date.year())
                + f64::from(date.day_of_year() - 1) / f64::from(date.days_in_year())
        };
        let (label, places) = match clock.written() {
            Times::Dates(dates) if days[days.len() - 1] > LONG => {
                ("Year".to_owned(), dates.iter().map(year).collect())
            }
            Times::Dates(_) => (format!("Days since {}", clock.label(0)), days),
            Times::Elapsed(times) => (
                format!("Time ({})", clock.unit().unwrap_or("s")),
                times.clone(),
            ),
        };
        Self { label, places }
    }

    /// The recorded levels.
    pub fn levels(&self, account: Account) -> Figure {
        let mut figure = Figure::chart(Axis::linear(&self.label), Axis::linear("Water level (m)"));
        for (index, level) in account.readings.levels.iter().enumerate() {
            let points = (self.places.iter().zip(&level.by_row)).map(|(&at, &own)| [at, own]);
            let points = points.step_by(self.places.len().div_ceil(MOST_DRAWN));
            figure.line(&level.name, points, Pen::solid(Color::series(index)));
        }
        figure
    }
}

/// One instrument's charts.
pub(super) struct Charts<'a> {
    account: Account<'a>,
    timeline: &'a Timeline,
    verdict: &'a Verdict,
    drawn: Vec<&'a Comparison>,
    quantity: &'static str,
    unit: &'a str,
    size: f64,
}

impl<'a> Charts<'a> {
    pub fn new(
        account: Account<'a>,
        timeline: &'a Timeline,
        (instrument, verdict): (&'a Instrument, &'a Verdict),
    ) -> Self {
        let (unit, size) = unit(account.file, instrument);
        let stride = verdict.comparisons.len().div_ceil(MOST_DRAWN);
        // A slip of the pen would flatten the rest of a chart.
        let drawn = (verdict.comparisons.iter().enumerate())
            .filter(|(index, own)| index % stride == 0 || Some(own.row) == verdict.since_row)
            .filter_map(|(_, own)| (own.status != Status::SetAside).then_some(own));
        Self {
            quantity: if instrument.is_weir() { "Flow" } else { "Head" },
            drawn: drawn.collect(),
            account,
            timeline,
            verdict,
            unit,
            size,
        }
    }

    pub fn over_time(&self) -> Figure {
        let mut figure = self.against_time(self.quantity, |_| 0.0);
        let computed = self
            .drawn
            .iter()
            .map(|own| [self.time(own), own.computed / self.size]);
        figure.line("Computed", computed, Pen::solid(Color::INK).width(1.0));
        figure
    }

    pub fn residuals(&self) -> Figure {
        let mut figure = self.against_time("Measured less computed", |own| own.computed);
        figure.horizontal("", 0.0, Pen::thin(Color::INK));
        figure
    }

    /// Against the level that moves most. In a transient run, the line's loops are the lag.
    pub fn against_level(&self) -> Option<Figure> {
        let levels = self.account.readings.levels.iter().map(|level| {
            let [low, high] = extent(level.by_row.iter().copied());
            (high - low, level)
        });
        let (_, level) = (levels.filter(|own| own.0 > 0.0)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let across = Axis::linear(format!("{} (m)", level.name));
        let mut figure = Figure::chart(across, self.axis(self.quantity));
        let place = |own: &Comparison| level.by_row[own.row];
        self.add_readings(&mut figure, place, |_| 0.0);
        let computed = self
            .drawn
            .iter()
            .map(|own| [place(own), own.computed / self.size]);
        let mut computed: Vec<Xy> = computed.collect();
        if self.account.file.model.transient.is_none() {
            computed.sort_by(|a, b| a[0].total_cmp(&b[0]));
        }
        figure.line("Computed", computed, Pen::solid(Color::INK).width(1.0));
        Some(figure)
    }

    /// The band and the readings, less a `base`.
    fn against_time(&self, quantity: &str, base: impl Fn(&Comparison) -> f64) -> Figure {
        let places = &self.timeline.places;
        let mut figure = Figure::chart(Axis::linear(&self.timeline.label), self.axis(quantity));
        if let Some(&from) = self
            .account
            .calibration
            .until
            .and_then(|rows| places.get(rows))
        {
            figure.stretch("Judged", [from, places[places.len() - 1]], Color::SHADE);
        }
        let edge = |side: usize| {
            let point =
                |own: &Comparison| [self.time(own), (own.band[side] - base(own)) / self.size];
            Vec::from_iter(self.drawn.iter().map(|own| point(own)))
        };
        figure.band(
            "95% band",
            edge(0).into_iter().chain(edge(1).into_iter().rev()),
            Color::WATER,
        );
        self.add_readings(&mut figure, |own| self.time(own), &base);
        if let Some(row) = self.verdict.since_row {
            figure.vertical("", places[row], Pen::LIMIT);
        }
        figure
    }

    fn add_readings(
        &self,
        figure: &mut Figure,
        place: impl Fn(&Comparison) -> f64,
        base: impl Fn(&Comparison) -> f64,
    ) {
        for (name, color, is_flagged) in [
            ("Measured", Color::BLUE, false),
            ("Flagged", Color::RED, true),
        ] {
            let own = self
                .drawn
                .iter()
                .filter(|own| (own.status == Status::Flagged) == is_flagged);
            let points =
                own.filter_map(|own| Some([place(own), (own.measured? - base(own)) / self.size]));
            let points: Vec<Xy> = points.collect();
            if !points.is_empty() {
                figure.dots(name, points, color);
            }
        }
    }

    fn time(&self, comparison: &Comparison) -> f64 {
        self.timeline.places[comparison.row]
    }

    fn axis(&self, quantity: &str) -> Axis {
        Axis::linear(format!("{quantity} ({})", self.unit))
    }
}
