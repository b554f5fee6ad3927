//! Shrinks and mutates inputs that have no spec, by guessing their format from examples.
//!
//! `induce` searches for grammars that fit the examples, and `profile` learns what each column
//! holds. Together they make a model, through which an input is a `View` with dimensions that can
//! be cut. A wrong guess only wastes calls, since the caller's validator judges every candidate.

mod blind;
mod cut;
mod formula;
mod grammar;
mod induce;
mod lower;
mod number;
mod profile;
mod search;
mod sections;
mod table;
#[cfg(test)]
mod tests;
mod trial;
mod trim;
mod vary;
mod view;

use std::sync::OnceLock;

use crate::shrink::{Probe, Shrunk};
use grammar::Grammar;
use table::Table;
use trial::{Progress, Trial};
use vary::Dice;
use view::{Model, View};

/// Small examples say as much about a format as large ones, and are read far sooner.
const MAX_EXAMPLES: usize = 48;
const ENOUGH_EXAMPLES: usize = 8;
const MAX_EXAMPLE_BYTES: usize = 1 << 20;

/// Mutating an input larger than this is dear, so most often a miniature stands in for it.
const LARGE_BYTES: usize = 10_000;
const MINIATURES: usize = 24;

/// What is known of a problem's format.
pub(crate) struct Shape {
    /// Shortest first.
    examples: Vec<String>,
    /// Likeliest first, and never empty.
    models: Vec<Model>,
    /// Cuts of the large examples, made when first wanted. Not all of them are valid.
    miniatures: OnceLock<Vec<String>>,
}

impl Shape {
    /// The examples must be valid inputs; the more they differ, the fewer guesses fit them.
    pub(crate) fn infer(examples: &[&str]) -> Self {
        let mut examples = examples.to_vec();
        examples.sort_by_key(|text| (text.len(), *text));
        examples.dedup();
        let mut bytes = 0;
        let affordable = examples.iter().take_while(|text| {
            let has_room = bytes == 0 || bytes + text.len() <= MAX_EXAMPLE_BYTES;
            bytes += text.len();
            has_room
        });
        let affordable = affordable.count();
        let examples: Vec<String> = (examples[..affordable].iter())
            .step_by(affordable.div_ceil(MAX_EXAMPLES).max(1))
            .map(|text| (*text).to_owned())
            .collect();
        let tables: Vec<Table> = examples.iter().map(|text| Table::new(text)).collect();
        let models = (induce::grammars(&tables).into_iter())
            .map(|grammar| Model::learn(grammar, &tables))
            .collect();
        Self { examples, models, miniatures: OnceLock::new() }
    }

    fn miniatures(&self) -> &[String] {
        self.miniatures.get_or_init(|| {
            let mut dice = Dice::new(0);
            let large = self.examples.iter().filter(|text| text.len() > LARGE_BYTES);
            (large.cycle().take(MINIATURES))
                .map(|text| vary::miniature(&self.models[0], text.clone(), &mut dice))
                .collect()
        })
    }

    /// The known grammars, unless `text` has much to add to them or does not fit the likeliest.
    fn grammars_with(&self, text: &str) -> Vec<Grammar> {
        let known = self.models.iter().map(|model| model.grammar.clone());
        let fits = self.models[0].grammar.loose_lines(&Table::new(text)).is_some();
        if fits && self.examples.len() >= ENOUGH_EXAMPLES {
            return known.collect();
        }
        induce::grammars(&self.tables_with(text))
    }

    fn tables_with<'a>(&'a self, text: &'a str) -> Vec<Table<'a>> {
        let examples = self.examples.iter().map(String::as_str);
        examples.chain([text]).map(Table::new).collect()
    }

    /// The models that can read `text`, with what it adds to the examples.
    fn models_for(&self, text: &str, grammars: Vec<Grammar>) -> Vec<Model> {
        let tables = self.tables_with(text);
        (grammars.into_iter())
            .filter(|grammar| grammar.loose_lines(&tables[self.examples.len()]).is_some())
            .map(|grammar| Model::learn(grammar, &tables))
            .collect()
    }
}

/// Shrinks `start`, which fails. `test` must answer `Invalid` for what the validator refuses.
pub(crate) fn shrink(
    shape: &Shape,
    start: String,
    seed: u64,
    test: &mut dyn FnMut(&str) -> Probe,
) -> Shrunk<String> {
    let mut trial = Trial::new(&start, test);
    let cut_short = run_passes(shape, &mut trial, &mut Dice::new(seed)).is_err();
    let input = trial.best().to_string();
    Shrunk { input, cut_short }
}

/// Cuts come before values are lowered, because a total that has been lowered to the edge of
/// failing can spare no term. After any gain the cheap passes run again before the dear ones.
fn run_passes(shape: &Shape, trial: &mut Trial, dice: &mut Dice) -> Progress {
    let start = trial.best();
    let shared = shape.models_for(&start, shape.grammars_with(&start));
    loop {
        let text = trial.best();
        if let Some(likeliest) = shared.first()
            && trim::trim(likeliest, trial)?
        {
            continue;
        }
        // This input may have a form that the examples lack, or one of them may have been odd.
        let own = shape.models_for(&text, induce::grammars(&[Table::new(&text)]));
        let models = || shared.iter().chain(&own);
        let mut gained = false;
        for model in models().skip(shared.len().min(1)) {
            gained |= trim::trim(model, trial)?;
        }
        let Some(model) = models().find(|model| View::new(model, &text).is_some()) else {
            return Ok(false);
        };
        gained = gained
            || lower::lower(model, trial)?
            || blind::edit_blindly(trial)?
            || search::search_smaller(model, &shape.examples, trial, dice)?;
        if !gained {
            return Ok(false);
        }
    }
}

/// A new input in the manner of `inputs`, valid more often than not. The caller validates it.
pub(crate) fn mutate(shape: &Shape, inputs: &[&str], seed: u64) -> Option<String> {
    let mut dice = Dice::new(seed);
    // The shorter of two, since reading a large input costs more than many runs on small ones.
    let (first, second) = (*dice.pick(inputs)?, *dice.pick(inputs)?);
    let parent = std::cmp::min_by_key(first, second, |text| text.len());
    let parent = if parent.len() > LARGE_BYTES && !dice.one_in(16) {
        dice.pick(shape.miniatures()).map_or(parent, String::as_str)
    } else {
        parent
    };
    let model = (shape.models.iter()).find(|model| View::new(model, parent).is_some())?;
    let mut text = parent.to_owned();
    if dice.one_in(2) {
        text = vary::miniature(model, text, &mut dice);
    }
    for _ in 0..=dice.below(3) {
        let varied = View::new(model, &text).and_then(|view| match dice.below(6) {
            0 => vary::cut_at_random(&view, &mut dice),
            1 => vary::grow(&view, &mut dice),
            _ => vary::change_values(&view, &mut dice),
        });
        text = varied.unwrap_or(text);
    }
    (text != parent).then_some(text)
}
