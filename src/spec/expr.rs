//! Expressions and conditions, with their names resolved.

use super::model::{ScopeId, VarId};
use super::operator::{Cmp, Op};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Const(i128),
    Var(VarId),
    /// Which row of its block this is, from 1.
    Index(ScopeId),
    /// 1 where a `one of` took this branch, otherwise 0.
    Took(VarId, i128),
    Binary(Op, Box<Expr>, Box<Expr>),
    At(Box<Subscript>),
    /// In implied conditions only: some value between the lowest and highest that this takes.
    Typical(Box<Expr>),
    /// In implied conditions only: how many values the variables' common range holds.
    Width(Vec<VarId>),
}

/// One occurrence of a repeated variable, as in `a[i][j]`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Subscript {
    pub var: VarId,
    /// The scope whose current row the first position counts within.
    pub base: ScopeId,
    pub positions: Vec<(ScopeId, Expr)>,
    /// A neighbour such as `a[i-1]`: where there is none, nothing is promised.
    pub optional: bool,
}

impl Expr {
    /// Folds constants and drops what changes nothing, so that equal counts look equal.
    pub(crate) fn binary(op: Op, left: Expr, right: Expr) -> Expr {
        use Expr::{Binary, Const};
        match (op, left, right) {
            (_, Const(a), Const(b)) if let Some(value) = op.apply(a, b) => Const(value),
            (Op::Add | Op::Sub, same, Const(0)) | (Op::Mul | Op::Div | Op::Pow, same, Const(1)) => {
                same
            }
            (Op::Add, Const(0), same) | (Op::Mul, Const(1), same) => same,
            (Op::Sub, left, Const(b)) if b != i128::MIN => Expr::binary(Op::Add, left, Const(-b)),
            (Op::Add | Op::Mul, Const(a), other) if !matches!(other, Const(_)) => {
                Expr::binary(op, other, Const(a))
            }
            (Op::Add, Binary(Op::Add, inner, offset), Const(b))
                if let Const(a) = *offset
                    && let Some(sum) = a.checked_add(b) =>
            {
                Expr::binary(Op::Add, *inner, Const(sum))
            }
            (_, left, right) => Binary(op, Box::new(left), Box::new(right)),
        }
    }

    pub(crate) fn plus(self, offset: i128) -> Expr {
        Expr::binary(Op::Add, self, Expr::Const(offset))
    }

    /// How many integers `low..high` holds.
    pub(crate) fn range_length(low: &Expr, high: &Expr) -> Expr {
        Expr::binary(Op::Sub, high.clone(), low.clone()).plus(1)
    }

    /// Calls `see` on this and everything within it.
    pub(crate) fn visit<'a>(&'a self, see: &mut impl FnMut(&'a Expr)) {
        see(self);
        match self {
            Expr::Binary(_, left, right) => {
                left.visit(see);
                right.visit(see);
            }
            Expr::At(at) => at.positions.iter().for_each(|(_, position)| position.visit(see)),
            Expr::Typical(inner) => inner.visit(see),
            _ => {}
        }
    }

    pub(crate) fn has(&self, test: impl Fn(&Expr) -> bool) -> bool {
        let mut found = false;
        self.visit(&mut |part| found |= test(part));
        found
    }

    /// The variables that it reads in the current rows, once for each mention.
    pub(crate) fn vars(&self) -> Vec<VarId> {
        let mut vars = Vec::new();
        self.visit(&mut |part| match part {
            Expr::Var(var) | Expr::Took(var, _) => vars.push(*var),
            Expr::Width(several) => vars.extend(several),
            _ => {}
        });
        vars
    }

    /// The variable and the offset of `x + 3` and the like.
    pub(crate) fn as_shifted(&self) -> Option<(VarId, i128)> {
        match self {
            Expr::Var(var) => Some((*var, 0)),
            Expr::Binary(Op::Add, left, right) => match (&**left, &**right) {
                (Expr::Var(var), Expr::Const(offset)) => Some((*var, *offset)),
                _ => None,
            },
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cond {
    Compare(Expr, Cmp, Expr),
    Strings(Text, Cmp, Text),
    All(Vec<Cond>),
    Any(Vec<Cond>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Text {
    Literal(String),
    /// A string variable, or a subscript of one.
    Of(Expr),
}

impl Cond {
    /// The expressions that it compares.
    pub(crate) fn sides(&self) -> Vec<&Expr> {
        match self {
            Cond::Compare(left, _, right) => vec![left, right],
            Cond::Strings(left, _, right) => [left, right]
                .into_iter()
                .filter_map(|text| if let Text::Of(expr) = text { Some(expr) } else { None })
                .collect(),
            Cond::All(parts) | Cond::Any(parts) => parts.iter().flat_map(Cond::sides).collect(),
        }
    }

    pub(crate) fn vars(&self) -> Vec<VarId> {
        self.sides().into_iter().flat_map(Expr::vars).collect()
    }

    pub(crate) fn has(&self, test: impl Fn(&Expr) -> bool) -> bool {
        self.sides().into_iter().any(|side| side.has(&test))
    }

    pub(crate) fn subscripts(&self) -> Vec<&Subscript> {
        let mut found = Vec::new();
        for side in self.sides() {
            side.visit(&mut |part| {
                if let Expr::At(at) = part {
                    found.push(&**at);
                }
            });
        }
        found
    }

    pub(crate) fn compares_strings(&self) -> bool {
        match self {
            Cond::Compare(..) => false,
            Cond::Strings(..) => true,
            Cond::All(parts) | Cond::Any(parts) => parts.iter().any(Cond::compares_strings),
        }
    }

    /// Reads it as `var CMP other`, if `var` stands alone on one side.
    pub(crate) fn about(&self, var: VarId) -> Option<(Cmp, &Expr)> {
        match self {
            Cond::Compare(Expr::Var(own), cmp, other) if *own == var => Some((*cmp, other)),
            Cond::Compare(other, cmp, Expr::Var(own)) if *own == var => {
                Some((cmp.mirrored(), other))
            }
            _ => None,
        }
    }
}
