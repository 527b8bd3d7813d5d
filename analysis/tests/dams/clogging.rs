//! Zones under `drain_blocked`.

use fem3d::Soil;

use super::{assert_close, parse, starter_with, stored_file};
use scenarios::LoadCase;

const CHIMNEY: &str = "[[90, 0], [90, 25], [92, 25], [92, 0]]";
const BLANKET: &str = "[[92, 0], [92, 1], [143, 1], [145, 0]]";

fn zone(name: &str, outline: &str, rest: &str) -> String {
    format!("[[zone]]\nname = \"{name}\"\noutline = {outline}\n{rest}\n")
}

fn sand(name: &str, outline: &str, mark: &str) -> String {
    zone(name, outline, &format!("soil = \"sand\"\n{mark}"))
}

fn text(zones: &[String]) -> String {
    starter_with(&format!(
        "{}[[load_case]]\nname = \"old\"\ndrain_blocked = true",
        zones.concat()
    ))
}

/// The starter dam, of clay on sand, with `zones` and its drain blocked.
fn blocked(zones: &[String]) -> LoadCase {
    parse(&text(zones)).unwrap().load_cases.pop().unwrap()
}

/// Of the zones that are drawn.
fn soils(case: &LoadCase) -> Vec<Soil> {
    let drawn = case
        .model
        .zones
        .iter()
        .filter(|zone| zone.overlay && !zone.name.contains(','));
    drawn.map(|zone| zone.soil.clone()).collect()
}

fn doubtful(zones: &[String]) -> Vec<String> {
    blocked(zones).doubtful_drains
}

#[test]
fn a_marked_zone_takes_the_soil_along_most_of_its_outline() {
    let shell = zone("shell", "[[92, 0], [92, 30], [145, 0]]", "soil = \"loam\"");
    let core = zone(
        "core",
        "[[70, 0], [77, 10], [90, 10], [90, 0]]",
        "soil = \"silt\"",
    );
    let dam = blocked(&[sand("chimney", CHIMNEY, "drain = true"), shell, core]);
    assert_eq!(soils(&dam), [Soil::LOAM, Soil::LOAM, Soil::SILT]);
}

#[test]
fn a_blanket_does_not_clog_with_the_sand_that_it_lies_on() {
    let gravel = "soil = { preset = \"sand\", ks = 1e-2 }\ndrain = true";
    assert_eq!(
        soils(&blocked(&[zone("blanket", BLANKET, gravel)])),
        [Soil::CLAY]
    );
}

#[test]
fn a_drain_wrapped_in_a_filter_clogs_with_it() {
    let filter = "[[90, 0], [90, 20], [96, 20], [96, 0], [94, 0], [94, 18], [92, 18], [92, 0]]";
    let inner = "[[92, 0], [92, 18], [94, 18], [94, 0]]";
    let zones = [("inner", inner), ("filter", filter)]
        .map(|(name, outline)| sand(name, outline, "drain = true"));
    assert_eq!(soils(&blocked(&zones)), [Soil::CLAY, Soil::CLAY]);
}

#[test]
fn a_marked_zone_may_be_the_only_drain() {
    let undrained = |mark: &str| {
        let text = text(&[sand("blanket", BLANKET, mark)]);
        parse(
            &text
                .replace("blanket_length = 25", "")
                .replace("rockfill_width = 15", ""),
        )
    };
    let cases = undrained("drain = true").unwrap().load_cases;
    assert_eq!(
        [soils(&cases[0]), soils(&cases[1])],
        [[Soil::SAND], [Soil::CLAY]]
    );
    assert!(undrained("").unwrap_err().contains("drain = true"));
}

#[test]
fn an_unmarked_pervious_zone_is_in_doubt_if_it_joins_the_drain_however_indirectly() {
    let chimney = || sand("chimney", CHIMNEY, "");
    assert_eq!(
        doubtful(&[chimney(), sand("blanket", BLANKET, "")]),
        ["blanket", "chimney"]
    );
    assert_eq!(
        doubtful(&[chimney(), sand("blanket", BLANKET, "drain = true")]),
        ["chimney"]
    );
    for outline in [
        "[[110, 0], [110, 9], [120, 0]]",
        "[[120, 3], [120, 5], [130, 5], [130, 3]]",
        "[[130, 0], [130, -4], [134, -4], [134, 0]]",
    ] {
        assert_eq!(
            doubtful(&[sand("by the drain", outline, "")]),
            ["by the drain"],
            "{outline}"
        );
    }
}

#[test]
fn other_zones_are_not() {
    for zone in [
        sand("apart", CHIMNEY, ""),
        sand("said", BLANKET, "drain = false"),
        zone("much like the fill", BLANKET, "soil = \"loam\""),
        sand("layer", "[[-60, 0], [-60, -5], [205, -5], [205, 0]]", ""),
    ] {
        let zones = [zone];
        assert!(doubtful(&zones).is_empty(), "{zones:?}");
        assert_ne!(soils(&blocked(&zones)), [Soil::CLAY]);
    }
}

#[test]
fn a_clogged_chimney_raises_the_exit_gradient_nearly_threefold() {
    let doubtful = &stored_file("blocked-chimney", &[]).load_cases[2].doubtful_drains;
    assert_eq!(doubtful, &["chimney and blanket"]);
    let settings = [
        "zone.chimney and blanket.drain = true",
        "wraparound.length = 51.5",
    ];
    let model = &stored_file("blocked-chimney", &settings).load_cases[2].model;
    let solved = analysis::solve(model, &analysis::Options::default()).unwrap();
    let exit = super::measures(&solved).exit_gradient;
    assert_close(exit.unwrap(), 0.83, 0.05);
}
