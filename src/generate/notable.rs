//! Numbers that arithmetic treats specially, and that a random draw almost never is.

use primal_check::miller_rabin as is_prime;

use crate::random::Random;

/// A square, a cube, a round number or one with very few or very many divisors, at most about `near`.
/// Primes are dear to find, so the caller says whether it can afford one.
pub(super) fn below(near: u64, with_primes: bool, random: &mut Random) -> i128 {
    let root = near.isqrt();
    let neighbour = random.pick(&[0, 0, -1, -1, 1]);
    match random.index(if with_primes { 12 } else { 7 }) {
        0 | 1 => i128::from(root * root) + neighbour,
        2 => ((near as f64).cbrt() as i128).pow(3) + neighbour,
        3 => i128::from(root) * i128::from(root.saturating_sub(1)) / 2 + neighbour,
        4 => smooth(near, random).into(),
        5 | 6 => {
            let unit = 10u64.pow(near.max(1).ilog10().saturating_sub(random.pick(&[0, 1])));
            (near - near % unit).into()
        }
        7 | 8 => prime_below(near).into(),
        9 | 10 => prime_below(root).pow(2).into(),
        _ => {
            let prime = prime_below(root);
            (prime * prime_below(prime - 1)).into()
        }
    }
}

fn prime_below(most: u64) -> u64 {
    (2..=most).rev().find(|&number| is_prime(number)).unwrap_or(2)
}

/// A product of small factors, which has many divisors.
fn smooth(most: u64, random: &mut Random) -> u64 {
    const PRIMES: [u64; 15] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47];
    let different = &PRIMES[..1 + random.index(PRIMES.len())];
    let factors = different.iter().chain([2, 3, 2, 5].iter().cycle().take(64));
    factors.fold(1, |product: u64, &factor| {
        product.checked_mul(factor).filter(|&larger| larger <= most).unwrap_or(product)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_comes_up_and_the_extremes_do_not_overflow() {
        let mut random = Random::new(&[1]);
        let drawn: Vec<i128> = (0..400).map(|_| below(1_000_000, true, &mut random)).collect();
        for wanted in [1_000_000, 999_999, 499_500, 999_983, 997 * 997, 997 * 991, 510_510] {
            assert!(drawn.contains(&wanted), "{wanted}");
        }
        assert!((0..100).any(|_| below(1_634, true, &mut random) == 1_000));
        for near in [0, 1, 2, u64::MAX] {
            let most = i128::from(near) + i128::from(near) / 1000 + 4;
            assert!((0..100).all(|_| (-1..=most).contains(&below(near, true, &mut random))));
        }
    }
}
