//! `[uncertain]`, and the numbers at paths that it rests on.

use fem3d::Soil;
use scenarios::dam::Dam;
use scenarios::input::{Dimension, Document, Setting};
use scenarios::uncertain::{Field, Law, Scatter};
use scenarios::{Model, ModelFile};

fn read(starter: &str, more: &str, settings: &[&str]) -> Result<ModelFile, String> {
    let settings: Vec<Setting> = settings.iter().map(|own| own.parse().unwrap()).collect();
    let document = Document::parse("a.toml", &format!("{starter}\n{more}")).unwrap();
    ModelFile::from_document(&document, &settings).map_err(|error| error.to_string())
}

#[test]
fn a_path_has_its_stated_value_or_its_presets_or_the_default() {
    let settings = ["dam.height = 100 ft", "dam.upstream_slope = 1V:3H"];
    let dam = read(Dam::STARTER, "", &settings).unwrap();
    let model = read(Model::STARTER, "", &["zone.core.soil = clay"]).unwrap();
    for (file, path, dimension, number) in [
        (&dam, "dam.height", Dimension::Length, 30.48),
        (&dam, "dam.upstream_slope", Dimension::Ratio, 3.0),
        (&dam, "dam.soil.ks", Dimension::Velocity, Soil::CLAY.ks),
        (&dam, "dam.soil.l", Dimension::Ratio, 0.5),
        (&dam, "foundation.soil.anisotropy", Dimension::Ratio, 1.0),
        (&dam, "criteria.gradient_reduction", Dimension::Ratio, 0.6),
        (
            &model,
            "Zone.Core.soil.KS",
            Dimension::Velocity,
            Soil::CLAY.ks,
        ),
        (&model, "contact.factor", Dimension::Ratio, 10.0),
    ] {
        assert_eq!(file.dimension(path).unwrap(), dimension, "{path}");
        assert_eq!(file.number(path).unwrap(), number, "{path}");
    }
    assert!(dam.number("wraparound.base").is_err());
}

#[test]
fn a_path_may_be_quoted_or_not_or_head_a_table_and_a_setting_reaches_it() {
    let expected = Law::Lognormal {
        median: 1e-4,
        factor: 3.0,
    };
    for (table, settings) in [
        (
            "[uncertain]\n'foundation.soil.ks' = { factor = 3 }",
            &[][..],
        ),
        ("[uncertain]\nfoundation.soil.ks = { Factor = 3 }", &[]),
        ("[uncertain.'foundation.soil.ks']\nfactor = 3", &[]),
        ("", &["uncertain.foundation.soil.ks.factor = 3"]),
        ("", &["uncertain.'foundation.soil.ks' = { factor = 3 }"]),
        (
            "[uncertain]\n'foundation.soil.ks' = { factor = 2 }",
            &["uncertain.foundation.soil.ks.factor = 3"],
        ),
    ] {
        let file = read(Dam::STARTER, table, settings).unwrap();
        let inputs = file.uncertain().unwrap().inputs;
        let found: Vec<_> = inputs.iter().map(|own| (&*own.path, own.law)).collect();
        assert_eq!(found, [("foundation.soil.ks", expected)], "{table}");
    }
}

#[test]
fn each_law_has_its_quantiles_and_its_slope() {
    let table = "[uncertain]
        'dam.soil.ks' = { factor = 2, correlation_length = [20, '200 cm'] }
        'dam.reservoir_level' = { sd = '50 cm' }
        'contact.factor' = { min = 1, max = 100, log = true }
        'wraparound.width' = { min = 1, max = 3 }";
    let inputs = read(Dam::STARTER, table, &[])
        .unwrap()
        .uncertain()
        .unwrap()
        .inputs;
    let (level, upright) = (20.0, 2.0);
    assert_eq!(inputs[0].field, Some(Field { level, upright }));
    let quartile = 0.674_489_750_196_081_7;
    let expected = [
        Soil::CLAY.ks * 2f64.powf(quartile),
        26.0 + 0.5 * quartile,
        100f64.powf(0.75),
        2.5,
    ];
    for (input, expected) in inputs.iter().zip(expected) {
        let law = input.law;
        assert!((law.at(quartile) / expected - 1.0).abs() < 1e-8, "{law:?}");
        let difference = (law.at(1.001) - law.at(0.999)) / 0.002;
        assert!((law.slope(1.0) / difference - 1.0).abs() < 1e-5, "{law:?}");
    }
}

#[test]
fn a_wrong_entry_is_refused_at_its_line() {
    let line = Dam::STARTER.lines().count() + 3;
    for (entry, expected) in [
        ("'dam.soil.kss' = { factor = 3 }", "did you mean `ks`?"),
        ("'dam.soil' = { factor = 3 }", "as in dam.soil.ks"),
        ("'dam.soil.ks' = 3", "such as { factor = 3 }"),
        ("'dam.soil.ks' = {}", "give one of factor, sd, min"),
        ("'dam.soil.ks' = { factor = 0.3 }", "must be above 1"),
        ("'dam.soil.ks' = { factor = 3, sd = 1 }", "keep one"),
        ("'dam.soil.ks' = { factor = 3, max = 1 }", "goes with `min`"),
        ("'dam.height' = { sd = '2 s' }", "its unit must be m"),
        ("'dam.tailwater_level' = { factor = 2 }", "the file's is 0"),
        ("'wraparound.base' = { sd = 1 }", "give it one"),
        ("'dam.reservoir_level' = { min = 20, max = 35 }", "is 35"),
        ("'contact.factor' = { min = 9, max = 3 }", "above `min`"),
        ("'dam.height' = { sd = 1, correlation_length = 2 }", "only"),
    ] {
        let error = read(Dam::STARTER, &format!("[uncertain]\n{entry}"), &[]).unwrap_err();
        let is_placed = error.starts_with(&format!("a.toml:{line}:"));
        assert!(is_placed && error.contains(expected), "{error}");
    }
}

#[test]
fn a_load_case_moves_the_centre_of_a_scatter_and_overrides_a_range() {
    let more = "[[load_case]]
        name = 'flood'
        reservoir_level = 28
        [[load_case]]
        name = 'aged'
        contact_factor = 300
        set = { 'dam.soil' = 'silt' }
        [uncertain]
        'dam.reservoir_level' = { sd = 0.5 }
        'dam.soil.ks' = { factor = 2 }
        'contact.factor' = { min = 1, max = 19 }";
    let scatter = Scatter::new(&read(Dam::STARTER, more, &[]).unwrap()).unwrap();
    let (z, [clay, silt]) = ([2.0, -1.0, 0.0], [Soil::CLAY.ks, Soil::SILT.ks]);
    let expected = [
        [27.0, clay / 2.0, 10.0],
        [29.0, clay / 2.0, 10.0],
        [27.0, silt / 2.0, 300.0],
    ];
    for (index, case) in scatter.at(&z).unwrap().load_cases.iter().enumerate() {
        let dam = case.dam.as_ref().unwrap();
        assert_eq!(
            [dam.reservoir_level, dam.soil.ks, dam.contact.factor],
            expected[index]
        );
        assert_eq!(scatter.values(index, &z), expected[index]);
    }
}
