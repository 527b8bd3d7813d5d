//! The records that a file names, and the time zero that they share.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use tables::{DateTime, Record, RecordOptions, TableError, Times};

use super::source::{self, Source};
use crate::input::document::{Kind, Node};
use crate::input::{Document, InputError, Value};

/// The keys whose dated records are totals or means over intervals.
const RATES: [&str; 2] = [".rain", ".flux"];

type Records = HashMap<(PathBuf, RecordOptions), Arc<Record>>;

/// What a document shares with those that settings make of it, so that a study reads each file once.
#[derive(Debug)]
pub(in crate::input) struct Shelf {
    records: Mutex<Records>,
    /// The document before any setting.
    written: Node,
}

impl Shelf {
    pub fn new(written: Node) -> Arc<Self> {
        let records = Mutex::default();
        Arc::new(Self { records, written })
    }

    pub(super) fn record(
        &self,
        path: PathBuf,
        options: RecordOptions,
    ) -> Result<Arc<Record>, TableError> {
        let key = (path, options);
        if let Some(record) = self.records().get(&key) {
            return Ok(record.clone());
        }
        // Reading is parallel, so a thread that held the lock meanwhile could come to wait for itself.
        let record = Arc::new(Record::read(&key.0, &key.1)?);
        self.records().insert(key, record.clone());
        Ok(record)
    }

    fn records(&self) -> MutexGuard<'_, Records> {
        self.records.lock().expect("no holder panics")
    }
}

impl Document {
    /// The files that series have been read from so far, for this document and its load cases.
    pub fn record_files(&self) -> Vec<PathBuf> {
        let records = self.shelf.records();
        let mut files: Vec<_> = records.keys().map(|(path, _)| path.clone()).collect();
        files.sort();
        files.dedup();
        files
    }

    /// When a run starts: at its `date`, or else as soon as all its dated records have begun.
    pub fn time_zero(&self) -> Result<Option<DateTime>, InputError> {
        Ok(self.zero(&self.dated_sources()?)?.map(source::date))
    }

    /// Each row's seconds since time zero, which is the first row if nothing else gives it a date.
    pub fn seconds_of(&self, record: &Record) -> Result<Vec<f64>, InputError> {
        let zero = self.zero_on_the_clock_of(record)?;
        let times = source::times_of(record).map_err(|error| self.place().error(error))?;
        Ok(times.iter().map(|time| time - zero).collect())
    }

    pub(super) fn zero_on_the_clock_of(&self, record: &Record) -> Result<f64, InputError> {
        let Times::Dates(dates) = record.times() else {
            return Ok(0.0);
        };
        let sources = self.dated_sources()?;
        let zero = self
            .zero(&sources)?
            .map(|zero| zero + ahead(record, &sources));
        Ok(zero.unwrap_or(source::seconds(dates[0])))
    }

    fn zero(&self, sources: &[(Source, bool)]) -> Result<Option<f64>, InputError> {
        let transient = self.top().get("transient");
        let mut keys = transient.iter().flat_map(Value::entries);
        if let Some((_, date)) = keys.find(|(key, _)| key.eq_ignore_ascii_case("date")) {
            return Ok(Some(source::seconds(date.date()?)));
        }
        let mut latest = None;
        for (source, is_rate) in sources {
            let start = match is_rate {
                true => source.intervals()?[0][0],
                false => source.times[0],
            };
            latest = Some((start - ahead(&source.record, sources)).max(latest.unwrap_or(f64::MIN)));
        }
        Ok(latest)
    }

    /// Each with whether it is a rate. One that a setting has replaced by a constant still counts,
    /// or a load case would read the others on another day.
    fn dated_sources(&self) -> Result<Vec<(Source<'_>, bool)>, InputError> {
        let [mut present, mut written] = [Vec::new(), Vec::new()];
        gather(Value::new(self, &self.root, String::new()), &mut present);
        gather(
            Value::new(self, &self.shelf.written, String::new()),
            &mut written,
        );
        written.retain(|old| present.iter().all(|own| own.key() != old.key()));
        let is_rate = |value: &Value<'_>| {
            RATES
                .iter()
                .any(|end| value.key().to_lowercase().ends_with(end))
        };
        let mut sources = Vec::new();
        for value in &present {
            sources.push((Source::open(value)?, is_rate(value)));
        }
        sources.extend(
            written
                .iter()
                .filter_map(|own| Some((Source::open(own).ok()?, is_rate(own)))),
        );
        sources.retain(|(source, _)| source.is_dated());
        Ok(sources)
    }
}

/// Finds the tables that name a record, outside the load cases.
fn gather<'a>(value: Value<'a>, found: &mut Vec<Value<'a>>) {
    match &value.node().kind {
        _ if value.key().eq_ignore_ascii_case("load_case") => {}
        Kind::Table(_) if value.key().contains('.') && value.node().get("file").is_some() => {
            found.push(value)
        }
        Kind::Table(_) => value.entries().for_each(|(_, own)| gather(own, found)),
        Kind::List(items) if items.iter().any(|item| !item.entries().is_empty()) => value
            .list()
            .into_iter()
            .flatten()
            .for_each(|own| gather(own, found)),
        _ => {}
    }
}

/// How far a record's clock is ahead of the run's, which is that of the first with a time zone.
fn ahead(record: &Record, all: &[(Source, bool)]) -> f64 {
    let common = all.iter().find_map(|(own, _)| own.record.offset());
    let offsets = record.offset().zip(common);
    offsets.map_or(0.0, |(own, common)| (own - common).as_secs_f64())
}
