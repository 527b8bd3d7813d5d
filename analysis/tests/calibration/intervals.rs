//! What the intervals hold, and what they leave open.

use analysis::calibrate::Sight;

use super::*;

fn width(found: &Calibration) -> f64 {
    (found.parameters[0].high / found.parameters[0].low).ln()
}

#[test]
fn one_head_between_two_layers_gives_the_exact_covariance() {
    let model = format!("{LAYERS}[readings]\nnoise = 0.1");
    let found = fit(&model, "date,P5\n2024-01-31,7\n", None).unwrap();
    let covariance = &found.posterior.covariance;
    assert!((covariance[(0, 0)] - 0.50040).abs() < 1e-5, "{covariance}");
    assert!((covariance[(0, 1)] - 0.49960).abs() < 1e-5, "{covariance}");
}

#[test]
fn heads_alone_fix_only_the_ratio_however_many_they_are() {
    let mut rows = rows(1, 0.0);
    rows.iter_mut().for_each(|row| row[5] = f64::NAN);
    let found = fit(LAYERS, &csv(&rows), None).unwrap();
    let [core, shell] = [0, 1].map(|index| &found.parameters[index]);
    assert!((shell.value / core.value / 4.0 - 1.0).abs() < 0.01);
    assert_eq!([core.sight, shell.sight], [Sight::Relative; 2]);
    assert!((width(&found) - 2.0 * 1.96 * 0.5_f64.sqrt()).abs() < 0.01);
}

#[test]
fn a_value_that_moves_nothing_keeps_its_prior_and_is_named() {
    let model = format!("{LAYERS}'zone.core.soil.anisotropy' = {{ factor = 2 }}");
    let found = fit(&model, &csv(&rows(2, 0.0)), None).unwrap();
    assert_recovers(&found, &TRUTH, 0.01);
    let unseen = &found.parameters[2];
    assert_eq!((unseen.sight, unseen.identified), (Sight::None, false));
    assert!((unseen.high / 2_f64.powf(1.96) - 1.0).abs() < 1e-3);
}

#[test]
fn intervals_hold_the_truth_under_white_and_correlated_noise() {
    let trial = |correlation: f64| {
        let all = Vec::from_iter(
            (0..30).map(|seed| fit(LAYERS, &csv(&rows(seed, correlation)), None).unwrap()),
        );
        let holds = |found: &&Calibration| {
            (found.parameters[0].low..found.parameters[0].high).contains(&TRUTH[0])
        };
        let flagged: usize = all.iter().map(|own| own.flagged().count()).sum();
        assert!(
            all.iter().filter(holds).count() >= 25 && flagged <= 3,
            "{correlation}: {flagged}"
        );
        all.iter().map(width).sum::<f64>() / 30.0
    };
    // The mean of 156 flows with 3% of noise, and of those that are worth a ninth as many.
    let white = 2.0 * 1.96 * 0.03 / (WEEKS as f64).sqrt();
    assert!((trial(0.0) / white - 1.0).abs() < 0.25);
    assert!((trial(0.8) / white - 3.0).abs() < 0.75);
}

#[test]
fn a_poor_fit_widens_the_intervals_even_if_the_noise_is_stated() {
    let (model, mut rows) = (format!("{LAYERS}[readings]\nnoise = {NOISE}"), rows(3, 0.0));
    let good = fit(&model, &csv(&rows), None).unwrap();
    for row in &mut rows {
        (row.iter_mut().zip([0.3, -0.2, 0.25, -0.3, 0.15]))
            .for_each(|(own, offset)| *own += offset);
    }
    let poor = fit(&model, &csv(&rows), None).unwrap();
    assert_eq!((good.imperfection, flags(&poor)), (0.0, vec![]));
    assert!((0.1..0.5).contains(&poor.imperfection) && width(&poor) > 5.0 * width(&good));
    assert!((poor.parameters[1].low..poor.parameters[1].high).contains(&TRUTH[1]));
}

#[test]
fn a_prior_that_is_far_out_is_no_fault_of_the_weir() {
    let found = fit(&LAYERS.replace("1e-5", "3e-4"), &csv(&rows(4, 0.0)), None).unwrap();
    assert_eq!(flags(&found), []);
    assert_recovers(&found, &TRUTH, 0.01);
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| fit(LAYERS, &csv(&rows(5, 0.5)), None).unwrap().posterior)
    };
    let [one, three] = [1, 3].map(on);
    assert_eq!((one.mean, one.covariance), (three.mean, three.covariance));
}
