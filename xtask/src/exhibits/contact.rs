//! Head and gradient along the concrete.

use report::page::number::{fixed, optional, plain, significant};
use report::page::{Axis, Color, Facts, Figure, Pen};
use scenarios::contact::{Contact, Peak};
use scenarios::dam::Dam;

pub const HEADS: &str = "Head along the unrolled contact, where it is wet. The path runs down the \
    spillway wall, out along the wraparound, round its tip, back, and on to the drain.";
pub const GRADIENTS: &str = "Gradient along the unrolled contact: the head lost over the gauge, \
    plotted at the gauge's centre.";

/// The figures that an engineer checks.
pub fn facts(contact: &Contact) -> Facts {
    let peak = |peak: Peak| {
        let [distance, elevation] = [peak.distance, peak.elevation].map(|m| fixed(m, 1));
        let gradient = significant(peak.gradient, 3);
        format!("{gradient} at {distance} m along the contact, Y = {elevation} m")
    };
    let three = |value| significant(value, 3);
    let measures = contact.measures;
    let mut facts = Facts::new();
    facts
        .add("Gauge length", format!("{} m", plain(contact.gauge)))
        .add("Contact gradient", optional(contact.contact_peak, peak))
        .add("Tip gradient", optional(contact.tip_peak, peak))
        .add("Exit gradient", optional(measures.exit_gradient, three))
        .add("Creep ratio (Bligh)", optional(measures.creep_ratio, three));
    if contact.wraparound().is_some() {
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

/// Head at ground level, and at other levels over the wetted height.
pub fn heads(dam: &Dam, contact: &Contact) -> Figure {
    let mut figure = chart(contact, "Head (m)");
    let mut levels = vec![0.0, dam.reservoir_level / 3.0, dam.reservoir_level / 1.5];
    levels.extend(dam.foundation.as_ref().map(|_| dam.bedrock()));
    for (index, level) in levels.into_iter().enumerate() {
        let name = match index {
            0 => "Ground level".to_owned(),
            3 => "Bedrock".to_owned(),
            _ => format!("Near Y = {} m", significant(level, 2)),
        };
        figure.line(
            &name,
            contact.heads(level),
            Pen::solid(Color::series(index)),
        );
    }
    figure
}

/// The gradient at ground level and the largest at any level, with its peaks.
pub fn gradients(contact: &Contact) -> Figure {
    let mut figure = chart(contact, "Gradient");
    let (largest, ground) = (Pen::solid(Color::ORANGE), Pen::solid(Color::BLUE));
    figure
        .line(
            "Largest over the wetted height",
            contact.envelope(),
            largest,
        )
        .line("Ground level", contact.gradients(0.0), ground.width(1.1));
    if !contact.under_base().is_empty() {
        let peaks = contact.under_base().iter();
        let under = peaks.map(|peak| [peak.distance, peak.gradient]);
        figure.line(
            "Under the wraparound's base",
            under,
            Pen::solid(Color::PURPLE),
        );
    }
    for (place, peak) in [("wall", contact.contact_peak), ("tip", contact.tip_peak)] {
        if let Some(peak) = peak {
            let label = format!("{place} {}", significant(peak.gradient, 3));
            figure.marker("Peak", &label, [peak.distance, peak.gradient], Color::INK);
        }
    }
    figure
}

fn chart(contact: &Contact, quantity: &str) -> Figure {
    let distance = Axis::linear("Distance along the contact (m)");
    let mut figure = Figure::chart(distance, Axis::linear(quantity).including(0.0));
    if let Some([root, near_tip, far_tip, back]) = contact.wraparound() {
        figure.stretch("Wraparound", [root, back], Color::SHADE);
        figure.stretch("Its tip", [near_tip, far_tip], Color::CONCRETE);
    }
    figure
}
