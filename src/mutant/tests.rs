use std::collections::HashSet;

use super::switch::Switch;
use super::*;

fn parsed(source: &str, grammar: Grammar) -> (Tree, Vec<Mutant>) {
    let tree = Tree::parse(source, grammar).unwrap();
    let mutants = edits::all(&tree, Purpose::Mending, &Clues::from_texts(["Yes\n", "No\n"]));
    (tree, mutants)
}

/// The edited lines, the likeliest first.
fn edits(source: &str, grammar: Grammar) -> Vec<String> {
    let (tree, mutants) = parsed(source, grammar);
    mutants.iter().map(|mutant| mutant.edited_line(&tree).trim().to_owned()).collect()
}

#[track_caller]
fn assert_proposes(source: &str, grammar: Grammar, lines: &[&str]) {
    let proposed = edits(source, grammar);
    for line in lines {
        assert!(proposed.iter().any(|edit| edit == line), "{line} is not among {proposed:#?}");
    }
}

const PYTHON: &str = "\
MOD = 99824353
n, m = map(int, input().split())
a = list(map(int, input().split()))
best = 10**9
total = 0
for i in range(n):
    if a[i] > 0 and m > 0:
        best = max(best, a[i] - m)
    total += a[i] * m
    print(total)
print(a)
print(total)
print('YES' if best < n else 'NO')
assert MOD
";

#[test]
fn the_usual_mistakes_in_python_are_undone() {
    let lines = [
        "MOD = 998244353",
        "m, n = map(int, input().split())",
        "best = 10**18",
        "for i in range(n + 1):",
        "for i in range(m):",
        "for i in range(1, n):",
        "if a[i] >= 0 and m >= 0:",
        "if a[i] > 0 or m > 0:",
        "best = min(best, a[i] - m)",
        "best = max(best, a[i - 1] - m)",
        "best = max(best, m - a[i])",
        "total += a[i] * (m - 1)",
        "total = (total + a[i] * m) % MOD",
        "",
        "print(*a)",
        "print(total % MOD)",
        "print('Yes' if best < n else 'No')",
    ];
    assert_proposes(PYTHON, Grammar::Python, &lines);
}

const CPP: &str = r#"#include <bits/stdc++.h>
#define rep(i, n) for (int i = 0; i < (n); i++)
#define LIMIT 1000
using namespace std;
int a[LIMIT], seen[100];
int unused(int x) { return x + 1; }
int main() {
    int t, n, count = 0;
    cin >> t;
    while (t--) {
        cin >> n;
        int sum = 0;
        rep(i, n) cin >> a[i];
        rep(i, n) {
            if (a[i]<n) count++;
            if (a[i]==n) continue;
            sum += a[i] * n;
        }
        cout << sum % count << '\n';
    }
}
"#;

#[test]
fn the_usual_mistakes_in_cpp_are_undone_inside_loop_macros_too() {
    let lines = [
        "#define LIMIT 10000",
        "int a[LIMIT], seen[110];",
        "while (t--) { count = 0;",
        "long long sum = 0;",
        "rep(i, n - 1) {",
        "if (a[i]<=n) count++;",
        "if (a[i]<n+1) count++;",
        "else if (a[i]==n) continue;",
        "if (a[i]==n) break;",
        "sum += (long long)a[i] * n;",
        r"cout << sum / count << '\n';",
    ];
    assert_proposes(CPP, Grammar::Cpp, &lines);
}

#[test]
fn the_usual_mistakes_in_java_and_c_are_undone() {
    let java = r#"class Main { public static void main(String[] args) {
        String s = args[0], t = args[1];
        int[] d = new int[9];
        if (s == t) System.err.println("Yse");
        System.out.println(Math.min(d[0], d[1]));
    } }"#;
    let lines = [
        "long[] d = new long[9];",
        r#"if (s.equals(t)) System.err.println("Yse");"#,
        r#"if (s == t) System.out.println("Yse");"#,
        r#"if (s == t) System.err.println("Yes");"#,
        "System.out.println(Math.max(d[0], d[1]));",
    ];
    assert_proposes(java, Grammar::Java, &lines);
    let c = "int main() {\nint n;\nscanf(\"%d\", n);\nif (n = 1) printf(\"n is %d\\n\", n);\n}";
    let lines = [
        r#"scanf("%d", &n);"#,
        r#"if (n == 1) printf("n is %d\n", n);"#,
        r#"if (n = 1) printf("%d\n", n);"#,
        r#"if (n = 1) { printf("n is %d\n", n); return 0; }"#,
    ];
    assert_proposes(c, Grammar::C, &lines);
}

#[test]
fn a_quotient_through_a_float_and_an_unset_variable_are_undone() {
    let python = "a, b = 1, 2\nc = int(a / b)\nd = ceil(a / b)\nprint(round(a / b, 3))\n";
    let lines = ["c = a // b", "d = (a + b - 1) // b", "print(format(a / b, \".3f\"))"];
    assert_proposes(python, Grammar::Python, &lines);
    let c = "int main() {\nint n, sum;\nscanf(\"%d\", &n);\nsum += n;\n}";
    let proposed = edits(c, Grammar::C);
    assert_eq!(
        proposed.iter().filter(|line| line.contains(" = 0")).collect::<Vec<_>>(),
        ["int n, sum = 0;"]
    );
}

#[test]
fn a_mistyped_word_or_modulus_comes_first_and_a_boundary_before_a_new_clause() {
    let proposed = edits(PYTHON, Grammar::Python);
    let rank = |line: &str| proposed.iter().position(|edit| edit == line).unwrap();
    assert!(rank("print('Yes' if best < n else 'NO')") < 3);
    assert!(rank("MOD = 998244353") < 6);
    assert!(rank("if a[i] >= 0 and m > 0:") < rank("if m == 1 or a[i] > 0 and m > 0:"));
}

#[test]
fn every_python_mutant_parses_and_changes_one_line() {
    let (tree, mutants) = parsed(PYTHON, Grammar::Python);
    for mutant in &mutants {
        let source = mutant.edited_source(&tree);
        assert!(!Tree::parse(&source, Grammar::Python).unwrap().root().has_error(), "{source}");
        assert_eq!(source.lines().count(), PYTHON.lines().count());
        assert_eq!(source.lines().zip(PYTHON.lines()).filter(|(a, b)| a != b).count(), 1);
    }
}

#[test]
fn code_that_nothing_calls_is_left_alone() {
    assert!(parsed(CPP, Grammar::Cpp).1.iter().all(|mutant| mutant.line != 6));
}

#[test]
fn a_constant_that_nothing_uses_is_left_alone() {
    let lines = |source, grammar| -> HashSet<_> {
        parsed(source, grammar).1.iter().map(|mutant| mutant.line).collect()
    };
    assert_eq!(lines("STEPS = [1, -1]\nINF = 10**9\nprint(INF)\n", Grammar::Python), [2, 3].into());
    let java = "class Main {\nstatic double EPS = 1e-9;\nstatic long INF = 1000;\n\
                public static void main(String[] a) { System.out.println(INF); } }";
    assert_eq!(lines(java, Grammar::Java), [3, 4].into());
}

#[test]
fn broken_deep_and_foreign_text_is_no_trouble() {
    let deep = format!("x = {}1{}", "(".repeat(5000), ")".repeat(5000));
    assert!(Tree::parse(&deep, Grammar::Python).is_none());
    let korean = "수 = '가나'\nif 수 < \"é\": print(수[1:], '', f'{수:3}', 1e99999, 0x, 9e)";
    for grammar in [Grammar::Python, Grammar::C, Grammar::Cpp, Grammar::Java] {
        for source in [PYTHON, CPP, korean] {
            for (end, _) in source.char_indices().step_by(23) {
                let (tree, mutants) = parsed(&source[..end], grammar);
                assert!(mutants.iter().all(|it| it.edited_source(&tree) != source[..end]));
            }
        }
    }
}

#[test]
fn only_sizes_and_global_types_need_a_build_of_their_own() {
    let (tree, mutants) = parsed(CPP, Grammar::Cpp);
    let alone = mutants.iter().filter(|mutant| Site::of(&tree, mutant).is_none());
    assert_eq!(alone.map(|mutant| mutant.line).collect::<HashSet<_>>(), [3, 5].into());
}

#[test]
fn a_compiler_error_is_traced_to_its_mutant() {
    let (tree, mutants) = parsed(CPP, Grammar::Cpp);
    let sited = mutants.iter().filter_map(|it| Some((Site::of(&tree, it)?, it)));
    let mut branches: Vec<_> = sited.collect();
    branches.sort_by_key(|&(site, _)| site);
    let switch = Switch::write(&tree, &branches);
    let line = switch.source.lines().position(|line| line == "sum += (long long)a[i] * n;");
    let blamed = switch.blamed(&format!("a.cpp:{}:7: error: no\n", line.unwrap() + 1));
    let blamed: Vec<_> = blamed.into_iter().map(|at| branches[at].1.edited_line(&tree)).collect();
    assert_eq!(blamed, ["            sum += (long long)a[i] * n;"]);
}

#[test]
fn a_right_program_is_made_less_careful_and_never_more() {
    let source =
        "long long a[200000];\nint main() {\nint n = 5;\nlong long s = 1e18;\ns = 1LL * n * n;\n}";
    let tree = Tree::parse(source, Grammar::Cpp).unwrap();
    let mutants = edits::all(&tree, Purpose::Breaking, &Clues::default());
    let lines: Vec<_> = mutants.iter().map(|mutant| mutant.edited_line(&tree)).collect();
    for line in ["long long a[20000];", "int s = 1e18;", "long long s = 1e9;", "s = n * n;"] {
        assert!(lines.iter().any(|edited| edited == line), "{line} is not among {lines:#?}");
    }
    assert!(
        !lines.iter().any(|line| line == "long long n = 5;" || line == "long long a[2000000];")
    );
}
