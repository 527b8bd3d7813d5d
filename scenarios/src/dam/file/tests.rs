use super::*;
use crate::{Criterion, Limit, ModelFile};

fn parse(text: &str) -> Result<ModelFile, String> {
    let file =
        Document::parse("dam.toml", text).and_then(|own| ModelFile::from_document(&own, &[]));
    file.map_err(|error| error.to_string())
}

const PLAIN: &str = "\
[dam]
height = 30
length = 200
crest_width = 10
upstream_slope = 2.5
downstream_slope = 2
soil = \"sand\"
reservoir_level = 26
";

#[test]
fn every_commented_option_of_the_starter_is_valid() {
    let file = parse(&Dam::STARTER.replace("\n#~ ", "\n")).unwrap();
    assert_eq!(
        (
            file.dam().unwrap().zones.len(),
            file.dam().unwrap().probes.len(),
            file.load_cases.len()
        ),
        (1, 1, 3)
    );
    assert_eq!(file.model.boundaries[0].level().unwrap().at(1e9), 5.0);
}

#[test]
fn a_dam_in_other_units_is_the_same_dam() {
    let other = PLAIN
        .replace("= 30", "= \"3000 cm\"")
        .replace("= 2.5", "= \"1V:2.5H\"")
        .replace("\"sand\"", "\"SAND\"")
        .replace('\n', "\r\n");
    assert_eq!(
        parse(&format!("\u{feff}{other}")).unwrap().dam(),
        parse(PLAIN).unwrap().dam()
    );
}

#[test]
fn an_impossible_dam_is_refused_at_the_line_of_its_fault() {
    let overtopped = parse(&PLAIN.replace("= 26", "= \"100 ft\"")).unwrap_err();
    let expected =
        "dam.toml:8: dam.reservoir_level is \"100 ft\" but must be at most the dam's height, 30 m";
    assert!(overtopped.starts_with(expected), "{overtopped}");
    let zone = |outline| format!("[[zone]]\nname = \"core\"\nsoil = \"clay\"\noutline = {outline}");
    for (addition, expected) in [
        (
            "tailwater_level = 27",
            ":9: dam.tailwater_level is 27 but must be at most the reservoir",
        ),
        ("[drian]", "did you mean `drain`?"),
        (
            "[drain]\nblanket_length = 65",
            ":10: drain.blanket_length is 65 but must be less than 65 m",
        ),
        ("[drain]\nrockfill_width = -1", "must be 0 for none"),
        (
            "[wraparound]\nlength = 200\nwidth = 2",
            "less than the dam's length",
        ),
        (
            "[wraparound]\nlength = 20\nwidth = 11",
            "at most the crest width",
        ),
        (
            "[wraparound]\nlength = 20",
            ":9: wraparound: `width` is missing",
        ),
        (
            "[foundation]\nthickness = 5\nsoil = \"sand\"\ncutoff_depth = 6",
            ":12: foundation.cutoff_depth",
        ),
        (
            "[wraparound]\nwidth = 2\nbase = -1",
            ":11: wraparound.base is -1 but must be from bedrock, 0 m,",
        ),
        (
            "[foundation]\nthickness = 5\nsoil = \"sand\"\nextent = 0",
            ":12: foundation.extent is 0",
        ),
        (
            "[foundation]\nthickness = 5\nsoil = \"sand\"\ncutoff_soil = \"clay\"",
            "add cutoff_depth",
        ),
        (
            &format!(
                "[foundation]\nthickness = 5\nsoil = \"sand\"\ncutoff_depth = 4\n{}",
                zone("[[79, 0], [79, -4], [81, -4], [81, 0]]")
            ),
            "within the cutoff trench",
        ),
        ("[contact]\nfactor = 0.5", "contact.factor is 0.5"),
        ("[contact]\ngauge = 0", "contact.gauge is 0"),
        ("[criteria]\ngradient_reduction = 60", "\"60%\""),
        (
            "[[load_case]]\nname = \"flood\"\nreservoir_level = 31",
            ":11: in load case \"flood\", dam.reservoir_level is 31",
        ),
        (
            "[[load_case]]\nname = \"old\"\ndrain_blocked = true",
            "has no drain",
        ),
        (
            "[[probe]]\nname = \"P\"\nat = [10, 20, 0]",
            "must lie in the fill",
        ),
        ("[[probe]]\nname = \"P\"\nat = [80, 5]", "must be [x, y, z]"),
        (
            "[transient]\nend = 9\nreservoir_level = [[0, 26], [5, 31]]",
            "a level is 31 m",
        ),
        (
            &zone("[[70, 0], [90, 30], [90, 0], [70, 30]]"),
            "crosses itself",
        ),
        (
            &zone("[[70, 100], [90, 100], [80, 130]]"),
            "lies outside the dam",
        ),
    ] {
        let message = parse(&format!("{PLAIN}{addition}")).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_default_contact_layer_is_at_most_a_twentieth_of_the_height() {
    let flume = PLAIN.replace("= 30", "= 1").replace("= 26", "= 0.8");
    let file = parse(&format!(
        "{flume}[[load_case]]\nname = \"aged\"\ncontact_factor = 100"
    ))
    .unwrap();
    assert!(
        file.load_cases
            .iter()
            .all(|case| case.model.contact_thickness() == 0.05)
    );
    assert_eq!(parse(PLAIN).unwrap().model.contact_thickness(), 0.5);
}

#[test]
fn a_load_case_changes_only_what_it_names() {
    let cases = "[criteria]\ncreep_ratio = 5\nexit_gradient = 0.5\n\
        [[load_case]]\nname = \"flood\"\nreservoir_level = 29\ncriteria = { creep_ratio = 4 }";
    let file = parse(&format!("{PLAIN}{cases}")).unwrap();
    let [base, flood] = &file.load_cases[..] else {
        panic!("two cases")
    };
    assert_eq!(
        flood.dam,
        Some(Dam {
            reservoir_level: 29.0,
            ..base.dam.clone().unwrap()
        })
    );
    let limit = |criterion, value| Limit { criterion, value };
    assert_eq!(
        flood.limits,
        [
            limit(Criterion::ExitGradient, 0.5),
            limit(Criterion::CreepRatio, 4.0)
        ]
    );
}
