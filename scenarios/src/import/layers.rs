//! Which layers hold the section.

use std::collections::HashMap;

use dxf::Drawing;

use super::{ImportFault, ImportOptions};
use crate::input::suggestion;

/// A layer is annotation if its name has one of these words, and no others but [`NEUTRAL`] ones.
const ANNOTATION: &str = "anno annotation annotations axis axes border center centre centerline \
    centreline defpoints dim dims dimension dimensions frame grid hatch hatching label labels legend \
    note notes phreatic reservoir tailwater text title titleblock ttlb viewport water waterline wl \
    carimbo cota cotas eixo hachura legenda margem texto";
const NEUTRAL: &str = "block level levels line lines sheet surface table";

/// What is done with the entities on a layer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Use {
    Read,
    /// As the user asked.
    Skipped,
    Off,
    Annotation,
}

pub(super) struct Layers<'a> {
    /// With whether each is on, by its name in lower case.
    known: HashMap<String, (&'a str, bool)>,
    options: &'a ImportOptions,
}

impl<'a> Layers<'a> {
    pub fn new(drawing: &'a Drawing, options: &'a ImportOptions) -> Result<Self, ImportFault> {
        let mut known = HashMap::new();
        for layer in drawing.layers() {
            (known.entry(layer.name.to_lowercase()))
                .or_insert((&layer.name[..], layer.is_layer_on));
        }
        let mut named = options.layers.iter().chain(&options.skipped);
        if let Some(name) = named.find(|name| !known.contains_key(&name.to_lowercase())) {
            let names: Vec<_> = drawing.layers().map(|layer| &layer.name).collect();
            let (name, fix) = (name.clone(), suggestion(name, &names));
            return Err(ImportFault::UnknownLayer { name, fix });
        }
        Ok(Self { known, options })
    }

    /// Whether the user has named the layers to read, which a block on any other may hold.
    pub fn are_chosen(&self) -> bool {
        !self.options.layers.is_empty()
    }

    /// A layer's one spelling, and its use.
    pub fn find(&self, name: &'a str) -> (&'a str, Use) {
        let lower = name.to_lowercase();
        let (name, is_on) = self.known.get(&lower).copied().unwrap_or((name, true));
        let is_in = |names: &[String]| names.iter().any(|own| own.to_lowercase() == lower);
        let its_use = match &self.options.layers[..] {
            _ if is_in(&self.options.skipped) => Use::Skipped,
            [] if !is_on => Use::Off,
            [] if is_annotation(&lower) => Use::Annotation,
            chosen if chosen.is_empty() || is_in(chosen) => Use::Read,
            _ => Use::Skipped,
        };
        (name, its_use)
    }
}

/// A binary drawing with its layers' names as they were typed. The library takes each byte for a letter.
pub(super) fn decoded(mut drawing: Drawing) -> Drawing {
    let decode = |name: &mut String| {
        let bytes: Result<Vec<u8>, _> = name.chars().map(u8::try_from).collect();
        if let Ok(bytes) = bytes
            && !name.is_ascii()
        {
            *name = text::decode(&bytes).into_owned();
        }
    };
    drawing
        .layers_mut()
        .for_each(|layer| decode(&mut layer.name));
    drawing
        .entities_mut()
        .for_each(|own| decode(&mut own.common.layer));
    let in_blocks = drawing.blocks_mut().flat_map(|block| &mut block.entities);
    in_blocks.for_each(|own| decode(&mut own.common.layer));
    drawing
}

fn is_annotation(name: &str) -> bool {
    let is_in = |list: &str, word: &str| list.split(' ').any(|own| own == word);
    // Standards put a letter for the discipline first, as in `C-ANNO-DIMS`.
    let words = name.split(|c: char| !c.is_alphabetic());
    let mut words = words
        .filter(|word| word.len() > 1 && !is_in(NEUTRAL, word))
        .peekable();
    words.peek().is_some_and(|&first| first == "anno")
        || words.peek().is_some() && words.all(|word| is_in(ANNOTATION, word))
}
