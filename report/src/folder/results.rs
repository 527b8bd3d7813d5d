//! The files that commands leave in a folder, and how each is told from a user's own.
//!
//! They are known by their names and contents, so a folder needs no record of who wrote to it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use Mark::{Beside, Header, Holds};
use Writer::{Calibrate, Design, Pinn, Risk, Solve, TrainSurrogate};

/// A command that fills a folder.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "each is its command's name")]
pub enum Writer {
    Solve,
    Design,
    Risk,
    Calibrate,
    Pinn,
    TrainSurrogate,
}

impl Writer {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Solve => "solve",
            Self::Design => "design",
            Self::Risk => "risk",
            Self::Calibrate => "calibrate",
            Self::Pinn => "pinn",
            Self::TrainSurrogate => "train-surrogate",
        }
    }
}

enum Mark {
    /// A CSV file starts with this.
    Header(&'static str),
    /// All these stand near the file's start or end.
    Holds(&'static [&'static str]),
    /// It has no mark of its own, but one of these files beside it holds this.
    Beside(&'static [(&'static str, &'static str)]),
}

const MODEL: &str = r#""seepwrap":"#;
const SURROGATE_REPORT: &str = "<title>Surrogate model";
const RISK_REPORT: &str = "<title>Risk";
const FIELD: Mark = Holds(&["<VTKFile ", r#"Name="head""#]);
const PORE_PRESSURES: Mark = Header("x,y,u\n");
/// Its date is the first Julian day of 1970, until a CAD program saves the user's changes to it.
const DRAWING: Mark = Holds(&["\nSEEPWRAP\r", "$TDUPDATE\r\n 40\r\n244058"]);
const REPORT: &str = "<p>Computed by seepwrap ";

/// Each file's name, with `#` for a number, its writer and its mark. The first that fits decides.
#[rustfmt::skip]
const RESULTS: &[(&str, Writer, Mark)] = &[
    ("report.html", Design, Holds(&[REPORT, "<title>Wraparound design"])),
    ("report.html", Risk, Holds(&[REPORT, RISK_REPORT])),
    ("report.html", Calibrate, Holds(&[REPORT, "<title>Calibration"])),
    ("report.html", Pinn, Holds(&[REPORT, "<title>Free surface"])),
    ("report.html", TrainSurrogate, Holds(&[REPORT, SURROGATE_REPORT])),
    ("report.html", Solve, Holds(&[REPORT])),
    ("result.vtu", Solve, FIELD),
    ("steps/#.vtu", Solve, FIELD),
    ("result.pvd", Solve, Holds(&[r#"file="steps/0000.vtu""#])),
    ("nodes.csv", Solve, Header("x,y,z,head,pressure_head,pore_pressure,saturation")),
    ("probes.csv", Solve, Header("name,x,y,z,head,pressure_head,pore_pressure,saturation,wet")),
    ("boundaries.csv", Solve, Header("name,inflow,seepage_top,")),
    ("phreatic_line.csv", Solve, Header("piece,x,y,z")),
    ("contact.csv", Solve, Header("distance,ground_gradient,")),
    ("lines.csv", Solve, Header("line,distance,x,y,z,head,")),
    ("history.csv", Solve, Header("time,discharge,stored,mass_balance")),
    ("pore_pressure.csv", Solve, PORE_PRESSURES),
    ("pore_pressure/#.csv", Solve, PORE_PRESSURES),
    ("pore_pressure/case-#.csv", Solve, PORE_PRESSURES),
    ("section.dxf", Solve, DRAWING),
    ("samples.parquet", Risk, Beside(&[("report.html", RISK_REPORT)])),
    ("calibrated.toml", Calibrate, Beside(&[("report.html", "<title>Calibration")])),
    ("residuals.csv", Calibrate, Header("date,instrument,measured,computed,")),
    ("surface.csv", Pinn, Header("x,y,exact,dupuit")),
    ("head.csv", Pinn, Header("x,y,head,gradient_x,gradient_y,stream")),
    ("loss.csv", Pinn, Header("iteration,loss\n")),
    ("weights.safetensors", Pinn, Holds(&[r#""dam":{"dtype""#])),
    ("model.safetensors", TrainSurrogate, Holds(&[MODEL])),
    ("test-rows.csv", TrainSurrogate,
        Beside(&[("model.safetensors", MODEL), ("report.html", SURROGATE_REPORT)])),
];

/// How the names start of the files that `design` writes just as `solve` does.
const SHARED: [&str; 2] = ["pore_pressure", "section.dxf"];
const SUBFOLDERS: [&str; 2] = ["steps", "pore_pressure"];

/// The folders in which `pinn` puts each of several runs.
const PINN_FOLDERS: [&str; 2] = ["case-#-implicit", "case-#-explicit"];

/// Every result in `folder`, with its writer. Those that two commands write come last, since
/// they tell least, and are the `asking` one's if it is either.
pub(super) fn find(folder: &Path, asking: Writer) -> Vec<(PathBuf, Writer)> {
    let walk = WalkDir::new(folder).max_depth(2).follow_links(true);
    let entries = walk.sort_by_file_name().into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() != 1
            || entry.file_type().is_file()
            || SUBFOLDERS.contains(&&*name)
            || is_pinns(&name)
    });
    let files = entries
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let results = files.filter_map(|file| {
        let parts = file.relative_path().iter();
        let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
        let name = match &parts[..] {
            [run, name] if is_pinns(run) => name.to_string(),
            _ => parts.join("/"),
        };
        let mut known = RESULTS.iter().filter(|(pattern, ..)| fits(&name, pattern));
        let (_, writer, _) = known.find(|(.., mark)| mark.is_on(file.path()))?;
        let is_shared = SHARED.iter().any(|start| name.starts_with(start));
        let writer = if is_shared && asking == Design {
            Design
        } else {
            *writer
        };
        Some((is_shared, (file.into_path(), writer)))
    });
    let mut results = Vec::from_iter(results);
    results.sort_by_key(|(is_shared, _)| *is_shared);
    results.into_iter().map(|(_, result)| result).collect()
}

fn is_pinns(folder: &str) -> bool {
    PINN_FOLDERS.iter().any(|known| fits(folder, known))
}

fn fits(name: &str, pattern: &str) -> bool {
    let Some((before, after)) = pattern.split_once('#') else {
        return name == pattern;
    };
    let number = (name.strip_prefix(before)).and_then(|rest| rest.strip_suffix(after));
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}

impl Mark {
    fn is_on(&self, path: &Path) -> bool {
        let text = |path: &Path| ends(path).unwrap_or_default();
        match self {
            Header(header) => (text(path).trim_start_matches('\u{feff}')).starts_with(header),
            Holds(marks) => {
                let text = text(path);
                marks.iter().all(|mark| text.contains(mark))
            }
            Beside(files) => {
                (files.iter()).any(|(name, mark)| text(&path.with_file_name(name)).contains(mark))
            }
        }
    }
}

/// The start and the end of a plain file.
fn ends(path: &Path) -> io::Result<String> {
    const BYTES: u64 = 16 << 10;
    let mut bytes = Vec::new();
    if path.is_file() {
        let mut file = File::open(path)?;
        (&file).take(BYTES).read_to_end(&mut bytes)?;
        let length = file.metadata()?.len();
        file.seek(SeekFrom::Start(length.saturating_sub(BYTES).max(BYTES)))?;
        file.read_to_end(&mut bytes)?;
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
