//! The model file that a dam file stands for.

mod soil;
mod syntax;

use fem3d::{Boundary, Series, Start};

use crate::input::{InputError, Transient, exactly as number};
use crate::model::{Line, Model, NamedBoundary, Probe, SafetyChecks, Zone};
use crate::{Limit, LoadCase, ModelFile};
use soil::soil;
use syntax::{as_given, entries, inline, list, quoted, rows, table, unquoted};

type Entries = syntax::Entries<'static>;

/// The tables that mean the same in a model file, and those whose keys are the dam file's own paths.
const COPIED: [&str; 2] = ["project", "report"];
const LEFT_OUT: [&str; 2] = ["uncertain", "readings"];

/// A table of a file, or a list of tables whose first key is their name.
enum Block {
    One(Entries),
    List(Vec<Entries>),
}

impl ModelFile {
    /// The text of a model file that gives the same results as this dam file.
    pub fn expansion(&self) -> Result<String, InputError> {
        if self.dam().is_none() {
            let problem = "this is a model file already; only a dam file can be expanded";
            return Err(self.document().place().error(problem));
        }
        let (blocks, base) = (blocks(&self.model), &self.load_cases[0]);
        let mut text = String::from(
            "# The model that a dam file stands for. x runs downstream, y up, and z along the axis from\n\
             # the spillway wall. An overlay replaces the soil under it, and that of earlier overlays.\n",
        );
        if !differences(&self.model.steady(), &base.model).is_empty() {
            text += "# `design` takes the levels at time 0, which are not those of the dam file's [dam].\n";
        }
        let root = self.document().top();
        for name in LEFT_OUT.into_iter().filter(|name| root.get(name).is_some()) {
            text += &format!("# [{name}] is left out. Write it again with this file's names.\n");
        }
        for (name, block) in &blocks {
            match block {
                Block::One(entries) if entries.is_empty() => {}
                Block::One(entries) => text += &table(&format!("[{name}]"), entries),
                Block::List(all) => {
                    text.extend(all.iter().map(|own| table(&format!("[[{name}]]"), own)))
                }
            }
        }
        // [transient] is the last table so far.
        let date = (root.get("transient")).and_then(|own| {
            own.entries()
                .find(|(key, _)| key.eq_ignore_ascii_case("date"))
        });
        text.extend(date.map(|(_, date)| format!("date = {}\n", as_given(&date))));
        text.extend(
            COPIED
                .iter()
                .filter_map(|name| Some(table(&format!("[{name}]"), &entries(&root.get(name)?)))),
        );
        if !base.limits.is_empty() {
            text += &table("[criteria]", &limits(&base.limits));
        }
        text.extend(self.load_cases[1..].iter().map(|case| self.load_case(case)));
        Ok(text)
    }

    fn load_case(&self, case: &LoadCase) -> String {
        let changes = differences(
            &self.model.steady(),
            case.unclogged.as_ref().unwrap_or(&case.model),
        );
        let mut own_limits = case.limits.clone();
        own_limits.retain(|limit| !self.load_cases[0].limits.contains(limit));
        let mut entries = vec![("name", quoted(&case.name))];
        entries.extend(
            case.unclogged
                .as_ref()
                .map(|_| ("drain_blocked", "true".into())),
        );
        entries
            .extend((!own_limits.is_empty()).then(|| ("criteria", inline(&limits(&own_limits)))));
        let mut text = table("[[load_case]]", &entries);
        text.extend(
            changes
                .iter()
                .map(|(path, value)| format!("set.{} = {value}\n", quoted(path))),
        );
        if case.doubtful_drains.is_empty() {
            return text;
        }
        format!(
            "\n# This case blocks the drain. Before you use it, give drain = true or drain = false to \"{}\".{}\n",
            case.doubtful_drains.join("\" and \""),
            text.trim_end().replace('\n', "\n# ")
        )
    }
}

/// The paths and values that turn one dam's model into another's.
fn differences(from: &Model, to: &Model) -> Vec<(String, String)> {
    let keys = |entries: &Entries| Vec::from_iter(entries.iter().map(|entry| entry.0));
    let mut changes = Vec::new();
    for ((name, old), (_, new)) in blocks(from).into_iter().zip(blocks(to)) {
        let mut compare = |start: &str, old: &Entries, new: Entries| {
            let changed = new.into_iter().filter(|entry| !old.contains(entry));
            changes.extend(changed.map(|(key, value)| (format!("{start}.{key}"), value)));
        };
        let is_alike =
            |(old, new): (&Entries, &Entries)| old[0] == new[0] && keys(old) == keys(new);
        match (old, new) {
            (Block::One(old), Block::One(new)) => compare(name, &old, new),
            (Block::List(old), Block::List(new))
                if old.len() == new.len() && old.iter().zip(&new).all(is_alike) =>
            {
                for (old, new) in old.iter().zip(new) {
                    compare(&format!("{name}.{}", unquoted(&old[0].1)), old, new);
                }
            }
            (_, Block::List(new)) => changes.push((name.into(), list(new.iter().map(inline)))),
            (_, Block::One(_)) => unreachable!("both models have the same blocks"),
        }
    }
    changes
}

/// What a dam's model has.
fn blocks(model: &Model) -> Vec<(&'static str, Block)> {
    let wall = model.wraparound.unwrap_or_default();
    let numbers = |entries: &[(&'static str, Option<f64>)]| -> Entries {
        let given = entries
            .iter()
            .filter_map(|&(key, value)| Some((key, number(value?))));
        given.collect()
    };
    let sizes = [
        ("x", wall.x),
        ("width", wall.width),
        ("length", wall.length),
    ];
    let mut sizes = numbers(&sizes.map(|(key, size)| (key, Some(size))));
    sizes.extend(numbers(&[("base", wall.base)]));
    let layer = &model.contact;
    let mut contact = numbers(&[
        ("factor", layer.factor),
        ("thickness", layer.thickness),
        ("gauge", layer.gauge),
    ]);
    contact.extend(
        (layer.probes.iter()).map(|names| ("probes", list(names.iter().map(|own| quoted(own))))),
    );
    let mut blocks = vec![
        (
            "section",
            Block::One(numbers(&[("length", model.length())])),
        ),
        ("wraparound", Block::One(sizes)),
        ("contact", Block::One(contact)),
        ("zone", Block::List(model.zones.iter().map(zone).collect())),
        (
            "boundary",
            Block::List(model.boundaries.iter().map(boundary).collect()),
        ),
        (
            "probe",
            Block::List(model.probes.iter().map(probe).collect()),
        ),
    ];
    let SafetyChecks { lines, gap, piping } = &model.checks;
    blocks.push(("line", Block::List(lines.iter().map(line).collect())));
    let gap = gap.map_or_default(|own| {
        numbers(&[
            ("width", Some(own.width)),
            ("critical_shear", Some(own.critical_shear)),
        ])
    });
    let piping = piping.as_ref().map_or_default(|sand| {
        let sizes = numbers(&[
            ("d70", Some(sand.d70)),
            ("length", sand.length),
            ("thickness", sand.thickness),
            ("relative_density", Some(sand.relative_density)),
            ("specific_gravity", Some(sand.specific_gravity)),
        ]);
        [vec![("zone", quoted(&sand.zone))], sizes].concat()
    });
    blocks.extend([("gap", Block::One(gap)), ("piping", Block::One(piping))]);
    blocks.extend(
        model
            .transient
            .iter()
            .map(|run| ("transient", Block::One(transient(run)))),
    );
    blocks
}

fn line(line: &Line) -> Entries {
    let mut entries = vec![("name", quoted(&line.name)), ("along", rows(&line.along))];
    entries.extend(line.z.map(|range| ("z", list(range.map(number)))));
    entries
}

fn zone(zone: &Zone) -> Entries {
    let mut entries = vec![
        ("name", quoted(&zone.name)),
        ("outline", rows(&zone.outline)),
        ("soil", soil(&zone.soil)),
    ];
    entries.extend(zone.overlay.then(|| ("overlay", "true".into())));
    entries.extend(zone.drain.map(|drain| ("drain", drain.to_string())));
    entries
}

fn boundary(boundary: &NamedBoundary) -> Entries {
    let along = match &boundary.along[..] {
        [only] => rows(only),
        several => list(several.iter().map(|line| rows(line))),
    };
    let series = |series: &Series| match series.points() {
        [[_, only]] => number(*only),
        points => rows(points),
    };
    let condition = match &boundary.condition {
        Boundary::PressureHead(head) => ("pressure_head", series(head)),
        Boundary::Rain { rate, .. } => ("rain", series(rate)),
        Boundary::FreeDrainage => ("free_drainage", "true".into()),
        Boundary::WaterLevel(level) => ("water_level", series(level)),
        Boundary::Head(head) => ("head", series(head)),
        Boundary::Flux(inflow) => ("flux", series(inflow)),
        Boundary::SeepageFace => ("seepage_face", "true".into()),
    };
    let mut entries = vec![
        ("name", quoted(&boundary.name)),
        ("along", along),
        condition,
    ];
    if let Boundary::Rain { driest, .. } = boundary.condition {
        entries.push(("driest", number(driest)));
    }
    entries.extend(boundary.drain.then(|| ("drain", "true".into())));
    entries
}

fn probe(probe: &Probe) -> Entries {
    let mut entries = vec![
        ("name", quoted(&probe.name)),
        ("at", list(probe.at.map(number))),
    ];
    entries.extend(
        probe
            .gauge
            .map(|lengths| ("gauge", list(lengths.map(number)))),
    );
    entries
}

fn transient(run: &Transient) -> Entries {
    let start = match run.start {
        Start::Hydrostatic(level) => inline(&vec![("water_table", number(level))]),
        Start::PressureHead(head) => inline(&vec![("pressure_head", number(head))]),
        Start::Steady | Start::Heads(_) => quoted("steady"),
    };
    vec![
        ("start", start),
        ("times", list(run.times.iter().copied().map(number))),
    ]
}

fn limits(limits: &[Limit]) -> Entries {
    let entry = |limit: &Limit| (limit.criterion.key(), number(limit.value));
    limits.iter().map(entry).collect()
}
