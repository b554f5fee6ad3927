//! Stretching a small input to a large one of the same pattern: one letter repeated, nesting,
//! sorted runs, paths and stars.

use std::ops::Range;

use super::Editor;
use super::rows::Axis;
use crate::generate::Generator;
use crate::random::Random;
use crate::spec::{BLANK, Input, ROOT, ScopeId, Shape, VarId};

/// How the positions of the small input make those of the large one.
#[derive(Clone, Debug)]
enum Repetition {
    /// Each position becomes a run: `ab` gives `aaabbb`.
    Runs,
    /// Each of these spans is repeated in its place: `(x)` gives `(((x)))` or `(x)(x)(x)`.
    Spans(Vec<Range<usize>>),
}

/// What the copies of a number hold.
#[derive(Clone, Copy, Debug)]
enum Copies {
    Same,
    /// They go on rising or falling as the originals did.
    Continued,
    /// The same with the largest on the upper limit.
    Raised,
}

impl Generator {
    /// The input with about `volume` values, or as many as the spec allows. One `plan` stretches in
    /// the same way to every volume, so a plan can be tried at a small one.
    pub(crate) fn stretch(&self, input: &Input, plan: u64, volume: usize) -> Option<Input> {
        let random = &mut Random::new(&[plan]);
        let mut editor = Editor { model: self.model(), table: self.table_of(input)?, random };
        editor.stretch(volume)?;
        self.complete(editor.table, random)
    }

    /// The volume beyond which stretching makes one case no larger.
    pub(crate) fn largest_volume(&self) -> usize {
        let (model, axes) = (self.model(), Axis::all(self.model()));
        let lengths = || {
            let scopes =
                axes.iter().flat_map(|axis| axis.scopes.iter().map(move |&one| (one, axis)));
            scopes.filter(|&(scope, _)| !model.scopes[scope].is_cases)
        };
        let volume = |(inner, _): (ScopeId, _)| {
            let around = lengths().filter(|&(outer, _)| model.is_within(inner, outer));
            around.map(|(_, axis)| model.bounds[axis.size].high).fold(1, i128::saturating_mul)
        };
        usize::try_from(lengths().map(volume).max().unwrap_or(0)).unwrap_or(usize::MAX)
    }
}

impl Editor<'_> {
    fn stretch(&mut self, volume: usize) -> Option<()> {
        let model = self.model;
        let mut axes = Axis::all(model);
        let is_cases = |axis: &Axis| axis.scopes.iter().any(|&scope| model.scopes[scope].is_cases);
        // One large case, or now and then many small ones.
        if let Some(cases) =
            axes.iter().find(|axis| is_cases(axis) && model.vars[axis.size].scope == ROOT)
        {
            let case = self.length(cases, 0).map(|count| self.random.index(count));
            let _must_be_several = self.rearrange(&cases.clone(), 0, &[case]);
            let has_many = axes.len() == 1 || self.random.one_in(6);
            axes.retain(|axis| is_cases(axis) == has_many);
        }
        let longest = axes.iter().map(|axis| model.bounds[axis.size].high).max()?;
        // A short string beside a long one is mostly the word to look for.
        axes.retain(|axis| (model.bounds[axis.size].high < longest / 100) == self.random.one_in(6));
        axes.sort_by_key(|axis| std::cmp::Reverse(axis.scopes[0]));
        let stretched: Vec<ScopeId> = axes.iter().flat_map(|axis| axis.scopes.clone()).collect();
        let mut growth: f64 = 1.0;
        for axis in &axes {
            let nested = |&&other: &&ScopeId| {
                model.is_within(other, axis.scopes[0]) || model.is_within(axis.scopes[0], other)
            };
            let owners = self.table.cells(axis.size);
            let each = match stretched.iter().filter(nested).count() {
                1 => volume / owners.max(1),
                depth => (volume as f64).powf(1.0 / depth as f64) as usize,
            };
            let target = (model.bounds[axis.size].high + axis.offset).min(each as i128) as usize;
            for row in 0..owners {
                growth = growth.max(self.stretch_axis(axis, row, target).unwrap_or(1.0));
            }
        }
        (growth > 1.0).then_some(())?;
        self.grow_sizes(&axes, growth);
        let is_linked = self.random.one_in(3);
        if is_linked && self.link_rows().is_some() && self.random.one_in(2) {
            self.drop_spare_edges(&axes);
        }
        Some(())
    }

    /// Returns by what factor the axis has grown.
    fn stretch_axis(&mut self, axis: &Axis, row: usize, target: usize) -> Option<f64> {
        let length = self.length(axis, row).filter(|&length| length > 0)?;
        // Every choice is made before the target has a say, so that the plan is the same for each.
        let repetition = self.repetition(length);
        let mut vars = self.number_vars();
        vars.retain(|&var| axis.scopes.contains(&self.model.vars[var].scope));
        let copies: Vec<Copies> = vars.iter().map(|&var| self.copies(var)).collect();
        (target > length).then_some(())?;
        let places = repetition.places(length, target);
        let picks: Vec<Option<usize>> = places.iter().map(|&(from, _)| Some(from)).collect();
        self.rearrange(axis, row, &picks)?;
        for (var, copies) in vars.into_iter().zip(copies) {
            let scope = self.model.vars[var].scope;
            for parent in self.parents(axis, scope, row) {
                let rows = self.table.rows(scope, parent);
                if rows.len() == places.len() {
                    self.fill_copies(var, rows, copies, &repetition, &places);
                }
            }
        }
        Some(places.len() as f64 / length as f64)
    }

    fn repetition(&mut self, length: usize) -> Repetition {
        let middle = self.random.index(length);
        Repetition::Spans(match self.random.index(8) {
            0..3 => return Repetition::Runs,
            3 | 4 => std::iter::once(0..length).collect(),
            5 | 6 if middle > 0 => vec![self.span_in(0..middle), self.span_in(middle..length)],
            _ => vec![self.span_in(0..length)],
        })
    }

    fn copies(&mut self, var: VarId) -> Copies {
        let model = self.model;
        let must_differ = model.structures.iter().any(|structure| match &structure.shape {
            Shape::Distinct(keys) => keys.iter().any(|key| key.contains(&var)),
            Shape::Graph(graph) => graph.ends.contains(&var),
            _ => false,
        });
        let choice = self.random.pick(&[Copies::Same, Copies::Continued, Copies::Raised]);
        if must_differ { Copies::Continued } else { choice }
    }

    fn fill_copies(
        &mut self,
        var: VarId,
        rows: Range<usize>,
        copies: Copies,
        repetition: &Repetition,
        places: &[(usize, usize)],
    ) {
        let mut original = vec![BLANK; places.iter().map(|&(from, _)| from + 1).max().unwrap_or(0)];
        for (row, &(from, _)) in rows.clone().zip(places) {
            original[from] = self.table.get(var, row);
        }
        let (Some(&least), Some(&most)) = (original.iter().min(), original.iter().max()) else {
            return;
        };
        if least == BLANK {
            return;
        }
        let rounds = places.iter().map(|&(_, round)| round as i128 + 1).max().unwrap_or(1);
        let (bounds, last) = (self.model.bounds[var], original.len() - 1);
        let falls = original[last] < original[0];
        for (row, &(from, round)) in rows.zip(places) {
            let (value, round) = (original[from], round as i128);
            let round = if falls { rounds - 1 - round } else { round };
            let wish = match (copies, repetition) {
                (Copies::Same, _) => value,
                (Copies::Raised, _) => value + (bounds.high - most),
                (Copies::Continued, Repetition::Runs) => {
                    (value - least).saturating_mul(rounds).saturating_add(least + round)
                }
                (Copies::Continued, Repetition::Spans(spans)) => {
                    let stride = spans.iter().find(|span| span.contains(&from)).map_or(0, |span| {
                        let values = || original[span.clone()].iter();
                        values().max().unwrap_or(&0) - values().min().unwrap_or(&0) + 1
                    });
                    stride.saturating_mul(round).saturating_add(value)
                }
            };
            self.put(var, row, wish);
        }
    }

    /// Lone numbers stay, grow with the input or go to their limit. Those that bound a column grow.
    fn grow_sizes(&mut self, axes: &[Axis], growth: f64) {
        let model = self.model;
        let is_lone = |&var: &VarId| {
            model.vars[var].is_lone_size() && axes.iter().all(|axis| axis.size != var)
        };
        let longest =
            axes.iter().filter_map(|axis| self.table.column(axis.size).max()).max().unwrap_or(0);
        for var in self.free_vars().filter(is_lone).collect::<Vec<_>>() {
            let bounds_a_column = (0..model.vars.len()).any(|other| {
                !model.vars[other].is_size && model.systems[other].follows().contains(&var)
            });
            let choice = self.random.index(3);
            let high = if self.is_bulky(var) { longest + 1 } else { model.bounds[var].high };
            for row in 0..self.table.cells(var) {
                self.change(var, row, |value| match choice {
                    _ if bounds_a_column => value.max(longest + 1),
                    0 => value,
                    1 => high.min((value as f64 * growth) as i128),
                    _ => high,
                });
            }
        }
    }

    /// Edges beyond those of a path or a star would be shortcuts, so their count falls to that of
    /// a tree on the size that stands beside it.
    fn drop_spare_edges(&mut self, axes: &[Axis]) {
        let model = self.model;
        for axis in axes {
            let beside = model.scopes[model.vars[axis.size].scope].vars.iter();
            let Some(&vertices) =
                beside.take_while(|&&var| var != axis.size).find(|&&var| model.vars[var].is_size)
            else {
                continue;
            };
            for row in 0..self.table.cells(axis.size) {
                let most = self.table.get(vertices, row).saturating_sub(1);
                self.change(axis.size, row, |count| count.min(most));
            }
        }
    }
}

impl Repetition {
    /// For each new position: the old one that it copies, and which copy it is.
    fn places(&self, length: usize, target: usize) -> Vec<(usize, usize)> {
        let Self::Spans(spans) = self else {
            let start = |from: usize| (from * target).div_ceil(length);
            return (0..target)
                .map(|at| at * length / target)
                .enumerate()
                .map(|(at, from)| (from, at - start(from)))
                .collect();
        };
        let repeated: usize = spans.iter().map(Range::len).sum();
        let rounds = 1 + (target - length) / repeated;
        let (mut places, mut next) = (Vec::with_capacity(target), 0);
        for span in spans {
            places.extend((next..span.start).map(|from| (from, 0)));
            places
                .extend((0..rounds).flat_map(|round| span.clone().map(move |from| (from, round))));
            next = span.end;
        }
        places.extend((next..length).map(|from| (from, 0)));
        places
    }
}
