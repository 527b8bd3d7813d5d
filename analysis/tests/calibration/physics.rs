//! Values other than conductivities, dry standpipes, and transient runs.

use std::f64::consts::PI;
use std::ops::ControlFlow;

use analysis::AnalysisError;
use progress::Progress;

use super::*;

/// A rectangular dam of two sands, with a standpipe whose tip is 6 m up.
const UNCONFINED: &str = r#"
section = { element_size = 1 }
zone = [
    { name = "core", outline = [[0, 0], [20, 0], [20, 10], [0, 10]], soil = "sand" },
    { name = "shell", outline = [[20, 0], [40, 0], [40, 10], [20, 10]], soil = "sand" },
]
boundary = [
    { name = "pool", along = [[0, 0], [0, 10]], water_level = 9 },
    { name = "toe", along = [[40, 0], [40, 10]], water_level = 2 },
]
probe = [{ name = "high", at = [20, 6] }, { name = "low", at = [30, 0.5] }]
"#;

#[test]
fn a_dry_standpipe_cuts_the_prior_and_does_not_pin_it() {
    let model = format!(
        "{UNCONFINED}[uncertain]\n'zone.core.soil.ks' = {{ factor = 2 }}\n[readings]\nnoise = 0.02"
    );
    let found = fit(&model, "date,high\n2024-01-31,dry\n2024-02-29,dry\n", None).unwrap();
    // By Dupuit, the middle is below 6 m if the core has under 32/45 of the shell's conductivity.
    // That cuts the prior at z = -0.49, and leaves a mean of -1.13 and a deviation of 0.52.
    let (mean, sd) = (
        found.posterior.mean[0],
        found.posterior.covariance[0].sqrt(),
    );
    assert!(
        (mean + 1.13).abs() < 0.15 && (sd - 0.52).abs() < 0.06,
        "{mean} ± {sd}"
    );
    assert!(!found.parameters[0].identified && flags(&found).is_empty());
}

#[test]
fn anisotropy_is_found_though_whole_steps_would_make_it_negative() {
    let model = |anisotropy: f64| {
        let soil = format!("soil = {{ preset = 'sand', anisotropy = {anisotropy} }} }},\n]");
        UNCONFINED
            .replace("soil = \"sand\" },\n]", &soil)
            .replace("[30, 0.5]", "[38, 0.5]")
    };
    let truth =
        ModelFile::from_document(&Document::parse("truth", &model(0.5)).unwrap(), &[]).unwrap();
    let solved = analysis::solve(&truth.model, &Options::unstated(2.0)).unwrap();
    let record = format!("date,low\n2024-01-31,{}\n", solved.probes[1].head.unwrap());
    let prior = "[uncertain]\n'zone.shell.soil.anisotropy' = { sd = 5 }\n[readings]\nnoise = 0.002";
    let found = fit(&(model(8.0) + prior), &record, None).unwrap();
    let own = &found.parameters[0];
    assert!(
        own.identified && (own.low..own.high).contains(&0.5) && own.high < 1.5,
        "{own:?}"
    );
}

#[test]
fn the_lag_behind_a_tide_gives_the_storage() {
    let model = r#"
        transient = { start = { water_table = 10 }, end = "1 day" }
        section = { element_size = 2 }
        zone = [{ name = "sand", outline = [[0, 0], [40, 0], [40, 2], [0, 2]], soil = { preset = "sand", ks = 1e-5, specific_storage = 4e-4 } }]
        boundary = [{ name = "sea", along = [[0, 0], [0, 2]], head = 10 }]
        probe = [{ name = "near", at = [10, 1] }, { name = "far", at = [30, 1] }]
        uncertain = { "zone.sand.soil.specific_storage" = { factor = 3 } }"#;
    // The series for a slab with one closed end, under a sine that starts from rest.
    let (pace, diffusivity) = (2.0 * PI / 86_400.0, 1e-5 / 1e-3);
    let head = |x: f64, time: f64| {
        let term = |n: i32| {
            let wave = (f64::from(n) + 0.5) * PI / 40.0;
            let rate = diffusivity * wave * wave;
            let lag =
                rate * ((pace * time).cos() - (-rate * time).exp()) + pace * (pace * time).sin();
            2.0 / (40.0 * wave) * (wave * x).sin() * pace * lag / (rate * rate + pace * pace)
        };
        10.0 + (pace * time).sin() - (0..200).map(term).sum::<f64>()
    };
    let (mut record, mut normal) = ("time (h),sea,near,far\n".to_owned(), normals(6));
    for hour in 0..=36 {
        let [sea, near, far] = [0.0, 10.0, 30.0].map(|x| head(x, 3600.0 * f64::from(hour)));
        writeln!(
            record,
            "{hour},{sea},{},{}",
            near + 0.01 * normal(),
            far + 0.01 * normal()
        )
        .unwrap();
    }
    let found = fit(model, &record, None).unwrap();
    assert_recovers(&found, &[1e-3], 0.03);
    assert_eq!(flags(&found), []);
}

#[test]
fn geometry_is_refused_and_the_work_can_be_cancelled() {
    let model = format!("{LAYERS}'probe.P5.at.1' = {{ sd = 0.5 }}");
    let error = fit(&model, &csv(&rows(7, 0.0)), None).unwrap_err();
    assert!(
        error.is_bad_input()
            && error
                .to_string()
                .contains("`probe.P5.at.1` moves the geometry"),
        "{error}"
    );

    let progress = Progress::new(|step| match (step.task, step.done) {
        (analysis::calibrate::SOLVES, 6..) => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    let outcome = fit_with(
        LAYERS,
        &csv(&rows(7, 0.0)),
        None,
        &Options {
            progress,
            ..Options::default()
        },
    );
    assert!(matches!(
        outcome,
        Err(CalibrationError::Analysis(AnalysisError::Cancelled(_)))
    ));
}
