//! Small problems of many kinds, each with a mistake whose smallest counterexample is known.

pub struct Problem {
    pub name: &'static str,
    pub spec: &'static str,
    /// Whether the mistake shows on an input.
    pub fails: fn(&str) -> bool,
    /// The fewest tokens, and with those the fewest letters.
    pub least: (u64, u64),
}

const ARRAY: &str = "n | 1 <= n <= 1e5\na[n] | 1 <= a <= 1e9";
const TREE: &str = "n | 1 <= n <= 2000\nn-1 lines: a b | tree (a, b) on 1..n";

pub const PROBLEMS: &[Problem] = &[
    Problem {
        name: "a sum overflows 32 bits",
        spec: ARRAY,
        fails: |text| numbers(text)[1..].iter().sum::<i64>() > i32::MAX.into(),
        least: (4, 0),
    },
    Problem {
        name: "a sum of many overflows",
        spec: "n | 1 <= n <= 1e5\na[n] | 0 <= a <= 1e4",
        fails: |text| numbers(text)[1..].iter().sum::<i64>() > 1 << 22,
        least: (421, 0),
    },
    Problem {
        name: "n squared overflows",
        spec: ARRAY,
        fails: |text| text.lines().next().is_some_and(|n| numbers(n)[0] > 46_340),
        least: (46_342, 0),
    },
    Problem { name: "a rise is taken greedily", spec: ARRAY, fails: greedy_rise, least: (4, 0) },
    Problem {
        name: "coins are taken greedily",
        spec: "t | 1 <= t <= 20\nt cases:\n n x | 1 <= n <= 20; 1 <= x <= 1000\n c[n] | 1 <= c <= 1000; distinct c",
        fails: greedy_coins,
        least: (5, 0),
    },
    Problem {
        name: "a knapsack is filled by density",
        spec: "n W | 1 <= n <= 100; 1 <= W <= 1e5\nn lines: w v | 1 <= w <= W; 1 <= v <= 1e9",
        fails: greedy_knapsack,
        least: (6, 0),
    },
    Problem {
        name: "a maximum is not reset between cases",
        spec: "t | 1 <= t <= 1e4\nt cases:\n n | 1 <= n <= 2e5; total(n) <= 2e5\n a[n] | -1e9 <= a <= 1e9",
        fails: stale_maximum,
        least: (5, 0),
    },
    Problem {
        name: "a diameter must pass the root",
        spec: TREE,
        fails: diameter_through_root,
        least: (11, 0),
    },
    Problem {
        name: "a vertex has room for three edges",
        spec: TREE,
        fails: |text| adjacency(&numbers(text), 1, 2).iter().any(|edges| edges.len() > 3),
        least: (9, 0),
    },
    Problem {
        name: "a vertex is settled when first seen",
        spec: "n m | 2 <= n <= 1000; n-1 <= m <= 5000\nm lines: a b w | connected simple graph (a, b) on 1..n; 1 <= w <= 1e9",
        fails: settles_early,
        least: (11, 0),
    },
    Problem {
        name: "only triangles count as odd cycles",
        spec: "n m | 1 <= n <= 100; 0 <= m <= 300\nm lines: a b | simple graph (a, b) on 1..n; a < b",
        fails: odd_cycle_but_no_triangle,
        least: (12, 0),
    },
    Problem {
        name: "a flood fill never goes up",
        spec: "h w | 1 <= h, w <= 50\nh lines: row | row ~ \"[.#]{w}\"",
        fails: |text| islands(text, true) != islands(text, false),
        least: (4, 6),
    },
    Problem {
        name: "an update forgets the new value",
        spec: "n q | 1 <= n, q <= 5000\na[n] | 1 <= a <= 1e9\nq lines:\n one of:\n  1 i x | 1 <= i <= n; 1 <= x <= 1e9\n  2 l r | 1 <= l <= r <= n",
        fails: stale_update,
        least: (12, 0),
    },
    Problem {
        name: "a search never backs up",
        spec: "s | s ~ \"[a-z]{1,1e5}\"\nt | t ~ \"[a-z]{1,100}\"",
        fails: never_backs_up,
        least: (2, 5),
    },
    Problem {
        name: "a stack holds two brackets",
        spec: "s | s ~ \"[a-z()]{1,1e5}\"; balanced s",
        fails: |text| {
            text.chars()
                .scan(0, |depth, c| {
                    *depth += i32::from(c == '(') - i32::from(c == ')');
                    Some(*depth)
                })
                .any(|depth| depth > 2)
        },
        least: (1, 6),
    },
    Problem {
        name: "a cycle of a permutation has at most three",
        spec: "n | 1 <= n <= 1e5\np[n] | permutation p of 1..n",
        fails: has_long_cycle,
        least: (5, 0),
    },
    Problem {
        name: "meetings are taken by their start",
        spec: "n | 1 <= n <= 1e5\nn lines: a b | 1 <= a < b <= 1e9; distinct a, b",
        fails: earliest_start,
        least: (7, 0),
    },
];

fn numbers(text: &str) -> Vec<i64> {
    text.split_ascii_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn lines(text: &str) -> Vec<Vec<i64>> {
    text.lines().map(numbers).collect()
}

/// Each vertex's neighbours with the last number of the edge, for edges of `width` numbers after `skip`.
fn adjacency(numbers: &[i64], skip: usize, width: usize) -> Vec<Vec<(usize, i64)>> {
    let mut edges = vec![Vec::new(); numbers[0] as usize + 1];
    for edge in numbers[skip..].chunks(width) {
        edges[edge[0] as usize].push((edge[1] as usize, edge[width - 1]));
        edges[edge[1] as usize].push((edge[0] as usize, edge[width - 1]));
    }
    edges
}

fn greedy_rise(text: &str) -> bool {
    let (mut tails, mut greedy) = (Vec::new(), Vec::new());
    for &value in &numbers(text)[1..] {
        let place = tails.partition_point(|&tail| tail < value);
        if place == tails.len() {
            tails.push(value)
        } else {
            tails[place] = value
        }
        if greedy.last().is_none_or(|&last| last < value) {
            greedy.push(value);
        }
    }
    tails.len() != greedy.len()
}

fn greedy_coins(text: &str) -> bool {
    lines(text)[1..].chunks_mut(2).any(|case| {
        let goal = case[0][1];
        case[1].sort_unstable();
        let mut fewest = vec![Some(0)];
        for amount in 1..=goal {
            fewest.push(
                case[1]
                    .iter()
                    .filter(|&&coin| coin <= amount)
                    .filter_map(|coin| Some(fewest[(amount - coin) as usize]? + 1))
                    .min(),
            );
        }
        let (left, coins) = case[1]
            .iter()
            .rfold((goal, 0), |(left, coins), coin| (left % coin, coins + left / coin));
        fewest[goal as usize] != (left == 0).then_some(coins)
    })
}

fn greedy_knapsack(text: &str) -> bool {
    let mut items = lines(text);
    let room = items.remove(0)[1] as usize;
    let mut best = vec![0; room + 1];
    for item in &items {
        (item[0] as usize..=room)
            .rev()
            .for_each(|used| best[used] = best[used].max(best[used - item[0] as usize] + item[1]));
    }
    items.sort_by(|a, b| (b[1] * a[0]).cmp(&(a[1] * b[0])));
    let take = |(left, value), item: &Vec<i64>| {
        if item[0] <= left { (left - item[0], value + item[1]) } else { (left, value) }
    };
    items.iter().fold((room as i64, 0), take).1 != best[room]
}

fn stale_maximum(text: &str) -> bool {
    !lines(text)[1..].chunks(2).map(|case| case[1].iter().max().copied()).is_sorted()
}

fn diameter_through_root(text: &str) -> bool {
    /// The height below a vertex, and the longest path that turns there.
    fn walk(
        edges: &[Vec<(usize, i64)>],
        vertex: usize,
        parent: usize,
        diameter: &mut usize,
    ) -> (usize, usize) {
        let mut heights = vec![0, 0];
        heights.extend(
            edges[vertex]
                .iter()
                .filter(|edge| edge.0 != parent)
                .map(|edge| walk(edges, edge.0, vertex, diameter).0 + 1),
        );
        heights.sort_unstable_by(|a, b| b.cmp(a));
        *diameter = (*diameter).max(heights[0] + heights[1]);
        (heights[0], heights[0] + heights[1])
    }
    let mut diameter = 0;
    walk(&adjacency(&numbers(text), 1, 2), 1, 0, &mut diameter).1 != diameter
}

fn settles_early(text: &str) -> bool {
    let edges = adjacency(&numbers(text), 2, 3);
    let distance = |relaxes: bool| {
        let mut distances = vec![i64::MAX; edges.len()];
        distances[1] = 0;
        let mut queue = std::collections::BTreeSet::from([(0, 1)]);
        while let Some((distance, vertex)) = queue.pop_first() {
            for &(next, length) in &edges[vertex] {
                if distances[next] == i64::MAX || relaxes && distance + length < distances[next] {
                    distances[next] = distance + length;
                    queue.insert((distances[next], next));
                }
            }
        }
        distances[edges.len() - 1]
    };
    distance(true) != distance(false)
}

fn odd_cycle_but_no_triangle(text: &str) -> bool {
    let edges = adjacency(&numbers(text), 2, 2);
    let around = |vertex: usize| edges[vertex].iter().map(|edge| edge.0);
    let has_triangle =
        (1..edges.len()).any(|a| around(a).any(|b| around(b).any(|c| around(c).any(|d| d == a))));
    let mut sides = vec![None; edges.len()];
    for start in 1..edges.len() {
        let mut pending = vec![(start, false)];
        while let Some((vertex, side)) = pending.pop() {
            if sides[vertex].is_none() {
                sides[vertex] = Some(side);
                pending.extend(around(vertex).map(|next| (next, !side)));
            }
        }
    }
    !has_triangle && (1..edges.len()).any(|a| around(a).any(|b| sides[a] == sides[b]))
}

fn islands(text: &str, goes_up: bool) -> usize {
    let rows = text.lines().skip(1).zip(0..);
    let mut land: std::collections::BTreeSet<(i32, i32)> = rows
        .flat_map(|(row, r)| {
            row.bytes().zip(0..).filter(|(cell, _)| *cell == b'#').map(move |(_, c)| (r, c))
        })
        .collect();
    let mut count = 0;
    while let Some(start) = land.pop_first() {
        count += 1;
        let mut pending = vec![start];
        while let Some((r, c)) = pending.pop() {
            let steps = [(r + 1, c), (r, c + 1), (r, c - 1), (r - i32::from(goes_up), c)];
            pending.extend(steps.into_iter().filter(|cell| land.remove(cell)));
        }
    }
    count
}

fn stale_update(text: &str) -> bool {
    let lines = lines(text);
    let (mut right, mut wrong) = (lines[1].clone(), lines[1].clone());
    lines[2..].iter().any(|query| {
        let at = query[1] as usize - 1;
        if query[0] == 1 {
            right[at] = query[2];
            wrong[at] += query[2] - lines[1][at];
        }
        query[0] == 2
            && right[at..query[2] as usize].iter().sum::<i64>()
                != wrong[at..query[2] as usize].iter().sum::<i64>()
    })
}

fn never_backs_up(text: &str) -> bool {
    let (haystack, needle) = text.trim_end().split_once('\n').unwrap();
    let mut matched = 0;
    let found = haystack.bytes().any(|letter| {
        matched = if letter == needle.as_bytes()[matched] { matched + 1 } else { 0 };
        matched == needle.len()
    });
    found != haystack.contains(needle)
}

fn has_long_cycle(text: &str) -> bool {
    let next = numbers(text);
    (1..next.len()).any(|start| {
        std::iter::successors(Some(start), |&at| Some(next[at] as usize))
            .skip(1)
            .take(3)
            .all(|at| at != start)
    })
}

fn earliest_start(text: &str) -> bool {
    let mut meetings = lines(text).split_off(1);
    let mut held =
        |by: usize| {
            meetings.sort_by_key(|meeting| meeting[by]);
            meetings
                .iter()
                .fold((0, 0), |(free, count), meeting| {
                    if meeting[0] >= free { (meeting[1], count + 1) } else { (free, count) }
                })
                .1
        };
    held(0) != held(1)
}
