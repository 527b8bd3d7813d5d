use std::collections::{BTreeMap, HashSet};

use super::*;
use sha2::{Digest, Sha256};

use crate::dam::TABLES;
use crate::features::{details, features};
use crate::input::soil;
use crate::model::Zone;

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
            dam.axis_to_drain() >= 0.6 * dam.height - 1e-6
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

#[test]
fn every_value_that_a_study_can_vary_is_a_column() {
    let properties = "ks = [1e-6, 1e-5], anisotropy = [2, 4], alpha = [1, 2], n = [1.2, 1.5], \
        angle = [0, 30], l = [0.5, 1], \
        air_entry = [0.02, 0.1], theta_r = [0.05, 0.1], theta_s = [0.3, 0.4], \
        specific_storage = [1e-4, 1e-3]";
    let text = format!(
        "[study]\nheights = 30\ndams = 2\nreference_height = 30\n\
        [dam]\nlength = [150, 200]\ncrest_width = [6, 10]\nupstream_slope = [2, 3]\n\
        downstream_slope = [2, 3]\nsoil = {{ {properties} }}\nreservoir_level = [20, 25]\n\
        tailwater_level = [0, 2]\n\
        [foundation]\nthickness = [20, 30]\nsoil = {{ {properties} }}\ncutoff_depth = [5, 8]\n\
        extent = [60, 90]\n\
        [drain]\nblanket_length = [15, 20]\nrockfill_width = [5, 10]\n\
        [wraparound]\nlength = 10\nwidth = [1, 2]\n\
        [contact]\nfactor = [1, 10]\nthickness = [0.2, 0.5]\n"
    );
    let read = |text: &str| Study::from_document(&Document::parse("all.toml", text)?);
    let study = read(&text).unwrap();
    let family = &study.family;
    for (table, keys) in TABLES {
        for key in keys.iter().filter(|key| family.index(table, key).is_none()) {
            let header = format!("[{table}]\n");
            let with_key = text.replace(&header, &format!("{header}{key} = 5\n"));
            assert!(read(&with_key).is_err(), "vary {table}.{key} above");
        }
    }
    let mut of_flow =
        (soil::PROPERTIES.iter()).filter(|(key, _)| !["unit_weight", "lambda"].contains(key));
    assert!(of_flow.all(|(key, _)| family.index("dam", key).is_some()));

    let case = study.cases().unwrap().swap_remove(0);
    let row = |changed: Option<usize>| {
        let levels =
            family.columns.iter().enumerate().map(|(index, column)| {
                column.factor.landmarks()[usize::from(changed == Some(index))]
            });
        let dam = family.dam(&Vec::from_iter(levels), 30.0).unwrap();
        let inputs = features(&dam, [0.0; 3], 0.0);
        (
            inputs,
            details(&Case {
                dam,
                ..case.clone()
            }),
        )
    };
    for (index, column) in family.columns.iter().enumerate() {
        assert_ne!(
            row(Some(index)),
            row(None),
            "{}.{}",
            column.table,
            column.key
        );
    }
}

/// Stored datasets are drawn again from their seeds, so no release of a library may change this.
#[test]
fn a_seed_always_draws_the_same_dams() {
    for (name, dams, expected) in [
        ("paper", 120, "8b7df522443737f8"),
        ("continuous", 45, "f5f621391c103885"),
    ] {
        let mut digest = Sha256::new();
        let study = Study::load(name).unwrap().with_dams(dams).unwrap();
        for case in study.cases().unwrap() {
            let inputs = features(&case.dam, [0.0; 3], 0.0);
            let lengths = case.scenarios.iter().map(|scenario| scenario.length);
            for value in inputs.into_iter().chain(lengths) {
                // Machines may differ in the last digits of a power.
                digest.update((value as f32).to_le_bytes());
            }
        }
        assert_eq!(hex::encode(&digest.finalize()[..8]), expected, "{name}");
    }
}

#[test]
fn a_dam_with_a_part_that_the_study_lacks_is_not_spanned() {
    let cases = paper().cases().unwrap().into_iter();
    let mut dams = cases.map(|case| case.dam);
    let dam = dams.find(|dam| dam.foundation.as_ref().unwrap().cutoff_depth > 0.0);
    let changes: [fn(&mut Dam); 6] = [
        |dam| {
            if let fem3d::Curve::VanGenuchten { l, .. } = &mut dam.soil.curve {
                *l = 1.0;
            }
        },
        |dam| dam.wraparound.base = Some(-4.0),
        |dam| dam.foundation.as_mut().unwrap().extent = Some(60.0),
        |dam| dam.foundation.as_mut().unwrap().cutoff_soil = Some(fem3d::Soil::SILT),
        |dam| dam.soil.curve = fem3d::Curve::Saturated,
        |dam| {
            let outline = vec![[70.0, 0.0], [72.0, 0.0], [72.0, 15.0]];
            dam.zones
                .push(Zone::new("chimney", outline, dam.soil.clone()));
        },
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let mut dam = dam.clone().unwrap();
        change(&mut dam);
        assert!(!paper_spans(&dam), "change {index}");
    }
}

#[test]
fn zones_grow_with_the_dam_and_their_soils_are_factors() {
    let zones = |outline: &str| {
        format!(
            "[[zone]]\nname = 'core'\noutline = {outline}\n\
            soil = {{ preset = 'clay', ks = [1e-9, 1e-8] }}\n\
            [[zone]]\nname = 'cap'\noutline = [[0, -2], [20, -2], [20, 0], [0, 0]]\n\
            soil = ['silt', 'loam']\n[feasible]"
        )
    };
    let cases = |outline| {
        let study = edited("[feasible]", &zones(outline))?.with_dams(4).unwrap();
        study.cases().map_err(|error| error.to_string())
    };
    let drawn = cases("[[30, 0], [33, 15], [36, 0]]").unwrap();
    let tallest = &drawn[8..];
    assert_eq!(tallest[0].dam.zones[0].outline[1], [77.0, 35.0]);
    let count = |zone: usize, ks| {
        tallest
            .iter()
            .filter(|own| own.dam.zones[zone].soil.ks == ks)
            .count()
    };
    assert_eq!(
        [
            count(0, 1e-9),
            count(0, 1e-8),
            count(1, fem3d::Soil::SILT.ks)
        ],
        [2; 3]
    );
    assert!(
        details(&drawn[0])
            .iter()
            .any(|(name, _)| name == "zone.cap.soil.ks")
    );
    assert_eq!(drawn[0].zone_layout, tallest[0].zone_layout);
    assert_ne!(
        drawn[0].zone_layout,
        cases("[[30, 0], [33, 16], [36, 0]]").unwrap()[0].zone_layout
    );
    let error = cases("[[30, 50], [33, 65], [36, 50]]").unwrap_err();
    assert!(error.contains("core"), "{error}");
}
