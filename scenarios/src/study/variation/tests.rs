use std::collections::HashSet;
use std::path::Path;

use super::*;
use crate::dam::Dam;

fn with_base(base: &str, header: &str, vary: &str) -> Result<Variation, String> {
    let text =
        format!("[study]\nbase = 'dam.toml'\nbase_text = '''{base}'''\n{header}\n[vary]\n{vary}");
    let document = Document::parse("study.toml", &text).unwrap();
    Variation::from_document(&document, &[]).map_err(|error| error.to_string())
}

fn read(header: &str, vary: &str) -> Result<Variation, String> {
    with_base(Dam::STARTER, header, vary)
}

#[test]
fn factors_are_written_as_in_a_family_with_any_unit_and_any_quoting() {
    let vary = r#"
        "dam.soil.ks" = { min = "1e-6 cm/s", max = 1e-6, log = true }
        dam.upstream_slope = ["2H:1V", 3]
        drain.rockfill_width = { min = "30 ft", max = 20, none = 0.25 }
        [vary."wraparound.length"]
        min = 10
        max = 90"#;
    let study = read("samples = 40", vary).unwrap();
    let column = |path: &str| {
        let index = study
            .inputs()
            .iter()
            .position(|own| own.path == path)
            .unwrap();
        let mut values = Vec::from_iter((0..40).map(|sample| study.values(sample)[index]));
        values.sort_by(f64::total_cmp);
        (values, study.inputs()[index].is_logarithmic())
    };
    let (ks, is_logarithmic) = column("dam.soil.ks");
    assert!(is_logarithmic && ks[0] >= 1e-8 && ks[19] < 1e-7 && ks[20] > 1e-7);
    assert_eq!(column("dam.upstream_slope").0[19..21], [2.0, 3.0]);
    let (widths, _) = column("drain.rockfill_width");
    assert!(widths[9] == 0.0 && widths[10] >= 9.144);
    assert!(!column("wraparound.length").1);
}

#[test]
fn levels_alone_give_every_combination_and_a_soil_keeps_its_varied_ks() {
    let vary = r#"
        "dam.soil.ks" = [1e-7, 1e-6, 1e-5]
        "dam.soil" = ["clay", { preset = "loam", anisotropy = 4 }]"#;
    let study = read("", vary).unwrap();
    let soils = (0..study.samples()).map(|sample| {
        let file = study.file(&study.values(sample)).unwrap();
        let soil = &file.dam().unwrap().soil;
        format!("{:e} {}", soil.ks, soil.anisotropy)
    });
    let expected = ["1e-7 1", "1e-6 1", "1e-5 1", "1e-7 4", "1e-6 4", "1e-5 4"];
    assert_eq!(
        soils.collect::<HashSet<_>>(),
        expected.map(String::from).into()
    );
    assert_eq!(study.samples(), 6);
}

#[test]
fn mistakes_are_refused_with_their_place_and_fix() {
    for (header, vary, words) in [
        (
            "samples = 5",
            "'dam.soil.kss' = { min = 1, max = 2 }",
            "did you mean `ks`",
        ),
        (
            "samples = 5",
            "'dam.hieght' = [30, 40]",
            "did you mean `height`",
        ),
        (
            "samples = 5",
            "'dam.soil' = { min = 1, max = 2 }",
            "as in dam.soil.ks",
        ),
        (
            "samples = 5",
            "'dam.soil' = ['clay', 'lome']",
            "did you mean `loam`",
        ),
        (
            "samples = 5",
            "'dam.height' = { min = 30, max = '1 s' }",
            "its unit must be",
        ),
        (
            "",
            "'dam.height' = { min = 30, max = 40 }",
            "`samples` is missing",
        ),
        ("samples = 5", "", "give a line for each path"),
        (
            "samples = 5",
            "'dam.height' = 30\ndam.Height = 40",
            "given twice",
        ),
        ("samples = 5\ndams = 3", "'dam.height' = 30", "unknown key"),
        (
            "samples = 5",
            "'contact.factor' = [1, 2]\n'dam.reservoir_level' = { min = 31, max = 35 }",
            "vary.dam.reservoir_level: one of these values fits no sample",
        ),
    ] {
        let error = read(header, vary).unwrap_err();
        assert!(
            error.starts_with("study.toml:") && error.contains(words),
            "{error}"
        );
    }
    let together = "'dam.height' = [30, 60]\n'dam.reservoir_level' = [20, 55]";
    assert!(read("", together).is_ok());
}

#[test]
fn the_hash_follows_the_values_and_not_the_wording() {
    let range = "'dam.height' = { min = 30, max = 40 }";
    let hash = |base: &str, vary: &str| with_base(base, "samples = 5", vary).unwrap().hash();
    let edited = |old, new| hash(&Dam::STARTER.replacen(old, new, 1), range);
    let study = read("samples = 5", range).unwrap();
    let all = [
        study.hash(),
        study.clone().with_seed(2).hash(),
        study.clone().with_samples(6).unwrap().hash(),
        hash(Dam::STARTER, "'dam.height' = [30, 40]"),
        hash(
            Dam::STARTER,
            "'dam.height' = { min = 30, max = 40, log = true }",
        ),
        edited("ks = 1e-4", "ks = 1e-4, unit_weight = 20"),
        edited("width = 2", "width = 3"),
    ];
    assert_eq!(HashSet::<_>::from_iter(all).len(), all.len());
    assert_eq!(edited("height = 30", "height=30.0 # m"), all[0]);

    let copy = study.self_contained(Path::new("/elsewhere"));
    let copy =
        Variation::from_document(&Document::parse("copy.toml", &copy).unwrap(), &[]).unwrap();
    assert_eq!(copy.hash(), all[0]);
    assert_eq!(
        copy.self_contained(Path::new("")),
        study.self_contained(Path::new(""))
    );
}
