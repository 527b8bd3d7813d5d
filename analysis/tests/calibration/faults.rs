//! Faults planted in sound readings.

use analysis::calibrate::Status;

use super::*;

/// Changes one instrument's readings from a week on, given the weeks since.
fn planted(column: usize, from: usize, change: impl Fn(f64, f64) -> f64) -> Rows {
    let mut rows = rows(11, 0.0);
    for (since, row) in rows[from..].iter_mut().enumerate() {
        row[column] = change(row[column], since as f64);
    }
    rows
}

#[test]
fn each_fault_is_named_and_dated_and_does_not_drag_the_fit() {
    let (held, shake) = (rows(11, 0.0)[60][0], |week: f64| {
        NOISE * (37.0 * week * week).sin()
    });
    let cases = [
        (
            1,
            Flag::Drift,
            85..115,
            planted(1, 100, |own, weeks| own + 5.0 * NOISE * weeks / 55.0),
        ),
        (
            4,
            Flag::Drift,
            0..15,
            planted(4, 0, |own, weeks| own - weeks / 200.0),
        ),
        (2, Flag::Jump, 70..71, planted(2, 70, |own, _| own - 0.3)),
        (5, Flag::Jump, 120..121, planted(5, 120, |own, _| 1.5 * own)),
        (0, Flag::Stuck, 60..61, planted(0, 60, |_, _| held)),
        (
            0,
            Flag::Stuck,
            59..63,
            planted(0, 60, |_, weeks| held + shake(weeks)),
        ),
        (1, Flag::Stuck, 0..1, planted(1, 0, |_, _| 6.0)),
        (
            3,
            Flag::Unexplained,
            0..1,
            planted(3, 0, |own, _| own + 0.5),
        ),
        (
            2,
            Flag::Unexplained,
            0..1,
            planted(2, 0, |own, _| own + 370.0),
        ),
    ];
    for (column, flag, weeks, rows) in cases {
        let found = fit(LAYERS, &csv(&rows), None).unwrap();
        let [(name, found_flag, week)] = flags(&found)[..] else {
            panic!("{flag} in {}: {:?}", COLUMNS[column], flags(&found));
        };
        assert_eq!((name, found_flag), (COLUMNS[column], flag));
        assert!(weeks.contains(&week), "{flag} at {week}");
        assert_eq!(found.instruments[column].since, Some(day(week)));
        assert_recovers(&found, &TRUTH, 0.012);
    }
}

#[test]
fn a_slip_of_the_pen_is_set_aside_and_rounding_is_no_fault() {
    let mut rows = rows(12, 0.0);
    rows.iter_mut()
        .for_each(|row| row[4] = (5.0 * row[4]).round() / 5.0);
    rows[40][2] *= 10.0;
    let found = fit(LAYERS, &csv(&rows), None).unwrap();
    assert_eq!(flags(&found), []);
    assert_eq!(
        found.instruments[2].comparisons[40].status,
        Status::SetAside
    );
    assert!((found.instruments[2].rmse / NOISE - 1.0).abs() < 0.15);
    assert_recovers(&found, &TRUTH, 0.012);
}

#[test]
fn later_readings_are_judged_and_not_fitted() {
    let sound = fit(LAYERS, &csv(&rows(11, 0.0)), Some(104)).unwrap();
    assert_eq!(flags(&sound), []);
    let later = Vec::from_iter(
        sound
            .instruments
            .iter()
            .flat_map(|own| &own.comparisons[104..]),
    );
    let inside = later
        .iter()
        .filter(|own| (own.band[0]..own.band[1]).contains(&own.measured.unwrap()));
    assert!((0.92..0.985).contains(&(inside.count() as f64 / later.len() as f64)));

    let once = |own, weeks| if weeks == 0.0 { own + 0.5 } else { own };
    let cases = [
        (
            Flag::Drift,
            planted(2, 110, |own, weeks| own + 5.0 * NOISE * weeks / 45.0),
        ),
        (Flag::Jump, planted(2, WEEKS - 1, once)),
        (Flag::Spike, planted(2, 130, once)),
    ];
    for (flag, rows) in cases {
        let found = fit(LAYERS, &csv(&rows), Some(104)).unwrap();
        assert!(
            matches!(flags(&found)[..], [("P5", own, _)] if own == flag),
            "{:?}",
            flags(&found)
        );
        assert_eq!(found.posterior.mean, sound.posterior.mean);
    }
}

#[test]
fn a_piezometer_that_reads_dry_under_metres_of_water_is_flagged() {
    let record = csv(&planted(1, 90, |_, _| 777.0)).replace(",777,", ",dry,");
    let found = fit(LAYERS, &record, None).unwrap();
    assert_eq!(flags(&found), [("P3", Flag::Unexplained, 90)]);
    assert_recovers(&found, &TRUTH, 0.012);
}
