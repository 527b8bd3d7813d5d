use std::collections::{BTreeMap, HashSet};

use super::*;

fn paper() -> Study {
    Study::load("paper").unwrap()
}

/// The paper's study with one piece of its text replaced.
fn edited(old: &str, new: &str) -> Result<Study, String> {
    assert!(paper().text().contains(old));
    let document = Document::parse("study.toml", &paper().text().replacen(old, new, 1));
    document
        .and_then(|document| Study::from_document(&document))
        .map_err(|error| error.to_string())
}

#[test]
fn the_paper_study_has_9261_distinct_feasible_scenarios() {
    let cases = paper().cases().unwrap();
    let ids: HashSet<u64> = cases
        .iter()
        .flat_map(|case| &case.scenarios)
        .map(|scenario| scenario.id)
        .collect();
    let dams: HashSet<String> = cases.iter().map(|case| format!("{:?}", case.dam)).collect();
    assert_eq!((ids.len(), dams.len()), (9261, 1323));
    for Case { dam, scenarios, .. } in &cases {
        assert!(
            dam.run() >= 0.6 * dam.height - 1e-6
                && dam.drain.rockfill_width <= dam.drain.blanket_length
        );
        assert_eq!(scenarios[6].length, 3.0 * dam.height);
        assert!(paper_spans(dam));
    }
}

fn paper_spans(dam: &Dam) -> bool {
    thread_local!(static STUDY: Study = Study::load("continuous").unwrap());
    STUDY.with(|study| study.spans(dam))
}

#[test]
fn every_level_is_used_evenly() {
    let cases = paper().cases().unwrap();
    type Factor = fn(&Dam) -> f64;
    let factors: [(usize, Factor); 10] = [
        (5, |dam| dam.crest_width),
        (4, |dam| dam.upstream_slope),
        (4, |dam| dam.downstream_slope),
        (3, |dam| dam.reservoir_level),
        (3, |dam| dam.soil.ks),
        (3, |dam| dam.foundation.as_ref().unwrap().soil.ks),
        (3, |dam| dam.foundation.as_ref().unwrap().cutoff_depth),
        (6, |dam| dam.drain.blanket_length),
        (5, |dam| dam.drain.rockfill_width),
        (3, |dam| dam.wraparound.width),
    ];
    for (height, (levels, factor)) in cases
        .chunks(441)
        .flat_map(|height| factors.map(|factor| (height, factor)))
    {
        let mut tally = BTreeMap::new();
        height
            .iter()
            .for_each(|case| *tally.entry(factor(&case.dam).to_bits()).or_insert(0) += 1);
        assert!(matches!(tally.remove(&0), None | Some(220 | 221)));
        let (least, most) = (tally.values().min().unwrap(), tally.values().max().unwrap());
        assert!(tally.len() == levels && most - least <= 1, "{tally:?}");
    }
}

#[test]
fn adding_a_height_changes_no_other() {
    let draw = |heights: &[f64]| {
        paper()
            .with_heights(heights)
            .unwrap()
            .with_dams(20)
            .unwrap()
            .cases()
            .unwrap()
    };
    assert_eq!(draw(&[41.5]), draw(&[120.0, 41.5, 12.0])[20..40]);
}

#[test]
fn continuous_dams_and_lengths_fall_between_the_levels() {
    let study = Study::load("continuous")
        .unwrap()
        .with_heights(&[30.0])
        .unwrap();
    let cases = study.cases().unwrap();
    let lengths: Vec<f64> = cases
        .iter()
        .flat_map(|case| &case.scenarios)
        .map(|scenario| scenario.length)
        .collect();
    assert!(lengths.iter().all(|length| (10.0..=90.0).contains(length)));
    assert_eq!(
        lengths
            .iter()
            .map(|length| length.to_bits())
            .collect::<HashSet<_>>()
            .len(),
        1050
    );
    assert!(cases.iter().all(|case| case.dam.crest_width.fract() != 0.0));
    assert_ne!(cases, study.with_seed(7).cases().unwrap());
}

#[test]
fn a_dam_outside_the_ranges_is_not_spanned() {
    let dam = paper().cases().unwrap().swap_remove(0).dam;
    assert!(!paper_spans(&Dam {
        tailwater_level: 1.0,
        ..dam.clone()
    }));
    assert!(!paper_spans(&Dam {
        foundation: None,
        ..dam.clone()
    }));
    assert!(!paper_spans(&Dam {
        soil: fem3d::Soil::LOAM,
        ..dam.clone()
    }));
    assert!(!paper_spans(&Dam {
        length: 100.0,
        ..dam
    }));
}

#[test]
fn the_fingerprint_follows_the_dams_and_not_the_comments() {
    let fingerprint = paper().fingerprint();
    assert_eq!(
        edited("# The levels", "# Levels").unwrap().fingerprint(),
        fingerprint
    );
    assert_ne!(
        edited("18, 22]", "18, 21]").unwrap().fingerprint(),
        fingerprint
    );
    assert_ne!(paper().with_seed(2).fingerprint(), fingerprint);
    assert_ne!(paper().with_dams(440).unwrap().fingerprint(), fingerprint);
}

#[test]
fn a_level_that_no_dam_can_have_is_named() {
    let soils = "[\"sand\", \"clay\", \"beit-netofa-clay\"]";
    for (old, new, expected) in [
        (
            soils,
            "{ preset = \"clay\", n = { min = 0.85, max = 1.5 } }",
            ":16: dam.soil.n is 0.85 but must be above 1",
        ),
        (
            ", 26]",
            ", 31]",
            ":17: dam.reservoir_level is 31 but must be at most the dam's height",
        ),
        (
            "80, 90]",
            "80, 200]",
            "wraparound.length is 200 but must be less than the dam's length",
        ),
        ("[5, 8, 10]", "[5, 30]", "foundation.cutoff_depth is 30"),
        ("min_run = 18", "min_run = 500", "feasible.min_run is 500"),
        ("[30, 50, 70]", "[30, 30]", "listed twice"),
        ("crest_width", "crest_widht", "did you mean `crest_width`?"),
    ] {
        let message = edited(old, new).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_study_that_is_too_large_or_too_narrow_is_refused() {
    let message = paper()
        .with_dams(MAX_DAMS)
        .unwrap()
        .cases()
        .unwrap_err()
        .to_string();
    assert!(message.contains("the limits are"), "{message}");
    let narrow = "[study]\nheights = 10\ndams = 4\nreference_height = 10\n\
        [dam]\nlength = 50\ncrest_width = [2, 4]\nupstream_slope = 2\ndownstream_slope = 2\nsoil = \"clay\"\n\
        reservoir_level = 10\n[wraparound]\nlength = 5\nwidth = [1, 3]";
    let study = Study::from_document(&Document::parse("narrow.toml", narrow).unwrap()).unwrap();
    assert!(
        study
            .cases()
            .unwrap_err()
            .to_string()
            .contains("does not have 4 different")
    );
    assert_eq!(study.with_dams(3).unwrap().cases().unwrap().len(), 3);
}

#[test]
fn the_starter_draws_its_dams() {
    let study =
        Study::from_document(&Document::parse("study.toml", Study::STARTER).unwrap()).unwrap();
    assert_eq!(study.cases().unwrap().len(), 100);
}
