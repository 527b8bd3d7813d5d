//! Paths, in settings and in load cases.

use fem3d::Soil;
use scenarios::dam::Dam;
use scenarios::input::Document;
use scenarios::{Model, ModelFile};

fn read(text: &str, settings: &[&str]) -> Result<ModelFile, String> {
    let settings: Result<Vec<_>, _> = settings.iter().map(|own| own.parse()).collect();
    let file =
        settings.and_then(|own| ModelFile::from_document(&Document::parse("a.toml", text)?, &own));
    file.map_err(|error| error.to_string())
}

#[test]
fn a_value_is_written_as_in_a_file_with_or_without_its_quotes() {
    for setting in [
        "dam.height=30.48",
        "DAM.Height = \"100 ft\"",
        "dam.height=100 ft",
        "dam.height=30,48",
    ] {
        assert_eq!(
            read(Dam::STARTER, &[setting])
                .unwrap()
                .dam()
                .unwrap()
                .height,
            30.48
        );
    }
}

#[test]
fn setting_a_property_of_a_preset_keeps_its_curve() {
    let file = read(
        Dam::STARTER,
        &["dam.soil=loam", "dam.soil.ks=1e-3 cm/s", "contact.gauge=2"],
    )
    .unwrap();
    assert_eq!(
        file.model.zones[0].soil,
        Soil {
            ks: 1e-5,
            ..Soil::LOAM
        }
    );
    assert_eq!(file.model.gauge(), 2.0);
    assert_eq!(file.document().settings()[1], "dam.soil.ks = 1e-3 cm/s");
}

#[test]
fn an_entry_of_a_list_is_picked_by_its_name_or_its_number() {
    let settings = [
        "zone.core.name = 'v1.2 core'",
        "zone.v1.2 core.soil.anisotropy = 9",
        "zone.\"Upstream Shell\".soil = { ks = 2e-5 }",
        "cutoff.1.along.2 = [55, -9]",
    ];
    let model = read(Model::STARTER, &settings).unwrap().model;
    assert_eq!(
        (model.zones[1].soil.anisotropy, model.zones[0].soil.ks),
        (9.0, 2e-5)
    );
    assert_eq!(model.cutoffs[0].along[1], [55.0, -9.0]);
}

#[test]
fn a_wrong_setting_is_named_with_its_fix() {
    for (text, setting, expected) in [
        (
            Dam::STARTER,
            "dam.heigth=3",
            "a.toml with dam.heigth = 3: unknown key `dam.heigth`; did you mean `height`?",
        ),
        (
            Dam::STARTER,
            "dam.height=-3",
            "a.toml with dam.height = -3: dam.height is -3 but must be",
        ),
        (
            Dam::STARTER,
            "wraparond.length=3",
            "did you mean `wraparound`?",
        ),
        (Dam::STARTER, "dam.soil.kss=3", "did you mean `ks`?"),
        (Dam::STARTER, "dam.height.top=3", "dam.height is one value"),
        (
            Dam::STARTER,
            "zone.core.soil=clay",
            "the file has no [[zone]]",
        ),
        (Dam::STARTER, "dam.height", "write PATH=VALUE"),
        (Dam::STARTER, "dam..height=3", "single dots"),
        (Dam::STARTER, "dam.soil={ ks = ", "cannot read that value"),
        (
            Dam::STARTER,
            "dam.height=3\nlength=4",
            "dam.height is 3length=4",
        ),
        (
            Model::STARTER,
            "boundary.resevoir.water_level=3",
            "did you mean `reservoir`?",
        ),
        (Model::STARTER, "dam.height=3", "unknown key `dam`"),
    ] {
        let message = read(text, &[setting]).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

fn with_case(case: &str) -> Result<ModelFile, String> {
    read(
        &format!("{}\n[[load_case]]\nname = 'other'\n{case}", Model::STARTER),
        &[],
    )
}

#[test]
fn a_load_case_changes_any_value_however_its_path_is_written() {
    for case in [
        "set = { \"zone.core.soil.ks\" = 1e-9, \"boundary.reservoir.water_level\" = 19 }",
        "set = { zone.core.soil.ks = 1e-9, boundary.reservoir.water_level = 19 }",
        "reservoir_level = 19\n[load_case.set.zone.core]\nsoil.ks = 1e-9",
    ] {
        let cases = with_case(case).unwrap().load_cases;
        let [base, other] = [0, 1].map(|case| &cases[case].model);
        assert_eq!(
            other.zones[1].soil,
            Soil {
                ks: 1e-9,
                ..base.zones[1].soil.clone()
            }
        );
        assert_eq!([base, other].map(|own| own.net_head(0.0)), [18.0, 19.0]);
        assert_eq!([base.gauge(), other.gauge()], [1.8; 2]);
    }
    let cases = with_case("tailwater_level = 3\nset.zone.core.soil = { ks = 1e-9 }")
        .unwrap()
        .load_cases;
    assert_eq!(
        (
            cases[1].model.net_head(0.0),
            cases[1].model.zones[1].soil.anisotropy
        ),
        (15.0, 1.0)
    );
}

#[test]
fn a_wrong_load_case_is_named_at_its_line() {
    let line = Model::STARTER.lines().count() + 4;
    for (case, expected) in [
        ("set = { \"zone.cor.soil.ks\" = 1 }", "did you mean `core`?"),
        (
            "set = { \"zone.core.soil.ks\" = -1 }",
            "in load case \"other\", zone[2].soil.ks is -1",
        ),
        (
            "set = { \"wraparound.length\" = 1 }",
            "the wraparound that the design finds",
        ),
        ("set = 3", "must be a table"),
    ] {
        let message = with_case(case).unwrap_err();
        assert!(
            message.starts_with(&format!("a.toml:{line}: ")) && message.contains(expected),
            "{message}"
        );
    }
}
