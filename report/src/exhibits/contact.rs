//! Head and gradient along the concrete.

use analysis::Solution;
use analysis::contact::{Contact, OtherConcrete, Peak, Unrolled};
use scenarios::{Criterion, Limit};

use crate::page::number::{fixed, optional, plain, significant};
use crate::page::{Axis, Color, Facts, Figure, Listing, Pen, Report};

const HEADS: &str = "Head along the unrolled contact, where it is wet. The path runs downstream \
    along the concrete, round any wall that stands across the flow, and on to the first drain.";
const GRADIENTS: &str = "Gradient along the unrolled contact: the head lost over the gauge, \
    plotted at the gauge's centre.";

/// The figures that an engineer checks.
pub fn facts(solution: &Solution, contact: &Contact) -> Facts {
    let up = solution.flow.mesh().up();
    let peak = |peak: Peak| {
        let [distance, elevation] = [peak.distance, peak.at[up as usize]].map(|m| fixed(m, 1));
        let gradient = significant(peak.gradient, 3);
        format!("{gradient} at {distance} m along the contact, {up:?} = {elevation} m")
    };
    let (measures, mut facts) = (contact.measures, Facts::new());
    if solution.model.wraparound.is_none() {
        facts.add("Concrete", &contact.name);
    }
    facts
        .add("Gauge length", format!("{} m", plain(contact.gauge)))
        .add("Contact gradient", optional(contact.contact_peak, peak))
        .add("Tip gradient", optional(contact.tip_peak, peak))
        .add("Exit gradient", three_digits(measures.exit_gradient))
        .add("Creep ratio (Bligh)", three_digits(measures.creep_ratio));
    if solution.length > 0.0 {
        let load = |kilo: f64, unit| match kilo.abs() < 1e4 {
            true => format!("{} k{unit}", significant(kilo, 4)),
            false => format!("{} M{unit}", significant(kilo / 1e3, 4)),
        };
        facts
            .add("Water force on the wraparound", load(measures.force, "N"))
            .add("Moment about its root", load(measures.root_moment, "N·m"))
            .add("Moment about its base", load(measures.base_moment, "N·m"));
    }
    facts
}

fn three_digits(value: Option<f64>) -> String {
    optional(value, |value| significant(value, 3))
}

/// The same for the concrete that stands apart; `None` if there is none.
pub fn others(contact: &Contact) -> Option<Listing> {
    let mut table = Listing::new([
        "Other concrete",
        "Contact gradient",
        "Tip gradient",
        "Exit gradient",
        "Creep ratio",
    ]);
    for own @ OtherConcrete { name, .. } in &contact.others {
        let figures = [
            own.contact_gradient,
            own.tip_gradient,
            own.exit_gradient,
            own.creep_ratio,
        ];
        table.row([name.clone()].into_iter().chain(figures.map(three_digits)));
    }
    (!table.is_empty()).then_some(table)
}

/// The contact's figures and charts, with each of `limits` along the part that it applies to.
pub fn add(report: &mut Report, solution: &Solution, contact: &Contact, limits: &[Limit]) {
    report.facts(&facts(solution, contact));
    if let Some(table) = others(contact) {
        report.table(
            &table,
            format!("The concrete that is not joined to the {}.", contact.name),
        );
    }
    let Some(paths) = &contact.unrolled else {
        return;
    };
    let mut figure = gradients(contact, paths);
    for limit in limits {
        for stretch in limited(paths, limit.criterion, contact.gauge) {
            figure.line(
                "Limit",
                stretch.map(|distance| [distance, limit.value]),
                Pen::LIMIT,
            );
        }
    }
    report
        .figure(&figure, GRADIENTS)
        .figure(&heads(solution, paths), HEADS);
}

fn limited(paths: &Unrolled, criterion: Criterion, gauge: f64) -> Vec<[f64; 2]> {
    match criterion {
        Criterion::ContactGradient => {
            let ([start, end], detours) = (paths.extent(), paths.detours());
            let ends = [&[start], detours.as_flattened(), &[end]].concat();
            ends.as_chunks().0.to_vec()
        }
        Criterion::TipGradient => {
            let under = meshing::extent(paths.under_walls.iter().map(|peak| peak.distance));
            let tips = paths
                .tips()
                .into_iter()
                .map(|[from, to]| [from - gauge, to + gauge]);
            tips.chain((under[0] < under[1]).then_some(under)).collect()
        }
        Criterion::ExitGradient => vec![[paths.exit() - gauge, paths.exit()]],
        _ => Vec::new(),
    }
}

/// Head at ground level, and at other levels over the wetted height.
fn heads(solution: &Solution, paths: &Unrolled) -> Figure {
    let mut figure = chart(paths, Axis::linear("Head (m)"));
    let (ground, [bottom, top]) = (paths.ground_level(), paths.levels());
    let rise = solution
        .model
        .net_head(solution.flow.time())
        .min(top - ground);
    figure.line(
        "Ground level",
        paths.heads(ground),
        Pen::solid(Color::series(0)),
    );
    let levels = [ground + rise / 3.0, ground + rise / 1.5, bottom].into_iter();
    for (index, level) in (1..).zip(levels).filter(|&(_, level)| level != ground) {
        let name = format!(
            "Near {:?} = {} m",
            solution.flow.mesh().up(),
            fixed(level, 1)
        );
        figure.line(&name, paths.heads(level), Pen::solid(Color::series(index)));
    }
    figure
}

/// The gradient at ground level and the largest at any level, with its peaks.
fn gradients(contact: &Contact, paths: &Unrolled) -> Figure {
    let mut figure = chart(paths, Axis::linear("Gradient").including(0.0));
    let (largest, ground) = (Pen::solid(Color::ORANGE), Pen::solid(Color::BLUE));
    figure
        .line("Largest over the wetted height", paths.envelope(), largest)
        .line("Ground level", paths.ground_gradients(), ground.width(1.1));
    if !paths.under_walls.is_empty() {
        let under = paths
            .under_walls
            .iter()
            .map(|peak| [peak.distance, peak.gradient]);
        figure.line("Under or over the wall", under, Pen::solid(Color::PURPLE));
    }
    for (place, peak) in [("wall", contact.contact_peak), ("tip", contact.tip_peak)] {
        if let Some(peak) = peak {
            let label = format!("{place} {}", significant(peak.gradient, 3));
            figure.marker("Peak", &label, [peak.distance, peak.gradient], Color::INK);
        }
    }
    figure
}

fn chart(paths: &Unrolled, quantity: Axis) -> Figure {
    let distance = Axis::linear("Distance along the contact (m)");
    let mut figure = Figure::chart(distance, quantity);
    for detour in paths.detours() {
        figure.stretch("Wall across the flow", detour, Color::SHADE);
    }
    for tip in paths.tips() {
        figure.stretch("Its tip", tip, Color::CONCRETE);
    }
    figure
}
