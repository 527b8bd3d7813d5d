//! The report itself.

use std::path::Path;

use askama::Template;
use scenarios::presentation::Project;
use sha2::{Digest, Sha256};
use tables::WriteError;

use super::canvas::Canvas;
use super::{Facts, Figure, Listing};

/// Widths in pixels of a figure alone, and of each of two side by side.
const FULL_WIDTH: f64 = 760.0;
const HALF_WIDTH: f64 = 370.0;

/// A report, built from top to bottom.
#[derive(Template)]
#[template(path = "report.html")]
pub struct Report {
    title: String,
    subject: String,
    project: Option<Project>,
    /// The name and SHA-256 of each input.
    inputs: Vec<(String, String)>,
    blocks: Vec<Block>,
}

/// Figures alone, with styles that reach nothing else on the page that holds them.
#[derive(Template)]
#[template(path = "excerpt.html")]
struct Excerpt<'a> {
    blocks: &'a [Block],
}

/// How the headline of a report is coloured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// What was asked for is met.
    Pass,
    /// It is not.
    Fail,
    /// A result with nothing to meet.
    Neutral,
}

enum Block {
    Verdict(Verdict, String, String),
    Heading(String),
    Paragraph(String),
    List(Vec<String>),
    Verbatim(String),
    Facts(Facts),
    Table(Listing, String),
    Figures(Vec<(Canvas, String)>),
}

impl Report {
    /// An empty report. The `subject` stands under the title: the dam, the data set.
    pub fn new(title: impl Into<String>, subject: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            subject: subject.into(),
            project: None,
            inputs: Vec::new(),
            blocks: Vec::new(),
        }
    }

    /// Adds the title block. What `project` leaves out can be filled in by hand.
    pub fn project(&mut self, project: &Project) -> &mut Self {
        self.project = Some(project.clone());
        self
    }

    /// Records an input's hash, so that a checker can tell which file the report is of.
    pub fn input(&mut self, name: impl Into<String>, contents: impl AsRef<[u8]>) -> &mut Self {
        let hash = hex::encode(Sha256::digest(contents));
        self.inputs.push((name.into(), hash));
        self
    }

    /// Adds the answer, in a box: one line, and a sentence or two that qualify it.
    pub fn verdict(
        &mut self,
        verdict: Verdict,
        headline: impl Into<String>,
        detail: impl Into<String>,
    ) -> &mut Self {
        self.add(Block::Verdict(verdict, headline.into(), detail.into()))
    }

    /// Starts a numbered section.
    pub fn section(&mut self, heading: impl Into<String>) -> &mut Self {
        self.add(Block::Heading(heading.into()))
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: impl Into<String>) -> &mut Self {
        self.add(Block::Paragraph(text.into()))
    }

    /// Adds a list with bullets.
    pub fn list(&mut self, items: impl IntoIterator<Item = impl Into<String>>) -> &mut Self {
        self.add(Block::List(items.into_iter().map(Into::into).collect()))
    }

    /// Adds text with its lines and spaces as they are.
    pub fn verbatim(&mut self, text: impl Into<String>) -> &mut Self {
        self.add(Block::Verbatim(text.into()))
    }

    /// Adds named values.
    pub fn facts(&mut self, facts: &Facts) -> &mut Self {
        match facts.0.is_empty() {
            true => self,
            false => self.add(Block::Facts(facts.clone())),
        }
    }

    /// Adds a numbered table.
    pub fn table(&mut self, table: &Listing, caption: impl Into<String>) -> &mut Self {
        self.add(Block::Table(table.clone(), caption.into()))
    }

    /// Adds a numbered figure as wide as the page, unless it is empty.
    pub fn figure(&mut self, figure: &Figure, caption: impl Into<String>) -> &mut Self {
        if figure.is_empty() {
            return self;
        }
        let drawn = (figure.draw(FULL_WIDTH), caption.into());
        self.add(Block::Figures(vec![drawn]))
    }

    /// Adds numbered figures, two to a row, without those that are empty.
    pub fn figures(
        &mut self,
        figures: impl IntoIterator<Item = (Figure, impl Into<String>)>,
    ) -> &mut Self {
        let drawn = (figures.into_iter().filter(|(figure, _)| !figure.is_empty()))
            .map(|(figure, caption)| (figure.draw(HALF_WIDTH), caption.into()));
        self.add(Block::Figures(drawn.collect()))
    }

    /// Adds all that is under the heading of another report.
    pub fn append(&mut self, other: Self) -> &mut Self {
        self.blocks.extend(other.blocks);
        self
    }

    /// Its figures, as HTML to stand within another page.
    pub fn excerpt(&self) -> String {
        let blocks = &self.blocks;
        Excerpt { blocks }.to_string()
    }

    /// Writes `report.html` in `folder`.
    pub fn write(&self, folder: &Path) -> Result<(), WriteError> {
        tables::write_file(&folder.join("report.html"), self.to_string())
    }

    fn add(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }
}

impl Verdict {
    fn class(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Neutral => "neutral",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Axis, Bar, Color, Pen};
    use super::*;

    #[test]
    fn users_text_stays_text_everywhere() {
        let text = "<script>\"&";
        let mut figure = Figure::to_scale(Axis::linear(text), Axis::linear(text));
        figure.marker(text, text, [0.0, 0.0], Color::INK);
        let bar = Bar {
            name: text.into(),
            value: 1.0,
            spread: 0.1,
        };
        let mut report = Report::new(text, text);
        report
            .input(text, "")
            .project(&Project {
                title: text.into(),
                author: text.into(),
                ..Project::default()
            })
            .verbatim(text)
            .verdict(Verdict::Pass, text, text)
            .section(text)
            .paragraph(text)
            .list([text])
            .facts(Facts::new().add(text, text))
            .table(Listing::new([text]).row([text]), text)
            .figure(&figure, text)
            .figures([(Figure::bars(text, [bar]), text)]);
        let html = report.to_string();
        assert!(!html.contains("<script"));
        assert!(html.matches("&#60;script&#62;&#34;&#38;").count() >= 24);
        assert_eq!(html.matches("class=\"plot\"").count(), 2);
    }

    #[test]
    fn a_chart_with_only_a_limit_is_left_out() {
        let mut chart = Figure::chart(Axis::linear(""), Axis::linear(""));
        chart
            .horizontal("Limit", 1.0, Pen::LIMIT)
            .line("Gradient", [[0.0, f64::NAN]], Pen::LIMIT);
        let mut report = Report::new("", "");
        report.figure(&chart, "").figures([(chart, "")]);
        assert!(!report.to_string().contains("<svg"));
    }

    #[test]
    fn a_report_names_its_version_and_the_hash_of_its_input() {
        let html = Report::new("", "").input("dam.toml", "abc").to_string();
        assert!(html.contains(concat!("seepwrap ", env!("CARGO_PKG_VERSION"))));
        assert!(html.contains("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"));
    }
}
