//! Solving a dam file, and its report.

use fem3d::Axis;
use report::page::Report;
use report::page::number::{percent, plain, significant};
use scenarios::contact::Contact;
use scenarios::dam::{Comparison, DamError, DamFile, DamRun};

use super::state::{CONTACT_GRADIENTS, State};
use super::{Job, Solved, Subject, files, history, page};
use crate::error::{Error, Result};
use crate::exhibits::{contact, dam as drawn};

pub fn solve(job: Job, file: DamFile) -> Result {
    let subject = Subject {
        soils: file.dam.soils().collect(),
        section: (Axis::Z, file.dam.length),
    };
    // The tables and drawings are of the last moment that is read.
    let mut last = None;
    let mut read = |now: Comparison| {
        let flow = now.solved.flow.clone();
        let contact = Contact::read(&now.dam, now.solved.length, &flow);
        let state = State::of_dam(&now, &contact);
        last = Some((now, contact));
        (flow, state)
    };
    let solved = match &file.transient {
        None => Solved::steady(read(Comparison::steady(&file.dam, job.refine)?)),
        Some(transient) => {
            let mut run = DamRun::start(&file.dam, transient, job.refine)?;
            let advance = |time| Ok(read(run.advance_to(time)?));
            history::march(job, &subject, &transient.times, advance)?
        }
    };
    let (last, along) = last.expect("every solve reads a flow");
    let probes = drawn::probes(&last.solved.probes);
    job.finish(&subject, &solved, &[&probes, &contact::facts(&along)])?;
    job.out.map_or(Ok(()), |out| {
        files::write_contact(out.draft(), &along)?;
        Ok(report(job, &file, &solved, &last, &along).write(out.draft())?)
    })
}

fn report(job: Job, file: &DamFile, solved: &Solved, last: &Comparison, along: &Contact) -> Report {
    let (dam, length) = (&last.dam, last.solved.length);
    let mut report = page::open(job, "Seepage through a dam", solved, &summary(last, solved));
    if let Some((history, transient)) = solved.history.as_ref().zip(file.transient.as_ref()) {
        let section = drawn::section(dam, &solved.flow, dam.length).figure;
        let levels = [
            ("Reservoir", &transient.reservoir),
            ("Tailwater", &transient.tailwater),
        ];
        history.add_to(
            &mut report,
            &solved.flow,
            &transient.start,
            section,
            &levels,
        );
    }
    let plan = "Head in plan at ground level (Y = 0), to scale";
    report
        .section(page::heading("Flow", solved))
        .figure(&drawn::far_section(dam, &last.solved), drawn::FAR_SECTION)
        .figure(&drawn::wall_section(dam, &last.solved), drawn::WALL_SECTION)
        .figure(&drawn::plan(dam, &last.solved, length), format!("{plan}."));
    if length > 0.0 {
        let baseline = drawn::plan(dam, &last.baseline, length);
        report.figure(&baseline, format!("{plan}, without the wraparound."));
    }
    report
        .section(page::heading("The contact", solved))
        .facts(&contact::facts(along))
        .figure(&contact::heads(dam, along), contact::HEADS)
        .figure(&contact::gradients(along), contact::GRADIENTS)
        .section(page::heading("Probes", solved))
        .table(
            &drawn::probes(&last.solved.probes),
            format!(
                "Gradients are read over ±{} m. The baseline is the same dam without the \
                 wraparound, and Rg = 1 − gradient / baseline.",
                plain(dam.height / 20.0)
            ),
        );
    page::add_water_balance(&mut report, solved);
    let mut inputs = drawn::inputs(&file.dam);
    inputs.add("Wraparound length", format!("{} m", plain(length)));
    report.section("Inputs").facts(&inputs);
    drawn::soils(&mut report, dam);
    page::add_method(&mut report, job, solved, &drawn::ASSUMPTIONS);
    report
}

/// What the wraparound does, in a sentence or two.
fn summary(last: &Comparison, solved: &Solved) -> String {
    let [with, without] = [&last.solved, &last.baseline].map(|solved| solved.flow.discharge());
    let length = plain(last.solved.length);
    let mut text = match last.solved.length {
        0.0 => "The dam has no wraparound.".to_owned(),
        _ if without > 0.0 && solved.history.is_none() => format!(
            "With its {length} m wraparound the dam passes {} of what it would without.",
            percent(with / without, 1)
        ),
        _ => format!("The dam has a {length} m wraparound."),
    };
    let (states, when) = match &solved.history {
        Some(history) => (&history.states[..], " at any output time"),
        None => (std::slice::from_ref(&solved.state), ""),
    };
    let peaks: Vec<String> = (CONTACT_GRADIENTS.into_iter())
        .filter_map(|(place, _, read)| {
            let gradients = states
                .iter()
                .filter_map(|state| read(&state.dam.as_ref()?.contact));
            let largest = significant(gradients.reduce(f64::max)?, 3);
            Some(format!("{largest} {}", place.to_lowercase()))
        })
        .collect();
    if !peaks.is_empty() {
        text += &format!(" Largest gradients{when}: {}.", peaks.join(", "));
    }
    text
}

impl From<DamError> for Error {
    fn from(error: DamError) -> Self {
        match error.is_bad_input() {
            true => Self::bad_input(error),
            false => Self::failed(error),
        }
    }
}
