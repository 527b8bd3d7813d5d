//! Stopping a sweep from outside.

use std::fs::{self, File};
use std::ops::ControlFlow;
use std::path::Path;

use dataset::{Sweep, SweepError, SweepEvent};
use progress::{Progress, Step};
use scenarios::study::Study;

/// Three dams of seven lengths.
fn sweep(out: &Path) -> Sweep {
    let study = Study::load("paper").unwrap().with_heights(&[30.0]).unwrap();
    Sweep::new(study.with_dams(3).unwrap(), 0.5, out).unwrap()
}

fn cancelling(when: fn(Step) -> bool) -> Progress {
    Progress::new(move |step| match when(step) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    })
}

#[test]
fn a_cancelled_sweep_keeps_its_dams_and_resumes_to_the_same_file() {
    let folder = tempfile::tempdir().unwrap();
    let [resumed, whole] = ["a.parquet", "b.parquet"].map(|name| sweep(&folder.path().join(name)));
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    let cancelled = || {
        resumed.run(
            &cancelling(|step| step.task == "Scenarios" && step.done > 0),
            |_| {},
        )
    };
    let error = one_thread.unwrap().install(cancelled).unwrap_err();
    assert!(matches!(error, SweepError::Cancelled(_)) && !error.is_bad_input());
    assert!(!resumed.out().exists());

    let mut events = Vec::new();
    (resumed.run(&Progress::NONE, |event| events.push(event))).unwrap();
    assert_eq!(events, [SweepEvent::Started { saved: 7, left: 14 }]);
    whole.run(&Progress::NONE, |_| {}).unwrap();
    assert!(fs::read(resumed.out()).unwrap() == fs::read(whole.out()).unwrap());
}

#[test]
fn the_wait_for_another_sweep_can_be_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let sweep = sweep(&folder.path().join("a.parquet"));
    fs::create_dir_all(sweep.work_folder()).unwrap();
    let rival = File::create(sweep.work_folder().with_file_name("lock")).unwrap();
    rival.lock().unwrap();

    let mut events = Vec::new();
    let outcome = sweep.run(&cancelling(|_| true), |event| events.push(event));
    assert!(matches!(outcome, Err(SweepError::Cancelled(_))));
    assert_eq!(events, [SweepEvent::Waiting]);
}
