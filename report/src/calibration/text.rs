//! The words and tables that the terminal and the page share.

use std::fmt::{self, Display};

use analysis::calibrate::{Flag, Parameter, Sight, Status, Verdict};
use scenarios::ModelFile;
use scenarios::readings::Instrument;
use scenarios::uncertain::Input;

use super::Account;
use crate::page::Listing;
use crate::page::number::{MISSING, count, plain, significant};

/// A fitted value this many standard deviations from its prior's centre deserves a word.
const SURPRISING: f64 = 3.0;

/// A calibration as the terminal shows it.
pub struct Text<'a>(pub Account<'a>);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let account = self.0;
        writeln!(f, "{}. {}\n", account.headline(), account.detail())?;
        writeln!(f, "{}\n{}", account.parameters(), account.instruments())?;
        (account.remarks().iter()).try_for_each(|remark| writeln!(f, "{remark}"))
    }
}

/// The unit in which an instrument is shown, and its size in the model's.
pub(super) fn unit<'a>(file: &ModelFile, instrument: &'a Instrument) -> (&'a str, f64) {
    match &instrument.unit {
        _ if !instrument.is_weir() => ("m", 1.0),
        Some(unit) => (unit, instrument.unit_size),
        None if file.model.is_plane() && !file.model.is_axisymmetric() => ("m³/s per m", 1.0),
        None => ("m³/s", 1.0),
    }
}

impl<'a> Account<'a> {
    pub(super) fn inputs(self) -> Vec<Input> {
        (self.file.uncertain()).map_or(Vec::new(), |own| own.inputs)
    }

    pub(super) fn verdicts(self) -> impl Iterator<Item = (&'a Instrument, &'a Verdict)> {
        (self.readings.instruments.iter()).zip(&self.calibration.instruments)
    }

    pub(super) fn headline(self) -> String {
        let flagged = Vec::from_iter(self.calibration.flagged().map(|own| own.name.as_str()));
        match flagged[..] {
            [] => "No instrument is flagged".to_owned(),
            [only] => format!("{only} is flagged"),
            _ => format!("{} are flagged", flagged.join(", ")),
        }
    }

    pub(super) fn detail(self) -> String {
        let (calibration, clock) = (self.calibration, &self.readings.clock);
        let fitted: usize = calibration.instruments.iter().map(|own| own.fitted).sum();
        let identified = calibration.parameters.iter().filter(|own| own.identified);
        let later =
            (calibration.until).map_or(String::new(), |rows| match rows < clock.times.len() {
                true => format!(
                    " Those from {} on were judged against its prediction.",
                    clock.label(rows)
                ),
                false => " There are no later ones to judge.".to_owned(),
            });
        format!(
            "The fit to {} of {} readings identifies {} of {} values.{later}",
            count(fitted),
            count(self.readings.count()),
            identified.count(),
            calibration.parameters.len(),
        )
    }

    pub(super) fn parameters(self) -> Listing {
        let mut table = Listing::new(["Value", "Prior", "Fitted", "95% from", "To", "Identified"]);
        for (input, own) in self.inputs().iter().zip(&self.calibration.parameters) {
            // A level of 408.53 m needs more digits than a conductivity.
            let narrowness = (own.value.abs() / (own.high - own.low)).log10();
            let digits = (narrowness.ceil() + 1.0).clamp(3.0, 7.0) as usize;
            let [value, low, high] =
                [own.value, own.low, own.high].map(|own| significant(own, digits));
            let sight = match own.sight {
                Sight::Clear => "yes",
                Sight::Faint => "no: seen only roughly",
                Sight::Relative => "no: seen only together with others",
                Sight::None => "no: the readings cannot see it",
            };
            table.row([
                &own.path,
                &plain(input.law.at(0.0)),
                &value,
                &low,
                &high,
                sight,
            ]);
        }
        table
    }

    pub(super) fn instruments(self) -> Listing {
        let mut table = Listing::new([
            "Instrument",
            "Readings",
            "Fitted",
            "RMSE",
            "Noise",
            "Unit",
            "Flag",
            "Since",
        ]);
        for (instrument, own) in self.verdicts() {
            let (unit, size) = unit(self.file, instrument);
            table.row([
                own.name.clone(),
                count(own.comparisons.len()),
                count(own.fitted),
                significant(own.rmse / size, 2),
                if own.fitted > 0 {
                    significant(own.noise / size, 2)
                } else {
                    MISSING.to_owned()
                },
                unit.to_owned(),
                own.flag.map_or(String::new(), |flag| flag.to_string()),
                own.since.clone().unwrap_or_default(),
            ]);
        }
        table
    }

    /// What a reader must know beyond the tables.
    pub(super) fn remarks(self) -> Vec<String> {
        let (calibration, mut remarks) = (self.calibration, Vec::new());
        let mut remark = |is_so: bool, text: &str| remarks.extend(is_so.then(|| text.to_owned()));
        for own in &calibration.instruments {
            if let Some((flag, since)) = own.flag.zip(own.since.as_ref()) {
                remark(true, &format!("{} {} {since}.", own.name, meaning(flag)));
            }
            let aside = own
                .comparisons
                .iter()
                .filter(|own| own.status == Status::SetAside);
            if let Some(first) = aside.clone().next() {
                let (count, first) = (aside.count(), self.readings.clock.label(first.row));
                remark(
                    true,
                    &format!(
                        "{}: lone readings far from their neighbours are set aside ({count}, from {first}).",
                        own.name
                    ),
                );
            }
        }
        remark(
            calibration.flagged().next().is_some(),
            "A flagged reading is left out of the fit. Its cause may be the instrument, or a change in the dam: check both.",
        );
        remark(
            calibration.instruments.iter().all(|own| own.fitted == 0),
            "No reading could be fitted. Check their units, and that their datum is the model's.",
        );
        let [has_head, has_flow] = [false, true].map(|is_weir| {
            (self.verdicts())
                .any(|(instrument, own)| instrument.is_weir() == is_weir && own.fitted > 0)
        });
        let is_relative =
            |own: &Parameter| own.sight == Sight::Relative && own.path.ends_with(".ks");
        remark(
            !has_flow
                && self.file.model.transient.is_none()
                && calibration.parameters.iter().any(is_relative),
            "No flow was fitted, and steady heads fix only the ratios of conductivities. A weir's readings would fix their sizes.",
        );
        for (own, z) in calibration
            .parameters
            .iter()
            .zip(&calibration.posterior.mean)
        {
            remark(
                z.abs() > SURPRISING,
                &format!(
                    "{} is {:.1} standard deviations from its prior. Check the prior, the drawing and the readings' units.",
                    own.path,
                    z.abs()
                ),
            );
        }
        let offset = match has_head {
            true => format!(
                "{} m at a piezometer",
                significant(calibration.imperfection, 1)
            ),
            false => format!(
                "{}% at a weir",
                significant(100.0 * calibration.flow_imperfection, 1)
            ),
        };
        remark(
            calibration.imperfection > 0.0,
            &format!(
                "No values match all the instruments: the model is out by about {offset}, and the intervals allow for that."
            ),
        );
        remark(
            calibration
                .instruments
                .iter()
                .any(|own| own.is_noise_assumed),
            "There are too few readings to show their noise, so it is taken as 1% of the net head, or 4% of a flow. Give it as `noise` in [readings].",
        );
        remark(
            calibration.refine.is_none(),
            "No finer mesh could be solved, so the mesh's error is taken as 0.3% of the net head.",
        );
        remark(
            !calibration.converged,
            "The search did not come to rest, and the intervals include the step that it had left. Start from other values, or fit fewer.",
        );
        remarks
    }
}

/// To follow an instrument's name, and precede a date.
fn meaning(flag: Flag) -> &'static str {
    match flag {
        Flag::Drift => "has drifted from the model since about",
        Flag::Jump => "jumped away from the model at",
        Flag::Stuck => "has not followed the water since",
        Flag::Unexplained => "reads what no plausible values explain, from",
        Flag::Spike => "was far outside its prediction band at",
    }
}
