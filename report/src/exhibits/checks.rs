//! Heave, gap erosion, piping and the user's lines, and how they stand against the limits.

use analysis::Solution;
use analysis::checks::{GapErosion, Heave, LineReading, Sellmeijer, Uplift, Verdict};
use fem3d::{Station, UNIT_WEIGHT_OF_WATER};
use scenarios::{Criterion, Limit};
use tables::{Column, Table};

use super::clock::Clock;
use super::flow_unit;
use crate::page::number::{fixed, optional, percent, plain, significant};
use crate::page::{Axis, Color, Facts, Figure, Listing, Pen, Report};

const HEAVE: &str = "Heave is sought wherever water leaves the ground upward, other than into a drain, in every \
    column of soil at least one gauge deep. Its factor is the column's submerged weight over the excess pressure at its base.";
const GAP: &str = "The gap is upright and open from the reservoir to the exit, and its shear is \
    γw W (H1² − H2²) / 2L (H1 + H2 + W). Counting the way round a wraparound in L assumes that the gap follows the \
    concrete. That step is seepwrap's own, and is not in the published method.";
const PIPING: &str = "Piping is by the rule of Sellmeijer et al. (2011), for a uniform sand under a level roof, with water at 10 °C \
    and a long, straight exit. At a point exit, such as a wall's corner, tests failed at about half the head. It takes no credit for a cutoff.";

/// A criterion's name, to start a sentence or a cell.
pub fn title(criterion: Criterion) -> &'static str {
    match criterion {
        Criterion::GradientReduction => "Gradient reduction",
        Criterion::ContactGradient => "Contact gradient",
        Criterion::TipGradient => "Tip gradient",
        Criterion::ExitGradient => "Exit gradient",
        Criterion::CreepRatio => "Creep ratio (Bligh)",
        Criterion::Heave => "Factor against heave",
        Criterion::Gap => "Factor against gap erosion",
        Criterion::Piping => "Factor against piping",
        Criterion::Discharge => "Discharge",
    }
}

/// A limit, as in `at least 1.5`.
pub fn bound(limit: Limit) -> String {
    let side = if limit.criterion.is_minimum() {
        "at least"
    } else {
        "at most"
    };
    format!("{side} {}", plain(limit.value))
}

/// Each limit, and whether it is met; `None` if there are none.
pub fn verdicts(solution: &Solution, limits: &[Limit]) -> Option<Listing> {
    let mut table = Listing::new(["Criterion", "Limit", "Value", "Margin", ""]);
    for (&limit, verdict) in limits.iter().zip(solution.judged(limits).checks) {
        let Verdict {
            value,
            margin,
            met,
            time,
            ..
        } = verdict;
        let when = after(solution, time);
        let closest = time.map_or("", |_| ", most narrowly");
        let remark = match (met, value) {
            (None, _) => format!(
                "cannot be read, since {}",
                solution.safety().why_unreadable(limit.criterion)
            ),
            (Some(true), None) => "nothing to limit".to_owned(),
            (Some(true), _) => format!("met{closest}{when}"),
            (Some(false), _) => format!("fails{}{when}", time.map_or("", |_| " worst")),
        };
        table.row([
            title(limit.criterion),
            &bound(limit),
            &optional(value, |value| significant(value, 3)),
            &optional(margin, |margin| percent(margin, 1)),
            &remark,
        ]);
    }
    (!table.is_empty()).then_some(table)
}

/// The worst upward gradient and its place, as a sentence.
pub fn heave_sentence(solution: &Solution) -> String {
    let Some((heave, when)) = worst_heave(solution) else {
        return "No water leaves the ground upward, other than into a drain.".to_owned();
    };
    let factor = heave
        .factor
        .map_or_default(|own| format!(", with a factor of {} against heave", significant(own, 3)));
    format!(
        "The worst upward gradient is {}, at {}{when}{factor}.",
        significant(heave.gradient, 3),
        place(solution, heave)
    )
}

fn worst_heave(solution: &Solution) -> Option<(&Heave, String)> {
    let (heave, time) = solution.worst_heave()?;
    Some((heave, after(solution, time)))
}

fn after(solution: &Solution, time: Option<f64>) -> String {
    (Clock::of(&solution.model).zip(time))
        .map_or_default(|(clock, time)| format!(" after {}", clock.time(time)))
}

fn place(solution: &Solution, heave: &Uplift) -> String {
    let axes = if solution.model.is_plane() { 2 } else { 3 };
    let at = [heave.x, heave.y, heave.z].map(|own| fixed(own, 1));
    format!("({})", at[..axes].join(", "))
}

/// What each check finds. In a transient run, heave is at its worst output time, and the rest at the end.
pub fn facts(solution: &Solution) -> Facts {
    let (safety, asked, mut facts) = (solution.safety(), &solution.model.checks, Facts::new());
    let three = |value| significant(value, 3);
    let unreadable =
        |criterion| format!("cannot be read, since {}", safety.why_unreadable(criterion));
    let column = |own: &Uplift| {
        format!(
            "{} over {} m, under {}",
            three(own.gradient),
            three(own.depth),
            place(solution, own)
        )
    };
    if let Some((heave, when)) = worst_heave(solution) {
        facts.add("Upward gradient", column(heave) + &when);
        if three(heave.largest_gradient) != three(heave.gradient) {
            facts.add(
                "In heavier soil",
                format!("up to {}", three(heave.largest_gradient)),
            );
        }
        facts.add(
            title(Criterion::Heave),
            match (heave.factor, &heave.unweighed) {
                (Some(factor), _) => three(factor),
                (None, Some(zone)) => format!("needs the unit_weight of zone \"{zone}\""),
                (None, None) => "needs the soils' unit_weight".to_owned(),
            },
        );
        for (zone, own) in heave
            .blankets
            .iter()
            .filter(|(_, own)| **own != heave.worst)
        {
            let factor = own
                .factor
                .map_or_default(|own| format!(", with a factor of {}", three(own)));
            facts.add(
                format!("Uplift under “{zone}”"),
                format!("a gradient of {}{factor}", column(own)),
            );
        }
    } else {
        facts.add(
            "Upward gradient",
            "none: no water leaves the ground upward, other than into a drain",
        );
    }
    if let Some(GapErosion {
        shear,
        factor,
        critical_width,
        length,
        depths,
    }) = safety.gap
    {
        let [upstream, downstream] = depths.map(plain);
        let width = critical_width.map_or("none: no gap erodes".to_owned(), |own| {
            format!("{} mm", three(1000.0 * own))
        });
        facts
            .add(
                "Shear in the gap",
                format!(
                    "{} Pa, over {} m between water {upstream} and {downstream} m deep",
                    three(shear),
                    three(length)
                ),
            )
            .add(title(Criterion::Gap), optional(factor, three))
            .add("Critical width", width);
    } else if asked.gap.is_some() {
        facts.add(title(Criterion::Gap), unreadable(Criterion::Gap));
    }
    if let Some(Sellmeijer {
        critical_head,
        factor,
        length,
        thickness,
        in_range,
    }) = safety.piping
    {
        let [head, length, thickness] = [critical_head, length, thickness].map(three);
        let [finest, coarsest] =
            [Sellmeijer::FITTED.start(), Sellmeijer::FITTED.end()].map(|own| plain(1000.0 * own));
        let caution = (!in_range).then(|| {
            format!(", but the rule was fitted only for d70 from {finest} to {coarsest} mm")
        });
        facts
            .add(
                "Critical head for piping",
                format!("{head} m, for sand {thickness} m thick and {length} m long"),
            )
            .add(
                title(Criterion::Piping),
                optional(factor, three) + &caution.unwrap_or_default(),
            );
    } else if asked.piping.is_some() {
        facts.add(title(Criterion::Piping), unreadable(Criterion::Piping));
    }
    facts
}

/// The flow across each line and the force on it; `None` if there are no lines.
pub fn lines(solution: &Solution) -> Option<Listing> {
    let unit = flow_unit(&solution.flow);
    let header = [
        format!("Flow across ({unit})"),
        format!("Force ({})", unit.replace("m³/s", "kN")),
    ];
    let mut table = Listing::new(["Line", &header[0], &header[1], ""]);
    for line in &solution.safety().lines {
        let [flow, force] =
            [line.flow, line.force].map(|own| optional(own, |own| significant(own, 4)));
        table.row([
            line.name.as_str(),
            &flow,
            &force,
            line.force.map_or("meets no soil", |_| ""),
        ]);
    }
    (!table.is_empty()).then_some(table)
}

/// The findings with their methods, and each line's profile.
pub fn add(report: &mut Report, solution: &Solution) {
    let asked = &solution.model.checks;
    let methods = [
        Some(HEAVE),
        asked.gap.map(|_| GAP),
        asked.piping.as_ref().map(|_| PIPING),
    ];
    report
        .facts(&facts(solution))
        .list(methods.into_iter().flatten());
    let Some(table) = lines(solution) else { return };
    let caption = "Flow counts from a line's left to its right. The force is the pore pressure summed over it, with none for suction.";
    let drawn = solution
        .safety()
        .lines
        .iter()
        .filter(|line| !line.profile.is_empty());
    report
        .table(&table, caption)
        .figures(drawn.map(|line| profile(solution, line)));
}

fn pressure_head(solution: &Solution, station: &Station) -> f64 {
    station.head - station.at[solution.flow.mesh().up() as usize]
}

fn profile(solution: &Solution, line: &LineReading) -> (Figure, String) {
    let mut figure = Figure::chart(
        Axis::linear("Distance (m)").including(0.0),
        Axis::linear("Pore pressure (kPa)").including(0.0),
    );
    for part in &line.profile {
        let points = part.iter().map(|own| {
            [
                own.distance,
                UNIT_WEIGHT_OF_WATER * pressure_head(solution, own),
            ]
        });
        figure.line("", points, Pen::solid(Color::series(0)));
    }
    let middle = if solution.model.is_plane() {
        ""
    } else {
        ", half-way across"
    };
    (
        figure,
        format!("Along “{}” from its first point{middle}.", line.name),
    )
}

/// Every line's profile, for `lines.csv`.
pub fn profiles(solution: &Solution) -> Table {
    let lines = solution.safety().lines.iter();
    let rows = Vec::from_iter(lines.flat_map(|line| {
        line.profile
            .iter()
            .flatten()
            .map(|station| (&line.name, station))
    }));
    let column = |read: &dyn Fn(&Station) -> f64| {
        Column::numbers(rows.iter().map(|(_, station)| read(station)))
    };
    Table::new()
        .with("line", Column::texts(rows.iter().map(|(name, _)| name)))
        .with("distance", column(&|own| own.distance))
        .with("x", column(&|own| own.at[0]))
        .with("y", column(&|own| own.at[1]))
        .with("z", column(&|own| own.at[2]))
        .with("head", column(&|own| own.head))
        .with("pressure_head", column(&|own| pressure_head(solution, own)))
        .with(
            "pore_pressure",
            column(&|own| UNIT_WEIGHT_OF_WATER * pressure_head(solution, own)),
        )
}
