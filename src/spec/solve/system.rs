//! Collects, once for each variable, the rules that bear on choosing its values.

use std::collections::BTreeSet;

use super::narrow::Narrowing;
use crate::spec::expr::{Cond, Expr};
use crate::spec::model::{Model, ROOT, Rule, ScopeId, VarId};
use crate::spec::operator::{Cmp, Op};

/// Rules by the scopes that they hold in.
#[derive(Debug)]
pub(super) struct Block {
    pub scope: ScopeId,
    pub rules: Vec<usize>,
    pub inner: Vec<Block>,
}

impl Block {
    /// The outermost block takes the rules of `here` and of the scopes around it.
    pub fn nest(model: &Model, here: ScopeId, rules: &[usize]) -> Block {
        let is_open = |scope| model.is_within(here, scope);
        let inner = (1..model.scopes.len())
            .filter(|&scope| !is_open(scope) && is_open(model.scopes[scope].parent));
        Block {
            scope: here,
            rules: rules.iter().copied().filter(|&rule| is_open(model.rules[rule].scope)).collect(),
            inner: inner.filter_map(|scope| Block::within(model, scope, rules)).collect(),
        }
    }

    fn within(model: &Model, scope: ScopeId, rules: &[usize]) -> Option<Block> {
        let own: Vec<usize> =
            rules.iter().copied().filter(|&rule| model.rules[rule].scope == scope).collect();
        let inner: Vec<Block> = model.scopes[scope]
            .children
            .iter()
            .filter_map(|&child| Block::within(model, child, rules))
            .collect();
        (!own.is_empty() || !inner.is_empty()).then_some(Block { scope, rules: own, inner })
    }
}

#[derive(Debug)]
pub(crate) struct System {
    pub(super) block: Block,
    /// Variables that have their values by the time this one is chosen.
    pub(super) known: Vec<VarId>,
    /// The others, this one among them.
    pub(super) unknown: Vec<VarId>,
    pub(super) indexes: Vec<ScopeId>,
    /// The domain can change only when the row of this scope does.
    pub varies: ScopeId,
    /// Rules that make holes in the domain, and can be worked into it.
    pub(super) holes: Vec<usize>,
    /// Whether every value of the domain will do, with no further check.
    pub(super) exact: bool,
    completes: Vec<usize>,
}

/// Whether intervals alone tell which values satisfy the condition.
fn is_plain(model: &Model, cond: &Cond) -> bool {
    let odd = |part: &Expr| match part {
        Expr::Binary(Op::Add | Op::Sub, ..) | Expr::Const(_) | Expr::Var(_) | Expr::Index(_) => {
            false
        }
        Expr::Binary(Op::Mul, ..) => {
            matches!(cond, Cond::Compare(_, Cmp::Eq, _))
                || part.vars().iter().any(|&v| model.bounds[v].low < 0)
        }
        Expr::Typical(_) => matches!(cond, Cond::Compare(_, Cmp::Eq, _)),
        Expr::Binary(Op::Max, _, right) => **right != Expr::Const(0),
        _ => true,
    };
    let vars = cond.vars();
    match cond {
        Cond::Compare(_, cmp, _) => {
            *cmp != Cmp::Ne && !cond.has(odd) && vars.len() == BTreeSet::from_iter(&vars).len()
        }
        Cond::All(parts) => parts.iter().all(|part| is_plain(model, part)),
        _ => false,
    }
}

/// The dividend, divisor and remainder of `x + a % k == r` and the like.
pub(super) fn congruence(cond: &Cond, var: VarId) -> Option<(&Expr, &Expr, Cmp, &Expr)> {
    let Cond::Compare(left, cmp @ (Cmp::Eq | Cmp::Ne), right) = cond else {
        return None;
    };
    let once = cond.vars().iter().filter(|&&other| other == var).count() == 1;
    [(left, right), (right, left)].into_iter().find_map(|(side, remainder)| {
        let Expr::Binary(Op::Rem, dividend, divisor) = side else {
            return None;
        };
        let bends = |part: &Expr| {
            !matches!(part, Expr::Var(_) | Expr::Binary(Op::Add | Op::Sub, ..))
                && part.vars().contains(&var)
        };
        (once && dividend.vars().contains(&var) && !dividend.has(bends)).then_some((
            &**dividend,
            &**divisor,
            *cmp,
            remainder,
        ))
    })
}

/// For a rule with subscripts, the last variable that must have its values before it can be checked.
fn last_read(model: &Model, rule: &Rule) -> Option<VarId> {
    if rule.implied || !rule.cond.has(|part| matches!(part, Expr::At(_))) {
        return None;
    }
    let mut vars = rule.cond.vars();
    vars.extend(rule.cond.subscripts().iter().map(|at| at.var));
    vars.extend(model.chain(rule.scope, ROOT).flat_map(|scope| model.scopes[scope].count.vars()));
    let with_letters = |var: VarId| model.vars[var].text().map_or(var, |(letters, _)| letters);
    vars.into_iter().map(with_letters).max_by_key(|&var| model.vars[var].rank)
}

impl System {
    /// One system for each variable. Rules that the overall bounds make certain are left out.
    pub(super) fn all(model: &Model) -> Vec<System> {
        let mut boxes = model.bounds.clone();
        let narrowing = Narrowing::new(model, &mut boxes, None);
        // A width shrinks with its variables, so being wide enough overall proves nothing.
        let is_open = |cond: &Cond| {
            cond.has(|part| matches!(part, Expr::Width(_))) || !narrowing.is_certain(cond)
        };
        let open: Vec<usize> =
            (0..model.rules.len()).filter(|&rule| is_open(&model.rules[rule].cond)).collect();
        (0..model.vars.len()).map(|var| System::new(model, var, &open)).collect()
    }

    fn new(model: &Model, var: VarId, open: &[usize]) -> System {
        let here = model.vars[var].scope;
        let is_known = |other: VarId| {
            model.vars[other].rank < model.vars[var].rank
                && model.is_within(here, model.vars[other].scope)
        };
        // A rule about a typical row of a group means nothing once one row is singled out.
        let is_sound = |rule: &Rule| {
            let typical = rule.cond.has(|part| matches!(part, Expr::Typical(_) | Expr::Width(_)));
            !(typical && here != rule.scope && model.is_within(here, rule.scope))
        };
        let mentions = |rule: usize| {
            let Rule { cond, scope, .. } = &model.rules[rule];
            let mut vars = cond.vars();
            vars.extend(
                model.chain(*scope, here).flat_map(|closed| model.scopes[closed].count.vars()),
            );
            vars
        };
        let mut waiting: Vec<(usize, Vec<VarId>)> = open
            .iter()
            .filter(|&&rule| is_sound(&model.rules[rule]))
            .map(|&rule| (rule, mentions(rule)))
            .collect();
        let (mut rules, mut vars) = (Vec::new(), BTreeSet::from([var]));
        while let Some(at) = waiting
            .iter()
            .position(|(_, own)| own.iter().any(|&v| vars.contains(&v) && !is_known(v)))
        {
            let (rule, own) = waiting.remove(at);
            rules.push(rule);
            vars.extend(own);
        }
        rules.sort_unstable();
        let (known, unknown): (Vec<_>, Vec<_>) =
            vars.into_iter().partition(|&other| is_known(other));
        let conds = || rules.iter().map(|&rule| &model.rules[rule].cond);
        let counted = |scope| {
            (model.scopes.iter()).any(|other| other.count.has(|part| *part == Expr::Index(scope)))
        };
        let indexes: Vec<ScopeId> = model
            .chain(here, ROOT)
            .filter(|&scope| {
                counted(scope) || conds().any(|cond| cond.has(|part| *part == Expr::Index(scope)))
            })
            .collect();
        let scopes =
            known.iter().map(|&other| model.vars[other].scope).chain(indexes.iter().copied());
        let reads_cells = conds().any(|cond| !cond.subscripts().is_empty());
        let varies = if reads_cells { here } else { scopes.max().unwrap_or(ROOT) };

        let is_hole = |rule: &usize| {
            let Rule { cond, scope, .. } = &model.rules[*rule];
            let shaped = match cond {
                Cond::Any(parts) => parts.iter().all(|part| is_plain(model, part)),
                _ => {
                    matches!(cond.about(var), Some((Cmp::Ne, other)) if !other.vars().contains(&var))
                        || congruence(cond, var).is_some()
                }
            };
            shaped && model.is_within(here, *scope) && cond.vars().contains(&var)
        };
        let holes: Vec<usize> = rules.iter().copied().filter(is_hole).collect();
        let is_exact = |rule: &usize| {
            let Rule { cond, scope, .. } = &model.rules[*rule];
            let alone = cond.vars().iter().all(|&other| other == var || is_known(other))
                && cond.subscripts().is_empty();
            let branches = model.chain(*scope, here).any(|closed| matches!(model.scopes[closed].count, Expr::Took(choice, _) if choice == var));
            !branches && (is_plain(model, cond) || alone && holes.contains(rule))
        };
        let exact = rules.iter().all(is_exact);
        let completes = (0..model.rules.len())
            .filter(|&rule| last_read(model, &model.rules[rule]) == Some(var))
            .collect();
        System {
            completes,
            block: Block::nest(model, here, &rules),
            known,
            unknown,
            indexes,
            varies,
            holes,
            exact,
        }
    }

    /// Whether choosing this variable narrows `other`, which is chosen later.
    pub(crate) fn affects(&self, other: VarId) -> bool {
        self.unknown.contains(&other)
    }

    /// The rules with subscripts that can be checked once this variable has its values.
    pub(crate) fn completes(&self) -> &[usize] {
        &self.completes
    }

    /// The variables, chosen earlier, that its domain depends on.
    pub(crate) fn follows(&self) -> &[VarId] {
        &self.known
    }
}
