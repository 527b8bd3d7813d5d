//! What only a sweep with a spoilt scenario can show.

use progress::Progress;

use super::*;
use crate::{Sweep, SweepOutcome};

#[test]
fn a_failed_scenario_stays_as_rows_with_its_reason() {
    let folder = tempfile::tempdir().unwrap();
    let study = Study::load("paper")
        .unwrap()
        .with_heights(&[30.0])
        .unwrap()
        .with_dams(1)
        .unwrap();
    let mut family = Family::new(study.clone()).unwrap();
    let spoilt = &mut family.cases[0].scenarios[2];
    spoilt.length = 1e4;
    let id = spoilt.id;
    let sweep = Sweep {
        plan: Box::new(family),
        ..Sweep::new(study, 0.5, folder.path().join("d.parquet")).unwrap()
    };

    let outcome = sweep.run(&Progress::NONE, |_| {}).unwrap();
    assert_eq!(
        (outcome.scenarios, outcome.failed, outcome.rows),
        (7, 1, 84)
    );
    assert!(outcome.check().unwrap_err().to_string().contains("1 of 7"));
    let failure = outcome.first_failure.as_ref().unwrap();
    assert!(
        failure.starts_with(&format!("scenario {id}: ")) && failure.contains("10000 m"),
        "{failure}"
    );
    assert_eq!(
        sweep.run(&Progress::NONE, |_| {}).unwrap(),
        SweepOutcome {
            solved: 0,
            ..outcome.clone()
        }
    );

    let table = crate::read(sweep.out()).unwrap();
    let (status, reasons) = (
        table.texts("status").unwrap(),
        table.texts("reason").unwrap(),
    );
    let heads = table.numbers("head").unwrap();
    for row in 0..84 {
        let failed = (24..36).contains(&row);
        assert_eq!(status[row].as_deref() == Some("failed"), failed);
        assert_eq!(heads[row].is_none(), failed);
        assert_eq!(
            reasons[row]
                .as_ref()
                .is_some_and(|reason| failure.ends_with(reason)),
            failed
        );
    }
    assert_eq!(table.complete_rows(&["km", "X", "La"]).unwrap().dropped, 0);
}

#[test]
fn a_stored_dataset_regains_the_values_of_its_dams() {
    let fixture = "tests/fixtures/dataset-v1.parquet";
    let stored = crate::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(fixture)).unwrap();
    let recalled = recall_details(&stored).unwrap().unwrap();
    for name in stored.names() {
        assert_eq!(recalled.texts(name).unwrap(), stored.texts(name).unwrap());
    }
    assert_eq!(recalled.numbers("dam.length").unwrap(), [Some(200.0); 168]);
    assert_eq!(recalled.numbers("dam.soil.n").unwrap()[0], Some(1.09));
    assert!(recall_details(&recalled).unwrap().is_none());

    let edited = stored.with("Bc", tables::Column::numbers([7.0; 168]));
    assert!(matches!(
        recall_details(&edited),
        Err(RecallError::OtherDams)
    ));
}
