use pinn2d::RectangularDam;
use pipeline::pinn::{PaperSettings, PinnOptions, PinnRunError, Sensitivity};
use progress::{Cancelled, Progress};

use crate::watcher::{assert_counts_to, watched};

fn paper(settings: PaperSettings) -> PinnOptions {
    PinnOptions {
        dam: Some(RectangularDam::CASES[0]),
        paper: Some(settings),
        ..PinnOptions::default()
    }
}

#[test]
fn either_recipe_stops_within_its_first_run() {
    for options in [PinnOptions::default(), paper(PaperSettings::default())] {
        let (runs, steps) = watched(Some(3), |progress| options.train(progress));
        assert_eq!(runs.unwrap_err(), Cancelled.into());
        assert_eq!(steps.len(), 3);
        assert!(steps[2].done <= 2);
    }
    let dam = RectangularDam::CASES[0];
    let (table, _) = watched(Some(2), |progress| Sensitivity::of(dam, 0, None, progress));
    assert!(!table.unwrap_err().is_bad_input());
}

#[test]
fn the_papers_recipe_counts_its_steps() {
    let options = paper(PaperSettings {
        steps: Some(3),
        ..PaperSettings::default()
    });
    let (runs, steps) = watched(None, |progress| options.train(progress));
    assert!(!runs.unwrap()[0].converged);
    assert_counts_to(&steps, "Training", 3);
}

#[test]
fn settings_that_train_nothing_are_refused() {
    let none = PaperSettings::default();
    for settings in [
        PaperSettings {
            steps: Some(0),
            ..none
        },
        PaperSettings {
            density: Some(0),
            ..none
        },
        PaperSettings {
            epsilon: Some(f64::NAN),
            ..none
        },
    ] {
        let error: PinnRunError = paper(settings).train(&Progress::NONE).unwrap_err();
        assert!(error.is_bad_input(), "{error}");
    }
}
