//! What `check_outlines` accepts, and how it words a refusal.

use crate::{check_outlines, contains};

const SQUARE: &[[f64; 2]] = &[[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]];

fn refusal(zones: &[(&str, &[[f64; 2]])]) -> String {
    check_outlines(zones).unwrap_err().to_string()
}

#[test]
fn accepts_either_direction_a_closing_point_and_t_junctions() {
    let lid = [[1.0, 4.0], [1.0, 5.0], [3.0, 5.0], [3.0, 4.0], [1.0, 4.0]];
    check_outlines(&[("base", SQUARE), ("lid", &lid)]).unwrap();
    assert!(contains(&lid, [2.0, 4.5]) && !contains(&lid, [2.0, 3.5]));
}

#[test]
fn accepts_a_rounded_point_on_a_slope() {
    let fill = [[0.0, 0.0], [30.0, 10.0], [30.0, 0.0]];
    for y in [3.33, 3.334] {
        let berm = [[0.0, 0.0], [10.0, y], [0.0, y]];
        check_outlines(&[("fill", &fill), ("berm", &berm)]).unwrap();
    }
}

#[test]
fn names_where_an_outline_crosses_itself() {
    let bow_tie = [[0.0, 0.0], [4.0, 4.0], [4.0, 0.0], [0.0, 4.0]];
    assert!(refusal(&[("fill", &bow_tie)]).contains("\"fill\" crosses itself at (2, 2)"));
    let through_a_corner = [
        [0.0, 0.0],
        [2.0, 2.0],
        [5.0, 5.0],
        [4.0, 0.0],
        [2.0, 2.0],
        [0.0, 4.0],
    ];
    assert!(refusal(&[("fill", &through_a_corner)]).contains("crosses itself"));
    let spike = [[0.0, 0.0], [4.0, 0.0], [4.0, 6.0], [4.0, 4.0], [0.0, 4.0]];
    assert!(refusal(&[("fill", &spike)]).contains("doubles back on itself at (4, 6)"));
    assert!(refusal(&[("fill", &[[1.0, 1.0]; 3])]).contains("no area"));
}

#[test]
fn names_where_zones_overlap() {
    let crossing: &[[f64; 2]] = &[[3.0, 1.0], [6.0, 1.0], [6.0, 2.0], [3.0, 2.0]];
    let inside = &[[1.0, 1.0], [2.0, 1.0], [2.0, 2.0]];
    let inscribed = &[[0.0, 0.0], [4.0, 0.0], [2.0, 4.0]];
    assert!(refusal(&[("a", SQUARE), ("b", crossing)]).contains("overlap at (4, 1)"));
    for other in [inside, inscribed, SQUARE] {
        assert!(refusal(&[("a", SQUARE), ("b", other)]).contains("\"a\" and \"b\" overlap"));
    }
}
