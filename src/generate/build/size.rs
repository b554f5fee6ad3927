//! Chooses the sizes: within the class's reach, on the limits that are aimed at, and within a volume.

use super::Builder;
use crate::generate::brief::FULL_VOLUME;
use crate::generate::limit::Aim;
use crate::generate::style::{Draw, Style};
use crate::spec::{BLANK, Expr, Interval, Kind, Scope, ScopeId, VarId, range_over};

impl Builder<'_> {
    pub(super) fn wish_for_sizes(&mut self, var: VarId) {
        let about = &self.model.vars[var];
        let count = self.table.len(about.scope);
        // An `until` block may be empty when read, but few statements mean to allow that.
        let least = if matches!(about.kind, Kind::Tally) { 1 } else { BLANK };
        let chosen = self.random.index(count);
        // Equal sizes, and one huge case among tiny ones, are shapes of their own.
        let (all_alike, one_huge) =
            (count > 1 && self.random.one_in(6), count > 1 && self.random.one_in(4));
        let mut previous = None;
        for row in 0..count {
            let mut wish = self.table.get(var, row);
            if wish == BLANK {
                self.chooser.visit(&self.table, var, row);
                let aim = self
                    .brief
                    .aim(var)
                    .filter(|&aim| self.brief.everywhere || row == chosen || aim == Aim::Anywhere);
                wish = previous
                    .filter(|_| all_alike && aim.is_none())
                    .or_else(|| self.tie(var, row, aim))
                    .unwrap_or_else(|| self.size(var, aim));
                let allowance = match aim {
                    Some(Aim::High) if !self.brief.everywhere => FULL_VOLUME,
                    _ if one_huge && row == chosen => self.brief.volume / 2,
                    _ => self.brief.volume / (count as i128) / (1 + i128::from(one_huge)),
                };
                wish = if about.counts { self.within_volume(var, wish, allowance) } else { wish };
                previous = if aim.is_none() { Some(wish) } else { previous };
            }
            self.table.set(var, row, wish.max(least));
        }
    }

    /// Among three or more lone numbers of one range, such as coordinates, the edge cases are the ties.
    fn tie(&mut self, var: VarId, row: usize, aim: Option<Aim>) -> Option<i128> {
        let model = self.model;
        let is_like = |&other: &VarId| {
            model.vars[other].is_lone_size() && model.bounds[other] == model.bounds[var]
        };
        let alike = model.scopes[model.vars[var].scope].vars.iter().copied().filter(is_like);
        if !is_like(&var)
            || aim.is_some_and(|aim| aim != Aim::Anywhere)
            || alike.clone().count() < 3
            || !self.random.one_in(3)
        {
            return None;
        }
        let earlier: Vec<VarId> = alike.filter(|&other| !self.precedes(var, other)).collect();
        earlier.get(self.random.index(earlier.len())).map(|&other| self.table.get(other, row))
    }

    fn size(&mut self, var: VarId, aim: Option<Aim>) -> i128 {
        let (model, domain) = (self.model, self.chooser.domain());
        let about = &model.vars[var];
        // Nothing says how many large cases an `until` block may have, and too many would fail a right solution.
        let holds_cases = |scope: &Scope| {
            scope.count == Expr::Var(var)
                && scope.children.iter().any(|&child| {
                    model.scopes[child].tokens > 0
                        && model.scopes[child].count.has(|part| matches!(part, Expr::Var(_)))
                })
        };
        if matches!(about.kind, Kind::Tally) && model.scopes.iter().any(holds_cases) {
            return if aim == Some(Aim::Low) {
                1
            } else {
                self.random.between(1, if self.brief.everywhere { 2 } else { 6 })
            };
        }
        match aim {
            Some(Aim::Low) => return domain.low(),
            Some(Aim::High) => return domain.high(),
            Some(Aim::Root) => return domain.high().max(0).isqrt(),
            Some(Aim::Anywhere) if about.counts => {
                return Draw::Magnitudes.draw(self.random, domain, 0);
            }
            Some(Aim::Anywhere) => {
                return Style::random(self.random, domain, None).draw(self.random, domain, 0);
            }
            None => {}
        }
        let is_crowd = about.counts
            && model.systems[var].follows().iter().any(|&other| model.vars[other].is_size);
        let reach = match about.kind {
            Kind::Text { .. } => self.brief.reach * 3 / 2,
            _ if is_crowd && !self.random.one_in(4) => self.brief.crowd,
            _ => self.brief.reach,
        };
        let around =
            |centre: i128, reach| Interval::new(centre - reach, centre + reach).meet(domain.hull());
        let mut window = around(model.bounds[var].clamp(0), reach);
        if window.is_empty() {
            window = around(domain.nearest(0), reach / 2);
        }
        window.low += self.brief.margin.min(window.width() / 2);
        match self.random.index(16) {
            0 => window.low,
            1..4 => window.high,
            4..6 => window.low + self.random.magnitude(window.width()),
            _ => self.random.between(window.low, window.high),
        }
    }

    /// The wish, or the largest value that keeps the cursor's row within `allowance` numbers.
    fn within_volume(&self, var: VarId, wish: i128, allowance: i128) -> i128 {
        let fits =
            |value| self.least_volume(self.model.vars[var].scope, var, value) <= allowance * 2;
        let (mut low, mut high) = (self.chooser.domain().low(), wish);
        if high <= low || fits(high) {
            return wish;
        }
        high = high.min(low.max(0) + allowance * 4 + 1);
        while low + 1 < high {
            let middle = low.midpoint(high);
            if fits(middle) { low = middle } else { high = middle }
        }
        low
    }

    /// In halves of a number: the least that a row of `scope` holds if `var` takes `value`.
    fn least_volume(&self, scope: ScopeId, var: VarId, value: i128) -> i128 {
        let model = self.model;
        let slot = |slot: usize| match model.vars.get(slot) {
            _ if slot == var => Interval::point(value),
            Some(other)
                if self.precedes(slot, var)
                    && model.is_within(model.vars[var].scope, other.scope) =>
            {
                Interval::point(self.chooser.cursor.get(&self.table, slot))
            }
            Some(other) if other.aggregate().is_some_and(|sum| sum.argument.vars() == [var]) => {
                Interval::point(value)
            }
            Some(_) => model.bounds[slot],
            // On average a row's index is half its block's count.
            None => {
                Interval::point(if model.scopes[slot - model.vars.len()].count.vars() == [var] {
                    value / 2
                } else {
                    1
                })
            }
        };
        let own = (2 * i128::from(model.scopes[scope].tokens)).max(1);
        model.scopes[scope].children.iter().fold(own, |volume, &child| {
            let rows = range_over(model, &model.scopes[child].count, &slot).low.max(0);
            volume.saturating_add(rows.saturating_mul(self.least_volume(child, var, value)))
        })
    }
}
