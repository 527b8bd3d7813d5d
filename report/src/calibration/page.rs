//! The calibration's report.

use analysis::Solution;
use scenarios::ModelFile;
use scenarios::readings::Sensor;

use super::Account;
use super::charts::{Charts, Timeline, belief};
use crate::exhibits::{Drawings, inputs};
use crate::page::number::{count, plain};
use crate::page::{Color, Report, Verdict};

const METHOD: [&str; 4] = [
    "The values are the likeliest ones, given the readings and their priors. The intervals are from the model linearised there.",
    "Each instrument has its own noise, which may be correlated in time, and an offset and a gain for the mesh's error and for what the model lacks. No number of readings averages those away.",
    "A dry piezometer says only that the head is no higher than its tip.",
    "The intervals hold for the model as it is drawn. A layer or a leak that it lacks may be matched by wrong values elsewhere.",
];

/// The report. `solved` is the calibrated file and its steady flow, if it has one.
pub fn page(account: Account, solved: Option<(&ModelFile, &Solution)>) -> Report {
    let Account {
        file,
        readings,
        calibration,
    } = account;
    let name = file.document().path().display().to_string();
    let mut report = inputs::open("Calibration", &name, file);
    if let Ok(contents) = std::fs::read(&readings.path) {
        report.input(readings.path.display().to_string(), contents);
    }
    let verdict = match (calibration.flagged().next(), calibration.until) {
        (Some(_), _) => Verdict::Fail,
        (None, Some(_)) => Verdict::Pass,
        (None, None) => Verdict::Neutral,
    };
    let notes = readings
        .notes
        .iter()
        .map(|note| format!("In the readings, {note}."));
    report
        .verdict(verdict, account.headline(), account.detail())
        .table(&account.parameters(), "The fitted values, in SI units. A value is identified if the readings, and not the priors, fix it closely: a conductivity, to within a fifth.")
        .table(&account.instruments(), "The instruments. RMSE is that of measured less computed, and noise is the standard deviation of one reading.")
        .list(account.remarks().into_iter().chain(notes));
    if let Some((calibrated, solution)) = solved {
        add_section(&mut report, account, &Drawings::new(calibrated, solution));
    }
    add_beliefs(report.section("Prior and posterior"), account);
    add_records(report.section("Measured against computed"), account);
    if let Some((calibrated, solution)) = solved {
        inputs::add_inputs(&mut report, calibrated, solution);
    }
    report
        .section("Method")
        .paragraph(course(account))
        .list(METHOD);
    inputs::add_listing(&mut report, file);
    report
}

fn add_section(report: &mut Report, account: Account, drawings: &Drawings) {
    let mut net = drawings.main_section();
    net.equipotentials().water_table();
    for (instrument, verdict) in account.verdicts() {
        if let Sensor::Piezometer { at } = instrument.sensor {
            let (name, color) = match verdict.flag {
                Some(_) => ("Flagged piezometer", Color::RED),
                None => ("Piezometer", Color::INK),
            };
            let place = net.place(at);
            net.figure.marker(name, &instrument.name, place, color);
        }
    }
    let caption = format!(
        "{}, with the fitted values in steady flow under the file's own levels. Every piezometer is shown on this plane.",
        drawings.main_title()
    );
    report
        .section("The instruments on the section")
        .figure(&net.figure, caption);
}

fn add_beliefs(report: &mut Report, account: Account) {
    let (inputs, calibration) = (account.inputs(), account.calibration);
    let pairs = inputs.iter().zip(&calibration.parameters).enumerate();
    report.figures(pairs.map(|(index, (input, fitted))| {
        let posterior = &calibration.posterior;
        let variable = [
            posterior.mean[index],
            posterior.covariance[(index, index)].sqrt(),
        ];
        let remark = if fitted.identified {
            "identified"
        } else {
            "not identified"
        };
        (
            belief(input, fitted, variable),
            format!("{} is {remark}.", fitted.path),
        )
    }));
}

fn add_records(report: &mut Report, account: Account) {
    let timeline = Timeline::new(&account.readings.clock);
    report
        .paragraph("The band is where 95% of readings are expected, with the offset that the instrument's fitted readings show. Dry readings, and those set aside, are in residuals.csv.")
        .figure(&timeline.levels(account), "The recorded water levels.");
    // The flagged ones come first.
    let mut verdicts = Vec::from_iter(account.verdicts());
    verdicts.sort_by_key(|(_, verdict)| verdict.flag.is_none());
    for pair @ (_, verdict) in verdicts {
        let (charts, name) = (Charts::new(account, &timeline, pair), &verdict.name);
        let flag = (verdict.flag.zip(verdict.since.as_ref()))
            .map_or(String::new(), |(flag, since)| {
                format!(" Flagged: {flag}, {since}.")
            });
        let against_level = charts.against_level();
        report
            .figure(&charts.over_time(), format!("{name} over time.{flag}"))
            .figures(
                (against_level
                    .map(|own| (own, format!("{name} against the water level.")))
                    .into_iter())
                .chain([(charts.residuals(), format!("The residuals of {name}."))]),
            );
    }
}

/// How the readings were computed.
fn course(account: Account) -> String {
    let flow = match account.file.model.transient {
        Some(_) => "The flow is transient, and follows the recorded levels.",
        None => {
            "Each reading is taken as a steady state. A few of the recorded levels were solved, and the rest interpolated."
        }
    };
    let meshes = account.calibration.refine.map_or(String::new(), |refines| {
        let [coarse, fine] = refines.map(plain);
        format!(" The search ran at a refinement of {coarse}, and was corrected to one of {fine}.")
    });
    format!(
        "{flow}{meshes} It took {} solves.",
        count(account.calibration.solves)
    )
}
