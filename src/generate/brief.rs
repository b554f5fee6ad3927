//! What one input should be like: how large, which limits it sits on, and in what mood.

use super::SizeClass;
use super::limit::{self, Aim, Limit, is_sized};
use crate::random::Random;
use crate::spec::{Model, ROOT, VarId};

/// The most numbers that an input is given where the spec would allow more. A letter counts as half.
pub(super) const FULL_VOLUME: i128 = 3_200_000;
/// Of the largest class, one input in so many is full-size.
const FULL_PERIOD: u64 = 16;

/// What the columns of one input have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mood {
    /// Each column has its own style.
    Varied,
    /// Values are so near zero that they meet and tie.
    Small(i128),
    Uniform,
    Highest,
    Lowest,
    /// Every column is the highest multiple of `factor * (size + offset)`.
    Multiples {
        offset: i128,
        factor: i128,
    },
    Rising,
    Falling,
    /// Ranges such as `l <= r` are as wide as they can be.
    Wide,
}

/// The moods of worst cases, the likeliest first. What makes a simulation slow is a state that never
/// thins out, as when every move is a round trip across the board.
const REGULAR: [Mood; 11] = [
    Mood::Highest,
    Mood::multiples(-1, 2),
    Mood::Uniform,
    Mood::Wide,
    Mood::Rising,
    Mood::multiples(0, 1),
    Mood::Falling,
    Mood::Lowest,
    Mood::multiples(-1, 1),
    Mood::multiples(1, 1),
    Mood::Small(1),
];

impl Mood {
    const fn multiples(offset: i128, factor: i128) -> Mood {
        Mood::Multiples { offset, factor }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Brief {
    /// How far above its lowest value a size may go.
    pub reach: i128,
    /// The same for a count that other sizes bound, so that small boards can be full.
    pub crowd: i128,
    /// How far above its lowest value a size should stay, where it has the room.
    pub margin: i128,
    /// About how many numbers the input may have.
    pub volume: i128,
    pub aims: Vec<Limit>,
    /// Whether an aim is for every occurrence of its variable, not just for one.
    pub everywhere: bool,
    pub mood: Mood,
    /// Whether values that are given may be replaced by random ones where they break a structure.
    pub redraw: bool,
}

/// Whether a variable is the number of cases.
fn counts_cases(model: &Model, var: VarId) -> bool {
    model.scopes.iter().any(|scope| scope.is_cases && scope.count.vars().contains(&var))
}

impl Brief {
    fn new(reach: i128, crowd: i128, volume: i128, mood: Mood) -> Brief {
        Brief {
            reach,
            crowd,
            margin: 0,
            volume,
            aims: Vec::new(),
            everywhere: false,
            mood,
            redraw: true,
        }
    }

    /// Changes given values as little as possible, and draws none.
    pub fn repair() -> Brief {
        Brief { redraw: false, ..Brief::new(0, 0, FULL_VOLUME * 16, Mood::Lowest) }
    }

    /// Fills the gaps among given values.
    pub fn completion(random: &mut Random) -> Brief {
        Brief { volume: FULL_VOLUME, ..Brief::tiny(random) }
    }

    fn mood(random: &mut Random, scale: i128) -> Mood {
        match random.index(8) {
            0 => Mood::Uniform,
            1 => Mood::Small(random.pick(&[2, 3, 5])),
            2 => Mood::Small(scale * random.pick(&[1, 2, 4])),
            _ => Mood::Varied,
        }
    }

    pub fn tiny(random: &mut Random) -> Brief {
        Brief::new(random.pick(&[2, 3, 4, 6, 6]), 6, 300, Brief::mood(random, 6))
    }

    fn small(random: &mut Random) -> Brief {
        let reach = random.pick(&[3, 5, 8, 10, 12, 16]);
        Brief::new(reach, 120, 800, Brief::mood(random, reach))
    }

    fn medium(random: &mut Random) -> Brief {
        let reach = random.pick(&[20, 30, 50, 100, 150, 300, 1000]);
        Brief::new(
            reach,
            reach * 10,
            random.pick(&[1_500, 3_000, 10_000]),
            Brief::mood(random, reach),
        )
    }

    pub fn of(
        model: &Model,
        limits: &[Limit],
        class: SizeClass,
        index: u64,
        random: &mut Random,
    ) -> Brief {
        match class {
            // The first input is also shown as an example, so it is easy to read and not trivial.
            SizeClass::Tiny if index == 0 => {
                Brief { margin: 2, ..Brief::new(4, 5, 300, Mood::Small(9)) }
            }
            SizeClass::Tiny => Brief::tiny(random),
            SizeClass::Small => Brief::small(random),
            SizeClass::Medium => {
                Brief { aims: limit::roaming(model, random), ..Brief::medium(random) }
            }
            SizeClass::Max if index == 0 => Brief::full(model, Mood::Uniform, |_| Aim::High),
            SizeClass::Max if index.is_multiple_of(FULL_PERIOD) || limits.is_empty() => {
                Brief::any_full(model, random)
            }
            SizeClass::Max => {
                Brief::on_limits(model, limits, (index - 1 - index / FULL_PERIOD) as usize, random)
            }
        }
    }

    fn full(model: &Model, mood: Mood, mut aim: impl FnMut(VarId) -> Aim) -> Brief {
        let sizes = (0..model.vars.len()).filter(|&var| is_sized(model, var));
        let aims = sizes.map(|var| Limit { var, aim: aim(var) }).collect();
        Brief { aims, everywhere: true, ..Brief::new(1000, 10_000, FULL_VOLUME, mood) }
    }

    /// Full in some shape: thin boards, one huge case, many tiny ones.
    fn any_full(model: &Model, random: &mut Random) -> Brief {
        let last_count =
            model.order.iter().rfind(|&&var| model.vars[var].counts && is_sized(model, var));
        let mood = if random.one_in(3) { random.pick(&REGULAR) } else { Brief::mood(random, 100) };
        Brief::full(model, mood, |var| match random.index(10) {
            _ if Some(&var) == last_count => Aim::High,
            0..4 if counts_cases(model, var) => Aim::Low,
            0 => Aim::Low,
            1 => Aim::Root,
            2 | 3 => Aim::Anywhere,
            _ => Aim::High,
        })
    }

    /// A few limits with all else small: in a fixed order on even turns, and at random on odd ones.
    fn on_limits(model: &Model, limits: &[Limit], turn: usize, random: &mut Random) -> Brief {
        let mut brief = if random.one_in(3) { Brief::tiny(random) } else { Brief::small(random) };
        let planned = turn.is_multiple_of(2).then(|| limit::in_order(model, limits, turn / 2));
        brief.aims = planned.flatten().unwrap_or_else(|| {
            [limit::roaming(model, random), limit::at_random(model, limits, random)].concat()
        });
        for (var, about) in model.vars.iter().enumerate() {
            if about.is_lone_size() && random.one_in(3) {
                brief.aims.push(Limit { var, aim: Aim::Anywhere });
            }
        }
        if random.one_in(3) {
            (brief.crowd, brief.volume) = (600, 3_000);
        }
        brief
    }

    /// One limit, with all else as small as it can usefully be.
    #[cfg(feature = "cli")]
    pub fn edge(aims: Vec<Limit>) -> Brief {
        Brief { aims, ..Brief::new(3, 3, 60, Mood::Small(9)) }
    }

    /// Full-size and regular, in each mood in turn.
    #[cfg(feature = "cli")]
    pub fn stress(model: &Model, index: u64, random: &mut Random) -> Brief {
        let (round, mood) =
            (index as usize / REGULAR.len(), REGULAR[index as usize % REGULAR.len()]);
        let has = |test: &dyn Fn(VarId) -> bool| (0..model.vars.len()).any(test);
        let first_size =
            (0..model.vars.len()).find(|&var| model.vars[var].counts && !counts_cases(model, var));
        let shares_a_product = |var: VarId| {
            Some(var) == first_size
                && has(&|other| other != var && model.systems[var].affects(other))
        };
        let one_case = |var: VarId, otherwise| {
            if counts_cases(model, var) { Aim::Low } else { otherwise }
        };
        match round {
            0 => Brief::full(model, mood, |var| one_case(var, Aim::High)),
            1 if has(&|var| counts_cases(model, var)) => Brief::full(model, mood, |_| Aim::High),
            1 | 2 if has(&shares_a_product) && random.one_in(2) => {
                Brief::full(model, mood, |var| {
                    one_case(var, if shares_a_product(var) { Aim::Root } else { Aim::High })
                })
            }
            _ if random.one_in(2) => Brief::any_full(model, random),
            _ => Brief::full(model, Mood::Varied, |var| one_case(var, Aim::High)),
        }
    }

    /// A humbler brief for when building has failed so many times.
    pub fn after_failures(&self, failures: u32, random: &mut Random) -> Brief {
        let halvings = failures.saturating_sub(1).min(60);
        let small = |value: i128, least: i128| (value >> halvings).max(least.min(value));
        match failures {
            0..14 => Brief {
                volume: small(self.volume, 100),
                crowd: small(self.crowd, 6),
                mood: if failures.is_multiple_of(2) { Mood::Varied } else { Mood::Uniform },

                aims: self
                    .aims
                    .iter()
                    .copied()
                    .filter(|limit| failures < 3 || self.everywhere || limit.aim != Aim::High)
                    .collect(),
                ..self.clone()
            },
            _ if failures % 16 == 15 => Brief::medium(random),
            _ if self.reach > 6 && random.one_in(2) => Brief::small(random),
            _ => Brief::tiny(random),
        }
    }

    pub fn aim(&self, var: VarId) -> Option<Aim> {
        self.aims.iter().find(|limit| limit.var == var).map(|limit| limit.aim)
    }

    /// The limits that earlier sizes should make room for, as R and C must for M.
    pub fn hopes(&self, model: &Model) -> Vec<(VarId, i128)> {
        let is_hope = |limit: &&Limit| {
            !self.everywhere && limit.aim == Aim::High && model.vars[limit.var].scope == ROOT
        };
        self.aims
            .iter()
            .filter(is_hope)
            .map(|limit| (limit.var, model.bounds[limit.var].high))
            .collect()
    }
}
