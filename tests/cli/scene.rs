//! A folder in which a misbehaving program meets one user and one set of sandbox layers.

use std::fmt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::OnceLock;

use serde_json::Value;

use crate::support::{BINARY, Ran, Workspace, installed, project_file};

const NOBODY: u32 = 65534;

/// As here, as where namespaces are not allowed, and as on a kernel before 6.12.
const KERNELS: [&str; 3] = ["", "namespaces", "namespaces,signal-scope"];

pub struct Scene {
    pub here: Workspace,
    /// Whom root's tests turn into.
    user: Option<u32>,
    without: &'static str,
}

impl fmt::Display for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "as user {:?} without [{}]", self.user, self.without)
    }
}

pub fn is_root() -> bool {
    std::fs::metadata("/proc/self").unwrap().uid() == 0
}

/// Whether this kernel has the sandbox. If not, the test is skipped like one without its compiler.
pub fn has_sandbox() -> bool {
    static WORKS: OnceLock<bool> = OnceLock::new();
    let works = *WORKS.get_or_init(|| {
        let here = Workspace::new();
        let ran = here.write("empty/notes.txt", "").run("check fireball empty");
        !ran.stderr.contains("--no-sandbox")
    });
    works || installed(&["a kernel with Landlock and seccomp"])
}

/// The fixture, compiled once.
fn misbehave() -> &'static str {
    static BUILT: OnceLock<String> = OnceLock::new();
    BUILT.get_or_init(|| {
        let built = format!("{}/misbehave", env!("CARGO_TARGET_TMPDIR"));
        let draft = format!("{built}.{}", std::process::id());
        let source = project_file("tests/fixtures/sandbox/misbehave.c");
        Ran::of(Command::new("gcc").args([&source, "-o", &draft])).exits(0);
        std::fs::rename(draft, &built).unwrap();
        built
    })
}

/// Runs `test` on each kind of kernel, as this user and, if that is root, as an ordinary one.
pub fn in_every_scene(test: impl Fn(&Scene)) {
    if !installed(&["gcc"]) || !has_sandbox() {
        return;
    }
    for user in [None].into_iter().chain(is_root().then_some(Some(NOBODY))) {
        let mut scene = Scene { here: Workspace::new(), user, without: "" };
        scene.here.write("private/secret.txt", "secret").write("tmp/.keep", "");
        // An ordinary user may not be able to enter the checkout.
        Ran::of(scene.here.program("cp").args([BINARY, misbehave(), "."])).exits(0);
        scene.hand_over();
        for without in KERNELS {
            scene.without = without;
            test(&scene);
        }
    }
}

impl Scene {
    /// Gives the folder to the scene's user, so that only the sandbox stands in the way.
    pub fn hand_over(&self) {
        if let Some(user) = self.user {
            self.here.shell(&format!("chown -R {user}:{user} .")).exits(0);
        }
    }

    /// Layers make no difference with `--no-sandbox`, so that is tried in these scenes only.
    pub fn has_all_layers(&self) -> bool {
        self.without.is_empty()
    }

    pub fn is_root(&self) -> bool {
        self.user.is_none() && is_root()
    }

    pub fn path(&self, name: &str) -> String {
        self.here.path(name).display().to_string()
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = self.here.program(program);
        command.env("COUNTEREX_WITHOUT", self.without).env("TMPDIR", self.path("tmp"));
        command.env("XDG_CACHE_HOME", self.path("cache"));
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }

    /// A hunt in which the right answer is "denied".
    pub fn hunt(&self, solution: &str, flags: &str) -> Command {
        let mut command = self.program(&self.path("counterex"));
        command.args([
            "hunt",
            solution,
            "--spec",
            "n | 1 <= n <= 1",
            "--reference",
            "cmd:echo denied",
        ]);
        command.args(["--cases", "2", "--jobs", "1", "--no-save", "--no-explain", "--json"]);
        command.args(flags.split_whitespace());
        command
    }

    pub fn attempt(&self, attempt: &str, target: &str, flags: &str) -> Command {
        self.hunt(&format!("cmd:./misbehave {attempt} '@{target}'"), flags)
    }

    /// Whether a hunt's program printed "through". It must have ended well either way.
    #[track_caller]
    pub fn gets_through(&self, hunt: &mut Command) -> bool {
        let result = result(hunt);
        let through = result["counterexample"]["actual"] == "through\n";
        assert!(through || result["verdict"] == "passed", "{self}: {result:#}");
        through
    }

    #[track_caller]
    pub fn assert_denied(&self, attempt: &str, target: &str) {
        assert!(!self.gets_through(&mut self.attempt(attempt, target, "")), "{attempt} {self}");
    }

    /// Denied in the sandbox, and only there.
    #[track_caller]
    pub fn assert_stopped(&self, attempt: &str, target: &str) {
        self.assert_denied(attempt, target);
        if self.has_all_layers() {
            let free = &mut self.attempt(attempt, target, "--no-sandbox");
            assert!(self.gets_through(free), "{attempt} fails even with no sandbox, {self}");
        }
    }
}

#[track_caller]
pub fn result(command: &mut Command) -> Value {
    Ran::of(command).results().remove(0)
}
