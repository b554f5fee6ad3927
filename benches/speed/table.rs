//! Prints results as Markdown, a row as soon as it is measured.

pub fn open(title: &str, method: &str, headings: &[&str]) {
    println!("\n## {title}\n\n{method}\n");
    println!("| {} |\n|{}", headings.join(" | "), "---|".repeat(headings.len()));
}

pub fn row(cells: &[&str]) {
    println!("| {} |", cells.join(" | "));
}

/// With about three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}

pub fn at_least(value: f64, target: f64) -> String {
    format!("at least {target}: {}", judged(value >= target))
}

pub fn at_most(value: f64, target: f64) -> String {
    format!("at most {target}: {}", judged(value <= target))
}

fn judged(met: bool) -> &'static str {
    if met { "met" } else { "**missed**" }
}
