//! Drives a headless Chromium through its debugging pipe, which needs no port and no driver.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::Workspace;

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Chromium {
    process: Child,
    messages: Receiver<Value>,
    last_id: u64,
    session: Option<Value>,
    /// Script errors, and whatever the browser refused or failed to load.
    pub complaints: Vec<Value>,
}

impl Chromium {
    pub fn start(workspace: &Workspace) -> Self {
        let mut command = workspace.program("sh");
        // Chromium reads commands from descriptor 3 and answers on 4.
        command.args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"]);
        command.args([
            "--headless",
            "--remote-debugging-pipe",
            "--user-data-dir=profile",
            "--disable-dev-shm-usage",
        ]);
        command.args(["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]);
        let is_root = Path::new("/proc/self").metadata().unwrap().uid() == 0;
        if is_root {
            // It refuses to start its sandbox as root.
            command.arg("--no-sandbox");
        }
        command.env("HOME", workspace.path("")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let pipe = BufReader::new(process.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            pipe.split(0)
                .map_while(Result::ok)
                .try_for_each(|message| sender.send(serde_json::from_slice(&message).unwrap()))
        });

        let mut browser =
            Self { process, messages, last_id: 0, session: None, complaints: Vec::new() };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attached = browser.call(
            "Target.attachToTarget",
            json!({ "targetId": target["targetId"], "flatten": true }),
        );
        browser.session = Some(attached["sessionId"].clone());
        browser.call("Runtime.enable", json!({}));
        browser.call("Log.enable", json!({}));
        browser
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.last_id += 1;
        let mut message = json!({ "id": self.last_id, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{message}\0").unwrap();
        loop {
            let message = self.messages.recv_timeout(PATIENCE).expect("Chromium answers");
            if message["id"] == self.last_id {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].clone();
            }
            if message["method"] == "Runtime.exceptionThrown"
                || message["method"] == "Log.entryAdded"
            {
                self.complaints.push(message);
            }
        }
    }

    pub fn open(&mut self, page: &Path) {
        self.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        self.wait_until("location.protocol === 'file:' && document.readyState === 'complete'");
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let answer = self
            .call("Runtime.evaluate", json!({ "expression": expression, "returnByValue": true }));
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].clone()
    }

    pub fn wait_until(&mut self, condition: &str) {
        let start = Instant::now();
        while self.evaluate(condition) != true {
            assert!(start.elapsed() < PATIENCE, "never true: {condition}");
            thread::sleep(Duration::from_millis(50));
        }
    }

    /// The text of each visible element that matches.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let visible = format!(
            "[...document.querySelectorAll('{selector}')].filter(e => e.checkVisibility())"
        );
        serde_json::from_value(self.evaluate(&format!("{visible}.map(e => e.textContent.trim())")))
            .unwrap()
    }

    pub fn press(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({ "type": kind, "key": key }));
        }
    }

    pub fn click(&mut self, selector: &str) {
        self.evaluate(&format!(
            "[...document.querySelectorAll('{selector}')].find(e => e.checkVisibility()).click()"
        ));
    }

    /// Asserts that the page follows the colour scheme and does not scroll sideways on a phone.
    pub fn assert_adapts(&mut self) {
        let [light, dark] = ["light", "dark"].map(|scheme| {
            let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
            self.call("Emulation.setEmulatedMedia", json!({ "features": features }));
            self.evaluate("getComputedStyle(document.body).backgroundColor")
        });
        assert_ne!(light, dark);
        self.call(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": 360, "height": 740, "deviceScaleFactor": 2, "mobile": true }),
        );
        assert_eq!(self.evaluate("document.documentElement.scrollWidth"), 360);
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // With its pipe closed, Chromium shuts down along with its children.
        drop(self.process.stdin.take());
        while self.messages.recv_timeout(PATIENCE).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
