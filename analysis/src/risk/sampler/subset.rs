//! Subset simulation (Au and Beck 2001): chains start from the worst samples so far, and stay among
//! samples as bad. Each level is ten times as rare as the one before.

use std::collections::BTreeMap;

use super::Sampler;
use super::front::distance;
use crate::median;
use crate::risk::probability::{Parts, Probability};
use crate::risk::scores::{Event, Events, Scores, least};
use crate::risk::space::{Draw, Role, Stream, normal};

/// The samples of a chain.
const LINKS: usize = 10;
const MOST_CHAINS: usize = 200;

/// The share of its steps that a chain takes when it moves fastest (Papaioannou et al. 2015).
const BEST_ACCEPTANCE: f64 = 0.44;

#[derive(Clone)]
struct Link {
    draw: Draw,
    scores: Scores,
    /// The plain sample that it descends from.
    ancestor: usize,
}

fn worst(scores: &Scores) -> f64 {
    least(scores.iter().copied())
}

impl<E> Sampler<'_, E> {
    /// One for each event, unless every limit is out of reach.
    pub(super) fn by_subsets(
        &mut self,
        events: &Events,
        budget: usize,
    ) -> Result<Vec<Option<Probability>>, E> {
        let chains = (budget / (3 * (LINKS - 1)))
            .clamp(5, MOST_CHAINS)
            .min(self.guides.len() / 5);
        let mut ranked = Vec::from_iter(self.guides.iter().enumerate());
        ranked.sort_by(|a, b| worst(a.1).total_cmp(&worst(b.1)));
        let link = |&(ancestor, scores): &(usize, &Scores)| Link {
            draw: self.space.plain(ancestor),
            scores: scores.clone(),
            ancestor,
        };
        let mut links: Vec<Link> = ranked[..=chains].iter().map(link).collect();
        let (mut weight, mut step) = ((ranked.len() as f64).recip(), 0.6);
        let middle = median(self.guides.iter().map(worst));
        let mut has_moved = false;
        for level in 0..budget / (chains * (LINKS - 1)) {
            let threshold = worst(&links[chains - 1].scores).midpoint(worst(&links[chains].scores));
            if threshold < 0.0 || distance(middle, threshold, chains as f64 * weight).is_none() {
                break;
            }
            links.truncate(chains);
            for round in 1..LINKS {
                let stream = Stream::Search(level * LINKS + round);
                let next =
                    self.advance(&links[links.len() - chains..], threshold, &mut step, stream)?;
                links.extend(next);
            }
            links.sort_by(|a, b| worst(&a.scores).total_cmp(&worst(&b.scores)));
            (weight, has_moved) = (weight / LINKS as f64, true);
        }
        // Samples with one ancestor are far from independent, and so count as one.
        let estimate = |event: Event| {
            let (mut families, mut parts) = (BTreeMap::new(), Parts::default());
            for link in links
                .iter()
                .filter(|link| events.happens(event, &link.scores))
            {
                *families.entry(link.ancestor).or_insert(0) += 1;
            }
            families
                .into_values()
                .for_each(|misses| parts.add(misses, weight));
            let unseen = || Probability::counted(0, chains).times(links.len() as f64 * weight);
            has_moved.then(|| Probability::summed(parts).unwrap_or_else(unseen))
        };
        Ok(events.all().map(estimate).collect())
    }

    /// Each chain's next link. A move keeps the variables standard normal however many there are, and
    /// is taken if it scores no more than `threshold`.
    fn advance(
        &mut self,
        ends: &[Link],
        threshold: f64,
        step: &mut f64,
        stream: Stream,
    ) -> Result<Vec<Link>, E> {
        let (space, kept, size) = (self.space, f64::sqrt(1.0 - *step * *step), *step);
        let proposals = ends.iter().enumerate().map(|(chain, Link { draw, .. })| {
            let mut random = space.random(stream, chain);
            let mut shift = |own: f64| kept * own + size * normal(&mut random);
            Draw {
                variables: draw.variables.map(&mut shift),
                fields: draw.fields.iter().map(|own| own.map(&mut shift)).collect(),
                role: Role::Search,
            }
        });
        let (mut next, mut taken) = (Vec::new(), 0.0);
        self.solve(proposals, |draw, scores| {
            let end = &ends[next.len()];
            next.push(match worst(&scores) <= threshold {
                true => {
                    taken += 1.0;
                    Link {
                        draw,
                        scores,
                        ancestor: end.ancestor,
                    }
                }
                false => end.clone(),
            });
        })?;
        *step = f64::min(
            size * f64::exp(taken / ends.len() as f64 - BEST_ACCEPTANCE),
            1.0,
        );
        Ok(next)
    }
}
