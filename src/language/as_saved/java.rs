//! What a Java file must be called, and which of its classes to start.

use super::outline::Outline;
use super::pattern;
use crate::language::table::Syntax;

#[derive(Debug, Default)]
pub(in crate::language) struct JavaFile {
    pub package: Option<String>,
    /// javac insists that the file is named after this class.
    pub public_class: Option<String>,
    /// Binary names, such as `Outer$Inner`, without the package.
    pub classes: Vec<String>,
    pub with_main: Vec<String>,
}

impl JavaFile {
    pub(in crate::language) fn read(text: &str) -> Self {
        let code = Outline::new(text, Syntax::Java).code;
        let package = pattern!(r"^\s*package\s+([^;]+);").captures(&code);
        let package = package.map(|found| found[1].split_whitespace().collect());
        let mut file = Self { package, ..Self::default() };
        let landmarks = pattern!(
            r"(?x) (?P<public> \bpublic\s+ (?:[a-z-]+\s+|@\w+\s+)*? )?
                   \b(?:class|interface|enum|record)\s+ (?P<class> [^\s{}<>(),;.=?:&|+*/\[\]-]+ )
                 | (?P<main> \bvoid\s+main\s*\( ) | [{};]"
        );
        // For each open brace, the class that it opens, if any.
        let mut braces: Vec<Option<String>> = Vec::new();
        let mut announced = None;
        for found in landmarks.captures_iter(&code) {
            if let Some(class) = found.name("class") {
                announced = Some((class.as_str(), found.name("public").is_some()));
            } else if found.name("main").is_some() {
                // Since Java 25 a file may be the body of a class that is named after it.
                if braces.is_empty() {
                    let main = vec!["Main".to_owned()];
                    let public_class = main.first().cloned();
                    return Self {
                        package: None,
                        public_class,
                        classes: main.clone(),
                        with_main: main,
                    };
                }
                file.with_main.extend(braces.last().cloned().flatten());
            } else if &found[0] == "{" {
                let class = announced.take().and_then(|(name, is_public)| match braces.last() {
                    Some(outer) => Some(format!("{}${name}", outer.as_ref()?)),
                    None if is_public => Some(file.public_class.get_or_insert(name.into()).clone()),
                    None => Some(name.into()),
                });
                file.classes.extend(class.clone());
                braces.push(class);
            } else if &found[0] == "}" {
                braces.pop();
            } else {
                announced = None;
            }
        }
        file
    }

    /// A judge starts `Main`, which may also inherit its method.
    fn main_class(&self) -> Option<&str> {
        let has_main = |name: &&str| self.with_main.iter().any(|class| class == name);
        let is_declared = |name: &&str| self.classes.iter().any(|class| class == name);
        (["Main"].into_iter().chain(self.public_class.as_deref()).find(has_main))
            .or(self.with_main.first().map(String::as_str))
            .or(Some("Main").filter(is_declared))
    }

    pub(in crate::language) fn qualified_main_class(&self) -> Option<String> {
        let class = self.main_class()?;
        Some(self.package.as_ref().map_or(class.into(), |package| format!("{package}.{class}")))
    }

    pub(in crate::language) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(package) = &self.package {
            warnings.push(format!("has the line `package {package};`; a judge wants no package"));
        }
        match (self.main_class(), self.public_class.as_deref()) {
            (Some(class), _) if class != "Main" => {
                warnings.push(format!("its main class is {class}; many judges want Main"));
            }
            (_, Some(class)) if class != "Main" => {
                warnings.push(format!("its public class is {class}; many judges want Main"));
            }
            _ => {}
        }
        warnings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_class_to_start_is_found() {
        let main = "public static void main(String[] a) { Object record = int.class; }";
        let cases = [
            (
                format!("package 백준.a;\nclass A {{}} public final class 낚시왕 {{ {main} }}"),
                "백준.a.낚시왕",
            ),
            (
                format!(
                    "// class B {{\nclass A {{ char c = '{{'; {main} }} class Main {{ {main} }}"
                ),
                "Main",
            ),
            (format!("public class Outer {{ static class Inner<T> {{ {main} }} }}"), "Outer$Inner"),
        ];
        for (source, expected) in cases {
            assert_eq!(JavaFile::read(&source).qualified_main_class().unwrap(), expected);
        }
        assert_eq!(JavaFile::read("public class Shark { int z; }").qualified_main_class(), None);
    }

    #[test]
    fn only_what_a_judge_refuses_is_warned_of() {
        let warnings = |source| JavaFile::read(source).warnings().len();
        assert_eq!(warnings("class Main { public static class A {} static void main() {} }"), 0);
        assert_eq!(warnings("package p; public class A { static void main() {} }"), 2);
    }
}
