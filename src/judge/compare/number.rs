//! Compares decimal numbers under a tolerance, exactly where `f64` would round the verdict.

/// Exponents beyond this are no numbers, which bounds the work that a token can ask for.
const MAX_EXPONENT: i64 = 5_000;

/// Whether both tokens are decimal numbers and `actual` lies within either tolerance.
/// `nan`, `inf` and hexadecimal are words here, so they match only themselves.
pub(super) fn is_close(expected: &[u8], actual: &[u8], absolute: f64, relative: f64) -> bool {
    let (Some(expected), Some(actual)) = (Decimal::parse(expected), Decimal::parse(actual)) else {
        return false;
    };
    let (wanted, found) = (expected.approximate, actual.approximate);
    let bound = absolute.max(relative * wanted.abs());
    let margin = (wanted - found).abs() - bound;
    let rounding = 1e-14 * (wanted.abs() + found.abs() + bound) + f64::MIN_POSITIVE;
    if margin.is_finite() && margin.abs() > rounding {
        return margin < 0.0;
    }
    let exponent = expected.exponent.min(actual.exponent);
    let (wanted, found) = (expected.digits(exponent), actual.digits(exponent));
    let distance = distance(&wanted, &found, expected.negative != actual.negative);
    if distance.is_empty() {
        return true;
    }
    // Both sides of the relative test are scaled to about 1, so that neither overflows.
    let scale = -(wanted.len() as i64);
    (absolute > 0.0 && to_float(&distance, exponent) <= absolute)
        || (relative > 0.0
            && to_float(&distance, scale) <= relative * to_float(&wanted, scale) * (1.0 + 1e-15))
}

/// The value of one unit in the last place of a number written with a fraction or an exponent.
pub(super) fn last_place(token: &[u8]) -> Option<f64> {
    let number = Decimal::parse(token)?;
    (number.exponent != 0).then(|| to_float(&[1], number.exponent))
}

struct Decimal<'a> {
    negative: bool,
    whole: &'a str,
    fraction: &'a str,
    /// The power of ten of the last digit.
    exponent: i64,
    approximate: f64,
}

impl<'a> Decimal<'a> {
    fn parse(token: &'a [u8]) -> Option<Self> {
        let text = str::from_utf8(token).ok()?;
        let approximate = text.parse().ok()?;
        let unsigned = text.trim_start_matches(['+', '-']);
        let (mantissa, power) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let power: i64 = power.parse().ok()?;
        let is_number = whole.bytes().all(|byte| byte.is_ascii_digit())
            && (-MAX_EXPONENT..=MAX_EXPONENT).contains(&power);
        is_number.then(|| Self {
            negative: text.starts_with('-'),
            whole,
            fraction,
            exponent: power - fraction.len() as i64,
            approximate,
        })
    }

    /// The digits from the place of `10^exponent` upwards, without leading zeros.
    fn digits(&self, exponent: i64) -> Vec<u8> {
        let mut digits = vec![0; (self.exponent - exponent) as usize];
        let written = self.whole.bytes().chain(self.fraction.bytes());
        digits.extend(written.rev().map(|byte| byte - b'0'));
        trimmed(digits)
    }
}

/// The sum of two magnitudes if their signs are opposite, else the gap between them.
fn distance(first: &[u8], second: &[u8], opposite: bool) -> Vec<u8> {
    let order =
        (first.len().cmp(&second.len())).then_with(|| first.iter().rev().cmp(second.iter().rev()));
    let (larger, smaller) = if order.is_ge() { (first, second) } else { (second, first) };
    let sign = if opposite { 1 } else { -1 };
    let mut carry = 0;
    let digit = |digits: &[u8], place: usize| i16::from(digits.get(place).copied().unwrap_or(0));
    let digits = (0..=larger.len()).map(|place| {
        let total = digit(larger, place) + sign * digit(smaller, place) + carry;
        carry = total.div_euclid(10);
        total.rem_euclid(10) as u8
    });
    trimmed(digits.collect())
}

fn trimmed(mut digits: Vec<u8>) -> Vec<u8> {
    while digits.pop_if(|digit| *digit == 0).is_some() {}
    digits
}

fn to_float(digits: &[u8], exponent: i64) -> f64 {
    // Forty digits are more than an `f64` can tell apart.
    let dropped = digits.len().saturating_sub(40);
    let leading = digits[dropped..].iter().rev();
    let text: String = leading.map(|digit| char::from(b'0' + digit)).collect();
    format!("0{text}e{}", exponent + dropped as i64)
        .parse()
        .expect("digits and an exponent make a float")
}
