//! The report's drawings and charts.

use fem3d::Field;
use pinn2d::FlowNode;
use pipeline::pinn::{FiniteElements, PinnRun, Station};

use crate::page::number::significant;
use crate::page::{Axis, Color, Figure, Pen, Xy, rectangle};

pub const HEAD_DROPS: usize = 10;
pub const FLOW_CHANNELS: usize = 8;
const MOST_LOSS_POINTS: usize = 500;

const NETWORK: Pen = Pen::solid(Color::BLUE);

pub fn flow_net(run: &PinnRun) -> Figure {
    const GRID: usize = 80;
    let (reservoir, width, tailwater) = (run.dam.reservoir(), run.dam.width(), run.dam.tailwater());
    // Closer together towards the downstream face, where the lines turn.
    let xs: Vec<_> = (0..=GRID)
        .map(|i| width * (1.0 - (1.0 - i as f64 / GRID as f64).powi(2)))
        .collect();
    let net = run.solution.flow_net(&xs, GRID);
    let field = |value: fn(&FlowNode) -> f64| {
        Field::grid(GRID + 1, GRID + 1, |i, j| (net[i][j].at, value(&net[i][j])))
    };

    let mut figure = Figure::to_scale(
        Axis::linear("x (same unit as H)"),
        Axis::linear("y (same unit as H)"),
    );
    let margin = 0.12 * width.max(reservoir);
    figure.band(
        "Water",
        rectangle([-margin, 0.0], [0.0, reservoir]),
        Color::WATER,
    );
    figure.band(
        "Water",
        rectangle([width, 0.0], [width + margin, tailwater]),
        Color::WATER,
    );
    figure.polygon(
        "",
        rectangle([0.0, 0.0], [width, reservoir]),
        Color::soil(0),
    );
    let (heads, streams) = (field(|node| node.head), field(|node| node.stream));
    for drop in 1..HEAD_DROPS {
        let head = reservoir - (reservoir - tailwater) * drop as f64 / HEAD_DROPS as f64;
        for line in heads.contours(head) {
            figure.contour(
                "Equal head",
                &significant(head, 3),
                line,
                Pen::EQUIPOTENTIAL,
            );
        }
    }
    for channel in 1..FLOW_CHANNELS {
        for line in streams.contours(run.discharge * channel as f64 / FLOW_CHANNELS as f64) {
            figure.line("Flow line", line, Pen::FLOW_LINE);
        }
    }
    figure.line(
        "Free surface",
        net.iter().map(|column| column[GRID].at),
        Pen::PHREATIC_LINE,
    );
    figure.line(
        "Seepage face",
        [[width, tailwater], [width, run.exit_height]],
        Pen::SEEPAGE_FACE,
    );
    figure
}

pub fn surfaces(run: &PinnRun, elements: Option<&FiniteElements>) -> Figure {
    let mut figure = Figure::chart(
        Axis::linear("x (same unit as H)"),
        Axis::linear("Height (same unit as H)"),
    );
    figure.line(
        "Exact",
        along(run, |station| station.exact),
        Pen::solid(Color::INK).width(1.2),
    );
    figure.line(
        "Dupuit",
        along(run, |station| station.dupuit),
        Pen::solid(Color::GREY).dashed(),
    );
    if let Some(elements) = elements {
        let points = run
            .surface
            .iter()
            .zip(&elements.heights)
            .map(|(station, &y)| [station.x, y]);
        figure.line(
            "Finite elements",
            points,
            Pen::solid(Color::ORANGE).dashed(),
        );
    }
    figure.dots("PINN", along(run, |station| station.y), Color::BLUE);
    figure
}

pub fn errors(run: &PinnRun, elements: Option<&FiniteElements>) -> Figure {
    // At x = 0 several methods are exact by construction, which a logarithmic axis cannot show.
    let errors = |heights: &[f64]| -> Vec<Xy> {
        let stations = run.surface.iter().zip(heights).skip(1);
        stations
            .map(|(station, y)| [station.x, (y - station.exact).abs() / run.dam.reservoir()])
            .collect()
    };
    let of =
        |height: fn(&Station) -> f64| errors(&run.surface.iter().map(height).collect::<Vec<_>>());
    let mut figure = Figure::chart(
        Axis::linear("x (same unit as H)").including(0.0),
        Axis::log("|Error in height| / H"),
    );
    figure.line(
        "Dupuit",
        of(|station| station.dupuit),
        Pen::solid(Color::GREY).dashed(),
    );
    if let Some(elements) = elements {
        figure.line(
            "Finite elements",
            errors(&elements.heights),
            Pen::solid(Color::ORANGE),
        );
    }
    figure.line("PINN", of(|station| station.y), NETWORK);
    figure
}

pub fn losses(run: &PinnRun) -> Figure {
    let losses = &run.solution.training().losses;
    let stride = losses.len().div_ceil(MOST_LOSS_POINTS).max(1);
    let means = losses.chunks(stride).enumerate().map(|(index, chunk)| {
        [
            (index * stride + chunk.len()) as f64,
            chunk.iter().sum::<f64>() / chunk.len() as f64,
        ]
    });
    let mut figure = Figure::chart(Axis::linear("Iteration").including(0.0), Axis::log("Loss"));
    figure
        .line("Loss", means, NETWORK)
        .horizontal("Limit", run.check.limits.loss, Pen::LIMIT);
    figure
}

fn along(run: &PinnRun, height: fn(&Station) -> f64) -> impl Iterator<Item = Xy> {
    run.surface
        .iter()
        .map(move |station| [station.x, height(station)])
}
